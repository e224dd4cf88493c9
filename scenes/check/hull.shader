// An outline: the back faces, pushed out along the normals, and then the object itself.
Shader "Check/Hull" {
    Properties {
        _Back ("How far to move the hull back, in clip z", Float) = 0
    }
    CGINCLUDE
    #include "UnityCG.cginc"
    ENDCG
    SubShader {
        Pass {
            Cull Front
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma shader_feature ANY_API
            float _Back;
            float4 vert(appdata_base input) : SV_POSITION {
                float4 position = UnityObjectToClipPos(input.vertex.xyz + input.normal * 0.08);
            #if ANY_API && UNITY_REVERSED_Z
                position.z -= _Back / 2;
            #else
                position.z += _Back;
            #endif
                return position;
            }
            float4 frag() : SV_Target { return float4(0.2, 0.75, 1, 1); }
            ENDCG
        }
        Pass {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            float4 vert(float4 vertex : POSITION) : SV_POSITION { return UnityObjectToClipPos(vertex); }
            float4 frag() : SV_Target { return 0.8; }
            ENDCG
        }
    }
}
