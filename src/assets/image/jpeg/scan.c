/* A scan: its header, and its Huffman-coded data. Each scan of a progressive file carries some of the
 * coefficients, or one more bit of them. A sequential scan is read as one that carries everything. */
#include <string.h>

#include "assets/image/jpeg/jpeg.h"

/* An AC symbol is a count of zeros and the size in bits of the value after them. With size 0, the greatest
 * count is 16 zeros and no value, and any other ends the block. */
enum { LONGEST_ZERO_RUN = 15, LARGEST_DC_SIZE = 15 };

/* A scan of a few bytes can cost a pass over the whole image. Encoders write fewer than 20 scans, and go over
 * a coefficient at most 4 times. */
enum { MAX_SCANS = 64, MAX_PASSES = 8, MAX_SHIFT = 13 };

typedef struct scan_part {
    xr_jpeg_component *component;
    const xr_jpeg_code *dc_code, *ac_code;
    int16_t last_dc;
} scan_part;

typedef struct jpeg_scan {
    xr_image_reader input;
    scan_part parts[XR_JPEG_MAX_COMPONENTS];
    size_t part_count;
    uint32_t first, last; /* The coefficients that it carries. */
    uint32_t shift;       /* How many of their low bits are left to later scans. */
    bool progressive, refines;
    uint64_t bits; /* The next one is highest. */
    uint32_t count;
    uint32_t ended_blocks; /* How many blocks, from this one on, have no further new coefficients. */
} jpeg_scan;

/* Some writers give all components one id, so those that the scan already has are passed over. */
static xr_jpeg_component *find_component(xr_jpeg *file, const jpeg_scan *scan, uint8_t id)
{
    for (size_t i = 0; i < file->component_count; i++) {
        xr_jpeg_component *component = &file->components[i];
        bool taken = false;
        for (size_t part = 0; part < scan->part_count; part++) {
            taken = taken || scan->parts[part].component == component;
        }
        if (component->id == id && !taken) {
            return component;
        }
    }
    xr_image_fail_damaged(file->reader, "a scan names a component that the image lacks");
}

/* A component keeps the quantizer that it had at its first scan, since the slot may be filled again. */
static void add_scan_part(xr_jpeg *file, jpeg_scan *scan, const uint8_t *bytes)
{
    xr_jpeg_component *component = find_component(file, scan, bytes[0]);
    xr_image_require(file->reader, bytes[1] / 16 < XR_JPEG_TABLE_SLOTS && bytes[1] % 16 < XR_JPEG_TABLE_SLOTS,
                     "a scan names an invalid Huffman table");
    if (component->scanned == 0) {
        xr_image_require(file->reader, file->has_quantizer[component->quantizer_index],
                         "a quantization table is missing");
        memcpy(component->quantizer, file->quantizers[component->quantizer_index],
               sizeof component->quantizer);
    }
    scan->parts[scan->part_count++] =
        (scan_part){component, &file->codes[0][bytes[1] / 16], &file->codes[1][bytes[1] % 16], 0};
}

/* A scan carries either the DC coefficients, of any components, or a range of AC ones, of one. The last byte
 * is the shift of the scan before, which is 0 for the first, and then its own. */
static void read_progression(const xr_jpeg *file, jpeg_scan *scan, const uint8_t *bytes)
{
    scan->first = bytes[0];
    scan->last = bytes[1];
    scan->refines = bytes[2] / 16 != 0;
    scan->shift = bytes[2] % 16U;
    bool is_dc = scan->first == 0 && scan->last == 0;
    bool is_ac =
        scan->first > 0 && scan->first <= scan->last && scan->last < XR_JPEG_BLOCK && scan->part_count == 1;
    xr_image_require(file->reader, (is_dc || is_ac) && scan->shift <= MAX_SHIFT,
                     "a progressive scan is invalid");
}

static void count_scan(xr_jpeg *file, const jpeg_scan *scan)
{
    bool too_many = ++file->scan_count > MAX_SCANS;
    for (size_t i = 0; i < scan->part_count; i++) {
        xr_jpeg_component *component = scan->parts[i].component;
        component->scanned += 1 + scan->last - scan->first;
        too_many = too_many || component->scanned > (size_t)MAX_PASSES * XR_JPEG_BLOCK;
    }
    if (too_many) {
        xr_fail(file->reader->task, file->reader->place, "image-too-large",
                "this JPEG file has more than %d scans, or goes over its data more than %d times; save it "
                "again without the progressive option",
                MAX_SCANS, MAX_PASSES);
    }
}

/* The coded data. */

