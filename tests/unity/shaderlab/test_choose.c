#include "base/text.h"
#include "support/scratch.h"
#include "support/shaderlab.h"

const char suite_name[] = "shaderlab/choose";

#define PASS(name, body) "Pass { Name \"" name "\" " body " } "
#define MODE(name, mode) PASS(name, "Tags { \"LightMode\" = \"" mode "\" }")
#define PRAGMA(text) "CGPROGRAM\n#pragma " text "\nENDCG"
#define SUBSHADER(body) "SubShader { " body " } "
#define URP_TAG "Tags { \"RenderPipeline\" = \"UniversalPipeline\" } "
#define HDRP_TAG "Tags { \"RenderPipeline\" = \"HDRenderPipeline\" } "

static const xr_shader *load_body(xr_task *task, const char *body)
{
    return load_shader(task, xr_format(task, "Shader \"Test\" { %s }", body));
}

/* Such as "0A 2B": the index and the name of each pass that is drawn. */
static const char *drawn(xr_task *task, const xr_technique *technique)
{
    xr_text text = {0};
    for (size_t i = 0; i < technique->passes.count; i++) {
        const struct xr_drawn_pass *entry = &technique->passes.items[i];
        xr_text_format(task, &text, "%s%u%s", i ? " " : "", entry->index, entry->pass->name);
    }
    return text.count ? text.items : "";
}

static const struct {
    const char *body;
    xr_pipeline pipeline;
    const char *drawn, *note_id, *note;
} choices[] = {
    {SUBSHADER(PASS("a", "") MODE("b", "forwardbase") MODE("c", "ForwardAdd") MODE("d", "Always"))
         SUBSHADER(PASS("e", "")),
     XR_PIPELINE_BUILT_IN, "0A 1B 2C 3D", NULL, NULL},
    {SUBSHADER(MODE("a", "Meta") PASS("b", "") MODE("c", "ShadowCaster")), XR_PIPELINE_BUILT_IN, "1B",
     "pass-skipped", "pass 0 (Meta)"},
    {SUBSHADER(MODE("a", "FowardBase")), XR_PIPELINE_BUILT_IN, "", "pass-skipped",
     "did you mean the LightMode 'ForwardBase'?"},
    {SUBSHADER(PASS("a", "Lighting On") MODE("b", "Vertex")), XR_PIPELINE_BUILT_IN, "0A 1B", NULL, NULL},
    {SUBSHADER(PASS("a", "Lighting On") MODE("b", "ForwardBase")), XR_PIPELINE_BUILT_IN, "1B", "pass-skipped",
     "vertex-lit"},
    {SUBSHADER(PASS("a", "") MODE("b", "Always") "Tags { \"LightMode\" = \"Deferred\" }"),
     XR_PIPELINE_BUILT_IN, "1B", "pass-skipped", "Deferred"},
    {SUBSHADER(MODE("a", "UniversalForward") PASS("b", "") PASS("c", "") MODE("d", "DepthOnly")),
     XR_PIPELINE_URP, "1B 0A", "pass-skipped", "pass 2 (C) is skipped: URP draws only the first"},
    {SUBSHADER(MODE("a", "LightweightForward") MODE("b", "UniversalForward")), XR_PIPELINE_URP, "1B 0A", NULL,
     NULL},
    {SUBSHADER("GrabPass {} " MODE("a", "ForwardBase") MODE("b", "UniversalForwardOnly")
                   MODE("c", "ShadowCaster")),
     XR_PIPELINE_URP, "2B", "pass-skipped", "GrabPass"},
    {SUBSHADER(URP_TAG PASS("a", "")) SUBSHADER(PASS("b", "")), XR_PIPELINE_URP, "0A", NULL, NULL},
    {SUBSHADER(URP_TAG PASS("a", "")) SUBSHADER(PASS("b", "")), XR_PIPELINE_BUILT_IN, "0B",
     "subshader-skipped", "for URP"},
    {SUBSHADER(MODE("a", "UniversalForward")) SUBSHADER(PASS("b", "")), XR_PIPELINE_BUILT_IN, "0B",
     "subshader-skipped", "none of its passes"},
    {SUBSHADER(HDRP_TAG PASS("a", "")) SUBSHADER(URP_TAG PASS("b", "")), XR_PIPELINE_URP, "0B",
     "subshader-skipped", "HDRP"},
    {SUBSHADER(
         "PackageRequirements { \"com.unity.render-pipelines.universal\": \"[10.0,13]\" \"other\" }" PASS(
             "a", "")) SUBSHADER(PASS("b", "")),
     XR_PIPELINE_BUILT_IN, "0B", "subshader-skipped", "for URP"},
    {SUBSHADER(PASS("a", "PackageRequirements { \"com.unity.render-pipelines.high-definition\" }")
                   PASS("b", "")),
     XR_PIPELINE_URP, "1B", "pass-skipped", "(A)"},
    {SUBSHADER(PASS("a", "GLSLPROGRAM ENDGLSL")) SUBSHADER(PASS("b", "")), XR_PIPELINE_BUILT_IN, "0B",
     "subshader-skipped", "GLSL"},
    {SUBSHADER(PASS("a", "GLSLPROGRAM ENDGLSL CGPROGRAM ENDCG")), XR_PIPELINE_BUILT_IN, "0A", NULL, NULL},
    {SUBSHADER(PASS("a", "CGPROGRAM\n#ifdef SHADER_API_D3D11\n#pragma geometry g\n#endif\nENDCG")),
     XR_PIPELINE_BUILT_IN, "0A", NULL, NULL},
    {SUBSHADER(PASS("a", "Tags { \"LightMode\" = \"Meta\" }" PRAGMA("geometry g")) PASS("b", "")),
     XR_PIPELINE_BUILT_IN, "1B", "pass-skipped", "Meta"},
    {"Fallback \"Diffuse\"", XR_PIPELINE_BUILT_IN, "0FORWARD 1FORWARD", "stand-in-shader",
     "version of \"Diffuse\""},
    {"SubShader {} Fallback \"Legacy Shaders/Transparent/VertexLit\"", XR_PIPELINE_URP, "0BASE",
     "stand-in-shader", "VertexLit"},
    {SUBSHADER(PASS("a", "")) "Fallback \"No/Such\"", XR_PIPELINE_BUILT_IN, "0A", NULL, NULL},
    {SUBSHADER(PASS("a", "") "UsePass \"Specular/FORWARD\" " PASS("b", "")), XR_PIPELINE_BUILT_IN,
     "0A 1FORWARD 2FORWARD 3B", "stand-in-shader", "Specular"},
    {SUBSHADER(PASS("a", "") "UsePass \"Test/A\""), XR_PIPELINE_BUILT_IN, "0A 1A", NULL, NULL},
    {SUBSHADER("UsePass \"No/Such/META\"" PASS("a", "")), XR_PIPELINE_BUILT_IN, "1A", "pass-skipped",
     "no shader named \"No/Such\""},
};

