/* PNG. The file is a list of chunks: each a size, a type, data and a CRC. The IDAT chunks together are one
 * zlib stream of rows, each stored as its difference from a prediction. An interlaced file has seven smaller
 * pictures, or passes, one after another. */
#include <string.h>

#include "assets/image/reader.h"
#include "base/png/filter.h"
#include "base/text.h"
#include "base/zlib/checksum.h"

typedef enum color_type { GREY = 0, RGB = 2, INDEXED = 3, GREY_ALPHA = 4, RGB_ALPHA = 6 } color_type;

enum { SIGNATURE_SIZE = 8, HEADER_SIZE = 13, OPTIONAL_CHUNK_BIT = 0x20 };

typedef struct chunk {
    char type[5];
    const uint8_t *data;
    size_t size;
} chunk;

/* The pixels at (x + i * step_x, y + j * step_y). */
typedef struct pass {
    uint8_t x, y, step_x, step_y;
} pass;

static const pass whole_image[] = {{0, 0, 1, 1}};
/* Adam7's seven passes together cover each square of 8 by 8 pixels once. */
static const pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

typedef struct png {
    xr_image_reader *reader;
    xr_crc_table crc_table;
    xr_image image;
    color_type color;
    uint32_t depth, channels;
    const pass *passes;
    size_t pass_count;
    uint8_t palette[256][4];
    size_t palette_size;
    bool has_key;
    uint32_t key[3]; /* The samples of the one transparent colour. */
    XR_LIST(uint8_t) stream;
} png;

static bool is_type(const chunk *piece, const char *type)
{
    return strcmp(piece->type, type) == 0;
}

/* A reader must understand a chunk whose type starts with a capital. Of the others only tRNS counts, and the
 * rest do not even have their CRC checked. */
static bool affects_pixels(const chunk *piece)
{
    return !(piece->type[0] & OPTIONAL_CHUNK_BIT) || is_type(piece, "tRNS");
}

static chunk next_chunk(png *file)
{
    xr_image_reader *reader = file->reader;
    const uint8_t *header = xr_image_take(reader, 8);
    chunk piece = {.size = xr_load_big32(header)};
    for (size_t i = 0; i < 4; i++) {
        int lower_case = header[4 + i] | 0x20;
        xr_image_require(reader, lower_case >= 'a' && lower_case <= 'z', "a chunk has an invalid name");
        piece.type[i] = (char)header[4 + i];
    }
    piece.data = xr_image_take(reader, piece.size);
    uint32_t crc = xr_load_big32(xr_image_take(reader, 4));
    if (affects_pixels(&piece) && crc != xr_crc32(&file->crc_table, header + 4, 4 + piece.size)) {
        xr_image_fail_damaged(
            reader, xr_format(reader->scratch, "the checksum of its %s chunk is wrong", piece.type));
    }
    return piece;
}

/* 0 if there is no such format. */
static uint32_t count_channels(uint32_t color, uint32_t depth)
{
    bool small = depth == 1 || depth == 2 || depth == 4;
    bool whole_bytes = depth == 8 || depth == 16;
    switch (color) {
    case GREY: return small || whole_bytes ? 1 : 0;
    case INDEXED: return small || depth == 8 ? 1 : 0;
    case GREY_ALPHA: return whole_bytes ? 2 : 0;
    case RGB: return whole_bytes ? 3 : 0;
    case RGB_ALPHA: return whole_bytes ? 4 : 0;
    default: return 0;
    }
}

/* IHDR is the width and height, and a byte each for the depth, the colour type, and the methods of
 * compression, filtering and interlacing. */
