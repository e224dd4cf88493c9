#include <xrast/explain.h>

#include "cli/json.h"
#include "cli/messages.h"
#include "cli/session.h"

static void print_bytes(cli_json *json, const char *key, const uint8_t bytes[4])
{
    cli_json_begin_array(json, key);
    for (int channel = 0; channel < 4; channel++) {
        cli_json_integer(json, NULL, bytes[channel]);
    }
    cli_json_end_array(json);
}

static void print_pixel(cli_json *json, const char *key, xrast_pixel pixel)
{
    cli_json_begin_object(json, key);
    print_bytes(json, "color", pixel.color);
    cli_json_integer(json, "depth", pixel.depth);
    cli_json_integer(json, "stencil", pixel.stencil);
    cli_json_end_object(json);
}

/* The end of a test: its result, and the draw that wrote the stored value, or 0 for a clear. */
static void end_test(cli_json *json, bool passes, const xrast_history_step *writer)
{
    cli_json_string(json, "result", passes ? "pass" : "fail");
    cli_json_integer(json, "written_by", (int64_t)writer->draw.number);
    cli_json_end_object(json);
}

static void print_stencil_test(cli_json *json, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    const xrast_stencil_state *stencil = &event->step->state.stencil;
    const xrast_stencil_face *face = fragment->triangle->front_facing ? &stencil->front : &stencil->back;
    cli_json_begin_object(json, "stencil_test");
    cli_json_string(json, "compare", xrast_compare_name(face->compare));
    cli_json_integer(json, "reference", stencil->reference);
    cli_json_integer(json, "stored", fragment->before.stencil);
    cli_json_integer(json, "read_mask", stencil->read_mask);
    cli_json_integer(json, "write_mask", stencil->write_mask);
    cli_json_string(json, "operation", xrast_stencil_op_name(fragment->stencil_op));
    end_test(json, fragment->stencil_passes, event->stencil_writer);
}

static void print_depth_test(cli_json *json, const xrast_history_event *event)
{
    cli_json_begin_object(json, "depth_test");
    cli_json_string(json, "compare", xrast_compare_name(event->step->state.depth.compare));
    cli_json_integer(json, "incoming", event->fragment.depth);
    cli_json_integer(json, "stored", event->fragment.before.depth);
    cli_json_number(json, "distance", event->distance);
    cli_json_number(json, "stored_distance", event->distance_before);
    end_test(json, event->fragment.depth_passes, event->depth_writer);
}

static void print_blend(cli_json *json, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    cli_json_begin_object(json, "blend");
    print_bytes(json, "source", fragment->source);
    print_bytes(json, "source_factor", fragment->source_factor);
    print_bytes(json, "destination_factor", fragment->destination_factor);
    cli_json_string(json, "color_op", xrast_blend_op_name(event->step->state.blend.color.op));
    cli_json_string(json, "alpha_op", xrast_blend_op_name(event->step->state.blend.alpha.op));
    cli_json_end_object(json);
}

static void print_identity(cli_json *json, const xrast_scene_draw *draw)
{
    cli_json_integer(json, "draw", (int64_t)draw->number);
    cli_json_integer(json, "camera", (int64_t)draw->camera);
    cli_json_string(json, "object", draw->object);
    cli_json_integer(json, "pass", (int64_t)draw->pass);
}

static void print_fragment(cli_json *json, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    cli_json_begin_object(json, NULL);
    print_identity(json, &event->step->draw);
    cli_json_integer(json, "triangle", (int64_t)fragment->triangle->index);
    cli_json_string(json, "face", fragment->triangle->front_facing ? "front" : "back");
    cli_json_string(json, "outcome", xrast_outcome_name(fragment->outcome));
    if (fragment->outcome != XRAST_OUTCOME_CULLED && fragment->outcome != XRAST_OUTCOME_DISCARDED) {
        print_stencil_test(json, event);
        print_depth_test(json, event);
    }
    if (fragment->outcome == XRAST_OUTCOME_WRITTEN && event->step->state.blend.write_mask) {
        print_blend(json, event);
    }
    print_pixel(json, "before", fragment->before);
    print_pixel(json, "after", fragment->after);
    cli_json_end_object(json);
}

static void print_fragments(cli_json *json, const xrast_history *history)
{
    const xrast_history_event *event = NULL;
    cli_json_begin_array(json, "fragments");
    for (size_t i = 0; (event = xrast_history_get(history, i)); i++) {
        if (!event->step->cleared) {
            print_fragment(json, event);
        }
    }
    cli_json_end_array(json);
}

