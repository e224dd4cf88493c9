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

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Paint
            #pragma multi_compile _ SOFT
            sampler2D _CameraDepthTexture, _MainLightShadowmapTexture;
            float4x4 _MainLightWorldToShadow;
            float4 _MainLightShadowParams, _MainLightShadowmapSize;

            float4 Place(float2 screen : POSITION, out float2 at : TEXCOORD0) : SV_POSITION
            {
                at = screen;
                return float4(screen, 0.5, 1);
            }

            // A depth as OpenGL has it, from 0 at the near plane to 1 at the far one.
            float Forward(float depth)
            {
            #if UNITY_REVERSED_Z
                return 1 - depth;
            #else
                return depth;
            #endif
            }

            float IsLit(float2 texel, float depth)
            {
                float2 uv = (texel + 0.5) * _MainLightShadowmapSize.xy;
                return min(depth, 1) <= Forward(tex2Dlod(_MainLightShadowmapTexture, float4(uv, 0, 0)).r);
            }

            // Each texel's answer is weighed by a tent around the point, 2 or 4 texels wide.
            #ifdef SOFT
            #define REACH 2
            #else
            #define REACH 1
            #endif

            float Filtered(float3 place)
            {
                float2 center = place.xy * _MainLightShadowmapSize.zw - 0.5;
                float sum = 0;
                for (int y = 1 - REACH; y <= REACH; y++)
                {
                    for (int x = 1 - REACH; x <= REACH; x++)
                    {
                        float2 texel = floor(center) + float2(x, y);
                        float2 weight = (REACH - abs(texel - center)) / (REACH * REACH);
                        sum += weight.x * weight.y * IsLit(texel, Forward(place.z));
                    }
                }
                return sum;
            }

            float4 Paint(float2 at : TEXCOORD0) : SV_Target
            {
                float depth = Forward(tex2D(_CameraDepthTexture, at / 2 + 0.5).r);
                float4 seen = mul(unity_CameraInvProjection, float4(at, 2 * depth - 1, 1));
                seen /= seen.w;
                float fade = saturate(dot(seen.xyz, seen.xyz) * _MainLightShadowParams.z + _MainLightShadowParams.w);
                float lit = Filtered(mul(_MainLightWorldToShadow, mul(UNITY_MATRIX_I_V, seen)).xyz);
                return lerp(1, lit, _MainLightShadowParams.x * (1 - fade));
            }
            ENDCG
        }
    }
}
