/* PNG: chunks, then inflated rows, then RGBA. */
#include <string.h>

#include "assets/image/channels.h"
#include "base/bytes.h"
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
static const pass adam7[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                             {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

typedef struct png {
    const xr_image_reader *reader;
    size_t offset;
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

static bool affects_pixels(const chunk *piece)
{
    return !(piece->type[0] & OPTIONAL_CHUNK_BIT) || is_type(piece, "tRNS");
}

static chunk next_chunk(png *file)
{
    const xr_image_reader *reader = file->reader;
    const uint8_t *header = xr_image_take(reader, &file->offset, 8);
    chunk piece = {.size = xr_load_big32(header)};
    for (size_t i = 0; i < 4; i++) {
        int lower_case = header[4 + i] | 0x20;
        if (lower_case < 'a' || lower_case > 'z') {
            xr_image_fail_damaged(reader, "a chunk has an invalid name");
        }
        piece.type[i] = (char)header[4 + i];
    }
    piece.data = xr_image_take(reader, &file->offset, piece.size);
    uint32_t crc = xr_load_big32(xr_image_take(reader, &file->offset, 4));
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

static void read_header(png *file)
{
    const xr_image_reader *reader = file->reader;
    chunk header = next_chunk(file);
    if (is_type(&header, "CgBI")) {
        xr_image_fail_unsupported(reader, "it is in Apple's CgBI form for iOS");
    }
    if (!is_type(&header, "IHDR") || header.size != HEADER_SIZE) {
        xr_image_fail_damaged(reader, "it does not start with an IHDR chunk");
    }
    file->image = xr_image_of_size(reader, xr_load_big32(header.data), xr_load_big32(header.data + 4));
    file->depth = header.data[8];
    file->channels = count_channels(header.data[9], file->depth);
    if (file->channels == 0) {
        xr_image_fail_damaged(reader,
                              xr_format(reader->scratch, "there is no colour type %d with %d bits a sample",
                                        header.data[9], header.data[8]));
    }
    if (header.data[10] != 0 || header.data[11] != 0 || header.data[12] > 1) {
        xr_image_fail_damaged(reader, "its method of compression, filtering or interlacing is unknown");
    }
    file->color = (color_type)header.data[9];
    file->image.has_alpha = file->color == GREY_ALPHA || file->color == RGB_ALPHA;
    file->passes = header.data[12] ? adam7 : whole_image;
    file->pass_count = header.data[12] ? XR_COUNT(adam7) : XR_COUNT(whole_image);
}

static void read_palette(png *file, const chunk *piece)
{
    if (piece->size % 3 != 0 || piece->size / 3 > XR_COUNT(file->palette)) {
        xr_image_fail_damaged(file->reader, "its palette has an invalid size");
    }
    file->palette_size = piece->size / 3;
    for (size_t i = 0; i < file->palette_size; i++) {
        memcpy(file->palette[i], piece->data + 3 * i, 3);
    }
}

static void read_transparency(png *file, const chunk *piece)
{
    if (file->color == GREY_ALPHA || file->color == RGB_ALPHA) {
        return;
    }
    file->image.has_alpha = true;
    file->has_key = file->color != INDEXED;
    if (file->has_key ? piece->size != 2 * (size_t)file->channels : piece->size > XR_COUNT(file->palette)) {
        xr_image_fail_damaged(file->reader, "its tRNS chunk has an invalid size");
    }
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
    const xr_image_reader *reader = file->reader;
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
    if (file->stream.count == 0) {
        xr_image_fail_damaged(reader, "it has no pixel data (IDAT)");
    }
    if (file->color == INDEXED && file->palette_size == 0) {
        xr_image_fail_damaged(reader, "its palette is missing");
    }
}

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
        if (index >= file->palette_size) {
            xr_image_fail_damaged(file->reader, "a pixel lies outside its palette");
        }
        memcpy(to + x * step, file->palette[index], 4);
    }
}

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

/* Writes RGBA pixels `step` bytes apart. */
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

typedef struct pass_size {
    size_t width, height, row_size;
} pass_size;

static pass_size measure_pass(const png *file, pass part)
{
    size_t width = xr_divide_up((size_t)file->image.width + part.step_x - part.x, part.step_x) - 1;
    size_t height = xr_divide_up((size_t)file->image.height + part.step_y - part.y, part.step_y) - 1;
    return (pass_size){width, width > 0 ? height : 0, xr_divide_up(width * file->channels * file->depth, 8)};
}

/* Returns the end of the pass's filtered rows. */
static const uint8_t *decode_pass(const png *file, pass part, const uint8_t *filtered)
{
    pass_size size = measure_pass(file, part);
    size_t pixel_size = xr_divide_up((size_t)file->channels * file->depth, 8);
    uint8_t *rows[2];
    for (size_t i = 0; i < 2; i++) {
        rows[i] = xr_alloc(file->reader->scratch, size.row_size + XR_PNG_ROW_SLACK, 1);
    }
    for (size_t y = 0; y < size.height; y++, filtered += 1 + size.row_size) {
        if (filtered[0] > XR_PNG_FILTER_PAETH) {
            xr_image_fail_damaged(file->reader, "a row has an unknown filter");
        }
        xr_png_unfilter((xr_png_filter)filtered[0], filtered + 1, rows[1 - y % 2], rows[y % 2], size.row_size,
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
    size = size > filtered_size ? size : filtered_size;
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
    if (filtered_size / XR_INFLATE_MAX_RATIO > file->stream.count) {
        xr_image_fail_damaged(file->reader, "it has too little data for its width and height");
    }
    uint8_t *filtered = allocate_pixels(file, filtered_size);
    xr_inflate(file->reader->task, xr_image_origin(file->reader), file->stream.items, file->stream.count,
               filtered, filtered_size);
    return filtered;
}

xr_image xr_png_read(const xr_image_reader *reader)
{
    png file = {.reader = reader};
    if (memcmp(xr_image_take(reader, &file.offset, SIGNATURE_SIZE), "\x89PNG\r\n\x1A\n", SIGNATURE_SIZE) !=
        0) {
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
