/* A frame's commands in words: what to call each, and the line that set each piece of a draw's state. */
#ifndef XR_TOOLS_REPLAY_WORDS_H
#define XR_TOOLS_REPLAY_WORDS_H

#include <xrast/explain.h>

#include "unity/pipeline/frame.h"

/* A name is repeated for every draw and fragment, so a very long one is cut and ends in dots. */
const char *xr_short_name(xr_task *task, const char *name);

/* With that many significant digits. */
const char *xr_number_text(xr_task *task, double value, int digits);

/* `12 pixels`. */
const char *xr_pixel_count(xr_task *task, uint64_t pixels);

/* What is not the default, such as ", 4 samples, reversed Z"; or "". */
const char *xr_format_remark(xr_task *task, const xrast_target_desc *format);

/* As xr_command_describe, with short names. */
xrast_scene_draw xr_draw_names(xr_task *task, const xr_frame *frame, const xr_command *draw);

/* For a list: `draw 3 "wall"`, `the clear of camera 0` or `the start of the frame`. */
const char *xr_command_label(xr_task *task, const xr_frame *frame, const xr_command *command);

/* For a sentence: `"wall" (draw 3)`, `"figure" pass 1 (draw 5)` or `the sky (draw 4)`. A clear has its label.
 */
const char *xr_command_name(xr_task *task, const xr_frame *frame, const xr_command *command);

/* `camera 0`, or `camera "main"` if it was given a name. */
const char *xr_camera_label(xr_task *task, const xr_camera *camera);

/* `pass 0` or `pass 0 "HIDDEN"`. */
const char *xr_pass_label(xr_task *task, const xrast_scene_draw *draw);

/* `wall.shader:12`, or `--set`. */
const char *xr_place_label(xr_task *task, xr_place place);

/* `draw 3 "wall", pass 0, camera 0`, or `camera 1 clears depth and stencil`. */
const char *xr_command_heading(xr_task *task, const xr_frame *frame, const xr_command *command);

/* A clear, or a draw with where each piece of its state was set. */
xrast_history_step *xr_command_explain(xr_task *task, const xr_frame *frame, const xr_command *command);

/* Whether the setting deserves a line for people: what is both rare and a default does not. */
bool xr_setting_matters(const xrast_history_step *step, const xrast_setting *setting);

#endif
