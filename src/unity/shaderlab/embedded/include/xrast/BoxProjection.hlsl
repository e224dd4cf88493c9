// Where a reflected ray leaves a probe's box, as seen from the probe. Both pipelines have it under this name.
#ifndef XRAST_BOX_PROJECTION_INCLUDED
#define XRAST_BOX_PROJECTION_INCLUDED

float3 BoxProjectedCubemapDirection(float3 ray, float3 world, float4 probe, float4 boxMin, float4 boxMax)
{
    float3 unit = normalize(ray);
    float3 exits = ((unit > 0 ? boxMax.xyz : boxMin.xyz) - world) / unit;
    return probe.w > 0 ? world - probe.xyz + unit * min(exits.x, min(exits.y, exits.z)) : ray;
}

#endif
