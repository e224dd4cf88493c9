// The Queue tag is in the wrong place. queue-in-subshader.shader is the same, mended.
Shader "xrast/Queue in a pass"
{
    SubShader
    {
        Pass
        {
            Tags { "Queue" = "Transparent" }
            ZTest Greater
            ZWrite Off
            Color (0.2, 0.75, 1, 1)
        }
    }
}
