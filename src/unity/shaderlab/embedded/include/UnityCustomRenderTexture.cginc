// The vertex stages of a custom render texture's shader. No update zones exist here, so the shader covers the whole
// target, once.
#ifndef UNITY_CUSTOM_TEXTURE_INCLUDED
#define UNITY_CUSTOM_TEXTURE_INCLUDED

#include "UnityCG.cginc"
#include "UnityStandardConfig.cginc"

#define kCustomTextureBatchSize 16

float4 CustomRenderTextureCenters[kCustomTextureBatchSize], CustomRenderTextureSizesAndRotations[kCustomTextureBatchSize];
float CustomRenderTexturePrimitiveIDs[kCustomTextureBatchSize];
float4 CustomRenderTextureParameters;
static const float4 _CustomRenderTextureInfo = float4(_ScreenParams.xy, 1, 0);
sampler2D _SelfTexture2D;
sampler3D _SelfTexture3D;
samplerCUBE _SelfTextureCube;

#define CustomRenderTextureUpdateSpace CustomRenderTextureParameters.x
#define CustomRenderTexture3DTexcoordW CustomRenderTextureParameters.y
#define CustomRenderTextureIs3D CustomRenderTextureParameters.z
#define _CustomRenderTextureWidth _CustomRenderTextureInfo.x
#define _CustomRenderTextureHeight _CustomRenderTextureInfo.y
#define _CustomRenderTextureDepth _CustomRenderTextureInfo.z
#define _CustomRenderTextureCubeFace _CustomRenderTextureInfo.w
#define _CustomRenderTexture3DSlice _CustomRenderTextureInfo.w

struct appdata_customrendertexture { uint vertexID : SV_VertexID; };
struct appdata_init_customrendertexture { float4 vertex : POSITION; float2 texcoord : TEXCOORD0; };
struct v2f_init_customrendertexture { float4 vertex : SV_POSITION; float3 texcoord : TEXCOORD0, direction : TEXCOORD1; };

struct v2f_customrendertexture {
    float4 vertex : SV_POSITION;
    float3 localTexcoord : TEXCOORD0, globalTexcoord : TEXCOORD1;
    uint primitiveID : TEXCOORD2;
    float3 direction : TEXCOORD3;
};

float2 CustomRenderTextureRotate2D(float2 p, float angle) { return cos(angle) * p + sin(angle) * float2(-p.y, p.x); }

// The target is a cube's first face, +x.
float3 CustomRenderTextureComputeCubeDirection(float2 uv) { return normalize(float3(1, 1 - 2 * uv.yx)); }

// One triangle covers the target, and any further vertices fall on its last corner.
v2f_customrendertexture CustomRenderTextureVertexShader(appdata_customrendertexture corner)
{
    float3 uv = float3(2 * (corner.vertexID >= 2), 2 * (corner.vertexID == 1), CustomRenderTexture3DTexcoordW);
    float4 position = float4((2 * uv.xy - 1) * float2(1, _ProjectionParams.x), UNITY_NEAR_CLIP_VALUE, 1);
    v2f_customrendertexture output = {position, uv, uv, 0, CustomRenderTextureComputeCubeDirection(uv.xy)};
    return output;
}

v2f_init_customrendertexture InitCustomRenderTextureVertexShader(appdata_init_customrendertexture corner)
{
    v2f_init_customrendertexture output = {UnityObjectToClipPos(corner.vertex), corner.texcoord, CustomRenderTexture3DTexcoordW,
                                           CustomRenderTextureComputeCubeDirection(corner.texcoord)};
    return output;
}

#endif
