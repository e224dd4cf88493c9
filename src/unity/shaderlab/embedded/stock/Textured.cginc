// The vertex stage of the stand-ins that take no light.
#include "UnityCG.cginc"

sampler2D _MainTex;
float4 _MainTex_ST;

struct Fragment
{
    float4 position : SV_POSITION, color : COLOR;
    float2 uv : TEXCOORD0;
    UNITY_FOG_COORDS(1)
};

Fragment Place(float4 position : POSITION, float4 color : COLOR, float2 uv : TEXCOORD0)
{
    Fragment fragment;
    fragment.position = UnityObjectToClipPos(position);
    fragment.color = color;
    fragment.uv = TRANSFORM_TEX(uv, _MainTex);
    UNITY_TRANSFER_FOG(fragment, fragment.position);
    return fragment;
}

float4 Fogged(Fragment fragment, float4 color, float4 fog)
{
    UNITY_APPLY_FOG_COLOR(fragment.fogCoord, color, fog);
    return color;
}
