/* Draws the frames that a scene's expectations speak of, and compares their pixels and counts. */
#include "tools/golden/expect.h"

#include <inttypes.h>
#include <string.h>

#include "base/map.h"
#include "base/text.h"
#include "core/color.h"
#include "tools/output/dump.h"
#include "unity/pipeline/frame.h"

typedef XR_LIST(xrast_scene_draw) draw_list;
typedef XR_LIST(const xr_draw_item *) item_list;

typedef struct judge {
    xr_task *task;
    const char **failures; /* by expectation */
    xrast_scene *scene;
    const xrast_target *target;
} judge;

/* One expectation may be wrong in several buffers, and its message lists them all. */
static void note_failure(const judge *state, const xr_expectation *expectation, const char *fact)
{
    const char **noted = &state->failures[expectation - state->scene->given->expectations.items];
    *noted = *noted ? xr_format(state->task, "%s; %s", *noted, fact) : fact;
}

/* Pixels. */

static void note_wrong_value(const judge *state, const xr_expectation *expectation, xr_plane plane,
                             const char *actual, const char *expected)
{
    xr_task *task = state->task;
    const bool tolerant = expectation->tolerance && plane != XR_PLANE_STENCIL;
    note_failure(
        state, expectation,
        xr_format(task, "the %s at (%d, %d)%s is %s, not %s%s", xr_plane_names[plane], expectation->x,
                  expectation->y,
                  expectation->has_sample ? xr_format(task, ", sample %u,", expectation->sample) : "", actual,
                  tolerant ? xr_format(task, "within %u of ", expectation->tolerance) : "", expected));
}

static void judge_color(const judge *state, const xr_expectation *expectation, const uint8_t *actual)
{
    const uint32_t channels = expectation->buffers & XRAST_BUFFER_COLOR ? expectation->channels : 0;
    bool off = false;
    for (uint32_t i = 0; i < channels; i++) {
        off |= (uint32_t)abs(actual[i] - expectation->pixel.color[i]) > expectation->tolerance;
    }
    if (off) {
        note_wrong_value(state, expectation, XR_PLANE_COLOR, xr_color_text(state->task, actual, channels),
                         xr_color_text(state->task, expectation->pixel.color, channels));
    }
}

/* A half has a sign bit and a magnitude. As signed integers, neighbouring halves are one apart and the two
 * zeros are the same. */
static int32_t half_order(uint16_t half)
{
    return half & 0x8000 ? -(half & 0x7FFF) : half;
}

/* The expected number is rounded toward zero, as a shader's output is when it is stored. */
static void judge_halves(const judge *state, const xr_expectation *expectation, const uint16_t *actual)
{
    const uint32_t channels = expectation->half_channels;
    uint16_t expected[4];
    bool off = false;
    for (uint32_t i = 0; i < channels; i++) {
        expected[i] = xr_half_toward_zero((float)expectation->half_color[i]);
        off |= (uint32_t)abs(half_order(actual[i]) - half_order(expected[i])) > expectation->tolerance;
    }
    if (off) {
        note_wrong_value(state, expectation, XR_PLANE_HALF, xr_halves_text(state->task, actual, channels),
                         xr_halves_text(state->task, expected, channels));
    }
}

/* The tolerance counts steps of the stored number. That serves floats too, since their bits rise with them
 * while none is negative. */
static void judge_depth(const judge *state, const xr_expectation *expectation, uint32_t actual)
{
    const xrast_target_desc format = xrast_target_describe(state->target);
    const uint32_t expected = expectation->depth_is_number
                                  ? xrast_depth_from_number(&format, (float)expectation->depth_number)
                                  : expectation->pixel.depth;
    const bool as_float = expectation->depth_is_number && format.depth == XRAST_DEPTH_FLOAT_STENCIL_8;
    if (expectation->buffers & XRAST_BUFFER_DEPTH &&
        (actual > expected ? actual - expected : expected - actual) > expectation->tolerance) {
        note_wrong_value(state, expectation, XR_PLANE_DEPTH, xr_depth_text(state->task, actual, as_float),
                         xr_depth_text(state->task, expected, as_float));
    }
}

