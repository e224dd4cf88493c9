Shader "xrast/Queue in a SubShader"
{
    SubShader
    {
        Tags { "Queue" = "Transparent" }
        Pass
        {
            ZTest Greater
            ZWrite Off
            Color (0.2, 0.75, 1, 1)
        }
    }
}
