// For the shaders that paint a terrain: from the painted area to the brush.
#ifndef TERRAIN_TOOL_INCLUDED
#define TERRAIN_TOOL_INCLUDED

float4 _PCUVToBrushUVScales;
float2 _PCUVToBrushUVOffset;

float2 PaintContextUVToBrushUV(float2 uv) { return mul(uv, float2x2(_PCUVToBrushUVScales)) + _PCUVToBrushUVOffset; }
float2 PaintContextUVToHeightmapUV(float2 uv) { return uv; }

#endif
