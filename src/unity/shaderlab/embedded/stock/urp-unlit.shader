// URP's Unlit shader, its form for particles, and Baked Lit, which takes ambient light alone. None casts a shadow.
Shader "urp-unlit"
{
    Properties
    {
        [MainColor] _BaseColor ("Colour", Color) = (1, 1, 1, 1)
        [MainTexture] _BaseMap ("Texture", 2D) = "white" {}
        _Cutoff ("Lowest alpha that is drawn", Float) = 0.5
        _BlendOp ("Blend operation", Float) = 0
        _Surface ("1 keeps alpha in the picture", Float) = 0
        _SrcBlend ("Source factor", Float) = 1
        _DstBlend ("Destination factor", Float) = 0
        _ZWrite ("Depth write", Float) = 1
        _Cull ("Side thrown away", Float) = 2
        _AlphaToMask ("Alpha sets coverage", Float) = 0
    }

    HLSLINCLUDE
    #pragma shader_feature _ALPHATEST_ON
    $NAME
    #include "Packages/com.unity.render-pipelines.universal/Shaders/UnlitInput.hlsl"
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
            #pragma vertex Place
            #pragma fragment Paint
            #pragma multi_compile_fog
            #pragma shader_feature _SURFACE_TYPE_TRANSPARENT
            #pragma shader_feature _ _ALPHAPREMULTIPLY_ON _ALPHAMODULATE_ON
            #include "Packages/com.unity.render-pipelines.universal/Shaders/UnlitForwardPass.hlsl"

            Varyings Place(Attributes vertex, float3 normal : NORMAL, float4 color : COLOR, out float4 tint : COLOR)
            {
            #if NAMED_PARTICLES
                tint = color;
            #elif NAMED_BAKED
                tint = float4(SampleSH(TransformObjectToWorldNormal(normal)), 1);
            #else
                tint = 1;
            #endif
                return UnlitPassVertex(vertex);
            }

            float4 Paint(Varyings input, float4 tint : COLOR) : SV_Target
            {
            #if NAMED_PARTICLES || NAMED_BAKED
                _BaseColor *= tint;
            #endif
                return UnlitPassFragment(input);
            }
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
