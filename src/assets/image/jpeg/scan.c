/* A scan's Huffman-coded data. A sequential scan is read as a progressive one that carries everything. */
#include "assets/image/jpeg/jpeg.h"
#include "base/bytes.h"

/* An AC symbol is a count of zeros and the size in bits of the value after them. With size 0, the greatest
 * count is 16 zeros and no value, and any other ends the block. */
enum { LONGEST_ZERO_RUN = 15, LARGEST_DC_SIZE = 15 };

typedef struct scan_reader {
    const xr_image_reader *reader;
    const xr_jpeg_frame *frame;
    xr_jpeg_scan *scan;
    size_t offset;
    uint64_t bits; /* The next one is highest. */
    uint32_t count;
    uint32_t ended_blocks; /* How many blocks, from this one on, have no further new coefficients. */
} scan_reader;

/* Stops at a marker. In the data, 0xFF is followed by a 0 that does not count. */
static void refill(scan_reader *state)
{
    const uint8_t *bytes = state->reader->bytes;
    size_t size = state->reader->size;
    for (; state->count <= 56 && state->offset < size; state->count += 8) {
        uint8_t byte = bytes[state->offset];
        if (byte == XR_JPEG_MARKER_START && (state->offset + 1 == size || bytes[state->offset + 1] != 0)) {
            return;
        }
        state->offset += byte == XR_JPEG_MARKER_START ? 2 : 1;
        state->bits |= (uint64_t)byte << (56 - state->count);
    }
}

/* The next 16 bits, with zeros past the end of the data. */
static inline uint32_t peek(scan_reader *state)
{
    if (state->count < XR_JPEG_LONGEST_CODE) {
        refill(state);
    }
    return (uint32_t)(state->bits >> (64 - XR_JPEG_LONGEST_CODE));
}

static inline void skip(scan_reader *state, uint32_t count)
{
    if (count > state->count) {
        xr_image_fail_truncated(state->reader);
    }
    state->bits <<= count;
    state->count -= count;
}

static inline uint32_t read_bits(scan_reader *state, uint32_t count)
{
    uint32_t value = peek(state) >> (XR_JPEG_LONGEST_CODE - count);
    skip(state, count);
    return value;
}

/* Values whose first bit is 0 are negative. */
static inline int32_t read_signed(scan_reader *state, uint32_t size)
{
    int32_t value = (int32_t)read_bits(state, size);
    return value < (1 << size) / 2 ? value + 1 - (1 << size) : value;
}

static _Noreturn void fail_bad_code(const scan_reader *state)
{
    xr_image_fail_damaged(state->reader, "a scan has an invalid code, or lacks its Huffman table");
}

static inline uint32_t read_symbol(scan_reader *state, const xr_jpeg_code *table)
{
    uint32_t bits = peek(state);
    uint32_t index = bits >> (XR_JPEG_LONGEST_CODE - XR_JPEG_QUICK_BITS);
    if (table->quick[index].length > 0) {
        skip(state, table->quick[index].length);
        return table->quick[index].symbol;
    }
    for (uint32_t length = XR_JPEG_QUICK_BITS + 1; length <= XR_JPEG_LONGEST_CODE; length++) {
        uint32_t code = bits >> (XR_JPEG_LONGEST_CODE - length);
        if (code < table->end[length]) {
            skip(state, length);
            return table->symbols[code - table->bias[length]];
        }
    }
    fail_bad_code(state);
}

static void read_dc(scan_reader *state, xr_jpeg_scan_part *part, int16_t *block)
{
    int32_t unit = 1 << state->scan->shift;
    if (state->scan->refines) {
        block[0] = (int16_t)(block[0] | (int32_t)read_bits(state, 1) * unit);
        return;
    }
    uint32_t size = read_symbol(state, part->dc_code);
    if (size > LARGEST_DC_SIZE) {
        fail_bad_code(state);
    }
    part->last_dc = (int16_t)(part->last_dc + read_signed(state, size));
    block[0] = (int16_t)(part->last_dc * unit);
}

/* Returns false at the end of the block, which in a progressive scan may end later blocks too. */
static inline bool read_ac_symbol(scan_reader *state, const xr_jpeg_code *table, uint32_t *zeros,
                                  uint32_t *size)
{
    uint32_t symbol = read_symbol(state, table);
    *zeros = symbol / 16;
    *size = symbol % 16;
    if (*size > 0 || *zeros == LONGEST_ZERO_RUN) {
        return true;
    }
    state->ended_blocks = state->frame->progressive ? (1U << *zeros) + read_bits(state, *zeros) : 1;
    return false;
}

