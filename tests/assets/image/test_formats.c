/* BMP, PSD and TIFF: files that other programs wrote (files/make.sh), and the corners that those never write.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/task.h"
#include "support/images.h"
#include "support/suite.h"

const char suite_name[] = "BMP, PSD and TIFF";

typedef enum picture { COLORS, ALPHA, GREYS, BITS, FEW, NOISE } picture;

static int level_at(picture kind, int x, int y, int channel)
{
    const int grey = kind == GREYS ? 17 * ((x / 3 + y) % 16) : 255 * ((x + y) % 3 == 0);
    const int colors[] = {13 * x, 14 * y, x < 9 ? 77 : x * y % 256, kind == ALPHA ? 255 - 7 * x : 255};
    const int few[] = {255 * (x / 4 % 2), 255 * (y % 2), 255 * (x == y), 255};
    const int noise[] = {x * x * y + x, x * y * y + y, (x + y) * (x + 3 * y), 255};
    return kind <= ALPHA   ? colors[channel]
           : kind == FEW   ? few[channel]
           : kind == NOISE ? noise[channel] % 256
           : channel == 3  ? 255
                           : grey;
}

/* Inks, and colours that were multiplied by alpha, come back only to within their rounding. */
static const struct {
    const char *file;
    picture kind;
    int tolerance;
} FILES[] = {
    {"bmp/colors.bmp", COLORS, 0},
    {"bmp/core-header.bmp", COLORS, 0},
    {"bmp/alpha.bmp", ALPHA, 0},
    {"bmp/565.bmp", FEW, 0},
    {"bmp/palette.bmp", FEW, 0},
    {"bmp/runs.bmp", FEW, 0},
    {"bmp/bits.bmp", BITS, 0},
    {"psd/raw.psd", COLORS, 0},
    {"psd/16-bit.psd", COLORS, 0},
    {"psd/large.psb", COLORS, 0},
    {"psd/cmyk.psd", COLORS, 2},
    {"psd/grey.psd", GREYS, 0},
    {"psd/palette.psd", FEW, 0},
    {"tiff/strips.tif", COLORS, 0},
    {"tiff/16-bit.tif", COLORS, 0},
    {"tiff/cmyk.tif", COLORS, 2},
    {"tiff/bottom-up.tif", COLORS, 0},
    {"tiff/alpha.tif", ALPHA, 0},
    {"tiff/premultiplied.tif", ALPHA, 2},
    {"tiff/grey.tif", GREYS, 0},
    {"tiff/bits.tif", BITS, 0},
    {"tiff/palette.tif", FEW, 0},
    {"tiff/tiles-deflate.tif", COLORS, 0},
    {"tiff/planar.tif", ALPHA, 0},
    {"tiff/long-lzw.tif", NOISE, 0},
};

static uint8_t bytes[16384];

static size_t read_input(const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "tests/fuzz/inputs/%s", name);
    return read_image_file(path, bytes, sizeof bytes);
}

START_TEST(reads_what_other_programs_wrote)
{
    const picture kind = FILES[_i].kind;
    xrast_image *image = assert_image_decodes(bytes, read_input(FILES[_i].file));
    const int width = kind == NOISE ? 64 : 19, height = kind == NOISE ? 48 : 18;
    ck_assert(xrast_image_width(image) == width && xrast_image_height(image) == height);
    ck_assert(xrast_image_has_alpha(image) == (kind == ALPHA));
    for (int i = 0; i < 4 * width * height; i++) {
        const int expected = level_at(kind, i / 4 % width, i / 4 / width, i % 4);
        if (abs(xrast_image_pixels(image)[i] - expected) > FILES[_i].tolerance) {
            ck_abort_msg("%s: byte %d is %d, not %d", FILES[_i].file, i, xrast_image_pixels(image)[i],
                         expected);
        }
    }
    xrast_image_destroy(image);
}
END_TEST

static const char *const DAMAGED[] = {"bmp/runs.bmp", "psd/grey.psd", "tiff/alpha.tif",
                                      "tiff/tiles-deflate.tif"};

START_TEST(survives_damage)
{
    /* A TIFF file ends with tags that do not all matter. */
    const size_t size = read_input(DAMAGED[_i]);
    assert_survives_damage(bytes, size, _i < 2 ? 4 : 200);
}
END_TEST

static void assert_pixels(const void *file, size_t size, const char *expected, size_t count)
{
    xrast_image *image = assert_image_decodes(file, size);
    ck_assert_mem_eq(xrast_image_pixels(image), expected, 4 * count);
    xrast_image_destroy(image);
}

/* 4 by 2 and stored from the top. The second row skips its first pixel. */
START_TEST(a_bitmap_may_have_runs_of_four_bits)
{
    static const uint8_t file[] = {'B',  'M',  [10] = 62, [14] = 40, [18] = 4,   [22] = 0xFE, 0xFF,
                                   0xFF, 0xFF, [28] = 4,  [30] = 2,  [54] = 'c', 'b',         'a',
                                   0,    'C',  'B',       'A',       0,          4,           0x01,
                                   0,    0,    0,         2,         1,          0,           0,
                                   3,    0x11, 0,         0,         1};
    assert_pixels(file, sizeof file, "abc\377ABC\377abc\377ABC\377\0\0\0\377ABC\377ABC\377abc\377", 8);
}
END_TEST

