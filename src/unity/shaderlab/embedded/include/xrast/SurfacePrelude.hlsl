// What a surface shader sees without any #include.
#include "UnityCG.cginc"
#include "Lighting.cginc"
#include "AutoLight.cginc"

// The rows of the matrix from tangent space to world space.
#define INTERNAL_DATA float3 internalSurfaceTtoW0, internalSurfaceTtoW1, internalSurfaceTtoW2;

#ifdef XRAST_WRITES_NORMAL
#define WorldNormalVector(input, normal) \
    mul(float3x3(input.internalSurfaceTtoW0, input.internalSurfaceTtoW1, input.internalSurfaceTtoW2), (float3)(normal))
#define WorldReflectionVector(input, normal) reflect(input.worldRefl, WorldNormalVector(input, normal))
#else
#define WorldNormalVector(input, normal) (normal)
#define WorldReflectionVector(input, normal) input.worldRefl
#endif
