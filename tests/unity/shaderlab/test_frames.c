/* What a pass gets from the rest of the frame: lights, the camera's textures, grabs and the mesh. */
#include "base/text.h"
#include "support/scratch.h"
#include "support/shader_trial.h"
#include "support/shaderlab.h"

const char suite_name[] = "frames of Unity's";

#define URP_FILE(path) "#include \"Packages/com.unity.render-pipelines.universal/" path ".hlsl\"\n"
#define URP(file) URP_FILE("ShaderLibrary/" file)
#define STAGES "\n#pragma vertex vert\n#pragma fragment frag\n"

/* `i` has the clip position `pos`, `screen`, `world`, and the mesh's `tangent` and `color`. */
#define PASS(state, header, color)                                                                           \
    "Pass { " state " CGPROGRAM" STAGES "#include \"Lighting.cginc\"\n#include \"AutoLight.cginc\"\n" header \
    "\nstruct v2f { float4 pos : SV_POSITION, screen : S, world : W, tangent : T, color : C; "               \
    "LIGHTING_COORDS(0, 1) };"                                                                               \
    "v2f vert(appdata_full v) { v2f o; o.pos = UnityObjectToClipPos(v.vertex); o.screen = "                  \
    "ComputeScreenPos(o.pos);"                                                                               \
    "o.world = mul(unity_ObjectToWorld, v.vertex); o.tangent = v.tangent; o.color = v.color; "               \
    "TRANSFER_VERTEX_TO_FRAGMENT(o) return o; }"                                                             \
    "float4 frag(v2f i) : SV_Target { return " color "; }\nENDCG }"
#define URP_PASS(state, header, color)                                                         \
    "Pass { " state " HLSLPROGRAM" STAGES URP("Core") header                                   \
        "float4 vert(float3 p : POSITION) : SV_POSITION { return TransformObjectToHClip(p); }" \
        "float4 frag() : SV_Target { return " color "; }\nENDHLSL }"
#define LATE "Tags { \"Queue\" = \"Transparent\" } "
#define ADDED "Tags { \"LightMode\" = \"ForwardAdd\" } Blend One One"
#define EYE_DEPTH                              \
    PASS("", "sampler2D _CameraDepthTexture;", \
         "LinearEyeDepth(SAMPLE_DEPTH_TEXTURE_PROJ(_CameraDepthTexture, i.screen)) / 10")
#define URP_EYE_DEPTH \
    URP_PASS("", URP("DeclareDepthTexture"), "LinearEyeDepth(SampleSceneDepth(0.5), _ZBufferParams) / 10")
#define STOCK_DEPTH_ONLY                                                                          \
    "Pass { Tags { \"LightMode\" = \"DepthOnly\" } HLSLPROGRAM\n#pragma vertex DepthOnlyVertex\n" \
    "#pragma fragment DepthOnlyFragment\n" URP_FILE("Shaders/LitInput")                           \
        URP_FILE("Shaders/DepthOnlyPass") "ENDHLSL }"
#define GRABBED(name) PASS("", "sampler2D " name ";", "tex2Dproj(" name ", i.screen).gbra")
#define SURFACE(options)                                                                          \
    "CGPROGRAM\n#pragma surface surf " options                                                    \
    "\nstruct Input { float2 uv; }; void surf(Input i, inout SurfaceOutput o) { o.Albedo = 0.5; " \
    "o.Emission.b = 0.25; }\nENDCG"
#define FURTHER                                                                                            \
    "\"lights\": [{\"rotation\": [60, 0, 0], \"color\": [0, 1, 0]}, {\"position\": [0, 0, 0], \"range\": " \
    "10, \"color\": [0, 0, 1]}],"
#define GREY(level)                \
    {                              \
        level, level, level, level \
    }

/* The subject is a quad 2 away from the camera. Behind it, 4 away, is a wall of (0.2, 0.4, 0.6) that is
 * turned 30 degrees about y. The main light is red, and shines along the view. */
static const char scene[] =
    "{%s \"width\": 1, \"height\": 1, \"ambient\": [0.1, 0.1, 0.1], \"light\": {\"rotation\": [0, 0, 0], "
    "\"color\": [1, 0, 0]},"
    "\"cameras\": [{\"near\": 1, \"far\": 10, %s}], \"objects\": ["
    "{\"mesh\": \"quad\", \"position\": [0, 0, 2], \"material\": {\"shader\": \"a.shader\", %s}},"
    "{\"mesh\": \"quad\", \"position\": [0, 0, 4], \"rotation\": [0, 30, 0], \"scale\": 3,"
    "\"material\": {\"shader\": \"unlit\", \"queue\": 1000, \"properties\": {\"_Color\": [0.2, 0.4, "
    "0.6]}}}]}";

