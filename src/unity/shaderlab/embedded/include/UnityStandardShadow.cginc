// The Standard shader's ShadowCaster pass, which here only fills the depth texture.
#ifndef UNITY_STANDARD_SHADOW_INCLUDED
#define UNITY_STANDARD_SHADOW_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"
#include "UnityStandardUtils.cginc"

sampler2D _MainTex;
float4 _Color, _MainTex_ST;
float _Cutoff;

struct VertexInput { float4 vertex : POSITION; float3 normal : NORMAL; float2 uv0 : TEXCOORD0; };
struct VertexOutputShadowCaster { float2 tex : TEXCOORD1; };

void vertShadowCaster(VertexInput vertex, out float4 position : SV_POSITION, out VertexOutputShadowCaster output)
{
    position = UnityObjectToClipPos(vertex.vertex);
    output.tex = TRANSFORM_TEX(vertex.uv0, _MainTex);
}

float4 fragShadowCaster(float4 position : SV_POSITION, VertexOutputShadowCaster input) : SV_Target
{
#if defined(_ALPHATEST_ON) || defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
    clip(_Color.a * tex2D(_MainTex, input.tex).a - _Cutoff);
#endif
    return 0;
}

#endif
