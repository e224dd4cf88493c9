Shader "Toon/Lit Outline" {
	Properties {
		_Color ("Main Color", Color) = (.9,.9,.9,1)
		_OutlineColor ("Outline Color", Color) = (0,0,0,1)
		_Outline ("Outline width", Range (.002, 0.03)) = .005
		_MainTex ("Base (RGB)", 2D) = "white" { }
		_Ramp ("Toon Ramp (RGB)", 2D) = "gray" {} 
	}
CGINCLUDE
#include "UnityCG.cginc"
struct appdata { float4 vertex : POSITION; float3 normal : NORMAL; };
struct v2f { float4 pos : POSITION; float4 color : COLOR; };
uniform float _Outline;
uniform float4 _OutlineColor;
v2f vert(appdata v) {
	v2f o;
	o.pos = mul (UNITY_MATRIX_MVP, v.vertex);
	float3 norm   = mul ((float3x3)UNITY_MATRIX_IT_MV, v.normal);
	o.pos.xy += TransformViewToProjection(norm.xy) * o.pos.z * _Outline;
	o.color = _OutlineColor;
	return o;
}
ENDCG
	SubShader {
		Tags { "Queue" = "Transparent" }
		Pass {
			Name "OUTLINE"
			Tags { "LightMode" = "Always" }
			Cull Off ZWrite Off ZTest Always ColorMask RGB
			Blend SrcAlpha OneMinusSrcAlpha // Normal
			CGPROGRAM
			#pragma vertex vert
			#pragma exclude_renderers gles xbox360 ps3
			ENDCG
			SetTexture [_MainTex] { combine primary }
		}
CGPROGRAM
#pragma surface surf ToonRamp
sampler2D _Ramp;
#pragma lighting ToonRamp exclude_path:prepass
inline half4 LightingToonRamp (SurfaceOutput s, half3 lightDir, half atten)
{
	#ifndef USING_DIRECTIONAL_LIGHT
	lightDir = normalize(lightDir);
	#endif
	half d = floor(3 * (dot (s.Normal, lightDir)*0.5 + 0.5)) / 2;
	return half4(s.Albedo * _LightColor0.rgb * tex2D (_Ramp, float2(d,d)).rgb * d * (atten * 2), 0);
}
sampler2D _MainTex;
float4 _Color;
struct Input { float2 uv_MainTex : TEXCOORD0; };
void surf (Input IN, inout SurfaceOutput o) { o.Albedo = tex2D(_MainTex, IN.uv_MainTex) * _Color; }
ENDCG
	}
	Fallback "Toon/Lit"
}