TASK_TEST(chooses_a_subshader_and_its_passes)
{
    const xr_shader *shader = load_body(task, choices[_i].body);
    const xr_technique *technique =
        xr_choose_technique(task, shader, (xr_platform){.pipeline = choices[_i].pipeline});
    ck_assert_str_eq(drawn(task, technique), choices[_i].drawn);
    ck_assert_ptr_eq(xr_choose_technique(task, shader, (xr_platform){.pipeline = choices[_i].pipeline}),
                     technique);
    if (choices[_i].note_id) {
        assert_reported(task, choices[_i].note_id, choices[_i].note);
    } else {
        ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
    }
}

static const bad_text refusals[] = {
    {"", "no-subshader", "no SubShader"},
    {"Fallback \"Test\"", "no-subshader", "no Fallback"},
    {SUBSHADER(PASS("a", PRAGMA("geometry g"))) "Fallback \"Diffuse\"", "unsupported",
     "test.shader:2:9: error: geometry"},
    {SUBSHADER(PASS("a", PRAGMA("hull h"))), "unsupported", "tessellation"},
    {SUBSHADER(PRAGMA("surface s Lambert tessellate:t")), "unsupported", "tessellation"},
    {SUBSHADER(PASS("a", "\nGLSLPROGRAM ENDGLSL")), "unsupported", "test.shader:2:1: error: GLSL"},
    {SUBSHADER(HDRP_TAG PASS("a", "")), "unsupported", "HDRP"},
    {SUBSHADER(PASS(
         "a",
         "HLSLPROGRAM\n#include \"Packages/com.unity.render-pipelines.high-definition/A.hlsl\"\nENDHLSL")),
     "unsupported", "HDRP"},
    {SUBSHADER(URP_TAG PASS("a", "")), "wrong-pipeline", "for URP"},
    {SUBSHADER("UsePass \"No/Such/BASE\""), "unknown-pass", "no shader named \"No/Such\""},
    {SUBSHADER("UsePass \"Diffuse/OUTLINE\""), "unknown-pass", "\"Diffuse\" has no pass named \"OUTLINE\""},
    {SUBSHADER("UsePass \"Test/LOOP\""), "unknown-pass", "no pass named \"LOOP\""},
};

