// The scriptable pipelines' macros for declaring and reading textures.
#ifndef XRAST_TEXTURE_OBJECTS_INCLUDED
#define XRAST_TEXTURE_OBJECTS_INCLUDED

#define SAMPLER(name) SamplerState name
#define SAMPLER_CMP(name) SamplerState name
#define TEXTURE2D(name) Texture2D name
#define TEXTURE2D_ARRAY(name) Texture2DArray name
#define TEXTURE3D(name) Texture3D name
#define TEXTURECUBE(name) TextureCube name
#define TEXTURE2D_HALF TEXTURE2D
#define TEXTURE2D_FLOAT TEXTURE2D
#define TEXTURE2D_SHADOW TEXTURE2D
#define TEXTURE2D_ARRAY_HALF TEXTURE2D_ARRAY
#define TEXTURE2D_ARRAY_FLOAT TEXTURE2D_ARRAY
#define TEXTURE3D_HALF TEXTURE3D
#define TEXTURE3D_FLOAT TEXTURE3D
#define TEXTURECUBE_HALF TEXTURECUBE
#define TEXTURECUBE_FLOAT TEXTURECUBE

#define TEXTURE2D_PARAM(map, how) Texture2D map, SamplerState how
#define TEXTURE2D_ARRAY_PARAM(map, how) Texture2DArray map, SamplerState how
#define TEXTURE3D_PARAM(map, how) Texture3D map, SamplerState how
#define TEXTURECUBE_PARAM(map, how) TextureCube map, SamplerState how
#define TEXTURE2D_SHADOW_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_ARGS(map, how) map, how
#define TEXTURE2D_ARRAY_ARGS TEXTURE2D_ARGS
#define TEXTURE2D_SHADOW_ARGS TEXTURE2D_ARGS
#define TEXTURE3D_ARGS TEXTURE2D_ARGS
#define TEXTURECUBE_ARGS TEXTURE2D_ARGS

#define SAMPLE_TEXTURE2D(map, how, at) map.Sample(how, at)
#define SAMPLE_TEXTURE2D_LOD(map, how, at, level) map.SampleLevel(how, at, level)
#define SAMPLE_TEXTURE2D_BIAS(map, how, at, bias) map.SampleBias(how, at, bias)
#define SAMPLE_TEXTURE2D_GRAD(map, how, at, alongX, alongY) map.SampleGrad(how, at, alongX, alongY)
#define SAMPLE_TEXTURE2D_ARRAY(map, how, at, layer) map.Sample(how, float3(at, layer))
#define SAMPLE_TEXTURE2D_ARRAY_LOD(map, how, at, layer, level) map.SampleLevel(how, float3(at, layer), level)
#define SAMPLE_TEXTURE2D_ARRAY_BIAS(map, how, at, layer, bias) map.SampleBias(how, float3(at, layer), bias)
#define SAMPLE_TEXTURE3D SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE3D_LOD SAMPLE_TEXTURE2D_LOD
#define SAMPLE_TEXTURECUBE SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURECUBE_LOD SAMPLE_TEXTURE2D_LOD
#define SAMPLE_TEXTURECUBE_BIAS SAMPLE_TEXTURE2D_BIAS
#define SAMPLE_TEXTURE2D_ARRAY_GRAD(map, how, at, layer, alongX, alongY) map.SampleGrad(how, float3(at, layer), alongX, alongY)
#define PLATFORM_SAMPLE_TEXTURE2D SAMPLE_TEXTURE2D
#define PLATFORM_SAMPLE_TEXTURE2D_LOD SAMPLE_TEXTURE2D_LOD
#define PLATFORM_SAMPLE_TEXTURE2D_BIAS SAMPLE_TEXTURE2D_BIAS
#define PLATFORM_SAMPLE_TEXTURE2D_GRAD SAMPLE_TEXTURE2D_GRAD
#define PLATFORM_SAMPLE_TEXTURE2D_ARRAY SAMPLE_TEXTURE2D_ARRAY
#define PLATFORM_SAMPLE_TEXTURE2D_ARRAY_LOD SAMPLE_TEXTURE2D_ARRAY_LOD
#define PLATFORM_SAMPLE_TEXTURE2D_ARRAY_BIAS SAMPLE_TEXTURE2D_ARRAY_BIAS
#define PLATFORM_SAMPLE_TEXTURE2D_ARRAY_GRAD SAMPLE_TEXTURE2D_ARRAY_GRAD
#define PLATFORM_SAMPLE_TEXTURE3D SAMPLE_TEXTURE3D
#define PLATFORM_SAMPLE_TEXTURE3D_LOD SAMPLE_TEXTURE3D_LOD
#define PLATFORM_SAMPLE_TEXTURECUBE SAMPLE_TEXTURECUBE
#define PLATFORM_SAMPLE_TEXTURECUBE_LOD SAMPLE_TEXTURECUBE_LOD
#define PLATFORM_SAMPLE_TEXTURECUBE_BIAS SAMPLE_TEXTURECUBE_BIAS
#define CALCULATE_TEXTURE2D_LOD(map, how, at) map.CalculateLevelOfDetail(how, at)
#define ASSIGN_SAMPLER(name, how) name = how
#define SAMPLE_TEXTURE2D_SHADOW(map, how, at) XRAST_IS_LIT((at).z, map.SampleLevel(how, (at).xy, 0).r)
#define SAMPLE_DEPTH_TEXTURE(map, how, at) map.Sample(how, at).r
#define SAMPLE_DEPTH_TEXTURE_LOD(map, how, at, level) map.SampleLevel(how, at, level).r
#define GATHER_TEXTURE2D(map, how, at) map.Gather(how, at)
#define GATHER_RED_TEXTURE2D GATHER_TEXTURE2D
#define GATHER_GREEN_TEXTURE2D(map, how, at) map.GatherGreen(how, at)
#define GATHER_BLUE_TEXTURE2D(map, how, at) map.GatherBlue(how, at)
#define GATHER_ALPHA_TEXTURE2D(map, how, at) map.GatherAlpha(how, at)
#define GATHER_TEXTURE2D_ARRAY(map, how, at, layer) map.Gather(how, float3(at, layer))
#define LOAD_TEXTURE2D_ARRAY_LOD(map, texel, layer, level) map.Load(int4(texel, layer, level))
#define LOAD_TEXTURE3D_LOD(map, texel, level) map.Load(int4(texel, level))
#define LOAD_TEXTURE2D_MSAA(map, texel, which) map.Load(texel, which)
#define LOAD_TEXTURE2D(map, texel) map.Load(int3(texel, 0))
#define LOAD_TEXTURE2D_LOD(map, texel, level) map.Load(int3(texel, level))
#define LOAD_TEXTURE2D_ARRAY(map, texel, layer) map.Load(int4(texel, layer, 0))
#define LOAD_TEXTURE3D(map, texel) map.Load(int4(texel, 0))

