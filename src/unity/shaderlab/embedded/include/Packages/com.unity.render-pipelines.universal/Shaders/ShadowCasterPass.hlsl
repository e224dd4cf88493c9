// The pass that draws a stock material into the shadow map.
#ifndef UNIVERSAL_SHADOW_CASTER_PASS_INCLUDED
#define UNIVERSAL_SHADOW_CASTER_PASS_INCLUDED

#include "../ShaderLibrary/Shadows.hlsl"

float3 _LightDirection, _LightPosition;

struct Attributes { float4 positionOS : POSITION; float3 normalOS : NORMAL; float2 texcoord : TEXCOORD0; };
struct Varyings { float2 uv : TEXCOORD0; float4 positionCS : SV_POSITION; };

float4 GetShadowPositionHClip(Attributes vertex)
{
    float3 normal = SafeNormalize(TransformObjectToWorldNormal(vertex.normalOS, false));
    return TransformWorldToHClip(ApplyShadowBias(TransformObjectToWorld(vertex.positionOS.xyz), normal, _LightDirection));
}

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
