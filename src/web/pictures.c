/* Paints the three buffers, in the colours of the report. */
#include "web/pictures.h"

#include <math.h>
#include <string.h>

#include "tools/view/palette.h"

/* The depth ramp is fitted to one pixel in SAMPLE_STRIDE. That is prime, so that it does not pick columns. */
enum { RAMP_COLORS = 256, SAMPLE_STRIDE = 61 };

typedef struct rgba {
    uint8_t channels[4];
} rgba;

typedef struct painter {
    xr_task *task;
    const xr_replay *replay;
    xrast_target_desc format;
    size_t count; /* of pixels */
} painter;

static rgba opaque(xr_rgb color)
{
    return (rgba){{(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, UINT8_MAX}};
}

static void *new_pixels(const painter *paint, size_t size)
{
    return xr_alloc_large(paint->task, paint->count * size);
}

static const rgba *paint_color(const painter *paint)
{
    const uint8_t *color = xrast_target_color(paint->replay->picture);
    const rgba black = opaque(XR_NOTHING);
    uint32_t alpha;
    memcpy(&alpha, &black, sizeof alpha);
    rgba *picture = new_pixels(paint, sizeof *picture);
    for (size_t i = 0, count = paint->count; i < count; i++) {
        uint32_t pixel;
        memcpy(&pixel, color + sizeof pixel * i, sizeof pixel);
        pixel |= alpha;
        memcpy(&picture[i], &pixel, sizeof pixel);
    }
    return picture;
}

static const rgba *paint_stencil(const painter *paint)
{
    rgba palette[UINT8_MAX + 1];
    for (size_t value = 0; value < XR_COUNT(palette); value++) {
        palette[value] = opaque(xr_stencil_color((uint8_t)value));
    }
    uint8_t *stencil = new_pixels(paint, sizeof *stencil);
    xrast_target_read_stencil(paint->replay->picture, stencil);
    rgba *picture = new_pixels(paint, sizeof *picture);
    for (size_t i = 0, count = paint->count; i < count; i++) {
        picture[i] = palette[stencil[i]];
    }
    return picture;
}

/* Depth. */

static void decode_view(const painter *paint, const xr_action *writer, const uint32_t *depths,
                        float *distances)
{
    const xrast_target_desc *format = &paint->format;
    const xrast_rect area = writer->command->view->area;
    const int32_t right = area.x + area.width < format->width ? area.x + area.width : format->width;
    const int32_t bottom = area.y + area.height < format->height ? area.y + area.height : format->height;
    const uint32_t cleared = xrast_depth_far(format);
    for (int32_t y = area.y > 0 ? area.y : 0; y < bottom; y++) {
        for (int32_t x = area.x > 0 ? area.x : 0; x < right; x++) {
            const size_t i = (size_t)y * (size_t)format->width + (size_t)x;
            if (depths[i] != cleared) {
                distances[i] = (float)xr_eye_distance(writer, x, y, xr_depth_from_near(format, depths[i]));
            }
        }
    }
}

/* Only a trace knows which draw wrote a pixel's depth. This takes it for the last camera that wrote any depth
 * in a viewport which holds the pixel. */
static const float *find_distances(const painter *paint)
{
    const xr_replay *replay = paint->replay;
    uint32_t *depths = new_pixels(paint, sizeof *depths);
    float *distances = new_pixels(paint, sizeof *distances);
    xrast_target_read_depth(replay->picture, depths);
    for (size_t i = 0, count = paint->count; i < count; i++) {
        distances[i] = INFINITY;
    }
    const xr_camera *decoded = NULL;
    for (const xr_action *action = replay->actions; action < replay->actions + replay->count; action++) {
        const xr_view *view = action->command->view;
        if (xr_is_draw(action->command) && action->state.depth.write && !view->target &&
            view->camera != decoded) {
            decode_view(paint, action, depths, distances);
            decoded = view->camera;
        }
    }
    return distances;
}

static xr_depth_scale fit_scale(const painter *paint, const float *distances)
{
    const size_t count = (paint->count + SAMPLE_STRIDE - 1) / SAMPLE_STRIDE;
    float *samples = XR_NEW_ARRAY(paint->task, float, count);
    for (size_t i = 0; i < count; i++) {
        samples[i] = distances[i * SAMPLE_STRIDE];
    }
    return xr_depth_scale_fit(paint->task, samples, count);
}

/* As xr_depth_color, but with a table for each span between two knots. */
static const rgba *paint_depth(const painter *paint)
{
    const float *distances = find_distances(paint);
    const xr_depth_scale scale = fit_scale(paint, distances);
    const size_t spans = scale.count > 1 ? scale.count - 1 : 1;
    struct span {
        float start, end, steps_per_unit;
        rgba colors[RAMP_COLORS + 1];
    } *const ramp = XR_NEW_ARRAY(paint->task, struct span, spans);
    for (size_t i = 0; i < spans; i++) {
        const double length = scale.count > 1 ? scale.knots[i + 1] - scale.knots[i] : 1;
        ramp[i].start = (float)scale.knots[i];
        ramp[i].end = i + 1 < spans ? (float)scale.knots[i + 1] : INFINITY;
        ramp[i].steps_per_unit = (float)(RAMP_COLORS / length);
        for (size_t step = 0; step <= RAMP_COLORS; step++) {
            const double distance = scale.knots[i] + length * (double)step / RAMP_COLORS;
            ramp[i].colors[step] = opaque(xr_depth_color(&scale, distance));
        }
    }
    rgba *picture = new_pixels(paint, sizeof *picture);
    for (size_t i = 0, count = paint->count; i < count; i++) {
        const float distance = distances[i];
        const struct span *span = ramp;
        while (distance > span->end) {
            span++;
        }
        const float step = (distance - span->start) * span->steps_per_unit;
        picture[i] = distance == INFINITY ? opaque(XR_NOTHING)
                                          : span->colors[step >= RAMP_COLORS ? RAMP_COLORS
                                                         : step > 0          ? (int)step
                                                                             : 0];
    }
    return picture;
}

void xr_paint_pictures(const xr_replay *replay, const uint8_t *pictures[XR_PICTURE_COUNT])
{
    const xrast_target_desc format = xr_replay_format(replay, NULL);
    const painter paint = {replay->task, replay, format, (size_t)format.width * (size_t)format.height};
    pictures[0] = paint_color(&paint)->channels;
    pictures[1] = paint_depth(&paint)->channels;
    pictures[2] = paint_stencil(&paint)->channels;
}
