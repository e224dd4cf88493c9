// Unity 6's unlit sprite stages. The includer has defined Attributes and Varyings.
#ifndef XRAST_COMMON_2D_INCLUDED
#define XRAST_COMMON_2D_INCLUDED

Texture2D _MainTex;
SamplerState sampler_MainTex;

Varyings CommonUnlitVertex(Attributes corner)
{
    Varyings output = (Varyings)0;
    output.positionCS = TransformObjectToHClip(corner.positionOS);
    output.uv = corner.uv;
    return output;
}

float4 CommonUnlitFragment(Varyings input, float4 tint) { return tint * _MainTex.Sample(sampler_MainTex, input.uv); }

#endif
