// The Standard shader's pass for the lightmapper, which a material may ask for by name.
#ifndef UNITY_STANDARD_META_INCLUDED
#define UNITY_STANDARD_META_INCLUDED

#include "UnityStandardCore.cginc"
#include "UnityMetaPass.cginc"

struct v2f_meta { float4 pos : SV_POSITION, uv : TEXCOORD0; };

v2f_meta vert_meta(VertexInput vertex)
{
    v2f_meta output = {UnityMetaVertexPosition(vertex.vertex, vertex.uv1, vertex.uv2, unity_LightmapST, unity_DynamicLightmapST),
                       TexCoords(vertex)};
    return output;
}

// A rough metal has no diffuse colour, but still scatters light.
float3 UnityLightmappingAlbedo(float3 diffuse, float3 specular, float smoothness)
{
    return diffuse + specular * (SmoothnessToRoughness(smoothness) / 2);
}

float4 frag_meta(v2f_meta input) : SV_Target
{
    FragmentCommonData surface = UNITY_SETUP_BRDF_INPUT(input.uv);
    UnityMetaInput baked = {UnityLightmappingAlbedo(surface.diffColor, surface.specColor, surface.smoothness), Emission(input.uv.xy),
                            surface.specColor};
    return UnityMetaFragment(baked);
}

#endif
