/* Checks a mesh's description, and copies it into chunks. A chunk keeps each component of each attribute in
 * an array of its own, so that a vector can load it for many vertices at once. */
#include "core/mesh.h"

#include "base/bytes.h"
#include "base/memory.h"
#include "core/simd/scalar.h"

static const struct {
    const char *name, *primitive;
    uint32_t corner_count, index_step;
} topologies[] = {
    [XRAST_TOPOLOGY_TRIANGLES] = {"triangles", "triangle", 3, 3},
    [XRAST_TOPOLOGY_LINES] = {"lines", "line", 2, 2},
    [XRAST_TOPOLOGY_LINE_STRIP] = {"line_strip", "line", 2, 1},
    [XRAST_TOPOLOGY_POINTS] = {"points", "point", 1, 1},
};

const char *xrast_topology_name(xrast_topology topology)
{
    return (size_t)topology < XR_COUNT(topologies) ? topologies[topology].name : NULL;
}

size_t xr_count_primitives(const xr_mesh_data *geometry, size_t index_count)
{
    const size_t corners = geometry->corner_count;
    return index_count < corners ? 0 : (index_count - corners) / geometry->index_step + 1;
}

/* Gives vertices new numbers, from 0, in the order that they are first used. */
typedef struct numbering {
    uint32_t count;
    uint32_t *olds; /* for each new number */
    uint32_t *news; /* The reverse. An entry counts only if `olds` agrees, so it never needs clearing. */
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
    return XR_NEW_ARRAY(task, uint32_t, xr_divide_up(count, XR_CHUNK_PADDING) * XR_CHUNK_PADDING);
}

static xr_chunk empty_chunk(xr_task *task, size_t first, size_t count)
{
    xr_chunk chunk = {.first_primitive = first, .primitive_count = (uint32_t)count};
    for (size_t k = 0; k < 3; k++) {
        chunk.corners[k] = padded_array(task, chunk.primitive_count);
    }
    return chunk;
}

/* One of the vertex shader's inputs. Vertex v has its value v * stride bytes on from `first`, which is NULL
 * if the input is constant. */
typedef struct input_source {
    const char *first;
    size_t stride;
} input_source;

/* On entry, the chunk's corners are the sources' vertex numbers. This copies just the vertices that they use,
 * and renumbers the corners to match. A TEXCOORD that repeats the one before it shares that one's copy. */
static void copy_vertices(xr_task *task, const input_source *sources, numbering *numbers, xr_chunk *chunk)
{
    numbers->count = 0;
    for (uint32_t i = 0; i < chunk->primitive_count; i++) {
        for (size_t k = 0; k < 3; k++) {
            chunk->corners[k][i] = renumber(numbers, chunk->corners[k][i]);
        }
    }
    chunk->vertex_count = numbers->count;
    for (size_t input = 0; input < XR_VERTEX_INPUT_COUNT; input++) {
        const input_source from = sources[input];
        if (input >= 4 && from.first == sources[input - 4].first &&
            from.stride == sources[input - 4].stride) {
            chunk->inputs[input] = chunk->inputs[input - 4];
        } else if (from.first) {
            uint32_t *bits = padded_array(task, numbers->count);
            for (uint32_t i = 0; i < numbers->count; i++) {
                memcpy(&bits[i], from.first + numbers->olds[i] * from.stride, sizeof *bits);
            }
            chunk->inputs[input] = bits;
        }
    }
}

/* Finds each component of each attribute, or else its default, by the rules in xrast/mesh.h. */
static void find_sources(const xrast_mesh_desc *desc, input_source *sources, xr_constant_input *defaults)
{
    static const float absent[XR_ATTRIBUTE_COUNT][4] = {[XRAST_ATTRIBUTE_NORMAL] = {0, 0, 1},
                                                        [XRAST_ATTRIBUTE_TANGENT] = {1, 0, 0},
                                                        [XRAST_ATTRIBUTE_COLOR] = {1, 1, 1}};
    for (size_t input = 0; input < XR_INPUT_VERTEX_INDEX; input++) {
        const size_t attribute = input / 4, component = input % 4, stride = desc->strides[attribute];
        const xrast_attribute_data *data = &desc->attributes[attribute];
        if (data->values && component < data->components) {
            sources[input] = (input_source){(const char *)data->values + component * sizeof(float),
                                            stride ? stride : data->components * sizeof(float)};
        } else if (!data->values && attribute > XRAST_ATTRIBUTE_TEXCOORD0) {
            sources[input] = sources[input - 4];
        }
        const float value = data->values ? 0 : absent[attribute][component];
        defaults[input] = (xr_constant_input){!sources[input].first, xr_bits_of(component == 3 ? 1 : value)};
    }
}

