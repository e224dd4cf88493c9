/* A frame's steps in words. */
#ifndef XR_TOOLS_REPLAY_STEPS_H
#define XR_TOOLS_REPLAY_STEPS_H

#include <xrast/explain.h>

#include "unity/pipeline/frame.h"

/* `draw 3 "wall"`, `the clear of camera 0` or `the start of the frame`. */
const char *xr_step_label(xr_task *task, const xr_step *step);

/* `camera 0`, or `camera "main"` if it was given a name. */
const char *xr_camera_label(xr_task *task, const xr_camera *camera);

/* `pass 0` or `pass 0 "HIDDEN"`. */
const char *xr_pass_label(xr_task *task, const xrast_scene_draw *draw);

/* `camera 1 clears depth and stencil`. */
const char *xr_clear_title(xr_task *task, const xr_step *step);

/* A clear, or a draw with where each piece of its state was set. */
xrast_history_step *xr_step_explain(xr_task *task, const xrast_scene *scene, const xr_step *step);

/* Whether the setting deserves a line for people: what is both rare and a default does not. */
bool xr_setting_matters(const xrast_history_step *step, const xrast_setting *setting);

#endif
