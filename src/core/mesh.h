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
    uint32_t corner_count;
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

/* How far apart primitives start in the indices, and how many whole ones that many indices make. */
size_t xr_index_step(xrast_topology topology);
size_t xr_count_primitives(xrast_topology topology, size_t index_count);

/* The chunks that hold some of `count` primitives from `first` on. There must be at least one. */
typedef struct xr_chunk_range {
    const xr_chunk *first;
    size_t count;
} xr_chunk_range;

xr_chunk_range xr_chunks_of(const xr_mesh_data *geometry, size_t first, size_t count);

/* The part of such a chunk that is among those primitives: itself if all of it is, or else a copy that has
 * only the vertices of that part. */
const xr_chunk *xr_chunk_within(xr_task *task, const xr_chunk *chunk, size_t first, size_t count);

#endif
