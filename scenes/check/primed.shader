// For URP: a colour pass that swells the mesh, and a DepthOnly pass that does so only if it is asked to.
Shader "Check/Primed" {
    Properties {
        _DepthSwell ("How far the DepthOnly pass swells it", Float) = 0
    }
    HLSLINCLUDE
    #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
    float _DepthSwell;
    float4 Swell(float4 vertex, float3 normal, float by) { return TransformObjectToHClip(vertex.xyz + normal * by); }
    float4 frag() : SV_Target { return float4(0.2, 0.75, 1, 1); }
    ENDHLSL
    SubShader {
        Tags { "RenderPipeline" = "UniversalPipeline" }
        Pass {
            Tags { "LightMode" = "UniversalForward" }
            HLSLPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            float4 vert(float4 vertex : POSITION, float3 normal : NORMAL) : SV_POSITION { return Swell(vertex, normal, 0.125); }
            ENDHLSL
        }
        Pass {
            Tags { "LightMode" = "DepthOnly" }
            ColorMask 0
            HLSLPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            float4 vert(float4 vertex : POSITION, float3 normal : NORMAL) : SV_POSITION { return Swell(vertex, normal, _DepthSwell); }
            ENDHLSL
        }
    }
}
