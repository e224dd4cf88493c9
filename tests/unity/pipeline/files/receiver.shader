// Shows how much of the main light arrives, by each set of macros that the manual teaches. Its Fallback casts its shadow.
Shader "receiver"
{
    CGINCLUDE
    #pragma vertex Place
    #pragma fragment Paint
    #include "UnityCG.cginc"
    #include "AutoLight.cginc"
    struct Lit { float4 pos : SV_POSITION; LIGHTING_COORDS(0, 1) };
    Lit Place(appdata_base v)
    {
        Lit output;
        output.pos = UnityObjectToClipPos(v.vertex);
        TRANSFER_VERTEX_TO_FRAGMENT(output)
        return output;
    }
    ENDCG

    SubShader
    {
        Tags { "LightMode" = "ForwardBase" }
        Pass { Name "Old" CGPROGRAM
            #pragma multi_compile_fwdbase
            float4 Paint(Lit input) : SV_Target { return LIGHT_ATTENUATION(input); }
            ENDCG }
        Pass { Name "New" CGPROGRAM
            #pragma multi_compile_fwdbase
            float4 Paint(Lit input) : SV_Target { UNITY_LIGHT_ATTENUATION(light, input, 0) return light; }
            ENDCG }
        Pass { Name "NoPragma" CGPROGRAM
            float4 Paint(Lit input) : SV_Target { return SHADOW_ATTENUATION(input); }
            ENDCG }
    }
    Fallback "VertexLit"
}
