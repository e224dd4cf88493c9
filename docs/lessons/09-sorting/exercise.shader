// A window. Its author took over the blending from another shader, but not the tags.
Shader "Lessons/Window"
{
    SubShader
    {
        Tags { "Queue" = "Geometry" }

        Pass
        {
            Blend SrcAlpha OneMinusSrcAlpha
            ZWrite Off

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