static const struct {
    const char *subshader;
    double color[4];
    const char *scene, *camera, *material, *properties;
} frames[] = {
    /* A fifth of its range away, a point light has half of its strength. */
    {PASS("Tags { \"LightMode\" = \"ForwardBase\" }", "", "_LightColor0 * LIGHT_ATTENUATION(i)")
         PASS(ADDED, "#pragma multi_compile_fwdadd",
              "_LightColor0 * LIGHT_ATTENUATION(i) * -normalize(UnityWorldSpaceLightDir(i.world)).z"),
     {1, 0.5, 0.5, 1},
     .scene = FURTHER},
    {PASS("", "", "0")
         PASS(ADDED, "", "tex2D(_LightTexture0, dot(i._LightCoord, i._LightCoord)).UNITY_ATTEN_CHANNEL"),
     GREY(0.5), .scene = "\"lights\": [{\"position\": [0, 0, 0]}],"},
    {SURFACE("Lambert"), {0.55, 0.3, 0.55, 1}, .scene = FURTHER},
    {SURFACE("Lambert, noforwardadd"), {0.55, 0.05, 0.3, 1}, .scene = FURTHER},
    {"UsePass \"Diffuse/FORWARD\"", {1, 0.6, 0.6, 1}, .scene = FURTHER},

    {LATE EYE_DEPTH, GREY(0.4), .scene = ""},
    {EYE_DEPTH, GREY(0.4), .scene = ""},
    {EYE_DEPTH "} Fallback \"VertexLit\" SubShader {", GREY(0.2), .scene = ""},
    {EYE_DEPTH, GREY(1), .camera = "\"depth_texture\": \"copy\""},
    {LATE URP_EYE_DEPTH, GREY(0.4), .scene = ""},
    {URP_EYE_DEPTH STOCK_DEPTH_ONLY, GREY(0.2), .camera = "\"depth_texture\": \"prepass\""},
    {URP_EYE_DEPTH URP_PASS("Tags { \"LightMode\" = \"DepthOnly\" }", "", "0"), GREY(0.2),
     .camera = "\"depth_texture\": \"prepass\""},
    {LATE PASS("",
               "sampler2D _CameraDepthNormalsTexture; float4 Read() { float4 r; "
               "DecodeDepthNormal(tex2D(_CameraDepthNormalsTexture, 0.5), r.w, r.xyz); return r; }",
               "Read() * float4(-0.2, 1, 0.2, 1)"),
     {0.1, 0, 0.173, 0.4},
     .scene = ""},
    {LATE URP_PASS("", URP("DeclareOpaqueTexture"), "float4(SampleSceneColor(0.5).bgr, 1)"),
     {0.6, 0.4, 0.2, 1},
     .scene = ""},

    {"GrabPass {}" GRABBED("_GrabTexture") "GrabPass {}" GRABBED("_GrabTexture"),
     {0.6, 0.2, 0.4, 1},
     .scene = ""},
    {"GrabPass { \"_Once\" }" GRABBED("_Once") "GrabPass { \"_Once\" }" GRABBED("_Once"),
     {0.4, 0.6, 0.2, 1},
     .scene = ""},

    {PASS("", "", "float4(i.tangent.xyz, i.color.r) * -i.tangent.w"), {1, 0, 0, 1}, .scene = ""},
    {PASS("", "samplerCUBE _Sky; sampler3D _Fog;", "texCUBE(_Sky, 1) + tex3D(_Fog, 0)"),
     {1, 0.5, 0.5, 0.5},
     .material = "\"properties\": {\"_Sky\": \"red\"}",
     .properties = "_Fog (\"\", 3D) = \"\" {}"},
    {PASS("", "sampler2D _Bumps;", "float4(UnpackNormal(tex2D(_Bumps, 0)) * 0.5 + 0.5, 1)"),
     {0.5, 0.5, 1, 1},
     .properties = "_Bumps (\"\", 2D) = \"bump\" {}"},
    {PASS("", "#pragma shader_feature A\n#pragma multi_compile B C\n#if A && B\n#define X 0.5\n#endif", "X"),
     GREY(0.5), .material = "\"keywords\": [\"A\"]"},
    {PASS("",
          "#ifdef SHADER_STAGE_FRAGMENT\n#define X 0.5\n#else\n#define X 1\n#define UnityObjectToClipPos(p) "
          "0\n#endif",
          "X"),
     {0.2, 0.4, 0.6, 1},
     .scene = ""},
    {PASS("", "#ifdef SHADER_STAGE_VERTEX\n#define X 1\n#else\n#define X 0.5\n#endif", "X"), GREY(0.5),
     .scene = ""},
    {PASS("", "uniform float4 unity_Scale; float4x4 _CameraToWorld;",
          "unity_Scale.w * _CameraToWorld[2] / 2"),
     {0, 0, 0.5, 0},
     .scene = ""},

    /* A renderer feature may draw a pass that the pipeline skips. */
    {URP_PASS("", "", "1") URP_PASS("Name \"Rim\" Tags { \"LightMode\" = \"XRay\" }", "", "0.5"), GREY(0.5),
     .camera = "\"redraw\": {\"material\": {\"shader\": \"a.shader\", \"passes\": [\"Rim\"]}}"},

    /* The subject is nearer than the near plane. */
    {PASS("ZClip False", "", "1"), GREY(1), .camera = "\"position\": [0, 0, 1.5]"},
    {PASS("", "", "1"), {0.2, 0.4, 0.6, 1}, .camera = "\"position\": [0, 0, 1.5]"},

    /* 0.8 decodes to 0.6038 and the wall to (0.0331, 0.1329, 0.3185). Their means are encoded. */
    {PASS("Blend SrcAlpha OneMinusSrcAlpha, One One", "float4 _Tint;", "_Tint"),
     {0.6, 0.6407, 0.7094, 1},
     .scene = "\"color_space\": \"linear\",",
     .properties = "_Tint (\"\", Color) = (0.8, 0.8, 0.8, 0.5)"},
};

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

