// Passes that read what a camera has drawn. A material picks them with "passes".
Shader "screen"
{
    Properties { _MainTex ("The picture, in an effect", 2D) = "white" {} }

    CGINCLUDE
    #pragma vertex vert_img
    #include "UnityCG.cginc"
    sampler2D _MainTex, _Grabbed, _CameraDepthTexture, _CameraOpaqueTexture;
    float4 Invert(v2f_img i) : SV_Target { return 1 - tex2D(_MainTex, i.uv); }
    float4 Mirror(v2f_img i) : SV_Target { return tex2D(_Grabbed, float2(1 - i.uv.x, i.uv.y)); }
    float4 Opaque(v2f_img i) : SV_Target { return tex2D(_CameraOpaqueTexture, i.uv).gbra; }
    float4 Near(v2f_img i) : SV_Target { return tex2D(_CameraDepthTexture, i.uv).r < 0.5; }
    ENDCG

    SubShader
    {
        Tags { "Queue" = "Transparent" }
        Pass { Name "Invert" CGPROGRAM
            #pragma fragment Invert
            ENDCG }
        GrabPass { "_Grabbed" }
        Pass { Name "Mirror" CGPROGRAM
            #pragma fragment Mirror
            ENDCG }
        Pass { Name "Opaque" CGPROGRAM
            #pragma fragment Opaque
            ENDCG }
        Pass { Name "Near" CGPROGRAM
            #pragma fragment Near
            ENDCG }
    }
}
