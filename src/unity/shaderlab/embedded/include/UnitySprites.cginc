// The stages of the default sprite shader.
#ifndef UNITY_SPRITES_INCLUDED
#define UNITY_SPRITES_INCLUDED

#include "UnityCG.cginc"

sampler2D _MainTex, _AlphaTex;
float4 _Color;
float _EnableExternalAlpha;

// A SpriteRenderer would set these. Its defaults are white and unflipped.
static const float4 _RendererColor = 1;
static const float2 _Flip = 1;

struct appdata_t { float4 vertex : POSITION; float4 color : COLOR; float2 texcoord : TEXCOORD0; };
struct v2f { float4 vertex : SV_POSITION; float4 color : COLOR; float2 texcoord : TEXCOORD0; };

float4 UnityFlipSprite(float3 local, float2 flip) { return float4(local * float3(flip, 1), 1); }
float4 SampleSpriteTexture(float2 uv) { return tex2D(_MainTex, uv); }

v2f SpriteVert(appdata_t corner)
{
    v2f output = {UnityObjectToClipPos(corner.vertex), corner.color * _Color, corner.texcoord};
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
