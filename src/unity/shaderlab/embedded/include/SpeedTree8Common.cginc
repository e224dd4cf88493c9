// The vertices, surface and lighting of SpeedTree 8's models, at their full detail and in still air.
#ifndef SPEEDTREE8_COMMON_INCLUDED
#define SPEEDTREE8_COMMON_INCLUDED

#include "UnityPBSLighting.cginc"
#include "SpeedTreeWind.cginc"
#include "xrast/SpeedTreeHue.hlsl"

#define GEOM_TYPE_BRANCH 0
#define GEOM_TYPE_FROND 1
#define GEOM_TYPE_LEAF 2
#define GEOM_TYPE_FACINGLEAF 3

sampler2D _MainTex, _BumpMap, _ExtraTex, _SubsurfaceTex;
float4 _Color, _HueVariationColor, _SubsurfaceColor;
float _Glossiness, _Metallic, _BillboardShadowFade, _SubsurfaceIndirect, _WindEnabled, _GlobalWindTime;
int _TwoSided;

// The colour is (occlusion, change of hue, unused, alpha).
struct Input { float2 uv_MainTex : TEXCOORD0; float4 color : COLOR; float facing : VFACE; };

// Turns a leaf that was modelled lying flat to face the camera.
float3 DoLeafFacing(float3 position, float3 anchor)
{
    float3 arm = position - anchor;
    float3x3 axes = transpose((float3x3)unity_ObjectToWorld);
    float3 turned = mul((float3x3)unity_WorldToObject, mul((float3x3)unity_MatrixInvV, float3(arm.x, -arm.z, arm.y)));
    return anchor + length(arm) * normalize(turned * float3(length(axes[0]), length(axes[1]), length(axes[2])));
}

// The fourth UV set ends with the part's kind. The second sort of leaves has kinds that are 2 higher.
void OffsetSpeedTreeVertex(inout appdata_full part, float detailFade)
{
#ifndef EFFECT_BILLBOARD
    int kind = part.texcoord3.w + 0.25;
    if (kind == GEOM_TYPE_FACINGLEAF || kind == GEOM_TYPE_FACINGLEAF + 2) {
        part.vertex.xyz = DoLeafFacing(part.vertex.xyz, float3(part.texcoord1.zw, part.texcoord2.w));
    }
#endif
}

// A far tree is a few crossed cards, each of which fades as it turns away and then collapses.
void xrast_FadeCard(inout appdata_full card)
{
    bool isLevel = card.texcoord.z > 0.5;
    float3 toEye = UnityWorldToObjectDir(_WorldSpaceCameraPos - xrast_TreePosition());
    float alpha = Pow4(max(dot(UNITY_MATRIX_IT_MV[2].xyz, card.normal), dot(toEye, card.normal))) + (isLevel ? 0.38 : 0.18);
    float3 up = cross(card.normal, card.tangent.xyz);
    card.color = float4(1, 1, 1, saturate(alpha));
    card.vertex.xyz *= alpha >= 0.3333;
    card.normal = normalize(isLevel ? card.normal + toEye : cross(up, cross(toEye, up)));
}

void SpeedTreeVert(inout appdata_full part)
{
    OffsetSpeedTreeVertex(part, unity_LODFade.x);
#ifdef EFFECT_BILLBOARD
    xrast_FadeCard(part);
#endif
#ifdef EFFECT_HUE_VARIATION
    part.color.g = saturate(frac(dot(xrast_TreePosition(), 1)) * _HueVariationColor.a);
#endif
}

float3 xrast_TreeNormal(Input input)
{
    float3 normal = float3(0, 0, 1);
#ifdef EFFECT_BUMP
    normal = UnpackNormal(tex2D(_BumpMap, input.uv_MainTex));
#endif
#ifdef EFFECT_BACKSIDE_NORMALS
    normal.z *= input.facing > 0 ? 1 : -1;
#endif
#ifdef EFFECT_BILLBOARD
    normal = normalize(normal * float3(1, 1, 0.5));
#endif
    return normal;
}

// The colour of the light that shines through travels as emission.
void SpeedTreeSurf(Input input, inout SurfaceOutputStandard surface)
{
    float4 color = _Color * tex2D(_MainTex, input.uv_MainTex);
    float3 finish = float3(_Glossiness, _Metallic, 1);
#ifdef EFFECT_HUE_VARIATION
    color.rgb = xrast_VaryHue(color.rgb, _HueVariationColor.rgb, input.color.g);
#endif
#ifdef EFFECT_EXTRA_TEX
    finish = tex2D(_ExtraTex, input.uv_MainTex).rgb;
#endif
#if defined(EFFECT_BUMP) || defined(EFFECT_BACKSIDE_NORMALS) || defined(EFFECT_BILLBOARD)
    surface.Normal = xrast_TreeNormal(input);
#endif
#ifdef EFFECT_SUBSURFACE
    surface.Emission = _SubsurfaceColor.rgb * tex2D(_SubsurfaceTex, input.uv_MainTex).rgb;
#endif
    surface.Albedo = color.rgb;
    surface.Smoothness = finish.r;
    surface.Metallic = finish.g;
    surface.Occlusion = finish.b * input.color.r;
    surface.Alpha = color.a * input.color.a;
    clip(surface.Alpha - 0.3333);
}

float4 LightingSpeedTreeSubsurface(inout SurfaceOutputStandard surface, float3 toEye, UnityGI gi)
{
#ifdef EFFECT_SUBSURFACE
    float through = GGXTerm(saturate(-dot(gi.light.dir, toEye)), 0.7 - surface.Smoothness / 2);
    surface.Emission *= through * gi.light.color + _SubsurfaceIndirect * gi.indirect.diffuse;
#endif
    return LightingStandard(surface, toEye, gi);
}

void LightingSpeedTreeSubsurface_GI(inout SurfaceOutputStandard surface, UnityGIInput input, inout UnityGI gi)
{
#ifdef EFFECT_BILLBOARD
    input.atten = lerp(input.atten, 1, _BillboardShadowFade);
#endif
    LightingStandard_GI(surface, input, gi);
}

#define LightingSpeedTreeSubsurface_Deferred LightingStandard_Deferred

#endif
