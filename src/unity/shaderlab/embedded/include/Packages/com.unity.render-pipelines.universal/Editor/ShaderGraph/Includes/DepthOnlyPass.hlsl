// The stages that draw a Shader Graph into the depth texture.
PackedVaryings vert(Attributes vertex) { return PackVaryings(BuildVaryings(vertex)); }
float4 frag(PackedVaryings packed) : SV_Target { return xrast_GraphAlpha(BuildSurfaceDescription(UnpackVaryings(packed))); }
