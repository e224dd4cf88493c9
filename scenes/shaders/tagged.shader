// An opaque surface that is drawn before the walls, with the tag that selects stencil-rim.shader as its
// replacement. A replacement reads the material of the object, so the x-ray colour is declared here.
Shader "xrast/Tagged"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _Gloss ("Highlight", Range(0, 1)) = 0
        _XRayColor ("X-ray colour", Color) = (0.2, 0.8, 1, 1)
    }

    SubShader
    {
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry-1" "XRay" = "Rim" }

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
