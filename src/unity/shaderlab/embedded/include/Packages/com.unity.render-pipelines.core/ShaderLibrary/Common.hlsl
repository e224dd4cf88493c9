// General helpers of the scriptable pipelines.
#ifndef UNITY_COMMON_INCLUDED
#define UNITY_COMMON_INCLUDED

#include "xrast/Platform.hlsl"
#include "xrast/TextureObjects.hlsl"
#include "Macros.hlsl"
#include "Random.hlsl"

#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real2x3 float2x3
#define real2x4 float2x4
#define real3x2 float3x2
#define real3x3 float3x3
#define real3x4 float3x4
#define real4x3 float4x3
#define real4x4 float4x4

#define UNITY_RAW_FAR_CLIP_VALUE XRAST_FAR_CLIP_VALUE
#define HAS_HALF 0
#define REAL_IS_HALF 0
#define SV_POSITION_QUALIFIERS
#define DEPTH_OFFSET_SEMANTIC SV_Depth
#define ZERO_INITIALIZE_ARRAY(type, name, count) { for (int xrast_i = 0; xrast_i < count; xrast_i++) name[xrast_i] = (type)0; }
#define CUBEMAPFACE_POSITIVE_X 0
#define CUBEMAPFACE_NEGATIVE_X 1
#define CUBEMAPFACE_POSITIVE_Y 2
#define CUBEMAPFACE_NEGATIVE_Y 3
#define CUBEMAPFACE_POSITIVE_Z 4
#define CUBEMAPFACE_NEGATIVE_Z 5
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
    bool AnyIsNaN(type x) { return any(isnan(x)); } \
    bool AnyIsInf(type x) { return any(isinf(x)); } \
    void Swap(inout type a, inout type b) { type kept = a; a = b; b = kept; }
XRAST_DEFINE_COMMON_MATHS(float)
XRAST_DEFINE_COMMON_MATHS(float2)
XRAST_DEFINE_COMMON_MATHS(float3)
XRAST_DEFINE_COMMON_MATHS(float4)

float Pow4(float x) { return Sq(Sq(x)); }
float DegToRad(float angle) { return angle * (PI / 180); }
float RadToDeg(float angle) { return angle * (180 / PI); }
float FastSign(float x, bool ignoreNegativeZero = true) { return x >= 0 ? 1 : -1; }
float CopySign(float size, float signOf, bool ignoreNegativeZero = true) { return abs(size) * FastSign(signOf); }

// Lagarde's fits, whose errors of up to 0.006 are kept.
float FastACosPos(float x) { return (HALF_PI + abs(x) * (0.0468878 * abs(x) - 0.203471)) * sqrt(1 - abs(x)); }
float FastACos(float x) { return x < 0 ? PI - FastACosPos(x) : FastACosPos(x); }
float FastASin(float x) { return HALF_PI - FastACos(x); }

float FastATanPos(float x)
{
    float slope = min(x, 1 / x);
    float angle = slope * (1 + Sq(slope) * (0.0872929 * Sq(slope) - 0.301895));
    return x < 1 ? angle : HALF_PI - angle;
}

float FastATan(float x) { return CopySign(FastATanPos(abs(x)), x); }
float FastAtan2(float y, float x) { return FastATan(y / x) + (x < 0) * CopySign(PI, y); }

float SafeDiv(float a, float b) { return a == b ? 1 : a / b; }
float SafeSqrt(float x) { return sqrt(max(x, 0)); }
float SinFromCos(float cosine) { return sqrt(saturate(1 - cosine * cosine)); }
float SharpenAlpha(float alpha, float cutoff) { return saturate(0.5 + (alpha - cutoff) / max(fwidth(alpha), 1e-4)); }
bool IsNaN(float x) { return isnan(x); }
bool IsInf(float x) { return isinf(x); }
bool IsFinite(float x) { return isfinite(x); }
bool IsPositiveFinite(float x) { return isfinite(x) && x >= 0; }
float SanitizeFinite(float x) { return isfinite(x) ? x : 0; }
float SanitizePositiveFinite(float x) { return IsPositiveFinite(x) ? x : 0; }
#define SafePositivePow_float SafePositivePow
#define SafePositivePow_half SafePositivePow

bool HasFlag(uint bits, uint flag) { return (bits & flag) != 0; }
bool IsBitSet(uint bits, uint index) { return HasFlag(bits, 1u << index); }
bool IsPower2(uint x) { return !HasFlag(x, x - 1); }
void SetBit(inout uint bits, uint index) { bits |= 1u << index; }
void ClearBit(inout uint bits, uint index) { bits &= ~(1u << index); }
void ToggleBit(inout uint bits, uint index) { bits ^= 1u << index; }
uint BitFieldExtract(uint bits, uint first, uint count) { return bits >> first & (1u << count) - 1; }
uint BitFieldInsert(uint mask, uint inserted, uint bits) { return bits ^ (bits ^ inserted) & mask; }
uint FastLog2(uint x) { return firstbithigh(x); }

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
bool IsNormalized(float3 v) { return abs(dot(v, v) - 1) < 2e-4; }
float4 CompositeOver(float4 front, float4 back) { return front + back * (1 - front.a); }
float4 PackHeightmap(float height) { return float4(height, 0, 0, 0); }
float UnpackHeightmap(float4 texel) { return texel.r; }

