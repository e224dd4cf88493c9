// What URP's sprite shaders include. Sprites are white, unflipped and not skinned.
#ifndef INPUT_CORE_2D_INCLUDED
#define INPUT_CORE_2D_INCLUDED

#include "../../../ShaderLibrary/Core.hlsl"

#define UNITY_SKINNED_VERTEX_INPUTS
#define UNITY_SKINNED_VERTEX_COMPUTE(vertex)
#define SetUpSpriteInstanceProperties()

float4 unity_SpriteColor, unity_SpriteProps;

float3 UnityFlipSprite(float3 local, float2 flip) { return local * float3(flip, 1); }

// The members that Unity 6's sprite stages share.
#define COMMON_2D_INPUTS float3 positionOS : POSITION; float2 uv : TEXCOORD0; float3 normal : NORMAL;
#define COMMON_2D_OUTPUTS float4 positionCS : SV_POSITION; float2 uv : TEXCOORD0;

#endif
