#include "core/mesh.h"

#include "core/simd/scalar.h"

enum { ABSENT = -1 };

typedef struct chunking {
    const xrast_mesh_desc *desc;
    xrast_mesh *mesh;
    /* For each input, the one whose data it shares: usually itself. */
    int32_t sources[XR_INPUT_VERTEX_INDEX];
    uint32_t *chunk_vertices; /* The mesh's number for each vertex of the current chunk. */
    uint32_t *numbers;        /* The reverse; stale unless chunk_vertices agrees. */
} chunking;

static float default_component(int32_t attribute, int32_t component, bool present)
{
    const bool is_one = component == 3 || (!present && attribute == XRAST_ATTRIBUTE_COLOR) ||
                        (!present && attribute == XRAST_ATTRIBUTE_NORMAL && component == 2) ||
                        (!present && attribute == XRAST_ATTRIBUTE_TANGENT && component == 0);
    return is_one ? 1 : 0;
}

static void choose_sources(chunking *job)
{
    for (int32_t input = 0; input < XR_INPUT_VERTEX_INDEX; input++) {
        const xrast_attribute_data *data = &job->desc->attributes[input / 4];
        if (data->values) {
            job->sources[input] = (uint32_t)input % 4 < data->components ? input : ABSENT;
        } else {
            job->sources[input] = input / 4 > XRAST_ATTRIBUTE_TEXCOORD0 ? job->sources[input - 4] : ABSENT;
        }
        job->mesh->defaults[input] =
            (xr_known_input){job->sources[input] == ABSENT,
                             xr_bits_of(default_component(input / 4, input % 4, data->values != NULL))};
    }
}

static uint32_t *padded_array(xr_task *task, uint32_t count)
{
    return XR_NEW_ARRAY(task, uint32_t, (count + XR_CHUNK_PADDING - 1) / XR_CHUNK_PADDING * XR_CHUNK_PADDING);
}

static uint32_t number_in_chunk(xr_task *task, chunking *job, xr_chunk *chunk, size_t corner)
{
    const size_t vertex = job->desc->indices ? job->desc->indices[corner] : corner;
    if (vertex >= job->desc->vertex_count) {
        xr_fail(task, XR_NOWHERE, "bad-index", "triangle %zu uses vertex %zu, but the mesh has %zu",
                corner / 3, vertex, job->desc->vertex_count);
    }
    uint32_t *number = &job->numbers[vertex];
    if (*number >= chunk->vertex_count || job->chunk_vertices[*number] != vertex) {
        *number = chunk->vertex_count++;
        job->chunk_vertices[*number] = (uint32_t)vertex;
    }
    return *number;
}

static const uint32_t *copy_input(xr_task *task, const chunking *job, const xr_chunk *chunk, int32_t input)
{
    const xrast_attribute_data *data = &job->desc->attributes[input / 4];
    uint32_t *bits = padded_array(task, chunk->vertex_count);
    for (uint32_t i = 0; i < chunk->vertex_count; i++) {
        bits[i] =
            xr_bits_of(data->values[(size_t)job->chunk_vertices[i] * data->components + (size_t)input % 4]);
    }
    return bits;
}

static xr_chunk make_chunk(xr_task *task, chunking *job, size_t first, uint32_t count)
{
    xr_chunk chunk = {.first_triangle = first, .triangle_count = count};
    uint32_t *corners[3];
    for (int k = 0; k < 3; k++) {
        chunk.corners[k] = corners[k] = padded_array(task, count);
    }
    for (uint32_t i = 0; i < 3 * count; i++) {
        corners[i % 3][i / 3] = number_in_chunk(task, job, &chunk, 3 * first + i);
    }
    for (int32_t input = 0; input < XR_INPUT_VERTEX_INDEX; input++) {
        const int32_t source = job->sources[input];
        if (source != ABSENT) {
            chunk.inputs[input] =
                source == input ? copy_input(task, job, &chunk, input) : chunk.inputs[source];
        }
    }
    chunk.inputs[XR_INPUT_VERTEX_INDEX] = memcpy(padded_array(task, chunk.vertex_count), job->chunk_vertices,
                                                 chunk.vertex_count * sizeof(uint32_t));
    return chunk;
}

static void check_desc(xr_task *task, const xrast_mesh_desc *desc)
{
    if (desc->vertex_count > UINT32_MAX || desc->triangle_count > UINT32_MAX) {
        xr_fail(task, XR_NOWHERE, "bad-size", "a mesh has at most %u vertices and as many triangles",
                UINT32_MAX);
    }
    for (int attribute = 0; attribute < XR_ATTRIBUTE_COUNT; attribute++) {
        const xrast_attribute_data *data = &desc->attributes[attribute];
        if (data->values && (data->components < 1 || data->components > 4)) {
            xr_fail(task, XR_NOWHERE, "bad-argument", "attribute %d has %u components, and can have 1 to 4",
                    attribute, data->components);
        }
    }
}

static void make_mesh(xr_task *task, void *data)
{
    chunking *job = data;
    const size_t total = job->desc->triangle_count;
    check_desc(task, job->desc);
    job->mesh = XR_NEW(task, xrast_mesh);
    job->mesh->arena = task->arena;
    job->mesh->triangle_count = total;
    choose_sources(job);

    const size_t chunk_count = (total + XR_CHUNK_TRIANGLES - 1) / XR_CHUNK_TRIANGLES;
    const size_t each = chunk_count ? (total + chunk_count - 1) / chunk_count : 0;
    xr_task scratch = xr_task_scratch(task);
    job->chunk_vertices = XR_NEW_ARRAY(&scratch, uint32_t, 3 * each);
    job->numbers = XR_NEW_ARRAY(&scratch, uint32_t, job->desc->vertex_count);
    for (size_t first = 0; first < total; first += each) {
        const size_t count = total - first < each ? total - first : each;
        XR_PUSH(task, job->mesh->chunks, make_chunk(task, job, first, (uint32_t)count));
    }
    xr_arena_destroy(scratch.arena);
}

xrast_mesh *xrast_mesh_create(const xrast_mesh_desc *desc, xrast_diagnostics *diagnostics)
{
    chunking job = {.desc = desc};
    xr_arena *arena = xr_arena_create(diagnostics);
    if (!xr_task_run(arena, diagnostics, make_mesh, &job)) {
        xr_arena_destroy(arena);
        return NULL;
    }
    return job.mesh;
}

void xrast_mesh_destroy(xrast_mesh *mesh)
{
    if (mesh) {
        xr_arena_destroy(mesh->arena);
    }
}

size_t xrast_mesh_triangle_count(const xrast_mesh *mesh)
{
    return mesh->triangle_count;
}
