// The textures that all of URP's stock materials have.
#ifndef UNIVERSAL_INPUT_SURFACE_INCLUDED
#define UNIVERSAL_INPUT_SURFACE_INCLUDED

#include "Core.hlsl"
#include "SurfaceData.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"

Texture2D _BaseMap, _BumpMap, _EmissionMap;
SamplerState sampler_BaseMap, sampler_BumpMap, sampler_EmissionMap;
float4 _BaseMap_TexelSize, _BaseMap_MipInfo;

float Alpha(float textureAlpha, float4 color, float cutoff)
{
#if defined(_SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A) || defined(_GLOSSINESS_FROM_BASE_ALPHA)
    textureAlpha = 1;
#endif
    return AlphaDiscard(textureAlpha * color.a, cutoff);
}

float4 SampleAlbedoAlpha(float2 uv, Texture2D map, SamplerState how) { return map.Sample(how, uv); }

float3 SampleNormal(float2 uv, Texture2D map, SamplerState how, float scale = 1)
{
#ifdef _NORMALMAP
    return UnpackNormalScale(map.Sample(how, uv), scale);
#else
    return float3(0, 0, 1);
#endif
}

float3 SampleEmission(float2 uv, float3 color, Texture2D map, SamplerState how)
{
#ifdef _EMISSION
    return color * map.Sample(how, uv).rgb;
#else
    return 0;
#endif
}

#endif
