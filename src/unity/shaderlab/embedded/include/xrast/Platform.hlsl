// The platform that both pipelines see: a desktop, with OpenGL or Direct3D 11.
#ifndef XRAST_PLATFORM_INCLUDED
#define XRAST_PLATFORM_INCLUDED

// Under Direct3D clip z runs from w down to 0, and the projection negates y so that textures come out upright.
// The built-in files test XRAST_DIRECT3D, which holds even when the shader's own text is compiled as for OpenGL.
#ifdef XRAST_DIRECT3D
#define UNITY_NEAR_CLIP_VALUE (1.0)
#define XRAST_FAR_CLIP_VALUE (0.0)
#define XRAST_PROJECTED_UP(clip) float2((clip).x, (clip).y * _ProjectionParams.x)
#define XRAST_TEXTURE_UP(clip) float2((clip).x, -(clip).y)
#define XRAST_UV_FROM_CORNER(uv) float2((uv).x, 1 - (uv).y)
#define XRAST_IS_LIT(depth, stored) (float)(max(depth, 0) >= (stored))
#define XRAST_DEPTH_FROM_CLIP(depth) max((1 - (depth) / _ProjectionParams.y) * _ProjectionParams.z, 0)
#else
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define XRAST_FAR_CLIP_VALUE (1.0)
#define XRAST_PROJECTED_UP(clip) (clip).xy
#define XRAST_TEXTURE_UP(clip) (clip).xy
#define XRAST_UV_FROM_CORNER(uv) (uv).xy
#define XRAST_IS_LIT(depth, stored) (float)(min(depth, 1) <= (stored))
#endif

#define UNITY_BRANCH [branch]
#define UNITY_FLATTEN [flatten]
#define UNITY_UNROLL [unroll]
#define UNITY_UNROLLX(count) [unroll(count)]
#define UNITY_LOOP [loop]
#define UNITY_FASTOPT
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };

// A stand-in for one of Unity's shaders has a note of its own, and no line of the user's to put these at.
#ifdef XRAST_STOCK
#define XRAST_NOTE(id, text)
#else
#define XRAST_NOTE __note
#endif

#endif