static void read_header(png *file)
{
    xr_image_reader *reader = file->reader;
    chunk header = next_chunk(file);
    if (is_type(&header, "CgBI")) {
        xr_image_fail_unsupported(reader, "it is in Apple's CgBI form for iOS");
    }
    xr_image_require(reader, is_type(&header, "IHDR") && header.size == HEADER_SIZE,
                     "it does not start with an IHDR chunk");
    file->image = xr_image_of_size(reader, xr_load_big32(header.data), xr_load_big32(header.data + 4));
    file->depth = header.data[8];
    file->channels = count_channels(header.data[9], file->depth);
    if (file->channels == 0) {
        xr_image_fail_damaged(reader,
                              xr_format(reader->scratch, "there is no colour type %d with %d bits a sample",
                                        header.data[9], header.data[8]));
    }
    xr_image_require(reader, header.data[10] == 0 && header.data[11] == 0 && header.data[12] <= 1,
                     "its method of compression, filtering or interlacing is unknown");
    file->color = (color_type)header.data[9];
    file->image.has_alpha = file->color == GREY_ALPHA || file->color == RGB_ALPHA;
    file->passes = header.data[12] ? adam7 : whole_image;
    file->pass_count = header.data[12] ? XR_COUNT(adam7) : XR_COUNT(whole_image);
}

static void read_palette(png *file, const chunk *piece)
{
    xr_image_require(file->reader, piece->size % 3 == 0 && piece->size / 3 <= XR_COUNT(file->palette),
                     "its palette has an invalid size");
    file->palette_size = piece->size / 3;
    for (size_t i = 0; i < file->palette_size; i++) {
        memcpy(file->palette[i], piece->data + 3 * i, 3);
    }
}

/* An alpha for each entry of the palette; or else the one colour that is transparent. */
static void read_transparency(png *file, const chunk *piece)
{
    if (file->color == GREY_ALPHA || file->color == RGB_ALPHA) {
        return;
    }
    file->image.has_alpha = true;
    file->has_key = file->color != INDEXED;
    xr_image_require(file->reader,
                     file->has_key ? piece->size == 2 * (size_t)file->channels
                                   : piece->size <= XR_COUNT(file->palette),
                     "its tRNS chunk has an invalid size");
    if (file->has_key) {
        for (size_t i = 0; i < 3; i++) {
            file->key[i] = xr_load_big16(piece->data + 2 * (i % file->channels)) & ((1U << file->depth) - 1);
        }
    } else {
        for (size_t i = 0; i < piece->size; i++) {
            file->palette[i][3] = piece->data[i];
        }
    }
}

static void add_to_stream(png *file, const chunk *piece)
{
    XR_RESERVE(file->reader->scratch, file->stream, file->stream.count + piece->size + XR_INFLATE_SLACK);
    memcpy(file->stream.items + file->stream.count, piece->data, piece->size);
    file->stream.count += piece->size;
}

static void read_chunks(png *file)
{
    xr_image_reader *reader = file->reader;
    /* Entries that tRNS does not reach are opaque. */
    memset(file->palette, 255, sizeof file->palette);
    for (chunk piece = next_chunk(file); !is_type(&piece, "IEND"); piece = next_chunk(file)) {
        if (is_type(&piece, "IDAT")) {
            add_to_stream(file, &piece);
        } else if (is_type(&piece, "PLTE")) {
            read_palette(file, &piece);
        } else if (is_type(&piece, "tRNS")) {
            read_transparency(file, &piece);
        } else if (affects_pixels(&piece)) {
            xr_image_fail_damaged(reader,
                                  xr_format(reader->scratch, "it has an unexpected %s chunk", piece.type));
        }
    }
    xr_image_require(reader, file->stream.count > 0, "it has no pixel data (IDAT)");
    xr_image_require(reader, file->color != INDEXED || file->palette_size > 0, "its palette is missing");
}

/* From rows to RGBA. */

/* Grey of up to 8 bits is looked up like any other index. */
static void make_grey_palette(png *file)
{
    file->palette_size = (size_t)1 << file->depth;
    for (size_t level = 0; level < file->palette_size; level++) {
        memset(file->palette[level], (int)(level * 255 / (file->palette_size - 1)), 3);
        file->palette[level][3] = file->has_key && level == file->key[0] ? 0 : 255;
    }
}

