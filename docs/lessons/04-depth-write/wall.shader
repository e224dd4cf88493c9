// An ordinary opaque surface, with the default depth state written out.
Shader "Lessons/Wall"
{
    SubShader
    {
        Pass
        {
            ZTest LEqual
            ZWrite On

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Lit
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
