/* What importing does to an image. */
#include "support/in_task.h"
#include "unity/project/project.h"

/* Each pixel has its x in red, and its y in green. */
static xr_image ramp(xr_task *task, int32_t width, int32_t height)
{
    const xr_image image = {width, height, true, xr_alloc(task, (size_t)width * (size_t)height, 4)};
    for (int32_t i = 0; i < width * height; i++) {
        image.pixels[4 * i] = (uint8_t)(i % width);
        image.pixels[4 * i + 1] = (uint8_t)(i / width);
    }
    return image;
}

static const uint8_t *at(xr_image image, int32_t x, int32_t y)
{
    return image.pixels + 4 * (y * image.width + x);
}

static const struct {
    int32_t width, height;
    xr_image_import import;
    int32_t new_width, new_height;
} sizes[] = {
    {100, 47, {0}, 100, 47},
    {100, 47, {.power_of_two = XR_POWER_NEAREST}, 128, 32},
    {3, 1, {.power_of_two = XR_POWER_NEAREST}, 4, 1},
    {65, 32, {.power_of_two = XR_POWER_LARGER}, 128, 32},
    {127, 32, {.power_of_two = XR_POWER_SMALLER}, 64, 32},
    {200, 50, {.max_side = 64}, 64, 16},
    {200, 1, {.max_side = 32, .power_of_two = XR_POWER_NEAREST}, 32, 1},
    {64, 32, {.cube = true}, 16, 96},
    {64, 48, {.cube = true, .max_side = 8}, 8, 48},
};

TASK_TEST(an_image_gets_the_size_that_unity_gives_it)
{
    const xr_image image =
        xr_import_image(task, ramp(task, sizes[_i].width, sizes[_i].height), &sizes[_i].import);
    ck_assert_int_eq(image.width, sizes[_i].new_width);
    ck_assert_int_eq(image.height, sizes[_i].new_height);
}

/* At a third of the size, the pixel (5, 2) is centred on the old (16, 7). */
TASK_TEST(scaling_keeps_a_ramp)
{
    const xr_image image = xr_import_image(task, ramp(task, 30, 15), &(xr_image_import){.max_side = 10});
    ck_assert_mem_eq(at(image, 5, 2), ((const uint8_t[]){16, 7, 0, 0}), 4);
}

TASK_TEST(alpha_may_be_dropped_or_taken_from_grey)
{
    ck_assert_uint_eq(
        at(xr_import_image(task, ramp(task, 32, 32), &(xr_image_import){.alpha = XR_ALPHA_FROM_NOTHING}), 20,
           10)[3],
        255);
    ck_assert_uint_eq(
        at(xr_import_image(task, ramp(task, 32, 32), &(xr_image_import){.alpha = XR_ALPHA_FROM_GREY}), 20,
           10)[3],
        10);
}

/* The ramp rises to the right and toward the bottom, where v is 0. */
TASK_TEST(normals_lean_away_from_rising_ground)
{
    const uint8_t *normal =
        at(xr_import_image(task, ramp(task, 64, 64), &(xr_image_import){.bumpiness = 4}), 31, 31);
    ck_assert(normal[0] < 120 && normal[1] > 135 && normal[2] > 200);
    ck_assert_int_eq(normal[0] + normal[1], 255);
}

/* The old pixel at the middle of each face: +x, -x, +y, -y, +z and -z. */
static const struct {
    int32_t width, height;
    uint8_t middles[6][2];
} cubes[] = {
    {18, 3, {{1, 1}, {4, 1}, {7, 1}, {10, 1}, {13, 1}, {16, 1}}},
    {12, 9, {{7, 4}, {1, 4}, {4, 1}, {4, 7}, {4, 4}, {10, 4}}},
    {9, 12, {{7, 4}, {1, 4}, {4, 1}, {4, 7}, {4, 4}, {4, 10}}},
};

TASK_TEST(a_strip_or_a_cross_becomes_a_cube)
{
    const xr_image cube = xr_import_image(task, ramp(task, cubes[_i].width, cubes[_i].height),
                                          &(xr_image_import){.cube = true});
    for (int32_t face = 0; face < 6; face++) {
        ck_assert_mem_eq(at(cube, 1, 3 * face + 1), cubes[_i].middles[face], 2);
    }
}

TASK_TEST(a_panorama_has_its_middle_toward_z)
{
    const xr_image cube = xr_import_image(task, ramp(task, 64, 32), &(xr_image_import){.cube = true});
    ck_assert_mem_eq(at(cube, 8, 4 * 16 + 8), ((const uint8_t[]){32, 16}), 2);
    ck_assert_mem_eq(at(cube, 8, 8), ((const uint8_t[]){48, 16}), 2);
    ck_assert_uint_eq(at(cube, 8, 2 * 16 + 8)[1], 0);
}

const char suite_name[] = "unity/project/image_import";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_image_gets_the_size_that_unity_gives_it, 0, XR_COUNT(sizes));
    tcase_add_test(tests, scaling_keeps_a_ramp);
    tcase_add_test(tests, alpha_may_be_dropped_or_taken_from_grey);
    tcase_add_test(tests, normals_lean_away_from_rising_ground);
    tcase_add_loop_test(tests, a_strip_or_a_cross_becomes_a_cube, 0, XR_COUNT(cubes));
    tcase_add_test(tests, a_panorama_has_its_middle_toward_z);
}
