// For each pixel of the depth texture, how much of the main light reaches it: the built-in pipeline's _ShadowMapTexture.
Shader "xrast/ScreenShadows"
{
    SubShader
    {
        Pass
        {
            ZTest Always
            ZWrite Off
            Cull Off

            HLSLPROGRAM
            #pragma vertex Place
            #pragma fragment Paint
            #pragma multi_compile _ _SHADOWS_SOFT
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS_CASCADE
            #include "xrast/ShadowMap.hlsl"
            sampler2D _CameraDepthTexture;

            float4 Place(float2 screen : POSITION, out float2 at : TEXCOORD0) : SV_POSITION
            {
                at = screen;
                return float4(screen, 0.5, 1);
            }

            float4 Paint(float2 at : TEXCOORD0) : SV_Target
            {
                float depth = tex2D(_CameraDepthTexture, at / 2 + 0.5).r;
            #if UNITY_REVERSED_Z
                depth = 1 - depth;
            #endif
                if (depth == 1)
                    return 1;
                float4 seen = mul(unity_CameraInvProjection, float4(at, 2 * depth - 1, 1));
                return xrast_MainShadow(mul(UNITY_MATRIX_I_V, seen / seen.w).xyz);
            }
            ENDHLSL
        }
    }
}
