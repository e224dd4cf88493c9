// The functions that a CGPROGRAM has without any #include.
#ifndef UNITY_SHADER_UTILITIES_INCLUDED
#define UNITY_SHADER_UTILITIES_INCLUDED

#include "UnityShaderVariables.cginc"

// Two products, never one by a combined matrix: every way to clip space must round alike, or passes z-fight.
float4 UnityObjectToClipPos(float3 position)
{
    return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(position, 1)));
}

float4 UnityObjectToClipPos(float4 position) { return UnityObjectToClipPos(position.xyz); }

// For stereo panoramas: the step that puts a point where an eye on a circle of that radius would see it.
float3 ODSOffset(float3 world, float radius)
{
    float3 away = world - _WorldSpaceCameraPos;
    float reach = max(length(away), 1 / 64.0);
    float3 side = cross(away / reach, float3(0, 1, 0));
    float3 shift = normalize(side) * sqrt(max(reach * reach - radius * radius, 1 / 4096.0)) - away * (radius / reach);
    return dot(side, side) < 1 / 4096.0 ? 0 : shift * (radius / reach);
}

float4 UnityObjectToClipPosODS(float3 position) { return UnityObjectToClipPos(position); }

// Unity makes the same change when it imports a shader.
#pragma rewrite_call mul UNITY_MATRIX_MVP UnityObjectToClipPos

#endif
