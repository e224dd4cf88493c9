// A sky from six pictures. Each pass is drawn on its own face of a cube.
Shader "Skybox/6 Sided"
{
    Properties
    {
        _Tint ("Tint", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Float) = 1
        _Rotation ("Degrees about the vertical", Float) = 0
        _FrontTex ("Toward +z", 2D) = "grey" {}
        _BackTex ("Toward -z", 2D) = "grey" {}
        _LeftTex ("Toward +x", 2D) = "grey" {}
        _RightTex ("Toward -x", 2D) = "grey" {}
        _UpTex ("Toward +y", 2D) = "grey" {}
        _DownTex ("Toward -y", 2D) = "grey" {}
    }

    CGINCLUDE
    #pragma vertex Place
    #include "Skybox.cginc"
    #pragma fragment Paint
    SamplerState sampler_linear_clamp;
    #define FACE(picture) Texture2D picture; \
        float4 Paint(float3 uv : TEXCOORD0) : SV_Target { return Tinted(picture.Sample(sampler_linear_clamp, uv.xy)); }
    ENDCG

    SubShader
    {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Pass { CGPROGRAM FACE(_FrontTex) ENDCG }
        Pass { CGPROGRAM FACE(_BackTex) ENDCG }
        Pass { CGPROGRAM FACE(_LeftTex) ENDCG }
        Pass { CGPROGRAM FACE(_RightTex) ENDCG }
        Pass { CGPROGRAM FACE(_UpTex) ENDCG }
        Pass { CGPROGRAM FACE(_DownTex) ENDCG }
    }
}
