/* The built-in pipeline's includes, each name against a value worked out from its definition. */
#include "support/scratch.h"
#include "support/shader_trial.h"

const char suite_name[] = "built-in includes";

#define V "appdata_full v = (appdata_full)0; v.vertex = 1; v.normal.z = 1; v.tangent = float4(1, 0, 0, -1);"

static const hlsl_value automatic[] = {
    {"UnityObjectToClipPos(float3(1, 1, 1))", {2.5, 3, 9.2, 11}},
    {"UnityObjectToClipPos(float4(1, 1, 1, 7))", {2.5, 3, 9.2, 11}},
    {"mul(UNITY_MATRIX_MVP, float4(1, 1, 1, 7))", {2.5, 3, 9.2, 11}},
    {"float4x4 m = UNITY_MATRIX_MVP; mul(m, float4(1, 1, 1, 1))", {2.5, 3, 9.2, 11}},
    {"mul(UNITY_MATRIX_MV, float4(1, 1, 1, 1))", {5, 3, -11, 1}},
    {"mul(float4(1, 1, 1, 1), UNITY_MATRIX_T_MV)", {5, 3, -11, 1}},
    {"mul((float3x3)UNITY_MATRIX_IT_MV, float3(1, 1, 1))", {0.25, 1, 0.5}},
    {"mul(UNITY_MATRIX_I_V, float4(5, 3, -11, 1))", {5, 3, 1, 1}},
    {"mul(_Object2World, float4(1, 1, 1, 1))", {5, 3, 1, 1}},
    {"mul(_World2Object, float4(5, 3, 1, 1))", {1, 1, 1, 1}},
    {"mul(unity_WorldToCamera, float4(5, 3, 1, 1))", {5, 3, 11, 1}},
    {"mul(unity_CameraToWorld, float4(5, 3, 11, 1))", {5, 3, 1, 1}},
    {"mul(unity_CameraProjection, float4(5, 3, -11, 1))", {2.5, 3, 9.2, 11}},
    {"mul(unity_CameraInvProjection, float4(2.5, 3, 9.2, 11))", {5, 3, -11, 1}},
    {"UNITY_LIGHTMODEL_AMBIENT.rgb", {0.1, 0.2, 0.3}},
    {"glstate_lightmodel_ambient.rgb", {0.05, 0.1, 0.15}},
    {"float3(unity_SHAr.w, unity_SHAg.w, unity_SHAb.w)", {0.010023, 0.033105, 0.073239}},
    {"_WorldSpaceLightPos0", {0, 1, 0, 0}},
    {"float4(UNITY_NEAR_CLIP_VALUE, unity_Scale.w, UNITY_MATRIX_TEXTURE0[1].xy)", {-1, 1, 0, 1}},
};

