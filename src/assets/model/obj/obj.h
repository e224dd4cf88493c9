/* An OBJ file between its two stages: obj.c parses it, and build.c makes the submeshes. */
#ifndef XR_ASSETS_MODEL_OBJ_OBJ_H
#define XR_ASSETS_MODEL_OBJ_OBJ_H

#include "assets/model/obj/mtl.h"

/* One vertex of the result. Indices count from 1, and 0 is absent. */
typedef struct xr_obj_vertex {
    uint32_t position, uv;
    uint32_t normal; /* An index; or, where the file gives none, its face's `smoothing`. */
    uint32_t material;
} xr_obj_vertex;

/* Above every index. Faces share a made-up normal at a position if their smoothing is the same. */
enum {
    XR_OBJ_FIRST_SMOOTHING = 1 << 30,
    XR_OBJ_BY_ANGLE = XR_OBJ_FIRST_SMOOTHING + 1, /* For faces that come before any `s`. */
};

/* Distinct vertices, numbered in order of arrival. All zeros is empty. */
typedef struct xr_obj_vertex_set {
    XR_LIST(xr_obj_vertex) vertices;
    XR_LIST(uint32_t) slots; /* A hash table of vertex numbers plus 1. */
} xr_obj_vertex_set;

/* Adds the vertex if it is new. */
uint32_t xr_obj_vertex_number(xr_task *task, xr_obj_vertex_set *set, xr_obj_vertex vertex);

/* A polygon; or a chain of lines or a set of points, as its material says. */
typedef struct xr_obj_face {
    uint32_t corner_count, smoothing;
    uint32_t part;
    uint32_t offset; /* in the source */
} xr_obj_face;

/* A material has one of these for each topology. */
typedef struct xr_obj_material {
    const char *name;
    xrast_topology topology;
    xr_place used_at;
    uint32_t number; /* From 1, in the order of their first faces; 0 until then. */
    size_t index_count;
} xr_obj_material;

/* How many indices a face of so many corners becomes. */
static inline uint32_t xr_obj_index_count(xrast_topology topology, uint32_t corners)
{
    return topology == XRAST_TOPOLOGY_POINTS  ? corners
           : topology == XRAST_TOPOLOGY_LINES ? 2 * (corners - 1)
                                              : 3 * (corners - 2);
}

/* Already mirrored into Unity's space, though not yet wound its way. */
typedef struct xr_obj {
    const xr_source *source;
    const xr_model_import *import;
    XR_LIST(xr_vec3) positions;
    XR_LIST(float) uvs, normals, colors; /* 2, 3 and 4 each. Colours may stop short of the last position. */
    xr_obj_vertex_set set;
    XR_LIST(uint32_t) corners; /* Vertex numbers, face after face. */
    XR_LIST(xr_obj_face) faces;
    XR_LIST(xr_obj_material *) materials;
    XR_LIST(xr_named_part) parts; /* In the memory of the model, unlike the rest. */
    xr_mtl_library library;
} xr_obj;

xr_model xr_obj_build(xr_task *task, xr_task *scratch, xr_obj *obj);

#endif
