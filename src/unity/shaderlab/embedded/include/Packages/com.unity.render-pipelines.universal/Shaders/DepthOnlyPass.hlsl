// The pass that draws a stock material into the depth texture.
#ifndef UNIVERSAL_DEPTH_ONLY_PASS_INCLUDED
#define UNIVERSAL_DEPTH_ONLY_PASS_INCLUDED

#include "../ShaderLibrary/Core.hlsl"

struct Attributes { float4 position : POSITION; float2 texcoord : TEXCOORD0; };
struct Varyings { float2 uv : TEXCOORD0; float4 positionCS : SV_POSITION; };

Varyings DepthOnlyVertex(Attributes vertex)
{
    Varyings output = {vertex.texcoord, TransformObjectToHClip(vertex.position.xyz)};
#ifdef _ALPHATEST_ON
    output.uv = TRANSFORM_TEX(vertex.texcoord, _BaseMap);
#endif
    return output;
}

float4 DepthOnlyFragment(Varyings input) : SV_Target
{
#ifdef _ALPHATEST_ON
    Alpha(SampleAlbedoAlpha(input.uv, _BaseMap, sampler_BaseMap).a, _BaseColor, _Cutoff);
#endif
    return 0;
}

#endif
