/* Documents are written here with ' for ", on top of a triangle whose parts each test may replace. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "support/faults.h"
#include "support/geometry.h"
#include "support/in_task.h"
#include "support/scratch.h"

/* NULL takes the default. */
typedef struct document {
    const char *nodes;
    const char *attributes, *primitive; /* What follows POSITION, and what follows the attributes. */
    const char *accessors;              /* Those after number 0, the triangle's positions. */
    const char *rest;
    float floats[48];  /* View 1 */
    uint8_t bytes[16]; /* View 2; and view 3, with a stride of 4 */
} document;

#define FLOATS(type, first, count)                                                         \
    ", {'bufferView': 1, 'componentType': 5126, 'type': '" type "', 'byteOffset': " #first \
    ", 'count': " #count "}"
#define BYTES(type, first, count)                                                          \
    ", {'bufferView': 2, 'componentType': 5121, 'type': '" type "', 'byteOffset': " #first \
    ", 'count': " #count "}"
#define CLIP(node, path, interpolation)                                                                \
    ", 'animations': [{'name': 'Go', 'channels': [{'sampler': 0, 'target': {'node': " #node            \
    ", 'path': '" path "'}}], 'samplers': [{'input': 1, 'output': 2, 'interpolation': '" interpolation \
    "'}]}]"

#define INSTANCED(attributes) \
    "{'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {" attributes "}}}}"

static void add_word(xr_task *task, xr_text *file, size_t word)
{
    const uint8_t bytes[] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                             (uint8_t)(word >> 24)};
    xr_text_add_bytes(task, file, bytes, sizeof bytes);
}

static void add_floats(xr_task *task, xr_text *file, const float *floats, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &floats[i], sizeof bits);
        add_word(task, file, bits);
    }
}

