/* Telling image formats apart, and comparing pictures. */
#include "base/task.h"
#include "support/faults.h"
#include "support/images.h"
#include "support/suite.h"

const char suite_name[] = "image formats and comparison";

static const struct {
    char start[32];
    const char *id, *message;
} foreign[] = {
    {"v/1\1\2", "unsupported-image", "OpenEXR"},
    {"GIF89a", "unsupported-image", "GIF"},
    {"RIFF$\0\0\0WEBPVP8 ", "unsupported-image", "WebP"},
    {"II+", "unsupported-image", "BigTIFF"},
    {"DDS |", "unsupported-image", "DDS"},
    {"#?RADIANCE", "unsupported-image", "HDR"},
    {"version https://git-lfs.github", "git-lfs-pointer", "git lfs pull"},
    {"Shader \"Unlit/Color\" {", "unknown-image-format", "not a PNG, JPEG, TGA"},
    {"", "unknown-image-format", "not a PNG, JPEG, TGA"},
};

START_TEST(other_formats_are_named)
{
    assert_image_refused(foreign[_i].start, sizeof foreign[_i].start, foreign[_i].id, foreign[_i].message);
}
END_TEST

START_TEST(an_empty_or_missing_file_is_refused)
{
    assert_image_refused("", 0, "unknown-image-format", "empty");
    ck_assert_ptr_null(xrast_image_load("tests/assets/image/files/missing.png", NULL));
}
END_TEST

static bool attempt_load(void *path, xrast_diagnostics *diagnostics)
{
    xrast_image *image = xrast_image_load(path, diagnostics);
    bool loaded = image != NULL;
    xrast_image_destroy(image);
    return loaded;
}

static char paths[][48] = {"tests/assets/image/files/zlib-fixed.png",
                           "tests/assets/image/files/progressive.jpg", "tests/fuzz/inputs/tga/palette.tga",
                           "tests/fuzz/inputs/tiff/tiles-deflate.tif"};

START_TEST(loading_runs_out_of_memory_cleanly)
{
    ck_assert_uint_gt(fail_each_allocation(attempt_load, paths[_i]), 4);
}
END_TEST

/* Off by 1 at (1, 0), by 9 at (2, 0), by 4 at (0, 1), and in alpha by 50 at (1, 2). */
static xrast_comparison_desc example(void)
{
    static const uint8_t expected[3][4][4] = {{{100, 100, 100, 7}, {1}, {0, 9}}};
    static const uint8_t actual[3][4][4] = {{{100, 100, 100, 7}}, {{0, 0, 4}}, {{0}, {0, 0, 0, 50}}};
    xrast_comparison_desc desc = xrast_comparison_desc_default();
    desc.width = 4;
    desc.height = 3;
    desc.expected = (const uint8_t *)expected;
    desc.actual = (const uint8_t *)actual;
    return desc;
}

static void assert_difference(const xrast_comparison_desc *desc, xrast_difference expected)
{
    xrast_difference actual = xrast_compare_pixels(desc);
    ck_assert_uint_eq(actual.pixel_count, expected.pixel_count);
    ck_assert_mem_eq(&actual.bounds, &expected.bounds, sizeof actual.bounds);
    ck_assert(actual.first_x == expected.first_x && actual.first_y == expected.first_y);
    ck_assert_uint_eq(actual.largest, expected.largest);
}

START_TEST(differences_are_counted_and_bounded)
{
    xrast_comparison_desc desc = example();
    assert_difference(&desc, (xrast_difference){4, {0, 0, 3, 3}, 1, 0, 50});
    desc.alpha = false;
    assert_difference(&desc, (xrast_difference){3, {0, 0, 3, 2}, 1, 0, 9});
    desc.tolerance = 4;
    assert_difference(&desc, (xrast_difference){1, {2, 0, 1, 1}, 2, 0, 9});
    desc.tolerance = 9;
    assert_difference(&desc, (xrast_difference){.largest = 9});
    desc.actual = desc.expected;
    assert_difference(&desc, (xrast_difference){0});
}
END_TEST

START_TEST(differences_are_painted)
{
    uint8_t mask[12];
    uint8_t picture[4 * 12];
    xrast_comparison_desc desc = example();
    desc.tolerance = 1;
    desc.mask = mask;
    desc.picture = picture;
    xrast_compare_pixels(&desc);
    ck_assert_mem_eq(mask, ((const uint8_t[12]){[2] = 255, [4] = 255, [9] = 255}), sizeof mask);
    ck_assert_mem_eq(picture, ((const uint8_t[]){40, 40, 40, 255, 255, 255, 0, 255, 255, 0, 0, 255}), 12);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, other_formats_are_named, 0, XR_COUNT(foreign));
    tcase_add_test(tests, an_empty_or_missing_file_is_refused);
    tcase_add_loop_test(tests, loading_runs_out_of_memory_cleanly, 0, XR_COUNT(paths));
    tcase_add_test(tests, differences_are_counted_and_bounded);
    tcase_add_test(tests, differences_are_painted);
}
