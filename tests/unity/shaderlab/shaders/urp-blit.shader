Shader "URP/Invert"
{
    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline"}
        ZWrite Off Cull Off
        Pass
        {
            HLSLPROGRAM
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl"
            #pragma vertex Vert
            #pragma fragment frag
            SAMPLER(sampler_BlitTexture);
            half4 frag (Varyings input) : SV_Target { UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input); return 1 - SAMPLE_TEXTURE2D_X(_BlitTexture, sampler_BlitTexture, input.texcoord); }
            ENDHLSL
        }
    }
}
