/* Keywords, includes and entry points. A program's uniforms show which of its lines were compiled. */
#include <string.h>

#include <unistd.h>

#include "base/text.h"
#include "support/faults.h"
#include "support/scratch.h"
#include "support/shaderlab.h"

const char suite_name[] = "shaderlab/compile";

#define ENTRY_POINTS "#pragma vertex vert;\n#pragma fragment frag // the colour\n"
#define VERTEX "float4 vert(float4 p : POSITION) : SV_POSITION { return p; }\n"
#define FRAGMENT "float4 frag() : SV_Target { return RESULT; }\n"

static const xr_pass *first_pass(const xr_shader *shader)
{
    return shader->subshaders.items->passes.items;
}

static const char *only_uniform(const xrast_program *program)
{
    ck_assert_uint_eq(xrast_program_uniform_count(program), 1);
    return xrast_program_uniform(program, 0)->name;
}

#define KEYWORDS(...) \
    .keywords = (const char *const[]){__VA_ARGS__}, .keyword_count = XR_COUNT(((const char *[]){__VA_ARGS__}))
#define LIGHT_MODE(mode) "Tags { \"LightMode\" = \"" mode "\" }"

static const char properties[] =
    "[Toggle] _Glow (\"\", Float) = 1 [Toggle(RIM)] _Rim (\"\", Float) = 0 "
    "[MaterialToggle] PixelSnap (\"\", Float) = 1 [ToggleOff] _Shine (\"\", Float) = 0 "
    "[KeywordEnum(None, Soft Edge, Hard)] _Style (\"\", Float) = 1";

static const struct {
    const char *tags, *pragma, *condition;
    xr_variant variant;
    test_property material[2];
} variants[] = {
    {"",
     "",
     "SHADER_API_GLCORE && UNITY_COLORSPACE_GAMMA && SHADER_TARGET == 25 && !defined(DIRECTIONAL)",
     {0},
     {{0}}},
    {"", "target 3.5", "SHADER_TARGET == 35 && !defined(UNITY_COLORSPACE_GAMMA)", {.linear = true}, {{0}}},
    {"",
     "",
     "!SHADER_API_D3D11 && !defined(UNITY_REVERSED_Z) && !defined(UNITY_UV_STARTS_AT_TOP)",
     {0},
     {{0}}},
    {"",
     "",
     "SHADER_API_D3D11 && !SHADER_API_GLCORE && UNITY_REVERSED_Z && UNITY_UV_STARTS_AT_TOP",
     {.direct3d = true},
     {{0}}},
    {"", "multi_compile A B", "A && !B", {0}, {{0}}},
    {"", "multi_compile_local_fragment A B", "B && !A && !C", {KEYWORDS("C", "B")}, {{0}}},
    {"", "multi_compile __ A", "!A && !defined(__)", {0}, {{0}}},
    {"", "shader_feature A", "!A", {0}, {{0}}},
    {"", "shader_feature_local A", "A", {KEYWORDS("A")}, {{0}}},
    {"", "shader_feature A B", "A", {0}, {{0}}},
    {"", "dynamic_branch _ A B", "defined(A) && !A && B", {KEYWORDS("B")}, {{0}}},
    {"", "multi_compile_fog", "!FOG_LINEAR && FOG_EXP2", {KEYWORDS("FOG_EXP2")}, {{0}}},
    {"", "multi_compile_instancing", "!INSTANCING_ON", {0}, {{0}}},
    {"", "shader_feature _GLOW_ON", "_GLOW_ON && !PIXELSNAP_ON", {0}, {{0}}},
    {"", "shader_feature _GLOW_ON", "!_GLOW_ON", {0}, {{.name = "_Glow", .values = {0.0005F}}}},
    {"", "shader_feature RIM", "RIM", {0}, {{.name = "_Rim", .word = "on"}}},
    {"", "multi_compile DUMMY PIXELSNAP_ON", "PIXELSNAP_ON && !DUMMY", {0}, {{0}}},
    {"", "shader_feature _SHINE_OFF", "_SHINE_OFF", {0}, {{0}}},
    {"", "multi_compile _STYLE_NONE _STYLE_SOFT_EDGE", "_STYLE_SOFT_EDGE", {0}, {{0}}},
    {"", "multi_compile _STYLE_NONE _STYLE_HARD", "_STYLE_HARD", {0}, {{.name = "_Style", .word = "hard"}}},
    {"",
     "multi_compile _STYLE_SOFT_EDGE _STYLE_HARD",
     "_STYLE_HARD && !_STYLE_SOFT_EDGE",
     {KEYWORDS("_STYLE_HARD")},
     {{0}}},
    {"", "multi_compile_fwdbase", "DIRECTIONAL", {0}, {{0}}},
    {LIGHT_MODE("ForwardBase"),
     "",
     "UNITY_PASS_FORWARDBASE && DIRECTIONAL && !POINT",
     {.light = XR_LIGHT_POINT},
     {{0}}},
    {LIGHT_MODE("ForwardAdd"), "multi_compile_fwdadd", "UNITY_PASS_FORWARDADD && DIRECTIONAL", {0}, {{0}}},
    {LIGHT_MODE("ForwardAdd"),
     "multi_compile DIRECTIONAL POINT",
     "POINT && !DIRECTIONAL",
     {.light = XR_LIGHT_POINT},
     {{0}}},
    {LIGHT_MODE("ShadowCaster"), "", "UNITY_PASS_SHADOWCASTER && SHADOWS_DEPTH", {0}, {{0}}},
};

