// Indirect light. Nothing is baked, so all of it comes from the sky or the ambient colour.
#ifndef UNIVERSAL_GLOBAL_ILLUMINATION_INCLUDED
#define UNIVERSAL_GLOBAL_ILLUMINATION_INCLUDED

#include "BRDF.hlsl"
#include "RealtimeLights.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/EntityLighting.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonLighting.hlsl"
#include "xrast/BoxProjection.hlsl"

float3 SampleSH(float3 normal) { return xrast_Ambient(normal); }
float3 SampleSHVertex(float3 normal) { return 0; }
float3 SampleSHPixel(float3 fromVertex, float3 normal) { return SampleSH(normal); }
float3 SampleLightmap(float2 uv, float3 normal) { return 0; }
float3 SampleLightmap(float2 uv, float2 dynamicUV, float3 normal) { return 0; }
float3 SubtractDirectMainLightFromLightmap(Light light, float3 normal, float3 baked) { return baked; }

// Each version of URP gives these other arguments.
#define DECLARE_LIGHTMAP_OR_SH(lightmap, harmonics, index) float3 harmonics : TEXCOORD##index
#define OUTPUT_LIGHTMAP_UV(uv, tiling, output)
#define OUTPUT_SH(normal, output) output.xyz = 0
#define OUTPUT_SH4(...)
#define MixRealtimeAndBakedGI(...)

// SAMPLE_GI takes 3, 4 or 7 arguments, and the normal is the third, the fourth or the third. The others may name
// members that exist only with lightmaps.
#define XRAST_EIGHTH(a, b, c, d, e, f, g, eighth, ...) eighth
#define XRAST_GI_THIRD(a, b, normal, ...) SampleSH((float3)(normal))
#define XRAST_GI_FOURTH(a, b, c, normal, ...) SampleSH((float3)(normal))
#define SAMPLE_GI(...) \
    XRAST_EIGHTH(__VA_ARGS__, XRAST_GI_THIRD, XRAST_GI_THIRD, XRAST_GI_THIRD, XRAST_GI_FOURTH, XRAST_GI_THIRD, 0)(__VA_ARGS__, 0)

float3 GlossyEnvironmentReflection(float3 ray, float roughness, float occlusion) { return xrast_Surroundings(ray, roughness) * occlusion; }

float3 GlossyEnvironmentReflection(float3 ray, float3 world, float roughness, float occlusion, float2 screen = 0)
{
    return GlossyEnvironmentReflection(ray, roughness, occlusion);
}

float3 CalculateIrradianceFromReflectionProbes(float3 ray, float3 world, float roughness, float2 screen = 0)
{
    return GlossyEnvironmentReflection(ray, roughness, 1);
}

float3 GlobalIllumination(BRDFData brdf, float3 ambient, float occlusion, float3 normal, float3 toEye)
{
    float3 reflected = xrast_Surroundings(reflect(-toEye, normal), brdf.perceptualRoughness);
    return EnvironmentBRDF(brdf, ambient, reflected, Pow4(1 - saturate(dot(normal, toEye)))) * occlusion;
}

float3 GlobalIllumination(BRDFData brdf, float3 ambient, float occlusion, float3 world, float3 normal, float3 toEye)
{
    return GlobalIllumination(brdf, ambient, occlusion, normal, toEye);
}

float3 GlobalIllumination(BRDFData brdf, BRDFData coat, float coatMask, float3 ambient, float occlusion, float3 normal, float3 toEye)
{
    return GlobalIllumination(brdf, ambient, occlusion, normal, toEye);
}

float3 GlobalIllumination(BRDFData brdf, BRDFData coat, float coatMask, float3 ambient, float occlusion, float3 world,
                          float3 normal, float3 toEye, float2 screen = 0)
{
    return GlobalIllumination(brdf, ambient, occlusion, normal, toEye);
}

#endif
