/* Changing a loaded scene, frames as data, and the calls' answers to mistakes. */
#include "support/in_task.h"
#include "support/scenes.h"
#include "support/suite.h"
#include "unity/pipeline/frame.h"

/* Two red pixels in the top row, the second a child of the first. */
#define DOTS                                                                                   \
    "{" STAGE PAINTED                                                                          \
    "'objects': [{'name': 'a', 'mesh': 'quad', 'material': 'r', 'position': [-1.5, 1.5, 2]}, " \
    "{'name': 'b', 'parent': 'a', 'mesh': 'quad', 'material': 'r', 'position': [1, 0, 0]}]}"
#define SHEET_OF(material) "{" STAGE "'objects': [{'name': 'o', " SHEET(2) ", 'material': {" material "}}]}"
#define SLIDING                                                                                  \
    "{" STAGE PAINTED "'objects': [{'name': 'a', 'mesh': 'quad', 'material': 'r', 'keyframes': " \
    "[{'time': 0, 'position': [-1.5, 1.5, 2]}, {'time': 3, 'position': [1.5, 1.5, 2]}]}]}"

static const char *next_picture(const drawn_scene *drawn)
{
    ck_assert(xrast_scene_render(drawn->scene, drawn->context, drawn->target, &(xrast_render_desc){.time = 1},
                                 drawn->diagnostics));
    return scene_picture(drawn);
}

static bool set(const drawn_scene *drawn, const char *owner, const char *name, const char *text)
{
    return xrast_scene_set_property(drawn->scene, owner, &(xrast_property){.name = name, .text = text},
                                    drawn->diagnostics);
}

static const char *last_id(const drawn_scene *drawn)
{
    return xrast_diagnostics_get(drawn->diagnostics, xrast_diagnostics_count(drawn->diagnostics) - 1)->id;
}

START_TEST(an_object_moves_with_its_children)
{
    const drawn_scene drawn = draw_scene(DOTS, NULL);
    ck_assert(xrast_scene_move_object(
        drawn.scene, "a", &(xrast_transform){.position = {0.5, -0.5, 2}, .rotation = {0, 0, 90}}, NULL));
    ck_assert_str_eq(next_picture(&drawn), ".... ..R. ..R. ....");
    ck_assert(xrast_scene_move_camera(drawn.scene, 0, &(xrast_transform){.position = {1, 1, 0}}, NULL));
    ck_assert_str_eq(next_picture(&drawn), ".... .... .R.. .R..");
    release_scene(&drawn);
}
END_TEST

START_TEST(a_move_ends_the_keyframes)
{
    const drawn_scene drawn = draw_scene(SLIDING, NULL);
    ck_assert_str_eq(next_picture(&drawn), ".R.. .... .... ....");
    ck_assert(
        xrast_scene_move_object(drawn.scene, "a", &(xrast_transform){.position = {1.5, -1.5, 2}}, NULL));
    ck_assert_str_eq(next_picture(&drawn), ".... .... .... ...R");
    release_scene(&drawn);
}
END_TEST

START_TEST(a_moved_object_keeps_its_fit)
{
    const drawn_scene drawn = draw_scene(
        "{" STAGE PAINTED "'objects': [{'name': 'a', 'mesh': 'quad', 'material': 'r', 'fit': 2}]}", NULL);
    ck_assert(xrast_scene_move_object(drawn.scene, "a", &(xrast_transform){.position = {1, -1, 2}}, NULL));
    ck_assert_str_eq(next_picture(&drawn), ".... .... ..RR ..RR");
    release_scene(&drawn);
}
END_TEST

static const xrast_scene_desc bad_options[] = {{.width = -1},
                                               {.height = XRAST_MAX_SIDE + 1},
                                               {.samples = 3},
                                               {.graphics_api = XRAST_GRAPHICS_DIRECT3D + 1}};

