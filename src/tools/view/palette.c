/* Chooses colours, and fits the ramp of depth to the distances that a frame has. */
#include "tools/view/palette.h"

#include <math.h>

/* Quartiles nearer each other than this share of their size count as one, so that rounding gets no colours.
 */
#define LEAST_GAP 0.004

static xr_rgb mix(xr_rgb from, xr_rgb to, double share)
{
    xr_rgb result = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double first = from >> shift & 0xFF;
        result |= (xr_rgb)(first + share * ((to >> shift & 0xFF) - first) + 0.5) << shift;
    }
    return result;
}

/* The hues come round every 11 colours, each time in another of 24 shades, which makes 264 in all. */
xr_rgb xr_category_color(size_t index)
{
    static const xr_rgb hues[] = {0xF5A623, 0x4DB8FF, 0x3ECF8E, 0xF06595, 0xF7E967, 0x9B7BFF,
                                  0xE8553D, 0x38D9D0, 0xC9CED9, 0xA3CC3D, 0x4A6FF0};
    enum { SHADES = 24, STRIDE = 11 }; /* The stride visits every shade, far from the last. */
    const size_t shade = index / XR_COUNT(hues) * STRIDE % SHADES;
    return mix(hues[index % XR_COUNT(hues)], XR_NOTHING, 0.7 * (double)shade / SHADES);
}

xr_rgb xr_dimmed(xr_rgb color, double amount)
{
    return mix(color, XR_NOTHING, amount);
}

xr_rgb xr_ramp_color(double position)
{
    static const xr_rgb stops[] = {0xFFF6D0, 0xA5DE9A, 0x3FB0AC, 0x3468A8, 0x2E2560};
    enum { SPANS = XR_COUNT(stops) - 1 };
    const double along = fmin(fmax(position, 0), 1) * SPANS;
    const size_t stop = (size_t)fmin(along, SPANS - 1);
    return mix(stops[stop], stops[stop + 1], along - (double)stop);
}

static int by_value(const void *first, const void *second)
{
    return XR_ORDER(*(const float *)first, *(const float *)second);
}

xr_depth_scale xr_depth_scale_fit(xr_task *task, const float *distances, size_t count)
{
    enum { MOST_SAMPLES = 1 << 16 };
    /* The quartiles come from a sample, since sorting every pixel would be slow. The ends are exact. */
    const size_t stride = count / MOST_SAMPLES | 1;
    XR_LIST(float) samples = {0};
    float least = INFINITY;
    float most = -INFINITY;
    size_t finite = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(distances[i])) {
            least = fminf(least, distances[i]);
            most = fmaxf(most, distances[i]);
            if (finite++ % stride == 0) {
                XR_PUSH(task, samples, distances[i]);
            }
        }
    }
    if (samples.count == 0) {
        return (xr_depth_scale){0};
    }
    XR_SORT(samples, by_value);
    xr_depth_scale scale = {{least}, 1};
    for (size_t knot = 1; knot < XR_MOST_KNOTS; knot++) {
        const double value =
            knot == XR_MOST_KNOTS - 1 ? most : samples.items[samples.count * knot / (XR_MOST_KNOTS - 1)];
        if (value - scale.knots[scale.count - 1] > LEAST_GAP * fabs(value)) {
            scale.knots[scale.count++] = value;
        }
    }
    return scale;
}

/* Between two knots the position on the ramp is linear in the distance. */
xr_rgb xr_depth_color(const xr_depth_scale *scale, double distance)
{
    if (!isfinite(distance)) {
        return XR_NOTHING;
    }
    if (scale->count < 2) {
        return xr_ramp_color(0);
    }
    size_t knot = 0;
    while (knot + 2 < scale->count && distance > scale->knots[knot + 1]) {
        knot++;
    }
    const double share = (distance - scale->knots[knot]) / (scale->knots[knot + 1] - scale->knots[knot]);
    return xr_ramp_color(((double)knot + share) / (double)(scale->count - 1));
}
