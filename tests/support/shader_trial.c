#include "support/shader_trial.h"

#include <math.h>
#include <string.h>
#include <xrast/image.h>
#include <xrast/scene.h>

#include "base/text.h"
#include "support/scratch.h"

/* Each of four pixels shows one number, as 24 bits of fixed point with this offset. */
static const double value_offset = 128, value_scale = 65536;

static const char value_shader[] =
    "Shader \"Value\" { Properties { _MainTex (\"\", 2D) = \"white\" {} } SubShader { Pass { Cull Off %s\n"
    "#pragma vertex TrialVertex\n#pragma fragment TrialFragment\n"
    "%s\n"
    "float4 Padded(float v) { return float4(v, 0, 0, 0); }\n"
    "float4 Padded(float2 v) { return float4(v, 0, 0); }\n"
    "float4 Padded(float3 v) { return float4(v, 0); }\n"
    "float4 Padded(float4 v) { return v; }\n"
    "float4 Trial() { %.*s return Padded((%s) * 1.0); }\n"
    "float4 TrialVertex(float4 corner : POSITION) : SV_POSITION { return corner; }\n"
    "float4 TrialFragment(float4 pixel : SV_POSITION) : SV_Target {\n"
    "    uint bits = (uint)((Trial()[(int)pixel.x] + 128) * 65536);\n"
    "    float3 c = (uint3(bits >> 16, bits >> 8, bits) & 255) / 255.0;\n"
    "#ifndef UNITY_COLORSPACE_GAMMA\n"
    "    c = c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4);\n"
    "#endif\n"
    "    return float4(c, 1);\n"
    "}\n%s } } }";

static const char value_scene[] =
    "{%s \"width\": 4, \"height\": 2, \"time\": 2, \"ambient\": [0.1, 0.2, 0.3],"
    "\"light\": {\"rotation\": [90, 0, 0], \"color\": [1, 0.5, 0.25]},"
    "\"meshes\": {\"all\": {\"positions\": [-1, -1, 0, -1, 3, 0, 3, -1, 0], \"indices\": [0, 1, 2]}},"
    "\"materials\": {\"m\": {\"shader\": \"value.shader\", \"properties\": {"
    "    \"_MainTex\": {\"file\": \"flat.png\", \"scale\": [2, 3], \"offset\": [4, 5]}}}},"
    "\"objects\": [{\"mesh\": \"all\", \"material\": \"m\","
    "    \"position\": [1, 2, 3], \"rotation\": [0, 90, 0], \"scale\": [2, 1, 4]}],"
    "\"cameras\": [{\"position\": [0, 0, -10], \"fov\": 90, \"near\": 1, \"far\": 101}]}";

static void release_target(void *target)
{
    xrast_target_destroy(target);
}

const xrast_target *draw_trial(xr_task *task, const char *scene)
{
    xrast_scene *loaded = xrast_scene_load_text("trial.json", scene, strlen(scene), NULL, task->diagnostics);
    if (!loaded) {
        xr_abandon(task);
    }
    const xrast_scene_info info = xrast_scene_describe(loaded);
    xrast_context_desc desc = xrast_context_desc_default();
    desc.threads = 1;
    xrast_context *context = xrast_context_create(&desc, task->diagnostics);
    xrast_target *target = xrast_target_create(info.width, info.height, task->diagnostics);
    const bool drawn =
        context && target && xrast_scene_render(loaded, context, target, NULL, task->diagnostics);
    xrast_context_destroy(context);
    xrast_scene_destroy(loaded);
    xr_defer(task, release_target, target);
    if (!drawn) {
        xr_abandon(task);
    }
    return target;
}

void assert_pixel_near(const xrast_target *target, int32_t x, int32_t y, const double color[4])
{
    const xrast_pixel pixel = xrast_target_pixel(target, x, y);
    for (int i = 0; i < 4; i++) {
        const double expected = 255 * fmin(fmax(color[i], 0), 1);
        ck_assert_msg(fabs(pixel.color[i] - expected) <= 1, "channel %d of pixel (%d, %d) is %d, not %.1f", i,
                      x, y, pixel.color[i], expected);
    }
}

