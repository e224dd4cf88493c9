// A gradient on the far plane, so it fills only the pixels whose depth nothing has written.
Shader "xrast/Sky"
{
    Properties
    {
        _Top ("Straight up", Color) = (0.25, 0.45, 0.8, 1)
        _Horizon ("At the horizon", Color) = (0.75, 0.85, 0.95, 1)
        _Bottom ("Straight down", Color) = (0.35, 0.34, 0.33, 1)
    }
    SubShader
    {
        Pass
        {
            ZTest LEqual
            ZWrite Off
            Cull Off

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag

            float4 _Top, _Horizon, _Bottom;

            float4 vert(float2 screen : POSITION, out float3 ray : TEXCOORD0) : SV_POSITION
            {
                float2 zoom = float2(UNITY_MATRIX_P._m00, UNITY_MATRIX_P._m11);
                // Parallel rays would give one flat colour, so an orthographic camera sees 90 degrees of sky.
                float2 slope = screen / zoom * (unity_OrthoParams.w > 0 ? abs(zoom.y) : 1);
                ray = mul((float3x3)UNITY_MATRIX_I_V, float3(slope, -1));
            #if UNITY_REVERSED_Z
                return float4(screen, 0, 1);
            #else
                return float4(screen, 1, 1);
            #endif
            }

            float4 frag(float3 ray : TEXCOORD0) : SV_Target
            {
                float height = normalize(ray).y;
                float nearness = 1 - saturate(height > 0 ? height : height * -4);
                return lerp(height > 0 ? _Top : _Bottom, _Horizon, nearness * nearness * nearness);
            }
            ENDCG
        }
    }
}
