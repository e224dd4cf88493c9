/* Handing the rasterizer's objects to a task, which destroys them with its arena and fails on a NULL. */
#ifndef XR_CORE_ADOPT_H
#define XR_CORE_ADOPT_H

#include <xrast/raster.h>

#include "base/task.h"

XR_DEFINE_ADOPT(xr_adopt_context, xrast_context, xrast_context_destroy)
XR_DEFINE_ADOPT(xr_adopt_target, xrast_target, xrast_target_destroy)
XR_DEFINE_ADOPT(xr_adopt_mesh, xrast_mesh, xrast_mesh_destroy)
XR_DEFINE_ADOPT(xr_adopt_texture, xrast_texture, xrast_texture_destroy)
XR_DEFINE_ADOPT(xr_adopt_program, xrast_program, xrast_program_destroy)
XR_DEFINE_ADOPT(xr_adopt_bindings, xrast_bindings, xrast_bindings_destroy)

#endif
