/* URP's includes, each name against a value worked out from its definition. */
#include "support/scratch.h"
#include "support/shader_trial.h"

const char suite_name[] = "URP includes";

#define CORE(file) "#include \"Packages/com.unity.render-pipelines.core/" file ".hlsl\"\n"
#define URP(file) "#include \"Packages/com.unity.render-pipelines.universal/" file ".hlsl\"\n"

static const hlsl_value common[] = {
    {"float4(Sq(3.0), Min3(3.0, 1.0, 2.0), Max3(3.0, 1.0, 2.0), Avg3(3.0, 1.0, 2.0))", {9, 1, 3, 2}},
    {"float2 a = 1, b = 2; Swap(a, b); float4(a, b)", {2, 2, 1, 1}},
    {"float4(PositivePow(-2.0, 3.0), SafePositivePow(0.0, 0.0), Pow4(2), Length2(2))", {8, 1, 16, 12}},
    {"float2(DegToRad(180), RadToDeg(HALF_PI))", {3.141593, 90}},
    {"float4(FastACos(0), FastASin(1), FastATan(1), FastAtan2(1, -1))",
     {1.570796, 1.570796, 0.785398, 2.356194}},
    {"float4(FastSign(0), CopySign(2, -1), SafeDiv(0, 0), SafeSqrt(-1))", {1, -2, 1, 0}},
    {"float3(SinFromCos(0.6), IsNaN(1), IsInf(FLT_INF))", {0.8, 0, 1}},
    {"float4(RangeRemap(2, 6, 3), Remap(2, 6, 10, 30, 8), Remap01(3, 0.25, 0.5), Remap10(3, 0.25, 1.5))",
     {0.25, 40, 0.25, 0.75}},
    {"float2(Smoothstep01(0.25), Smootherstep(2, 6, 3))", {0.15625, 0.103516}},
    {"float4(NLerp(float3(6, 0, 0), float3(0, 0, 8), 0.5), SafeNormalize(0).x)", {0.6, 0, 0.8, 0}},
    {"Orthonormalize(float3(2, 5, 0), float3(0, 1, 0))", {1, 0, 0}},
    {"InterleavedGradientNoise(float2(3, 4), 0)", {0.904217}},
    {"float4(GetFullScreenTriangleTexCoord(1), GetFullScreenTriangleTexCoord(2))", {2, 0, 0, 2}},
    {"GetFullScreenTriangleVertexPosition(1)", {3, -1, -1, 1}},
    {"SRGBToLinear(float4(0.5, 0.01292, 1, 0.5))", {0.214041, 0.001, 1, 0.5}},
    {"LinearToSRGB(float2(0.5, 0.001))", {0.735357, 0.01292}},
    {"float4(FastSRGBToLinear(0.5), FastLinearToSRGB(0.5), Gamma22ToLinear(0.5), LinearToGamma22(0.5))",
     {0.214967, 0.735357, 0.217638, 0.72974}},
    {"float3(Gamma20ToLinear(0.5), LinearToGamma20(0.25), Luminance(float4(0, 1, 0, 9)))",
     {0.25, 0.5, 0.715152}},
    {"RgbToHsv(float3(0.2, 0.5, 0.8))", {210 / 360.0, 0.75, 0.8}},
    {"RgbToHsv(float3(1, 0, 0.5))", {330 / 360.0, 1, 1}},
    {"HsvToRgb(float3(210 / 360.0, 0.75, 0.8))", {0.2, 0.5, 0.8}},
    {"float3(RotateHue(1.25, 0, 1), FastTonemap(3).x, FastTonemapInvert(0.75).x)", {0.25, 0.75, 3}},
    {"UnpackNormalScale(float4(0.8, 0.5, 0, 1), 2)", {1.2, 0, 0.8}},
    {"UnpackNormal(float4(1, 0.5, 0, 0.8)) + UnpackNormalRGB(float4(0.5, 1, 0.5, 0), 2)", {0.6, 2, 0.8}},
    {"PackNormalOctQuadEncode(float3(1, -1, -2))", {0.75, -0.75}},
    {"UnpackNormalOctQuadEncode(float2(0.75, -0.75))", {0.408248, -0.408248, -0.816497}},
    {"float4(PerceptualRoughnessToRoughness(0.5), RoughnessToPerceptualRoughness(0.04),"
     "RoughnessToPerceptualSmoothness(0.04), PerceptualSmoothnessToRoughness(0.8))",
     {0.25, 0.2, 0.8, 0.04}},
    {"float4(PerceptualSmoothnessToPerceptualRoughness(0.8), PerceptualRoughnessToPerceptualSmoothness(0.4),"
     "PerceptualRoughnessToMipmapLevel(0.5), ClampNdotV(0.5))",
     {0.2, 0.6, 4.05, 0.5}},
    {"float3(ComputeDiffuseColor(2, 0.25).x, ComputeFresnel0(1, 0.5, 0.04).x, LerpWhiteTo(3.0, 0.5))",
     {1.5, 0.52, 2}},
    {"BlendNormal(float3(1, 0, 2), float3(2, 0, 2))", {0.83205, 0, 0.5547}}, /* slopes 0.5 + 1 */
    {"InterleavedGradientNoise(float2(0, 0), 1)", {0.911764}},
    {"BlendNormalRNM(float3(0.6, 0, 0.8), float3(0.6, 0, 0.8))", {0.96, 0, 0.28}},
    {"float4(F_Schlick(0.2, 0.5), F_Schlick(float3(0, 1, 0), 0.5))", {0.225, 0.03125, 1, 0.03125}},
    {"float4(D_GGX(0.9, 0.5), V_SmithJointGGX(0.5, 0.8, 0.5), DV_SmithJointGGX(0.9, 0.5, 0.8, 0.5),"
     "Lambert() + LambertNoPI())",
     {0.516548, 0.522821, 0.270062, 1.31831}},
    {"DecodeHDREnvironment(float4(1, 2, 3, 0.5), float4(4, 2, 0, 1))", {1, 2, 3}},
    {"float4 t[7] = {1, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0};"
     "SampleSH9(t, float3(0.6, 0.8, 0))",
     {2.6, 0.48, -0.28}},
};

