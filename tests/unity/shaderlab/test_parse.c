
#include "base/source.h"
#include "base/text.h"
#include "support/shaderlab.h"

const char suite_name[] = "shaderlab/parse";

TASK_TEST(reads_properties_of_every_type)
{
    const xr_shader *shader = load_shader(
        task,
        "Shader \"A/B\" { Properties {\n"
        "[Header(Rim (a) [0..1])] [ HDR ] _Rim (\"Rim (RGB)\", COLOR) = (.5, -1, 2.5f)\n"
        "[Enum( UnityEngine.Rendering.CullMode )] _Cull (\"\", int) = 2;\n"
        "_Width (\"w\", Range(-1, +4)) = -1e-1 _Where (\"v\", Vector, 2) = (1, 2, 3, 4)\n"
        "_Map (\"m\", 2d) = \"bump\" { TexGen SphereMap } _Sky (\"s\", CUBE) = \"\"\n"
        "_Slices (\"a\", 2DArray) = \"\" {} 3Volume (\"v\", 3D) = \"\" {} _Cull (\"again\", Float) = 7\n"
        "[Space] } }");
    ck_assert_str_eq(shader->name, "A/B");
    const xr_property *rim = xr_shader_property(shader, "_Rim");
    ck_assert_str_eq(rim->label, "Rim (RGB)");
    ck_assert_int_eq(rim->type, XR_PROPERTY_COLOR);
    ck_assert_mem_eq(rim->value, ((float[]){0.5F, -1, 2.5F, 1}), sizeof rim->value);
    ck_assert_str_eq(xr_property_attribute(rim, "header")->arguments, "Rim (a) [0..1]");
    ck_assert_str_eq(xr_property_attribute(rim, "HDR")->arguments, "");
    ck_assert_ptr_null(xr_property_attribute(rim, "Gamma"));
    const xr_property *cull = xr_shader_property(shader, "_Cull");
    ck_assert_str_eq(cull->attributes.items[0].arguments, "UnityEngine.Rendering.CullMode");
    ck_assert_float_eq(cull->value[0], 2);
    ck_assert_uint_eq(xr_place_line(cull->place), 3);
    ck_assert_float_eq(xr_shader_property(shader, "_Width")->value[0], -0.1F);
    ck_assert_float_eq(xr_shader_property(shader, "_Where")->value[3], 4);
    ck_assert_str_eq(xr_shader_property(shader, "_Map")->texture, "bump");
    ck_assert_int_eq(xr_shader_property(shader, "_Sky")->type, XR_PROPERTY_TEXTURE_CUBE);
    ck_assert_int_eq(xr_shader_property(shader, "_Slices")->type, XR_PROPERTY_TEXTURE_2D_ARRAY);
    ck_assert_int_eq(xr_shader_property(shader, "3Volume")->type, XR_PROPERTY_TEXTURE_3D);
    ck_assert_ptr_null(xr_shader_property(shader, "_rim"));
}

/* Each is one pass with ZTest Greater, in queue 3001. */
static const char *const spellings[] = {
    "Shader \"x\"{SubShader{Tags{\"Queue\"=\"Transparent+1\"}Pass{ZTest Greater}}}",
    "\xEF\xBB\xBFshader \"x\"\r\n{\r\nSUBSHADER{tags{\"QUEUE\"=\"transparent + 1\"}\rpass{ztest GREATER}}}",
    "Shader\xC2\xA0\"x\"\xE3\x80\x80{\xC2\xA0SubShader{Tags{\"Queue\"=\"3001\"}Pass{ZTest\xC2\xA0Greater}}}",
    "// \xC9\xEE\xB6\xC8 CGPROGRAM\nShader \"\xC9\xEE\"{/* Pass { CGPROGRAM ENDCG } */SubShader{"
    "Tags{\"Queue\"=\"Overlay-999\"}Pass{ZTest Greater}}}// end",
    "Shader \"x\"{SubShader{Pass{CGPROGRAM // ENDCG\n/* ENDCG */ \"ENDCG\" NOTENDCG\nENDCG ZTest Greater}"
    "Tags{\"Queue\"=\"Geometry\"}Tags{Unquoted=Too,\"Queue\"=\"Transparent+1\"}}}",
    "Shader \"x\"{Category{Tags{\"Queue\"=\"Transparent+1\"}ZTest Less Category{ZTest Greater "
    "Fog{Mode Off Color(0,0,0,0)}BindChannels{Bind \"Color\",color}SubShader{Pass{}}}Fallback off}}",
    "CGINCLUDE\nENDCG Shader \"x\"{\n#warning Upgrade NOTE: it's old\nSubShader{Name \"n\" LOD 200 "
    "Tags{\"Queue\"=\"Transparent+1\"}ZTest Greater;Pass{HLSLINCLUDE ENDHLSL}}FallBack \"VertexLit\", 1 "
    "CustomEditor \"E\" CustomEditorForRenderPipeline \"E\" \"P\" Dependency \"a\" = \"b\"};",
};

