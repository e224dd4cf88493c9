// SpeedTree 7's far trees: cards that face the camera and show the picture taken from the nearest side.
#ifndef SPEEDTREE_BILLBOARD_COMMON_INCLUDED
#define SPEEDTREE_BILLBOARD_COMMON_INCLUDED

#define SPEEDTREE_ALPHATEST
#include "SpeedTreeCommon.cginc"

float3 unity_BillboardNormal, unity_BillboardTangent;
float4 unity_BillboardCameraParams;
float4 unity_BillboardInfo; // (pictures, pictures per radian)
float4 unity_BillboardSize; // (width, height, bottom)
float4 unity_BillboardImageTexCoords[16];
#define unity_BillboardCameraPosition (unity_BillboardCameraParams.xyz)
#define unity_BillboardCameraXZAngle (unity_BillboardCameraParams.w)

// texcoord1 holds the tree's scale across and up, and its turn.
struct SpeedTreeBillboardData {
    float4 vertex : POSITION;
    float2 texcoord : TEXCOORD0;
    float4 texcoord1 : TEXCOORD1;
    float3 normal : NORMAL;
    float4 tangent : TANGENT, color : COLOR;
};

// A picture of negative height lies on its side in the atlas.
float2 xrast_BillboardUV(float angle, float2 corner)
{
    float4 picture = unity_BillboardImageTexCoords[fmod(floor(angle * unity_BillboardInfo.y + 0.5), unity_BillboardInfo.x)];
    return picture.xy + picture.zw * (picture.w < 0 ? -corner.yx : corner);
}

void SpeedTreeBillboardVert(inout SpeedTreeBillboardData card, out Input output)
{
    float3 world = card.vertex.xyz + xrast_TreePosition();
#ifdef BILLBOARD_FACE_CAMERA_POS
    card.normal = normalize((unity_BillboardCameraPosition - world) * float3(1, 0, 1));
    card.tangent = float4(-card.normal.z, 0, card.normal.x, -1);
    float angle = frac(atan2(card.normal.z, card.normal.x) / UNITY_TWO_PI) * UNITY_TWO_PI;
#else
    card.normal = unity_BillboardNormal;
    card.tangent = float4(unity_BillboardTangent, -1);
    float angle = unity_BillboardCameraXZAngle;
#endif
    float2 reach = card.texcoord1.xy * ((card.texcoord - float2(0.5, 0)) * unity_BillboardSize.xy + float2(0, unity_BillboardSize.z));
    card.vertex = float4(card.vertex.xyz + reach.x * card.tangent.xyz + float3(0, reach.y, 0), 1);
    output = (Input)0;
    output.color = _Color;
    output.mainTexUV = xrast_BillboardUV(angle + card.texcoord1.z, card.texcoord);
    output.HueVariationAmount = saturate(frac(dot(world, 1)) * _HueVariation.a);
}

#endif
