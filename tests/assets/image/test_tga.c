/* TGA files, built byte by byte. */
#include <string.h>

#include "base/task.h"
#include "support/images.h"
#include "support/suite.h"

const char suite_name[] = "reading TGA";

#define DATA(literal) literal, sizeof(literal) - 1

enum { FROM_RIGHT = 0x10, FROM_TOP = 0x20, WIDTH_BYTE = 12, HEIGHT_BYTE = 14 };

/* A 2x2 picture with a comment of three bytes. A palette has two entries, numbered from 5. */
typedef struct example {
    uint8_t type, depth, palette_depth, descriptor;
    bool has_alpha;
    const char *data;
    size_t size;
    const char *rgba;
} example;

static const example examples[] = {
    {2, 24, 0, FROM_TOP, false, DATA("abcdefghijkl"), "cba\377fed\377ihg\377lkj\377"},
    {2, 24, 0, 0, false, DATA("abcdefghijkl"), "ihg\377lkj\377cba\377fed\377"},
    {2, 24, 0, FROM_RIGHT, false, DATA("abcdefghijkl"), "lkj\377ihg\377fed\377cba\377"},
    {2, 24, 0, FROM_TOP | FROM_RIGHT | 8, false, DATA("abcdefghijkl"), "fed\377cba\377lkj\377ihg\377"},
    {10, 24, 24, FROM_TOP, false, DATA("unused\202abc\0def"), "cba\377cba\377cba\377fed\377"},
    {10, 32, 0, FROM_TOP | 8, true, DATA("\1abcdefgh\201ijkl"), "cbadgfehkjilkjil"},
    {10, 32, 0, 8, true, DATA("\203abc\0"), "cba\0cba\0cba\0cba\0"},
    {10, 32, 0, 0, false, DATA("\203abc\0"), "cba\377cba\377cba\377cba\377"},
    {10, 32, 0, 0, true, DATA("\203abcd"), "cbadcbadcbadcbad"},
    {2, 16, 0, FROM_TOP | 1, true, DATA("\0\374\340\3\37\200\20\2"),
     "\377\0\0\377\0\377\0\0\0\0\377\377\0\204\204\0"},
    {10, 16, 0, 1, false, DATA("\203\37\0"), "\0\0\377\377\0\0\377\377\0\0\377\377\0\0\377\377"},
    {10, 15, 0, 0, false, DATA("\201\0\0\201\0\374"), "\377\0\0\377\377\0\0\377\0\0\0\377\0\0\0\377"},
    {3, 8, 0, FROM_TOP, false, DATA("abcd"), "aaa\377bbb\377ccc\377ddd\377"},
    {11, 16, 0, FROM_TOP | 8, true, DATA("\202ab\0cd"), "aaabaaabaaabcccd"},
    {1, 8, 24, FROM_TOP, false, DATA("abcdef\5\6\6\5"), "cba\377fed\377fed\377cba\377"},
    {9, 16, 32, FROM_TOP | 8, true, DATA("abcdefgh\202\6\0\0\5\0"), "gfehgfehgfehcbad"},
};

typedef struct tga_file {
    uint8_t bytes[64];
    size_t size;
} tga_file;

static tga_file build_file(example from)
{
    tga_file file = {{3, from.palette_depth > 0, from.type, 5, 0, 2, 0, from.palette_depth, [WIDTH_BYTE] = 2,
                      0, 2, 0, from.depth, from.descriptor},
                     21 + from.size};
    memcpy(file.bytes + 21, from.data, from.size);
    return file;
}

START_TEST(gives_its_pixels)
{
    tga_file file = build_file(examples[_i]);
    xrast_image *image = assert_image_decodes(file.bytes, file.size);
    ck_assert(xrast_image_width(image) == 2 && xrast_image_height(image) == 2);
    ck_assert(xrast_image_has_alpha(image) == examples[_i].has_alpha);
    ck_assert_mem_eq(xrast_image_pixels(image), examples[_i].rgba, 16);
    xrast_image_destroy(image);
}
END_TEST

START_TEST(damage_is_survived)
{
    tga_file file = build_file(examples[XR_COUNT(examples) - 1 - 2 * (size_t)_i]);
    assert_survives_damage(file.bytes, file.size, 0);
}
END_TEST

START_TEST(a_fault_is_named)
{
    tga_file file = build_file((example){11, 8, 0, 0, false, DATA("\204a"), NULL});
    assert_image_refused(file.bytes, file.size, "bad-image", "past its last pixel");
    file.bytes[WIDTH_BYTE + 1] = file.bytes[HEIGHT_BYTE + 1] = 31;
    assert_image_refused(file.bytes, file.size, "bad-image", "cut short");
    file = build_file((example){1, 8, 24, 0, false, DATA("abcdef\5\6\4\5"), NULL});
    assert_image_refused(file.bytes, file.size, "bad-image", "outside its palette");
    file = build_file((example){3, 8, 0, 0x40, false, DATA("abcd"), NULL});
    assert_image_refused(file.bytes, file.size, "unsupported-image", "interleaved");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, gives_its_pixels, 0, XR_COUNT(examples));
    tcase_add_loop_test(tests, damage_is_survived, 0, XR_COUNT(examples) / 2);
    tcase_add_test(tests, a_fault_is_named);
}
