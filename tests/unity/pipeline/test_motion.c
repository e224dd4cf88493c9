/* Keyframes, orbits and clips, on a row of four pixels. A frame depends on its time alone. */
#include <string.h>

#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

#define ROW(scene_keys, camera_keys, objects)                                                             \
    "{'width': 4, 'height': 1, " PAINTED scene_keys "'cameras': [{'orthographic_size': 0.5, " camera_keys \
    "}], 'objects': [" objects "]}"
#define DOT(keys) "{'mesh': 'quad', 'material': 'r', " keys "}, "
#define AT(x) "'position': [" #x ", 0, 2]"
#define SLIDE(ease) "'keyframes': [{'time': 0, " AT(-1.5) "}, {'time': 3, " AT(1.5) ", 'ease': '" ease "'}]"
#define COVER(material) "{" SHEET(2) ", 'material': " material "}"

/* In three seconds, its clips take a quad from one end of the row to the other. */
#define CLIP(keys) "{'mesh': 'slide.gltf', 'material': 'r', " AT(0) ", " keys "}, "

enum { FIRST_SECOND = -1, MOMENTS = 6 };

/* The pictures at each second from -1 to 4. */
static const scene_case motions[] = {
    {ROW("", "", DOT(SLIDE("linear"))), "R... R... .R.. ..R. ...R ...R"},
    {ROW("", "", DOT(SLIDE("step"))), "R... R... R... R... ...R ...R"},
    /* A third of the time is 7/27 of the way. */
    {ROW("", "",
         DOT("'keyframes': [{'time': 0, " AT(-6.5) "}, {'time': 3, " AT(20.5) ", 'ease': 'smooth'}]")),
     ".... .... ..R. .... .... ...."},
    {ROW("", "", "{'name': 'p', " SLIDE("linear") "}, " DOT("'parent': 'p', 'position': [1, 0, 0]")),
     ".R.. .R.. ..R. ...R .... ...."},
    /* Each part has its own keyframes, and two at one time make a jump. */
    {ROW("", "",
         DOT(AT(0) ", 'keyframes': [{'time': 0, 'scale': 0}, {'time': 2, 'scale': 4}, "
                   "{'time': 3, 'rotation': [0, 0, 0]}, {'time': 3, 'rotation': [0, 180, 0]}]")),
     ".... .... .RR. RRRR .... ...."},
    {ROW("", "'keyframes': [{'time': 0, 'position': [0, 0, 0]}, {'time': 3, 'position': [3, 0, 0]}]",
         DOT(AT(1.5))),
     "...R ...R ..R. .R.. R... R..."},
    /* Clockwise from above, so the camera goes to the left first. */
    {ROW("", "'position': [0, 0, -5], 'look_at': [0, 0, 0], 'orbit': {'seconds': 4}",
         "{'mesh': 'cube', 'material': 'r', 'position': [1.5, 0, 0.5]}"),
     "..R. ...R .R.. R... ..R. ...R"},
    {ROW("", "",
         DOT(AT(-1.5) ", 'keyframes': [{'time': 0, 'properties': {'_Color': '#00ff00'}}, {'time': 2, "
                      "'properties': {'_Color': [0, 0, 1]}}]") DOT(AT(1.5))),
     "G..R G..R ?..R B..R B..R B..R"},
    {ROW("'keyframes': [{'time': 1, 'globals': {'_Unlisted': 0}}, {'time': 2, 'globals': {'_Unlisted': "
         "1}}], ",
         "", COVER("{'shader': 'probe.shader', 'passes': ['Unlisted']}")),
     ".... .... .... RRRR RRRR RRRR"},
    {ROW("", "",
         COVER("{'shader': 'state', 'properties': {'_Shade': 0}, 'keyframes': [{'time': 0, 'properties': "
               "{'_ColorMask': 8}}, {'time': 2, 'ease': 'step', 'properties': {'_ColorMask': 4}}]}")),
     "RRRR RRRR RRRR GGGG GGGG GGGG"},
    {ROW("'ambient': [0, 0, 0], 'light': {'keyframes': [{'time': 0, 'rotation': [0, 0, 0]}, {'time': 4, "
         "'rotation': [0, 240, 0]}]}, ",
         "", COVER("{}")),
     "WWWW WWWW ???? .... .... ...."},
    {ROW("", "", CLIP("")), "..R. R... .R.. ..R. R... .R.."},
    {ROW("", "", CLIP("'animation': false, 'scale': 2")), ".RR. .RR. .RR. .RR. .RR. .RR."},
    {ROW("", "", CLIP("'animation': 'Left'")), ".R.. ...R ..R. .R.. ...R ..R."},
    {ROW("", "", CLIP("'animation': {'clip': 0, 'loop': false}")), "R... R... .R.. ..R. ...R ...R"},
    {ROW("", "",
         CLIP("'animation': {'speed': -1, 'start': 2, 'loop': false}") CLIP("'animation': {'speed': 0}")),
     "R..R R.R. RR.. R... R... R..."},
};

