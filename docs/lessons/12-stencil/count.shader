// Draws no colour, and adds 1 to the stencil wherever it is.
Shader "Lessons/Count"
{
    SubShader
    {
        Tags { "Queue" = "Geometry-1" }

        Pass
        {
            ColorMask 0
            ZWrite Off
            Stencil { Comp Always Pass IncrSat }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
