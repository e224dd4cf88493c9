// The Standard particle shaders, lit and unlit. Edited copies call the frag... macros, which expect variables named
// albedo and normal.
#ifndef UNITY_STANDARD_PARTICLES_INCLUDED
#define UNITY_STANDARD_PARTICLES_INCLUDED

#include "UnityPBSLighting.cginc"
#include "xrast/Particles.hlsl"

#if EFFECT_BUMP
#define _DISTORTION_ON 1
#endif

sampler2D _BumpMap, _EmissionMap, _MetallicGlossMap, _CameraDepthTexture, _GrabTexture;
float4 _Color, _ColorAddSubDiff, _SoftParticleFadeParams, _CameraFadeParams;
float3 _EmissionColor;
float _BumpScale, _Metallic, _Glossiness, _DistortionStrengthScaled, _DistortionBlend;
int _DstBlend;

#define SOFT_PARTICLE_NEAR_FADE _SoftParticleFadeParams.x
#define SOFT_PARTICLE_INV_FADE_DISTANCE _SoftParticleFadeParams.y
#define CAMERA_NEAR_FADE _CameraFadeParams.x
#define CAMERA_INV_FADE_DISTANCE _CameraFadeParams.y
#define SampleGrabPassTexture tex2Dproj

struct appdata_particles { XRAST_PARTICLE_ATTRIBUTES };
struct Input { float4 color : COLOR; float2 texcoord; float3 texcoord2AndBlend; float4 projectedPosition, grabPassPosition; };

struct VertexOutput {
    float4 vertex : SV_POSITION, color : COLOR;
    UNITY_FOG_COORDS(0)
    float2 texcoord : TEXCOORD1;
    float3 texcoord2AndBlend : TEXCOORD2;
    float4 projectedPosition : TEXCOORD3, grabPassPosition : TEXCOORD4;
};

float4 readTexture(sampler2D map, Input input) { return XRAST_READ_FRAMES(map, input); }
float4 readTexture(sampler2D map, VertexOutput input) { return XRAST_READ_FRAMES(map, input); }

// ---- The vertex. The macros expect it as v, and its position as clipPosition.

#define vertColor(color)
#define vertFading(output) output.projectedPosition = ComputeScreenPos(clipPosition); COMPUTE_EYEDEPTH(output.projectedPosition.z);
#define vertDistortion(output) output.grabPassPosition = ComputeGrabScreenPos(clipPosition);

void vert(inout appdata_particles v, out Input output)
{
    float4 clipPosition = UnityObjectToClipPos(v.vertex);
    output = (Input)0;
    output.color = v.color;
    vertTexcoord(v, output) vertFading(output) vertDistortion(output)
}

void vertParticleUnlit(appdata_particles v, out VertexOutput output)
{
    float4 clipPosition = UnityObjectToClipPos(v.vertex);
    output = (VertexOutput)0;
    output.vertex = clipPosition;
    output.color = v.color;
    vertTexcoord(v, output) vertFading(output) vertDistortion(output)
    UNITY_TRANSFER_FOG(output, clipPosition);
}

// ---- The steps of a fragment

#include "xrast/ParticleColor.hlsl"
#define RGBtoHSV xrast_ToHsv
#define HSVtoRGB xrast_FromHsv

// How far the particle is from the surface behind it, from 0 to 1.
float xrast_Softness(float4 projected)
{
#if defined(SOFTPARTICLES_ON) && defined(_FADING_ON)
    float gap = LinearEyeDepth(tex2Dproj(_CameraDepthTexture, projected).r) - projected.z;
    return any(_SoftParticleFadeParams.xy > 0) ? saturate((gap - SOFT_PARTICLE_NEAR_FADE) * SOFT_PARTICLE_INV_FADE_DISTANCE) : 1;
#else
    return 1;
#endif
}

