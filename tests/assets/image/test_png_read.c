/* Files are built here, straight from the specification. The zlib-*.png files were compressed by zlib. */
#include <stdlib.h>
#include <string.h>

#include "base/task.h"
#include "support/images.h"
#include "support/suite.h"

const char suite_name[] = "reading PNG";

enum { GREY = 0, RGB = 2, INDEXED = 3, GREY_ALPHA = 4, RGB_ALPHA = 6, LONGEST_ROW = 256 };

typedef struct buffer {
    uint8_t bytes[8192];
    size_t size;
} buffer;

typedef struct layout {
    uint8_t color, depth;
    size_t channels;
    bool interlaced, transparent;
    size_t width, height;
} layout;

static const struct {
    uint8_t color, depth, channels;
} formats[] = {{GREY, 1, 1},        {GREY, 2, 1},      {GREY, 4, 1},      {GREY, 8, 1},
               {GREY, 16, 1},       {RGB, 8, 3},       {RGB, 16, 3},      {INDEXED, 1, 1},
               {INDEXED, 2, 1},     {INDEXED, 4, 1},   {INDEXED, 8, 1},   {GREY_ALPHA, 8, 2},
               {GREY_ALPHA, 16, 2}, {RGB_ALPHA, 8, 4}, {RGB_ALPHA, 16, 4}};

static const layout one_grey_pixel = {.color = GREY, .depth = 8, .width = 1, .height = 1};