static const hlsl_value unity_cg[] = {
    {"UnityWorldToClipPos(float3(5, 3, 1))", {2.5, 3, 9.2, 11}},
    {"UnityViewToClipPos(float3(5, 3, -11))", {2.5, 3, 9.2, 11}},
    {"UnityWorldToViewPos(float3(5, 3, 1))", {5, 3, -11}},
    {"UnityObjectToViewPos(float4(1, 1, 1, 0))", {5, 3, -11}},
    {"UnityObjectToWorldDir(float3(1, 0, 1))", {0.894427, 0, -0.447214}},
    {"UnityWorldToObjectDir(float3(1, 0, 1))", {-0.894427, 0, 0.447214}},
    {"UnityObjectToWorldNormal(float3(1, 0, 1))", {0.447214, 0, -0.894427}},
    {"TransformViewToProjection(float2(4, 4))", {2, 4}},
    {"TransformViewToProjection(float3(4, 4, 1))", {2, 4, -1.02}},
    {"UnityWorldSpaceViewDir(float3(5, 3, 1))", {-5, -3, -11}},
    {"WorldSpaceViewDir(float4(1, 1, 1, 1))", {-5, -3, -11}},
    {"ObjSpaceViewDir(float4(1, 1, 1, 1))", {5.5, -3, -1.25}},
    {"WorldSpaceLightDir(float4(1, 1, 1, 1))", {0, 1, 0}},
    {"ObjSpaceLightDir(float4(1, 1, 1, 1))", {0, 1, 0}},
    {V "float depth; COMPUTE_EYEDEPTH(depth); float2(depth, COMPUTE_DEPTH_01)", {11, 11 / 101.0}},
    {V "COMPUTE_VIEW_NORMAL", {1, 0, 0}},
    {V "TANGENT_SPACE_ROTATION; mul(rotation, float3(1, 2, 3))", {1, -2, 3}},
    {V "Caster o; TRANSFER_SHADOW_CASTER_NORMALOFFSET(o); o.pos", {2.5, 3, 9.2, 11}},
    {"UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(1, 1))", {2.5, 3, 9.2, 11}},
    {"appdata_img c = {1, 1, 1, 1, 7, 8}; float4(vert_img(c).pos.xy, vert_img(c).uv)", {2.5, 3, 7, 8}},
    {"float2 uv = float2(1, 2); TRANSFORM_TEX(uv, _MainTex)", {6, 11}},
    {"MultiplyUV(UNITY_MATRIX_P, float2(4, 4))", {2, 4}},
    {"ComputeScreenPos(float4(1, 2, 3, 4))", {2.5, 3, 3, 4}},
    {"ComputeGrabScreenPos(float4(1, 2, 3, 4)) + ComputeNonStereoScreenPos(2)", {4.5, 5, 5, 6}},
    {"UnityPixelSnap(float4(0.8, 1.2, 3, 2))", {1, 2, 3, 2}},
    {"float3(LinearEyeDepth(0), LinearEyeDepth(0.5), DECODE_EYEDEPTH(1))", {1, 101 / 51.0, 101}},
    {"float2(Linear01Depth(0.5), Linear01Depth(1))", {1 / 51.0, 1}},
    {"float3(SAMPLE_DEPTH_TEXTURE(_MainTex, 0), SAMPLE_DEPTH_TEXTURE_PROJ(_MainTex, "
     "UNITY_PROJ_COORD((float4)1)),"
     "UNITY_SAMPLE_DEPTH(float2(3, 4)))",
     {0.2, 0.2, 3}},
    {"float2(Luminance(float3(1, 10, 100)), LinearRgbToLuminance(float3(0, 1, 0)))", {14.39, 0.7151522}},
    {"float2(GammaToLinearSpace(0.5).x, LinearToGammaSpace(0.5).x)", {0.214967, 0.735357}},
    {"float3(GammaToLinearSpaceExact(0.5), GammaToLinearSpaceExact(0.01292), GammaToLinearSpaceExact(2))",
     {0.214041, 0.001, 4.594793}},
    {"float3(LinearToGammaSpaceExact(0.5), LinearToGammaSpaceExact(0.001), LinearToGammaSpaceExact(-1))",
     {0.735357, 0.01292, 0}},
    {"DecodeHDR(float4(1, 2, 3, 0.5), float4(4, 2, 0, 1))", {2, 4, 6}},
    {"DecodeLightmap(float4(1, 2, 3, 0)) + DecodeRealtimeLightmap(1)", {2, 3, 4}},
    {"EncodeFloatRG(0.5)", {127 / 255.0, 0.5}},
    {"float2(DecodeFloatRG(float2(0.25, 0.51)), DecodeFloatRGBA(EncodeFloatRGBA(0.3)))", {0.252, 0.3}},
    {"EncodeDepthNormal(0.5, float3(1, 0, 0))", {0.781262, 0.5, 127 / 255.0, 0.5}},
    {"float d; float3 n; DecodeDepthNormal(float4(0.5, 0.781262, 0.25, 0), d, n); float4(n, d)",
     {0, 1, 0, 0.25}},
    {"UnpackNormal(float4(0.8, 0.5, 0, 1))", {0.6, 0, 0.8}},
    {"UnpackNormalmapRGorAG(float4(1, 0.5, 0, 0.8)) + UnpackNormalDXT5nm(float4(0, 0.8, 0, 0.5))",
     {0.6, 0.6, 1.6}},
    {"ParallaxOffset(1, 2.44, float3(3, 0, 4))", {0.6, 0}},
    {"ShadeSH9(float4(0, 1, 0, 1)) + ShadeSH3Order(1)", {0.1, 0.2, 0.3}},
    {"SHEvalLinearL0L1(float4(0, 1, 0, 1)) + SHEvalLinearL2(1)", {0.010023, 0.033105, 0.073239}},
    {"Shade4PointLights(float4(0, 3, 0, 0), float4(2, 4, -1, 0), 0, float3(1, 0, 0), float3(0, 1, 0), 1, 0,"
     "float4(1, 0.04, 0, 0), 0, float3(0, 1, 0))",
     {0.2, 0.4, 0}},
    {"v2f_vertex_lit l = {0, 0, 1, 2, 1, 0.5, 1, 0, 0, 0}; VertexLight(l, _MainTex)", {1, 0.8, 0.6, 0.4}},
    {"float4(UNITY_PI, UNITY_TWO_PI, UNITY_HALF_PI, UNITY_INV_PI)", {3.141593, 6.283185, 1.570796, 0.31831}},
    {"float4 c = 0.5; UNITY_APPLY_FOG(missing, c); UNITY_OPAQUE_ALPHA(c.a); c", {0.5, 0.5, 0.5, 1}},
    {"UNITY_ACCESS_INSTANCED_PROP(Props, _MainTex_ST) + UNITY_ACCESS_INSTANCED_PROP(_MainTex_ST)",
     {4, 6, 8, 10}},
    {"float3(UnityGet2DClipping(1, float4(0, 0, 1, 2)), UnityGet2DClipping(2, float4(0, 0, 1, 2)),"
     "UnityGet2DClipping(2, 0))",
     {1, 0, 1}},
    {"UnityGetUIDiffuseColor(0, _MainTex, _MainTex, 1)", {1.2, 1.4, 1.6, 1.2}},
    {"UIGammaToLinear(float3(0.5, 0.01292, 1))", {0.214041, 0.001, 1}},
    {"SmoothTriangleWave(float4(0, 0.125, 0.25, 0.5))", {0, 0.15625, 0.5, 1}},
    /* Unity's own series, at an angle of 1: 1 - 0.16162 + 0.00833 - 0.0002, and 1 - 0.5 + 0.04167 - 0.00136.
     */
    {"float4 s, c; FastSinCos((1 + UNITY_PI) / 6.408849, s, c); float2(s.x, c.y)", {0.846519, 0.540303}},
};

