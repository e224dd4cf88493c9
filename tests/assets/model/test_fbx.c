/* The FBX reader. Every expected value is worked out from the file, and not by the reader. */
#include <math.h>
#include <string.h>

#include "assets/model/rig.h"
#include "base/text.h"
#include "support/faults.h"
#include "support/geometry.h"
#include "support/in_task.h"

#define P(name, ...) "P: \"" name "\", \"\", \"\", \"\", " #__VA_ARGS__ "\n"
#define PROPERTIES(list) "Properties70: {\n" list "}\n"
#define NODE(id, name, list) "Model: " #id ", \"Model::" name "\", \"Mesh\" {" PROPERTIES(list) "}\n"
#define TIE(source, destination) "C: \"OO\", " #source ", " #destination "\n"
#define DRIVE(source, destination, property) "C: \"OP\", " #source ", " #destination ", \"" property "\"\n"
#define METRES P("UnitScaleFactor", 100)

/* Geometry 9, whose corners are the ends of the three axes. */
#define TRIANGLE_WITH(more) \
    "Geometry: 9, \"\", \"Mesh\" { Vertices: *9 { a: 1,0,0, 0,1,0, 0,0,1 }\n" more "}\n"
#define TRIANGLE TRIANGLE_WITH("PolygonVertexIndex: *3 { a: 0,1,-3 }\n")

static const char *const ARMS[] = {"tests/fuzz/inputs/fbx/arm.fbx", "tests/fuzz/inputs/fbx/arm-7400.fbx",
                                   "tests/fuzz/inputs/fbx/arm-7500.fbx"};

static const char *document(xr_task *task, const char *settings, const char *objects, const char *connections)
{
    return xr_format(task,
                     "FBXHeaderExtension: { FBXVersion: 7400 }\nGlobalSettings: {" PROPERTIES(
                         "%s") "}\nObjects: {\n%s}\nConnections: {\n%s}\n",
                     settings, objects, connections);
}

static const xr_model *model_of(xr_task *task, const char *settings, const char *objects,
                                const char *connections)
{
    return model_from_text(task, "m.fbx", document(task, settings, objects, connections));
}

/* The nth corner in the file's order, whichever way the triangles were wound. */
static xr_vec3 vertex(const xr_model *model, size_t submesh, size_t number)
{
    const float *values =
        model->submeshes[submesh].desc.attributes[XRAST_ATTRIBUTE_POSITION].values + 3 * number;
    return (xr_vec3){values[0], values[1], values[2]};
}

/* In the first take, which sets the pose of every part. */
static xr_part_pose part_pose(xr_task *task, const xr_model *model, size_t part, double seconds)
{
    xr_part_pose *poses = XR_NEW_ARRAY(task, xr_part_pose, model->part_count);
    model->clips->sample(task, model->clips, seconds, poses,
                         XR_NEW_ARRAY(task, double, model->rig->weights.count));
    return xr_pose_mirrored(poses[part]);
}

TASK_TEST(each_form_gives_submeshes_with_every_attribute)
{
    const xr_model *model = xr_model_read(task, ARMS[_i], XR_NOWHERE, NULL, NULL);
    ck_assert_uint_eq(model->submesh_count, 2);
    const xrast_mesh_desc *lower = &model->submeshes[0].desc, *upper = &model->submeshes[1].desc;
    ck_assert(upper->vertex_count == 4 && upper->triangle_count == 2);
    ASSERT_VEC3(corner_position(upper, 0), 0, 1, 0);
    ASSERT_VEC3(corner_position(upper, 1), -1, 2, 0);
    ASSERT_VEC3(triangle_area(upper, 0), 0, 0, 0.5);
    ASSERT_VEC3(corner_normal(upper, 0), -0.6, 0, 0.8);
    ASSERT_VEC3(corner_uv(upper, 2), 1, 0, 0);
    ASSERT_VEC3(corner_vector(upper, XRAST_ATTRIBUTE_TEXCOORD0 + 1, 2), 1, 0.5, 0);
    ASSERT_VEC3(corner_vector(lower, XRAST_ATTRIBUTE_COLOR, 0), 1, 0, 0);
    ck_assert(corner_values(upper, XRAST_ATTRIBUTE_COLOR, 0)[3] == 0.5F);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
}

