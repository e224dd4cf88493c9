// URP's lighting models.
#ifndef UNIVERSAL_LIGHTING_INCLUDED
#define UNIVERSAL_LIGHTING_INCLUDED

#include "GlobalIllumination.hlsl"

#define SETUP_DEBUG_TEXTURE_DATA(...)

// ---- One light

float3 xrast_Radiance(Light light) { return light.color * (light.distanceAttenuation * light.shadowAttenuation); }
float3 LightingLambert(float3 color, float3 toLight, float3 normal) { return color * saturate(dot(normal, toLight)); }

float3 LightingSpecular(float3 color, float3 toLight, float3 normal, float3 toEye, float4 specular, float power)
{
    return color * specular.rgb * pow(saturate(dot(normal, SafeNormalize(toLight + toEye))), power);
}

float3 LightingPhysicallyBased(BRDFData brdf, float3 color, float3 toLight, float attenuation, float3 normal,
                               float3 toEye, bool matte = XRAST_HIGHLIGHTS_OFF)
{
    return DirectBRDF(brdf, normal, toLight, toEye, matte) * LightingLambert(color * attenuation, toLight, normal);
}

float3 LightingPhysicallyBased(BRDFData brdf, Light light, float3 normal, float3 toEye, bool matte = XRAST_HIGHLIGHTS_OFF)
{
    return LightingPhysicallyBased(brdf, xrast_Radiance(light), light.direction, 1, normal, toEye, matte);
}

float3 LightingPhysicallyBased(BRDFData brdf, BRDFData coat, Light light, float3 normal, float3 toEye, float coatMask, bool matte)
{
    return LightingPhysicallyBased(brdf, light, normal, toEye, matte);
}

float3 LightingPhysicallyBased(BRDFData brdf, BRDFData coat, float3 color, float3 toLight, float attenuation, float3 normal,
                               float3 toEye, float coatMask, bool matte)
{
    return LightingPhysicallyBased(brdf, color, toLight, attenuation, normal, toEye, matte);
}

float3 CalculateBlinnPhong(Light light, InputData pixel, SurfaceData surface)
{
    float3 color = surface.albedo * LightingLambert(xrast_Radiance(light), light.direction, pixel.normalWS);
#if defined(_SPECGLOSSMAP) || defined(_SPECULAR_COLOR)
    color += LightingSpecular(xrast_Radiance(light), light.direction, pixel.normalWS, pixel.viewDirectionWS,
                              float4(surface.specular, 1), exp2(1 + 10 * surface.smoothness));
#endif
    return AlphaPremultiply(color, surface.alpha);
}

// ---- All lights. Further ones are always per pixel, and count only in a pass that has their keyword.

#ifdef _ADDITIONAL_LIGHTS
#define XRAST_FURTHER_LIGHTS GetAdditionalLightsCount()
#else
#define XRAST_FURTHER_LIGHTS 0
#endif

float3 VertexLighting(float3 world, float3 normal) { return 0; }

float4 UniversalFragmentPBR(InputData pixel, SurfaceData surface)
{
    BRDFData brdf;
    InitializeBRDFData(surface, brdf);
    float3 color = GlobalIllumination(brdf, pixel.bakedGI, surface.occlusion, pixel.normalWS, pixel.viewDirectionWS);
    color += LightingPhysicallyBased(brdf, GetMainLight(pixel.shadowCoord, pixel.positionWS), pixel.normalWS, pixel.viewDirectionWS);
    for (int i = 0; i < XRAST_FURTHER_LIGHTS; i++) {
        color += LightingPhysicallyBased(brdf, GetAdditionalLight(i, pixel.positionWS), pixel.normalWS, pixel.viewDirectionWS);
    }
    return float4(color + surface.emission, surface.alpha);
}

float4 UniversalFragmentBlinnPhong(InputData pixel, SurfaceData surface)
{
    float3 color = pixel.bakedGI * surface.albedo + CalculateBlinnPhong(GetMainLight(pixel.shadowCoord, pixel.positionWS), pixel, surface);
    for (int i = 0; i < XRAST_FURTHER_LIGHTS; i++) {
        color += CalculateBlinnPhong(GetAdditionalLight(i, pixel.positionWS), pixel, surface);
    }
    return float4(color + surface.emission, surface.alpha);
}

float4 UniversalFragmentBakedLit(InputData pixel, SurfaceData surface)
{
    return float4(MixFog(pixel.bakedGI * surface.albedo + surface.emission, pixel.fogCoord), surface.alpha);
}

// ---- The same sums, for shaders that gather the parts themselves

struct LightingData { float3 giColor, mainLightColor, additionalLightsColor, vertexLightingColor, emissionColor; };

LightingData CreateLightingData(InputData pixel, SurfaceData surface)
{
    LightingData parts = (LightingData)0;
    parts.giColor = pixel.bakedGI;
    parts.emissionColor = surface.emission;
    return parts;
}

float3 CalculateLightingColor(LightingData parts, float3 albedo)
{
    return albedo * (parts.giColor + parts.mainLightColor + parts.additionalLightsColor + parts.vertexLightingColor) + parts.emissionColor;
}

float4 CalculateFinalColor(LightingData parts, float alpha) { return float4(CalculateLightingColor(parts, 1), alpha); }

float4 CalculateFinalColor(LightingData parts, float3 albedo, float alpha, float fog)
{
    return float4(MixFog(CalculateLightingColor(parts, albedo), fog), alpha);
}

// ---- The forms from before SurfaceData

float4 UniversalFragmentPBR(InputData pixel, float3 albedo, float metallic, float3 specular, float smoothness,
                            float occlusion, float3 emission, float alpha)
{
    SurfaceData surface = {albedo, specular, metallic, smoothness, float3(0, 0, 1), emission, occlusion, alpha, 0, 1};
    return UniversalFragmentPBR(pixel, surface);
}

float4 UniversalFragmentBlinnPhong(InputData pixel, float3 albedo, float4 specular, float smoothness, float3 emission,
                                   float alpha, float3 tangentNormal)
{
    SurfaceData surface = {albedo, specular.rgb, 0, smoothness, tangentNormal, emission, 1, alpha, 0, 1};
    return UniversalFragmentBlinnPhong(pixel, surface);
}

float4 UniversalFragmentBlinnPhong(InputData pixel, float3 albedo, float4 specular, float power, float3 emission, float alpha)
{
    return UniversalFragmentBlinnPhong(pixel, albedo, specular, (log2(power) - 1) / 10, emission, alpha, float3(0, 0, 1));
}

float4 UniversalFragmentBakedLit(InputData pixel, float3 albedo, float alpha, float3 tangentNormal)
{
    return float4(MixFog(pixel.bakedGI * AlphaPremultiply(albedo, alpha), pixel.fogCoord), alpha);
}

#define LightweightFragmentPBR UniversalFragmentPBR
#define LightweightFragmentBlinnPhong UniversalFragmentBlinnPhong

#endif
