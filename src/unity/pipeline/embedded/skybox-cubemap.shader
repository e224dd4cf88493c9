// A sky from a cube map.
Shader "Skybox/Cubemap"
{
    Properties
    {
        _Tint ("Tint", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Float) = 1
        _Rotation ("Degrees about the vertical", Float) = 0
        _Tex ("The cube map", Cube) = "grey" {}
    }

    CGINCLUDE
    #pragma vertex Place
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
    ENDCG

    SubShader
    {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Pass
        {
            CGPROGRAM
            #pragma fragment Paint
            samplerCUBE _Tex;
            float4 Paint(float3 direction : TEXCOORD0) : SV_Target { return Tinted(texCUBE(_Tex, direction)); }
            ENDCG
        }
    }
}
