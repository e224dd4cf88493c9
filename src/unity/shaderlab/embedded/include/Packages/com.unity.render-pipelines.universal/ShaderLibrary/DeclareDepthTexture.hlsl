// The camera's depth texture: 0 at the near plane and 1 at the far one, and not linear between.
#ifndef UNITY_DECLARE_DEPTH_TEXTURE_INCLUDED
#define UNITY_DECLARE_DEPTH_TEXTURE_INCLUDED

#include "Core.hlsl"

Texture2D _CameraDepthTexture;
SamplerState sampler_CameraDepthTexture;
float4 _CameraDepthTexture_TexelSize;

float SampleSceneDepth(float2 uv, SamplerState how) { return _CameraDepthTexture.SampleLevel(how, uv, 0).r; }
float SampleSceneDepth(float2 uv) { return SampleSceneDepth(uv, sampler_PointClamp); }
float LoadSceneDepth(uint2 pixel) { return LOAD_TEXTURE2D(_CameraDepthTexture, pixel).r; }

#endif