TASK_TEST(each_form_gives_materials_in_the_order_of_first_use)
{
    const xr_model *model = xr_model_read(task, ARMS[_i], XR_NOWHERE, NULL, NULL);
    const xr_model_material *glass = model->submeshes[0].material, *sleeve = model->submeshes[1].material;
    ck_assert_str_eq(glass->name, "glass");
    ck_assert(glass->color[2] == 0.75 && glass->color[3] == 0.25 && glass->alpha_mode == XRAST_ALPHA_BLEND);
    ck_assert(glass->emission[1] == 0.25 && glass->vertex_colors == XR_COLORS_SRGB);
    ck_assert(sleeve->color[2] == 0.5 && sleeve->alpha_mode == XRAST_ALPHA_OPAQUE &&
              sleeve->vertex_colors == XR_COLORS_UNUSED);
    ck_assert_str_eq(sleeve->texture_name, "maps\\cloth.tga");
    ck_assert(sleeve->texture->uv_set == 1 && sleeve->texture->scale[1] == 3);
    ck_assert_int_eq(sleeve->texture->sampler.wrap, xrast_wrap_axes(XRAST_WRAP_REPEAT, XRAST_WRAP_CLAMP));
    ck_assert_mem_eq(xr_model_texture_decode(task, sleeve->texture, &(xr_pixel_allowance){0}).pixels,
                     "\x0A\x14\x1E\xFF", 4);
}

/* Halfway, the elbow at (0, 1) has turned 90 degrees, and the shape is at 90 per cent. */
TASK_TEST(each_form_gives_a_skin_a_shape_and_a_take)
{
    const xr_model *model = xr_model_read(task, ARMS[_i], XR_NOWHERE, NULL, NULL);
    ck_assert(model->clip_count == 1 && model->clips[0].duration == 2);
    ck_assert_str_eq(model->clips[0].name, "bend");
    ck_assert_str_eq(model->parts[2].name, "rig:elbow");
    ASSERT_VEC3(vertex(model, 0, 1), -1, 0, 0.5);
    const xr_model *posed = xr_model_pose(task, model, 0, 1, false);
    ASSERT_VEC3(vertex(posed, 0, 0), 0, 0, 0);
    ASSERT_VEC3(vertex(posed, 0, 1), -1, 0, 1.8);
    ASSERT_VEC3(vertex(posed, 0, 2), -0.5, 1.5, 0);
    ASSERT_VEC3(vertex(posed, 1, 2), 1, 2, 0);
    const xr_quat turn = part_pose(task, model, 2, 1).rotation;
    ASSERT_VEC3(((xr_vec3){turn.y, turn.z, turn.w}), 0, -sqrt(0.5), sqrt(0.5));
}

TASK_TEST(a_parts_own_mesh_takes_bones_and_weights_from_the_caller)
{
    const xr_model *model = xr_model_read(task, ARMS[0], XR_NOWHERE, NULL, NULL);
    const xr_named_part *arm = &model->parts[0];
    ck_assert(arm->has_mesh && arm->bone_count == 2 && arm->bones[1] == 2 && arm->blend_shape_count == 1);
    ASSERT_VEC3(vertex(xr_model_part_mesh(task, model, 0, NULL), 0, 1), -1, 0, 0);
    const xr_mat4 turn = xr_mat4_from_euler((xr_vec3){0, 0, 90});
    const xr_mat4 bones[] = {XR_MAT4_IDENTITY, xr_mat4_trs((xr_vec3){5, 1, 0}, &turn, (xr_vec3){1, 1, 1})};
    const xr_model *bent =
        xr_model_part_mesh(task, model, 0, &(xr_deformation){bones, (const double[]){0.5}, 1});
    ASSERT_VEC3(vertex(bent, 0, 1), -1, 0, 1);
    ASSERT_VEC3(vertex(bent, 1, 2), 4, 0, 0);
    ck_assert_str_eq(bent->submeshes[1].material->name, "sleeve");
}

TASK_TEST(import_settings_change_the_scale_normals_and_uvs)
{
    const xr_model_import import = {.scale = 3, .calculate_normals = true, .swap_uvs = true};
    const xr_model *model = xr_model_read(task, ARMS[0], XR_NOWHERE, NULL, &import);
    const xrast_mesh_desc *upper = &model->submeshes[1].desc;
    ASSERT_VEC3(model->parts[2].pose.position, 0, 3, 0);
    ASSERT_VEC3(model->parts[2].pose.scale, 1, 1, 1);
    ASSERT_VEC3(corner_position(upper, 1), -3, 6, 0);
    ASSERT_VEC3(corner_normal(upper, 1), 0, 0, 1);
    ASSERT_VEC3(corner_uv(upper, 2), 1, 0.5, 0);
}

#define ACTIVE P("RotationActive", 1)