static const xr_shader *load_conditional(xr_task *task, const char *tags, const char *pragma,
                                         const char *condition)
{
    return load_shader(task,
                       xr_format(task,
                                 "Shader \"x\" { Properties { %s } SubShader { Pass { %s HLSLPROGRAM\n"
                                 "#pragma %s\n#if %s\n#define RESULT yes\n#else\n#define RESULT no\n#endif\n"
                                 "float yes, no;\n" ENTRY_POINTS VERTEX FRAGMENT "ENDHLSL } } }",
                                 properties, tags, pragma, condition));
}

TASK_TEST(defines_what_the_variant_asks_for)
{
    const xr_shader *shader =
        load_conditional(task, variants[_i].tags, variants[_i].pragma, variants[_i].condition);
    xr_variant variant = variants[_i].variant;
    variant.properties = look_up(task, variants[_i].material, NULL);
    ck_assert_str_eq(only_uniform(xr_pass_program(task, first_pass(shader), &variant)), "yes");
}

TASK_TEST(variants_that_define_the_same_share_a_program)
{
    const xr_pass *pass = first_pass(load_conditional(task, "", "shader_feature A", "A"));
    const xrast_program *plain = xr_pass_program(task, pass, &(xr_variant){0});
    ck_assert_str_eq(only_uniform(plain), "no");
    ck_assert_ptr_eq(
        xr_pass_program(task, pass, &(xr_variant){KEYWORDS("UNDECLARED"), .light = XR_LIGHT_POINT}), plain);
    ck_assert_str_eq(only_uniform(xr_pass_program(task, pass, &(xr_variant){KEYWORDS("A")})), "yes");
}

static void compile_with_word(xr_task *task, void *name)
{
    const test_property material[] = {{.name = name, .word = "Wrong"}, {0}};
    xr_pass_program(task, first_pass(load_conditional(task, "", "shader_feature A", "A")),
                    &(xr_variant){.properties = look_up(task, material, NULL)});
}

START_TEST(a_keyword_property_refuses_an_unknown_word)
{
    assert_task_fails(compile_with_word, (void *)"_Glow", "unknown-word", "takes On, Off or a number");
    assert_task_fails(compile_with_word, (void *)"_Style", "unknown-word", "None, Soft Edge, Hard");
}
END_TEST

