// Shows a texture through a sampler of its own, whose name says that it mirrors.
Shader "Tests/Mirroring"
{
    Properties { _MainTex ("Texture", 2D) = "white" {} }
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #include "UnityCG.cginc"
            Texture2D _MainTex;
            SamplerState point_mirror_sampler;
            float4 _MainTex_ST;
            float4 frag(v2f_img i) : SV_Target { return _MainTex.Sample(point_mirror_sampler, TRANSFORM_TEX(i.uv, _MainTex)); }
            ENDCG
        }
    }
}
