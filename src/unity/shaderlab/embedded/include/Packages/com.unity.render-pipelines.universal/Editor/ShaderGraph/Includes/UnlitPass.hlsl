// The stages of an unlit Shader Graph.
PackedVaryings vert(Attributes vertex) { return PackVaryings(BuildVaryings(vertex)); }

float4 frag(PackedVaryings packed) : SV_Target
{
    SurfaceDescription graph = BuildSurfaceDescription(UnpackVaryings(packed));
    float alpha = xrast_GraphAlpha(graph);
    return float4(AlphaPremultiply(AlphaModulate(graph.XRAST_GRAPH_NAME(BaseColor, Color), alpha), alpha), alpha);
}
