// The built-in pipeline's uniforms. Every CGPROGRAM includes this file.
#ifndef UNITY_SHADER_VARIABLES_INCLUDED
#define UNITY_SHADER_VARIABLES_INCLUDED

#include "HLSLSupport.cginc"
#include "xrast/Frame.hlsl"
#include "UnityShaderUtilities.cginc"

#if defined(DIRECTIONAL) || defined(DIRECTIONAL_COOKIE)
#define USING_DIRECTIONAL_LIGHT 1
#endif

float4 _WorldSpaceLightPos0; // (direction to the light, 0) or (position, 1)
float4 _LightPositionRange;

// The lights of a Vertex pass, in view space. Lit passes draw every light per pixel, and see zeros here.
float4 unity_LightColor[8], unity_LightPosition[8], unity_LightAtten[8], unity_SpotDirection[8];
float4 unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_4LightAtten0;
float3 unity_LightColor0, unity_LightColor1, unity_LightColor2, unity_LightColor3;

float4x4 unity_WorldToShadow[4];
float4 _LightShadowData, unity_LightShadowBias, unity_ShadowFadeCenterAndType;
float4 unity_ShadowSplitSpheres[4], unity_ShadowSplitSqRadii, _LightSplitsNear, _LightSplitsFar, _LightProjectionParams;

// Nothing is baked, so no object has a volume of light probes.
float4 unity_ProbeVolumeParams, unity_OcclusionMaskSelector, unity_DynamicLightmap_HDR;
float4x4 unity_ProbeVolumeWorldToObject;
float3 unity_ProbeVolumeMin, unity_ProbeVolumeSizeInv;
UNITY_DECLARE_TEX3D(unity_ProbeVolumeSH);
Texture2D unity_DynamicNormal;

int unity_StereoEyeIndex;

#define unity_MatrixMVP UNITY_MATRIX_MVP
#define unity_MatrixMV UNITY_MATRIX_MV
#define unity_MatrixTMV UNITY_MATRIX_T_MV
#define unity_MatrixITMV UNITY_MATRIX_IT_MV

// Names that Unity rewrites when it imports an old shader.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define _World2Shadow unity_WorldToShadow[0]
#define _LightMatrix0 unity_WorldToLight
#define _WorldToCamera unity_WorldToCamera
#define _CameraToWorld unity_CameraToWorld
#define glstate_matrix_mvp UNITY_MATRIX_MVP
#define glstate_matrix_modelview0 UNITY_MATRIX_MV
#define glstate_matrix_invtrans_modelview0 UNITY_MATRIX_IT_MV
static const float4 unity_Scale = 1;
#define UNITY_MATRIX_TEXTURE0 float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define UNITY_MATRIX_TEXTURE1 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE2 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE3 UNITY_MATRIX_TEXTURE0

#endif
