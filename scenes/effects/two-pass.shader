// The same effects with no second camera: the material chooses one for the hidden pass.
Shader "xrast/Effects/Two-pass"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _Gloss ("Highlight", Range(0, 1)) = 0
        _XRayColor ("X-ray colour", Color) = (0.2, 0.8, 1, 1)
        _Style ("Effect", Range(0, 15)) = 0
    }

    SubShader
    {
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry+1" }

        Pass
        {
            Name "Hidden"
            ZTest Greater
            ZWrite Off
            Blend One One

            CGPROGRAM
            #pragma vertex SurfaceVertex
            #pragma fragment StyledFragment
            #include "styles.cginc"

            float _Style;

            float4 StyledFragment(Surface input) : SV_Target
            {
                return Styled(input, _Style);
            }
            ENDCG
        }

        Pass
        {
            Name "Lit"
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma vertex SurfaceVertex
            #pragma fragment LitFragment
            #include "../shaders/set.cginc"
            ENDCG
        }
    }
}
