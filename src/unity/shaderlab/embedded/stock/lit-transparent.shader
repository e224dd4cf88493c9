// A colour and a texture under diffuse light, blended by their alpha.
Shader "lit-transparent"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        [HDR] _EmissionColor ("A model's glow", Color) = (0, 0, 0, 1)
        _EmissionMap ("A model's glow", 2D) = "white" {}
    }

    CGINCLUDE
    #pragma vertex Place
    #pragma multi_compile_fog
    #pragma shader_feature STOCK_MODEL
    #define STOCK_BLENDED
    #include "Stock.cginc"
    ENDCG

    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Blend SrcAlpha OneMinusSrcAlpha
        ZWrite Off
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
            Blend SrcAlpha One, Zero One
            ZWrite Off
            CGPROGRAM
            #pragma fragment Added
            ENDCG
        }
    }
}
