// A lit surface that glows where something hides it.
Shader "XRay"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _XRayColor ("X-ray colour", Color) = (0.1, 0.75, 1, 1)
    }

    CGINCLUDE
    #include "UnityCG.cginc"
    #include "Lighting.cginc"

    sampler2D _MainTex;
    float4 _MainTex_ST, _Color, _XRayColor;

    struct v2f
    {
        float4 position : SV_POSITION;
        float2 uv : TEXCOORD0;
        float3 normal : TEXCOORD1;
        float3 toEye : TEXCOORD2;
    };

    v2f vert(appdata_base v)
    {
        v2f o;
        o.position = UnityObjectToClipPos(v.vertex);
        o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
        o.normal = UnityObjectToWorldNormal(v.normal);
        o.toEye = WorldSpaceViewDir(v.vertex);
        return o;
    }
    ENDCG

    SubShader
    {
        // After the walls, so that their depth is there to test against.
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry+1" }

        // First, so that the object's own depth is not there yet and it cannot x-ray itself.
        Pass
        {
            Name "Hidden"
            ZTest Greater
            ZWrite Off
            Blend One One

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag

            float4 frag(v2f i) : SV_Target
            {
                float rim = 1 - saturate(dot(normalize(i.normal), normalize(i.toEye)));
                return float4(_XRayColor.rgb * (0.15 + rim), 0);
            }
            ENDCG
        }

        Pass
        {
            Name "Lit"
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag

            float4 frag(v2f i) : SV_Target
            {
                float facing = saturate(dot(normalize(i.normal), _WorldSpaceLightPos0.xyz));
                float3 light = UNITY_LIGHTMODEL_AMBIENT.rgb + _LightColor0.rgb * facing;
                return tex2D(_MainTex, i.uv) * _Color * float4(light, 1);
            }
            ENDCG
        }
    }
}
