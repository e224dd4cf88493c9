/* The uniforms that Unity's engine fills by name. A frame works them out once, in blocks of floats: one for
 * the frame, one for each view and one for each light. Those of an object come from its matrix. */
#ifndef XR_UNITY_PIPELINE_BUILTINS_H
#define XR_UNITY_PIPELINE_BUILTINS_H

#include "unity/pipeline/frame.h"

/* Its constant value, or where in those blocks it is; NULL if the engine has none of that name. */
const xr_scene_value *xr_builtin_find(const char *name);

/* Whether it is one of the lights that only passes lit by vertex are given. */
bool xr_builtin_is_vertex_light(const xr_scene_value *value);

const float *xr_frame_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose);
const float *xr_view_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose,
                              const xr_view *view);

/* The blocks of all the lights, and one value out of them. */
const float *xr_light_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose);
const float *xr_light_uniform(const xr_frame *frame, uint32_t light, const xr_scene_value *value);

/* Returns `numbers`. */
const float *xr_object_uniform(const xr_command *command, const xr_scene_value *value, float numbers[16]);

#endif