static char *with_double_quotes(xr_task *task, const char *text)
{
    char *copy = xr_string_copy(task, text);
    for (char *quote = copy; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    return copy;
}

static const char *json_of(xr_task *task, const document *d)
{
    const char *text =
        xr_format(task,
                  "{'asset': {'version': '2.0'}, 'nodes': [%s], "
                  "'meshes': [{'primitives': [{'attributes': {'POSITION': 0%s}%s}]}], "
                  "'accessors': [{'bufferView': 0, 'componentType': 5126, 'type': 'VEC3', 'count': 3}%s], "
                  "'bufferViews': [{'buffer': 0, 'byteLength': 36}, "
                  "{'buffer': 0, 'byteOffset': 36, 'byteLength': 192}, "
                  "{'buffer': 0, 'byteOffset': 228, 'byteLength': 16}, "
                  "{'buffer': 0, 'byteOffset': 228, 'byteLength': 16, 'byteStride': 4}], "
                  "'buffers': [{'byteLength': 244}]%s}",
                  d->nodes ? d->nodes : "{'mesh': 0}", d->attributes ? d->attributes : "",
                  d->primitive ? d->primitive : "", d->accessors ? d->accessors : "", d->rest ? d->rest : "");
    return with_double_quotes(task, text);
}

static xr_text glb_of(xr_task *task, const document *d)
{
    static const float TRIANGLE[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    const size_t buffer_size = sizeof TRIANGLE + sizeof d->floats + sizeof d->bytes;
    const char *json = json_of(task, d);
    xr_text file = {0};
    xr_text_add(task, &file, "glTF");
    add_word(task, &file, 2);
    add_word(task, &file, 28 + strlen(json) + buffer_size);
    add_word(task, &file, strlen(json));
    xr_text_format(task, &file, "JSON%s", json);
    add_word(task, &file, buffer_size);
    xr_text_add_bytes(task, &file, "BIN", 4);
    add_floats(task, &file, TRIANGLE, XR_COUNT(TRIANGLE));
    add_floats(task, &file, d->floats, XR_COUNT(d->floats));
    xr_text_add_bytes(task, &file, d->bytes, sizeof d->bytes);
    return file;
}

static const xr_model *load(xr_task *task, const document *d)
{
    const xr_text file = glb_of(task, d);
    return xr_model_parse(task, xr_source_from_binary(task, "a.glb", file.items, file.count), NULL, NULL);
}

static const xrast_mesh_desc *mesh(xr_task *task, const document *d)
{
    return &load(task, d)->submeshes[0].desc;
}

static const xrast_mesh_desc *posed(xr_task *task, const document *d, double seconds, bool loop)
{
    return &xr_model_pose(task, load(task, d), 0, seconds, loop)->submeshes[0].desc;
}

static void load_and_pose(xr_task *task, void *d)
{
    xr_model_pose(task, load(task, d), 0, 0.5, true);
}

TASK_TEST(converts_to_unitys_space)
{
    const document d = {.attributes = ", 'NORMAL': 1, 'TANGENT': 2, 'TEXCOORD_0': 3",
                        .accessors = FLOATS("VEC3", 0, 3) FLOATS("VEC4", 36, 3) FLOATS("VEC2", 84, 3),
                        .floats = {0.6F, 0, 0.8F, [9] = 0.8F, 0, -0.6F, 1, [21] = 0.5F, 0.25F}};
    const xrast_mesh_desc *desc = mesh(task, &d);
    ASSERT_VEC3(corner_position(desc, 1), 0, 1, 0);
    ASSERT_VEC3(corner_position(desc, 2), -1, 0, 0);
    ASSERT_VEC3(corner_normal(desc, 0), -0.6, 0, 0.8);
    ASSERT_VEC3(corner_vector(desc, XRAST_ATTRIBUTE_TANGENT, 0), -0.8, 0, -0.6);
    ck_assert(corner_values(desc, XRAST_ATTRIBUTE_TANGENT, 0)[3] == -1);
    ASSERT_VEC3(corner_uv(desc, 0), 0.5, 0.75, 0);
}

TASK_TEST(follows_the_hierarchy_of_the_chosen_scene)
{
    const document d = {
        .nodes = "{'mesh': 0, 'rotation': [0, 0, 1, 1], 'scale': [2, 1, 1], 'translation': [0, 0, 3]}, "
                 "{'children': [0, 2], 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 10,20,30,1]}, "
                 "{'mesh': 0, 'scale': [-1, 1, 1]}, {'mesh': 0}",
        .rest = ", 'scene': 1, 'scenes': [{'nodes': [3]}, {'nodes': [1]}]"};
    const xrast_mesh_desc *desc = mesh(task, &d);
    ck_assert_uint_eq(desc->triangle_count, 2);
    ASSERT_VEC3(corner_position(desc, 2), -10, 22, 33);
    ASSERT_VEC3(triangle_area(desc, 0), 0, 0, 1);
    /* The mirrored copy still faces the way that its normals do. */
    ASSERT_VEC3(corner_position(desc, 4), -9, 20, 30);
    ASSERT_VEC3(triangle_area(desc, 1), 0, 0, 0.5);
    ASSERT_VEC3(corner_normal(desc, 4), 0, 0, 1);
}

static const struct {
    const char *accessor;
    xr_vec3 second;
} COLOR_FORMS[] = {
    {"'bufferView': 2, 'componentType': 5121, 'normalized': true", {128 / 255.0, 1, 0.2}},
    {"'bufferView': 3, 'componentType': 5121", {255, 51, 0}},
    {"'bufferView': 2, 'componentType': 5120, 'normalized': true", {-1, -1 / 127.0, 51 / 127.0}},
    {"'componentType': 5126", {0, 0, 0}},
    {"'componentType': 5122, 'sparse': {'count': 1, 'indices': {'bufferView': 2, 'componentType': 5123}, "
     "'values': {'bufferView': 2, 'byteOffset': 2}}",
     {-32768, 51 * 256 + 255, 0}},
};

TASK_TEST(reads_each_form_of_accessor)
{
    const document d = {.attributes = ", 'COLOR_0': 1",
                        .accessors =
                            xr_format(task, ", {'type': 'VEC3', 'count': 3, %s}", COLOR_FORMS[_i].accessor),
                        .bytes = {1, 0, 0, 128, 255, 51}};
    const xrast_mesh_desc *desc = mesh(task, &d);
    const xr_vec3 second = COLOR_FORMS[_i].second;
    ASSERT_VEC3(corner_vector(desc, XRAST_ATTRIBUTE_COLOR, 2), second.x, second.y, second.z);
    ck_assert(corner_values(desc, XRAST_ATTRIBUTE_COLOR, 2)[3] == 1);
}

TASK_TEST(unrolls_strips_and_fans)
{
    document d = {.attributes = ", 'NORMAL': 0",
                  .primitive = ", 'indices': 1, 'mode': 5",
                  .accessors = BYTES("SCALAR", 0, 4),
                  .bytes = {0, 1, 2, 0}};
    ck_assert(memcmp(mesh(task, &d)->indices, (uint32_t[]){0, 2, 1, 1, 2, 0}, 6 * sizeof(uint32_t)) == 0);
    d.primitive = ", 'indices': 1, 'mode': 6";
    d.bytes[3] = 1;
    ck_assert(memcmp(mesh(task, &d)->indices, (uint32_t[]){1, 0, 2, 2, 0, 1}, 6 * sizeof(uint32_t)) == 0);
}

static const struct {
    const char *primitive;
    xrast_topology topology;
    size_t count;
    uint32_t indices[6];
} THIN_MODES[] = {
    {", 'mode': 0", XRAST_TOPOLOGY_POINTS, 3, {0, 1, 2}},
    {", 'mode': 1, 'indices': 1", XRAST_TOPOLOGY_LINES, 2, {2, 0}},
    {", 'mode': 2", XRAST_TOPOLOGY_LINES, 6, {0, 1, 1, 2, 2, 0}},
    {", 'mode': 3", XRAST_TOPOLOGY_LINES, 4, {0, 1, 1, 2}},
};

TASK_TEST(lines_and_points_are_lit_only_if_they_have_normals)
{
    document d = {.primitive = THIN_MODES[_i].primitive, .accessors = BYTES("SCALAR", 0, 2), .bytes = {2, 0}};
    const xr_submesh *submesh = load(task, &d)->submeshes;
    ck_assert(submesh->desc.topology == THIN_MODES[_i].topology && submesh->material->unlit);
    ck_assert_uint_eq(submesh->desc.index_count, THIN_MODES[_i].count);
    ck_assert_mem_eq(submesh->desc.indices, THIN_MODES[_i].indices, THIN_MODES[_i].count * sizeof(uint32_t));
    d.attributes = ", 'NORMAL': 0";
    ck_assert(!load(task, &d)->submeshes->material->unlit);
}

TASK_TEST(reads_materials)
{
    const document d = {
        .attributes = ", 'TEXCOORD_1': 1",
        .primitive = ", 'material': 0",
        .accessors = FLOATS("VEC2", 0, 3),
        .rest = ", 'materials': [{'name': 'Fur', 'alphaMode': 'MASK', 'alphaCutoff': 0.25, "
                "'emissiveFactor': [0.10702057, 0, 0], 'extensions': {'KHR_materials_emissive_strength': "
                "{'emissiveStrength': 2}}, "
                "'doubleSided': true, 'pbrMetallicRoughness': {'baseColorFactor': [0.21404114, 1, 0, 0.5], "
                "'baseColorTexture': {'index': 0, 'texCoord': 1, 'extensions': {'KHR_texture_transform': "
                "{'scale': [2, 1], 'rotation': 1.5707963268, 'offset': [0, 1]}}}}}], "
                "'textures': [{'source': 0, 'sampler': 0}], 'images': [{'bufferView': 2}], "
                "'samplers': [{'magFilter': 9728, 'minFilter': 9729, 'wrapS': 33071, 'wrapT': 33648}]",
        .floats = {0.125F, 0.5F},
        .bytes = "PNG"};
    const xr_submesh *submesh = load(task, &d)->submeshes;
    const xr_model_material *material = submesh->material;
    ck_assert_str_eq(material->name, "Fur");
    ASSERT_VEC3(((xr_vec3){material->color[0], material->color[1], material->color[3]}), 0.5, 1, 0.5);
    ck_assert(material->alpha_mode == XRAST_ALPHA_CUTOUT && material->alpha_cutoff == 0.25 &&
              material->double_sided);
    const xr_model_texture *texture = material->texture;
    ck_assert(texture->size == 16 && texture->bytes[0] == 'P' && !texture->mipmaps);
    ck_assert(texture->sampler.filter == XRAST_FILTER_POINT &&
              texture->sampler.wrap == XRAST_WRAP_CLAMP_MIRROR);
    ASSERT_VEC3(((xr_vec3){material->emission[0], material->emission[1], material->emission[2]}), 0.5, 0, 0);
    ck_assert(material->vertex_colors == XR_COLORS_UNUSED && !material->unlit);

    /* In the file's terms, (0.125, 0.5) is scaled to (0.25, 0.5), turned to (0.5, -0.25) and moved to
     * (0.5, 0.75). The mesh keeps its own UVs. */
    const xr_vec3 uv = corner_vector(&submesh->desc, XRAST_ATTRIBUTE_TEXCOORD1, 0);
    ASSERT_VEC3(uv, 0.125, 0.5, 0);
    ck_assert(texture->uv_set == 1 && !submesh->desc.attributes[XRAST_ATTRIBUTE_TEXCOORD0].values);
    ck_assert_double_eq_tol(uv.x * texture->scale[0] + uv.y * texture->shear[0] + texture->offset[0], 0.5,
                            1e-6);
    ck_assert_double_eq_tol(uv.y * texture->scale[1] + uv.x * texture->shear[1] + texture->offset[1],
                            1 - 0.75, 1e-6);
}

TASK_TEST(keeps_vertex_colours_and_the_eighth_uv_set)
{
    const document d = {.attributes = ", 'COLOR_0': 0, 'TEXCOORD_7': 1",
                        .primitive = ", 'material': 0",
                        .accessors = FLOATS("VEC2", 0, 3),
                        .rest = ", 'materials': [{'extensions': {'KHR_materials_unlit': {}}}]",
                        .floats = {0.125F, 0.25F}};
    const xr_submesh *submesh = load(task, &d)->submeshes;
    ck_assert(submesh->material->vertex_colors == XR_COLORS_LINEAR && submesh->material->unlit);
    ASSERT_VEC3(corner_vector(&submesh->desc, XRAST_ATTRIBUTE_TEXCOORD7, 0), 0.125, 0.75, 0);
}

/* The same three vertices make a front and a back, whose normals would cancel if they were shared. */
TASK_TEST(missing_normals_are_flat_and_the_tangents_ignored)
{
    const document d = {.attributes = ", 'TANGENT': 2",
                        .primitive = ", 'indices': 1",
                        .accessors = BYTES("SCALAR", 0, 6) FLOATS("VEC4", 0, 3),
                        .bytes = {0, 1, 2, 0, 2, 1}};
    const xrast_mesh_desc *desc = mesh(task, &d);
    for (size_t i = 0; i < 6; i++) {
        ASSERT_VEC3(corner_normal(desc, i), 0, 0, i < 3 ? 1 : -1);
    }
    ck_assert_ptr_null(desc->attributes[XRAST_ATTRIBUTE_TANGENT].values);
}

TASK_TEST(draws_each_instance_and_no_hidden_node)
{
    const document d = {
        .nodes = "{'mesh': 0, 'scale': [2, 2, 2], 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': "
                 "{'TRANSLATION': 1}}}}, {'children': [2], 'extensions': {'KHR_node_visibility': "
                 "{'visible': false}}}, {'mesh': 0}",
        .accessors = FLOATS("VEC3", 0, 2),
        .floats = {0, 0, 1, 0, 5, 0}};
    const xrast_mesh_desc *desc = mesh(task, &d);
    ck_assert_uint_eq(desc->triangle_count, 2);
    ASSERT_VEC3(corner_position(desc, 0), 0, 0, 2);
    ASSERT_VEC3(corner_position(desc, 3), 0, 10, 0);
}

static const xr_model_texture *texture_at(xr_task *task, const char *uri)
{
    const char *rest =
        xr_format(task,
                  ", 'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}], "
                  "'textures': [{'source': 0}], 'images': [{'uri': '%s'}]",
                  uri);
    return load(task, &(document){.primitive = ", 'material': 0", .rest = rest})
        ->submeshes[0]
        .material->texture;
}

TASK_TEST(finds_images)
{
    put_file("art/a b.png", "");
    ck_assert_str_eq(texture_at(task, "art/a%20b.png")->path, "art/a b.png");
    const xr_model_texture *embedded = texture_at(task, "data:image/png;base64,+/94eQ==");
    ck_assert(embedded->size == 4 && memcmp(embedded->bytes, "\xFB\xFFxy", 4) == 0);
    ck_assert_ptr_null(texture_at(task, "gone.png"));
    ck_assert(xrast_diagnostics_find(task->diagnostics, "missing-texture"));
}

static const xr_model *load_with_buffer(xr_task *task, const char *uri)
{
    const char *text = xr_format(
        task,
        "{'asset': {'version': '2.0'}, 'extensionsRequired': ['KHR_mesh_quantization'], "
        "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], "
        "'accessors': [{'bufferView': 0, 'componentType': 5121, 'type': 'VEC3', 'count': 3}], "
        "'bufferViews': [{'buffer': 0, 'byteLength': 9}], 'buffers': [{'byteLength': 9, 'uri': '%s'}]}",
        uri);
    put_file("in/a.gltf", with_double_quotes(task, text));
    return xr_model_read(task, "in/a.gltf", XR_NOWHERE, NULL, NULL);
}

static void try_buffer(xr_task *task, void *uri)
{
    load_with_buffer(task, uri);
}

TASK_TEST(finds_buffers)
{
    put_file("in/a b.bin", "\1\1\1\2\1\1\1\3\1");
    put_file("in/short.bin", "\1");
    ASSERT_VEC3(load_with_buffer(task, "a%20b.bin")->bounds.max, -1, 3, 1);
    xr_model_paths paths = {0};
    xr_model_read(task, "in/a.gltf", XR_NOWHERE, &paths, NULL);
    ck_assert_str_eq(paths.read.items[1], "in/a b.bin");
    ASSERT_VEC3(load_with_buffer(task, "data:application/gltf-buffer;base64,AQEBAgEBAQMB")->bounds.min, -2, 1,
                1);
    assert_task_fails(try_buffer, (char[]){"gone.bin"}, "cannot-read", "gone.bin");
    assert_task_fails(try_buffer, (char[]){"short.bin"}, "bad-gltf", "has only 1");
    assert_task_fails(try_buffer, (char[]){"https://example.invalid/a.bin"}, "network-uri", "download");
    assert_task_fails(try_buffer, (char[]){"data:;base64,A*"}, "bad-gltf", "not base64");
    assert_task_fails(try_buffer, (char[]){"data:;base64"}, "bad-gltf", "needs a comma");
    ASSERT_VEC3(load_with_buffer(task, "data:,%01%01%01%02%01%01%01%03%01")->bounds.min, -2, 1, 1);
}

/* Keys at 1 and 3 seconds. */
static const struct {
    const char *clip;
    double seconds;
    bool loop;
    double y;
} MOMENTS[] = {
    {CLIP(0, "translation", "LINEAR"), 1.5, true, 13.5}, {CLIP(0, "translation", "LINEAR"), 0.5, true, 11},
    {CLIP(0, "translation", "LINEAR"), 5, true, 16},     {CLIP(0, "translation", "LINEAR"), -1, true, 16},
    {CLIP(0, "translation", "LINEAR"), 5, false, 21},    {CLIP(0, "translation", "STEP"), 2.9, true, 11},
    {CLIP(0, "translation", "STEP"), 3, false, 21},      {CLIP(0, "scale", "LINEAR"), 2, true, 15},
};

TASK_TEST(plays_clips)
{
    const document d = {.accessors = FLOATS("SCALAR", 0, 2) FLOATS("VEC3", 8, 2),
                        .rest = MOMENTS[_i].clip,
                        .floats = {1, 3, 0, 10, 0, 0, 20, 0}};
    const xr_model *model = load(task, &d);
    ck_assert(model->clip_count == 1 && model->clips[0].duration == 3 &&
              strcmp(model->clips[0].name, "Go") == 0);
    ASSERT_VEC3(model->bounds.max, 0, 1, 0);
    ASSERT_VEC3(xr_model_pose(task, model, 0, MOMENTS[_i].seconds, MOMENTS[_i].loop)->bounds.max, 0,
                MOMENTS[_i].y, 0);
}

TASK_TEST(a_clips_bounds_hold_all_its_poses_but_not_the_rest_pose)
{
    const document d = {.accessors = FLOATS("SCALAR", 0, 3) FLOATS("VEC3", 12, 3),
                        .rest = CLIP(0, "translation", "LINEAR"),
                        .floats = {0, 1, 2, 0, 10, 0, 0, 30, 0, 0, 20, 0}};
    const xr_bounds bounds = xr_model_clip_bounds(task, load(task, &d), 0);
    ASSERT_VEC3(bounds.min, -1, 10, 0);
    ASSERT_VEC3(bounds.max, 0, 31, 0);
}

/* z = t^3 from t = 1 to 3, which a cubic spline gives exactly. */
TASK_TEST(follows_cubic_splines)
{
    const document d = {.accessors = FLOATS("SCALAR", 0, 2) FLOATS("VEC3", 8, 6),
                        .rest = CLIP(0, "translation", "CUBICSPLINE"),
                        .floats = {1, 3, [4] = 99, [7] = 1, [10] = 3, [13] = 27, [16] = 27, [19] = 99}};
    ASSERT_VEC3(corner_position(posed(task, &d, 1.5, true), 0), 0, 0, 3.375);
    ASSERT_VEC3(corner_position(posed(task, &d, 4, false), 0), 0, 0, 27);
}

/* The second joint stands at (0, 1, 0), and turns 120 degrees about z in one second. The vertex at (1, 0, 0)
 * follows both joints equally, and the others the second alone. The mesh's own node has no say. */
static document skinned = {
    .nodes =
        "{'mesh': 0, 'skin': 0, 'translation': [9, 9, 9]}, {'children': [2]}, {'translation': [0, 1, 0]}",
    .attributes = ", 'JOINTS_0': 3, 'WEIGHTS_0': 4",
    .accessors = FLOATS("SCALAR", 0, 2) FLOATS("VEC4", 8, 2) BYTES("VEC4", 0, 3) BYTES("VEC4", 4, 3)
        FLOATS("MAT4", 40, 2),
    .rest = ", 'skins': [{'joints': [1, 2], 'inverseBindMatrices': 5}]" CLIP(2, "rotation", "LINEAR"),
    .floats =
        {0, 1, 0, 0, 0, 1, 0, 0, -0.8660254F,
         -0.5F, [10] = 1, [15] = 1, [20] = 1, [25] = 1, [26] = 1, [31] = 1, [36] = 1, [39] = -1, [41] = 1},
    .bytes = {1, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 1, 0, 0, 0}};

TASK_TEST(skins_vertices)
{
    ASSERT_VEC3(corner_position(mesh(task, &skinned), 2), -1, 0, 0);
    const xrast_mesh_desc *desc = posed(task, &skinned, 0.75, true);
    ASSERT_VEC3(corner_position(desc, 0), -1, 1, 0);
    ASSERT_VEC3(corner_position(desc, 1), 0, 1, 0);
    ASSERT_VEC3(corner_position(desc, 2), -1, 1, 0);
    ASSERT_VEC3(corner_normal(desc, 0), 0, 0, 1);
}

TASK_TEST(blends_morph_targets)
{
    const document d = {.nodes = "{'mesh': 0, 'weights': [0.5, 0.25]}",
                        .primitive = ", 'targets': [{'POSITION': 0}, {'POSITION': 3, 'NORMAL': 3}]",
                        .attributes = ", 'NORMAL': 4",
                        .accessors = FLOATS("SCALAR", 0, 2) FLOATS("SCALAR", 8, 4) FLOATS("VEC3", 24, 3)
                            FLOATS("VEC3", 60, 3),
                        .rest = CLIP(0, "weights", "LINEAR"),
                        .floats = {0, 2, 0, 0, 4, 1, [10] = 2, [20] = 1}};
    ASSERT_VEC3(corner_position(mesh(task, &d), 2), -1.5, 0.5, 0);
    ASSERT_VEC3(corner_position(posed(task, &d, 1, true), 2), -3, 1, 0);
    ASSERT_VEC3(corner_normal(posed(task, &d, 1, true), 2), 0, sqrt(0.5), sqrt(0.5));
}

static struct {
    const char *id, *part;
    document d;
} mistakes[] = {
    {"unsupported-extension",
     "KHR_draco_mesh_compression, EXT_x,",
     {.rest = ", 'extensionsRequired': ['KHR_draco_mesh_compression', 'EXT_x']"}},
    {"bad-index", "\"meshes\", whose length is 1", {.nodes = "{'mesh': 1}"}},
    {"bad-gltf", "must hold objects", {.nodes = "1"}},
    {"bad-gltf", "circle", {.nodes = "{'children': [1]}, {'children': [0]}"}},
    {"bad-gltf", "already a child", {.nodes = "{'children': [1, 1]}, {}"}},
    {"bad-gltf", "has a parent", {.nodes = "{'children': [1]}, {}", .rest = ", 'scenes': [{'nodes': [1]}]"}},
    {"bad-index",
     "index 3 is past",
     {.primitive = ", 'indices': 1", .accessors = BYTES("SCALAR", 0, 3), .bytes = {3}}},
    {"bad-gltf",
     "cannot have 4 corners",
     {.primitive = ", 'indices': 1", .accessors = BYTES("SCALAR", 0, 4)}},
    {"bad-gltf", "for indices", {.primitive = ", 'indices': 1", .accessors = FLOATS("SCALAR", 0, 3)}},
    {"bad-gltf", "past the end", {.attributes = ", 'NORMAL': 1", .accessors = FLOATS("VEC3", 160, 3)}},
    {"bad-gltf", "POSITION has 3", {.attributes = ", 'NORMAL': 1", .accessors = FLOATS("VEC3", 0, 2)}},
    {"bad-gltf", "is a VEC2", {.attributes = ", 'NORMAL': 1", .accessors = FLOATS("VEC2", 0, 3)}},
    {"limit-exceeded",
     "64 MiB",
     {.attributes = ", 'NORMAL': 1",
      .accessors = ", {'componentType': 5126, 'type': 'VEC3', 'count': 200000000}"}},
    {"bad-index",
     "uses joint 1",
     {.nodes = "{'mesh': 0, 'skin': 0}",
      .attributes = ", 'JOINTS_0': 1, 'WEIGHTS_0': 1",
      .accessors = BYTES("VEC4", 0, 3),
      .rest = ", 'skins': [{'joints': [0]}]",
      .bytes = {1}}},
    {"bad-gltf",
     "rising order",
     {.accessors = FLOATS("SCALAR", 0, 2) FLOATS("VEC3", 0, 2),
      .rest = CLIP(0, "scale", "STEP"),
      .floats = {1, 0}}},
    {"bad-gltf",
     "stride is 4",
     {.attributes = ", 'NORMAL': 1",
      .accessors = ", {'bufferView': 3, 'componentType': 5126, 'type': 'VEC3', 'count': 3}"}},
    {"bad-index",
     "sparse index 3 is past",
     {.attributes = ", 'NORMAL': 1",
      .accessors = ", {'componentType': 5126, 'type': 'VEC3', 'count': 3, 'sparse': {'count': 1, "
                   "'indices': {'bufferView': 2, 'componentType': 5121}, 'values': {'bufferView': 1}}}",
      .bytes = {3}}},
    {"bad-gltf",
     "2 joints, but only 1 matrices",
     {.nodes = "{'mesh': 0, 'skin': 0}",
      .attributes = ", 'JOINTS_0': 1, 'WEIGHTS_0': 1",
      .accessors = BYTES("VEC4", 0, 3) FLOATS("MAT4", 0, 1),
      .rest = ", 'skins': [{'joints': [0, 0], 'inverseBindMatrices': 2}]"}},
    {"bad-gltf",
     "there are 2 instances",
     {.nodes = INSTANCED("'TRANSLATION': 1, 'SCALE': 0"), .accessors = FLOATS("VEC3", 0, 2)}},
    {"bad-gltf",
     "at least one time",
     {.accessors = FLOATS("SCALAR", 0, 0), .rest = CLIP(0, "scale", "STEP")}},
    {"bad-gltf",
     "not a \"matrix\"",
     {.nodes = "{'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}", .rest = CLIP(0, "scale", "STEP")}},
    {"bad-gltf",
     "call for 6",
     {.accessors = FLOATS("SCALAR", 0, 2) FLOATS("VEC3", 0, 2), .rest = CLIP(0, "scale", "CUBICSPLINE")}},
};

START_TEST(names_each_mistake)
{
    assert_task_fails(load_and_pose, &mistakes[_i].d, mistakes[_i].id, mistakes[_i].part);
}
END_TEST

static void load_text(xr_task *task, void *text)
{
    model_from_text(task, "a.gltf", with_double_quotes(task, text));
}

static void load_bytes(xr_task *task, void *file)
{
    const xr_text *bytes = file;
    xr_model_parse(task, xr_source_from_binary(task, "a.glb", bytes->items, bytes->count), NULL, NULL);
}

TASK_TEST(refuses_what_is_not_gltf_2)
{
    assert_task_fails(load_text, (char[]){"{'asset': {'version': '1.0'}}"}, "unsupported-format", "glTF 1.0");
    assert_task_fails(load_text, (char[]){"[]"}, "bad-gltf", "not glTF");
    xr_text file = glb_of(task, &(document){0});
    for (size_t size = 4; size < file.count; size += 50) {
        assert_task_fails(load_bytes, &(xr_text){file.items, size, size}, "bad-gltf", "cut short");
    }
    file.items[14] = 1;
    assert_task_fails(load_bytes, &file, "bad-gltf", "runs past the end");
    file.items[4] = 1;
    assert_task_fails(load_bytes, &file, "unsupported-format", "GLB version 1");
    file.items[0] = 'G';
    assert_task_fails(load_bytes, &file, "bad-gltf", "no GLB file");
}

TASK_TEST(a_small_file_cannot_multiply_a_mesh_without_end)
{
    xr_text text = {0};
    xr_text_add(
        task, &text,
        "{'asset': {'version': '2.0'}, 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], "
        "'accessors': [{'componentType': 5126, 'type': 'VEC3', 'count': 30000}], 'nodes': [");
    for (int i = 0; i < 1000; i++) {
        xr_text_add(task, &text, "{'mesh': 0},");
    }
    xr_text_add(task, &text, "]}");
    assert_task_fails(load_text, text.items, "limit-exceeded", "files of its size");
}

START_TEST(survives_each_failed_allocation)
{
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){load_and_pose, &skinned}), 0);
}
END_TEST

