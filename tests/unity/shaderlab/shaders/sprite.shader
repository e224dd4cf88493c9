Shader "Sprites/Lit Outline"
{
	Properties
	{
		[PerRendererData] _MainTex ("Sprite Texture", 2D) = "white" {}
		_Color ("Tint", Color) = (1,1,1,1)
		[MaterialToggle] PixelSnap ("Pixel snap", Float) = 0
		[HideInInspector] _RendererColor ("RendererColor", Color) = (1,0.8,0.8,1)
		[HideInInspector] _Flip ("Flip", Vector) = (1,1,1,1)
	}
	SubShader
	{
		Tags { "Queue"="Transparent" }
		Lighting Off ZWrite Off Fog { Mode Off }
		Blend One OneMinusSrcAlpha
		CGPROGRAM
		#pragma surface surf Lambert vertex:vert nofog nolightmap nodynlightmap keepalpha noinstancing
		#pragma multi_compile_local DUMMY PIXELSNAP_ON
		#include "UnitySprites.cginc"
		struct Input { float2 uv_MainTex; fixed4 color; };
		void vert (inout appdata_full v, out Input o)
		{
			v.vertex = UnityFlipSprite(v.vertex, _Flip);
			UNITY_INITIALIZE_OUTPUT(Input, o);
			o.color = v.color * _Color * _RendererColor;
		}
		void surf (Input IN, inout SurfaceOutput o)
		{
			fixed4 c = SampleSpriteTexture (IN.uv_MainTex) * IN.color;
			o.Albedo = c.rgb * c.a;
			o.Alpha = c.a;
		}
		ENDCG
	}
Fallback "Transparent/VertexLit"
}