/* Where the corner (1, 0, 0) goes, before x is negated. */
static const struct {
    const char *settings, *properties;
    xr_vec3 corner;
} PLACEMENTS[] = {
    {"", "", {0.01, 0, 0}},
    {P("UnitScaleFactor", 2.54), P("Lcl Translation", 0, 10, 0), {0.0254, 0.254, 0}},
    {METRES P("UpAxis", 2), P("Lcl Translation", 0, 2, 3), {1, 3, -2}},
    {METRES P("UpAxis", 0), "", {0, 1, 0}},
    {METRES, P("Lcl Scaling", 2, 1, 1) P("Lcl Rotation", 0, 0, 90) P("Lcl Translation", 5, 0, 0), {5, 2, 0}},
    {METRES, P("Lcl Rotation", 90, 0, 90), {0, 1, 0}},
    {METRES, P("Lcl Rotation", 90, 0, 90) P("RotationOrder", 5), {0, 1, 0}},
    {METRES, P("Lcl Rotation", 90, 0, 90) P("RotationOrder", 5) ACTIVE, {0, 0, 1}},
    {METRES, P("Lcl Rotation", 0, 0, 90) P("PreRotation", 90, 0, 0) ACTIVE, {0, 0, 1}},
    {METRES, P("Lcl Rotation", 90, 0, 0) P("PostRotation", 0, 0, 90) ACTIVE, {0, 0, -1}},
    {METRES, P("PreRotation", 0, 0, 90), {1, 0, 0}},
    {METRES,
     P("Lcl Rotation", 0, 0, 90) P("RotationPivot", 3, 0, 0) P("RotationOffset", 0, 0, 7),
     {3, -2, 7}},
    {METRES,
     P("Lcl Scaling", 2, 1, 1) P("ScalingPivot", 4, 0, 0) P("ScalingOffset", 0, 1, 0)
         P("Lcl Rotation", 0, 0, 90),
     {-1, -2, 0}},
    {METRES,
     P("GeometricScaling", 2, 1, 1) P("GeometricRotation", 0, 0, 90) P("GeometricTranslation", 1, 0, 0)
         P("Lcl Scaling", 1, 3, 1),
     {1, 6, 0}},
};

TASK_TEST(units_axes_and_every_part_of_a_transform_place_a_vertex)
{
    const char *node = xr_format(task, NODE(1, "a", "%s") TRIANGLE, PLACEMENTS[_i].properties);
    const xr_vec3 corner = PLACEMENTS[_i].corner;
    ASSERT_VEC3(vertex(model_of(task, PLACEMENTS[_i].settings, node, TIE(1, 0) TIE(9, 1)), 0, 0), -corner.x,
                corner.y, corner.z);
}

TASK_TEST(a_nodes_origin_is_its_rotation_pivot)
{
    const xr_model *model = model_of(
        task, METRES,
        NODE(2, "door", P("RotationPivot", 1, 0, 5) P("Lcl Translation", 0, 2, 0))
            NODE(1, "house", P("RotationPivot", 3, 0, 0) P("GeometricTranslation", 9, 9, 9)) TRIANGLE,
        TIE(1, 0) TIE(2, 1) TIE(9, 2));
    ck_assert(model->parts[1].parent == 0 && !model->parts[0].has_mesh);
    ASSERT_VEC3(model->parts[0].pose.position, -3, 0, 0);
    ASSERT_VEC3(model->parts[1].pose.position, 2, 2, 5);
    ASSERT_VEC3(vertex(xr_model_part_mesh(task, model, 1, NULL), 0, 0), 0, 0, -5);
    ASSERT_VEC3(vertex(model, 0, 0), -1, 2, 0);
}

TASK_TEST(a_mirrored_copy_still_faces_outward)
{
    const xr_model *model =
        model_of(task, METRES, NODE(1, "a", "") NODE(2, "b", P("Lcl Scaling", 1, -1, 1)) TRIANGLE,
                 TIE(9, 1) TIE(9, 2));
    ASSERT_VEC3(triangle_area(&model->submeshes[0].desc, 0), -0.5, 0.5, 0.5);
    ASSERT_VEC3(triangle_area(&model->submeshes[0].desc, 1), -0.5, -0.5, 0.5);
}

