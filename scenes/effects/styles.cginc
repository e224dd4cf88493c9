// Sixteen x-ray effects: four widths of rim, each with four spacings of scan lines.
#include "../shaders/set.cginc"

float4 Styled(Surface input, float style)
{
    float row = floor(style / 4);
    float glow = pow(Rim(input), 1 + 0.75 * (style - 4 * row));
    float lines = step(0.7, frac(input.toEye.y * 7 * row));
    return float4(_XRayColor.rgb * (0.1 + glow + 0.3 * lines), 0);
}
