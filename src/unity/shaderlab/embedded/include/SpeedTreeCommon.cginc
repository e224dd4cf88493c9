// The surface of SpeedTree 7's models.
#ifndef SPEEDTREE_COMMON_INCLUDED
#define SPEEDTREE_COMMON_INCLUDED

#define SPEEDTREE_Y_UP
#ifdef GEOM_TYPE_BRANCH_DETAIL
#define GEOM_TYPE_BRANCH
#define Detail interpolator2
#endif
#if defined(GEOM_TYPE_FROND) || defined(GEOM_TYPE_LEAF) || defined(GEOM_TYPE_FACING_LEAF)
#define SPEEDTREE_ALPHATEST
#endif

#include "UnityCG.cginc"
#include "SpeedTreeVertex.cginc"
#include "xrast/SpeedTreeHue.hlsl"

sampler2D _MainTex, _DetailTex, _BumpMap;
float4 _Color, _HueVariation;
float _Cutoff;

struct Input { float4 color; float3 interpolator1, interpolator2; };
#define mainTexUV interpolator1.xy
#define HueVariationAmount interpolator1.z

#ifdef EFFECT_BUMP
#define SPEEDTREE_DATA_NORMAL float3 Normal;
#define SPEEDTREE_COPY_NORMAL(copy, source) copy.Normal = source.Normal;
#else
#define SPEEDTREE_DATA_NORMAL
#define SPEEDTREE_COPY_NORMAL(copy, source)
#endif
#define SPEEDTREE_COPY_FRAG(copy, source) copy.Albedo = source.Albedo; copy.Alpha = source.Alpha; SPEEDTREE_COPY_NORMAL(copy, source)

struct SpeedTreeFragOut { float3 Albedo; float Alpha; SPEEDTREE_DATA_NORMAL };

// A vertex's red is its occlusion. The detail map's weight is in z, or at 2 and above in the map's own alpha.
void SpeedTreeVert(inout SpeedTreeVB part, out Input output)
{
    float chance = frac(dot(xrast_TreePosition(), 1)) + frac(part.vertex.x + part.normal.y + part.normal.x) / 2 - 0.3;
    output.color = _Color * float4(part.color.rrr, 1);
    output.interpolator1 = float3(part.texcoord.xy, saturate(chance * _HueVariation.a));
    output.interpolator2 = float3(part.texcoord2.xy, part.color.a == 0 ? part.texcoord2.z : 2.5);
    OffsetSpeedTreeVertex(part, unity_LODFade.x);
}

void SpeedTreeFrag(Input input, out SpeedTreeFragOut surface)
{
    float4 color = tex2D(_MainTex, input.mainTexUV);
    float3 normal = UnpackNormal(tex2D(_BumpMap, input.mainTexUV));
    surface.Alpha = color.a * _Color.a;
#ifdef SPEEDTREE_ALPHATEST
    clip(surface.Alpha - _Cutoff);
#endif
#ifdef GEOM_TYPE_BRANCH_DETAIL
    float4 detail = tex2D(_DetailTex, input.Detail.xy);
    float weight = input.Detail.z < 2 ? saturate(input.Detail.z) : detail.a;
    color = lerp(color, detail, weight);
    normal = lerp(normal, UnpackNormal(tex2D(_BumpMap, input.Detail.xy)), weight);
#endif
#ifdef EFFECT_HUE_VARIATION
    color.rgb = xrast_VaryHue(color.rgb, _HueVariation.rgb, input.HueVariationAmount);
#endif
#ifdef EFFECT_BUMP
    surface.Normal = normal;
#endif
    surface.Albedo = color.rgb * input.color.rgb;
}

#endif