/* Doubled along x, and then turned a quarter about z: the corner (1, 0, 0) goes to (0, 2, 0). */
TASK_TEST(an_instance_is_scaled_and_then_turned)
{
    const document d = {.nodes = INSTANCED("'SCALE': 1, 'ROTATION': 2"),
                        .accessors = FLOATS("VEC3", 0, 1) FLOATS("VEC4", 12, 1),
                        .floats = {2, 1, 1, 0, 0, 1, 1}};
    ASSERT_VEC3(corner_position(mesh(task, &d), 2), 0, 2, 0);
}

/* From no turn to a half turn about z. With no slopes, a spline is at a quarter turn halfway. */
TASK_TEST(rotations_may_step_or_follow_a_spline)
{
    const document steps = {.accessors = FLOATS("SCALAR", 0, 2) FLOATS("VEC4", 8, 2),
                            .rest = CLIP(0, "rotation", "STEP"),
                            .floats = {0, 2, [5] = 1, [8] = 1}};
    ASSERT_VEC3(corner_position(posed(task, &steps, 1.9, false), 2), -1, 0, 0);
    ASSERT_VEC3(corner_position(posed(task, &steps, 2, false), 2), 1, 0, 0);
    const document spline = {.accessors = FLOATS("SCALAR", 0, 2) FLOATS("VEC4", 8, 6),
                             .rest = CLIP(0, "rotation", "CUBICSPLINE"),
                             .floats = {0, 2, [9] = 1, [20] = 1}};
    ASSERT_VEC3(corner_position(posed(task, &spline, 1, false), 2), 0, 1, 0);
}