START_TEST(options_out_of_range_are_refused)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert_ptr_null(xrast_scene_load_text("empty.json", "{}", 2, &bad_options[_i], diagnostics));
    ck_assert_ptr_nonnull(xrast_diagnostics_find(diagnostics, "out-of-range"));
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

START_TEST(a_light_turns)
{
    const drawn_scene drawn = draw_scene(SHEET_OF(""), NULL);
    ck_assert(xrast_scene_move_light(drawn.scene, 0, &(xrast_transform){.rotation = {0, 180, 0}}, NULL));
    next_picture(&drawn);
    ck_assert_uint_eq(scene_color(&drawn, 1, 1), 0x333333FF);
    release_scene(&drawn);
}
END_TEST

START_TEST(a_property_changes_for_a_material_or_one_object)
{
    const drawn_scene drawn = draw_scene(DOTS, NULL);
    ck_assert(set(&drawn, "r", "_Color", "0,1,0"));
    ck_assert(!drawn.scene->plan_is_stale);
    ck_assert_str_eq(next_picture(&drawn), "GG.. .... .... ....");
    ck_assert(set(&drawn, "b", "_Color", "#0000ff"));
    ck_assert_str_eq(next_picture(&drawn), "GB.. .... .... ....");
    ck_assert(set(&drawn, "b", "_Color", "#ffffff"));
    ck_assert(!drawn.scene->plan_is_stale);
    ck_assert(set(&drawn, "a", "_MainTex", "black"));
    ck_assert_str_eq(next_picture(&drawn), ".W.. .... .... ....");
    release_scene(&drawn);
}
END_TEST

START_TEST(a_property_may_drive_render_state)
{
    const drawn_scene drawn =
        draw_scene(SHEET_OF("'shader': 'state', 'properties': {'_Shade': 0, '_ColorMask': 8}"), NULL);
    ck_assert(set(&drawn, "o", "_ColorMask", "4"));
    ck_assert_str_eq(next_picture(&drawn), "GGGG GGGG GGGG GGGG");
    ck_assert(set(&drawn, "o", "_ZTest", "Sideways"));
    ck_assert(!xrast_scene_render(drawn.scene, drawn.context, drawn.target, NULL, NULL));
    ck_assert(set(&drawn, "o", "_ZTest", "Never"));
    ck_assert_str_eq(next_picture(&drawn), ".... .... .... ....");
    release_scene(&drawn);
}
END_TEST

START_TEST(a_global_and_a_texture_change)
{
    const drawn_scene drawn = draw_scene(SHEET_OF("'shader': 'probe.shader', 'passes': ['Sample']"), NULL);
    ck_assert(set(&drawn, NULL, "_Unlisted", "0.75,0.75,0,0"));
    ck_assert(set(&drawn, "o", "_Picture", "tests/scene/files/corners.png"));
    ck_assert_str_eq(next_picture(&drawn), "GGGG GGGG GGGG GGGG");
    for (int again = 0; again < 2; again++) {
        ck_assert(!set(&drawn, "o", "_Picture", "tests/scene/files/halves.obj"));
    }
    ck_assert(set(&drawn, NULL, "_Unlisted", "0.25,0.25,0,0"));
    ck_assert_str_eq(next_picture(&drawn), "BBBB BBBB BBBB BBBB");
    release_scene(&drawn);
}
END_TEST

static const struct {
    const char *owner, *name, *text, *id;
} refused[] = {
    {"nobody", "_Color", "0,1,0", "override-unmatched"},
    {"r", "_Colour", "0,1,0", "unknown-property"},
    {NULL, "_Fade", "1", "unknown-property"},
    {"r", "_Color", "0,255,0", "color-in-bytes"},
    {"a", "_MainTex", "absent.png", "cannot-read"},
};

START_TEST(a_refused_change_changes_nothing)
{
    const drawn_scene drawn = draw_scene(DOTS, NULL);
    ck_assert(!set(&drawn, refused[_i].owner, refused[_i].name, refused[_i].text));
    ck_assert_str_eq(last_id(&drawn), refused[_i].id);
    ck_assert_str_eq(next_picture(&drawn), "RR.. .... .... ....");
    release_scene(&drawn);
}
END_TEST

