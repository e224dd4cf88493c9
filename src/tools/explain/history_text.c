/* A pixel's history for people. The report's script (embedded/history.js) words the tests alike. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/utf8.h"
#include "tools/explain/history.h"
#include "tools/replay/steps.h"

enum { ALPHA = 3, LINE_WIDTH = 100 };

typedef struct writer {
    xr_task *task;
    xr_text text;
} writer;

/* Names from the user's files must not steer a terminal. */
static void put_line(writer *out, const char *line)
{
    while (*line) {
        uint32_t code;
        const size_t length = xr_utf8_decode(line, &code);
        const bool harmless = length && code >= ' ' && (code < 0x7F || code >= 0xA0);
        xr_text_add_bytes(out->task, &out->text, harmless ? line : "?", harmless ? length : 1);
        line += length ? length : 1;
    }
    xr_text_add(out->task, &out->text, "\n");
}

#define PUT(out, ...) put_line(out, xr_format((out)->task, __VA_ARGS__))

static const char *number(xr_task *task, double value, int digits)
{
    xr_text text = {0};
    xr_text_add_number(task, &text, value, digits);
    return text.items;
}

static const char *depth_text(xr_task *task, uint32_t depth, double distance)
{
    return isinf(distance) ? xr_format(task, "%u (far)", depth)
                           : xr_format(task, "%u (distance %s)", depth, number(task, distance, 5));
}

static const char *color_text(xr_task *task, const uint8_t color[4])
{
    return xr_format(task, "(%u, %u, %u, %u)", color[0], color[1], color[2], color[3]);
}

static const char *pixel_text(xr_task *task, const xrast_pixel *pixel, double distance)
{
    return xr_format(task, "colour %s, depth %s, stencil %u", color_text(task, pixel->color),
                     depth_text(task, pixel->depth, distance), pixel->stencil);
}

/* The tests. */

static const char *operator_text(xrast_compare compare)
{
    static const char *const operators[] = {"never", "<", "==", "<=", ">", "!=", ">=", "always"};
    return operators[compare];
}

static const char *result_text(bool passes)
{
    return passes ? "pass" : "fail";
}

static void put_stencil_test(writer *out, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    const xrast_stencil_state *stencil = &event->step->state.stencil;
    const xrast_stencil_face *face = fragment->triangle->front_facing ? &stencil->front : &stencil->back;
    PUT(out, "    stencil (%u & %u) %s (%u & %u): %s, against %s", stencil->reference, stencil->read_mask,
        operator_text(face->compare), fragment->before.stencil, stencil->read_mask,
        result_text(fragment->stencil_passes), event->stencil_writer->label);
}

static void put_depth_test(writer *out, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    PUT(out, "    depth %s %s %s: %s%s, against %s", depth_text(out->task, fragment->depth, event->distance),
        operator_text(event->step->state.depth.compare),
        depth_text(out->task, fragment->before.depth, event->distance_before),
        fragment->stencil_passes ? "" : "not run, would ", result_text(fragment->depth_passes),
        event->depth_writer->label);
}

static void put_stencil_operation(writer *out, const xrast_history_event *event)
{
    static const char *const slots[] = {[XRAST_OUTCOME_WRITTEN] = "Pass",
                                        [XRAST_OUTCOME_STENCIL_FAIL] = "Fail",
                                        [XRAST_OUTCOME_DEPTH_FAIL] = "ZFail"};
    const xrast_fragment_event *fragment = &event->fragment;
    const uint8_t mask = event->step->state.stencil.write_mask;
    PUT(out, "    stencil %s %s: %u -> %u%s", slots[fragment->outcome],
        xrast_stencil_op_name(fragment->stencil_op), fragment->before.stencil, fragment->after.stencil,
        mask == UINT8_MAX ? "" : xr_format(out->task, ", through WriteMask %u", mask));
}

/* Blending. Each function takes the colour's three channels, or alpha alone. */

static const char *operand_text(xr_task *task, const uint8_t bytes[4], bool alpha)
{
    return alpha ? xr_format(task, "%u", bytes[ALPHA])
                 : xr_format(task, "(%u, %u, %u)", bytes[0], bytes[1], bytes[2]);
}

static const char *term_text(xr_task *task, const char *operand, const uint8_t factor[4], bool alpha)
{
    const bool one_number = !alpha && factor[0] == factor[1] && factor[1] == factor[2];
    return xr_format(task, "%s * %s/255", operand,
                     one_number ? xr_format(task, "%u", factor[0]) : operand_text(task, factor, alpha));
}

static const char *equation_text(xr_task *task, const xrast_history_event *event, bool alpha)
{
    const xrast_fragment_event *fragment = &event->fragment;
    const xrast_blend_state *blend = &event->step->state.blend;
    const char *source = operand_text(task, fragment->source, alpha);
    const char *stored = xr_format(task, "%s%s", blend->srgb && !alpha ? "linear" : "",
                                   operand_text(task, fragment->before.color, alpha));
    const char *first = term_text(task, source, fragment->source_factor, alpha);
    const char *second = term_text(task, stored, fragment->destination_factor, alpha);
    switch (alpha ? blend->alpha.op : blend->color.op) {
    case XRAST_BLEND_ADD: return xr_format(task, "%s + %s", first, second);
    case XRAST_BLEND_SUB: return xr_format(task, "%s - %s", first, second);
    case XRAST_BLEND_REV_SUB: return xr_format(task, "%s - %s", second, first);
    case XRAST_BLEND_MIN: return xr_format(task, "min(%s, %s)", source, stored);
    default: return xr_format(task, "max(%s, %s)", source, stored);
    }
}

