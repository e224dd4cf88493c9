/* Lenses, clears, viewports, layers, replacement shaders, and what cameras make for shaders to read. */
#include <math.h>

#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

#define SCENE(cameras, objects) "{" SIZE PAINTED "'cameras': [" cameras "], 'objects': [" objects "]}"
#define FLAT(keys) "{" LENS ", " keys "}, "

/* A red pixel near the camera at the top left, and a green one far from it at the bottom right. */
#define DOTS                                                          \
    "{'mesh': 'quad', 'material': 'r', 'position': [-1.5, 1.5, 2]}, " \
    "{'mesh': 'quad', 'material': 'g', 'position': [1.5, -1.5, 8], 'layer': 'Far'}, "
#define CUBE_AT(x, y, z) "{'mesh': 'cube', 'material': 'r', 'position': [" #x ", " #y ", " #z "]}"
#define BACKDROP "{" SHEET(8.5) ", 'material': 'b', 'layer': 'Back'}"

static const scene_case views[] = {
    {SCENE(FLAT(""), DOTS), "R... .... .... ...G"},
    {SCENE(FLAT("'position': [-1, 1, 0]"), DOTS), ".... .R.. .... ...."},
    {SCENE(FLAT("'rotation': [0, 0, 90]"), DOTS), "...R .... .... G..."},
    {SCENE(FLAT("'rotation': [0, 90, 0]"), CUBE_AT(3, 1.5, 0.5)), ".R.. .... .... ...."},
    {SCENE(FLAT("'look_at': [5, 0, 0]"), CUBE_AT(3, 1.5, 0.5)), ".R.. .... .... ...."},
    /* Straight down, z is up in the picture. */
    {SCENE(FLAT("'rotation': [90, 0, 0]"), CUBE_AT(0.5, -3, 1.5)), "..R. .... .... ...."},
    {SCENE(FLAT("'look_at': [0, -1, 0]"), CUBE_AT(0.5, -3, 1.5)), "..R. .... .... ...."},
    {SCENE("{'orthographic_size': 2, 'near': 3}", DOTS), ".... .... .... ...G"},
    {SCENE("{'orthographic_size': 2, 'near': -1, 'far': 7}", DOTS), "R... .... .... ...."},
    {SCENE("{'fov': 90}", DOTS), "R... .... .... ...."},
    /* The field of view is vertical. */
    {"{'width': 8, 'height': 2, " PAINTED "'cameras': [{'fov': 90}], "
     "'objects': [{'material': 'r', " SHEET(2) "}]}",
     "...RR... ...RR..."},
    {SCENE(FLAT("'layers': ['Far']"), DOTS), ".... .... .... ...G"},
    {SCENE(FLAT("'layers': ['Default', 'Far']"), DOTS BACKDROP), "R... .... .... ...G"},
    {SCENE(FLAT("'layers': []"), DOTS), ".... .... .... ...."},
    /* From the bottom left, and with each edge rounded. */
    {SCENE(FLAT("'viewport': [0, 0, 0.5, 0.25], 'background': [1, 1, 0]"), ""), ".... .... .... YY.."},
    {SCENE(FLAT("'viewport': [0.35, 0.4, 0.3, 0.6], 'background': '#ffff00'"), ""), ".YY. .YY. .... ...."},
    {SCENE(FLAT("'viewport': [0.5, 0.5, 0.5, 0.5]"), BACKDROP), "..BB ..BB .... ...."},
    {SCENE(FLAT("'viewport': [0.25, 0, 1, 1]"), DOTS), ".R.. .... .... ...."},
    {SCENE(FLAT("'viewport': [0.5, 0.5, 0, 0], 'background': '#ffff00'"), DOTS), ".... .... .... ...."},
    /* A later camera clears nothing unless it says so. */
    {SCENE(FLAT("'layers': 'Default'") FLAT("'layers': 'Back'"), DOTS BACKDROP), "RBBB BBBB BBBB BBBB"},
    {SCENE(FLAT("'layers': 'Default'") FLAT("'layers': 'Back', 'clear': 'depth'"), DOTS BACKDROP),
     "BBBB BBBB BBBB BBBB"},
    {SCENE(FLAT("'layers': 'Default'") FLAT("'layers': 'Far', 'clear': 'depth'"), DOTS),
     "R... .... .... ...G"},
    {SCENE(FLAT("'layers': 'Default'") FLAT("'layers': 'Far', 'clear': 'color'"), DOTS),
     ".... .... .... ...G"},
    {"{" SIZE PAINTED "'sky': {'top': '#00ffff', 'horizon': '#00ffff', 'bottom': '#00ffff'}, "
     "'cameras': [" FLAT("'clear': 'sky'") "], 'objects': [" DOTS "]}",
     "RCCC CCCC CCCC CCCG"},
};

