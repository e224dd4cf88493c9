/* The rules that only imitate one GPU's rounding: half floats, bytes, and sRGB bytes. docs/arithmetic.md
 * states them. The textbook's sRGB curve, 12.92 * x up to 0.0031308 and 1.055 * x^(1/2.4) - 0.055 above, is a
 * level away from these tables for 4% of values. */
#include "core/color.h"

#include <math.h>

const uint16_t xr_srgb_decoded[256] = {
    0,     5,     10,    15,    20,    25,    30,    35,    40,    45,    50,    55,    60,    66,    72,
    78,    85,    92,    99,    107,   115,   123,   131,   140,   150,   159,   169,   180,   190,   201,
    213,   224,   236,   250,   262,   276,   290,   304,   318,   332,   348,   364,   380,   396,   412,
    430,   448,   466,   484,   504,   524,   544,   564,   584,   604,   624,   648,   672,   692,   716,
    740,   764,   788,   816,   840,   864,   896,   920,   944,   976,   1000,  1032,  1064,  1088,  1120,
    1152,  1184,  1216,  1248,  1280,  1312,  1352,  1384,  1416,  1456,  1488,  1528,  1560,  1600,  1640,
    1672,  1712,  1752,  1792,  1832,  1872,  1920,  1952,  2000,  2048,  2080,  2128,  2176,  2224,  2272,
    2320,  2368,  2416,  2464,  2512,  2560,  2608,  2656,  2704,  2752,  2816,  2864,  2912,  2976,  3024,
    3072,  3136,  3184,  3248,  3296,  3360,  3424,  3472,  3536,  3600,  3664,  3712,  3776,  3840,  3904,
    3968,  4032,  4096,  4160,  4224,  4288,  4352,  4416,  4512,  4576,  4640,  4704,  4768,  4864,  4928,
    4992,  5056,  5152,  5216,  5280,  5376,  5440,  5536,  5600,  5696,  5760,  5824,  5920,  6016,  6080,
    6176,  6240,  6336,  6400,  6496,  6592,  6688,  6752,  6848,  6944,  7008,  7104,  7200,  7296,  7392,
    7488,  7584,  7680,  7744,  7872,  7936,  8064,  8128,  8256,  8320,  8448,  8512,  8640,  8768,  8832,
    8960,  9024,  9152,  9280,  9344,  9472,  9600,  9664,  9792,  9920,  9984,  10112, 10240, 10304, 10432,
    10560, 10688, 10816, 10880, 11008, 11136, 11264, 11392, 11456, 11584, 11712, 11840, 11968, 12096, 12224,
    12352, 12480, 12608, 12736, 12864, 12992, 13120, 13248, 13376, 13504, 13632, 13760, 13888, 14016, 14144,
    14272, 14400, 14528, 14656, 14848, 14976, 15104, 15232, 15360, 15488, 15616, 15744, 16000, 16128, 16256,
    16384};

const uint16_t xr_srgb_thresholds[256] = {
    0,     2,     7,     12,    17,    22,    27,    32,    37,    42,    47,    52,    58,    63,    69,
    75,    82,    88,    96,    103,   110,   118,   127,   136,   145,   154,   164,   174,   184,   196,
    208,   218,   230,   244,   256,   268,   282,   296,   310,   324,   340,   356,   372,   388,   404,
    420,   440,   456,   476,   492,   512,   532,   552,   572,   592,   616,   636,   660,   680,   704,
    728,   752,   776,   800,   828,   852,   880,   904,   936,   960,   992,   1016,  1048,  1076,  1104,
    1136,  1168,  1200,  1232,  1264,  1296,  1328,  1368,  1400,  1432,  1472,  1504,  1544,  1580,  1616,
    1656,  1696,  1736,  1776,  1816,  1856,  1896,  1936,  1984,  2024,  2064,  2112,  2152,  2200,  2248,
    2288,  2336,  2384,  2432,  2480,  2528,  2576,  2632,  2680,  2736,  2784,  2832,  2888,  2944,  2992,
    3048,  3104,  3160,  3216,  3272,  3328,  3392,  3448,  3504,  3568,  3632,  3688,  3744,  3808,  3872,
    3936,  4000,  4064,  4128,  4192,  4264,  4336,  4400,  4464,  4528,  4608,  4672,  4744,  4816,  4888,
    4960,  5040,  5104,  5184,  5264,  5328,  5408,  5488,  5568,  5648,  5712,  5792,  5872,  5952,  6048,
    6128,  6208,  6288,  6368,  6464,  6544,  6624,  6720,  6800,  6896,  6976,  7072,  7152,  7248,  7344,
    7424,  7520,  7616,  7712,  7808,  7904,  8000,  8096,  8192,  8284,  8380,  8492,  8588,  8684,  8796,
    8892,  8988,  9100,  9196,  9308,  9404,  9516,  9628,  9724,  9836,  9948,  10060, 10172, 10268, 10396,
    10492, 10620, 10732, 10844, 10956, 11068, 11196, 11308, 11420, 11548, 11676, 11788, 11900, 12028, 12156,
    12284, 12396, 12524, 12636, 12764, 12892, 13020, 13148, 13276, 13404, 13548, 13676, 13820, 13948, 14076,
    14204, 14332, 14492, 14620, 14748, 14892, 15036, 15164, 15308, 15452, 15580, 15740, 15868, 16028, 16156,
    16316};

