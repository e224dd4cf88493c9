// Stands in for Unity's lit Transparent shaders.
Shader "lit-transparent"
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
