// A sky from a cube map.
Shader "Skybox/Cubemap"
{
    Properties
    {
        _Tint ("Tint", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Float) = 1
        _Rotation ("Degrees about the vertical", Float) = 0
        _Tex ("The cube map", Cube) = "grey" {}
    }

    CGINCLUDE
    #pragma vertex Place
    #include "Skybox.cginc"
    ENDCG

    SubShader
    {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Pass
        {
            CGPROGRAM
            #pragma fragment Paint
            samplerCUBE _Tex;
            float4 Paint(float3 direction : TEXCOORD0) : SV_Target { return Tinted(texCUBE(_Tex, direction)); }
            ENDCG
        }
    }
}
