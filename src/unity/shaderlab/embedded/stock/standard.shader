// Unity's Standard shader in its metallic, specular and roughness set-ups. As in a saved material, keywords choose the
// maps and the mode, and _SrcBlend, _DstBlend and _ZWrite give the state.
Shader "standard"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cutoff ("Lowest alpha that is drawn", Float) = 0.5
        _Glossiness ("Smoothness", Float) = 0.5
        _GlossMapScale ("Scale of a map's smoothness", Float) = 1
        [Gamma] _Metallic ("Metalness", Float) = 0
        _MetallicGlossMap ("Metalness, and smoothness in alpha", 2D) = "white" {}
        _SpecColor ("Specular colour", Color) = (0.2, 0.2, 0.2, 1)
        _SpecGlossMap ("Specular colour, and smoothness in alpha", 2D) = "white" {}
        [ToggleOff] _SpecularHighlights ("Highlights", Float) = 1
        [ToggleOff] _GlossyReflections ("Reflections", Float) = 1
        [Normal] _BumpMap ("Normals", 2D) = "bump" {}
        _BumpScale ("Strength of the normals", Float) = 1
        _ParallaxMap ("Height, in green", 2D) = "black" {}
        _Parallax ("Depth of the relief", Float) = 0.02
        _OcclusionMap ("Occlusion, in green", 2D) = "white" {}
        _OcclusionStrength ("Strength of the occlusion", Float) = 1
        _EmissionColor ("Glow", Color) = (0, 0, 0, 1)
        _EmissionMap ("Glow", 2D) = "white" {}
        _DetailMask ("Where details show, in alpha", 2D) = "white" {}
        _DetailAlbedoMap ("Detail; grey changes nothing", 2D) = "grey" {}
        [Normal] _DetailNormalMap ("Normals of the detail", 2D) = "bump" {}
        _DetailNormalMapScale ("Strength of those normals", Float) = 1
        _UVSec ("UV set of the details", Float) = 0
        _SrcBlend ("Source factor", Float) = 1
        _DstBlend ("Destination factor", Float) = 0
        _ZWrite ("Depth write", Float) = 1
    }

    CGINCLUDE
    #pragma target 3.0
    #pragma multi_compile_fog
    #pragma shader_feature _ _ALPHATEST_ON _ALPHABLEND_ON _ALPHAPREMULTIPLY_ON
    #pragma shader_feature _NORMALMAP
    #pragma shader_feature _PARALLAXMAP
    #pragma shader_feature _EMISSION
    #pragma shader_feature _DETAIL_MULX2
    #pragma shader_feature _METALLICGLOSSMAP
    #pragma shader_feature _SPECGLOSSMAP
    #pragma shader_feature _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    #pragma shader_feature _SPECULARHIGHLIGHTS_OFF
    #pragma shader_feature _GLOSSYREFLECTIONS_OFF
    $NAME
    #if NAMED_SPECULAR
    #define UNITY_SETUP_BRDF_INPUT SpecularSetup
    #elif NAMED_AUTODESK
    #define UNITY_SETUP_BRDF_INPUT RoughnessSetup
    #else
    #define UNITY_SETUP_BRDF_INPUT MetallicSetup
    #endif
    ENDCG

    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Pass
        {
            Name "FORWARD"
            Tags { "LightMode" = "ForwardBase" }
            Blend [_SrcBlend] [_DstBlend]
            ZWrite [_ZWrite]
            CGPROGRAM
            #pragma vertex vertForwardBase
            #pragma fragment fragForwardBase
            #pragma multi_compile_fwdbase
            #include "UnityStandardCore.cginc"
            ENDCG
        }
        Pass
        {
            Name "FORWARD_DELTA"
            Tags { "LightMode" = "ForwardAdd" }
            Blend [_SrcBlend] One
            ZWrite Off
            CGPROGRAM
            #pragma vertex vertForwardAdd
            #pragma fragment fragForwardAdd
            #include "UnityStandardCore.cginc"
            ENDCG
        }
        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma vertex vertShadowCaster
            #pragma fragment fragShadowCaster
            #include "UnityStandardShadow.cginc"
            ENDCG
        }
    }
}
