// The pass that draws a stock material's world-space normals.
#ifndef UNIVERSAL_DEPTH_NORMALS_PASS_INCLUDED
#define UNIVERSAL_DEPTH_NORMALS_PASS_INCLUDED

#include "../ShaderLibrary/Core.hlsl"

struct Attributes { float4 positionOS : POSITION; float3 normal : NORMAL; };
struct Varyings { float4 positionCS : SV_POSITION; float3 normalWS : TEXCOORD2; };

Varyings DepthNormalsVertex(Attributes vertex)
{
    Varyings output = {TransformObjectToHClip(vertex.positionOS.xyz), TransformObjectToWorldNormal(vertex.normal)};
    return output;
}

float4 DepthNormalsFragment(Varyings input) : SV_Target { return float4(NormalizeNormalPerPixel(input.normalWS), 0); }

#endif
