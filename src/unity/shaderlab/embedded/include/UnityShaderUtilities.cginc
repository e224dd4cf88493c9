// The one function that a CGPROGRAM has without any #include.
#ifndef UNITY_SHADER_UTILITIES_INCLUDED
#define UNITY_SHADER_UTILITIES_INCLUDED

#include "UnityShaderVariables.cginc"

// Two products, never one by a combined matrix: every way to clip space must round alike, or passes z-fight.
float4 UnityObjectToClipPos(float3 position)
{
    return mul(unity_MatrixVP, mul(unity_ObjectToWorld, float4(position, 1)));
}

float4 UnityObjectToClipPos(float4 position) { return UnityObjectToClipPos(position.xyz); }

// Unity makes the same change when it imports a shader.
#pragma rewrite_call mul UNITY_MATRIX_MVP UnityObjectToClipPos

#endif