static void judge_pixel(const judge *state, const xr_expectation *expectation)
{
    const int32_t x = expectation->x, y = expectation->y;
    const uint32_t samples = xrast_target_describe(state->target).samples;
    if (expectation->has_sample && expectation->sample >= samples) {
        xr_fail(state->task, expectation->place, "out-of-range",
                "there is no sample %u, since the picture is drawn with %u", expectation->sample, samples);
    }
    const xrast_pixel actual = expectation->has_sample
                                   ? xrast_target_sample(state->target, x, y, expectation->sample)
                                   : xrast_target_pixel(state->target, x, y);
    judge_color(state, expectation, actual.color);
    judge_halves(state, expectation, actual.half);
    judge_depth(state, expectation, actual.depth);
    if (expectation->buffers & XRAST_BUFFER_STENCIL && actual.stencil != expectation->pixel.stencil) {
        note_wrong_value(state, expectation, XR_PLANE_STENCIL, xr_format(state->task, "%d", actual.stencil),
                         xr_format(state->task, "%d", expectation->pixel.stencil));
    }
}

/* Counts. */

/* The engine's own draws, such as those into a shadow map, are left out of an object's count. */
static bool is_counted(xrast_draw_role role)
{
    return role == XRAST_ROLE_OBJECT || role == XRAST_ROLE_REDRAW;
}

static xr_map draws_by_object(xr_task *task, const xrast_scene *scene)
{
    xr_map objects = {0};
    for (size_t number = 1; number <= xrast_scene_draw_count(scene); number++) {
        const xrast_scene_draw draw = xrast_scene_get_draw(scene, number);
        if (is_counted(draw.role)) {
            draw_list *list = xr_map_slot_name(task, &objects, draw.object, sizeof *list);
            XR_PUSH(task, *list, draw);
        }
    }
    return objects;
}

static bool is_meant(const xr_expectation *expectation, const xr_shading *shading)
{
    return !expectation->pass || xr_pass_is_named(shading->pass, shading->pass_index, expectation->pass);
}

static const char *range_text(xr_task *task, const xr_expectation *expectation)
{
    if (expectation->least == expectation->most) {
        return xr_format(task, "%" PRIu64, expectation->least);
    }
    return expectation->most == UINT64_MAX
               ? xr_format(task, "at least %" PRIu64, expectation->least)
               : xr_format(task, "from %" PRIu64 " to %" PRIu64, expectation->least, expectation->most);
}

static void judge_count(const judge *state, const xr_expectation *expectation, const draw_list *draws)
{
    xr_task *task = state->task;
    const xr_frame *frame = state->scene->frame;
    uint64_t written = 0;
    for (size_t i = 0; draws && i < draws->count; i++) {
        const xrast_scene_draw *draw = &draws->items[i];
        if (is_meant(expectation, xr_frame_draw(frame, draw->number)->draw.shading) &&
            (!expectation->camera || expectation->camera->index == draw->camera)) {
            written += draw->stats.fragments_written;
        }
    }
    if (written < expectation->least || written > expectation->most) {
        note_failure(state, expectation,
                     xr_format(task, "\"%s\"%s wrote %" PRIu64 " pixels, not %s", expectation->object,
                               expectation->pass ? xr_format(task, " pass %s", expectation->pass) : "",
                               written, range_text(task, expectation)));
    }
}

/* A count of a pass that does not exist would be 0 for ever, and prove nothing. */

/* Every object that has a mesh gets a list, even if no camera draws it, so that a missing list means a
 * missing mesh. */