static void expand_indices(const png *file, const uint8_t *row, size_t width, uint8_t *to, size_t step)
{
    for (size_t x = 0; x < width; x++) {
        uint32_t index = xr_sample_at(row, x, file->depth);
        xr_image_require(file->reader, index < file->palette_size, "a pixel lies outside its palette");
        memcpy(to + x * step, file->palette[index], 4);
    }
}

/* A 16-bit sample gives its high byte, but the transparent colour is matched in full. */
static void expand_samples(const png *file, const uint8_t *row, size_t width, uint8_t *to, size_t step)
{
    size_t sample_size = file->depth / 8;
    size_t channels = file->channels;
    for (size_t x = 0; x < width; x++, row += channels * sample_size, to += step) {
        bool keyed = file->has_key;
        for (size_t i = 0; i < 3; i++) {
            size_t channel = channels < 3 ? 0 : i;
            to[i] = row[channel * sample_size];
            keyed = keyed && xr_sample_at(row, channel, file->depth) == file->key[i];
        }
        to[3] = channels % 2 == 0 ? row[(channels - 1) * sample_size] : keyed ? 0 : 255;
    }
}

/* Reads a byte past each pixel, for which the row's slack allows. */
static void expand_rgb(const uint8_t *row, size_t width, uint8_t *to, size_t step)
{
    uint32_t opaque;
    memcpy(&opaque, (const uint8_t[]){0, 0, 0, 255}, 4);
    for (size_t x = 0; x < width; x++) {
        uint32_t pixel;
        memcpy(&pixel, row + 3 * x, 4);
        pixel |= opaque;
        memcpy(to + x * step, &pixel, 4);
    }
}

/* Writes RGBA pixels `step` bytes apart. The common 8-bit forms have quick ways of their own. */
static void expand_row(const png *file, const uint8_t *row, size_t width, uint8_t *to, size_t step)
{
    if (file->channels == 1 && file->depth <= 8) {
        expand_indices(file, row, width, to, step);
    } else if (file->color == RGB_ALPHA && file->depth == 8 && step == 4) {
        memcpy(to, row, 4 * width);
    } else if (file->color == RGB && file->depth == 8 && !file->has_key) {
        expand_rgb(row, width, to, step);
    } else {
        expand_samples(file, row, width, to, step);
    }
}

/* Undoing the row filters. Each pixel depends on the one before, so a vector holds just one. */

/* Rows are tested for repeats in stretches of this many bytes, which is whole pixels of 1, 2, 3, 4, 6 or
 * 8. */
enum { STRETCH = 48 };

typedef uint8_t bytes16 __attribute__((vector_size(16)));
typedef uint8_t bytes8 __attribute__((vector_size(8)));

/* A lane for each byte of one pixel. Lanes beyond it hold rubbish, which the next pixel overwrites. */
typedef int16_t pixel_lanes __attribute__((vector_size(16)));

static inline pixel_lanes load_pixel(const uint8_t *bytes)
{
    bytes8 narrow;
    memcpy(&narrow, bytes, sizeof narrow);
    return __builtin_convertvector(narrow, pixel_lanes);
}

static inline void store_pixel(uint8_t *bytes, pixel_lanes pixel)
{
    bytes8 narrow = __builtin_convertvector(pixel, bytes8);
    memcpy(bytes, &narrow, sizeof narrow);
}

/* The shift gives -1 in each negative lane and 0 in the others, so this negates just the negative ones. */
static inline pixel_lanes magnitude(pixel_lanes value)
{
    pixel_lanes sign = value >> 15;
    return (value ^ sign) - sign;
}

static inline pixel_lanes choose(pixel_lanes mask, pixel_lanes if_set, pixel_lanes if_clear)
{
    return (if_set & mask) | (if_clear & ~mask);
}

