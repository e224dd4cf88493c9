// Bars, with an alpha of 0 between them.
Shader "Lessons/Bars"
{
    SubShader
    {
        Pass
        {
            Blend SrcAlpha OneMinusSrcAlpha

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Bars
            #include "../lesson.cginc"

            float4 Bars(Surface input) : SV_Target
            {
                float alpha = frac(input.uv.x * 4) < 0.5 ? 1 : 0;
                return float4(_Color.rgb, alpha);
            }
            ENDCG
        }
    }
}
