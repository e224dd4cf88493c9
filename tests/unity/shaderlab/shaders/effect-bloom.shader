// A script runs these passes one by one, between temporary textures.
Shader "Hidden/Bloom" {
	Properties { _MainTex ("Base", 2D) = "" {} _Bloom ("Bloom", 2D) = "black" {} }
	CGINCLUDE
	#include "UnityCG.cginc"
	sampler2D _MainTex, _Bloom;
	float4 _MainTex_TexelSize;
	static const half weights[3] = { 0.4026, 0.2442, 0.0545 };
	fixed4 Bright(v2f_img i) : COLOR { fixed4 c = tex2D(_MainTex, i.uv); return c * step(0.4, Luminance(c)); }
	fixed4 Blur(v2f_img i) : COLOR {
		fixed4 sum = 0;
		[unroll(5)] for (int k = -2; k <= 2; ++k) sum += weights[abs(k)] * tex2D(_MainTex, i.uv + float2(k * _MainTex_TexelSize.x, 0));
		return sum;
	}
	fixed4 Join(v2f_img i) : COLOR { return tex2D(_MainTex, i.uv) + tex2D(_Bloom, i.uv); }
	ENDCG
	Subshader {
		ZTest Always Cull Off ZWrite Off
		Pass { CGPROGRAM
			#pragma vertex vert_img
			#pragma fragment Bright
			ENDCG }
		Pass { CGPROGRAM
			#pragma vertex vert_img
			#pragma fragment Blur
			ENDCG }
		Pass { CGPROGRAM
			#pragma vertex vert_img
			#pragma fragment Join
			ENDCG }
	}
	Fallback off
}
