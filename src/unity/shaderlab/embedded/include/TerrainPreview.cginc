// For the shaders that show a terrain brush: from the painted area's pixels to other spaces.
#ifndef TERRAIN_PREVIEW_INCLUDED
#define TERRAIN_PREVIEW_INCLUDED

sampler2D _Heightmap;
float2 _HeightmapUV_PCPixelsX, _HeightmapUV_PCPixelsY, _HeightmapUV_Offset;
float2 _BrushUV_PCPixelsX, _BrushUV_PCPixelsY, _BrushUV_Offset;
float3 _ObjectPos_PCPixelsX, _ObjectPos_PCPixelsY, _ObjectPos_HeightMapSample, _ObjectPos_Offset;
float3 _TerrainObjectToWorldOffset;
float4 _QuadRez; // x counts the grid's columns, and w is a cell's side

#define XRAST_FROM_PAINTED(space, pixel) (space##_Offset + pixel.x * space##_PCPixelsX + pixel.y * space##_PCPixelsY)

float2 PaintContextPixelsToHeightmapUV(float2 pixel) { return XRAST_FROM_PAINTED(_HeightmapUV, pixel); }
float2 PaintContextPixelsToBrushUV(float2 pixel) { return XRAST_FROM_PAINTED(_BrushUV, pixel); }
float3 TerrainObjectToWorldPosition(float3 local) { return _TerrainObjectToWorldOffset + local; }

float3 PaintContextPixelsToObjectPosition(float2 pixel, float height)
{
    return XRAST_FROM_PAINTED(_ObjectPos, pixel) + height * _ObjectPos_HeightMapSample;
}

// A grid of six vertices to a cell. Each bit of the two masks is one vertex's x or y.
float2 BuildProceduralQuadMeshVertex(uint vertex)
{
    uint cell = vertex / 6, columns = max((uint)_QuadRez.x, 1);
    return (uint2(cell % columns, cell / columns) + (uint2(0x1C, 0x0E) >> vertex % 6 & 1)) * _QuadRez.w;
}

// A line, `width` pixels wide, where the value equals `middle`.
float Stripe(float value, float middle, float width)
{
    float pixels = abs(value - middle) / max(length(float2(ddx(value), ddy(value))), 1e-5);
    return saturate((1 + width / 2 - pixels) / 2);
}

#endif
