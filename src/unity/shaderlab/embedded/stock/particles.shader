// Unity's particle shaders from before the Standard ones, and its lens flare. Fog takes each toward the colour that
// its blend would not show.
Shader "particles"
{
    Properties
    {
        _TintColor ("Tint; grey changes nothing", Color) = (0.5, 0.5, 0.5, 0.5)
        _MainTex ("Texture", 2D) = "white" {}
    }

    SubShader
    {
        $STATE
        Pass
        {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Paint
            $NAME
            #if !NAMED_FLARE && !NAMED_PREMULTIPLY
            #pragma multi_compile_fog
            #endif
            #include "Textured.cginc"

            float4 _TintColor;

            float4 Paint(Fragment fragment) : SV_Target
            {
                float4 texel = tex2D(_MainTex, fragment.uv);
                float4 color = texel * fragment.color, fog = 0;
            #if NAMED_ADDITIVE && NAMED_MULTIPLY
                color = 2 * _TintColor * fragment.color * float4(texel.rgb, 1 - texel.a);
            #elif NAMED_DOUBLE
                fog = 0.5;
                color = lerp(fog, color * float4(2, 2, 2, 1), color.a);
            #elif NAMED_MULTIPLY
                fog = 1;
                color = lerp(fog, color, color.a);
            #elif NAMED_SOFT
                color.rgb *= color.a;
            #elif NAMED_PREMULTIPLY
                color *= fragment.color.a;
            #elif !NAMED_MOBILE && (NAMED_ADDITIVE || NAMED_ALPHA)
                color *= 2 * _TintColor;
                color.a = saturate(color.a);
            #endif
            #if NAMED_ALPHA && !NAMED_MOBILE
                fog = unity_FogColor;
            #endif
                return Fogged(fragment, color, fog);
            }
            ENDCG
        }
    }
}
