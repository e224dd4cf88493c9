// Adds a rim where a wall has marked the stencil buffer. It serves as a second material or as a replacement.
Shader "xrast/Stencil rim"
{
    Properties
    {
        _XRayColor ("X-ray colour", Color) = (0.2, 0.8, 1, 1)
    }

    SubShader
    {
        Tags { "Queue" = "Transparent" "XRay" = "Rim" }

        Pass
        {
            Name "Rim"
            Stencil { Ref 1 Comp Equal }
            ZTest Always
            ZWrite Off
            Blend One One

            CGPROGRAM
            #pragma vertex SurfaceVertex
            #pragma fragment RimFragment
            #include "set.cginc"
            ENDCG
        }
    }
}
