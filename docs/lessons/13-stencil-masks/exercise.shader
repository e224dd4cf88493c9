// Marks the stencil with 2, and then adds light on the marks. It was written as if it had the buffer to itself.
Shader "Lessons/Second effect"
{
    SubShader
    {
        Tags { "Queue" = "Geometry-1" }

        Pass
        {
            Name "Mark"
            ColorMask 0
            ZWrite Off
            Stencil { Ref 2 Pass Replace }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }

        Pass
        {
            Name "Glow"
            Blend One One
            ZWrite Off
            Stencil { Ref 2 Comp Equal }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
