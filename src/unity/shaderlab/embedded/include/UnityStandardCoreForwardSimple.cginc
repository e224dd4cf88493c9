// The names of the Standard shader's form for old phones, given to the full one.
#ifndef UNITY_STANDARD_CORE_FORWARD_SIMPLE_INCLUDED
#define UNITY_STANDARD_CORE_FORWARD_SIMPLE_INCLUDED

#include "UnityStandardCore.cginc"

#define VertexOutputBaseSimple VertexOutputForwardBase
#define VertexOutputForwardAddSimple VertexOutputForwardAdd
#define vertForwardBaseSimple vertForwardBase
#define vertForwardAddSimple vertForwardAdd
#define fragForwardBaseSimpleInternal fragForwardBaseInternal
#define fragForwardAddSimpleInternal fragForwardAddInternal

#endif
