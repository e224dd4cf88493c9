// Terms of the lighting model of Unity 5, which generated shaders of that time still use.
#ifndef XRAST_DEPRECATED_INCLUDED
#define XRAST_DEPRECATED_INCLUDED

#include "UnityStandardBRDF.cginc"

// A gamma project takes the square root of the highlight, so its constants are squared.
#ifdef UNITY_COLORSPACE_GAMMA
#define XRAST_BEFORE_ROOT(x) ((x) * (x))
#else
#define XRAST_BEFORE_ROOT(x) (x)
#endif
#define unity_LightGammaCorrectionConsts_PIDiv4 XRAST_BEFORE_ROOT(UNITY_PI / 4)
#define unity_LightGammaCorrectionConsts_HalfDivPI XRAST_BEFORE_ROOT(UNITY_INV_TWO_PI)
#define unity_LightGammaCorrectionConsts_8 XRAST_BEFORE_ROOT(8)
#define unity_LightGammaCorrectionConsts_SqrtHalfPI XRAST_BEFORE_ROOT(0.797884561)

float3 LazarovFresnelTerm(float3 headOn, float roughness, float cosine) { return lerp(headOn, 1, Pow5(1 - cosine) / (4 - 3 * roughness)); }
float3 SebLagardeFresnelTerm(float3 headOn, float limit, float cosine) { return FresnelLerp(headOn, max(headOn, limit), cosine); }

float ImplicitVisibilityTerm() { return 1; }
float KelemenVisibilityTerm(float lh) { return 1 / (lh * lh); }
float ModifiedKelemenVisibilityTerm(float lh, float perceptual) { return KelemenVisibilityTerm(lerp(lh, 1, 0.797884561 * perceptual * perceptual)); }
float SmithGGXVisibilityTerm(float nl, float nv, float perceptual) { return SmithVisibilityTerm(nl, nv, perceptual * perceptual / 2); }

float CookTorranceVisibilityTerm(float nl, float nv, float nh, float vh)
{
    return min(2 * nh * min(nl, nv) / (vh + 1e-5), 1) / (nl * nv + 1e-4);
}

float RDFBlinnPhongNormalizedTerm(float nh, float power) { return NDFBlinnPhongNormalizedTerm(nh, power) / 4; }
float RoughnessToSpecPower(float perceptual) { return PerceptualRoughnessToSpecPower(perceptual); }
float3 DecodeHDR_NoLinearSupportInSM2(float4 texel, float4 decoding) { return DecodeHDR(texel, decoding); }

#endif
