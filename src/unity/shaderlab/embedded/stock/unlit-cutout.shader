// Stands in for Unity's Unlit/Transparent Cutout.
Shader "unlit-cutout"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cutoff ("Lowest alpha that is drawn", Range(0, 1)) = 0.5
    }

    CGINCLUDE
    #pragma vertex Place
    #define STOCK_CUTOUT
    #include "Stock.cginc"
    ENDCG

    SubShader
    {
        Tags { "Queue" = "AlphaTest" "RenderType" = "TransparentCutout" }
        Pass
        {
            CGPROGRAM
            #pragma fragment Unlit
            ENDCG
        }
    }
}
