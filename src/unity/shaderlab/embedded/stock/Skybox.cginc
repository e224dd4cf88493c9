// What the skies that show pictures share: a turn about the vertical, a tint and an exposure.
#include "UnityCG.cginc"
float4 _Tint;
float _Exposure, _Rotation;

float4 Place(float3 at : POSITION, inout float3 uv : TEXCOORD0) : SV_POSITION
{
    float2 turn = float2(cos(radians(_Rotation)), sin(radians(_Rotation)));
    return UnityObjectToClipPos(float3(at.x * turn.x - at.z * turn.y, at.y, at.x * turn.y + at.z * turn.x));
}

// A tint of middle grey changes nothing.
float4 Tinted(float4 texel) { return float4(texel.rgb * _Tint.rgb * unity_ColorSpaceDouble.rgb * _Exposure, 1); }
