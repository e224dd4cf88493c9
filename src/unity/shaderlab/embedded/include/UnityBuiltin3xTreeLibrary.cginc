// The lighting model and vertex functions of the Tree Creator's trees.
#ifndef UNITY_BUILTIN_3X_TREE_LIBRARY_INCLUDED
#define UNITY_BUILTIN_3X_TREE_LIBRARY_INCLUDED

#include "Lighting.cginc"
#include "TerrainEngine.cginc"

float4 _Color;
float3 _TranslucencyColor;
float _TranslucencyViewDependency, _ShadowStrength;

struct LeafSurfaceOutput { float3 Albedo, Normal, Emission; float Translucency, Specular, Gloss, Alpha; };

// Diffuse light that wraps round the leaf, and light that shines through it from behind.
float3 xrast_LeafLight(float3 normal, float3 toLight, float3 toEye, float translucency)
{
    float cosine = dot(normal, toLight);
    float through = lerp(saturate(-cosine), saturate(-dot(toEye, toLight)), _TranslucencyViewDependency);
    return _LightColor0.rgb * (max(0.4 + 0.6 * cosine, 0) + _TranslucencyColor * (through * translucency));
}

float4 LightingTreeLeaf(LeafSurfaceOutput leaf, float3 toLight, float3 toEye, float attenuation)
{
    float highlight = leaf.Gloss * pow(max(dot(leaf.Normal, normalize(toLight + toEye)), 0), 128 * leaf.Specular);
#ifdef USING_DIRECTIONAL_LIGHT
    attenuation = lerp(1, attenuation, _ShadowStrength);
#endif
    float3 color = leaf.Albedo * xrast_LeafLight(leaf.Normal, toLight, toEye, 2 * leaf.Translucency) + highlight;
    return float4(color * attenuation, leaf.Alpha);
}

float3 ShadeTranslucentMainLight(float4 position, float3 normal)
{
    return xrast_LeafLight(normal, normalize(WorldSpaceLightDir(position)), normalize(WorldSpaceViewDir(position)), 1);
}

// The mean of the ambient light on the leaf's front and of that which comes through from its back.
float3 ShadeTranslucentLights(float4 position, float3 normal)
{
    float against = saturate(-dot(normalize(WorldSpaceViewDir(position)), normalize(WorldSpaceLightDir(position))));
    float3 through = _TranslucencyColor * lerp(1, against, _TranslucencyViewDependency);
    return (ShadeSH9(float4(normal, 1)) + ShadeSH9(float4(-normal, 1)) * through) / 2;
}

void TreeVertBark(inout appdata_full part)
{
    float4 scaled = part.vertex * float4(_TreeInstanceScale.xyz, 1);
    part.vertex = Squash(AnimateVertex(scaled, part.normal, float4(part.color.rg, part.texcoord1.xy)));
    part.normal = normalize(part.normal);
    part.tangent.xyz = normalize(part.tangent.xyz);
    part.color.rgb = _Color.rgb * _TreeInstanceColor.rgb;
}

void TreeVertLeaf(inout appdata_full part)
{
    ExpandBillboard(UNITY_MATRIX_IT_MV, part.vertex, part.normal, part.tangent);
    TreeVertBark(part);
}

// Dithers by Bayer's 8 x 8 matrix, whose entry is the bits of x ^ y and of y, interleaved and reversed.
float ScreenDitherToAlpha(float x, float y, float alpha)
{
    int entry = 0;
    for (int bit = 0; bit < 3; bit++) {
        entry = entry << 2 | (((int)x ^ (int)y) >> bit & 1) << 1 | ((int)y >> bit & 1);
    }
    return lerp(alpha * (entry + 11) / 64, 1, alpha);
}

float ComputeAlphaCoverage(float4 screen, float alpha)
{
    float2 pixel = _ScreenParams.xy * screen.xy / (screen.w + 1e-5);
    return ScreenDitherToAlpha(pixel.x, pixel.y, alpha);
}

#endif
