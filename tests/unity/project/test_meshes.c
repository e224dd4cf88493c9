/* Meshes that are saved as text, and models as the prefabs that Unity makes of them. */
#include "base/text.h"
#include "support/command.h"
#include "support/unity.h"
#include "unity/project/reader.h"

#define GREY BUILT_IN(10303)

static const xr_model *model_of(const xr_description *scene, size_t object)
{
    return scene->objects.items[object]->model->model;
}

/* Inline meshes. */

#define NONE "{stream: 0, offset: 0, format: 0, dimension: 0}, "
#define POSITIONS "{stream: 0, offset: 0, format: 0, dimension: 3}, "
#define ZERO "00000000"
#define ONE "0000803f"
#define MESH(submeshes, indices, channels, data)    \
    NODE(1, "m_Name: a", "")                        \
    DRAWN(1, LOCAL(5), GREY)                        \
    OBJECT(43, 5,                                   \
           "m_SubMeshes: [" submeshes "], " indices \
           ", m_VertexData: {m_VertexCount: 3, m_Channels: [" channels "], _typelessdata: " data "}")
#define TRIANGLE "{firstByte: 0, indexCount: 3}, "
#define CORNERS ZERO ZERO ZERO ONE ZERO ZERO ZERO ONE ZERO

/* The second stream starts at a multiple of 16 bytes, and has a colour of bytes and a UV of half floats. */
#define SECOND_STREAM         \
    ZERO ZERO ZERO "ff000080" \
                   "0038003c" \
                   "00ff0080" \
                   "00000000" \
                   "0000ff80" \
                   "00c00000"
#define COLOR "{stream: 1, offset: 0, format: 2, dimension: 4}, "
#define UV "{stream: 1, offset: 4, format: 1, dimension: 2}, "

static const char *const inline_meshes[] = {
    MESH(TRIANGLE, "m_IndexBuffer: 000002000100", POSITIONS NONE NONE COLOR UV, CORNERS SECOND_STREAM),
    MESH(TRIANGLE, "m_IndexBuffer: 000002000100", POSITIONS NONE COLOR UV NONE NONE NONE NONE,
         CORNERS SECOND_STREAM),
    MESH(TRIANGLE, "m_IndexFormat: 1, m_IndexBuffer: 000000000200000001000000", POSITIONS NONE NONE COLOR UV,
         CORNERS SECOND_STREAM),
    MESH(TRIANGLE TRIANGLE, "m_IndexBuffer: 000002000100", POSITIONS NONE NONE COLOR UV,
         CORNERS SECOND_STREAM),
};

static void assert_floats(const float *values, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ck_assert_float_eq(values[i], expected[i]);
    }
}

