Shader "Custom/SurfaceXRay" {
	Properties {
		_MainTex ("Texture", 2D) = "white" {}
		_BumpMap ("Bumpmap", 2D) = "bump" {}
		_Cube ("Cubemap", CUBE) = "" { TexGen CubeReflect }
		_RimColor ("Rim Color", color) = (1,0.4,0,0.0)
		_RimPower ("Rim Power", range(0.5,8.0)) = 2.0
	}
	SubShader {
		Tags { "Queue" = "Geometry+1" "RenderType" = "Opaque" }
		ZTest greater
		zwrite off
		CGPROGRAM
		#pragma surface surf NoLighting alpha:fade noambient
		#pragma debug
		struct Input { float3 viewDir; };
		float4 _RimColor; float _RimPower;
		fixed4 LightingNoLighting(SurfaceOutput s, fixed3 lightDir, fixed atten) { return fixed4(s.Albedo, s.Alpha); };
		void surf (Input IN, inout SurfaceOutput o) {
			half rim = 1.0 - saturate(dot (normalize(IN.viewDir), o.Normal));
			o.Emission = _RimColor;
			o.Alpha = pow (rim, _RimPower) + .2;
		}
		ENDCG

		ZTest lequal
		zwrite on
		CGPROGRAM
		#pragma surface surf BlinnPhong addshadow, finalcolor:tint
		struct Input { float2 uv_MainTex; float2 uv_BumpMap; float3 worldRefl; float4 color:Color; INTERNAL_DATA };
		sampler2D _MainTex, _BumpMap;
		samplerCUBE _Cube;
		void tint (Input IN, SurfaceOutput o, inout fixed4 color) { color *= IN.color; }
		void surf (Input IN, inout SurfaceOutput o) {
			o.Albedo = tex2D (_MainTex, IN.uv_MainTex);
			o.Normal = UnpackNormal (tex2D (_BumpMap, IN.uv_BumpMap));
			o.Emission = 0.1 * texCUBE (_Cube, WorldReflectionVector (IN, o.Normal)).rgb;
		}
		ENDCG
	} 
	Fallback "Diffuse", 1
}
