// The built-in pipeline's everyday helpers.
#ifndef UNITY_CG_INCLUDED
#define UNITY_CG_INCLUDED

#include "UnityShaderVariables.cginc"
#include "UnityInstancing.cginc"
#include "xrast/Caster.hlsl"
#include "xrast/Fog.hlsl"

#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI 6.28318530718
#define UNITY_FOUR_PI 12.56637061436
#define UNITY_HALF_PI 1.57079632679
#define UNITY_INV_PI 0.31830988618
#define UNITY_INV_TWO_PI 0.15915494309
#define UNITY_INV_FOUR_PI 0.07957747155
#define UNITY_INV_HALF_PI 0.63661977237
#define UNITY_HALF_MIN 6.103515625e-5

#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0
#define TRANSFORM_TEX(coordinate, map) (coordinate.xy * map##_ST.xy + map##_ST.zw)
#define UNITY_DITHER_CROSSFADE_COORDS
#define UNITY_DITHER_CROSSFADE_COORDS_IDX(index)
#define UNITY_TRANSFER_DITHER_CROSSFADE(output, local)
#define UNITY_TRANSFER_DITHER_CROSSFADE_HPOS(output, clip)
#define UnityApplyDitherCrossFade(pixel)
#define UNITY_APPLY_DITHER_CROSSFADE(pixel)
#define TRANSFORM_UV(set) v.texcoord.xy
#define V2F_SCREEN_TYPE float4
#define LIGHTMAP_RGBM_SCALE 5.0
#define EMISSIVE_RGBM_SCALE 97.0
#define API_HAS_GUARANTEED_R16_SUPPORT 1
#define SHADOWS_CUBE_IN_DEPTH_TEX

#if defined(DIRECTIONAL) || defined(POINT) || defined(SPOT)
#define USING_LIGHT_MULTI_COMPILE
#endif

#if defined(LIGHTPROBE_SH) && !defined(LIGHTMAP_ON)
#define UNITY_SHOULD_SAMPLE_SH 1
#else
#define UNITY_SHOULD_SAMPLE_SH 0
#endif

// ---- Vertex layouts

struct appdata_base { float4 vertex : POSITION; float3 normal : NORMAL; float4 texcoord : TEXCOORD0; };

struct appdata_tan {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_full {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0, texcoord1 : TEXCOORD1, texcoord2 : TEXCOORD2, texcoord3 : TEXCOORD3;
    float4 color : COLOR;
};

struct appdata_img { float4 vertex : POSITION; float2 texcoord : TEXCOORD0; };
struct v2f_img { float4 pos : SV_POSITION; float2 uv : TEXCOORD0; };

v2f_img vert_img(appdata_img corner)
{
    v2f_img projected = {UnityObjectToClipPos(corner.vertex), corner.texcoord};
    return projected;
}

float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0, 0)).xy; }

// ---- From one space to another

float4 UnityWorldToClipPos(float3 world) { return mul(unity_MatrixVP, float4(world, 1)); }
float4 UnityViewToClipPos(float3 view) { return mul(UNITY_MATRIX_P, float4(view, 1)); }
float3 UnityWorldToViewPos(float3 world) { return mul(unity_MatrixV, float4(world, 1)).xyz; }
float3 UnityObjectToViewPos(float3 local) { return mul(unity_MatrixV, mul(unity_ObjectToWorld, float4(local, 1))).xyz; }
float3 UnityObjectToViewPos(float4 local) { return UnityObjectToViewPos(local.xyz); }
float3 UnityObjectToWorldDir(float3 local) { return normalize(mul((float3x3)unity_ObjectToWorld, local)); }
float3 UnityWorldToObjectDir(float3 world) { return normalize(mul((float3x3)unity_WorldToObject, world)); }
float3 UnityObjectToWorldNormal(float3 local) { return normalize(mul(local, (float3x3)unity_WorldToObject)); }
float2 TransformViewToProjection(float2 view) { return mul((float2x2)UNITY_MATRIX_P, view); }
float3 TransformViewToProjection(float3 view) { return mul((float3x3)UNITY_MATRIX_P, view); }

