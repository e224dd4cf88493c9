// Shows a texture of 16 by 9 pixels as a grid, with a dot at the centre of each pixel.
Shader "Lessons/Magnify"
{
    SubShader
    {
        Pass
        {
            ZWrite Off

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Magnify
            #include "../lesson.cginc"

            sampler2D _MainTex;

            float4 Magnify(Surface input) : SV_Target
            {
                float2 fromCentre = abs(frac(input.uv * float2(16, 9)) - 0.5);
                float4 color = tex2D(_MainTex, input.uv);
                if (max(fromCentre.x, fromCentre.y) > 0.48) return color * 0.5;
                return length(fromCentre) < 0.07 ? 1 : color;
            }
            ENDCG
        }
    }
}
