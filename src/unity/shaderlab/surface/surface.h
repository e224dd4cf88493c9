/* Surface shaders: "#pragma surface" becomes ordinary passes. The stages themselves are HLSL, in
 * embedded/include/xrast/SurfaceStages.hlsl; the code here tells them about the user's types and functions.
 */
#ifndef XR_UNITY_SHADERLAB_SURFACE_SURFACE_H
#define XR_UNITY_SHADERLAB_SURFACE_SURFACE_H

#include "hlsl/compile.h"
#include "unity/shaderlab/shader.h"

#define XR_SURFACE_VERTEX_ENTRY "xrast_SurfaceVertex"
#define XR_SURFACE_FRAGMENT_ENTRY "xrast_SurfaceFragment"

typedef enum xr_surface_blend {
    XR_SURFACE_OPAQUE,
    XR_SURFACE_FADE,
    XR_SURFACE_PREMULTIPLIED,
    XR_SURFACE_DECAL_ADD,
    XR_SURFACE_DECAL_BLEND,
} xr_surface_blend;

typedef struct xr_surface_pass {
    const char *name;
    xr_light_mode light_mode;
    const char *state; /* ShaderLab commands, to apply over the inherited state. */
} xr_surface_pass;

typedef struct xr_surface {
    xr_place place;
    xr_hlsl_word function, model;
    xr_hlsl_word vertex, final_color, alpha_test, tessellate; /* Each has no text unless it is given. */
    xr_surface_blend blend;
    bool standard; /* The model is Standard or StandardSpecular. */
    bool keep_alpha, add_shadow, no_ambient, no_fog, no_shadow, no_forward_add, half_as_view;
    const char *subshader_state; /* ShaderLab commands that come before the passes, and outlast them. */
    XR_LIST(xr_surface_pass) passes;
} xr_surface;

/* Reads a "#pragma surface", and keeps no pointer into it. */
const xr_surface *xr_surface_read(xr_task *task, const xr_hlsl_pragma *pragma);

/* Puts spans before and after the user's program, so that it has the two entry points above. The input's
 * defines must already say which pass this is: UNITY_PASS_FORWARDBASE and so on. */
void xr_surface_wrap(xr_task *task, const xr_surface *surface, xr_hlsl_input *input);

#endif