// Toward the camera and toward the light. None is normalised.
float3 UnityWorldSpaceViewDir(float3 world) { return _WorldSpaceCameraPos - world; }
float3 WorldSpaceViewDir(float4 local) { return _WorldSpaceCameraPos - mul(unity_ObjectToWorld, local).xyz; }
float3 ObjSpaceViewDir(float4 local) { return mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1)).xyz - local.xyz; }

#ifdef USING_DIRECTIONAL_LIGHT
#define XRAST_TOWARD_LIGHT(light, from) (light).xyz
#else
#define XRAST_TOWARD_LIGHT(light, from) ((light).xyz - (from).xyz * _WorldSpaceLightPos0.w)
#endif
float3 UnityWorldSpaceLightDir(float3 world) { return XRAST_TOWARD_LIGHT(_WorldSpaceLightPos0, world); }
float3 WorldSpaceLightDir(float4 local) { return UnityWorldSpaceLightDir(mul(unity_ObjectToWorld, local).xyz); }
float3 ObjSpaceLightDir(float4 local) { return XRAST_TOWARD_LIGHT(mul(unity_WorldToObject, _WorldSpaceLightPos0), local); }

// These expect the vertex to be named v.
#define SCALED_NORMAL v.normal
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 -(UnityObjectToViewPos(v.vertex).z * _ProjectionParams.w)
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal)

// Generated surface code keeps the rows of the matrix from tangent space to the world in tSpace0 to tSpace2. Under
// fog its middle column holds other things, and is worked out again.
#define XRAST_TBN_COLUMN(input, axis) float3(input.tSpace0.axis, input.tSpace1.axis, input.tSpace2.axis)
#define XRAST_TBN_ROW(axis) float3(_unity_tangent.axis, _unity_binormal.axis, _unity_normal.axis)
#define UNITY_EXTRACT_TBN_0(input) float3 _unity_tbn_0 = input.tSpace0.xyz
#define UNITY_EXTRACT_TBN_1(input) float3 _unity_tbn_1 = input.tSpace1.xyz
#define UNITY_EXTRACT_TBN_2(input) float3 _unity_tbn_2 = input.tSpace2.xyz
#define UNITY_EXTRACT_TBN(input) UNITY_EXTRACT_TBN_0(input); UNITY_EXTRACT_TBN_1(input); UNITY_EXTRACT_TBN_2(input)
#define UNITY_EXTRACT_TBN_T(input) float3 _unity_tangent = XRAST_TBN_COLUMN(input, x)
#define UNITY_EXTRACT_TBN_N(input) float3 _unity_normal = XRAST_TBN_COLUMN(input, z)
#define UNITY_EXTRACT_TBN_B(input) float3 _unity_binormal = cross(_unity_normal, _unity_tangent)
#define UNITY_CORRECT_TBN_B_SIGN(input) _unity_binormal *= input.tSpace1.y;
#define UNITY_RECONSTRUCT_TBN_0 float3 _unity_tbn_0 = XRAST_TBN_ROW(x)
#define UNITY_RECONSTRUCT_TBN_1 float3 _unity_tbn_1 = XRAST_TBN_ROW(y)
#define UNITY_RECONSTRUCT_TBN_2 float3 _unity_tbn_2 = XRAST_TBN_ROW(z)
#ifdef XRAST_FOG
#define UNITY_RECONSTRUCT_TBN(input) \
    UNITY_EXTRACT_TBN_T(input); UNITY_EXTRACT_TBN_N(input); UNITY_EXTRACT_TBN_B(input); UNITY_CORRECT_TBN_B_SIGN(input) \
    UNITY_RECONSTRUCT_TBN_0; UNITY_RECONSTRUCT_TBN_1; UNITY_RECONSTRUCT_TBN_2
#else
#define UNITY_RECONSTRUCT_TBN UNITY_EXTRACT_TBN
#endif

