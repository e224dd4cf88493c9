// Darkens the pixels whose count is not 0.
Shader "Lessons/Shade"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+2" }

        Pass
        {
            ZTest Always
            ZWrite Off
            Blend DstColor Zero
            Stencil { Ref 0 Comp NotEqual }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
