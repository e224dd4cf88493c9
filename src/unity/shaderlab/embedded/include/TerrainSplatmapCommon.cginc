// The surface of a terrain: four layers, mixed by the channels of a control map.
#ifndef TERRAIN_SPLATMAP_COMMON_CGINC_INCLUDED
#define TERRAIN_SPLATMAP_COMMON_CGINC_INCLUDED

#include "Lighting.cginc"

#if defined(_TERRAIN_NORMAL_MAP) && !defined(_NORMALMAP)
#define _NORMALMAP
#elif defined(_NORMALMAP) && !defined(_TERRAIN_NORMAL_MAP)
#define _TERRAIN_NORMAL_MAP
#endif
#ifndef TERRAIN_SURFACE_OUTPUT
#define TERRAIN_SURFACE_OUTPUT SurfaceOutput
#endif

sampler2D _Control, _Splat0, _Splat1, _Splat2, _Splat3, _Normal0, _Normal1, _Normal2, _Normal3, _TerrainHolesTexture;
float4 _Control_ST, _Control_TexelSize, _Splat0_ST, _Splat1_ST, _Splat2_ST, _Splat3_ST, _TerrainPatchInstanceData;
float _NormalScale0, _NormalScale1, _NormalScale2, _NormalScale3;

struct Input {
    float4 tc;
    UNITY_FOG_COORDS(0)
};

void ClipHoles(float2 uv) { clip(tex2D(_TerrainHolesTexture, uv).r - 0.0005); }

void SplatmapVert(inout appdata_full ground, out Input output)
{
    ground.tangent = float4(ground.normal.y, -ground.normal.x, 0, -1);
    output = (Input)0;
    output.tc.xy = ground.texcoord.xy;
    UNITY_TRANSFER_FOG(output, UnityObjectToClipPos(ground.vertex));
}

#ifndef TERRAIN_BASE_PASS

#define XRAST_LAYER_UV(n) TRANSFORM_TEX(input.tc, _Splat##n)
#define XRAST_LAYER_COLOR(n) (tex2D(_Splat##n, XRAST_LAYER_UV(n)) * float4(1, 1, 1, alphas[n]))
#define XRAST_LAYER_NORMAL(n) UnpackNormalWithScale(tex2D(_Normal##n, XRAST_LAYER_UV(n)), _NormalScale##n)
#define XRAST_MIX_LAYERS(layer) (shares.x * layer(0) + shares.y * layer(1) + shares.z * layer(2) + shares.w * layer(3))

// The control map's corner texels lie on the terrain's corners. `total` is what this pass's layers cover.
void SplatmapMix(Input input, float4 alphas, out float4 shares, out float total, out float4 color, inout float3 normal)
{
#ifdef _ALPHATEST_ON
    ClipHoles(input.tc.xy);
#endif
    shares = tex2D(_Control, lerp(0.5 * _Control_TexelSize.xy, 1 - 0.5 * _Control_TexelSize.xy, input.tc.xy));
    total = dot(shares, 1);
#ifdef TERRAIN_SPLAT_ADDPASS
    if (total == 0) {
        discard;
    }
#endif
    shares /= total + 0.001;
    color = XRAST_MIX_LAYERS(XRAST_LAYER_COLOR);
#ifdef _NORMALMAP
    normal = XRAST_MIX_LAYERS(XRAST_LAYER_NORMAL) + float3(0, 0, 1e-5);
#endif
}

void SplatmapMix(Input input, out float4 shares, out float total, out float4 color, inout float3 normal)
{
    SplatmapMix(input, 1, shares, total, color, normal);
}

void SplatmapFinalColor(Input input, TERRAIN_SURFACE_OUTPUT surface, inout float4 color)
{
    color *= surface.Alpha;
#ifdef TERRAIN_SPLAT_ADDPASS
    UNITY_APPLY_FOG_COLOR(input.fogCoord, color, float4(0, 0, 0, 0));
#else
    UNITY_APPLY_FOG(input.fogCoord, color);
#endif
}

void SplatmapFinalGBuffer(Input input, TERRAIN_SURFACE_OUTPUT surface, inout float4 diffuse, inout float4 specular,
                          inout float4 normal, inout float4 emission)
{
    UnityStandardDataApplyWeightToGbuffer(diffuse, specular, normal, surface.Alpha);
    emission *= surface.Alpha;
}

#endif

#endif