/* Whichever neighbour is nearest to left + above - corner, the earlier on a tie. */
static inline pixel_lanes paeth(pixel_lanes left, pixel_lanes above, pixel_lanes corner)
{
    pixel_lanes to_left = magnitude(above - corner);
    pixel_lanes to_above = magnitude(left - corner);
    pixel_lanes to_corner = magnitude(left + (above - corner - corner));
    return choose((to_left > to_above) | (to_left > to_corner), choose(to_above > to_corner, corner, above),
                  left);
}

static inline pixel_lanes predict(xr_png_filter filter, pixel_lanes left, pixel_lanes above,
                                  pixel_lanes corner)
{
    switch (filter) {
    case XR_PNG_FILTER_SUB: return left;
    case XR_PNG_FILTER_AVERAGE: return (left + above) >> 1;
    default: return paeth(left, above, corner);
    }
}

/* Where the left equals the corner, Paeth predicts the pixel above. If the differences are all 0, that then
 * holds for the next pixel too. So such a stretch is a copy of the row above, as much of a flat picture
 * is. */
static inline bool repeats_above(const uint8_t *filtered, const uint8_t *above, const uint8_t *row,
                                 size_t pixel_size)
{
    static const uint8_t zeros[STRETCH];
    return memcmp(filtered, zeros, STRETCH) == 0 &&
           memcmp(row - pixel_size, above - pixel_size, pixel_size) == 0;
}

static inline __attribute__((always_inline)) void unfilter_pixels(xr_png_filter filter,
                                                                  const uint8_t *filtered,
                                                                  const uint8_t *above, uint8_t *row,
                                                                  size_t size, size_t pixel_size)
{
    pixel_lanes left = {0};
    pixel_lanes corner = {0};
    for (size_t i = 0; i < size;) {
        size_t end = xr_smaller_size(i + STRETCH, size);
        if (filter == XR_PNG_FILTER_PAETH && i > 0 && end == i + STRETCH &&
            repeats_above(filtered + i, above + i, row + i, pixel_size)) {
            memcpy(row + i, above + i, STRETCH);
            left = corner = load_pixel(above + end - pixel_size);
            i = end;
        }
        for (; i < end; i += pixel_size) {
            pixel_lanes up = load_pixel(above + i);
            left = (load_pixel(filtered + i) + predict(filter, left, up, corner)) & 0xFF;
            store_pixel(row + i, left);
            corner = up;
        }
    }
}

/* Up looks only at the row above, so it can take a whole vector of bytes at a time. */
static void unfilter_up(const uint8_t *filtered, const uint8_t *above, uint8_t *row, size_t size)
{
    for (size_t i = 0; i < size; i += sizeof(bytes16)) {
        bytes16 sum;
        bytes16 prediction;
        memcpy(&sum, filtered + i, sizeof sum);
        memcpy(&prediction, above + i, sizeof prediction);
        sum += prediction;
        memcpy(row + i, &sum, sizeof sum);
    }
}

/* Restores `row` from its filtered bytes. A pixel takes 1 to 8 bytes, and each row needs its slack. Inlined,
 * its loops would run short of registers. */
static __attribute__((noinline)) void unfilter(xr_png_filter filter, const uint8_t *filtered,
                                               const uint8_t *above, uint8_t *row, size_t size,
                                               size_t pixel_size)
{
    /* Naming the filter again gives each a loop of its own. */
    switch (filter) {
    case XR_PNG_FILTER_NONE: memcpy(row, filtered, size); break;
    case XR_PNG_FILTER_UP: unfilter_up(filtered, above, row, size); break;
    case XR_PNG_FILTER_SUB: unfilter_pixels(XR_PNG_FILTER_SUB, filtered, above, row, size, pixel_size); break;
    case XR_PNG_FILTER_AVERAGE:
        unfilter_pixels(XR_PNG_FILTER_AVERAGE, filtered, above, row, size, pixel_size);
        break;
    case XR_PNG_FILTER_PAETH:
        unfilter_pixels(XR_PNG_FILTER_PAETH, filtered, above, row, size, pixel_size);
        break;
    }
}

/* Passes. */

