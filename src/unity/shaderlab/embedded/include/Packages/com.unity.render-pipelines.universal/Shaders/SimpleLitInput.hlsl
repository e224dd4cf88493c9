// The properties of URP's Simple Lit material.
#ifndef UNIVERSAL_SIMPLE_LIT_INPUT_INCLUDED
#define UNIVERSAL_SIMPLE_LIT_INPUT_INCLUDED

#include "UnlitInput.hlsl"

float4 _SpecColor, _EmissionColor;
Texture2D _SpecGlossMap;
SamplerState sampler_SpecGlossMap;

float4 SampleSpecularSmoothness(float2 uv, float alpha, float4 color, Texture2D map, SamplerState how)
{
#if defined(_SPECGLOSSMAP)
    color *= map.Sample(how, uv);
#elif !defined(_SPECULAR_COLOR)
    color = float4(0, 0, 0, 1);
#endif
#ifdef _GLOSSINESS_FROM_BASE_ALPHA
    color.a = alpha;
#endif
    return color;
}

void InitializeSimpleLitSurfaceData(float2 uv, out SurfaceData surface)
{
    float4 base = _BaseColor * _BaseMap.Sample(sampler_BaseMap, uv);
    SurfaceData read = {AlphaModulate(base.rgb, base.a), float3(0, 0, 0), 0, 0, SampleNormal(uv, _BumpMap, sampler_BumpMap),
                        SampleEmission(uv, _EmissionColor.rgb, _EmissionMap, sampler_EmissionMap), 1,
                        AlphaDiscard(base.a, _Cutoff), 0, 0};
    float4 gloss = SampleSpecularSmoothness(uv, base.a, _SpecColor, _SpecGlossMap, sampler_SpecGlossMap);
    surface = read;
    surface.specular = gloss.rgb;
    surface.smoothness = gloss.a;
}

#endif
