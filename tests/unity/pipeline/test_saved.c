/* The parts of a description that only Unity's own files fill. Each test sets them in one that was read from
 * JSON. */
#include <string.h>

#include "base/text.h"
#include "core/adopt.h"
#include "support/faults.h"
#include "support/in_task.h"
#include "support/scenes.h"
#include "unity/pipeline/scene.h"

#define SCENE(keys, objects) "{" SIZE PAINTED keys "'cameras': [{" LENS "}], 'objects': [" objects "]}"
#define REDRAWN(redraw, objects) \
    "{" SIZE PAINTED "'cameras': [{" LENS ", 'redraw': {" redraw "}}], 'objects': [" objects "]}"
#define OWN(file) "{'shader': '" OWN_FILES file ".shader'}"
#define ALL(letter)                                                                             \
    letter letter letter letter " " letter letter letter letter " " letter letter letter letter \
                                " " letter letter letter letter

static xr_description *describe(xr_task *task, const char *text)
{
    char *json = xr_string_copy(task, text);
    for (char *at = json; (at = strchr(at, '\''));) {
        *at = '"';
    }
    xr_description *description = XR_NEW(task, xr_description);
    xr_description_read_json(task, description, "tests/scene/files/input.json", json, strlen(json), NULL);
    return description;
}

static void destroy_scene(void *scene)
{
    xrast_scene_destroy(scene);
}

/* All of it belongs to the task. */
static const drawn_scene *draw(xr_task *task, const xr_description *description)
{
    xrast_diagnostics *said = task->diagnostics;
    xrast_scene *scene = xr_scene_compile(description, &(xrast_scene_desc){.threads = 1}, NULL, said);
    if (!scene) {
        xr_abandon(task);
    }
    xr_defer(task, destroy_scene, scene);
    const drawn_scene drawn = {
        scene, xr_adopt_context(task, xrast_context_create(&(xrast_context_desc){.threads = 1}, said)),
        xr_adopt_target(task, xrast_target_create_from(&scene->info.target, said)), said};
    redraw_scene(&drawn, 0, XRAST_ALL_DRAWS);
    return xr_copy(task, &drawn, sizeof drawn);
}

static xr_material_desc *last_material(const xr_description *description)
{
    return description->materials.items[description->materials.count - 1];
}

/* The stand-in is 0.6 grey. Both objects share it, and one warning. */
TASK_TEST(a_material_that_cannot_be_drawn_gets_a_stand_in)
{
    xr_description *description =
        describe(task, "{" SIZE "'ambient': [1, 1, 1], 'light': {'intensity': 0, 'shadows': true, "
                       "'shadow_resolution': 16}, 'cameras': [{" LENS
                       "}], 'materials': {'m': " OWN("tessellated") "}, 'objects': [{" SHEET(
                           2) ", 'material': 'm'}, {" SHEET(3) ", 'material': 'm'}]}");
    xrast_diagnostics *refusal = xr_make_diagnostics(task);
    ck_assert_ptr_null(xr_scene_compile(description, NULL, NULL, refusal));
    ck_assert_ptr_nonnull(xrast_diagnostics_find(refusal, "unsupported"));

    last_material(description)->saved = true;
    ck_assert_uint_eq(scene_color(draw(task, description), 1, 1), 0x999999FF);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 1);
    const xrast_diagnostic *warning = xrast_diagnostics_find(task->diagnostics, "stand-in-material");
    ck_assert_ptr_nonnull(strstr(warning->message, "tessellated.shader:7: tessellation"));
}

static bool attempt_saved_scene(void *description, xrast_diagnostics *diagnostics)
{
    xrast_scene *scene = xr_scene_compile(description, &(xrast_scene_desc){.threads = 1}, NULL, diagnostics);
    xrast_scene_destroy(scene);
    return scene != NULL;
}

TASK_TEST(running_out_of_memory_is_no_reason_for_a_stand_in)
{
    xr_description *description =
        describe(task, SCENE("", "{" SHEET(2) ", 'material': {'shader': 'unlit'}}"));
    last_material(description)->saved = true;
    fail_each_allocation(attempt_saved_scene, description);
}

