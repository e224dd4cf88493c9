// A sky from one picture, with longitude across it and latitude up it. Its middle faces +x.
Shader "Skybox/Panoramic"
{
    Properties
    {
        _Tint ("Tint", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Float) = 1
        _Rotation ("Degrees about the vertical", Float) = 0
        _MainTex ("The panorama", 2D) = "grey" {}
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
            sampler2D _MainTex;

            // The top mip level, since u jumps at the seam.
            float4 Paint(float3 direction : TEXCOORD0) : SV_Target
            {
                float3 ray = normalize(direction);
                float2 uv = 0.5 + float2(-atan2(ray.z, ray.x) / 2, asin(ray.y)) / UNITY_PI;
                return Tinted(tex2Dlod(_MainTex, float4(uv, 0, 0)));
            }
            ENDCG
        }
    }
}
