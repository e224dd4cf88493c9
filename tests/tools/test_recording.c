/* The tools, on a frame that is recorded from the raster API. The picture is 8x8. */
#include <string.h>
#include <xrast/report.h>
#include <xrast/xrast.h>

#include "base/task.h"
#include "support/command.h"
#include "support/faults.h"
#include "support/suite.h"

typedef struct uniforms {
    float z, color[4];
} uniforms;

static void place(xrast_vertex *vertex)
{
    vertex->clip_position[2] = ((const uniforms *)vertex->uniforms)->z;
}

static void paint(xrast_fragment *pixel)
{
    memcpy(pixel->color, ((const uniforms *)pixel->uniforms)->color, sizeof pixel->color);
}

typedef struct things {
    xrast_context *context;
    xrast_target *target;
    xrast_program *program;
    uint32_t cleared; /* xrast_buffer bits */
    xrast_diagnostics *diagnostics;
} things;

/* Its mesh and bindings are gone before the tools see it. */
static bool draw_card(const things *with, const char *name, float right, uniforms values, xrast_compare test)
{
    const float corners[] = {-1, -1, -1, 1, right, 1, right, -1};
    const xrast_mesh_desc desc = {.vertex_count = 4,
                                  .attributes = {{corners, 2}},
                                  .triangle_count = 2,
                                  .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3}};
    xrast_mesh *mesh = xrast_mesh_create(&desc, with->diagnostics);
    xrast_bindings *bindings = mesh ? xrast_bindings_create(with->program, with->diagnostics) : NULL;
    xrast_draw_desc draw = {.mesh = mesh, .bindings = bindings, .state = xrast_state_default(), .name = name};
    draw.state.depth.compare = test;
    const bool done = bindings && xrast_bindings_set_uniforms(bindings, &values, sizeof values) &&
                      xrast_draw(with->context, with->target, &draw, with->diagnostics) &&
                      xrast_finish(with->context, with->diagnostics);
    xrast_bindings_destroy(bindings);
    xrast_mesh_destroy(mesh);
    return done;
}

/* A red wall over the left half, and a blue ghost behind it over three quarters. */
static bool draw_frame(void *user)
{
    const things *with = user;
    xrast_clear_desc clear = xrast_clear_desc_default();
    clear.buffers = with->cleared;
    return xrast_clear(with->context, with->target, &clear, with->diagnostics) &&
           draw_card(with, "wall", 0, (uniforms){-0.5F, {1, 0, 0, 1}}, XRAST_COMPARE_LESS) &&
           draw_card(with, "ghost", 0.5F, (uniforms){0.5F, {0, 0, 1, 1}}, XRAST_COMPARE_GREATER);
}

static things make_things(uint32_t cleared)
{
    const xrast_program_desc desc = {.vertex = place, .fragment = paint, .uniform_size = sizeof(uniforms)};
    return (things){xrast_context_create(&(xrast_context_desc){NULL, 1}, NULL),
                    xrast_target_create(8, 8, NULL), xrast_program_create(&desc, NULL), cleared, NULL};
}

static void destroy_things(const things *with)
{
    xrast_program_destroy(with->program);
    xrast_target_destroy(with->target);
    xrast_context_destroy(with->context);
}

static const uint32_t first_clears[] = {XRAST_BUFFER_ALL, XRAST_BUFFER_COLOR | XRAST_BUFFER_DEPTH};

START_TEST(explain_names_its_draws)
{
    things with = make_things(first_clears[_i]);
    xrast_recording *frame = xrast_record(with.context, with.target, draw_frame, &with, NULL);
    ck_assert_uint_eq(xrast_recording_draw_count(frame), 2);
    ck_assert_uint_eq(xrast_target_pixel(with.target, 1, 2).color[2], 255);

    xrast_history *history = xrast_recording_explain(frame, 1, 2, NULL);
    ck_assert_str_eq(xrast_history_summary(history), "The pixel shows \"ghost\" (draw 2), because ZTest "
                                                     "Greater lets it through behind \"wall\" (draw 1).");
    assert_contains(xrast_history_text(history),
                    "(z 0.75) > 4194304 (z 0.25): pass, against draw 1 \"wall\"");
    assert_contains(xrast_history_text(history), "ZTest Greater (given)");
    xrast_history_destroy(history);
    xrast_recording_destroy(frame);
    destroy_things(&with);
}
END_TEST

