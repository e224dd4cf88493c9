// The Standard shader's material properties, and the functions that read them.
#ifndef UNITY_STANDARD_INPUT_INCLUDED
#define UNITY_STANDARD_INPUT_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"
#include "UnityPBSLighting.cginc"
#include "UnityStandardUtils.cginc"

#if defined(_NORMALMAP) || defined(_PARALLAXMAP)
#define _TANGENT_TO_WORLD 1
#endif
#if defined(_DETAIL_MULX2) || defined(_DETAIL_MUL) || defined(_DETAIL_ADD) || defined(_DETAIL_LERP)
#define _DETAIL 1
#endif

sampler2D _MainTex, _BumpMap, _SpecGlossMap, _MetallicGlossMap, _OcclusionMap, _ParallaxMap, _EmissionMap;
sampler2D _DetailMask, _DetailAlbedoMap, _DetailNormalMap;
float4 _Color, _EmissionColor, _MainTex_ST, _DetailAlbedoMap_ST;
float _Cutoff, _Metallic, _Glossiness, _GlossMapScale, _BumpScale, _DetailNormalMapScale;
float _OcclusionStrength, _Parallax, _UVSec;

struct VertexInput {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float2 uv0 : TEXCOORD0, uv1 : TEXCOORD1, uv2 : TEXCOORD2;
    float4 tangent : TANGENT;
};

// In all of these, xy is the main coordinate and zw the detail maps'.
float4 TexCoords(VertexInput vertex)
{
    float2 detail = _UVSec == 0 ? vertex.uv0 : vertex.uv1;
    return float4(TRANSFORM_TEX(vertex.uv0, _MainTex), TRANSFORM_TEX(detail, _DetailAlbedoMap));
}

float DetailMask(float2 uv) { return tex2D(_DetailMask, uv).a; }
float Occlusion(float2 uv) { return LerpOneTo(tex2D(_OcclusionMap, uv).g, _OcclusionStrength); }

float3 Albedo(float4 uv)
{
    float3 base = tex2D(_MainTex, uv.xy).rgb * _Color.rgb;
    float3 detail = tex2D(_DetailAlbedoMap, uv.zw).rgb;
    float weight = DetailMask(uv.xy);
#if defined(_DETAIL_MULX2)
    return base * LerpWhiteTo(detail * unity_ColorSpaceDouble.rgb, weight);
#elif defined(_DETAIL_MUL)
    return base * LerpWhiteTo(detail, weight);
#elif defined(_DETAIL_ADD)
    return base + detail * weight;
#elif defined(_DETAIL_LERP)
    return lerp(base, detail, weight);
#else
    return base;
#endif
}

float Alpha(float2 uv)
{
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    return _Color.a;
#else
    return _Color.a * tex2D(_MainTex, uv).a;
#endif
}

float xrast_Smoothness(float2 uv, float otherwise)
{
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    return _GlossMapScale * tex2D(_MainTex, uv).a;
#else
    return otherwise;
#endif
}

float4 SpecularGloss(float2 uv)
{
#ifdef _SPECGLOSSMAP
    float4 texel = tex2D(_SpecGlossMap, uv);
    return float4(texel.rgb, xrast_Smoothness(uv, texel.a * _GlossMapScale));
#else
    return float4(_SpecColor.rgb, xrast_Smoothness(uv, _Glossiness));
#endif
}

float2 MetallicGloss(float2 uv)
{
#ifdef _METALLICGLOSSMAP
    float4 texel = tex2D(_MetallicGlossMap, uv);
    return float2(texel.r, xrast_Smoothness(uv, texel.a * _GlossMapScale));
#else
    return float2(_Metallic, xrast_Smoothness(uv, _Glossiness));
#endif
}

// In the roughness set-up, the gloss properties hold roughness.
float2 MetallicRough(float2 uv)
{
#ifdef _SPECGLOSSMAP
    return float2(MetallicGloss(uv).x, 1 - tex2D(_SpecGlossMap, uv).r);
#else
    return float2(MetallicGloss(uv).x, 1 - _Glossiness);
#endif
}

float3 Emission(float2 uv)
{
#ifdef _EMISSION
    return _EmissionColor.rgb * tex2D(_EmissionMap, uv).rgb;
#else
    return 0;
#endif
}

float3 NormalInTangentSpace(float4 uv)
{
    float3 normal = UnpackScaleNormal(tex2D(_BumpMap, uv.xy), _BumpScale);
#ifdef _DETAIL
    float3 detail = UnpackScaleNormal(tex2D(_DetailNormalMap, uv.zw), _DetailNormalMapScale);
    normal = lerp(normal, BlendNormals(normal, detail), DetailMask(uv.xy));
#endif
    return normal;
}

float4 Parallax(float4 uv, float3 toEye)
{
#ifdef _PARALLAXMAP
    uv += ParallaxOffset1Step(tex2D(_ParallaxMap, uv.xy).g, _Parallax, toEye).xyxy;
#endif
    return uv;
}

#endif
