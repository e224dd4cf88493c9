// The hidden pass runs after the object's own depth has been written.
Shader "Late x-ray" {
    SubShader {
        Tags { "Queue" = "Geometry+1" }
        Pass { Color (1, 1, 1, 1) }
        Pass { ZTest GEqual ZWrite Off Color (0, 0, 1, 1) }
    }
    Fallback "VertexLit"
}
