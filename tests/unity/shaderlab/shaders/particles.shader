Shader "Particles/Soft Glow" {
Properties {
	_TintColor ("Tint Color", Color) = (0.5,0.5,0.5,0.5)
	_MainTex ("Particle Texture", 2D) = "white" {}
	_InvFade ("Soft Particles Factor", Range(0.01,3.0)) = 1.0
}
Category {
	Tags { "Queue"="Transparent" "IgnoreProjector"="True" "RenderType"="Transparent" }
	Blend SrcAlpha One
	AlphaTest Greater .01
	ColorMask RGB
	Cull Off Lighting Off ZWrite Off Fog { Color (0,0,0,0) }
	BindChannels {
		Bind "Color", color
		Bind "Vertex", vertex
		Bind "TexCoord", texcoord
	}
	SubShader {
		Pass {
			CGPROGRAM
			#pragma vertex vert
			#pragma fragment frag
			#pragma multi_compile_particles
			#include "UnityCG.cginc"
			sampler2D _MainTex;
			fixed4 _TintColor;
			sampler2D_float _CameraDepthTexture;
			float _InvFade;
			struct v2f { float4 vertex : POSITION; float2 texcoord : TEXCOORD0; float4 projPos : TEXCOORD1; };
			v2f vert (appdata_full v) {
				v2f o;
				o.vertex = UnityObjectToClipPos(v.vertex);
				o.projPos = ComputeScreenPos (o.vertex);
				COMPUTE_EYEDEPTH(o.projPos.z);
				o.texcoord = v.texcoord;
				return o;
			}
			fixed4 frag (v2f i) : COLOR {
				float sceneZ = LinearEyeDepth (UNITY_SAMPLE_DEPTH(tex2Dproj(_CameraDepthTexture, UNITY_PROJ_COORD(i.projPos))));
				return 2.0f * saturate (_InvFade * (sceneZ-i.projPos.z)) * _TintColor * tex2D(_MainTex, i.texcoord);
			}
			ENDCG 
		}
	} 	
	SubShader {
		Pass {
			SetTexture [_MainTex] { constantColor [_TintColor] combine constant * primary }
			SetTexture [_MainTex] { combine texture * previous DOUBLE }
		}
	}
}
}
