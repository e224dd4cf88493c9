/* Reading images inside a task. The pixels belong to the task's arena; nothing else is left in it. */
#ifndef XR_ASSETS_IMAGE_IMAGE_H
#define XR_ASSETS_IMAGE_IMAGE_H

#include <stdatomic.h>
#include <xrast/image.h>

#include "base/task.h"

typedef struct xr_image {
    int32_t width, height;
    bool has_alpha;
    uint8_t *pixels; /* R, G, B, A, from the top row */
} xr_image;

struct xrast_image {
    xr_arena *arena; /* holds it */
    xr_image content;
};

/* What a set of images, read on any threads, may hold together. Each is charged before it is decoded. */
typedef struct xr_pixel_allowance {
    _Atomic uint64_t spent;
    uint64_t file_bytes; /* The more there are, the more pixels are allowed. */
    xr_place place;
    uint64_t granted; /* Pixels on top of those. */
} xr_pixel_allowance;

/* A file that cannot be read fails at `wanted_at`; faults in its content name the file itself. The allowance
 * may be NULL. */
xr_image xr_image_read(xr_task *task, const char *path, xr_place wanted_at, xr_pixel_allowance *allowance);

/* Diagnostics give `name` as the file. */
xr_image xr_image_decode(xr_task *task, const char *name, const void *bytes, size_t size,
                         xr_pixel_allowance *allowance);

#endif
