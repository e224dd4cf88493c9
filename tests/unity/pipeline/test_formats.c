/* What a camera makes for shaders to read is upright and right under each graphics API and format. */
#include <stdio.h>

#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

static const char *const formats[] = {
    "",
    "'samples': 4, ",
    "'hdr': true, 'color_space': 'linear', ",
    "'graphics_api': 'direct3d', ",
    "'graphics_api': 'direct3d', 'samples': 8, 'hdr': true, ",
    "'graphics_api': 'direct3d', 'depth_bits': 16, ",
};

enum { FORMATS = XR_COUNT(formats) };

/* Each text leaves out the scene's opening brace. */
#define SCENE(cameras, objects) SIZE PAINTED "'cameras': [" cameras "], 'objects': [" objects "]}"
#define EYE(keys) "{'fov': 90, 'near': 1, 'far': 4, " keys "}, "
#define OWN(file, passes) "{'shader': '" OWN_FILES file ".shader', 'passes': [" passes "]}"
#define PANE(passes) "{" SHEET(1.5) ", 'layer': 'Pane', 'material': " OWN("platform", passes) "}"

/* It fills the top left pixel. Most of the passes turn red to blue. */
#define DOT "{'mesh': 'quad', 'material': 'r', 'position': [-1.5, 1.5, 2]}, "
#define AT_TOP_LEFT(letter) letter "... .... .... ...."

#define HULL "{" SHEET(2) ", 'material': {'shader': '" OWN_FILES "hull.shader'}}"
#define NEARER_ALONE "{" SHEET(2) ", 'material': " OWN("hull", "0") "}"
#define TWO_SHEETS \
    "{" SHEET(2) ", 'material': 'r'}, {'mesh': 'quad', 'scale': 8, 'position': [0, 0, 3], 'material': 'g'}"

static const scene_case cases[] = {
    {SCENE(EYE(""), DOT), AT_TOP_LEFT("R")},
    {SCENE(EYE(""), DOT PANE("0, 'Grabbed'")), AT_TOP_LEFT("B")},
    {SCENE(EYE(""), DOT PANE("0, 'GrabbedAtScreen'")), AT_TOP_LEFT("B")},
    {SCENE(EYE(""), DOT PANE("'TwoAway'")), AT_TOP_LEFT("B")},
    {SCENE(EYE("'depth_texture': 'copy'"), DOT PANE("'TwoAway'")), AT_TOP_LEFT("B")},
    {SCENE(EYE("'viewport': [0.25, 0, 1, 1], 'depth_texture': 'prepass'"), DOT PANE("'TwoAway'")),
     ".B.. .... .... ...."},
    {SCENE(EYE(""), DOT PANE("'ByPixel'")), AT_TOP_LEFT("B")},
    {SCENE(EYE(""), DOT PANE("'Normal'")), AT_TOP_LEFT("B")},
    {SCENE(EYE("'target': {'name': '_Drawn'}, 'layers': 'Default'") EYE("'layers': 'Pane'"),
           DOT PANE("'Drawn'")),
     AT_TOP_LEFT("R")},
    {SCENE(EYE("'effects': " OWN("platform", "'Texel'")), DOT), AT_TOP_LEFT("B")},
    {SCENE(EYE("'effects': " OWN("platform", "'Unaware'")), DOT), AT_TOP_LEFT("B")},
    {SCENE(EYE("'effects': " OWN("platform", "'Aware'")), DOT), AT_TOP_LEFT("B")},
    {SCENE(EYE("'effects': " OWN("corners", "'Square'")), DOT), AT_TOP_LEFT("R")},
    {SCENE(EYE("'effects': " OWN("corners", "'Clip'")), DOT), AT_TOP_LEFT("R")},
    /* Priming leaves only the pass that lies on the depth which it drew. */
    {SCENE(EYE(""), HULL), "GGGG GGGG GGGG GGGG"},
    {SCENE(EYE("'depth_priming': true"), HULL), "RRRR RRRR RRRR RRRR"},
    /* With no red pass to cover it, the nearer one would show if the test let it through. */
    {SCENE(EYE(""), NEARER_ALONE), "GGGG GGGG GGGG GGGG"},
    {SCENE(EYE("'depth_priming': true"), NEARER_ALONE), ".... .... .... ...."},
    /* This plane passes through the red sheet, and cuts away its right half. */
    {SCENE(EYE("'clip_plane': {'point': [0, 0, 2], 'normal': [-0.2, 0, 1]}"), TWO_SHEETS),
     "RRGG RRGG RRGG RRGG"},
    {SCENE(EYE("'clip_plane': {'point': [0, 0, 2], 'normal': [0, -0.2, 1]}"), TWO_SHEETS),
     "GGGG GGGG RRRR RRRR"},
    {SCENE(EYE("'clip_plane': {'point': [0, 0, -2], 'normal': [0, 0, 1]}"), TWO_SHEETS),
     "RRRR RRRR RRRR RRRR"},
};

