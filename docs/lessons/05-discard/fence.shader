// A quad with round holes. It is drawn before the ball, and writes depth.
Shader "Lessons/Fence"
{
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Fence
            #include "../lesson.cginc"

            float4 Fence(Surface input) : SV_Target
            {
                float2 fromCentre = frac(input.uv * 5) - 0.5;
                clip(length(fromCentre) - 0.4);
                return _Color;
            }
            ENDCG
        }
    }
}
