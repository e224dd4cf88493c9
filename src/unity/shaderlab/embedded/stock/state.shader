// The whole render state comes from the material, by name ("NotEqual") or by Unity's number.
// Only stock shaders may write [_A | _B], which reads the first of them that the material has. The names before
// the last are other customary ones, or set the alpha channel or the back faces apart from the rest.
Shader "state"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture", 2D) = "white" {}
        _Shade ("How much light counts; 0 is unlit", Range(0, 1)) = 1
        _Inflate ("Push along the normal", Float) = 0

        _Cull ("Side thrown away", Float) = 2
        _ZTest ("Depth test", Float) = 4
        _ZWrite ("Depth write", Float) = 1
        _ZClip ("Clip at the near and far planes", Float) = 1
        _Slope ("Depth offset by slope", Float) = 0
        _Units ("Depth offset in units", Float) = 0
        _ColorMask ("Channels written", Float) = 15
        _Src ("Source factor", Float) = 1
        _Dst ("Destination factor", Float) = 0
        _Op ("Blend operation", Float) = 0
        _Ref ("Stencil reference", Float) = 0
        _ReadMask ("Stencil read mask", Float) = 255
        _WriteMask ("Stencil write mask", Float) = 255
        _Comp ("Stencil test", Float) = 8
        _Pass ("When both tests pass", Float) = 0
        _Fail ("When the stencil test fails", Float) = 0
        _ZFail ("When the depth test fails", Float) = 0
    }

    CGINCLUDE
    #pragma vertex Place
    #pragma multi_compile_fog
    #define STOCK_INFLATE
    #include "Stock.cginc"
    ENDCG

    SubShader
    {
        Tags { "RenderType" = "Opaque" }
        Cull [_Cull]
        ZWrite [_ZWrite]
        Pass
        {
            Name "FORWARD"
            Tags { "LightMode" = "ForwardBase" }
            ZTest [_ZTest]
            ZClip [_ZClip]
            Offset [_OffsetFactor | _Slope], [_OffsetUnits | _Units]
            ColorMask [_ColorMask]
            Blend [_SrcBlend | _Src] [_DstBlend | _Dst],
                [_SrcBlendAlpha | _SrcA | _SrcBlend | _Src] [_DstBlendAlpha | _DstA | _DstBlend | _Dst]
            BlendOp [_BlendOp | _Op], [_BlendOpAlpha | _OpA | _BlendOp | _Op]
            Stencil
            {
                Ref [_StencilRef | _Stencil | _Ref]
                ReadMask [_StencilReadMask | _ReadMask]
                WriteMask [_StencilWriteMask | _WriteMask]
                CompFront [_StencilComp | _Comp]
                PassFront [_StencilPass | _StencilOp | _Pass]
                FailFront [_StencilFail | _Fail]
                ZFailFront [_StencilZFail | _ZFail]
                CompBack [_StencilCompBack | _CompBack | _CompB | _StencilComp | _Comp]
                PassBack [_StencilPassBack | _PassBack | _PassB | _StencilPass | _StencilOp | _Pass]
                FailBack [_StencilFailBack | _FailBack | _FailB | _StencilFail | _Fail]
                ZFailBack [_StencilZFailBack | _ZFailBack | _ZFailB | _StencilZFail | _ZFail]
            }
            CGPROGRAM
            #pragma fragment PartlyLit
            #pragma multi_compile _ _ADDITIONAL_LIGHTS
            #pragma multi_compile _ SHADOWS_SCREEN _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE
            #pragma multi_compile _ _SHADOWS_SOFT
            ENDCG
        }
        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0
            CGPROGRAM
            #pragma fragment Depth
            ENDCG
        }
    }
}
