// Reflections of the surroundings, from a cube map whose mip levels are ever more blurred.
#ifndef UNITY_IMAGE_BASED_LIGHTING_INCLUDED
#define UNITY_IMAGE_BASED_LIGHTING_INCLUDED

#include "UnityStandardBRDF.cginc"

struct Unity_GlossyEnvironmentData { float roughness; float3 reflUVW; };

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(float smoothness, float3 toEye, float3 normal, float3 specular)
{
    Unity_GlossyEnvironmentData lookup = {1 - smoothness, reflect(-toEye, normal)};
    return lookup;
}

float perceptualRoughnessToMipmapLevel(float roughness) { return roughness * UNITY_SPECCUBE_LOD_STEPS; }
float mipmapLevelToPerceptualRoughness(float level) { return level / UNITY_SPECCUBE_LOD_STEPS; }

float3 Unity_GlossyEnvironment(UNITY_ARGS_TEXCUBE(probe), float4 decoding, Unity_GlossyEnvironmentData lookup)
{
    float level = perceptualRoughnessToMipmapLevel(lookup.roughness * (1.7 - 0.7 * lookup.roughness));
    return DecodeHDR(UNITY_SAMPLE_TEXCUBE_LOD(probe, lookup.reflUVW, level), decoding);
}

// The form of Unity 5.0.
float3 Unity_GlossyEnvironment(UNITY_ARGS_TEXCUBE(probe), float4 decoding, float3 ray, float roughness)
{
    Unity_GlossyEnvironmentData lookup = {roughness, ray};
    return Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(probe), decoding, lookup);
}

#endif
