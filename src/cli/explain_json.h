/* The JSON of explain and of check's findings. */
#include <xrast/explain.h>
#include <xrast/findings.h>

#include "base/json_writer.h"

static void print_bytes(xr_json_writer *json, const char *key, const uint8_t bytes[4])
{
    xr_json_begin_array(json, key);
    for (int channel = 0; channel < 4; channel++) {
        xr_json_put_integer(json, NULL, bytes[channel]);
    }
    xr_json_end_array(json);
}

static void print_pixel(xr_json_writer *json, const char *key, xrast_pixel pixel)
{
    xr_json_begin_object(json, key);
    print_bytes(json, "color", pixel.color);
    xr_json_put_integer(json, "depth", pixel.depth);
    xr_json_put_integer(json, "stencil", pixel.stencil);
    xr_json_end_object(json);
}

/* The end of a test: its result, and the draw that wrote the stored value, or 0 for a clear. */
static void end_test(xr_json_writer *json, bool passes, const xrast_history_step *writer)
{
    xr_json_put_string(json, "result", passes ? "pass" : "fail");
    xr_json_put_integer(json, "written_by", (int64_t)writer->draw.number);
    xr_json_end_object(json);
}

static void print_stencil_test(xr_json_writer *json, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    const xrast_stencil_state *stencil = &event->step->state.stencil;
    const xrast_stencil_face *face = fragment->triangle->front_facing ? &stencil->front : &stencil->back;
    xr_json_begin_object(json, "stencil_test");
    xr_json_put_string(json, "compare", xrast_compare_name(face->compare));
    xr_json_put_integer(json, "reference", stencil->reference);
    xr_json_put_integer(json, "stored", fragment->before.stencil);
    xr_json_put_integer(json, "read_mask", stencil->read_mask);
    xr_json_put_integer(json, "write_mask", stencil->write_mask);
    xr_json_put_string(json, "operation", xrast_stencil_op_name(fragment->stencil_op));
    end_test(json, fragment->stencil_passes, event->stencil_writer);
}

static void print_depth_test(xr_json_writer *json, const xrast_history_event *event)
{
    xr_json_begin_object(json, "depth_test");
    xr_json_put_string(json, "compare", xrast_compare_name(event->step->state.depth.compare));
    xr_json_put_integer(json, "incoming", event->fragment.depth);
    xr_json_put_integer(json, "stored", event->fragment.before.depth);
    xr_json_put_double(json, "distance", event->distance);
    xr_json_put_double(json, "stored_distance", event->distance_before);
    end_test(json, event->fragment.depth_passes, event->depth_writer);
}

static void print_blend(xr_json_writer *json, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    xr_json_begin_object(json, "blend");
    print_bytes(json, "source", fragment->source);
    print_bytes(json, "source_factor", fragment->source_factor);
    print_bytes(json, "destination_factor", fragment->destination_factor);
    xr_json_put_string(json, "color_op", xrast_blend_op_name(event->step->state.blend.color.op));
    xr_json_put_string(json, "alpha_op", xrast_blend_op_name(event->step->state.blend.alpha.op));
    xr_json_end_object(json);
}

static void print_identity(xr_json_writer *json, const xrast_scene_draw *draw)
{
    xr_json_put_integer(json, "draw", (int64_t)draw->number);
    xr_json_put_integer(json, "camera", (int64_t)draw->camera);
    xr_json_put_string(json, "object", draw->object);
    xr_json_put_integer(json, "pass", (int64_t)draw->pass);
}

static void print_fragment(xr_json_writer *json, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    xr_json_begin_object(json, NULL);
    print_identity(json, &event->step->draw);
    xr_json_put_integer(json, "triangle", (int64_t)fragment->triangle->index);
    xr_json_put_string(json, "face", fragment->triangle->front_facing ? "front" : "back");
    xr_json_put_string(json, "outcome", xrast_outcome_name(fragment->outcome));
    if (fragment->outcome != XRAST_OUTCOME_CULLED && fragment->outcome != XRAST_OUTCOME_DISCARDED) {
        print_stencil_test(json, event);
        print_depth_test(json, event);
    }
    if (fragment->outcome == XRAST_OUTCOME_WRITTEN && event->step->state.blend.write_mask) {
        print_blend(json, event);
    }
    print_pixel(json, "before", fragment->before);
    print_pixel(json, "after", fragment->after);
    xr_json_end_object(json);
}

static void print_fragments(xr_json_writer *json, const xrast_history *history)
{
    const xrast_history_event *event = NULL;
    xr_json_begin_array(json, "fragments");
    for (size_t i = 0; (event = xrast_history_get(history, i)); i++) {
        if (!event->step->cleared) {
            print_fragment(json, event);
        }
    }
    xr_json_end_array(json);
}

