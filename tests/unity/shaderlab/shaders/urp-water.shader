Shader "URP/Intersection"
{
    Properties { _Color("Color", Color) = (0.1, 0.5, 1, 0.4) _Width("Width", float) = .4 }
    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "Queue" = "Transparent" }
        Pass
        {
            Blend SrcAlpha OneMinusSrcAlpha ZWrite Off
            HLSLPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            TEXTURE2D_X_FLOAT(_CameraDepthTexture); SAMPLER(sampler_CameraDepthTexture);
            SAMPLER(_CameraOpaqueTexture);
            SAMPLER(sampler_LinearClamp);
            half4 _Color; float _Width;
            float4 vert(float3 p : POSITION) : SV_POSITION { return mul(UNITY_MATRIX_VP, mul(GetObjectToWorldMatrix(), float4(p, 1))); }
            half4 frag(float4 p : SV_POSITION) : SV_Target
            {
                float2 uv = p.xy / _ScaledScreenParams.xy;
                #if UNITY_REVERSED_Z
                    real depth = 0;
                #else
                    real depth = SAMPLE_TEXTURE2D_X(_CameraDepthTexture, sampler_CameraDepthTexture, UnityStereoTransformScreenSpaceTex(uv)).r;
                #endif
                float3 world = ComputeWorldSpacePosition(uv, lerp(UNITY_NEAR_CLIP_VALUE, 1, depth), UNITY_MATRIX_I_VP);
                float edge = 1 - saturate((LinearEyeDepth(depth, _ZBufferParams) - p.w) / _Width);
                return _Color + edge + half4(0, frac(world.z) * 0.3, 0, 0) + 0.1 * tex2D(_CameraOpaqueTexture, uv);
            }
            ENDHLSL
        }
    }
}
