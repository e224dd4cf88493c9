/* Makes an object of each active GameObject, with the mesh and the materials of its renderer.
 *
 * A mesh is one of Unity's primitives, a part of a model's file, or a Mesh that is saved as text. The first
 * half of this file decodes the last kind. Renderers share a mesh, unless bones or blend shapes bend it. */
#include <math.h>
#include <string.h>

#include <xrast/target.h>

#include "base/bytes.h"
#include "unity/project/reader.h"

/* A Mesh that is saved as text, in a scene or in an .asset file, as ProBuilder's are. Its buffers are in
 * hexadecimal, little-endian, and already in Unity's space. */

enum { MAX_STREAMS = 4, MAX_CHANNELS = 14, STREAM_ALIGNMENT = 16 };

/* Unity's VertexFormat since 2019. Before then, 2 was a colour of four bytes and 11 an integer, which fit it.
 */
typedef struct format {
    enum { FLOAT, UNORM, SNORM, UINT, SINT } kind;
    size_t size;
} format;

static const format formats[] = {{FLOAT, 4}, {FLOAT, 2}, {UNORM, 1}, {SNORM, 1}, {UNORM, 2}, {SNORM, 2},
                                 {UINT, 1},  {SINT, 1},  {UINT, 2},  {SINT, 2},  {UINT, 4},  {SINT, 4}};

/* Unity's own numbers. */
typedef enum topology { TRIANGLES, TRIANGLE_STRIP, QUADS, LINES, LINE_STRIP, POINTS } topology;

/* Where one attribute lies: in which stream, at which byte of each vertex, and with how many components. */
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

/* As on a GPU, UNORM maps the whole numbers to 0..1, and SNORM to -1..1. */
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

/* Newer files keep flags in the upper bits of the dimension. */
static channel read_channel(xr_task *task, const xr_yaml *fields)
{
    return (channel){.stream = read_size(task, fields, "stream", MAX_STREAMS - 1),
                     .offset = read_size(task, fields, "offset", UINT8_MAX),
                     .dimension = xr_smaller_size(read_size(task, fields, "dimension", UINT8_MAX) & 7, 4),
                     .format = formats[read_size(task, fields, "format", XR_COUNT(formats) - 1)]};
}

/* Later versions list their channels in the order of xrast_attribute, with the bones' weights and indices
 * after those. Unity 5 and 2017 have eight: position, normal, colour, four UV sets and tangent. */
static size_t attribute_of(size_t index, size_t channel_count)
{
    static const xrast_attribute old[] = {XRAST_ATTRIBUTE_POSITION,  XRAST_ATTRIBUTE_NORMAL,
                                          XRAST_ATTRIBUTE_COLOR,     XRAST_ATTRIBUTE_TEXCOORD0,
                                          XRAST_ATTRIBUTE_TEXCOORD1, XRAST_ATTRIBUTE_TEXCOORD2,
                                          XRAST_ATTRIBUTE_TEXCOORD3, XRAST_ATTRIBUTE_TANGENT};
    return channel_count == XR_COUNT(old) ? old[index] : index;
}

/* The streams follow each other, each from a multiple of 16 bytes, and each interleaves its channels. The
 * file gives no strides: a stream's is the sum of its channels' sizes. Every channel is decoded to floats. */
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
    /* An index that makes no whole line is dropped. */
    mesh->index_count = shape == LINES ? count / 2 * 2 : shape == LINE_STRIP && count == 1 ? 0 : count;
}

/* A submesh is a range of the index buffer, whose indices count from its base vertex. It gets only the run of
 * vertices that it uses, so that drawing it does not shade those of the others. */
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
    /* The size of the desc is counted too, so that countless empty submeshes also reach the limit. */
    xr_unity_spend(reader, XR_SPEND_VERTICES, mesh.vertex_count + sizeof mesh, fields->place);
    set_shapes(task, fields, indices, count, &mesh);
    return mesh;
}

static const xr_model *read_saved_mesh(xr_unity_reader *reader, const xr_yaml *fields)
{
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
        XR_PUSH(task, submeshes, (xr_submesh){.desc = mesh, .material = &xr_plain_material});
    }
    model->submeshes = submeshes.items;
    model->submesh_count = submeshes.count;
    model->bounds = xr_mesh_bounds(&vertices);
    return model;
}

