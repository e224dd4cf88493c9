// General helpers of the scriptable pipelines.
#ifndef UNITY_COMMON_INCLUDED
#define UNITY_COMMON_INCLUDED

#include "xrast/Platform.hlsl"
#include "xrast/TextureObjects.hlsl"
#include "Macros.hlsl"

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real2x3 float2x3
#define real3x2 float3x2
#define real3x3 float3x3
#define real3x4 float3x4
#define real4x3 float4x3
#define real4x4 float4x4

#define UNITY_RAW_FAR_CLIP_VALUE 1.0
#define VERTEXID_SEMANTIC SV_VertexID
#define INSTANCEID_SEMANTIC SV_InstanceID
#define FRONT_FACE_TYPE float
#define FRONT_FACE_SEMANTIC VFACE
#define IS_FRONT_VFACE(facing, front, back) ((facing) > 0 ? (front) : (back))
#define ZERO_INITIALIZE(type, name) name = (type)0;
#define k_identity3x3 float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1)
#define k_identity4x4 float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)

// ---- Arithmetic

#define XRAST_DEFINE_COMMON_MATHS(type) \
    type Sq(type x) { return x * x; } \
    type Min3(type a, type b, type c) { return min(min(a, b), c); } \
    type Max3(type a, type b, type c) { return max(max(a, b), c); } \
    type Avg3(type a, type b, type c) { return (a + b + c) / 3; } \
    type PositivePow(type base, type power) { return pow(abs(base), power); } \
    type SafePositivePow(type base, type power) { return pow(max(abs(base), FLT_EPS), power); } \
    void Swap(inout type a, inout type b) { type kept = a; a = b; b = kept; }
XRAST_DEFINE_COMMON_MATHS(float)
XRAST_DEFINE_COMMON_MATHS(float2)
XRAST_DEFINE_COMMON_MATHS(float3)
XRAST_DEFINE_COMMON_MATHS(float4)

float Pow4(float x) { return Sq(Sq(x)); }
float DegToRad(float angle) { return angle * (PI / 180); }
float RadToDeg(float angle) { return angle * (180 / PI); }
float FastACos(float x) { return acos(x); }
float FastASin(float x) { return asin(x); }
float FastATan(float x) { return atan(x); }
float FastAtan2(float y, float x) { return atan2(y, x); }
float FastSign(float x) { return x >= 0 ? 1 : -1; }
float CopySign(float size, float signOf) { return abs(size) * FastSign(signOf); }
float SafeDiv(float a, float b) { return a == b ? 1 : a / b; }
float SafeSqrt(float x) { return sqrt(max(x, 0)); }
float SinFromCos(float cosine) { return sqrt(saturate(1 - cosine * cosine)); }
float SharpenAlpha(float alpha, float cutoff) { return saturate(0.5 + (alpha - cutoff) / max(fwidth(alpha), 1e-4)); }
bool IsNaN(float x) { return isnan(x); }
bool IsInf(float x) { return isinf(x); }

float RangeRemap(float low, float high, float x) { return saturate((x - low) / (high - low)); }
float Remap(float fromLow, float fromHigh, float toLow, float toHigh, float x) { return lerp(toLow, toHigh, (x - fromLow) / (fromHigh - fromLow)); }
float Remap01(float x, float perLength, float startPerLength) { return saturate(x * perLength - startPerLength); }
float Remap10(float x, float perLength, float endPerLength) { return saturate(endPerLength - x * perLength); }
float Smoothstep01(float x) { return (3 - 2 * x) * x * x; }
float Smootherstep01(float x) { return ((6 * x - 15) * x + 10) * x * x * x; }
float Smootherstep(float low, float high, float x) { return Smootherstep01(RangeRemap(low, high, x)); }

float Length2(float3 v) { return dot(v, v); }
float3 SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), FLT_MIN)); }
float3 NLerp(float3 a, float3 b, float t) { return normalize(lerp(a, b, t)); }
float3 Orthonormalize(float3 tangent, float3 normal) { return normalize(tangent - normal * dot(tangent, normal)); }

// Jimenez's noise, which repeats little within any 3x3 block of pixels.
float InterleavedGradientNoise(float2 pixel, int frame)
{
    return frac(52.9829189 * frac(dot(pixel + frame * float2(32.665, 11.815), float2(0.06711056, 0.00583715))));
}

// ---- Depth and position. `zBuffer` is _ZBufferParams; device coordinates run from 0 to 1.

float Linear01Depth(float stored, float4 zBuffer) { return 1 / (stored * zBuffer.x + zBuffer.y); }
float Linear01DepthFromNear(float stored, float4 zBuffer) { return stored * Linear01Depth(stored, zBuffer); }
float LinearEyeDepth(float stored, float4 zBuffer) { return 1 / (stored * zBuffer.z + zBuffer.w); }
float LinearEyeDepth(float3 world, float4x4 view) { return abs(mul(view, float4(world, 1)).z); }

float3 xrast_Project(float4x4 transform, float4 position)
{
    float4 projected = mul(transform, position);
    return projected.xyz / projected.w;
}

float4 ComputeClipSpacePosition(float2 device, float z) { return float4(2 * device - 1, z, 1); }
float4 ComputeClipSpacePosition(float3 position, float4x4 toClip = k_identity4x4) { return mul(toClip, float4(position, 1)); }

float3 ComputeNormalizedDeviceCoordinatesWithZ(float3 position, float4x4 toClip = k_identity4x4)
{
    return xrast_Project(toClip, float4(position, 1)) * float3(0.5, 0.5, 1) + float3(0.5, 0.5, 0);
}

float2 ComputeNormalizedDeviceCoordinates(float3 position, float4x4 toClip = k_identity4x4)
{
    return ComputeNormalizedDeviceCoordinatesWithZ(position, toClip).xy;
}

float3 ComputeWorldSpacePosition(float4 clip, float4x4 clipToWorld) { return xrast_Project(clipToWorld, clip); }

float3 ComputeWorldSpacePosition(float2 device, float z, float4x4 clipToWorld)
{
    return xrast_Project(clipToWorld, ComputeClipSpacePosition(device, z));
}

float3 ComputeViewSpacePosition(float2 device, float z, float4x4 clipToView)
{
    return ComputeWorldSpacePosition(device, z, clipToView) * float3(1, 1, -1);
}

// ---- Full-screen geometry from vertex numbers

float2 GetFullScreenTriangleTexCoord(uint vertex) { return float2((vertex & 1) * 2, vertex & 2); }

float4 GetFullScreenTriangleVertexPosition(uint vertex, float z = UNITY_NEAR_CLIP_VALUE)
{
    return ComputeClipSpacePosition(GetFullScreenTriangleTexCoord(vertex), z);
}

#endif
