/* The contact sheet: the three buffers after each draw. */
#ifndef XR_TOOLS_VIEW_SHEET_H
#define XR_TOOLS_VIEW_SHEET_H

#include "assets/image/image.h"
#include "tools/replay/replay.h"

/* The image is `task`'s; the rest comes from the replay's. */
xr_image xr_sheet_draw(xr_task *task, xr_replay *replay, bool legend);

#endif
