// Platform and texture macros. Every CGPROGRAM includes this file.
#ifndef HLSL_SUPPORT_INCLUDED
#define HLSL_SUPPORT_INCLUDED

#include "xrast/Platform.hlsl"

#define UNITY_COMPILER_HLSL 1
#define UNITY_COMPILER_HLSLCC 1
#define UNITY_ATTEN_CHANNEL r
#define UNITY_ALPHA_CHANNEL a
#define UNITY_SAMPLE_1CHANNEL(map, at) tex2D(map, at).a
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_PROJ_COORD(coordinate) coordinate
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;

// Shaders from before Unity 5.5 test for these instead of for the absence of their opposites.
#if !defined(LIGHTMAP_ON) && !defined(LIGHTMAP_OFF)
#define LIGHTMAP_OFF 1
#endif
#if !defined(DYNAMICLIGHTMAP_ON) && !defined(DYNAMICLIGHTMAP_OFF)
#define DYNAMICLIGHTMAP_OFF 1
#endif

#define sampler2D_half sampler2D
#define sampler2D_float sampler2D
#define sampler3D_half sampler3D
#define sampler3D_float sampler3D
#define samplerCUBE_half samplerCUBE
#define samplerCUBE_float samplerCUBE
#define samplerRECT sampler2D
#define texRECT tex2D
#define texRECTproj tex2Dproj
#define Texture2D_half Texture2D
#define Texture2D_float Texture2D

#define UNITY_DECLARE_TEX2D(map) Texture2D map; SamplerState sampler##map
#define UNITY_DECLARE_TEX2D_HALF UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_FLOAT UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_NOSAMPLER(map) Texture2D map
#define UNITY_DECLARE_TEX2D_NOSAMPLER_HALF(map) Texture2D map
#define UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT(map) Texture2D map
#define UNITY_SAMPLE_TEX2D(map, at) map.Sample(sampler##map, at)
#define UNITY_SAMPLE_TEX2D_LOD(map, at, level) map.SampleLevel(sampler##map, at, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(map, like, at) map.Sample(sampler##like, at)
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(map, like, at, level) map.SampleLevel(sampler##like, at, level)

#define UNITY_DECLARE_TEXCUBE(map) TextureCube map; SamplerState sampler##map
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(map) TextureCube map
#define UNITY_ARGS_TEXCUBE(map) TextureCube map, SamplerState sampler##map
#define UNITY_PASS_TEXCUBE(map) map, sampler##map
#define UNITY_PASS_TEXCUBE_SAMPLER(map, like) map, sampler##like
#define UNITY_SAMPLE_TEXCUBE UNITY_SAMPLE_TEX2D
#define UNITY_SAMPLE_TEXCUBE_LOD UNITY_SAMPLE_TEX2D_LOD
#define UNITY_SAMPLE_TEXCUBE_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD

#define UNITY_DECLARE_TEX3D(map) Texture3D map; SamplerState sampler##map
#define UNITY_DECLARE_TEX3D_HALF UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX3D_FLOAT UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX3D_NOSAMPLER(map) Texture3D map
#define UNITY_SAMPLE_TEX3D UNITY_SAMPLE_TEX2D
#define UNITY_SAMPLE_TEX3D_LOD UNITY_SAMPLE_TEX2D_LOD
#define UNITY_SAMPLE_TEX3D_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER

#define UNITY_DECLARE_TEX2DARRAY(map) Texture2DArray map; SamplerState sampler##map
#define UNITY_DECLARE_TEX2DARRAY_NOSAMPLER(map) Texture2DArray map
#define UNITY_ARGS_TEX2DARRAY(map) Texture2DArray map, SamplerState sampler##map
#define UNITY_PASS_TEX2DARRAY(map) map, sampler##map
#define UNITY_SAMPLE_TEX2DARRAY UNITY_SAMPLE_TEX2D
#define UNITY_SAMPLE_TEX2DARRAY_LOD UNITY_SAMPLE_TEX2D_LOD
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD

#define UNITY_DECLARE_SCREENSPACE_TEXTURE(map) sampler2D map;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(map, at) tex2D(map, at)
#define UNITY_DECLARE_DEPTH_TEXTURE(map) sampler2D map
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define SAMPLE_RAW_DEPTH_TEXTURE(map, at) tex2D(map, at)
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(map, at) tex2Dproj(map, at)
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(map, at) tex2Dlod(map, at)
#define SAMPLE_DEPTH_TEXTURE(map, at) (tex2D(map, at).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(map, at) (tex2Dproj(map, at).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(map, at) (tex2Dlod(map, at).r)

#define UNITY_DECLARE_SHADOWMAP(map) sampler2D map
#define UNITY_DECLARE_SCREENSPACE_SHADOWMAP(map) sampler2D map
#define UNITY_SAMPLE_SCREEN_SHADOW(map, at) xrast_Unshadowed()
#define UNITY_SAMPLE_SHADOW(map, at) xrast_Unshadowed()
#define UNITY_SAMPLE_SHADOW_PROJ(map, at) xrast_Unshadowed()

#endif
