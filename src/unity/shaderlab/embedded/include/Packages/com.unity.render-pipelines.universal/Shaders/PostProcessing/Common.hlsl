// What URP's own full-screen effects include.
#ifndef UNIVERSAL_POSTPROCESSING_COMMON_INCLUDED
#define UNIVERSAL_POSTPROCESSING_COMMON_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
#include "../Utils/Fullscreen.hlsl"

float GetLuminance(float3 color) { return Luminance(color); }

#endif
