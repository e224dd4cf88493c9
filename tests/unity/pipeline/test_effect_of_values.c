/* Whatever a scene or an edit gives must have its effect, or else be spoken of. */
#include <string.h>

#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"
#include "unity/pipeline/scene.h"

#define WITH(material) "{" STAGE "'objects': [{'name': 'o', " SHEET(2) ", 'material': {" material "}}]}"
#define UNLIT(properties) WITH("'shader': 'unlit', 'properties': {" properties "}")
#define PROBE(keys, material) \
    "{" STAGE keys "'objects': [{" SHEET(2) ", 'material': {'shader': 'probe.shader', " material "}}]}"
#define CORNERS "'shader': '" OWN_FILES "corners.shader'"

/* An id of NULL means that nothing is said, and a hint of NULL that no name is suggested. */
static const struct {
    const char *text, *edits, *id, *hint;
} remarks[] = {
    {UNLIT("'_ZTest': 'Greater'"), NULL, "unused-property", NULL},
    {UNLIT("'_Colour': [1, 0, 0]"), NULL, "unused-property", "'_Color'"},
    {UNLIT("'_Colro': [1, 0, 0]"), NULL, "unused-property", "'_Color'"},
    {UNLIT("'color': [1, 0, 0]"), NULL, "unused-property", "'_Color'"},
    {UNLIT("'_Color2': [1, 0, 0]"), NULL, "unused-property", NULL},
    {UNLIT("'_MaskTex': 'white'"), NULL, "unused-property", NULL},
    {PROBE("", "'passes': ['Time'], 'properties': {'_Listed': [1, 0, 0]}"), NULL, "unused-property", NULL},
    {PROBE("'globals': {'_Unlistd': 1}, ", "'passes': ['Unlisted']"), NULL, "unused-global", "'_Unlisted'"},
    {PROBE("'globals': {'_Listed': 1}, ", "'passes': ['Listed']"), NULL, "unused-global", NULL},
    {PROBE("", "'passes': ['Keyword'], 'keywords': ['BRIGHT']"), NULL, NULL, NULL},
    {PROBE("", "'passes': ['Keyword'], 'keywords': ['BRIGHTER']"), NULL, "unused-keyword", NULL},
    {PROBE("'keywords': ['BRIGHT'], ", "'passes': ['Time']"), NULL, "unused-keyword", NULL},
    /* A material that is kept for later, and one whose value each object replaces. */
    {"{" STAGE PAINTED "'objects': [{" SHEET(2) ", 'material': 'r', 'properties': {'_Color': [0, 1, 1]}}]}",
     NULL, NULL, NULL},
    /* One of the object's materials reads it. */
    {"{" STAGE PAINTED
     "'objects': [{" SHEET(2) ", 'materials': ['r', {'shader': 'state'}], 'properties': {'_ZTest': 8}}]}",
     NULL, NULL, NULL},
    {UNLIT("'_Color': [255, 128, 0]"), NULL, "color-in-bytes", NULL},
    {UNLIT(""), "o._Color=255,128,0", "color-in-bytes", NULL},
    {WITH(CORNERS ", 'passes': ['Glow'], 'properties': {'_Glow': [255, 128, 0]}"), NULL, NULL, NULL},
    {"{" STAGE PAINTED "'objects': [{" SHEET(2) ", 'material': 'r'}]}", "g._Color=#ffffff",
     "override-unmatched", NULL},
    {"{" STAGE PAINTED "'objects': [{" SHEET(2) ", 'material': 'r'}]}", "g.queue=2001", "override-unmatched",
     NULL},
    {"{" STAGE PAINTED "'objects': [{" SHEET(2) ", 'material': 'r'}]}", "g.ZTest=Never", "override-unmatched",
     NULL},
};

START_TEST(what_has_no_effect_is_spoken_of)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_scene_destroy(load_scene(remarks[_i].text, remarks[_i].edits, diagnostics));
    ck_assert_uint_eq(xrast_diagnostics_count(diagnostics), remarks[_i].id != NULL);
    if (remarks[_i].id) {
        const xrast_diagnostic *said = xrast_diagnostics_get(diagnostics, 0);
        const char *hint = strstr(said->message, "did you mean");
        ck_assert_str_eq(said->id, remarks[_i].id);
        ck_assert_msg(remarks[_i].hint ? hint && strstr(hint, remarks[_i].hint) : !hint, "%s", said->message);
    }
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

