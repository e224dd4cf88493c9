// The main light's shadows. Further lights cast none.
#ifndef UNIVERSAL_SHADOWS_INCLUDED
#define UNIVERSAL_SHADOWS_INCLUDED

#include "Core.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"
#include "xrast/ShadowMap.hlsl"

#if !defined(_RECEIVE_SHADOWS_OFF) && (defined(_MAIN_LIGHT_SHADOWS) || defined(_MAIN_LIGHT_SHADOWS_CASCADE))
#define MAIN_LIGHT_CALCULATE_SHADOWS
#ifndef _MAIN_LIGHT_SHADOWS_CASCADE
#define REQUIRES_VERTEX_SHADOW_COORD_INTERPOLATOR
#endif
#endif

#define MAX_SHADOW_CASCADES 4
#define REQUIRES_WORLD_SPACE_POS_INTERPOLATOR
#define _MainLightShadowData _MainLightShadowParams
#define SAMPLE_SHADOWMASK(uv) float4(1, 1, 1, 1); // URP's own has the semicolon, and some callers lean on it
#define BEYOND_SHADOW_FAR(coordinate) false

Texture2D _AdditionalLightsShadowmapTexture;
SamplerState sampler_MainLightShadowmapTexture, sampler_AdditionalLightsShadowmapTexture, sampler_LinearClampCompare;
float4 _ShadowBias;
float4 _MainLightShadowOffset0, _MainLightShadowOffset1, _MainLightShadowOffset2, _MainLightShadowOffset3;
float4 _AdditionalShadowParams[MAX_VISIBLE_LIGHTS], _AdditionalShadowFadeParams, _AdditionalShadowmapSize;
float4x4 _AdditionalLightsWorldToShadow[MAX_VISIBLE_LIGHTS];

struct ShadowSamplingData { float4 shadowOffset0, shadowOffset1, shadowmapSize; };

ShadowSamplingData GetMainLightShadowSamplingData()
{
    ShadowSamplingData data = (ShadowSamplingData)0;
    data.shadowmapSize = _MainLightShadowmapSize;
    return data;
}

ShadowSamplingData GetAdditionalLightShadowSamplingData(int light = 0) { return (ShadowSamplingData)0; }
float4 GetMainLightShadowParams() { return _MainLightShadowParams; }
float4 GetAdditionalLightShadowParams(int light) { return 0; }
float GetMainLightShadowStrength() { return _MainLightShadowParams.x; }
float GetMainLightShadowFade(float3 world) { return xrast_ShadowFade(world); }
float GetAdditionalLightShadowFade(float3 world) { return 0; }
float GetShadowFade(float3 world) { return xrast_ShadowFade(world); }
float ApplyShadowFade(float attenuation, float3 world) { return lerp(attenuation, 1, GetShadowFade(world)); }
float BakedShadow(float4 mask, float4 channels) { return 1 + dot(mask - 1, channels); }
float MixRealtimeAndBakedShadows(float realtime, float baked, float fade) { return lerp(realtime, baked, fade); }
float ComputeCascadeIndex(float3 world) { return xrast_CascadeAt(world); }

// ---- Casting

// Moves a caster away from the light, and shrinks it along its normals where the light grazes it.
float3 ApplyShadowBias(float3 world, float3 normal, float3 toLight)
{
    return world + toLight * _ShadowBias.x + normal * ((1 - saturate(dot(toLight, normal))) * _ShadowBias.y);
}

// A shadow map's draws clamp their depth by themselves.
float4 ApplyShadowClamping(float4 clip) { return clip; }

// ---- Receiving

float4 TransformWorldToShadowCoord(float3 world) { return float4(xrast_WorldToShadow(world), 0); }
float4 GetShadowCoord(VertexPositionInputs vertex) { return TransformWorldToShadowCoord(vertex.positionWS); }

float SampleShadowmapFiltered(Texture2D map, SamplerState how, float4 coordinate, ShadowSamplingData data)
{
    return xrast_FilterShadow(map, data.shadowmapSize, coordinate.xyz);
}

// The first number of `settings` is the strength.
float SampleShadowmap(Texture2D map, SamplerState how, float4 coordinate, ShadowSamplingData data, float4 settings, bool divides = true)
{
    coordinate.xyz /= divides ? coordinate.w : 1;
    return settings.x > 0 ? lerp(1, SampleShadowmapFiltered(map, how, coordinate, data), settings.x) : 1;
}

float SampleShadowmap(float4 coordinate, Texture2D map, SamplerState how, ShadowSamplingData data, float4 settings, bool divides = true)
{
    return SampleShadowmap(map, how, coordinate, data, settings, divides);
}

#ifdef MAIN_LIGHT_CALCULATE_SHADOWS
float MainLightRealtimeShadow(float4 coordinate) { return xrast_UnfadedShadow(coordinate.xyz); }
float MainLightShadow(float4 coordinate, float3 world, float4 mask, float4 channels) { return ApplyShadowFade(MainLightRealtimeShadow(coordinate), world); }
#else
float MainLightRealtimeShadow(float4 coordinate) { return 1; }
float MainLightShadow(float4 coordinate, float3 world, float4 mask, float4 channels) { return 1; }
#endif

float AdditionalLightRealtimeShadow(int light, float3 world, float3 toLight = 0) { return 1; }
float AdditionalLightShadow(int light, float3 world, float3 toLight, float4 mask, float4 channels) { return 1; }
float SampleScreenSpaceShadowmap(float4 coordinate) { return 1; }

#endif
