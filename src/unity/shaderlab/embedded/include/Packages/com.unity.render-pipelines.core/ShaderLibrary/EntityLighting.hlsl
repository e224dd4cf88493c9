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

// Spherical harmonics: three vectors of constant and linear terms, three of quadratic ones, and x^2 - y^2.
float3 SampleSH9(float4 terms[7], float3 normal)
{
    float3 total = terms[6].rgb * (normal.x * normal.x - normal.y * normal.y);
    for (int i = 0; i < 3; i++) {
        total[i] += dot(terms[i], float4(normal, 1)) + dot(terms[i + 3], normal.xyzz * normal.yzzx);
    }
    return total;
}

#endif
