// Shows how much of the main light arrives, as URP's manual teaches.
Shader "urp-receiver"
{
    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" }
        Pass
        {
            HLSLPROGRAM
            #pragma vertex Place
            #pragma fragment Paint
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #pragma multi_compile_fragment _ _SHADOWS_SOFT
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

            float4 Place(float3 local : POSITION, out float3 world : TEXCOORD0) : SV_POSITION
            {
                world = TransformObjectToWorld(local);
                return TransformWorldToHClip(world);
            }

            float4 Paint(float3 world : TEXCOORD0) : SV_Target { return GetMainLight(TransformWorldToShadowCoord(world)).shadowAttenuation; }
            ENDHLSL
        }
    }
}
