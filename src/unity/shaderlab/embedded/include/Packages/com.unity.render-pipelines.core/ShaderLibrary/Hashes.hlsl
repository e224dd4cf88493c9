// The random numbers of Shader Graph's noise nodes. One hash stands in for all three kinds.
#ifndef UNITY_HASHES_INCLUDED
#define UNITY_HASHES_INCLUDED

float2 xrast_HashCell(float2 cell)
{
    __note("stand-in-noise", "noise nodes use xrast's own hash, so their pattern is not Unity's");
    uint2 bits = (uint2)(int2)round(cell) * uint2(0x9E3779B1, 0x85EBCA77);
    bits = (bits.x ^ (bits.y >> 13 | bits.y << 19)) + uint2(1, 0x632BE5AB);
    bits = (bits ^ bits >> 16) * 0x7FEB352D;
    bits = (bits ^ bits >> 15) * 0x846CA68B;
    return (bits >> 8) / 16777216.0;
}

#define XRAST_DEFINE_HASHES(kind) \
    void Hash_##kind##_2_1_float(float2 cell, out float number) { number = xrast_HashCell(cell).x; } \
    void Hash_##kind##_2_2_float(float2 cell, out float2 numbers) { numbers = xrast_HashCell(cell); }
XRAST_DEFINE_HASHES(Tchou)
XRAST_DEFINE_HASHES(LegacySine)
XRAST_DEFINE_HASHES(LegacyMod)

#endif
