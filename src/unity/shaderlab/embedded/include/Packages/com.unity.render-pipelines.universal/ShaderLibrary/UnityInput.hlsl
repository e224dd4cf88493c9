// URP's names for the values that a scene supplies.
#ifndef UNIVERSAL_SHADER_VARIABLES_INCLUDED
#define UNIVERSAL_SHADER_VARIABLES_INCLUDED

#include "xrast/Frame.hlsl"

#define UNITY_MATRIX_I_P unity_CameraInvProjection
#define UNITY_MATRIX_I_VP mul(unity_MatrixInvV, unity_CameraInvProjection)
#define unity_MatrixInvP UNITY_MATRIX_I_P
#define unity_MatrixInvVP UNITY_MATRIX_I_VP
#define UNITY_PREV_MATRIX_M UNITY_MATRIX_M
#define UNITY_PREV_MATRIX_I_M UNITY_MATRIX_I_M
#define unity_StereoEyeIndex 0
#define unity_LightData float4(0, _AdditionalLightsCount.x, 1, 0)
#define _ScaledScreenParams _ScreenParams
#define _GlossyEnvironmentColor unity_AmbientSky

static const float4 _ScreenSize = float4(_ScreenParams.xy, 1 / _ScreenParams.xy);
static const float4 _TimeParameters = float4(_Time.y, _SinTime.w, _CosTime.w, 0);
static const float2 _GlobalMipBias = float2(0, 1);
static const float4 _ScaleBiasRt = float4(1, 0, 1, 1), _RTHandleScale = 1;

#endif
