/* A wrong scene is refused at the right place, with the nearest word. In a text, ^ marks that place. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

typedef struct mistake {
    const char *text, *id, *part;
} mistake;

static void assert_reported(mistake given, xrast_severity severity)
{
    const char *mark = strchr(given.text, '^');
    ck_assert_ptr_nonnull(mark);
    const int offset = (int)(mark - given.text);
    char text[1024];
    snprintf(text, sizeof text, "// The first line.\n%.*s%s", offset, given.text, mark + 1);
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_scene *scene = load_scene(text, NULL, diagnostics);
    ck_assert_uint_eq(xrast_diagnostics_count(diagnostics), 1);
    const xrast_diagnostic *entry = xrast_diagnostics_get(diagnostics, 0);
    ck_assert_msg(strcmp(entry->id, given.id) == 0 && strstr(entry->message, given.part), "%s [%s]",
                  entry->message, entry->id);
    ck_assert_int_eq(entry->severity, severity);
    ck_assert_int_eq(scene == NULL, severity == XRAST_SEVERITY_ERROR);
    ck_assert_str_eq(entry->file, "tests/scene/files/input.json");
    ck_assert_uint_eq(entry->line, 2);
    ck_assert_int_eq(entry->column, offset + 1);
    xrast_scene_destroy(scene);
    xrast_diagnostics_destroy(diagnostics);
}

#define CAMERA(keys) "{'cameras': [{" keys "}]}"
#define OBJECT(keys) "{'materials': {'stone': {}}, 'objects': [{'name': 'wall', " keys "}]}"
#define CUBE(keys) OBJECT("'mesh': 'cube', " keys)
#define MATERIAL(keys) CUBE("'material': {" keys "}")
#define PROPERTY(member) MATERIAL("'properties': {" member "}")
#define MESH(keys) "{'meshes': {'m': {" keys "}}}"
#define TRIANGLE "'positions': [[0, 0, 0], [0, 1, 0], [1, 0, 0]], "

static const mistake errors[] = {
    {"^[]", "wrong-type", "a scene must be an object"},
    {"{^'widht': 4}", "unknown-key", "\"width\""},
    {"{'version': ^2, 'novelty': 1}", "unknown-version", "version 2"},
    {"{'width': ^0}", "out-of-range", "1 to 16384"},
    {"{'height': ^16385}", "out-of-range", "1 to 16384"},
    {"{'width': ^1.5}", "out-of-range", "whole number"},
    {"{'width': ^'64'}", "wrong-type", "remove the quotes"},
    {"{'fps': ^0}", "out-of-range", "above 0"},
    {"{'frames': [5, ^4]}", "out-of-range", "from 5"},
    {"{'ambient': ^'#12345'}", "bad-color", "#rrggbb"},
    {"{'ambient': ^[1, 1]}", "wrong-type", "3 or 4"},
    {"{'ambient': ^[51, 51, 51]}", "color-in-bytes", "\"#333333\" or [0.2, 0.2, 0.2]"},
    {"{'light': {'color': ^[255, 255, 255, 255]}}", "color-in-bytes", "\"#ffffff\" or [1, 1, 1]"},
    {"{'sky': {'bottom': ^[0, 0, 9]}}", "color-in-bytes", "#000009"},
    {CAMERA("'background': ^[27, 32, 48, 0.5]"), "color-in-bytes", "#1b203080"},
    {PROPERTY("'_Color': ^[255, 128, 0]"), "color-in-bytes", "#ff8000"},
    {PROPERTY("'_Color': ^[1, 0, 0, 51]"), "color-in-bytes", "[1, 0, 0, 0.2]"},
    {CUBE("'properties': {'_Color': ^[0, 128, 0]}"), "color-in-bytes", "#008000"},
    {CUBE("'keyframes': [{'time': 0, 'properties': {'_Color': [0, 0, 0]}}, {'time': 1, 'properties': "
          "{'_Color': ^[0, 0, 255]}}]"),
     "color-in-bytes", "#0000ff"},
    {MESH(TRIANGLE "'colors': [[0, 0, 0], ^[255, 0, 0], [0, 255, 0]]"), "color-in-bytes", "#ff0000"},
    {"{^'Objects': []}", "unknown-key", "objects"},
    {"{'samples': ^3}", "out-of-range", "1, 2, 4 or 8"},
    {"{'depth_bits': ^8}", "out-of-range", "16, 24 or 32"},
    {"{'graphics_api': ^'direct3d11'}", "unknown-word", "direct3d"},
    {CAMERA("'clip_plane': ^{'normal': [0, 0, 0]}"), "out-of-range", "cannot be zero"},
    {CAMERA("'clip_plane': ^{'point': [0, 0, 1]}"), "missing-key", "\"normal\""},
    {CAMERA("'target': ^{'name': 'T', 'hdr': true, 'depth_only': true}"), "conflicting-keys", "no colour"},
    {"{'cameras': [{'target': 'T'}, {'target': ^{'name': 'T', 'samples': 4}}]}", "conflicting-keys",
     "another format"},
    {CAMERA("'redraw': {'pass': ^1}"), "missing-key", "\"material\""},
    {CUBE("'rotation': ^[0, 90, 0, 0]"), "wrong-type", "quaternion"},
    {PROPERTY("'_MainTex': {'file': 'white', 'wrap': ^['clamp']}"), "wrong-type", "list of two"},
    {"{'samples': 2, 'expect': [{'pixel': [0, 0], 'sample': ^2, 'stencil': 0}]}", "out-of-range", "0 to 1"},
    {"{'depth_bits': 16, 'expect': [{'pixel': [0, 0], 'depth': ^65536}]}", "out-of-range", "0 to 65535"},
    {"{'expect': [{'pixel': [0, 0], 'color_half': ^[2, 0, 0]}]}", "conflicting-keys", "\"hdr\""},
    {"{'color_space': ^'linaer'}", "unknown-word", "\"linear\""},
    {"{'light': {^'colour': [1, 1, 1]}}", "unknown-key", "\"color\""},
    {"{'lights': [{'type': ^'area'}]}", "unknown-word", "point"},
    {"{'lights': [{'type': 'spot', 'spot_angle': ^180}]}", "out-of-range", "1 to 179"},
    {"{'lights': [{^'shadows': true}]}", "unknown-key", "shadows"},
    {"{'light': {'shadows': ^'sotf'}}", "unknown-word", "soft"},
    {"{'ambient': ^{'top': '#ffffff'}}", "missing-key", "horizon"},
    {"{'sky': ^{'material': {}, 'top': '#ffffff'}}", "conflicting-keys", "not both"},
    {"{'fog': ^{'start': 400}}", "out-of-range", "300 by default"},
    {"{'fog': {'color': ^[128, 128, 128]}}", "color-in-bytes", "#808080"},
    {"{'sky': {'top': ^3}}", "wrong-type", "top"},

    {"{'cameras': ^[]}", "no-cameras", "empty"},
    {"{'cameras': ^{}}", "wrong-type", "a list"},
    {CAMERA("^'lookat': [0, 0, 1]"), "unknown-key", "\"look_at\""},
    {CAMERA("'near': 5, 'far': ^5"), "near-beyond-far", "less than"},
    {CAMERA("'near': 5, 'far': ^1"), "near-beyond-far", "less than"},
    {CAMERA("'near': ^2000"), "near-beyond-far", "1000 by default"},
    {CAMERA("'near': ^0"), "out-of-range", "above 0"},
    {"{'cameras': [{'name': 'a', 'orthographic_size': 1, 'near': ^-1}, {'copy': 'a', 'fov': 30}]}",
     "out-of-range", "above 0"},
    {CAMERA("'fov': ^180"), "out-of-range", "below 180"},
    {CAMERA("'orthographic_size': ^0"), "out-of-range", "above 0"},
    {CAMERA("'clear': ^'dept'"), "unknown-word", "\"depth\""},
    {CAMERA("'viewport': ^[0, 0, 960, 540]"), "out-of-range", "fractions"},
    {CAMERA("'viewport': ^[0, 0, -1, 1]"), "out-of-range", "fractions"},
    {CAMERA("'viewport': ^[0.5, 0, 1, 1], 'depth_texture': 'copy'"), "out-of-range", "inside the picture"},
    {CAMERA("'replacement': ^{'tag': 'Kind'}"), "missing-key", "\"shader\""},
    {CAMERA("'orbit': {'seconds': ^0}"), "out-of-range", "0 seconds"},
    {"{'cameras': [{'target': 'T'}, {'target': ^{'name': 'T', 'width': 2}}]}", "conflicting-keys", "960x540"},

    {OBJECT("'mesh': ^'shpere'"), "unknown-mesh", "'sphere'"},
    {OBJECT("'mesh': ^'absent.obj'"), "cannot-read", "tests/scene/files/absent.obj"},
    {OBJECT("'mesh': ^'corners.png'"), "unsupported-format", ".glb"},
    {OBJECT("'mesh': ^'art\\new.obj'"), "backslash-in-path", "write /"},
    {OBJECT("'mesh': 'halves.obj', 'materials': {^'lefft': 'stone'}"), "unknown-submesh", "'left'"},
    {"{'objects': [^{'material': {}}]}", "missing-key", "\"mesh\""},
    {CUBE("'material': ^'stnoe'"), "unknown-material", "'stone'"},
    {CUBE("'material': 'stone', 'materials': ^['stone']"), "conflicting-keys", "not both"},
    {CUBE("'position': ^[1, 2]"), "wrong-type", "3 numbers"},
    {CUBE("'position': [1, ^null, 3]"), "wrong-type", "numbers"},
    {CUBE("'parent': ^'wal'"), "unknown-object", "'wall'"},
    {CUBE("'parent': ^'wall'"), "parent-cycle", "its own ancestor"},
    {"{'objects': [{'name': 'a', 'parent': ^'b'}, {'name': 'b', 'parent': 'a'}]}", "parent-cycle", "\"a\""},
    {"{'objects': [{'name': 'a'}, {'name': 'a'}, {'parent': ^'a'}]}", "ambiguous-name", "several"},
    {CUBE("'animation': ^'Walk'"), "unknown-clip", "no animation"},
    {CUBE("'keyframes': [{'time': 2}, {'time': ^1}]"), "bad-keyframe", "order"},
    {CUBE("'keyframes': [^{'position': [0, 0, 0]}]"), "missing-key", "\"time\""},
    {CUBE("'keyframes': [{'time': 0, 'properties': {^'_MainTex': 1}}]"), "bad-keyframe", "_MainTex_ST"},

    {MATERIAL("'shader': ^'unlitt'"), "unknown-shader", "'unlit'"},
    {MATERIAL("'shader': ^'absent.shader'"), "cannot-read", "absent.shader"},
    {MATERIAL("'queue': ^'Transparnt+1'"), "unknown-queue", "'Transparent'"},
    {MATERIAL("'tags': {^'Queue': 'Overlay'}"), "queue-in-tags", "\"queue\""},
    {MATERIAL("'shader': 'twice.shader', 'passes': [0, ^2]"), "unknown-pass", "from 0"},
    {MATERIAL("'state': ^'ZTest Greter'"), "unknown-word", "Greater"},
    {MATERIAL("'shader': 'state', 'properties': {'_Comp': ^'NotEqal'}"), "unknown-word", "NotEqual"},
    {PROPERTY("'_Color': ^'red'"), "bad-color", "#rrggbb"},
    {PROPERTY("'_Color': ^[1, 1, 1, 1, 1]"), "wrong-type", "not of 5"},
    {PROPERTY("'_Color': ^[[1, 1, 1]]"), "wrong-type", "not of lists"},
    {PROPERTY("'_Color': ^{'file': 'white'}"), "wrong-type", "not an object"},
    {CUBE("'keyframes': [{'time': 0, 'properties': {'_Cull': ^'Off'}}]"), "bad-keyframe", "its number"},
    {PROPERTY("'_MainTex': ^1"), "value-type", "is a texture"},
    {PROPERTY("'_MainTex': ^'whit'"), "unknown-texture", "'white'"},
    {PROPERTY("'_MainTex': ^'absent.png'"), "cannot-read", "absent.png"},
    {PROPERTY("'_MainTex': {'file': 'white', 'filter': ^'bilinaer'}"), "unknown-word", "\"bilinear\""},
    {PROPERTY("'_MainTex': {'file': ^'corners.png', 'layers': 3}"), "texture-layers", "3 equal"},
    {PROPERTY("'_MainTex_ST': ^'white'"), "value-type", "numbers"},

    {"{'meshes': {'m': ^{'indices': []}}}", "missing-key", "\"positions\""},
    {MESH(TRIANGLE "'indices': [0, 1, ^3]"), "mesh-index", "3 positions"},
    {MESH(TRIANGLE "'indices': [0, 1, ^-1]"), "out-of-range", "whole number"},
    {MESH(TRIANGLE "'indices': ^[0, 1]"), "mesh-count", "three indices"},
    {MESH(TRIANGLE "'topology': 'lines', 'indices': ^[0, 1, 2]"), "mesh-count", "two indices"},
    {MESH(TRIANGLE "'topology': ^'line-strip'"), "unknown-word", "line_strip"},
    {MESH(TRIANGLE "'uvs': ^[[0, 0]]"), "mesh-count", "equal"},
    {MESH("'positions': ^[0, 0, 0, 1]"), "mesh-count", "3 numbers"},
    {MESH("'positions': [[0, 0, ^NaN]]"), "json-syntax", "finite"},

    {"{'width': 4, 'expect': [{'pixel': [^4, 0], 'stencil': 0}]}", "out-of-range", "0 to 3"},
    {"{'expect': [{'pixel': [0, 0], 'color': [1, ^0.5, 0]}]}", "out-of-range", "bytes"},
    {"{'expect': [^{'pixel': [0, 0]}]}", "missing-key", "\"stencil\""},
    {"{'expect': [{'object': ^'hero', 'written': 1}]}", "unknown-object", "hero"},
    {"{'objects': [{'name': 'a'}], 'expect': [{'object': 'a', 'written': ^{}}]}", "missing-key", "\"min\""},
};

START_TEST(a_mistake_is_named_in_its_place)
{
    assert_reported(errors[_i], XRAST_SEVERITY_ERROR);
}
END_TEST

static const mistake warnings[] = {
    {PROPERTY("^'_Colour': [1, 0, 0]"), "unused-property", "'_Color'"},
    {CAMERA("'layers': [^'Defualt']"), "empty-layer", "'Default'"},
    {"{'cameras': [^{'rotation': [0, 0, 0], 'look_at': [0, 0, 1]}]}", "rotation-ignored", "remove one"},
};

START_TEST(a_likely_mistake_is_a_warning)
{
    assert_reported(warnings[_i], XRAST_SEVERITY_WARNING);
}
END_TEST

/* These look a little like bytes, but are meant. */
static const char *const bright_colors[] = {
    PROPERTY("'_Color': [8, 2, 0]"),
    PROPERTY("'_Color': [20.5, 4, 0]"),
    PROPERTY("'_EmissionColor': [255, 128, 0]"),
    "{'hdr': true, 'cameras': [{'background': [16, 16, 16]}]}",
    MESH(TRIANGLE "'colors': [[0.5, 0, 0], [200, 0, 0], [0, 0, 0]]"),
};

