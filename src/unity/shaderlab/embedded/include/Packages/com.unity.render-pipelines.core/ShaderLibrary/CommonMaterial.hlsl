// Material arithmetic. "Perceptual" roughness is 1 - smoothness; plain roughness is its square.
#ifndef UNITY_COMMON_MATERIAL_INCLUDED
#define UNITY_COMMON_MATERIAL_INCLUDED

#include "Common.hlsl"

#define DEFAULT_SPECULAR_VALUE 0.04

float PerceptualRoughnessToRoughness(float perceptual) { return Sq(perceptual); }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float RoughnessToPerceptualSmoothness(float roughness) { return 1 - sqrt(roughness); }
float PerceptualSmoothnessToRoughness(float smoothness) { return Sq(1 - smoothness); }
float PerceptualSmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualRoughnessToPerceptualSmoothness(float perceptual) { return 1 - perceptual; }
float PerceptualRoughnessToMipmapLevel(float perceptual) { return 6 * perceptual * (1.7 - 0.7 * perceptual); }
float ClampNdotV(float cosine) { return max(cosine, 1e-4); }

float3 ComputeDiffuseColor(float3 albedo, float metallic) { return albedo * (1 - metallic); }
float3 ComputeFresnel0(float3 albedo, float metallic, float dielectric) { return lerp(dielectric, albedo, metallic); }
float LerpWhiteTo(float value, float amount) { return 1 - amount + value * amount; }
float3 LerpWhiteTo(float3 color, float amount) { return 1 - amount + color * amount; }
float3 BlendNormal(float3 base, float3 detail) { return normalize(float3(base.xy * detail.z + detail.xy * base.z, base.z * detail.z)); }

// Reoriented normal mapping: the detail is turned as if the base normal were its z axis.
float3 BlendNormalRNM(float3 base, float3 detail)
{
    base.z += 1;
    detail.xy = -detail.xy;
    return base * dot(base, detail) / base.z - detail;
}

// The same in the world: the first normal is turned as the vertex's normal would be to reach the second.
float3 BlendNormalWorldspaceRNM(float3 first, float3 second, float3 vertexNormal)
{
    float3 axis = cross(vertexNormal, second);
    return first + cross(axis, first) + cross(axis, cross(axis, first)) / (1 + dot(vertexNormal, second));
}

float3 ComputeTriplanarWeights(float3 normal)
{
    float3 weights = pow(max(abs(normal) - 0.2, 0), 3);
    return weights / dot(weights, 1);
}

void GetTriplanarCoordinate(float3 position, out float2 fromAbove, out float2 fromFront, out float2 fromSide)
{
    fromAbove = position.xz;
    fromFront = position.xy;
    fromSide = position.zy;
}

float ClampRoughnessForAnalyticalLights(float roughness) { return max(roughness, 1 / 1024.0); }

void ConvertAnisotropyToRoughness(float perceptual, float anisotropy, out float along, out float across)
{
    along = Sq(perceptual) * (1 + anisotropy);
    across = Sq(perceptual) * (1 - anisotropy);
}

#endif