#define REDRAWN(object, redraw)                                                                 \
    "{" SIZE PAINTED "'objects': [{'name': 'o', " SHEET(2) ", " object "}], 'cameras': [{" LENS \
                                                           ", 'redraw': {" redraw "}}]}"
#define TWICE "'material': {'shader': 'twice.shader'}"
#define LATE_BLUE "'material': {'shader': 'unlit', 'queue': 3000, 'properties': {'_Color': [0, 0, 1]}}"

static const struct {
    const char *text, *edits;
    uint32_t color;
} colors[] = {
    /* A redraw is URP's Render Objects: one pass of its material, the opaque queues, and the object's values.
     */
    {REDRAWN("'material': 'b'", TWICE), NULL, 0xFF0000FF},
    {REDRAWN("'material': 'b'", TWICE ", 'pass': 'second'"), NULL, 0x00FF00FF},
    {REDRAWN(LATE_BLUE, "'material': 'r', 'after': 'transparent'"), NULL, 0x0000FFFF},
    {REDRAWN(LATE_BLUE, "'material': 'r', 'after': 'transparent', 'queues': 'transparent'"), NULL,
     0xFF0000FF},
    {REDRAWN(TWICE ", 'properties': {'_Color': [0, 1, 1]}", "'material': 'r'"), NULL, 0x00FFFFFF},
    {REDRAWN(TWICE ", 'properties': {'_Color': [0, 1, 1]}", "'material': 'r'"), "o._Color=#ffff00",
     0xFFFF00FF},
    {REDRAWN("'material': 'b'", "'material': 'r'"), "o._Color=#ffff00", 0xFF0000FF},
    /* An object's name reaches its named materials as well as one that is written in place. */
    {"{" STAGE PAINTED "'objects': [{'name': 'o', " SHEET(2) ", 'materials': ['r', {'shader': 'unlit'}]}]}",
     "o.ZTest=Never", 0x000000FF},
    /* [HDR] leaves 0.2 as it is, which is encoded as 0.4845; with [Gamma] it comes back as it was. */
    {"{'color_space': 'linear', " STAGE "'objects': [{'mesh': 'quad', 'scale': 2, 'material': {" CORNERS
     ", 'passes': ['Glow'], 'state': 'Cull Off'}}]}",
     NULL, 0x7C3300FF},
};

START_TEST(what_is_given_reaches_the_picture)
{
    const drawn_scene drawn = draw_scene(colors[_i].text, colors[_i].edits);
    ck_assert_uint_eq(scene_color(&drawn, 1, 2), colors[_i].color);
    ck_assert_uint_eq(xrast_diagnostics_count(drawn.diagnostics), 0);
    release_scene(&drawn);
}
END_TEST

#define EFFECT(pass)                                                                         \
    "{" SIZE PAINTED                                                                         \
    "'objects': [{'mesh': 'quad', 'position': [1.5, 1.5, 2], 'material': 'r'}], 'cameras': " \
    "[{" LENS ", 'effects': {" CORNERS ", 'passes': ['" pass "']}}]}"

static const scene_case effects[] = {
    {EFFECT("Square"), "...R .... .... ...."},
    {EFFECT("Clip"), "...R .... .... ...."},
};

START_TEST(an_effect_gets_the_corners_that_it_expects)
{
    assert_scene_picture(effects[_i]);
}
END_TEST

START_TEST(the_engine_gives_the_depth_test_of_a_user_interface)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_scene *scene =
        load_scene(WITH("'shader': 'unlit', 'state': 'ZTest [unity_GUIZTestMode]'"), NULL, diagnostics);
    const xr_draw_item *item = scene->cameras.items->render_passes.items[0]->items.items;
    ck_assert_int_eq(item->passes->shadings->state.depth.compare, XRAST_COMPARE_LEQUAL);
    ck_assert_uint_eq(xrast_diagnostics_count(diagnostics), 0);
    xrast_scene_destroy(scene);
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

const char suite_name[] = "pipeline/effect of values";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_has_no_effect_is_spoken_of, 0, XR_COUNT(remarks));
    tcase_add_loop_test(tests, what_is_given_reaches_the_picture, 0, XR_COUNT(colors));
    tcase_add_loop_test(tests, an_effect_gets_the_corners_that_it_expects, 0, XR_COUNT(effects));
    tcase_add_test(tests, the_engine_gives_the_depth_test_of_a_user_interface);
}
