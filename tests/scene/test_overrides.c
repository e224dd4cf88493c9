/* The changes that --set makes. */
#include <string.h>

#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

#define DOT(name, x, material) \
    "{'name': '" name "', 'mesh': 'quad', 'position': [" #x ", 0, 2], 'material': '" material "'}, "

/* Red, red, green from the second pass of twice.shader, and a global's blue. */
static const char row[] =
    "{'width': 4, 'height': 1, 'cameras': [{'orthographic_size': 0.5}], 'globals': {'_Unlisted': [0, 0, 1]}, "
    "'materials': {" PAINTS
    ", 'two': {'shader': 'twice.shader'}, 'probe': {'shader': 'probe.shader', 'passes': [1]}}, "
    "'objects': [" DOT("left", -1.5, "r") DOT("Cube.001", -0.5, "r") DOT("hero", 0.5, "two")
        DOT("last", 1.5, "probe") "]}";

static const struct {
    const char *overrides, *picture;
} changes[] = {
    {NULL, "RRGB"},
    {"r._Color=#ffff00", "YYGB"},
    {"r._Color=0, 1,1", "CCGB"},
    {"r._Color=[1, 0, 1]", "MMGB"},
    {"left._Color=#ffffff", "WRGB"},
    {"Cube.001._Color=#ffffff", "RWGB"},
    {"r._Color=#0000ff\nleft._Color=#ffffff", "WBGB"},
    {"left._Color=#ffffff\nr._Color=#0000ff", "BBGB"},
    {"Cube.001.ZTest=Never", "R.GB"},
    {"Cube.001.0.Stencil.Comp=Never", "R.GB"},
    {"r._MainTex=black", "..GB"},
    {"left._Color=1,1,1\nleft._MainTex={\"file\": \"tests/scene/files/corners.png\", \"filter\": \"point\", "
     "\"scale\": [0, 0], \"offset\": [0.75, 0.75]}",
     "GRGB"},
    {"_Unlisted=1,1,0", "RRGY"},
    {"last._Unlisted=1,0,1", "RRGM"},
    {"r.ZTest=Never", "..GB"},
    {"*.Cull=Front", "...."},
    {"hero.1.ZTest=Less", "RRRB"},
    {"two.second.Blend=One One", "RRYB"},
    {"hero.*.ColorMask=R", "RR.B"},
    {"hero.0.Stencil=Ref 3 Pass Replace\nhero.1.Stencil.Comp=Equal", "RRRB"},
    {"hero.0.Stencil={ Pass Replace }\nhero.Stencil.Ref=3\nhero.1.Stencil.Comp=Equal", "RRGB"},
};

START_TEST(an_override_changes_what_it_names)
{
    const drawn_scene drawn = draw_scene(row, changes[_i].overrides);
    ck_assert_str_eq(scene_picture(&drawn), changes[_i].picture);
    release_scene(&drawn);
}
END_TEST

/* A material that is written in place has its object's name, and must not hide the object's others. */
START_TEST(an_objects_name_reaches_all_its_materials)
{
    const drawn_scene drawn = draw_scene(
        "{'width': 2, 'height': 1, 'cameras': [{'orthographic_size': 0.5}], " PAINTED
        "'objects': [" DOT("other", -0.5, "r") "{'name': 'hero', 'mesh': 'quad', 'position': [0.5, 0, 2], "
                                               "'materials': ['r', {'queue': 1999}]}]}",
        "hero.ZTest=Never");
    ck_assert_str_eq(scene_picture(&drawn), "R.");
    release_scene(&drawn);
}
END_TEST

START_TEST(queues_can_be_set)
{
    const drawn_scene drawn = draw_scene(row, "hero.queue=1999\nr.queue=Transparent+1");
    ck_assert_str_eq(scene_order(&drawn), "hero hero.1 last.1 left Cube.001");
    release_scene(&drawn);
}
END_TEST

START_TEST(a_replacements_state_can_be_set)
{
    const drawn_scene drawn = draw_scene("{'width': 1, 'height': 1, 'cameras': [{'replacement': {'shader': "
                                         "'twice.shader'}}], 'objects': [{" SHEET(2) "}]}",
                                         "replacement.1.Blend=One One");
    ck_assert_str_eq(scene_picture(&drawn), "Y");
    release_scene(&drawn);
}
END_TEST

static const struct {
    const char *override, *id, *part;
    uint32_t column;
} mistakes[] = {
    {"hero", "bad-override", "TARGET=VALUE", 1},
    {"hero.queue=", "bad-override", "TARGET=VALUE", 1},
    {"heor.queue=1", "override-unmatched", "'hero'", 1},
    {"r._Colour=#ff0000", "override-unmatched", "'_Color'", 3},
    {"r.ZWrit=Off", "override-unmatched", "'ZWrite'", 3},
    {"hero.2.ZTest=Less", "override-unmatched", "no pass \"2\"", 6},
    {"g.ZTest=Less", "override-unmatched", "no camera", 3},
    {"replacement.ZTest=Less", "override-unmatched", "no camera", 13},
    {"_Color=#ff0000", "override-unmatched", "*._Color", 1},
    {"r.ZTest=Grater", "unknown-word", "Greater", 3},
    {"r.queue=soon", "unknown-queue", "Geometry+1", 9},
    {"r._Color=#ff00", "bad-color", "#rrggbb", 10},
    {"r._Color=255,128,0", "color-in-bytes", "\"#ff8000\" or [1, 0.502, 0]", 10},
    {"r.queue=1.5", "out-of-range", "whole number", 9},
    {"g._Color=#ffffff", "override-unmatched", "no camera", 3},
    {"g.queue=3000", "override-unmatched", "no camera", 9},
};

START_TEST(an_override_without_effect_is_refused)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert_ptr_null(load_scene(row, mistakes[_i].override, diagnostics));
    const xrast_diagnostic *entry = xrast_diagnostics_get(diagnostics, 0);
    ck_assert_msg(strcmp(entry->id, mistakes[_i].id) == 0 && strstr(entry->message, mistakes[_i].part),
                  "%s [%s]", entry->message, entry->id);
    ck_assert_str_eq(entry->source_line, mistakes[_i].override);
    ck_assert_uint_eq(entry->column, mistakes[_i].column);
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

const char suite_name[] = "scene/overrides";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_override_changes_what_it_names, 0, XR_COUNT(changes));
    tcase_add_test(tests, an_objects_name_reaches_all_its_materials);
    tcase_add_test(tests, queues_can_be_set);
    tcase_add_test(tests, a_replacements_state_can_be_set);
    tcase_add_loop_test(tests, an_override_without_effect_is_refused, 0, XR_COUNT(mistakes));
}