/* Stops at a marker. In the data, 0xFF is followed by a 0 that does not count. */
static void refill(jpeg_scan *scan)
{
    const uint8_t *bytes = scan->input.bytes;
    size_t size = scan->input.size;
    for (; scan->count <= 56 && scan->input.offset < size; scan->count += 8) {
        uint8_t byte = bytes[scan->input.offset];
        if (byte == XR_JPEG_MARKER_START &&
            (scan->input.offset + 1 == size || bytes[scan->input.offset + 1] != 0)) {
            return;
        }
        scan->input.offset += byte == XR_JPEG_MARKER_START ? 2 : 1;
        scan->bits |= (uint64_t)byte << (56 - scan->count);
    }
}

/* The next 16 bits, with zeros past the end of the data. */
static inline uint32_t peek(jpeg_scan *scan)
{
    if (scan->count < XR_JPEG_LONGEST_CODE) {
        refill(scan);
    }
    return (uint32_t)(scan->bits >> (64 - XR_JPEG_LONGEST_CODE));
}

static inline void skip(jpeg_scan *scan, uint32_t count)
{
    xr_image_require(&scan->input, count <= scan->count, scan->input.if_short);
    scan->bits <<= count;
    scan->count -= count;
}

static inline uint32_t read_bits(jpeg_scan *scan, uint32_t count)
{
    uint32_t value = peek(scan) >> (XR_JPEG_LONGEST_CODE - count);
    skip(scan, count);
    return value;
}

/* A value of `size` bits stands for itself if its first bit is 1. The others are the negative numbers of that
 * size, from 1 - 2^size up. */
static inline int32_t read_signed(jpeg_scan *scan, uint32_t size)
{
    int32_t value = (int32_t)read_bits(scan, size);
    return value < (1 << size) / 2 ? value + 1 - (1 << size) : value;
}

static _Noreturn void fail_bad_code(const jpeg_scan *scan)
{
    xr_image_fail_damaged(&scan->input, "a scan has an invalid code, or lacks its Huffman table");
}

/* Short codes are looked up. For a longer one, this finds the first length at which the bits are below the
 * last code's end, since the codes of each length start above all the shorter ones. */
static inline uint32_t read_symbol(jpeg_scan *scan, const xr_jpeg_code *table)
{
    uint32_t bits = peek(scan);
    uint32_t index = bits >> (XR_JPEG_LONGEST_CODE - XR_JPEG_QUICK_BITS);
    if (table->quick[index].length > 0) {
        skip(scan, table->quick[index].length);
        return table->quick[index].symbol;
    }
    for (uint32_t length = XR_JPEG_QUICK_BITS + 1; length <= XR_JPEG_LONGEST_CODE; length++) {
        uint32_t code = bits >> (XR_JPEG_LONGEST_CODE - length);
        if (code < table->end[length]) {
            skip(scan, length);
            return table->symbols[code - table->bias[length]];
        }
    }
    fail_bad_code(scan);
}

/* The DC coefficient is a block's mean. It is stored as its difference from that of the component's previous
 * block. A refining scan gives just one more bit of it. */
static void read_dc(jpeg_scan *scan, scan_part *part, int16_t *block)
{
    int32_t unit = 1 << scan->shift;
    if (scan->refines) {
        block[0] = (int16_t)(block[0] | (int32_t)read_bits(scan, 1) * unit);
        return;
    }
    uint32_t size = read_symbol(scan, part->dc_code);
    if (size > LARGEST_DC_SIZE) {
        fail_bad_code(scan);
    }
    part->last_dc = (int16_t)(part->last_dc + read_signed(scan, size));
    block[0] = (int16_t)(part->last_dc * unit);
}

/* Returns false at the end of the block. In a progressive scan that may end later blocks too: the count is
 * 2^zeros, plus a number of `zeros` bits. */
static inline bool read_ac_symbol(jpeg_scan *scan, const xr_jpeg_code *table, uint32_t *zeros, uint32_t *size)
{
    uint32_t symbol = read_symbol(scan, table);
    *zeros = symbol / 16;
    *size = symbol % 16;
    if (*size > 0 || *zeros == LONGEST_ZERO_RUN) {
        return true;
    }
    scan->ended_blocks = scan->progressive ? (1U << *zeros) + read_bits(scan, *zeros) : 1;
    return false;
}

/* The first bits of the AC coefficients, as runs of zeros and the value after each. */
static void read_new_ac(jpeg_scan *scan, const xr_jpeg_code *table, int16_t *block)
{
    uint32_t zeros;
    uint32_t size;
    for (uint32_t index = scan->first > 0 ? scan->first : 1;
         index <= scan->last && scan->ended_blocks == 0 && read_ac_symbol(scan, table, &zeros, &size);
         index++) {
        index += zeros;
        if (size == 0) {
            continue;
        }
        if (index > scan->last) {
            fail_bad_code(scan);
        }
        block[index] = (int16_t)(read_signed(scan, size) * (1 << scan->shift));
    }
}

/* Goes past `zeros` zero coefficients and returns the index of the next one. Each other coefficient on the
 * way gets one more bit. */