typedef struct pass_size {
    size_t width, height, row_size;
} pass_size;

/* A pass with no columns has no rows either, not even their filter bytes. */
static pass_size measure_pass(const png *file, pass part)
{
    size_t width = xr_divide_up((size_t)file->image.width + part.step_x - part.x, part.step_x) - 1;
    size_t height = xr_divide_up((size_t)file->image.height + part.step_y - part.y, part.step_y) - 1;
    return (pass_size){width, width > 0 ? height : 0, xr_divide_up(width * file->channels * file->depth, 8)};
}

/* Each filtered row starts with the number of its filter. A filter works on bytes, and looks a whole pixel to
 * the left, or one byte if pixels are smaller. Returns the end of the pass's rows. */
static const uint8_t *decode_pass(const png *file, pass part, const uint8_t *filtered)
{
    pass_size size = measure_pass(file, part);
    size_t pixel_size = xr_divide_up((size_t)file->channels * file->depth, 8);
    uint8_t *rows[2];
    for (size_t i = 0; i < 2; i++) {
        rows[i] = xr_alloc(file->reader->scratch, size.row_size + XR_PNG_ROW_SLACK, 1);
    }
    for (size_t y = 0; y < size.height; y++, filtered += 1 + size.row_size) {
        xr_image_require(file->reader, filtered[0] <= XR_PNG_FILTER_PAETH, "a row has an unknown filter");
        unfilter((xr_png_filter)filtered[0], filtered + 1, rows[1 - y % 2], rows[y % 2], size.row_size,
                 pixel_size);
        size_t first = (part.y + y * part.step_y) * (size_t)file->image.width + part.x;
        expand_row(file, rows[y % 2], size.width, file->image.pixels + 4 * first, 4 * (size_t)part.step_x);
    }
    return filtered;
}

/* Returns the place for the filtered rows. Where it can, that is the end of the pixels' own memory: each row
 * has then been read by the time that it is overwritten. */
static uint8_t *allocate_pixels(png *file, size_t filtered_size)
{
    size_t size = 4 * (size_t)file->image.width * (size_t)file->image.height;
    if (file->pass_count > 1 || file->depth > 8) {
        file->image.pixels = xr_alloc_large(file->reader->task, size);
        return xr_alloc_large(file->reader->scratch, filtered_size + XR_INFLATE_SLACK);
    }
    size = xr_larger_size(size, filtered_size);
    file->image.pixels = xr_alloc_large(file->reader->task, size + XR_INFLATE_SLACK);
    return file->image.pixels + size - filtered_size;
}

static const uint8_t *inflate_rows(png *file)
{
    size_t filtered_size = 0;
    for (size_t i = 0; i < file->pass_count; i++) {
        pass_size size = measure_pass(file, file->passes[i]);
        filtered_size += size.height * (1 + size.row_size);
    }
    xr_image_require(file->reader, filtered_size / XR_INFLATE_MAX_RATIO <= file->stream.count,
                     "it has too little data for its width and height");
    uint8_t *filtered = allocate_pixels(file, filtered_size);
    xr_inflate(file->reader->task, xr_image_origin(file->reader), file->stream.items, file->stream.count,
               filtered, filtered_size);
    return filtered;
}

xr_image xr_png_read(xr_image_reader *reader)
{
    png file = {.reader = reader};
    if (memcmp(xr_image_take(reader, SIGNATURE_SIZE), "\x89PNG\r\n\x1A\n", SIGNATURE_SIZE) != 0) {
        xr_image_fail_damaged(reader, "its signature is altered, as happens when a file is copied as text");
    }
    xr_crc_table_fill(&file.crc_table);
    read_header(&file);
    read_chunks(&file);
    if (file.color == GREY && file.depth <= 8) {
        make_grey_palette(&file);
    }
    const uint8_t *filtered = inflate_rows(&file);
    for (size_t i = 0; i < file.pass_count; i++) {
        filtered = decode_pass(&file, file.passes[i], filtered);
    }
    return file.image;
}
