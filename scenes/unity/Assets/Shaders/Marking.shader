// Writes _Mark to the stencil buffer wherever it is seen. A wall writes 1, and a figure 0.
Shader "XRay/Marking"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _XRayColor ("X-ray colour", Color) = (0, 0.7, 1, 1)
        _Mark ("Stencil value", Int) = 0
    }

    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Stencil
        {
            Ref [_Mark]
            Pass Replace
        }

        CGPROGRAM
        #pragma surface Paint Lambert
        fixed4 _Color;
        sampler2D _MainTex;

        struct Input
        {
            float2 uv_MainTex;
        };

        void Paint(Input input, inout SurfaceOutput surface)
        {
            surface.Albedo = _Color.rgb * tex2D(_MainTex, input.uv_MainTex).rgb;
        }
        ENDCG
    }

    Fallback "Diffuse"
}
