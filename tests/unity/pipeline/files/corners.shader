// Effects that copy the picture, each with another idea of where its corners come from.
Shader "corners"
{
    Properties
    {
        [HDR] _Glow ("May pass 1", Color) = (0.2, 0.2, 0.2, 1)
        [HDR][Gamma] _Decoded ("The same, in sRGB", Color) = (0.2, 0.2, 0.2, 1)
    }

    CGINCLUDE
    sampler2D _MainTex;
    float4 _Glow, _Decoded;

    float4 FromSquare(float4 p : POSITION, out float2 uv : TEXCOORD0) : SV_POSITION
    {
        uv = p.xy;
        return float4((2 * p.xy - 1) * float2(1, _ProjectionParams.x), 0, 1);
    }

    float4 FromClipSpace(float4 p : POSITION, out float2 uv : TEXCOORD0) : SV_POSITION
    {
        uv = p.xy / 2 + 0.5;
    #if UNITY_UV_STARTS_AT_TOP
        uv.y = 1 - uv.y;
    #endif
        return float4(p.xy, 0, 1);
    }

    float4 Copy(float2 uv : TEXCOORD0) : SV_Target { return tex2D(_MainTex, uv); }
    float4 Glow() : SV_Target { return float4(_Glow.r, _Decoded.g, 0, 1); }
    ENDCG

    SubShader
    {
        Pass { Name "Square" CGPROGRAM
            #pragma vertex FromSquare
            #pragma fragment Copy
            ENDCG }
        Pass { Name "Clip" CGPROGRAM
            #pragma vertex FromClipSpace
            #pragma fragment Copy
            ENDCG }
        Pass { Name "Glow" CGPROGRAM
            #pragma vertex FromSquare
            #pragma fragment Glow
            ENDCG }
    }
}
