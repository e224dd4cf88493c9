// Sets the bit of the stencil that is worth 1.
Shader "Lessons/Mark 1"
{
    SubShader
    {
        Tags { "Queue" = "Geometry-1" }

        Pass
        {
            ColorMask 0
            ZWrite Off
            Stencil { Ref 1 WriteMask 1 Pass Replace }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
