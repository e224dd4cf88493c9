/* Reaching the data of a glTF document. Its objects refer to each other by their indices in top-level lists.
 * An accessor gives a type to the bytes of a view, which is a stretch of a buffer. A buffer is the binary
 * chunk of a GLB file, a data URI, or a file beside the model. */
#include <string.h>

#include "assets/model/gltf/gltf.h"
#include "base/bytes.h"

enum {
    GLB_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    MAX_ELEMENTS = 1 << 28,
    MAX_STRIDE = 252,
    FLOAT_CODE = 5126
};

const xr_json *xr_gltf_list(const xr_gltf *gltf, const xr_json *object, const char *key)
{
    static const xr_json EMPTY = {.type = XR_JSON_ARRAY};
    const xr_json *list = xr_json_get_typed(gltf->task, object, key, XR_JSON_ARRAY);
    return list ? list : &EMPTY;
}

size_t xr_gltf_count(const xr_gltf *gltf, const char *list)
{
    return xr_gltf_list(gltf, gltf->root, list)->count;
}

const xr_json *xr_gltf_at(const xr_gltf *gltf, const char *list, size_t index)
{
    const xr_json *item = &xr_json_get(gltf->root, list)->items[index];
    if (item->type != XR_JSON_OBJECT) {
        XR_GLTF_FAIL(gltf, item, "\"%s\" must hold objects, but this is %s", list,
                     xr_json_type_name(item->type));
    }
    return item;
}

size_t xr_gltf_index(const xr_gltf *gltf, const char *list, const xr_json *reference)
{
    const size_t count = xr_gltf_count(gltf, list);
    const double number = reference->type == XR_JSON_NUMBER ? reference->number : -1;
    if (number < 0 || number >= (double)count || number != (double)(size_t)number) {
        xr_fail(gltf->task, xr_json_place(reference), "bad-index",
                "this must be an index, from 0, into \"%s\", whose length is %zu", list, count);
    }
    return (size_t)number;
}

const xr_json *xr_gltf_follow(const xr_gltf *gltf, const char *list, const xr_json *reference)
{
    return reference ? xr_gltf_at(gltf, list, xr_gltf_index(gltf, list, reference)) : NULL;
}

const xr_json *xr_gltf_extension(const xr_json *object, const char *name)
{
    return xr_json_get(xr_json_get(object, "extensions"), name);
}

/* No two values start at the same offset, so that serves as the key. */
void *xr_gltf_recall(const xr_gltf *gltf, const xr_json *value)
{
    return xr_map_get(&gltf->made, &value->offset, sizeof value->offset);
}

void *xr_gltf_remember(xr_gltf *gltf, const xr_json *value, const void *made, size_t size)
{
    enum { ENTRY_BYTES = 128 };
    xr_gltf_spend(gltf, value, size + ENTRY_BYTES);
    void *copy = xr_copy(gltf->task, made, size);
    xr_map_put(gltf->task, &gltf->made, &value->offset, sizeof value->offset, copy);
    return copy;
}

void xr_gltf_report_once(xr_gltf *gltf, xrast_severity severity, const xr_json *cause, const char *id,
                         const char *message)
{
    if (xr_map_add_name(gltf->task, &gltf->messages, message)) {
        xr_report(gltf->task->diagnostics, severity, xr_json_place(cause), id, "%s", message);
    }
}

/* Buffers. */

static _Noreturn void fail_in_file(const xr_gltf *gltf, const char *message)
{
    xr_fail(gltf->task, (xr_place){gltf->reader->source, 0}, "bad-gltf", "%s", message);
}

/* The first chunk of that type, or no bytes. */
static xr_bytes find_chunk(const xr_gltf *gltf, xr_bytes file, const char type[4])
{
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= file.size;) {
        const xr_bytes chunk = {file.data + at + CHUNK_HEADER_SIZE, xr_load_little32(file.data + at)};
        if (chunk.size > file.size - at - CHUNK_HEADER_SIZE) {
            fail_in_file(gltf, xr_format(gltf->task, "the chunk at byte %zu runs past the end", at));
        }
        if (memcmp(file.data + at + 4, type, 4) == 0) {
            return chunk;
        }
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    return (xr_bytes){0};
}

