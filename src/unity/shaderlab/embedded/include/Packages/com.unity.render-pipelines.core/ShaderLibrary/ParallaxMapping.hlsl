// Shifts texture coordinates by a height map.
#ifndef UNIVERSAL_PARALLAX_MAPPING_INCLUDED
#define UNIVERSAL_PARALLAX_MAPPING_INCLUDED

#include "Common.hlsl"

float3 GetViewDirectionTangentSpace(float4 tangent, float3 normal, float3 toEye)
{
    float3 bitangent = cross(normal, tangent.xyz) * (tangent.w > 0 ? 1 : -1);
    return mul(float3x3(tangent.xyz, bitangent, normal), toEye) / length(normal);
}

float2 ParallaxOffset1Step(float height, float amount, float3 toEye)
{
    float3 ray = normalize(toEye);
    return (height - 0.5) * amount * ray.xy / (ray.z + 0.42);
}

float2 ParallaxMapping(Texture2D map, SamplerState how, float3 toEye, float amount, float2 uv)
{
    return ParallaxOffset1Step(map.Sample(how, uv).g, amount, toEye);
}

#endif
