// Colour spaces.
#ifndef UNITY_COLOR_INCLUDED
#define UNITY_COLOR_INCLUDED

#include "Common.hlsl"

// Each conversion takes one to four numbers, and leaves alpha alone.
#define XRAST_DEFINE_CURVE(name, result) \
    float name(float c) { return result; } \
    float2 name(float2 c) { return result; } \
    float3 name(float3 c) { return result; } \
    float4 name(float4 c) { return float4(name(c.rgb), c.a); }
XRAST_DEFINE_CURVE(SRGBToLinear, c <= 0.04045 ? c / 12.92 : pow(abs(c + 0.055) / 1.055, 2.4))
XRAST_DEFINE_CURVE(LinearToSRGB, c <= 0.0031308 ? c * 12.92 : 1.055 * pow(abs(c), 1 / 2.4) - 0.055)
XRAST_DEFINE_CURVE(FastSRGBToLinear, ((0.305306011 * c + 0.682171111) * c + 0.012522878) * c)
XRAST_DEFINE_CURVE(FastLinearToSRGB, saturate(1.055 * pow(abs(c), 1 / 2.4) - 0.055))
XRAST_DEFINE_CURVE(Gamma20ToLinear, c * c)
XRAST_DEFINE_CURVE(LinearToGamma20, sqrt(c))
XRAST_DEFINE_CURVE(Gamma22ToLinear, pow(abs(c), 2.2))
XRAST_DEFINE_CURVE(LinearToGamma22, pow(abs(c), 1 / 2.2))

float Luminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }
float Luminance(float4 color) { return Luminance(color.rgb); }

// Hue is in turns.
float3 RgbToHsv(float3 c)
{
    float value = Max3(c.r, c.g, c.b);
    float chroma = value - Min3(c.r, c.g, c.b);
    float3 sixths = (c.gbr - c.brg) / max(chroma, 1e-10) + float3(0, 2, 4);
    float hue = value == c.r ? sixths.r : value == c.g ? sixths.g : sixths.b;
    return float3(frac(hue / 6), chroma / max(value, 1e-10), value);
}

float3 HsvToRgb(float3 hsv)
{
    float3 pure = saturate(abs(frac(hsv.x + float3(3, 2, 1) / 3) * 6 - 3) - 1);
    return hsv.z * lerp(1, pure, hsv.y);
}

float RotateHue(float hue, float low, float high) { return hue < low ? hue + high : hue > high ? hue - high : hue; }
float3 FastTonemap(float3 c) { return c / (1 + Max3(c.r, c.g, c.b)); }
float3 FastTonemapInvert(float3 c) { return c / (1 - Max3(c.r, c.g, c.b)); }

#endif
