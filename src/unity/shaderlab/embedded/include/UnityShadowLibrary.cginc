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

#endif
