// The primaries and transfer curves of displays, from ITU-R BT.709, BT.2020 and SMPTE ST 2084.
#ifndef UNITY_COLOR_GAMUT_INCLUDED
#define UNITY_COLOR_GAMUT_INCLUDED

#include "UnityCG.cginc"

#define kColorGamutSRGB 0
#define kColorGamutRec709 1
#define kColorGamutRec2020 2
#define kColorGamutDisplayP3 3
#define kColorGamutHDR10 4
#define kColorGamutDolbyHDR 5
#define kColorGamutP3D65G22 6
#define kReferenceLuminanceWhiteForRec709 80

static const float3x3 Rec709ToRec2020 = {0.627404, 0.329283, 0.043313, 0.069097, 0.919540, 0.011362, 0.016391, 0.088013, 0.895595};
static const float3x3 Rec2020ToRec709 = {1.660491, -0.587641, -0.072850, -0.124550, 1.132900, -0.008349, -0.018151, -0.100579, 1.118730};
static const float3x3 Rec709ToP3D65Mat = {0.822462, 0.177538, 0, 0.033194, 0.966806, 0, 0.017083, 0.072397, 0.910520};
static const float3x3 P3D65MatToRec709 = {1.224940, -0.224940, 0, -0.042057, 1.042057, 0, -0.019638, -0.078636, 1.098274};

#define PQ_M1 0.1593017578125
#define PQ_M2 78.84375
#define PQ_C1 0.8359375
#define PQ_C2 18.8515625
#define PQ_C3 18.6875

float3 LinearToSRGB(float3 c) { return c >= 0.0031308 ? 1.055 * pow(abs(c), 1 / 2.4) - 0.055 : 12.92 * c; }
float3 SRGBToLinear(float3 c) { return c >= 0.04045 ? pow(abs(c + 0.055) / 1.055, 2.4) : c / 12.92; }
float3 LinearToGamma22(float3 c) { return pow(abs(c), 1 / 2.2); }
float3 Gamma22ToLinear(float3 c) { return pow(abs(c), 2.2); }

// 1 is 10,000 nits.
float3 LinearToST2084(float3 light)
{
    float3 bent = pow(abs(light), PQ_M1);
    return pow((PQ_C2 * bent + PQ_C1) / (PQ_C3 * bent + 1), PQ_M2);
}

float3 ST2084ToLinear(float3 signal)
{
    float3 ratio = pow(abs(signal), 1 / PQ_M2);
    return pow(max(ratio - PQ_C1, 0) / (PQ_C2 - PQ_C3 * ratio), 1 / PQ_M1);
}

#define XRAST_EACH_CHANNEL(curve, c) float3(curve(c.r), curve(c.g), curve(c.b))

// From the scene's colour to a display's signal. `white` and `peak` are in nits.
float3 SimpleHDRDisplayToneMapAndOETF(float3 c, int gamut, bool isEncoded, float white, float peak)
{
    c = isEncoded || IsGammaSpace() ? XRAST_EACH_CHANNEL(GammaToLinearSpaceExact, c) : c;
    switch (gamut) {
    case kColorGamutSRGB: return IsGammaSpace() ? c : LinearToSRGB(c);
    case kColorGamutHDR10: return LinearToST2084(mul(Rec709ToRec2020, c) * (white / 10000));
    case kColorGamutP3D65G22: return LinearToGamma22(mul(Rec709ToP3D65Mat, c) * (white / peak));
    default: return c * (white / kReferenceLuminanceWhiteForRec709);
    }
}

float3 InverseSimpleHDRDisplayToneMapAndOETF(float3 c, int gamut, bool isEncoded, float white, float peak)
{
    switch (gamut) {
    case kColorGamutSRGB: c = IsGammaSpace() ? c : SRGBToLinear(c); break;
    case kColorGamutHDR10: c = mul(Rec2020ToRec709, ST2084ToLinear(c) * (10000 / white)); break;
    case kColorGamutP3D65G22: c = mul(P3D65MatToRec709, Gamma22ToLinear(c) * (peak / white)); break;
    default: c *= kReferenceLuminanceWhiteForRec709 / white; break;
    }
    return isEncoded || IsGammaSpace() ? XRAST_EACH_CHANNEL(LinearToGammaSpaceExact, c) : c;
}

#endif
