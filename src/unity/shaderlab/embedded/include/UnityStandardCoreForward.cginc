// The entry points of the Standard shader's forward passes since Unity 5.2.
#ifndef UNITY_STANDARD_CORE_FORWARD_INCLUDED
#define UNITY_STANDARD_CORE_FORWARD_INCLUDED

#include "UnityStandardCore.cginc"

VertexOutputForwardBase vertBase(VertexInput vertex) { return vertForwardBase(vertex); }
VertexOutputForwardAdd vertAdd(VertexInput vertex) { return vertForwardAdd(vertex); }
float4 fragBase(VertexOutputForwardBase input) : SV_Target { return fragForwardBaseInternal(input); }
float4 fragAdd(VertexOutputForwardAdd input) : SV_Target { return fragForwardAddInternal(input); }

#endif
