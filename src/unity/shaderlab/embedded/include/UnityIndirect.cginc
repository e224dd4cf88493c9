// The arguments of indirect draws. They arrive in a buffer, which is refused, but the rest is arithmetic.
#ifndef UNITY_INDIRECT_INCLUDED
#define UNITY_INDIRECT_INCLUDED

uint unity_BaseCommandID;

struct IndirectDrawArgs { uint vertexCountPerInstance, instanceCount, startVertex, startInstance; };
struct IndirectDrawIndexedArgs { uint indexCountPerInstance, instanceCount, startIndex, baseVertexIndex, startInstance; };

uint GetCommandID(uint draw) { return draw + unity_BaseCommandID; }

#define XRAST_DEFINE_INDIRECT(Arguments, count, first) \
    uint GetIndirectInstanceCount(Arguments draw) { return draw.instanceCount; } \
    uint GetIndirectVertexCount(Arguments draw) { return draw.count; } \
    uint GetIndirectInstanceID(Arguments draw, uint instance) { return instance; } \
    uint GetIndirectInstanceID_Base(Arguments draw, uint instance) { return instance + draw.startInstance; } \
    uint GetIndirectVertexID(Arguments draw, uint vertex) { return vertex; } \
    uint GetIndirectVertexID_Base(Arguments draw, uint vertex) { return vertex + draw.first; }
XRAST_DEFINE_INDIRECT(IndirectDrawArgs, vertexCountPerInstance, startVertex)
XRAST_DEFINE_INDIRECT(IndirectDrawIndexedArgs, indexCountPerInstance, startIndex)

#define GetIndirectDrawArgs(...) __unsupported("indirect draws are not supported, as their arguments are in a buffer")

// A shader that names the kind of its draw sees the one instance of an ordinary draw.
#ifdef UNITY_INDIRECT_DRAW_ARGS
static UNITY_INDIRECT_DRAW_ARGS globalIndirectDrawArgs;
void InitIndirectDrawArgs(uint draw) { globalIndirectDrawArgs.instanceCount = 1; }
uint GetIndirectInstanceCount() { return 1; }
uint GetIndirectVertexCount() { GetIndirectDrawArgs(); return 0; }
uint GetIndirectInstanceID(uint instance) { return instance; }
uint GetIndirectInstanceID_Base(uint instance) { return instance; }
uint GetIndirectVertexID(uint vertex) { return vertex; }
uint GetIndirectVertexID_Base(uint vertex) { return vertex; }
#endif

#endif
