// A backdrop on a quad just in front of the camera. Its queue has it drawn before everything else.
Shader "Lessons/Backdrop"
{
    SubShader
    {
        Tags { "Queue" = "Background" }

        Pass
        {
            ZTest LEqual
            ZWrite On

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
