// Runs a Shader Graph's two functions. The generated text above this says which members its structs have.
#ifndef XRAST_GRAPH_VARYINGS_INCLUDED
#define XRAST_GRAPH_VARYINGS_INCLUDED

// Version 10 brought SHADERPASS and renamed some outputs. Until then a graph always gave an alpha.
#ifdef SHADERPASS
#define XRAST_GRAPH_NAME(name, before10) name
#else
#define XRAST_GRAPH_NAME(name, before10) before10
#endif

#ifdef UNITY_PASS_SHADOWCASTER
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Shadows.hlsl"
#endif

Varyings BuildVaryings(Attributes vertex)
{
    Varyings output = (Varyings)0;
    float3 local = vertex.positionOS.xyz, normal = 0;
    float4 tangent = 0;
#ifdef ATTRIBUTES_NEED_NORMAL
    normal = vertex.normalOS;
#endif
#ifdef ATTRIBUTES_NEED_TANGENT
    tangent = vertex.tangentOS;
#endif
#ifdef FEATURES_GRAPH_VERTEX
    VertexDescription moved = VertexDescriptionFunction(BuildVertexDescriptionInputs(vertex));
    local = moved.XRAST_GRAPH_NAME(Position, VertexPosition);
#ifdef VARYINGS_NEED_NORMAL_WS
    normal = moved.XRAST_GRAPH_NAME(Normal, VertexNormal);
#endif
#ifdef VARYINGS_NEED_TANGENT_WS
    tangent.xyz = moved.XRAST_GRAPH_NAME(Tangent, VertexTangent);
#endif
#ifdef CUSTOMINTERPOLATOR_VARYPASSTHROUGH_FUNC
    CustomInterpolatorPassThroughFunc(output, moved);
#endif
#endif

    VertexPositionInputs position = GetVertexPositionInputs(local);
    VertexNormalInputs axes = GetVertexNormalInputs(normal, tangent);
#ifdef UNITY_PASS_SHADOWCASTER
    output.positionCS = TransformWorldToHClip(ApplyShadowBias(position.positionWS, any(normal) ? axes.normalWS : 0, _MainLightPosition.xyz));
#else
    output.positionCS = position.positionCS;
#endif
#ifdef VARYINGS_NEED_POSITION_WS
    output.positionWS = position.positionWS;
#endif
#ifdef VARYINGS_NEED_NORMAL_WS
    output.normalWS = axes.normalWS;
#endif
#ifdef VARYINGS_NEED_TANGENT_WS
    output.tangentWS = float4(axes.tangentWS, tangent.w);
#endif
#ifdef VARYINGS_NEED_BITANGENT_WS
    output.bitangentWS = axes.bitangentWS;
#endif
#ifdef VARYINGS_NEED_VIEWDIRECTION_WS
    output.viewDirectionWS = GetWorldSpaceViewDir(position.positionWS);
#endif
#ifdef VARYINGS_NEED_SCREENPOSITION
    output.screenPosition = position.positionNDC;
#endif
#ifdef VARYINGS_NEED_COLOR
    output.color = vertex.color;
#endif
#ifdef VARYINGS_NEED_TEXCOORD0
    output.texCoord0 = vertex.uv0;
#endif
#ifdef VARYINGS_NEED_TEXCOORD1
    output.texCoord1 = vertex.uv1;
#endif
#ifdef VARYINGS_NEED_TEXCOORD2
    output.texCoord2 = vertex.uv2;
#endif
#ifdef VARYINGS_NEED_TEXCOORD3
    output.texCoord3 = vertex.uv3;
#endif
    return output;
}

SurfaceDescription BuildSurfaceDescription(Varyings input) { return SurfaceDescriptionFunction(BuildSurfaceDescriptionInputs(input)); }

// Discards what the graph cuts out.
float xrast_GraphAlpha(SurfaceDescription graph)
{
#if defined(_ALPHATEST_ON) || defined(_AlphaClip)
    clip(graph.Alpha - graph.AlphaClipThreshold);
    return graph.Alpha;
#elif defined(_SURFACE_TYPE_TRANSPARENT) || !defined(SHADERPASS)
    return graph.Alpha;
#else
    return 1;
#endif
}

#endif
