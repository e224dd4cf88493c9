// A green pass that lies nearer than the depth that the shader's DepthOnly pass draws, under a red one that lies on it.
Shader "hull"
{
    HLSLINCLUDE
    #pragma fragment Paint
    float4x4 unity_ObjectToWorld, unity_MatrixVP;
    float4 Place(float4 p : POSITION) : SV_POSITION { return mul(unity_MatrixVP, mul(unity_ObjectToWorld, p)); }
    float4 Nearer(float4 p : POSITION) : SV_POSITION { return Place(p - float4(0, 0, 0.1, 0)); }
    ENDHLSL

    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" }
        Pass { Tags { "LightMode" = "SRPDefaultUnlit" } HLSLPROGRAM
            #pragma vertex Nearer
            float4 Paint() : SV_Target { return float4(0, 1, 0, 1); }
            ENDHLSL }
        Pass { Tags { "LightMode" = "UniversalForward" } HLSLPROGRAM
            #pragma vertex Place
            float4 Paint() : SV_Target { return float4(1, 0, 0, 1); }
            ENDHLSL }
        Pass { Tags { "LightMode" = "DepthOnly" } HLSLPROGRAM
            #pragma vertex Place
            float4 Paint() : SV_Target { return 0; }
            ENDHLSL }
    }
}
