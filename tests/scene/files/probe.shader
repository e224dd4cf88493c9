// Each pass shows one input as its colour. A material picks one with "passes".
Shader "probe"
{
    Properties
    {
        _Listed ("A colour with a default", Color) = (0.2, 0.4, 0.6, 0.8)
        _Picture ("A texture", 2D) = "red" {}
    }

    CGINCLUDE
    #pragma vertex Place
    float4 _Listed, _Unlisted, _Picture_ST, _Picture_TexelSize;
    float3 _Rows[2];
    float4x4 _Matrix;
    sampler2D _Picture;

    struct Corner
    {
        float4 position : POSITION;
        float3 normal : NORMAL;
        float4 tangent : TANGENT;
        float4 color : COLOR;
        float2 uv : TEXCOORD0;
        float2 uv2 : TEXCOORD1;
    };

    struct Probe
    {
        float4 position : SV_Position;
        float3 normal : TEXCOORD0;
        float4 tangent : TEXCOORD1;
        float4 color : TEXCOORD2;
        float4 uvs : TEXCOORD3;
    };

    Probe Place(Corner corner)
    {
        Probe probe = {UnityObjectToClipPos(corner.position), corner.normal, corner.tangent, corner.color,
                       float4(corner.uv, corner.uv2)};
        return probe;
    }

    float4 Listed() : SV_Target { return _Listed; }
    float4 Unlisted() : SV_Target { return _Unlisted; }
    float4 Time() : SV_Target { return _Time; }
    float4 Rows() : SV_Target { return float4(_Rows[1], _Rows[0].z); }
    float4 Matrix() : SV_Target { return _Matrix[1]; }
    float4 Normal(Probe probe) : SV_Target { return float4(probe.normal, 1); }
    float4 Tangent(Probe probe) : SV_Target { return probe.tangent; }
    float4 Color(Probe probe) : SV_Target { return probe.color; }
    float4 Uvs(Probe probe) : SV_Target { return probe.uvs; }
    float4 Tiling() : SV_Target { return _Picture_ST; }
    float4 TexelSize() : SV_Target { return _Picture_TexelSize / float4(1, 1, 255, 255); }
    float4 Sample() : SV_Target { return tex2Dlod(_Picture, _Unlisted); }

    float4 Keyword() : SV_Target
    {
    #ifdef BRIGHT
        return 1;
    #else
        return 0.2;
    #endif
    }
    ENDCG

    SubShader
    {
        Pass { Name "Listed" CGPROGRAM
            #pragma fragment Listed
            ENDCG }
        Pass { Name "Unlisted" CGPROGRAM
            #pragma fragment Unlisted
            ENDCG }
        Pass { Name "Time" CGPROGRAM
            #pragma fragment Time
            ENDCG }
        Pass { Name "Rows" CGPROGRAM
            #pragma fragment Rows
            ENDCG }
        Pass { Name "Matrix" CGPROGRAM
            #pragma fragment Matrix
            ENDCG }
        Pass { Name "Normal" CGPROGRAM
            #pragma fragment Normal
            ENDCG }
        Pass { Name "Tangent" CGPROGRAM
            #pragma fragment Tangent
            ENDCG }
        Pass { Name "Color" CGPROGRAM
            #pragma fragment Color
            ENDCG }
        Pass { Name "Uvs" CGPROGRAM
            #pragma fragment Uvs
            ENDCG }
        Pass { Name "Tiling" CGPROGRAM
            #pragma fragment Tiling
            ENDCG }
        Pass { Name "TexelSize" CGPROGRAM
            #pragma fragment TexelSize
            ENDCG }
        Pass { Name "Sample" CGPROGRAM
            #pragma fragment Sample
            ENDCG }
        Pass { Name "Keyword" CGPROGRAM
            #pragma fragment Keyword
            #pragma shader_feature BRIGHT
            ENDCG }
    }
}