static void put_flat_texture(xr_task *task)
{
    static const uint8_t texel[] = {51, 102, 153, 204};
    xrast_png_desc desc = xrast_png_desc_default();
    desc.width = desc.height = 1;
    desc.pixels = texel;
    desc.threads = 1;
    ck_assert(xrast_png_write("flat.png", &desc, task->diagnostics));
}

static const char card_scene[] =
    "{%s \"width\": 5, \"height\": 5, \"light\": {\"rotation\": [0, 60, 0], \"color\": [0.8, 0.8, 0.8]},"
    "\"cameras\": [{\"position\": [0, 0.2, -2], \"fov\": 0.5, \"near\": 1, \"far\": 11}], \"objects\": ["
    "{\"mesh\": \"quad\", \"position\": [0, 0, 0.5], \"material\": {\"shader\": \"unlit\", \"queue\": 1000,"
    "    \"state\": \"Stencil { Ref 1 Pass Replace }\", \"properties\": {\"_Color\": [0.2, 0.4, 0.6]}}},"
    "%s {\"mesh\": \"quad\", \"material\": {%s}}]}";

static const char card_wall[] =
    "{\"mesh\": \"quad\", \"position\": [0, 0, -0.5], \"material\": {\"shader\": \"unlit\","
    "    \"queue\": 1001, \"properties\": {\"_Color\": [0.4, 0.2, 0]}}},";

xrast_pixel draw_card(xr_task *task, card_trial trial)
{
    put_flat_texture(task);
    const xrast_target *target =
        draw_trial(task, xr_format(task, card_scene, trial.scene_keys ? trial.scene_keys : "",
                                   trial.hidden ? card_wall : "", trial.material));
    for (size_t i = 0; i < xrast_diagnostics_count(task->diagnostics); i++) {
        const xrast_diagnostic *said = xrast_diagnostics_get(task->diagnostics, i);
        ck_assert_msg(said->severity == XRAST_SEVERITY_NOTE, "%s: %s", trial.material, said->message);
    }
    return xrast_target_pixel(target, 2, 2);
}

void assert_color_near(xrast_pixel pixel, const double color[3], const char *what)
{
    for (int i = 0; i < 3; i++) {
        const double expected = 255 * fmin(fmax(color[i], 0), 1);
        ck_assert_msg(fabs(pixel.color[i] - expected) <= 1.5, "%s: channel %d is %d, not %.1f", what, i,
                      pixel.color[i], expected);
    }
}

void assert_hlsl_value(xr_task *task, const hlsl_setting *setting, const hlsl_value *value)
{
    const char *last_semicolon = strrchr(value->code, ';');
    const char *expression = last_semicolon ? last_semicolon + 1 : value->code;
    put_flat_texture(task);
    put_file("value.shader",
             xr_format(task, value_shader,
                       setting->is_cg ? "Tags { \"LightMode\" = \"ForwardBase\" } CGPROGRAM" : "HLSLPROGRAM",
                       setting->header, (int)(expression - value->code), value->code, expression,
                       setting->is_cg ? "ENDCG" : "ENDHLSL"));
    const xrast_target *target =
        draw_trial(task, xr_format(task, value_scene, setting->scene_keys ? setting->scene_keys : ""));
    for (int32_t i = 0; i < 4; i++) {
        const xrast_pixel pixel = xrast_target_pixel(target, i, 0);
        const double found =
            (pixel.color[0] << 16 | pixel.color[1] << 8 | pixel.color[2]) / value_scale - value_offset;
        ck_assert_msg(fabs(found - value->expected[i]) <= 1e-4 * (1 + fabs(found)),
                      "number %d of `%s` is %.5f, not %.5f", i, value->code, found, value->expected[i]);
    }
}
