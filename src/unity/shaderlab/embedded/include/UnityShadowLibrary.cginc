// Helpers for baked shadows and for those of point and spot lights, none of which are drawn. AutoLight.cginc has the
// main light's.
#ifndef UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED
#define UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED

#include "UnityShaderVariables.cginc"

#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4
#define unityShadowCoord4x4 float4x4

float UnitySampleBakedOcclusion(float2 lightmapUV, float3 world) { return 1; }
float4 UnityGetRawBakedOcclusions(float2 lightmapUV, float3 world) { return 1; }
float UnityMixRealtimeAndBakedShadows(float realtime, float baked, float fade) { return min(saturate(realtime + fade), baked); }
float UnityComputeShadowFadeDistance(float3 world, float eyeDepth) { return eyeDepth; }
float UnityComputeShadowFade(float fadeDistance) { return 0; }

float4 LPPV_SampleProbeOcclusion(float3 world) { return 1; }

// ---- Filtering a shadow map

float3 UnityGetReceiverPlaneDepthBias(float3 coordinate, float scale) { return 0; }

float3 UnityCombineShadowcoordComponents(float2 uv, float2 shift, float depth, float3 slope)
{
    return float3(uv + shift, depth + dot(float3(shift, 1), slope));
}

float xrast_Unshadowed(float4 coordinate, float3 slope) { return 1; }
#define UnitySampleShadowmap_PCF3x3 xrast_Unshadowed
#define UnitySampleShadowmap_PCF3x3Tent xrast_Unshadowed
#define UnitySampleShadowmap_PCF3x3Gaussian xrast_Unshadowed
#define UnitySampleShadowmap_PCF3x3NoHardwareSupport xrast_Unshadowed
#define UnitySampleShadowmap_PCF5x5 xrast_Unshadowed
#define UnitySampleShadowmap_PCF5x5Tent xrast_Unshadowed
#define UnitySampleShadowmap_PCF5x5Gaussian xrast_Unshadowed
#define UnitySampleShadowmap_PCF7x7 xrast_Unshadowed
#define UnitySampleShadowmap_PCF7x7Tent xrast_Unshadowed
#define UnitySampleShadowmap(coordinate) 1.0

#endif
