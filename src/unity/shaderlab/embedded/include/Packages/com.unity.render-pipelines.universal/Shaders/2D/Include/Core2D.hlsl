// What URP's sprite shaders include. Sprites are white, unflipped and not skinned.
#ifndef INPUT_CORE_2D_INCLUDED
#define INPUT_CORE_2D_INCLUDED

#include "../../../ShaderLibrary/Core.hlsl"

#define UNITY_SKINNED_VERTEX_INPUTS
#define UNITY_SKINNED_VERTEX_COMPUTE(vertex)
#define SetUpSpriteInstanceProperties()

static const float4 unity_SpriteColor = 1, unity_SpriteProps = 1;

float3 UnityFlipSprite(float3 local, float2 flip) { return local * float3(flip, 1); }

#endif
