/* What each back end tells an observer, and what a recorder hears. */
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
    const xrast_observer observer = {.area = area,
                                     .only_area = only_area,
                                     .user = log,
                                     .clear = note_clear,
                                     .triangle = note_triangle,
                                     .fragment = note_fragment};
    ck_assert(xrast_observe(on->context, &observer, NULL));
    return log;
}

TASK_TEST(each_outcome_within_the_area_is_told_in_order)
{
    canvas on = canvas_create(task, _i, 6, 1);
    const diary *log = watch(&on, (xrast_rect){1, 0, 4, 9}, false);
    queue_clear(&on,
                &(xrast_clear_desc){.buffers = XRAST_BUFFER_STENCIL, .area = {0, 0, 3, 1}, .stencil = 7});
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
    canvas on = canvas_create(task, _i, 1, 1);
    const diary *log = watch(&on, (xrast_rect){0, 0, 1, 1}, false);
    const xrast_pixel before = {.color = {100}, .depth = 0x900000, .stencil = 4};
    xrast_target_set_pixel(on.target, 0, 0, before);
    set_color(&on, 1, 0, 0, 0.2F);
    on.draw.state.stencil.front.pass = XRAST_STENCIL_DECR_SAT;
    on.draw.state.blend.color =
        (xrast_blend_equation){XRAST_FACTOR_SRC_ALPHA, XRAST_FACTOR_ONE_MINUS_SRC_ALPHA, XRAST_BLEND_ADD};
    draw_now(&on);
    const xrast_fragment_event *event = &log->last;
    ck_assert(same_pixel(event->before, before));
    ck_assert(
        same_pixel(event->after, (xrast_pixel){.color = {131, 0, 0, 51}, .depth = 0x800000, .stencil = 3}));
    ck_assert(event->stencil_passes && event->depth_passes && event->stencil_op == XRAST_STENCIL_DECR_SAT);
    ck_assert(event->shader_color[3] == 0.2F && event->source[3] == 51);
    ck_assert(event->source_factor[0] == 51 && event->destination_factor[0] == 204 &&
              event->source_factor[3] == 255);
}

TASK_TEST(only_area_leaves_the_rest_undrawn_until_the_observer_is_removed)
{
    canvas on = canvas_create(task, _i, 3, 1);
    count_in_stencil(&on);
    const diary *log = watch(&on, (xrast_rect){1, 0, 1, 1}, true);
    queue_clear(&on,
                &(xrast_clear_desc){.buffers = XRAST_BUFFER_STENCIL, .area = {0, 0, 3, 1}, .stencil = 5});
    draw_now(&on);
    assert_stencil_picture(&on, ".6.");
    const size_t told = log->text.count;
    ck_assert(xrast_observe(on.context, NULL, NULL));
    draw_now(&on);
    assert_stencil_picture(&on, "171");
    ck_assert_uint_eq(log->text.count, told);
}

static void note_sample(void *user, const xrast_fragment_event *fragment)
{
    diary *log = user;
    xr_text_format(log->task, &log->text, "%u of %X %s%s; ", fragment->sample, fragment->coverage,
                   xrast_outcome_name(fragment->outcome), fragment->masked ? " by its mask" : "");
}

/* The triangle is the left three quarters of the pixel. An alpha of 5/16 keeps the samples with thresholds 5
 * and 1. */
TASK_TEST(each_covered_sample_has_an_event)
{
    canvas on = canvas_in(task, _i, (xrast_target_desc){.width = 1, .height = 1, .samples = 4});
    diary log = {.task = task};
    ck_assert(xrast_observe(
        on.context, &(xrast_observer){.area = {0, 0, 1, 1}, .user = &log, .fragment = note_sample}, NULL));
    xrast_target_set_sample(on.target, 0, 0, 3, (xrast_pixel){0});
    use_pixel_triangles(&on, (const float[]){0.75F, -4, 0.75F, 4, -6, 0}, 1);
    set_color(&on, 1, 1, 1, 5.0F / 16);
    on.draw.state.alpha_to_coverage = true;
    draw_now(&on);
    ck_assert_str_eq(log.text.items, "0 of D written; 2 of D discarded by its mask; 3 of D depth-fail; ");
}

TASK_TEST(a_mask_narrows_the_area_and_culled_faces_can_be_skipped)
{
    canvas on = canvas_create(task, _i, 3, 1);
    diary log = {.task = task};
    const xrast_observer observer = {.area = {0, 0, 3, 1},
                                     .only_area = true,
                                     .user = &log,
                                     .fragment = note_fragment,
                                     .skip_culled = true,
                                     .mask = (const uint8_t[]){1, 0, 1}};
    ck_assert(xrast_observe(on.context, &observer, NULL));
    on.draw.state.stencil.front.pass = XRAST_STENCIL_INCR_SAT;
    draw_now(&on);
    on.draw.state.cull = XRAST_CULL_FRONT;
    draw_now(&on);
    ck_assert_str_eq(log.text.items, "0 written; 2 written; ");
    assert_stencil_picture(&on, "1.1");
}

