Shader "Book/Chapter 13/Edges" {
	Properties {
		_MainTex ("Base (RGB)", 2D) = "white" {}
		_EdgeColor ("Edge Color", Color) = (0, 0, 0, 1)
	}
	SubShader {
		CGINCLUDE
		#include "UnityCG.cginc"
		sampler2D _MainTex, _CameraDepthNormalsTexture;
		uniform half4 _MainTex_TexelSize, _MainTex_ST;
		fixed4 _EdgeColor;
		struct v2f { float4 pos : SV_POSITION; half2 uv[5]: TEXCOORD0; };
		v2f vert(appdata_img v) {
			v2f o;
			o.pos = UnityObjectToClipPos(v.vertex);
			const half2 corners[5] = {half2(0,0), {1,1}, {-1,-1}, {-1,1}, {1,-1}};
			for (int it = 0; it < 5; it++) o.uv[it] = UnityStereoScreenSpaceUVAdjust(v.texcoord + _MainTex_TexelSize.xy * corners[it], _MainTex_ST);
			return o;
		}
		half Same(half4 a, half4 b) {
			int normal = dot(abs(a.xy - b.xy), 1) < 0.1;
			int depth = abs(DecodeFloatRG(a.zw) - DecodeFloatRG(b.zw)) < 0.1 * DecodeFloatRG(a.zw);
			return normal * depth ? 1.0 : 0.0;
		}
		fixed4 frag(v2f i) : SV_Target {
			half edge = Same(tex2D(_CameraDepthNormalsTexture, i.uv[1]), tex2D(_CameraDepthNormalsTexture, i.uv[2]));
			edge *= Same(tex2D(_CameraDepthNormalsTexture, i.uv[3]), tex2D(_CameraDepthNormalsTexture, i.uv[4]));
			return lerp(_EdgeColor, tex2D(_MainTex, i.uv[0]), edge);
		}
		ENDCG
		Pass { 
			ZTest Always Cull Off ZWrite Off
			CGPROGRAM      
			#pragma vertex vert  
			#pragma fragment frag
			ENDCG  
		}
	} 
	FallBack Off
}
