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

/* Draws a quad with the material, in front of a backdrop of (0.2, 0.4, 0.6) that leaves a stencil of 1, and
 * returns the pixel at its middle. `material` is the keys of a JSON material, which may name "flat.png" (see
 * below).
 *
 *     the quad     faces the camera, 2 away and 0.5 before the backdrop; near is 1 and far is 11
 *     the light    0.8 grey, at 60 degrees to the normal; ambient light is 0.2 grey
 *     the wall     (0.4, 0.2, 0), 0.5 before the quad, if `hidden` is set
 *
 * Needs a scratch folder (scratch.h). Any warning fails the test. */
typedef struct card_trial {
    const char *material;
    bool hidden;
    const char *scene_keys; /* Further keys of the scene, each followed by a comma; or NULL. */
} card_trial;

xrast_pixel draw_card(xr_task *task, card_trial trial);

/* Red, green and blue, within a level and a half: blending rounds twice. */
void assert_color_near(xrast_pixel pixel, const double color[3], const char *what);

/* There, white takes this much diffuse light: 0.2 + 0.8 cos 60. */
#define CARD_LAMBERT 0.6

/* Unity's Standard model for a grey, half smooth dielectric in a gamma project, from the published terms.
 * With the cosines N.L = 0.5, N.V = 1 and N.H = L.H = 0.866, the diffuse part is 0.779 (0.2 + 0.4 * 1.0078)
 * of the albedo, the highlight 0.4 * 0.5614 * 0.221, and the reflection 0.2 * 0.965 * 0.221. */
#define CARD_STANDARD(albedo) (0.46989 * (albedo) + 0.04962 + 0.04264)

/* URP's Lit model for the same: 0.96 * 0.6 of the albedo, 0.4 * 0.04 * 0.3152, and 0.2 * 0.04 / 1.0625. */
#define CARD_URP_LIT(albedo) (0.576 * (albedo) + 0.00504 + 0.00753)

#define CARD_GREY(level)    \
    {                       \
        level, level, level \
    }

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
