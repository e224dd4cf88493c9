// Unity's Standard particle shaders, without the distortion that needs a GrabPass.
Shader "standard-particles"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Cutoff ("Lowest alpha that is drawn", Float) = 0.5
        [Gamma] _Metallic ("Metalness", Float) = 0
        _Glossiness ("Smoothness", Float) = 0.5
        _MetallicGlossMap ("Metalness, and smoothness in alpha", 2D) = "white" {}
        _BumpMap ("Normals", 2D) = "bump" {}
        _BumpScale ("Strength of the normals", Float) = 1
        _EmissionColor ("Glow", Color) = (0, 0, 0, 1)
        _EmissionMap ("Glow", 2D) = "white" {}
        _ColorAddSubDiff ("How the particle's colour is added", Vector) = (0, 0, 0, 0)
        _CameraFadeParams ("Start and inverse length of the fade", Vector) = (0, 0, 0, 0)
        _BlendOp ("Blend operation", Float) = 0
        _SrcBlend ("Source factor", Float) = 1
        _DstBlend ("Destination factor", Float) = 0
        _ZWrite ("Depth write", Float) = 1
        _Cull ("Side thrown away", Float) = 2
    }

    CGINCLUDE
    #pragma multi_compile_fog
    #pragma shader_feature _ _ALPHATEST_ON _ALPHABLEND_ON _ALPHAPREMULTIPLY_ON _ALPHAMODULATE_ON
    #pragma shader_feature _ _COLOROVERLAY_ON _COLORCOLOR_ON _COLORADDSUBDIFF_ON
    #pragma shader_feature _METALLICGLOSSMAP
    #pragma shader_feature _NORMALMAP
    #pragma shader_feature _EMISSION
    #pragma shader_feature _FADING_ON
    #pragma shader_feature _REQUIRE_UV2
    #ifdef UNITY_PASS_SHADOWCASTER
    #include "UnityStandardParticleShadow.cginc"
    #else
    #include "UnityStandardParticles.cginc"
    #endif
    ENDCG

    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            Cull Off
            CGPROGRAM
            #pragma vertex vertParticleShadowCaster
            #pragma fragment fragParticleShadowCaster
            ENDCG
        }
        BlendOp [_BlendOp]
        Blend [_SrcBlend] [_DstBlend]
        ZWrite [_ZWrite]
        Cull [_Cull]
        $STATE
        $MORE
    }
}
