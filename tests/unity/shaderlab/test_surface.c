/* Surface shaders, each drawn as one pixel whose colour is worked out here. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "support/scratch.h"
#include "support/shader_trial.h"

const char suite_name[] = "surface shaders";

/* A triangle faces the camera, 2 away, and covers the one pixel with its point (0.25, 0.5, 0.75). There the
 * normal is -z, the tangent +x and the bitangent +y. The light is 60 degrees above the normal. */
static const char scene[] =
    "{%s \"width\": 1, \"height\": 1, \"ambient\": [0.1, 0.2, 0.3],"
    "\"light\": {\"rotation\": [60, 0, 0], \"color\": [1, 0.8, 0.6]},"
    "\"meshes\": {\"one\": {\"positions\": [-1, -1, 0, 0, 2, 0, 1, -1, 0], \"indices\": [0, 1, 2],"
    "    \"normals\": [0, 0, -1, 0, 0, -1, 0, 0, -1], \"tangents\": [1, 0, 0, -1, 1, 0, 0, -1, 1, 0, 0, -1],"
    "    \"uvs\": [0.1, 0.2, 0.1, 0.2, 0.1, 0.2], \"colors\": [1, 0.4, 0, 1, 1, 0.4, 0, 1, 1, 0.4, 0, 1]}},"
    "\"materials\": {\"m\": {\"shader\": \"surface.shader\", \"properties\": {\"_Cutoff\": 0.5,"
    "    \"_SpecColor\": [0.5, 0.5, 1], \"_MainTex\": {\"file\": \"white\", \"scale\": [2, 3], \"offset\": "
    "[0.5, 0]}}}},"
    "\"objects\": [{\"mesh\": \"one\", \"material\": \"m\", \"position\": [0.25, 0.5, 0.75]}],"
    "\"cameras\": [{\"position\": [0.25, 0.5, -1.25], \"background\": [0.2, 0.4, 0.6, 0.2]}]}";

/* One unit in front of the pixel, with a range of 5: half of it arrives. */
static const char point_light[] = "\"lights\": [{\"type\": \"point\", \"position\": [0.25, 0.5, -0.25], "
                                  "\"range\": 5, \"color\": [0.4, 0, 0.2]}],";

static const char second_sun[] =
    "\"lights\": [{\"type\": \"directional\", \"rotation\": [0, 0, 0], \"color\": [0.4, 0, 0.2]}],";

static const double light[] = {1, 0.8, 0.6}, ambient[] = {0.1, 0.2, 0.3};

typedef struct surface_case {
    const char *pragma, *input, *body;
    double expected[4];
    const char *functions, *scene_keys;
} surface_case;

#define BACKGROUND         \
    {                      \
        0.2, 0.4, 0.6, 0.2 \
    }
#define HALF_LAMBERT                                           \
    "half4 LightingHalf(SurfaceOutput s, half3 l, half atten)" \
    "{ return half4(s.Albedo * _LightColor0.rgb * atten * (dot(s.Normal, l) * 0.5 + 0.5), 0.6); }"

