/* Making a pass ready to draw with a material. */
#ifndef XR_UNITY_PIPELINE_SHADING_H
#define XR_UNITY_PIPELINE_SHADING_H

#include "unity/pipeline/loader.h"

/* Completes a shading that has its pass, index, light type and material, and that will not move. */
void xr_shading_prepare(xr_loader *loader, const xr_render_pass *render_pass, xr_shading *shading);

/* Works out its state from the values as they now are. Returns whether one that it read is animated. */
bool xr_shading_resolve(xr_task *task, const xrast_scene *scene, xr_shading *shading);

/* link.c */

/* Fills in its values. An effect's _MainTex is the picture so far. */
void xr_shading_link(xr_loader *loader, xr_shading *shading, bool is_effect);

/* The material's value, or else the global one, or its last resort; it then counts as used. May be NULL. */
xr_scene_value *xr_given_value(const xrast_scene *scene, const xr_shading *shading, const char *name);

/* Whether any of its programs has the uniform. */
bool xr_look_reads(const xr_pass_list *look, const char *uniform);

#endif