TASK_TEST(every_spelling_means_the_same)
{
    const xr_shader *shader = load_shader(task, spellings[_i]);
    ck_assert_uint_eq(shader->subshaders.count, 1);
    const xr_subshader *subshader = shader->subshaders.items;
    ck_assert_int_eq(subshader->queue, 3001);
    ck_assert_uint_eq(subshader->passes.count, 1);
    const xrast_state state =
        xr_state_resolve(task, &subshader->passes.items->state, look_up(task, NULL, NULL));
    ck_assert_int_eq(state.depth.compare, XRAST_COMPARE_GREATER);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
}

TASK_TEST(keeps_passes_in_order_with_their_own_tags)
{
    const xr_shader *shader = load_subshader(
        task, "LOD 300 GrabPass {} GrabPass { \"_Behind\" Name \"g\" } UsePass \"A/b/C\"\n"
              "Pass { Name \"Rim\" Tags {\n\"Queue\" = \"Overlay\" } CGPROGRAM ENDCG } Pass { Lighting On }\n"
              "CGPROGRAM\n#pragma surface surf Lambert\nENDCG");
    const xr_subshader *subshader = shader->subshaders.items;
    const xr_pass *passes = subshader->passes.items;
    const xr_pass_kind kinds[] = {XR_PASS_GRAB,           XR_PASS_GRAB,    XR_PASS_USE,    XR_PASS_PROGRAM,
                                  XR_PASS_FIXED_FUNCTION, XR_PASS_SURFACE, XR_PASS_SURFACE};
    ck_assert_uint_eq(subshader->passes.count, XR_COUNT(kinds));
    for (size_t i = 0; i < XR_COUNT(kinds); i++) {
        ck_assert_int_eq(passes[i].kind, kinds[i]);
    }
    ck_assert_ptr_null(passes[0].grab_texture);
    ck_assert_str_eq(passes[1].grab_texture, "_Behind");
    ck_assert_str_eq(passes[3].name, "RIM");
    ck_assert_int_eq(subshader->queue, 2000);
    ck_assert_uint_eq(xr_place_line(xr_tags_find(&passes[3].tags, "queue")->place), 3);
    ck_assert_int_eq(passes[4].light_mode, XR_LIGHT_MODE_VERTEX);
    ck_assert_int_eq(passes[6].light_mode, XR_LIGHT_MODE_FORWARD_ADD);
    ck_assert_uint_eq(xr_place_line(passes[6].state.settings[XR_STATE_ZWRITE].place), 5);
}

START_TEST(reads_queues)
{
    static const struct {
        const char *text;
        int32_t queue;
    } good[] = {
        {"Background", 1000}, {"geometry-1", 1999}, {" AlphaTest + 50 ", 2500}, {"2450", 2450}, {"-1", -1}};
    static const char *const bad[] = {"",
                                      "Geometry1",
                                      "Geometry+",
                                      "Geometry+1.5",
                                      "Geometry+1+1",
                                      "Overlay+9999999",
                                      "Opaque",
                                      "AQueueWhoseNameGoesOnAndOnForMuchTooLong"};
    int32_t queue = 0;
    for (size_t i = 0; i < XR_COUNT(good); i++) {
        ck_assert(xr_queue_parse(good[i].text, &queue));
        ck_assert_int_eq(queue, good[i].queue);
    }
    for (size_t i = 0; i < XR_COUNT(bad); i++) {
        ck_assert_msg(!xr_queue_parse(bad[i], &queue), "%s", bad[i]);
    }
}
END_TEST

TASK_TEST(warns_of_what_it_passes_over)
{
    const xr_shader *shader =
        load_subshader(task, "Tags { \"Queue\" = \"Transperent+1\" } Conservative True }");
    ck_assert_int_eq(shader->subshaders.items->queue, 2000);
    assert_reported(task, "unknown-queue", "did you mean 'Transparent'?");
    assert_reported(task, "unsupported", "conservative");
    assert_reported(task, "stray-brace", "closes nothing");
}

#define IN_SUBSHADER(text) "Shader \"x\" { SubShader { " text " } }"
#define IN_PROPERTIES(text) "Shader \"x\" { Properties { " text " } }"

