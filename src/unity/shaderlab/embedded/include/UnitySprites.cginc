// The stages of the default sprite shader.
#ifndef UNITY_SPRITES_INCLUDED
#define UNITY_SPRITES_INCLUDED

#include "UnityCG.cginc"

sampler2D _MainTex, _AlphaTex;
float4 _Color, _RendererColor;
float2 _Flip;
float _EnableExternalAlpha;

struct appdata_t { float4 vertex : POSITION; float4 color : COLOR; float2 texcoord : TEXCOORD0; };
struct v2f { float4 vertex : SV_POSITION; float4 color : COLOR; float2 texcoord : TEXCOORD0; };

float4 UnityFlipSprite(float3 local, float2 flip) { return float4(local * float3(flip, 1), 1); }

float4 SampleSpriteTexture(float2 uv)
{
    float4 texel = tex2D(_MainTex, uv);
#if ETC1_EXTERNAL_ALPHA
    texel.a = lerp(texel.a, tex2D(_AlphaTex, uv).r, _EnableExternalAlpha);
#endif
    return texel;
}

v2f SpriteVert(appdata_t corner)
{
    v2f output = {UnityObjectToClipPos(UnityFlipSprite(corner.vertex.xyz, _Flip)), corner.color * _Color * _RendererColor, corner.texcoord};
#ifdef PIXELSNAP_ON
    output.vertex = UnityPixelSnap(output.vertex);
#endif
    return output;
}

float4 SpriteFrag(v2f input) : SV_Target
{
    float4 color = input.color * SampleSpriteTexture(input.texcoord);
    return float4(color.rgb * color.a, color.a);
}

#endif
