// The vertices of SpeedTree 7's models, at their full detail and in still air.
#ifndef SPEEDTREE_VERTEX_INCLUDED
#define SPEEDTREE_VERTEX_INCLUDED

#include "SpeedTreeWind.cginc"

#define WIND_QUALITY_NONE 0
#define WIND_QUALITY_FASTEST 1
#define WIND_QUALITY_FAST 2
#define WIND_QUALITY_BETTER 3
#define WIND_QUALITY_BEST 4
#define WIND_QUALITY_PALM 5

float _WindQuality, _WindEnabled;

struct SpeedTreeVB {
    float4 vertex : POSITION, tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0, texcoord1 : TEXCOORD1, texcoord2 : TEXCOORD2;
    float2 texcoord3 : TEXCOORD3;
    float4 color : COLOR;
};

// A leaf with an alpha of 0 turns about its anchor, the second UV set, to face the camera.
void OffsetSpeedTreeVertex(inout SpeedTreeVB part, float detailFade)
{
#ifdef GEOM_TYPE_LEAF
    float3 arm = part.vertex.xyz - part.texcoord1.xyz;
    if (part.color.a == 0) {
        part.vertex.xyz = part.texcoord1.xyz + length(arm) * normalize(mul(arm, (float3x3)UNITY_MATRIX_IT_MV));
    }
#endif
}

#endif