static xr_map items_by_object(xr_task *task, const xrast_scene *scene)
{
    xr_map objects = {0};
    for (size_t i = 0; i < scene->parts.count; i++) {
        xr_map_slot_name(task, &objects, scene->parts.items[i].object->name, sizeof(item_list));
    }
    for (const xr_camera *camera = scene->cameras.items; camera < scene->cameras.items + scene->cameras.count;
         camera++) {
        for (size_t i = 0; i < camera->render_passes.count; i++) {
            const xr_render_pass *render_pass = camera->render_passes.items[i];
            for (size_t item = 0; is_counted(render_pass->role) && item < render_pass->items.count; item++) {
                item_list *list = xr_map_slot_name(
                    task, &objects, render_pass->items.items[item].part->object->name, sizeof *list);
                XR_PUSH(task, *list, &render_pass->items.items[item]);
            }
        }
    }
    return objects;
}

static void require_pass(xr_task *task, const xr_expectation *expectation, const item_list *items)
{
    if (!items) {
        xr_fail(task, expectation->place, "unknown-pass", "\"%s\" has no mesh, so it has no pass to count",
                expectation->object);
    }
    for (size_t i = 0; i < items->count; i++) {
        const xr_pass_list *passes = items->items[i]->passes;
        for (size_t shading = 0; shading < passes->shading_count; shading++) {
            if (is_meant(expectation, &passes->shadings[shading])) {
                return;
            }
        }
    }
    if (expectation->pass) {
        xr_fail(task, expectation->place, "unknown-pass",
                "no camera draws \"%s\" with a pass \"%s\"; render --stats lists the passes",
                expectation->object, expectation->pass);
    }
}

/* Frames. Each time that the expectations name is drawn once, and the caller's own time last, so that the
 * target is left with that frame. */

typedef struct timed {
    const xr_expectation *expectation;
    double time;
    bool last; /* It is for the time that the caller wants to be left with. */
} timed;

static int by_time(const void *first, const void *second)
{
    const timed *a = first, *b = second;
    if (a->last != b->last) {
        return a->last - b->last;
    }
    return a->time != b->time ? XR_ORDER(a->time, b->time) : XR_ORDER(a->expectation, b->expectation);
}

static timed *order_by_time(xr_task *task, const xrast_scene *scene, double last_time)
{
    const xr_map items = items_by_object(task, scene);
    timed *order = XR_NEW_ARRAY(task, timed, scene->given->expectations.count);
    for (size_t i = 0; i < scene->given->expectations.count; i++) {
        const xr_expectation *expectation = &scene->given->expectations.items[i];
        const double time = expectation->has_time ? expectation->time : last_time;
        order[i] = (timed){expectation, time, time == last_time};
        if (expectation->kind == XR_EXPECT_WRITTEN) {
            require_pass(task, expectation, xr_map_get_name(&items, expectation->object));
        }
    }
    qsort(order, scene->given->expectations.count, sizeof *order, by_time);
    return order;
}

const char *const *xr_judge_expectations(xr_task *task, xrast_scene *scene, xrast_context *context,
                                         xrast_target *target, xrast_render_desc render)
{
    const size_t count = scene->given->expectations.count;
    const judge state = {task, XR_NEW_ARRAY(task, const char *, count), scene, target};
    const timed *order = count ? order_by_time(task, scene, render.time) : NULL;
    for (size_t i = 0; i < count;) {
        xrast_render_desc counted = render;
        counted.time = order[i].time;
        counted.stats = true;
        xr_abandon_unless(task, xrast_scene_render(scene, context, target, &counted, task->diagnostics));
        xr_task scratch = xr_task_scratch(task);
        const xr_map draws = draws_by_object(&scratch, scene);
        for (; i < count && order[i].time == counted.time; i++) {
            const xr_expectation *expectation = order[i].expectation;
            if (expectation->kind == XR_EXPECT_PIXEL) {
                judge_pixel(&state, expectation);
            } else {
                judge_count(&state, expectation, xr_map_get_name(&draws, expectation->object));
            }
        }
        xr_arena_destroy(scratch.arena);
    }
    if (count == 0 || !order[count - 1].last) {
        xr_abandon_unless(task, xrast_scene_render(scene, context, target, &render, task->diagnostics));
    }
    return state.failures;
}