// ---- Texture coordinates

float2 Remap01ToHalfTexelCoord(float2 uv, float2 size) { return (uv * (size - 1) + 0.5) / size; }
float2 RemapHalfTexelCoordTo01(float2 uv, float2 size) { return saturate((uv * size - 0.5) / (size - 1)); }

float ComputeTextureLOD(float2 alongX, float2 alongY, float2 size, float bias = 0)
{
    return max(log2(max(length(alongX * size), length(alongY * size))) - bias, 0);
}

float ComputeTextureLOD(float2 texel, float bias = 0) { return ComputeTextureLOD(ddx(texel), ddy(texel), 1, bias); }
float ComputeTextureLOD(float2 uv, float2 size, float bias = 0) { return ComputeTextureLOD(uv * size, bias); }

float CubeMapFaceID(float3 ray)
{
    int axis = abs(ray.z) >= max(abs(ray.x), abs(ray.y)) ? 2 : abs(ray.y) >= abs(ray.x);
    return 2 * axis + (ray[axis] < 0);
}

float2 DirectionToLatLongCoordinate(float3 ray) { return float2(1 - atan2(ray.x, -ray.z) / TWO_PI, 0.5 + asin(normalize(ray).y) / PI); }

float3 LatlongToDirectionCoordinate(float2 uv)
{
    return -float3(sin(TWO_PI * uv.x) * abs(sin(PI * uv.y)), cos(PI * uv.y), cos(TWO_PI * uv.x) * abs(sin(PI * uv.y)));
}

void LODDitheringTransition(uint2 seed, float fade) { clip(fade - CopySign(GenerateHashedRandomFloat(seed), fade)); }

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

float4 ComputeClipSpacePosition(float2 device, float z) { return float4(XRAST_TEXTURE_UP(2 * device - 1), z, 1); }
float4 ComputeClipSpacePosition(float3 position, float4x4 toClip = k_identity4x4) { return mul(toClip, float4(position, 1)); }

float3 ComputeNormalizedDeviceCoordinatesWithZ(float3 position, float4x4 toClip = k_identity4x4)
{
    float3 projected = xrast_Project(toClip, float4(position, 1));
    return float3(XRAST_TEXTURE_UP(projected) * 0.5 + 0.5, projected.z);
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

// All that is known about where a pixel is.
struct PositionInputs { float3 positionWS; float2 positionNDC; uint2 positionSS, tileCoord; float deviceDepth, linearDepth; };

PositionInputs GetPositionInput(float2 pixel, float2 perPixel, float stored, float eyeDepth, float3 world, uint2 tile = 0)
{
    PositionInputs where = {world, pixel * perPixel, (uint2)pixel, tile, stored, eyeDepth};
    return where;
}

PositionInputs GetPositionInput(float2 pixel, float2 perPixel, uint2 tile = 0) { return GetPositionInput(pixel, perPixel, 0.0, 0.0, (float3)0, tile); }
PositionInputs GetPositionInput(float2 pixel, float2 perPixel, float3 world) { return GetPositionInput(pixel, perPixel, 0.0, 0.0, world); }

PositionInputs GetPositionInput(float2 pixel, float2 perPixel, float stored, float4x4 clipToWorld, float4x4 view, uint2 tile = 0)
{
    float3 world = ComputeWorldSpacePosition(pixel * perPixel, stored, clipToWorld);
    return GetPositionInput(pixel, perPixel, stored, LinearEyeDepth(world, view), world, tile);
}

// ---- Full-screen geometry from vertex numbers

float2 GetFullScreenTriangleTexCoord(uint vertex) { return XRAST_UV_FROM_CORNER(float2((vertex & 1) * 2, vertex & 2)); }

float4 GetFullScreenTriangleVertexPosition(uint vertex, float z = UNITY_NEAR_CLIP_VALUE)
{
    return ComputeClipSpacePosition(GetFullScreenTriangleTexCoord(vertex), z);
}

// Four corners in a ring, from 0 to 1. The position's y runs down, and callers turn it over.
float2 GetQuadTexCoord(uint vertex) { return XRAST_UV_FROM_CORNER(float2(vertex >> 1, (vertex + 1) >> 1 & 1)); }
float4 GetQuadVertexPosition(uint vertex, float z = UNITY_NEAR_CLIP_VALUE) { return float4(vertex >> 1, (vertex + 3) >> 1 & 1, z, 1); }

#endif
