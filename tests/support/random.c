#include "support/random.h"

#include <stdlib.h>

#include "core/simd/scalar.h"
#include "support/thin.h"

const uint32_t edge_bits[EDGE_COUNT] = {
    0x00000000, 0x80000000, 0x7F800000, 0xFF800000, /* zeros and infinities */
    0x7FC00000, 0xFFC00000, 0x7F800001, 0xFFFFFFFF, /* NaNs, one of them signalling */
    0x00000001, 0x80000001, 0x007FFFFF, 0x807FFFFF, /* denormals */
    0x00800000, 0x80800000, 0x7F7FFFFF, 0xFF7FFFFF, /* the least and greatest normal numbers */
    0x3F800000, 0xBF800000, 0x3F7FFFFF, 0x3F800001, /* 1, -1, and the neighbours of 1 */
    0x3F000000, 0xBF000000, 0x3EFFFFFF, 0xBE99999A, /* 0.5, -0.5, just under 0.5, -0.3 */
    0x3FC00000, 0xBFC00000, 0x40200000, 0xC0200000, /* 1.5, -1.5, 2.5, -2.5 */
    0x40000000, 0x40400000, 0x40490FDB, 0x3DCCCCCD, /* 2, 3, pi, 0.1 */
    0x4AFFFFFF, 0xCAFFFFFF, 0x4B000001, 0x4B800000, /* the last fractions, 2^23 + 1, 2^24 */
    0x4EFFFFFF, 0x4F000000, 0xCF000000, 0xCF000001, /* around 2^31 and -2^31 */
    0x4F7FFFFF, 0x4F800000, 0x60AD78EC, 0x1E3CE508, /* around 2^32, 1e20, 1e-20 */
    0x43000000, 0x42FFFFFF, 0xC2FC0000, 0xC2FC0001, /* around 128 and -126, the ends of exp2 */
    0x00000007, 0x0000001F, 0x00000020, 0x00000021, /* shift counts */
    0x7FFFFFFF, 0xFFFFFFF9, 0x01000001, 0x80000081, /* integers that a float cannot hold, and -7 */
};

/* SplitMix64, whose streams are unrelated even for neighbouring seeds. */
uint32_t roll_bits(dice *from)
{
    uint64_t mixed = from->state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return (uint32_t)(mixed >> 32);
}

uint32_t roll_below(dice *from, uint32_t limit)
{
    return (uint32_t)((uint64_t)roll_bits(from) * limit >> 32);
}

int32_t roll_int(dice *from, int32_t low, int32_t high)
{
    return low + (int32_t)roll_below(from, (uint32_t)(high - low + 1));
}

float roll_float(dice *from, float low, float high)
{
    return (float)(low + ((double)high - low) * roll_bits(from) / UINT32_MAX);
}

bool one_in(dice *from, uint32_t chances)
{
    return roll_below(from, chances) == 0;
}

float roll_any_float(dice *from)
{
    switch (roll_below(from, 8)) {
    case 0:
    case 1: return xr_float_of(ROLL_ITEM(from, edge_bits));
    case 2: return xr_float_of(roll_bits(from));
    case 3: return (float)roll_int(from, -1, 2);
    case 4: return roll_float(from, -40, 40);
    default: return roll_float(from, -1, 2);
    }
}

void add_seeded_test(TCase *tests, const TTest *test, int count)
{
    const char *chosen = getenv("XRAST_SEEDS");
    long first = 1;
    long last = 1 + (count - 1) / (long)thinning();
    if (chosen) {
        char *rest;
        first = strtol(chosen, &rest, 10);
        last = *rest == '-' ? strtol(rest + 1, NULL, 10) : first;
    }
    tcase_add_loop_test(tests, test, (int)first, (int)last + 1);
}
