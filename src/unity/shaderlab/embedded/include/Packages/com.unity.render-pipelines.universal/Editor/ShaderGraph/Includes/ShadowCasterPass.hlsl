// The stages that draw a Shader Graph into the shadow map. BuildVaryings applies the bias.
#include "DepthOnlyPass.hlsl"
