/* Triangle meshes, in the form that the rasterizer draws. */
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
    const float *values; /* vertex_count * components floats, or NULL if the attribute is absent */
    uint32_t components; /* 1 to 4 */
} xrast_attribute_data;

/* All zeros is an empty mesh. */
typedef struct xrast_mesh_desc {
    size_t vertex_count;
    xrast_attribute_data attributes[XRAST_MAX_ATTRIBUTES]; /* by xrast_attribute */
    size_t triangle_count;
    const uint32_t *indices; /* Three for each triangle. NULL takes the vertices in order. */
} xrast_mesh_desc;

typedef struct xrast_mesh xrast_mesh;

/* Copies the data. An index past the last vertex is an error. */
XRAST_API xrast_mesh *xrast_mesh_create(const xrast_mesh_desc *desc, xrast_diagnostics *diagnostics);
XRAST_API void xrast_mesh_destroy(xrast_mesh *mesh);
XRAST_API size_t xrast_mesh_triangle_count(const xrast_mesh *mesh);

XRAST_END_DECLS

#endif
