/* What reaches a shader: properties, globals, textures, attributes and light. Fifths are 0x33, 0x66 and so
 * on; docs/arithmetic.md has the rounding of the rest. */
#include "base/task.h"
#include "support/scenes.h"
#include "support/suite.h"

typedef struct color_case {
    const char *text;
    uint32_t color;
} color_case;

static void assert_color(color_case given)
{
    const drawn_scene drawn = draw_scene(given.text, NULL);
    const uint32_t color = scene_color(&drawn, 1, 1);
    ck_assert_msg(color == given.color, "%08X, not %08X", color, given.color);
    ck_assert_uint_eq(xrast_diagnostics_count(drawn.diagnostics), 0);
    release_scene(&drawn);
}

#define PROBE_MATERIAL(pass, keys) "{'shader': 'probe.shader', 'passes': ['" pass "'], " keys "}"
#define SHEET_OF(scene_keys, material) \
    "{" STAGE scene_keys "'objects': [{" SHEET(2) ", 'material': " material "}]}"
#define PROBE(scene_keys, pass, properties) \
    SHEET_OF(scene_keys, PROBE_MATERIAL(pass, "'properties': {" properties "}"))
#define HIDDEN "'silence': 'unused-global', "
#define LINEAR "'color_space': 'linear', "

static const color_case numbers[] = {
    {PROBE("", "Listed", ""), 0x336699CC},
    {PROBE("", "Listed", "'_Listed': [0.8, 0.6, 0.4, 0.2]"), 0xCC996633},
    {PROBE("", "Listed", "'_Listed': [0.8, 0.6, 0.4]"), 0xCC9966FF},
    {PROBE("", "Listed", "'_Listed': '#12aB34'"), 0x12AB34FF},
    {PROBE("", "Listed", "'_Listed': '#12ab3456'"), 0x12AB3456},
    {PROBE(HIDDEN "'globals': {'_Listed': [1, 1, 1]}, ", "Listed", ""), 0x336699CC},
    {PROBE("", "Unlisted", ""), 0},
    {PROBE("", "Unlisted", "'_Unlisted': 0.4"), 0x66000000},
    {PROBE("", "Unlisted", "'_Unlisted': true"), 0xFF000000},
    {PROBE("'globals': {'_Unlisted': [0.2, 0.2, 0.4]}, ", "Unlisted", ""), 0x333366FF},
    {PROBE(HIDDEN "'globals': {'_Unlisted': [1, 1, 1]}, ", "Unlisted", "'_Unlisted': [0, 0.2, 0]"),
     0x003300FF},
    {PROBE("", "Rows", "'_Rows': [[0, 0, 0.2], [0.4, 0.6, 0.8]]"), 0x6699CC33},
    {PROBE("", "Rows", "'_Rows': [0, 0, 0.2, 0.4, 0.6, 0.8]"), 0x6699CC33},
    {PROBE("", "Matrix", "'_Matrix': [[1, 1, 1, 1], [0.2, 0.4, 0.6, 0.8], [0, 0, 0, 0], [0, 0, 0, 0]]"),
     0x336699CC},
    {PROBE("", "Time", ""), 0},
    {PROBE("'time': 0.2, ", "Time", ""), 0x02336699},
    {PROBE("", "Keyword", ""), 0x33333333},
    {PROBE("'keywords': ['BRIGHT'], ", "Keyword", ""), 0xFFFFFFFF},
    {SHEET_OF("", PROBE_MATERIAL("Keyword", "'keywords': ['BRIGHT']")), 0xFFFFFFFF},
    /* A colour is decoded and encoded again. A global is only encoded: 0.2 becomes 0.4845. */
    {PROBE(LINEAR, "Listed", ""), 0x336699CC},
    {PROBE(LINEAR "'globals': {'_Unlisted': [0.2, 0, 1, 0.2]}, ", "Unlisted", ""), 0x7C00FF33},
};

