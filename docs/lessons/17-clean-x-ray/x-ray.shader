// An x-ray that blends each pixel once. Its queue is after the walls and before the figure.
Shader "Lessons/Clean x-ray"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }

        Pass
        {
            ZTest Greater
            ZWrite Off
            Blend SrcAlpha OneMinusSrcAlpha
            Stencil { Ref 1 Comp NotEqual Pass Replace }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
