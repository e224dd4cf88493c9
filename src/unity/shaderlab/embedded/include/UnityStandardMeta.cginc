// The Standard shader's lightmapper pass is never drawn, so this file has only what that one includes.
#include "UnityStandardCore.cginc"
#include "UnityMetaPass.cginc"
