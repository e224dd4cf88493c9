// The stages of URP's Unlit material.
#ifndef URP_UNLIT_FORWARD_PASS_INCLUDED
#define URP_UNLIT_FORWARD_PASS_INCLUDED

#include "../ShaderLibrary/Unlit.hlsl"

struct Attributes { float4 positionOS : POSITION; float2 uv : TEXCOORD0; };
struct Varyings { float2 uv : TEXCOORD0; float fogCoord : TEXCOORD1; float4 positionCS : SV_POSITION; };

void InitializeInputData(Varyings input, out InputData pixel) { pixel = (InputData)0; }

Varyings UnlitPassVertex(Attributes vertex)
{
    float4 clip = TransformObjectToHClip(vertex.positionOS.xyz);
    Varyings output = {TRANSFORM_TEX(vertex.uv, _BaseMap), ComputeFogFactor(clip.z), clip};
    return output;
}

// Newer versions return the colour through a parameter.
void UnlitPassFragment(Varyings input, out float4 color : SV_Target0)
{
    color = _BaseColor * _BaseMap.Sample(sampler_BaseMap, input.uv);
    AlphaDiscard(color.a, _Cutoff);
    color = float4(MixFog(AlphaModulate(color.rgb, color.a), input.fogCoord), OutputAlpha(color.a, _Surface));
}

float4 UnlitPassFragment(Varyings input) : SV_Target
{
    float4 color;
    UnlitPassFragment(input, color);
    return color;
}

#endif
