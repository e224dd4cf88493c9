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

Light GetMainLight()
{
    Light light = {_MainLightPosition.xyz, _MainLightColor.rgb, 1, 1, 1};
    return light;
}

Light xrast_ShadowedMainLight(float shadow)
{
    Light light = GetMainLight();
    light.shadowAttenuation = shadow;
    return light;
}

Light GetMainLight(float4 coordinate) { return xrast_ShadowedMainLight(MainLightRealtimeShadow(coordinate)); }
Light GetMainLight(float4 coordinate, float3 world, float4 mask = 1) { return xrast_ShadowedMainLight(MainLightShadow(coordinate, world, mask, 0)); }
Light GetMainLight(InputData pixel, float4 mask, AmbientOcclusionFactor occlusion) { return GetMainLight(pixel.shadowCoord, pixel.positionWS); }

int GetAdditionalLightsCount() { return (int)_AdditionalLightsCount.x; }
uint GetPerObjectLightIndexOffset() { return 0; }
int GetPerObjectLightIndex(uint index) { return index; }

Light GetAdditionalLight(uint index, float3 world)
{
    float3 ray = _AdditionalLightsPosition[index].xyz - world * _AdditionalLightsPosition[index].w;
    float square = max(dot(ray, ray), HALF_MIN);
    Light light = {ray * rsqrt(square), _AdditionalLightsColor[index].rgb,
                   DistanceAttenuation(square, _AdditionalLightsAttenuation[index].xy), 1, 1};
    light.distanceAttenuation *= AngleAttenuation(_AdditionalLightsSpotDir[index].xyz, light.direction, _AdditionalLightsAttenuation[index].zw);
    return light;
}

Light GetAdditionalPerObjectLight(int index, float3 world) { return GetAdditionalLight(index, world); }
Light GetAdditionalLight(uint index, float3 world, float4 mask) { return GetAdditionalLight(index, world); }

Light GetAdditionalLight(uint index, InputData pixel, float4 mask, AmbientOcclusionFactor occlusion)
{
    return GetAdditionalLight(index, pixel.positionWS, mask);
}

#endif