/* One grey pixel of 191 whose second channel is 128. A count of -1 layers makes that their transparency, over
 * white; with any other it is the artist's own channel. */
START_TEST(only_the_transparency_of_layers_has_a_matte)
{
    uint8_t file[] = {'8',      'B',      'P',      'S',  0,    1, [13] = 2, [17] = 1, [21] = 1, [23] = 8,
                      [25] = 1, [37] = 6, [41] = 2, 0xFF, 0xFF, 0, 0,        191,      128};
    assert_pixels(file, sizeof file, "\200\200\200\200", 1);
    file[42] = 0;
    assert_pixels(file, sizeof file, "\277\277\277\200", 1);
}
END_TEST

START_TEST(says_what_it_cannot_read)
{
    static const uint8_t only_layers[] = {
        '8', 'B', 'P', 'S', 0, 1, [13] = 1, [17] = 1, [21] = 1, [23] = 8, [25] = 1, [33] = 18, '8', 'B', 'I',
        'M', 4,   33,  0,   0, 0, 0,        0,        5,        0,        0,        0,         1,   0,   0};
    static const uint8_t fax[] = {'I', 'I', '*', 0, 8, 0, 0, 0, 1, 0, 3, 1, 3, 0, 1, 0, 0, 0, 4, 0, 0, 0};
    assert_image_refused(only_layers, sizeof only_layers, "unsupported-image", "Maximize Compatibility");
    static const uint8_t zstd[] = {'I', 'I', '*', 0, 8, 0, 0, 0, 1, 0, 3, 1, 3, 0, 1, 0, 0, 0, 80, 195, 0, 0};
    static const uint8_t floats[] = {'I', 'I', '*', 0, 8, 0, 0, 0, 1, 0, 83, 1, 3, 0, 1, 0, 0, 0, 3, 0, 0, 0};
    assert_image_refused(zstd, sizeof zstd, "unsupported-image", "compression number 50000");
    assert_image_refused(floats, sizeof floats, "unsupported-image", "floats");
    assert_image_refused(fax, sizeof fax, "unsupported-image", "fax");
    const size_t size = read_input("psd/raw.psd");
    bytes[23] = 32;
    assert_image_refused(bytes, size, "unsupported-image", "32 bits");
    bytes[25] = 9;
    assert_image_refused(bytes, size, "unsupported-image", "Lab");
}
END_TEST

/* The same pixel in 16 bits, whose count of layers is in a block after the empty list and mask. */
START_TEST(layers_of_16_bits_have_a_matte_too)
{
    static const uint8_t file[] = {
        '8',       'B',        'P',  'S',  0,   1,   [13] = 2, [17] = 1, [21] = 1, [23] = 16, [25] = 1,
        [37] = 22, [46] = '8', 'B',  'I',  'M', 'L', 'r',      '1',      '6',      0,         0,
        0,         2,          0xFF, 0xFF, 0,   0,   191,      191,      128,      128};
    assert_pixels(file, sizeof file, "\200\200\200\200", 1);
}
END_TEST

/* Two pixels, with the indices 0 and 1. A resource after the palette makes the second transparent. */
START_TEST(an_indexed_psd_may_have_a_transparent_entry)
{
    static const uint8_t file[] = {
        '8',         'B',       'P',        'S',      0,          1,   [13] = 1,    [17] = 1,
        [21] = 2,    [23] = 8,  [25] = 2,   [28] = 3, [30] = 'a', 'A', [286] = 'b', 'B',
        [542] = 'c', 'C',       [801] = 14, '8',      'B',        'I', 'M',         4,
        23,          [813] = 2, 0,          1,        [823] = 1};
    assert_pixels(file, sizeof file, "abc\377ABC\0", 2);
}
END_TEST

/* One byte of a file is changed. */
static const struct {
    const char *file;
    size_t offset;
    uint8_t value;
    const char *part;
} FAULTS[] = {
    {"bmp/colors.bmp", 14, 20, "header has an invalid size"},
    {"bmp/colors.bmp", 28, 7, "invalid number of bits"},
    {"bmp/runs.bmp", 28, 4, "invalid number of bits"},
};

START_TEST(names_each_fault)
{
    const size_t size = read_input(FAULTS[_i].file);
    bytes[FAULTS[_i].offset] = FAULTS[_i].value;
    assert_image_refused(bytes, size, "bad-image", FAULTS[_i].part);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_what_other_programs_wrote, 0, XR_COUNT(FILES));
    tcase_add_loop_test(tests, survives_damage, 0, XR_COUNT(DAMAGED));
    tcase_add_test(tests, a_bitmap_may_have_runs_of_four_bits);
    tcase_add_test(tests, only_the_transparency_of_layers_has_a_matte);
    tcase_add_test(tests, says_what_it_cannot_read);
    tcase_add_test(tests, layers_of_16_bits_have_a_matte_too);
    tcase_add_test(tests, an_indexed_psd_may_have_a_transparent_entry);
    tcase_add_loop_test(tests, names_each_fault, 0, XR_COUNT(FAULTS));
}
