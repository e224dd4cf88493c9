/* The uniforms that Unity supplies. The built-in includes derive all the others from these. */
#ifndef XR_UNITY_PIPELINE_BUILTINS_H
#define XR_UNITY_PIPELINE_BUILTINS_H

#include "unity/pipeline/scene.h"

/* One set of values, which changes as a frame goes from camera to camera and from light to light. */
typedef struct xr_builtins xr_builtins;

xr_builtins *xr_builtins_create(xr_task *task);

/* NULL if there is none of that name. What a pass of that mode is not given is zero. */
const xr_scene_value *xr_builtin_find(const xr_builtins *builtins, const char *name, xr_light_mode mode);
const xr_scene_value *xr_builtin_zero(const xr_builtins *builtins);

/* A texture's NAME_HDR: the decoding that changes nothing. */
const xr_scene_value *xr_builtin_plain_hdr(const xr_builtins *builtins);

void xr_builtins_set_frame(xr_builtins *builtins, const xrast_scene *scene, double time);

/* For a full-screen draw, UNITY_MATRIX_VP maps the square from (0, 0) to (1, 1) onto the viewport. */
void xr_builtins_set_camera(xr_builtins *builtins, const xrast_scene *scene, const xr_camera *camera,
                            bool full_screen);
void xr_builtins_set_light(xr_builtins *builtins, const xr_light *light);

#endif
