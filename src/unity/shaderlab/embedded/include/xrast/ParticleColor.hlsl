// The ways in which a particle's colour can tint its texture, in both pipelines.
#ifndef XRAST_PARTICLE_COLOR_INCLUDED
#define XRAST_PARTICLE_COLOR_INCLUDED

#include "Hsv.hlsl"

// mode: (1 to add or -1 to subtract, 1 to take the difference)
float4 xrast_TintParticle(float4 texel, float4 tint, float4 mode)
{
#if defined(_COLOROVERLAY_ON)
    float3 color = texel.rgb <= 0.5 ? 2 * texel.rgb * tint.rgb : 1 - 2 * (1 - texel.rgb) * (1 - tint.rgb);
#elif defined(_COLORCOLOR_ON)
    float3 color = xrast_FromHsv(float3(xrast_ToHsv(tint.rgb).xy, xrast_ToHsv(texel.rgb).z));
#elif defined(_COLORADDSUBDIFF_ON)
    float3 sum = texel.rgb + mode.x * tint.rgb;
    float3 color = lerp(sum, abs(sum), mode.y);
#else
    float3 color = texel.rgb * tint.rgb;
#endif
    return float4(color, texel.a * tint.a);
}

#endif
