/* A list of draws that all threads queue does what the same draws do one at a time. */
#include "core/context.h"
#include "support/canvas.h"

const char suite_name[] = "many draws";

enum { WIDTH = 70, HEIGHT = 9, THREADS = 3 };

typedef struct tints {
    xrast_draw_desc draw;
    xrast_bindings *bindings[THREADS];
    xrast_draw_stats stats;
    size_t faulty;
} tints;

/* The blend depends on the order, and every seventh draw is off the target. */
static xrast_draw_desc describe_tint(void *data, size_t index, uint32_t thread)
{
    tints *all = data;
    xrast_draw_desc draw = all->draw;
    xrast_bindings_set(all->bindings[thread], "color",
                       (const float[]){(float)(index % 251) / 251, 0.3F, 0.9F, 1}, 4);
    draw.bindings = all->bindings[thread];
    draw.scissor = (xrast_rect){index % 7 ? (int32_t)(index * 13 % WIDTH) : WIDTH, (int32_t)(index % HEIGHT),
                                index == all->faulty ? -1 : 2, 1};
    draw.stats = &all->stats;
    return draw;
}

static tints make_tints(const canvas *on, size_t faulty)
{
    tints all = {.draw = on->draw, .faulty = faulty};
    all.draw.state.blend.color = (xrast_blend_equation){XRAST_FACTOR_ONE_MINUS_DST_COLOR,
                                                        XRAST_FACTOR_ONE_MINUS_SRC_COLOR, XRAST_BLEND_ADD};
    for (size_t i = 0; i < THREADS; i++) {
        all.bindings[i] = rig_flat_color(on->task, (const float[4]){0});
    }
    return all;
}

/* The last is more than the queue holds. */
static const size_t counts[] = {0, XR_MANY_DRAWS, XR_MANY_DRAWS + 1, 1000, 9000};

TASK_TEST(the_picture_and_the_counts_are_those_of_single_draws)
{
    canvas one = canvas_create(task, 0, WIDTH, HEIGHT), many = canvas_create(task, 0, WIDTH, HEIGHT);
    many.context = rig_context(task, backend_count() - 1, THREADS);
    tints singly = make_tints(&one, SIZE_MAX), shared = make_tints(&many, SIZE_MAX);
    for (size_t i = 0; i < counts[_i]; i++) {
        one.draw = describe_tint(&singly, i, 0);
        queue_draw(&one);
    }
    require(task, xr_draw_many(many.context, many.target, &(xr_draw_list){counts[_i], describe_tint, &shared},
                               task->diagnostics));
    finish(&one);
    finish(&many);
    const char *difference = first_difference(task, many.target, one.target);
    ck_assert_msg(!difference, "%s", difference);
    ck_assert_uint_eq(shared.stats.triangles, counts[_i]);
    ck_assert_uint_eq(shared.stats.fragments_written, singly.stats.fragments_written);
}

TASK_TEST(a_faulty_draw_is_refused_by_name_and_ends_the_list)
{
    canvas on = canvas_create(task, 0, WIDTH, HEIGHT);
    on.context = rig_context(task, backend_count() - 1, THREADS);
    tints shared = make_tints(&on, 333);
    assert_refused(
        task,
        xr_draw_many(on.context, on.target, &(xr_draw_list){1000, describe_tint, &shared}, task->diagnostics),
        "bad-argument", "scissor");
    ck_assert_uint_eq(shared.stats.triangles, 333);
    ck_assert(!xrast_target_is_unfinished(on.target));
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_picture_and_the_counts_are_those_of_single_draws, 0, XR_COUNT(counts));
    tcase_add_test(tests, a_faulty_draw_is_refused_by_name_and_ends_the_list);
}
