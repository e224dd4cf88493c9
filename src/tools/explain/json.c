/* A pixel's history as JSON. docs/inspecting.md lists the keys. */
#include "base/json_writer.h"
#include "tools/explain/explain.h"

typedef struct writer {
    xr_json_writer *json;
    const xrast_history *history;
} writer;

static bool is_half(const writer *out)
{
    return out->history->format.color == XRAST_COLOR_RGBA16F;
}

static void put_pixel(const writer *out, const char *key, xrast_pixel pixel)
{
    xr_json_begin_object(out->json, key);
    xr_json_put_bytes(out->json, "color", pixel.color, 4);
    xr_json_put_integer(out->json, "depth", pixel.depth);
    xr_json_put_integer(out->json, "stencil", pixel.stencil);
    if (is_half(out)) {
        xr_json_put_floats(
            out->json, "color_value",
            (const float[]){xrast_half_to_float(pixel.half[0]), xrast_half_to_float(pixel.half[1]),
                            xrast_half_to_float(pixel.half[2]), xrast_half_to_float(pixel.half[3])},
            4);
    }
    if (out->history->format.depth == XRAST_DEPTH_FLOAT_STENCIL_8) {
        xr_json_put_float(out->json, "depth_value",
                          (float)xrast_depth_to_number(&out->history->format, pixel.depth));
    }
    xr_json_end_object(out->json);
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

static void put_depth_test(const writer *out, const xrast_history_event *event)
{
    xr_json_writer *json = out->json;
    const uint32_t incoming = event->fragment.depth;
    const uint32_t stored = event->fragment.before.depth;
    xr_json_begin_object(json, "depth_test");
    xr_json_put_string(json, "compare", xrast_compare_name(event->step->state.depth.compare));
    xr_json_put_integer(json, "incoming", incoming);
    xr_json_put_integer(json, "stored", stored);
    xr_json_put_double(json, "distance", event->distance);
    xr_json_put_double(json, "stored_distance", event->distance_before);
    xr_json_put_string(json, "nearer",
                       incoming == stored                                               ? "neither"
                       : xrast_depth_is_nearer(&out->history->format, incoming, stored) ? "incoming"
                                                                                        : "stored");
    end_test(json, event->fragment.depth_passes, event->depth_writer);
}

static void put_blend(const writer *out, const xrast_history_event *event)
{
    xr_json_writer *json = out->json;
    const xrast_fragment_event *fragment = &event->fragment;
    xr_json_begin_object(json, "blend");
    xr_json_put_bytes(json, "source", fragment->source, 4);
    xr_json_put_bytes(json, "source_factor", fragment->source_factor, 4);
    xr_json_put_bytes(json, "destination_factor", fragment->destination_factor, 4);
    if (is_half(out)) {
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

static void put_fragment(const writer *out, const xrast_history_event *event)
{
    static const char *const primitives[] = {[1] = "point", "line", "triangle"};
    xr_json_writer *json = out->json;
    const xrast_fragment_event *fragment = &event->fragment;
    xr_json_begin_object(json, NULL);
    put_identity(json, &event->step->draw);
    xr_json_put_string(json, "primitive", primitives[fragment->triangle->corner_count]);
    xr_json_put_integer(json, "triangle", (int64_t)fragment->triangle->index);
    xr_json_put_string(json, "face", fragment->triangle->front_facing ? "front" : "back");
    xr_json_put_integer(json, "sample", fragment->sample);
    xr_json_put_string(json, "outcome", xrast_outcome_name(fragment->outcome));
    if (fragment->outcome != XRAST_OUTCOME_CULLED && fragment->outcome != XRAST_OUTCOME_DISCARDED) {
        if (out->history->format.depth != XRAST_DEPTH_16) {
            put_stencil_test(json, event);
        }
        put_depth_test(out, event);
    }
    if (fragment->outcome == XRAST_OUTCOME_WRITTEN && event->step->state.blend.write_mask) {
        put_blend(out, event);
    }
    put_pixel(out, "before", fragment->before);
    put_pixel(out, "after", fragment->after);
    xr_json_end_object(json);
}

static void put_fragments(const writer *out)
{
    const xrast_history_event *event = NULL;
    xr_json_begin_array(out->json, "fragments");
    for (size_t i = 0; (event = xrast_history_get(out->history, i)); i++) {
        if (!event->step->cleared) {
            put_fragment(out, event);
        }
    }
    xr_json_end_array(out->json);
}

/* The rest. */

/* What only resets a scene's target as its frame begins is no camera's clear, and is left out. */
static void put_clears(const writer *out)
{
    const xrast_history_event *event = NULL;
    int64_t fragments = 0;
    xr_json_begin_array(out->json, "clears");
    for (size_t i = 0; (event = xrast_history_get(out->history, i)); i++) {
        fragments += !event->step->cleared;
        if (event->step->cleared && (event->step->draw.camera_name || !out->history->has_cameras)) {
            xr_json_begin_object(out->json, NULL);
            xr_json_put_integer(out->json, "camera", (int64_t)event->step->draw.camera);
            xr_json_put_integer(out->json, "fragments_before", fragments);
            put_pixel(out, "after", event->fragment.after);
            xr_json_end_object(out->json);
        }
    }
    xr_json_end_array(out->json);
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

static void put_draws(const writer *out)
{
    const xrast_history_step *last = NULL;
    const xrast_history_event *event = NULL;
    xr_json_begin_array(out->json, "draws");
    for (size_t i = 0; (event = xrast_history_get(out->history, i)); i++) {
        if (!event->step->cleared && event->step != last) {
            put_draw(out->json, event->step);
        }
        last = event->step;
    }
    xr_json_end_array(out->json);
}

static void put_samples(const writer *out)
{
    xr_json_begin_array(out->json, "samples");
    for (uint32_t i = 0; i < out->history->format.samples; i++) {
        put_pixel(out, NULL, out->history->samples[i].value);
    }
    xr_json_end_array(out->json);
}

static void put_history(const writer *out)
{
    xr_json_put_integer(out->json, "x", out->history->x);
    xr_json_put_integer(out->json, "y", out->history->y);
    put_fragments(out);
    put_clears(out);
    put_draws(out);
    if (out->history->format.samples > 1) {
        put_samples(out);
    }
    put_pixel(out, "final", out->history->final);
    xr_json_begin_array(out->json, "reads");
    const xrast_history_read *read = NULL;
    for (size_t i = 0; (read = xrast_history_get_read(out->history, i)); i++) {
        xr_json_begin_object(out->json, NULL);
        xr_json_put_integer(out->json, "draw", (int64_t)read->step->draw.number);
        xr_json_put_string(out->json, "texture", read->texture);
        put_history(&(writer){out->json, read->history});
        xr_json_end_object(out->json);
    }
    xr_json_end_array(out->json);
    xr_json_put_string(out->json, "summary", out->history->summary);
}

static void write_document(xr_json_writer *json, const void *history)
{
    xr_json_begin_object(json, NULL);
    put_history(&(writer){json, history});
    xr_json_end_object(json);
}

char *xrast_history_json(const xrast_history *history, xrast_diagnostics *diagnostics)
{
    return xr_require(history, "history", diagnostics)
               ? xr_json_for_caller(write_document, history, diagnostics)
               : NULL;
}
