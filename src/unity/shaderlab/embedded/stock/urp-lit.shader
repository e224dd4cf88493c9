// URP's Lit, Complex Lit and Simple Lit shaders. As in a saved material, keywords choose the maps and the mode, and
// properties give the state.
Shader "urp-lit"
{
    Properties
    {
        [MainColor] _BaseColor ("Colour", Color) = (1, 1, 1, 1)
        [MainTexture] _BaseMap ("Texture", 2D) = "white" {}
        _Cutoff ("Lowest alpha that is drawn", Float) = 0.5
        _Smoothness ("Smoothness", Float) = 0.5
        _Metallic ("Metalness", Float) = 0
        _MetallicGlossMap ("Metalness, and smoothness in alpha", 2D) = "white" {}
        _SpecColor ("Specular colour", Color) = $MORE
        _SpecGlossMap ("Specular colour, and smoothness in alpha", 2D) = "white" {}
        [ToggleOff] _SpecularHighlights ("Highlights", Float) = 1
        [ToggleOff] _EnvironmentReflections ("Reflections", Float) = 1
        [Normal] _BumpMap ("Normals", 2D) = "bump" {}
        _BumpScale ("Strength of the normals", Float) = 1
        _ParallaxMap ("Height, in green", 2D) = "black" {}
        _Parallax ("Depth of the relief", Float) = 0.005
        _OcclusionMap ("Occlusion, in green", 2D) = "white" {}
        _OcclusionStrength ("Strength of the occlusion", Float) = 1
        [HDR] _EmissionColor ("Glow", Color) = (0, 0, 0, 1)
        _EmissionMap ("Glow", 2D) = "white" {}
        _DetailMask ("Where details show, in alpha", 2D) = "white" {}
        _DetailAlbedoMap ("Detail; grey changes nothing", 2D) = "linearGrey" {}
        _DetailAlbedoMapScale ("Strength of the detail", Float) = 1
        [Normal] _DetailNormalMap ("Normals of the detail", 2D) = "bump" {}
        _DetailNormalMapScale ("Strength of those normals", Float) = 1
        _Surface ("1 keeps alpha in the picture", Float) = 0
        _SrcBlend ("Source factor", Float) = 1
        _DstBlend ("Destination factor", Float) = 0
        _ZWrite ("Depth write", Float) = 1
        _Cull ("Side thrown away", Float) = 2
        _AlphaToMask ("Alpha sets coverage", Float) = 0
    }

    HLSLINCLUDE
    #pragma shader_feature _ALPHATEST_ON
    #pragma shader_feature _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    #pragma shader_feature _GLOSSINESS_FROM_BASE_ALPHA
    $NAME
    #if NAMED_SIMPLE
    #include "Packages/com.unity.render-pipelines.universal/Shaders/SimpleLitInput.hlsl"
    #else
    #include "Packages/com.unity.render-pipelines.universal/Shaders/LitInput.hlsl"
    #endif
    ENDHLSL

    SubShader
    {
        Tags { "RenderType" = "Opaque" "RenderPipeline" = "UniversalPipeline" }
        Cull [_Cull]
        Pass
        {
            $STATE
            Blend [_SrcBlend] [_DstBlend], [_SrcBlendAlpha | _SrcBlend] [_DstBlendAlpha | _DstBlend]
            ZWrite [_ZWrite]
            AlphaToMask [_AlphaToMask]
            HLSLPROGRAM
            #pragma multi_compile_fog
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE
            #pragma multi_compile _ _SHADOWS_SOFT
            #pragma shader_feature _RECEIVE_SHADOWS_OFF
            #pragma shader_feature _SURFACE_TYPE_TRANSPARENT
            #pragma shader_feature _ _ALPHAPREMULTIPLY_ON _ALPHAMODULATE_ON
            #pragma shader_feature _NORMALMAP
            #pragma shader_feature _EMISSION
            #if NAMED_SIMPLE
            #pragma vertex LitPassVertexSimple
            #pragma fragment LitPassFragmentSimple
            #pragma shader_feature _ _SPECGLOSSMAP _SPECULAR_COLOR
            #include "Packages/com.unity.render-pipelines.universal/Shaders/SimpleLitForwardPass.hlsl"
            #else
            #pragma vertex LitPassVertex
            #pragma fragment LitPassFragment
            #pragma shader_feature _SPECULAR_SETUP
            #pragma shader_feature _METALLICSPECGLOSSMAP
            #pragma shader_feature _OCCLUSIONMAP
            #pragma shader_feature _PARALLAXMAP
            #pragma shader_feature _ _DETAIL_MULX2 _DETAIL_SCALED
            #pragma shader_feature _ _CLEARCOAT _CLEARCOATMAP
            #pragma shader_feature _SPECULARHIGHLIGHTS_OFF
            #pragma shader_feature _ENVIRONMENTREFLECTIONS_OFF
            #include "Packages/com.unity.render-pipelines.universal/Shaders/LitForwardPass.hlsl"
            #endif
            ENDHLSL
        }
        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            HLSLPROGRAM
            #pragma vertex ShadowPassVertex
            #pragma fragment ShadowPassFragment
            #include "Packages/com.unity.render-pipelines.universal/Shaders/ShadowCasterPass.hlsl"
            ENDHLSL
        }
        Pass
        {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask 0
            HLSLPROGRAM
            #pragma vertex DepthOnlyVertex
            #pragma fragment DepthOnlyFragment
            #include "Packages/com.unity.render-pipelines.universal/Shaders/DepthOnlyPass.hlsl"
            ENDHLSL
        }
    }
}
