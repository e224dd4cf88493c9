// Draws no colour, and changes the stencil wherever it is.
Shader "Lessons/Odd"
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