TASK_TEST(hidden_nodes_and_coarser_levels_keep_their_meshes_but_are_not_drawn)
{
    const xr_model *model = model_of(task, METRES,
                                     NODE(1, "group", P("Visibility", 0)) NODE(2, "in it", "")
                                         NODE(3, "tree_LOD0", "") NODE(4, "tree_LOD1", "") TRIANGLE,
                                     TIE(2, 1) TIE(9, 2) TIE(9, 3) TIE(9, 4));
    ck_assert_uint_eq(model->submeshes[0].desc.triangle_count, 1);
    ck_assert(model->parts[1].hidden && !model->parts[2].hidden && model->parts[3].hidden);
    ck_assert_uint_eq(xr_model_part_mesh(task, model, 1, NULL)->submeshes[0].desc.triangle_count, 1);
}

TASK_TEST(vertex_colours_that_are_all_black_do_not_darken_the_model)
{
    const xr_model *model =
        model_of(task, METRES,
                 NODE(1, "a", "") TRIANGLE_WITH("PolygonVertexIndex: 0,1,-3 LayerElementColor: {"
                                                "MappingInformationType: \"AllSame\" Colors: 0,0,0,1 }"),
                 TIE(9, 1));
    ck_assert_ptr_nonnull(model->submeshes[0].desc.attributes[XRAST_ATTRIBUTE_COLOR].values);
    ck_assert_int_eq(model->submeshes[0].material->vertex_colors, XR_COLORS_UNUSED);
}

/* Two squares that share an edge, and bend there by 59, 60 or 61 degrees. */
TASK_TEST(missing_normals_break_at_edges_over_60_degrees)
{
    const double angle = _i * acos(-1) / 180;
    const char *objects = xr_format(
        task,
        NODE(1, "a", "") "Geometry: 9, \"\", \"Mesh\" { PolygonVertexIndex: *8 { a: 0,1,2,-4, 1,0,4,-6 }\n"
                         "Vertices: *18 { a: 0,0,0, 0,1,0, -1,1,0, -1,0,0, %.6f,0,%.6f, %.6f,1,%.6f } }",
        cos(angle), sin(angle), cos(angle), sin(angle));
    const xrast_mesh_desc *desc = &model_of(task, METRES, objects, TIE(9, 1))->submeshes[0].desc;
    const double tilt = _i <= 60 ? angle / 2 : 0;
    ASSERT_VEC3(corner_normal(desc, 0), sin(tilt), 0, cos(tilt));
    ck_assert_uint_eq(desc->vertex_count, _i <= 60 ? 6 : 8);
}

/* Takes, whose curves drive the y of node 1. */

#define SECOND "46186158000"
#define KEYS(times, values) "KeyTime: *2 { a: " times " } KeyValueFloat: *2 { a: " values " }\n"
#define RISE KEYS("0," SECOND, "0,8")
#define STYLE(flags, numbers)                                               \
    "KeyAttrFlags: *1 { a: " #flags " } KeyAttrDataFloat: *4 { a: " numbers \
    " } KeyAttrRefCount: *1 { a: 9 }\n"
#define AFTER(letter) "Post-Extrapolation: { Type: " letter " }"
#define THREE_KEYS(values) "KeyTime: *3 { a: 0," SECOND ",92372316000 } KeyValueFloat: *3 { a: " values " }\n"
#define TAKE "AnimationStack: 30, \"\", \"\" {" PROPERTIES(P("LocalStop", 184744632000)) "}\n"
#define LAYER(id, list, keys)                                                            \
    "AnimationLayer: " #id                                                               \
    "0, \"\", \"\" {" PROPERTIES(list) "} AnimationCurveNode: " #id "1, \"\", \"\" {}\n" \
                                       "AnimationCurve: " #id "2, \"\", \"\" {" keys "}\n"
