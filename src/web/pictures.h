/* Colour, depth and stencil as pictures for a canvas, made straight from the buffers. They are quick enough
 * to follow a drag, which the report's record of every fragment is not. */
#ifndef XR_WEB_PICTURES_H
#define XR_WEB_PICTURES_H

#include "assets/image/image.h"
#include "tools/replay/replay.h"

enum { XR_PICTURE_COUNT = 3 };

/* For a replay that has been drawn. The pictures are opaque, and lie in the replay's arena. Depth and stencil
 * are usually shown small, so they take only every `step`th pixel of every `step`th row. */
void xr_paint_pictures(const xr_replay *replay, int32_t step, xr_image pictures[XR_PICTURE_COUNT]);

#endif
