/* A pixel's history for people. The report's script (embedded/history.js) words the tests alike, and
 * tests/tools/browser.js holds the two together. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "tools/explain/explain.h"

enum { ALPHA = 3, LINE_WIDTH = 100 };

typedef struct writer {
    xr_task *task;
    const xrast_history *history;
    xr_text text;
} writer;

/* Names from the user's files must not steer a terminal. */
static void put_line(writer *out, const char *line)
{
    xr_text_format(out->task, &out->text, "%s\n", xr_printable(out->task, line));
}

#define PUT(out, ...) put_line(out, xr_format((out)->task, __VA_ARGS__))

/* Values. */

static bool is_half(const writer *out)
{
    return out->history->format.color == XRAST_COLOR_RGBA16F;
}

/* An infinite distance is mostly that of a clear. A recorded frame may clear to another depth than the far
 * one. */
static const char *depth_text(const writer *out, uint32_t depth, double distance)
{
    const xrast_target_desc *format = &out->history->format;
    const char *stored = xr_number_text(
        out->task,
        format->depth == XRAST_DEPTH_FLOAT_STENCIL_8 ? xrast_depth_to_number(format, depth) : depth, 9);
    if (isinf(distance)) {
        return xr_format(out->task, "%s (%s)", stored, depth == xrast_depth_far(format) ? "far" : "cleared");
    }
    return xr_format(out->task, "%s (%s %s)", stored, out->history->has_cameras ? "distance" : "z",
                     xr_number_text(out->task, distance, 5));
}

/* Four channels: bytes, or on a half-float target the numbers that the halves stand for. */
typedef struct channels {
    double values[4];
} channels;

static channels channels_of(const writer *out, const uint8_t bytes[4], const float numbers[4])
{
    channels result;
    for (int i = 0; i < 4; i++) {
        result.values[i] = is_half(out) ? (double)numbers[i] : bytes[i];
    }
    return result;
}

static channels color_of(const writer *out, const xrast_pixel *pixel)
{
    float numbers[4];
    for (int i = 0; i < 4; i++) {
        numbers[i] = xrast_half_to_float(pixel->half[i]);
    }
    return channels_of(out, pixel->color, numbers);
}

/* One channel as a number, or several in brackets. */
static const char *tuple(const writer *out, channels color, int first, int count, int digits)
{
    xr_text text = {0};
    for (int i = first; i < first + count; i++) {
        xr_text_add(out->task, &text, i > first ? ", " : "");
        xr_text_add_number(out->task, &text, color.values[i], digits);
    }
    return count == 1 ? text.items : xr_format(out->task, "(%s)", text.items);
}

static const char *pixel_text(const writer *out, const xrast_pixel *pixel, double distance)
{
    const xrast_target_desc *format = &out->history->format;
    const char *color = xr_format(out->task, "colour %s, ", tuple(out, color_of(out, pixel), 0, 4, 5));
    return xr_format(out->task, "%sdepth %s%s", format->color == XRAST_COLOR_NONE ? "" : color,
                     depth_text(out, pixel->depth, distance),
                     format->depth == XRAST_DEPTH_16 ? ""
                                                     : xr_format(out->task, ", stencil %u", pixel->stencil));
}

/* The tests. */

/* The index is an xrast_compare. */
static const char *const operators[] = {"never", "<", "==", "<=", ">", "!=", ">=", "always"};

static void put_stencil_test(writer *out, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    const xrast_stencil_state *stencil = &event->step->state.stencil;
    const xrast_stencil_face *face = fragment->triangle->front_facing ? &stencil->front : &stencil->back;
    PUT(out, "    stencil (%u & %u) %s (%u & %u): %s, against %s", stencil->reference, stencil->read_mask,
        operators[face->compare], fragment->before.stencil, stencil->read_mask,
        fragment->stencil_passes ? "pass" : "fail", event->stencil_writer->label);
}

