/* The reference back end: a triangle at a time, a quad at a time, as a textbook has it. Read draw.c first. */
#ifndef XR_CORE_REFERENCE_REFERENCE_H
#define XR_CORE_REFERENCE_REFERENCE_H

#include <xrast/observer.h>

#include "core/command.h"

/* An observer of all zeros watches nothing. */
void xr_reference_clear(xrast_target *target, const xr_clear *clear, const xrast_observer *observer);
bool xr_reference_draw(xrast_target *target, const xr_draw *draw, const xrast_observer *observer,
                       xrast_diagnostics *diagnostics);

#endif
