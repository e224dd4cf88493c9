// Unity's shader for user interfaces, whose masks work through the stencil.
Shader "ui"
{
    Properties
    {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Sprite", 2D) = "white" {}
        _Stencil ("Stencil reference", Float) = 0
        _StencilComp ("Stencil test", Float) = 8
        _StencilOp ("When both tests pass", Float) = 0
        _StencilReadMask ("Stencil read mask", Float) = 255
        _StencilWriteMask ("Stencil write mask", Float) = 255
        _ColorMask ("Channels written", Float) = 15
        [Toggle(UNITY_UI_ALPHACLIP)] _UseUIAlphaClip ("Discard where clear", Float) = 0
    }

    SubShader
    {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Pass
        {
            Name "Default"
            Cull Off
            ZTest [unity_GUIZTestMode]
            ZWrite Off
            Blend One OneMinusSrcAlpha
            ColorMask [_ColorMask]
            Stencil { Ref [_Stencil] Comp [_StencilComp] Pass [_StencilOp] ReadMask [_StencilReadMask] WriteMask [_StencilWriteMask] }
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Paint
            #pragma multi_compile _ UNITY_UI_ALPHACLIP
            #include "Textured.cginc"

            float4 _Color, _TextureSampleAdd;

            float4 Paint(Fragment fragment) : SV_Target
            {
                float4 tint = fragment.color * _Color;
                float4 color = (tex2D(_MainTex, fragment.uv) + _TextureSampleAdd) * float4(tint.rgb, round(255 * tint.a) / 255);
            #ifdef UNITY_UI_ALPHACLIP
                clip(color.a - 0.001);
            #endif
                return float4(color.rgb, 1) * color.a;
            }
            ENDCG
        }
    }
}