static const bad_text bad_files[] = {
    {"", "syntax", "starts with Shader"},
    {"float4 main() {}", "syntax", "starts with Shader"},
    {"Shader x {}", "syntax", "name in quotes"},
    {"Shader \"x\"\n{ SubShader { Pass { }", "syntax", "test.shader:2:13: error: this '{' is never closed"},
    {"Shader \"x\" {} Pass {}", "syntax", "the file to end"},
    {"Shader \"x {\n}", "syntax", "no closing quote"},
    {"Shader \u201Cx\u201D {}", "syntax", "curly"},
    {"Shader &quot;x&quot; {}", "syntax", "HTML entity"},
    {"Shader \"x\" { \uFF5B }", "syntax", "0xEF"},
    {"Shader \"x\" { /* }", "syntax", "no closing */"},
    {"Shader \"x\" { SubShadre {} }", "unknown-word", "did you mean 'SubShader'?"},
    {"1 Shader \"x\"\n2 {\n3 }", "pasted-line-numbers", "test.shader:1:1"},
    {"  01.Shader \"x\"\n\n  02.{\n\n  03.}", "pasted-line-numbers", "web page"},
    {"1\n2\n3\nShader \"x\"\n{\n}", "pasted-line-numbers", "web page"},
    {"Shader \"x\" {\n12SubShader {\n13}\n14}", "pasted-line-numbers", "test.shader:2:1"},
    {IN_PROPERTIES("_A (\"a\", Colour) = (1,1,1)"), "unknown-word", "did you mean 'Color'?"},
    {IN_PROPERTIES("_A (\"a\", Color) = (1,1,1,1,1)"), "syntax", "expected ')'"},
    {IN_PROPERTIES("_A (\"a\", Float) = \"white\""), "syntax", "expected a number, but found the string"},
    {IN_PROPERTIES("[Toggle(A) _A\n"), "syntax", "no ']'"},
    {IN_SUBSHADER("Pass { ZWirte Off }"), "unknown-word",
     "1:33: error: 'ZWirte' is not a command of a Pass; did you mean 'ZWrite'?"},
    {IN_SUBSHADER("Pas {}"), "unknown-word", "did you mean 'Pass'?"},
    {IN_SUBSHADER("Pass { Pass {} }"), "syntax", "to close the Pass of line 1"},
    {IN_SUBSHADER("Pass { #pragma vertex v }"), "syntax", "between CGPROGRAM and ENDCG"},
    {IN_SUBSHADER("Pass { CGPROGRAM } Pass {\nCGPROGRAM ENDCG }"), "syntax",
     "1:33: error: this CGPROGRAM has no ENDCG"},
    {IN_SUBSHADER("Pass { CGPROGRAM ENDCG CGPROGRAM ENDCG }"), "syntax", "already has a program"},
    {IN_SUBSHADER("CGPROGRAM ENDCG"), "syntax", "inside a Pass"},
    {IN_SUBSHADER("Pass { Program \"vp\" {} }"), "unsupported", "compiled output"},
    {IN_SUBSHADER("Tags { \"Queue\" \"Overlay\" }"), "syntax", "expected '='"},
    {IN_SUBSHADER("ZTest [_A | _B]"), "syntax", "expected ']'"},
    {IN_SUBSHADER("Material { Difuse (1,1,1) }"), "unknown-word", "'Diffuse'"},
    {IN_SUBSHADER("Color red"), "syntax", "(r, g, b, a)"},
    {IN_SUBSHADER("SetTexture [_T] { combine texture * primery }"), "unknown-word", "'primary'"},
};

static void load(xr_task *task, void *text)
{
    load_shader(task, text);
}

START_TEST(refuses_a_bad_file)
{
    assert_task_fails(load, (void *)bad_files[_i].text, bad_files[_i].id, bad_files[_i].part);
}
END_TEST

static const struct {
    const char *start, *repeated;
    size_t limit;
} limits[] = {
    {"", "SubShader {}", 256},
    {"", "Category {", 64},
    {"", "CGINCLUDE ENDCG ", 64},
    {"SubShader {", "Pass {}", 256},
    {"SubShader {", "SetTexture [_T] {}", 8},
    {"Properties {", "[A]", 64},
    {"Properties {", "_A (\"\", Int) = 0 ", 16384},
};

TASK_TEST(refuses_what_is_past_a_limit)
{
    xr_text text = {0};
    xr_text_format(task, &text, "Shader \"x\" { %s", limits[_i].start);
    for (size_t i = 0; i < limits[_i].limit; i++) {
        xr_text_add(task, &text, limits[_i].repeated);
    }
    assert_task_fails(load, text.items, "syntax", "never closed");
    xr_text_add(task, &text, limits[_i].repeated);
    assert_task_fails(load, text.items, "limit", xr_format(task, "more than %zu", limits[_i].limit));
}

TASK_TEST(a_label_may_run_over_lines_and_an_attribute_may_leave_a_bracket_open)
{
    const xr_shader *shader = load_shader(
        task, "Shader \"x\" { Properties { [Enum(Low, 0,][Toggle(KW)] _A (\"one\r\ntwo\" , Float) = 3 } }");
    const xr_property *property = xr_shader_property(shader, "_A");
    ck_assert_str_eq(property->label, "one\r\ntwo");
    ck_assert_str_eq(xr_property_attribute(property, "Enum")->arguments, "Low, 0,");
    ck_assert_str_eq(xr_property_attribute(property, "Toggle")->arguments, "KW");
    ck_assert_float_eq(property->value[0], 3);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reads_properties_of_every_type);
    tcase_add_loop_test(tests, every_spelling_means_the_same, 0, XR_COUNT(spellings));
    tcase_add_test(tests, keeps_passes_in_order_with_their_own_tags);
    tcase_add_test(tests, reads_queues);
    tcase_add_test(tests, warns_of_what_it_passes_over);
    tcase_add_loop_test(tests, refuses_a_bad_file, 0, XR_COUNT(bad_files));
    tcase_add_loop_test(tests, refuses_what_is_past_a_limit, 0, XR_COUNT(limits));
    tcase_add_test(tests, a_label_may_run_over_lines_and_an_attribute_may_leave_a_bracket_open);
}