START_TEST(numbers_come_from_the_material_then_the_globals)
{
    assert_color(numbers[_i]);
}
END_TEST

/* corners.png is red and green over blue and white. `where` is u, v, 0 and the mip level. */
#define SAMPLE(texture, where) PROBE("", "Sample", "'_Picture': " texture ", '_Unlisted': [" where "]")
#define CORNERS(keys) "{'file': 'corners.png', " keys "}"

static const color_case textures[] = {
    {PROBE("", "Sample", ""), 0xFF000000},
    {SAMPLE("'white'", "0, 0, 0, 0"), 0xFFFFFFFF},
    {SAMPLE("'corners.png'", "0.25, 0.75, 0, 0"), 0xFF0000FF},
    {SAMPLE("'corners.png'", "0.25, 0.25, 0, 0"), 0x0000FFFF},
    {SAMPLE("'corners.png'", "0.375, 0.75, 0, 0"), 0xBF4000FF},
    {SAMPLE(CORNERS("'filter': 'point'"), "0.375, 0.75, 0, 0"), 0xFF0000FF},
    {SAMPLE(CORNERS(""), "1.25, 0.75, 0, 0"), 0xFF0000FF},
    {SAMPLE(CORNERS("'wrap': 'clamp'"), "2.25, 0.75, 0, 0"), 0x00FF00FF},
    {SAMPLE(CORNERS("'wrap': 'mirror'"), "1.75, 0.75, 0, 0"), 0xFF0000FF},
    {SAMPLE(CORNERS(""), "0.25, 0.75, 0, 1"), 0x7F7F7FFF},
    {SAMPLE(CORNERS(""), "0.25, 0.75, 0, 0.25"), 0xFF0000FF},
    {SAMPLE(CORNERS("'filter': 'trilinear'"), "0.25, 0.75, 0, 0.25"), 0xDF2020FF},
    {SAMPLE(CORNERS("'mipmaps': false"), "0.25, 0.75, 0, 1"), 0xFF0000FF},
    {PROBE("", "Tiling", ""), 0xFFFF0000},
    {PROBE("", "Tiling", "'_Picture': " CORNERS("'scale': [0.2, 0.4], 'offset': [0.6, 0.8]")), 0x336699CC},
    {PROBE("", "TexelSize", "'_Picture': 'bricks'"), 0x04044040},
    {PROBE(LINEAR, "Sample", "'_Picture': 'gray'"), 0x80808080},
    {PROBE(LINEAR, "Sample", "'_Picture': {'file': 'gray', 'srgb': false}"), 0xBCBCBC80},
};

START_TEST(textures_take_their_options)
{
    assert_color(textures[_i]);
}
END_TEST

#define THRICE(row) "[" row ", " row ", " row "]"
#define MESH(pass, keys)                                                                              \
    "{" STAGE "'meshes': {'m': {'positions': [-9, -9, 2, 0, 9, 2, 9, -9, 2], " keys "}}, 'objects': " \
    "[{'mesh': 'm', 'material': " PROBE_MATERIAL(pass, "") "}]}"

static const color_case attributes[] = {
    {MESH("Normal", "'normals': " THRICE("[0.2, 0.4, 0.2]")), 0x336633FF},
    {MESH("Tangent", "'tangents': " THRICE("[0.2, 0.4, 0.6, 0.8]")), 0x336699CC},
    {MESH("Color", "'colors': " THRICE("[0.2, 0.4, 0.6]")), 0x336699FF},
    {MESH("Color", "'colors': " THRICE("'#12345678'")), 0x12345678},
    {MESH("Color", ""), 0xFFFFFFFF},
    {MESH("Uvs", "'uvs': " THRICE("[0.2, 0.4]") ", 'uvs2': " THRICE("0.6, 0.8")), 0x336699CC},
    /* Tangents are worked out for models, along u. */
    {SHEET_OF("", PROBE_MATERIAL("Tangent", "")), 0xFF000000},
};

