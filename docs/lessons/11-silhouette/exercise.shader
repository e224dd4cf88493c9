// A figure with no x-ray yet.
Shader "Lessons/Silhouette"
{
    SubShader
    {
        Tags { "Queue" = "Geometry" }

        Pass
        {
            Name "Visible"

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
