// The properties of URP's Unlit material.
#ifndef UNIVERSAL_UNLIT_INPUT_INCLUDED
#define UNIVERSAL_UNLIT_INPUT_INCLUDED

#include "../ShaderLibrary/SurfaceInput.hlsl"

float4 _BaseColor, _BaseMap_ST;
float _Cutoff, _Surface;

#endif