static const surface_case cases[] = {
    /* Lighting models. With an albedo of a half, Lambert gives (0.3, 0.3, 0.3). */
    {"Lambert", "", "o.Albedo = 0.5;", {0.3, 0.3, 0.3, 1}, "", ""},
    {"Lambert noambient", "", "o.Albedo = 0.5; o.Emission.r = 0.5;", {0.75, 0.2, 0.15, 1}, "", ""},
    {"BlinnPhong", "", "o.Specular = 4.0 / 128; o.Gloss = 0.5;", {0.140625, 0.1125, 0.16875, 1}, "", ""},
    {"Half", "", "o.Albedo = 0.5;", {0.425, 0.4, 0.375, 1}, HALF_LAMBERT, ""},
    {"Half noambient keepalpha", "", "o.Albedo = 0.5;", {0.375, 0.3, 0.225, 0.6}, HALF_LAMBERT, ""},
    {"View",
     "",
     "",
     {0.866025, 1, 1, 1},
     "half4 LightingView(SurfaceOutput s, half3 l, half3 v, half a) { return half4(l.y, -v.z, a, 0); }",
     ""},
    {"View halfasview",
     "",
     "",
     {0.5, 0.866025, 0, 1},
     "half4 LightingView(SurfaceOutput s, half3 l, half3 v, half a) { return half4(v.y, -v.z, 0, 0); }",
     ""},
    {"Gi",
     "",
     "",
     {0.25, 0.2, 0.7, 1},
     "half4 LightingGi(SurfaceOutput s, UnityGI gi) { return half4(gi.light.color.r, gi.indirect.diffuse.g,"
     "gi.indirect.specular.b, 0); }"
     "void LightingGi_GI(SurfaceOutput s, UnityGIInput d, inout UnityGI gi)"
     "{ d.atten = 0.25; gi = UnityGlobalIllumination(d, 1, s.Normal); gi.indirect.specular = 0.7; }",
     ""},

    /* Further lights add no ambient light and no emission. */
    {"Lambert", "", "o.Albedo = 0.5; o.Emission = 0.2;", {0.6, 0.5, 0.55, 1}, "", point_light},
    {"Lambert", "", "o.Albedo = 0.5;", {0.5, 0.3, 0.4, 1}, "", second_sun},
    {"Lambert noforwardadd", "", "o.Albedo = 0.5;", {0.3, 0.3, 0.3, 1}, "", point_light},
    {"Half", "", "o.Albedo = 0.5;", {0.525, 0.4, 0.425, 1}, HALF_LAMBERT, point_light},

    /* Input. The albedo is 0, so emission is all that shows. */
    {"Lambert", "float2 uv_MainTex;", "o.Emission.rg = IN.uv_MainTex;", {0.7, 0.6, 0, 1}, "", ""},
    {"Lambert",
     "float2 uv_MainTex;",
     "o.Emission.rg = IN.uv_MainTex;",
     {0.7, 0.6, 0, 1},
     "float4 _MainTex_ST;",
     ""},
    {"Lambert", "half4 uv;", "o.Emission = IN.uv;", {0.1, 0.2, 0, 1}, "", ""},
    {"Lambert", "float3 worldPos;", "o.Emission = IN.worldPos;", {0.25, 0.5, 0.75, 1}, "", ""},
    {"Lambert",
     "float3 worldNormal, viewDir;",
     "o.Emission.rg = -float2(IN.worldNormal.z, IN.viewDir.z);",
     {1, 1, 0, 1},
     "",
     ""},
    {"Lambert", "float3 worldRefl;", "o.Emission = IN.worldRefl * -0.25;", {0, 0, 0.5, 1}, "", ""},
    {"Lambert", "float4 screenPos;", "o.Emission = IN.screenPos.xyw / 4;", {0.25, 0.25, 0.5, 1}, "", ""},
    {"Lambert", "fixed4 tint : Color;", "o.Emission = IN.tint;", {1, 0.4, 0, 1}, "", ""},
    {"Lambert",
     "float a : VFACE; bool b : SV_IsFrontFace;",
     "o.Emission.rg = float2(IN.a > 0, IN.b);",
     {1, 1, 0, 1},
     "",
     ""},
    {"Lambert", "float3 other;", "o.Emission = IN.other - o.Normal;", {0, 0, 1, 1}, "", ""},

    /* A written normal is in tangent space, and takes viewDir there. This one points at the light. */
    {"Lambert", "", "o.Albedo = 0.5; o.Normal = float3(0, 1.732051, 1);", {0.55, 0.5, 0.45, 1}, "", ""},
    {"Lambert", "float3 viewDir;", "o.Normal.z = 1; o.Emission = IN.viewDir;", {0, 0, 1, 1}, "", ""},
    {"Lambert",
     "float3 worldNormal; INTERNAL_DATA",
     "o.Normal = float3(0.6, 0.8, 0); o.Emission = WorldNormalVector(IN, o.Normal);",
     {0.6, 0.8, 0, 1},
     "",
     ""},
    {"Lambert",
     "float3 worldRefl; INTERNAL_DATA",
     "bend(o); o.Emission = abs(WorldReflectionVector(IN, o.Normal));",
     {0.96, 0, 0.28, 1},
     "void bend(inout SurfaceOutput o) { o.Normal = float3(0.6, 0, 0.8); }",
     ""},

    /* Vertex and final-colour functions, under names that the stages could have wanted for themselves. */
    {"Lambert vertex:vertex",
     "float3 worldPos;",
     "o.Emission = IN.worldPos;",
     {0.25, 0.5, 0.5, 1},
     "void vertex(inout appdata_base v) { v.vertex.xyz += v.normal * 0.25; }",
     ""},
    {"Lambert vertex: input",
     "float2 uv_MainTex; float own; float2x2 more;",
     "o.Emission = float3(IN.uv_MainTex.x, IN.own, IN.more._m10);",
     {0.9, 0.4, 0.3, 1},
     "struct Own { float4 vertex : POSITION; float2 texcoord : TEXCOORD0; float4 paint : COLOR; };"
     "void input(inout Own v, out Input o) { UNITY_INITIALIZE_OUTPUT(Input, o); v.texcoord *= 2;"
     "o.own = v.paint.g; o.more = float2x2(0.1, 0.2, 0.3, 0.4); }",
     ""},
    {"Lambert finalcolor:color",
     "",
     "o.Albedo = 0.5;",
     {0.6, 0.3, 0.5, 1},
     "void color(Input IN, SurfaceOutput o, inout fixed4 c) { c.r *= 2; c.b = o.Albedo.b; }",
     ""},

    /* Transparency. */
    {"Lambert keepalpha", "", "o.Alpha = 0.6;", {0, 0, 0, 0.6}, "", ""},
    {"Lambert alpha", "", "o.Emission = 1; o.Alpha = 0.2;", {0.36, 0.52, 0.68, 0.2}, "", ""},
    {"Lambert alpha:fade", "", "o.Albedo = 1; o.Alpha = 0.4;", {0.44, 0.48, 0.64, 0.2}, "", point_light},
    {"Lambert alpha:premul", "", "o.Emission = 0.2; o.Alpha = 0.4;", {0.32, 0.44, 0.56, 0.2}, "", ""},
    {"Lambert decal:add", "", "o.Emission = 0.2;", {0.4, 0.6, 0.8, 0.2}, "", ""},
    {"Lambert decal:blend", "", "o.Alpha = 1;", {0, 0, 0, 1}, "", ""},
    {"Lambert alphatest:_Cutoff", "", "o.Alpha = 0.49;", BACKGROUND, "", ""},
    {"Lambert alphatest:_Cutoff addshadow", "", "o.Alpha = 0.5;", {0, 0, 0, 0.2}, "float _Cutoff;", ""},
};