static void choose(xr_task *task, void *body)
{
    xr_choose_technique(task, load_body(task, body), (xr_platform){.pipeline = XR_PIPELINE_BUILT_IN});
}

START_TEST(refuses_by_name)
{
    assert_task_fails(choose, (void *)refusals[_i].text, refusals[_i].id, refusals[_i].part);
}
END_TEST

TASK_TEST(use_pass_cannot_multiply_without_bound)
{
    xr_text body = {0};
    xr_text_add(task, &body, "SubShader {");
    for (int i = 0; i < 40; i++) {
        xr_text_add(task, &body, PASS("a", "") "UsePass \"Test/A\"");
    }
    xr_text_add(task, &body, "}");
    assert_task_fails(choose, body.items, "limit", "more than 256 passes");
}

TASK_TEST(tells_urp_shaders)
{
    ck_assert(xr_shader_wants_urp(load_subshader(task, URP_TAG)));
    ck_assert(xr_shader_wants_urp(load_subshader(task, MODE("a", "UniversalForward"))));
    ck_assert(xr_shader_wants_urp(load_subshader(
        task, "HLSLINCLUDE\n#include \"Packages/com.unity.render-pipelines.universal/A\"\nENDHLSL")));
    ck_assert(!xr_shader_wants_urp(
        load_subshader(task, "CGINCLUDE // \"com.unity.render-pipelines.universal\"\nENDCG")));
    ck_assert(
        !xr_shader_wants_urp(xr_shader_load_stock(task, xr_shader_library_create(task, NULL, 0), "lit")));
}

TASK_TEST(a_replacement_is_chosen_by_tag)
{
    const xr_shader *shader =
        load_body(task, SUBSHADER(PASS("a", "")) SUBSHADER("Tags { \"XRay\" = \"Foe\" }" PASS("b", ""))
                            SUBSHADER("Tags { \"XRay\" = \"Hero\" }" PASS("c", "")) "Fallback \"Diffuse\"");
    ck_assert_str_eq(
        drawn(task, xr_choose_tagged_technique(task, shader, (xr_platform){.pipeline = XR_PIPELINE_BUILT_IN},
                                               "xray", "hero")),
        "0C");
    ck_assert_ptr_null(xr_choose_tagged_technique(
        task, shader, (xr_platform){.pipeline = XR_PIPELINE_BUILT_IN}, "RenderType", "Opaque"));
}

static const struct {
    const char *body;
    xr_pipeline pipeline;
    const char *name;
} depth_passes[] = {
    {SUBSHADER(PASS("a", "") MODE("b", "ShadowCaster")) "Fallback \"Diffuse\"", XR_PIPELINE_BUILT_IN, "B"},
    {SUBSHADER(PASS("a", "")) "Fallback \"VertexLit\"", XR_PIPELINE_BUILT_IN, "SHADOWCASTER"},
    {SUBSHADER(PASS("a", "") "UsePass \"Legacy Shaders/VertexLit/SHADOWCASTER\""), XR_PIPELINE_BUILT_IN,
     "SHADOWCASTER"},
    {SUBSHADER(PASS("a", "")) "Fallback \"Unlit/Color\"", XR_PIPELINE_BUILT_IN, NULL},
    {SUBSHADER(PASS("a", "")) "Fallback \"No/Such\"", XR_PIPELINE_BUILT_IN, NULL},
    {SUBSHADER(PASS("a", "")) "Fallback \"Test\"", XR_PIPELINE_BUILT_IN, NULL},
    {SUBSHADER(PASS("a", "") MODE("b", "ShadowCaster")) "Fallback \"Diffuse\"", XR_PIPELINE_URP, NULL},
    {SUBSHADER(PASS("a", "")) "Fallback \"Universal Render Pipeline/Lit\"", XR_PIPELINE_URP, "DEPTHONLY"},
};

