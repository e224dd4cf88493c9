// What generated shaders call to read the scene.
#ifndef UNITY_GRAPHFUNCTIONS_LW_INCLUDED
#define UNITY_GRAPHFUNCTIONS_LW_INCLUDED

#include "Lighting.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Texture.hlsl"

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
#define SHADERGRAPH_REFLECTION_PROBE(toEye, normal, level) xrast_Surroundings(reflect(-(toEye), normal), saturate((level) / 6.0))
#define SHADERGRAPH_MAIN_LIGHT_DIRECTION() (-_MainLightPosition.xyz)
#define SHADERGRAPH_FOG(local, color, density) color = unity_FogColor, density = 0
#define SHADERGRAPH_AMBIENT_SKY unity_AmbientSky
#define SHADERGRAPH_AMBIENT_EQUATOR unity_AmbientEquator
#define SHADERGRAPH_AMBIENT_GROUND unity_AmbientGround
#define SHADERGRAPH_OBJECT_POSITION unity_ObjectToWorld._m03_m13_m23

float4 ComputeScreenPos(float4 clip, float flip) { return float4(0.5 * (clip.xy * float2(1, flip) + clip.w), clip.zw); }

// A key's last number is its place along the gradient.
struct Gradient { int type, colorsLength, alphasLength; float4 colors[8]; float2 alphas[8]; };

Gradient NewGradient(int type, int colorCount, int alphaCount,
                     float4 c0, float4 c1, float4 c2, float4 c3, float4 c4, float4 c5, float4 c6, float4 c7,
                     float2 a0, float2 a1, float2 a2, float2 a3, float2 a4, float2 a5, float2 a6, float2 a7)
{
    Gradient keys = {type, colorCount, alphaCount, c0, c1, c2, c3, c4, c5, c6, c7, a0, a1, a2, a3, a4, a5, a6, a7};
    return keys;
}

#ifdef UNITY_COLORSPACE_GAMMA
bool IsGammaSpace() { return true; }
#else
bool IsGammaSpace() { return false; }
#endif

#endif
