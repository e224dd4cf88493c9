// The opening of a portal.
Shader "Lessons/Portal"
{
    SubShader
    {
        Tags { "Queue" = "Geometry-1" }

        Pass
        {
            ColorMask 0
            Stencil { Ref 1 Pass Keep }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