TASK_TEST(finds_the_pass_for_the_depth_texture)
{
    const xr_pass *pass = xr_choose_depth_pass(task, load_body(task, depth_passes[_i].body),
                                               (xr_platform){.pipeline = depth_passes[_i].pipeline}, false);
    ck_assert_pstr_eq(pass ? pass->name : NULL, depth_passes[_i].name);
}

TASK_TEST(finds_shaders_by_name_beside_it_and_in_the_project)
{
    put_file("Assets/Mine/user.shader",
             "Shader \"User\" { SubShader { UsePass \"Near/A\" UsePass \"Far/B\" UsePass \"Near/C\" } }");
    put_file("Assets/Mine/broken.shader", "\"");
    put_file("Assets/Mine/z.SHADER",
             "// first\nShader \"Near\" { " SUBSHADER(PASS("a", "") "UsePass \"Far/C\"") "}");
    put_file("Packages/far/Shaders/y.shader",
             "Shader \"Far\" { " SUBSHADER(PASS("b", "")) SUBSHADER(PASS("c", "")) "}");
    xr_shader_library *library = xr_shader_library_create(task, NULL, 0);
    const xr_shader *shader = xr_shader_load(task, library, "Assets/Mine/user.shader", XR_NOWHERE);
    ck_assert_str_eq(
        drawn(task, xr_choose_technique(task, shader, (xr_platform){.pipeline = XR_PIPELINE_BUILT_IN})),
        "0A 1B 2C");
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
    ck_assert_ptr_eq(xr_shader_load(task, library, "Assets/../Assets/Mine/user.shader", XR_NOWHERE), shader);
    ck_assert_str_eq(xr_shader_library_file(library, 1), "Assets/Mine/z.SHADER");
    ck_assert_ptr_nonnull(xr_shader_library_file(library, 2));
    ck_assert_ptr_null(xr_shader_library_file(library, 3));
}

#define FOR(name, pragma) SUBSHADER(PASS(name, PRAGMA(pragma)))

static const struct {
    const char *body, *opengl, *direct3d, *note;
} renderers[] = {
    {FOR("a", "only_renderers d3d11 metal") FOR("b", "exclude_renderers d3d11;"), "0B", "0A",
     "glcore, and is skipped"},
    {FOR("a", "only_renderers opengl") FOR("b", "exclude_renderers gles glcore"), "0A", "0B",
     "d3d11, and is skipped"},
    {FOR("a", "only_renderers d3d9") FOR("b", "only_renderers ps5"), "0A", "0A", "no other can be"},
    {FOR("a", "geometry g") FOR("b", "exclude_renderers d3d11"), "0B", "0B", "d3d11, and is drawn"},
};

TASK_TEST(prefers_a_subshader_for_the_graphics_api)
{
    const xr_shader *shader = load_body(task, renderers[_i].body);
    ck_assert_str_eq(drawn(task, xr_choose_technique(task, shader, (xr_platform){.direct3d = true})),
                     renderers[_i].direct3d);
    ck_assert_str_eq(drawn(task, xr_choose_technique(task, shader, (xr_platform){0})), renderers[_i].opengl);
    assert_reported(task, "other-renderer", renderers[_i].note);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, chooses_a_subshader_and_its_passes, 0, XR_COUNT(choices));
    tcase_add_loop_test(tests, refuses_by_name, 0, XR_COUNT(refusals));
    tcase_add_test(tests, use_pass_cannot_multiply_without_bound);
    tcase_add_loop_test(tests, prefers_a_subshader_for_the_graphics_api, 0, XR_COUNT(renderers));
    tcase_add_test(tests, tells_urp_shaders);
    tcase_add_test(tests, a_replacement_is_chosen_by_tag);
    tcase_add_loop_test(tests, finds_the_pass_for_the_depth_texture, 0, XR_COUNT(depth_passes));
    tcase_add_test(tests, finds_shaders_by_name_beside_it_and_in_the_project);
}
