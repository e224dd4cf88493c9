// Colour spaces.
#ifndef UNITY_COLOR_INCLUDED
#define UNITY_COLOR_INCLUDED

#include "Common.hlsl"
#include "xrast/Hsv.hlsl"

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

float3 RgbToHsv(float3 color) { return xrast_ToHsv(color); }
float3 HsvToRgb(float3 hsv) { return xrast_FromHsv(hsv); }
float RotateHue(float hue, float low, float high) { return hue < low ? hue + high : hue > high ? hue - high : hue; }
float3 FastTonemap(float3 c) { return c / (1 + Max3(c.r, c.g, c.b)); }
float3 FastTonemapInvert(float3 c) { return c / (1 - Max3(c.r, c.g, c.b)); }

#define YCOCG_CHROMA_BIAS (128 / 255.0)
float3 RGBToYCoCg(float3 c) { return mul(float3x3(1, 2, 1, 2, 0, -2, -1, 2, -1), c) / 4 + float3(0, 1, 1) * YCOCG_CHROMA_BIAS; }
float3 YCoCgToRGB(float3 c) { return mul(float3x3(1, 1, -1, 1, 0, 1, 1, -1, -1), c - float3(0, 1, 1) * YCOCG_CHROMA_BIAS); }

static const float kRGBMRange = 8;
float3 DecodeRGBM(float4 texel) { return texel.rgb * (texel.a * kRGBMRange); }

float4 EncodeRGBM(float3 c)
{
    float scale = ceil(255 * max(Max3(c.r, c.g, c.b) / kRGBMRange, 1e-5)) / 255;
    return float4(c / (scale * kRGBMRange), scale);
}

// ---- Grading

// The responses of the eye's three kinds of cone.
float3 LinearToLMS(float3 c) { return mul(float3x3(0.390405, 0.549941, 0.00892632, 0.0708416, 0.963172, 0.00135775, 0.0231082, 0.128021, 0.936245), c); }
float3 LMSToLinear(float3 c) { return mul(float3x3(2.85847, -1.62879, -0.024891, -0.210182, 1.1582, 0.000324281, -0.041812, -0.118169, 1.06867), c); }

// ARRI's LogC curve at EI 1000, without its linear toe.
#define ACEScc_MIDGRAY 0.4135884
float3 LinearToLogC(float3 c) { return 0.386036 + 0.244161 * log10(max(c / 0.18 + 0.047996, 0)); }
float3 LogCToLinear(float3 c) { return 0.18 * (pow(10, (c - 0.386036) / 0.244161) - 0.047996); }

float3 SoftLight(float3 base, float3 layer) { return base + (2 * layer - 1) * (layer < 0.5 ? base - base * base : sqrt(base) - base); }

// Hable's filmic curve.
float3 NeutralCurve(float3 x, float shoulder, float slope, float angle, float toe, float toeTop, float toeBottom)
{
    return (x * (shoulder * x + angle * slope) + toe * toeTop) / (x * (shoulder * x + slope) + toe * toeBottom) - toeTop / toeBottom;
}

float3 NeutralTonemap(float3 c)
{
    float3 white = NeutralCurve(5.3, 0.2, 0.29, 0.24, 0.272, 0.02, 0.3);
    return NeutralCurve(c / white, 0.2, 0.29, 0.24, 0.272, 0.02, 0.3) / white;
}

// A look-up table is a strip of squares, one for each step of blue. layout: (1 / width, 1 / height, height - 1)
float3 ApplyLut2D(Texture2D table, SamplerState how, float3 c, float3 layout)
{
    float3 steps = c * layout.z;
    float2 uv = (steps.rg + 0.5) * layout.xy + float2(floor(steps.b) * layout.y, 0);
    return lerp(table.SampleLevel(how, uv, 0), table.SampleLevel(how, uv + float2(layout.y, 0), 0), frac(steps.b)).rgb;
}

// The colour that a place in the strip stands for. layout: (height, half a texel, height / (height - 1))
float3 GetLutStripValue(float2 uv, float4 layout)
{
    float across = (uv.x - layout.y) * layout.x;
    return float3(frac(across), uv.y - layout.z, floor(across) / layout.x) * layout.w;
}

#endif
