/* A pixel's history as JSON. docs/inspecting.md lists the keys. */
#include "base/json_writer.h"
#include "tools/explain/explain.h"

/* "depth" is always the stored integer, which for float depth is the float's bits. The "_value" keys give the
 * numbers that halves and floats stand for. */
static void put_pixel(xr_json_writer *json, const xrast_target_desc *format, const char *key,
                      xrast_pixel pixel)
{
    xr_json_begin_object(json, key);
    xr_json_put_bytes(json, "color", pixel.color, 4);
    xr_json_put_integer(json, "depth", pixel.depth);
    xr_json_put_integer(json, "stencil", pixel.stencil);
    if (format->color == XRAST_COLOR_RGBA16F) {
        float numbers[4];
        for (int i = 0; i < 4; i++) {
            numbers[i] = xrast_half_to_float(pixel.half[i]);
        }
        xr_json_put_floats(json, "color_value", numbers, 4);
    }
    if (format->depth == XRAST_DEPTH_FLOAT_STENCIL_8) {
        xr_json_put_float(json, "depth_value", (float)xrast_depth_to_number(format, pixel.depth));
    }
    xr_json_end_object(json);
}

/* Fragments. */

/* The end of a test: its result, and the draw that wrote the stored value, or 0 for a clear. */
static void end_test(xr_json_writer *json, bool passes, const xrast_history_step *writer_of_stored)
{
    xr_json_put_string(json, "result", passes ? "pass" : "fail");
    xr_json_put_integer(json, "written_by", (int64_t)writer_of_stored->draw.number);
    xr_json_end_object(json);
}

static void put_stencil_test(xr_json_writer *json, const xrast_history_event *event)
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

static void put_depth_test(xr_json_writer *json, const xrast_target_desc *format,
                           const xrast_history_event *event)
{
    const uint32_t incoming = event->fragment.depth;
    const uint32_t stored = event->fragment.before.depth;
    xr_json_begin_object(json, "depth_test");
    xr_json_put_string(json, "compare", xrast_compare_name(event->step->state.depth.compare));
    xr_json_put_integer(json, "incoming", incoming);
    xr_json_put_integer(json, "stored", stored);
    xr_json_put_double(json, "distance", event->distance);
    xr_json_put_double(json, "stored_distance", event->distance_before);
    const char *nearer = xrast_depth_is_nearer(format, incoming, stored) ? "incoming" : "stored";
    xr_json_put_string(json, "nearer", incoming == stored ? "neither" : nearer);
    end_test(json, event->fragment.depth_passes, event->depth_writer);
}

static void put_blend(xr_json_writer *json, const xrast_target_desc *format, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    xr_json_begin_object(json, "blend");
    xr_json_put_bytes(json, "source", fragment->source, 4);
    xr_json_put_bytes(json, "source_factor", fragment->source_factor, 4);
    xr_json_put_bytes(json, "destination_factor", fragment->destination_factor, 4);
    if (format->color == XRAST_COLOR_RGBA16F) {
        xr_json_put_floats(json, "source_value", fragment->blend.source, 4);
        xr_json_put_floats(json, "source_factor_value", fragment->blend.source_factor, 4);
        xr_json_put_floats(json, "destination_factor_value", fragment->blend.destination_factor, 4);
    }
    xr_json_put_string(json, "color_op", xrast_blend_op_name(event->step->state.blend.color.op));
    xr_json_put_string(json, "alpha_op", xrast_blend_op_name(event->step->state.blend.alpha.op));
    xr_json_end_object(json);
}

static void put_identity(xr_json_writer *json, const xrast_scene_draw *draw)
{
    xr_json_put_integer(json, "draw", (int64_t)draw->number);
    xr_json_put_integer(json, "camera", (int64_t)draw->camera);
    xr_json_put_string(json, "object", draw->object);
    xr_json_put_integer(json, "pass", (int64_t)draw->pass);
}

/* A fragment has keys only for the stages that it reached and that the target has. */
static void put_fragment(xr_json_writer *json, const xrast_target_desc *format,
                         const xrast_history_event *event)
{
    static const char *const primitives[] = {[1] = "point", "line", "triangle"};
    const xrast_fragment_event *fragment = &event->fragment;
    xr_json_begin_object(json, NULL);
    put_identity(json, &event->step->draw);
    xr_json_put_string(json, "primitive", primitives[fragment->triangle->corner_count]);
    xr_json_put_integer(json, "triangle", (int64_t)fragment->triangle->index);
    xr_json_put_string(json, "face", fragment->triangle->front_facing ? "front" : "back");
    xr_json_put_integer(json, "sample", fragment->sample);
    xr_json_put_string(json, "outcome", xrast_outcome_name(fragment->outcome));
    if (fragment->outcome != XRAST_OUTCOME_CULLED && fragment->outcome != XRAST_OUTCOME_DISCARDED) {
        if (format->depth != XRAST_DEPTH_16) {
            put_stencil_test(json, event);
        }
        put_depth_test(json, format, event);
    }
    if (fragment->outcome == XRAST_OUTCOME_WRITTEN && event->step->state.blend.write_mask &&
        format->color != XRAST_COLOR_NONE) {
        put_blend(json, format, event);
    }
    put_pixel(json, format, "before", fragment->before);
    put_pixel(json, format, "after", fragment->after);
    xr_json_end_object(json);
}