/* Only the corner (1, 0, 0) has a weight. */
TASK_TEST(nodes_share_a_skin_and_a_vertex_with_no_weight_follows_its_node)
{
    const document d = {.nodes =
                            "{'mesh': 0, 'skin': 0, 'translation': [0, 0, 1]}, "
                            "{'mesh': 0, 'skin': 0, 'translation': [0, 0, 2]}, {'translation': [0, 0, 7]}",
                        .attributes = ", 'JOINTS_0': 1, 'WEIGHTS_0': 2",
                        .accessors = BYTES("VEC4", 0, 3) FLOATS("VEC4", 0, 3),
                        .rest = ", 'skins': [{'joints': [2]}]",
                        .floats = {[4] = 1}};
    const xrast_mesh_desc *desc = mesh(task, &d);
    ASSERT_VEC3(corner_position(desc, 0), 0, 0, 1);
    ASSERT_VEC3(corner_position(desc, 2), -1, 0, 7);
    ASSERT_VEC3(corner_position(desc, 3), 0, 0, 2);
    ASSERT_VEC3(corner_position(desc, 5), -1, 0, 7);
}

TASK_TEST(a_texture_with_no_source_and_a_channel_with_no_node_are_left_out)
{
    const document d = {
        .primitive = ", 'material': 0",
        .rest = ", 'materials': [{'emissiveFactor': [1, 1, 1], 'emissiveTexture': {'index': 1}, "
                "'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}], 'textures': [{}, {}], "
                "'animations': [{'channels': [{'target': {'path': 'pointer'}}, {'target': {}}]}]"};
    const xr_model_material *material = load(task, &d)->submeshes->material;
    ck_assert(!material->texture && !material->emission_texture && material->emission[0] == 0);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 2);
    ck_assert(xrast_diagnostics_find(task->diagnostics, "missing-texture") &&
              xrast_diagnostics_find(task->diagnostics, "unsupported-feature"));
}

