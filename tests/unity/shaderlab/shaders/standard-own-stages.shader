// A Standard copy whose stages are written out, so as to cut the mesh by a plane.
Shader "Custom/Standard Cut" {
    Properties { _Color("Color", Color) = (1,1,1,1) _MainTex("Albedo", 2D) = "white" {} _Glossiness("Smoothness", Range(0, 1)) = 0.5 _Height("Height", Float) = 1.6 }
    SubShader { Pass {
        Tags { "LightMode" = "ForwardBase" }
        Cull off
        CGPROGRAM
        #pragma vertex vertCut
        #pragma fragment fragCut
        #pragma multi_compile_fwdbase
        #define UNITY_SETUP_BRDF_INPUT MetallicSetup
        #include "UnityStandardCore.cginc"
        float _Height;
        struct Cut {
            UNITY_POSITION(pos);
            float4 tex : TEXCOORD0;
            half3 eyeVec : TEXCOORD1;
            half4 tangentToWorldAndPackedData[3] : TEXCOORD2;
            half4 ambientOrLightmapUV : TEXCOORD5;
            UNITY_SHADOW_COORDS(6)
            UNITY_FOG_COORDS(7)
            #if UNITY_REQUIRE_FRAG_WORLDPOS && !UNITY_PACK_WORLDPOS_WITH_TANGENT
                float3 posWorld : TEXCOORD8;
            #endif
        };
        Cut vertCut (VertexInput v) {
            Cut o;
            UNITY_INITIALIZE_OUTPUT(Cut, o);
            float4 world = mul(unity_ObjectToWorld, v.vertex);
            #if UNITY_PACK_WORLDPOS_WITH_TANGENT
                for (int k = 0; k < 3; k++) o.tangentToWorldAndPackedData[k].w = world[k];
            #endif
            o.pos = UnityObjectToClipPos(v.vertex);
            o.tex = TexCoords(v);
            o.eyeVec = NormalizePerVertexNormal(world.xyz - _WorldSpaceCameraPos);
            o.tangentToWorldAndPackedData[2].xyz = UnityObjectToWorldNormal(v.normal);
            UNITY_TRANSFER_SHADOW(o, v.uv1);
            o.ambientOrLightmapUV = VertexGIForward(v, world, o.tangentToWorldAndPackedData[2]);
            return o;
        }
        half4 fragCut (Cut i) : SV_Target {
            UNITY_APPLY_DITHER_CROSSFADE(i.pos.xy);
            FRAGMENT_SETUP(s)
            clip(_Height - s.posWorld.y);
            UNITY_LIGHT_ATTENUATION(atten, i, s.posWorld);
            UnityGI gi = FragmentGI (s, Occlusion(i.tex.xy), i.ambientOrLightmapUV, atten, MainLight ());
            half4 c = UNITY_BRDF_PBS (s.diffColor, s.specColor, s.oneMinusReflectivity, s.smoothness, s.normalWorld, -s.eyeVec, gi.light, gi.indirect);
            c.rgb += UNITY_BRDF_GI (s.diffColor, s.specColor, s.oneMinusReflectivity, s.oneMinusRoughness, s.normalWorld, -s.eyeVec, 1, gi);
            return OutputForward (c, s.alpha);
        }
        ENDCG
    } }
}
