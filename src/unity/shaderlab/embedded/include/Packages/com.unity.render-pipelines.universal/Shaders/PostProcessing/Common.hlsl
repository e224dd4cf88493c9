// What URP's own full-screen effects include.
#ifndef UNIVERSAL_POSTPROCESSING_COMMON_INCLUDED
#define UNIVERSAL_POSTPROCESSING_COMMON_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
#include "../Utils/Fullscreen.hlsl"

float GetLuminance(float3 color) { return Luminance(color); }

float3 GetSRGBToLinear(float3 c) { return SRGBToLinear(c); }
float4 GetSRGBToLinear(float4 c) { return SRGBToLinear(c); }
float3 GetLinearToSRGB(float3 c) { return LinearToSRGB(c); }
float4 GetLinearToSRGB(float4 c) { return LinearToSRGB(c); }

float4 TransformFullscreenMesh(float3 corner) { return TransformObjectToHClip(corner); }
#define VertFullscreenMesh Vert

float3 ApplyVignette(float3 c, float2 uv, float2 middle, float strength, float roundness, float softness, float3 rim)
{
    float2 away = (uv - middle) * strength * float2(roundness, 1);
    return c * lerp(rim, 1, pow(saturate(1 - dot(away, away)), softness));
}

float3 ApplyTonemap(float3 c)
{
#if _TONEMAP_ACES
    __unsupported("URP's ACES tone mapping is not built in; use _TONEMAP_NEUTRAL");
#elif _TONEMAP_NEUTRAL
    c = NeutralTonemap(c);
#endif
    return saturate(c);
}

// URP's own table, and a user's, which is in sRGB.
float3 ApplyColorGrading(float3 c, float exposure, Texture2D table, SamplerState how, float3 layout, Texture2D usersTable,
                         SamplerState usersHow, float3 usersLayout, float usersShare)
{
#if _HDR_GRADING
    c = ApplyLut2D(table, how, saturate(LinearToLogC(c * exposure)), layout);
#else
    c = ApplyTonemap(c * exposure);
#endif
    if (usersShare > 0) {
        c = LinearToSRGB(saturate(c));
        c = SRGBToLinear(lerp(c, ApplyLut2D(usersTable, usersHow, c, usersLayout), usersShare));
    }
#if !_HDR_GRADING
    c = ApplyLut2D(table, how, c, layout);
#endif
    return c;
}

float3 ApplyGrain(float3 c, float2 uv, Texture2D grain, SamplerState how, float strength, float inShadows, float2 scale, float2 offset)
{
    return c * (1 + (2 * grain.Sample(how, uv * scale + offset).a - 1) * strength * (1 - inShadows * sqrt(Luminance(c))));
}

// Adds a level of noise with a triangular distribution.
float3 ApplyDithering(float3 c, float2 uv, Texture2D noise, SamplerState how, float2 scale, float2 offset)
{
    float even = 2 * noise.Sample(how, uv * scale + offset).a - 1;
    float nudge = CopySign(1 - sqrt(1 - abs(even)), even) / 255;
#ifdef UNITY_COLORSPACE_GAMMA
    return c + nudge;
#else
    return SRGBToLinear(LinearToSRGB(c) + nudge);
#endif
}

#endif
