// The values that the engine fills by name in URP alone.
#ifndef UNIVERSAL_SHADER_VARIABLES_INCLUDED
#define UNIVERSAL_SHADER_VARIABLES_INCLUDED

#include "xrast/Frame.hlsl"

float4x4 unity_MatrixInvP, unity_MatrixInvVP;
float4x4 unity_MatrixPreviousM, unity_MatrixPreviousMI, _PrevViewProjMatrix, _NonJitteredViewProjMatrix;
float4 _ScaledScreenParams, _ScreenSize, _ScaleBias, _ScaleBiasRt, _RTHandleScale, _TimeParameters;
float4 unity_LightData, unity_LightIndices[2], unity_MotionVectorsParams, unity_StereoScaleOffset, _GlossyEnvironmentColor;
float2 _GlobalMipBias;
int unity_StereoEyeIndex;
SamplerState samplerunity_SpecCube1;

#define UNITY_MATRIX_I_P unity_MatrixInvP
#define UNITY_MATRIX_I_VP unity_MatrixInvVP
#define UNITY_PREV_MATRIX_M unity_MatrixPreviousM
#define UNITY_PREV_MATRIX_I_M unity_MatrixPreviousMI

float4x4 OptimizeProjectionMatrix(float4x4 projection) { return projection; }

#endif
