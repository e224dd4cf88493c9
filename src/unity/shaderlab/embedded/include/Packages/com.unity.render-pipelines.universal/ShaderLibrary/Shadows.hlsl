// Shadow helpers for a world without shadows.
#ifndef UNIVERSAL_SHADOWS_INCLUDED
#define UNIVERSAL_SHADOWS_INCLUDED

#include "Core.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"

#define MAX_SHADOW_CASCADES 4
#define REQUIRES_WORLD_SPACE_POS_INTERPOLATOR
#define _MainLightShadowData _MainLightShadowParams
#define SAMPLE_SHADOWMASK(uv) float4(1, 1, 1, 1); // URP's own has the semicolon, and some callers lean on it
#define BEYOND_SHADOW_FAR(coordinate) false

Texture2D _MainLightShadowmapTexture, _AdditionalLightsShadowmapTexture;
SamplerState sampler_MainLightShadowmapTexture, sampler_AdditionalLightsShadowmapTexture, sampler_LinearClampCompare;
float4x4 _MainLightWorldToShadow[5];
float4 _MainLightShadowParams, _MainLightShadowmapSize, _ShadowBias, _CascadeShadowSplitSphereRadii;
float4 _CascadeShadowSplitSpheres0, _CascadeShadowSplitSpheres1, _CascadeShadowSplitSpheres2, _CascadeShadowSplitSpheres3;
float4 _MainLightShadowOffset0, _MainLightShadowOffset1, _MainLightShadowOffset2, _MainLightShadowOffset3;
float4 _AdditionalShadowParams[MAX_VISIBLE_LIGHTS], _AdditionalShadowFadeParams, _AdditionalShadowmapSize;
float4x4 _AdditionalLightsWorldToShadow[MAX_VISIBLE_LIGHTS];

struct ShadowSamplingData { float4 shadowOffset0, shadowOffset1, shadowmapSize; };

ShadowSamplingData GetMainLightShadowSamplingData() { return (ShadowSamplingData)0; }
ShadowSamplingData GetAdditionalLightShadowSamplingData(int light = 0) { return (ShadowSamplingData)0; }
float4 GetMainLightShadowParams() { return 0; }
float4 GetAdditionalLightShadowParams(int light) { return 0; }
float GetMainLightShadowStrength() { return 0; }
float GetMainLightShadowFade(float3 world) { return 0; }
float GetAdditionalLightShadowFade(float3 world) { return 0; }
float GetShadowFade(float3 world) { return 0; }
float ApplyShadowFade(float attenuation, float3 world) { return lerp(attenuation, 1, GetShadowFade(world)); }
float BakedShadow(float4 mask, float4 channels) { return 1 + dot(mask - 1, channels); }
float MixRealtimeAndBakedShadows(float realtime, float baked, float fade) { return lerp(realtime, baked, fade); }
float ComputeCascadeIndex(float3 world) { return 0; }

float4 TransformWorldToShadowCoord(float3 world) { return float4(world, 0); }
float4 GetShadowCoord(VertexPositionInputs vertex) { return TransformWorldToShadowCoord(vertex.positionWS); }
float3 ApplyShadowBias(float3 world, float3 normal, float3 toLight) { return world; }
float4 ApplyShadowClamping(float4 clip) { return clip; }

float MainLightRealtimeShadow(float4 coordinate) { return xrast_Unshadowed(); }
float MainLightShadow(float4 coordinate, float3 world, float4 mask, float4 channels) { return xrast_Unshadowed(); }
float AdditionalLightRealtimeShadow(int light, float3 world, float3 toLight = 0) { return xrast_Unshadowed(); }
float AdditionalLightShadow(int light, float3 world, float3 toLight, float4 mask, float4 channels) { return xrast_Unshadowed(); }
float SampleScreenSpaceShadowmap(float4 coordinate) { return xrast_Unshadowed(); }
#define SampleShadowmap(...) xrast_Unshadowed()
#define SampleShadowmapFiltered SampleShadowmap

#endif