TASK_TEST(an_inline_mesh_has_its_vertices)
{
    const xr_model *model = model_of(read_objects(task, inline_meshes[_i]), 0);
    ck_assert_msg(model->submesh_count == 1, "a submesh without a material is not drawn");
    const xrast_mesh_desc *mesh = &model->submeshes[0].desc;
    ck_assert_uint_eq(mesh->triangle_count, 1);
    ck_assert(mesh->indices[0] == 0 && mesh->indices[1] == 2 && mesh->indices[2] == 1);
    assert_floats(mesh->attributes[XRAST_ATTRIBUTE_POSITION].values,
                  (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 9);
    assert_floats(mesh->attributes[XRAST_ATTRIBUTE_COLOR].values + 4, (const float[]){0, 1, 0, 128.0F / 255},
                  4);
    assert_floats(mesh->attributes[XRAST_ATTRIBUTE_TEXCOORD0].values, (const float[]){0.5F, 1, 0, 0, -2, 0},
                  6);
}

/* The submesh has three indices, of which a list of lines can use two. */
static const struct {
    const char *objects;
    xrast_topology topology;
    size_t indices;
} shapes[] = {
#define SHAPE(number) \
    MESH("{indexCount: 3, topology: " #number "}", "m_IndexBuffer: 000002000100", POSITIONS, CORNERS)
    {SHAPE(3), XRAST_TOPOLOGY_LINES, 2},
    {SHAPE(4), XRAST_TOPOLOGY_LINE_STRIP, 3},
    {SHAPE(5), XRAST_TOPOLOGY_POINTS, 3},
};

TASK_TEST(an_inline_mesh_may_have_lines_or_points)
{
    const xrast_mesh_desc *mesh = &model_of(read_objects(task, shapes[_i].objects), 0)->submeshes[0].desc;
    ck_assert_int_eq(mesh->topology, shapes[_i].topology);
    ck_assert_uint_eq(mesh->index_count, shapes[_i].indices);
}

/* What each of Unity's formats makes of the bytes 80 80 80 80. */
static const struct {
    int format;
    float value;
} formats[] = {
    {2, 128.0F / 255}, {3, -1},    {4, 32896.0F / 65535}, {5, -32640.0F / 32767}, {6, 128},
    {7, -128},         {8, 32896}, {9, -32640},           {10, 2155905152.0F},    {11, -2139062144.0F}};

TASK_TEST(a_channel_is_decoded_by_its_format)
{
    const char *objects = xr_format(task,
                                    MESH(TRIANGLE, "m_IndexBuffer: 000002000100",
                                         POSITIONS "{stream: 1, format: %d, dimension: 1}",
                                         CORNERS ZERO ZERO ZERO "80808080" ZERO ZERO),
                                    formats[_i].format);
    const xrast_mesh_desc *mesh = &model_of(read_objects(task, objects), 0)->submeshes[0].desc;
    ck_assert_float_eq(mesh->attributes[XRAST_ATTRIBUTE_NORMAL].values[0], formats[_i].value);
}

static const struct {
    const char *objects, *cause;
} bad_meshes[] = {
    {MESH(TRIANGLE, "m_IndexBuffer: 000003000100", POSITIONS, CORNERS), "past the last vertex"},
    {MESH(TRIANGLE, "m_IndexBuffer: 00000200", POSITIONS, CORNERS), "\"indexCount\" must be from 0 to 2"},
    {MESH(TRIANGLE, "m_IndexBuffer: 000002000100", POSITIONS, ZERO), "outside the mesh's vertex data"},
    {MESH(TRIANGLE, "m_IndexBuffer: 000002000100", NONE, CORNERS), "no positions"},
    {MESH(TRIANGLE, "m_IndexBuffer: 00000200010g", POSITIONS, CORNERS), "hexadecimal"},
    {SHAPE(1), "triangle strips"},
    {MESH(TRIANGLE, "m_CompressedMesh: {m_Vertices: {m_NumItems: 9}}", POSITIONS, ""), "compressed"},
    {MESH("{firstByte: " CORNERS "}", "m_IndexBuffer: 00", POSITIONS, CORNERS), "too long for a number"},
};

TASK_TEST(a_damaged_mesh_is_left_out)
{
    ck_assert_ptr_null(read_objects(task, bad_meshes[_i].objects)->objects.items[0]->model);
    assert_contains(said(task), bad_meshes[_i].cause);
    assert_contains(said(task), "[missing-asset]");
}

/* Models. */

/* The first three are ids in files that Unity saved. */
START_TEST(ids_are_hashed_as_unity_hashes_them)
{
    ck_assert_uint_eq(xr_xxh64("Type:GameObject->//RootNode/root0"), 919132149155446097U);
    ck_assert_uint_eq(xr_xxh64("Type:GameObject->//RootNode0"), (uint64_t)-927199367670048503);
    ck_assert_uint_eq(xr_xxh64("Type:Mesh->Cylinder.0010"), (uint64_t)-7387706064836869012);
    ck_assert_uint_eq(xr_xxh64(""), 0xEF46DB3751D8E999);
}
END_TEST

static void put_obj(const char *importer)
{
    put_file("Assets/Art/Crate.mtl", "newmtl a:Wood\nKd 1 0 0\nmap_Kd C:\\art\\Planks.png\n");
    put_asset("Assets/Art/Crate.obj", '1',
              "mtllib Crate.mtl\nv 0 0 0\nv -1 0 0\nv 0 1 0\ng Cylinder.001\nusemtl a:Wood\nf 1 2 3\n",
              importer);
    put_objects("Assets/Art/Materials/Planks.mat", '2', PAINT("By texture", 1, 1, 1));
    put_objects("Assets/Far/Planks.mat", '3', PAINT("Far", 1, 1, 1));
    put_objects("Assets/a_Wood.mat", '4', PAINT("By name", 1, 1, 1));
    put_objects("Assets/Crate-a_Wood.mat", '5', PAINT("By both", 1, 1, 1));
}

static const struct {
    const char *importer, *root, *mesh;
} naming_rules[] = {
    {"fileIDToRecycleName: {100002: //RootNode, 4300000: Gone, 4300002: Cylinder.001}", "100002", "4300002"},
    {"internalIDToNameTable: [{first: {1: 77}, second: //RootNode}]", "77", "-7387706064836869012"},
    {"meshes: {fileIdsGeneration: 2}", "919132149155446097", "-7387706064836869012"},
    {"meshes: {}", "-927199367670048503", "-7387706064836869012"},
};

TASK_TEST(a_models_objects_have_unitys_ids)
{
    put_obj(xr_format(task, "ModelImporter: {%s}", naming_rules[_i].importer));
    const xr_description *scene = read_objects(
        task, xr_format(task,
                        INSTANCE(1, 1, 0, "{target: {fileID: %s}, propertyPath: m_Name, value: Box}", "")
                            NODE(2, "m_Name: Loose", "") DRAWN(2, "{fileID: %s, guid: " GUID(1) "}", GREY),
                        naming_rules[_i].root, naming_rules[_i].mesh));
    ck_assert_str_eq(list_objects(task, scene),
                     "Loose(0,0,0):Default-Material Box(0,0,0) Cylinder.001(0,0,0):By texture");
    ck_assert_ptr_eq(scene->objects.items[0]->model, scene->objects.items[2]->model);
}

static const struct {
    const char *importer, *material;
} material_rules[] = {
    {"materials: {materialName: 1}", "By name"},
    {"materials: {materialName: 2}", "By both"},
    {"materials: {materialLocation: 1}", "a_Wood"},
    {"materials: {importMaterials: 0}", "Default-Material"},
    {"materials: {materialImportMode: 0}", "Default-Material"},
    {"externalObjects: [{first: {type: 'UnityEngine:Material', name: a_Wood}, second: " ASSET(3,
                                                                                              2100000) "}]",
     "Far"},
};

TASK_TEST(a_models_materials_follow_its_import_settings)
{
    put_obj(xr_format(task, "ModelImporter: {%s}", material_rules[_i].importer));
    ck_assert_str_eq(read_objects(task, INSTANCE(1, 1, 0, "", ""))->materials.items[0]->name,
                     material_rules[_i].material);
    assert_lacks(said(task), "warning");
}

TASK_TEST(an_embedded_material_finds_its_texture_by_name)
{
    put_obj("ModelImporter: {materials: {materialLocation: 1}, meshes: {globalScale: 3}}");
    put_asset("Assets/Textures/planks.PNG", '6', "", "");
    const xr_description *scene = read_objects(task, INSTANCE(1, 1, 0, "", ""));
    const xr_material_desc *material = scene->materials.items[0];
    ck_assert_str_eq(material->shader.text, "Standard");
    ck_assert_str_eq(material->properties.items[0].value.texture->files.items[0].text,
                     "Assets/Textures/planks.PNG");
    ck_assert_double_eq(material->properties.items[1].value.numbers[1], 0);
    ck_assert_double_eq(model_of(scene, 1)->bounds.max.x, 3);
}

TASK_TEST(a_json_scene_may_use_a_model_as_a_prefab)
{
    put_obj("ModelImporter: {}");
    put_file("scene.json",
             "{\"objects\": [{\"prefab\": \"Assets/Art/Crate.obj\", \"position\": [1, 2, 3]}]}");
    ck_assert_str_eq(list_objects(task, read_description(task, "scene.json")),
                     "Crate(1,2,3) Cylinder.001(1,2,3):By texture");
}

/* A triangle under a lone top node, with all its weight on one bone. */
static const char puppet[] =
    "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
    "Model: 1, \"Model::Top\", \"Null\" {\nProperties70: {\nP: \"Lcl Translation\", \"\", \"\", \"\", 0, 0, "
    "2\n}\n}\n"
    "Model: 2, \"Model::Skin\", \"Mesh\" {\n}\nModel: 3, \"Model::Bone\", \"LimbNode\" {\n}\nModel: 4, "
    "\"Model::Bone\", \"LimbNode\" {\n}\n"
    "Geometry: 5, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: "
    "*3 {\na: 0,1,-3\n}\n}\n"
    "Deformer: 6, \"Deformer::\", \"Skin\" {\n}\n"
    "Deformer: 7, \"SubDeformer::\", \"Cluster\" {\nIndexes: *3 {\na: 0,1,2\n}\nWeights: *3 {\na: 1,1,1\n}\n"
    "Transform: *16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\nTransformLink: *16 {\na: "
    "1,0,0,0,0,1,0,0,0,0,1,0,0,0,2,1\n}\n}\n}\n"
    "Connections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\nC: \"OO\",3,1\nC: \"OO\",4,1\nC: \"OO\",5,2\nC: "
    "\"OO\",6,5\nC: \"OO\",7,6\nC: \"OO\",4,7\n}\n";

TASK_TEST(a_skinned_mesh_follows_the_bones_of_its_instance)
{
    put_asset("Assets/Puppet.fbx", '1', puppet,
              "ModelImporter: {fileIDToRecycleName: {400002: Bone 1}, meshes: {useFileScale: 0}}");
    const xr_description *scene = read_objects(
        task, INSTANCE(1, 1, 0, SET(400002, "m_LocalPosition.y", "5"), "") INSTANCE(2, 1, 0, "", ""));
    assert_lacks(said(task), "warning");
    assert_contains(list_objects(task, scene),
                    "Puppet(0,0,2) Skin(0,0,2):No Name Bone(0,0,2) Bone 1(0,5,2) Puppet");
    ck_assert_double_eq(model_of(scene, 1)->bounds.max.y, 6);
    ck_assert_double_eq(model_of(scene, 5)->bounds.max.y, 1);
}

TASK_TEST(a_top_node_stays_if_the_hierarchy_is_preserved)
{
    put_asset("Assets/Puppet.fbx", '1', puppet,
              "ModelImporter: {meshes: {preserveHierarchy: 1, useFileScale: 0}}");
    assert_contains(list_objects(task, read_objects(task, INSTANCE(1, 1, 0, "", ""))),
                    "Puppet(0,0,0) Top(0,0,2) Skin(0,0,2)");
}

const char suite_name[] = "unity/project/meshes";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, an_inline_mesh_has_its_vertices, 0, XR_COUNT(inline_meshes));
    tcase_add_loop_test(tests, an_inline_mesh_may_have_lines_or_points, 0, XR_COUNT(shapes));
    tcase_add_loop_test(tests, a_channel_is_decoded_by_its_format, 0, XR_COUNT(formats));
    tcase_add_loop_test(tests, a_damaged_mesh_is_left_out, 0, XR_COUNT(bad_meshes));
    tcase_add_test(tests, ids_are_hashed_as_unity_hashes_them);
    tcase_add_loop_test(tests, a_models_objects_have_unitys_ids, 0, XR_COUNT(naming_rules));
    tcase_add_loop_test(tests, a_models_materials_follow_its_import_settings, 0, XR_COUNT(material_rules));
    tcase_add_test(tests, an_embedded_material_finds_its_texture_by_name);
    tcase_add_test(tests, a_json_scene_may_use_a_model_as_a_prefab);
    tcase_add_test(tests, a_skinned_mesh_follows_the_bones_of_its_instance);
    tcase_add_test(tests, a_top_node_stays_if_the_hierarchy_is_preserved);
}
