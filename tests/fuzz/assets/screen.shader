// Reads each kind of texture that a frame makes, for the scenes in inputs/scene.
Shader "screen"
{
    Properties { _Z ("Depth test", Float) = 4 }
    SubShader
    {
        Tags { "Kind" = "A" }
        GrabPass { }
        Pass
        {
            ZTest [_Z]
            HLSLPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            sampler2D _MainTex, _GrabTexture, _CameraDepthTexture, _CameraDepthNormalsTexture;
            float3 _Rows[2];
            float4 Place(float4 position : POSITION) : SV_Position { return position; }
            float4 Shade() : SV_Target
            {
                return tex2D(_MainTex, _Rows[0].xy) + tex2D(_GrabTexture, _Rows[1].xy) +
                       tex2D(_CameraDepthTexture, 0.5) + tex2D(_CameraDepthNormalsTexture, 0.5);
            }
            ENDHLSL
        }
    }
}
