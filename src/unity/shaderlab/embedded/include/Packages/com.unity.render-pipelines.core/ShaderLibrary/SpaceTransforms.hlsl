// From one space to another. The includer defines the UNITY_MATRIX_ macros.
#ifndef UNITY_SPACE_TRANSFORMS_INCLUDED
#define UNITY_SPACE_TRANSFORMS_INCLUDED

#include "Common.hlsl"

float4x4 GetObjectToWorldMatrix() { return UNITY_MATRIX_M; }
float4x4 GetWorldToObjectMatrix() { return UNITY_MATRIX_I_M; }
float4x4 GetPrevObjectToWorldMatrix() { return UNITY_MATRIX_M; }
float4x4 GetPrevWorldToObjectMatrix() { return UNITY_MATRIX_I_M; }
float4x4 GetWorldToViewMatrix() { return UNITY_MATRIX_V; }
float4x4 GetViewToWorldMatrix() { return UNITY_MATRIX_I_V; }
float4x4 GetWorldToHClipMatrix() { return UNITY_MATRIX_VP; }
float4x4 GetViewToHClipMatrix() { return UNITY_MATRIX_P; }
float GetOddNegativeScale() { return unity_WorldTransformParams.w < 0 ? -1 : 1; }
float3 GetAbsolutePositionWS(float3 world) { return world; }
float3 GetCameraRelativePositionWS(float3 world) { return world; }

float3 TransformObjectToWorld(float3 local) { return mul(UNITY_MATRIX_M, float4(local, 1)).xyz; }
float3 TransformWorldToObject(float3 world) { return mul(UNITY_MATRIX_I_M, float4(world, 1)).xyz; }
float3 TransformWorldToView(float3 world) { return mul(UNITY_MATRIX_V, float4(world, 1)).xyz; }
float3 TransformViewToWorld(float3 view) { return mul(UNITY_MATRIX_I_V, float4(view, 1)).xyz; }
float4 TransformWorldToHClip(float3 world) { return mul(UNITY_MATRIX_VP, float4(world, 1)); }
float4 TransformWViewToHClip(float3 view) { return mul(UNITY_MATRIX_P, float4(view, 1)); }
float4 TransformObjectToHClip(float3 local) { return mul(UNITY_MATRIX_VP, mul(UNITY_MATRIX_M, float4(local, 1))); }

float3 xrast_UnitIf(bool unit, float3 direction) { return unit ? SafeNormalize(direction) : direction; }

float3 TransformObjectToWorldDir(float3 d, bool unit = true) { return xrast_UnitIf(unit, mul((float3x3)UNITY_MATRIX_M, d)); }
float3 TransformWorldToObjectDir(float3 d, bool unit = true) { return xrast_UnitIf(unit, mul((float3x3)UNITY_MATRIX_I_M, d)); }
float3 TransformWorldToViewDir(float3 d, bool unit = false) { return xrast_UnitIf(unit, mul((float3x3)UNITY_MATRIX_V, d)); }
float3 TransformViewToWorldDir(float3 d, bool unit = false) { return xrast_UnitIf(unit, mul((float3x3)UNITY_MATRIX_I_V, d)); }
float3 TransformWorldToHClipDir(float3 d, bool unit = false) { return xrast_UnitIf(unit, mul((float3x3)UNITY_MATRIX_VP, d)); }

float3 TransformObjectToWorldNormal(float3 n, bool unit = true) { return xrast_UnitIf(unit, mul(n, (float3x3)UNITY_MATRIX_I_M)); }
float3 TransformWorldToObjectNormal(float3 n, bool unit = true) { return xrast_UnitIf(unit, mul(n, (float3x3)UNITY_MATRIX_M)); }
float3 TransformWorldToViewNormal(float3 n, bool unit = false) { return TransformWorldToViewDir(n, unit); }
float3 TransformViewToWorldNormal(float3 n, bool unit = false) { return TransformViewToWorldDir(n, unit); }

// A basis has the tangent, the bitangent and the normal as its rows.
float3x3 CreateTangentToWorld(float3 normal, float3 tangent, float handedness)
{
    return float3x3(tangent, cross(normal, tangent) * (handedness * GetOddNegativeScale()), normal);
}

float3 TransformTangentToWorld(float3 n, float3x3 basis, bool unit = false) { return xrast_UnitIf(unit, mul(n, basis)); }
float3 TransformTangentToWorldDir(float3 d, float3x3 basis, bool unit = false) { return TransformTangentToWorld(d, basis, unit); }
float3 TransformWorldToTangentDir(float3 d, float3x3 basis, bool unit = false) { return xrast_UnitIf(unit, mul(basis, d)); }

// The true inverse, as an interpolated basis is not orthonormal.
float3 TransformWorldToTangent(float3 n, float3x3 basis, bool unit = true)
{
    float3x3 cofactors = float3x3(cross(basis[1], basis[2]), cross(basis[2], basis[0]), cross(basis[0], basis[1]));
    return xrast_UnitIf(unit, mul(cofactors, n) / dot(basis[0], cofactors[0]));
}

float3 TransformTangentToObject(float3 n, float3x3 basis) { return TransformWorldToObjectNormal(mul(n, basis)); }
float3 TransformObjectToTangent(float3 n, float3x3 basis) { return TransformWorldToTangent(TransformObjectToWorldNormal(n), basis); }

#endif
