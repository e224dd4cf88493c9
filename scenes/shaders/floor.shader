// Flagstones under painted shadows, in a pool of light that fades into the background.
Shader "xrast/Floor"
{
    Properties
    {
        _MainTex ("Stones", 2D) = "white" {}
        _Shadows ("Shadows", 2D) = "white" {}
        _Color ("Tint", Color) = (0.5, 0.53, 0.62, 1)
        _Background ("Background", Color) = (0.055, 0.065, 0.105, 1)
    }

    SubShader
    {
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry-10" }

        Pass
        {
            Name "Floor"

            CGPROGRAM
            #pragma vertex FloorVertex
            #pragma fragment FloorFragment
            #include "UnityCG.cginc"

            sampler2D _MainTex, _Shadows;
            float4 _MainTex_ST, _Color, _Background;

            struct Ground
            {
                float4 position : SV_POSITION;
                float2 uv : TEXCOORD0;
            };

            Ground FloorVertex(appdata_base input)
            {
                Ground output;
                output.position = UnityObjectToClipPos(input.vertex);
                output.uv = input.texcoord.xy;
                return output;
            }

            float4 FloorFragment(Ground input) : SV_Target
            {
                float stone = tex2D(_MainTex, TRANSFORM_TEX(input.uv, _MainTex)).r;
                float light = tex2D(_Shadows, input.uv).r;
                float fade = smoothstep(0.1, 0.5, length(input.uv - 0.5));
                return float4(lerp(_Color.rgb * stone * light, _Background.rgb, fade), 1);
            }
            ENDCG
        }
    }
}