static void put_equation(writer *out, const xrast_history_event *event, bool alpha)
{
    const xrast_blend_state *blend = &event->step->state.blend;
    const unsigned channels = alpha ? XRAST_CHANNEL_A : XRAST_CHANNEL_ALL - XRAST_CHANNEL_A;
    const unsigned written = blend->write_mask & channels;
    if (written) {
        PUT(out, "    blend %s %s -> %s%s%s", alpha ? "alpha" : "colour",
            equation_text(out->task, event, alpha), blend->srgb && !alpha ? "sRGB " : "",
            operand_text(out->task, event->fragment.after.color, alpha),
            written == channels ? "" : ", through ColorMask");
    }
}

static void put_color(writer *out, const xrast_history_event *event)
{
    const xrast_blend_state *blend = &event->step->state.blend;
    const float *color = event->fragment.shader_color;
    xr_task *task = out->task;
    if (!blend->write_mask) {
        put_line(out, "    ColorMask 0: no colour is written");
        return;
    }
    const bool blended = xr_state_blends(&event->step->state);
    const char *unblended = blend->srgb ? "; blend off, stored as sRGB" : "; blend off";
    PUT(out, "    shader colour %s, from (%s, %s, %s, %s)%s", color_text(task, event->fragment.source),
        number(task, color[0], 3), number(task, color[1], 3), number(task, color[2], 3),
        number(task, color[3], 3), blended ? "" : unblended);
    if (blended) {
        put_equation(out, event, false);
        put_equation(out, event, true);
    }
}

/* Events. */

static bool same_pixel(const xrast_pixel *a, const xrast_pixel *b)
{
    return memcmp(a->color, b->color, sizeof a->color) == 0 && a->depth == b->depth &&
           a->stencil == b->stencil;
}

static void put_buffers(writer *out, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    const char *before = pixel_text(out->task, &fragment->before, event->distance_before);
    if (same_pixel(&fragment->before, &fragment->after)) {
        PUT(out, "    before and after: %s", before);
    } else {
        PUT(out, "    before: %s", before);
        PUT(out, "    after:  %s", pixel_text(out->task, &fragment->after, event->distance_after));
    }
}

static void put_fragment(writer *out, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    PUT(out, "  triangle %zu, %s face: %s", fragment->triangle->index,
        fragment->triangle->front_facing ? "front" : "back", xrast_outcome_name(fragment->outcome));
    if (fragment->outcome == XRAST_OUTCOME_CULLED || fragment->outcome == XRAST_OUTCOME_DISCARDED) {
        return;
    }
    put_stencil_test(out, event);
    put_depth_test(out, event);
    put_stencil_operation(out, event);
    if (fragment->outcome == XRAST_OUTCOME_WRITTEN) {
        put_color(out, event);
    }
    put_buffers(out, event);
}

static void put_defaults(writer *out, const xrast_history_step *step)
{
    const char *line = NULL;
    for (const xrast_setting *setting = step->settings; setting < step->settings + step->setting_count;
         setting++) {
        if (!setting->is_default || !xr_setting_matters(step, setting)) {
            continue;
        }
        const char *item = xr_format(out->task, "%s %s", setting->name, setting->value);
        if (line && strlen(line) + strlen(item) > LINE_WIDTH) {
            put_line(out, line);
            line = NULL;
        }
        line =
            line ? xr_format(out->task, "%s; %s", line, item) : xr_format(out->task, "  default: %s", item);
    }
    if (line) {
        put_line(out, line);
    }
}

static void put_draw(writer *out, const xr_history_entry *entry)
{
    const xrast_history_step *step = entry->event.step;
    const xrast_scene_draw *draw = &step->draw;
    PUT(out, "%s, %s, %s", step->label, xr_pass_label(out->task, draw),
        xr_camera_label(out->task, entry->step->camera));
    PUT(out, "  material \"%s\", shader \"%s\"%s", draw->material, draw->shader,
        step->file ? xr_format(out->task, " (%s:%u)", step->file, step->line) : "");
    for (const xrast_setting *setting = step->settings; setting < step->settings + step->setting_count;
         setting++) {
        if (!setting->is_default) {
            PUT(out, "  %s %s (%s)", setting->name, setting->value, setting->origin);
        }
    }
    put_defaults(out, step);
}

static void put_entry(writer *out, const xr_history_entry *entry, bool begins_step)
{
    const xrast_history_event *event = &entry->event;
    if (begins_step) {
        put_line(out, "");
    }
    if (event->step->cleared) {
        put_line(out, xr_clear_title(out->task, entry->step));
        PUT(out, "  after: %s", pixel_text(out->task, &event->fragment.after, event->distance_after));
        return;
    }
    if (begins_step) {
        put_draw(out, entry);
    }
    put_fragment(out, event);
}

const char *xr_history_write_text(xr_task *task, const xrast_history *history, const xr_replay *replay)
{
    xr_task scratch = xr_task_scratch(task);
    writer out = {.task = &scratch};
    const xr_history_entry *entries = history->entries.items;
    const xr_step *depth_writer = xr_replay_writers(replay, history->x, history->y).depth;
    PUT(&out, "pixel (%d, %d) of %dx%d", history->x, history->y, replay->scene->info.width,
        replay->scene->info.height);
    for (size_t i = 0; i < history->entries.count; i++) {
        put_entry(&out, &entries[i], i == 0 || entries[i].step != entries[i - 1].step);
    }
    put_line(&out, "");
    PUT(&out, "final: %s",
        pixel_text(&scratch, &history->final, xr_written_distance(depth_writer, history->final.depth)));
    put_line(&out, history->summary);
    const char *text = xr_string_copy(task, out.text.items);
    xr_arena_destroy(scratch.arena);
    return text;
}
