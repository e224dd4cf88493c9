// Gathers the light that reaches a point: the pass's own, ambient light, and reflections.
#ifndef UNITY_GLOBAL_ILLUMINATION_INCLUDED
#define UNITY_GLOBAL_ILLUMINATION_INCLUDED

#include "UnityImageBasedLighting.cginc"
#include "UnityStandardUtils.cginc"
#include "UnityShadowLibrary.cginc"

void ResetUnityLight(out UnityLight light)
{
    light = (UnityLight)0;
    light.dir.y = 1;
}

void ResetUnityGI(out UnityGI gi)
{
    gi = (UnityGI)0;
    ResetUnityLight(gi.light);
}

// Splits baked light into a light from its main direction, and the returned rest.
float3 DecodeDirectionalSpecularLightmap(float3 baked, float4 direction, float3 normal, bool isRealtime, float4 bakedNormal,
                                         out UnityLight light)
{
    float3 toLight = 2 * direction.xyz - 1;
    float focus = max(length(toLight), 0.001);
    UnityLight focused = {baked * focus, toLight / focus, 0};
    light = focused;
    return baked * (1 - focus) * DotClamped(normal, light.dir);
}

// Takes a shadowed main light back out of a lightmap, but not below the scene's shadow colour.
float3 SubtractMainLightWithRealtimeAttenuationFromLightmap(float3 baked, float attenuation, float4 texel, float3 normal)
{
    float3 hidden = _LightColor0.rgb * LambertTerm(normal, _WorldSpaceLightPos0.xyz) * (1 - attenuation);
    return min(baked, lerp(max(baked - hidden, unity_ShadowColor.rgb), baked, _LightShadowData.x));
}

UnityGI UnityGI_Base(UnityGIInput input, float occlusion, float3 normal)
{
    UnityGI gi = (UnityGI)0;
    gi.light = input.light;
    gi.light.color *= input.atten;
#if UNITY_SHOULD_SAMPLE_SH
    gi.indirect.diffuse = ShadeSHPerPixel(normal, input.ambient) * occlusion;
#endif
    return gi;
}

float3 UnityGI_IndirectSpecular(UnityGIInput input, float occlusion, Unity_GlossyEnvironmentData lookup)
{
    return xrast_Surroundings(lookup.reflUVW, lookup.roughness) * occlusion;
}

float3 UnityGI_IndirectSpecular(UnityGIInput input, float occlusion, float3 normal, Unity_GlossyEnvironmentData lookup)
{
    return UnityGI_IndirectSpecular(input, occlusion, lookup);
}

UnityGI UnityGlobalIllumination(UnityGIInput input, float occlusion, float3 normal)
{
    return UnityGI_Base(input, occlusion, normal);
}

UnityGI UnityGlobalIllumination(UnityGIInput input, float occlusion, float3 normal, Unity_GlossyEnvironmentData lookup)
{
    UnityGI gi = UnityGI_Base(input, occlusion, normal);
    gi.indirect.specular = UnityGI_IndirectSpecular(input, occlusion, lookup);
    return gi;
}

// The form of Unity 5.0.
UnityGI UnityGlobalIllumination(UnityGIInput input, float occlusion, float smoothness, float3 normal,
                                bool reflections = true)
{
    UnityGI gi = UnityGI_Base(input, occlusion, normal);
    gi.indirect.specular = reflections ? xrast_Surroundings(reflect(-input.worldViewDir, normal), 1 - smoothness) * occlusion : 0;
    return gi;
}

#endif
