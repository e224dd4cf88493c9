// The deferred renderer's buffers. No deferred pass is drawn, but forward passes share files with them.
#ifndef UNITY_GBUFFER_INCLUDED
#define UNITY_GBUFFER_INCLUDED

struct UnityStandardData {
    float3 diffuseColor;
    float occlusion;
    float3 specularColor;
    float smoothness;
    float3 normalWorld;
};

void UnityStandardDataToGbuffer(UnityStandardData surface, out float4 diffuse, out float4 specular, out float4 normal)
{
    diffuse = float4(surface.diffuseColor, surface.occlusion);
    specular = float4(surface.specularColor, surface.smoothness);
    normal = float4((surface.normalWorld + 1) / 2, 1);
}

UnityStandardData UnityStandardDataFromGbuffer(float4 diffuse, float4 specular, float4 normal)
{
    UnityStandardData surface = {diffuse, specular, normalize(2 * normal.xyz - 1)};
    return surface;
}

void UnityStandardDataApplyWeightToGbuffer(inout float4 diffuse, inout float4 specular, inout float4 normal, float weight)
{
    diffuse.rgb *= weight;
    specular *= weight;
    normal.rgb *= weight;
}

// For the deferred forms of the lighting models, which custom models wrap beside the forward ones.
float4 xrast_RefuseDeferred()
{
    __unsupported("deferred shading is not supported; give the shader a ForwardBase pass");
    return 0;
}

#endif
