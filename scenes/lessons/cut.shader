// Throws away all that is nearer than the plane z = 0, and counts in the stencil buffer the faces that are left:
// up for a back face, down for a front one. The count is not 0 exactly where the plane is inside the mesh.
Shader "xrast/Cut"
{
    CGINCLUDE
    #pragma vertex vert
    #pragma fragment frag
    #include "UnityCG.cginc"

    float4 vert(appdata_base input, out float z : TEXCOORD0, out float3 normal : NORMAL) : SV_POSITION
    {
        z = mul(unity_ObjectToWorld, input.vertex).z;
        normal = UnityObjectToWorldNormal(input.normal);
        return UnityObjectToClipPos(input.vertex);
    }

    float4 frag(float z : TEXCOORD0, float3 normal : NORMAL) : SV_Target
    {
        clip(z);
        return 0.5 + 0.4 * saturate(dot(normalize(normal), _WorldSpaceLightPos0.xyz));
    }
    ENDCG

    SubShader
    {
        Pass
        {
            Name "Count"
            Cull Off
            ZTest Always
            ZWrite Off
            ColorMask 0
            Stencil { PassBack IncrWrap PassFront DecrWrap }
            CGPROGRAM
            ENDCG
        }
        Pass
        {
            Name "Surface"
            CGPROGRAM
            ENDCG
        }
    }
}
