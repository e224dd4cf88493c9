/* Runs all the rules over a frame. */
#ifndef XR_TOOLS_CHECK_EXAMINE_H
#define XR_TOOLS_CHECK_EXAMINE_H

#include "tools/check/checker.h"

/* Likely causes come before their effects. NULL past the last. */
const xr_rule *xr_rule_at(size_t index);

/* With the picture in hand, and the facts that need no drawing. It lives in the task's arena. */
xr_checker *xr_checker_create(xr_task *task, xr_replay *replay, xrast_scene *scene,
                              const xrast_render_desc *desc);

/* Leaves what was found in the checker's tallies: those that are not dropped are findings. */
void xr_examine(xr_checker *checker);

#endif
