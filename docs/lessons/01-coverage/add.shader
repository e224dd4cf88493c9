// Adds its colour to the pixel, so that a pixel which is drawn twice stands out.
Shader "Lessons/Add"
{
    SubShader
    {
        Pass
        {
            Blend One One
            ZWrite Off

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
