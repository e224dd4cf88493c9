/* words.h for the former form of a frame, until its users have moved. */
#ifndef XR_TOOLS_REPLAY_STEPS_H
#define XR_TOOLS_REPLAY_STEPS_H

#include "tools/replay/words.h"

const char *xr_step_label(xr_task *task, const xr_step *step);
const char *xr_clear_title(xr_task *task, const xr_step *step);
xrast_history_step *xr_step_explain(xr_task *task, const xrast_scene *scene, const xr_step *step);

#endif