START_TEST(what_is_not_there_cannot_move)
{
    const drawn_scene drawn = draw_scene(DOTS, NULL);
    const xrast_transform origin = {.scale = {1, 1, 1}};
    ck_assert(!xrast_scene_move_object(drawn.scene, "r", &origin, drawn.diagnostics));
    ck_assert_str_eq(last_id(&drawn), "unknown-object");
    ck_assert(!xrast_scene_move_camera(drawn.scene, 1, &origin, NULL));
    ck_assert(!xrast_scene_move_light(drawn.scene, 1, &origin, NULL));
    release_scene(&drawn);
}
END_TEST

START_TEST(the_null_of_a_failed_call_is_an_error)
{
    const drawn_scene drawn = draw_scene(DOTS, NULL);
    ck_assert(!xrast_scene_render(NULL, drawn.context, drawn.target, NULL, drawn.diagnostics));
    ck_assert_str_eq(last_id(&drawn), "null-argument");
    ck_assert(!xrast_scene_render(drawn.scene, NULL, drawn.target, NULL, NULL));
    ck_assert(!xrast_scene_render(drawn.scene, drawn.context, NULL, NULL, NULL));
    ck_assert(!xrast_scene_load(NULL, NULL, NULL) && !xrast_scene_build(NULL, NULL, NULL));
    ck_assert(!xrast_scene_move_camera(NULL, 0, &(xrast_transform){.look_at = NULL}, NULL));
    ck_assert(!xrast_scene_set_property(NULL, NULL, &(xrast_property){.name = "_A", .text = "1"}, NULL));
    ck_assert_int_eq(xrast_scene_describe(NULL).width, 0);
    ck_assert_uint_eq(xrast_render_desc_default(NULL).last_draw, XRAST_ALL_DRAWS);
    ck_assert_uint_eq(xrast_scene_draw_count(NULL) + xrast_scene_get_draw(NULL, 1).number, 0);
    release_scene(&drawn);
}
END_TEST

static const char *run(xr_task *task, const drawn_scene *drawn, const xr_frame *frame,
                       const xr_command *commands)
{
    xr_runner_run(task, xr_runner_create(task, frame, drawn->context, drawn->target), commands,
                  frame->commands.count, NULL);
    return scene_picture(drawn);
}

TASK_TEST(frames_of_two_times_and_an_edited_copy_stand_side_by_side)
{
    const drawn_scene drawn = draw_scene(SLIDING, NULL);
    const xr_frame *early = xr_frame_build(task, drawn.scene, 0);
    const xr_frame *late = xr_frame_build(task, drawn.scene, 3);
    xr_command *edited = xr_copy(task, early->commands.items, early->commands.count * sizeof *edited);
    xrast_state state = *edited[early->draws.items[0]].draw.state;
    state.cull = XRAST_CULL_FRONT;
    edited[early->draws.items[0]].draw.state = &state;
    ck_assert_str_eq(run(task, &drawn, early, edited), ".... .... .... ....");
    ck_assert_str_eq(run(task, &drawn, late, late->commands.items), "...R .... .... ....");
    ck_assert_str_eq(run(task, &drawn, early, early->commands.items), "R... .... .... ....");
    release_scene(&drawn);
}

START_TEST(a_variant_leaves_its_original_alone)
{
    const drawn_scene drawn = draw_scene(DOTS, "a._Color=#ffff00");
    drawn_scene varied = drawn;
    varied.scene = xr_scene_variant(drawn.scene, (const char *[]){"r._Color=#00ffff", "a.ColorMask=G"}, 2,
                                    XRAST_GRAPHICS_DEFAULT, NULL);
    ck_assert_str_eq(next_picture(&varied), "GC.. .... .... ....");
    xrast_scene_destroy(varied.scene);
    ck_assert_str_eq(next_picture(&drawn), "YR.. .... .... ....");
    ck_assert_ptr_null(
        xr_scene_variant(drawn.scene, (const char *[]){"g.ZWrite=Off"}, 1, XRAST_GRAPHICS_DEFAULT, NULL));
    release_scene(&drawn);
}
END_TEST

