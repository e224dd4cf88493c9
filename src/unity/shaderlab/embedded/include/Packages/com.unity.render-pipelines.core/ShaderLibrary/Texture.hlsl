// Textures as Shader Graph passes them around: each with its sampler, size and tiling.
#ifndef UNITY_TEXTURE_INCLUDED
#define UNITY_TEXTURE_INCLUDED

#include "Common.hlsl"

struct UnitySamplerState { SamplerState samplerstate; };

struct UnityTexture2D {
    Texture2D tex;
    SamplerState samplerstate;
    float4 texelSize, scaleTranslate;

    float2 GetTransformedUV(float2 uv) { return uv * scaleTranslate.xy + scaleTranslate.zw; }
    float4 Sample(SamplerState how, float2 uv) { return tex.Sample(how, uv); }
    float4 Sample(UnitySamplerState how, float2 uv) { return tex.Sample(how.samplerstate, uv); }
    float4 SampleLevel(SamplerState how, float2 uv, float level) { return tex.SampleLevel(how, uv, level); }
    float4 SampleLevel(UnitySamplerState how, float2 uv, float level) { return tex.SampleLevel(how.samplerstate, uv, level); }
    float4 Load(int3 texel) { return tex.Load(texel); }
};

UnityTexture2D UnityBuildTexture2DStructInternal(Texture2D map, SamplerState how, float4 texelSize, float4 tiling)
{
    UnityTexture2D bundle = {map, how, texelSize, tiling};
    return bundle;
}

#define UnityBuildTexture2DStruct(map) UnityBuildTexture2DStructInternal(map, sampler##map, map##_TexelSize, map##_ST)
#define UnityBuildTexture2DStructNoScale(map) UnityBuildTexture2DStructInternal(map, sampler##map, map##_TexelSize, float4(1, 1, 0, 0))

float4 tex2D(UnityTexture2D map, float2 uv) { return map.Sample(map.samplerstate, uv); }
float4 tex2Dlod(UnityTexture2D map, float4 at) { return map.SampleLevel(map.samplerstate, at.xy, at.w); }

UnitySamplerState UnityBuildSamplerStateStruct(SamplerState how)
{
    UnitySamplerState bundle = {how};
    return bundle;
}

#define XRAST_DEFINE_TEXTURE_BUNDLE(type) \
    struct Unity##type { type tex; SamplerState samplerstate; }; \
    Unity##type xrast_Bundle(type map, SamplerState how) { Unity##type bundle = {map, how}; return bundle; }
XRAST_DEFINE_TEXTURE_BUNDLE(Texture2DArray)
XRAST_DEFINE_TEXTURE_BUNDLE(Texture3D)
XRAST_DEFINE_TEXTURE_BUNDLE(TextureCube)

#define UnityBuildTexture2DArrayStruct(map) xrast_Bundle(map, sampler##map)
#define UnityBuildTexture3DStruct UnityBuildTexture2DArrayStruct
#define UnityBuildTextureCubeStruct UnityBuildTexture2DArrayStruct

#endif
