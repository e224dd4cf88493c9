// A translucent silhouette wherever something nearer is already in the depth buffer.
// So the queue is after the walls', and the hidden pass comes before the object's own depth is written.
Shader "xrast/Silhouette"
{
    Properties
    {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Tint", Color) = (1, 1, 1, 1)
        _Gloss ("Highlight", Range(0, 1)) = 0
        _XRayColor ("X-ray colour", Color) = (0.2, 0.8, 1, 0.5)
    }

    SubShader
    {
        Tags { "RenderType" = "Opaque" "Queue" = "Geometry+1" }

        Pass
        {
            Name "Hidden"
            ZTest GEqual
            ZWrite Off
            Blend SrcAlpha OneMinusSrcAlpha

            CGPROGRAM
            #pragma vertex SurfaceVertex
            #pragma fragment FlatFragment
            #include "set.cginc"
            ENDCG
        }

        Pass
        {
            Name "Lit"
            Tags { "LightMode" = "ForwardBase" }

            CGPROGRAM
            #pragma vertex SurfaceVertex
            #pragma fragment LitFragment
            #include "set.cginc"
            ENDCG
        }
    }
}
