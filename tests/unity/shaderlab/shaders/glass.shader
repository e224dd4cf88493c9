Shader "FX/Glass" {
	Properties { _BumpMap ("Normalmap", 2D) = "bump" {} _Amount ("Distortion", range (0,128)) = 30 }
	SubShader {
		Tags { "Queue"="Transparent" "RenderType"="Opaque" }
		GrabPass { Name "BASE" Tags { "LightMode" = "Always" } }
		Pass {
			Tags { "LightMode" = "Always" }
CGPROGRAM
#pragma vertex vert
#pragma fragment frag
#include "UnityCG.cginc"
sampler2D _GrabTexture : register(s0);
float4 _GrabTexture_TexelSize;
float _Amount;
void vert (appdata_base v, out float4 pos : SV_POSITION, out float4 grab : TEXCOORD0, out float3 n : NORMAL) {
	pos = UnityObjectToClipPos(v.vertex);
	grab = ComputeGrabScreenPos(pos);
	n = mul(UNITY_MATRIX_IT_MV, v.normal);
}
half4 frag (float4 pos : SV_POSITION, float4 grab : TEXCOORD0, float3 n : NORMAL) : SV_Target {
	#define TAP(weight,dx) tex2Dproj( _GrabTexture, UNITY_PROJ_COORD(float4(grab.x + _GrabTexture_TexelSize.x * dx, grab.yzw))) * weight
	grab.xy += n * _Amount * _GrabTexture_TexelSize.xy * UNITY_Z_0_FAR_FROM_CLIPSPACE(grab.z);
	return TAP(0.5, -4.0) + TAP(0.7, +4.0);
}
ENDCG
		}
	}
}