#define TIE_LAYER(id, property) \
    TIE(id##0, 30) TIE(id##1, id##0) DRIVE(id##1, 1, property) DRIVE(id##2, id##1, "d|Y")

static const struct {
    const char *curve;
    double seconds, value;
} CURVES[] = {
    {RISE STYLE(4, "0,0,0,0"), 0.25, 2},
    {RISE STYLE(2, "0,0,0,0"), 0.75, 0},
    {RISE STYLE(2, "0,0,0,0"), 1, 8},
    {RISE STYLE(258, "0,0,0,0"), 0.25, 8},
    {RISE STYLE(1032, "0,0,0,0"), 0.25, 1.25},
    /* The bits of a slope of 16, which adds 16 t (1 - t)^2. */
    {RISE STYLE(1032, "1098907648,0,0,0"), 0.5, 6},
    /* Handles that reach all the way and none of it: time 7/8 is halfway along the curve. */
    {RISE STYLE(50332680, "0,0,9999,0"), 0.875, 4},
    /* Automatic slopes of 8 and 4, and then clamped ones of 0 and 0. */
    {THREE_KEYS("0,8,8") STYLE(8456, "0,0,0,0"), 0.5, 4.5},
    {THREE_KEYS("0,8,8") STYLE(24840, "0,0,0,0"), 0.5, 4},
    {RISE, 1.25, 8},
    {RISE AFTER("R"), 1.25, 2},
    {RISE AFTER("M"), 1.25, 6},
    {RISE AFTER("A"), 2.25, 18},
    {RISE AFTER("K"), 3, 24},
    {RISE AFTER("C"), 3, 8},
    /* The last two keys are a jump, which has no slope to keep. */
    {"KeyTime: 0," SECOND "," SECOND " KeyValueFloat: 0,8,2 " AFTER("K"), 3, 2},
};

static xr_part_pose pose_at(xr_task *task, const char *layers, const char *connections, double seconds)
{
    const xr_model *model =
        model_of(task, METRES P("TimeMode", 11),
                 xr_format(task, NODE(1, "a", P("Lcl Translation", 0, 0, 3)) TAKE "%s", layers), connections);
    return part_pose(task, model, 0, seconds);
}

TASK_TEST(curves_of_every_kind_give_their_values)
{
    const char *layer = xr_format(task, LAYER(4, "", "%s"), CURVES[_i].curve);
    ASSERT_VEC3(pose_at(task, layer, TIE_LAYER(4, "Lcl Translation"), CURVES[_i].seconds).position, 0,
                CURVES[_i].value, 3);
}

TASK_TEST(later_layers_add_or_override_by_their_weights)
{
    const char *layers = LAYER(4, "", RISE) LAYER(5, P("Weight", 50), RISE) LAYER(6, P("Mute", 1), RISE)
        LAYER(7, P("BlendMode", 1) P("Weight", 25), KEYS("0,1", "40,40"));
    const char *ties = TIE_LAYER(4, "Lcl Translation") TIE_LAYER(5, "Lcl Translation")
        TIE_LAYER(6, "Lcl Translation") TIE_LAYER(7, "Lcl Translation");
    ASSERT_VEC3(pose_at(task, layers, ties, 1).position, 0, 0.75 * (8 + 4) + 0.25 * 40, 3);
}

TASK_TEST(an_angle_that_wraps_between_two_frames_turns_the_short_way)
{
    const xr_quat turn =
        pose_at(task, LAYER(4, "", KEYS("0,1924423250", "170,-170")), TIE_LAYER(4, "Lcl Rotation"), 1.0 / 48)
            .rotation;
    ck_assert_double_eq_tol(fabs(turn.y), 1, 1e-9);
}

TASK_TEST(a_file_of_animation_alone_shows_its_skeleton)
{
    const xr_model *model =
        model_of(task, METRES,
                 "Model: 2, \"\", \"LimbNode\" {} Model: 1, \"\", \"LimbNode\" {}" TAKE LAYER(4, "", RISE),
                 TIE(1, 2) TIE_LAYER(4, "Lcl Translation"));
    const xr_model *posed = xr_model_pose(task, model, 0, 0.5, false);
    ck_assert(posed->submeshes[0].desc.topology == XRAST_TOPOLOGY_LINES &&
              posed->submeshes[0].desc.index_count == 2);
    ASSERT_VEC3(vertex(posed, 0, 0), 0, 0, 0);
    ASSERT_VEC3(vertex(posed, 0, 1), 0, 4, 0);
}

/* The first corner goes 2 along y by 50 per cent, and then over to 6 along z. */
TASK_TEST(a_blend_shape_passes_through_its_in_betweens)
{
    const xr_model *model =
        model_of(task, METRES,
                 NODE(1, "a", "") TRIANGLE
                 "Deformer: 2, \"\", \"BlendShape\" {} Deformer: 3, \"\", \"BlendShapeChannel\" { "
                 "FullWeights: *2 { a: 50,100 } }\n"
                 "Geometry: 4, \"\", \"Shape\" { Indexes: *1 { a: 0 } Vertices: *3 { a: 0,2,0 } }\n"
                 "Geometry: 5, \"\", \"Shape\" { Indexes: *1 { a: 0 } Vertices: *3 { a: 0,0,6 } }\n",
                 TIE(9, 1) TIE(2, 9) TIE(3, 2) TIE(4, 3) TIE(5, 3));
    ASSERT_VEC3(
        vertex(xr_model_part_mesh(task, model, 0, &(xr_deformation){NULL, (const double[]){0.25}, 1}), 0, 0),
        -1, 1, 0);
    ASSERT_VEC3(
        vertex(xr_model_part_mesh(task, model, 0, &(xr_deformation){NULL, (const double[]){0.75}, 1}), 0, 0),
        -1, 1, 3);
}

/* Files as they are saved, and bad ones. */

TASK_TEST(a_byte_order_mark_line_ends_and_comments_change_nothing)
{
    const xr_model *model =
        model_from_text(task, "M.FBX",
                        "\xEF\xBB\xBF; \xFF {\r\nFBXHeaderExtension:\xC2\xA0{ FBXVersion: 7300 }\rObjects: { "
                        "Model: -1, \"Model::a;b\", \"Mesh\" {}\r\n"
                        "Geometry: 9, \"\", \"Mesh\" { Vertices: *12 {\r\n a: 1e2,0,0, ; }\r\n "
                        "0,1,0,0\r\n,0,1, -1.#IND,nan,-INF }\r\n"
                        "PolygonVertexIndex: 0,1,-3 } } Connections: { C: \"OO\",9,-1 }");
    ck_assert_str_eq(model->parts[0].name, "a;b");
    ASSERT_VEC3(vertex(model, 0, 0), -1, 0, 0);
}

static const struct {
    const char *objects, *id;
} WARNINGS[] = {
    {TRIANGLE "Material: 2, \"\", \"\" {} Texture: 3, \"\", \"\" { FileName: \"C:\\art\\gone.png\" }",
     "missing-texture"},
    {TRIANGLE_WITH(
         "PolygonVertexIndex: 0,1,-3 LayerElementUV: { MappingInformationType: \"ByVertice\" UV: 0,0,1,1 }"),
     "bad-fbx"},
    {TRIANGLE "Model: 4, \"Model::sail\", \"NurbsSurface\" {}", "unsupported-feature"},
    {"", "empty-model"},
};

TASK_TEST(says_what_it_leaves_out)
{
    model_of(task, "", xr_format(task, NODE(1, "a", "") "%s", WARNINGS[_i].objects),
             TIE(9, 1) TIE(2, 1) DRIVE(3, 2, "DiffuseColor"));
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 1);
    ck_assert_str_eq(xrast_diagnostics_get(task->diagnostics, 0)->id, WARNINGS[_i].id);
}