START_TEST(cameras_see_what_they_face)
{
    assert_scene_picture(views[_i]);
}
END_TEST

#define MARKER "{" SHEET(3) ", 'material': {'shader': 'unlit', 'state': 'Stencil { Ref 7 Pass Replace }'}}"

static const struct {
    const char *text;
    uint32_t color, depth, stencil;
} buffers[] = {
    {SCENE("{}", ""), 0x000000FF, XRAST_DEPTH_MAX, 0},
    {SCENE("{'clear': 'none'}", ""), 0, XRAST_DEPTH_MAX, 0},
    {SCENE("{'clear': 'depth', 'background': '#ffffff'}", ""), 0, XRAST_DEPTH_MAX, 0},
    {SCENE("{'background': '#10203040'}", ""), 0x10203040, XRAST_DEPTH_MAX, 0},
    {SCENE(FLAT("") FLAT("'layers': []"), MARKER), 0xFFFFFFFF, 0x400000, 7},
    {SCENE(FLAT("") FLAT("'layers': [], 'clear': 'depth'"), MARKER), 0xFFFFFFFF, XRAST_DEPTH_MAX, 0},
    {SCENE(FLAT("") FLAT("'layers': [], 'clear': 'color', 'viewport': [0.5, 0, 0.5, 1]"), MARKER), 0xFFFFFFFF,
     0x400000, 7},
};

START_TEST(clears_reach_the_right_buffers)
{
    const drawn_scene drawn = draw_scene(buffers[_i].text, NULL);
    /* What the target held before must not matter. */
    xrast_target_set_pixel(drawn.target, 1, 1,
                           (xrast_pixel){.color = {9, 9, 9, 9}, .depth = 9, .stencil = 9});
    redraw_scene(&drawn, 0, XRAST_ALL_DRAWS);
    ck_assert_uint_eq(scene_color(&drawn, 1, 1), buffers[_i].color);
    ck_assert_uint_eq(xrast_target_pixel(drawn.target, 1, 1).depth, buffers[_i].depth);
    ck_assert_uint_eq(xrast_target_pixel(drawn.target, 1, 1).stencil, buffers[_i].stencil);
    release_scene(&drawn);
}
END_TEST

/* 960x540, 60 degrees, and depth from 0.3 to 1000. The quad reaches 270 / (4 tan 30) = 116.9 pixels out. */
START_TEST(the_defaults_are_unitys)
{
    const drawn_scene drawn = draw_scene(
        "{" PAINTED "'cameras': [{}], 'objects': [{'mesh': 'quad', 'material': 'r', 'position': [0, 0, 2]}]}",
        NULL);
    ck_assert_int_eq(xrast_target_width(drawn.target), 960);
    ck_assert_int_eq(xrast_target_height(drawn.target), 540);
    ck_assert_uint_eq(scene_color(&drawn, 480 + 116, 270 + 116), 0xFF0000FF);
    ck_assert_uint_eq(scene_color(&drawn, 480 + 117, 270), 0x000000FF);
    ck_assert_uint_eq(scene_color(&drawn, 480, 270 + 117), 0x000000FF);
    ck_assert_double_eq_tol(xrast_target_pixel(drawn.target, 480, 270).depth,
                            XRAST_DEPTH_MAX * (1 / 0.3 - 1 / 2.0) / (1 / 0.3 - 1 / 1000.0), 3);
    release_scene(&drawn);
}
END_TEST

