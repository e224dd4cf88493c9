// Rectangular clipping for user-interface shaders.
#ifndef UNITY_UI_INCLUDED
#define UNITY_UI_INCLUDED

// 1 inside the rectangle (left, bottom, right, top), edges included; otherwise 0. No canvas sets the
// rectangle here, so one of all zeros clips nothing.
float UnityGet2DClipping(float2 position, float4 rectangle)
{
    return !any(rectangle) || all(position >= rectangle.xy && position <= rectangle.zw);
}

float4 UnityGetUIDiffuseColor(float2 uv, sampler2D colorMap, sampler2D alphaMap, float4 offset)
{
    return float4(tex2D(colorMap, uv).rgb + offset.rgb, tex2D(alphaMap, uv).r + offset.a);
}

float3 UIGammaToLinear(float3 c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }

#endif
