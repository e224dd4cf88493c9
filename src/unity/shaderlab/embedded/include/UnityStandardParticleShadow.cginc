// The Standard particle shaders' ShadowCaster pass. A blended particle counts where it is at least half opaque.
#ifndef UNITY_STANDARD_PARTICLE_SHADOW_INCLUDED
#define UNITY_STANDARD_PARTICLE_SHADOW_INCLUDED

#include "xrast/Particles.hlsl"

#define UNITY_STANDARD_USE_SHADOW_OUTPUT_STRUCT 1
#if defined(_ALPHATEST_ON) || defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
#define UNITY_STANDARD_USE_SHADOW_UVS 1
#endif

float _Metallic;

struct VertexInput { XRAST_PARTICLE_ATTRIBUTES };
struct VertexOutputShadowCaster { float2 texcoord : TEXCOORD1; float3 texcoord2AndBlend : TEXCOORD2; float4 color : TEXCOORD3; };

float MetallicSetup_ShadowGetOneMinusReflectivity(float2 uv) { return OneMinusReflectivityFromMetallic(_Metallic); }

void vertParticleShadowCaster(VertexInput v, out VertexOutputShadowCaster output, out float4 position : SV_POSITION)
{
    output = (VertexOutputShadowCaster)0;
    output.color = v.color;
    vertTexcoord(v, output)
    TRANSFER_SHADOW_CASTER_NOPOS(output, position)
}

float4 fragParticleShadowCaster(VertexOutputShadowCaster input) : SV_Target
{
    float alpha = input.color.a * XRAST_READ_FRAMES(_MainTex, input).a;
#if defined(_ALPHATEST_ON)
    clip(alpha - _Cutoff);
#elif defined(UNITY_STANDARD_USE_SHADOW_UVS)
    clip(alpha - 0.5);
#endif
    return 0;
}

#endif
