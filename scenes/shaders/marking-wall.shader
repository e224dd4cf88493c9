// An opaque surface that writes 1 to the stencil buffer wherever it is the nearest so far.
// What is to be x-rayed must be drawn earlier, or the wall also marks the pixels where it is behind.
Shader "xrast/Marking wall"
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
            Stencil { Ref 1 Comp Always Pass Replace }

            CGPROGRAM
            #pragma vertex SurfaceVertex
            #pragma fragment LitFragment
            #include "set.cginc"
            ENDCG
        }
    }
}
