// Counts the faces of a shadow volume in the stencil buffer.
Shader "Lessons/Shadow volume"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }

        Pass
        {
            Cull Off
            ZWrite Off
            ColorMask 0
            Stencil { PassFront IncrWrap PassBack DecrWrap }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
