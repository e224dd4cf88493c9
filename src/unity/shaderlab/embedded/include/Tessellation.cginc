// How finely to cut a triangle: a factor for the edge opposite each corner, and one for its inside. The stages that
// would use them are refused, but shaders also borrow these for other ends.
#ifndef TESSELLATION_CGINC_INCLUDED
#define TESSELLATION_CGINC_INCLUDED

#include "UnityShaderVariables.cginc"

float3 xrast_InWorld(float4 local) { return mul(unity_ObjectToWorld, local).xyz; }
float4 xrast_WithInside(float3 edges) { return float4(edges, dot(edges, 1) / 3); }

float UnityCalcDistanceTessFactor(float4 local, float nearest, float farthest, float factor)
{
    return factor * clamp((farthest - distance(xrast_InWorld(local), _WorldSpaceCameraPos)) / (farthest - nearest), 0.01, 1);
}

// About how many pieces of that many pixels the edge covers.
float UnityCalcEdgeTessFactor(float3 a, float3 b, float pixels)
{
    return max(_ScreenParams.y / pixels * distance(a, b) / distance((a + b) / 2, _WorldSpaceCameraPos), 1);
}

float4 UnityCalcTriEdgeTessFactors(float3 corners) { return xrast_WithInside((corners.yzx + corners.zxy) / 2); }
float UnityDistanceFromPlane(float3 world, float4 plane) { return dot(plane.xyz, world) + plane.w; }

// Whether all three corners are beyond one of the view's four sides.
bool UnityWorldViewFrustumCull(float3 a, float3 b, float3 c, float margin)
{
    bool isOutside = false;
    for (int i = 0; i < 4; i++) {
        float4 side = unity_CameraWorldClipPlanes[i];
        isOutside = isOutside || all(mul(float3x3(a, b, c), side.xyz) + side.w <= -margin);
    }
    return isOutside;
}

float4 UnityDistanceBasedTess(float4 a, float4 b, float4 c, float nearest, float farthest, float factor)
{
    return UnityCalcTriEdgeTessFactors(float3(UnityCalcDistanceTessFactor(a, nearest, farthest, factor),
                                              UnityCalcDistanceTessFactor(b, nearest, farthest, factor),
                                              UnityCalcDistanceTessFactor(c, nearest, farthest, factor)));
}

float4 UnityEdgeLengthBasedTess(float4 a, float4 b, float4 c, float pixels)
{
    return xrast_WithInside(float3(UnityCalcEdgeTessFactor(xrast_InWorld(b), xrast_InWorld(c), pixels),
                                   UnityCalcEdgeTessFactor(xrast_InWorld(c), xrast_InWorld(a), pixels),
                                   UnityCalcEdgeTessFactor(xrast_InWorld(a), xrast_InWorld(b), pixels)));
}

float4 UnityEdgeLengthBasedTessCull(float4 a, float4 b, float4 c, float pixels, float margin)
{
    bool isOutside = UnityWorldViewFrustumCull(xrast_InWorld(a), xrast_InWorld(b), xrast_InWorld(c), margin);
    return isOutside ? 0 : UnityEdgeLengthBasedTess(a, b, c, pixels);
}

#endif
