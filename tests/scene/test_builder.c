/* The public builder, held to JSON scenes that say the same. */
#include <string.h>

#include "base/task.h"
#include "support/faults.h"
#include "support/scenes.h"
#include "support/suite.h"

enum { SIDE = 24 };

static const xrast_builder_desc settings = {.path = "tests/scene/files/built", .width = SIDE, .height = SIDE};

/* Destroys the builder, which the scene must not need. */
static drawn_scene draw_built(xrast_builder *builder)
{
    drawn_scene drawn = {.diagnostics = xrast_diagnostics_create()};
    drawn.scene = xrast_scene_build(builder, NULL, drawn.diagnostics);
    xrast_builder_destroy(builder);
    ck_assert_msg(drawn.scene, "%s", xrast_diagnostics_get(drawn.diagnostics, 0)->message);
    const xrast_scene_info info = xrast_scene_describe(drawn.scene);
    drawn.context = xrast_context_create(NULL, drawn.diagnostics);
    drawn.target = xrast_target_create(info.width, info.height, drawn.diagnostics);
    redraw_scene(&drawn, 0, XRAST_ALL_DRAWS);
    return drawn;
}

static xrast_builder *describe_room(xrast_diagnostics *diagnostics)
{
    xrast_builder_desc desc = settings;
    desc.linear = true;
    desc.ambient = "#203040";
    xrast_builder *builder = xrast_builder_create(&desc, diagnostics);
    const xrast_property skin[] = {{"_MainTex", .text = "corners.png"}};
    const xrast_property glow[] = {{"_Color", .numbers = (const float[]){0, 1, 1}, .count = 3}};
    xrast_builder_add_material(
        builder, &(xrast_material_desc){"skin", .properties = skin, .property_count = 1}, diagnostics);
    xrast_builder_add_material(builder,
                               &(xrast_material_desc){"ghost", "unlit", .queue = "Geometry+1",
                                                      .state = "ZTest Greater", .properties = glow,
                                                      .property_count = 1},
                               diagnostics);
    xrast_builder_add_object(
        builder,
        &(xrast_object_desc){"hero", "sphere", "skin", .overlay = "ghost", .fit = 2, .parent = "group"},
        diagnostics);
    xrast_builder_add_object(builder, &(xrast_object_desc){"group", .transform.position = {0, 0, 1}},
                             diagnostics);
    xrast_builder_add_object(
        builder,
        &(xrast_object_desc){
            "wall", "cube",
            .transform = {.position = {-0.6, 0, -1}, .rotation = {0, 20, 0}, .scale = {1, 2, 0.1}}},
        diagnostics);
    xrast_builder_add_object(
        builder, &(xrast_object_desc){"unseen", "cube", .transform.position = {0, 0, -2}, .layer = "Other"},
        diagnostics);
    xrast_builder_add_light(builder, &(xrast_light_desc){.transform.rotation = {10, 40, 0}, .intensity = 0.5},
                            diagnostics);
    xrast_builder_add_light(
        builder, &(xrast_light_desc){true, .transform.position = {1, 1, -1}, .color = "1,0,0", .range = 5},
        diagnostics);
    xrast_builder_add_camera(
        builder,
        &(xrast_camera_desc){.transform = {.position = {0, 1, -4}, .look_at = (const double[]){0, 0, 0}},
                             .fov = 35,
                             .background = "#102030",
                             .layers = (const char *const[]){"Default"},
                             .layer_count = 1},
        diagnostics);
    return builder;
}

static const char room[] = "{'width': 24, 'height': 24, 'color_space': 'linear', 'ambient': '#203040', "
                           "'materials': {'skin': {'properties': {'_MainTex': 'corners.png'}}, "
                           "'ghost': {'shader': 'unlit', 'queue': 'Geometry+1', 'state': 'ZTest Greater', "
                           "'properties': {'_Color': [0, 1, 1]}}}, "
                           "'objects': [{'name': 'hero', 'mesh': 'sphere', 'material': 'skin', 'overlay': "
                           "'ghost', 'fit': 2, 'parent': 'group'}, "
                           "{'name': 'group', 'position': [0, 0, 1]}, "
                           "{'name': 'wall', 'mesh': 'cube', 'position': [-0.6, 0, -1], 'rotation': [0, 20, "
                           "0], 'scale': [1, 2, 0.1]}, "
                           "{'name': 'unseen', 'mesh': 'cube', 'position': [0, 0, -2], 'layer': 'Other'}], "
                           "'light': {'rotation': [10, 40, 0], 'intensity': 0.5}, 'lights': [{'position': "
                           "[1, 1, -1], 'color': [1, 0, 0], 'range': 5}], "
                           "'cameras': [{'position': [0, 1, -4], 'look_at': [0, 0, 0], 'fov': 35, "
                           "'background': '#102030', 'layers': ['Default']}]}";

