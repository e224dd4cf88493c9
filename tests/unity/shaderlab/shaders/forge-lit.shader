// In the manner of Shader Forge's output.
/*SF_DATA;ver:1.38;sub:START;pass:START;ps:flbk:,iptp:0,cusa:False;n:type:ShaderForge.SFN_Final,id:1,x:3,y:3|diff-2-OUT;pass:END;sub:END;*/
Shader "Forge/Lit" {
    Properties {
        _node_12 ("node_12", 2D) = "white" {}
        _Bumps ("Bumps", 2D) = "bump" {}
        _Tint ("Tint", Color) = (0.9,0.6,0.3,1)
        _Gloss ("Gloss", Range(0, 1)) = 0.6
        _Width ("Width", Float ) = 0.02
        [MaterialToggle] _Glow ("Glow", Float ) = 0.25
        [HideInInspector]_Cutoff ("Alpha cutoff", Range(0,1)) = 0.5
    }
    SubShader {
        Tags {
            "RenderType"="Opaque"
        }
        Pass {
            Name "Outline"
            Tags {
            }
            Cull Front

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"
            #pragma fragmentoption ARB_precision_hint_fastest
            #pragma multi_compile_shadowcaster
            #pragma multi_compile_fog
            #pragma only_renderers d3d9 d3d11 glcore gles
            #pragma target 3.0
            UNITY_INSTANCING_BUFFER_START( Props )
                UNITY_DEFINE_INSTANCED_PROP( float, _Width)
            UNITY_INSTANCING_BUFFER_END( Props )
            struct VertexInput { UNITY_VERTEX_INPUT_INSTANCE_ID float4 vertex : POSITION; float3 normal : NORMAL; };
            struct VertexOutput { float4 pos : SV_POSITION; UNITY_VERTEX_INPUT_INSTANCE_ID UNITY_FOG_COORDS(0) };
            VertexOutput vert (VertexInput v) {
                VertexOutput o = (VertexOutput)0;
                UNITY_SETUP_INSTANCE_ID( v );
                float _Width_var = UNITY_ACCESS_INSTANCED_PROP( Props, _Width );
                o.pos = mul(UNITY_MATRIX_MVP, float4(v.vertex.xyz + v.normal*_Width_var,1) );
                UNITY_TRANSFER_FOG(o,o.pos);
                return o;
            }
            float4 frag(VertexOutput i, float facing : VFACE) : COLOR {
                float isFrontFace = ( facing >= 0 ? 1 : 0 );
                return fixed4(float3(0,0,0),0);
            }
            ENDCG
        }
        Pass {
            Name "FORWARD"
            Tags {
                "LightMode"="ForwardBase"
            }
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #define UNITY_PASS_FORWARDBASE
            #define SHOULD_SAMPLE_SH ( defined (LIGHTMAP_OFF) && defined(DYNAMICLIGHTMAP_OFF) )
            #define _GLOSSYENV 1
            #include "UnityCG.cginc"
            #include "AutoLight.cginc"
            #include "Lighting.cginc"
            #include "UnityPBSLighting.cginc"
            #include "UnityStandardBRDF.cginc"
            #pragma multi_compile_fwdbase_fullshadows
            #pragma multi_compile LIGHTMAP_OFF LIGHTMAP_ON
            #pragma multi_compile DIRLIGHTMAP_OFF DIRLIGHTMAP_COMBINED DIRLIGHTMAP_SEPARATE
            #pragma multi_compile DYNAMICLIGHTMAP_OFF DYNAMICLIGHTMAP_ON
            #pragma exclude_renderers gles3 metal d3d11_9x xbox360 xboxone ps3 ps4 psp2
            uniform float4 _TimeEditor;
            uniform sampler2D _node_12; uniform float4 _node_12_ST;
            uniform sampler2D _Bumps; uniform float4 _Bumps_ST;
            uniform float4 _Tint;
            uniform float _Gloss;
            uniform fixed _Glow;
            struct VertexInput {
                float4 vertex : POSITION; float3 normal : NORMAL; float4 tangent : TANGENT;
                float2 texcoord0 : TEXCOORD0; float2 texcoord1 : TEXCOORD1; float4 vertexColor : COLOR;
            };
            struct VertexOutput {
                float4 pos : SV_POSITION; float2 uv0 : TEXCOORD0; float4 posWorld : TEXCOORD3;
                float3 normalDir : TEXCOORD4; float3 tangentDir : TEXCOORD5; float3 bitangentDir : TEXCOORD6;
                float4 projPos : TEXCOORD11;
                LIGHTING_COORDS(7,8)
                UNITY_FOG_COORDS(9)
                #if defined(LIGHTMAP_ON) || defined(UNITY_SHOULD_SAMPLE_SH)
                    float4 ambientOrLightmapUV : TEXCOORD10;
                #endif
            };
            VertexOutput vert (VertexInput v) {
                VertexOutput o = (VertexOutput)0;
                o.uv0 = v.texcoord0;
                #ifdef LIGHTMAP_ON
                    o.ambientOrLightmapUV.xy = v.texcoord1.xy * unity_LightmapST.xy + unity_LightmapST.zw;
                #elif UNITY_SHOULD_SAMPLE_SH
                #endif
                float3 recipObjScale = float3( length(_World2Object[0].xyz), length(_World2Object[1].xyz), length(_World2Object[2].xyz) );
                o.normalDir = mul(_Object2World, float4(v.normal,0)).xyz;
                o.tangentDir = normalize( mul( unity_ObjectToWorld, float4( v.tangent.xyz, 0.0 ) ).xyz );
                o.bitangentDir = normalize(cross(o.normalDir, o.tangentDir) * v.tangent.w);
                o.posWorld = mul(unity_ObjectToWorld, v.vertex);
                o.pos = UnityObjectToClipPos( v.vertex );
                o.projPos = ComputeScreenPos (o.pos);
                COMPUTE_EYEDEPTH(o.projPos.z);
                TRANSFER_VERTEX_TO_FRAGMENT(o)
                return o;
            }
            float4 frag(VertexOutput i) : COLOR {
                #if UNITY_UV_STARTS_AT_TOP
                    float grabSign = -_ProjectionParams.x;
                #else
                    float grabSign = _ProjectionParams.x;
                #endif
                i.normalDir = normalize(i.normalDir);
                float3x3 toWorld = float3x3( i.tangentDir, i.bitangentDir, i.normalDir);
                float3 eye = normalize(_WorldSpaceCameraPos.xyz - i.posWorld.xyz);
                float3 n = normalize(mul( UnpackNormal(tex2D(_Bumps,TRANSFORM_TEX(i.uv0, _Bumps))).rgb, toWorld ));
                float3 l = normalize(lerp(_WorldSpaceLightPos0.xyz, _WorldSpaceLightPos0.xyz - i.posWorld.xyz,_WorldSpaceLightPos0.w));
                float attenuation = LIGHT_ATTENUATION(i);
                UnityLight light;
                #ifdef LIGHTMAP_OFF
                    light.color = _LightColor0.rgb;
                    light.dir = l;
                    light.ndotl = LambertTerm (n, light.dir);
                #else
                    light.color = half3(0.f, 0.f, 0.f);
                #endif
                UnityGIInput d;
                d.light = light; d.worldPos = i.posWorld.xyz; d.worldViewDir = eye; d.atten = attenuation;
                d.ambient = i.ambientOrLightmapUV;
                #if UNITY_SPECCUBE_BLENDING || UNITY_SPECCUBE_BOX_PROJECTION
                    d.boxMin[0] = unity_SpecCube0_BoxMin;
                #endif
                d.probeHDR[0] = unity_SpecCube0_HDR;
                Unity_GlossyEnvironmentData ugls_en_data;
                ugls_en_data.roughness = 1.0 - _Gloss;
                ugls_en_data.reflUVW = reflect( -eye, n );
                UnityGI gi = UnityGlobalIllumination(d, 1, n, ugls_en_data );
                float3 shine = 0.0;
                float mono;
                float4 _node_12_var = tex2D(_node_12,TRANSFORM_TEX(i.uv0, _node_12));
                float3 albedo = DiffuseAndSpecularFromMetallic( (_node_12_var.rgb*_Tint.rgb), shine, shine, mono );
                float nl = saturate(dot( n, l )), nh = saturate(dot( n, normalize(eye+l) ));
                float term = SmithJointGGXVisibilityTerm( nl, abs(dot( n, eye )), 0.16 ) * GGXTerm(nh, 0.16) * UNITY_PI;
                #ifdef UNITY_COLORSPACE_GAMMA
                    term = sqrt(max(1e-4h, term));
                #endif
                term *= any(shine) ? 1.0 : 0.0;
                float node_7_if_leA = step(nl,0.5);
                float3 rim = lerp( 0.0, pow(1.0-max(0,dot(n, eye)),3.0).rrr, _Glow );
                fixed4 finalRGBA = fixed4((nl*gi.light.color + gi.indirect.diffuse) * albedo + term*nl*FresnelTerm(shine, nh) + rim,1);
                UNITY_APPLY_FOG(i.fogCoord, finalRGBA);
                return finalRGBA;
            }
            ENDCG
        }
        Pass {
            Name "ShadowCollector"
            Tags { "LightMode"="ShadowCollector" }
            Fog {Mode Off}
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #define SHADOW_COLLECTOR_PASS
            #include "UnityCG.cginc"
            struct VertexOutput { V2F_SHADOW_COLLECTOR; };
            ENDCG
        }
    }
    FallBack "Diffuse"
    CustomEditor "ShaderForgeMaterialInspector"
}
