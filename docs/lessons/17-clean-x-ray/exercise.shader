// An x-ray for a figure of several parts.
Shader "Lessons/Blotchy x-ray"
{
    SubShader
    {
        Tags { "Queue" = "Transparent" }

        Pass
        {
            ZTest Greater
            ZWrite Off
            Blend SrcAlpha OneMinusSrcAlpha

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
