// The vertex stage of a full-screen effect before URP 14, which replaced it by Blit.hlsl.
#ifndef UNIVERSAL_FULLSCREEN_INCLUDED
#define UNIVERSAL_FULLSCREEN_INCLUDED

#include "../../ShaderLibrary/Core.hlsl"

struct Attributes { float4 positionOS : POSITION; float2 uv : TEXCOORD0; };
struct Varyings { float4 positionCS : SV_POSITION; float2 uv : TEXCOORD0; };

Varyings Vert(Attributes corner)
{
    Varyings output = {TransformObjectToHClip(corner.positionOS.xyz), corner.uv};
    return output;
}

#define FullscreenVert Vert

#endif
