// A quest marker, which the player should always see whole.
Shader "Lessons/Marker"
{
    SubShader
    {
        Tags { "Queue" = "Overlay" }

        Pass
        {
            ZTest Greater
            ZWrite Off

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
