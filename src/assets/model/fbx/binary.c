/* The binary form of FBX. All numbers are little-endian.
 *
 *     file   = "Kaydara FBX Binary  " 0 0x1A 0, u32 version, records
 *     record = end offset, value count, values' size, u8 name length, name, values, records
 *     value  = a letter for its type, then: a number; u32 length and bytes; or an array
 *     array  = u32 count, u32 compression, u32 size, bytes
 *
 * A record's first three fields have 32 bits, and 64 from version 7500. A record of zeros ends a list. */
#include "assets/inflate.h"
#include "assets/model/fbx/fbx.h"
#include "base/bytes.h"

enum { VERSION_OFFSET = 23, FIRST_WIDE_VERSION = 7500, ARRAY_HEADER = 12, DEFLATED = 1 };

typedef struct binary_parser {
    xr_fbx *fbx;
    size_t at;
} binary_parser;

static _Noreturn void fail_damaged(const binary_parser *p, const char *how)
{
    xr_fail(p->fbx->scratch, (xr_place){p->fbx->source, 0}, "bad-fbx",
            "this FBX file is damaged near byte %zu: %s", p->at, how);
}

static const uint8_t *take(binary_parser *p, uint64_t size)
{
    const xr_source *source = p->fbx->source;
    if (size > source->size - p->at) {
        fail_damaged(p, "it is cut short");
    }
    p->at += (size_t)size;
    return (const uint8_t *)source->text + p->at - size;
}

static uint64_t take_field(binary_parser *p)
{
    return p->fbx->version >= FIRST_WIDE_VERSION ? xr_load_little64(take(p, 8))
                                                 : xr_load_little32(take(p, 4));
}

/* A capital letter is one number, and the small letter an array of them: b, c and z are bytes; y, i and l
 * integers; f and d floats. 0 for any other letter. */
static size_t number_size(uint8_t type)
{
    switch (type | ('a' ^ 'A')) {
    case 'b':
    case 'c':
    case 'z': return 1;
    case 'y': return 2;
    case 'f':
    case 'i': return 4;
    case 'd':
    case 'l': return 8;
    default: return 0;
    }
}

static xr_fbx_value load_number(uint8_t type, const uint8_t *bytes)
{
    const xr_fbx_word narrow = {number_size(type) == 4 ? xr_load_little32(bytes) : 0};
    const union {
        uint64_t bits;
        int64_t integer;
        double real;
    } wide = {number_size(type) == 8 ? xr_load_little64(bytes) : 0};
    switch (type | ('a' ^ 'A')) {
    case 'f': return (xr_fbx_value){XR_FBX_REAL, .real = narrow.real};
    case 'd': return (xr_fbx_value){XR_FBX_REAL, .real = wide.real};
    case 'i': return (xr_fbx_value){XR_FBX_INTEGER, .integer = narrow.integer};
    case 'l': return (xr_fbx_value){XR_FBX_INTEGER, .integer = wide.integer};
    case 'y': return (xr_fbx_value){XR_FBX_INTEGER, .integer = (int16_t)xr_load_little16(bytes)};
    default: return (xr_fbx_value){XR_FBX_INTEGER, .integer = bytes[0]};
    }
}

/* Only checks the array's header and steps over it. The value points at the array's letter. */
static xr_fbx_value parse_array(binary_parser *p, const uint8_t *type)
{
    const uint8_t *header = take(p, ARRAY_HEADER);
    const uint32_t count = xr_load_little32(header);
    const uint32_t compression = xr_load_little32(header + 4);
    const uint32_t size = xr_load_little32(header + 8);
    if (compression != DEFLATED && (compression != 0 || size != (uint64_t)count * number_size(*type))) {
        fail_damaged(p, "an array's size does not fit its count");
    }
    take(p, size);
    return (xr_fbx_value){XR_FBX_ARRAY, count, .start = (const char *)type};
}

