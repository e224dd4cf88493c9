/* Targets: making them, reading and writing their three buffers, and clearing them. */
#include <string.h>

#include "support/canvas.h"
#include "support/pictures.h"
#include "support/random.h"
#include "support/scratch.h"

const char suite_name[] = "targets";

enum { WIDTH = 131, HEIGHT = 67, PIXELS = WIDTH * HEIGHT };

static const xrast_pixel fresh = {.depth = XRAST_DEPTH_MAX};

static xrast_pixel pattern(int32_t i)
{
    const uint32_t bits = roll_bits(&(dice){(uint64_t)i});
    return (xrast_pixel){.color = {(uint8_t)i, (uint8_t)(i >> 8), (uint8_t)bits, 9},
                         .depth = bits >> 8,
                         .stencil = (uint8_t)(bits * 7)};
}

static void fill_with_pattern(xrast_target *target)
{
    for (int32_t i = 0; i < PIXELS; i++) {
        xrast_target_set_pixel(target, i % WIDTH, i / WIDTH, pattern(i));
    }
}

TASK_TEST(a_new_target_is_transparent_black_far_and_zero)
{
    const xrast_target *target = rig_target(task, WIDTH, HEIGHT);
    ck_assert_int_eq(xrast_target_width(target), WIDTH);
    ck_assert_int_eq(xrast_target_height(target), HEIGHT);
    for (int32_t i = 0; i < PIXELS; i++) {
        expect(same_pixel(xrast_target_pixel(target, i % WIDTH, i / WIDTH), fresh), "pixel %d", i);
    }
}

TASK_TEST(sides_run_from_1_to_16384)
{
    static const int32_t bad_sides[] = {0, -1, XRAST_MAX_SIDE + 1, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < XR_COUNT(bad_sides); i++) {
        assert_refused(task, xrast_target_create(bad_sides[i], 1, task->diagnostics), "bad-size",
                       "1 to 16384");
        assert_refused(task, xrast_target_create(1, bad_sides[i], task->diagnostics), "bad-size",
                       "1 to 16384");
    }
    ck_assert_ptr_null(xrast_target_create(0, 0, NULL));
    xrast_target_destroy(NULL);
}

TASK_TEST(whole_buffers_are_in_row_order_and_independent)
{
    xrast_target *from = rig_target(task, WIDTH, HEIGHT);
    uint32_t *depths = XR_NEW_ARRAY(task, uint32_t, PIXELS);
    uint8_t *stencils = XR_NEW_ARRAY(task, uint8_t, PIXELS);
    fill_with_pattern(from);
    xrast_target_read_depth(from, depths);
    xrast_target_read_stencil(from, stencils);
    for (int32_t i = 0; i < PIXELS; i++) {
        const xrast_pixel wanted = pattern(i);
        expect(memcmp(xrast_target_color(from) + 4 * i, wanted.color, 4) == 0 && depths[i] == wanted.depth &&
                   stencils[i] == wanted.stencil,
               "pixel %d", i);
        depths[i] |= 0xA5000000;
    }
    xrast_target *to = rig_target(task, WIDTH, HEIGHT);
    xrast_target_write_stencil(to, stencils);
    ck_assert_uint_eq(xrast_target_pixel(to, 3, 4).depth, XRAST_DEPTH_MAX);
    xrast_target_write_depth(to, depths);
    xrast_target_write_color(to, xrast_target_color(from));
    ck_assert_pstr_eq(first_difference(task, to, from), NULL);
}

TASK_TEST(pixels_outside_read_as_zeros_and_take_no_writes)
{
    static const int32_t places[][2] = {{-1, 0}, {0, -1}, {2, 0}, {0, 2}, {INT32_MAX, INT32_MIN}};
    xrast_target *target = rig_target(task, 2, 2);
    for (size_t i = 0; i < XR_COUNT(places); i++) {
        xrast_target_set_pixel(target, places[i][0], places[i][1], pattern(1));
        ck_assert(same_pixel(xrast_target_pixel(target, places[i][0], places[i][1]), (xrast_pixel){0}));
    }
    ck_assert_pstr_eq(first_difference(task, target, rig_target(task, 2, 2)), NULL);
    xrast_target_set_pixel(target, 0, 0, (xrast_pixel){.depth = UINT32_MAX});
    ck_assert(same_pixel(xrast_target_pixel(target, 0, 0), fresh));
}

static void assert_cleared(const canvas *on, const xrast_clear_desc *clear)
{
    const xrast_rect area = clear->area;
    for (int32_t i = 0; i < PIXELS; i++) {
        const int64_t x = i % WIDTH;
        const int64_t y = i / WIDTH;
        const bool inside = x >= area.x && x - area.x < area.width && y >= area.y && y - area.y < area.height;
        const uint32_t buffers = inside ? clear->buffers : 0;
        xrast_pixel wanted = pattern(i);
        if (buffers & XRAST_BUFFER_COLOR) {
            memcpy(wanted.color, (const uint8_t[]){51, 102, 255, 0}, 4);
        }
        wanted.depth = buffers & XRAST_BUFFER_DEPTH ? clear->depth : wanted.depth;
        wanted.stencil = buffers & XRAST_BUFFER_STENCIL ? clear->stencil : wanted.stencil;
        expect(same_pixel(xrast_target_pixel(on->target, i % WIDTH, i / WIDTH), wanted),
               "%s: pixel %d after clearing %u in (%d, %d, %d, %d)", on->backend, i, clear->buffers, area.x,
               area.y, area.width, area.height);
    }
}

