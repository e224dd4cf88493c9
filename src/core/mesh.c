/* Checks a mesh's description, and copies it into chunks. */
#include "core/mesh.h"

#include "base/memory.h"
#include "core/simd/scalar.h"

enum { ABSENT = -1 };

static const struct {
    const char *name;
    uint32_t corner_count, index_step;
} topologies[] = {
    [XRAST_TOPOLOGY_TRIANGLES] = {"triangles", 3, 3},
    [XRAST_TOPOLOGY_LINES] = {"lines", 2, 2},
    [XRAST_TOPOLOGY_LINE_STRIP] = {"line_strip", 2, 1},
    [XRAST_TOPOLOGY_POINTS] = {"points", 1, 1},
};

const char *xrast_topology_name(xrast_topology topology)
{
    return (size_t)topology < XR_COUNT(topologies) ? topologies[topology].name : NULL;
}

size_t xr_index_step(xrast_topology topology)
{
    return topologies[topology].index_step;
}

size_t xr_count_primitives(xrast_topology topology, size_t index_count)
{
    const size_t corners = topologies[topology].corner_count;
    return index_count < corners ? 0 : (index_count - corners) / xr_index_step(topology) + 1;
}

/* Gives vertices new numbers, from 0, in the order that they are first used. */
typedef struct numbering {
    uint32_t count;
    uint32_t *olds; /* for each new number */
    uint32_t *news; /* The reverse; stale unless `olds` agrees. */
} numbering;

static uint32_t renumber(numbering *numbers, uint32_t vertex)
{
    uint32_t *number = &numbers->news[vertex];
    if (*number >= numbers->count || numbers->olds[*number] != vertex) {
        *number = numbers->count++;
        numbers->olds[*number] = vertex;
    }
    return *number;
}

static uint32_t *padded_array(xr_task *task, uint32_t count)
{
    return XR_NEW_ARRAY(task, uint32_t, (count + XR_CHUNK_PADDING - 1) / XR_CHUNK_PADDING * XR_CHUNK_PADDING);
}

typedef struct chunking {
    const xrast_mesh_desc *desc;
    xr_mesh_data *geometry;
    int32_t
        sources[XR_INPUT_VERTEX_INDEX]; /* For each input, the one whose data it shares: usually itself. */
    numbering numbers;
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
        job->geometry->defaults[input] =
            (xr_constant_input){job->sources[input] == ABSENT,
                                xr_bits_of(default_component(input / 4, input % 4, data->values != NULL))};
    }
}

static uint32_t vertex_of(xr_task *task, const xrast_mesh_desc *desc, size_t primitive, uint32_t corner)
{
    const uint32_t corners = topologies[desc->topology].corner_count;
    const size_t index = primitive * xr_index_step(desc->topology) + (corner < corners ? corner : 0);
    const size_t vertex = desc->indices ? desc->indices[index] : index;
    if (vertex >= desc->vertex_count) {
        xr_fail(task, XR_NOWHERE, "bad-index", "%s %zu uses vertex %zu, but the mesh has %zu",
                corners == 3   ? "triangle"
                : corners == 2 ? "line"
                               : "point",
                primitive, vertex, desc->vertex_count);
    }
    return (uint32_t)vertex;
}

static const uint32_t *copy_input(xr_task *task, const chunking *job, int32_t input)
{
    const xrast_attribute_data *data = &job->desc->attributes[input / 4];
    const size_t given = job->desc->strides[input / 4];
    const size_t stride = given ? given : data->components * sizeof(float);
    const char *first = (const char *)data->values + (size_t)input % 4 * sizeof(float);
    uint32_t *bits = padded_array(task, job->numbers.count);
    for (uint32_t i = 0; i < job->numbers.count; i++) {
        memcpy(&bits[i], first + job->numbers.olds[i] * stride, sizeof *bits);
    }
    return bits;
}

static xr_chunk make_chunk(xr_task *task, chunking *job, size_t first, uint32_t count)
{
    xr_chunk chunk = {.first_primitive = first, .primitive_count = count};
    uint32_t *corners[3];
    for (int k = 0; k < 3; k++) {
        chunk.corners[k] = corners[k] = padded_array(task, count);
    }
    job->numbers.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            corners[k][i] = renumber(&job->numbers, vertex_of(task, job->desc, first + i, k));
        }
    }
    chunk.vertex_count = job->numbers.count;
    for (int32_t input = 0; input < XR_INPUT_VERTEX_INDEX; input++) {
        const int32_t source = job->sources[input];
        if (source != ABSENT) {
            chunk.inputs[input] = source == input ? copy_input(task, job, input) : chunk.inputs[source];
        }
    }
    chunk.inputs[XR_INPUT_VERTEX_INDEX] = memcpy(padded_array(task, chunk.vertex_count), job->numbers.olds,
                                                 chunk.vertex_count * sizeof(uint32_t));
    return chunk;
}

