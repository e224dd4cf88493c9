// Stands in for Unity's opaque Unlit shaders. Like them, it is missing from the depth texture.
Shader "unlit-opaque"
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
            CGPROGRAM
            #pragma fragment Unlit
            ENDCG
        }
    }
}
