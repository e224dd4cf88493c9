// Decoding of baked light.
#ifndef UNITY_ENTITY_LIGHTING_INCLUDED
#define UNITY_ENTITY_LIGHTING_INCLUDED

#include "Color.hlsl"

#define UNITY_SPECCUBE_LOD_STEPS 6

// decoding: (multiplier, exponent of alpha, unused, whether alpha counts)
float3 DecodeHDREnvironment(float4 texel, float4 decoding)
{
    return texel.rgb * decoding.x * pow(max(lerp(1, texel.a, decoding.w), 0), decoding.y);
}

#define LIGHTMAP_HDR_MULTIPLIER 1.0
#define LIGHTMAP_HDR_EXPONENT 1.0
float3 DecodeLightmap(float4 texel, float4 decoding) { return texel.rgb; }

// Spherical harmonics. Each channel has a vector of linear and constant terms, and one of quadratic terms; the last
// vector holds x^2 - y^2 for all three.
float3 SHEvalLinearL1(float3 normal, float3 red, float3 green, float3 blue) { return mul(float3x3(red, green, blue), normal); }
float3 SHEvalLinearL0L1(float3 normal, float4 red, float4 green, float4 blue) { return mul(float3x4(red, green, blue), float4(normal, 1)); }

float3 SHEvalLinearL2(float3 normal, float4 red, float4 green, float4 blue, float4 last)
{
    return mul(float3x4(red, green, blue), normal.xyzz * normal.yzzx) + last.rgb * (normal.x * normal.x - normal.y * normal.y);
}

float3 SampleSH9(float4 terms[7], float3 normal)
{
    return SHEvalLinearL0L1(normal, terms[0], terms[1], terms[2]) + SHEvalLinearL2(normal, terms[3], terms[4], terms[5], terms[6]);
}

#endif
