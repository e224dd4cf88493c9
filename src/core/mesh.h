/* How a mesh lies in memory: as chunks of primitives, each with its own copy of the vertices that it uses, so
 * that threads can take one each. */
#ifndef XR_CORE_MESH_H
#define XR_CORE_MESH_H

#include <stdatomic.h>

#include "core/program/stage.h"

enum {
    XR_CHUNK_PRIMITIVES = 4096,
    XR_CHUNK_PADDING = 16, /* Arrays are a multiple of this long, so that vectors can run off the end. */
};

typedef struct xr_chunk {
    size_t first_primitive;
    uint32_t primitive_count, vertex_count;
    /* For each primitive, the chunk's own number for a vertex. Corners that it lacks repeat the first. */
    uint32_t *corners[3];
    /* For each input of the vertex shader, its bits at each vertex. NULL where the input is constant. */
    const uint32_t *inputs[XR_VERTEX_INPUT_COUNT];
} xr_chunk;

/* What a mesh holds. It never changes: an update gives the mesh another, and it goes with its last owner. */
typedef struct xr_mesh_data {
    atomic_size_t owners;
    xr_arena *arena;
    xrast_topology topology;
    uint32_t corner_count, index_step; /* The step is how far apart primitives start in the indices. */
    size_t index_count, primitive_count;
    size_t chunk_size;                                 /* The primitives in each chunk but the last. */
    xr_constant_input defaults[XR_VERTEX_INPUT_COUNT]; /* The inputs that the mesh has no data for. */
    XR_LIST(xr_chunk) chunks;
} xr_mesh_data;

struct xrast_mesh {
    xr_mesh_data *geometry;
};

void xr_mesh_data_retain(xr_mesh_data *geometry);
void xr_mesh_data_release(xr_mesh_data *geometry);

/* How many whole primitives that many indices make. */
size_t xr_count_primitives(const xr_mesh_data *geometry, size_t index_count);

/* The part of a chunk that is among `count` primitives from `first` on: itself if all of it is, or else a
 * copy that has only the vertices of that part. */
const xr_chunk *xr_chunk_within(xr_task *task, const xr_chunk *chunk, size_t first, size_t count);

#endif
