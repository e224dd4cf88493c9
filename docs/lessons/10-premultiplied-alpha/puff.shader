// A soft disc. The colour says how much light it adds, and alpha how much it blocks.
Shader "Lessons/Puff"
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
            #pragma fragment Puff
            #include "../lesson.cginc"

            float4 Puff(Surface input) : SV_Target
            {
                float density = smoothstep(0.5, 0.2, length(input.uv - 0.5));
                return _Color * density;
            }
            ENDCG
        }
    }
}
