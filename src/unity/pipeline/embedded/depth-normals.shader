// Fills _CameraDepthNormalsTexture, or with WORLD_NORMALS URP's _CameraNormalsTexture, as a replacement shader on RenderType.
Shader "xrast/DepthNormals"
{
    CGINCLUDE
    #pragma vertex vert
    #pragma fragment frag
    #pragma multi_compile _ WORLD_NORMALS
    #include "UnityCG.cginc"

    sampler2D _MainTex;
    float4 _MainTex_ST, _Color;
    float _Cutoff;

    struct Varyings
    {
        float4 position : SV_POSITION;
        float4 normalAndDepth : TEXCOORD0;
        float2 uv : TEXCOORD1;
    };

    Varyings vert(appdata_base v)
    {
        Varyings o;
        o.position = UnityObjectToClipPos(v.vertex);
        o.normalAndDepth = float4(COMPUTE_VIEW_NORMAL, COMPUTE_DEPTH_01);
    #ifdef WORLD_NORMALS
        o.normalAndDepth.xyz = UnityObjectToWorldNormal(v.normal);
    #endif
        o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
        return o;
    }

    float4 encode(Varyings i)
    {
    #ifdef WORLD_NORMALS
        return float4(normalize(i.normalAndDepth.xyz), 0);
    #else
        return EncodeDepthNormal(i.normalAndDepth.w, normalize(i.normalAndDepth.xyz));
    #endif
    }
    ENDCG

    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Pass
        {
            CGPROGRAM
            float4 frag(Varyings i) : SV_Target { return encode(i); }
            ENDCG
        }
    }
    SubShader
    {
        Tags { "RenderType" = "TransparentCutout" }
        Pass
        {
            CGPROGRAM
            float4 frag(Varyings i) : SV_Target
            {
                clip(tex2D(_MainTex, i.uv).a * _Color.a - _Cutoff);
                return encode(i);
            }
            ENDCG
        }
    }
}
