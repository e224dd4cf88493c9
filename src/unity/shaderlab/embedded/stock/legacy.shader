// Unity's Lambert and Blinn-Phong shaders from before Standard: Diffuse, Bumped Specular, Reflective/Diffuse and the rest.
Shader "legacy"
{
    Properties
    {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Texture; alpha is also gloss", 2D) = "white" {}
        _Cutoff ("Lowest alpha that is drawn", Float) = 0.5
        _SpecColor ("Highlight", Color) = (0.5, 0.5, 0.5, 1)
        _Shininess ("Tightness of the highlight", Float) = 0.078125
        _BumpMap ("Normals", 2D) = "bump" {}
        _ParallaxMap ("Height, in alpha", 2D) = "black" {}
        _Parallax ("Depth of the relief", Float) = 0.02
        _Cube ("Surroundings", Cube) = "" {}
        _ReflectColor ("Colour of reflections", Color) = (1, 1, 1, 0.5)
        _Illum ("Glow, in alpha", 2D) = "white" {}
        _LightMap ("Baked light", 2D) = "black" {}
        _Detail ("Detail", 2D) = "gray" {}
        _DecalTex ("Decal", 2D) = "black" {}
    }

    SubShader
    {
        $STATE
        CGPROGRAM
        $NAME
        #if NAMED_MOBILE && NAMED_SPECULAR
        #pragma surface Describe Phone noforwardadd
        #elif NAMED_MOBILE
        #pragma surface Describe Lambert noforwardadd
        #elif NAMED_CUTOUT && NAMED_SPECULAR
        #pragma surface Describe BlinnPhong alphatest:_Cutoff
        #elif NAMED_CUTOUT
        #pragma surface Describe Lambert alphatest:_Cutoff
        #elif NAMED_TRANSPARENT && NAMED_SPECULAR
        #pragma surface Describe BlinnPhong alpha:fade
        #elif NAMED_TRANSPARENT
        #pragma surface Describe Lambert alpha:fade
        #elif NAMED_SPECULAR
        #pragma surface Describe BlinnPhong
        #else
        #pragma surface Describe Lambert
        #endif

        sampler2D _MainTex, _BumpMap, _ParallaxMap, _Illum, _LightMap, _Detail, _DecalTex;
        samplerCUBE _Cube;
        float4 _Color, _ReflectColor;
        float _Shininess, _Parallax;

        struct Input
        {
            float2 uv_MainTex, uv_BumpMap, uv_Illum, uv2_LightMap, uv_Detail, uv_DecalTex;
            float3 viewDir, worldRefl;
            INTERNAL_DATA
        };

        void Describe(Input input, inout SurfaceOutput surface)
        {
            float2 shift = 0;
        #if NAMED_PARALLAX
            shift = ParallaxOffset(tex2D(_ParallaxMap, input.uv_BumpMap).a, _Parallax, input.viewDir);
        #endif
        #if NAMED_MOBILE && NAMED_BUMPED
            surface.Normal = UnpackNormal(tex2D(_BumpMap, input.uv_MainTex));
        #elif NAMED_BUMPED || NAMED_PARALLAX
            surface.Normal = UnpackNormal(tex2D(_BumpMap, input.uv_BumpMap + shift));
        #endif

            float4 texel = tex2D(_MainTex, input.uv_MainTex + shift);
        #if NAMED_DETAIL
            texel.rgb *= tex2D(_Detail, input.uv_Detail).rgb * unity_ColorSpaceDouble.rgb;
        #elif NAMED_DECAL
            float4 decal = tex2D(_DecalTex, input.uv_DecalTex);
            texel.rgb = lerp(texel.rgb, decal.rgb, decal.a);
        #endif
        #if NAMED_MOBILE
            float4 color = texel;
        #else
            float4 color = texel * _Color;
        #endif
            surface.Albedo = color.rgb;
            surface.Alpha = color.a;
            surface.Gloss = texel.a;
            surface.Specular = _Shininess;

        #if NAMED_REFLECTIVE
            surface.Emission = texCUBE(_Cube, WorldReflectionVector(input, surface.Normal)).rgb * _ReflectColor.rgb * texel.a;
        #elif NAMED_ILLUMIN
            surface.Emission = color.rgb * tex2D(_Illum, input.uv_Illum + shift).a;
        #elif NAMED_LIGHTMAPPED
            surface.Emission = color.rgb * tex2D(_LightMap, input.uv2_LightMap).rgb;
        #endif
        }

        // The phone's highlight takes the light's colour alone.
        float4 LightingPhone(SurfaceOutput surface, float3 toEye, UnityGI gi)
        {
            _SpecColor = 1;
            return LightingBlinnPhong(surface, toEye, gi);
        }
        ENDCG
        $MORE
    }
}
