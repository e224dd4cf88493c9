// Draws only where the stencil holds 1.
Shader "Lessons/Card"
{
    SubShader
    {
        Pass
        {
            Stencil { Ref 1 Comp Equal }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
