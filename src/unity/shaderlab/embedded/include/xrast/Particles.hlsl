// What the Standard particle shaders' passes share. A flip-book shows two frames at once: the second one's
// coordinates come with the first's, and its share in the next UV set.
#ifndef XRAST_PARTICLES_INCLUDED
#define XRAST_PARTICLES_INCLUDED

#include "UnityStandardUtils.cginc"
#include "UnityStandardParticleInstancing.cginc"

#if _REQUIRE_UV2
#define _FLIPBOOK_BLENDING 1
#endif

sampler2D _MainTex;
float4 _MainTex_ST;
float _Cutoff;

#define XRAST_PARTICLE_ATTRIBUTES \
    float4 vertex : POSITION; \
    float3 normal : NORMAL; \
    float4 color : COLOR, texcoords : TEXCOORD0; \
    float texcoordBlend : TEXCOORD1; \
    float4 tangent : TANGENT;

#ifdef _FLIPBOOK_BLENDING
#define vertTexcoord(corner, output) \
    output.texcoord = corner.texcoords.xy; \
    output.texcoord2AndBlend = float3(corner.texcoords.zw, corner.texcoordBlend);
#define XRAST_READ_FRAMES(map, input) \
    lerp(tex2D(map, input.texcoord), tex2D(map, input.texcoord2AndBlend.xy), input.texcoord2AndBlend.z)
#else
#define vertTexcoord(corner, output) output.texcoord = TRANSFORM_TEX(corner.texcoords, _MainTex);
#define XRAST_READ_FRAMES(map, input) tex2D(map, input.texcoord)
#endif

#endif
