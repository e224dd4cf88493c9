// Adds a rim where something nearer hides the surface, then draws the surface. It comes after the walls.
Shader "XRay/TwoPass"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _XRayColor ("X-ray colour", Color) = (0, 0.7, 1, 1)
    }

    SubShader
    {
        Tags { "Queue" = "Geometry+1" "RenderType" = "Opaque" }

        Pass
        {
            Name "XRAY"
            ZTest Greater
            ZWrite Off
            Blend One One
            CGPROGRAM
            #pragma vertex PlaceRim
            #pragma fragment ShadeRim
            #include "Rim.cginc"
            ENDCG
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
