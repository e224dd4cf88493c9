// A poster that is drawn after the wall, with the default offset written out.
Shader "Lessons/Poster"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }

        Pass
        {
            Offset 0, 0

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
