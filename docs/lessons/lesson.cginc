// The vertex and fragment shaders that the lessons share, so that each lesson's file holds only what is new in it.
#include "UnityCG.cginc"

float4 _Color;

struct Surface
{
    float4 position : SV_POSITION;
    float2 uv : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float3 world : TEXCOORD2;
};

// Runs once for each vertex, and says where on the screen it goes.
Surface Place(appdata_base vertex)
{
    Surface output;
    output.position = UnityObjectToClipPos(vertex.vertex);
    output.uv = vertex.texcoord.xy;
    output.normal = UnityObjectToWorldNormal(vertex.normal);
    output.world = mul(unity_ObjectToWorld, vertex.vertex).xyz;
    return output;
}

// Runs once for each covered pixel, and gives it a colour.
float4 Flat(Surface input) : SV_Target
{
    return _Color;
}

// The same, but brighter where the surface faces a light above the viewer's right shoulder.
float4 Lit(Surface input) : SV_Target
{
    float light = saturate(dot(normalize(input.normal), normalize(float3(0.4, 0.7, -0.6))));
    return float4(_Color.rgb * (0.4 + 0.6 * light), _Color.a);
}
