/* What the layer that draws scenes needs of the public builder and its types. */
#ifndef XR_SCENE_PUBLIC_BUILDER_H
#define XR_SCENE_PUBLIC_BUILDER_H

#include <xrast/builder.h>

#include "scene/description.h"

/* Finishes the description, adds an edit for each --set argument, and hands over the arena that holds it all.
 * NULL if that fails or an earlier call did. Accepts a NULL builder. */
const xr_description *xr_public_builder_take(xrast_builder *builder, const char *const *arguments,
                                             size_t count, xr_arena **arena, xrast_diagnostics *diagnostics);

/* These check and copy what a caller gave, and put it at `place`. */
xr_transform xr_transform_from_public(xr_task *task, const xrast_transform *given, xr_place place);
xr_property_desc xr_property_from_public(xr_task *task, const xrast_property *given, xr_place place);

#endif
