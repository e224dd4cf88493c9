// What generated shaders call to read the scene.
#ifndef UNITY_GRAPHFUNCTIONS_LW_INCLUDED
#define UNITY_GRAPHFUNCTIONS_LW_INCLUDED

#include "Lighting.hlsl"

#ifdef REQUIRE_DEPTH_TEXTURE
#include "DeclareDepthTexture.hlsl"
#define SHADERGRAPH_SAMPLE_SCENE_DEPTH(uv) SampleSceneDepth(uv)
#else
#define SHADERGRAPH_SAMPLE_SCENE_DEPTH(uv) 0.0
#endif

#ifdef REQUIRE_OPAQUE_TEXTURE
#include "DeclareOpaqueTexture.hlsl"
#define SHADERGRAPH_SAMPLE_SCENE_COLOR(uv) SampleSceneColor(uv)
#else
#define SHADERGRAPH_SAMPLE_SCENE_COLOR(uv) float3(0, 0, 0)
#endif

#define SHADERGRAPH_BAKED_GI(...) SampleSH(0)
#define SHADERGRAPH_REFLECTION_PROBE(toEye, normal, level) xrast_Surroundings()
#define SHADERGRAPH_MAIN_LIGHT_DIRECTION() (-_MainLightPosition.xyz)
#define SHADERGRAPH_AMBIENT_SKY unity_AmbientSky
#define SHADERGRAPH_AMBIENT_EQUATOR unity_AmbientSky
#define SHADERGRAPH_AMBIENT_GROUND unity_AmbientSky
#define SHADERGRAPH_OBJECT_POSITION unity_ObjectToWorld._m03_m13_m23

#ifdef UNITY_COLORSPACE_GAMMA
bool IsGammaSpace() { return true; }
#else
bool IsGammaSpace() { return false; }
#endif

#endif
