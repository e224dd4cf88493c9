// Text from a distance field, whose edges are a pixel wide by the screen's derivatives. Colours are premultiplied.
#ifndef XRAST_TEXT_STAGES_INCLUDED
#define XRAST_TEXT_STAGES_INCLUDED

#include "UnityCG.cginc"
#include "TextCoreProperties.cginc"

sampler2D _GUIClipTexture;
float4x4 unity_GUIClipTextureMatrix;
float4 _MainTex_TexelSize;

// texcoord0.w is zero or less in bold text.
struct vertex_t {
    float4 position : POSITION;
    float3 normal : NORMAL;
    float4 color : COLOR, texcoord0 : TEXCOORD0;
    float2 texcoord1 : TEXCOORD1;
};

// param: (the field's value at the edge, its slope in UV, half the outline's width)
struct pixel_t {
    float4 position : SV_POSITION, faceColor : COLOR, outlineColor : COLOR1;
    float2 texcoord0 : TEXCOORD0;
    float4 param : TEXCOORD1;
    float2 clipUV : TEXCOORD2;
    float4 texcoord2 : TEXCOORD3, underlayColor : COLOR2;
};

#if defined(UNDERLAY_ON) || defined(UNDERLAY_INNER)
#define XRAST_HAS_UNDERLAY true
#else
#define XRAST_HAS_UNDERLAY false
#endif

float4 SRGBToLinear(float4 c) { return float4(c.rgb < 0.04045 ? c.rgb / 12.92 : pow((c.rgb + 0.055) / 1.055, 2.4), c.a); }
float4 xrast_Premultiplied(float4 color) { return float4(color.rgb, 1) * color.a; }

// With a shadow, the letter's alpha waits until the two are put together.
pixel_t VertShader(vertex_t corner)
{
    float weight = _FaceDilate + (corner.texcoord0.w <= 0 ? _WeightBold : _WeightNormal) / 4;
    float2 shift = float2(_UnderlayOffsetX, _UnderlayOffsetY) * (_ScaleRatioC * _GradientScale) / _MainTex_TexelSize.zw;
    float4 tint = float4(corner.color.rgb, XRAST_HAS_UNDERLAY ? 1 : corner.color.a);
#if defined(FORCE_LINEAR) && !defined(UNITY_COLORSPACE_GAMMA)
    tint = SRGBToLinear(tint);
#endif
    pixel_t output = {
        UnityObjectToClipPos(corner.position.xyz + float3(_VertexOffsetX, _VertexOffsetY, 0)),
        xrast_Premultiplied(tint * _FaceColor),
        xrast_Premultiplied(_OutlineColor) * tint.a,
        corner.texcoord0.xy,
        float4((1 - weight * _ScaleRatioA) / 2, 1.3333 * _GradientScale * (1 + _Sharpness) / _MainTex_TexelSize.z, _OutlineWidth * _ScaleRatioA / 2, 0),
        mul(unity_GUIClipTextureMatrix, float4(UnityObjectToViewPos(corner.position).xy, 0, 1)).xy,
        float4(corner.texcoord0.xy - shift, corner.color.a, 0),
        xrast_Premultiplied(_UnderlayColor),
    };
    return output;
}

// The share of a pixel inside an edge that is `depth` away in the field.
float xrast_Inside(float depth, float slope, float softness) { return saturate(0.5 + depth * slope / (1 + softness * slope)); }

float4 PixShader(pixel_t input) : SV_Target
{
    float slope = input.param.y * rsqrt(abs(determinant(float2x2(ddx(input.texcoord0), ddy(input.texcoord0)))));
    float depth = tex2D(_MainTex, input.texcoord0).a - input.param.x, soft = _OutlineSoftness * _ScaleRatioA;
#ifdef OUTLINE_ON
    float4 rim = lerp(input.faceColor, input.outlineColor, sqrt(min(2 * input.param.z * slope / (1 + soft * slope), 1)));
    float4 color = lerp(rim, input.faceColor, xrast_Inside(depth - input.param.z, slope, soft)) * xrast_Inside(depth + input.param.z, slope, soft);
#else
    float4 color = input.faceColor * xrast_Inside(depth, slope, soft);
#endif
    if (XRAST_HAS_UNDERLAY) {
        float shadowDepth = tex2D(_MainTex, input.texcoord2.xy).a - input.param.x + _UnderlayDilate * _ScaleRatioC / 2;
        float shadow = xrast_Inside(shadowDepth, slope, _UnderlaySoftness * _ScaleRatioC);
#ifdef UNDERLAY_INNER
        shadow = (1 - shadow) * saturate(0.5 + depth * slope / (1 + soft * slope) - input.param.z);
#endif
        color = (color + input.underlayColor * (shadow * (1 - color.a))) * input.texcoord2.z;
    }
    return color * tex2D(_GUIClipTexture, input.clipUV).a;
}

#endif