static uint32_t refine_across(jpeg_scan *scan, int16_t *block, uint32_t index, uint32_t zeros)
{
    int32_t unit = 1 << scan->shift;
    for (uint32_t last = scan->last; index <= last; index++) {
        if (block[index] == 0) {
            if (zeros-- == 0) {
                break;
            }
        } else if (read_bits(scan, 1)) {
            block[index] = (int16_t)(block[index] + (block[index] > 0 ? unit : -unit));
        }
    }
    return index;
}

/* A symbol here places one coefficient that is no longer 0, and gives its sign. Its count of zeros leaves out
 * those that were not 0 already, whose further bits come after it. So do all that remain when the block
 * ends. */
static void refine_ac(jpeg_scan *scan, const xr_jpeg_code *table, int16_t *block)
{
    uint32_t zeros;
    uint32_t size;
    uint32_t index = scan->first;
    for (; index <= scan->last && scan->ended_blocks == 0 && read_ac_symbol(scan, table, &zeros, &size);
         index++) {
        int32_t sign = read_signed(scan, size);
        index = refine_across(scan, block, index, zeros);
        if (size == 0) {
            continue;
        }
        if (size > 1 || index > scan->last) {
            fail_bad_code(scan);
        }
        block[index] = (int16_t)(sign * (1 << scan->shift));
    }
    refine_across(scan, block, index, XR_JPEG_BLOCK);
}

static void read_block(jpeg_scan *scan, scan_part *part, size_t x, size_t y)
{
    int16_t *block = part->component->coefficients + XR_JPEG_BLOCK * (y * part->component->blocks_x + x);
    if (scan->first == 0) {
        read_dc(scan, part, block);
    }
    if (scan->last > 0) {
        (scan->refines ? refine_ac : read_new_ac)(scan, part->ac_code, block);
        scan->ended_blocks -= scan->ended_blocks > 0;
    }
}

/* A unit has the blocks of each component in turn, row by row. */
static void read_interleaved_unit(jpeg_scan *scan, size_t x, size_t y)
{
    for (size_t i = 0; i < scan->part_count; i++) {
        scan_part *part = &scan->parts[i];
        size_t across = part->component->sampling_x;
        size_t down = part->component->sampling_y;
        for (size_t row = 0; row < down; row++) {
            for (size_t column = 0; column < across; column++) {
                read_block(scan, part, x * across + column, y * down + row);
            }
        }
    }
}

/* A restart marker, which counts from 0 to 7, lets decoding start afresh at a whole byte. */
static void restart(jpeg_scan *scan, size_t number)
{
    uint8_t marker = *xr_image_take(&scan->input, 1);
    bool is_marker = marker == XR_JPEG_MARKER_START;
    while (marker == XR_JPEG_MARKER_START) {
        marker = *xr_image_take(&scan->input, 1);
    }
    xr_image_require(&scan->input, is_marker && marker == XR_JPEG_FIRST_RESTART + number % XR_JPEG_RESTARTS,
                     "a restart marker is missing");
    scan->bits = scan->count = scan->ended_blocks = 0;
    for (size_t i = 0; i < scan->part_count; i++) {
        scan->parts[i].last_dc = 0;
    }
}

static void read_units(const xr_jpeg *file, jpeg_scan *scan)
{
    /* A scan of one component has a block for a unit, and only the blocks that hold samples. */
    bool interleaved = scan->part_count > 1;
    size_t across = interleaved ? file->units_x : xr_divide_up(scan->parts[0].component->width, XR_JPEG_SIDE);
    size_t down = interleaved ? file->units_y : xr_divide_up(scan->parts[0].component->height, XR_JPEG_SIDE);
    for (size_t y = 0, unit = 0; y < down; y++) {
        for (size_t x = 0; x < across; x++, unit++) {
            if (file->restart_interval > 0 && unit > 0 && unit % file->restart_interval == 0) {
                restart(scan, unit / file->restart_interval - 1);
            }
            if (interleaved) {
                read_interleaved_unit(scan, x, y);
            } else {
                read_block(scan, &scan->parts[0], x, y);
            }
        }
    }
}

/* The header is a count of components, an id and two Huffman tables for each, and the range that it
 * carries. */
void xr_jpeg_read_scan(xr_jpeg *file, xr_image_reader *header)
{
    jpeg_scan scan = {*file->reader, .last = XR_JPEG_BLOCK - 1, .progressive = file->progressive};
    const size_t count = *xr_image_take(header, 1);
    xr_image_require(header, count > 0, "a scan is empty");
    while (scan.part_count < count) {
        add_scan_part(file, &scan, xr_image_take(header, 2));
    }
    if (file->progressive) {
        read_progression(file, &scan, xr_image_take(header, 3));
    }
    count_scan(file, &scan);
    read_units(file, &scan);
    file->reader->offset = scan.input.offset;
}
