// Small pieces of lighting models.
#ifndef UNITY_COMMON_LIGHTING_INCLUDED
#define UNITY_COMMON_LIGHTING_INCLUDED

#include "Common.hlsl"

float DistanceWindowing(float square, float scale, float bias) { return saturate(bias - Sq(square * scale)); }
float SmoothDistanceWindowing(float square, float scale, float bias) { return Sq(DistanceWindowing(square, scale, bias)); }
float AngleAttenuation(float cosine, float scale, float offset) { return saturate(cosine * scale + offset); }
float SmoothAngleAttenuation(float cosine, float scale, float offset) { return Sq(AngleAttenuation(cosine, scale, offset)); }
float ComputeWrappedDiffuseLighting(float cosine, float wrap) { return saturate((cosine + wrap) / Sq(1 + wrap)); }

// A normal that faces away from the eye is mirrored to face it.
float3 GetViewReflectedNormal(float3 normal, float3 toEye, out float cosine)
{
    cosine = abs(dot(normal, toEye));
    return normal + toEye * (cosine - dot(normal, toEye));
}

float3x3 GetLocalFrame(float3 z, float3 x) { return float3x3(x, cross(z, x), z); }

// Duff and others' basis, which has no bad direction.
float3x3 GetLocalFrame(float3 z)
{
    float side = FastSign(z.z);
    return GetLocalFrame(z, float3(side * z.x * z.xy / (side + z.z) - float2(1, 0), side * z.x));
}

#endif
