/* A built-in function is read only when something calls it. Here every one is, as if a user had written it.
 */
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "support/shaderlab.h"
#include "unity/shaderlab/library.h"

const char suite_name[] = "every built-in include";

extern const xr_memory_file xr_shaderlab_files[];

#define URP_SHADERS "Packages/com.unity.render-pipelines.universal/Shaders/"

static const char *const keyword_sets[] = {
    "#define UNITY_COLORSPACE_GAMMA\n#define DIRECTIONAL\n#define LIGHTPROBE_SH\n",
    "#define POINT\n#define FOG_EXP2\n#define _NORMALMAP\n#define _PARALLAXMAP\n#define "
    "_DETAIL_MULX2\n#define _EMISSION\n"
    "#define _ALPHATEST_ON\n#define _ALPHAPREMULTIPLY_ON\n#define _METALLICGLOSSMAP\n#define _SPECGLOSSMAP\n"
    "#define _METALLICSPECGLOSSMAP\n#define _OCCLUSIONMAP\n#define _SPECULAR_SETUP\n#define "
    "_ADDITIONAL_LIGHTS\n"
    "#define _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A\n#define PIXELSNAP_ON\n#define REQUIRE_DEPTH_TEXTURE\n",
};

static xr_hlsl_include resolve(xr_task *task, void *shader, const char *name, const xr_source *includer,
                               xr_place place)
{
    return (xr_hlsl_include){xr_shader_find_include(task, shader, name, includer, place).source, false};
}

/* The file that its users include first; or NULL if it needs the text of a whole shader. */
static const char *prerequisite(const char *name)
{
    if (strstr(name, "xrast/") || strstr(name, "/ShaderGraph/") || strstr(name, "/Particles.hlsl") ||
        strstr(name, "/2DCommon")) {
        return NULL;
    }
    if (strstr(name, "Pass.hlsl")) {
        return strstr(name, "SimpleLit") ? URP_SHADERS "SimpleLitInput.hlsl" : URP_SHADERS "LitInput.hlsl";
    }
    if (strstr(name, "SpaceTransforms")) {
        return "xrast/Frame.hlsl";
    }
    return xr_path_has_extension(name, ".cginc") ? "UnityShaderVariables.cginc" : "xrast/Platform.hlsl";
}

TASK_TEST(compiles_whole)
{
    const xr_shader *shader = load_subshader(task, "");
    size_t checked = 0;
    for (const xr_memory_file *file = xr_shaderlab_files; file->name; file++) {
        const char *name = strchr(file->name, '/') + 1;
        if (strstr(file->name, "include/") != file->name || !prerequisite(name)) {
            continue;
        }
        xr_task scratch = xr_task_scratch(task);
        const char *text = xr_format(&scratch, "%s#include \"%s\"\n#include \"%s\"", keyword_sets[_i],
                                     prerequisite(name), name);
        const xr_hlsl_span span = {
            .source = xr_source_from_text(&scratch, "/dev/null/test.hlsl", text, strlen(text)),
            .end = (uint32_t)strlen(text)};
        xr_hlsl_parse(&scratch, &(xr_hlsl_input){.spans = &span,
                                                 .span_count = 1,
                                                 .resolve = resolve,
                                                 .resolver_context = (void *)shader});
        xr_arena_destroy(scratch.arena);
        checked++;
    }
    ck_assert_uint_gt(checked, 60);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, compiles_whole, 0, XR_COUNT(keyword_sets));
}
