// Unity's Reflective shaders without per-pixel light: one pass reflects, and a second may add vertex light.
Shader "reflective"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture; alpha is how much it reflects", 2D) = "white" {}
        _BumpMap ("Normals", 2D) = "bump" {}
        _Cube ("Surroundings", Cube) = "" {}
        _ReflectColor ("Colour of reflections", Color) = (1, 1, 1, 0.5)
    }

    CGINCLUDE
    #pragma vertex Place
    #pragma multi_compile_fog
    $NAME
    #include "UnityStandardUtils.cginc"

    sampler2D _MainTex, _BumpMap;
    samplerCUBE _Cube;
    float4 _MainTex_ST, _BumpMap_ST, _Color, _ReflectColor;

    struct Fragment
    {
        float4 position : SV_POSITION, uvs : TEXCOORD0;
        float3 fromEye : TEXCOORD1, light : COLOR;
        UNITY_FOG_COORDS(2)
        float3x3 basis : TEXCOORD3;
    };

    Fragment Place(appdata_tan vertex)
    {
        Fragment fragment;
        fragment.position = UnityObjectToClipPos(vertex.vertex);
        fragment.uvs = float4(TRANSFORM_TEX(vertex.texcoord, _MainTex), TRANSFORM_TEX(vertex.texcoord, _BumpMap));
        fragment.fromEye = -WorldSpaceViewDir(vertex.vertex);
        fragment.light = ShadeVertexLights(vertex.vertex, vertex.normal);
        fragment.basis = CreateTangentToWorldPerVertex(UnityObjectToWorldNormal(vertex.normal),
                                                       UnityObjectToWorldDir(vertex.tangent.xyz), vertex.tangent.w);
        UNITY_TRANSFER_FOG(fragment, fragment.position);
        return fragment;
    }

    // The bumped shaders have their ambient light in this pass, and the other in the next.
    float4 Reflect(Fragment fragment) : SV_Target
    {
        float4 texel = tex2D(_MainTex, fragment.uvs.xy);
    #if NAMED_BUMPED
        float3 normal = mul(UnpackNormal(tex2D(_BumpMap, fragment.uvs.zw)), fragment.basis);
        float4 color = texel * UNITY_LIGHTMODEL_AMBIENT;
    #else
        float3 normal = fragment.basis[2];
        float4 color = 0;
    #endif
        color += texCUBE(_Cube, reflect(fragment.fromEye, normal)) * _ReflectColor * texel.a;
        UNITY_APPLY_FOG(fragment.fogCoord, color);
        return float4(color.rgb, 1);
    }

    float4 Lit(Fragment fragment) : SV_Target
    {
    #if NAMED_BUMPED
        fragment.light -= UNITY_LIGHTMODEL_AMBIENT.rgb;
    #endif
        float4 color = float4(tex2D(_MainTex, fragment.uvs.xy).rgb * _Color.rgb * fragment.light, 1);
        UNITY_APPLY_FOG_COLOR(fragment.fogCoord, color, float4(0, 0, 0, 0));
        return color;
    }
    ENDCG

    SubShader
    {
        $STATE
        Pass
        {
            Name "BASE"
            Tags { "LightMode" = "Always" }
            CGPROGRAM
            #pragma fragment Reflect
            ENDCG
        }
        $MORE
    }
}
