/* What the reference back end tells an observer. */
#include <xrast/observer.h>

#include "base/text.h"
#include "support/canvas.h"

const char suite_name[] = "the observer";

typedef struct diary {
    xr_task *task;
    xr_text text;
    xrast_fragment_event last;
} diary;

static void note_clear(void *user, xrast_rect area, uint32_t buffers, const xrast_pixel *value)
{
    diary *log = user;
    xr_text_add(log->task, &log->text,
                xr_format(log->task, "clear %u to %u in %d %d %d %d; ", buffers, value->stencil, area.x,
                          area.y, area.width, area.height));
}

static void note_triangle(void *user, const xrast_triangle_event *triangle)
{
    diary *log = user;
    xr_text_add(log->task, &log->text,
                xr_format(log->task, "%s %zu from %g %g %g; ", triangle->front_facing ? "front" : "back",
                          triangle->index, triangle->x[0], triangle->y[0], triangle->z[0]));
}

static void note_fragment(void *user, const xrast_fragment_event *fragment)
{
    diary *log = user;
    log->last = *fragment;
    xr_text_add(log->task, &log->text,
                xr_format(log->task, "%d %s; ", fragment->x, xrast_outcome_name(fragment->outcome)));
}

static diary *watch(const canvas *on, xrast_rect area, bool only_area)
{
    diary *log = XR_NEW(on->task, diary);
    log->task = on->task;
    const xrast_observer observer = {area, only_area, log, note_clear, note_triangle, note_fragment};
    ck_assert(xrast_observe(on->context, &observer, NULL));
    return log;
}

TASK_TEST(each_outcome_within_the_area_is_told_in_order)
{
    canvas on = canvas_create(task, 0, 6, 1);
    const diary *log = watch(&on, (xrast_rect){1, 0, 4, 9}, false);
    queue_clear(&on, &(xrast_clear_desc){XRAST_BUFFER_STENCIL, {0, 0, 3, 1}, {0}, 0, 7});
    xrast_target_set_pixel(on.target, 3, 0, (xrast_pixel){0});
    use_hlsl(&on, PLAIN_VERTEX
             "float4 frag(float4 p : SV_Position) : SV_Target { clip(abs(p.x - 1.5) - 0.5); return 1; }");
    use_pixel_triangles(&on, (const float[]){2, 0, 2.5F, 1, 3, 0, 0, 0, 0.9F, 0, 0, 0.9F, 0, 0, 24, 0, 0, 2},
                        3);
    on.draw.state.stencil.front.compare = XRAST_COMPARE_EQUAL;
    draw_now(&on);
    ck_assert_str_eq(log->text.items,
                     "clear 4 to 7 in 1 0 2 1; back 0 from 2 0 0.5; 2 culled; front 2 from 0 0 0.5; "
                     "1 discarded; 2 stencil-fail; 3 depth-fail; 4 written; ");
    assert_color(&on, 5, 0, 255, 255, 255, 255);
}

TASK_TEST(a_written_fragment_shows_its_working)
{
    canvas on = canvas_create(task, 0, 1, 1);
    const diary *log = watch(&on, (xrast_rect){0, 0, 1, 1}, false);
    const xrast_pixel before = {{100, 0, 0, 0}, 0x900000, 4};
    xrast_target_set_pixel(on.target, 0, 0, before);
    set_color(&on, 1, 0, 0, 0.2F);
    on.draw.state.stencil.front.pass = XRAST_STENCIL_DECR_SAT;
    on.draw.state.blend.color =
        (xrast_blend_equation){XRAST_FACTOR_SRC_ALPHA, XRAST_FACTOR_ONE_MINUS_SRC_ALPHA, XRAST_BLEND_ADD};
    draw_now(&on);
    const xrast_fragment_event *event = &log->last;
    ck_assert(same_pixel(event->before, before));
    ck_assert(same_pixel(event->after, (xrast_pixel){{131, 0, 0, 51}, 0x800000, 3}));
    ck_assert(event->stencil_passes && event->depth_passes && event->stencil_op == XRAST_STENCIL_DECR_SAT);
    ck_assert(event->shader_color[3] == 0.2F && event->source[3] == 51);
    ck_assert(event->source_factor[0] == 51 && event->destination_factor[0] == 204 &&
              event->source_factor[3] == 255);
}

TASK_TEST(only_area_leaves_the_rest_undrawn_until_the_observer_is_removed)
{
    canvas on = canvas_create(task, 0, 3, 1);
    count_in_stencil(&on);
    const diary *log = watch(&on, (xrast_rect){1, 0, 1, 1}, true);
    queue_clear(&on, &(xrast_clear_desc){XRAST_BUFFER_STENCIL, {0, 0, 3, 1}, {0}, 0, 5});
    draw_now(&on);
    assert_stencil_picture(&on, ".6.");
    const size_t told = log->text.count;
    ck_assert(xrast_observe(on.context, NULL, NULL));
    draw_now(&on);
    assert_stencil_picture(&on, "171");
    ck_assert_uint_eq(log->text.count, told);
}

TASK_TEST(a_wide_back_end_cannot_be_observed)
{
    xrast_context *context = rig_context(task, 1, 1);
    assert_refused(task, xrast_observe(context, &(xrast_observer){0}, task->diagnostics), "bad-argument",
                   "reference");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_outcome_within_the_area_is_told_in_order);
    tcase_add_test(tests, a_written_fragment_shows_its_working);
    tcase_add_test(tests, only_area_leaves_the_rest_undrawn_until_the_observer_is_removed);
    tcase_add_test(tests, a_wide_back_end_cannot_be_observed);
}
