// What a model's material adds to the lit stock shaders: vertex colours, two sides, emission, and textures that may be
// turned or read from any UV set.

sampler2D _EmissionMap;
float4 _EmissionMap_ST, _EmissionColor;
float4 _MainTex_Map, _EmissionMap_Map; // (how much v adds to u, how much u adds to v, the UV set)
float _VertexColors;                   // 0 if they are unused, 1 if they are sRGB, 2 if they are linear
float _Unlit;

struct Attributes { float2 uvs[8] : TEXCOORD0; float4 color : COLOR; };

float2 Mapped(Attributes vertex, float4 tiling, float4 map)
{
    float2 uv = vertex.uvs[(int)map.z];
    return uv * tiling.xy + uv.yx * map.xy + tiling.zw;
}

void ReadAttributes(Attributes vertex, inout Fragment fragment)
{
    fragment.uv = Mapped(vertex, _MainTex_ST, _MainTex_Map);
    fragment.emissionUV = Mapped(vertex, _EmissionMap_ST, _EmissionMap_Map);
    fragment.color = vertex.color;
}

// In the project's colour space.
float4 VertexColor(Fragment fragment)
{
    float3 c = fragment.color.rgb;
#ifdef UNITY_COLORSPACE_GAMMA
    if (_VertexColors == 2)
        c = c <= 0.0031308 ? c * 12.92 : 1.055 * pow(abs(c), 1 / 2.4) - 0.055;
#else
    if (_VertexColors == 1)
        c = c <= 0.04045 ? c / 12.92 : pow(abs(c + 0.055) / 1.055, 2.4);
#endif
    return _VertexColors ? float4(c, fragment.color.a) : 1;
}

Fragment SideSeen(Fragment fragment, Face face)
{
    fragment.normal *= face.isFront ? 1 : -1;
    return fragment;
}

float4 Shaded(Fragment fragment, float4 albedo, float3 light, bool isBase)
{
    float3 emission = isBase ? _EmissionColor.rgb * tex2D(_EmissionMap, fragment.emissionUV).rgb : 0;
    albedo.rgb = _Unlit ? albedo.rgb * isBase : albedo.rgb * light + emission;
#ifndef STOCK_BLENDED
    albedo.a = 1;
#endif
    return albedo;
}
