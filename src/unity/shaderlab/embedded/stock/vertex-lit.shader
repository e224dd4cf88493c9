// Unity's shaders that light each vertex as the fixed-function pipeline did.
Shader "vertex-lit"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cutoff ("Highest alpha that is not drawn", Float) = 0.5
        _SpecColor ("Highlight", Color) = (1, 1, 1, 1)
        _Shininess ("Tightness of the highlight", Float) = 0.7
        _Emission ("Glow", Color) = (0, 0, 0, 0)
        _EmisColor ("A particle's glow", Color) = (0.2, 0.2, 0.2, 0)
        _Illum ("Glow, in alpha", 2D) = "white" {}
        _LightMap ("Baked light", 2D) = "black" {}
    }

    CGINCLUDE
    #pragma vertex Place
    #pragma multi_compile_fog
    $NAME
    #include "UnityCG.cginc"
    #include "VertexLighting.hlsl"

    sampler2D _MainTex, _Illum, _LightMap;
    float4 _MainTex_ST, _Illum_ST, _LightMap_ST, _Color, _SpecColor, _Emission, _EmisColor;
    float _Cutoff, _Shininess;

    struct Fragment
    {
        float4 pos : SV_POSITION, uvs : TEXCOORD0, light : COLOR0;
        float3 highlight : COLOR1;
        UNITY_FOG_COORDS(1)
    };

    Fragment Place(appdata_full v)
    {
        Fragment fragment = (Fragment)0;
        TRANSFER_SHADOW_CASTER_NORMALOFFSET(fragment)
        UNITY_TRANSFER_FOG(fragment, fragment.pos);
        fragment.uvs.xy = TRANSFORM_TEX(v.texcoord, _MainTex);
    #if NAMED_PARTICLES
        fragment.light = xrast_VertexColor(v.vertex, v.normal, v.color, v.color, _EmisColor);
    #elif NAMED_MOBILE
        fragment.light = xrast_VertexColor(v.vertex, v.normal, 1, 1, 0);
    #else
    #if NAMED_ILLUMIN || NAMED_LIGHTMAPPED
        fragment.light = xrast_VertexColor(v.vertex, v.normal, _Color, 0, 0);
    #else
        fragment.light = xrast_VertexColor(v.vertex, v.normal, _Color, _Color, _Emission);
    #endif
        fragment.highlight = xrast_VertexHighlight(v.vertex, v.normal, _SpecColor, _Shininess);
    #endif
    #if NAMED_ILLUMIN
        fragment.uvs.zw = TRANSFORM_TEX(v.texcoord, _Illum);
    #elif NAMED_LIGHTMAPPED
        fragment.uvs.zw = TRANSFORM_TEX(v.texcoord1, _LightMap);
    #endif
        return fragment;
    }

    // The vertex's light is at half strength. All but the particles and the glowing shader double it.
    float3 Light(Fragment fragment)
    {
    #if NAMED_PARTICLES
        return fragment.light.rgb;
    #elif NAMED_ILLUMIN
        return lerp(fragment.light.rgb, _Color.rgb, tex2D(_Illum, fragment.uvs.zw).a);
    #elif NAMED_LIGHTMAPPED
        return 2 * fragment.light.rgb + _Color.rgb * tex2D(_LightMap, fragment.uvs.zw).rgb;
    #else
        return 2 * fragment.light.rgb;
    #endif
    }

    float Alpha(Fragment fragment)
    {
        float alpha = tex2D(_MainTex, fragment.uvs.xy).a * fragment.light.a;
    #if NAMED_CUTOUT
        clip(alpha > _Cutoff ? 1 : -1);
    #elif !NAMED_TRANSPARENT && !NAMED_PARTICLES
        alpha = 1;
    #endif
        return alpha;
    }

    float4 Lit(Fragment fragment) : SV_Target
    {
        float4 color = float4(tex2D(_MainTex, fragment.uvs.xy).rgb * Light(fragment) + fragment.highlight, Alpha(fragment));
        UNITY_APPLY_FOG(fragment.fogCoord, color);
        return color;
    }

    float4 Depth(Fragment fragment) : SV_Target { return 0 * Alpha(fragment); }
    ENDCG

    SubShader
    {
        $STATE
        Pass
        {
            Name "BASE"
            Tags { "LightMode" = "Vertex" }
            CGPROGRAM
            #pragma fragment Lit
            ENDCG
        }
        $MORE
    }
}