/* The meshes of renderers. */

typedef struct mesh_asset {
    xr_placed_text name;
    const xr_model *model;
    const xr_model *whole; /* The model that it is a part of, or NULL. */
    size_t part;
    const xr_model_desc **by_count; /* For each number of its submeshes, made on first use. */
} mesh_asset;

static void *load_mesh(xr_unity_reader *reader, xr_file_reference reference)
{
    mesh_asset *mesh = XR_NEW(&reader->scratch, mesh_asset);
    mesh->name = (xr_placed_text){xr_built_in_mesh(reference), reference.place};
    if (mesh->name.text) {
        mesh->model = xr_model_primitive(&reader->task, mesh->name.text);
    } else {
        xr_unity_object *object = xr_referenced_object(reader, reference, XR_CLASS_MESH);
        const xr_yaml *fields = xr_object_fields(reader, object);
        mesh->name.text = xr_keep_text(reader, fields, "m_Name", "Mesh").text;
        mesh->whole = object->file->model;
        mesh->part = mesh->whole ? (size_t)xr_yaml_integer(&reader->task, fields, "part", 0) : 0;
        mesh->model = mesh->whole ? object->file->meshes[mesh->part] : read_saved_mesh(reader, fields);
    }
    mesh->by_count = XR_NEW_ARRAY(&reader->scratch, const xr_model_desc *, mesh->model->submesh_count + 1);
    return mesh;
}

/* With only its first `count` submeshes, since Unity draws none that lacks a material. */
static const xr_model_desc *add_model(xr_unity_reader *reader, xr_placed_text name, const xr_model *model,
                                      size_t count)
{
    xr_model *shown = xr_copy(&reader->task, model, sizeof *model);
    shown->submesh_count = count;
    xr_model_desc *added = xr_describe_new_model(reader->builder, XR_MODEL_READ, name);
    added->model = shown;
    return added;
}

/* From each bone's space to the renderer's. NULL unless the renderer has all the bones that the mesh needs.
 */
static const xr_mat4 *bone_matrices(xr_unity_reader *reader, const xr_game_object *object, size_t needed)
{
    const xr_yaml_items bones = xr_yaml_list(&object->renderer->fields, "m_Bones");
    if (needed == 0 || bones.count != needed) {
        return NULL;
    }
    xr_unity_spend(reader, XR_SPEND_VALUES, 4 * needed, object->renderer->fields.place);
    const xr_mat4 to_renderer = xr_affine_inverse(&object->to_world);
    xr_mat4 *matrices = XR_NEW_ARRAY(&reader->scratch, xr_mat4, needed);
    for (size_t i = 0; i < needed; i++) {
        const xr_game_object *bone = xr_linked_game_object(reader, object->renderer, &bones.items[i]);
        matrices[i] = bone ? xr_affine_multiply(&to_renderer, &bone->to_world) : XR_MAT4_IDENTITY;
    }
    return matrices;
}

/* The mesh as the saved bones and blend shapes bend it, or NULL if nothing does. */
static const xr_model *deform(xr_unity_reader *reader, const xr_game_object *object, const mesh_asset *mesh)
{
    const xr_yaml *fields = &object->renderer->fields;
    const xr_yaml_items percentages = xr_yaml_list(fields, "m_BlendShapeWeights");
    xr_unity_spend(reader, XR_SPEND_VALUES, percentages.count, fields->place);
    double *weights = XR_NEW_ARRAY(&reader->scratch, double, percentages.count);
    for (size_t i = 0; i < percentages.count; i++) {
        weights[i] = xr_yaml_number(&reader->task, &percentages.items[i], "", 0) / 100;
    }
    const xr_deformation deformation = {
        bone_matrices(reader, object, mesh->whole->parts[mesh->part].bone_count), weights, percentages.count};
    if (!deformation.bones && percentages.count == 0) {
        return NULL;
    }
    for (size_t i = 0; i < mesh->model->submesh_count; i++) {
        const xrast_mesh_desc *desc = &mesh->model->submeshes[i].desc;
        xr_unity_spend(reader, XR_SPEND_VERTICES, sizeof *desc + desc->vertex_count + desc->triangle_count,
                       fields->place);
    }
    return xr_model_part_mesh(&reader->task, mesh->whole, mesh->part, &deformation);
}

