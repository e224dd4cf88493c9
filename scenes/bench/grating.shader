// An opaque textured sheet with round holes.
Shader "xrast/Bench/Grating"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
    }

    SubShader
    {
        Tags { "Queue" = "AlphaTest" }

        Pass
        {
            CGPROGRAM
            #pragma vertex SurfaceVertex
            #pragma fragment GratingFragment
            #include "../shaders/set.cginc"

            float4 GratingFragment(Surface input) : SV_Target
            {
                float4 paint = tex2D(_MainTex, input.uv) * _Color;
                float2 inCell = frac(input.uv * 6) - 0.5;
                clip(dot(inCell, inCell) - 0.21);
                return paint;
            }
            ENDCG
        }
    }
}
