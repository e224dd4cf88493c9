// Includes nothing, so that compiling it takes few allocations.
Shader "small"
{
    Properties { _Color ("Colour", Color) = (1, 1, 1, 1) }
    SubShader
    {
        GrabPass { }
        Pass
        {
            HLSLPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            sampler2D _MainTex;
            float4 _Color;
            float4x4 unity_ObjectToWorld;
            float4 Place(float4 position : POSITION) : SV_Position { return mul(unity_ObjectToWorld, position); }
            float4 Shade() : SV_Target { return tex2D(_MainTex, 0.5) * _Color; }
            ENDHLSL
        }
    }
}
