// What every URP shader includes.
#ifndef UNIVERSAL_PIPELINE_CORE_INCLUDED
#define UNIVERSAL_PIPELINE_CORE_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/GlobalSamplers.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Packing.hlsl"
#include "Input.hlsl"

// URP 14, of Unity 2022.3.
#define SHADER_LIBRARY_VERSION_MAJOR 14
#define SHADER_LIBRARY_VERSION_MINOR 0
#define VERSION_GREATER_EQUAL(major, minor) (major < 14 || (major == 14 && minor == 0))
#define VERSION_LOWER(major, minor) (!VERSION_GREATER_EQUAL(major, minor))
#define VERSION_EQUAL(major, minor) (major == 14 && minor == 0)

#define USE_FORWARD_PLUS 0
#define USE_CLUSTERED_LIGHTING 0
#define SHADER_HINT_NICE_QUALITY 1
#define SHADER_QUALITY_HIGH
#define BUMP_SCALE_NOT_SUPPORTED 0

#ifdef XRAST_DIRECT3D
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(depth) XRAST_DEPTH_FROM_CLIP(depth)
#else
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(depth) \
    max(((depth) + _ProjectionParams.y) / (_ProjectionParams.z + _ProjectionParams.y) * _ProjectionParams.z, 0)
#endif

struct VertexPositionInputs { float3 positionWS, positionVS; float4 positionCS, positionNDC; };
struct VertexNormalInputs { float3 tangentWS, bitangentWS, normalWS; };

#include "ShaderVariablesFunctions.hlsl"

#endif
