// Reading the main light's shadow map, for both pipelines.
#ifndef XRAST_SHADOW_MAP_INCLUDED
#define XRAST_SHADOW_MAP_INCLUDED

#include "Frame.hlsl"

Texture2D _MainLightShadowmapTexture;
SamplerState xrast_point_clamp_sampler;
float4x4 _MainLightWorldToShadow[5];
float4 _MainLightShadowmapSize;
float4 _MainLightShadowParams; // (strength, whether they are soft, and the scale and offset of their fading)
float4 _CascadeShadowSplitSpheres0, _CascadeShadowSplitSpheres1, _CascadeShadowSplitSpheres2, _CascadeShadowSplitSpheres3;
float4 _CascadeShadowSplitSphereRadii; // squared

#if !defined(_SHADOWS_SOFT)
#define XRAST_SHADOW_REACH 1
#elif defined(XRAST_URP)
#define XRAST_SHADOW_REACH 2
#else
#define XRAST_SHADOW_REACH 3
#endif

// Percentage-closer filtering: each texel near `place` says whether it is lit, and a tent weighs the answers.
// `place` is u, v and depth, and `size` is (1 / width, 1 / height, width, height).
float xrast_FilterShadow(Texture2D map, float4 size, float3 place)
{
    const int reach = XRAST_SHADOW_REACH;
    float2 center = place.xy * size.zw - 0.5;
    float lit = 0;
    [unroll] for (int y = 1 - reach; y <= reach; y++) {
        float row = 0, v = floor(center.y) + y;
        [unroll] for (int x = 1 - reach; x <= reach; x++) {
            float u = floor(center.x) + x;
            float stored = map.SampleLevel(xrast_point_clamp_sampler, (float2(u, v) + 0.5) * size.xy, 0).r;
            row += XRAST_IS_LIT(place.z, stored) ? reach - abs(u - center.x) : 0;
        }
        lit += row * (reach - abs(v - center.y));
    }
    return lit / (reach * reach * reach * reach);
}

float xrast_SquareDistance(float3 a, float3 b) { return dot(a - b, a - b); }

// The first cascade whose sphere holds the point, or else the last.
int xrast_CascadeAt(float3 world)
{
    float3 squares = {xrast_SquareDistance(world, _CascadeShadowSplitSpheres0.xyz), xrast_SquareDistance(world, _CascadeShadowSplitSpheres1.xyz),
                      xrast_SquareDistance(world, _CascadeShadowSplitSpheres2.xyz)};
    bool3 inside = squares < _CascadeShadowSplitSphereRadii.xyz;
    return inside.x ? 0 : inside.y ? 1 : inside.z ? 2 : 3;
}

float3 xrast_WorldToShadow(float3 world)
{
#ifdef _MAIN_LIGHT_SHADOWS_CASCADE
    // Past the last sphere there is no map, so the point is put before every caster.
    float3 place = mul(_MainLightWorldToShadow[xrast_CascadeAt(world)], float4(world, 1)).xyz;
    bool isPast = xrast_CascadeAt(world) == 3 && xrast_SquareDistance(world, _CascadeShadowSplitSpheres3.xyz) > _CascadeShadowSplitSphereRadii.w;
    return float3(place.xy, isPast ? UNITY_NEAR_CLIP_VALUE : place.z);
#else
    return mul(_MainLightWorldToShadow[0], float4(world, 1)).xyz;
#endif
}

// From 0 near the camera to 1 where shadows end.
float xrast_ShadowFade(float3 world)
{
    return saturate(xrast_SquareDistance(world, _WorldSpaceCameraPos) * _MainLightShadowParams.z + _MainLightShadowParams.w);
}

float xrast_UnfadedShadow(float3 place)
{
    return lerp(1, xrast_FilterShadow(_MainLightShadowmapTexture, _MainLightShadowmapSize, place), _MainLightShadowParams.x);
}

// The share of the main light that reaches the point.
float xrast_MainShadow(float3 world) { return lerp(xrast_UnfadedShadow(xrast_WorldToShadow(world)), 1, xrast_ShadowFade(world)); }

#endif
