// The properties of URP's Lit material. Its clear coat is declared but not drawn.
#ifndef UNIVERSAL_LIT_INPUT_INCLUDED
#define UNIVERSAL_LIT_INPUT_INCLUDED

#include "UnlitInput.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/ParallaxMapping.hlsl"

#if defined(_DETAIL_MULX2) || defined(_DETAIL_SCALED)
#define _DETAIL
#endif

float4 _SpecColor, _EmissionColor, _DetailAlbedoMap_ST;
float _Smoothness, _Metallic, _BumpScale, _OcclusionStrength;
float _Parallax, _ClearCoatMask, _ClearCoatSmoothness, _DetailAlbedoMapScale, _DetailNormalMapScale;
Texture2D _OcclusionMap, _MetallicGlossMap, _SpecGlossMap, _ParallaxMap, _DetailMask, _DetailAlbedoMap, _DetailNormalMap;
SamplerState sampler_OcclusionMap, sampler_MetallicGlossMap, sampler_SpecGlossMap, sampler_ParallaxMap;
SamplerState sampler_DetailMask, sampler_DetailAlbedoMap, sampler_DetailNormalMap;

// The specular colour or the metalness, and in alpha the smoothness.
float4 SampleMetallicSpecGloss(float2 uv, float baseAlpha)
{
#if defined(_METALLICSPECGLOSSMAP) && defined(_SPECULAR_SETUP)
    float4 gloss = _SpecGlossMap.Sample(sampler_SpecGlossMap, uv);
#elif defined(_METALLICSPECGLOSSMAP)
    float4 gloss = _MetallicGlossMap.Sample(sampler_MetallicGlossMap, uv);
#elif defined(_SPECULAR_SETUP)
    float4 gloss = float4(_SpecColor.rgb, 1);
#else
    float4 gloss = float4(_Metallic.rrr, 1);
#endif
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    gloss.a = baseAlpha;
#endif
    return float4(gloss.rgb, gloss.a * _Smoothness);
}

float SampleOcclusion(float2 uv)
{
#ifdef _OCCLUSIONMAP
    return LerpWhiteTo(_OcclusionMap.Sample(sampler_OcclusionMap, uv).g, _OcclusionStrength);
#else
    return 1;
#endif
}

void ApplyPerPixelDisplacement(float3 tangentToEye, inout float2 uv)
{
#ifdef _PARALLAXMAP
    uv += ParallaxMapping(_ParallaxMap, sampler_ParallaxMap, tangentToEye, _Parallax, uv);
#endif
}

float3 ScaleDetailAlbedo(float3 detail, float strength) { return lerp(1, 2 * detail, strength); }

float3 ApplyDetailAlbedo(float2 uv, float3 albedo, float mask)
{
#ifdef _DETAIL_SCALED
    mask *= _DetailAlbedoMapScale;
#endif
    return albedo * ScaleDetailAlbedo(_DetailAlbedoMap.Sample(sampler_DetailAlbedoMap, uv).rgb, mask);
}

float3 ApplyDetailNormal(float2 uv, float3 normal, float mask)
{
    float3 detail = normalize(UnpackNormalScale(_DetailNormalMap.Sample(sampler_DetailNormalMap, uv), _DetailNormalMapScale));
    return lerp(normal, BlendNormalRNM(normal, detail), mask);
}

void InitializeStandardLitSurfaceData(float2 uv, out SurfaceData surface)
{
#if defined(_CLEARCOAT) || defined(_CLEARCOATMAP)
    __note("stand-in-lit", "URP's Lit material is drawn without its clear coat");
#endif
    float4 base = _BaseMap.Sample(sampler_BaseMap, uv);
    float4 gloss = SampleMetallicSpecGloss(uv, base.a);
    surface = (SurfaceData)0;
    surface.alpha = Alpha(base.a, _BaseColor, _Cutoff);
    surface.albedo = AlphaModulate(base.rgb * _BaseColor.rgb, surface.alpha);
#ifdef _SPECULAR_SETUP
    surface.metallic = 1;
    surface.specular = gloss.rgb;
#else
    surface.metallic = gloss.r;
#endif
    surface.smoothness = gloss.a;
    surface.normalTS = SampleNormal(uv, _BumpMap, sampler_BumpMap, _BumpScale);
    surface.occlusion = SampleOcclusion(uv);
    surface.emission = SampleEmission(uv, _EmissionColor.rgb, _EmissionMap, sampler_EmissionMap);
#ifdef _DETAIL
    float mask = _DetailMask.Sample(sampler_DetailMask, uv).a;
    surface.albedo = ApplyDetailAlbedo(TRANSFORM_TEX(uv, _DetailAlbedoMap), surface.albedo, mask);
    surface.normalTS = ApplyDetailNormal(TRANSFORM_TEX(uv, _DetailAlbedoMap), surface.normalTS, mask);
#endif
}

#endif
