// xrast cannot draw this.
Shader "tessellated"
{
    SubShader
    {
        CGPROGRAM
        #pragma surface Describe Lambert tessellate:Split
        ENDCG
    }
}