static void read_text(xr_task *task, void *text)
{
    model_from_text(task, "m.fbx", text);
}

/* With no connections, `text` is the whole file. */
static const struct {
    const char *text, *connections, *id, *part;
} MISTAKES[] = {
    {"hello", NULL, "bad-fbx", "m.fbx:1:1"},
    {"Name: 1", NULL, "bad-fbx", "no FBX file"},
    {"FBXHeaderExtension: { FBXVersion: 6100 }", NULL, "unsupported-format", "FBX 6.1"},
    {"FBXHeaderExtension: { FBXVersion: 7400 } Objects: {}", NULL, "bad-fbx", "cut short"},
    {"Objects: {\nModel: 1", NULL, "bad-fbx", "m.fbx:2:9"},
    {"Name: \"open", NULL, "bad-fbx", "quotation mark"},
    {"version https://git-lfs.github.com/spec/v1", NULL, "unsupported-format", "git lfs pull"},
    {"A: ?", NULL, "bad-fbx", "expected a number"},
    {"A: *1 1", NULL, "bad-fbx", "'{' after"},
    {"A: 1 }", NULL, "bad-fbx", "a name and a colon"},
    {"A: *4000000000 { a: 1 }", NULL, "bad-fbx", "array's count"},
    {"a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{a:{",
     NULL, "limit-exceeded", "32 levels"},
    {NODE(1, "a", "") TRIANGLE_WITH("PolygonVertexIndex: *3 { a: 0,1,-4 }"), TIE(9, 1), "bad-index",
     "index 3"},
    {NODE(1, "a", "") TRIANGLE_WITH("PolygonVertexIndex: *3 { a: 0,1 }"), TIE(9, 1), "bad-fbx",
     "as many numbers"},
    {NODE(1, "a", "") TRIANGLE_WITH("PolygonVertexIndex: *2 { a: 0,1,-3 }"), TIE(9, 1), "bad-fbx",
     "no more numbers"},
    {NODE(1, "a", "") NODE(2, "b", ""), TIE(1, 2) TIE(2, 1), "bad-fbx", "'a' go round in a circle"},
    {NODE(1, "a", "") TAKE LAYER(4, "", KEYS("5,4", "0,0")), TIE_LAYER(4, "Lcl Scaling"), "bad-fbx",
     "rising order"},
    {NODE(1, "a", "") TRIANGLE "Deformer: 2, \"\", \"Skin\" {} Deformer: 3, \"\", \"Cluster\" {}",
     TIE(9, 1) TIE(2, 9) TIE(3, 2) TIE(1, 3), "bad-fbx", "'Transform' has 0 numbers"},
};

