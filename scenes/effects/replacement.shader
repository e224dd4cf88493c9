// A replacement shader with a SubShader for each effect. A camera with the tag "XRay" draws them all, each
// on the objects whose "XRay" has its value. A camera with a tag such as "Style3" draws only that one.
Shader "xrast/Effects/Replacement"
{
    CGINCLUDE
    #include "styles.cginc"
    ENDCG

    Category
    {
        Stencil { Ref 1 Comp Equal }
        ZTest Always
        ZWrite Off
        Blend One One

        SubShader
        {
            Tags { "XRay" = "Style0" "Style0" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style0
                float4 Style0(Surface input) : SV_Target { return Styled(input, 0); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style1" "Style1" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style1
                float4 Style1(Surface input) : SV_Target { return Styled(input, 1); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style2" "Style2" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style2
                float4 Style2(Surface input) : SV_Target { return Styled(input, 2); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style3" "Style3" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style3
                float4 Style3(Surface input) : SV_Target { return Styled(input, 3); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style4" "Style4" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style4
                float4 Style4(Surface input) : SV_Target { return Styled(input, 4); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style5" "Style5" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style5
                float4 Style5(Surface input) : SV_Target { return Styled(input, 5); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style6" "Style6" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style6
                float4 Style6(Surface input) : SV_Target { return Styled(input, 6); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style7" "Style7" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style7
                float4 Style7(Surface input) : SV_Target { return Styled(input, 7); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style8" "Style8" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style8
                float4 Style8(Surface input) : SV_Target { return Styled(input, 8); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style9" "Style9" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style9
                float4 Style9(Surface input) : SV_Target { return Styled(input, 9); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style10" "Style10" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style10
                float4 Style10(Surface input) : SV_Target { return Styled(input, 10); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style11" "Style11" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style11
                float4 Style11(Surface input) : SV_Target { return Styled(input, 11); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style12" "Style12" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style12
                float4 Style12(Surface input) : SV_Target { return Styled(input, 12); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style13" "Style13" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style13
                float4 Style13(Surface input) : SV_Target { return Styled(input, 13); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style14" "Style14" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style14
                float4 Style14(Surface input) : SV_Target { return Styled(input, 14); }
                ENDCG
            }
        }

        SubShader
        {
            Tags { "XRay" = "Style15" "Style15" = "On" }
            Pass
            {
                CGPROGRAM
                #pragma vertex SurfaceVertex
                #pragma fragment Style15
                float4 Style15(Surface input) : SV_Target { return Styled(input, 15); }
                ENDCG
            }
        }
    }
}