/* The rest. */

/* What only resets a scene's target as its frame begins is no camera's clear, and is left out. */
static void put_clears(xr_json_writer *json, const xrast_history *history)
{
    const xrast_history_event *event = NULL;
    int64_t fragments = 0;
    xr_json_begin_array(json, "clears");
    for (size_t i = 0; (event = xrast_history_get(history, i)); i++) {
        fragments += !event->step->cleared;
        if (event->step->cleared && (event->step->draw.camera_name || !history->has_cameras)) {
            xr_json_begin_object(json, NULL);
            xr_json_put_integer(json, "camera", (int64_t)event->step->draw.camera);
            xr_json_put_integer(json, "fragments_before", fragments);
            put_pixel(json, &history->format, "after", event->fragment.after);
            xr_json_end_object(json);
        }
    }
    xr_json_end_array(json);
}

static void put_setting(xr_json_writer *json, const xrast_setting *setting)
{
    xr_json_begin_object(json, setting->name);
    xr_json_one_line(json);
    xr_json_put_string(json, "value", setting->value);
    xr_json_put_string(json, "origin", setting->origin);
    xr_json_put_string(json, "file", setting->file);
    xr_json_put_integer(json, "line", setting->line);
    xr_json_put_string(json, "property", setting->property);
    xr_json_end_object(json);
}

static void put_draw(xr_json_writer *json, const xrast_history_step *step)
{
    xr_json_begin_object(json, NULL);
    put_identity(json, &step->draw);
    xr_json_put_string(json, "pass_name", step->draw.pass_name);
    xr_json_put_string(json, "role", xrast_draw_role_name(step->draw.role));
    xr_json_put_string(json, "material", step->draw.material);
    xr_json_put_string(json, "shader", step->draw.shader);
    xr_json_put_string(json, "file", step->file);
    xr_json_put_integer(json, "line", step->line);
    xr_json_begin_object(json, "state");
    for (size_t i = 0; i < step->setting_count; i++) {
        put_setting(json, &step->settings[i]);
    }
    xr_json_end_object(json);
    xr_json_end_object(json);
}

static void put_history(xr_json_writer *json, const xrast_history *history)
{
    const xr_history_entry *entries = history->entries.items;
    xr_json_put_integer(json, "x", history->x);
    xr_json_put_integer(json, "y", history->y);
    xr_json_begin_array(json, "fragments");
    for (size_t i = 0; i < history->entries.count; i++) {
        if (!entries[i].event.step->cleared) {
            put_fragment(json, &history->format, &entries[i].event);
        }
    }
    xr_json_end_array(json);
    put_clears(json, history);
    /* The entries are sorted by command, so those of one draw lie together. */
    xr_json_begin_array(json, "draws");
    for (size_t i = 0; i < history->entries.count; i++) {
        if (!entries[i].event.step->cleared &&
            (i == 0 || entries[i].event.step != entries[i - 1].event.step)) {
            put_draw(json, entries[i].event.step);
        }
    }
    xr_json_end_array(json);
    if (history->format.samples > 1) {
        xr_json_begin_array(json, "samples");
        for (uint32_t i = 0; i < history->format.samples; i++) {
            put_pixel(json, &history->format, NULL, history->samples[i].value);
        }
        xr_json_end_array(json);
    }
    put_pixel(json, &history->format, "final", history->final);
    xr_json_begin_array(json, "reads");
    const xrast_history_read *read = NULL;
    for (size_t i = 0; (read = xrast_history_get_read(history, i)); i++) {
        xr_json_begin_object(json, NULL);
        xr_json_put_integer(json, "draw", (int64_t)read->step->draw.number);
        xr_json_put_string(json, "texture", read->texture);
        put_history(json, read->history);
        xr_json_end_object(json);
    }
    xr_json_end_array(json);
    xr_json_put_string(json, "summary", history->summary);
}

static void write_document(xr_json_writer *json, const void *history)
{
    xr_json_begin_object(json, NULL);
    put_history(json, history);
    xr_json_end_object(json);
}

char *xrast_history_json(const xrast_history *history, xrast_diagnostics *diagnostics)
{
    return xr_require(history, "history", diagnostics)
               ? xr_json_for_caller(write_document, history, diagnostics)
               : NULL;
}
