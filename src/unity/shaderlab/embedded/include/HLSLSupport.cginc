// Platform and texture macros. Every CGPROGRAM includes this file.
#ifndef HLSL_SUPPORT_INCLUDED
#define HLSL_SUPPORT_INCLUDED

#include "xrast/Platform.hlsl"

#define UNITY_COMPILER_HLSL 1
#ifndef SHADER_API_D3D11
#define UNITY_COMPILER_HLSLCC 1
#endif
#define UNITY_SEPARATE_TEXTURE_SAMPLER
#define UNITY_SM40_PLUS_PLATFORM 1
#define UNITY_FAST_COHERENT_DYNAMIC_BRANCHING 1
#define UNITY_ALLOWED_MRT_COUNT 8
#define SHADOWS_NATIVE
#define SAMPLER_UNIFORM
#define SHADER_UNIFORM
#define GLOBAL_CBUFFER_START CBUFFER_START
#define GLOBAL_CBUFFER_END CBUFFER_END
#define CBUFFER_START_WITH_BINDING(name, set, binding) CBUFFER_START(name)
#define DECL_WITH_BINDING(type, name, set, binding) type name
#define UNITY_REQUIRE_ADVANCED_BLEND(mode)
#define UNITY_DISPLAY_ORIENTATION_PRETRANSFORM 0
#define UNITY_DISPLAY_ORIENTATION_PRETRANSFORM_0 0
#define UNITY_DISPLAY_ORIENTATION_PRETRANSFORM_90 1
#define UNITY_DISPLAY_ORIENTATION_PRETRANSFORM_180 2
#define UNITY_DISPLAY_ORIENTATION_PRETRANSFORM_270 3
#define UNITY_domain domain
#define UNITY_partitioning partitioning
#define UNITY_outputtopology outputtopology
#define UNITY_patchconstantfunc patchconstantfunc
#define UNITY_outputcontrolpoints outputcontrolpoints
#define WPOS SV_Position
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
#if !defined(DIRLIGHTMAP_COMBINED) && !defined(DIRLIGHTMAP_OFF)
#define DIRLIGHTMAP_OFF 1
#endif

#define sampler1D_half sampler1D
#define sampler1D_float sampler1D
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
#define Texture2DArray_half Texture2DArray
#define Texture2DArray_float Texture2DArray
#define Texture2DMS_half Texture2DMS
#define Texture2DMS_float Texture2DMS
#define Texture3D_half Texture3D
#define Texture3D_float Texture3D
#define TextureCube_half TextureCube
#define TextureCube_float TextureCube
#define texRECTlod tex2Dlod
#define texRECTbias tex2Dbias
#define SampleCubeReflection(map, ray, level) texCUBElod(map, float4(ray, level))

