/* Random meshes, with positions in clip space. */
#ifndef XR_TESTS_RANDOM_MESH_H
#define XR_TESTS_RANDOM_MESH_H

#include <xrast/mesh.h>

#include "support/random.h"

typedef enum mesh_style {
    MESH_TAME, /* A few dozen triangles of a few pixels to half the viewport, all inside the clip volume. */
    MESH_AWKWARD, /* Also huge, thin, clipped, on ties of the fill rule, and not finite. */
    MESH_DUST,    /* Hundreds of triangles of about a pixel, many on top of each other. */
    MESH_GRID,    /* Shared vertices, in several of the rasterizer's chunks. */
} mesh_style;

/* For a viewport of this size. The mesh belongs to the task. */
xrast_mesh *roll_mesh(xr_task *task, dice *from, mesh_style style, int32_t width, int32_t height);
xrast_mesh *roll_mesh_of(xr_task *task, dice *from, mesh_style style, xrast_topology topology, int32_t width,
                         int32_t height);

#endif
