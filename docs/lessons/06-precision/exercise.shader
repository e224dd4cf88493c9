// A decal, which lies exactly in the plane of the wall.
Shader "Lessons/Decal"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }

        Pass
        {
            ZTest LEqual

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
