// A colour and a texture under diffuse light, cut out where alpha is low.
Shader "lit-cutout"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cutoff ("Lowest alpha that is drawn", Range(0, 1)) = 0.5
        [HDR] _EmissionColor ("A model's glow", Color) = (0, 0, 0, 1)
        _EmissionMap ("A model's glow", 2D) = "white" {}
    }

    CGINCLUDE
    #pragma vertex Place
    #pragma multi_compile_fog
    #pragma shader_feature STOCK_MODEL
    #define STOCK_CUTOUT
    #include "Stock.cginc"
    ENDCG

    SubShader
    {
        Tags { "Queue" = "AlphaTest" "RenderType" = "TransparentCutout" }
        Pass
        {
            Name "FORWARD"
            Tags { "LightMode" = "ForwardBase" }
            CGPROGRAM
            #pragma fragment Lit
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
            #pragma multi_compile _ SHADOWS_SCREEN _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE
            #pragma multi_compile _ _SHADOWS_SOFT
            ENDCG
        }
        Pass
        {
            Name "FORWARD"
            Tags { "LightMode" = "ForwardAdd" }
            Blend One One, Zero One
            ZWrite Off
            CGPROGRAM
            #pragma fragment Added
            ENDCG
        }
        Pass
        {
            Name "Caster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            CGPROGRAM
            #pragma fragment Depth
            ENDCG
        }
    }
}
