// A see-through surface. It has no ShadowCaster pass, but its Fallback has one, and so it casts a solid shadow.
Shader "Lighting/Glass"
{
    Properties { _Color ("Colour", Color) = (0.4, 0.8, 1, 0.3) }
    SubShader
    {
        Tags { "Queue" = "Transparent" }
        CGPROGRAM
        #pragma surface Describe Lambert alpha:fade
        float4 _Color;
        struct Input { float3 worldPos; };

        void Describe(Input input, inout SurfaceOutput surface)
        {
            surface.Albedo = _Color.rgb;
            surface.Alpha = _Color.a;
        }
        ENDCG
    }
    Fallback "Diffuse"
}
