Shader "Cg per-pixel lighting" {
   Properties {
      _Color ("Diffuse Material Color", Color) = (1,0.5,0.2,1) 
      _SpecColor ("Specular Material Color", Color) = (1,1,1,1) 
      _Shininess ("Shininess", Float) = 10
   }
   SubShader {
      Pass {	
         Tags { "LightMode" = "ForwardBase" } 
         CGPROGRAM
         #pragma multi_compile_forwardbase
         #pragma vertex vert  
         #pragma fragment frag 
         #include "UnityCG.cginc"
         uniform float4 _LightColor0; 
         uniform float4 _Color, _SpecColor; 
         uniform float _Shininess;
         struct vertexOutput { float4 pos : SV_POSITION; float4 posWorld : TEXCOORD0; float3 normalDir : TEXCOORD1; float3 vertexLighting : TEXCOORD2; };
         vertexOutput vert(float4 vertex : POSITION, float3 normal : NORMAL) 
         {
            vertexOutput output;
            float4x4 modelMatrixInverse = _World2Object * unity_Scale.w; 
            output.posWorld = mul(_Object2World, vertex);
            output.normalDir = normalize(float3(mul(float4(normal, 0.0), modelMatrixInverse).xyz));
            output.pos = mul(UNITY_MATRIX_MVP, vertex);
            output.vertexLighting = Shade4PointLights(unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0,
               unity_LightColor[0].rgb, unity_LightColor[1].rgb, unity_LightColor[2].rgb, unity_LightColor[3].rgb, unity_4LightAtten0, output.posWorld, output.normalDir);
            return output;
         }
         float4 frag(vertexOutput input) : COLOR
         {
            float3 n = normalize(input.normalDir), l = normalize(_WorldSpaceLightPos0);
            float3 eye = normalize(_WorldSpaceCameraPos - input.posWorld);
            float4 terms = lit(dot(n, l), dot(n, normalize(l + eye)), _Shininess);
            if (0.0 == _WorldSpaceLightPos0.w)
               return float4(input.vertexLighting + (UNITY_LIGHTMODEL_AMBIENT.rgb + terms.y * _LightColor0) * _Color + terms.z * _SpecColor, 1.0);
            else
               return 0;
         }
         ENDCG
      }
   }
   Fallback " Glossy", 0
}