// A scene can give an array of cubes only its first one.
#define TEXTURECUBE_ARRAY TEXTURECUBE
#define TEXTURECUBE_ARRAY_HALF TEXTURECUBE
#define TEXTURECUBE_ARRAY_FLOAT TEXTURECUBE
#define TEXTURECUBE_ARRAY_PARAM TEXTURECUBE_PARAM
#define TEXTURECUBE_ARRAY_ARGS TEXTURECUBE_ARGS
#define SAMPLE_TEXTURECUBE_ARRAY(map, how, at, layer) map.Sample(how, at)
#define SAMPLE_TEXTURECUBE_ARRAY_LOD(map, how, at, layer, level) map.SampleLevel(how, at, level)

// With one eye, a screen texture is a plain 2D one.
#define TEXTURE2D_X TEXTURE2D
#define TEXTURE2D_X_HALF TEXTURE2D
#define TEXTURE2D_X_FLOAT TEXTURE2D
#define TEXTURE2D_X_PARAM TEXTURE2D_PARAM
#define TEXTURE2D_X_ARGS TEXTURE2D_ARGS
#define SAMPLE_TEXTURE2D_X SAMPLE_TEXTURE2D
#define SAMPLE_TEXTURE2D_X_LOD SAMPLE_TEXTURE2D_LOD
#define GATHER_TEXTURE2D_X GATHER_TEXTURE2D
#define GATHER_RED_TEXTURE2D_X GATHER_RED_TEXTURE2D
#define GATHER_GREEN_TEXTURE2D_X GATHER_GREEN_TEXTURE2D
#define GATHER_BLUE_TEXTURE2D_X GATHER_BLUE_TEXTURE2D
#define SCREENSPACE_TEXTURE TEXTURE2D
#define SLICE_ARRAY_INDEX 0
#define LOAD_TEXTURE2D_X LOAD_TEXTURE2D
#define LOAD_TEXTURE2D_X_LOD LOAD_TEXTURE2D_LOD

#endif
