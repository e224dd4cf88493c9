/* Sampling, one lane at a time: the rules that sample.inc must match. */
#ifndef XR_CORE_TEXTURE_SAMPLE_H
#define XR_CORE_TEXTURE_SAMPLE_H

#include "core/texture/texture.h"

/* About how many texels a pixel spans, for these changes in texels from one pixel to the next. */
float xr_texel_span(float du_dx, float dv_dx, float du_dy, float dv_dy);

/* The mip level, in steps of 1/256 and not yet clamped, for these changes of (u, v) from one pixel to the
 * next. */
float xr_texture_lod(const xrast_texture *texture, float du_dx, float dv_dx, float du_dy, float dv_dy);

void xr_texture_sample(const xr_texture_binding *binding, float u, float v, float lod, float layer,
                       float color[4]);

#endif
