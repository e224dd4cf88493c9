// The vertex stage of a full-screen effect, and the picture that it reads.
#ifndef UNITY_CORE_BLIT_INCLUDED
#define UNITY_CORE_BLIT_INCLUDED

#include "../../ShaderLibrary/Color.hlsl"
#include "../../ShaderLibrary/GlobalSamplers.hlsl"
#include "../../ShaderLibrary/Packing.hlsl"
#include "UnityInstancing.cginc"

Texture2D _BlitTexture;
float4 _BlitTexture_TexelSize;
float _BlitMipLevel;
float4 _BlitScaleBias;
static const float2 _BlitTextureSize = _BlitTexture_TexelSize.zw;
#define DYNAMIC_SCALING_APPLY_SCALEBIAS(uv) (uv)

struct Attributes { uint vertexID : SV_VertexID; };
struct Varyings { float4 positionCS : SV_POSITION; float2 texcoord : TEXCOORD0; };

Varyings Vert(Attributes corner)
{
    Varyings output = {GetFullScreenTriangleVertexPosition(corner.vertexID), GetFullScreenTriangleTexCoord(corner.vertexID)};
    return output;
}

float4 FragBlit(Varyings input, SamplerState how) { return _BlitTexture.SampleLevel(how, input.texcoord, _BlitMipLevel); }
float4 FragNearest(Varyings input) : SV_Target { return FragBlit(input, sampler_PointClamp); }
float4 FragBilinear(Varyings input) : SV_Target { return FragBlit(input, sampler_LinearClamp); }

#endif
