// In the manner of Shader Graph's output, with a depth test added by hand.
Shader "Shader Graphs/Dissolve"
{
    Properties
    {
        [NoScaleOffset]Texture2D_5f3a("Albedo", 2D) = "white" {}
        Vector1_9c("Cut", Range(0, 1)) = 0.2
        [HideInInspector]_QueueControl("_QueueControl", Float) = -1
    }
    SubShader
    {
        Tags { "RenderPipeline"="UniversalPipeline" "Queue"="AlphaTest" "ShaderGraphShader"="true" }
        Pass
        {
            Name "Universal Forward"
            Tags { "LightMode" = "UniversalForward" }
            Cull Off Blend One Zero ZTest Always ZWrite On AlphaToMask On
            HLSLPROGRAM
            #pragma target 4.5
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fragment _ _DBUFFER_MRT1 _DBUFFER_MRT2
            #define _NORMALMAP 1
            #define _NORMAL_DROPOFF_TS 1
            #define _ALPHATEST_ON 1
            #define ATTRIBUTES_NEED_NORMAL
            #define ATTRIBUTES_NEED_TANGENT
            #define ATTRIBUTES_NEED_TEXCOORD0
            #define VARYINGS_NEED_POSITION_WS
            #define VARYINGS_NEED_NORMAL_WS
            #define VARYINGS_NEED_TANGENT_WS
            #define VARYINGS_NEED_TEXCOORD0
            #define VARYINGS_NEED_CULLFACE
            #define FEATURES_GRAPH_VERTEX
            #define SHADERPASS SHADERPASS_FORWARD
            #include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
            #include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Texture.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.core/ShaderLibrary/TextureStack.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/ShaderGraphFunctions.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/Editor/ShaderGraph/Includes/ShaderPass.hlsl"
            #include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Hashes.hlsl"
            struct Attributes { float3 positionOS : POSITION; float3 normalOS : NORMAL; float4 tangentOS : TANGENT; float4 uv0 : TEXCOORD0; };
            struct Varyings
            {
                float4 positionCS : SV_POSITION; float3 positionWS; float3 normalWS; float4 tangentWS; float4 texCoord0;
                #if defined(SHADER_STAGE_FRAGMENT) && defined(VARYINGS_NEED_CULLFACE)
                FRONT_FACE_TYPE cullFace : FRONT_FACE_SEMANTIC;
                #endif
            };
            struct PackedVaryings
            {
                float4 positionCS : SV_POSITION; float3 interp0 : INTERP0; float3 interp1 : INTERP1; float4 interp2 : INTERP2; float4 interp3 : INTERP3;
                #if defined(SHADER_STAGE_FRAGMENT) && defined(VARYINGS_NEED_CULLFACE)
                FRONT_FACE_TYPE cullFace : FRONT_FACE_SEMANTIC;
                #endif
            };
            PackedVaryings PackVaryings (Varyings input) { return (PackedVaryings)input; }
            Varyings UnpackVaryings (PackedVaryings input) { return (Varyings)input; }
            struct SurfaceDescriptionInputs { float4 uv0; float FaceSign; };
            struct VertexDescriptionInputs { float3 ObjectSpaceNormal; float3 ObjectSpaceTangent; float3 ObjectSpacePosition; };
            CBUFFER_START(UnityPerMaterial)
            float4 Texture2D_5f3a_TexelSize;
            float Vector1_9c;
            CBUFFER_END
            SAMPLER(SamplerState_Linear_Repeat);
            TEXTURE2D(Texture2D_5f3a);
            SAMPLER(samplerTexture2D_5f3a);
            struct VertexDescription { float3 Position; float3 Normal; float3 Tangent; };
            VertexDescription VertexDescriptionFunction(VertexDescriptionInputs IN)
            {
                VertexDescription description = { IN.ObjectSpacePosition + 0.01 * IN.ObjectSpaceNormal, IN.ObjectSpaceNormal, IN.ObjectSpaceTangent };
                return description;
            }
            struct SurfaceDescription { float3 BaseColor, NormalTS, Emission; float Metallic, Smoothness, Occlusion, Alpha, AlphaClipThreshold; };
            SurfaceDescription SurfaceDescriptionFunction(SurfaceDescriptionInputs IN)
            {
                SurfaceDescription surface = (SurfaceDescription)0;
                UnityTexture2D _Property_1_Out_0 = UnityBuildTexture2DStructNoScale(Texture2D_5f3a);
                float4 _Sample_2_RGBA_0 = SAMPLE_TEXTURE2D(_Property_1_Out_0.tex, UnityBuildSamplerStateStruct(SamplerState_Linear_Repeat).samplerstate, _Property_1_Out_0.GetTransformedUV(IN.uv0.xy));
                float _Noise_3_Out_2;
                Hash_Tchou_2_1_float(floor(IN.uv0.xy * 16), _Noise_3_Out_2);
                surface.BaseColor = IsGammaSpace() ? _Sample_2_RGBA_0.xyz : SRGBToLinear(_Sample_2_RGBA_0.xyz);
                surface.NormalTS = float3(0, 0, 1);
                surface.Occlusion = 1;
                surface.Alpha = max(0, IN.FaceSign) ? 1 : 0;
                surface.AlphaClipThreshold = _Noise_3_Out_2 < Vector1_9c ? 2 : 0.5;
                return surface;
            }
            VertexDescriptionInputs BuildVertexDescriptionInputs(Attributes input)
            {
                VertexDescriptionInputs output = { input.normalOS, input.tangentOS.xyz, input.positionOS };
                return output;
            }
            SurfaceDescriptionInputs BuildSurfaceDescriptionInputs(Varyings input)
            {
                SurfaceDescriptionInputs output;
                ZERO_INITIALIZE(SurfaceDescriptionInputs, output);
                output.uv0 = input.texCoord0;
            #if defined(SHADER_STAGE_FRAGMENT) && defined(VARYINGS_NEED_CULLFACE)
                output.FaceSign = IS_FRONT_VFACE(input.cullFace, true, false);
            #endif
                return output;
            }
            #include "Packages/com.unity.render-pipelines.universal/Editor/ShaderGraph/Includes/Varyings.hlsl"
            #include "Packages/com.unity.render-pipelines.universal/Editor/ShaderGraph/Includes/PBRForwardPass.hlsl"
            ENDHLSL
        }
    }
    CustomEditorForRenderPipeline "UnityEditor.ShaderGraphLitGUI" "UnityEngine.Rendering.Universal.UniversalRenderPipelineAsset"
    FallBack "Hidden/Shader Graph/FallbackError"
}
