// The main light and the further ones, as they arrive at a point.
#ifndef UNIVERSAL_REALTIME_LIGHTS_INCLUDED
#define UNIVERSAL_REALTIME_LIGHTS_INCLUDED

#include "Shadows.hlsl"
#include "SurfaceData.hlsl"

#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < count; lightIndex++) {
#define LIGHT_LOOP_END }

struct Light { float3 direction, color; float distanceAttenuation, shadowAttenuation; uint layerMask; };

// No screen-space occlusion is computed.
struct AmbientOcclusionFactor { float indirectAmbientOcclusion, directAmbientOcclusion; };

AmbientOcclusionFactor CreateAmbientOcclusionFactor(float2 uv, float occlusion)
{
    AmbientOcclusionFactor factor = {min(occlusion, 1), 1};
    return factor;
}

AmbientOcclusionFactor CreateAmbientOcclusionFactor(InputData pixel, SurfaceData surface) { return CreateAmbientOcclusionFactor(0, surface.occlusion); }
AmbientOcclusionFactor GetScreenSpaceAmbientOcclusion(float2 uv) { return CreateAmbientOcclusionFactor(uv, 1); }
float SampleAmbientOcclusion(float2 uv) { return 1; }
float4 CalculateShadowMask(InputData pixel) { return 1; }

// The inverse square, faded to nothing at the light's range.
float DistanceAttenuation(float square, float2 falloff) { return Sq(saturate(1 - Sq(square * falloff.x))) / square; }

float AngleAttenuation(float3 toLightAlongAxis, float3 toLight, float2 cone) { return Sq(saturate(dot(toLightAlongAxis, toLight) * cone.x + cone.y)); }

Light xrast_WithShadows(Light light)
{
    light.shadowAttenuation = xrast_Unshadowed();
    return light;
}

Light GetMainLight()
{
    Light light = {_MainLightPosition.xyz, _MainLightColor.rgb, 1, 1, 1};
    return light;
}

Light GetMainLight(float4 shadowCoordinate, float3 world = 0, float4 mask = 1) { return xrast_WithShadows(GetMainLight()); }
Light GetMainLight(InputData pixel, float4 mask, AmbientOcclusionFactor occlusion) { return xrast_WithShadows(GetMainLight()); }

int GetAdditionalLightsCount() { return (int)_AdditionalLightsCount.x; }
uint GetPerObjectLightIndexOffset() { return 0; }
int GetPerObjectLightIndex(uint index) { return index; }

Light GetAdditionalLight(uint index, float3 world)
{
    float3 ray = _AdditionalLightsPosition[index].xyz - world * _AdditionalLightsPosition[index].w;
    float square = max(dot(ray, ray), HALF_MIN);
    Light light = {ray * rsqrt(square), _AdditionalLightsColor[index].rgb,
                   DistanceAttenuation(square, _AdditionalLightsAttenuation[index].xy), 1, 1};
    return light;
}

Light GetAdditionalPerObjectLight(int index, float3 world) { return GetAdditionalLight(index, world); }
Light GetAdditionalLight(uint index, float3 world, float4 mask) { return xrast_WithShadows(GetAdditionalLight(index, world)); }

Light GetAdditionalLight(uint index, InputData pixel, float4 mask, AmbientOcclusionFactor occlusion)
{
    return GetAdditionalLight(index, pixel.positionWS, mask);
}

#endif
