// Paints front faces blue and back faces orange.
Shader "Lessons/Sides"
{
    SubShader
    {
        Pass
        {
            Cull Back

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment BySide
            #include "../lesson.cginc"

            float4 BySide(Surface input, bool isFront : SV_IsFrontFace) : SV_Target
            {
                float shade = 0.6 + 0.4 * abs(input.normal.y) - 0.25 * abs(input.normal.x);
                return float4((isFront ? float3(0.2, 0.75, 1) : float3(1, 0.5, 0.2)) * shade, 1);
            }
            ENDCG
        }
    }
}
