// A colour and a texture, as they are.
Shader "unlit"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
    }

    CGINCLUDE
    #pragma vertex Place
    #pragma multi_compile_fog
    #include "Stock.cginc"
    ENDCG

    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Pass
        {
            CGPROGRAM
            #pragma fragment Unlit
            ENDCG
        }
        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            CGPROGRAM
            #pragma fragment Depth
            ENDCG
        }
    }
}
