// The terms of a microfacet model. Cosines are named for their two vectors: normal, light, view and halfway.
#ifndef UNITY_BSDF_INCLUDED
#define UNITY_BSDF_INCLUDED

#include "Color.hlsl"

float F_Schlick(float headOn, float grazing, float cosine) { return lerp(headOn, grazing, Pow4(1 - cosine) * (1 - cosine)); }
float F_Schlick(float headOn, float cosine) { return F_Schlick(headOn, 1, cosine); }
float3 F_Schlick(float3 headOn, float grazing, float cosine) { return lerp(headOn, grazing, F_Schlick(0.0, cosine)); }
float3 F_Schlick(float3 headOn, float cosine) { return F_Schlick(headOn, 1, cosine); }

float D_GGXNoPI(float nh, float roughness) { return SafeDiv(Sq(roughness), Sq(1 + nh * nh * (Sq(roughness) - 1))); }
float D_GGX(float nh, float roughness) { return INV_PI * D_GGXNoPI(nh, roughness); }

float V_SmithJointGGX(float nl, float nv, float roughness)
{
    float2 lengths = sqrt(lerp(Sq(float2(nv, nl)), 1, Sq(roughness)));
    return 0.5 / max(dot(float2(nl, nv), lengths), FLT_MIN);
}

float DV_SmithJointGGX(float nh, float nl, float nv, float roughness) { return D_GGX(nh, roughness) * V_SmithJointGGX(nl, nv, roughness); }
float Lambert() { return INV_PI; }
float LambertNoPI() { return 1; }

#endif
