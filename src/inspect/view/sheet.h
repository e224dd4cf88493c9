/* The contact sheet: the three buffers after each draw. */
#ifndef XR_INSPECT_VIEW_SHEET_H
#define XR_INSPECT_VIEW_SHEET_H

#include "image/image.h"
#include "inspect/replay.h"

/* The image is `task`'s; the rest comes from the replay's. */
xr_image xr_sheet_draw(xr_task *task, xr_replay *replay, bool legend);

#endif
