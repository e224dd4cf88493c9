// Thickens with the distance from its own surface to what is behind it.
Shader "Check/Fog" {
    SubShader {
        Tags { "Queue" = "Transparent" }
        Pass {
            ZWrite Off
            Blend SrcAlpha OneMinusSrcAlpha
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma shader_feature ANY_CAMERA
            #include "UnityCG.cginc"
            sampler2D _CameraDepthTexture;
            struct Varyings { float4 position : SV_POSITION; float4 screen : TEXCOORD0; };

            Varyings vert(float4 vertex : POSITION) {
                Varyings result;
                result.position = UnityObjectToClipPos(vertex);
                result.screen = ComputeScreenPos(result.position);
                result.screen.z = -UnityObjectToViewPos(vertex.xyz).z;
                return result;
            }

            float4 frag(Varyings input) : SV_Target {
                float depth = SAMPLE_DEPTH_TEXTURE_PROJ(_CameraDepthTexture, input.screen);
                float distance = LinearEyeDepth(depth);
            #if ANY_CAMERA
            #if UNITY_REVERSED_Z
                depth = 1 - depth;
            #endif
                distance = unity_OrthoParams.w ? lerp(_ProjectionParams.y, _ProjectionParams.z, depth) : distance;
            #endif
                return float4(0.2, 0.75, 1, saturate((distance - input.screen.z) * 0.4));
            }
            ENDCG
        }
    }
}
