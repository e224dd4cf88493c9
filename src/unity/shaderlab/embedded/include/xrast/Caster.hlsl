// The built-in pipeline's bias for ShadowCaster passes. It is zero while they fill the depth texture.
#ifndef XRAST_CASTER_INCLUDED
#define XRAST_CASTER_INCLUDED

#include "UnityShaderVariables.cginc"

// Shrinks the caster along its normals, most where the light grazes it.
float4 UnityClipSpaceShadowCasterPos(float3 local, float3 normal)
{
    float4 world = mul(unity_ObjectToWorld, float4(local, 1));
    float3 outward = mul(normal, (float3x3)unity_WorldToObject);
    if (unity_LightShadowBias.z != 0 && any(outward)) {
        outward = normalize(outward);
        world.xyz -= outward * (unity_LightShadowBias.z * length(cross(outward, _WorldSpaceLightPos0.xyz)));
    }
    return mul(unity_MatrixVP, world);
}

// Moves it away from the light.
float4 UnityApplyLinearShadowBias(float4 clip) { return float4(clip.xy, clip.z + unity_LightShadowBias.x, clip.w); }

#endif