START_TEST(every_view_and_the_report_work)
{
    things with = make_things(XRAST_BUFFER_ALL);
    xrast_recording *frame = xrast_record(with.context, with.target, draw_frame, &with, NULL);
    for (size_t kind = 0; kind < XRAST_VIEW_SHADOW; kind++) {
        xrast_image *image =
            xrast_recording_view(frame, &(xrast_view_desc){.kind = (xrast_view_kind)kind}, NULL);
        ck_assert_ptr_nonnull(image);
        const uint8_t *row = xrast_image_pixels(image);
        if (kind == XRAST_VIEW_OVERDRAW) {
            ck_assert(memcmp(row, row + 12, 4) == 0 && memcmp(row + 12, row + 16, 4) != 0 &&
                      memcmp(row + 24, "\0\0\0", 3) == 0);
        }
        xrast_image_destroy(image);
    }
    xrast_report *report = xrast_report_create(&(xrast_report_desc){.recording = frame}, NULL);
    assert_contains(xrast_report_html(report), "\"object\":\"ghost\"");
    assert_contains(xrast_report_html(report), "\"fragmentCount\":80");
    xrast_report_destroy(report);
    xrast_recording_destroy(frame);
    destroy_things(&with);
}
END_TEST

START_TEST(a_frame_over_an_earlier_picture_is_refused)
{
    things with = make_things(XRAST_BUFFER_DEPTH);
    with.diagnostics = xrast_diagnostics_create();
    ck_assert(draw_frame(&with));
    ck_assert_ptr_null(xrast_record(with.context, with.target, draw_frame, &with, with.diagnostics));
    ck_assert_ptr_nonnull(xrast_diagnostics_find(with.diagnostics, "not-cleared"));
    xrast_diagnostics_destroy(with.diagnostics);
    destroy_things(&with);
}
END_TEST

START_TEST(the_null_of_a_failed_call_may_be_passed_on)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert(!xrast_record(NULL, NULL, draw_frame, NULL, diagnostics) &&
              !xrast_recording_explain(NULL, 0, 0, diagnostics) &&
              !xrast_recording_view(NULL, NULL, diagnostics) &&
              !xrast_report_create(&(xrast_report_desc){0}, diagnostics));
    ck_assert(!xrast_explain(NULL, 0, 0, NULL, diagnostics) &&
              !xrast_scene_check(NULL, NULL, NULL, diagnostics) &&
              !xrast_scene_view(NULL, NULL, NULL, diagnostics) && !xrast_history_json(NULL, diagnostics));
    ck_assert_ptr_nonnull(xrast_diagnostics_find(diagnostics, "null-argument"));
    ck_assert(!xrast_history_get(NULL, 0) && !*xrast_history_text(NULL) && !*xrast_history_summary(NULL) &&
              !*xrast_report_html(NULL));
    ck_assert(!xrast_findings_get(xrast_report_findings(NULL), 0) && !xrast_recording_draw_count(NULL));
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

static bool try_recording(void *data, xrast_diagnostics *diagnostics)
{
    things *with = data;
    with->diagnostics = diagnostics;
    xrast_recording *frame = xrast_record(with->context, with->target, draw_frame, with, diagnostics);
    xrast_recording_destroy(frame);
    return frame != NULL;
}

START_TEST(survives_running_out_of_memory)
{
    things with = make_things(XRAST_BUFFER_COLOR | XRAST_BUFFER_DEPTH);
    ck_assert_uint_gt(fail_each_allocation(try_recording, &with), 0);
    destroy_things(&with);
}
END_TEST

const char suite_name[] = "tools/recording";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, explain_names_its_draws, 0, XR_COUNT(first_clears));
    tcase_add_test(tests, every_view_and_the_report_work);
    tcase_add_test(tests, a_frame_over_an_earlier_picture_is_refused);
    tcase_add_test(tests, the_null_of_a_failed_call_may_be_passed_on);
    tcase_add_test(tests, survives_running_out_of_memory);
}
