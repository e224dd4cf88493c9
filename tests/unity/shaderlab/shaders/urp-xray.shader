Shader "URP/XRay"
{
    Properties
    {
        [Header(Base)][Space(10)]
        [MainTexture] _BaseMap("Base Map", 2D) = "white" {}
        [MainColor] _BaseColor("Base Color", Color) = (1, 1, 1, 1)
        [HDR] _XRayColor("X-Ray", Color) = (0, 1, 2, 1)
        [Enum(UnityEngine.Rendering.CompareFunction)] _ZTest("ZTest", Integer) = 5
    }
    SubShader
    {
        Tags { "RenderPipeline" = "UniversalRenderPipeline" "Queue" = "Geometry+10" }
        HLSLINCLUDE
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
        CBUFFER_START(UnityPerMaterial)
        float4 _BaseMap_ST;
        half4 _BaseColor, _XRayColor;
        CBUFFER_END
        TEXTURE2D(_BaseMap);    SAMPLER(sampler_BaseMap);
        struct a2v { float4 positionOS : POSITION; float4 normalOS : NORMAL; float2 uv : TEXCOORD; };
        struct v2f { float4 positionCS : SV_POSITION; float2 uv : TEXCOORD; float3 normalWS : NORMAL; float3 positionWS : POSITION_WS; half fog : FOG; DECLARE_LIGHTMAP_OR_SH(lightmapUV, vertexSH, 3); };
        v2f VERT(a2v i)
        {
            v2f o = (v2f)0;
            VertexPositionInputs p = GetVertexPositionInputs(i.positionOS);
            o.positionCS = p.positionCS; o.positionWS = p.positionWS;
            o.normalWS = TransformObjectToWorldNormal(i.normalOS, true);
            o.uv = TRANSFORM_TEX(i.uv, _BaseMap);
            o.fog = ComputeFogFactor(p.positionCS.z);
            OUTPUT_SH(o.normalWS.xyz, o.vertexSH);
            return o;
        }
        ENDHLSL
        Pass
        {
            Tags { "LightMode" = "UniversalForward" }
            HLSLPROGRAM
            #pragma prefer_hlslcc gles
            #pragma vertex VERT
            #pragma fragment FRAG
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE
            #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
            #pragma multi_compile_fragment _ _SHADOWS_SOFT
            real4 FRAG(v2f i) : SV_TARGET
            {
                Light light = GetMainLight(TransformWorldToShadowCoord(i.positionWS));
                real3 lit = LightingLambert(light.color, light.direction, NormalizeNormalPerPixel(i.normalWS)) * light.shadowAttenuation;
                for (uint k = 0u; k < GetAdditionalLightsCount(); ++k) { Light more = GetAdditionalLight(k, i.positionWS); lit += more.color * more.distanceAttenuation; }
                lit += SAMPLE_GI(i.lightmapUV, i.vertexSH, i.normalWS) * 0.5 + 0.5 * _GlossyEnvironmentColor;
                return real4(MixFog(lit * SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, i.uv) * _BaseColor, i.fog), 1);
            }
            ENDHLSL
        }
        Pass
        {
            Blend One One ZTest [_ZTest] ZWrite Off
            HLSLPROGRAM
            #pragma vertex VERT
            #pragma fragment FRAG
            half4 FRAG(v2f i) : SV_Target { return _XRayColor * Pow4(1 - saturate(dot(normalize(i.normalWS), GetWorldSpaceNormalizeViewDir(i.positionWS)))) + 0.1; }
            ENDHLSL
        }
        UsePass "Universal Render Pipeline/Lit/ShadowCaster"
        UsePass "Universal Render Pipeline/Lit/DepthNormals"
    }
    FallBack "Hidden/Universal Render Pipeline/FallbackError"
}
