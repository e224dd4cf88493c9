// Normals as textures store them.
#ifndef UNITY_PACKING_INCLUDED
#define UNITY_PACKING_INCLUDED

#include "Common.hlsl"

float3 UnpackNormalRGBNoScale(float4 texel) { return 2 * texel.rgb - 1; }
float3 UnpackNormalRGB(float4 texel, float scale = 1) { return UnpackNormalRGBNoScale(texel) * float3(scale, scale, 1); }

// z comes from the slope before it is scaled, unlike in the built-in pipeline.
float3 UnpackNormalAG(float4 texel, float scale = 1)
{
    float2 slope = 2 * texel.ag - 1;
    return float3(slope * scale, max(sqrt(1 - saturate(dot(slope, slope))), 1e-16));
}

float3 UnpackNormalmapRGorAG(float4 texel, float scale = 1) { return UnpackNormalAG(float4(texel.rgb, texel.r * texel.a), scale); }
float3 UnpackNormalScale(float4 texel, float scale) { return UnpackNormalmapRGorAG(texel, scale); }
float3 UnpackNormal(float4 texel) { return UnpackNormalmapRGorAG(texel); }

// The sphere as an octahedron, whose lower half is folded out to the corners of a square.
float2 PackNormalOctQuadEncode(float3 normal)
{
    normal /= max(dot(abs(normal), 1), 1e-6);
    return normal.xy + (normal.xy >= 0 ? 1 : -1) * saturate(-normal.z);
}

float3 UnpackNormalOctQuadEncode(float2 square)
{
    float z = 1 - abs(square.x) - abs(square.y);
    return normalize(float3(square - (square >= 0 ? 1 : -1) * max(-z, 0), z));
}

#endif