/* The shader's SRPDefaultUnlit pass is green, and hides its UniversalForward pass, which is red. */
TASK_TEST(a_disabled_pass_is_left_out)
{
    xr_description *description = describe(task, SCENE("", "{" SHEET(2) ", 'material': " OWN("hull") "}"));
    XR_PUSH(task, last_material(description)->disabled_passes, (xr_placed_text){.text = "SRPDEFAULTUNLIT"});
    ck_assert_str_eq(scene_picture(draw(task, description)), ALL("R"));
}

static const struct {
    const char *text, *mode, *expected;
} light_modes[] = {
    {REDRAWN("'state': 'ZTest Always'", "{" SHEET(2) ", 'material': " OWN("hull") "}"), "SRPDefaultUnlit",
     ALL("G")},
    {REDRAWN("'state': 'ZTest Always'", "{" SHEET(2) ", 'material': " OWN("hull") "}"), "DepthOnly",
     ALL(".")},
    {REDRAWN("'state': 'ZTest Always', 'material': 'b'", "{" SHEET(2) ", 'material': " OWN("hull") "}"),
     "DepthOnly", ALL("B")},
    {REDRAWN("'state': 'ZTest Always', 'material': 'b'", "{" SHEET(2) ", 'material': " OWN("hull") "}"),
     "Outline", ALL("G")},
};

TASK_TEST(a_redraw_goes_by_light_mode)
{
    xr_description *description = describe(task, light_modes[_i].text);
    XR_PUSH(task, description->cameras.items[0]->redraws.items->light_modes,
            (xr_placed_text){.text = light_modes[_i].mode});
    ck_assert_str_eq(scene_picture(draw(task, description)), light_modes[_i].expected);
}

#define SOLID(name, z) "{'name': '" name "', " SHEET(z) ", 'material': 'r'}, "
#define CLEAR(name, z) "{'name': '" name "', " SHEET(z) ", 'material': {'shader': 'unlit', 'queue': 3000}}, "

TASK_TEST(the_renderers_masks_spare_its_redraws)
{
    xr_description *description = describe(
        task, REDRAWN("'queues': 'opaque', 'after': 'transparent'", SOLID("solid", 3) CLEAR("clear", 2)));
    description->cameras.items[0]->opaque_layers = 0;
    ck_assert_str_eq(scene_order(draw(task, description)), "clear solid");
    description->cameras.items[0]->opaque_layers = XR_ALL_LAYERS;
    description->cameras.items[0]->transparent_layers = 0;
    ck_assert_str_eq(scene_order(draw(task, description)), "solid solid");
}

TASK_TEST(the_renderers_state_reaches_every_object)
{
    xr_description *description = describe(task, SCENE("", SOLID("a", 2)));
    description->cameras.items[0]->state =
        (xr_placed_text){"Stencil { Ref 5 Pass Replace }", description->place};
    ck_assert_uint_eq(xrast_target_pixel(draw(task, description)->target, 1, 1).stencil, 5);
}

TASK_TEST(sorting_order_comes_before_distance_but_not_before_transparency)
{
    xr_description *description =
        describe(task, SCENE("", SOLID("a", 2) SOLID("b", 3) CLEAR("c", 5) CLEAR("d", 4)));
    description->objects.items[0]->sorting_order = 9;
    description->objects.items[3]->sorting_order = -9;
    ck_assert_str_eq(scene_order(draw(task, description)), "b a d c");
}

#define CUBE(name, x, z) "{'name': '" name "', 'mesh': 'cube', 'position': [" #x ", 0, " #z "]}, "

/* The point light's range ends before "edge". */
TASK_TEST(objects_and_their_lights_are_culled_by_bounds)
{
    xr_description *description = describe(task, SCENE("'lights': [{'position': [0, 0, 1], 'range': 2}], ",
                                                       CUBE("in", 0, 2) CUBE("edge", 2.4, 3)
                                                           CUBE("aside", 2.6, 4) CUBE("far", 0, 9.6)));
    ck_assert_str_eq(scene_order(draw(task, description)), "in in.1 edge edge.1 aside aside.1 far far.1");
    for (size_t i = 0; i < description->objects.count; i++) {
        description->objects.items[i]->is_culled = true;
    }
    ck_assert_str_eq(scene_order(draw(task, description)), "in in.1 edge");
}