#define BASIS "float3x3 basis = float3x3(0, 2, 0, 0, 0, 1, 1, 0, 0);"

static const hlsl_value core[] = {
    {"TransformObjectToHClip(1)", {2.5, 3, 9.2, 11}},
    {"mul(UNITY_MATRIX_MVP, float4(1, 1, 1, 1))", {2.5, 3, 9.2, 11}},
    {"TransformWorldToHClip(float3(5, 3, 1))", {2.5, 3, 9.2, 11}},
    {"TransformWViewToHClip(float3(5, 3, -11))", {2.5, 3, 9.2, 11}},
    {"TransformWorldToView(GetCameraRelativePositionWS(TransformObjectToWorld(1)))", {5, 3, -11}},
    {"TransformWorldToObject(GetAbsolutePositionWS(TransformViewToWorld(float3(5, 3, -11))))", {1, 1, 1}},
    {"mul(GetViewToHClipMatrix(), mul(GetWorldToViewMatrix(), mul(GetObjectToWorldMatrix(), (float4)1)))",
     {2.5, 3, 9.2, 11}},
    {"mul(GetWorldToObjectMatrix(), mul(GetViewToWorldMatrix(), float4(5, 3, -11, 1)))", {1, 1, 1, 1}},
    {"TransformObjectToWorldDir(float3(1, 0, 1))", {0.894427, 0, -0.447214}},
    {"TransformWorldToObjectDir(float3(1, 0, 1), false)", {-0.5, 0, 0.25}},
    {"TransformObjectToWorldNormal(float3(1, 0, 1))", {0.447214, 0, -0.894427}},
    {"TransformWorldToObjectNormal(float3(1, 0, 1), false)", {-2, 0, 4}},
    {"TransformWorldToViewNormal(float3(1, 2, 3)) + TransformViewToWorldNormal(1)", {2, 3, -4}},
    {"TransformWorldToHClipDir(float3(2, 2, 1))", {1, 2, 1.02}},
    {BASIS "TransformTangentToWorldDir(float3(1, 2, 3), basis)", {3, 2, 2}},
    {BASIS "TransformWorldToTangent(float3(3, 2, 2), basis, false)", {1, 2, 3}},
    {BASIS "TransformWorldToTangentDir(float3(3, 2, 2), basis)", {4, 2, 3}},
    {BASIS "TransformObjectToTangent(TransformTangentToObject(float3(0.6, 0, 0.8), basis), basis)",
     {0.6, 0, 0.8}},
    {"VertexPositionInputs p = GetVertexPositionInputs(1); float4(p.positionWS.x, p.positionVS.z, "
     "p.positionCS.zw)",
     {5, -11, 9.2, 11}},
    {"GetVertexPositionInputs(1).positionNDC", {6.75, 7, 9.2, 11}},
    {"GetVertexNormalInputs(float3(0, 0, 1)).normalWS", {1, 0, 0}},
    {"GetVertexNormalInputs(float3(0, 0, 1), float4(1, 0, 0, -1)).bitangentWS", {0, -1, 0}},
    {"NormalizeNormalPerPixel(float3(3, 0, 4)) + NormalizeNormalPerVertex(float3(0, 2, 0))", {0.6, 1, 0.8}},
    {"GetCameraPositionWS() + GetCurrentViewPosition() + GetViewForwardDir()", {0, 0, -19}},
    {"GetWorldSpaceViewDir(float3(5, 3, 1))", {-5, -3, -11}},
    {"GetWorldSpaceNormalizeViewDir(float3(3, 0, -6))", {-0.6, 0, -0.8}},
    {"GetObjectSpaceNormalizeViewDir(float3(6.5, 0, -0.25))", {0, -1, 0}},
    {"float4(Linear01Depth(0.5, _ZBufferParams), LinearEyeDepth(0.5, _ZBufferParams),"
     "Linear01DepthFromNear(0.5, _ZBufferParams), LinearDepthToEyeDepth(0.5))",
     {1 / 51.0, 101 / 51.0, 0.5 / 51, 51}},
    {"LinearEyeDepth(float3(5, 3, 1), GetWorldToViewMatrix())", {11}},
    {"ComputeNormalizedDeviceCoordinates(float3(5, 3, 1), GetWorldToHClipMatrix())", {6.75 / 11, 7 / 11.0}},
    {"ComputeWorldSpacePosition(float2(6.75, 7) / 11, 9.2 / 11, UNITY_MATRIX_I_VP)", {5, 3, 1}},
    {"ComputeWorldSpacePosition(ComputeClipSpacePosition(float3(5, 3, 1), UNITY_MATRIX_VP), "
     "unity_MatrixInvVP)",
     {5, 3, 1}},
    {"ComputeViewSpacePosition(float2(6.75, 7) / 11, 9.2 / 11, UNITY_MATRIX_I_P)", {5, 3, 11}},
    {"float4(GetNormalizedScreenSpaceUV((float4)1), GetScaledScreenParams().xy)", {0.25, 0.5, 4, 2}},
    {"_ScreenSize", {4, 2, 0.25, 0.5}},
    {"_TimeParameters.xyz", {2, 0.909297, -0.416147}},
    {"float4(OutputAlpha(0.5), OutputAlpha(0.5, IsSurfaceTypeTransparent(1)), AlphaDiscard(0.25, 0.5),"
     "IsMatchingLightLayer(3, GetMeshRenderingLayer()))",
     {1, 0.5, 0.25, 1}},
    {"MixFog(float3(1, 2, 3), ComputeFogFactor(5) + InitializeInputDataFog(1, 0))", {1, 2, 3}},
    {"SAMPLE_TEXTURE2D(_MainTex, sampler_MainTex, 0)", {0.2, 0.4, 0.6, 0.8}},
    {"SAMPLE_TEXTURE2D_X_LOD(_MainTex, sampler_PointClamp, 0, 0) + LOAD_TEXTURE2D(_MainTex, uint2(0, 0))",
     {0.4, 0.8, 1.2, 1.6}},
    {"IS_FRONT_VFACE(-1, 3, 4)", {4}},
};