/* Under reversed Z the nearer number is the greater, so an operator would contradict the shader's ZTest. */
static const char *comparison_text(const writer *out, const xrast_history_event *event)
{
    const xrast_target_desc *format = &out->history->format;
    const uint32_t stored = event->fragment.before.depth;
    const xrast_compare compare = event->step->state.depth.compare;
    const char *other = depth_text(out, stored, event->distance_before);
    if (!format->reversed_z) {
        return xr_format(out->task, "%s %s", operators[compare], other);
    }
    const char *side = event->fragment.depth == stored                                ? "level with"
                       : xrast_depth_is_nearer(format, event->fragment.depth, stored) ? "nearer than"
                                                                                      : "farther than";
    return xr_format(out->task, "is %s %s, and ZTest is %s", side, other, xrast_compare_name(compare));
}

/* The depth test is not run after the stencil test has failed, but what it would have said is worth
 * knowing. */
static void put_depth_test(writer *out, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    PUT(out, "    depth %s %s: %s%s, against %s", depth_text(out, fragment->depth, event->distance),
        comparison_text(out, event), fragment->stencil_passes ? "" : "not run, would ",
        fragment->depth_passes ? "pass" : "fail", event->depth_writer->label);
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

static void put_tests(writer *out, const xrast_history_event *event)
{
    const bool has_stencil = out->history->format.depth != XRAST_DEPTH_16;
    if (has_stencil) {
        put_stencil_test(out, event);
    } else if (xr_state_uses_stencil(&event->step->state)) {
        put_line(out, "    stencil is ignored: the target has no stencil buffer");
    }
    put_depth_test(out, event);
    if (has_stencil) {
        put_stencil_operation(out, event);
    }
}

/* Blending. Each function takes the colour's three channels, or alpha alone. */

static const char *operand_text(const writer *out, channels color, bool alpha)
{
    return tuple(out, color, alpha ? ALPHA : 0, alpha ? 1 : 3, 5);
}

/* An operand times its factor. A factor that is the same for red, green and blue is written once, and one of
 * bytes is a fraction of 255. */
static const char *term_text(const writer *out, const char *operand, channels factor, bool alpha)
{
    const bool one_number =
        !alpha && factor.values[0] == factor.values[1] && factor.values[1] == factor.values[2];
    return xr_format(out->task, "%s * %s%s", operand,
                     one_number ? tuple(out, factor, 0, 1, 5) : operand_text(out, factor, alpha),
                     is_half(out) ? "" : "/255");
}

static bool is_srgb(const writer *out, const xrast_history_event *event)
{
    const xrast_color_format format = out->history->format.color;
    return format == XRAST_COLOR_SRGB8_A8 || (format == XRAST_COLOR_RGBA8 && event->step->state.blend.srgb);
}

/* An sRGB target blends in linear light. The bytes that are shown are still encoded, so "linear" marks those
 * that are decoded first. Alpha is never encoded. */
static const char *equation_text(const writer *out, const xrast_history_event *event, bool alpha)
{
    xr_task *task = out->task;
    const xrast_fragment_event *fragment = &event->fragment;
    const xrast_blend_state *blend = &event->step->state.blend;
    const char *decoded = is_srgb(out, event) && !alpha ? "linear" : "";
    const char *source =
        xr_format(task, "%s%s", decoded,
                  operand_text(out, channels_of(out, fragment->source, fragment->blend.source), alpha));
    const char *stored =
        xr_format(task, "%s%s", decoded, operand_text(out, color_of(out, &fragment->before), alpha));
    const char *first = term_text(
        out, source, channels_of(out, fragment->source_factor, fragment->blend.source_factor), alpha);
    const char *second =
        term_text(out, stored,
                  channels_of(out, fragment->destination_factor, fragment->blend.destination_factor), alpha);
    switch (alpha ? blend->alpha.op : blend->color.op) {
    case XRAST_BLEND_ADD: break;
    case XRAST_BLEND_SUB: return xr_format(task, "%s - %s", first, second);
    case XRAST_BLEND_REV_SUB: return xr_format(task, "%s - %s", second, first);
    case XRAST_BLEND_MIN: return xr_format(task, "min(%s, %s)", source, stored);
    case XRAST_BLEND_MAX: return xr_format(task, "max(%s, %s)", source, stored);
    }
    return xr_format(task, "%s + %s", first, second);
}

static void put_equation(writer *out, const xrast_history_event *event, bool alpha)
{
    const unsigned wanted = alpha ? XRAST_CHANNEL_A : XRAST_CHANNEL_ALL - XRAST_CHANNEL_A;
    const unsigned written = event->step->state.blend.write_mask & wanted;
    if (written) {
        PUT(out, "    blend %s %s -> %s%s%s", alpha ? "alpha" : "colour", equation_text(out, event, alpha),
            is_srgb(out, event) && !alpha ? "sRGB " : "",
            operand_text(out, color_of(out, &event->fragment.after), alpha),
            written == wanted ? "" : ", through ColorMask");
    }
}

static void put_color(writer *out, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    const float *shaded = fragment->shader_color;
    if (!event->step->state.blend.write_mask) {
        put_line(out, "    ColorMask 0: no colour is written");
        return;
    }
    const bool blended = xr_state_blends(&event->step->state);
    const char *unblended = is_srgb(out, event) ? "; blend off, stored as sRGB" : "; blend off";
    PUT(out, "    shader colour %s, from %s%s",
        tuple(out, channels_of(out, fragment->source, fragment->blend.source), 0, 4, 5),
        tuple(out, (channels){{shaded[0], shaded[1], shaded[2], shaded[3]}}, 0, 4, is_half(out) ? 6 : 3),
        blended ? "" : unblended);
    if (blended) {
        put_equation(out, event, false);
        put_equation(out, event, true);
    }
}

/* Events. */

static void put_buffers(writer *out, const xrast_history_event *event)
{
    const char *before = pixel_text(out, &event->fragment.before, event->distance_before);
    const char *after = pixel_text(out, &event->fragment.after, event->distance_after);
    if (strcmp(before, after) == 0) {
        PUT(out, "    before and after: %s", before);
    } else {
        PUT(out, "    before: %s", before);
        PUT(out, "    after:  %s", after);
    }
}

static const char *primitive_text(const writer *out, const xrast_triangle_event *primitive)
{
    const char *instance =
        primitive->instance ? xr_format(out->task, " of instance %u", primitive->instance) : "";
    if (primitive->corner_count < 3) {
        return xr_format(out->task, "%s %zu%s", primitive->corner_count == 1 ? "point" : "line",
                         primitive->index, instance);
    }
    return xr_format(out->task, "triangle %zu%s, %s face", primitive->index, instance,
                     primitive->front_facing ? "front" : "back");
}

static void put_fragment(writer *out, const xrast_history_event *event)
{
    const xrast_fragment_event *fragment = &event->fragment;
    PUT(out, "  %s%s: %s%s", primitive_text(out, fragment->triangle),
        out->history->format.samples > 1 ? xr_format(out->task, ", sample %u", fragment->sample) : "",
        xrast_outcome_name(fragment->outcome), fragment->masked ? " by its coverage mask" : "");
    if (fragment->outcome == XRAST_OUTCOME_CULLED || fragment->outcome == XRAST_OUTCOME_DISCARDED) {
        return;
    }
    put_tests(out, event);
    if (fragment->outcome == XRAST_OUTCOME_WRITTEN && out->history->format.color != XRAST_COLOR_NONE) {
        put_color(out, event);
    }
    put_buffers(out, event);
}

/* Each setting that was given has a line of its own, and the defaults share as few as hold them. */
static void put_state(writer *out, const xrast_history_step *step)
{
    if (out->history->has_cameras) {
        PUT(out, "  material \"%s\", shader \"%s\"%s", step->draw.material, step->draw.shader,
            step->file ? xr_format(out->task, " (%s:%u)", step->file, step->line) : "");
    }
    xr_text defaults = {0};
    size_t line_start = 0;
    for (size_t i = 0; i < step->setting_count; i++) {
        const xrast_setting *setting = &step->settings[i];
        const char *item = xr_format(out->task, "%s %s", setting->name, setting->value);
        if (!setting->is_default) {
            PUT(out, "  %s (%s)", item, setting->origin);
        } else if (xr_setting_matters(step, setting)) {
            if (defaults.count > 0 && defaults.count - line_start + strlen(item) > LINE_WIDTH) {
                xr_text_add(out->task, &defaults, "\n");
                line_start = defaults.count;
            }
            xr_text_format(out->task, &defaults, "%s%s",
                           defaults.count > line_start ? "; " : "  default: ", item);
        }
    }
    if (defaults.count > 0) {
        xr_text_format(out->task, &out->text, "%s\n", defaults.items);
    }
}

static void put_entry(writer *out, const xr_history_entry *entry, bool begins_step)
{
    const xrast_history_event *event = &entry->event;
    if (begins_step) {
        put_line(out, "");
        put_line(out, entry->heading);
    }
    if (event->step->cleared) {
        PUT(out, "  after: %s", pixel_text(out, &event->fragment.after, event->distance_after));
        return;
    }
    if (begins_step) {
        put_state(out, event->step);
    }
    put_fragment(out, event);
}

static void put_resolve(writer *out)
{
    const xrast_history *history = out->history;
    const uint32_t count = history->format.samples;
    for (uint32_t i = 0; i < count; i++) {
        const xrast_sample_offset at = xrast_sample_position(count, i);
        PUT(out, "sample %u, at (%d, %d)/16: %s", i, at.x, at.y,
            pixel_text(out, &history->samples[i].value, history->samples[i].distance));
    }
    PUT(out, "resolve: the mean of the %u colours%s, with the depth and stencil of sample %u", count,
        history->format.color == XRAST_COLOR_SRGB8_A8 ? " in linear light" : "", xrast_shown_sample(count));
}

/* The texel's own history, set in from the margin. */
static void put_read(writer *out, const xrast_history_read *read)
{
    put_line(out, "");
    PUT(out, "%s read the texture \"%s\", from this pixel:", read->step->label, read->texture);
    for (const char *line = read->history->text; *line; line += strcspn(line, "\n") + 1) {
        PUT(out, "  |%s%.*s", *line == '\n' ? "" : " ", (int)strcspn(line, "\n"), line);
    }
}

const char *xr_history_write_text(xr_task *task, const xrast_history *history)
{
    xr_task scratch = xr_task_scratch(task);
    writer out = {.task = &scratch, .history = history};
    const xrast_target_desc *format = &history->format;
    const xr_history_entry *entries = history->entries.items;
    PUT(&out, "pixel (%d, %d) of %dx%d%s", history->x, history->y, format->width, format->height,
        xr_format_remark(&scratch, format));
    for (size_t i = 0; i < history->entries.count; i++) {
        put_entry(&out, &entries[i], i == 0 || entries[i].event.step != entries[i - 1].event.step);
    }
    put_line(&out, "");
    if (format->samples > 1) {
        put_resolve(&out);
    }
    PUT(&out, "final: %s",
        pixel_text(&out, &history->final, history->samples[xrast_shown_sample(format->samples)].distance));
    for (size_t i = 0; i < history->reads.count; i++) {
        put_read(&out, &history->reads.items[i]);
    }
    xr_text_add(&scratch, &out.text, history->reads.count > 0 ? "\n" : "");
    put_line(&out, history->summary);
    const char *text = xr_string_copy(task, out.text.items);
    xr_arena_destroy(scratch.arena);
    return text;
}
