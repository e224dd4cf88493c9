Shader "Unlit/Marcher"
{
    Properties { _Radius ("Radius", Float) = .25 _Steps ("Steps", Int) = 48 _Noise ("Noise", 3D) = "" {} }
    SubShader
    {
        Pass
        {
            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"
            #define vec3 float3
            #define mix lerp
            #define mod(x, y) (x - y * floor(x / y))
            #define EPS 1e-3
            float _Radius; int _Steps; sampler3D _Noise;
            struct v2f { float4 pos : SV_POSITION; vec3 world : TEXCOORD1; };
            struct result { fixed4 color : SV_Target; float depth : SV_Depth; };
            v2f vert (appdata_base v) { v2f o; o.pos = UnityObjectToClipPos(v.vertex); o.world = mul(unity_ObjectToWorld, v.vertex); return o; }
            float map(in vec3 p) { p.y = mod(p.y, .4) - .2; return length(p) - _Radius; }
            vec3 normal(vec3 p) { const float2 e = float2(EPS, 0.); return normalize(vec3(map(p + e.xyy), map(p + e.yxy), map(p + e.yyx)) - map(p)); }
            bool march(inout vec3 p, vec3 ray) {
                int i = 0;
                while (i++ < _Steps) { float d = map(p); if (d < EPS) return true; p += ray * d; }
                return false;
            }
            result frag (v2f i)
            {
                result r;
                vec3 ray = normalize(i.world - _WorldSpaceCameraPos), p = i.world - ray;
                if (!march(p, ray)) discard;
                float4 clipPos = UnityWorldToClipPos(p);
                r.color = mix(normal(p).xyzz * .5 + .5, tex3Dlod(_Noise, p.xyzz), fwidth(p.x));
                r.depth = clipPos.z / clipPos.w * .5 + .5;
                return r;
            }
            ENDCG
        }
    }
}