/* The point light is 2 above this pixel, with a range of 4: (1 - 1/16)^2 / 4 of it arrives. The eye is above
 * too. */
#define PIXEL \
    "InputData p = (InputData)0; p.normalWS = p.viewDirectionWS = float3(0, 1, 0); p.bakedGI = SampleSH(1);"
#define ARRIVING 0.2197265625

/* White, not metal and not smooth: diffuse 0.96; highlight 0.04 / 6; reflection 0.04 / 2 of the ambient
 * light. */
#define PBR(ambient, light) (0.98 * (ambient) + (0.96 + 0.04 / 6) * (light))

static const hlsl_value lighting[] = {
    {"Light l = GetMainLight(TransformWorldToShadowCoord(0)); float4(l.color, l.shadowAttenuation)",
     {1, 0.5, 0.25, 1}},
    {"float4(GetMainLight().direction, GetAdditionalLightsCount())", {0, 1, 0, 1}},
    {"Light l = GetAdditionalLight(0, 0, 1); float4(l.direction, l.distanceAttenuation)",
     {0, 1, 0, ARRIVING}},
    {"float3 c = 0; LIGHT_LOOP_BEGIN(1) c += GetAdditionalLight(lightIndex, 0).color; LIGHT_LOOP_END; c",
     {0, 0, 1}},
    {"float4(MainLightRealtimeShadow(GetShadowCoord(GetVertexPositionInputs(0))), MainLightShadow(0, 0, 0, "
     "0),"
     "AdditionalLightRealtimeShadow(0, 0), GetMainLightShadowFade(0))",
     {1, 1, 1, 0}},
    {"SAMPLE_GI(unused, SampleSHVertex(0), 0) + GlossyEnvironmentReflection(0, 0, 0.5)", {0.15, 0.3, 0.45}},
    {"LightingLambert(2, float3(0.6, 0.8, 0), float3(0, 1, 0))", {1.6, 1.6, 1.6}},
    {"LightingSpecular(1, float3(1, 0, 0), float3(0, 1, 0), float3(0, 1, 0), float4(1, 2, 4, 0), 4)",
     {0.25, 0.5, 1}},
    {"BRDFData b; float a = 1; InitializeBRDFData(1, 0.5, 0, 0.5, a, b);"
     "float4(b.diffuse.x, b.specular.x, b.roughness, MetallicFromReflectivity(b.reflectivity))",
     {0.48, 0.52, 0.25, 0.5}},
    {"BRDFData b; float a = 1; InitializeBRDFData(1, 0.5, 0, 0.5, a, b);"
     "DirectBRDFSpecular(b, float3(0, 1, 0), float3(1, 0, 0), float3(0, 1, 0))",
     {0.0625 / (0.53126 * 0.53126 * 0.5 * 3)}},
    {PIXEL "UniversalFragmentPBR(p, 1, 0, 0, 0, 1, float3(0, 1, 0), 0.5)",
     {PBR(0.1, 1), PBR(0.2, 0.5) + 1, PBR(0.3, 0.25 + ARRIVING), 0.5}},
    {PIXEL "UniversalFragmentBlinnPhong(p, 0.5, 0, 8, 1, 0.5)", {1.55, 1.35, 1.275 + ARRIVING / 2, 0.5}},
    {PIXEL "SurfaceData s = (SurfaceData)0.5; UniversalFragmentBakedLit(p, s) + UniversalFragmentUnlit(p, s)",
     {1.55, 1.6, 1.65, 1}},
    {PIXEL "LightingData d = CreateLightingData(p, (SurfaceData)0.5); d.mainLightColor = 1; "
           "CalculateFinalColor(d, 2)",
     {1.6, 1.7, 1.8, 2}},
    {PIXEL "AmbientOcclusionFactor f = CreateAmbientOcclusionFactor(p, (SurfaceData)0.5);"
           "float3(f.indirectAmbientOcclusion, f.directAmbientOcclusion, GetMainLight(p, "
           "CalculateShadowMask(p), f).color.g)",
     {0.5, 1, 0.5}},
};

