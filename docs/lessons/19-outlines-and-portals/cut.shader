// Throws away all that is nearer than the plane z = 0, and counts in the stencil buffer the faces that are left: up
// for a back face, and down for a front one. The count is not 0 exactly where the plane is inside the mesh.
Shader "Lessons/Cut"
{
    SubShader
    {
        Pass
        {
            Name "Count"
            Cull Off
            ZTest Always
            ZWrite Off
            ColorMask 0
            Stencil { PassBack IncrWrap PassFront DecrWrap }

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Cut
            #include "../lesson.cginc"

            float4 Cut(Surface input) : SV_Target
            {
                clip(input.world.z);
                return 0;
            }
            ENDCG
        }

        Pass
        {
            Name "Surface"

            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Cut
            #include "../lesson.cginc"

            float4 Cut(Surface input) : SV_Target
            {
                clip(input.world.z);
                return Lit(input);
            }
            ENDCG
        }
    }
}
