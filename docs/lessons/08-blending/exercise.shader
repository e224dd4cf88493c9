// A coloured filter, which can only take light away.
Shader "Lessons/Filter"
{
    SubShader
    {
        Tags { "Queue" = "Transparent" }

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
