// The stages of URP's Simple Lit material.
#ifndef UNIVERSAL_SIMPLE_LIT_PASS_INCLUDED
#define UNIVERSAL_SIMPLE_LIT_PASS_INCLUDED

#include "xrast/UrpLitStages.hlsl"

Varyings LitPassVertexSimple(Attributes vertex) { return xrast_LitVertex(vertex); }
XRAST_DEFINE_LIT_FRAGMENT(LitPassFragmentSimple, InitializeSimpleLitSurfaceData, UniversalFragmentBlinnPhong)

#endif
