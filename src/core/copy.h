/* Copying a target's pixels into a texture. */
#ifndef XR_CORE_COPY_H
#define XR_CORE_COPY_H

#include "core/wide/queue.h"

/* Fails with a diagnostic unless the texture suits the target. */
bool xr_check_copy(const xrast_target *target, int32_t x, int32_t y, const xrast_texture *texture,
                   xrast_diagnostics *diagnostics);

/* xrast_copy, once the target is up to date. Without a queue, the caller does it alone. */
void xr_copy_to_texture(xr_queue *queue, const xrast_target *target, int32_t x, int32_t y,
                        xrast_texture *texture);

#endif