/* S is a string and R raw bytes. */
static xr_fbx_value parse_value(binary_parser *p)
{
    const uint8_t *type = take(p, 1);
    if (*type == 'S' || *type == 'R') {
        const uint32_t size = xr_load_little32(take(p, 4));
        return (xr_fbx_value){XR_FBX_TEXT, size, .start = (const char *)take(p, size)};
    }
    if (number_size(*type) == 0) {
        fail_damaged(p, "a value has an unknown type");
    }
    return *type >= 'a' ? parse_array(p, type) : load_number(*type, take(p, number_size(*type)));
}

/* Each value takes at least a byte, which bounds the count before any memory is taken. */
static void parse_values(binary_parser *p, xr_fbx_record *record, uint64_t count)
{
    if (count > p->fbx->source->size - p->at) {
        fail_damaged(p, "it is cut short");
    }
    xr_fbx_spend(p->fbx, record, sizeof *record + count * sizeof(xr_fbx_value));
    xr_fbx_value *values = XR_NEW_ARRAY(p->fbx->scratch, xr_fbx_value, (size_t)count);
    for (size_t i = 0; i < count; i++) {
        values[i] = parse_value(p);
    }
    record->values = values;
    record->value_count = (size_t)count;
}

/* Up to the offset `end`, or to a record of zeros. A record's children fill what is left of it after its
 * values. */
static const xr_fbx_record *parse_records(binary_parser *p, uint64_t end, int depth)
{
    const xr_fbx_record *first = NULL;
    for (const xr_fbx_record **link = &first; p->at < end;) {
        const uint64_t own_end = take_field(p);
        const uint64_t value_count = take_field(p);
        /* The values' size, which reading them makes needless. */
        take_field(p);
        const size_t name_length = *take(p, 1);
        if (own_end == 0) {
            break;
        }
        xr_fbx_record *record = XR_NEW(p->fbx->scratch, xr_fbx_record);
        record->name = (xr_fbx_text){(const char *)take(p, name_length), name_length};
        parse_values(p, record, value_count);
        if (own_end > p->fbx->source->size) {
            fail_damaged(p, "it is cut short");
        }
        if (own_end < p->at || own_end > end) {
            fail_damaged(p, "a record does not end where it says");
        }
        xr_model_check_limit(p->fbx->scratch, xr_fbx_place(p->fbx, record), (size_t)depth, XR_FBX_MAX_DEPTH,
                             "levels of records");
        record->first_child = parse_records(p, own_end, depth + 1);
        p->at = (size_t)own_end;
        *link = record;
        link = &record->next;
    }
    return first;
}

void xr_fbx_parse_binary(xr_fbx *fbx)
{
    binary_parser p = {fbx, 0};
    if (take(&p, VERSION_OFFSET)[VERSION_OFFSET - 1] != 0) {
        xr_fail(fbx->scratch, (xr_place){fbx->source, 0}, "unsupported-format",
                "big-endian FBX files are not supported; export the model again");
    }
    fbx->version = xr_load_little32(take(&p, 4));
    /* The list has no end but its record of zeros, so a file that lacks that is cut short. */
    fbx->top.first_child = parse_records(&p, UINT64_MAX, 1);
}

void xr_fbx_decode_binary(const xr_fbx *fbx, const xr_fbx_value *array, double *numbers)
{
    const uint8_t type = (uint8_t)array->start[0];
    const uint8_t *header = (const uint8_t *)array->start + 1;
    const uint8_t *bytes = header + ARRAY_HEADER;
    const size_t size = number_size(type);
    xr_task scratch = xr_task_scratch(fbx->scratch);
    if (xr_load_little32(header + 4) == DEFLATED && array->size > 0) {
        const xr_inflate_origin origin = {{fbx->source, 0}, "bad-fbx", "FBX"};
        bytes = xr_inflate_copy(&scratch, origin, bytes, xr_load_little32(header + 8), size * array->size);
    }
    for (size_t i = 0; i < array->size; i++) {
        const xr_fbx_value number = load_number(type, bytes + i * size);
        numbers[i] = number.kind == XR_FBX_REAL ? number.real : (double)number.integer;
    }
    xr_arena_destroy(scratch.arena);
}
