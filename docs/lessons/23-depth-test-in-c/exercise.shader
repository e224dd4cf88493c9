// The depth test is switched off, and the shader is to do it by itself.
Shader "Lessons/Own depth test"
{
    SubShader
    {
        Tags { "Queue" = "Transparent" }

        Pass
        {
            ZTest Always
            ZWrite Off

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Tested
            #include "../lesson.cginc"

            sampler2D _CameraDepthTexture;

            float4 Tested(Surface input) : SV_Target
            {
                float2 uv = input.position.xy / _ScreenParams.xy;
                float stored = LinearEyeDepth(tex2D(_CameraDepthTexture, uv).r);
                float incoming = LinearEyeDepth(input.position.z);
                return _Color;
            }
            ENDCG
        }
    }
}
