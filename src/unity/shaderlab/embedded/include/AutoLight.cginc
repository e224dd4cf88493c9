// How much of a light reaches a point. No shadows are drawn, so only a point light's distance counts.
#ifndef AUTOLIGHT_INCLUDED
#define AUTOLIGHT_INCLUDED

#include "HLSLSupport.cginc"
#include "UnityShadowLibrary.cginc"

#define SHADOW_COORDS(index)
#define UNITY_SHADOW_COORDS(index)
#define TRANSFER_SHADOW(output)
#define TRANSFER_SHADOW_WPOS(output, world)
#define UNITY_TRANSFER_SHADOW(output, lightmapUV)
#define SHADOW_ATTENUATION(input) xrast_Unshadowed()
#define UNITY_SHADOW_ATTENUATION(input, world) xrast_Unshadowed()
#define READ_SHADOW_COORDS(input) 0
#define UNITY_READ_SHADOW_COORDS(input) 0
#define UNITY_SHADOW_W(w) w

#if !defined(POINT) && !defined(SPOT) && !defined(DIRECTIONAL) && !defined(POINT_COOKIE) && !defined(DIRECTIONAL_COOKIE)
#define DIRECTIONAL 1
#endif

float UnityComputeForwardShadows(float2 lightmapUV, float3 world, float4 screen) { return xrast_Unshadowed(); }

// 1 / (1 + 25 d^2) at distance d in units of the light's range, faded to nothing over the last fifth.
float xrast_PointFalloff(float3 offset)
{
    float square = dot(offset, offset);
    return saturate((1 - square) / 0.36) / (1 + 25 * square);
}

#ifdef POINT
sampler2D _LightTexture0;
float4x4 unity_WorldToLight;

#define DECLARE_LIGHT_COORDS(index) float3 _LightCoord : TEXCOORD##index;
#define COMPUTE_LIGHT_COORDS(output) output._LightCoord = mul(unity_WorldToLight, mul(unity_ObjectToWorld, v.vertex)).xyz;
#define LIGHT_ATTENUATION(input) (xrast_PointFalloff(input._LightCoord) * xrast_Unshadowed())
#define UNITY_LIGHT_ATTENUATION(name, input, world) \
    float3 lightCoord = mul(unity_WorldToLight, float4((world).xyz, 1)).xyz; \
    float name = xrast_PointFalloff(lightCoord) * xrast_Unshadowed();
#else
#define DECLARE_LIGHT_COORDS(index)
#define COMPUTE_LIGHT_COORDS(output)
#define LIGHT_ATTENUATION(input) xrast_Unshadowed()
#define UNITY_LIGHT_ATTENUATION(name, input, world) float name = xrast_Unshadowed();
#endif

#define LIGHTING_COORDS(lightIndex, shadowIndex) DECLARE_LIGHT_COORDS(lightIndex)
#define UNITY_LIGHTING_COORDS(lightIndex, shadowIndex) DECLARE_LIGHT_COORDS(lightIndex)
#define TRANSFER_VERTEX_TO_FRAGMENT(output) COMPUTE_LIGHT_COORDS(output)
#define UNITY_TRANSFER_LIGHTING(output, lightmapUV) COMPUTE_LIGHT_COORDS(output)

#endif