/* A GLB file is "glTF", its version and its size, and then chunks: each a size, a type and data. Returns the
 * JSON. */
static xr_bytes open_glb(xr_gltf *gltf, xr_bytes file)
{
    if (file.size < GLB_HEADER_SIZE || xr_load_little32(file.data + 8) > file.size) {
        fail_in_file(gltf, "the file is cut short; copy or download it again");
    }
    if (xr_load_little32(file.data + 4) != 2) {
        xr_fail(gltf->task, (xr_place){gltf->reader->source, 0}, "unsupported-format",
                "GLB version %u is not supported; export the model as glTF 2.0",
                (unsigned)xr_load_little32(file.data + 4));
    }
    file.size = xr_load_little32(file.data + 8);
    xr_bytes json = find_chunk(gltf, file, "JSON");
    if (!json.data) {
        fail_in_file(gltf, "the file has no JSON chunk");
    }
    /* Some writers pad it with zeros instead of spaces. */
    while (json.size > 0 && json.data[json.size - 1] == 0) {
        json.size--;
    }
    gltf->binary_chunk = find_chunk(gltf, file, "BIN");
    return json;
}

/* The content decides, since either form turns up under the other's extension. */
void xr_gltf_open(xr_gltf *gltf)
{
    const xr_source *source = gltf->reader->source;
    if (xr_starts_with(source->text, "glTF")) {
        const xr_bytes json = open_glb(gltf, (xr_bytes){(const uint8_t *)source->text, source->size});
        source = xr_source_from_text(gltf->task, source->path, (const char *)json.data, json.size);
    } else if (source->binary) {
        if (source->text[strspn(source->text, " \t\r\n\xEF\xBB\xBF")] != '{') {
            fail_in_file(gltf, "this is no GLB file, which starts with \"glTF\"");
        }
        source = xr_source_from_text(gltf->task, source->path, source->text, source->size);
    }
    gltf->root = xr_json_parse(gltf->task, source);
}

/* 0-terminated. A % that starts no code stands for itself. */
static xr_bytes decode_percents(xr_task *task, const char *text)
{
    uint8_t *data = XR_NEW_ARRAY(task, uint8_t, strlen(text) + 1);
    size_t size = 0;
    while (*text) {
        const bool coded = text[0] == '%' && xr_hex_digit(text[1]) >= 0 && xr_hex_digit(text[2]) >= 0;
        data[size++] = (uint8_t)(coded ? 16 * xr_hex_digit(text[1]) + xr_hex_digit(text[2]) : text[0]);
        text += coded ? 3 : 1;
    }
    return (xr_bytes){data, size};
}

/* data:[type][;base64],data */
xr_bytes xr_gltf_embedded_bytes(xr_gltf *gltf, const xr_json *uri)
{
    const char *text = xr_json_string(gltf->task, uri, "uri");
    if (!xr_starts_with(text, "data:")) {
        return (xr_bytes){0};
    }
    const char *comma = strchr(text, ',');
    if (!comma) {
        XR_GLTF_FAIL(gltf, uri, "a data URI needs a comma before its data");
    }
    const char *marker = strstr(text, ";base64,");
    if (!marker || marker > comma) {
        return decode_percents(gltf->task, comma + 1);
    }
    xr_text bytes = {0};
    if (!xr_decode_base64(gltf->task, comma + 1, strlen(comma + 1), &bytes)) {
        XR_GLTF_FAIL(gltf, uri, "this data URI holds a character that is not base64");
    }
    return (xr_bytes){(const uint8_t *)bytes.items, bytes.count};
}

