Shader "Plain URP"
{
    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" }

        Pass
        {
            HLSLPROGRAM
            #pragma vertex Place
            #pragma fragment Orange
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

            float4 Place(float3 vertex : POSITION) : SV_POSITION
            {
                return TransformObjectToHClip(vertex);
            }

            float4 Orange() : SV_Target
            {
                return float4(1, 0.6, 0.1, 1);
            }
            ENDHLSL
        }
    }
}