TASK_TEST(include_blocks_serve_programs_of_their_language)
{
    const xr_shader *shader =
        load_subshader(task, "Pass { CGPROGRAM ENDCG } HLSLINCLUDE nonsense ENDHLSL "
                             "CGINCLUDE\n#define RESULT _Time\n" ENTRY_POINTS VERTEX FRAGMENT "ENDCG");
    ck_assert_str_eq(only_uniform(xr_pass_program(task, first_pass(shader), &(xr_variant){0})), "_Time");
}

static const struct {
    const char *written, *file;
} includes[] = {
    {"near.cginc", "game/Assets/Fx/near.cginc"},
    {"..\\SHARED\\Up.cginc", "game/Assets/Shared/up.cginc"},
    {"UnityCG.cginc", "game/Assets/Fx/UnityCG.cginc"},
    {"Assets/Lib/a.cginc", "game/Assets/Lib/a.cginc"},
    {"Packages/com.me.fx/a.hlsl", "game/Packages/com.me.fx/a.hlsl"},
    {"Packages/com.me.fx/Lib/a.hlsl", "game/Library/PackageCache/com.me.fx@1.2.0/Lib/a.hlsl"},
    {"Packages/com.me.fx/Lib/a.hlsl", "game/Assets/Lib/a.hlsl"},
    {"sub/far.cginc", "extra folder/sub/far.cginc"},
};

static const xrast_program *compile_including(xr_task *task, xr_shader_library *library, const char *name)
{
    const char *text = xr_format(
        task,
        "Shader \"x\" { SubShader { Pass { CGPROGRAM\n#include \"%s\"\n" ENTRY_POINTS VERTEX FRAGMENT
        "ENDCG } } }",
        name);
    return xr_pass_program(task,
                           first_pass(xr_shader_load_text(task, library, "game/Assets/Fx/x.shader", text)),
                           &(xr_variant){0});
}

TASK_TEST(finds_the_users_includes)
{
    xr_shader_library *library = xr_shader_library_create(task, (const char *[]){"extra folder"}, 1);
    put_file("game/Assets/package.json", "{}");
    put_file("game/Assets/Fx/inner.cginc", "#define RESULT found\n");
    put_file(includes[_i].file, "\xEF\xBB\xBF#include \"inner.cginc\"\r\nfloat found;");
    ck_assert_str_eq(only_uniform(compile_including(task, library, includes[_i].written)), "found");
    ck_assert_ptr_nonnull(strstr(xr_shader_library_file(library, 0), strrchr(includes[_i].file, '/')));
    ck_assert_str_eq(xr_shader_library_file(library, 1), "game/Assets/Fx/inner.cginc");
}

TASK_TEST(finds_an_include_that_was_moved_with_its_shader)
{
    put_file("game/Assets/Fx/moved.cginc", "#define RESULT found\nfloat found;");
    ck_assert_str_eq(only_uniform(compile_including(task, xr_shader_library_create(task, NULL, 0),
                                                    "/Assets/Fx/moved.cginc")),
                     "found");
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
    ck_assert_str_eq(only_uniform(compile_including(task, xr_shader_library_create(task, NULL, 0),
                                                    "../Shared/moved.cginc")),
                     "found");
    assert_reported(task, "include-moved", "no '../Shared/moved.cginc'");
}

/* Where a package lies, as seen from a shader in repository/modules/user. */
static const char *const package_folders[] = {"repository/modules/user", "repository/modules/base",
                                              "repository/Assets/Base"};

TASK_TEST(finds_a_package_by_the_name_in_its_manifest)
{
    put_file("repository/modules/user/package.json", "{\"name\": \"org.example.user\"}");
    put_file("repository/modules/user/x.hlsl", "#error This is another package's file.");
    put_file("repository/modules/broken/package.json", "{");
    put_file(xr_format(task, "%s/package.json", package_folders[_i]), "{\"name\": \"org.example.base\"}");
    put_file(xr_format(task, "%s/x.hlsl", package_folders[_i]), "#define RESULT found\nfloat found;");
    const xr_shader *shader = xr_shader_load_text(
        task, xr_shader_library_create(task, NULL, 0), "repository/modules/user/a.shader",
        "Shader \"x\" { SubShader { Pass { CGPROGRAM\n#include "
        "\"Packages/org.example.base/x.hlsl\"\n" ENTRY_POINTS VERTEX FRAGMENT "ENDCG } } }");
    ck_assert_str_eq(only_uniform(xr_pass_program(task, first_pass(shader), &(xr_variant){0})), "found");
}

