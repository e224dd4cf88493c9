// Draws the object and marks it, and then draws a swollen copy outside the marks.
Shader "Lessons/Outline"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }

        Pass
        {
            Name "Object"
            Stencil { Ref 1 Pass Replace ZFail Replace }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Lit
            #include "../lesson.cginc"
            ENDCG
        }

        Pass
        {
            Name "Outline"
            ZTest Always
            ZWrite Off
            Stencil { Ref 1 Comp NotEqual }

            CGPROGRAM
            #pragma vertex Swell
            #pragma fragment Gold
            #include "../lesson.cginc"

            Surface Swell(appdata_base vertex)
            {
                vertex.vertex.xyz += vertex.normal * 0.05;
                return Place(vertex);
            }

            float4 Gold(Surface input) : SV_Target
            {
                return float4(1, 0.8, 0.25, 1);
            }
            ENDCG
        }
    }
}
