// The properties of URP's Lit material. Its parallax, detail and clear-coat maps are declared but not read.
#ifndef UNIVERSAL_LIT_INPUT_INCLUDED
#define UNIVERSAL_LIT_INPUT_INCLUDED

#include "UnlitInput.hlsl"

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

void InitializeStandardLitSurfaceData(float2 uv, out SurfaceData surface)
{
#if defined(_PARALLAXMAP) || defined(_DETAIL_MULX2) || defined(_DETAIL_SCALED) || defined(_CLEARCOAT) || defined(_CLEARCOATMAP)
    __note("stand-in-lit", "URP's Lit material is drawn without its parallax, detail and clear-coat maps");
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
}

#endif