#define UNITY_DECLARE_TEX2D(map) Texture2D map; SamplerState sampler##map
#define UNITY_DECLARE_TEX2D_HALF UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_FLOAT UNITY_DECLARE_TEX2D
#define UNITY_DECLARE_TEX2D_NOSAMPLER(map) Texture2D map
#define UNITY_DECLARE_TEX2D_NOSAMPLER_HALF(map) Texture2D map
#define UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT(map) Texture2D map
#define UNITY_DECLARE_TEX2D_NOSAMPLER_INT(map) Texture2D<int4> map
#define UNITY_DECLARE_TEX2D_NOSAMPLER_UINT(map) Texture2D<uint4> map
#define UNITY_SAMPLE_TEX2D(map, at) map.Sample(sampler##map, at)
#define UNITY_SAMPLE_TEX2D_LOD(map, at, level) map.SampleLevel(sampler##map, at, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(map, like, at) map.Sample(sampler##like, at)
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(map, like, at, level) map.SampleLevel(sampler##like, at, level)

#define UNITY_DECLARE_TEXCUBE(map) TextureCube map; SamplerState sampler##map
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(map) TextureCube map
#define UNITY_ARGS_TEXCUBE(map) TextureCube map, SamplerState sampler##map
#define UNITY_PASS_TEXCUBE(map) map, sampler##map
#define UNITY_PASS_TEXCUBE_SAMPLER(map, like) map, sampler##like
#define UNITY_PASS_TEXCUBE_SAMPLER_LOD(map, like, level) map, sampler##like, level
#define UNITY_ARGS_TEXCUBE_NOSAMPLER(map) TextureCube map
#define UNITY_PASS_TEXCUBE_NOSAMPLER(map) map
#define UNITY_SAMPLE_TEXCUBE UNITY_SAMPLE_TEX2D
#define UNITY_SAMPLE_TEXCUBE_LOD UNITY_SAMPLE_TEX2D_LOD
#define UNITY_SAMPLE_TEXCUBE_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD

// A scene can give an array of cubes only its first one.
#define TextureCubeArray_half TextureCube
#define TextureCubeArray_float TextureCube
#define UNITY_DECLARE_TEXCUBEARRAY UNITY_DECLARE_TEXCUBE
#define UNITY_DECLARE_TEXCUBEARRAY_NOSAMPLER UNITY_DECLARE_TEXCUBE_NOSAMPLER
#define UNITY_ARGS_TEXCUBEARRAY UNITY_ARGS_TEXCUBE
#define UNITY_ARGS_TEXCUBEARRAY_NOSAMPLER UNITY_ARGS_TEXCUBE_NOSAMPLER
#define UNITY_PASS_TEXCUBEARRAY UNITY_PASS_TEXCUBE
#define UNITY_PASS_TEXCUBEARRAY_NOSAMPLER(map) map
#define UNITY_SAMPLE_TEXCUBEARRAY(map, at) map.Sample(sampler##map, (at).xyz)
#define UNITY_SAMPLE_TEXCUBEARRAY_LOD(map, at, level) map.SampleLevel(sampler##map, (at).xyz, level)
#define UNITY_SAMPLE_TEXCUBEARRAY_SAMPLER(map, like, at) map.Sample(sampler##like, (at).xyz)
#define UNITY_SAMPLE_TEXCUBEARRAY_SAMPLER_LOD(map, like, at, level) map.SampleLevel(sampler##like, (at).xyz, level)

#define UNITY_DECLARE_TEX3D(map) Texture3D map; SamplerState sampler##map
#define UNITY_DECLARE_TEX3D_HALF UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX3D_FLOAT UNITY_DECLARE_TEX3D
#define UNITY_DECLARE_TEX3D_NOSAMPLER(map) Texture3D map
#define UNITY_SAMPLE_TEX3D UNITY_SAMPLE_TEX2D
#define UNITY_SAMPLE_TEX3D_LOD UNITY_SAMPLE_TEX2D_LOD
#define UNITY_SAMPLE_TEX3D_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEX3D_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD

#define UNITY_DECLARE_TEX2DARRAY(map) Texture2DArray map; SamplerState sampler##map
#define UNITY_DECLARE_TEX2DARRAY_NOSAMPLER(map) Texture2DArray map
#define UNITY_ARGS_TEX2DARRAY(map) Texture2DArray map, SamplerState sampler##map
#define UNITY_PASS_TEX2DARRAY(map) map, sampler##map
#define UNITY_ARGS_TEX2DARRAY_NOSAMPLER(map) Texture2DArray map
#define UNITY_PASS_TEX2DARRAY_NOSAMPLER(map) map
#define UNITY_DECLARE_TEX2DARRAY_MS(map) Texture2DMSArray<float> map; SamplerState sampler##map
#define UNITY_DECLARE_TEX2DARRAY_MS_NOSAMPLER(map) Texture2DMSArray<float> map
#define UNITY_SAMPLE_TEX2DARRAY UNITY_SAMPLE_TEX2D
#define UNITY_SAMPLE_TEX2DARRAY_LOD UNITY_SAMPLE_TEX2D_LOD
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER UNITY_SAMPLE_TEX2D_SAMPLER
#define UNITY_SAMPLE_TEX2DARRAY_SAMPLER_LOD UNITY_SAMPLE_TEX2D_SAMPLER_LOD

#define UNITY_DECLARE_SCREENSPACE_TEXTURE(map) sampler2D map;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(map, at) tex2D(map, at)
#define UNITY_DECLARE_DEPTH_TEXTURE(map) sampler2D map
#define UNITY_DECLARE_DEPTH_TEXTURE_MS(map) Texture2DMS<float> map
#define SAMPLE_DEPTH_CUBE_TEXTURE(map, ray) (texCUBE(map, ray).r)
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define SAMPLE_RAW_DEPTH_TEXTURE(map, at) tex2D(map, at)
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(map, at) tex2Dproj(map, at)
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(map, at) tex2Dlod(map, at)
#define SAMPLE_DEPTH_TEXTURE(map, at) (tex2D(map, at).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(map, at) (tex2Dproj(map, at).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(map, at) (tex2Dlod(map, at).r)

#define UNITY_DECLARE_SHADOWMAP(map) sampler2D map
#define UNITY_DECLARE_SCREENSPACE_SHADOWMAP(map) sampler2D map
#define UNITY_DECLARE_TEXCUBE_SHADOWMAP(map) samplerCUBE map
#define UNITY_SAMPLE_TEXCUBE_SHADOW(map, at) XRAST_IS_LIT((at).w, texCUBElod(map, float4((at).xyz, 0)).r)
#define UNITY_SAMPLE_SCREEN_SHADOW(map, at) tex2Dproj(map, at).r
#define UNITY_SAMPLE_SHADOW(map, at) XRAST_IS_LIT((at).z, tex2Dlod(map, float4((at).xy, 0, 0)).r)
#define UNITY_SAMPLE_SHADOW_PROJ(map, at) UNITY_SAMPLE_SHADOW(map, (at).xyz / (at).w)

// The inputs of a render pass, which platforms without subpasses read from textures.
#define UNITY_DECLARE_FRAMEBUFFER_INPUT_FLOAT(index) Texture2D _UnityFBInput##index; float4 _UnityFBInput##index##_TexelSize
#define UNITY_DECLARE_FRAMEBUFFER_INPUT_HALF UNITY_DECLARE_FRAMEBUFFER_INPUT_FLOAT
#define UNITY_DECLARE_FRAMEBUFFER_INPUT_INT UNITY_DECLARE_FRAMEBUFFER_INPUT_FLOAT
#define UNITY_DECLARE_FRAMEBUFFER_INPUT_UINT UNITY_DECLARE_FRAMEBUFFER_INPUT_FLOAT
#define UNITY_DECLARE_FRAMEBUFFER_INPUT_FLOAT_MS(index) Texture2DMS<float4> _UnityFBInput##index
#define UNITY_DECLARE_FRAMEBUFFER_INPUT_HALF_MS UNITY_DECLARE_FRAMEBUFFER_INPUT_FLOAT_MS
#define UNITY_DECLARE_FRAMEBUFFER_INPUT_INT_MS UNITY_DECLARE_FRAMEBUFFER_INPUT_FLOAT_MS
#define UNITY_DECLARE_FRAMEBUFFER_INPUT_UINT_MS UNITY_DECLARE_FRAMEBUFFER_INPUT_FLOAT_MS
#define UNITY_READ_FRAMEBUFFER_INPUT(index, pixel) _UnityFBInput##index.Load(int3(pixel.xy, 0))
#define UNITY_READ_FRAMEBUFFER_INPUT_MS(index, which, pixel) _UnityFBInput##index.Load(int2(pixel.xy), which)

#endif
