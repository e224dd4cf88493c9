// Shadow helpers for a world without shadows.
#ifndef UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED
#define UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED

#include "UnityShaderVariables.cginc"

#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4
#define unityShadowCoord4x4 float4x4

float UnitySampleBakedOcclusion(float2 lightmapUV, float3 world) { return xrast_Unshadowed(); }
float4 UnityGetRawBakedOcclusions(float2 lightmapUV, float3 world) { return xrast_Unshadowed(); }
float UnityMixRealtimeAndBakedShadows(float realtime, float baked, float fade) { return min(saturate(realtime + fade), baked); }
float UnityComputeShadowFadeDistance(float3 world, float eyeDepth) { return eyeDepth; }
float UnityComputeShadowFade(float fadeDistance) { return 0; }

float4 LPPV_SampleProbeOcclusion(float3 world) { return xrast_Unshadowed(); }

// ---- Filtering a shadow map

float3 UnityGetReceiverPlaneDepthBias(float3 coordinate, float scale) { return 0; }

float3 UnityCombineShadowcoordComponents(float2 uv, float2 shift, float depth, float3 slope)
{
    return float3(uv + shift, depth + dot(float3(shift, 1), slope));
}

float xrast_FilterShadow(float4 coordinate, float3 slope) { return xrast_Unshadowed(); }
#define UnitySampleShadowmap_PCF3x3 xrast_FilterShadow
#define UnitySampleShadowmap_PCF3x3Tent xrast_FilterShadow
#define UnitySampleShadowmap_PCF3x3Gaussian xrast_FilterShadow
#define UnitySampleShadowmap_PCF3x3NoHardwareSupport xrast_FilterShadow
#define UnitySampleShadowmap_PCF5x5 xrast_FilterShadow
#define UnitySampleShadowmap_PCF5x5Tent xrast_FilterShadow
#define UnitySampleShadowmap_PCF5x5Gaussian xrast_FilterShadow
#define UnitySampleShadowmap_PCF7x7 xrast_FilterShadow
#define UnitySampleShadowmap_PCF7x7Tent xrast_FilterShadow
#define UnitySampleShadowmap(coordinate) xrast_Unshadowed()

#endif
