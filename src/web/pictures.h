/* Colour, depth and stencil as pictures for a canvas, made straight from the buffers. They are quick enough
 * to follow a drag, which the report's record of every fragment is not. */
#ifndef XR_WEB_PICTURES_H
#define XR_WEB_PICTURES_H

#include "tools/replay/replay.h"

enum { XR_PICTURE_COUNT = 3 };

/* For a replay that has been drawn. Each picture is opaque RGBA, in the replay's arena. */
void xr_paint_pictures(const xr_replay *replay, const uint8_t *pictures[XR_PICTURE_COUNT]);

#endif
