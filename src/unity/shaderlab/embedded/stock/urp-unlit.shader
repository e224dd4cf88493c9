// Stands in for URP's Unlit shader.
Shader "urp-unlit"
{
    Properties
    {
        [MainColor] _BaseColor ("Colour", Color) = (1, 1, 1, 1)
        [MainTexture] _BaseMap ("Texture", 2D) = "white" {}
    }

    CGINCLUDE
    #pragma vertex Place
    #define _Color _BaseColor
    #define _MainTex _BaseMap
    #define _MainTex_ST _BaseMap_ST
    #include "Stock.cginc"
    ENDCG

    SubShader
    {
        Tags { "RenderType" = "Opaque" "RenderPipeline" = "UniversalPipeline" }
        Pass
        {
            Name "Unlit"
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
        Pass
        {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask 0
            CGPROGRAM
            #pragma fragment Depth
            ENDCG
        }
    }
}