/* A URI writes a space as %20, and so on. A "file" URI with no host is simply an absolute path. */
const char *xr_gltf_file_name(xr_gltf *gltf, const xr_json *uri)
{
    const char *text = xr_json_path(gltf->task, uri, "uri");
    if (xr_starts_with(text, "file:///")) {
        text += strlen("file://");
    } else if (strstr(text, "://") || xr_starts_with(text, "//")) {
        xr_fail(gltf->task, xr_json_place(uri), "network-uri",
                "xrast does not use the network: download this file, and name it by a relative path");
    }
    return (const char *)decode_percents(gltf->task, text).data;
}

/* Buffers that name one file share it. Its size also raises what the model may spend. */
static xr_bytes read_buffer_file(xr_gltf *gltf, const xr_json *uri)
{
    const xr_place place = xr_json_place(uri);
    const char *path = xr_model_find_file(gltf->reader, XR_ROLE_BUFFER, place, xr_gltf_file_name(gltf, uri));
    const xr_source *file = xr_map_get_name(&gltf->files_by_path, path);
    if (!file) {
        xr_model_check_limit(gltf->task, place, gltf->reader->paths->read.count + 1, XR_MODEL_MAX_FILES,
                             "files");
        file = xr_source_read_binary(gltf->task, path, XR_MODEL_MAX_BYTES, place);
        gltf->reader->bytes_read += file->size;
        xr_model_check_limit(gltf->task, place, (size_t)gltf->reader->bytes_read, XR_MODEL_MAX_BYTES,
                             "bytes");
        xr_map_put_name(gltf->task, &gltf->files_by_path, path, (void *)file);
        XR_PUSH(gltf->task, gltf->reader->paths->read, path);
    }
    return (xr_bytes){(const uint8_t *)file->text, file->size};
}

static size_t require_size(const xr_gltf *gltf, const xr_json *owner, const char *key, size_t most)
{
    return (size_t)xr_json_integer(gltf->task, xr_json_require(gltf->task, owner, key), key, 0,
                                   (int64_t)most);
}

/* A buffer with no URI is the GLB's binary chunk. Its data may be longer than it says, as a padded chunk is.
 */
static xr_bytes buffer_bytes(xr_gltf *gltf, const xr_json *buffer)
{
    const xr_bytes *made = xr_gltf_recall(gltf, buffer);
    if (made) {
        return *made;
    }
    const xr_json *uri = xr_json_get(buffer, "uri");
    xr_bytes bytes = uri ? xr_gltf_embedded_bytes(gltf, uri) : gltf->binary_chunk;
    if (!bytes.data && !uri) {
        XR_GLTF_FAIL(gltf, buffer, "this buffer has no \"uri\", and the file has no binary chunk");
    }
    bytes = bytes.data ? bytes : read_buffer_file(gltf, uri);
    const size_t size = require_size(gltf, buffer, "byteLength", UINT32_MAX);
    if (size > bytes.size) {
        XR_GLTF_FAIL(gltf, xr_json_get(buffer, "byteLength"),
                     "the buffer should have %zu bytes, but has only %zu", size, bytes.size);
    }
    bytes.size = size;
    xr_gltf_remember(gltf, buffer, &bytes, sizeof bytes);
    return bytes;
}

xr_bytes xr_gltf_view_bytes(xr_gltf *gltf, const xr_json *owner)
{
    xr_task *task = gltf->task;
    const xr_json *view = xr_gltf_follow(gltf, "bufferViews", xr_json_require(task, owner, "bufferView"));
    const xr_bytes buffer =
        buffer_bytes(gltf, xr_gltf_follow(gltf, "buffers", xr_json_require(task, view, "buffer")));
    const uint64_t offset = (uint64_t)xr_json_get_integer(task, view, "byteOffset", 0, UINT32_MAX, 0);
    const size_t size = require_size(gltf, view, "byteLength", UINT32_MAX);
    if (offset + size > buffer.size) {
        XR_GLTF_FAIL(gltf, view, "this view runs past the end of its buffer, which has %zu bytes",
                     buffer.size);
    }
    return (xr_bytes){buffer.data + offset, size};
}

