/* Holds a frame to its scene's "expect". */
#ifndef XR_TOOLS_GOLDEN_EXPECT_H
#define XR_TOOLS_GOLDEN_EXPECT_H

#include "unity/pipeline/scene.h"

/* Returns an entry for each of the scene's expectations: NULL if it holds, and otherwise what was found, such
 * as "the stencil at (3, 4) is 0, not 1". The target is of the scene's size, and ends up holding the frame
 * that `render` describes. */
const char *const *xr_judge_expectations(xr_task *task, xrast_scene *scene, xrast_context *context,
                                         xrast_target *target, xrast_render_desc render);

#endif
