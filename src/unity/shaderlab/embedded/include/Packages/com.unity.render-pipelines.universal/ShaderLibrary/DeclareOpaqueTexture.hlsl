// The picture as it was after the opaque queues.
#ifndef UNITY_DECLARE_OPAQUE_TEXTURE_INCLUDED
#define UNITY_DECLARE_OPAQUE_TEXTURE_INCLUDED

#include "Core.hlsl"

Texture2D _CameraOpaqueTexture;
SamplerState sampler_CameraOpaqueTexture;
float4 _CameraOpaqueTexture_TexelSize;

float3 SampleSceneColor(float2 uv) { return _CameraOpaqueTexture.SampleLevel(sampler_LinearClamp, uv, 0).rgb; }
float3 LoadSceneColor(uint2 pixel) { return LOAD_TEXTURE2D(_CameraOpaqueTexture, pixel).rgb; }

#endif
