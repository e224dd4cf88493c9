// The passes by which Unity's editor outlines and picks particles.
#ifndef UNITY_STANDARD_PARTICLE_EDITOR_INCLUDED
#define UNITY_STANDARD_PARTICLE_EDITOR_INCLUDED

#include "xrast/Particles.hlsl"

float _ObjectId, _PassValue, _SelectionAlphaCutoff;
float4 _SelectionID;

struct VertexInput { XRAST_PARTICLE_ATTRIBUTES };
struct VertexOutput { float2 texcoord : TEXCOORD0; float3 texcoord2AndBlend : TEXCOORD1; float4 color : TEXCOORD2; };

void vertEditorPass(VertexInput corner, out VertexOutput output, out float4 position : SV_POSITION)
{
    position = UnityObjectToClipPos(corner.vertex);
    output = (VertexOutput)0;
    output.color = corner.color;
    vertTexcoord(corner, output)
}

void fragSceneClip(VertexOutput input)
{
#ifdef _ALPHATEST_ON
    clip(input.color.a * XRAST_READ_FRAMES(_MainTex, input).a - _Cutoff);
#endif
}

float4 fragSceneHighlightPass(VertexOutput input) : SV_Target { fragSceneClip(input); return float4(_ObjectId, _PassValue, 1, 1); }
float4 fragScenePickingPass(VertexOutput input) : SV_Target { fragSceneClip(input); return _SelectionID; }

#endif
