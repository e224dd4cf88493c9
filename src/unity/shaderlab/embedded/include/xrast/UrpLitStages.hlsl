// What the forward passes of URP's Lit and Simple Lit materials share.
#ifndef XRAST_URP_LIT_STAGES_INCLUDED
#define XRAST_URP_LIT_STAGES_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

struct Attributes {
    float4 positionOS : POSITION;
    float3 normalOS : NORMAL;
    float4 tangentOS : TANGENT;
    float2 texcoord : TEXCOORD0, staticLightmapUV : TEXCOORD1, lightmapUV : TEXCOORD1, dynamicLightmapUV : TEXCOORD2;
};

// The members of several versions, so that code written against any of them compiles.
struct Varyings {
    float2 uv : TEXCOORD0;
    float3 positionWS : TEXCOORD1, normalWS : TEXCOORD2;
    float4 tangentWS : TEXCOORD3;
    float3 viewDirWS : TEXCOORD4;
    float fogFactor : TEXCOORD5;
    float4 fogFactorAndVertexLight : TEXCOORD6, shadowCoord : TEXCOORD7;
    float3 vertexSH : TEXCOORD8;
    float4 probeOcclusion : TEXCOORD10;
    float4 positionCS : SV_POSITION;
};

Varyings xrast_LitVertex(Attributes vertex)
{
    Varyings output = (Varyings)0;
    output.uv = TRANSFORM_TEX(vertex.texcoord, _BaseMap);
    output.positionCS = TransformObjectToHClip(vertex.positionOS.xyz);
    output.positionWS = TransformObjectToWorld(vertex.positionOS.xyz);
    output.normalWS = TransformObjectToWorldNormal(vertex.normalOS);
    output.tangentWS = float4(TransformObjectToWorldDir(vertex.tangentOS.xyz), vertex.tangentOS.w * GetOddNegativeScale());
    output.viewDirWS = GetWorldSpaceViewDir(output.positionWS);
    output.shadowCoord = TransformWorldToShadowCoord(output.positionWS);
    output.fogFactorAndVertexLight.x = output.fogFactor = ComputeFogFactor(output.positionCS.z);
    return output;
}

void InitializeInputData(Varyings input, float3 tangentNormal, out InputData pixel)
{
    pixel = (InputData)0;
    pixel.positionWS = input.positionWS;
    pixel.positionCS = input.positionCS;
    pixel.tangentToWorld = float3x3(input.tangentWS.xyz, input.tangentWS.w * cross(input.normalWS, input.tangentWS.xyz), input.normalWS);
#if defined(_NORMALMAP) || defined(_DETAIL)
    pixel.normalWS = NormalizeNormalPerPixel(mul(tangentNormal, pixel.tangentToWorld));
#else
    pixel.normalWS = NormalizeNormalPerPixel(input.normalWS);
#endif
    pixel.viewDirectionWS = GetWorldSpaceNormalizeViewDir(input.positionWS);
    pixel.shadowCoord = TransformWorldToShadowCoord(input.positionWS);
    pixel.fogCoord = InitializeInputDataFog(float4(input.positionWS, 1), input.fogFactor);
    pixel.bakedGI = SampleSH(pixel.normalWS);
    pixel.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.positionCS);
    pixel.shadowMask = 1;
}

// Unity 6 does this apart from the rest.
void InitializeBakedGIData(Varyings input, inout InputData pixel)
{
    pixel.bakedGI = SampleSH(pixel.normalWS);
    pixel.shadowMask = 1;
}

float2 xrast_DisplacedUV(Varyings input)
{
#if defined(_PARALLAXMAP) && !defined(UNIVERSAL_SIMPLE_LIT_PASS_INCLUDED)
    ApplyPerPixelDisplacement(GetViewDirectionTangentSpace(input.tangentWS, input.normalWS, GetWorldSpaceNormalizeViewDir(input.positionWS)), input.uv);
#endif
    return input.uv;
}

// Defines a fragment stage twice: newer versions return the colour through a parameter.
#define XRAST_DEFINE_LIT_FRAGMENT(name, readSurface, light) \
    void name(Varyings input, out float4 color : SV_Target0) \
    { \
        SurfaceData surface; \
        InputData pixel; \
        readSurface(xrast_DisplacedUV(input), surface); \
        InitializeInputData(input, surface.normalTS, pixel); \
        color = light(pixel, surface); \
        color = float4(MixFog(color.rgb, pixel.fogCoord), OutputAlpha(color.a, _Surface)); \
    } \
    float4 name(Varyings input) : SV_Target \
    { \
        float4 color; \
        name(input, color); \
        return color; \
    }

#endif