/* The mean is taken in 16 bits. Widening a byte to that multiplies it by 257, which takes 255 to 65535. */
static float mean_of_bytes(uint32_t sum, uint32_t count)
{
    const uint32_t mean = (sum * 257 + count / 2) / count;
    return (float)mean / 65535;
}

uint8_t xr_resolve_bytes(uint32_t sum, uint32_t count)
{
    return xr_float_to_byte(mean_of_bytes(sum, count));
}

uint8_t xr_resolve_srgb_alpha(uint32_t sum, uint32_t count)
{
    return xr_srgb_encode_alpha(mean_of_bytes(sum, count));
}

/* A binary search for the last byte whose threshold has been reached. */
uint8_t xr_srgb_encode(float linear)
{
    const uint32_t steps = (uint32_t)(xr_clamp(linear, 0, 1) * XR_SRGB_STEPS);
    uint32_t byte = 0;
    for (uint32_t bit = 128; bit; bit /= 2) {
        byte += xr_srgb_thresholds[byte + bit] <= steps ? bit : 0;
    }
    return (uint8_t)byte;
}

float xr_srgb_decode(uint8_t byte)
{
    return (float)xr_srgb_decoded[byte] / XR_SRGB_STEPS;
}

/* About round(alpha * 255), but by way of a half float. 2^-12 is half of a half's step between 0.5 and 1. */
uint8_t xr_srgb_encode_alpha(float alpha)
{
    const float clamped = xr_clamp(alpha, 0, 1);
    const float half = xrast_half_to_float(xr_half_toward_zero(clamped + (clamped >= 0.5F ? 0x1p-12F : 0)));
    return (uint8_t)(((uint32_t)(half * 65536) * 255 + 32767) >> 16);
}

float xr_srgb_decode_alpha(uint8_t byte)
{
    return xrast_half_to_float(xr_half_toward_zero((float)byte / 255));
}

/* A half float has a sign, 5 bits of exponent and 10 of fraction. */
enum { FRACTION_BITS = 10, LEAST_EXPONENT = -14 };

static float power_of_two(int32_t exponent)
{
    return xr_float_of((uint32_t)(exponent + 127) << 23);
}

/* floor(log2(abs(value))), and -127 for 0. */
static int32_t exponent_of(float value)
{
    return (int32_t)(xr_bits_of(value) >> 23 & 255) - 127;
}

/* A half is 2^(exponent - 15) * (1 + fraction / 1024). An exponent of 0 means fraction * 2^-24 instead, and
 * one of 31 an infinity or a NaN. A float holds every half exactly. */
float xrast_half_to_float(uint16_t half)
{
    const int32_t exponent = half >> FRACTION_BITS & 31;
    const int32_t fraction = half & 1023;
    const float size = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? (float)fraction * 0x1p-24F
                                       : (float)(1024 + fraction) * power_of_two(exponent - 25);
    return half & XR_HALF_SIGN ? -size : size;
}

/* `to_whole` is the way to round, and `limit` the bits of the largest result. Halves of one exponent are
 * evenly spaced, and their bits count those steps. Rounding up from the last step carries into the exponent,
 * which gives the next half. */
static uint16_t to_half(double value, double (*to_whole)(double), int32_t limit)
{
    const uint16_t sign = signbit(value) ? XR_HALF_SIGN : 0;
    if (!isfinite(value)) {
        return isnan(value) ? XR_HALF_NAN : sign | XR_HALF_INFINITY;
    }
    const int32_t exponent = xr_max_int(exponent_of((float)value), LEAST_EXPONENT);
    const int32_t steps = (int32_t)to_whole(fabs(value) * power_of_two(FRACTION_BITS - exponent));
    return (uint16_t)(sign | xr_min_int(((exponent - LEAST_EXPONENT) << FRACTION_BITS) + steps, limit));
}

uint16_t xr_half_toward_zero(float value)
{
    return to_half(value, trunc, XR_HALF_LARGEST);
}

uint16_t xr_half_nearest(float value)
{
    return to_half(value, rint, XR_HALF_INFINITY);
}

uint16_t xr_resolve_halves(double sum, uint32_t count)
{
    return to_half(sum / count, round, XR_HALF_INFINITY);
}

/* A whole number stays. Any other takes its odd neighbour, which keeps a trace of the bits that were lost. */
static int32_t to_odd(float value)
{
    const float below = floorf(value);
    return (int32_t)below | (below < value);
}

/* The products are exact. The GPU then adds them in fixed point, with 13 bits below the larger's leading one.
 * Where they have nearly cancelled, the sum loses its last bit. */
uint16_t xr_half_sum_of_products(float a, float b, float c, float d)
{
    const float first = a == 0 || b == 0 ? 0 : a * b; /* even times an infinity */
    const float second = c == 0 || d == 0 ? 0 : c * d;
    if (!isfinite(first + second) || (first == 0 && second == 0)) {
        return xr_half_nearest(first + second);
    }
    const int32_t first_exponent = first != 0 ? exponent_of(a) + exponent_of(b) : INT32_MIN;
    const int32_t second_exponent = second != 0 ? exponent_of(c) + exponent_of(d) : INT32_MIN;
    const int32_t unit = xr_max_int(first_exponent, second_exponent) - 13;
    int32_t sum = to_odd(first * power_of_two(-unit)) + to_odd(second * power_of_two(-unit));
    if (sum > -4096 && sum < 4096 && unit > -26) {
        sum -= sum % 2;
    }
    return xr_half_nearest((float)sum * power_of_two(unit));
}