static const hlsl_value lighting[] = {
    {"_LightColor0.rgb", {1, 0.5, 0.25}},
    {"UNITY_LIGHT_ATTENUATION(a, i, 0); float3(a, SHADOW_ATTENUATION(i), LIGHT_ATTENUATION(i))", {1, 1, 1}},
    {"float3(UnitySampleBakedOcclusion(0, 0), UnityMixRealtimeAndBakedShadows(0.5, 1, 0.25),"
     "UnityComputeShadowFade(UnityComputeShadowFadeDistance(0, 3)))",
     {1, 0.75, 0}},
    {"float4(SmoothnessToRoughness(0.8), SmoothnessToPerceptualRoughness(0.8), "
     "RoughnessToPerceptualRoughness(0.25),"
     "RoughnessToSpecPower(0.5))",
     {0.04, 0.2, 0.5, 30}},
    {"float4(Pow4(2.0), Pow5(float2(2, 0.5)), Pow5(float4(-1, 0, 0, 0)).x)", {16, 32, 0.03125, -1}},
    {"float3(DotClamped(1, 1), LambertTerm(1, -1), BlinnTerm(0.5, 0.5))", {1, 0, 0.75}},
    {"float4(Unity_SafeNormalize(float3(3, 0, 4)), Unity_SafeNormalize(0).x)", {0.6, 0, 0.8, 0}},
    {"float3(FresnelTerm(0.2, 0.5).x, FresnelLerp(0, 2, 0.5).x, FresnelLerpFast(0, 2, 0.5).x)",
     {0.225, 0.0625, 0.125}},
    {"float3(GGXTerm(0.9, 0.5), SmithJointGGXVisibilityTerm(0.5, 0.8, 0.5), DisneyDiffuse(0.8, 0.5, 0.9, "
     "0.5))",
     {0.516548, 0.47619, 1.009788}},
    {"float4(SmithVisibilityTerm(0.5, 0.8, 0.5), SmithBeckmannVisibilityTerm(0.5, 0.8, 0.5),"
     "SmithGGXVisibilityTerm(0.5, 0.8, 0.5), NDFBlinnPhongNormalizedTerm(0.9, 2))",
     {1.481481, 0.406249, 2.154882, 0.515662}},
    {"float3 s; float u; float3 d = DiffuseAndSpecularFromMetallic(1, 0.5, s, u); float3(d.x, s.x, u)",
     {0.389542, 0.610458, 0.389542}},
    {"float u; float3 d = EnergyConservationBetweenDiffuseAndSpecular(2, float3(0.1, 0.3, 0), u); float4(d, "
     "u)",
     {1.4, 1.4, 1.4, 0.7}},
    {"float2(LerpOneTo(0.5, 0.2), LerpWhiteTo(3, 0.5).x)", {0.9, 2}},
    {"UnpackScaleNormal(float4(0.65, 0.5, 0, 1), 2) + UnpackScaleNormalDXT5nm(float4(0, 0.65, 0, 0.5), 2)",
     {0.6, 0.6, 1.6}},
    {"BlendNormals(float3(1, 0, 2), float3(2, 0, 2))", {0.6, 0, 0.8}},
    {"CreateTangentToWorldPerVertex(float3(0, 0, 1), float3(1, 0, 0), -1)[1]", {0, -1, 0}},
    {"ShadeSHPerPixel(0, ShadeSHPerVertex(0, 1), 0)", {1.1, 1.2, 1.3}},
    {"BoxProjectedCubemapDirection(float3(1, 1, 1), 0, float4(0, 0, 1, 1), -9, float4(2, 5, 5, 0))",
     {2, 2, 1}},
    {"Unity_GlossyEnvironmentData g = UnityGlossyEnvironmentSetup(0.75, float3(0.6, 0.8, 0), float3(0, 1, "
     "0), 0);"
     "float4(g.reflUVW, perceptualRoughnessToMipmapLevel(g.roughness))",
     {-0.6, 0.8, 0, 1.5}},
    {"Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(unity_SpecCube0), unity_SpecCube0_HDR, "
     "(Unity_GlossyEnvironmentData)0)",
     {0.1, 0.2, 0.3}},
    {"UnityGIInput d = (UnityGIInput)0; d.light.color = 4; d.atten = 0.5;"
     "UnityGI gi = UnityGlobalIllumination(d, 0.5, 0, (Unity_GlossyEnvironmentData)0);"
     "float3(gi.light.color.r, gi.indirect.diffuse.g, gi.indirect.specular.b)",
     {2, 0.1, 0.15}},
    {"UnityGI gi; ResetUnityGI(gi); gi.light.dir", {0, 1, 0}},
    {"UnityStandardData d = UnityStandardDataFromGbuffer(1, 2, float4(0.5, 1, 0.5, 0)); float4 a, b, n;"
     "UnityStandardDataToGbuffer(d, a, b, n); float4(a.a, b.a, n.xy)",
     {1, 2, 0.5, 1}},
};

