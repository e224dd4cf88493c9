// The stages of URP's Lit material.
#ifndef UNIVERSAL_FORWARD_LIT_PASS_INCLUDED
#define UNIVERSAL_FORWARD_LIT_PASS_INCLUDED

#include "xrast/UrpLitStages.hlsl"

Varyings LitPassVertex(Attributes vertex) { return xrast_LitVertex(vertex); }
XRAST_DEFINE_LIT_FRAGMENT(LitPassFragment, InitializeStandardLitSurfaceData, UniversalFragmentPBR)

#endif