/* The first camera never clears its colours, and the second shows its target. */
START_TEST(a_cameras_target_keeps_nothing_from_the_last_frame)
{
    const drawn_scene drawn = draw_scene(
        "{" SIZE PAINTED "'cameras': [{" LENS
        ", 'clear': 'depth', 'layers': 'Default', 'target': {'name': '_Drawn'}}, "
        "{" LENS ", 'layers': 'Pane'}], 'objects': [{'name': 'a', 'mesh': 'quad', 'material': 'r', "
        "'position': [-1.5, 1.5, 2]}, "
        "{" SHEET(
            2) ", 'layer': 'Pane', 'material': {'shader': 'unlit', 'properties': {'_MainTex': '_Drawn'}}}]}",
        NULL);
    ck_assert_str_eq(scene_picture(&drawn), "R... .... .... ....");
    ck_assert(
        xrast_scene_move_object(drawn.scene, "a", &(xrast_transform){.position = {1.5, -1.5, 2}}, NULL));
    ck_assert_str_eq(next_picture(&drawn), ".... .... .... ...R");
    release_scene(&drawn);
}
END_TEST

START_TEST(a_wireframe_camera_still_fills_its_sky)
{
    const drawn_scene drawn =
        draw_scene("{" SIZE "'cameras': [{" LENS
                   ", 'clear': 'sky', 'wireframe': true}], 'objects': [{'name': 'quad', " SHEET(2) "}]}",
                   NULL);
    ck_assert_str_eq(scene_order(&drawn), "quad sky");
    ck_assert_int_eq(xr_command_state(xr_frame_draw(drawn.scene->frame, 1)).fill, XRAST_FILL_WIREFRAME);
    ck_assert_int_eq(xr_command_state(xr_frame_draw(drawn.scene->frame, 2)).fill, XRAST_FILL_SOLID);
    release_scene(&drawn);
}
END_TEST

START_TEST(a_target_of_other_formats_is_refused)
{
    const drawn_scene drawn = draw_scene(DOTS, NULL);
    xrast_target_desc desc = xrast_target_describe(drawn.target);
    desc.samples = 4;
    xrast_target *target = xrast_target_create_from(&desc, NULL);
    ck_assert(!xrast_scene_render(drawn.scene, drawn.context, target, NULL, drawn.diagnostics));
    ck_assert_str_eq(last_id(&drawn), "target-format");
    xrast_target_destroy(target);
    release_scene(&drawn);
}
END_TEST

const char suite_name[] = "pipeline/changes";

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_object_moves_with_its_children);
    tcase_add_test(tests, a_move_ends_the_keyframes);
    tcase_add_test(tests, a_moved_object_keeps_its_fit);
    tcase_add_loop_test(tests, options_out_of_range_are_refused, 0, XR_COUNT(bad_options));
    tcase_add_test(tests, a_light_turns);
    tcase_add_test(tests, a_property_changes_for_a_material_or_one_object);
    tcase_add_test(tests, a_property_may_drive_render_state);
    tcase_add_test(tests, a_global_and_a_texture_change);
    tcase_add_loop_test(tests, a_refused_change_changes_nothing, 0, XR_COUNT(refused));
    tcase_add_test(tests, what_is_not_there_cannot_move);
    tcase_add_test(tests, the_null_of_a_failed_call_is_an_error);
    tcase_add_test(tests, frames_of_two_times_and_an_edited_copy_stand_side_by_side);
    tcase_add_test(tests, a_variant_leaves_its_original_alone);
    tcase_add_test(tests, a_cameras_target_keeps_nothing_from_the_last_frame);
    tcase_add_test(tests, a_wireframe_camera_still_fills_its_sky);
    tcase_add_test(tests, a_target_of_other_formats_is_refused);
}
