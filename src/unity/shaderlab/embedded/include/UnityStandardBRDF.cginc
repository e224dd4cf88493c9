// The Standard lighting model: Burley's diffuse term, and a GGX highlight with Smith's visibility.
// "Perceptual" roughness is 1 - smoothness; plain roughness is its square.
#ifndef UNITY_STANDARD_BRDF_INCLUDED
#define UNITY_STANDARD_BRDF_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"
#include "UnityLightingCommon.cginc"

float PerceptualRoughnessToRoughness(float perceptual) { return perceptual * perceptual; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float SmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float SmoothnessToRoughness(float smoothness) { return PerceptualRoughnessToRoughness(1 - smoothness); }
float PerceptualRoughnessToSpecPower(float perceptual) { return max(2 / max(pow(perceptual, 4), 1e-4) - 2, 1e-4); }

#define XRAST_DEFINE_POWERS(type) \
    type Pow4(type x) { return (x * x) * (x * x); } \
    type Pow5(type x) { return Pow4(x) * x; }
XRAST_DEFINE_POWERS(float)
XRAST_DEFINE_POWERS(float2)
XRAST_DEFINE_POWERS(float3)
XRAST_DEFINE_POWERS(float4)

float3 Unity_SafeNormalize(float3 direction) { return direction * rsqrt(max(dot(direction, direction), 0.001)); }
float DotClamped(float3 a, float3 b) { return saturate(dot(a, b)); }
float LambertTerm(float3 normal, float3 toLight) { return DotClamped(normal, toLight); }
float BlinnTerm(float3 normal, float3 halfway) { return DotClamped(normal, halfway); }

// Schlick's approximation.
float3 FresnelLerp(float3 headOn, float3 grazing, float cosine) { return lerp(headOn, grazing, Pow5(1 - cosine)); }
float3 FresnelLerpFast(float3 headOn, float3 grazing, float cosine) { return lerp(headOn, grazing, Pow4(1 - cosine)); }
float3 FresnelTerm(float3 headOn, float cosine) { return FresnelLerp(headOn, 1, cosine); }

// Cosines are named for their two vectors: normal, light, view and halfway.
float DisneyDiffuse(float nv, float nl, float lh, float perceptual)
{
    float gain = 2 * lh * lh * perceptual - 0.5;
    return (1 + gain * Pow5(1 - nl)) * (1 + gain * Pow5(1 - nv));
}

float SmithVisibilityTerm(float nl, float nv, float k) { return 1 / (lerp(nl, 1, k) * lerp(nv, 1, k) + 1e-5); }
float SmithBeckmannVisibilityTerm(float nl, float nv, float roughness) { return SmithVisibilityTerm(nl, nv, 0.797884561 * roughness) / 4; }

float SmithJointGGXVisibilityTerm(float nl, float nv, float roughness)
{
    return 0.5 / (nl * lerp(nv, 1, roughness) + nv * lerp(nl, 1, roughness) + 1e-5);
}

float GGXTerm(float nh, float roughness)
{
    float square = roughness * roughness;
    float spread = 1 + nh * nh * (square - 1);
    return square * UNITY_INV_PI / (spread * spread + 1e-7);
}

float NDFBlinnPhongNormalizedTerm(float nh, float power) { return pow(nh, power) * (power + 2) * UNITY_INV_TWO_PI; }

#ifdef _SPECULARHIGHLIGHTS_OFF
#define XRAST_HAS_HIGHLIGHTS false
#else
#define XRAST_HAS_HIGHLIGHTS true
#endif
#define UNITY_HANDLE_CORRECTLY_NEGATIVE_NDOTV 0

float xrast_Highlight(float nl, float nv, float nh, float roughness)
{
    float strength = UNITY_PI * GGXTerm(nh, roughness) * SmithJointGGXVisibilityTerm(nl, nv, roughness);
    return XRAST_HAS_HIGHLIGHTS ? nl * (IsGammaSpace() ? sqrt(max(strength, 1e-4)) : strength) : 0;
}

// The share of the surroundings that a surface reflects.
float3 xrast_Mirroring(float3 specular, float unreflected, float smoothness, float roughness, float nv)
{
    float dulling = IsGammaSpace() ? 1 - 0.28 * roughness * (1 - smoothness) : 1 / (1 + roughness * roughness);
    return dulling * FresnelLerp(specular, saturate(smoothness + 1 - unreflected), nv);
}

float4 BRDF1_Unity_PBS(float3 diffuse, float3 specular, float unreflected, float smoothness, float3 normal,
                       float3 toEye, UnityLight light, UnityIndirect indirect)
{
    float3 halfway = Unity_SafeNormalize(light.dir + toEye);
    float nl = DotClamped(normal, light.dir), nv = abs(dot(normal, toEye));
    float nh = DotClamped(normal, halfway), lh = DotClamped(light.dir, halfway);
    float roughness = max(SmoothnessToRoughness(smoothness), 0.002);

    float3 color = diffuse * (indirect.diffuse + light.color * (nl * DisneyDiffuse(nv, nl, lh, 1 - smoothness)));
    color += light.color * FresnelTerm(specular, lh) * (any(specular) ? xrast_Highlight(nl, nv, nh, roughness) : 0);
    color += indirect.specular * xrast_Mirroring(specular, unreflected, smoothness, roughness, nv);
    return float4(color, 1);
}

// ---- The cheaper forms for phones

// Lambert's diffuse term, and a highlight with visibility and Fresnel's term folded into one fraction.
float4 BRDF2_Unity_PBS(float3 diffuse, float3 specular, float unreflected, float smoothness, float3 normal,
                       float3 toEye, UnityLight light, UnityIndirect indirect)
{
    float3 halfway = Unity_SafeNormalize(light.dir + toEye);
    float nh = DotClamped(normal, halfway), lh = DotClamped(light.dir, halfway);
    float perceptual = 1 - smoothness, roughness = perceptual * perceptual;
    float peak = roughness / (1.00001 + nh * nh * (roughness * roughness - 1));
    float highlight = IsGammaSpace() ? peak / (max(lh, 0.32) * (roughness + 1.5)) : peak * peak / (max(lh * lh, 0.1) * (4 * roughness + 2));
    float dulling = 1 - roughness * perceptual * (IsGammaSpace() ? 0.28 : 0.6 - 0.08 * perceptual);

    float3 color = (diffuse + (XRAST_HAS_HIGHLIGHTS ? specular * highlight : 0)) * light.color * DotClamped(normal, light.dir);
    color += indirect.specular * dulling * FresnelLerpFast(specular, saturate(smoothness + 1 - unreflected), DotClamped(normal, toEye));
    return float4(color + diffuse * indirect.diffuse, 1);
}

// Unity looks this highlight up in unity_NHxRoughness, a table of a normalised Phong lobe.
sampler2D unity_NHxRoughness;

float3 BRDF3_Direct(float3 diffuse, float3 specular, float alignmentPow4, float smoothness)
{
    float power = PerceptualRoughnessToSpecPower(1 - smoothness);
    float highlight = min(pow(max(alignmentPow4, 1e-9), power / 16) * (power + 1) / 8, 16);
    return diffuse + (XRAST_HAS_HIGHLIGHTS ? specular * (IsGammaSpace() ? sqrt(highlight) : highlight) : 0);
}

float3 BRDF3_Indirect(float3 diffuse, float3 specular, UnityIndirect indirect, float grazing, float fresnel)
{
    return diffuse * indirect.diffuse + lerp(specular, grazing, fresnel) * indirect.specular;
}

// It approximates the same model.
#define BRDF3_Unity_PBS BRDF2_Unity_PBS

#include "UnityDeprecated.cginc"

#endif
