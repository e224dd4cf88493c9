// The steps of URP's particle shaders. The includer has defined VaryingsParticle and _BaseColor.
#ifndef UNIVERSAL_PARTICLES_INCLUDED
#define UNIVERSAL_PARTICLES_INCLUDED

#include "SurfaceInput.hlsl"
#include "DeclareDepthTexture.hlsl"
#include "DeclareOpaqueTexture.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
#include "xrast/ParticleColor.hlsl"

#if defined(_ALPHAPREMULTIPLY_ON)
#define ALBEDO_MUL albedo
#define SOFT_PARTICLE_MUL_ALBEDO(color, fade) ((color) * (fade))
#else
#define ALBEDO_MUL albedo.a
#define SOFT_PARTICLE_MUL_ALBEDO(color, fade) float4(AlphaModulate(color.rgb, color.a * (fade)), color.a * (fade))
#endif
#define MixParticleColor xrast_TintParticle

struct ParticleParams { float4 positionWS, vertexColor, projectedPosition, baseColor; float3 blendUv; float2 uv; };

void InitParticleParams(VaryingsParticle input, out ParticleParams particle)
{
    particle = (ParticleParams)0;
    particle.vertexColor = input.color;
    particle.uv = input.texcoord;
#ifdef _FLIPBOOKBLENDING_ON
    particle.blendUv = input.texcoord2AndBlend;
#endif
#ifndef PARTICLES_EDITOR_META_PASS
    particle.baseColor = _BaseColor;
    particle.positionWS = input.positionWS;
#if defined(_SOFTPARTICLES_ON) || defined(_FADING_ON) || defined(_DISTORTION_ON)
    particle.projectedPosition = input.projectedPosition;
#endif
#endif
}

// ---- Fades, each from its start and one over its length

float xrast_FadeNearSurface(float start, float rate, float4 projected, float depth)
{
    float stored = SampleSceneDepth(projected.xy / projected.w);
    float behind = IsPerspectiveProjection() ? LinearEyeDepth(stored, _ZBufferParams) : LinearDepthToEyeDepth(stored);
    return start > 0 || rate > 0 ? saturate((behind - depth - start) * rate) : 1;
}

float xrast_ParticleDepth(float4 projected) { return LinearEyeDepth(projected.z / projected.w, _ZBufferParams); }
float CameraFade(float start, float rate, float4 projected) { return saturate((xrast_ParticleDepth(projected) - start) * rate); }
float SoftParticles(float start, float rate, float4 projected) { return xrast_FadeNearSurface(start, rate, projected, xrast_ParticleDepth(projected)); }

float SoftParticles(float start, float rate, ParticleParams particle)
{
    return xrast_FadeNearSurface(start, rate, particle.projectedPosition, LinearEyeDepth(particle.positionWS.xyz, UNITY_MATRIX_V));
}

float3 Distortion(float4 color, float3 normal, float strength, float blend, float4 projected)
{
    return lerp(SampleSceneColor(projected.xy / projected.w + normal.xy * (strength * color.a)), color.rgb, saturate(color.a - blend));
}

// ---- Flip-books. `next` is the following frame's coordinates and its share.

float4 BlendTexture(Texture2D map, SamplerState how, float2 uv, float3 next)
{
#ifdef _FLIPBOOKBLENDING_ON
    return lerp(map.Sample(how, uv), map.Sample(how, next.xy), next.z);
#else
    return map.Sample(how, uv);
#endif
}

float3 SampleNormalTS(float2 uv, float3 next, Texture2D map, SamplerState how, float scale = 1)
{
#ifdef _NORMALMAP
    return UnpackNormalScale(BlendTexture(map, how, uv, next), scale);
#else
    return float3(0, 0, 1);
#endif
}

float4 GetParticleColor(float4 color) { return color; }
void GetParticleTexcoords(out float2 uv, float2 given) { uv = given; }

void GetParticleTexcoords(out float2 uv, out float3 next, float4 given, float share)
{
    uv = given.xy;
#ifdef _FLIPBOOKBLENDING_ON
    next = float3(given.zw, share);
#else
    next = float3(uv, 0.5);
#endif
}

#endif
