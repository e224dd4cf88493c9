// Adds light where the bit of the stencil that is worth 1 is set, whatever the others are.
Shader "Lessons/Glow"
{
    SubShader
    {
        Pass
        {
            Blend One One
            ZWrite Off
            Stencil { Ref 1 ReadMask 1 Comp Equal }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
