/* Drawing a shader in a small scene, to look at its pixels. */
#ifndef XR_TESTS_SHADER_TRIAL_H
#define XR_TESTS_SHADER_TRIAL_H

#include <xrast/target.h>

#include "support/in_task.h"

/* Draws a scene's text, as if it were a file in the current folder. The target belongs to the task. A failure
 * ends the task, and the task's diagnostics get the notes. */
const xrast_target *draw_trial(xr_task *task, const char *scene);

/* Within one level, which covers rounding. */
void assert_pixel_near(const xrast_target *target, int32_t x, int32_t y, const double color[4]);

/* HLSL statements, if any, and then an expression of one to four numbers. Those that it lacks are zero. */
typedef struct hlsl_value {
    const char *code;
    double expected[4];
} hlsl_value;

typedef struct hlsl_setting {
    const char *header;     /* What the program begins with: its #include lines, for one. */
    const char *scene_keys; /* Further keys of the scene, each followed by a comma; or NULL. */
    bool is_cg;             /* A CGPROGRAM in a ForwardBase pass; otherwise an HLSLPROGRAM. */
} hlsl_setting;

/* Evaluates the code in a fragment shader. Needs a scratch folder (scratch.h). The scene has:
 *
 *     the object   at (1, 2, 3), scaled by (2, 1, 4) and turned 90 degrees about y, so that (1, 1, 1) is at
 *                  (5, 3, 1) in the world, (5, 3, -11) in view space and (2.5, 3, 9.2, 11) in clip space
 *     the camera   at (0, 0, -10), with a fov of 90, near 1 and far 101, drawing 4 x 2 pixels
 *     the light    straight above, coloured (1, 0.5, 0.25); ambient light is (0.1, 0.2, 0.3)
 *     _MainTex     the same (0.2, 0.4, 0.6, 0.8) everywhere, with a scale of (2, 3) and an offset of (4, 5)
 *     the time     2 */
void assert_hlsl_value(xr_task *task, const hlsl_setting *setting, const hlsl_value *value);

#endif
