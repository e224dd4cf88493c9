// Stands in for Unity's Standard shader, with its names for the passes.
Shader "standard"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
    }

    CGINCLUDE
    #pragma vertex Place
    #include "Stock.cginc"
    ENDCG

    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Pass
        {
            Name "FORWARD"
            Tags { "LightMode" = "ForwardBase" }
            CGPROGRAM
            #pragma fragment Lit
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
            ENDCG
        }
        Pass
        {
            Name "FORWARD_DELTA"
            Tags { "LightMode" = "ForwardAdd" }
            Blend One One, Zero One
            ZWrite Off
            CGPROGRAM
            #pragma fragment Added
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
