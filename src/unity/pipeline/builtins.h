/* The uniforms that Unity's engine fills by name. A frame works them out once, in blocks of floats: one for
 * the frame, one for each view and one for each light. Those of an object come from its matrix. */
#ifndef XR_UNITY_PIPELINE_BUILTINS_H
#define XR_UNITY_PIPELINE_BUILTINS_H

#include "unity/pipeline/frame.h"

/* Its constant value, or where in those blocks it is; NULL if the engine has none of that name. */
const xr_scene_value *xr_builtin_find(const char *name);

/* The same, but NULL unless it is a constant. */
const xr_scene_value *xr_builtin_constant(const char *name);

/* The form of that value which the shading is given. */
const xr_scene_value *xr_builtin_for(const xr_scene_value *value, const xr_shading *shading);

/* Whether it is a matrix that leads into clip space. Accepts NULL. */
bool xr_builtin_is_projection(const xr_scene_value *value);

const float *xr_frame_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose);
const float *xr_view_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose,
                              const xr_view *view);

/* URP gives an object at most eight further lights. Where the scene has more, this is a copy of the frame's
 * block with the strongest at that object; otherwise it is NULL. */
const float *xr_object_lights(xr_task *task, const xr_frame *frame, const xr_pose *pose,
                              const xr_object *object);

/* A block for each of the scene's lights. */
const float *const *xr_light_uniforms(xr_task *task, const xrast_scene *scene, const xr_pose *pose);

/* Returns `numbers`. */
const float *xr_object_uniform(const xr_command *command, const xr_scene_value *value, float numbers[16]);

#endif