TASK_TEST(names_each_mistake)
{
    const char *text = MISTAKES[_i].connections
                           ? document(task, "", MISTAKES[_i].text, MISTAKES[_i].connections)
                           : MISTAKES[_i].text;
    assert_task_fails(read_text, xr_string_copy(task, text), MISTAKES[_i].id, MISTAKES[_i].part);
}

/* A curve of 2,000 keys that is connected 2,000 times. */
TASK_TEST(a_small_file_that_asks_for_much_is_refused)
{
    xr_text numbers = {0}, ties = {0};
    xr_text_add(task, &ties, TIE_LAYER(4, "Lcl Rotation"));
    for (int i = 0; i < 2000; i++) {
        xr_text_add(task, &numbers, "0,");
        xr_text_add(task, &ties, DRIVE(42, 41, "d|X"));
    }
    const char *objects = xr_format(task, NODE(1, "a", "") TAKE LAYER(4, "", "KeyTime: %s KeyValueFloat: %s"),
                                    numbers.items, numbers.items);
    assert_task_fails(read_text, xr_string_copy(task, document(task, "", objects, ties.items)),
                      "limit-exceeded", "unpacks");
}

typedef struct file_bytes {
    const char *bytes;
    size_t size;
} file_bytes;

static void read_bytes(xr_task *task, void *data)
{
    const file_bytes *file = data;
    xr_model_pose(
        task, xr_model_parse(task, xr_source_from_binary(task, "m.fbx", file->bytes, file->size), NULL, NULL),
        0, 0.3, true);
}

static file_bytes arm_bytes(xr_task *task, int form)
{
    const xr_source *source = xr_source_read_binary(task, ARMS[form], SIZE_MAX, XR_NOWHERE);
    return (file_bytes){source->text, source->size};
}

TASK_TEST(a_compressed_array_that_claims_gigabytes_is_refused_unread)
{
    const file_bytes file = arm_bytes(task, 2);
    char *copy = xr_copy(task, file.bytes, file.size);
    size_t at = 0;
    while (strncmp(copy + at, "Verticesd", strlen("Verticesd")) != 0) {
        at++;
    }
    memset(copy + at + strlen("Verticesd"), 0x7F, 4);
    assert_task_fails(read_bytes, &(file_bytes){copy, file.size}, "limit-exceeded", "unpacks");
}

TASK_TEST(a_file_that_is_cut_short_anywhere_is_refused)
{
    enum { STRIDE = 13 };
    const file_bytes file = arm_bytes(task, _i);
    for (size_t size = 0; size + 1 < file.size; size += STRIDE) {
        ck_assert_msg(!xr_task_run_once(NULL, read_bytes, &(file_bytes){file.bytes, size}),
                      "accepted %zu bytes", size);
    }
}

TASK_TEST(survives_each_failed_allocation)
{
    file_bytes file = arm_bytes(task, _i);
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){read_bytes, &file}), 10);
}

/* The first of two objects with one id counts, and so does a node's first parent. */
TASK_TEST(repeated_ids_and_curves_that_move_nothing_are_passed_over)
{
    const xr_model *model = model_of(
        task, METRES, NODE(1, "a", "") NODE(1, "twin", "") NODE(2, "b", "") TRIANGLE TAKE LAYER(4, "", RISE),
        TIE(1, 0) TIE(1, 2) TIE(9, 1) TIE_LAYER(4, "Color"));
    ck_assert(model->part_count == 2 && model->parts[0].parent == XR_NO_PARENT && model->clip_count == 0);
    ck_assert_str_eq(model->parts[0].name, "a");
}

TASK_TEST(a_stack_of_textures_gives_its_first_and_emission_its_own)
{
    const xr_model *model = model_of(
        task, METRES,
        NODE(1, "a", "") TRIANGLE "Material: 2, \"\", \"\" {" PROPERTIES(
            P("EmissiveFactor",
              0.5)) "}\n"
                    "LayeredTexture: 3, \"\", \"\" {} Texture: 4, \"\", \"\" {} Texture: 5, \"\", \"\" {}\n"
                    "Video: 6, \"\", \"\" { FileName: \"x.png\" Content: , \"eH\", \"\" }",
        TIE(9, 1) TIE(2, 1) DRIVE(3, 2, "DiffuseColor") TIE(4, 3) TIE(5, 3) TIE(6, 4)
            DRIVE(4, 2, "EmissiveColor"));
    const xr_model_material *material = model->submeshes->material;
    ck_assert_str_eq(material->texture_name, "x.png");
    ck_assert(material->texture->size == 1 && material->texture->bytes[0] == 'x');
    ck_assert(material->emission_texture->bytes == material->texture->bytes && material->emission[2] == 0.5);
}