/* Accessors. */

typedef struct component_type {
    int code;
    uint32_t size;
    bool is_signed;
    double largest; /* What stands for 1 when normalised. */
} component_type;

/* Elements as they lie in a buffer. */
typedef struct packed_elements {
    const uint8_t *data;
    size_t stride;
    const component_type *type;
    bool normalized;
} packed_elements;

static const component_type *read_component_type(const xr_gltf *gltf, const xr_json *owner,
                                                 bool must_be_unsigned)
{
    /* OpenGL's numbers for signed and unsigned bytes and shorts, unsigned ints, and floats. */
    static const component_type TYPES[] = {{5120, 1, true, INT8_MAX},    {5121, 1, false, UINT8_MAX},
                                           {5122, 2, true, INT16_MAX},   {5123, 2, false, UINT16_MAX},
                                           {5125, 4, false, UINT32_MAX}, {FLOAT_CODE, 4, true, 1}};
    const xr_json *value = xr_json_require(gltf->task, owner, "componentType");
    const double code = xr_json_number(gltf->task, value, "componentType");
    for (size_t i = 0; i < XR_COUNT(TYPES); i++) {
        if (TYPES[i].code == code && !(must_be_unsigned && TYPES[i].is_signed)) {
            return &TYPES[i];
        }
    }
    XR_GLTF_FAIL(gltf, value, "\"componentType\" must be %s",
                 must_be_unsigned ? "5121, 5123 or 5125 for indices and joints"
                                  : "5120, 5121, 5122, 5123, 5125 or 5126");
}

static uint32_t read_components(const xr_gltf *gltf, const xr_json *accessor)
{
    /* The smaller matrices serve no purpose here, so no caller accepts their counts. */
    static const char *const NAMES[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "MAT2", "MAT3"};
    static const uint32_t COUNTS[] = {1, 2, 3, 4, 16, 0, 0};
    const xr_json *type = xr_json_require(gltf->task, accessor, "type");
    return COUNTS[xr_json_choice(gltf->task, type, "type", NAMES, XR_COUNT(NAMES))];
}

/* Completes `form` from the owner's "bufferView" and "byteOffset". The last element needs no padding after
 * it. */
static packed_elements locate(xr_gltf *gltf, const xr_json *owner, packed_elements form, size_t count,
                              uint32_t components)
{
    const xr_bytes bytes = xr_gltf_view_bytes(gltf, owner);
    const xr_json *view = xr_gltf_follow(gltf, "bufferViews", xr_json_get(owner, "bufferView"));
    const uint64_t offset = (uint64_t)xr_json_get_integer(gltf->task, owner, "byteOffset", 0, UINT32_MAX, 0);
    const size_t element_size = (size_t)components * form.type->size;
    const size_t stride = (size_t)xr_json_get_integer(gltf->task, view, "byteStride", 0, MAX_STRIDE, 0);
    form.stride = stride ? stride : element_size;
    if (form.stride < element_size) {
        XR_GLTF_FAIL(gltf, owner, "these elements have %zu bytes, but their view's stride is %zu",
                     element_size, stride);
    }
    const uint64_t end = offset + (count ? (uint64_t)(count - 1) * form.stride + element_size : 0);
    if (end > bytes.size) {
        XR_GLTF_FAIL(gltf, owner, "these elements run past the end of their view, which has %zu bytes",
                     bytes.size);
    }
    form.data = bytes.data + offset;
    return form;
}

static uint32_t load_unsigned(const uint8_t *bytes, size_t size)
{
    return size == 4 ? xr_load_little32(bytes) : size == 2 ? xr_load_little16(bytes) : bytes[0];
}

