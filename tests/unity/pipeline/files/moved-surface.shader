// A surface that its vertex function moves by one unit, and whose shadow moves with it.
Shader "moved-surface"
{
    SubShader
    {
        CGPROGRAM
        #pragma surface Describe Lambert vertex:Move addshadow
        struct Input { float3 worldPos; };
        void Move(inout appdata_full vertex) { vertex.vertex.x += 1; }
        void Describe(Input input, inout SurfaceOutput surface) { surface.Albedo = 1; }
        ENDCG
    }
}
