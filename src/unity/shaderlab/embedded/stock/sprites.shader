// Unity's sprite shaders. Their colours are premultiplied.
Shader "sprites"
{
    Properties
    {
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _MainTex ("Sprite", 2D) = "white" {}
        _Cutoff ("Lowest alpha that masks", Float) = 0
        [MaterialToggle] PixelSnap ("Move corners onto pixels", Float) = 0
    }

    CGINCLUDE
    #pragma vertex SpriteVert
    #pragma multi_compile _ PIXELSNAP_ON
    #include "Lighting.cginc"
    #include "UnitySprites.cginc"

    float _Cutoff;

    float4 Mask(v2f fragment) : SV_Target
    {
        clip(SampleSpriteTexture(fragment.texcoord).a - _Cutoff);
        return _Color;
    }

    struct Input { float2 uv_MainTex; float4 color : COLOR; };

    void Diffuse(Input input, inout SurfaceOutput surface)
    {
        float4 color = SampleSpriteTexture(input.uv_MainTex) * input.color * _Color * _RendererColor;
        surface.Albedo = color.rgb * color.a;
        surface.Alpha = color.a;
    }
    ENDCG

    SubShader
    {
        $STATE
        $MORE
    }
}