START_TEST(a_written_mesh_is_taken_as_it_is)
{
    assert_color(attributes[_i]);
}
END_TEST

#define LIT(keys) SHEET_OF(keys ", ", "{}")
#define DARK "'ambient': [0, 0, 0], "

static const color_case lights[] = {
    /* 0.2 + cos 50 cos 30 = 0.7567 */
    {LIT("'version': 1"), 0xC1C1C1FF},
    {LIT("'ambient': [0.2, 0.4, 0.6], 'light': {'rotation': [0, 180, 0]}"), 0x336699FF},
    {LIT(DARK "'light': {'rotation': [0, 60, 0], 'color': [0.4, 0.2, 0], 'intensity': 2}"), 0x663300FF},
    {LIT(DARK
         "'light': {'rotation': [0, 0, 0], 'color': '#330000'}, 'lights': [{'rotation': [0, 0, 0], 'color': "
         "'#006600'}, {'rotation': [60, 0, 0], 'color': [0, 0, 0.4]}]"),
     0x336633FF},
    /* A fifth of its range away, a point light has 1 / (1 + 25 / 25) of its strength. */
    {LIT(DARK "'light': {'intensity': 0}, 'lights': [{'position': [-0.5, 0.5, 0], 'color': [0.4, 0, 0]}]"),
     0x330000FF},
    {LIT(DARK "'light': {'intensity': 0}, 'lights': [{'position': [-0.5, 0.5, 0], 'range': 1.9}]"),
     0x000000FF},
    /* In URP it has the inverse square of its distance. */
    {LIT(DARK "'pipeline': 'urp', 'light': {'intensity': 0}, 'lights': [{'type': 'point', 'position': [-0.5, "
              "0.5, 0], "
              "'range': 1000, 'color': [0.8, 0, 0]}]"),
     0x330000FF},
};

START_TEST(lights_add_up)
{
    assert_color(lights[_i]);
}
END_TEST

#define STATE(properties) SHEET_OF("", "{'shader': 'state', 'properties': {'_Shade': 0, " properties "}}")

static const color_case states[] = {
    {STATE("'_Comp': 'Equal'"), 0xFFFFFFFF},
    {STATE("'_Comp': 'NotEqual'"), 0x000000FF},
    {STATE("'_Comp': 6"), 0x000000FF},
    {STATE("'_Comp': 'NotEqual', '_Ref': 1"), 0xFFFFFFFF},
    {STATE("'_ColorMask': 'G'"), 0x00FF00FF},
    {STATE("'_Cull': 'Front'"), 0x000000FF},
    {STATE("'_Src': 'SrcAlpha', '_Dst': 'One', '_Color': [1, 0, 0, 0.4]"), 0x660000FF},
};

START_TEST(state_comes_by_name_or_number)
{
    assert_color(states[_i]);
}
END_TEST

START_TEST(a_file_is_read_as_editors_save_it)
{
    assert_color((color_case){
        "\xEF\xBB\xBF// caf\xE9\r\n{ /* a\r\nb */\r\n\t'$schema': 'scene.schema.json', 'description': "
        "'x',\xC2\xA0" SIZE "\r\n'cameras': [{'clear': 'Color', 'background': '#ABCDEF',},],}\r\n",
        0xABCDEFFF});
}
END_TEST

const char suite_name[] = "pipeline/values";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, numbers_come_from_the_material_then_the_globals, 0, XR_COUNT(numbers));
    tcase_add_loop_test(tests, textures_take_their_options, 0, XR_COUNT(textures));
    tcase_add_loop_test(tests, a_written_mesh_is_taken_as_it_is, 0, XR_COUNT(attributes));
    tcase_add_loop_test(tests, lights_add_up, 0, XR_COUNT(lights));
    tcase_add_loop_test(tests, state_comes_by_name_or_number, 0, XR_COUNT(states));
    tcase_add_test(tests, a_file_is_read_as_editors_save_it);
}
