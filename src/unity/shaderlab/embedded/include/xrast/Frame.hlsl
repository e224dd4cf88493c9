// The values that a scene supplies to both pipelines, and those that follow from them.
#ifndef XRAST_FRAME_INCLUDED
#define XRAST_FRAME_INCLUDED

float4x4 unity_ObjectToWorld, unity_WorldToObject;
float4 unity_WorldTransformParams; // w is -1 if the object is mirrored

float4x4 unity_MatrixV, unity_MatrixInvV, unity_MatrixVP;
float4x4 glstate_matrix_projection, unity_CameraInvProjection;
float3 _WorldSpaceCameraPos;
float4 _ProjectionParams, _ScreenParams, _ZBufferParams, unity_OrthoParams;

float4 _Time, _SinTime, _CosTime, unity_DeltaTime;
float4 unity_AmbientSky, unity_FogColor, unity_FogParams;

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_MV mul(unity_MatrixV, unity_ObjectToWorld)
#define UNITY_MATRIX_MVP mul(unity_MatrixVP, unity_ObjectToWorld)
#define UNITY_MATRIX_T_MV transpose(UNITY_MATRIX_MV)
#define UNITY_MATRIX_IT_MV transpose(mul(unity_WorldToObject, unity_MatrixInvV))
#define unity_CameraProjection glstate_matrix_projection

// Camera space is view space looking down +z.
#define XRAST_MIRROR_Z float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1)
static const float4x4 unity_WorldToCamera = mul(XRAST_MIRROR_Z, unity_MatrixV);
static const float4x4 unity_CameraToWorld = mul(unity_MatrixInvV, XRAST_MIRROR_Z);

// Ambient light is one flat colour.
#define UNITY_LIGHTMODEL_AMBIENT unity_AmbientSky
#define unity_AmbientEquator unity_AmbientSky
#define unity_AmbientGround unity_AmbientSky
#define glstate_lightmodel_ambient (unity_AmbientSky * 0.5)

// As spherical harmonics, which hold linear light, it has only constant terms.
#ifdef UNITY_COLORSPACE_GAMMA
#define XRAST_LINEAR_AMBIENT pow((unity_AmbientSky + 0.055) / 1.055, 2.4)
#else
#define XRAST_LINEAR_AMBIENT unity_AmbientSky
#endif
#define unity_SHAr float4(0, 0, 0, XRAST_LINEAR_AMBIENT.r)
#define unity_SHAg float4(0, 0, 0, XRAST_LINEAR_AMBIENT.g)
#define unity_SHAb float4(0, 0, 0, XRAST_LINEAR_AMBIENT.b)
float4 unity_SHBr, unity_SHBg, unity_SHBb, unity_SHC;

// Nothing is baked, so these stay zero or grey unless a scene's globals set them.
float4 unity_LightmapST, unity_DynamicLightmapST, unity_Lightmap_HDR;
Texture2D unity_Lightmap, unity_LightmapInd, unity_DynamicLightmap, unity_DynamicDirectionality;
TextureCube unity_SpecCube0, unity_SpecCube1;
SamplerState samplerunity_Lightmap, samplerunity_DynamicLightmap, samplerunity_SpecCube0;
float4 unity_SpecCube0_BoxMax, unity_SpecCube0_BoxMin, unity_SpecCube0_ProbePosition;
float4 unity_SpecCube1_BoxMax, unity_SpecCube1_BoxMin, unity_SpecCube1_ProbePosition;
#define unity_SpecCube0_HDR xrast_ProbeDecoding()
#define unity_SpecCube1_HDR xrast_ProbeDecoding()
#define unity_ProbesOcclusion float4(1, 1, 1, 1)
#define unity_IndirectSpecColor unity_AmbientSky
#define unity_LODFade float4(1, 1, 0, 0)

float4 xrast_ProbeDecoding()
{
    __note("stand-in-probes", "no reflection probe is baked: unity_SpecCube0 is grey unless the scene's globals set it");
    return float4(1, 1, 0, 0);
}

// What a surface reflects, in any direction.
float3 xrast_Surroundings()
{
    __note("stand-in-probes", "no reflection probe is baked: surfaces reflect the ambient colour");
    return unity_AmbientSky.rgb;
}

#endif
