/* Truevision TGA: indexed, true-colour and grey, each raw or run-length coded. */
#include <string.h>

#include "assets/image/reader.h"

enum {
    HEADER_SIZE = 18,
    TYPE_INDEXED = 1,
    TYPE_COLOR = 2,
    TYPE_GREY = 3,
    TYPE_RUN_LENGTH_BIT = 8,
    DESCRIPTOR_ALPHA_BITS = 0x0F,
    DESCRIPTOR_FROM_RIGHT = 0x10,
    DESCRIPTOR_FROM_TOP = 0x20,
    DESCRIPTOR_INTERLEAVED = 0xC0,
    LONGEST_PACKET = 128,
};

typedef struct tga {
    uint32_t comment_size, has_palette, kind, depth, descriptor;
    bool run_length;
    uint32_t first_index, palette_size, palette_depth;
    uint32_t width, height;
    /* The rest is not from the header. */
    xr_image_reader *reader;
    const uint8_t *palette;
    xr_image image;
} tga;

static tga parse_header(const uint8_t *bytes)
{
    return (tga){.comment_size = bytes[0],
                 .has_palette = bytes[1],
                 .kind = bytes[2] & ~(uint32_t)TYPE_RUN_LENGTH_BIT,
                 .run_length = bytes[2] & TYPE_RUN_LENGTH_BIT,
                 .first_index = xr_load_little16(bytes + 3),
                 .palette_size = xr_load_little16(bytes + 5),
                 .palette_depth = bytes[7],
                 .width = xr_load_little16(bytes + 12),
                 .height = xr_load_little16(bytes + 14),
                 .depth = bytes[16],
                 .descriptor = bytes[17]};
}

static bool is_color_depth(uint32_t depth)
{
    return depth == 15 || depth == 16 || depth == 24 || depth == 32;
}

bool xr_tga_is_plausible(const xr_image_reader *reader)
{
    if (reader->size < HEADER_SIZE) {
        return false;
    }
    const tga head = parse_header(reader->bytes);
    bool one_or_two_bytes = head.depth == 8 || head.depth == 16;
    switch (head.kind) {
    case TYPE_INDEXED: return head.has_palette == 1 && is_color_depth(head.palette_depth) && one_or_two_bytes;
    case TYPE_COLOR: return head.has_palette <= 1 && is_color_depth(head.depth);
    case TYPE_GREY: return head.has_palette <= 1 && one_or_two_bytes;
    default: return false;
    }
}

static size_t size_of_depth(uint32_t depth)
{
    return xr_divide_up(depth, 8);
}

/* Blue comes first. In 16 bits each colour has five, and the highest bit is alpha. */
static void convert_color(const uint8_t *bytes, uint32_t depth, uint8_t *rgba)
{
    if (depth > 16) {
        memcpy(rgba, (const uint8_t[]){bytes[2], bytes[1], bytes[0], depth == 32 ? bytes[3] : 255}, 4);
        return;
    }
    uint32_t packed = xr_load_little16(bytes);
    for (uint32_t i = 0; i < 3; i++) {
        rgba[i] = (uint8_t)(((packed >> (10 - 5 * i) & 31) * 255 + 15) / 31);
    }
    rgba[3] = packed >> 15 ? 255 : 0;
}

static void convert_pixel(const tga *file, const uint8_t *bytes, uint8_t *rgba)
{
    if (file->kind == TYPE_COLOR) {
        convert_color(bytes, file->depth, rgba);
    } else if (file->kind == TYPE_GREY) {
        memset(rgba, bytes[0], 3);
        rgba[3] = file->depth == 16 ? bytes[1] : 255;
    } else {
        uint32_t index = (file->depth == 16 ? xr_load_little16(bytes) : bytes[0]) - file->first_index;
        xr_image_require(file->reader, index < file->palette_size, "a pixel lies outside its palette");
        convert_color(file->palette + index * size_of_depth(file->palette_depth), file->palette_depth, rgba);
    }
}

/* Takes `count` pixels from the file, or one if it repeats. */
static void read_packet(tga *file, size_t first, size_t count, bool repeats)
{
    size_t pixel_size = size_of_depth(file->depth);
    const uint8_t *bytes = xr_image_take(file->reader, repeats ? pixel_size : count * pixel_size);
    for (size_t i = 0; i < count; i++) {
        convert_pixel(file, repeats ? bytes : bytes + i * pixel_size, file->image.pixels + 4 * (first + i));
    }
}

/* In the file's order. A packet's first byte has its count less 1, and the top bit set if one pixel is to be
 * repeated. Packets may run on from one row to the next. */
static void read_pixels(tga *file, size_t total)
{
    if (!file->run_length) {
        read_packet(file, 0, total, false);
        return;
    }
    for (size_t done = 0; done < total;) {
        uint8_t packet = *xr_image_take(file->reader, 1);
        size_t count = 1 + (size_t)packet % LONGEST_PACKET;
        xr_image_require(file->reader, count <= total - done, "a run goes past its last pixel");
        read_packet(file, done, count, packet >= LONGEST_PACKET);
        done += count;
    }
}

/* The file is a header, a comment, a palette and the pixels. Rows come from the bottom, unless the header's
 * descriptor says otherwise. */
xr_image xr_tga_read(xr_image_reader *reader)
{
    tga file = parse_header(xr_image_take(reader, HEADER_SIZE));
    file.reader = reader;
    if (file.descriptor & DESCRIPTOR_INTERLEAVED) {
        xr_image_fail_unsupported(reader, "its rows are interleaved");
    }
    file.image = xr_image_of_size(reader, file.width, file.height);
    xr_image_take(reader, file.comment_size);
    file.palette =
        xr_image_take(reader, size_of_depth(file.palette_depth) * file.palette_size * file.has_palette);
    const size_t total = (size_t)file.width * file.height;
    /* A packet takes at least a byte, so a file that is far too short is refused before any memory is
     * taken. */
    xr_image_require(reader, total / (file.run_length ? LONGEST_PACKET : 1) <= reader->size,
                     reader->if_short);
    file.image.pixels = xr_alloc_large(reader->task, 4 * total);
    read_pixels(&file, total);
    xr_image_flip(file.image, file.descriptor & DESCRIPTOR_FROM_RIGHT,
                  !(file.descriptor & DESCRIPTOR_FROM_TOP));
    /* Writers disagree on how to declare alpha. Some store it and declare none; others leave unused bits at
     * 0, and in 16-bit colour even declare them. */
    const uint32_t depth = file.kind == TYPE_INDEXED ? file.palette_depth : file.depth;
    const bool declared = file.descriptor & DESCRIPTOR_ALPHA_BITS;
    const bool has_byte = depth == (file.kind == TYPE_GREY ? 16 : 32);
    file.image.has_alpha = has_byte && declared;
    xr_image_settle_alpha(&file.image, has_byte || (declared && depth == 16));
    return file.image;
}
