// The programs of the stock shaders. They need only what every CGPROGRAM has, and so compile quickly.
// A shader defines STOCK_CUTOUT to discard below _Cutoff, STOCK_BLENDED if it blends, and STOCK_INFLATE to move along
// the normal. A model's materials have the keyword STOCK_MODEL, which brings the rest of glTF's rules.

sampler2D _MainTex;
float4 _MainTex_ST, _Color, _LightColor0;
float _Cutoff, _Inflate, _Shade;

// URP has no ForwardAdd, and hands over its further lights in arrays.
float4 _AdditionalLightsCount, _AdditionalLightsPosition[8], _AdditionalLightsColor[8], _AdditionalLightsAttenuation[8];
float4 _AdditionalLightsSpotDir[8];

#if defined(POINT) || defined(SPOT) || defined(SHADOWS_SCREEN)
#include "AutoLight.cginc"
#elif defined(_MAIN_LIGHT_SHADOWS) || defined(_MAIN_LIGHT_SHADOWS_CASCADE)
#include "xrast/ShadowMap.hlsl"
#elif defined(UNITY_PASS_SHADOWCASTER)
#include "xrast/Caster.hlsl"
#endif
#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)
#include "xrast/Fog.hlsl"
#endif

struct Fragment
{
    float4 position : SV_POSITION;
    float2 uv : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float3 world : TEXCOORD2;
    float4 screen : TEXCOORD4;
#ifdef STOCK_MODEL
    float2 emissionUV : TEXCOORD3;
    float4 color : COLOR;
#endif
};

struct Face { bool isFront : SV_IsFrontFace; };

#ifdef STOCK_MODEL
#include "Model.cginc"
#else
struct Attributes { float2 uv : TEXCOORD0; };
void ReadAttributes(Attributes vertex, inout Fragment fragment) { fragment.uv = vertex.uv * _MainTex_ST.xy + _MainTex_ST.zw; }
#define VertexColor(fragment) 1
#define SideSeen(fragment, face) fragment
#define Shaded(fragment, albedo, light, isBase) ((albedo) * float4(light, 1))
#endif

Fragment Place(float4 position : POSITION, float3 normal : NORMAL, Attributes vertex)
{
#ifdef STOCK_INFLATE
    position.xyz += normal * _Inflate;
#endif
    Fragment fragment;
#ifdef UNITY_PASS_SHADOWCASTER
    fragment.position = UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(position.xyz, normal));
#else
    fragment.position = UnityObjectToClipPos(position);
#endif
    fragment.screen = float4((XRAST_PROJECTED_UP(fragment.position) + fragment.position.w) / 2, fragment.position.zw);
    fragment.normal = normalize(mul(normal, (float3x3)unity_WorldToObject));
    fragment.world = mul(unity_ObjectToWorld, position).xyz;
    ReadAttributes(vertex, fragment);
    return fragment;
}

float4 Albedo(Fragment fragment)
{
    float4 albedo = tex2D(_MainTex, fragment.uv) * _Color * VertexColor(fragment);
#ifdef STOCK_CUTOUT
    clip(albedo.a - _Cutoff);
#endif
    return albedo;
}

float Facing(Fragment fragment, float3 toLight)
{
    return max(0, dot(normalize(fragment.normal), toLight));
}

float4 Fogged(Fragment fragment, float4 color)
{
#ifdef XRAST_FOG
    UNITY_CALC_FOG_FACTOR_RAW(-mul(unity_MatrixV, float4(fragment.world, 1)).z);
#ifdef UNITY_PASS_FORWARDADD
    color.rgb *= saturate(unityFogFactor);
#else
    UNITY_FOG_LERP_COLOR(color, unity_FogColor, unityFogFactor);
#endif
#endif
    return color;
}

// Ambient and the main light.
float3 BaseLight(Fragment fragment)
{
    float strength = Facing(fragment, _WorldSpaceLightPos0.xyz);
#if defined(SHADOWS_SCREEN)
    strength *= unitySampleShadow(fragment.screen);
#elif defined(_MAIN_LIGHT_SHADOWS) || defined(_MAIN_LIGHT_SHADOWS_CASCADE)
    strength *= xrast_MainShadow(fragment.world);
#endif
    float3 light = xrast_Ambient(normalize(fragment.normal)) + _LightColor0.rgb * strength;
#ifdef _ADDITIONAL_LIGHTS
    for (int i = 0; i < _AdditionalLightsCount.x; i++)
    {
        // The inverse square, faded to nothing at the light's range. A directional light is 1 away.
        float3 toLight = _AdditionalLightsPosition[i].xyz - fragment.world * _AdditionalLightsPosition[i].w;
        float square = max(dot(toLight, toLight), 0.0001);
        float reach = square * _AdditionalLightsAttenuation[i].x;
        float cone = dot(_AdditionalLightsSpotDir[i].xyz, normalize(toLight)) * _AdditionalLightsAttenuation[i].z + _AdditionalLightsAttenuation[i].w;
        float fade = saturate(1 - reach * reach) * saturate(cone);
        light += _AdditionalLightsColor[i].rgb * (Facing(fragment, normalize(toLight)) * fade * fade / square);
    }
#endif
    return light;
}

float4 Unlit(Fragment fragment) : SV_Target
{
    return Fogged(fragment, Albedo(fragment));
}

float4 Lit(Fragment fragment, Face face) : SV_Target
{
    return Fogged(fragment, Shaded(fragment, Albedo(fragment), BaseLight(SideSeen(fragment, face)), true));
}

float4 PartlyLit(Fragment fragment) : SV_Target
{
    return Fogged(fragment, Albedo(fragment) * float4(lerp(1, BaseLight(fragment), _Shade), 1));
}

// One further light.
float4 Added(Fragment fragment, Face face) : SV_Target
{
    fragment = SideSeen(fragment, face);
#if defined(POINT) || defined(SPOT)
    UNITY_LIGHT_ATTENUATION(falloff, fragment, fragment.world)
    float strength = Facing(fragment, normalize(_WorldSpaceLightPos0.xyz - fragment.world)) * falloff;
#else
    float strength = Facing(fragment, _WorldSpaceLightPos0.xyz);
#endif
    return Fogged(fragment, Shaded(fragment, Albedo(fragment), _LightColor0.rgb * strength, false));
}

float4 Depth(Fragment fragment) : SV_Target
{
    Albedo(fragment); // for its cut-out
    return 0;
}