static const hlsl_value standard[] = {
    {"VertexInput v = (VertexInput)0; v.uv0 = float2(1, 2); TexCoords(v).xy", {6, 11}},
    {"float4(Albedo(0), Alpha(0))", {0.1, 0.4, 0.6, 0.4}},
    {"float4(MetallicGloss(0), MetallicRough(0))", {0.5, 0.25, 0.5, 0.75}},
    {"float4(Emission(0), Occlusion(0))", {0, 0, 0, 1}},
    {"float3(MetallicSetup(0).smoothness, RoughnessSetup(0).smoothness, SpecularSetup(0).diffColor.g)",
     {0.25, 0.75, 0.4}},
    {"float4(MainLight().color, MainLight(float3(0.6, 0.8, 0)).ndotl)", {1, 0.5, 0.25, 0.8}},
    {"UnityLight l = AdditiveLight(float3(0.6, 0.8, 0), float3(2, 0, 0), 0.5); float4(l.color, l.ndotl)",
     {0.5, 0.25, 0.125, 0.6}},
    {"float4(DummyLight(1).dir, ZeroIndirect().diffuse.x)", {0, 1, 0, 0}},
    {"VertexInput v = (VertexInput)0; v.vertex = 1; VertexOutputForwardBase o = vertBase(v); IN_WORLDPOS(o)",
     {5, 3, 1}},
    {"VertexInput v = (VertexInput)0; v.vertex = 1; VertexOutputForwardAdd o = vertAdd(v); "
     "IN_LIGHTDIR_FWDADD(o)",
     {0, 1, 0}},
    {"UnityMetaInput m = (UnityMetaInput)0.5; UnityMetaFragment(m) + UnityMetaVertexPosition(0, 1, 0, 1, 0)",
     {3.5, 3.5, 0.5, 2}},
};

