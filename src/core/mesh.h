/* How a mesh lies in memory: as chunks of triangles, each with its own copy of the vertices that it uses, so
 * that threads can take one each. */
#ifndef XR_CORE_MESH_H
#define XR_CORE_MESH_H

#include "core/program/known.h"

enum {
    XR_CHUNK_TRIANGLES = 4096,
    XR_CHUNK_PADDING =
        16, /* Each array's length is a multiple of this, so that vectors can run off the end. */
};

typedef struct xr_chunk {
    size_t first_triangle;
    uint32_t triangle_count, vertex_count;
    const uint32_t *corners[3]; /* For each triangle, the chunk's own number for a vertex. */
    const uint32_t *inputs[XR_VERTEX_INPUT_COUNT]; /* For each vertex, bits; NULL where the input is known. */
} xr_chunk;

struct xrast_mesh {
    xr_arena *arena;
    size_t triangle_count;
    xr_known_input defaults[XR_VERTEX_INPUT_COUNT]; /* The inputs that the mesh has no data for. */
    XR_LIST(xr_chunk) chunks;
};

#endif