static uint32_t vertex_of(xr_task *task, const xrast_mesh_desc *desc, size_t primitive, uint32_t corner)
{
    const uint32_t corners = topologies[desc->topology].corner_count;
    const size_t index = primitive * topologies[desc->topology].index_step + (corner < corners ? corner : 0);
    const size_t vertex = desc->indices ? desc->indices[index] : index;
    if (vertex >= desc->vertex_count) {
        xr_fail(task, XR_NOWHERE, "bad-index", "%s %zu uses vertex %zu, but the mesh has %zu",
                topologies[desc->topology].primitive, primitive, vertex, desc->vertex_count);
    }
    return (uint32_t)vertex;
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

/* By the rules of xrast_mesh_desc. A mesh without `indices` counts as if they were 0, 1, 2 and so on. */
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
    const size_t step = topologies[desc->topology].index_step;
    if (desc->index_count % step) {
        xr_fail(task, XR_NOWHERE, "bad-index", "%zu indices do not make a whole number of %s",
                desc->index_count, xrast_topology_name(desc->topology));
    }
    if (desc->index_count || desc->topology == XRAST_TOPOLOGY_TRIANGLES) {
        return desc->index_count ? desc->index_count : 3 * desc->triangle_count;
    }
    return desc->indices ? 0 : desc->vertex_count - desc->vertex_count % step;
}

/* The chunks are all about one size, so that threads get equal shares. */
static void *make_geometry(xr_task *task, void *data)
{
    const xrast_mesh_desc *desc = data;
    xr_mesh_data *geometry = XR_NEW(task, xr_mesh_data);
    atomic_init(&geometry->owners, 1);
    geometry->arena = task->arena;
    geometry->index_count = count_indices(task, desc);
    geometry->topology = desc->topology;
    geometry->corner_count = topologies[desc->topology].corner_count;
    geometry->index_step = topologies[desc->topology].index_step;
    geometry->primitive_count = xr_count_primitives(geometry, geometry->index_count);
    check_attributes(task, desc);
    input_source sources[XR_VERTEX_INPUT_COUNT] = {0};
    find_sources(desc, sources, geometry->defaults);

    const size_t total = geometry->primitive_count;
    geometry->chunk_size = total ? xr_divide_up(total, xr_divide_up(total, XR_CHUNK_PRIMITIVES)) : 0;
    xr_task scratch = xr_task_scratch(task);
    numbering numbers = {0, XR_NEW_ARRAY(&scratch, uint32_t, 3 * geometry->chunk_size),
                         XR_NEW_ARRAY(&scratch, uint32_t, desc->vertex_count)};
    for (size_t first = 0; first < total; first += geometry->chunk_size) {
        xr_chunk chunk = empty_chunk(task, first, xr_smaller_size(total - first, geometry->chunk_size));
        for (size_t i = 0; i < chunk.primitive_count; i++) {
            for (uint32_t k = 0; k < 3; k++) {
                chunk.corners[k][i] = vertex_of(task, desc, first + i, k);
            }
        }
        copy_vertices(task, sources, &numbers, &chunk);
        chunk.inputs[XR_INPUT_VERTEX_INDEX] =
            memcpy(padded_array(task, numbers.count), numbers.olds, numbers.count * sizeof(uint32_t));
        XR_PUSH(task, geometry->chunks, chunk);
    }
    xr_arena_destroy(scratch.arena);
    return geometry;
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
    xr_mesh_data *geometry = xr_task_make(diagnostics, make_geometry, (void *)desc);
    if (geometry) {
        xr_mesh_data_release(mesh->geometry);
        mesh->geometry = geometry;
    }
    return geometry != NULL;
}

xrast_mesh *xrast_mesh_create(const xrast_mesh_desc *desc, xrast_diagnostics *diagnostics)
{
    xrast_mesh *mesh = xr_allocated(xr_calloc(1, sizeof *mesh), diagnostics);
    if (mesh && !xrast_mesh_update(mesh, desc, diagnostics)) {
        xr_free(mesh);
        return NULL;
    }
    return mesh;
}

xrast_mesh *xrast_mesh_clone(const xrast_mesh *mesh, xrast_diagnostics *diagnostics)
{
    xrast_mesh *clone =
        xr_require(mesh, "mesh", diagnostics) ? xr_allocated(xr_malloc(sizeof *clone), diagnostics) : NULL;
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

/* The vertices outside the range must be left out too, or a shader's endless loop on one would fail the
 * draw. */
const xr_chunk *xr_chunk_within(xr_task *task, const xr_chunk *chunk, size_t first, size_t count)
{
    const size_t skipped = first > chunk->first_primitive ? first - chunk->first_primitive : 0;
    const size_t kept =
        xr_smaller_size(first + count - chunk->first_primitive, chunk->primitive_count) - skipped;
    if (kept == chunk->primitive_count) {
        return chunk;
    }
    xr_chunk part = empty_chunk(task, chunk->first_primitive + skipped, kept);
    for (size_t k = 0; k < 3; k++) {
        memcpy(part.corners[k], chunk->corners[k] + skipped, kept * sizeof(uint32_t));
    }
    input_source sources[XR_VERTEX_INPUT_COUNT];
    for (size_t input = 0; input < XR_VERTEX_INPUT_COUNT; input++) {
        sources[input] = (input_source){(const char *)chunk->inputs[input], sizeof(uint32_t)};
    }
    numbering numbers = {0, XR_NEW_ARRAY(task, uint32_t, 3 * kept),
                         XR_NEW_ARRAY(task, uint32_t, chunk->vertex_count)};
    copy_vertices(task, sources, &numbers, &part);
    return xr_copy(task, &part, sizeof part);
}
