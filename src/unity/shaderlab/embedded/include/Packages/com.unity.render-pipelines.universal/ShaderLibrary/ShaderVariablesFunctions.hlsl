// Helpers about the vertex, the camera, transparency and fog.
#include "Core.hlsl"

#ifndef UNITY_SHADER_VARIABLES_FUNCTIONS_INCLUDED
#define UNITY_SHADER_VARIABLES_FUNCTIONS_INCLUDED

// ---- The vertex

float4 ComputeScreenPos(float4 clip) { return float4(0.5 * (XRAST_PROJECTED_UP(clip) + clip.w), clip.zw); }

VertexPositionInputs GetVertexPositionInputs(float3 local)
{
    float3 world = TransformObjectToWorld(local);
    float4 clip = TransformObjectToHClip(local);
    VertexPositionInputs positions = {world, TransformWorldToView(world), clip, ComputeScreenPos(clip)};
    return positions;
}

VertexNormalInputs GetVertexNormalInputs(float3 normal)
{
    VertexNormalInputs axes = {float3(1, 0, 0), float3(0, 1, 0), TransformObjectToWorldNormal(normal)};
    return axes;
}

VertexNormalInputs GetVertexNormalInputs(float3 normal, float4 tangent)
{
    float3x3 basis = CreateTangentToWorld(TransformObjectToWorldNormal(normal), TransformObjectToWorldDir(tangent.xyz), tangent.w);
    VertexNormalInputs axes = {basis[0], basis[1], basis[2]};
    return axes;
}

float3 NormalizeNormalPerVertex(float3 normal) { return normalize(normal); }
float3 NormalizeNormalPerPixel(float3 normal) { return SafeNormalize(normal); }

// ---- The camera

float4 GetScaledScreenParams() { return _ScreenParams; }
bool IsPerspectiveProjection() { return unity_OrthoParams.w == 0; }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetCurrentViewPosition() { return _WorldSpaceCameraPos; }
float3 GetViewForwardDir() { return -unity_MatrixV[2].xyz; }
float3 GetWorldSpaceViewDir(float3 world) { return IsPerspectiveProjection() ? _WorldSpaceCameraPos - world : -GetViewForwardDir(); }
float3 GetWorldSpaceNormalizeViewDir(float3 world) { return normalize(GetWorldSpaceViewDir(world)); }
float3 GetObjectSpaceNormalizeViewDir(float3 local) { return TransformWorldToObjectDir(GetWorldSpaceViewDir(TransformObjectToWorld(local))); }

float LinearDepthToEyeDepth(float stored)
{
#ifdef XRAST_DIRECT3D
    stored = 1 - stored;
#endif
    return lerp(_ProjectionParams.y, _ProjectionParams.z, stored);
}

// SV_Position counts rows from the bottom under either API, so nothing needs turning over.
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / _ScreenParams.xy; }
float2 GetNormalizedScreenSpaceUV(float4 pixel) { return GetNormalizedScreenSpaceUV(pixel.xy); }
#define TransformScreenUV(...)
#define TransformNormalizedScreenUV(uv)
#define UnityStereoTransformScreenSpaceTex(uv) uv
#define FoveatedRemapLinearToNonUniform(uv) uv

// No debug view is on.
#define DEBUGLIGHTINGFEATUREFLAGS_GLOBAL_ILLUMINATION (1)
#define DEBUGLIGHTINGFEATUREFLAGS_MAIN_LIGHT (2)
#define DEBUGLIGHTINGFEATUREFLAGS_ADDITIONAL_LIGHTS (4)
#define DEBUGLIGHTINGFEATUREFLAGS_VERTEX_LIGHTING (8)
#define DEBUGLIGHTINGFEATUREFLAGS_EMISSION (16)
#define DEBUGLIGHTINGFEATUREFLAGS_AMBIENT_OCCLUSION (32)
bool IsLightingFeatureEnabled(uint feature) { return true; }
bool IsOnlyAOLightingFeatureEnabled() { return false; }
bool IsFogEnabled() { return true; }

uint GetMeshRenderingLayer() { return 1; }
uint GetMeshRenderingLightLayer() { return 1; }
bool IsMatchingLightLayer(uint light, uint mesh) { return (light & mesh) != 0; }

// ---- Transparency

bool IsSurfaceTypeOpaque(float surfaceType) { return surfaceType == 0; }
bool IsSurfaceTypeTransparent(float surfaceType) { return surfaceType == 1; }
bool IsAlphaDiscardEnabled() { return true; }

// Older versions pass the material's _Surface, and newer ones test a keyword.
float OutputAlpha(float alpha, float transparent = 0)
{
#ifdef _SURFACE_TYPE_TRANSPARENT
    transparent = 1;
#endif
    return transparent == 1 ? alpha : 1;
}

float AlphaDiscard(float alpha, float cutoff, float offset = 0)
{
#ifdef _ALPHATEST_ON
    clip(alpha - cutoff + offset);
#endif
    return alpha;
}

float3 AlphaModulate(float3 albedo, float alpha)
{
#ifdef _ALPHAMODULATE_ON
    albedo = lerp(1, albedo, alpha);
#endif
    return albedo;
}

float3 AlphaPremultiply(float3 albedo, float alpha)
{
#ifdef _ALPHAPREMULTIPLY_ON
    albedo *= alpha;
#endif
    return albedo;
}

// ---- Fog, which is off unless a fog keyword is on

float ComputeFogFactorZ0ToFar(float z)
{
#if defined(FOG_LINEAR)
    return saturate(z * unity_FogParams.z + unity_FogParams.w);
#elif defined(FOG_EXP) || defined(FOG_EXP2)
    return z * unity_FogParams.x;
#else
    return 0;
#endif
}

float ComputeFogFactor(float clipZ) { return ComputeFogFactorZ0ToFar(UNITY_Z_0_FAR_FROM_CLIPSPACE(clipZ)); }

float InitializeInputDataFog(float4 world, float vertexFactor)
{
    return ComputeFogFactorZ0ToFar(max(-mul(unity_MatrixV, world).z - _ProjectionParams.y, 0));
}

// The share of a colour that gets through.
float ComputeFogIntensity(float factor)
{
#if defined(FOG_EXP)
    return saturate(exp2(-factor));
#elif defined(FOG_EXP2)
    return saturate(exp2(-factor * factor));
#else
    return factor;
#endif
}

float3 MixFogColor(float3 color, float3 fog, float factor)
{
#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
    color = lerp(fog, color, ComputeFogIntensity(factor));
#endif
    return color;
}

float3 MixFog(float3 color, float factor) { return MixFogColor(color, unity_FogColor.rgb, factor); }

#endif
