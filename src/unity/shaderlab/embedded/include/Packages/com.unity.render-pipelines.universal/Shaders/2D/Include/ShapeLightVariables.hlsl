// The lights of URP's 2D renderer, which draws them into textures first. That renderer is not supported, but a shader
// that shares its code with the forward pass finds these unset.
#ifndef XRAST_LIGHTS_2D_INCLUDED
#define XRAST_LIGHTS_2D_INCLUDED

#include "Core2D.hlsl"

// The light textures are stored divided by this.
static const float _HDREmulationScale = 1;
float _UseSceneLighting;

#define SHAPE_LIGHT(index) \
    Texture2D _ShapeLightTexture##index; \
    SamplerState sampler_ShapeLightTexture##index; \
    float2 _ShapeLightBlendFactors##index; \
    float4 _ShapeLightMaskFilter##index, _ShapeLightInvertedFilter##index;

#endif