/* A skinned renderer names its own mesh, and any other draws that of the MeshFilter beside it. NULL if there
 * is no mesh, or if it cannot be read. */
static const xr_model_desc *model_of(xr_unity_reader *reader, const xr_game_object *object, size_t materials)
{
    const bool is_skinned = object->renderer->class_id == XR_CLASS_SKINNED_RENDERER;
    const xr_expanded_object *holder = is_skinned ? object->renderer : object->filter;
    const xr_file_reference reference = xr_reference_at(reader, holder ? &holder->fields : NULL, "m_Mesh");
    const xr_loaded found = xr_load_once(reader, "mesh", reference, load_mesh);
    if (found.cause && xr_map_add_name(&reader->scratch, &reader->warned, found.cause)) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING, reference.place, XR_MISSING_ASSET,
                  "the mesh of \"%s\", and of any others like it, is left out: %s", object->name,
                  found.cause);
    }
    const mesh_asset *mesh = found.asset;
    if (!mesh) {
        return NULL;
    }
    const size_t count = materials < mesh->model->submesh_count ? materials : mesh->model->submesh_count;
    const xr_model *deformed = is_skinned && mesh->whole ? deform(reader, object, mesh) : NULL;
    if (deformed) {
        return add_model(reader, mesh->name, deformed, count);
    }
    if (!mesh->by_count[count]) {
        mesh->by_count[count] = add_model(reader, mesh->name, mesh->model, count);
    }
    return mesh->by_count[count];
}

/* Objects. */

static void read_renderer(xr_unity_reader *reader, const xr_yaml *fields, xr_object_desc *object)
{
    /* In the order of Unity's ShadowCastingMode. */
    static const xr_casting castings[] = {XR_CASTING_OFF, XR_CASTING_ON, XR_CASTING_TWO_SIDED,
                                          XR_CASTING_SHADOWS_ONLY};
    xr_task *task = &reader->task;
    const xr_yaml_items materials = xr_yaml_list(fields, "m_Materials");
    xr_unity_spend(reader, XR_SPEND_VALUES, 4 * materials.count, fields->place);
    object->materials = xr_material_uses_create(task, materials.count);
    for (size_t i = 0; i < materials.count; i++) {
        object->materials.items[i].material =
            xr_unity_material(reader, xr_reference_at(reader, &materials.items[i], ""), object->name);
    }
    object->casting = castings[xr_yaml_integer(task, fields, "m_CastShadows", 1) & 3];
    object->ignores_shadows = !xr_yaml_flag(task, fields, "m_ReceiveShadows", true);
    object->is_culled = true;
    /* The sorting layer counts before the order within it. */
    const int32_t layer = (int32_t)xr_yaml_clamped(task, fields, "m_SortingLayer", -INT16_MAX, INT16_MAX, 0);
    const int32_t order = (int32_t)xr_yaml_clamped(task, fields, "m_SortingOrder", -INT16_MAX, INT16_MAX, 0);
    object->sorting_order = layer * (UINT16_MAX + 1) + order;
}

/* One that draws nothing still becomes a group, since its children need its transform. */
static void add_game_object(xr_unity_reader *reader, xr_game_object *object)
{
    const xr_yaml *own = &object->self->fields;
    const xr_yaml *renderer = object->renderer && !object->is_lesser_lod ? &object->renderer->fields : NULL;
    const size_t materials = xr_yaml_list(renderer, "m_Materials").count;
    const xr_model_desc *model = renderer && materials > 0 ? model_of(reader, object, materials) : NULL;
    const char *layer = xr_layer_name(reader, xr_yaml_integer(&reader->task, own, "m_Layer", 0));
    object->described =
        xr_describe_object(reader->builder, model, xr_string_copy(&reader->task, object->name), layer,
                           xr_yaml_place(own, "m_Name"));
    object->described->node.rest = object->local;
    object->described->parent = object->parent ? object->parent->described : NULL;
    if (model) {
        read_renderer(reader, renderer, object->described);
    }
}

void xr_add_game_objects(xr_unity_reader *reader)
{
    for (size_t i = 0; i < reader->active.count; i++) {
        add_game_object(reader, reader->active.items[i]);
    }
}