START_TEST(things_move_whatever_was_drawn_before)
{
    static const int shuffled[MOMENTS] = {3, 0, 5, 1, 4, 2};
    const drawn_scene drawn = draw_scene(motions[_i].text, NULL);
    char pictures[] = "0000 1111 2222 3333 4444 5555";
    for (size_t i = 0; i < MOMENTS; i++) {
        redraw_scene(&drawn, FIRST_SECOND + shuffled[i], XRAST_ALL_DRAWS);
        memcpy(pictures + 5 * shuffled[i], scene_picture(&drawn), 4);
    }
    ck_assert_str_eq(pictures, motions[_i].expected);
    release_scene(&drawn);
}
END_TEST

static const struct {
    const char *text;
    int32_t first, last;
} ranges[] = {
    {ROW("", "", DOT(AT(0))), 0, 0},
    {ROW("'frames': [5, 9], ", "", DOT(SLIDE("linear"))), 5, 9},
    {ROW("", "", DOT(SLIDE("linear"))), 0, 89},
    {ROW("'fps': 10, 'time': 1, ", "", DOT(SLIDE("linear"))), 0, 19},
    {ROW("", "'orbit': {'seconds': -2}", ""), 0, 59},
    {ROW("", "", CLIP("'animation': {'speed': 3}")), 0, 29},
};

START_TEST(the_frames_play_the_motion_once)
{
    xrast_scene *scene = load_scene(ranges[_i].text, NULL, NULL);
    ck_assert_ptr_nonnull(scene);
    ck_assert_int_eq(xrast_scene_describe(scene).first_frame, ranges[_i].first);
    ck_assert_int_eq(xrast_scene_describe(scene).last_frame, ranges[_i].last);
    xrast_scene_destroy(scene);
}
END_TEST

START_TEST(a_wrong_clip_lists_the_right_ones)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert_ptr_null(load_scene(ROW("", "", CLIP("'animation': 'Up'")), NULL, diagnostics));
    ck_assert_str_eq(xrast_diagnostics_get(diagnostics, 0)->message,
                     "slide.gltf has no clip named \"Up\"; it has \"Right\", \"Left\"");
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

/* The camera's target is read before it is drawn, so the frame before would show if it were kept. */
START_TEST(no_frame_sees_the_one_before)
{
    const drawn_scene drawn =
        draw_scene(ROW("", "'layers': 'Default'}, {'target': 'Late', 'background': '#00ff00', 'layers': []",
                       COVER("{'shader': 'unlit', 'properties': {'_MainTex': 'Late'}}")),
                   NULL);
    redraw_scene(&drawn, 0, XRAST_ALL_DRAWS);
    ck_assert_str_eq(scene_picture(&drawn), "....");
    release_scene(&drawn);
}
END_TEST

const char suite_name[] = "pipeline/motion";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, things_move_whatever_was_drawn_before, 0, XR_COUNT(motions));
    tcase_add_loop_test(tests, the_frames_play_the_motion_once, 0, XR_COUNT(ranges));
    tcase_add_test(tests, a_wrong_clip_lists_the_right_ones);
    tcase_add_test(tests, no_frame_sees_the_one_before);
}
