// The Standard shader's ShadowCaster pass. A blended surface keeps a share of its pixels, which filtering turns into a
// paler shadow.
#ifndef UNITY_STANDARD_SHADOW_INCLUDED
#define UNITY_STANDARD_SHADOW_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"
#include "UnityStandardUtils.cginc"

#if defined(_ALPHATEST_ON) || defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
#define UNITY_STANDARD_USE_SHADOW_UVS 1
#define UNITY_STANDARD_USE_SHADOW_OUTPUT_STRUCT 1
#endif

sampler2D _MainTex, _SpecGlossMap, _MetallicGlossMap, _ParallaxMap;
sampler3D _DitherMaskLOD;
float4 _Color, _SpecColor, _MainTex_ST;
float _Cutoff, _Metallic, _Parallax;

#ifndef UNITY_SETUP_BRDF_INPUT
#define UNITY_SETUP_BRDF_INPUT SpecularSetup
#endif
#define SHADOW_JOIN2(head, tail) head##tail
#define SHADOW_JOIN(head, tail) SHADOW_JOIN2(head, tail)
#define SHADOW_ONEMINUSREFLECTIVITY SHADOW_JOIN(UNITY_SETUP_BRDF_INPUT, _ShadowGetOneMinusReflectivity)

float MetallicSetup_ShadowGetOneMinusReflectivity(float2 uv)
{
#ifdef _METALLICGLOSSMAP
    return OneMinusReflectivityFromMetallic(tex2D(_MetallicGlossMap, uv).r);
#else
    return OneMinusReflectivityFromMetallic(_Metallic);
#endif
}

float SpecularSetup_ShadowGetOneMinusReflectivity(float2 uv)
{
#ifdef _SPECGLOSSMAP
    return 1 - SpecularStrength(tex2D(_SpecGlossMap, uv).rgb);
#else
    return 1 - SpecularStrength(_SpecColor.rgb);
#endif
}

#define RoughnessSetup_ShadowGetOneMinusReflectivity MetallicSetup_ShadowGetOneMinusReflectivity

struct VertexInput { float4 vertex : POSITION; float3 normal : NORMAL; float2 uv0 : TEXCOORD0; float4 tangent : TANGENT; };
struct VertexOutput { float4 pos : SV_POSITION; };
struct VertexOutputShadowCaster { float2 tex : TEXCOORD1; float3 viewDirForParallax : TEXCOORD2; };

// Copies of the shader call each stage with or without the last parameter. Before Unity 2021 the position had no struct.
void vertShadowCaster(VertexInput v, out float4 position : SV_POSITION) { TRANSFER_SHADOW_CASTER_NOPOS(unused, position) }
void vertShadowCaster(VertexInput vertex, out VertexOutput placed) { vertShadowCaster(vertex, placed.pos); }

void vertShadowCaster(VertexInput vertex, out float4 position : SV_POSITION, out VertexOutputShadowCaster output)
{
    vertShadowCaster(vertex, position);
    output = (VertexOutputShadowCaster)0;
    output.tex = TRANSFORM_TEX(vertex.uv0, _MainTex);
}

void vertShadowCaster(VertexInput vertex, out VertexOutput placed, out VertexOutputShadowCaster output)
{
    vertShadowCaster(vertex, placed.pos, output);
}

float4 fragShadowCaster(float4 position : SV_POSITION, VertexOutputShadowCaster input = (VertexOutputShadowCaster)0) : SV_Target
{
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    float alpha = _Color.a;
#else
    float alpha = _Color.a * tex2D(_MainTex, input.tex).a;
#endif
#ifdef _ALPHAPREMULTIPLY_ON
    alpha = 1 - SHADOW_ONEMINUSREFLECTIVITY(input.tex) * (1 - alpha);
#endif
#if defined(_ALPHATEST_ON)
    clip(alpha - _Cutoff);
#elif defined(UNITY_STANDARD_USE_SHADOW_UVS)
    clip(tex3D(_DitherMaskLOD, float3(position.xy / 4, saturate(alpha) * 15 / 16)).a - 0.5);
#endif
    return 0;
}

float4 fragShadowCaster(VertexOutput placed) : SV_Target { return fragShadowCaster(placed.pos); }
float4 fragShadowCaster(VertexOutput placed, VertexOutputShadowCaster input) : SV_Target { return fragShadowCaster(placed.pos, input); }

#endif