TASK_TEST(the_core_package_has)
{
    const char *header = CORE("ShaderLibrary/Color") CORE("ShaderLibrary/Packing") CORE("ShaderLibrary/BSDF")
        CORE("ShaderLibrary/CommonMaterial") CORE("ShaderLibrary/EntityLighting");
    assert_hlsl_value(task, &(hlsl_setting){.header = header}, &common[_i]);
}

TASK_TEST(core_hlsl_has)
{
    const char *header = URP("ShaderLibrary/Core") "TEXTURE2D(_MainTex); SAMPLER(sampler_MainTex);";
    assert_hlsl_value(task, &(hlsl_setting){.header = header}, &core[_i]);
}

TASK_TEST(lighting_hlsl_has)
{
    const hlsl_setting setting = {
        .header = "#pragma multi_compile _ _ADDITIONAL_LIGHTS\n" URP("ShaderLibrary/Unlit"),
        .scene_keys = "\"lights\": [{\"type\": \"point\", \"position\": [0, 2, 0], \"range\": 4, \"color\": "
                      "[0, 0, 1]}],"};
    assert_hlsl_value(task, &setting, &lighting[_i]);
}

TASK_TEST(the_pipelines_old_name_finds_the_same_files)
{
    const char *header =
        "#include \"Packages/com.unity.render-pipelines.lightweight/ShaderLibrary/Lighting.hlsl\"";
    assert_hlsl_value(task, &(hlsl_setting){.header = header, .scene_keys = "\"pipeline\": \"urp\","},
                      &lighting[0]);
}

TASK_TEST(a_file_that_is_not_built_in_has_a_stand_in_and_a_note)
{
    assert_hlsl_value(task, &(hlsl_setting){.header = URP("ShaderLibrary/DBuffer")}, &core[0]);
    assert_hlsl_value(task, &(hlsl_setting){.header = CORE("ShaderLibrary/TextureStack")}, &common[0]);
    const xrast_diagnostic *note = xrast_diagnostics_find(task->diagnostics, "stand-in-include");
    ck_assert(note && note->severity == XRAST_SEVERITY_NOTE);
    ck_assert_uint_eq(note->line, 4);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, the_core_package_has, 0, XR_COUNT(common));
    tcase_add_loop_test(tests, core_hlsl_has, 0, XR_COUNT(core));
    tcase_add_loop_test(tests, lighting_hlsl_has, 0, XR_COUNT(lighting));
    tcase_add_test(tests, the_pipelines_old_name_finds_the_same_files);
    tcase_add_test(tests, a_file_that_is_not_built_in_has_a_stand_in_and_a_note);
}