START_TEST(without_cameras_the_objects_are_framed)
{
    const drawn_scene drawn =
        draw_scene("{'width': 9, 'height': 9, " PAINTED "'objects': [{'mesh': 'sphere', "
                   "'material': 'r', 'scale': 500, 'position': [7000, 0, 0]}]}",
                   NULL);
    ck_assert_str_eq(scene_picture(&drawn), "......... ......... ...RRR... ..RRRRR.. ..RRRRR.. ..RRRRR.. "
                                            "...RRR... ......... .........");
    release_scene(&drawn);
}
END_TEST

#define COLUMN(x, material) \
    "{'mesh': 'quad', 'scale': [1, 4, 1], 'position': [" #x ", 0, 2], 'material': " material "}, "
#define COLUMNS                                                                                         \
    COLUMN(-1.5, "{'shader': 'unlit', 'tags': {'Kind': 'Tinted'}, 'properties': {'_Tint': [1, 0, 0]}}") \
    COLUMN(-0.5, "{'shader': 'unlit', 'tags': {'kind': 'Tinted'}}")                                     \
    COLUMN(0.5, "{'shader': 'twice.shader'}") COLUMN(1.5, "'g'")
#define REPLACED(globals, keys)                                                                              \
    "{'width': 4, 'height': 1, " PAINTED "'globals': {" globals "}, 'cameras': [{'orthographic_size': 0.5, " \
    "'background': '#0000ff', 'replacement': {'shader': 'replacement.shader', " keys                         \
    "}}], 'objects': [" COLUMNS "]}"

static const scene_case replacements[] = {
    {REPLACED("", "'tag': 'Kind'"), "R.YB"},
    {REPLACED("'_Tint': [0, 1, 1]", "'tag': 'Kind'"), "RCYB"},
    {REPLACED("'_Tint': [0, 1, 1]", "'tag': ''"), "RCCC"},
    {REPLACED("'_Tint': [0, 1, 1]", ""), "RCCC"},
    {REPLACED("", "'tag': 'Kind', 'state': 'Blend One One'"), "MBWB"},
};

START_TEST(a_replacement_goes_by_tag_and_keeps_the_materials_values)
{
    assert_scene_picture(replacements[_i]);
}
END_TEST

START_TEST(a_replacement_keeps_the_materials_queue)
{
    assert_scene_order(
        (scene_case){SCENE(FLAT("'replacement': {'shader': 'replacement.shader'}"),
                           "{'name': 'late', " SHEET(
                               4) ", 'material': {'shader': 'twice.shader'}}, "
                                  "{'name': 'far', " SHEET(3) ", 'material': 'r'}, {'name': 'near', " SHEET(
                                      2) ", 'material': 'r'}"),
                     "near far late"});
}
END_TEST

#define SCREEN(passes) "{'shader': 'screen.shader', 'passes': [" passes "]}"
#define PANE(passes) "{" SHEET(1.5) ", 'material': " SCREEN(passes) "}"
#define VEIL "{" SHEET(1.5) ", 'material': {'shader': 'unlit', 'queue': 3000, 'state': 'ZWrite Off'}}, "
#define HIDDEN_IN_BLUE "'layers': 'Far', 'material': 'b', 'state': 'ZTest Always'"