static void note_read(void *user, const xrast_texture *texture, xrast_sampler sampler, float u, float v)
{
    diary *log = user;
    xr_text_format(log->task, &log->text, "%d wide, %s, at %g %g; ", xrast_texture_describe(texture).width,
                   sampler.wrap == XRAST_WRAP_MIRROR ? "mirrored" : "not mirrored", u, v);
}

TASK_TEST(the_reference_tells_where_textures_are_read)
{
    canvas on = canvas_create(task, 0, 2, 1);
    diary log = {.task = task};
    const xrast_observer observer = {
        .area = {1, 0, 1, 1}, .user = &log, .fragment = note_fragment, .texture_read = note_read};
    ck_assert(xrast_observe(on.context, &observer, NULL));
    use_hlsl(
        &on, PLAIN_VERTEX
        "sampler2D image; float4 frag(float4 p : SV_Position) : SV_Target { return tex2D(image, p.xy); }");
    set_texture(&on, "image", rig_texture(task, &(xrast_texture_desc){.width = 5, .height = 1, .layers = 1}),
                (xrast_sampler){XRAST_FILTER_POINT, XRAST_WRAP_MIRROR});
    draw_now(&on);
    ck_assert_str_eq(log.text.items, "5 wide, mirrored, at 1.5 0.5; 1 written; ");
}

static bool note_command(void *user, const xrast_command *command, xrast_diagnostics *diagnostics)
{
    (void)diagnostics;
    diary *log = user;
    if (command->kind == XRAST_COMMAND_DRAW) {
        xr_text_format(log->task, &log->text, "%s %d wide; ", command->draw->name,
                       command->draw->viewport.width);
    } else {
        xr_text_add(log->task, &log->text, command->kind == XRAST_COMMAND_CLEAR ? "clear; " : "copy; ");
    }
    return command->kind != XRAST_COMMAND_COPY;
}

TASK_TEST(a_recorder_hears_each_command_with_its_defaults_and_can_fail_it)
{
    canvas on = canvas_create(task, _i, 3, 1);
    diary log = {.task = task};
    xrast_recorder recorder = {.user = &log, .command = note_command};
    count_in_stencil(&on);
    on.draw.name = "wall";
    ck_assert(xrast_set_recorder(on.context, &recorder, NULL));
    clear_now(&on);
    queue_draw(&on);
    recorder.skips_drawing = true;
    ck_assert(xrast_set_recorder(on.context, &recorder, NULL));
    draw_now(&on);
    xrast_texture *copy = rig_texture(task, &(xrast_texture_desc){.width = 1, .height = 1, .layers = 1});
    ck_assert(!xrast_copy(on.context, on.target, 0, 0, copy, NULL));
    ck_assert_str_eq(log.text.items, "clear; wall 3 wide; wall 3 wide; copy; ");
    assert_stencil_picture(&on, "111");
}

TASK_TEST(an_endless_loop_fails_an_observed_draw_and_the_next_one_works)
{
    canvas on = canvas_create(task, _i, 2, 1);
    const diary *log = watch(&on, (xrast_rect){0, 0, 2, 1}, false);
    use_hlsl(&on, PLAIN_VERTEX "float where;\n"
                               "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                               "    float n = 1; while (p.x == where && n > 0) n++;\n"
                               "    return n;\n"
                               "}\n");
    set_numbers(&on, "where", (const float[]){1.5F}, 1);
    assert_refused(task, xrast_draw(on.context, on.target, &on.draw, task->diagnostics), "loop-limit",
                   "did not end");
    set_numbers(&on, "where", (const float[]){-1}, 1);
    draw_now(&on);
    ck_assert(log->last.x == 1 && log->last.outcome == XRAST_OUTCOME_WRITTEN);
    assert_color(&on, 1, 0, 255, 255, 255, 255);
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, each_outcome_within_the_area_is_told_in_order);
    add_backend_test(tests, a_written_fragment_shows_its_working);
    add_backend_test(tests, only_area_leaves_the_rest_undrawn_until_the_observer_is_removed);
    add_backend_test(tests, each_covered_sample_has_an_event);
    add_backend_test(tests, a_mask_narrows_the_area_and_culled_faces_can_be_skipped);
    add_backend_test(tests, an_endless_loop_fails_an_observed_draw_and_the_next_one_works);
    tcase_add_test(tests, the_reference_tells_where_textures_are_read);
    add_backend_test(tests, a_recorder_hears_each_command_with_its_defaults_and_can_fail_it);
}
