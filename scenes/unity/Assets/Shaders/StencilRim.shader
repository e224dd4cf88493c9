// A replacement shader: redraws what is tagged XRay = Rim, wherever a wall has marked the stencil buffer.
Shader "XRay/StencilRim"
{
    SubShader
    {
        Tags { "XRay" = "Rim" }

        Pass
        {
            Name "XRAY"
            Stencil { Ref 1 Comp Equal }
            ZTest Always
            ZWrite Off
            Blend One One
            CGPROGRAM
            #pragma vertex PlaceRim
            #pragma fragment ShadeRim
            #include "Rim.cginc"
            ENDCG
        }
    }
}
