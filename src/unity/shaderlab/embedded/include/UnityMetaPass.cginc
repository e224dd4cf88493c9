// The lightmapper's pass. It is never drawn, but forward passes share files with it.
#ifndef UNITY_META_PASS_INCLUDED
#define UNITY_META_PASS_INCLUDED

#include "UnityCG.cginc"

struct UnityMetaInput { float3 Albedo, Emission, SpecularColor; };

float4 UnityMetaVertexPosition(float4 local, float2 uv1, float2 uv2, float4 lightmapTiling, float4 dynamicTiling)
{
    return float4((uv1 * lightmapTiling.xy + lightmapTiling.zw) * 2 - 1, 0, 1);
}

float4 UnityMetaFragment(UnityMetaInput surface) { return float4(surface.Albedo, 1); }

#endif
