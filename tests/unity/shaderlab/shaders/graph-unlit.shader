// An unlit graph, shortened: it shows where something in the depth texture is in front of it.
Shader "Shader Graphs/Hidden Part"
{
    Properties { Color_41d7("Tint", Color) = (1, 0.5, 0, 0.25) }
    SubShader
    {
        Tags { "RenderPipeline"="UniversalPipeline" "UniversalMaterialType" = "Unlit" "Queue"="Geometry+1" }
        HLSLINCLUDE
        #pragma vertex vert
        #pragma fragment frag
        #define VARYINGS_NEED_POSITION_WS
        #define _SURFACE_TYPE_TRANSPARENT 1
        #define SHADERPASS SHADERPASS_UNLIT
        #define REQUIRE_DEPTH_TEXTURE
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/ShaderGraphFunctions.hlsl"
        struct Attributes { float3 positionOS : POSITION; };
        struct Varyings { float4 positionCS : SV_POSITION; float3 positionWS; };
        struct PackedVaryings { float4 positionCS : SV_POSITION; float3 interp0 : TEXCOORD0; };
        PackedVaryings PackVaryings(Varyings input) { return (PackedVaryings)input; }
        Varyings UnpackVaryings(PackedVaryings input) { return (Varyings)input; }
        float4 Color_41d7;
        struct SurfaceDescriptionInputs { float4 ScreenPosition; };
        struct SurfaceDescription { float3 BaseColor; float Alpha; };
        SurfaceDescription SurfaceDescriptionFunction(SurfaceDescriptionInputs IN)
        {
            float _SceneDepth_1_Out = LinearEyeDepth(SHADERGRAPH_SAMPLE_SCENE_DEPTH(IN.ScreenPosition.xy / IN.ScreenPosition.w), _ZBufferParams);
            SurfaceDescription surface = { Color_41d7.xyz, Color_41d7.w * step(_SceneDepth_1_Out + 0.4, IN.ScreenPosition.w) };
            return surface;
        }
        SurfaceDescriptionInputs BuildSurfaceDescriptionInputs(Varyings input)
        {
            SurfaceDescriptionInputs output = { ComputeScreenPos(TransformWorldToHClip(input.positionWS), _ProjectionParams.x) };
            return output;
        }
        #include "Packages/com.unity.render-pipelines.universal/Editor/ShaderGraph/Includes/Varyings.hlsl"
        ENDHLSL
        Pass
        {
            Name "Universal Forward"
            Tags { }
            Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha ZTest Always ZWrite Off
            HLSLPROGRAM
            #include "Packages/com.unity.render-pipelines.universal/Editor/ShaderGraph/Includes/UnlitPass.hlsl"
            ENDHLSL
        }
        Pass
        {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask 0
            HLSLPROGRAM
            #include "Packages/com.unity.render-pipelines.universal/Editor/ShaderGraph/Includes/DepthOnlyPass.hlsl"
            ENDHLSL
        }
    }
}
