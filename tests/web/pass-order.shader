Shader "Pass order"
{
    SubShader
    {
        Tags { "Queue" = "Geometry+1" }

        Pass
        {
            Color (1, 0.8, 0.4, 1)
        }

        // Where something is in front.
        Pass
        {
            ZTest Greater
            ZWrite Off
            Color (0, 0.6, 1, 1)
        }
    }
}