static drawn_scene draw_with(const char *keys, const char *rest)
{
    char text[4096];
    snprintf(text, sizeof text, "{%s%s", keys, rest);
    return draw_scene(text, NULL);
}

START_TEST(every_format_gives_the_same_picture)
{
    const drawn_scene drawn = draw_with(formats[_i % FORMATS], cases[_i / FORMATS].text);
    ck_assert_str_eq(scene_picture(&drawn), cases[_i / FORMATS].expected);
    release_scene(&drawn);
}
END_TEST

/* A red of 3.2 is drawn, and later divided by 4. Bytes have cut it to 1 by then. */
#define GLOW \
    "{'shader': '" OWN_FILES "corners.shader', 'passes': ['Glow'], 'properties': {'_Glow': [3.2, 0, 0]}}"
#define GLOW_INTO(target)                                                                        \
    SCENE(EYE("'target': {'name': '_Drawn'" target "}, 'layers': [], 'effects': " GLOW) EYE(""), \
          PANE("'DrawnQuarter'"))

static const struct {
    const char *keys, *text;
    uint32_t red;
} ranges[] = {
    {"", SCENE(EYE("'effects': [" GLOW ", " OWN("platform", "'Quarter'") "]"), ""), 64},
    {"'hdr': true, ", SCENE(EYE("'effects': [" GLOW ", " OWN("platform", "'Quarter'") "]"), ""), 204},
    {"'hdr': true, 'samples': 4, ", SCENE(EYE("'effects': [" GLOW ", " OWN("platform", "'Quarter'") "]"), ""),
     204},
    {"", GLOW_INTO(""), 64},
    {"", GLOW_INTO(", 'hdr': true"), 204},
};

START_TEST(half_floats_keep_what_is_above_one)
{
    const drawn_scene drawn = draw_with(ranges[_i].keys, ranges[_i].text);
    ck_assert_uint_eq(scene_color(&drawn, 1, 1) >> 24, ranges[_i].red);
    release_scene(&drawn);
}
END_TEST

/* The dot covers three of the top left pixel's four samples, and its centre. */
#define MOST_OF_A_DOT "{'mesh': 'quad', 'material': 'r', 'position': [-1.75, 1.5, 2]}, "

static const struct {
    const char *text;
    uint32_t blue;
} edges[] = {
    {SCENE(EYE(""), MOST_OF_A_DOT PANE("0, 'Grabbed'")), 191},
    {SCENE(EYE("'depth_texture': 'prepass'"), MOST_OF_A_DOT PANE("'TwoAway'")), 255},
    {SCENE(EYE("'depth_texture': 'copy'"), MOST_OF_A_DOT PANE("'TwoAway'")), 0},
};

START_TEST(a_grab_resolves_and_a_depth_copy_takes_the_farthest_sample)
{
    const drawn_scene drawn = draw_with(
        _i % 2 ? "'samples': 4, 'graphics_api': 'direct3d', " : "'samples': 4, ", edges[_i / 2].text);
    ck_assert_uint_eq(scene_color(&drawn, 0, 0) >> 8 & 255, edges[_i / 2].blue);
    release_scene(&drawn);
}
END_TEST

const char suite_name[] = "pipeline/formats";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_format_gives_the_same_picture, 0, XR_COUNT(cases) * FORMATS);
    tcase_add_loop_test(tests, half_floats_keep_what_is_above_one, 0, XR_COUNT(ranges));
    tcase_add_loop_test(tests, a_grab_resolves_and_a_depth_copy_takes_the_farthest_sample, 0,
                        2 * XR_COUNT(edges));
}