TASK_TEST(checks_the_chunks_of_a_glb_file)
{
    /* Two blanks before the last brace make room to pad the JSON with zeros. */
    xr_text file = glb_of(task, &(document){.rest = "  "});
    char *json = file.items + 20, *end = json + strlen(json_of(task, &(document){0})) - 1;
    end[0] = '}';
    end[1] = end[2] = '\0';
    assert_task_succeeds(load_bytes, &file);
    char *length = strstr(json, "244");
    length[0] = ' ';
    length[1] = '3';
    assert_task_fails(load_bytes, &file, "bad-gltf", "past the end of its buffer, which has 34");
    end[7] = 'X'; /* In the next chunk's type. */
    assert_task_fails(load_bytes, &file, "bad-gltf", "no binary chunk");
    json[-1] = 'X';
    assert_task_fails(load_bytes, &file, "bad-gltf", "no JSON chunk");
}

const char suite_name[] = "gltf";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_test(tests, converts_to_unitys_space);
    tcase_add_test(tests, follows_the_hierarchy_of_the_chosen_scene);
    tcase_add_loop_test(tests, reads_each_form_of_accessor, 0, XR_COUNT(COLOR_FORMS));
    tcase_add_test(tests, unrolls_strips_and_fans);
    tcase_add_loop_test(tests, lines_and_points_are_lit_only_if_they_have_normals, 0, XR_COUNT(THIN_MODES));
    tcase_add_test(tests, reads_materials);
    tcase_add_test(tests, keeps_vertex_colours_and_the_eighth_uv_set);
    tcase_add_test(tests, missing_normals_are_flat_and_the_tangents_ignored);
    tcase_add_test(tests, draws_each_instance_and_no_hidden_node);
    tcase_add_test(tests, a_clips_bounds_hold_all_its_poses_but_not_the_rest_pose);
    tcase_add_test(tests, finds_images);
    tcase_add_test(tests, finds_buffers);
    tcase_add_loop_test(tests, plays_clips, 0, XR_COUNT(MOMENTS));
    tcase_add_test(tests, follows_cubic_splines);
    tcase_add_test(tests, skins_vertices);
    tcase_add_test(tests, blends_morph_targets);
    tcase_add_loop_test(tests, names_each_mistake, 0, XR_COUNT(mistakes));
    tcase_add_test(tests, refuses_what_is_not_gltf_2);
    tcase_add_test(tests, a_small_file_cannot_multiply_a_mesh_without_end);
    tcase_add_test(tests, survives_each_failed_allocation);
    tcase_add_test(tests, an_instance_is_scaled_and_then_turned);
    tcase_add_test(tests, rotations_may_step_or_follow_a_spline);
    tcase_add_test(tests, nodes_share_a_skin_and_a_vertex_with_no_weight_follows_its_node);
    tcase_add_test(tests, a_texture_with_no_source_and_a_channel_with_no_node_are_left_out);
    tcase_add_test(tests, checks_the_chunks_of_a_glb_file);
}
