/* The includes for terrain, trees, particles, text and displays, and the rarer names of the others. Each
 * value is worked out from the name's definition, in the scene of shader_trial.h. */
#include <string.h>

#include "base/text.h"
#include "support/scratch.h"
#include "support/shader_trial.h"

const char suite_name[] = "rarer includes";

#define CORE "Packages/com.unity.render-pipelines.core/ShaderLibrary/"
#define URP "Packages/com.unity.render-pipelines.universal/ShaderLibrary/"

/* A shader may assign to a uniform, which is how these set them. */
static const struct {
    const char *file, *before;
    hlsl_value value;
} cases[] = {
    {"UnityCG.cginc",
     "#if UNITY_PBS_USE_BRDF1 && UNITY_ENABLE_DETAIL_NORMALMAP && UNITY_SPECCUBE_BLENDING\n#define TIER "
     "3\n#endif",
     {"TIER", {3}}},
    {"UnityCG.cginc",
     "struct Rows { float4 tSpace0, tSpace1, tSpace2; };",
     {"Rows i = {1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0}; UNITY_EXTRACT_TBN(i); _unity_tbn_0 + _unity_tbn_2",
      {8, 10, 12}}},
    {"UnityCG.cginc",
     "#define FOG_EXP\nstruct Rows { float4 tSpace0, tSpace1, tSpace2; };",
     {"Rows i = {1, 9, 0, 0, 0, -1, 0, 0, 0, 9, 1, 0}; UNITY_RECONSTRUCT_TBN(i); _unity_tbn_1", {0, -1, 0}}},
    {"UnityCG.cginc", "", {"UnityStereoScreenSpaceUVAdjust(float2(1, 2), float4(2, 3, 4, 5))", {6, 11}}},
    {"UnityCG.cginc", "", {"DecodeDirectionalLightmap(2, float4(0.5, 1, 0.5, 0.5), float3(0, 1, 0)).x", {4}}},
    {"UnityStandardBRDF.cginc",
     "",
     {"float2(unity_LightGammaCorrectionConsts_PIDiv4, unity_LightGammaCorrectionConsts_8)", {0.61685, 64}}},
    {"UnityStandardBRDF.cginc",
     "",
     {"float2(KelemenVisibilityTerm(0.5), CookTorranceVisibilityTerm(0.25, 1, 1, 1))", {4, 1.99918}}},
    {"UnityStandardUtils.cginc",
     "",
     {"PerturbNormal(float3(0, 0, 1), float3(1, 0, 0), float3(0, 1, 0), 0.75, 0)", {-0.6, 0, 0.8}}},
    {"Tessellation.cginc", "", {"UnityCalcTriEdgeTessFactors(float3(2, 4, 12))", {8, 7, 3, 6}}},
    {"Tessellation.cginc", "", {"UnityCalcEdgeTessFactor(float3(-20, 0, 0), float3(20, 0, 0), 2)", {4}}},
    {"Tessellation.cginc",
     "",
     {"float2(UnityWorldViewFrustumCull(0, 1, 2, 0), UnityWorldViewFrustumCull(float3(0, 11, 0), float3(1, "
      "11, 0), float3(0, 12, 0), 0))",
      {0, 1}}},
    {"UnityColorGamut.cginc", "", {"LinearToST2084(float3(0.01, 0.1, 1))", {0.508078, 0.751827, 1}}},
    {"UnityColorGamut.cginc",
     "",
     {"InverseSimpleHDRDisplayToneMapAndOETF(SimpleHDRDisplayToneMapAndOETF(float3(0.3, 0.5, 0.7), "
      "kColorGamutP3D65G22, false, 200, 400), kColorGamutP3D65G22, false, 200, 400)",
      {0.3, 0.5, 0.7}}},
    {"TerrainEngine.cginc",
     "",
     {"_SquashPlaneNormal = float4(0, 1, 0, -1); _SquashAmount = 0.25; Squash(float4(2, 5, 3, 1))",
      {2, 2, 3, 1}}},
    {"TerrainEngine.cginc",
     "",
     {"_Wind = float4(1, 2, 3, 0); AnimateVertex(1, 1, float4(1, 1, 0.5, 1))", {1.5, 2, 2.5, 1}}},
    {"TerrainEngine.cginc",
     "",
     {"_WaveAndDistance.w = 4; _CameraRight = float3(1, 0, 0); _CameraUp = float3(0, 0, 1); float4 p = 1; "
      "TerrainBillboardGrass(p, float2(2, 3)); p",
      {3, 1, 4, 1}}},
    {"TerrainSplatmapCommon.cginc",
     "",
     {"Input i = (Input)0; appdata_full v = (appdata_full)0; v.normal.y = 1; SplatmapVert(v, i); v.tangent",
      {1, 0, 0, -1}}},
    {"TerrainPreview.cginc",
     "",
     {"_QuadRez = float4(3, 0, 0, 2); float4(BuildProceduralQuadMeshVertex(25), "
      "BuildProceduralQuadMeshVertex(4))",
      {2, 4, 2, 0}}},
    {"TerrainTool.cginc",
     "",
     {"_PCUVToBrushUVScales = float4(1, 2, 3, 4); PaintContextUVToBrushUV(float2(1, 10))", {31, 42}}},
    /* Bayer's matrix has 32 at (1, 0), 48 at (0, 1) and 21 at (7, 7). */
    {"UnityBuiltin3xTreeLibrary.cginc",
     "",
     {"float3(ScreenDitherToAlpha(1, 0, 0.5), ScreenDitherToAlpha(0, 1, 0.5), ScreenDitherToAlpha(7, 7, "
      "0.5))",
      {0.5 + 43 / 256.0, 0.5 + 59 / 256.0, 0.625}}},
    {"UnityBuiltin3xTreeLibrary.cginc",
     "",
     {"LeafSurfaceOutput s = {1, 1, 1, 0, -1, 0, 0, 0, 0, 1, 1, 0, 1}; _TranslucencyColor = 0.25; "
      "LightingTreeLeaf(s, float3(0, 1, 0), float3(1, 0, 0), 1)",
      {0.5, 0.25, 0.125, 1}}},
    {"SpeedTreeWind.cginc",
     "",
     {"mul(RotationMatrix(float3(0, 0, 1), radians(90)), float3(1, 2, 3))", {-2, 1, 3}}},
    {"SpeedTree8Common.cginc", "", {"DoLeafFacing(float3(1, 1, 2), 1)", {1, 0, 1}}},
    {"UnityStandardParticles.cginc",
     "#define _COLOROVERLAY_ON",
     {"Input i = (Input)0; i.color = 0.25; float4 albedo = float4(0.25, 0.75, 1, 1); fragColorMode(i); "
      "albedo",
      {0.125, 0.625, 1, 0.25}}},
    {"UnityStandardParticles.cginc",
     "#define _FADING_ON",
     {"Input i = (Input)0; i.projectedPosition.z = 3; _CameraFadeParams = float4(2, 0.5, 0, 0); float4 "
      "albedo = 1; fragCameraFading(i); albedo",
      {1, 1, 1, 0.5}}},
    {"TextCore_SDF_SSD.cginc",
     "",
     {"vertex_t v = (vertex_t)0; v.color = 0.5; _FaceColor = 1; VertShader(v).faceColor",
      {0.25, 0.25, 0.25, 0.5}}},
    {"UnityCustomRenderTexture.cginc",
     "",
     {"appdata_customrendertexture v = {1}; CustomRenderTextureVertexShader(v).vertex", {-1, 3, -1, 1}}},
    {"UnityIndirect.cginc",
     "",
     {"IndirectDrawArgs a = {3, 4, 5, 6}; float2(GetIndirectInstanceID_Base(a, 1), "
      "GetIndirectVertexCount(a))",
      {7, 3}}},
    {"UnityLegacyTextureStack.cginc",
     "Texture2D _MainTex; SamplerState sampler_MainTex;",
     {"StackInfo i = PrepareStack(0.5, Stack); SampleStack(i, _MainTex)", {0.2, 0.4, 0.6, 0.8}}},
    {CORE "Common.hlsl", "", {"float4(GetQuadTexCoord(1), GetQuadVertexPosition(3).xy)", {0, 1, 1, 1}}},
    {CORE "Common.hlsl",
     "",
     {"float3(CubeMapFaceID(float3(1, -2, 0)), BitFieldExtract(0xABC, 4, 4), BitFieldInsert(12, 5, 3))",
      {3, 11, 7}}},
    {CORE "Common.hlsl",
     "",
     {"float4(LatlongToDirectionCoordinate(float2(0.25, 0.5)), DirectionToLatLongCoordinate(float3(1, 0, "
      "0)).x)",
      {-1, 0, 0, 0.75}}},
    {CORE "Random.hlsl", "", {"JenkinsHash(1u) / 4294967296.0", {307143837 / 4294967296.0}}},
    {CORE "Color.hlsl",
     "",
     {"float3(LinearToLogC(0.18).x, LogCToLinear(0.391007).x, SoftLight(0.25, 0.75).x)",
      {0.391007, 0.18, 0.375}}},
    {CORE "Color.hlsl",
     "",
     {"YCoCgToRGB(RGBToYCoCg(float3(0.1, 0.5, 0.7))) + DecodeRGBM(EncodeRGBM(float3(1, 2, 3)))",
      {1.1, 2.5, 3.7}}},
    {CORE "Packing.hlsl",
     "",
     {"Unpack888ToFloat2(PackFloat2To888(float2(1000, 3000) / 4095))", {1000 / 4095.0, 3000 / 4095.0}}},
    {CORE "CommonMaterial.hlsl",
     "",
     {"BlendNormalWorldspaceRNM(float3(0, 0, 1), float3(0.6, 0, 0.8), float3(0, 0, 1))", {0.6, 0, 0.8}}},
    {CORE "CommonLighting.hlsl", "", {"GetLocalFrame(float3(0, 0.6, 0.8))[1]", {0, -0.8, 0.6}}},
    {URP "Particles.hlsl",
     "struct VaryingsParticle { float4 color, positionWS; float2 texcoord; }; float4 _BaseColor;",
     {"CameraFade(0.5, 0.5, float4(0, 0, 0, 1))", {0.25}}},
};

TASK_TEST(a_name_has_its_value)
{
    const char *header = xr_format(task, "%s\n#include \"%s\"", cases[_i].before, cases[_i].file);
    assert_hlsl_value(task, &(hlsl_setting){.header = header, .is_cg = !strchr(cases[_i].file, '/')},
                      &cases[_i].value);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, a_name_has_its_value, 0, XR_COUNT(cases));
}
