// Effects include this file for the depth texture's declaration. Deferred lighting is not supported.
#ifndef UNITY_DEFERRED_LIBRARY_INCLUDED
#define UNITY_DEFERRED_LIBRARY_INCLUDED

#include "UnityCG.cginc"

sampler2D _CameraDepthTexture;
float4 _LightDir, _LightPos, _LightColor;

#endif