static void include_file(xr_task *task, void *name)
{
    compile_including(task, xr_shader_library_create(task, NULL, 0), name);
}

static void load_file(xr_task *task, void *path)
{
    xr_shader_load(task, xr_shader_library_create(task, NULL, 0), path, XR_NOWHERE);
}

START_TEST(reads_only_shader_source_wherever_a_link_leads)
{
    put_file("game/Assets/Fx/secret.txt", "password");
    ck_assert(symlink("secret.txt", "game/Assets/Fx/link.cginc") == 0 &&
              symlink("secret.txt", "game/Assets/Fx/link.shader") == 0);
    assert_task_fails(include_file, (char[]){"secret.txt"}, "not-shader-source", "secret.txt");
    assert_task_fails(include_file, (char[]){"link.cginc"}, "not-shader-source", "link.cginc");
    assert_task_fails(load_file, (char[]){"game/Assets/Fx/link.shader"}, "not-shader-source", "link.shader");
}
END_TEST

TASK_TEST(finds_built_in_includes)
{
    put_file("game/Assets/Fx/a.cginc", "#include \"unitycg.CGINC\"\n#include "
                                       "\"../Old/Lighting.cginc\"\n#define RESULT _LightColor0 * UNITY_PI\n");
    ck_assert_str_eq(
        only_uniform(compile_including(task, xr_shader_library_create(task, NULL, 0), "a.cginc")),
        "_LightColor0");
}

static const bad_text bad_passes[] = {
    {"CGPROGRAM\n" VERTEX "ENDCG", "no-entry-point", "#pragma vertex NAME"},
    {"CGPROGRAM\n#pragma surface surf Lambert\nENDCG", "syntax", "out of the Pass"},
    {"CGPROGRAM\n#pragma geometry g\nENDCG", "unsupported", "geometry"},
};

static void compile_pass(xr_task *task, void *body)
{
    xr_pass_program(task, load_pass(task, body), &(xr_variant){0});
}

START_TEST(refuses_a_bad_program)
{
    assert_task_fails(compile_pass, (void *)bad_passes[_i].text, bad_passes[_i].id, bad_passes[_i].part);
}
END_TEST

static void compile_every_pass(xr_task *task, void *body)
{
    const xr_technique *technique = xr_choose_technique(task, load_subshader(task, body),
                                                        (xr_platform){.pipeline = XR_PIPELINE_BUILT_IN});
    for (size_t i = 0; i < technique->passes.count; i++) {
        xr_pass_program(task, technique->passes.items[i].pass, &(xr_variant){0});
    }
}

TASK_TEST(passes_cannot_multiply_a_large_text_without_bound)
{
    xr_text body = {0};
    xr_text_format(task, &body, "CGINCLUDE //%*s\n" ENTRY_POINTS VERTEX "void frag() {}\nENDCG ", 6 << 20,
                   "");
    for (int i = 0; i < 32; i++) {
        xr_text_add(task, &body, "Pass { CGPROGRAM ENDCG }");
    }
    assert_task_fails(compile_every_pass, body.items, "shader-too-large", "too many passes");
}

TASK_TEST(an_hlsl_program_has_no_automatic_includes)
{
    char *body = xr_string_copy(task, "HLSLPROGRAM\n" ENTRY_POINTS VERTEX
                                      "float4 frag() : SV_Target { return _Time; }\nENDHLSL");
    ck_assert(!attempt_task(&(task_call){compile_pass, body}, task->diagnostics));
    ck_assert_uint_eq(xrast_diagnostics_get(task->diagnostics, 0)->line, 5);
}

