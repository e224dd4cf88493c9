// An ordinary opaque surface, with the default depth state written out. It is drawn after the wall.
Shader "Lessons/Ball"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }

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
