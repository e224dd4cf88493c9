// URP's physically based model: Lambert's diffuse term, and a GGX highlight with visibility and Fresnel's
// term folded into one fraction.
#ifndef UNIVERSAL_BRDF_INCLUDED
#define UNIVERSAL_BRDF_INCLUDED

#include "Core.hlsl"
#include "SurfaceData.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/BSDF.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"

#define kDielectricSpec float4(0.04, 0.04, 0.04, 0.96)
#define kDieletricSpec kDielectricSpec // as older versions spell it

struct BRDFData {
    float3 albedo, diffuse, specular;
    float reflectivity, perceptualRoughness, roughness, roughness2, grazingTerm, normalizationTerm, roughness2MinusOne;
};

float ReflectivitySpecular(float3 specular) { return Max3(specular.r, specular.g, specular.b); }
float OneMinusReflectivityMetallic(float metallic) { return kDielectricSpec.a * (1 - metallic); }
float MetallicFromReflectivity(float reflectivity) { return (reflectivity - kDielectricSpec.r) / kDielectricSpec.a; }

void InitializeBRDFDataDirect(float3 albedo, float3 diffuse, float3 specular, float reflectivity, float unreflected,
                              float smoothness, inout float alpha, out BRDFData brdf)
{
    float roughness = max(Sq(1 - smoothness), HALF_MIN_SQRT);
    BRDFData made = {albedo, AlphaPremultiply(diffuse, alpha), specular, reflectivity, 1 - smoothness, roughness,
                     Sq(roughness), saturate(smoothness + reflectivity), 4 * roughness + 2, Sq(roughness) - 1};
    brdf = made;
}

void InitializeBRDFDataDirect(float3 diffuse, float3 specular, float reflectivity, float unreflected, float smoothness,
                              inout float alpha, out BRDFData brdf)
{
    InitializeBRDFDataDirect(0, diffuse, specular, reflectivity, unreflected, smoothness, alpha, brdf);
}

void InitializeBRDFData(float3 albedo, float metallic, float3 specular, float smoothness, inout float alpha, out BRDFData brdf)
{
#ifdef _SPECULAR_SETUP
    float unreflected = 1 - ReflectivitySpecular(specular);
#else
    float unreflected = OneMinusReflectivityMetallic(metallic);
    specular = lerp(kDielectricSpec.rgb, albedo, metallic);
#endif
    InitializeBRDFDataDirect(albedo, albedo * unreflected, specular, 1 - unreflected, unreflected, smoothness, alpha, brdf);
}

void InitializeBRDFData(inout SurfaceData surface, out BRDFData brdf)
{
    InitializeBRDFData(surface.albedo, surface.metallic, surface.specular, surface.smoothness, surface.alpha, brdf);
}

// Clear coats are not drawn.
BRDFData CreateClearCoatBRDFData(SurfaceData surface, inout BRDFData base) { return (BRDFData)0; }

float3 EnvironmentBRDFSpecular(BRDFData brdf, float fresnel) { return lerp(brdf.specular, brdf.grazingTerm, fresnel) / (1 + brdf.roughness2); }

float3 EnvironmentBRDF(BRDFData brdf, float3 ambient, float3 reflected, float fresnel)
{
    return ambient * brdf.diffuse + reflected * EnvironmentBRDFSpecular(brdf, fresnel);
}

float DirectBRDFSpecular(BRDFData brdf, float3 normal, float3 toLight, float3 toEye)
{
    float3 halfway = SafeNormalize(toLight + toEye);
    float spread = 1.00001 + Sq(saturate(dot(normal, halfway))) * brdf.roughness2MinusOne;
    return brdf.roughness2 / (Sq(spread) * max(Sq(saturate(dot(toLight, halfway))), 0.1) * brdf.normalizationTerm);
}

#ifdef _SPECULARHIGHLIGHTS_OFF
#define XRAST_HIGHLIGHTS_OFF true
#else
#define XRAST_HIGHLIGHTS_OFF false
#endif

float3 DirectBRDF(BRDFData brdf, float3 normal, float3 toLight, float3 toEye, bool matte = XRAST_HIGHLIGHTS_OFF)
{
    return brdf.diffuse + (matte ? 0 : brdf.specular * DirectBRDFSpecular(brdf, normal, toLight, toEye));
}

#define DirectBDRF DirectBRDF // as older versions spell it

#endif
