// The platform that both pipelines see: desktop OpenGL, without shadow maps.
#ifndef XRAST_PLATFORM_INCLUDED
#define XRAST_PLATFORM_INCLUDED

#define UNITY_NEAR_CLIP_VALUE (-1.0)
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

// The share of a light that no shadow takes away.
float xrast_Unshadowed()
{
    XRAST_NOTE("stand-in-shadows", "no shadows are drawn: shadow attenuation is always 1");
    return 1;
}

#endif
