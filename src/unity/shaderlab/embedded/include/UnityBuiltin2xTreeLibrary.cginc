// The vertex stages of the Soft Occlusion trees, whose tangents hold how much light each direction lets in.
#ifndef XRAST_SOFT_OCCLUSION_TREES_INCLUDED
#define XRAST_SOFT_OCCLUSION_TREES_INCLUDED

#include "TerrainEngine.cginc"

float4 _Color;
float _Occlusion, _AO, _BaseLight, _HalfOverCutoff;
float3 _TerrainTreeLightDirections[4];
float4 _TerrainTreeLightColors[4];

struct v2f {
    float4 pos : SV_POSITION, uv : TEXCOORD0, color : TEXCOORD1;
    UNITY_FOG_COORDS(2)
};

// Returns the light's colour as it arrives, and gives the direction toward it in the world.
float3 xrast_TreeLight(int index, float4 position, out float3 toLight)
{
#ifdef USE_CUSTOM_LIGHT_DIR
    toLight = _TerrainTreeLightDirections[index];
    return _TerrainTreeLightColors[index].rgb;
#else
    float3 ray = unity_LightPosition[index].xyz - UnityObjectToViewPos(position) * unity_LightPosition[index].w;
    float square = max(dot(ray, ray), 1e-6);
    toLight = mul((float3x3)unity_MatrixInvV, ray * rsqrt(square));
    return unity_LightColor[index].rgb / (1 + square * unity_LightAtten[index].z);
#endif
}

v2f xrast_LightTree(appdata_tree vertex, bool isLeaf)
{
    TerrainAnimateTree(vertex.vertex, vertex.color.a);
    float3 total = UNITY_LIGHTMODEL_AMBIENT.rgb;
    for (int i = 0; i < 4; i++) {
        float3 toLight;
        float3 light = xrast_TreeLight(i, vertex.vertex, toLight);
        total += light * (isLeaf ? _BaseLight + max(dot(vertex.tangent, float4(toLight * _Occlusion, _AO)), 0)
                                 : (_BaseLight + _AO * vertex.tangent.w) * max(dot(vertex.normal, toLight), 0));
    }
    v2f output = (v2f)0;
    output.pos = UnityObjectToClipPos(vertex.vertex);
    output.uv = vertex.texcoord;
    output.color = float4(total, 1) * _Color * _TreeInstanceColor;
    UNITY_TRANSFER_FOG(output, output.pos);
    return output;
}

v2f leaves(appdata_tree vertex)
{
    v2f output = xrast_LightTree(vertex, true);
    output.color.a = _HalfOverCutoff / 2;
    return output;
}

v2f bark(appdata_tree vertex)
{
    v2f output = xrast_LightTree(vertex, false);
#ifdef WRITE_ALPHA_1
    output.color.a = 1;
#endif
    return output;
}

#endif
