// An x-ray that does its own depth test, against _CameraDepthTexture.
Shader "xrast/Depth texture x-ray"
{
    SubShader
    {
        Tags { "Queue" = "Transparent" }
        Pass
        {
            ZTest Always
            ZWrite Off

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler2D _CameraDepthTexture;

            float4 vert(float4 position : POSITION) : SV_POSITION
            {
                return UnityObjectToClipPos(position);
            }

            float4 frag(float4 pixel : SV_POSITION) : SV_Target
            {
                float stored = tex2D(_CameraDepthTexture, pixel.xy / _ScreenParams.xy).r;
                bool hidden = LinearEyeDepth(stored) < LinearEyeDepth(pixel.z);
                return hidden ? float4(0.2, 0.75, 1, 1) : float4(0.9, 0.9, 0.9, 1);
            }
            ENDCG
        }
    }
}
