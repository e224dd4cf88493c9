// A replacement for the objects that have the tag XRay = Flat. It draws on the marks of a wall.
Shader "Lessons/X-ray"
{
    SubShader
    {
        Tags { "XRay" = "Flat" }

        Pass
        {
            ZTest Always
            ZWrite Off
            Stencil { Ref 1 Comp Equal }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment XRay
            #include "../lesson.cginc"

            float4 _XRayColor;

            float4 XRay(Surface input) : SV_Target
            {
                return _XRayColor;
            }
            ENDCG
        }
    }
}
