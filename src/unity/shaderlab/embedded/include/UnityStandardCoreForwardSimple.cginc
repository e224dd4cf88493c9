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
#define fragForwardBaseSimple fragForwardBase
#define fragForwardAddSimple fragForwardAdd

#ifndef SPECULAR_HIGHLIGHTS
#define SPECULAR_HIGHLIGHTS 1
#endif
#if defined(_SPECGLOSSMAP) || defined(_METALLICGLOSSMAP)
#define GLOSSMAP 1
#else
#define GLOSSMAP 0
#endif
#define JOIN2(head, tail) head##tail
#define JOIN(head, tail) JOIN2(head, tail)
#define UNIFORM_REFLECTIVITY JOIN(UNITY_SETUP_BRDF_INPUT, _Reflectivity)

float SpecularSetup_Reflectivity() { return SpecularStrength(_SpecColor.rgb); }
float MetallicSetup_Reflectivity() { return 1 - OneMinusReflectivityFromMetallic(_Metallic); }
float RoughnessSetup_Reflectivity() { return MetallicSetup_Reflectivity(); }

float3 TransformToTangentSpace(float3 tangent, float3 bitangent, float3 normal, float3 world)
{
    return mul(float3x3(tangent, bitangent, normal), world);
}

void TangentSpaceLightingInput(float3 normal, float4 localTangent, float3 toLight, float3 fromEye, out float3 tangentToLight,
                               out float3 tangentFromEye)
{
    float3x3 basis = CreateTangentToWorldPerVertex(normal, UnityObjectToWorldDir(localTangent.xyz), localTangent.w);
    tangentToLight = mul(basis, toLight);
    tangentFromEye = normalize(mul(basis, fromEye));
}

// The steps of a fragment. What phones work out for each vertex is worked out here for each pixel, in the world.
FragmentCommonData FragmentSetupSimple(VertexOutputBaseSimple i) { FRAGMENT_SETUP(surface) return surface; }
FragmentCommonData FragmentSetupSimpleAdd(VertexOutputForwardAddSimple i) { FRAGMENT_SETUP_FWDADD(surface) return surface; }
UnityLight MainLightSimple(VertexOutputBaseSimple input, FragmentCommonData surface) { return MainLight(); }
float3 LightDirForSpecular(VertexOutputBaseSimple input, UnityLight light) { return light.dir; }
float3 LightSpaceNormal(VertexOutputForwardAddSimple input, FragmentCommonData surface) { return surface.normalWorld; }
#define REFLECTVEC_FOR_SPECULAR(input, surface) reflect(surface.eyeVec, surface.normalWorld)

float PerVertexGrazingTerm(VertexOutputBaseSimple input, FragmentCommonData surface)
{
    return saturate(surface.smoothness + 1 - surface.oneMinusReflectivity);
}

float PerVertexFresnelTerm(VertexOutputBaseSimple input)
{
    return Pow4(1 - DotClamped(WorldNormal(input.tangentToWorldAndPackedData), -normalize(input.eyeVec.xyz)));
}

float3 BRDF3DirectSimple(float3 diffuse, float3 specular, float smoothness, float alignment)
{
    return BRDF3_Direct(diffuse, specular, Pow4(alignment), smoothness);
}

#endif