START_TEST(a_built_scene_draws_as_its_json_does)
{
    const drawn_scene built = draw_built(describe_room(NULL));
    const drawn_scene read = draw_scene(room, NULL);
    ck_assert_uint_eq(xrast_scene_draw_count(built.scene), xrast_scene_draw_count(read.scene));
    ck_assert_mem_eq(xrast_target_color(built.target), xrast_target_color(read.target), 4 * SIDE * SIDE);
    ck_assert_uint_eq(scene_color(&built, 9, 10), 0x00FFFFFF);
    release_scene(&built);
    release_scene(&read);
}
END_TEST

START_TEST(a_builder_copies_what_it_is_given)
{
    char shader[] = "Shader \"Own\" { SubShader { Pass { Color (0, 1, 0, 1) } } }";
    char name[] = "own";
    float positions[] = {-9, -9, 2, 0, 9, 2, 0, -9, 2};
    xrast_builder *builder = xrast_builder_create(&(xrast_builder_desc){.width = 2, .height = 1}, NULL);
    ck_assert(xrast_builder_add_mesh(
        builder, name,
        &(xrast_mesh_desc){3, .attributes[XRAST_ATTRIBUTE_POSITION] = {positions, 3}, .triangle_count = 1},
        NULL));
    ck_assert(xrast_builder_add_material(builder, &(xrast_material_desc){name, .shader_text = shader}, NULL));
    ck_assert(xrast_builder_add_object(builder, &(xrast_object_desc){.mesh = name, .material = name}, NULL));
    ck_assert(xrast_builder_add_camera(builder, &(xrast_camera_desc){.orthographic_size = 0.5}, NULL));
    memset(shader, 0, sizeof shader);
    memset(name, 0, sizeof name);
    memset(positions, 0, sizeof positions);
    const drawn_scene drawn = draw_built(builder);
    ck_assert_str_eq(scene_picture(&drawn), "G.");
    release_scene(&drawn);
}
END_TEST

static const struct {
    xrast_object_desc object;
    const char *id;
} mistakes[] = {
    {{.mesh = "cubes"}, "unknown-mesh"},
    {{.mesh = "cube", .material = "none"}, "unknown-material"},
    {{.mesh = "cube", .parent = "none"}, "unknown-object"},
    {{.fit = 1}, "missing-key"},
    {{.mesh = "cube", .transform = {.rotation = {0, 90, 0}, .quaternion = {0, 0, 0, 1}}}, "conflicting-keys"},
};

START_TEST(a_mistake_fails_the_building)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_builder *builder = xrast_builder_create(&settings, diagnostics);
    const bool added = xrast_builder_add_object(builder, &mistakes[_i].object, diagnostics);
    ck_assert_int_eq(xrast_builder_add_object(builder, &(xrast_object_desc){.mesh = "cube"}, diagnostics),
                     added);
    ck_assert_ptr_null(xrast_scene_build(builder, NULL, diagnostics));
    ck_assert_str_eq(xrast_diagnostics_get(diagnostics, 0)->id, mistakes[_i].id);
    xrast_builder_destroy(builder);
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

static bool build_room(void *data, xrast_diagnostics *diagnostics)
{
    (void)data;
    xrast_builder *builder = describe_room(diagnostics);
    xrast_scene *scene = xrast_scene_build(builder, &(xrast_scene_desc){.threads = 1}, diagnostics);
    const bool built = scene != NULL;
    xrast_builder_destroy(builder);
    xrast_scene_destroy(scene);
    return built;
}

START_TEST(any_allocation_may_fail)
{
    ck_assert_uint_gt(fail_each_allocation(build_room, NULL), 10);
}
END_TEST

const char suite_name[] = "scene/builder";

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_built_scene_draws_as_its_json_does);
    tcase_add_test(tests, a_builder_copies_what_it_is_given);
    tcase_add_loop_test(tests, a_mistake_fails_the_building, 0, XR_COUNT(mistakes));
    tcase_add_test(tests, any_allocation_may_fail);
}
