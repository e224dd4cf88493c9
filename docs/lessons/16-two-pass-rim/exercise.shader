// An unfinished x-ray in two passes.
Shader "Lessons/Rim"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }

        Pass
        {
            Name "Hidden"
            ZTest Greater
            Blend One One

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Rim
            #include "../lesson.cginc"

            float4 Rim(Surface input) : SV_Target
            {
                float3 normal = normalize(input.normal);
                float3 toEye = normalize(_WorldSpaceCameraPos - input.world);
                float rim = 1;
                return _Color * rim;
            }
            ENDCG
        }

        Pass
        {
            Name "Visible"

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Flat
            #include "../lesson.cginc"
            ENDCG
        }
    }
}
