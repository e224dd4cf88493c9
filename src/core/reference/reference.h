/* The reference back end: a primitive at a time, a quad at a time, as a textbook has it. Read it in this
 * order:
 *
 *     draw.c           the whole pipeline, from vertices to fragments
 *     ../clip.c        clipping, the perspective divide and the viewport
 *     triangle.c       which samples a triangle covers, and its depth and varyings there
 *     depth_stencil.c  the two tests
 *     blend.c          how a colour joins the one that is stored
 *     fragment.c       those steps for each sample of a pixel, and clears
 *
 * lines.c adds lines and points, shader.c runs the shaders, and ../samples.c resolves samples into a pixel.
 */
#ifndef XR_CORE_REFERENCE_REFERENCE_H
#define XR_CORE_REFERENCE_REFERENCE_H

#include <xrast/observer.h>

#include "core/command.h"

/* An observer of all zeros watches nothing. */
void xr_reference_clear(xrast_target *target, const xr_clear *clear, const xrast_observer *observer);
bool xr_reference_draw(xrast_target *target, const xr_draw *draw, const xrast_observer *observer,
                       xrast_diagnostics *diagnostics);

#endif
