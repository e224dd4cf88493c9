/* A Mesh that is saved as text, in a scene or in an .asset file, as ProBuilder's are. Its buffers are in
 * hexadecimal, little-endian, and already in Unity's space. */
#include <math.h>
#include <string.h>

#include <xrast/target.h>

#include "base/bytes.h"
#include "unity/project/reader.h"

enum { MAX_STREAMS = 4, MAX_CHANNELS = 14, STREAM_ALIGNMENT = 16 };

/* Unity's VertexFormat since 2019. Before then, 2 was a colour of four bytes and 11 an integer, which fit it.
 */
typedef struct format {
    enum { FLOAT, UNORM, SNORM, UINT, SINT } kind;
    size_t size;
} format;

static const format formats[] = {{FLOAT, 4}, {FLOAT, 2}, {UNORM, 1}, {SNORM, 1}, {UNORM, 2}, {SNORM, 2},
                                 {UINT, 1},  {SINT, 1},  {UINT, 2},  {SINT, 2},  {UINT, 4},  {SINT, 4}};

typedef enum topology { TRIANGLES, TRIANGLE_STRIP, QUADS, LINES, LINE_STRIP, POINTS } topology;

typedef struct channel {
    size_t stream, offset, dimension;
    format format;
} channel;

static size_t read_size(xr_task *task, const xr_yaml *node, const char *key, size_t most)
{
    const int64_t number = xr_yaml_integer(task, node, key, 0);
    if (number < 0 || (uint64_t)number > most) {
        xr_fail(task, xr_yaml_place(node, key), "bad-mesh", "\"%s\" must be from 0 to %zu here", key, most);
    }
    return (size_t)number;
}

/* Vertices. */

static float decode(const uint8_t *bytes, format saved)
{
    const size_t size = saved.size;
    const uint32_t bits = size == 1 ? *bytes : size == 2 ? xr_load_little16(bytes) : xr_load_little32(bytes);
    const double half_range = (double)((uint32_t)1 << (8 * size - 1));
    const double with_sign = bits < half_range ? bits : bits - 2 * half_range;
    float single;
    memcpy(&single, &bits, sizeof single);
    switch (saved.kind) {
    case FLOAT: return size == 4 ? single : xrast_half_to_float((uint16_t)bits);
    case UNORM: return (float)(bits / (2 * half_range - 1));
    case SNORM: return (float)fmax(with_sign / (half_range - 1), -1);
    case UINT: return (float)bits;
    default: return (float)with_sign;
    }
}

static channel read_channel(xr_task *task, const xr_yaml *fields)
{
    return (channel){.stream = read_size(task, fields, "stream", MAX_STREAMS - 1),
                     .offset = read_size(task, fields, "offset", UINT8_MAX),
                     .dimension = xr_smaller_size(read_size(task, fields, "dimension", UINT8_MAX) & 7, 4),
                     .format = formats[read_size(task, fields, "format", XR_COUNT(formats) - 1)]};
}

/* Unity 5 and 2017 have eight channels: position, normal, colour, four UV sets and tangent. */
static size_t attribute_of(size_t index, size_t channel_count)
{
    static const xrast_attribute old[] = {XRAST_ATTRIBUTE_POSITION,  XRAST_ATTRIBUTE_NORMAL,
                                          XRAST_ATTRIBUTE_COLOR,     XRAST_ATTRIBUTE_TEXCOORD0,
                                          XRAST_ATTRIBUTE_TEXCOORD1, XRAST_ATTRIBUTE_TEXCOORD2,
                                          XRAST_ATTRIBUTE_TEXCOORD3, XRAST_ATTRIBUTE_TANGENT};
    return channel_count == XR_COUNT(old) ? old[index] : index;
}

/* The streams follow each other, and each interleaves its channels. */
static xrast_mesh_desc read_vertices(xr_unity_reader *reader, const xr_yaml *data)
{
    xr_task *task = &reader->task;
    const xr_yaml_items listed = xr_yaml_list(data, "m_Channels");
    const size_t count = xr_smaller_size(listed.count, MAX_CHANNELS);
    const xr_yaml_bytes raw = xr_yaml_hex(&reader->scratch, data, "_typelessdata");
    xrast_mesh_desc mesh = {.vertex_count = read_size(task, data, "m_VertexCount", XR_MODEL_MAX_VERTICES)};
    channel channels[MAX_CHANNELS];
    size_t strides[MAX_STREAMS] = {0};
    size_t starts[MAX_STREAMS] = {0};
    for (size_t i = 0; i < count; i++) {
        channels[i] = read_channel(task, &listed.items[i]);
        strides[channels[i].stream] += channels[i].dimension * channels[i].format.size;
    }
    for (size_t i = 1; i < MAX_STREAMS; i++) {
        starts[i] = xr_divide_up(starts[i - 1] + strides[i - 1] * mesh.vertex_count, STREAM_ALIGNMENT) *
                    STREAM_ALIGNMENT;
    }
    for (size_t i = 0; i < count && attribute_of(i, count) <= XRAST_ATTRIBUTE_TEXCOORD7; i++) {
        const channel each = channels[i];
        const size_t size = each.format.size;
        const size_t stride = strides[each.stream];
        if (each.dimension == 0 || mesh.vertex_count == 0) {
            continue;
        }
        if (each.offset + each.dimension * size > stride ||
            starts[each.stream] + stride * mesh.vertex_count > raw.size) {
            xr_fail(task, listed.items[i].place, "bad-mesh",
                    "this channel lies outside the mesh's vertex data");
        }
        const uint8_t *first = raw.bytes + starts[each.stream] + each.offset;
        float *values = XR_NEW_ARRAY(task, float, mesh.vertex_count *each.dimension);
        for (size_t at = 0; at < mesh.vertex_count * each.dimension; at++) {
            values[at] =
                decode(first + at / each.dimension * stride + at % each.dimension * size, each.format);
        }
        mesh.attributes[attribute_of(i, count)] = (xrast_attribute_data){values, (uint32_t)each.dimension};
    }
    if (mesh.vertex_count > 0 && mesh.attributes[XRAST_ATTRIBUTE_POSITION].components < 3) {
        xr_fail(task, xr_yaml_place(data, "m_Channels"), "bad-mesh", "the mesh has no positions");
    }
    return mesh;
}