// ---- The screen and its depth

float4 ComputeScreenPos(float4 clip) { return float4((XRAST_PROJECTED_UP(clip) + clip.w) * 0.5, clip.zw); }
float4 ComputeNonStereoScreenPos(float4 clip) { return ComputeScreenPos(clip); }
float4 ComputeGrabScreenPos(float4 clip) { return float4((XRAST_TEXTURE_UP(clip) + clip.w) * 0.5, clip.zw); }

float4 UnityPixelSnap(float4 clip)
{
    float2 halfScreen = 0.5 * _ScreenParams.xy;
    return float4(round(clip.xy / clip.w * halfScreen) / halfScreen * clip.w, clip.zw);
}

#define TransformStereoScreenSpaceTex(uv, w) uv
#define UnityStereoTransformScreenSpaceTex(uv) uv
#define UnityStereoClamp(uv, tiling) uv
#define UnityStereoScreenSpaceUVAdjust UnityStereoScreenSpaceUVAdjustInternal
float2 UnityStereoScreenSpaceUVAdjustInternal(float2 uv, float4 tiling) { return uv * tiling.xy + tiling.zw; }
float4 UnityStereoScreenSpaceUVAdjustInternal(float4 uvs, float4 tiling) { return uvs * tiling.xyxy + tiling.zwzw; }

float Linear01Depth(float stored) { return 1 / (stored * _ZBufferParams.x + _ZBufferParams.y); }
float LinearEyeDepth(float stored) { return 1 / (stored * _ZBufferParams.z + _ZBufferParams.w); }
#define DECODE_EYEDEPTH(stored) LinearEyeDepth(stored)
#define UNITY_TRANSFER_DEPTH(output)
#define UNITY_OUTPUT_DEPTH(input) return 0

// ---- Shadow casters

float4 UnityEncodeCubeShadowDepth(float depth) { return depth; }
float UnityDecodeCubeShadowDepth(float4 texel) { return texel.r; }
#define V2F_SHADOW_CASTER_NOPOS
#define V2F_SHADOW_CASTER_NOPOS_IS_EMPTY
#define V2F_SHADOW_CASTER UNITY_POSITION(pos)
#define TRANSFER_SHADOW_CASTER_NOPOS(output, clip) \
    clip = UnityApplyLinearShadowBias(UnityClipSpaceShadowCasterPos(v.vertex.xyz, v.normal.xyz));
#define TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(output, clip) clip = UnityApplyLinearShadowBias(UnityObjectToClipPos(v.vertex.xyz));
#define TRANSFER_SHADOW_CASTER(output) TRANSFER_SHADOW_CASTER_NOPOS_LEGACY(output, output.pos)
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(output) TRANSFER_SHADOW_CASTER_NOPOS(output, output.pos)
#define SHADOW_CASTER_FRAGMENT(input) return 0;
#define V2F_SHADOW_COLLECTOR V2F_SHADOW_CASTER
#define TRANSFER_SHADOW_COLLECTOR TRANSFER_SHADOW_CASTER
#define SHADOW_COLLECTOR_FRAGMENT SHADOW_CASTER_FRAGMENT

// ---- Colour

#ifdef UNITY_COLORSPACE_GAMMA
#define unity_ColorSpaceGrey float4(0.5, 0.5, 0.5, 0.5)
#define unity_ColorSpaceDouble float4(2, 2, 2, 2)
#define unity_ColorSpaceDielectricSpec float4(0.220916301, 0.220916301, 0.220916301, 0.779083699)
#define unity_ColorSpaceLuminance float4(0.22, 0.707, 0.071, 0)
bool IsGammaSpace() { return true; }
#else
#define unity_ColorSpaceGrey float4(0.214041144, 0.214041144, 0.214041144, 0.5)
#define unity_ColorSpaceDouble float4(4.5947938, 4.5947938, 4.5947938, 2)
#define unity_ColorSpaceDielectricSpec float4(0.04, 0.04, 0.04, 0.96)
#define unity_ColorSpaceLuminance float4(0.0396819152, 0.45802179, 0.00609653955, 1)
bool IsGammaSpace() { return false; }
#endif

