// How a terrain moves its grass and trees. No terrain exists here, so its uniforms are zero unless a material or a
// scene sets them.
#ifndef TERRAIN_ENGINE_INCLUDED
#define TERRAIN_ENGINE_INCLUDED

#include "UnityCG.cginc"

// ---- Waves

float4 SmoothCurve(float4 x) { return (3 - 2 * x) * x * x; }
float4 TriangleWave(float4 x) { return abs(2 * frac(x + 0.5) - 1); }
float4 SmoothTriangleWave(float4 x) { return SmoothCurve(TriangleWave(x)); }

// Rough series in an angle that runs from -pi to a little past pi. Their errors shape the grass, so they are kept.
void FastSinCos(float4 turns, out float4 sine, out float4 cosine)
{
    float4 angle = 6.408849 * turns - UNITY_PI, square = angle * angle;
    sine = angle * (1 + square * (-0.16161616 + square * (0.0083333 - square * 0.00019841)));
    cosine = 1 + square * (-0.5 + square * (0.041666666 - square * 0.0013640873));
}

// ---- Grass

float4 _WavingTint;
float4 _WaveAndDistance; // (time, waves per unit, strength, the square of the drawing distance)
float4 _CameraPosition;  // w is one over that square
float3 _CameraRight, _CameraUp;

// Positive where grass is near enough to be drawn.
float xrast_GrassMargin(float3 position)
{
    float3 away = position - _CameraPosition.xyz;
    return _WaveAndDistance.w - dot(away, away);
}

// Four waves cross the field. They bend a blade, and tint it at their crests.
float4 TerrainWaveGrass(inout float4 position, float sway, float4 color)
{
    float4 along = mul(position.xz, float2x4(0.012, 0.02, 0.06, 0.024, 0.006, 0.02, 0.02, 0.05));
    float4 sine, cosine;
    FastSinCos(frac(along * _WaveAndDistance.y + _WaveAndDistance.x * float4(1.2, 2, 1.6, 4.8)), sine, cosine);
    float4 crests = (sine * sine) * (sine * sine);
    position.xz -= mul(float2x4(0.024, 0.04, -0.12, 0.096, 0.006, 0.02, -0.02, 0.1), crests) * (sway * _WaveAndDistance.z);
    float3 tint = lerp(0.5, _WavingTint.rgb, 0.7 * dot(crests, normalize(float4(1, 1, 0.4, 0.2))));
    return float4(2 * tint * color.rgb, saturate(2 * xrast_GrassMargin(position.xyz) * _CameraPosition.w));
}

void TerrainBillboardGrass(inout float4 position, float2 corner)
{
    position.xyz += xrast_GrassMargin(position.xyz) < 0 ? 0 : mul(corner, float2x3(_CameraRight, _CameraUp));
}

void WavingGrassVert(inout appdata_full blade)
{
    blade.color = TerrainWaveGrass(blade.vertex, blade.color.a * _WaveAndDistance.z, blade.color);
}

// A billboard keeps its corner in the tangent.
void WavingGrassBillboardVert(inout appdata_full blade)
{
    TerrainBillboardGrass(blade.vertex, blade.tangent.xy);
    blade.color = TerrainWaveGrass(blade.vertex, blade.tangent.y, blade.color);
}

// ---- Trees

float4 _TreeInstanceColor, _TreeInstanceScale, _SquashPlaneNormal, _Wind;
float4x4 _TerrainEngineBendTree;
float _SquashAmount;
float3 _TreeBillboardCameraRight;
float4 _TreeBillboardCameraUp, _TreeBillboardCameraFront, _TreeBillboardCameraPos, _TreeBillboardDistances;

struct appdata_tree {
    float4 vertex : POSITION, tangent : TANGENT;
    float3 normal : NORMAL;
    float4 color : COLOR, texcoord : TEXCOORD0;
};

struct appdata_tree_billboard { float4 vertex : POSITION, color : COLOR, texcoord : TEXCOORD0; float2 texcoord1 : TEXCOORD1; };

// Flattens a tree onto the plane of its billboard as _SquashAmount goes from 1 to 0.
float4 Squash(float4 position)
{
    float height = dot(_SquashPlaneNormal, float4(position.xyz, 1));
    return float4(position.xyz - _SquashPlaneNormal.xyz * (height * (1 - _SquashAmount)), 1);
}

void TerrainAnimateTree(inout float4 position, float bending)
{
    float3 scaled = position.xyz * _TreeInstanceScale.xyz;
    position = Squash(float4(lerp(scaled, mul((float3x3)_TerrainEngineBendTree, scaled), bending), 1));
}

// A billboard is `corner.y` tall from the side, and `fromAbove` tall from overhead.
void TerrainBillboardTree(inout float4 position, float2 corner, float fromAbove)
{
    float3 away = position.xyz - _TreeBillboardCameraPos.xyz;
    float3 steps = float3(corner.x, lerp(corner.y, fromAbove, _TreeBillboardCameraPos.w), abs(corner.x) * _TreeBillboardCameraUp.w);
    float3x3 axes = float3x3(_TreeBillboardCameraRight, _TreeBillboardCameraUp.xyz, _TreeBillboardCameraFront.xyz);
    position.xyz += dot(away, away) > _TreeBillboardDistances.x ? 0 : mul(steps, axes);
}

// A leaf whose tangent has a w of 0 faces the camera, and keeps its corner in the normal.
void ExpandBillboard(float4x4 toView, inout float4 position, inout float3 normal, inout float4 tangent)
{
    float facing = 1 - abs(tangent.w);
    position += facing * mul(normal.xy, (float2x4)toView);
    normal = lerp(normal, normalize(mul(normal, (float3x4)toView)).xyz, facing);
    tangent = lerp(tangent, float4(normalize(mul(tangent.xyz, (float3x4)toView)).xyz, -1), facing);
}

// Sousa's vegetation wind (GPU Gems 3). weights: (the branch's phase, flutter, the trunk's bend, the branch's bend)
float4 AnimateVertex(float4 position, float3 normal, float4 weights)
{
    float branchPhase = weights.x + dot(unity_ObjectToWorld._m03_m13_m23, 1);
    float2 phases = _Time.y + float2(dot(position.xyz, weights.y + branchPhase), branchPhase);
    float4 waves = SmoothTriangleWave(2 * frac(phases.xxyy * float4(1.975, 0.793, 0.375, 0.193)) - 1);
    float flutter = 0.1 * weights.y * (waves.x + waves.y), swing = weights.w * (waves.z + waves.w);
    float3 gust = float3(flutter * normal.x, 0.3 * swing, flutter * normal.z) + swing * _Wind.xyz;
    return position + float4(gust * _Wind.w + weights.z * _Wind.xyz, 0);
}

#endif