/* Submeshes. */

static const uint32_t *triangles_of_quads(xr_task *task, const uint32_t *corners, size_t quads)
{
    static const uint8_t order[] = {0, 1, 2, 0, 2, 3};
    uint32_t *indices = xr_alloc(task, quads, sizeof(uint32_t[XR_COUNT(order)]));
    for (size_t i = 0; i < quads * XR_COUNT(order); i++) {
        indices[i] = corners[i / XR_COUNT(order) * 4 + order[i % XR_COUNT(order)]];
    }
    return indices;
}

static void set_shapes(xr_task *task, const xr_yaml *fields, const uint32_t *indices, size_t count,
                       xrast_mesh_desc *mesh)
{
    const topology shape = (topology)read_size(task, fields, "topology", POINTS);
    mesh->indices = shape == QUADS ? triangles_of_quads(task, indices, count / 4) : indices;
    switch (shape) {
    case TRIANGLES: mesh->triangle_count = count / 3; return;
    case QUADS: mesh->triangle_count = count / 4 * 2; return;
    case LINES: mesh->topology = XRAST_TOPOLOGY_LINES; break;
    case LINE_STRIP: mesh->topology = XRAST_TOPOLOGY_LINE_STRIP; break;
    case POINTS: mesh->topology = XRAST_TOPOLOGY_POINTS; break;
    case TRIANGLE_STRIP: xr_fail(task, fields->place, "bad-mesh", "triangle strips are not supported");
    }
    mesh->index_count = shape == LINES ? count / 2 * 2 : shape == LINE_STRIP && count == 1 ? 0 : count;
}

/* It gets only the run of vertices that it uses. */
static xrast_mesh_desc read_submesh(xr_unity_reader *reader, const xr_yaml *fields, xrast_mesh_desc mesh,
                                    xr_yaml_bytes raw, size_t index_size)
{
    xr_task *task = &reader->task;
    const size_t first = read_size(task, fields, "firstByte", raw.size);
    const size_t count = read_size(task, fields, "indexCount", (raw.size - first) / index_size);
    const size_t base = read_size(task, fields, "baseVertex", mesh.vertex_count);
    xr_unity_spend(reader, XR_SPEND_VERTICES, count, fields->place);
    uint32_t *indices = XR_NEW_ARRAY(task, uint32_t, count);
    uint32_t least = count ? UINT32_MAX : 0;
    uint32_t end = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *bytes = raw.bytes + first + i * index_size;
        indices[i] = index_size == 2 ? xr_load_little16(bytes) : xr_load_little32(bytes);
        if (indices[i] >= mesh.vertex_count - base) {
            xr_fail(task, fields->place, "bad-mesh", "an index of this submesh is past the last vertex");
        }
        least = indices[i] < least ? indices[i] : least;
        end = indices[i] >= end ? indices[i] + 1 : end;
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] -= least;
    }
    for (xrast_attribute_data *data = mesh.attributes; data < mesh.attributes + XRAST_MAX_ATTRIBUTES;
         data++) {
        data->values = data->values ? data->values + (base + least) * data->components : NULL;
    }
    mesh.vertex_count = end - least;
    xr_unity_spend(reader, XR_SPEND_VERTICES, mesh.vertex_count + sizeof mesh, fields->place);
    set_shapes(task, fields, indices, count, &mesh);
    return mesh;
}

const xr_model *xr_inline_mesh(xr_unity_reader *reader, const xr_yaml *fields)
{
    static const xr_model_material plain = {.name = "", .color = {1, 1, 1, 1}};
    xr_task *task = &reader->task;
    if (xr_yaml_flag(task, fields, "m_CompressedMesh.m_Vertices.m_NumItems", false)) {
        xr_fail(task, xr_yaml_place(fields, "m_MeshCompression"), "bad-mesh",
                "compressed meshes are not supported");
    }
    const xrast_mesh_desc vertices = read_vertices(reader, xr_yaml_get(fields, "m_VertexData"));
    const xr_yaml_bytes indices = xr_yaml_hex(&reader->scratch, fields, "m_IndexBuffer");
    const size_t index_size = xr_yaml_flag(task, fields, "m_IndexFormat", false) ? 4 : 2;
    const xr_yaml_items listed = xr_yaml_list(fields, "m_SubMeshes");
    XR_LIST(xr_submesh) submeshes = {0};
    xr_model *model = XR_NEW(task, xr_model);
    for (size_t i = 0; i < listed.count; i++) {
        const xrast_mesh_desc mesh = read_submesh(reader, &listed.items[i], vertices, indices, index_size);
        XR_PUSH(task, submeshes, (xr_submesh){.desc = mesh, .material = &plain});
    }
    model->submeshes = submeshes.items;
    model->submesh_count = submeshes.count;
    model->bounds = xr_mesh_bounds(&vertices);
    return model;
}
