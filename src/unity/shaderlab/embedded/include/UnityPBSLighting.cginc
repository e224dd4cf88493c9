// The Standard and StandardSpecular lighting models of surface shaders.
#ifndef UNITY_PBS_LIGHTING_INCLUDED
#define UNITY_PBS_LIGHTING_INCLUDED

#include "UnityLightingCommon.cginc"
#include "UnityGBuffer.cginc"
#include "UnityGlobalIllumination.cginc"

#ifndef UNITY_BRDF_PBS
#define UNITY_BRDF_PBS BRDF1_Unity_PBS
#endif

// Old shaders add the light of directional lightmaps, of which there is none.
#define BRDF_Unity_Indirect(diffuse, specular, unreflected, smoothness, normal, toEye, occlusion, gi) float3(0, 0, 0)
#define UNITY_BRDF_GI BRDF_Unity_Indirect

#define UNITY_GLOSSY_ENV_FROM_SURFACE(name, surface, input) \
    Unity_GlossyEnvironmentData name = UnityGlossyEnvironmentSetup(surface.Smoothness, input.worldViewDir, surface.Normal, 0);
#define UNITY_GI(gi, surface, input) \
    gi = UnityGlobalIllumination(input, surface.Occlusion, surface.Smoothness, surface.Normal);

struct SurfaceOutputStandard { float3 Albedo, Normal, Emission; float Metallic, Smoothness, Occlusion, Alpha; };
struct SurfaceOutputStandardSpecular { float3 Albedo, Specular, Normal, Emission; float Smoothness, Occlusion, Alpha; };

float4 xrast_LightStandard(float3 diffuse, float3 specular, float unreflected, float smoothness, float3 normal,
                           float alpha, float3 toEye, UnityGI gi)
{
    float coverage;
    diffuse = PreMultiplyAlpha(diffuse, alpha, unreflected, coverage);
    float4 lit = UNITY_BRDF_PBS(diffuse, specular, unreflected, smoothness, normalize(normal), toEye, gi.light, gi.indirect);
    return float4(lit.rgb, coverage);
}

float4 LightingStandard(SurfaceOutputStandard surface, float3 toEye, UnityGI gi)
{
    float3 specular;
    float unreflected;
    float3 diffuse = DiffuseAndSpecularFromMetallic(surface.Albedo, surface.Metallic, specular, unreflected);
    return xrast_LightStandard(diffuse, specular, unreflected, surface.Smoothness, surface.Normal, surface.Alpha, toEye, gi);
}

float4 LightingStandardSpecular(SurfaceOutputStandardSpecular surface, float3 toEye, UnityGI gi)
{
    float unreflected;
    float3 diffuse = EnergyConservationBetweenDiffuseAndSpecular(surface.Albedo, surface.Specular, unreflected);
    return xrast_LightStandard(diffuse, surface.Specular, unreflected, surface.Smoothness, surface.Normal, surface.Alpha, toEye, gi);
}

void LightingStandard_GI(SurfaceOutputStandard surface, UnityGIInput input, inout UnityGI gi)
{
    UNITY_GI(gi, surface, input)
}

void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular surface, UnityGIInput input, inout UnityGI gi)
{
    UNITY_GI(gi, surface, input)
}

#define LightingStandard_Deferred(...) xrast_RefuseDeferred()
#define LightingStandardSpecular_Deferred(...) xrast_RefuseDeferred()

#endif
