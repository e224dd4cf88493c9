// The Lambert and BlinnPhong lighting models.
#ifndef LIGHTING_INCLUDED
#define LIGHTING_INCLUDED

#include "UnityLightingCommon.cginc"
#include "UnityGBuffer.cginc"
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

#define LightingLambert_Deferred(...) xrast_RefuseDeferred()
#define LightingBlinnPhong_Deferred(...) xrast_RefuseDeferred()

// The directional lightmaps of Unity 4 were baked along these three directions. Since then they are read as flat.
#define UNITY_DIRBASIS \
    const float3x3 unity_DirBasis = float3x3(2, 0, sqrt(2), -1, sqrt(3), sqrt(2), -1, -sqrt(3), sqrt(2)) / sqrt(6);

float3 DirLightmapDiffuse(float3x3 basis, float4 texel, float4 scale, float3 normal, bool writesNormal, out float3 shares)
{
    shares = 1;
    return DecodeLightmap(texel);
}

#endif
