// Unity's Unlit shaders and its 3D text. Like them, these are missing from the depth texture.
Shader "plain"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cutoff ("Lowest alpha that is drawn", Float) = 0.5
    }

    CGINCLUDE
    #pragma vertex Place
    $NAME
    #if !NAMED_GUI
    #pragma multi_compile_fog
    #endif
    #include "Textured.cginc"

    float4 _Color;
    float _Cutoff;

    float4 Color(Fragment fragment)
    {
        float4 texel = tex2D(_MainTex, fragment.uv);
    #if NAMED_COLOR
        return float4(_Color.rgb, 1);
    #elif NAMED_GUI
        return fragment.color * _Color * float4(1, 1, 1, texel.a);
    #elif NAMED_EDGE
        return texel * _Color;
    #elif NAMED_TRANSPARENT
        return texel;
    #else
        return float4(texel.rgb, 1);
    #endif
    }

    float4 Paint(Fragment fragment) : SV_Target
    {
    #if NAMED_CUTOUT
        clip(Color(fragment).a - _Cutoff);
    #endif
        return Fogged(fragment, Color(fragment), unity_FogColor);
    }

    // Blends in what the cut-out left.
    float4 SoftEdge(Fragment fragment) : SV_Target
    {
        clip(_Cutoff - Color(fragment).a);
        return Fogged(fragment, Color(fragment), unity_FogColor);
    }
    ENDCG

    SubShader
    {
        $STATE
        Pass
        {
            CGPROGRAM
            #pragma fragment Paint
            ENDCG
        }
        $MORE
    }
}