static const hlsl_value linear[] = {
    {"float3(IsGammaSpace(), unity_ColorSpaceDielectricSpec.ra)", {0, 0.04, 0.96}},
    {"ShadeSH9(float4(0, 1, 0, 1))", {0.010023, 0.033105, 0.073239}},
};

/* With these parameters, linear fog runs from 2 to 6, and the other two have a density of ln 2 and its root.
 */
static const struct {
    const char *header;
    hlsl_value value;
} fogs[] = {
#define FOG(mode) "#define " mode "\n#include \"UnityCG.cginc\"\nstruct Foggy { UNITY_FOG_COORDS(1) };"
#define FOGGED \
    "Foggy o; UNITY_TRANSFER_FOG(o, float4(0, 0, 3, 9)); float4 c = 1; UNITY_APPLY_FOG(o.fogCoord, c); c"
    {FOG("FOG_LINEAR"), {FOGGED, {0.75, 1, 0.75, 1}}},
    {FOG("FOG_EXP"), {FOGGED, {0.125, 1, 0.125, 1}}},
    {FOG("FOG_EXP2"), {FOGGED, {1 / 512.0, 1, 1 / 512.0, 1}}},
};

TASK_TEST(a_program_with_no_include_has)
{
    assert_hlsl_value(task, &(hlsl_setting){.header = "", .is_cg = true}, &automatic[_i]);
}

TASK_TEST(unity_cg_has)
{
    const char *header =
        "#include \"UnityCG.cginc\"\n#include \"UnityUI.cginc\"\n#include \"TerrainEngine.cginc\"\n"
        "struct Caster { V2F_SHADOW_CASTER; };\nsampler2D _MainTex;\n"
        "UNITY_INSTANCING_BUFFER_START(Props) UNITY_DEFINE_INSTANCED_PROP(float4, _MainTex_ST)"
        "UNITY_INSTANCING_BUFFER_END(Props)";
    assert_hlsl_value(task, &(hlsl_setting){.header = header, .is_cg = true}, &unity_cg[_i]);
}

TASK_TEST(the_lighting_includes_have)
{
    const char *header = "#include \"AutoLight.cginc\"\n#include \"UnityPBSLighting.cginc\"";
    assert_hlsl_value(task, &(hlsl_setting){.header = header, .is_cg = true}, &lighting[_i]);
}

TASK_TEST(the_standard_shaders_includes_have)
{
    const hlsl_setting setting = {
        "#include \"UnityStandardCoreForward.cginc\"\n#include \"UnityStandardMeta.cginc\"",
        "\"globals\": {\"_Color\": [0.5, 1, 1, 0.5], \"_Metallic\": 0.5, \"_Glossiness\": 0.25},", true};
    assert_hlsl_value(task, &setting, &standard[_i]);
}

TASK_TEST(fog_keywords_bring_fog)
{
    const char *keys =
        "\"globals\": {\"unity_FogColor\": [0, 1, 0], \"unity_FogParams\": [1, 1, -0.25, 1.5]},";
    assert_hlsl_value(task, &(hlsl_setting){fogs[_i].header, keys, true}, &fogs[_i].value);
}

TASK_TEST(a_linear_project_has)
{
    const hlsl_setting setting = {"#include \"UnityCG.cginc\"", "\"color_space\": \"linear\",", true};
    assert_hlsl_value(task, &setting, &linear[_i]);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_program_with_no_include_has, 0, XR_COUNT(automatic));
    tcase_add_loop_test(tests, unity_cg_has, 0, XR_COUNT(unity_cg));
    tcase_add_loop_test(tests, the_lighting_includes_have, 0, XR_COUNT(lighting));
    tcase_add_loop_test(tests, the_standard_shaders_includes_have, 0, XR_COUNT(standard));
    tcase_add_loop_test(tests, fog_keywords_bring_fog, 0, XR_COUNT(fogs));
    tcase_add_loop_test(tests, a_linear_project_has, 0, XR_COUNT(linear));
}