static void print_clears(cli_json *json, const xrast_history *history)
{
    const xrast_history_event *event = NULL;
    int64_t fragments = 0;
    cli_json_begin_array(json, "clears");
    for (size_t i = 0; (event = xrast_history_get(history, i)); i++) {
        fragments += !event->step->cleared;
        if (event->step->cleared && event->step->draw.camera_name) {
            cli_json_begin_object(json, NULL);
            cli_json_integer(json, "camera", (int64_t)event->step->draw.camera);
            cli_json_integer(json, "fragments_before", fragments);
            print_pixel(json, "after", event->fragment.after);
            cli_json_end_object(json);
        }
    }
    cli_json_end_array(json);
}

static void print_setting(cli_json *json, const xrast_setting *setting)
{
    cli_json_begin_object(json, setting->name);
    cli_json_string(json, "value", setting->value);
    cli_json_string(json, "origin", setting->origin);
    cli_json_string(json, "file", setting->file);
    cli_json_integer(json, "line", setting->line);
    cli_json_string(json, "property", setting->property);
    cli_json_end_object(json);
}

static void print_draw(cli_json *json, const xrast_history_step *step)
{
    cli_json_begin_object(json, NULL);
    print_identity(json, &step->draw);
    cli_json_string(json, "pass_name", step->draw.pass_name);
    cli_json_string(json, "role", xrast_draw_role_name(step->draw.role));
    cli_json_string(json, "material", step->draw.material);
    cli_json_string(json, "shader", step->draw.shader);
    cli_json_string(json, "file", step->file);
    cli_json_integer(json, "line", step->line);
    cli_json_begin_object(json, "state");
    for (size_t i = 0; i < step->setting_count; i++) {
        print_setting(json, &step->settings[i]);
    }
    cli_json_end_object(json);
    cli_json_end_object(json);
}

static void print_draws(cli_json *json, const xrast_history *history)
{
    const xrast_history_step *last = NULL;
    const xrast_history_event *event = NULL;
    cli_json_begin_array(json, "draws");
    for (size_t i = 0; (event = xrast_history_get(history, i)); i++) {
        if (!event->step->cleared && event->step != last) {
            print_draw(json, event->step);
        }
        last = event->step;
    }
    cli_json_end_array(json);
}

static void print_json(const cli_session *session, const xrast_history *history, int32_t x, int32_t y)
{
    cli_json json = {.stream = stdout, .diagnostics = session->diagnostics};
    cli_json_begin_object(&json, NULL);
    cli_json_integer(&json, "x", x);
    cli_json_integer(&json, "y", y);
    print_fragments(&json, history);
    print_clears(&json, history);
    print_draws(&json, history);
    print_pixel(&json, "final", xrast_history_final(history));
    cli_json_string(&json, "summary", xrast_history_summary(history));
    cli_json_end_object(&json);
}

static bool explain(const cli_session *session, int32_t x, int32_t y)
{
    xrast_history *history = xrast_explain(session->scene, x, y, &session->render, session->diagnostics);
    if (!history) {
        return false;
    }
    if (session->arguments->json) {
        print_json(session, history, x, y);
    } else {
        fputs(xrast_history_text(history), stdout);
    }
    xrast_history_destroy(history);
    return true;
}

static bool read_coordinate(const char *name, const char *text, uint32_t *value,
                            xrast_diagnostics *diagnostics)
{
    return cli_parse_whole_number(text, value) ||
           cli_fail(diagnostics, "bad-value", "%s takes a whole number from 0, not '%s'", name, text);
}

static cli_status run_explain(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    const char *const *operands = arguments->operands.items;
    uint32_t x = 0;
    uint32_t y = 0;
    if (!read_coordinate("X", operands[1], &x, diagnostics) ||
        !read_coordinate("Y", operands[2], &y, diagnostics)) {
        return CLI_BAD_INPUT;
    }
    cli_session session;
    const bool done = cli_session_open(&session, operands[0], arguments, diagnostics) &&
                      explain(&session, (int32_t)x, (int32_t)y);
    cli_session_close(&session);
    return done ? CLI_DONE : CLI_BAD_INPUT;
}

const cli_command cli_explain_command = {
    .name = "explain",
    .operands = "INPUT X Y",
    .min_operands = 3,
    .max_operands = 3,
    .summary = "Say why a pixel has its colour",
    .description =
        "Lists each fragment at the pixel, in order: its tests with their operands, the draw that "
        "wrote what it was tested against, its blend, and the line that set each state. Pixel (0, 0) "
        "is the top left. The answer always comes from the reference back end.",
    .groups = {&cli_drawing_options, &cli_preview_options, &cli_json_options},
    .examples = {{"Why is this pixel so?", "xrast explain scene.json 530 330"},
                 {"What if the figure came first?",
                  "xrast explain scene.json 530 330 --set figure.queue=1999"},
                 {"For a script", "xrast explain scene.json 530 330 --json"}},
    .run = run_explain,
};
