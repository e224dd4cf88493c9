// The lightmapper's pass. It is never drawn, but forward passes share files with it.
#ifndef UNITY_META_PASS_INCLUDED
#define UNITY_META_PASS_INCLUDED

#include "UnityCG.cginc"

#define EDITORVIZ_PBR_VALIDATION_ALBEDO 0
#define EDITORVIZ_PBR_VALIDATION_METALSPECULAR 1
#define EDITORVIZ_TEXTURE 2
#define EDITORVIZ_SHOWLIGHTMASK 3
#define PBR_VALIDATION_ALBEDO EDITORVIZ_PBR_VALIDATION_ALBEDO
#define PBR_VALIDATION_METALSPECULAR EDITORVIZ_PBR_VALIDATION_METALSPECULAR

bool4 unity_MetaVertexControl, unity_MetaFragmentControl;
int unity_VisualizationMode;
float unity_OneOverOutputBoost, unity_MaxOutputValue, unity_UseLinearSpace;

struct UnityMetaInput { float3 Albedo, Emission, SpecularColor; };

float4 UnityMetaVertexPosition(float4 local, float2 uv1, float2 uv2, float4 lightmapTiling, float4 dynamicTiling)
{
    return float4((uv1 * lightmapTiling.xy + lightmapTiling.zw) * 2 - 1, 0, 1);
}

float2 UnityMetaVizUV(int set, float2 uv0, float2 uv1, float2 uv2, float4 tiling)
{
    return (set == 0 ? uv0 : set == 1 ? uv1 : uv2) * tiling.xy + tiling.zw;
}

float4 UnityMetaFragment(UnityMetaInput surface) { return float4(surface.Albedo, 1); }

#endif
