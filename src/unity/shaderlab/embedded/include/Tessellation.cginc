// Tessellation is not supported. A shader may include this file, but is refused if it tessellates.
#ifndef TESSELLATION_CGINC_INCLUDED
#define TESSELLATION_CGINC_INCLUDED

#include "UnityShaderVariables.cginc"

float4 xrast_RefuseTessellation()
{
    __unsupported("tessellation is not supported");
    return 1;
}

#define UnityDistanceBasedTess(a, b, c, nearest, farthest, factor) xrast_RefuseTessellation()
#define UnityEdgeLengthBasedTess(a, b, c, edge) xrast_RefuseTessellation()
#define UnityEdgeLengthBasedTessCull(a, b, c, edge, displacement) xrast_RefuseTessellation()

#endif