static const scene_case extras[] = {
    {SCENE(FLAT("'redraw': {'layers': 'Far', 'material': 'b', 'state': 'ZTest Greater'}"),
           DOTS "{" SHEET(5) ", 'material': 'g'}"),
     "RGGG GGGG GGGG GGGB"},
    {SCENE(FLAT("'redraw': {" HIDDEN_IN_BLUE "}"), DOTS VEIL), "WWWW WWWW WWWW WWWW"},
    {SCENE(FLAT("'redraw': {" HIDDEN_IN_BLUE ", 'after': 'transparent'}"), DOTS VEIL), "WWWW WWWW WWWW WWWB"},
    {SCENE(FLAT("'redraw': {" HIDDEN_IN_BLUE ", 'after': 'clear'}"), DOTS), "R... .... .... ...G"},
    {SCENE(FLAT("'redraw': {" HIDDEN_IN_BLUE ", 'queues': 'transparent'}"), DOTS), "R... .... .... ...G"},
    {SCENE(FLAT("'effects': " SCREEN("'Invert'")), DOTS), "CWWW WWWW WWWW WWWM"},
    {SCENE(FLAT("'effects': [" SCREEN("'Invert'") ", " SCREEN("'Invert'") "]"), DOTS), "R... .... .... ...G"},
    {SCENE(FLAT(""), DOTS PANE("1, 'Mirror'")), "...R .... .... G..."},
    {SCENE(FLAT(""), DOTS PANE("'Opaque'")), "B... .... .... ...R"},
    {SCENE(FLAT(""), DOTS PANE("'Near'")), "W... .... .... ...."},
    {SCENE(FLAT("'depth_texture': 'copy'"), DOTS PANE("'Near'")), "W... .... .... ...."},
    {SCENE(FLAT("'depth_texture': 'none'"), DOTS PANE("'Near'")), ".... .... .... ...."},
    {SCENE(
         FLAT("'target': {'name': 'Feed', 'width': 4, 'height': 4}, 'layers': ['Default', 'Far']")
             FLAT("'layers': 'Monitor', 'rotation': [0, 0, 90]"),
         DOTS "{" SHEET(
             5) ", 'layer': 'Monitor', 'material': {'shader': 'unlit', 'properties': {'_MainTex': 'Feed'}}}"),
     "...R .... .... G..."},
};

START_TEST(cameras_redraw_and_share_what_they_drew)
{
    assert_scene_picture(extras[_i]);
}
END_TEST

START_TEST(a_wrong_request_to_draw_is_refused)
{
    const drawn_scene drawn = draw_scene(SCENE(FLAT(""), DOTS), NULL);
    xrast_target *other = xrast_target_create(4, 5, NULL);
    const xrast_render_desc too_far = {.last_draw = 3};
    const xrast_render_desc never = {.time = INFINITY};
    ck_assert(!xrast_scene_render(drawn.scene, drawn.context, other, NULL, drawn.diagnostics));
    ck_assert(!xrast_scene_render(drawn.scene, drawn.context, drawn.target, &too_far, drawn.diagnostics));
    ck_assert(!xrast_scene_render(drawn.scene, drawn.context, drawn.target, &never, drawn.diagnostics));
    ck_assert_str_eq(xrast_diagnostics_get(drawn.diagnostics, 0)->id, "target-size");
    ck_assert_str_eq(xrast_diagnostics_get(drawn.diagnostics, 1)->id, "no-such-draw");
    ck_assert_str_eq(xrast_diagnostics_get(drawn.diagnostics, 2)->id, "out-of-range");
    xrast_target_destroy(other);
    release_scene(&drawn);
}
END_TEST

const char suite_name[] = "pipeline/cameras";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, cameras_see_what_they_face, 0, XR_COUNT(views));
    tcase_add_loop_test(tests, clears_reach_the_right_buffers, 0, XR_COUNT(buffers));
    tcase_add_test(tests, the_defaults_are_unitys);
    tcase_add_test(tests, without_cameras_the_objects_are_framed);
    tcase_add_loop_test(tests, a_replacement_goes_by_tag_and_keeps_the_materials_values, 0,
                        XR_COUNT(replacements));
    tcase_add_test(tests, a_replacement_keeps_the_materials_queue);
    tcase_add_loop_test(tests, cameras_redraw_and_share_what_they_drew, 0, XR_COUNT(extras));
    tcase_add_test(tests, a_wrong_request_to_draw_is_refused);
}