float Luminance(float3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }

// The vector forms are approximations, in Unity too.
float3 GammaToLinearSpace(float3 c) { return ((0.305306011 * c + 0.682171111) * c + 0.012522878) * c; }
float3 LinearToGammaSpace(float3 c) { return max(1.055 * pow(max(c, 0), 1 / 2.4) - 0.055, 0); }

float GammaToLinearSpaceExact(float c)
{
    return c <= 0.04045 ? c / 12.92 : c < 1 ? pow((c + 0.055) / 1.055, 2.4) : pow(c, 2.2);
}

float LinearToGammaSpaceExact(float c)
{
    return c <= 0.0031308 ? 12.92 * max(c, 0) : c < 1 ? 1.055 * pow(c, 1 / 2.4) - 0.055 : pow(c, 1 / 2.2);
}

// decoding: (multiplier, exponent of alpha, unused, whether alpha counts)
float3 DecodeHDR(float4 texel, float4 decoding, int isGamma)
{
    float scale = lerp(1, texel.a, decoding.w);
    return texel.rgb * decoding.x * (isGamma ? scale : pow(scale, decoding.y));
}

float3 DecodeHDR(float4 texel, float4 decoding) { return DecodeHDR(texel, decoding, IsGammaSpace()); }

// A desktop's lightmaps are stored as they are. The other two encodings are for phones.
float3 DecodeLightmap(float4 texel, float4 decoding = 0) { return texel.rgb; }
float3 DecodeLightmapRGBM(float4 texel, float4 decoding) { return DecodeHDR(texel, float4(decoding.xyz, 1)); }
float3 DecodeLightmapDoubleLDR(float4 texel, float4 decoding) { return texel.rgb * decoding.x; }
float3 DecodeRealtimeLightmap(float4 texel) { return texel.rgb; }

// `direction` holds where most of the light came from, and in alpha what a flat surface got of it.
float3 DecodeDirectionalLightmap(float3 light, float4 direction, float3 normal)
{
    return light * (0.5 + dot(direction.xyz - 0.5, normal)) / max(direction.w, 1e-4);
}

// ---- Numbers packed into colours

float4 EncodeFloatRGBA(float fraction)
{
    float4 digits = frac(fraction * float4(1, 255, 65025, 16581375));
    return digits - digits.yzww / 255;
}

float2 EncodeFloatRG(float fraction)
{
    float2 digits = frac(fraction * float2(1, 255));
    return float2(digits.x - digits.y / 255, digits.y);
}

// A colour over its largest channel, and in alpha that channel as a share of the range.
float4 UnityEncodeRGBM(float3 color, float range)
{
    float scale = ceil(255 * max(max(max(color.r, color.g), color.b) / range, 0.02)) / 255;
    return float4(color / (range * scale), scale);
}

float4 PackHeightmap(float height) { return height; }
float UnpackHeightmap(float4 texel) { return texel.r; }

float DecodeFloatRGBA(float4 digits) { return dot(digits, 1 / float4(1, 255, 65025, 16581375)); }
float DecodeFloatRG(float2 digits) { return dot(digits, 1 / float2(1, 255)); }

// A stereographic projection, shrunk so that normals which lean a little away from the camera still fit.
float2 EncodeViewNormalStereo(float3 normal) { return normal.xy / (normal.z + 1) / 1.7777 * 0.5 + 0.5; }

float3 DecodeViewNormalStereo(float4 texel)
{
    float2 plane = (texel.xy * 2 - 1) * 1.7777;
    float scale = 2 / (dot(plane, plane) + 1);
    return float3(plane * scale, scale - 1);
}

float4 EncodeDepthNormal(float depth, float3 normal) { return float4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth)); }

void DecodeDepthNormal(float4 texel, out float depth, out float3 normal)
{
    normal = DecodeViewNormalStereo(texel);
    depth = DecodeFloatRG(texel.ba);
}

