/* The public builder, held to JSON scenes that say the same. */
#include <math.h>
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
    {{.transform.position = {0, NAN, 0}}, "out-of-range"},
    {{.transform.quaternion = {0, 0, 0, INFINITY}}, "out-of-range"},
    {{.mesh = "cube", .fit = -1}, "out-of-range"},
    {{.mesh = "cube", .material = "a", .material_count = 1}, "conflicting-keys"},
    {{.mesh = "cube", .material_count = 1}, "null-argument"},
    {{.mesh = "cube", .property_count = 1}, "null-argument"},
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

static const float one[] = {1};
static const xrast_property no_name = {.text = "1"};
static const xrast_property no_value = {.name = "_A"};
static const xrast_property two_values = {"_A", "1", one, .count = 1};
static const xrast_property no_numbers = {"_A", .numbers = one};

/* Each row has one thing wrong. The scene has a material "first" already. */
static const struct {
    const char *id, *part;
    xrast_builder_desc scene;
    xrast_material_desc material;
    xrast_camera_desc camera;
    xrast_light_desc light;
} bad_descs[] = {
    {"out-of-range", "not -1", .scene.width = -1},
    {"out-of-range", "not 16385", .scene.height = 16385},
    {"out-of-range", "1, 2, 4 or 8", .scene.samples = 3},
    {"out-of-range", "\"time\" must be finite", .scene.time = INFINITY},
    {"bad-color", "three or four", .scene.ambient = "0.5"},
    {"bad-color", "#rrggbb", .scene.ambient = "red"},
    {"color-in-bytes", "#ff8000", .scene.ambient = "255,128,0"},
    {"null-argument", "name", .scene = {.globals = &no_name, .global_count = 1}},
    {"value-type", "one of text", .scene = {.globals = &no_value, .global_count = 1}},
    {"value-type", "one of text", .scene = {.globals = &two_values, .global_count = 1}},
    {"out-of-range", "the count of", .scene = {.globals = &no_numbers, .global_count = 1}},
    {"duplicate-name", "\"first\" already", .material.name = "first"},
    {"out-of-range", "\"queue\"", .material = {"second", .queue = "2000.5"}},
    {"out-of-range", "below 180", .camera.fov = 180},
    {"out-of-range", "\"near\" must be above 0", .camera.near_plane = -1},
    {"near-beyond-far", "less than", .camera.far_plane = 0.1},
    {"out-of-range", "\"viewport\" must be finite", .camera.viewport = {0, 0, NAN, 1}},
    {"null-argument", "layers", .camera.layer_count = 1},
    {"out-of-range", "\"range\" must be above 0", .light.range = -1},
};

START_TEST(a_mistake_in_any_desc_is_named)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_builder *builder = xrast_builder_create(&bad_descs[_i].scene, diagnostics);
    xrast_builder_add_material(builder, &(xrast_material_desc){.name = "first"}, diagnostics);
    if (bad_descs[_i].material.name) {
        xrast_builder_add_material(builder, &bad_descs[_i].material, diagnostics);
    }
    xrast_builder_add_camera(builder, &bad_descs[_i].camera, diagnostics);
    xrast_builder_add_light(builder, &bad_descs[_i].light, diagnostics);
    ck_assert_ptr_null(xrast_scene_build(builder, NULL, diagnostics));
    const xrast_diagnostic *first = xrast_diagnostics_get(diagnostics, 0);
    ck_assert_msg(strcmp(first->id, bad_descs[_i].id) == 0 && strstr(first->message, bad_descs[_i].part),
                  "%s [%s]", first->message, first->id);
    xrast_builder_destroy(builder);
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

START_TEST(a_builder_builds_only_once)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_builder *builder = xrast_builder_create(&settings, NULL);
    xrast_scene_destroy(xrast_scene_build(builder, NULL, NULL));
    ck_assert_ptr_null(xrast_scene_build(builder, NULL, diagnostics));
    ck_assert_str_eq(xrast_diagnostics_get(diagnostics, 0)->message,
                     "this builder's scene has been built already");
    xrast_builder_destroy(builder);
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

/* The texture is red then green. The quaternion is half a turn about z, at twice the length, so the quad
 * shows green then red. The first camera draws that into a render texture, which the second shows in its
 * right half. */
START_TEST(a_programs_texture_goes_through_a_render_texture)
{
    const uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 255};
    xrast_texture *texture =
        xrast_texture_create(&(xrast_texture_desc){2, 1, 1, XRAST_TEXEL_RGBA8, false, texels}, NULL);
    xrast_sampler point = xrast_sampler_default();
    point.filter = XRAST_FILTER_POINT;
    const xrast_property pictures[] = {{"_MainTex", .texture = texture, .sampler = &point},
                                       {"_MainTex", .text = "View"}};
    const char *const names[] = {"Near", "Far"};
    xrast_builder *builder = xrast_builder_create(&(xrast_builder_desc){.width = 4, .height = 1}, NULL);
    for (size_t i = 0; i < 2; i++) {
        xrast_builder_add_material(
            builder,
            &(xrast_material_desc){names[i], "unlit", .properties = &pictures[i], .property_count = 1}, NULL);
        const xrast_transform turned = {{0, 0, 1}, .quaternion = {0, 0, 2, 0}, .scale = {4, 1, 1}};
        const xrast_transform upright = {{0, 0, 1}, .scale = {2, 1, 1}};
        xrast_builder_add_object(
            builder,
            &(xrast_object_desc){
                .mesh = "quad", .material = names[i], .transform = i ? upright : turned, .layer = names[i]},
            NULL);
        xrast_builder_add_camera(builder,
                                 &(xrast_camera_desc){.orthographic_size = 0.5,
                                                      .layers = &names[i],
                                                      .layer_count = 1,
                                                      .viewport = {i ? 0.5 : 0, 0, i ? 0.5 : 1, 1},
                                                      .target = i ? NULL : "View"},
                                 NULL);
    }
    const drawn_scene drawn = draw_built(builder);
    ck_assert_str_eq(scene_picture(&drawn), "..GR");
    release_scene(&drawn);
    xrast_texture_destroy(texture);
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
    tcase_add_loop_test(tests, a_mistake_in_any_desc_is_named, 0, XR_COUNT(bad_descs));
    tcase_add_test(tests, a_builder_builds_only_once);
    tcase_add_test(tests, a_programs_texture_goes_through_a_render_texture);
    tcase_add_test(tests, any_allocation_may_fail);
}
