// What both generations of SpeedTree use to give each tree a colour of its own.
#ifndef XRAST_SPEEDTREE_HUE_INCLUDED
#define XRAST_SPEEDTREE_HUE_INCLUDED

float3 xrast_TreePosition() { return unity_ObjectToWorld._m03_m13_m23; }

// Moves toward the hue, and wins back half of the brightness that this changes.
float3 xrast_VaryHue(float3 color, float3 hue, float amount)
{
    float3 moved = lerp(color, hue, amount);
    return saturate(moved * (1 + max(color.r, max(color.g, color.b)) / max(moved.r, max(moved.g, moved.b))) / 2);
}

#endif
