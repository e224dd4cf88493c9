/* A fragment is what one primitive brings to one pixel. It is shaded once, but each sample that it covers is
 * tested and blended by itself. A sample's event is also its working state: each step reads the event so far,
 * and leaves its result in `after`. */
#ifndef XR_CORE_REFERENCE_FRAGMENT_H
#define XR_CORE_REFERENCE_FRAGMENT_H

#include <xrast/observer.h>

#include "core/reference/primitive.h"

/* What the fragment shader gave. */
typedef struct xr_shaded {
    float color[4];
    float depth;       /* if the program writes it */
    uint32_t coverage; /* likewise */
    bool discarded;
} xr_shaded;

typedef struct xr_covered_pixel {
    uint32_t count;
    xrast_fragment_event samples[XRAST_MAX_SAMPLES]; /* those that are covered */
} xr_covered_pixel;

/* The steps of a fragment, in order. fragment.c describes each. */
void xr_begin_fragment(const xrast_target *target, const xr_draw *draw, const xrast_triangle_event *primitive,
                       const xr_depth_plane *depth, int32_t x, int32_t y, uint32_t coverage,
                       xr_covered_pixel *pixel);
void xr_apply_shader(const xr_draw *draw, const xr_shaded *shaded, xr_covered_pixel *pixel);
bool xr_test_fragment(const xr_draw *draw, xr_covered_pixel *pixel);
void xr_write_fragment(xrast_target *target, const xr_draw *draw, const xr_shaded *shaded,
                       xr_covered_pixel *pixel);
void xr_report_fragment(const xrast_observer *observer, const xr_covered_pixel *pixel);

/* Whether a pixel is within the observer's area and its mask. */
static inline bool xr_is_watched(const xrast_observer *observer, const xrast_target *target, int32_t x,
                                 int32_t y)
{
    const xrast_rect area = observer->area;
    return x >= area.x && (int64_t)x - area.x < area.width && y >= area.y &&
           (int64_t)y - area.y < area.height &&
           (!observer->mask || observer->mask[(size_t)y * (size_t)target->desc.width + (size_t)x]);
}

/* depth_stencil.c: the stencil test, the depth test, and what they write. Sets the outcome. */
void xr_test_sample(const xr_draw *draw, xrast_fragment_event *sample);

/* blend.c: blends shader_color into the sample. */
void xr_blend_sample(const xr_draw *draw, xrast_fragment_event *sample);

#endif