static const xrast_target *draw_case(xr_task *task, const surface_case *given, const char *output)
{
    put_file(
        "surface.shader",
        xr_format(task,
                  "Shader \"S\" { Properties { _MainTex (\"\", 2D) = \"white\" {} } SubShader { CGPROGRAM\n"
                  "#pragma surface surf %s\nstruct Input { float unused; %s };\n%s\n"
                  "void surf(Input IN, inout %s o) { %s }\nENDCG } }",
                  given->pragma, given->input, given->functions, output, given->body));
    return draw_trial(task, xr_format(task, scene, given->scene_keys));
}

TASK_TEST(a_surface_shader_gives)
{
    assert_pixel_near(draw_case(task, &cases[_i], "SurfaceOutput"), 0, 0, cases[_i].expected);
}

/* One channel of the Standard model in a gamma project, as its formulas are published. The view is head-on.
 */
static double standard_model(int channel, double diffuse, double specular, double reflectivity,
                             double smoothness)
{
    const double nl = 0.5, nh = sqrt(0.75), lh = nh;
    const double r = 1 - smoothness, a = r * r;
    const double distribution = a * a / pow(nh * nh * (a * a - 1) + 1, 2);
    const double visibility = 0.5 / (nl + nl * (1 - a) + a);
    const double burley = 1 + (2 * lh * lh * r - 0.5) * pow(1 - nl, 5);
    const double fresnel = specular + (1 - specular) * pow(1 - lh, 5);
    const double highlight = reflectivity > 0 ? sqrt(distribution * visibility) * fresnel : 0;
    return diffuse * (ambient[channel] + light[channel] * burley * nl) + light[channel] * nl * highlight +
           ambient[channel] * (1 - 0.28 * a * r) * specular;
}

static const double dielectric = 0.220916301;