/* A signed integer is in two's complement. Normalised, its lowest two values both stand for -1. */
static float to_float(const packed_elements *from, uint32_t bits)
{
    const component_type *type = from->type;
    if (type->code == FLOAT_CODE) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    const double whole = type->is_signed && bits > type->largest ? bits - 2 * (type->largest + 1) : bits;
    return (float)(!from->normalized ? whole : whole < -type->largest ? -1 : whole / type->largest);
}

static void unpack_element(const packed_elements *from, size_t element, const xr_gltf_array *array,
                           size_t index)
{
    const uint8_t *at = from->data + element * from->stride;
    for (size_t i = index * array->components; i < (index + 1) * array->components;
         i++, at += from->type->size) {
        const uint32_t bits = load_unsigned(at, from->type->size);
        if (array->as == XR_AS_INTEGERS) {
            array->integers[i] = bits;
        } else {
            array->floats[i] = to_float(from, bits);
        }
    }
}

/* A sparse accessor lists the elements that differ from those of its view or, with no view, from zeros. */
static void apply_sparse(xr_gltf *gltf, const xr_json *sparse, packed_elements form,
                         const xr_gltf_array *array)
{
    const size_t count = require_size(gltf, sparse, "count", array->count);
    const xr_json *indices_json = xr_json_require(gltf->task, sparse, "indices");
    const packed_elements indices =
        locate(gltf, indices_json, (packed_elements){.type = read_component_type(gltf, indices_json, true)},
               count, 1);
    const packed_elements values =
        locate(gltf, xr_json_require(gltf->task, sparse, "values"), form, count, array->components);
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = load_unsigned(indices.data + i * indices.stride, indices.type->size);
        if (index >= array->count) {
            xr_fail(gltf->task, xr_json_place(indices_json), "bad-index",
                    "the sparse index %u is past the accessor's %zu elements", (unsigned)index, array->count);
        }
        unpack_element(&values, i, array, index);
    }
}

static void unpack(xr_gltf *gltf, const xr_json *accessor, xr_gltf_array *array)
{
    const packed_elements form = {.type = read_component_type(gltf, accessor, array->as == XR_AS_INTEGERS),
                                  .normalized =
                                      xr_json_get_boolean(gltf->task, accessor, "normalized", false)};
    array->count = require_size(gltf, accessor, "count", MAX_ELEMENTS);
    const packed_elements dense = xr_json_get(accessor, "bufferView")
                                      ? locate(gltf, accessor, form, array->count, array->components)
                                      : form;
    xr_gltf_spend(gltf, accessor, (uint64_t)array->count * array->components * sizeof(float));
    if (array->as == XR_AS_INTEGERS) {
        array->integers = XR_NEW_ARRAY(gltf->task, uint32_t, array->count * array->components);
    } else {
        array->floats = XR_NEW_ARRAY(gltf->task, float, array->count * array->components);
    }
    for (size_t i = 0; dense.data && i < array->count; i++) {
        unpack_element(&dense, i, array, i);
    }
    const xr_json *sparse = xr_json_get(accessor, "sparse");
    if (sparse) {
        apply_sparse(gltf, sparse, form, array);
    }
}

/* An accessor is unpacked once, however many references it has, unless it is wanted as both integers and
 * floats. */
xr_gltf_array *xr_gltf_accessor(xr_gltf *gltf, const xr_json *reference, xr_gltf_numbers as, uint32_t least,
                                uint32_t most)
{
    const xr_json *accessor = xr_gltf_follow(gltf, "accessors", reference);
    const uint32_t components = read_components(gltf, accessor);
    if (components < least || components > most) {
        XR_GLTF_FAIL(gltf, reference, "this accessor is a %s, but %u components are needed here",
                     xr_json_get(accessor, "type")->string, (unsigned)most);
    }
    xr_gltf_array *array = xr_gltf_recall(gltf, accessor);
    if (!array || array->as != as) {
        array = xr_gltf_remember(gltf, accessor, &(xr_gltf_array){.components = components, .as = as},
                                 sizeof *array);
        unpack(gltf, accessor, array);
    }
    return array;
}
