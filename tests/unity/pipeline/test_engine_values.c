/* The values and textures that the engine fills, read by programs that include nothing and declare them
 * themselves. The camera stands at (0, 0, -10) with a 90 degree lens, from 1 to 101, and the picture is 4
 * by 2. The object is at (1, 2, 3), turned 90 degrees about y, and scaled by (2, 1, 4). The time is 2, and
 * the ambient light (0.1, 0.2, 0.3). */
#include "support/scratch.h"
#include "support/shader_trial.h"
#include "support/suite.h"

#define LINEAR "\"color_space\": \"linear\","
#define DIRECT3D "\"graphics_api\": \"direct3d\","
#define URP "\"pipeline\": \"urp\","
#define LAMP "\"lights\": [{\"position\": [1, 2, 3], \"range\": 4, \"color\": [1, 0.5, 0]}],"

static const struct {
    const char *declaration, *scene_keys;
    hlsl_value value;
} values[] = {
    {"float4x4 unity_CameraProjection;",
     "",
     {"unity_CameraProjection[0] + unity_CameraProjection[2]", {0.5, 0, -1.02, -2.02}}},
    {"float4 unity_OcclusionMaskSelector;", "", {"unity_OcclusionMaskSelector", {1, 0, 0, 0}}},
    {"float4x4 unity_WorldToCamera;", "", {"mul(unity_WorldToCamera, float4(1, 2, 3, 1))", {1, 2, 13, 1}}},
    {"float4x4 unity_CameraToWorld;", "", {"mul(unity_CameraToWorld, float4(1, 2, 3, 1))", {1, 2, -7, 1}}},
    {"float4x4 unity_MatrixInvP;", "", {"mul(unity_MatrixInvP, float4(1, 1, -1, 1))", {2, 1, -1, 1}}},
    {"float4x4 unity_MatrixInvVP;", "", {"mul(unity_MatrixInvVP, float4(1, 1, -1, 1))", {2, 1, -9, 1}}},
    {"float4 unity_CameraWorldClipPlanes[6];",
     "",
     {"unity_CameraWorldClipPlanes[3]", {0, -0.70711, 0.70711, 7.07107}}},
    {"float4 unity_CameraWorldClipPlanes[6];", "", {"unity_CameraWorldClipPlanes[4]", {0, 0, 1, 9}}},
    {"float4 unity_CameraWorldClipPlanes[6];", "", {"unity_CameraWorldClipPlanes[5]", {0, 0, -1, 91}}},
    {"float4 _ScreenSize, _ScaledScreenParams;", "", {"_ScreenSize + _ScaledScreenParams", {8, 4, 1.5, 2}}},
    {"float4 _TimeParameters;", "", {"_TimeParameters", {2, 0.90930, -0.41615, 0}}},
    {"float4x4 glstate_matrix_transpose_modelview0;",
     "",
     {"glstate_matrix_transpose_modelview0[3]", {1, 2, -13, 1}}},
    {"float4x4 unity_MatrixPreviousM;", "", {"mul(unity_MatrixPreviousM, float4(1, 0, 0, 1))", {1, 2, 1, 1}}},
    {"float4 glstate_lightmodel_ambient;", "", {"2 * glstate_lightmodel_ambient.rgb", {0.1, 0.2, 0.3}}},
    {"float4 unity_AmbientGround;", "", {"unity_AmbientGround", {0.1, 0.2, 0.3, 1}}},
    /* ((0.2 + 0.055) / 1.055) ^ 2.4, which URP does not need. */
    {"float4 unity_SHAg;", "", {"unity_SHAg", {0, 0, 0, 0.03310}}},
    {"float4 unity_SHAg;", URP, {"unity_SHAg", {0, 0, 0, 0.2}}},
    {"samplerCUBE unity_SpecCube0; float4 unity_SpecCube0_HDR;",
     "",
     {"texCUBE(unity_SpecCube0, float3(0, 0, -1)) * unity_SpecCube0_HDR.x", {0.09998, 0.19995, 0.30005, 1}}},
    {"sampler2D unity_ShadowMask;", "", {"tex2D(unity_ShadowMask, 0.5)", {1, 1, 1, 1}}},
    {"sampler2D _LightTextureB0;", "", {"tex2D(_LightTextureB0, 40.5 / 1024).r", {0.50282}}},
    {"float4 unity_LightData, unity_LightIndices[2];",
     URP LAMP,
     {"unity_LightData + unity_LightIndices[1]", {4, 6, 7, 7}}},
    {"float4 _AdditionalLightsAttenuation[32];",
     URP LAMP,
     {"_AdditionalLightsAttenuation[0]", {0.0625, 2.77778, 0, 1}}},
    {"float4 unity_RenderingLayer; float _AdditionalLightsLayerMasks[32]; uint _MainLightLayerMask;",
     URP LAMP,
     {"asuint(unity_RenderingLayer.x) & asuint(_AdditionalLightsLayerMasks[0]) & _MainLightLayerMask", {1}}},
    {"float4 _RendererColor;", "", {"_RendererColor", {1, 1, 1, 1}}},
    {"float4 _RendererColor;",
     "\"globals\": {\"_RendererColor\": [0.5, 0, 0, 1]},",
     {"_RendererColor", {0.5, 0, 0, 1}}},
    /* Under Direct3D the near plane is at z = w and the far one at 0, y is negated, and the camera's own
     * matrix stays OpenGL's. */
    {"float4x4 unity_MatrixVP;", DIRECT3D, {"mul(unity_MatrixVP, float4(1, 1, -9, 1))", {0.5, -1, 1, 1}}},
    {"float4x4 unity_MatrixVP;", DIRECT3D, {"mul(unity_MatrixVP, float4(0, 0, 91, 1))", {0, 0, 0, 101}}},
    {"float4x4 unity_CameraProjection;",
     DIRECT3D,
     {"unity_CameraProjection[1] + unity_CameraProjection[2]", {0, 1, -1.02, -2.02}}},
    {"float4 _ZBufferParams;", DIRECT3D, {"_ZBufferParams", {100, 1, 0.99010, 0.00990}}},
    {"float4x4 unity_MatrixVP; float4 _ProjectionParams;",
     DIRECT3D,
     {"float2(_ProjectionParams.x, unity_MatrixVP._m11)", {-1, -1}}},
    {"float4 _ProjectionParams;", DIRECT3D, {"_ProjectionParams.x", {1}}},
    /* Above 1, the engine decodes by the power 2.2: 4 becomes 21.112. */
    {"float4 _AdditionalLightsColor[8];",
     LINEAR "\"lights\": [{\"color\": [1, 0.125, 0], \"intensity\": 4}],",
     {"_AdditionalLightsColor[0].rgb", {21.112, 0.21404, 0}}},
};

TASK_TEST(it_is_filled_whoever_declares_it)
{
    const hlsl_setting setting = {.header = values[_i].declaration, .scene_keys = values[_i].scene_keys};
    assert_hlsl_value(task, &setting, &values[_i].value);
}

const char suite_name[] = "pipeline/engine values";

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, it_is_filled_whoever_declares_it, 0, XR_COUNT(values));
}
