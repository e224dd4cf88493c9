// The built-in pipeline's fog macros, which do nothing unless a fog keyword is on.
#ifndef XRAST_FOG_INCLUDED
#define XRAST_FOG_INCLUDED

#ifdef XRAST_DIRECT3D
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(depth) XRAST_DEPTH_FROM_CLIP(depth)
#else
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(depth) (depth)
#endif

#if defined(FOG_LINEAR)
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = (depth) * unity_FogParams.z + unity_FogParams.w
#elif defined(FOG_EXP)
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = exp2(-unity_FogParams.y * (depth))
#elif defined(FOG_EXP2)
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = exp2(-pow(abs(unity_FogParams.x * (depth)), 2))
#else
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = 0
#endif
#define UNITY_CALC_FOG_FACTOR(depth) UNITY_CALC_FOG_FACTOR_RAW(UNITY_Z_0_FAR_FROM_CLIPSPACE(depth))
#define UNITY_FOG_COORDS_PACKED(index, type) type fogCoord : TEXCOORD##index;
#define UNITY_FOG_LERP_COLOR(color, fog, clear) color.rgb = lerp((fog).rgb, (color).rgb, saturate(clear))

#if (defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)) && !defined(UNITY_PASS_SHADOWCASTER)
#define XRAST_FOG 1

// Below shader model 3 the vertex works out the factor. From there on it hands over its depth.
#if SHADER_TARGET < 30
#define XRAST_SEND_FOG(member, clip) UNITY_CALC_FOG_FACTOR((clip).z); member = unityFogFactor
#define UNITY_APPLY_FOG_COLOR(factor, color, fog) UNITY_FOG_LERP_COLOR(color, fog, (factor).x)
#else
#define XRAST_SEND_FOG(member, clip) member = (clip).z
#define UNITY_APPLY_FOG_COLOR(depth, color, fog) \
    UNITY_CALC_FOG_FACTOR((depth).x); UNITY_FOG_LERP_COLOR(color, fog, unityFogFactor)
#endif

#define UNITY_FOG_COORDS(index) UNITY_FOG_COORDS_PACKED(index, float)
#define UNITY_TRANSFER_FOG(output, clip) XRAST_SEND_FOG(output.fogCoord.x, clip)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(output, clip) XRAST_SEND_FOG(output.eyeVec.w, clip)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_TSPACE(output, clip) XRAST_SEND_FOG(output.tSpace2.y, clip); output.tSpace1.y = tangentSign
#define UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(output, clip) XRAST_SEND_FOG(output.worldPos.w, clip)
#define UNITY_EXTRACT_FOG(input) float _unity_fogCoord = input.fogCoord
#define UNITY_EXTRACT_FOG_FROM_EYE_VEC(input) float _unity_fogCoord = input.eyeVec.w
#define UNITY_EXTRACT_FOG_FROM_TSPACE(input) float _unity_fogCoord = input.tSpace2.y
#define UNITY_EXTRACT_FOG_FROM_WORLD_POS(input) float _unity_fogCoord = input.worldPos.w
#else
#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(output, clip)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_EYE_VEC(output, clip)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_TSPACE(output, clip)
#define UNITY_TRANSFER_FOG_COMBINED_WITH_WORLD_POS(output, clip)
#define UNITY_EXTRACT_FOG(input)
#define UNITY_EXTRACT_FOG_FROM_EYE_VEC(input)
#define UNITY_EXTRACT_FOG_FROM_TSPACE(input)
#define UNITY_EXTRACT_FOG_FROM_WORLD_POS(input)
#define UNITY_APPLY_FOG_COLOR(depth, color, fog)
#endif

// The base pass has added the fog's colour once already.
#ifdef UNITY_PASS_FORWARDADD
#define UNITY_APPLY_FOG(depth, color) UNITY_APPLY_FOG_COLOR(depth, color, float4(0, 0, 0, 0))
#else
#define UNITY_APPLY_FOG(depth, color) UNITY_APPLY_FOG_COLOR(depth, color, unity_FogColor)
#endif

#endif