START_TEST(a_bright_colour_is_no_mistake)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_scene *scene = load_scene(bright_colors[_i], NULL, diagnostics);
    ck_assert_msg(scene, "%s", xrast_diagnostics_get(diagnostics, 0)->message);
    xrast_scene_destroy(scene);
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

START_TEST(only_warnings_can_be_silenced)
{
    assert_scene_picture((scene_case){
        "{'width': 1, 'height': 1, 'silence': ['empty-layer'], 'cameras': [{'layers': ['Defualt']}]}", "."});
    assert_reported((mistake){"{'silence': ['out-of-range'], 'width': ^0}", "out-of-range", ""},
                    XRAST_SEVERITY_ERROR);
}
END_TEST

START_TEST(the_message_shows_the_line_and_a_caret)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert_ptr_null(load_scene("{\r\n  'description': '\xC3\xA9', 'hieght': 4\r\n}", NULL, diagnostics));
    char *text = xrast_diagnostic_format(xrast_diagnostics_get(diagnostics, 0));
    ck_assert_str_eq(text, "tests/scene/files/input.json:2:23: error: a scene has no key \"hieght\"; did you "
                           "mean \"height\"? [unknown-key]\n"
                           "  \"description\": \"\xC3\xA9\", \"hieght\": 4\n"
                           "                      ^\n");
    free(text);
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

const char suite_name[] = "scene/errors";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mistake_is_named_in_its_place, 0, XR_COUNT(errors));
    tcase_add_loop_test(tests, a_likely_mistake_is_a_warning, 0, XR_COUNT(warnings));
    tcase_add_loop_test(tests, a_bright_colour_is_no_mistake, 0, XR_COUNT(bright_colors));
    tcase_add_test(tests, only_warnings_can_be_silenced);
    tcase_add_test(tests, the_message_shows_the_line_and_a_caret);
}
