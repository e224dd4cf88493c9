// A light as the deferred renderer draws it: a shape that lights the points in the depth texture. That renderer is not
// supported, but effects and decals borrow these.
#ifndef UNITY_DEFERRED_LIBRARY_INCLUDED
#define UNITY_DEFERRED_LIBRARY_INCLUDED

#include "UnityCG.cginc"
#include "AutoLight.cginc"

sampler2D _CameraDepthTexture, _LightTextureB0;
#if !defined(POINT) && !defined(SPOT)
sampler2D _LightTexture0;
float4x4 unity_WorldToLight;
#endif
float4 _LightDir, _LightColor, unity_LightmapFade;
float4 _LightPos;   // w is 1 / range^2
float _LightAsQuad; // 1 if the shape fills the screen, with its rays for normals

struct unity_v2f_deferred { float4 pos : SV_POSITION, uv : TEXCOORD0; float3 ray : TEXCOORD1; };

unity_v2f_deferred vert_deferred(float4 local : POSITION, float3 normal : NORMAL)
{
    float4 clip = UnityObjectToClipPos(local);
    unity_v2f_deferred output = {clip, ComputeScreenPos(clip), lerp(UnityObjectToViewPos(local) * float3(-1, -1, 1), normal, _LightAsQuad)};
    return output;
}

float UnityDeferredSampleShadowMask(float2 uv) { return 1; }
float UnityDeferredSampleRealtimeShadow(float fade, float3 world, float2 uv) { return 1; }
float UnityDeferredComputeShadow(float3 world, float fadeDistance, float2 uv) { return 1; }

void UnityDeferredCalculateLightParams(unity_v2f_deferred input, out float3 world, out float2 uv, out float3 toLight,
                                       out float attenuation, out float fadeDistance)
{
    uv = input.uv.xy / input.uv.w;
    fadeDistance = LinearEyeDepth(tex2D(_CameraDepthTexture, uv).r);
    world = mul(unity_CameraToWorld, float4(input.ray * (fadeDistance / input.ray.z), 1)).xyz;
#if defined(POINT) || defined(POINT_COOKIE) || defined(SPOT)
    toLight = normalize(_LightPos.xyz - world);
    attenuation = xrast_PointFalloff((_LightPos.xyz - world) * sqrt(_LightPos.w));
#else
    toLight = -_LightDir.xyz;
    attenuation = 1;
#endif
}

#endif
