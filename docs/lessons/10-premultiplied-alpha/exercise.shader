// Glass with a stripe of reflected light. The reflection must not fade when the glass is clear.
Shader "Lessons/Shiny glass"
{
    SubShader
    {
        Tags { "Queue" = "Transparent" }

        Pass
        {
            Blend One OneMinusSrcAlpha
            ZWrite Off

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shiny
            #include "../lesson.cginc"

            float4 Shiny(Surface input) : SV_Target
            {
                float reflection = abs(input.uv.x - input.uv.y) < 0.1 ? 0.4 : 0;
                return float4(_Color.rgb + reflection, _Color.a);
            }
            ENDCG
        }
    }
}
