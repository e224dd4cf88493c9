/* Meshes of triangles, lines or points, in the form that the rasterizer draws. */
#ifndef XRAST_MESH_H
#define XRAST_MESH_H

#include <xrast/diagnostics.h>

XRAST_BEGIN_DECLS

/* A vertex shader asks for these by semantic. Components that an attribute lacks come from (0, 0, 0, 1).
 * Of absent attributes, NORMAL is (0, 0, 1), TANGENT (1, 0, 0, 1), COLOR white, and a later TEXCOORD repeats
 * the one before it. */
typedef enum xrast_attribute {
    XRAST_ATTRIBUTE_POSITION,
    XRAST_ATTRIBUTE_NORMAL,
    XRAST_ATTRIBUTE_TANGENT,
    XRAST_ATTRIBUTE_COLOR,
    XRAST_ATTRIBUTE_TEXCOORD0,
    XRAST_ATTRIBUTE_TEXCOORD1,
    XRAST_ATTRIBUTE_TEXCOORD2,
    XRAST_ATTRIBUTE_TEXCOORD3,
    XRAST_ATTRIBUTE_TEXCOORD4,
    XRAST_ATTRIBUTE_TEXCOORD5,
    XRAST_ATTRIBUTE_TEXCOORD6,
    XRAST_ATTRIBUTE_TEXCOORD7,
} xrast_attribute;

/* Leaves room for attributes to come. */
#define XRAST_MAX_ATTRIBUTES 16

typedef struct xrast_attribute_data {
    const float *values; /* The first vertex's floats, or NULL if the attribute is absent. */
    uint32_t components; /* 1 to 4 */
} xrast_attribute_data;

/* Lines and points are one pixel wide. They face the front, and are never culled or offset. */
typedef enum xrast_topology {
    XRAST_TOPOLOGY_TRIANGLES,
    XRAST_TOPOLOGY_LINES,
    XRAST_TOPOLOGY_LINE_STRIP,
    XRAST_TOPOLOGY_POINTS,
} xrast_topology;

/* Give the length of `indices` as `index_count`, or for triangles as `triangle_count`. Lines and points with
 * neither indices nor a count are all the vertices in order. All zeros is an empty mesh. */
typedef struct xrast_mesh_desc {
    size_t vertex_count;
    xrast_attribute_data attributes[XRAST_MAX_ATTRIBUTES]; /* by xrast_attribute */
    size_t triangle_count;
    const uint32_t *indices; /* NULL takes the vertices in order. */
    size_t index_count;
    xrast_topology topology;
    /* By xrast_attribute, the bytes from one vertex's values to the next's. 0 means that there is no gap. */
    size_t strides[XRAST_MAX_ATTRIBUTES];
} xrast_mesh_desc;

typedef struct xrast_mesh xrast_mesh;

/* Copies the data. An index past the last vertex is an error. */
XRAST_API xrast_mesh *xrast_mesh_create(const xrast_mesh_desc *desc, xrast_diagnostics *diagnostics);

/* Replaces all that the mesh holds. Draws that have been given keep what it held at the time, whether or not
 * they have run. After a failure the mesh is as it was. */
XRAST_API bool xrast_mesh_update(xrast_mesh *mesh, const xrast_mesh_desc *desc,
                                 xrast_diagnostics *diagnostics);

/* Another mesh with the same contents, which later updates of either do not share. It costs no copying. */
XRAST_API xrast_mesh *xrast_mesh_clone(const xrast_mesh *mesh, xrast_diagnostics *diagnostics);

XRAST_API void xrast_mesh_destroy(xrast_mesh *mesh);

XRAST_API xrast_topology xrast_mesh_topology(const xrast_mesh *mesh);

/* The number of triangles, or else of lines or points. */
XRAST_API size_t xrast_mesh_triangle_count(const xrast_mesh *mesh);

/* "triangles", "lines", "line_strip" or "points". NULL for a value out of range. */
XRAST_API const char *xrast_topology_name(xrast_topology topology);

XRAST_END_DECLS

#endif
