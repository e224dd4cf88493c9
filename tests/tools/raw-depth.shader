// Uses depth with no thought for the graphics API: as its colour, and with _Clip as a fixed clip z that only
// OpenGL keeps.
Shader "Raw depth" {
    SubShader {
        Pass {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            float _Clip;
            float4 vert(float4 vertex : POSITION) : SV_POSITION {
                float4 position = UnityObjectToClipPos(vertex);
                position.z = _Clip ? -0.5 : position.z;
                return position;
            }
            float4 frag(float4 pixel : SV_POSITION) : SV_Target { return pixel.z; }
            ENDCG
        }
    }
}