static void append(buffer *to, const void *bytes, size_t size)
{
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

static void append32(buffer *to, size_t value)
{
    put_big32(to->bytes + to->size, value);
    to->size += 4;
}

static void add_chunk(buffer *file, const char *type, const void *data, size_t size)
{
    append32(file, size);
    append(file, type, 4);
    append(file, data, size);
    append32(file, plain_crc32(file->bytes + file->size - size - 4, size + 4));
}

static buffer start_file(layout shape)
{
    buffer file = {"\x89PNG\r\n\x1A\n", 8};
    uint8_t header[13] = {[8] = shape.depth, [9] = shape.color, [12] = shape.interlaced};
    put_big32(header, shape.width);
    put_big32(header + 4, shape.height);
    add_chunk(&file, "IHDR", header, sizeof header);
    return file;
}

/* One stored block, split over two chunks. */
static void finish_file(buffer *file, const void *rows, size_t size)
{
    buffer stream = {
        {0x78, 0x01, 1, (uint8_t)size, (uint8_t)(size >> 8), (uint8_t)~size, (uint8_t)(~size >> 8)}, 7};
    append(&stream, rows, size);
    size_t low = 1;
    size_t high = 0;
    for (size_t i = 0; i < size; i++) {
        low = (low + stream.bytes[7 + i]) % 65521;
        high = (high + low) % 65521;
    }
    append32(&stream, high << 16 | low);
    add_chunk(file, "IDAT", stream.bytes, 5);
    add_chunk(file, "IDAT", stream.bytes + 5, stream.size - 5);
    add_chunk(file, "IEND", "", 0);
}

/* Pixel (1, 0) differs from pixel (0, 0), the transparent colour, only in its lowest bits. */
static uint32_t sample(layout shape, size_t x, size_t y, size_t channel)
{
    bool twin = x == 1 && y == 0;
    uint32_t seed = (uint32_t)(((twin ? 0 : x) * 100 + y) * 4 + channel);
    return (next_image_random(&seed) ^ twin) % (1U << shape.depth);
}

static int predict(size_t filter, int left, int above, int corner)
{
    int guess = left + above - corner;
    int paeth = abs(guess - above) < abs(guess - left) ? above : left;
    paeth = abs(guess - corner) < abs(guess - paeth) ? corner : paeth;
    return (const int[]){0, left, above, (left + above) / 2, paeth}[filter];
}

static void add_filtered_row(buffer *rows, size_t filter, const uint8_t *row, const uint8_t *above,
                             size_t size, size_t step)
{
    rows->bytes[rows->size++] = (uint8_t)filter;
    for (size_t i = 0; i < size; i++) {
        int left = i >= step ? row[i - step] : 0;
        int corner = i >= step ? above[i - step] : 0;
        rows->bytes[rows->size++] = (uint8_t)(row[i] - predict(filter, left, above[i], corner));
    }
}

/* Returns the size of the pass's part of the row. */
static size_t pack_row(layout shape, char pass, size_t y, uint8_t *row)
{
    static const char *const adam7[] = {"16462646", "77777777", "56565656", "77777777",
                                        "36463646", "77777777", "56565656", "77777777"};
    size_t bits = 0;
    for (size_t i = 0; i < shape.width * shape.channels; i++) {
        size_t x = i / shape.channels;
        bool included = pass == (shape.interlaced ? adam7[y % 8][x % 8] : '1');
        for (size_t bit = shape.depth; included && bit-- > 0; bits++) {
            row[bits / 8] |=
                (uint8_t)((sample(shape, x, y, i % shape.channels) >> bit & 1) << (7 - bits % 8));
        }
    }
    return (bits + 7) / 8;
}

static void add_transparency_and_palette(buffer *file, layout shape)
{
    uint8_t data[3 * 256];
    if (shape.color == INDEXED) {
        for (size_t i = 0; i < sizeof data; i++) {
            data[i] = (uint8_t)(7 * i);
        }
        add_chunk(file, "PLTE", data, (size_t)3 << shape.depth);
    }
    for (size_t i = 0; i < 2 * shape.channels; i++) {
        data[i] = (uint8_t)(sample(shape, 0, 0, i / 2) >> (i % 2 ? 0 : 8));
    }
    if (shape.transparent) {
        add_chunk(file, "tRNS", shape.color == INDEXED ? (const uint8_t *)"\x40" : data,
                  shape.color == INDEXED ? 1 : 2 * shape.channels);
    }
}

static buffer build_file(layout shape)
{
    buffer file = start_file(shape);
    add_transparency_and_palette(&file, shape);
    buffer rows = {{0}, 0};
    size_t count = 0;
    for (const char *pass = "1234567"; *pass; pass++) {
        uint8_t above[LONGEST_ROW] = {0};
        for (size_t y = 0; y < shape.height; y++) {
            uint8_t row[LONGEST_ROW] = {0};
            size_t size = pack_row(shape, *pass, y, row);
            if (size > 0) {
                add_filtered_row(&rows, (4 + count++) % 5, row, above, size,
                                 (shape.channels * shape.depth + 7) / 8);
                memcpy(above, row, size);
            }
        }
    }
    finish_file(&file, rows.bytes, rows.size);
    return file;
}

static uint32_t level(layout shape, uint32_t value)
{
    return shape.depth == 16 ? value >> 8 : value * 255 / ((1U << shape.depth) - 1);
}

static uint32_t expected_channel(layout shape, size_t x, size_t y, size_t channel)
{
    if (shape.color == INDEXED) {
        uint32_t index = sample(shape, x, y, 0);
        return channel < 3                       ? (uint8_t)(7 * (3 * index + channel))
               : shape.transparent && index == 0 ? 0x40
                                                 : 255;
    }
    if (channel < 3 || shape.color >= GREY_ALPHA) {
        return level(shape, sample(shape, x, y, shape.channels > 2 ? channel : channel / 3));
    }
    bool is_key = shape.transparent;
    for (size_t i = 0; i < shape.channels; i++) {
        is_key = is_key && sample(shape, x, y, i) == sample(shape, 0, 0, i);
    }
    return is_key ? 0 : 255;
}

static void assert_layout_decodes(layout shape)
{
    buffer file = build_file(shape);
    xrast_image *image = assert_image_decodes(file.bytes, file.size);
    ck_assert_int_eq(xrast_image_width(image), (int)shape.width);
    ck_assert_int_eq(xrast_image_height(image), (int)shape.height);
    ck_assert(xrast_image_has_alpha(image) == (shape.transparent || shape.color >= GREY_ALPHA));
    uint8_t expected[4 * LONGEST_ROW];
    size_t size = 4 * shape.width * shape.height;
    for (size_t i = 0; i < size; i++) {
        expected[i] = (uint8_t)expected_channel(shape, i / 4 % shape.width, i / 4 / shape.width, i % 4);
    }
    ck_assert_mem_eq(xrast_image_pixels(image), expected, size);
    xrast_image_destroy(image);
}

START_TEST(every_format_gives_its_pixels)
{
    static const size_t sizes[][2] = {{1, 1}, {2, 7}, {5, 1}, {19, 11}};
    for (size_t i = 0; i < 4 * XR_COUNT(sizes); i++) {
        assert_layout_decodes((layout){formats[_i].color, formats[_i].depth, formats[_i].channels, i & 1,
                                       i & 2, sizes[i / 4][0], sizes[i / 4][1]});
    }
}
END_TEST

/* Under a row that starts 5, 9, 5, 9, a Paeth row with no differences is a copy. But once the left is not the
 * corner, a row like that can go its own way: here it stays at 105. */
START_TEST(paeth_rows_without_differences)
{
    enum { WIDTH = 150 };
    uint8_t rows[3][1 + WIDTH] = {{0}, {4}, {4, 100}};
    for (size_t x = 0; x < WIDTH; x++) {
        rows[0][1 + x] = x % 2 ? 9 : 5;
    }
    buffer file = start_file((layout){.color = GREY, .depth = 8, .width = WIDTH, .height = 3});
    finish_file(&file, rows, sizeof rows);
    xrast_image *image = assert_image_decodes(file.bytes, file.size);
    for (size_t x = 0; x < WIDTH; x++) {
        ck_assert_uint_eq(xrast_image_pixels(image)[4 * (WIDTH + x)], rows[0][1 + x]);
        ck_assert_uint_eq(xrast_image_pixels(image)[4 * (WIDTH + WIDTH + x)], 105);
    }
    xrast_image_destroy(image);
}
END_TEST

static const char *const zlib_files[] = {"tests/assets/image/files/zlib-runs.png",
                                         "tests/assets/image/files/zlib-fixed.png",
                                         "tests/assets/image/files/zlib-literals.png"};

/* The top half repeats at each short distance; the bottom half has values rare enough to get long codes. */
START_TEST(inflates_what_zlib_wrote)
{
    xrast_image *image = xrast_image_load(zlib_files[_i], NULL);
    ck_assert_ptr_nonnull(image);
    for (unsigned i = 0; i < 96 * 96; i++) {
        unsigned y = i / 96;
        int expected = y < 48 ? (int)(i % 96 % (y % 24 + 1) * 9) : __builtin_ctz(i - 48 * 96 + 1);
        if (xrast_image_pixels(image)[4 * i] != expected) {
            ck_abort_msg("pixel %u is wrong", i);
        }
    }
    xrast_image_destroy(image);
}
END_TEST

START_TEST(damage_is_survived)
{
    buffer file = build_file((layout){INDEXED, 2, 1, true, true, 9, 9});
    assert_survives_damage(file.bytes, file.size, 0);
}
END_TEST

/* With the chunk's checksum mended, so that the damage reaches the inflater. */
START_TEST(a_damaged_stream_never_gives_other_pixels)
{
    enum { STREAM_START = 41, AFTER_STREAM = 16 };
    buffer sound;
    sound.size = read_image_file(zlib_files[_i], sound.bytes, sizeof sound.bytes);
    xrast_image *original = assert_image_decodes(sound.bytes, sound.size);
    size_t stream_size = sound.size - STREAM_START - AFTER_STREAM;
    uint32_t seed = 5;
    for (size_t i = 0; i < 400; i++) {
        buffer stream = sound;
        size_t place = next_image_random(&seed) % (i % 2 ? stream_size : 40);
        stream.bytes[STREAM_START + place] ^= (uint8_t)(1 << next_image_random(&seed) % 8);
        buffer file = start_file((layout){.color = GREY, .depth = 8, .width = 96, .height = 96});
        add_chunk(&file, "IDAT", stream.bytes + STREAM_START, i % 5 ? stream_size : place);
        add_chunk(&file, "IEND", "", 0);
        xrast_image *image = decode_exact_copy(file.bytes, file.size, NULL);
        ck_assert(!image ||
                  memcmp(xrast_image_pixels(image), xrast_image_pixels(original), (size_t)4 * 96 * 96) == 0);
        xrast_image_destroy(image);
    }
    xrast_image_destroy(original);
}
END_TEST

static const struct {
    layout shape;
    const char *chunk;
    size_t chunk_size;
    const char *rows;
    size_t rows_size;
    const char *id, *message;
} faults[] = {
    {{GREY, 8, .width = 0, .height = 1}, "tEXt", 0, "\0", 2, "bad-image", "width or height is 0"},
    {{GREY, 8, .width = 16385, .height = 1}, "tEXt", 0, "\0", 2, "image-too-large", "16385x1"},
    {{GREY, 1, .width = 8193, .height = 8192}, "tEXt", 0, "\0", 2, "image-too-large", "a file of only"},
    {{GREY, 8, .width = 8192, .height = 8192}, "tEXt", 0, "\0", 2, "bad-image", "too little data"},
    {{RGB, 4, .width = 1, .height = 1}, "tEXt", 0, "\0", 2, "bad-image", "no colour type 2 with 4 bits"},
    {{1, 8, .width = 1, .height = 1}, "tEXt", 0, "\0", 2, "bad-image", "no colour type 1"},
    {{GREY, 8, .width = 1, .height = 1}, "tEXt", 0, "\5", 2, "bad-image", "unknown filter"},
    {{GREY, 8, .width = 1, .height = 1}, "tEXt", 0, "\0", 1, "bad-image", "less data"},
    {{GREY, 8, .width = 1, .height = 1}, "tEXt", 0, "\0\0", 3, "bad-image", "more data"},
    {{GREY, 8, .width = 1, .height = 1}, "NEWS", 0, "\0", 2, "bad-image", "unexpected NEWS chunk"},
    {{GREY, 8, .width = 1, .height = 1}, "t\nXt", 0, "\0", 2, "bad-image", "invalid name"},
    {{GREY, 8, .width = 1, .height = 1}, "tRNS", 1, "\0", 2, "bad-image", "tRNS"},
    {{GREY, 8, .width = 1, .height = 1}, "IEND", 0, "\0", 2, "bad-image", "no pixel data"},
    {{GREY, 8, .width = 1, .height = 1}, "IDAT", 2, "\0", 2, "bad-image", "zlib header"},
    {{INDEXED, 8, .width = 1, .height = 1}, "tEXt", 0, "\0", 2, "bad-image", "palette is missing"},
    {{INDEXED, 8, .width = 1, .height = 1}, "PLTE", 4, "\0", 2, "bad-image", "palette has an invalid size"},
    {{INDEXED, 8, .width = 1, .height = 1}, "PLTE", 3, "\0\1", 2, "bad-image", "outside its palette"},
};

START_TEST(a_fault_is_named)
{
    buffer file = start_file(faults[_i].shape);
    add_chunk(&file, faults[_i].chunk, "abcd", faults[_i].chunk_size);
    finish_file(&file, faults[_i].rows, faults[_i].rows_size);
    assert_image_refused(file.bytes, file.size, faults[_i].id, faults[_i].message);
}
END_TEST

START_TEST(only_checksums_that_matter_are_checked)
{
    buffer file = start_file(one_grey_pixel);
    add_chunk(&file, "tEXt", "a", 1);
    file.bytes[file.size - 1] ^= 1;
    finish_file(&file, "\0", 2);
    xrast_image_destroy(assert_image_decodes(file.bytes, file.size));
    file.bytes[file.size - 13] ^= 1;
    assert_image_refused(file.bytes, file.size, "bad-image", "checksum of its IDAT chunk");
}
END_TEST

START_TEST(a_wrong_start_is_named)
{
    assert_image_refused("\x89PNG\n\x1A\n\0", 8, "bad-image", "copied as text");
    buffer file = start_file(one_grey_pixel);
    file.size = 8;
    add_chunk(&file, "CgBI", "", 0);
    assert_image_refused(file.bytes, file.size, "unsupported-image", "Apple");
    file.size = 8;
    add_chunk(&file, "IEND", "", 0);
    assert_image_refused(file.bytes, file.size, "bad-image", "IHDR");
    file.size = 8;
    add_chunk(&file, "IHDR", "\0\0\0\1\0\0\0\1\10\0\0\0\2", 13);
    assert_image_refused(file.bytes, file.size, "bad-image", "interlacing");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_format_gives_its_pixels, 0, XR_COUNT(formats));
    tcase_add_loop_test(tests, inflates_what_zlib_wrote, 0, XR_COUNT(zlib_files));
    tcase_add_test(tests, paeth_rows_without_differences);
    tcase_add_test(tests, damage_is_survived);
    tcase_add_loop_test(tests, a_damaged_stream_never_gives_other_pixels, 0, XR_COUNT(zlib_files));
    tcase_add_loop_test(tests, a_fault_is_named, 0, XR_COUNT(faults));
    tcase_add_test(tests, only_checksums_that_matter_are_checked);
    tcase_add_test(tests, a_wrong_start_is_named);
}
