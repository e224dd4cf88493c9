// Samplers whose names say how they filter and wrap.
#ifndef UNITY_CORE_SAMPLERS_INCLUDED
#define UNITY_CORE_SAMPLERS_INCLUDED

SamplerState sampler_PointClamp, sampler_LinearClamp, sampler_TrilinearClamp;
SamplerState sampler_PointRepeat, sampler_LinearRepeat, sampler_TrilinearRepeat;

#endif
