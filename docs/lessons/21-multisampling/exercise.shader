// A disc with a soft edge, which is cut out so that it needs no sorting.
Shader "Lessons/Leaf"
{
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Leaf
            #include "../lesson.cginc"

            float4 Leaf(Surface input) : SV_Target
            {
                float alpha = saturate((0.45 - length(input.uv - 0.5)) * 4);
                clip(alpha - 0.5);
                return float4(_Color.rgb, alpha);
            }
            ENDCG
        }
    }
}
