// The lights, and what lighting needs to know about a pixel.
#ifndef UNIVERSAL_INPUT_INCLUDED
#define UNIVERSAL_INPUT_INCLUDED

#include "UnityInput.hlsl"
#include "UnityInstancing.cginc"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/SpaceTransforms.hlsl"

// Every way to clip space must round alike, or passes z-fight.
#pragma rewrite_call mul UNITY_MATRIX_MVP TransformObjectToHClip

#define MAX_VISIBLE_LIGHTS 8
#define USE_STRUCTURED_BUFFER_FOR_LIGHT_DATA 0
#define DEFAULT_LIGHT_LAYERS 255
#define _InvCameraViewProj unity_MatrixInvVP

float4 _MainLightPosition, _MainLightColor, _MainLightOcclusionProbes, _AdditionalLightsCount;
float4 _AdditionalLightsPosition[MAX_VISIBLE_LIGHTS], _AdditionalLightsColor[MAX_VISIBLE_LIGHTS];
float4 _AdditionalLightsAttenuation[MAX_VISIBLE_LIGHTS]; // x is 1 / range^2; z and w shape a spot
float4 _AdditionalLightsSpotDir[MAX_VISIBLE_LIGHTS], _AdditionalLightsOcclusionProbes[MAX_VISIBLE_LIGHTS];
float _AdditionalLightsLayerMasks[MAX_VISIBLE_LIGHTS];
uint _MainLightLayerMask;
float4 _SubtractiveShadowColor, _AmbientOcclusionParam, _GlossyEnvironmentCubeMap_HDR;
TextureCube _GlossyEnvironmentCubeMap;
SamplerState sampler_GlossyEnvironmentCubeMap;

struct InputData {
    float3 positionWS;
    float4 positionCS;
    float3 normalWS, viewDirectionWS;
    float4 shadowCoord;
    float fogCoord;
    float3 vertexLighting, bakedGI;
    float2 normalizedScreenSpaceUV;
    float4 shadowMask;
    float3x3 tangentToWorld;
};

#endif