float xrast_CameraFade(float4 projected)
{
#ifdef _FADING_ON
    return saturate((projected.z - CAMERA_NEAR_FADE) * CAMERA_INV_FADE_DISTANCE);
#else
    return 1;
#endif
}

float3 xrast_Distort(float4 albedo, float3 normal, float4 grabbed)
{
#if _DISTORTION_ON
    grabbed.xy += normal.xy * (_DistortionStrengthScaled * albedo.a);
    return lerp(tex2Dproj(_GrabTexture, grabbed).rgb, albedo.rgb, saturate(albedo.a - _DistortionBlend));
#else
    return albedo.rgb;
#endif
}

#ifdef _ALPHAPREMULTIPLY_ON
#define ALBEDO_MUL albedo
#else
#define ALBEDO_MUL albedo.a
#endif
#define fragColorMode(input) albedo = xrast_TintParticle(albedo, input.color, _ColorAddSubDiff);
#define fragSoftParticles(input) float softParticlesFade = xrast_Softness(input.projectedPosition); ALBEDO_MUL *= softParticlesFade;
#define fragCameraFading(input) float cameraFade = xrast_CameraFade(input.projectedPosition); ALBEDO_MUL *= cameraFade;
#define fragDistortion(input) albedo.rgb = xrast_Distort(albedo, normal, input.grabPassPosition);

// ---- The whole fragment

struct xrast_Particle { float4 color; float3 normal, emission; };

xrast_Particle xrast_DescribeParticle(Input input)
{
    float4 albedo = _Color * readTexture(_MainTex, input);
    float3 normal = float3(0, 0, 1), emission = 0;
    fragColorMode(input) fragSoftParticles(input) fragCameraFading(input)
#ifdef _NORMALMAP
    normal = normalize(UnpackScaleNormal(readTexture(_BumpMap, input), _BumpScale));
#endif
#ifdef _EMISSION
    emission = _EmissionColor * readTexture(_EmissionMap, input).rgb * (softParticlesFade * cameraFade);
#endif
    fragDistortion(input)
#ifdef _ALPHATEST_ON
    clip(albedo.a + 0.0001 - _Cutoff);
#endif
#ifdef _ALPHAMODULATE_ON
    albedo.rgb = LerpWhiteTo(albedo.rgb, albedo.a);
#endif
#if !defined(_ALPHABLEND_ON) && !defined(_ALPHAPREMULTIPLY_ON) && !defined(_ALPHAOVERLAY_ON)
    albedo.a = 1;
#endif
    xrast_Particle particle = {albedo, normal, emission};
    return particle;
}

void surf(Input input, inout SurfaceOutputStandard surface)
{
    xrast_Particle particle = xrast_DescribeParticle(input);
    surface.Albedo = particle.color.rgb;
    surface.Alpha = particle.color.a;
    surface.Emission = particle.emission;
    surface.Metallic = _Metallic;
    surface.Smoothness = _Glossiness;
#ifdef _NORMALMAP
    surface.Normal = particle.normal;
#endif
#ifdef _METALLICGLOSSMAP
    surface.Metallic = readTexture(_MetallicGlossMap, input).r;
    surface.Smoothness *= readTexture(_MetallicGlossMap, input).a;
#endif
}

// Fog takes a particle toward the colour that its blend would not show.
float4 fragParticleUnlit(VertexOutput input) : SV_Target
{
    Input same = {input.color, input.texcoord, input.texcoord2AndBlend, input.projectedPosition, input.grabPassPosition};
    xrast_Particle particle = xrast_DescribeParticle(same);
    float4 color = particle.color + float4(particle.emission, 0), fog = unity_FogColor;
#if defined(_ALPHAMODULATE_ON)
    fog = 1;
#elif defined(_ALPHABLEND_ON)
    fog *= _DstBlend != 1;
#endif
    UNITY_APPLY_FOG_COLOR(input.fogCoord, color, fog);
    return color;
}

#endif
