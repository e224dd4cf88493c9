// SpeedTree's wind. Only a wind zone can drive it, and a scene has none, so the air is still.
#ifndef SPEEDTREE_WIND_INCLUDED
#define SPEEDTREE_WIND_INCLUDED

float4 _ST_WindVector, _ST_WindGlobal, _ST_WindTurbulences, _ST_WindAnimation, _ST_WindFrondRipple;
float4 _ST_WindBranch, _ST_WindBranchTwitch, _ST_WindBranchWhip, _ST_WindBranchAnchor, _ST_WindBranchAdherences;
float4 _ST_WindLeaf1Ripple, _ST_WindLeaf1Tumble, _ST_WindLeaf1Twitch;
float4 _ST_WindLeaf2Ripple, _ST_WindLeaf2Tumble, _ST_WindLeaf2Twitch;

// ---- Arithmetic that other vegetation shaders borrow

#define wind_cross cross
#define mul_float3x3_float3x3 mul
#define mul_float3x3_float3 mul

float3 UnpackNormalFromFloat(float packed) { return 2 * frac(packed * float3(0.0625, 1, 16)) - 1; }
float4 CubicSmooth(float4 x) { return (3 - 2 * x) * x * x; }
#ifndef TERRAIN_ENGINE_INCLUDED
float4 TriangleWave(float4 x) { return abs(2 * frac(x + 0.5) - 1); }
#endif
float4 TrigApproximate(float4 turns) { return 2 * CubicSmooth(TriangleWave(turns)) - 1; }

// Rodrigues' formula.
float3x3 RotationMatrix(float3 axis, float angle)
{
    float3x3 crossing = float3x3(0, -axis.z, axis.y, axis.z, 0, -axis.x, -axis.y, axis.x, 0);
    return float3x3(1, 0, 0, 0, 1, 0, 0, 0, 1) + sin(angle) * crossing + (1 - cos(angle)) * mul(crossing, crossing);
}

// ---- Motion: each returns the position that it was given

float3 xrast_InStillAir(float3 position)
{
    __note("stand-in-wind", "a scene has no wind zones, so SpeedTree's wind moves nothing");
    return position;
}

#define GlobalWind(position, ...) xrast_InStillAir(position)
#define BranchWind(isPalm, position, ...) xrast_InStillAir(position)
#define LeafWind(isBest, isSecondKind, position, ...) xrast_InStillAir(position)
#define SimpleBranchWind GlobalWind
#define DirectionalBranchWind GlobalWind
#define DirectionalBranchWindFrondStyle GlobalWind
#define LeafRipple GlobalWind
#define LeafTumble GlobalWind
#define RippleFrond GlobalWind
#define RippleFrondOneSided GlobalWind
#define RippleFrondTwoSided GlobalWind

// The strengths that those are made from.
float Roll(float value, float most, float least, float speed, float ripple, float3 position, float time, float3 wind)
{
    return value * lerp(least, most, CubicSmooth(TriangleWave(time * speed - ripple * dot(position, wind))).x);
}

float Twitch(float3 position, float amount, float sharpness, float time)
{
    float4 waves = TrigApproximate(float4(time + position.x + position.z, 0.87 * time + position.y, 0, 0));
    return amount * pow(saturate(0.5 + 0.5 * waves.x * waves.y * waves.y), sharpness);
}

float Turbulence(float time, float phase, float globalTime, float strength)
{
    float4 waves = TrigApproximate(phase + 0.1 * float4(time, globalTime * strength, 0, 0));
    return 1 - strength * (waves.x * waves.y) * (waves.x * waves.y);
}

#define Oscillate(...) xrast_InStillAir(0).x

#endif
