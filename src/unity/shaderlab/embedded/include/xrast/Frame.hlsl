// The values that the engine fills by name in both pipelines.
#ifndef XRAST_FRAME_INCLUDED
#define XRAST_FRAME_INCLUDED

#include "Platform.hlsl"

float4x4 unity_ObjectToWorld, unity_WorldToObject;
float4 unity_WorldTransformParams; // w is -1 if the object is mirrored

float4x4 unity_MatrixV, unity_MatrixInvV, unity_MatrixVP;
float4x4 glstate_matrix_projection;
float4x4 unity_CameraProjection, unity_CameraInvProjection; // as on OpenGL, whatever the platform is
float4x4 unity_WorldToCamera, unity_CameraToWorld;           // Camera space is view space looking down +z.
float3 _WorldSpaceCameraPos;
float4 _ProjectionParams, _ScreenParams, _ZBufferParams, unity_OrthoParams;

float4 unity_CameraWorldClipPlanes[6], unity_RenderingLayer, unity_LODFade, unity_ShadowColor;
float4x4 glstate_matrix_transpose_modelview0;

float4 _Time, _SinTime, _CosTime, unity_DeltaTime;
float4 unity_FogColor, unity_FogParams;

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_MV mul(unity_MatrixV, unity_ObjectToWorld)
#define UNITY_MATRIX_MVP mul(unity_MatrixVP, unity_ObjectToWorld)
#define UNITY_MATRIX_T_MV transpose(UNITY_MATRIX_MV)
#define UNITY_MATRIX_IT_MV transpose(mul(unity_WorldToObject, unity_MatrixInvV))

// Ambient light: as three colours, as half of the first, and as spherical harmonics, which hold linear light.
float4 unity_AmbientSky, unity_AmbientEquator, unity_AmbientGround, glstate_lightmodel_ambient, unity_IndirectSpecColor;
float4 unity_SHAr, unity_SHAg, unity_SHAb, unity_SHBr, unity_SHBg, unity_SHBb, unity_SHC;
#define UNITY_LIGHTMODEL_AMBIENT unity_AmbientSky

// Nothing is baked, so the lightmaps are unset and the probes show the sky, or else the ambient colour.
float4 unity_LightmapST, unity_DynamicLightmapST, unity_Lightmap_HDR;
Texture2D unity_Lightmap, unity_LightmapInd, unity_DynamicLightmap, unity_DynamicDirectionality, unity_ShadowMask;
TextureCube unity_SpecCube0, unity_SpecCube1;
SamplerState samplerunity_Lightmap, samplerunity_DynamicLightmap, samplerunity_ShadowMask, samplerunity_SpecCube0;
float4 unity_SpecCube0_BoxMax, unity_SpecCube0_BoxMin, unity_SpecCube0_ProbePosition;
float4 unity_SpecCube1_BoxMax, unity_SpecCube1_BoxMin, unity_SpecCube1_ProbePosition;
float4 unity_SpecCube0_HDR, unity_SpecCube1_HDR, unity_ProbesOcclusion;

// xrast_Ambient is the light from all sides that a surface gets. xrast_Surroundings is what it reflects along a ray.
#ifdef XRAST_SKY_LIGHT
float3 xrast_Harmonics(float4 n)
{
    float3 light = mul(float3x4(unity_SHAr, unity_SHAg, unity_SHAb), n) + unity_SHC.rgb * (n.x * n.x - n.y * n.y)
        + mul(float3x4(unity_SHBr, unity_SHBg, unity_SHBb), n.xyzz * n.yzzx);
#if defined(UNITY_COLORSPACE_GAMMA) && !defined(XRAST_URP)
    light = 1.055 * pow(max(light, 0), 1 / 2.4) - 0.055;
#endif
    return max(light, 0);
}

float3 xrast_Ambient(float3 normal) { return xrast_Harmonics(float4(normal, 1)); }

// Each mip level is blurred more than the last, and the sixth is for a roughness of 1.
float3 xrast_Surroundings(float3 ray, float roughness)
{
    return unity_SpecCube0.SampleLevel(samplerunity_SpecCube0, ray, 6 * roughness * (1.7 - 0.7 * roughness)).rgb * unity_SpecCube0_HDR.x;
}
#else
float3 xrast_Ambient(float3 normal) { return unity_AmbientSky.rgb; }

float3 xrast_Surroundings(float3 ray, float roughness)
{
    XRAST_NOTE("stand-in-probes", "the scene has no sky material, so surfaces reflect the ambient colour");
    return unity_AmbientSky.rgb;
}
#endif

#endif