TASK_TEST(a_frame_has_its_colour)
{
    put_file("a.shader", xr_format(task, "Shader \"a\" { Properties { %s } SubShader { %s } }",
                                   or_empty(frames[_i].properties), frames[_i].subshader));
    const char *text = xr_format(task, scene, or_empty(frames[_i].scene), or_empty(frames[_i].camera),
                                 or_empty(frames[_i].material));
    assert_pixel_near(draw_trial(task, text), 0, 0, frames[_i].color);
}

TASK_TEST(an_effect_covers_the_picture_with_or_without_a_matrix)
{
    put_file("a.shader",
             xr_format(task,
                       "Shader \"a\" { SubShader { Pass { CGPROGRAM" STAGES
                       "void vert(inout float4 p : POSITION, inout float2 uv : TEXCOORD0) { %s }"
                       "float4 frag(float2 uv : TEXCOORD0) : COLOR { return uv.xyxy; }\nENDCG } } }",
                       _i ? "p = UnityObjectToClipPos(p);" : ""));
    const xrast_target *target = draw_trial(
        task, "{\"width\": 4, \"height\": 2, \"cameras\": [{\"effects\": {\"shader\": \"a.shader\"}}]}");
    assert_pixel_near(target, 0, 1, (double[]){0.125, 0.25, 0.125, 0.25});
    assert_pixel_near(target, 3, 0, (double[]){0.875, 0.75, 0.875, 0.75});
}

TASK_TEST(a_copy_of_a_standard_file_takes_its_place)
{
    put_file("UnityStandardCore.cginc",
             "#define VertexOutputForwardBase float4\n#define VertexOutputForwardAdd float4\n"
             "#define VertexInput float4\n#define fragForwardBaseInternal(i) 0.5\n");
    put_file("a.shader", "Shader \"a\" { SubShader { " PASS("", "#include \"UnityStandardCoreForward.cginc\"",
                                                            "fragBase(0)") " } }");
    assert_pixel_near(draw_trial(task, xr_format(task, scene, "", "", "")), 0, 0, (double[])GREY(0.5));
}

static void draw_subject(xr_task *task, void *subshader)
{
    put_file("a.shader", xr_format(task, "Shader \"a\" { SubShader { %s } }", (const char *)subshader));
    draw_trial(task, xr_format(task, scene, "", "", ""));
}

#define BAKER "float4 Bake() { float own = 1; { return UnityLightmappingAlbedo(own); } }"

TASK_TEST(an_unknown_name_matters_only_where_it_is_called)
{
    draw_subject(task, (char[]){PASS("", BAKER, "1")});
    assert_reported(task, "unknown-name-unused", "a.shader:6:41: warning: 'UnityLightmappingAlbedo'");
    assert_task_fails(draw_subject, (char[]){PASS("", BAKER, "Bake()")}, "unknown-function",
                      "a.shader:6:41:");
    assert_task_fails(draw_subject, (char[]){PASS("", BAKER, "own")}, "unknown-identifier", "'own'");
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_frame_has_its_colour, 0, XR_COUNT(frames));
    tcase_add_loop_test(tests, an_effect_covers_the_picture_with_or_without_a_matrix, 0, 2);
    tcase_add_test(tests, a_copy_of_a_standard_file_takes_its_place);
    tcase_add_test(tests, an_unknown_name_matters_only_where_it_is_called);
}
