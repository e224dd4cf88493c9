/* Making a pass ready to draw with a material. */
#ifndef XR_UNITY_PIPELINE_SHADING_H
#define XR_UNITY_PIPELINE_SHADING_H

#include "unity/pipeline/loader.h"

/* Completes a shading that has its pass, index, light type and material, and that will not move. */
void xr_shading_prepare(xr_loader *loader, const xr_render_pass *render_pass, xr_shading *shading);

bool xr_reads_tangents(const xrast_program *program);

/* link.c */

/* Fills in its values. An effect's _MainTex is the picture so far. */
void xr_shading_link(xr_loader *loader, xr_shading *shading);

/* The material's value, or else the global one, or its last resort. May be NULL. */
xr_scene_value *xr_find_value(const xrast_scene *scene, const xr_shading *shading, const char *name);

/* The same, which then counts as used. */
xr_scene_value *xr_given_value(const xrast_scene *scene, const xr_shading *shading, const char *name);

#define xr_look_reads xr_passes_read

#endif
