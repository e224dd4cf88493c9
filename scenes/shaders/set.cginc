// The programs that the shaders in this folder share. What makes each of them a technique is its render state.
#ifndef SET_INCLUDED
#define SET_INCLUDED

#include "UnityCG.cginc"
#include "Lighting.cginc"

sampler2D _MainTex;
float4 _MainTex_ST;
float4 _Color;
float _Gloss;
float4 _XRayColor;

struct Surface
{
    float4 position : SV_POSITION;
    float2 uv : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float3 toEye : TEXCOORD2;
};

Surface SurfaceVertex(appdata_base input)
{
    Surface output;
    output.position = UnityObjectToClipPos(input.vertex);
    output.uv = TRANSFORM_TEX(input.texcoord, _MainTex);
    output.normal = UnityObjectToWorldNormal(input.normal);
    output.toEye = WorldSpaceViewDir(input.vertex);
    return output;
}

// 0 where the surface faces the eye, and 1 at its outline.
float Rim(Surface input)
{
    return 1 - saturate(dot(normalize(input.normal), normalize(input.toEye)));
}

// Light from the sky, a sun that wraps a little past the terminator, and a highlight.
// Where the texture's alpha is 0, it glows instead.
float4 LitFragment(Surface input) : SV_Target
{
    float4 paint = tex2D(_MainTex, input.uv) * _Color;
    float3 normal = normalize(input.normal);
    float3 toSun = _WorldSpaceLightPos0.xyz;
    float3 halfway = normalize(toSun + normalize(input.toEye));
    float3 sky = UNITY_LIGHTMODEL_AMBIENT.rgb * (1 + 0.3 * normal.y);
    float3 sun = _LightColor0.rgb * saturate(dot(normal, toSun) * 0.8 + 0.2);
    float highlight = _Gloss * pow(saturate(dot(normal, halfway)), 48);
    return float4(lerp(paint.rgb, paint.rgb * (sky + sun) + highlight, paint.a), 1);
}

float4 RimFragment(Surface input) : SV_Target
{
    float rim = Rim(input);
    return float4(_XRayColor.rgb * (0.12 + 1.3 * rim * rim), 0);
}

float4 FlatFragment(Surface input) : SV_Target
{
    return _XRayColor;
}

#endif