static void check_attributes(xr_task *task, const xrast_mesh_desc *desc)
{
    for (int attribute = 0; attribute < XR_ATTRIBUTE_COUNT; attribute++) {
        const xrast_attribute_data *data = &desc->attributes[attribute];
        if (data->values && (data->components < 1 || data->components > 4)) {
            xr_fail(task, XR_NOWHERE, "bad-argument", "attribute %d has %u components, and can have 1 to 4",
                    attribute, data->components);
        }
        const size_t stride = desc->strides[attribute];
        if (data->values && stride && stride < data->components * sizeof(float)) {
            xr_fail(task, XR_NOWHERE, "bad-argument",
                    "attribute %d has a stride of %zu, which is too few bytes for %u floats", attribute,
                    stride, data->components);
        }
    }
}

static size_t count_indices(xr_task *task, const xrast_mesh_desc *desc)
{
    if (!xrast_topology_name(desc->topology)) {
        xr_fail(task, XR_NOWHERE, "bad-argument", "the mesh's topology is out of range");
    }
    if (desc->vertex_count > UINT32_MAX || desc->triangle_count > UINT32_MAX ||
        desc->index_count / 3 > UINT32_MAX) {
        xr_fail(task, XR_NOWHERE, "bad-size", "a mesh has at most %u vertices and as many triangles",
                UINT32_MAX);
    }
    if (!desc->index_count && desc->triangle_count && desc->topology != XRAST_TOPOLOGY_TRIANGLES) {
        xr_fail(task, XR_NOWHERE, "bad-argument", "a mesh of %s needs an index_count, not a triangle_count",
                xrast_topology_name(desc->topology));
    }
    const size_t count = desc->index_count                            ? desc->index_count
                         : desc->topology == XRAST_TOPOLOGY_TRIANGLES ? 3 * desc->triangle_count
                         : desc->indices                              ? 0
                                                                      : desc->vertex_count;
    if (desc->index_count % xr_index_step(desc->topology)) {
        xr_fail(task, XR_NOWHERE, "bad-index", "%zu indices do not make a whole number of %s", count,
                xrast_topology_name(desc->topology));
    }
    return count - count % xr_index_step(desc->topology);
}

static void make_geometry(xr_task *task, void *data)
{
    chunking *job = data;
    const xrast_mesh_desc *desc = job->desc;
    xr_mesh_data *geometry = job->geometry = XR_NEW(task, xr_mesh_data);
    atomic_init(&geometry->owners, 1);
    geometry->arena = task->arena;
    geometry->index_count = count_indices(task, desc);
    geometry->topology = desc->topology;
    geometry->corner_count = topologies[desc->topology].corner_count;
    check_attributes(task, desc);
    choose_sources(job);

    const size_t total = geometry->primitive_count =
        xr_count_primitives(desc->topology, geometry->index_count);
    const size_t chunk_count = (total + XR_CHUNK_PRIMITIVES - 1) / XR_CHUNK_PRIMITIVES;
    const size_t each = geometry->chunk_size = chunk_count ? (total + chunk_count - 1) / chunk_count : 0;
    xr_task scratch = xr_task_scratch(task);
    job->numbers.olds = XR_NEW_ARRAY(&scratch, uint32_t, 3 * each);
    job->numbers.news = XR_NEW_ARRAY(&scratch, uint32_t, desc->vertex_count);
    for (size_t first = 0; first < total; first += each) {
        const size_t count = total - first < each ? total - first : each;
        XR_PUSH(task, geometry->chunks, make_chunk(task, job, first, (uint32_t)count));
    }
    xr_arena_destroy(scratch.arena);
}

void xr_mesh_data_retain(xr_mesh_data *geometry)
{
    atomic_fetch_add_explicit(&geometry->owners, 1, memory_order_relaxed);
}

void xr_mesh_data_release(xr_mesh_data *geometry)
{
    if (geometry && atomic_fetch_sub(&geometry->owners, 1) == 1) {
        xr_arena_destroy(geometry->arena);
    }
}

