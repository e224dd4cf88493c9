// Stands in for URP's Lit shaders.
Shader "urp-lit"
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
            Name "ForwardLit"
            Tags { "LightMode" = "UniversalForward" }
            CGPROGRAM
            #pragma fragment Lit
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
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
