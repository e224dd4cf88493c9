// Hue, saturation and value. Hue is in turns.
#ifndef XRAST_HSV_INCLUDED
#define XRAST_HSV_INCLUDED

float3 xrast_ToHsv(float3 c)
{
    float value = max(max(c.r, c.g), c.b);
    float chroma = value - min(min(c.r, c.g), c.b);
    float3 sixths = (c.gbr - c.brg) / max(chroma, 1e-10) + float3(0, 2, 4);
    float hue = value == c.r ? sixths.r : value == c.g ? sixths.g : sixths.b;
    return float3(frac(hue / 6), chroma / max(value, 1e-10), value);
}

float3 xrast_FromHsv(float3 hsv)
{
    float3 pure = saturate(abs(frac(hsv.x + float3(3, 2, 1) / 3) * 6 - 3) - 1);
    return hsv.z * lerp(1, pure, hsv.y);
}

#endif
