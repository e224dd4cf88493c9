/* Paints colour, depth and stencil straight from the buffers, in the colours of the report. This is quick
 * enough to follow a drag, which the report's record of every fragment is not. */
#include <math.h>
#include <string.h>

#include "tools/view/palette.h"
#include "web/engine.h"

enum { SPAN_STEPS = 64, SCALE_SAMPLES = 1000 };

typedef struct rgba {
    uint8_t channels[4];
} rgba;

/* The pixels that the pictures of depth and stencil take, in row order. */
typedef struct grid {
    int32_t step, width, height;
    size_t count;
    uint32_t *depths;
    uint8_t *stencils;
} grid;

static rgba opaque(xr_rgb color)
{
    return (rgba){{(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, UINT8_MAX}};
}

static xr_image new_picture(xr_task *task, int32_t width, int32_t height)
{
    return (xr_image){width, height, false,
                      xr_alloc_large(task, (size_t)width * (size_t)height * sizeof(rgba))};
}

/* Sets alpha to 255 a whole pixel at a time. Opaque black has only the bits of alpha, whatever the byte
 * order. */
static xr_image paint_color(xr_task *task, const xrast_target *target)
{
    const xr_image picture = new_picture(task, xrast_target_width(target), xrast_target_height(target));
    const uint8_t *color = xrast_target_color(target);
    const rgba black = opaque(XR_NOTHING);
    uint32_t alpha;
    memcpy(&alpha, &black, sizeof alpha);
    const size_t size = (size_t)picture.width * (size_t)picture.height * sizeof(rgba);
    for (size_t offset = 0; offset < size; offset += sizeof(rgba)) {
        uint32_t pixel;
        memcpy(&pixel, color + offset, sizeof pixel);
        pixel |= alpha;
        memcpy(picture.pixels + offset, &pixel, sizeof pixel);
    }
    return picture;
}

static grid read_grid(xr_task *task, const xrast_target *target, int32_t step)
{
    grid taken = {step, .width = (xrast_target_width(target) + step - 1) / step,
                  .height = (xrast_target_height(target) + step - 1) / step};
    taken.depths = XR_NEW_ARRAY(task, uint32_t, (size_t)taken.width * (size_t)taken.height);
    taken.stencils = XR_NEW_ARRAY(task, uint8_t, (size_t)taken.width * (size_t)taken.height);
    for (int32_t row = 0; row < taken.height; row++) {
        for (int32_t column = 0; column < taken.width; column++, taken.count++) {
            const xrast_pixel pixel = xrast_target_pixel(target, column * step, row * step);
            taken.depths[taken.count] = pixel.depth;
            taken.stencils[taken.count] = pixel.stencil;
        }
    }
    return taken;
}

static xr_image paint_stencil(xr_task *task, const grid *taken)
{
    rgba palette[UINT8_MAX + 1];
    for (size_t value = 0; value < XR_COUNT(palette); value++) {
        palette[value] = opaque(xr_stencil_color((uint8_t)value));
    }
    const xr_image picture = new_picture(task, taken->width, taken->height);
    for (size_t i = 0; i < taken->count; i++) {
        memcpy(picture.pixels + i * sizeof(rgba), &palette[taken->stencils[i]], sizeof(rgba));
    }
    return picture;
}

/* Depth. */

/* Turns the stored depths in one camera's viewport into distances from its eye. Cleared pixels keep what they
 * had. */
static void decode_view(const xrast_target_desc *format, const xr_action *writer, const grid *taken,
                        float *distances)
{
    const xrast_rect viewport = writer->command->view->area;
    const uint32_t cleared = xrast_depth_far(format);
    size_t i = 0;
    for (int32_t y = 0; y < format->height; y += taken->step) {
        for (int32_t x = 0; x < format->width; x += taken->step, i++) {
            if (taken->depths[i] != cleared && xr_rect_holds(viewport, x, y)) {
                const double depth = xr_depth_from_near(format, taken->depths[i]);
                distances[i] = (float)xr_eye_distance(writer, x, y, depth);
            }
        }
    }
}

/* Only a trace knows which draw wrote a pixel's depth. This takes it for the last camera that wrote any depth
 * in a viewport which holds the pixel. */
static const float *find_distances(const xr_replay *replay, const grid *taken)
{
    const xrast_target_desc format = xr_replay_format(replay, NULL);
    float *distances = XR_NEW_ARRAY(replay->task, float, taken->count);
    for (size_t i = 0; i < taken->count; i++) {
        distances[i] = INFINITY;
    }
    const xr_camera *decoded = NULL;
    for (const xr_action *action = replay->actions; action < replay->actions + replay->count; action++) {
        const xr_view *view = action->command->view;
        if (xr_is_draw(action->command) && action->state.depth.write && !view->target &&
            view->camera != decoded) {
            decode_view(&format, action, taken, distances);
            decoded = view->camera;
        }
    }
    return distances;
}

/* Sorting every distance would take longer than drawing the frame, so the scale is fitted to a sample. Its
 * stride is odd, since one that divides an even width would meet the same few columns in every row. */
static xr_depth_scale fit_scale(xr_task *task, const float *distances, size_t count)
{
    const size_t stride = count / SCALE_SAMPLES | 1;
    XR_LIST(float) samples = {0};
    for (size_t i = 0; i < count; i += stride) {
        XR_PUSH(task, samples, distances[i]);
    }
    return xr_depth_scale_fit(task, samples.items, samples.count);
}

/* The scale maps distance to colour through a few knots (palette.h). A span is a table of the colours between
 * two of them. */
typedef struct span {
    float start, end, steps_per_unit;
    rgba colors[SPAN_STEPS + 1];
} span;

/* Looking a colour up is much quicker than working it out for each pixel. The last span has no end, so that
 * the search for a distance always stops. */
static const span *tabulate_scale(xr_task *task, const xr_depth_scale *scale)
{
    const size_t count = scale->count > 1 ? scale->count - 1 : 1;
    span *spans = XR_NEW_ARRAY(task, span, count);
    for (size_t i = 0; i < count; i++) {
        const double length = scale->count > 1 ? scale->knots[i + 1] - scale->knots[i] : 1;
        spans[i].start = (float)scale->knots[i];
        spans[i].end = i + 1 < count ? (float)scale->knots[i + 1] : INFINITY;
        spans[i].steps_per_unit = (float)(SPAN_STEPS / length);
        for (size_t step = 0; step <= SPAN_STEPS; step++) {
            const double distance = scale->knots[i] + length * (double)step / SPAN_STEPS;
            spans[i].colors[step] = opaque(xr_depth_color(scale, distance));
        }
    }
    return spans;
}

static rgba depth_color(const span *spans, float distance)
{
    if (!isfinite(distance)) {
        return opaque(XR_NOTHING);
    }
    while (distance > spans->end) {
        spans++;
    }
    const float step = (distance - spans->start) * spans->steps_per_unit;
    if (step >= SPAN_STEPS) {
        return spans->colors[SPAN_STEPS];
    }
    return spans->colors[step > 0 ? (int)step : 0];
}

static xr_image paint_depth(const xr_replay *replay, const grid *taken)
{
    const float *distances = find_distances(replay, taken);
    const xr_depth_scale scale = fit_scale(replay->task, distances, taken->count);
    const span *spans = tabulate_scale(replay->task, &scale);
    const xr_image picture = new_picture(replay->task, taken->width, taken->height);
    for (size_t i = 0; i < taken->count; i++) {
        const rgba color = depth_color(spans, distances[i]);
        memcpy(picture.pixels + i * sizeof color, &color, sizeof color);
    }
    return picture;
}

void xr_paint_pictures(const xr_replay *replay, int32_t step, xr_image pictures[XR_PICTURE_COUNT])
{
    const grid taken = read_grid(replay->task, replay->picture, step);
    pictures[0] = paint_color(replay->task, replay->picture);
    pictures[1] = paint_depth(replay, &taken);
    pictures[2] = paint_stencil(replay->task, &taken);
}