/* Asserts nothing, as Check allocates too. */
static void load_choose_and_compile(xr_task *task, void *data)
{
    (void)data;
    const xr_shader *shader =
        xr_shader_load(task, xr_shader_library_create(task, NULL, 0), "Assets/a.shader", XR_NOWHERE);
    const xr_technique *technique =
        xr_choose_technique(task, shader, (xr_platform){.pipeline = XR_PIPELINE_BUILT_IN});
    xr_pass_program(task, technique->passes.items[0].pass, &(xr_variant){0});
    xr_choose_depth_pass(task, shader, (xr_platform){.pipeline = XR_PIPELINE_BUILT_IN}, false);
}

START_TEST(survives_each_failed_allocation)
{
    put_file("Assets/a.shader", "Shader \"A\" { SubShader { UsePass \"B/P\" } Fallback \"Diffuse\" }");
    put_file(
        "Assets/b/b.shader",
        "Shader \"B\" { SubShader { Pass { Name \"P\" HLSLPROGRAM\n#include \"Assets/c.hlsl\"\n" ENTRY_POINTS
        "ENDHLSL } } }");
    put_file("Assets/c.hlsl", "#define RESULT 1\n" VERTEX FRAGMENT);
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){load_choose_and_compile, NULL}), 10);
}
END_TEST

/* Text that compiles for OpenGL alone, and the uniform that shows which macros it gets under Direct3D. */
static const struct {
    const char *text, *uniform, *cause;
} opengl_only[] = {
    {"#if SHADER_API_D3D11\n#pragma geometry g\n#endif", "_Reversed", "geometry"},
    {"#ifndef SHADER_API_GLCORE\nfloat f = lacking;\n#endif", "_Reversed", "lacking"},
    {"#if UNITY_UV_STARTS_AT_TOP\n#error upside down\n#endif", "_Plain", "upside down"},
};

TASK_TEST(what_draws_under_opengl_draws_under_direct3d)
{
    const xr_pass *pass = load_pass(
        task,
        xr_format(
            task,
            "CGPROGRAM\n%s\n" ENTRY_POINTS "float4 _Reversed, _Plain;\n"
            "#if UNITY_REVERSED_Z\n#define RESULT _Reversed\n#else\n#define RESULT _Plain\n#endif\n" VERTEX
                FRAGMENT "ENDCG",
            opengl_only[_i].text));
    const xrast_program *program = xr_pass_program(task, pass, &(xr_variant){.direct3d = true});
    ck_assert_str_eq(only_uniform(program), opengl_only[_i].uniform);
    assert_reported(task, "direct3d-branch", opengl_only[_i].cause);
    ck_assert_ptr_eq(xr_pass_program(task, pass, &(xr_variant){.direct3d = true}), program);
    ck_assert_str_eq(only_uniform(xr_pass_program(task, pass, &(xr_variant){0})), "_Plain");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, defines_what_the_variant_asks_for, 0, XR_COUNT(variants));
    tcase_add_test(tests, variants_that_define_the_same_share_a_program);
    tcase_add_test(tests, a_keyword_property_refuses_an_unknown_word);
    tcase_add_test(tests, include_blocks_serve_programs_of_their_language);
    tcase_add_loop_test(tests, finds_the_users_includes, 0, XR_COUNT(includes));
    tcase_add_test(tests, finds_an_include_that_was_moved_with_its_shader);
    tcase_add_test(tests, finds_built_in_includes);
    tcase_add_loop_test(tests, refuses_a_bad_program, 0, XR_COUNT(bad_passes));
    tcase_add_test(tests, passes_cannot_multiply_a_large_text_without_bound);
    tcase_add_test(tests, an_hlsl_program_has_no_automatic_includes);
    tcase_add_loop_test(tests, what_draws_under_opengl_draws_under_direct3d, 0, XR_COUNT(opengl_only));
    tcase_add_test(tests, survives_each_failed_allocation);
    tcase_add_loop_test(tests, finds_a_package_by_the_name_in_its_manifest, 0, XR_COUNT(package_folders));
    tcase_add_test(tests, reads_only_shader_source_wherever_a_link_leads);
}
