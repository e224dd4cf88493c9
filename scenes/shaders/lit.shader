// An ordinary opaque surface.
Shader "xrast/Lit"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _Gloss ("Highlight", Range(0, 1)) = 0
    }

    SubShader
    {
        Tags { "RenderType" = "Opaque" }

        Pass
        {
            Name "Lit"
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma vertex SurfaceVertex
            #pragma fragment LitFragment
            #include "set.cginc"
            ENDCG
        }
    }
}
