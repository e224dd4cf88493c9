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

// ---- Numbers in fewer bits

float PackInt(uint number, uint bits) { return saturate(number / float((1u << bits) - 1)); }
uint UnpackInt(float fraction, uint bits) { return (uint)(fraction * ((1u << bits) - 1) + 0.5); }
float PackByte(uint number) { return PackInt(number, 8); }
uint UnpackByte(float fraction) { return UnpackInt(fraction, 8); }
float PackShort(uint number) { return PackInt(number, 16); }
uint UnpackShort(float fraction) { return UnpackInt(fraction, 16); }
uint PackFloatToUInt(float fraction, uint first, uint bits) { return UnpackInt(fraction, bits) << first; }
float UnpackUIntToFloat(uint word, uint first, uint bits) { return PackInt(BitFieldExtract(word, first, bits), bits); }
float4 UnpackFromR8G8B8A8(uint word) { return (word >> uint4(0, 8, 16, 24) & 255) / 255.0; }

// Two numbers of 12 bits: their low bytes, and then their high bits together.
float3 PackFloat2To888(float2 fractions)
{
    uint2 numbers = fractions * 4095.5;
    return float3(numbers % 256, numbers.x / 256 + numbers.y / 256 * 16) / 255;
}

float2 Unpack888ToFloat2(float3 texel)
{
    uint3 bytes = texel * 255.5;
    return (bytes.xy + 256 * uint2(bytes.z % 16, bytes.z / 16)) / 4095.0;
}

#endif
