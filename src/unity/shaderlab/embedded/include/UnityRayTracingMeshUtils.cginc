// The names by which a ray-tracing stage reads a mesh. A shader may include this beside its raster passes, but is
// refused if one of those reads the mesh.
#ifndef UNITY_RAY_TRACING_MESH_UTILS_INCLUDED
#define UNITY_RAY_TRACING_MESH_UTILS_INCLUDED

#define kMaxVertexStreams 8

#define kVertexAttributePosition 0
#define kVertexAttributeNormal 1
#define kVertexAttributeTangent 2
#define kVertexAttributeColor 3
#define kVertexAttributeTexCoord0 4
#define kVertexAttributeTexCoord1 5
#define kVertexAttributeTexCoord2 6
#define kVertexAttributeTexCoord3 7
#define kVertexAttributeTexCoord4 8
#define kVertexAttributeTexCoord5 9
#define kVertexAttributeTexCoord6 10
#define kVertexAttributeTexCoord7 11
#define kVertexAttributeCount 12

#define kVertexFormatFloat 0
#define kVertexFormatFloat16 1
#define kVertexFormatUNorm8 2
#define kVertexFormatSNorm8 3
#define kVertexFormatUNorm16 4
#define kVertexFormatSNorm16 5
#define kVertexFormatUInt8 6
#define kVertexFormatSInt8 7
#define kVertexFormatUInt16 8
#define kVertexFormatSInt16 9
#define kVertexFormatUInt32 10
#define kVertexFormatSInt32 11

float DecodeSNorm16(uint bits) { return max((asint(bits << 16) >> 16) / 32767.0, -1); }

float4 xrast_RefuseRayTracing()
{
    __unsupported("ray tracing is not supported");
    return 0;
}

uint3 UnityRayTracingFetchTriangleIndices(uint primitive) { return xrast_RefuseRayTracing().xyz; }
bool UnityRayTracingHasVertexAttribute(uint kind) { return xrast_RefuseRayTracing().x; }
float2 UnityRayTracingFetchVertexAttribute2(uint vertex, uint kind) { return xrast_RefuseRayTracing().xy; }
float3 UnityRayTracingFetchVertexAttribute3(uint vertex, uint kind) { return xrast_RefuseRayTracing().xyz; }
float4 UnityRayTracingFetchVertexAttribute4(uint vertex, uint kind) { return xrast_RefuseRayTracing(); }

#endif