TASK_TEST(standard_follows_its_formulas)
{
    const double metallic = _i % 3 / 2.0, smoothness = _i < 3 ? 0.1 : 0.6, albedo = 0.7;
    const surface_case given = {"Standard fullforwardshadows",
                                "",
                                xr_format(task, "o.Albedo = 0.7; o.Metallic = %d / 2.0; o.Smoothness = 0.%d;",
                                          _i % 3, _i < 3 ? 1 : 6),
                                {0},
                                "",
                                ""};
    const double unreflected = (1 - dielectric) * (1 - metallic);
    double expected[4] = {[3] = 1};
    for (int i = 0; i < 3; i++) {
        expected[i] = standard_model(i, albedo * unreflected, dielectric + (albedo - dielectric) * metallic,
                                     1 - unreflected, smoothness);
    }
    assert_pixel_near(draw_case(task, &given, "SurfaceOutputStandard"), 0, 0, expected);
    ck_assert_ptr_nonnull(xrast_diagnostics_find(task->diagnostics, "stand-in-probes"));
}

/* Plain "alpha" is premultiplied here: highlights stay, and hide the background as much as they reflect. */
TASK_TEST(standard_specular_makes_glass)
{
    static const double background[] = BACKGROUND;
    const surface_case given = {"StandardSpecular alpha",
                                "",
                                "o.Albedo = 1; o.Specular = 0.2; o.Smoothness = 0.5; o.Alpha = 0.25;",
                                {0},
                                "",
                                ""};
    double expected[4] = {[3] = background[3]};
    for (int i = 0; i < 3; i++) {
        expected[i] = standard_model(i, 0.8 * 0.25, 0.2, 0.2, 0.5) + background[i] * 0.8 * 0.75;
    }
    assert_pixel_near(draw_case(task, &given, "SurfaceOutputStandardSpecular"), 0, 0, expected);
}

TASK_TEST(an_unknown_option_is_named_and_ignored)
{
    const surface_case given = {"Lambert alpha:glass nometa", "", "o.Albedo = 0.5;",
                                {0.3, 0.3, 0.3, 1},           "", ""};
    assert_pixel_near(draw_case(task, &given, "SurfaceOutput"), 0, 0, given.expected);
    const xrast_diagnostic *warning = xrast_diagnostics_find(task->diagnostics, "unknown-surface-option");
    ck_assert(warning && warning->line == 2 && warning->column == 30);
    ck_assert_str_eq(warning->message, "'alpha:glass' is not a surface shader option, and is ignored");
}

/* The function is missing, so using it would fail. */
TASK_TEST(a_space_before_its_colon_turns_an_option_off)
{
    draw_case(task, &(surface_case){"Lambert vertex : vert", "", "", {0}, "", ""}, "SurfaceOutput");
    const xrast_diagnostic *warning = xrast_diagnostics_find(task->diagnostics, "unknown-surface-option");
    ck_assert(warning && strstr(warning->message, "as in vertex:vert"));
}

static const struct mistake {
    const char *pragma, *functions, *id, *part;
} mistakes[] = {
    {"", "", "bad-surface-pragma", ":2:9:"},
    {"2D", "", "bad-surface-pragma", "a function and a lighting model"},
    {"Lambert alphatest:0.5", "", "bad-surface-pragma", "as in alphatest:_Cutoff"},
    {"Phong", "", "missing-surface-function", "LightingPhong("},
    {"Lambert vertex:vert", "", "missing-surface-function", "vert(inout appdata_full v)"},
    {"Lambert finalcolor:tint", "void tint(inout fixed4 c) {}", "missing-surface-function", "tint(Input IN"},
    {"Lambert vertex:vert", "void vert(inout float4 v) {}", "bad-surface-function", "'v' must be a struct"},
    {"Lambert tessellate:tess", "", "unsupported", ":2:30: error: tessellation"},
};

static void draw_mistake(xr_task *task, void *data)
{
    const struct mistake *mistake = data;
    draw_case(task, &(surface_case){mistake->pragma, "", "", {0}, mistake->functions, ""}, "SurfaceOutput");
}

START_TEST(a_mistake_is_named)
{
    struct mistake mistake = mistakes[_i];
    assert_task_fails(draw_mistake, &mistake, mistake.id, mistake.part);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_surface_shader_gives, 0, XR_COUNT(cases));
    tcase_add_loop_test(tests, standard_follows_its_formulas, 0, 6);
    tcase_add_test(tests, standard_specular_makes_glass);
    tcase_add_test(tests, an_unknown_option_is_named_and_ignored);
    tcase_add_test(tests, a_space_before_its_colon_turns_an_option_off);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, XR_COUNT(mistakes));
}
