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
    #include "Skybox.cginc"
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
