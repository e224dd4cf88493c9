// A surface shader whose generated code was pasted back and edited.
Shader "Custom/Generated" {
Properties { _MainTex ("Base (RGB)", 2D) = "white" {} }
SubShader {
	Pass {
		Name "FORWARD"
		Tags { "LightMode" = "ForwardBase" }
CGPROGRAM
#pragma vertex vert_surf
#pragma fragment frag_surf
#pragma multi_compile_fwdbase nolightmap
#include "HLSLSupport.cginc"
#define UNITY_INSTANCED_LOD_FADE
#define UNITY_INSTANCED_SH
#include "UnityShaderVariables.cginc"
#include "UnityShaderUtilities.cginc"
#if !defined(INSTANCING_ON)
#include "UnityCG.cginc"
#include "Lighting.cginc"
#include "UnityPBSLighting.cginc"
#include "AutoLight.cginc"
#define INTERNAL_DATA
#line 10 ""
#ifdef DUMMY_PREPROCESSOR_TO_WORK_AROUND_HLSL_COMPILER_LINE_HANDLING
#endif
/* UNITY: Original start of shader */
//#pragma surface surf Standard
sampler2D _MainTex;
float4 _MainTex_ST;
#ifndef LIGHTMAP_ON
#if defined(SHADER_TARGET) && (SHADER_TARGET >= 30)
#define FOG_COMBINED_WITH_WORLD_POS
#endif
struct v2f_surf {
  UNITY_POSITION(pos);
  float2 pack0 : TEXCOORD0; // _MainTex
  float3 worldNormal : TEXCOORD1;
  float4 worldPos : TEXCOORD2;
  #if UNITY_SHOULD_SAMPLE_SH
  half3 sh : TEXCOORD3;
  #endif
  UNITY_LIGHTING_COORDS(4,5)
  UNITY_VERTEX_OUTPUT_STEREO
};
#endif
v2f_surf vert_surf (appdata_full v) {
  v2f_surf o;
  UNITY_INITIALIZE_OUTPUT(v2f_surf,o);
  o.pos = UnityObjectToClipPos(v.vertex);
  o.pack0.xy = TRANSFORM_TEX(v.texcoord, _MainTex);
  o.worldPos.xyz = mul(unity_ObjectToWorld, v.vertex).xyz;
  o.worldNormal = UnityObjectToWorldNormal(v.normal);
  #if UNITY_SHOULD_SAMPLE_SH && !UNITY_SAMPLE_FULL_SH_PER_PIXEL
    o.sh = ShadeSHPerVertex (o.worldNormal, 0);
  #endif
  UNITY_TRANSFER_LIGHTING(o,v.texcoord1.xy);
  UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(o,o.pos);
  return o;
}
fixed4 frag_surf (v2f_surf IN) : SV_Target {
  UNITY_EXTRACT_FOG_FROM_WORLD_POS(IN);
  #ifdef UNITY_COMPILER_HLSL
  SurfaceOutputStandard o = (SurfaceOutputStandard)0;
  #endif
  o.Albedo = tex2D(_MainTex, IN.pack0.xy); o.Occlusion = 1.0; o.Normal = IN.worldNormal;
  UNITY_LIGHT_ATTENUATION(atten, IN, IN.worldPos)
  UnityGI gi;
  UNITY_INITIALIZE_OUTPUT(UnityGI, gi);
  gi.light.color = _LightColor0.rgb;
  gi.light.dir = _WorldSpaceLightPos0.xyz;
  UnityGIInput giInput;
  UNITY_INITIALIZE_OUTPUT(UnityGIInput, giInput);
  giInput.light = gi.light;
  giInput.worldViewDir = normalize(UnityWorldSpaceViewDir(IN.worldPos));
  giInput.atten = atten;
  #if UNITY_SHOULD_SAMPLE_SH && !UNITY_SAMPLE_FULL_SH_PER_PIXEL
    giInput.ambient = IN.sh;
  #endif
  #ifdef UNITY_SPECCUBE_BOX_PROJECTION
    giInput.probePosition[1] = unity_SpecCube1_ProbePosition;
  #endif
  LightingStandard_GI(o, giInput, gi);
  fixed4 c = LightingStandard (o, giInput.worldViewDir, gi);
  UNITY_APPLY_FOG(_unity_fogCoord, c);
  UNITY_OPAQUE_ALPHA(c.a);
  return c;
}
#endif
ENDCG
}
}
}
