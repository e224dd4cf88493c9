// The stages of a lit Shader Graph.
PackedVaryings vert(Attributes vertex) { return PackVaryings(BuildVaryings(vertex)); }

float3 xrast_GraphNormal(Varyings input, SurfaceDescription graph)
{
#if !defined(_NORMALMAP)
    return input.normalWS;
#elif defined(_NORMAL_DROPOFF_WS)
    return graph.XRAST_GRAPH_NAME(NormalWS, Normal);
#elif defined(_NORMAL_DROPOFF_OS)
    return TransformObjectToWorldNormal(graph.XRAST_GRAPH_NAME(NormalOS, Normal));
#else
    return mul(graph.XRAST_GRAPH_NAME(NormalTS, Normal), CreateTangentToWorld(input.normalWS, input.tangentWS.xyz, input.tangentWS.w));
#endif
}

float4 frag(PackedVaryings packed) : SV_Target
{
    Varyings input = UnpackVaryings(packed);
    SurfaceDescription graph = BuildSurfaceDescription(input);
    InputData pixel = (InputData)0;
    pixel.positionWS = input.positionWS;
    pixel.normalWS = NormalizeNormalPerPixel(xrast_GraphNormal(input, graph));
    pixel.viewDirectionWS = GetWorldSpaceNormalizeViewDir(input.positionWS);
    pixel.shadowCoord = TransformWorldToShadowCoord(input.positionWS);
    pixel.bakedGI = SampleSH(pixel.normalWS);

    SurfaceData surface = (SurfaceData)0;
    surface.alpha = saturate(xrast_GraphAlpha(graph));
    surface.albedo = AlphaModulate(graph.XRAST_GRAPH_NAME(BaseColor, Albedo), surface.alpha);
#ifdef _SPECULAR_SETUP
    surface.specular = graph.Specular;
#else
    surface.metallic = saturate(graph.Metallic);
#endif
    surface.smoothness = saturate(graph.Smoothness);
    surface.occlusion = graph.Occlusion;
    surface.emission = graph.Emission;
    float4 color = UniversalFragmentPBR(pixel, surface);
    return float4(MixFog(color.rgb, InitializeInputDataFog(float4(input.positionWS, 1), 0)), color.a);
}