float3 xrast_CompleteNormal(float2 slope) { return float3(slope, sqrt(1 - saturate(dot(slope, slope)))); }

// x is in red or in alpha, and the other of the two is 1.
float3 UnpackNormalWithScale(float4 texel, float scale)
{
    return xrast_CompleteNormal((float2(texel.r * texel.a, texel.g) * 2 - 1) * scale);
}

float3 UnpackNormal(float4 texel) { return UnpackNormalWithScale(texel, 1); }
float3 UnpackNormalmapRGorAG(float4 texel) { return UnpackNormal(texel); }
float3 UnpackNormalDXT5nm(float4 texel) { return xrast_CompleteNormal(texel.ag * 2 - 1); }

float2 ParallaxOffset(float height, float amount, float3 toEye)
{
    float3 ray = normalize(toEye);
    return (height - 0.5) * amount * ray.xy / (ray.z + 0.42);
}

// ---- Ambient and per-vertex light

#ifdef XRAST_SKY_LIGHT
float3 ShadeSH9(float4 normal) { return xrast_Harmonics(normal); }
#else
float3 ShadeSH9(float4 normal) { return unity_AmbientSky.rgb * normal.w; }
#endif
float3 ShadeSH12Order(float4 normal) { return ShadeSH9(normal); }
float3 ShadeSH3Order(float4 normal) { return 0; }
float3 SHEvalLinearL0L1(float4 normal) { return mul(float3x4(unity_SHAr, unity_SHAg, unity_SHAb), normal); }
float3 SHEvalLinearL0L1_SampleProbeVolume(float4 normal, float3 world) { return SHEvalLinearL0L1(normal); }

float3 SHEvalLinearL2(float4 normal)
{
    return mul(float3x4(unity_SHBr, unity_SHBg, unity_SHBb), normal.xyzz * normal.yzzx) + unity_SHC.rgb * (normal.x * normal.x - normal.y * normal.y);
}

// Each float4 holds one number for each of four lights.
float3 Shade4PointLights(float4 xs, float4 ys, float4 zs, float3 color0, float3 color1, float3 color2, float3 color3,
                         float4 falloffs, float3 position, float3 normal)
{
    xs -= position.x;
    ys -= position.y;
    zs -= position.z;
    float4 squares = max(xs * xs + ys * ys + zs * zs, 1e-6);
    float4 cosines = max((xs * normal.x + ys * normal.y + zs * normal.z) * rsqrt(squares), 0);
    return mul(cosines / (1 + squares * falloffs), float4x3(color0, color1, color2, color3));
}

float3 ShadeVertexLightsFull(float4 local, float3 normal, int count, bool spots)
{
    float3 position = UnityObjectToViewPos(local);
    float3 facing = normalize(mul((float3x3)UNITY_MATRIX_IT_MV, normal));
    float3 total = unity_AmbientSky.rgb;
    for (int i = 0; i < count; i++) {
        float3 ray = unity_LightPosition[i].xyz - position * unity_LightPosition[i].w;
        float square = max(dot(ray, ray), 1e-6);
        float3 light = unity_LightColor[i].rgb * max(dot(facing, ray) * rsqrt(square), 0) / (1 + square * unity_LightAtten[i].z);
        float cone = (max(dot(unity_SpotDirection[i].xyz, ray) * rsqrt(square), 0) - unity_LightAtten[i].x) * unity_LightAtten[i].y;
        total += spots ? light * saturate(cone) : light;
    }
    return total;
}

float3 ShadeVertexLights(float4 local, float3 normal) { return ShadeVertexLightsFull(local, normal, 4, false); }

struct v2f_vertex_lit { float2 uv : TEXCOORD0; float4 diff : COLOR0, spec : COLOR1; };

float4 VertexLight(v2f_vertex_lit lit, sampler2D map)
{
    float4 texel = tex2D(map, lit.uv);
    return texel * lit.diff + float4(lit.spec.rgb * texel.a, 0);
}

#endif