static void read_new_ac(scan_reader *state, const xr_jpeg_code *table, int16_t *block)
{
    const xr_jpeg_scan *scan = state->scan;
    uint32_t zeros;
    uint32_t size;
    for (uint32_t index = scan->first > 0 ? scan->first : 1;
         index <= scan->last && state->ended_blocks == 0 && read_ac_symbol(state, table, &zeros, &size);
         index++) {
        index += zeros;
        if (size == 0) {
            continue;
        }
        if (index > scan->last) {
            fail_bad_code(state);
        }
        block[index] = (int16_t)(read_signed(state, size) * (1 << scan->shift));
    }
}

/* Goes past `zeros` zero coefficients and returns the index of the next one. Each other coefficient on the
 * way gets one more bit. */
static uint32_t refine_across(scan_reader *state, int16_t *block, uint32_t index, uint32_t zeros)
{
    int32_t unit = 1 << state->scan->shift;
    for (uint32_t last = state->scan->last; index <= last; index++) {
        if (block[index] == 0) {
            if (zeros-- == 0) {
                break;
            }
        } else if (read_bits(state, 1)) {
            block[index] = (int16_t)(block[index] + (block[index] > 0 ? unit : -unit));
        }
    }
    return index;
}

static void refine_ac(scan_reader *state, const xr_jpeg_code *table, int16_t *block)
{
    const xr_jpeg_scan *scan = state->scan;
    uint32_t zeros;
    uint32_t size;
    uint32_t index = scan->first;
    for (; index <= scan->last && state->ended_blocks == 0 && read_ac_symbol(state, table, &zeros, &size);
         index++) {
        int32_t sign = read_signed(state, size);
        index = refine_across(state, block, index, zeros);
        if (size == 0) {
            continue;
        }
        if (size > 1 || index > scan->last) {
            fail_bad_code(state);
        }
        block[index] = (int16_t)(sign * (1 << scan->shift));
    }
    refine_across(state, block, index, XR_JPEG_BLOCK);
}

static void read_block(scan_reader *state, xr_jpeg_scan_part *part, size_t x, size_t y)
{
    int16_t *block = part->component->coefficients + XR_JPEG_BLOCK * (y * part->component->blocks_x + x);
    if (state->scan->first == 0) {
        read_dc(state, part, block);
    }
    if (state->scan->last > 0) {
        (state->scan->refines ? refine_ac : read_new_ac)(state, part->ac_code, block);
        state->ended_blocks -= state->ended_blocks > 0;
    }
}

static void read_interleaved_unit(scan_reader *state, size_t x, size_t y)
{
    for (size_t i = 0; i < state->scan->part_count; i++) {
        xr_jpeg_scan_part *part = &state->scan->parts[i];
        size_t across = part->component->sampling_x;
        size_t down = part->component->sampling_y;
        for (size_t row = 0; row < down; row++) {
            for (size_t column = 0; column < across; column++) {
                read_block(state, part, x * across + column, y * down + row);
            }
        }
    }
}

static void restart(scan_reader *state, size_t number)
{
    const xr_image_reader *reader = state->reader;
    uint8_t marker = *xr_image_take(reader, &state->offset, 1);
    bool is_marker = marker == XR_JPEG_MARKER_START;
    while (marker == XR_JPEG_MARKER_START) {
        marker = *xr_image_take(reader, &state->offset, 1);
    }
    if (!is_marker || marker != XR_JPEG_FIRST_RESTART + number % XR_JPEG_RESTARTS) {
        xr_image_fail_damaged(reader, "a restart marker is missing");
    }
    state->bits = state->count = state->ended_blocks = 0;
    for (size_t i = 0; i < state->scan->part_count; i++) {
        state->scan->parts[i].last_dc = 0;
    }
}

size_t xr_jpeg_read_scan(const xr_image_reader *reader, size_t offset, const xr_jpeg_frame *frame,
                         xr_jpeg_scan *scan)
{
    scan_reader state = {.reader = reader, .frame = frame, .scan = scan, .offset = offset};
    /* A scan of one component has a block for a unit, and only the blocks that hold samples. */
    bool interleaved = scan->part_count > 1;
    size_t across =
        interleaved ? frame->units_x : xr_divide_up(scan->parts[0].component->width, XR_JPEG_SIDE);
    size_t down = interleaved ? frame->units_y : xr_divide_up(scan->parts[0].component->height, XR_JPEG_SIDE);
    for (size_t y = 0, unit = 0; y < down; y++) {
        for (size_t x = 0; x < across; x++, unit++) {
            if (scan->restart_interval > 0 && unit > 0 && unit % scan->restart_interval == 0) {
                restart(&state, unit / scan->restart_interval - 1);
            }
            if (interleaved) {
                read_interleaved_unit(&state, x, y);
            } else {
                read_block(&state, &scan->parts[0], x, y);
            }
        }
    }
    return state.offset;
}
