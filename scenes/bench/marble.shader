// Polished marble under four lamps, from a coordinate that is warped eight times.
Shader "xrast/Bench/Marble"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
    }

    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex SurfaceVertex
            #pragma fragment MarbleFragment
            #include "../shaders/set.cginc"

            float4 MarbleFragment(Surface input) : SV_Target
            {
                float2 flow = input.uv * float2(7, 4);
                for (int octave = 1; octave <= 8; octave++)
                {
                    flow += 0.7 / octave * float2(sin(octave * flow.y + _Time.y), cos(octave * flow.x - _Time.y));
                }
                float vein = exp(-4 * abs(sin(flow.x + flow.y)));
                float3 stone = lerp(float3(0.1, 0.3, 0.42), float3(0.95, 0.85, 0.6), vein) * _Color.rgb;
                float3 normal = normalize(float3(0.3 * sin(2 * flow), -1));
                float3 color = 0.25 * stone;
                for (int lamp = 0; lamp < 4; lamp++)
                {
                    float3 toLamp = normalize(float3(0.2 + 0.2 * lamp, 0.3 + 0.4 * (lamp % 2), -0.3) - float3(input.uv, 0));
                    float highlight = pow(saturate(dot(normal, normalize(toLamp + normalize(input.toEye)))), 90);
                    color += 0.3 * (stone * saturate(dot(normal, toLamp)) + highlight);
                }
                return float4(color, 1);
            }
            ENDCG
        }
    }
}
