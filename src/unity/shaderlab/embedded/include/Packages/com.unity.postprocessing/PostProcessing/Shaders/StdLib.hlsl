// What effects for the built-in pipeline's post-processing package include.
#ifndef UNITY_POSTFX_STDLIB
#define UNITY_POSTFX_STDLIB

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
#include "xrast/Frame.hlsl"

#define EPSILON 1e-4
#define TEXTURE2D_SAMPLER2D(map, how) Texture2D map; SamplerState how
#define TransformStereoScreenSpaceTex(uv, w) uv
#define UnityStereoTransformScreenSpaceTex(uv) uv

// This package has the two macros the other way round.
#undef TEXTURE2D_ARGS
#undef TEXTURE2D_PARAM
#define TEXTURE2D_ARGS(map, how) Texture2D map, SamplerState how
#define TEXTURE2D_PARAM(map, how) map, how

float Linear01Depth(float stored)
{
    return unity_OrthoParams.w ? (1 - stored * _ZBufferParams.x) / _ZBufferParams.y : Linear01Depth(stored, _ZBufferParams);
}

float LinearEyeDepth(float stored) { return LinearEyeDepth(stored, _ZBufferParams); }
float2 TransformTriangleVertexToUV(float2 corner) { return 0.5 * corner + 0.5; }

float3 DecodeViewNormalStereo(float4 texel)
{
    float3 ray = float3(3.5554 * texel.rg - 1.7777, 1);
    return 2 * ray / dot(ray, ray) - float3(0, 0, 1);
}

struct AttributesDefault { float3 vertex : POSITION; };
struct VaryingsDefault { float4 vertex : SV_POSITION; float2 texcoord : TEXCOORD0, texcoordStereo : TEXCOORD1; };

VaryingsDefault VertDefault(AttributesDefault corner)
{
    VaryingsDefault output = {corner.vertex.xy, 0, 1, XRAST_UV_FROM_CORNER(TransformTriangleVertexToUV(corner.vertex.xy)).xyxy};
    return output;
}

#endif
