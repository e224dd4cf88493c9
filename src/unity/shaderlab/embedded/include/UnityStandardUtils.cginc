// Material arithmetic shared by the Standard lighting models.
#ifndef UNITY_STANDARD_UTILS_INCLUDED
#define UNITY_STANDARD_UTILS_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"
#include "xrast/BoxProjection.hlsl"

float SpecularStrength(float3 specular) { return max(specular.r, max(specular.g, specular.b)); }
float OneMinusReflectivityFromMetallic(float metallic) { return unity_ColorSpaceDielectricSpec.a * (1 - metallic); }

// Both return the diffuse colour: the part of the albedo that is not reflected.
float3 EnergyConservationBetweenDiffuseAndSpecular(float3 albedo, float3 specular, out float unreflected)
{
    unreflected = 1 - SpecularStrength(specular);
    return albedo * unreflected;
}

float3 DiffuseAndSpecularFromMetallic(float3 albedo, float metallic, out float3 specular, out float unreflected)
{
    unreflected = OneMinusReflectivityFromMetallic(metallic);
    specular = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
    return albedo * unreflected;
}

// Glass keeps its reflections, and hides as much of the background as it reflects.
float3 PreMultiplyAlpha(float3 diffuse, float alpha, float unreflected, out float coverage)
{
#ifdef _ALPHAPREMULTIPLY_ON
    coverage = 1 - unreflected * (1 - alpha);
    return diffuse * alpha;
#else
    coverage = alpha;
    return diffuse;
#endif
}

float LerpOneTo(float value, float amount) { return 1 - amount + value * amount; }
float3 LerpWhiteTo(float3 color, float amount) { return 1 - amount + color * amount; }
float2 ParallaxOffset1Step(float height, float amount, float3 toEye) { return ParallaxOffset(height, amount, toEye); }

float3 UnpackScaleNormal(float4 texel, float scale) { return UnpackNormalWithScale(texel, scale); }
float3 UnpackScaleNormalRGorAG(float4 texel, float scale) { return UnpackNormalWithScale(texel, scale); }
float3 UnpackScaleNormalDXT5nm(float4 texel, float scale) { return xrast_CompleteNormal((texel.ag * 2 - 1) * scale); }
float3 BlendNormals(float3 base, float3 detail) { return normalize(float3(base.xy + detail.xy, base.z * detail.z)); }

float3x3 CreateTangentToWorldPerVertex(float3 normal, float3 tangent, float handedness)
{
    return float3x3(tangent, cross(normal, tangent) * (handedness * unity_WorldTransformParams.w), normal);
}

// All of the ambient light is added per pixel.
float3 ShadeSHPerVertex(float3 normal, float3 ambient) { return ambient; }
float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 world = 0) { return ambient + xrast_Ambient(normal); }

// Mikkelsen's bump mapping without tangents, from how position and height change across the screen.
float3 CalculateSurfaceGradient(float3 normal, float3 alongX, float3 alongY, float riseX, float riseY)
{
    return cross(alongY * riseX - alongX * riseY, normal) / dot(cross(alongX, alongY), normal);
}

float3 PerturbNormal(float3 normal, float3 alongX, float3 alongY, float riseX, float riseY)
{
    return normalize(normal - CalculateSurfaceGradient(normal, alongX, alongY, riseX, riseY));
}

float3 CalculateSurfaceNormal(float3 position, float3 normal, float2 slope, float2 uv)
{
    return PerturbNormal(normal, ddx(position), ddy(position), dot(slope, ddx(uv)), dot(slope, ddy(uv)));
}

#endif
