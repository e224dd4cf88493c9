// World-space normals of the opaque objects. They come from the built-in pipeline's depth-normals texture,
// which holds view-space normals in stereographic projection.
#ifndef UNITY_DECLARE_NORMALS_TEXTURE_INCLUDED
#define UNITY_DECLARE_NORMALS_TEXTURE_INCLUDED

#include "Core.hlsl"

Texture2D _CameraDepthNormalsTexture;

float3 xrast_DecodeSceneNormal(float4 texel)
{
    float3 ray = float3(3.5554 * texel.rg - 1.7777, 1);
    return TransformViewToWorldDir(2 * ray / dot(ray, ray) - float3(0, 0, 1));
}

float3 SampleSceneNormals(float2 uv) { return xrast_DecodeSceneNormal(_CameraDepthNormalsTexture.SampleLevel(sampler_PointClamp, uv, 0)); }
float3 LoadSceneNormals(uint2 pixel) { return xrast_DecodeSceneNormal(LOAD_TEXTURE2D(_CameraDepthNormalsTexture, pixel)); }

#endif
