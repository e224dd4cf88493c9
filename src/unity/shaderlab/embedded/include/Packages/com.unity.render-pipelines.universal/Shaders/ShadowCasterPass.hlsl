// The pass that would draw a stock material into a shadow map. With no bias it is the depth pass.
#ifndef UNIVERSAL_SHADOW_CASTER_PASS_INCLUDED
#define UNIVERSAL_SHADOW_CASTER_PASS_INCLUDED

#include "../ShaderLibrary/Shadows.hlsl"

float3 _LightDirection, _LightPosition;

struct Attributes { float4 positionOS : POSITION; float3 normalOS : NORMAL; float2 texcoord : TEXCOORD0; };
struct Varyings { float2 uv : TEXCOORD0; float4 positionCS : SV_POSITION; };

float4 GetShadowPositionHClip(Attributes vertex) { return TransformObjectToHClip(vertex.positionOS.xyz); }

Varyings ShadowPassVertex(Attributes vertex)
{
    Varyings output = {vertex.texcoord, GetShadowPositionHClip(vertex)};
    return output;
}

float4 ShadowPassFragment(Varyings input) : SV_Target
{
#ifdef _ALPHATEST_ON
    Alpha(_BaseMap.Sample(sampler_BaseMap, TRANSFORM_TEX(input.uv, _BaseMap)).a, _BaseColor, _Cutoff);
#endif
    return 0;
}

#endif