bool xrast_mesh_update(xrast_mesh *mesh, const xrast_mesh_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!xr_require(mesh, "mesh", diagnostics) || !xr_require(desc, "description", diagnostics)) {
        return false;
    }
    chunking job = {.desc = desc};
    xr_arena *arena = xr_arena_create(diagnostics);
    if (!xr_task_run(arena, diagnostics, make_geometry, &job)) {
        xr_arena_destroy(arena);
        return false;
    }
    xr_mesh_data_release(mesh->geometry);
    mesh->geometry = job.geometry;
    return true;
}

static xrast_mesh *new_mesh(xrast_diagnostics *diagnostics)
{
    xrast_mesh *mesh = xr_calloc(1, sizeof *mesh);
    if (!mesh) {
        xr_report_out_of_memory(diagnostics);
    }
    return mesh;
}

xrast_mesh *xrast_mesh_create(const xrast_mesh_desc *desc, xrast_diagnostics *diagnostics)
{
    xrast_mesh *mesh = new_mesh(diagnostics);
    if (mesh && !xrast_mesh_update(mesh, desc, diagnostics)) {
        xr_free(mesh);
        return NULL;
    }
    return mesh;
}

xrast_mesh *xrast_mesh_clone(const xrast_mesh *mesh, xrast_diagnostics *diagnostics)
{
    xrast_mesh *clone = xr_require(mesh, "mesh", diagnostics) ? new_mesh(diagnostics) : NULL;
    if (clone) {
        clone->geometry = mesh->geometry;
        xr_mesh_data_retain(clone->geometry);
    }
    return clone;
}

void xrast_mesh_destroy(xrast_mesh *mesh)
{
    if (mesh) {
        xr_mesh_data_release(mesh->geometry);
        xr_free(mesh);
    }
}

xrast_topology xrast_mesh_topology(const xrast_mesh *mesh)
{
    return mesh ? mesh->geometry->topology : XRAST_TOPOLOGY_TRIANGLES;
}

size_t xrast_mesh_triangle_count(const xrast_mesh *mesh)
{
    return mesh ? mesh->geometry->primitive_count : 0;
}

xr_chunk_range xr_chunks_of(const xr_mesh_data *geometry, size_t first, size_t count)
{
    const size_t start = first / geometry->chunk_size;
    return (xr_chunk_range){geometry->chunks.items + start,
                            (first + count - 1) / geometry->chunk_size + 1 - start};
}

static void gather_inputs(xr_task *task, const xr_chunk *whole, const numbering *numbers, xr_chunk *part)
{
    for (size_t input = 0; input < XR_VERTEX_INPUT_COUNT; input++) {
        if (input >= 4 && whole->inputs[input] == whole->inputs[input - 4]) {
            part->inputs[input] = part->inputs[input - 4];
        } else if (whole->inputs[input]) {
            uint32_t *bits = padded_array(task, numbers->count);
            for (uint32_t i = 0; i < numbers->count; i++) {
                bits[i] = whole->inputs[input][numbers->olds[i]];
            }
            part->inputs[input] = bits;
        }
    }
}

const xr_chunk *xr_chunk_within(xr_task *task, const xr_chunk *chunk, size_t first, size_t count)
{
    const size_t skipped = first > chunk->first_primitive ? first - chunk->first_primitive : 0;
    const size_t wanted = first + count - chunk->first_primitive;
    const uint32_t kept =
        (uint32_t)((wanted < chunk->primitive_count ? wanted : chunk->primitive_count) - skipped);
    if (kept == chunk->primitive_count) {
        return chunk;
    }
    xr_chunk *part = XR_NEW(task, xr_chunk);
    numbering numbers = {0, XR_NEW_ARRAY(task, uint32_t, 3 * (size_t)kept),
                         XR_NEW_ARRAY(task, uint32_t, chunk->vertex_count)};
    for (size_t k = 0; k < 3; k++) {
        uint32_t *corners = padded_array(task, kept);
        for (size_t i = 0; i < kept; i++) {
            corners[i] = renumber(&numbers, chunk->corners[k][skipped + i]);
        }
        part->corners[k] = corners;
    }
    part->first_primitive = chunk->first_primitive + skipped;
    part->primitive_count = kept;
    part->vertex_count = numbers.count;
    gather_inputs(task, chunk, &numbers, part);
    return part;
}