/* One byte of the 7400 file is changed, `offset` bytes from the start of the first such text. */
static const struct {
    const char *text;
    int offset;
    char value;
    const char *id, *part;
} BINARY_FAULTS[] = {
    {"Kaydara", 22, 1, "unsupported-format", "big-endian"},
    {"FBXVersionI", 10, 'Q', "bad-fbx", "unknown type"},
    {"FBXVersionI", -6, 1, "bad-fbx", "cut short"},
    {"FBXVersionI", -13, 1, "bad-fbx", "does not end where it says"},
    {"Verticesd", 13, 2, "bad-fbx", "does not fit its count"},
};

TASK_TEST(names_each_fault_of_a_binary_file)
{
    const file_bytes file = arm_bytes(task, 1);
    char *copy = xr_copy(task, file.bytes, file.size);
    copy[xr_find_word(copy, file.size, BINARY_FAULTS[_i].text) - copy + BINARY_FAULTS[_i].offset] =
        BINARY_FAULTS[_i].value;
    assert_task_fails(read_bytes, &(file_bytes){copy, file.size}, BINARY_FAULTS[_i].id,
                      BINARY_FAULTS[_i].part);
}

const char suite_name[] = "fbx";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_form_gives_submeshes_with_every_attribute, 0, XR_COUNT(ARMS));
    tcase_add_loop_test(tests, each_form_gives_materials_in_the_order_of_first_use, 0, XR_COUNT(ARMS));
    tcase_add_loop_test(tests, each_form_gives_a_skin_a_shape_and_a_take, 0, XR_COUNT(ARMS));
    tcase_add_test(tests, a_parts_own_mesh_takes_bones_and_weights_from_the_caller);
    tcase_add_test(tests, import_settings_change_the_scale_normals_and_uvs);
    tcase_add_loop_test(tests, units_axes_and_every_part_of_a_transform_place_a_vertex, 0,
                        XR_COUNT(PLACEMENTS));
    tcase_add_test(tests, a_nodes_origin_is_its_rotation_pivot);
    tcase_add_test(tests, a_mirrored_copy_still_faces_outward);
    tcase_add_test(tests, hidden_nodes_and_coarser_levels_keep_their_meshes_but_are_not_drawn);
    tcase_add_test(tests, vertex_colours_that_are_all_black_do_not_darken_the_model);
    tcase_add_loop_test(tests, missing_normals_break_at_edges_over_60_degrees, 59, 62);
    tcase_add_loop_test(tests, curves_of_every_kind_give_their_values, 0, XR_COUNT(CURVES));
    tcase_add_test(tests, later_layers_add_or_override_by_their_weights);
    tcase_add_test(tests, an_angle_that_wraps_between_two_frames_turns_the_short_way);
    tcase_add_test(tests, a_file_of_animation_alone_shows_its_skeleton);
    tcase_add_test(tests, a_blend_shape_passes_through_its_in_betweens);
    tcase_add_test(tests, a_byte_order_mark_line_ends_and_comments_change_nothing);
    tcase_add_loop_test(tests, says_what_it_leaves_out, 0, XR_COUNT(WARNINGS));
    tcase_add_loop_test(tests, names_each_mistake, 0, XR_COUNT(MISTAKES));
    tcase_add_test(tests, a_small_file_that_asks_for_much_is_refused);
    tcase_add_test(tests, a_compressed_array_that_claims_gigabytes_is_refused_unread);
    tcase_add_loop_test(tests, a_file_that_is_cut_short_anywhere_is_refused, 0, XR_COUNT(ARMS));
    tcase_add_loop_test(tests, survives_each_failed_allocation, 0, XR_COUNT(ARMS));
    tcase_add_test(tests, repeated_ids_and_curves_that_move_nothing_are_passed_over);
    tcase_add_test(tests, a_stack_of_textures_gives_its_first_and_emission_its_own);
    tcase_add_loop_test(tests, names_each_fault_of_a_binary_file, 0, XR_COUNT(BINARY_FAULTS));
}
