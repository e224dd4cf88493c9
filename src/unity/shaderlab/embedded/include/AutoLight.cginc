// How much of a light reaches a point: the main light's shadows, and a further light's range and cone.
#ifndef AUTOLIGHT_INCLUDED
#define AUTOLIGHT_INCLUDED

#include "HLSLSupport.cginc"
#include "UnityShadowLibrary.cginc"

#if !defined(POINT) && !defined(SPOT) && !defined(DIRECTIONAL) && !defined(POINT_COOKIE) && !defined(DIRECTIONAL_COOKIE)
#define DIRECTIONAL 1
#endif

// ---- Shadows. An earlier draw has worked them out for each pixel of the screen.

#ifdef SHADOWS_SCREEN
sampler2D _ShadowMapTexture;
float unitySampleShadow(float4 screen) { return tex2Dproj(_ShadowMapTexture, screen).r; }

#define SHADOW_COORDS(index) float4 _ShadowCoord : TEXCOORD##index;
#define TRANSFER_SHADOW(output) output._ShadowCoord = ComputeScreenPos(output.pos);
#define READ_SHADOW_COORDS(input) input._ShadowCoord
#define SHADOW_ATTENUATION(input) unitySampleShadow(input._ShadowCoord)
float UnityComputeForwardShadows(float2 lightmapUV, float3 world, float4 screen) { return unitySampleShadow(screen); }
#else
#define SHADOW_COORDS(index)
#define TRANSFER_SHADOW(output)
#define READ_SHADOW_COORDS(input) 0
#define SHADOW_ATTENUATION(input) 1.0
float UnityComputeForwardShadows(float2 lightmapUV, float3 world, float4 screen) { return 1; }
#endif

#define UNITY_SHADOW_COORDS(index) SHADOW_COORDS(index)
#define TRANSFER_SHADOW_WPOS(output, world) TRANSFER_SHADOW(output)
#define UNITY_TRANSFER_SHADOW(output, lightmapUV) TRANSFER_SHADOW(output)
#define UNITY_READ_SHADOW_COORDS(input) READ_SHADOW_COORDS(input)
#define UNITY_SHADOW_ATTENUATION(input, world) SHADOW_ATTENUATION(input)
#define UNITY_SHADOW_W(w) w

// ---- Range and cone

// 1 / (1 + 25 d^2) at distance d in units of the light's range, faded to nothing over the last fifth.
float xrast_PointFalloff(float3 offset)
{
    float square = dot(offset, offset);
    return saturate((1 - square) / 0.36) / (1 + 25 * square);
}

#if defined(POINT) || defined(SPOT)
sampler2D _LightTexture0;
float4x4 unity_WorldToLight;

#ifdef SPOT
sampler2D _LightTextureB0;
float UnitySpotCookie(float4 coordinate) { return tex2D(_LightTexture0, coordinate.xy / coordinate.w + 0.5).a; }
float UnitySpotAttenuate(float3 coordinate) { return xrast_PointFalloff(coordinate); }
float xrast_Falloff(float4 coordinate) { return coordinate.z > 0 ? UnitySpotCookie(coordinate) * UnitySpotAttenuate(coordinate.xyz) : 0; }
#define XRAST_LIGHT_COORD float4
#else
#define xrast_Falloff xrast_PointFalloff
#define XRAST_LIGHT_COORD float3
#endif

#define DECLARE_LIGHT_COORDS(index) XRAST_LIGHT_COORD _LightCoord : TEXCOORD##index;
#define COMPUTE_LIGHT_COORDS(output) output._LightCoord = (XRAST_LIGHT_COORD)mul(unity_WorldToLight, mul(unity_ObjectToWorld, v.vertex));
#define LIGHT_ATTENUATION(input) xrast_Falloff(input._LightCoord)
#define UNITY_LIGHT_ATTENUATION(name, input, world) \
    XRAST_LIGHT_COORD lightCoord = (XRAST_LIGHT_COORD)mul(unity_WorldToLight, float4((world).xyz, 1)); \
    float name = xrast_Falloff(lightCoord);
#else
#define DECLARE_LIGHT_COORDS(index)
#define COMPUTE_LIGHT_COORDS(output)
#define LIGHT_ATTENUATION(input) SHADOW_ATTENUATION(input)
#define UNITY_LIGHT_ATTENUATION(name, input, world) float name = SHADOW_ATTENUATION(input);
#endif

#define LIGHTING_COORDS(lightIndex, shadowIndex) DECLARE_LIGHT_COORDS(lightIndex) SHADOW_COORDS(shadowIndex)
#define UNITY_LIGHTING_COORDS(lightIndex, shadowIndex) LIGHTING_COORDS(lightIndex, shadowIndex)
#define TRANSFER_VERTEX_TO_FRAGMENT(output) COMPUTE_LIGHT_COORDS(output) TRANSFER_SHADOW(output)
#define UNITY_TRANSFER_LIGHTING(output, lightmapUV) TRANSFER_VERTEX_TO_FRAGMENT(output)

#endif
