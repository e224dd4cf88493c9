// The Lambert and BlinnPhong lighting models.
#ifndef LIGHTING_INCLUDED
#define LIGHTING_INCLUDED

#include "UnityLightingCommon.cginc"
#include "UnityGlobalIllumination.cginc"

struct SurfaceOutput { float3 Albedo, Normal, Emission; float Specular, Gloss, Alpha; };

#if UNITY_SHOULD_SAMPLE_SH
#define UNITY_LIGHT_FUNCTION_APPLY_INDIRECT
#endif

float4 UnityLambertLight(SurfaceOutput surface, UnityLight light)
{
    return float4(surface.Albedo * light.color * max(dot(surface.Normal, light.dir), 0), surface.Alpha);
}

float4 UnityBlinnPhongLight(SurfaceOutput surface, float3 toEye, UnityLight light)
{
    float alignment = max(dot(surface.Normal, normalize(light.dir + toEye)), 0);
    float highlight = pow(alignment, 128 * surface.Specular) * surface.Gloss;
    return UnityLambertLight(surface, light) + float4(light.color * _SpecColor.rgb * highlight, 0);
}

float4 xrast_AddIndirect(float4 direct, SurfaceOutput surface, UnityGI gi)
{
#ifdef UNITY_LIGHT_FUNCTION_APPLY_INDIRECT
    direct.rgb += surface.Albedo * gi.indirect.diffuse;
#endif
    return direct;
}

float4 LightingLambert(SurfaceOutput surface, UnityGI gi)
{
    return xrast_AddIndirect(UnityLambertLight(surface, gi.light), surface, gi);
}

float4 LightingBlinnPhong(SurfaceOutput surface, float3 toEye, UnityGI gi)
{
    return xrast_AddIndirect(UnityBlinnPhongLight(surface, toEye, gi.light), surface, gi);
}

void LightingLambert_GI(SurfaceOutput surface, UnityGIInput input, inout UnityGI gi)
{
    gi = UnityGI_Base(input, 1, surface.Normal);
}

void LightingBlinnPhong_GI(SurfaceOutput surface, UnityGIInput input, inout UnityGI gi)
{
    LightingLambert_GI(surface, input, gi);
}

#endif
