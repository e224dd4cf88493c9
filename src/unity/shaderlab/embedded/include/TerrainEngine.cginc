// The waves that vegetation shaders sway by. No terrain or wind zone exists.
#ifndef TERRAIN_ENGINE_INCLUDED
#define TERRAIN_ENGINE_INCLUDED

float4 _Wind;

float4 SmoothCurve(float4 x) { return (3 - 2 * x) * x * x; }
float4 TriangleWave(float4 x) { return abs(2 * frac(x + 0.5) - 1); }
float4 SmoothTriangleWave(float4 x) { return SmoothCurve(TriangleWave(x)); }

// The angle is in turns, from minus half a turn.
void FastSinCos(float4 turns, out float4 sine, out float4 cosine) { sincos((turns - 0.5) * 6.2831853, sine, cosine); }

#endif
