// Particles are never instanced here, so these are the forms that Unity has for that case.
#ifndef UNITY_STANDARD_PARTICLE_INSTANCING_INCLUDED
#define UNITY_STANDARD_PARTICLE_INSTANCING_INCLUDED

void vertInstancingSetup() {}
void vertInstancingColor(inout float4 color) {}
void vertInstancingUVs(float2 uv, out float2 frame) { frame = 0; }
void vertInstancingUVs(float2 uv, out float2 frame, out float3 nextFrame) { frame = nextFrame = 0; }

#endif
