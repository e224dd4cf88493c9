// Stacks of virtual textures. Virtual texturing is off, as by default in Unity, so each layer is an ordinary texture.
#ifndef TEXTURESTACK_include
#define TEXTURESTACK_include

#include "UnityCG.cginc"
#include "GraniteShaderLib3.cginc"

#define VIRTUAL_TEXTURES_ACTIVE 0
#define DECLARE_STACK_CB(stack)
#define DECLARE_STACK(...)
#define DECLARE_STACK2(...)
#define DECLARE_STACK3(...)
#define DECLARE_STACK4(...)

struct StackInfo { float2 uv; float lod; };

StackInfo MakeStackInfoLod(float2 uv, float level)
{
    StackInfo where = {uv, level};
    return where;
}

StackInfo MakeStackInfo(float2 uv) { return MakeStackInfoLod(uv, 0); }

#define PrepareStack(at, stack) MakeStackInfo(at)
#define PrepareStackLod(at, stack, level) MakeStackInfoLod(at, level)
#define SampleStack(where, map) UNITY_SAMPLE_TEX2D(map, where.uv)
#define SampleStackLod(where, map) UNITY_SAMPLE_TEX2D_LOD(map, where.uv, where.lod)
#define SampleStackNormal(where, map, scale) UnpackNormalWithScale(SampleStack(where, map), scale)
#define SampleStackLodNormal(where, map, scale) UnpackNormalWithScale(SampleStackLod(where, map), scale)

// The feedback that would say which tiles to load.
#define GetResolveOutput(where) ((float4)1)
#define ResolveStack(at, stack) ((float4)1)
#define PackResolveOutput(feedback) feedback

#endif