static void print_clears(xr_json_writer *json, const xrast_history *history)
{
    const xrast_history_event *event = NULL;
    int64_t fragments = 0;
    xr_json_begin_array(json, "clears");
    for (size_t i = 0; (event = xrast_history_get(history, i)); i++) {
        fragments += !event->step->cleared;
        if (event->step->cleared && event->step->draw.camera_name) {
            xr_json_begin_object(json, NULL);
            xr_json_put_integer(json, "camera", (int64_t)event->step->draw.camera);
            xr_json_put_integer(json, "fragments_before", fragments);
            print_pixel(json, "after", event->fragment.after);
            xr_json_end_object(json);
        }
    }
    xr_json_end_array(json);
}

static void print_setting(xr_json_writer *json, const xrast_setting *setting)
{
    xr_json_begin_object(json, setting->name);
    xr_json_put_string(json, "value", setting->value);
    xr_json_put_string(json, "origin", setting->origin);
    xr_json_put_string(json, "file", setting->file);
    xr_json_put_integer(json, "line", setting->line);
    xr_json_put_string(json, "property", setting->property);
    xr_json_end_object(json);
}

static void print_draw(xr_json_writer *json, const xrast_history_step *step)
{
    xr_json_begin_object(json, NULL);
    print_identity(json, &step->draw);
    xr_json_put_string(json, "pass_name", step->draw.pass_name);
    xr_json_put_string(json, "role", xrast_draw_role_name(step->draw.role));
    xr_json_put_string(json, "material", step->draw.material);
    xr_json_put_string(json, "shader", step->draw.shader);
    xr_json_put_string(json, "file", step->file);
    xr_json_put_integer(json, "line", step->line);
    xr_json_begin_object(json, "state");
    for (size_t i = 0; i < step->setting_count; i++) {
        print_setting(json, &step->settings[i]);
    }
    xr_json_end_object(json);
    xr_json_end_object(json);
}

static void print_draws(xr_json_writer *json, const xrast_history *history)
{
    const xrast_history_step *last = NULL;
    const xrast_history_event *event = NULL;
    xr_json_begin_array(json, "draws");
    for (size_t i = 0; (event = xrast_history_get(history, i)); i++) {
        if (!event->step->cleared && event->step != last) {
            print_draw(json, event->step);
        }
        last = event->step;
    }
    xr_json_end_array(json);
}

static void begin_diagnostic(xr_json_writer *json, const xrast_diagnostic *entry)
{
    xr_json_begin_object(json, NULL);
    xr_json_put_string(json, "id", entry->id);
    xr_json_put_string(json, "severity", xrast_severity_name(entry->severity));
    xr_json_put_string(json, "message", entry->message);
    xr_json_put_string(json, "file", entry->file);
    xr_json_put_integer(json, "line", entry->line);
    xr_json_put_integer(json, "column", entry->column);
}

static void print_finding_json(xr_json_writer *json, const xrast_finding *finding)
{
    begin_diagnostic(json, &finding->diagnostic);
    xr_json_put_string(json, "fix", finding->fix);
    xr_json_put_integer(json, "pixels", (int64_t)finding->pixels);
    if (finding->pixels > 0) {
        xr_json_begin_array(json, "pixel");
        xr_json_put_integer(json, NULL, finding->x);
        xr_json_put_integer(json, NULL, finding->y);
        xr_json_end_array(json);
    }
    if (finding->texture) {
        xr_json_put_string(json, "texture", finding->texture);
    }
    if (finding->object) {
        xr_json_put_integer(json, "draw", (int64_t)finding->draw);
        xr_json_put_string(json, "object", finding->object);
    }
    if (finding->other_object) {
        xr_json_put_integer(json, "other_draw", (int64_t)finding->other_draw);
        xr_json_put_string(json, "other_object", finding->other_object);
    }
    xr_json_end_object(json);
}

static const char *history_json(xr_task *task, const xrast_history *history, int32_t x, int32_t y)
{
    xr_json_writer *json = &(xr_json_writer){.task = task};
    xr_json_begin_object(json, NULL);
    xr_json_put_integer(json, "x", x);
    xr_json_put_integer(json, "y", y);
    print_fragments(json, history);
    print_clears(json, history);
    print_draws(json, history);
    print_pixel(json, "final", xrast_history_final(history));
    xr_json_put_string(json, "summary", xrast_history_summary(history));
    xr_json_end_object(json);
    return json->text.items;
}

static const char *findings_json(xr_task *task, const xrast_diagnostics *diagnostics,
                                 const xrast_findings *findings)
{
    xr_json_writer *json = &(xr_json_writer){.task = task};
    const size_t count = xrast_diagnostics_count(diagnostics);
    xr_json_begin_object(json, NULL);
    xr_json_begin_array(json, "diagnostics");
    for (size_t i = 0; i < count; i++) {
        begin_diagnostic(json, xrast_diagnostics_get(diagnostics, i));
        xr_json_end_object(json);
    }
    for (size_t i = 0; findings && i < xrast_findings_count(findings); i++) {
        print_finding_json(json, xrast_findings_get(findings, i));
    }
    xr_json_end_array(json);
    xr_json_end_object(json);
    return json->text.items;
}