TASK_TEST(a_clear_changes_just_its_buffers_in_its_area)
{
    static const xrast_rect areas[] = {
        {0, 0, WIDTH, HEIGHT},
        {63, 63, 2, 2},
        {64, 0, 64, 64},
        {-9, 3, 80, 99},
        {1, 1, INT32_MAX, INT32_MAX},
        {5, 5, 0, 9},
        {9, 9, -5, -5},
        {WIDTH, 0, 9, 9},
        {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MIN},
    };
    const canvas on = canvas_create(task, _i, WIDTH, HEIGHT);
    for (uint32_t i = 0; i < 8 * XR_COUNT(areas); i++) {
        const xrast_clear_desc clear = {.buffers = i % 8,
                                        .area = areas[i / 8],
                                        .color = {0.2F, 0.4F, 7, -1},
                                        .depth = 0xABCDEF,
                                        .stencil = 0x81};
        fill_with_pattern(on.target);
        queue_clear(&on, &clear);
        finish(&on);
        assert_cleared(&on, &clear);
    }
}

TASK_TEST(the_default_clear_makes_a_target_as_new)
{
    const canvas on = canvas_create(task, _i, WIDTH, HEIGHT);
    fill_with_pattern(on.target);
    clear_now(&on);
    ck_assert_pstr_eq(first_difference(task, on.target, rig_target(task, WIDTH, HEIGHT)), NULL);
}

TASK_TEST(a_clear_out_of_range_is_refused)
{
    const canvas on = canvas_create(task, _i, 1, 1);
    xrast_clear_desc clear = xrast_clear_desc_default();
    clear.depth++;
    assert_refused(task, xrast_clear(on.context, on.target, &clear, task->diagnostics), "bad-argument",
                   "depth");
    clear = (xrast_clear_desc){.buffers = 8};
    assert_refused(task, xrast_clear(on.context, on.target, &clear, task->diagnostics), "bad-argument",
                   "buffers");
}

TASK_TEST(one_context_serves_targets_of_any_size_in_turn)
{
    static const int32_t sides[][2] = {{1, 1}, {XRAST_MAX_SIDE, 1}, {1, XRAST_MAX_SIDE}, {65, 129}, {3, 1}};
    canvas on = canvas_create(task, _i, 1, 1);
    xrast_target *targets[XR_COUNT(sides)];
    count_in_stencil(&on);
    for (size_t i = 0; i < 2 * XR_COUNT(sides); i++) {
        const size_t which = i % XR_COUNT(sides);
        on.target = targets[which] = i == which ? rig_target(task, sides[i][0], sides[i][1]) : targets[which];
        queue_draw(&on);
    }
    finish(&on);
    const xrast_pixel wanted = {.color = {255, 255, 255, 255}, .depth = 0x800000, .stencil = 2};
    for (size_t i = 0; i < XR_COUNT(sides); i++) {
        for (int32_t k = 0; k < sides[i][0] * sides[i][1]; k++) {
            expect(same_pixel(xrast_target_pixel(targets[i], k % sides[i][0], k / sides[i][0]), wanted),
                   "%s: pixel %d of %dx%d", on.backend, k, sides[i][0], sides[i][1]);
        }
    }
}

TASK_TEST(the_picture_is_written_from_its_top_row_and_without_alpha)
{
    xrast_target *target = rig_target(task, 1, 2);
    xrast_target_write_color(target, (const uint8_t[]){1, 2, 3, 4, 5, 6, 7, 0});
    enter_scratch_folder();
    require(task, xrast_target_write_png(target, "picture.png", task->diagnostics));
    assert_picture_size("picture.png", 1, 2);
    ck_assert_uint_eq(picture_pixel("picture.png", 0, 0), 0x010203FF);
    ck_assert_uint_eq(picture_pixel("picture.png", 0, 1), 0x050607FF);
    leave_scratch_folder();
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_new_target_is_transparent_black_far_and_zero);
    tcase_add_test(tests, sides_run_from_1_to_16384);
    tcase_add_test(tests, whole_buffers_are_in_row_order_and_independent);
    tcase_add_test(tests, pixels_outside_read_as_zeros_and_take_no_writes);
    tcase_add_test(tests, the_picture_is_written_from_its_top_row_and_without_alpha);
    add_backend_test(tests, a_clear_changes_just_its_buffers_in_its_area);
    add_backend_test(tests, the_default_clear_makes_a_target_as_new);
    add_backend_test(tests, a_clear_out_of_range_is_refused);
    add_backend_test(tests, one_context_serves_targets_of_any_size_in_turn);
}