/* The caster is 100 toward the light, far outside the view and before the cascades' near planes. */
TASK_TEST(a_culled_object_still_casts_its_shadow)
{
    xr_description *description =
        describe(task, SCENE("'ambient': [0, 0, 0], 'light': {'rotation': [0, 0, 0], 'shadows': 'hard', "
                             "'shadow_resolution': 128, 'shadow_cascades': 4}, ",
                             "{" SHEET(3) "}, {'mesh': 'quad', 'position': [-1.5, 1.5, -100]}"));
    description->objects.items[1]->is_culled = true;
    ck_assert_str_eq(scene_picture(draw(task, description)), ".WWW WWWW WWWW WWWW");
}

#define MIRROR(x)                                           \
    "{'mesh': 'quad', 'scale': [2, 4, 1], 'position': [" #x \
    ", 0, 8], 'material': {'shader': 'Standard', 'properties': {'_Metallic': 1, '_Glossiness': 1}}}, "

/* A green wall stands behind the camera. Only the left mirror is in the probe's box; the other shows the
 * ambient blue. */
TASK_TEST(a_probe_shows_the_scene_to_what_is_in_its_box)
{
    xr_description *description = describe(
        task,
        SCENE("'ambient': [0, 0, 1], 'light': {'intensity': 0}, ",
              MIRROR(-1) MIRROR(
                  1) "{'mesh': 'cube', 'scale': [50, 50, 1], 'position': [0, 0, -2], 'material': 'g'}"));
    XR_PUSH(task, description->probes,
            (xr_probe_desc){.position = {0, 0, 4}, {-5, -5, 0}, {0, 5, 9}, 0.3, 100, 1, XR_ALL_LAYERS});
    const drawn_scene *drawn = draw(task, description);
    ck_assert_str_eq(scene_picture(drawn), "GGBB GGBB GGBB GGBB");
    ck_assert_uint_eq(drawn->scene->resources.render_textures.count, 0);
}

/* Queue 2500 is still opaque: a sorting order may put it first, and within it near goes before far. */
TASK_TEST(the_last_opaque_queue_sorts_with_the_others)
{
#define LAST_OPAQUE(name, z) "{'name': '" name "', " SHEET(z) ", 'material': {'queue': 2500}}, "
    xr_description *description =
        describe(task, SCENE("", SOLID("a", 2) LAST_OPAQUE("far", 4) LAST_OPAQUE("near", 3)));
    description->objects.items[0]->sorting_order = 1;
    ck_assert_str_eq(scene_order(draw(task, description)), "near far a");
}

/* The object "in" lies in both boxes, "edge" only in the large one, and "out" in neither. */
TASK_TEST(the_more_important_probe_is_chosen_and_then_the_smaller)
{
    xr_description *description =
        describe(task, SCENE("", CUBE("in", 0, 2) CUBE("edge", 3, 2) CUBE("out", 9, 2)));
    xr_probe_desc probe = {.box_min = {-5, -5, -5},
                           .box_max = {5, 5, 5},
                           .near_plane = 1,
                           .far_plane = 2,
                           .intensity = 1,
                           .importance = _i};
    XR_PUSH(task, description->probes, probe);
    probe.box_max.x = 1;
    probe.importance = 0;
    XR_PUSH(task, description->probes, probe);
    const xr_object *objects = draw(task, description)->scene->objects.items;
    ck_assert(objects[0].reflections && objects[1].reflections && !objects[2].reflections);
    ck_assert((objects[0].reflections == objects[1].reflections) == (_i == 1));
}

const char suite_name[] = "pipeline/saved";

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_material_that_cannot_be_drawn_gets_a_stand_in);
    tcase_add_test(tests, running_out_of_memory_is_no_reason_for_a_stand_in);
    tcase_add_test(tests, a_disabled_pass_is_left_out);
    tcase_add_loop_test(tests, a_redraw_goes_by_light_mode, 0, XR_COUNT(light_modes));
    tcase_add_test(tests, the_renderers_masks_spare_its_redraws);
    tcase_add_test(tests, the_renderers_state_reaches_every_object);
    tcase_add_test(tests, sorting_order_comes_before_distance_but_not_before_transparency);
    tcase_add_test(tests, objects_and_their_lights_are_culled_by_bounds);
    tcase_add_test(tests, a_culled_object_still_casts_its_shadow);
    tcase_add_test(tests, a_probe_shows_the_scene_to_what_is_in_its_box);
    tcase_add_test(tests, the_last_opaque_queue_sorts_with_the_others);
    tcase_add_loop_test(tests, the_more_important_probe_is_chosen_and_then_the_smaller, 0, 2);
}
