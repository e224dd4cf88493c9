/* The intrinsic functions, other than those of textures. One list, at the end, gives the types and the
 * formula of each. Those that take more than a line come before it: first the ones that work on each
 * component by itself, and then the ones that mix components. */
#include <math.h>

#include "core/simd/scalar.h"
#include "hlsl/lower/lower.h"

#define BUILDER call->builder
#include "core/program/formula.h"

/* A call that is being lowered. */
typedef struct xr_intrinsic_call {
    xr_lowering *lowering;
    xr_builder *builder;
    const xr_node *node;
    xr_scalar scalar; /* These two describe the first argument. */
    uint32_t size;
    xr_value *arguments[XR_MAX_INTRINSIC_ARGUMENTS], *result;
    uint32_t component; /* The one that `each` is asked for. */
} xr_intrinsic_call;

/* This component of an out argument. */
#define OUT(argument) call->arguments[argument][call->component]

/* These suit the call's scalar, be it a float or an integer. */
#define BINARY(operation, a, b) xr_lower_binary(call->builder, operation, call->scalar, a, b)
#define ADD(a, b) BINARY('+', a, b)
#define SUB(a, b) BINARY('-', a, b)
#define MUL(a, b) BINARY('*', a, b)
#define DIV(a, b) BINARY('/', a, b)
#define LESS(a, b) BINARY('<', a, b)
#define IS_FLOAT xr_scalar_is_float(call->scalar)
#define MINIMUM(a, b) (IS_FLOAT ? OP2(MIN, a, b) : SELECT(LESS(a, b), a, b))
#define MAXIMUM(a, b) (IS_FLOAT ? OP2(MAX, a, b) : SELECT(LESS(a, b), b, a))

#define LOG2_E 1.44269504f
#define LN_2 0.693147181f
#define LOG10_2 0.301029996f
#define DEGREES_PER_RADIAN 57.2957795f
#define RADIANS_PER_DEGREE 0.0174532925f

enum { MAX_MULTIPLIED_POWER = 16, FRACTION_BITS = 23 };

/* e^x = 2^(x log2(e)) */
static xr_value exponential(const xr_intrinsic_call *call, xr_value x)
{
    return OP1(EXP2, MUL(x, NUMBER(LOG2_E)));
}

/* sqrt(1 - x*x), in a form that stays accurate near 1. It is the other leg of a right triangle with a
 * hypotenuse of 1, so atan2 of the two gives asin(x) and acos(x). */
static xr_value other_leg(const xr_intrinsic_call *call, xr_value x)
{
    return OP1(SQRT, MUL(SUB(NUMBER(1), x), ADD(NUMBER(1), x)));
}

static xr_value derivative(const xr_intrinsic_call *call, xr_op op, xr_value x)
{
    xr_lower_require_fragment(call->lowering, call->node->token, "");
    return xr_emit1(call->builder, op, x);
}

static xr_value emit_clamp(const xr_intrinsic_call *call, const xr_value *x)
{
    xr_value raised = MAXIMUM(x[0], x[1]);
    return MINIMUM(raised, x[2]);
}

/* smoothstep(low, high, x) = t^2 (3 - 2t), where t = saturate((x - low) / (high - low)) */
static xr_value emit_smoothstep(const xr_intrinsic_call *call, const xr_value *x)
{
    xr_value t = OP1(SATURATE, DIV(SUB(x[2], x[0]), SUB(x[1], x[0])));
    return MUL(MUL(t, t), SUB(NUMBER(3), MUL(NUMBER(2), t)));
}

/* By repeated squaring. */
static xr_value whole_power(const xr_intrinsic_call *call, xr_value base, uint32_t exponent)
{
    if (exponent <= 1) {
        return exponent ? base : NUMBER(1);
    }
    xr_value root = whole_power(call, base, exponent / 2), square = MUL(root, root);
    return exponent % 2 ? MUL(square, base) : square;
}

/* A small whole exponent is multiplied out, as FXC does it, so a negative base works there. */
static xr_value emit_pow(const xr_intrinsic_call *call, const xr_value *x)
{
    uint32_t bits;
    const float exponent = xr_is_constant(call->builder, x[1], &bits) ? xr_float_of(bits) : -1;
    bool is_small = exponent >= 0 && exponent <= MAX_MULTIPLIED_POWER && exponent == floorf(exponent);
    return is_small ? whole_power(call, x[0], (uint32_t)exponent) : OP2(POW, x[0], x[1]);
}

static xr_value emit_sincos(const xr_intrinsic_call *call, const xr_value *x)
{
    OUT(1) = OP1(SIN, x[0]);
    OUT(2) = OP1(COS, x[0]);
    return x[0];
}

static xr_value emit_modf(const xr_intrinsic_call *call, const xr_value *x)
{
    OUT(1) = OP1(TRUNC, x[0]);
    return SUB(x[0], OUT(1));
}

/* clip(x) discards the fragment if any component is below zero. */
static xr_value emit_clip(const xr_intrinsic_call *call, const xr_value *x)
{
    xr_lower_require_fragment(call->lowering, call->node->token, "");
    xr_value *discarded = &call->lowering->slots.items[call->lowering->discard_slot];
    *discarded = OP2(OR, *discarded, LESS(x[0], XR_ZERO));
    return x[0];
}

/* The biased exponent of a float's bits. */
static xr_value exponent_field(const xr_intrinsic_call *call, xr_value bits)
{
    return OP2(AND, OP2(UINT_SHIFT_RIGHT, bits, BITS(FRACTION_BITS)), BITS(0xFF));
}

/* frexp splits x into a fraction, from 0.5 up to 1 in size, and a power of two. The fraction keeps the sign
 * and the mantissa, and takes the exponent of 0.5, which is stored as 126. A denormal counts as zero. */
static xr_value emit_frexp(const xr_intrinsic_call *call, const xr_value *x)
{
    xr_value bits = OP1(FLOAT_BITS, x[0]), field = exponent_field(call, bits);
    xr_value is_zero = OP2(INT_EQUAL, field, XR_ZERO);
    OUT(1) = SELECT(is_zero, XR_ZERO, SUB(OP1(INT_TO_FLOAT, field), NUMBER(126)));
    return SELECT(is_zero, XR_ZERO, OP2(OR, OP2(AND, bits, BITS(0x807FFFFF)), NUMBER(0.5f)));
}

/* A word is cut into fields of 1, 2, 4, 8 and then 16 bits, and each mask keeps the low field of every pair.
 * Adding the two fields of each pair, at every width, counts the bits. Swapping them reverses the bits. */
static const uint32_t field_masks[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};

static xr_value count_bits(const xr_intrinsic_call *call, xr_value bits)
{
    for (uint32_t i = 0; i < XR_COUNT(field_masks); i++) {
        xr_value mask = BITS(field_masks[i]), high = OP2(UINT_SHIFT_RIGHT, bits, BITS(1u << i));
        bits = OP2(INT_ADD, OP2(AND, bits, mask), OP2(AND, high, mask));
    }
    return bits;
}

static xr_value emit_reversebits(const xr_intrinsic_call *call, const xr_value *x)
{
    xr_value bits = x[0];
    for (uint32_t i = 0; i < XR_COUNT(field_masks); i++) {
        xr_value mask = BITS(field_masks[i]), width = BITS(1u << i);
        bits = OP2(OR, OP2(SHIFT_LEFT, OP2(AND, bits, mask), width),
                   OP2(AND, OP2(UINT_SHIFT_RIGHT, bits, width), mask));
    }
    return bits;
}

/* Counts the zeros below the lowest 1. With no 1, it gives -1. */
static xr_value emit_firstbitlow(const xr_intrinsic_call *call, const xr_value *x)
{
    xr_value below = OP2(AND, OP1(NOT, x[0]), SUB(x[0], BITS(1)));
    return OP2(OR, count_bits(call, below), OP2(INT_EQUAL, x[0], XR_ZERO));
}

/* Fills in all the bits below the highest 1, and counts them. Of a negative int, it finds the highest 0. */
static xr_value emit_firstbithigh(const xr_intrinsic_call *call, const xr_value *x)
{
    xr_value bits = OP2(XOR, x[0], LESS(x[0], XR_ZERO));
    for (uint32_t width = 1; width < 32; width *= 2) {
        bits = OP2(OR, bits, OP2(UINT_SHIFT_RIGHT, bits, BITS(width)));
    }
    return OP2(INT_SUB, count_bits(call, bits), BITS(1));
}

enum { HALF_SHIFT = 13, HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00 };

/* A float has 13 more bits of mantissa than a half, and its exponent's bias is greater by 112. A half below
 * 0x400 is a denormal, which counts units of 2^-24. From 0x7C00 up it is infinite or a NaN. */
static xr_value emit_f16tof32(const xr_intrinsic_call *call, const xr_value *x)
{
    xr_value magnitude = OP2(AND, x[0], BITS(HALF_SIGN - 1));
    xr_value normal = OP2(INT_ADD, OP2(SHIFT_LEFT, magnitude, BITS(HALF_SHIFT)), BITS(112u << FRACTION_BITS));
    xr_value tiny = OP2(MUL, OP1(UINT_TO_FLOAT, magnitude), NUMBER(0x1p-24f));
    xr_value finite = SELECT(LESS(magnitude, BITS(0x400)), tiny, normal);
    xr_value value = SELECT(LESS(magnitude, BITS(HALF_INFINITY)), finite, OP2(OR, normal, NUMBER(INFINITY)));
    return OP2(OR, value, OP2(SHIFT_LEFT, OP2(AND, x[0], BITS(HALF_SIGN)), BITS(16)));
}

/* Rounds towards zero, as Direct3D does, so a finite number stops at 65504, the greatest half. Below 2^-14
 * the result is a denormal. */
static xr_value emit_f32tof16(const xr_intrinsic_call *call, const xr_value *x)
{
    xr_value magnitude = OP2(MIN, OP1(ABS, x[0]), NUMBER(65504));
    xr_value rebased = OP2(INT_SUB, OP1(FLOAT_BITS, magnitude), BITS(112u << FRACTION_BITS));
    xr_value half =
        SELECT(LESS(magnitude, NUMBER(0x1p-14f)), OP1(FLOAT_TO_UINT, MUL(magnitude, NUMBER(0x1p24f))),
               OP2(UINT_SHIFT_RIGHT, rebased, BITS(HALF_SHIFT)));
    half = SELECT(LESS(OP1(ABS, x[0]), NUMBER(INFINITY)), half,
                  SELECT(OP2(NOT_EQUAL, x[0], x[0]), BITS(HALF_NAN), BITS(HALF_INFINITY)));
    return OP2(OR, half, OP2(AND, OP2(UINT_SHIFT_RIGHT, OP1(FLOAT_BITS, x[0]), BITS(16)), BITS(HALF_SIGN)));
}

/* Adds from left to right. */
static xr_value sum_products(const xr_intrinsic_call *call, const xr_value *a, const xr_value *b,
                             size_t b_stride, size_t count)
{
    xr_value sum = MUL(a[0], b[0]);
    for (size_t i = 1; i < count; i++) {
        sum = ADD(sum, MUL(a[i], b[i * b_stride]));
    }
    return sum;
}

static xr_value dot(const xr_intrinsic_call *call, size_t first, size_t second)
{
    return sum_products(call, call->arguments[first], call->arguments[second], 1, call->size);
}

static xr_value length(const xr_intrinsic_call *call)
{
    return call->size == 1 ? OP1(ABS, call->arguments[0][0]) : OP1(SQRT, dot(call, 0, 0));
}

static xr_value distance(const xr_intrinsic_call *call)
{
    for (uint32_t i = 0; i < call->size; i++) {
        call->arguments[0][i] = SUB(call->arguments[0][i], call->arguments[1][i]);
    }
    return length(call);
}

static void emit_normalize(const xr_intrinsic_call *call)
{
    xr_value scale = OP1(RSQRT, dot(call, 0, 0));
    for (uint32_t i = 0; i < call->size; i++) {
        call->result[i] = MUL(call->arguments[0][i], scale);
    }
}

static void emit_cross(const xr_intrinsic_call *call)
{
    const xr_value *a = call->arguments[0], *b = call->arguments[1];
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3, k = (i + 2) % 3;
        call->result[i] = SUB(MUL(a[j], b[k]), MUL(a[k], b[j]));
    }
}

/* reflect(i, n) = i - 2 dot(n, i) n */
static void emit_reflect(const xr_intrinsic_call *call)
{
    xr_value twice = MUL(NUMBER(2), dot(call, 1, 0));
    for (uint32_t i = 0; i < call->size; i++) {
        call->result[i] = SUB(call->arguments[0][i], MUL(twice, call->arguments[1][i]));
    }
}

/* refract(i, n, ratio) = ratio i - (ratio dot(n, i) + sqrt(k)) n, by Snell's law. k is the squared cosine of
 * the refracted ray's angle. If it is negative, all the light is reflected, and the result is zero. */
static void emit_refract(const xr_intrinsic_call *call)
{
    xr_value cosine = dot(call, 1, 0), ratio = call->arguments[2][0];
    xr_value k = SUB(NUMBER(1), MUL(MUL(ratio, ratio), SUB(NUMBER(1), MUL(cosine, cosine))));
    xr_value along_normal = ADD(MUL(ratio, cosine), OP1(SQRT, k)), is_reflected = LESS(k, XR_ZERO);
    for (uint32_t i = 0; i < call->size; i++) {
        xr_value bent = SUB(MUL(ratio, call->arguments[0][i]), MUL(along_normal, call->arguments[1][i]));
        call->result[i] = SELECT(is_reflected, XR_ZERO, bent);
    }
}

/* faceforward(n, i, g) is n if dot(i, g) < 0, and otherwise -n. */
static void emit_faceforward(const xr_intrinsic_call *call)
{
    xr_value faces = LESS(dot(call, 1, 2), XR_ZERO);
    for (uint32_t i = 0; i < call->size; i++) {
        call->result[i] = SELECT(faces, call->arguments[0][i], OP1(NEG, call->arguments[0][i]));
    }
}

static xr_value reduce(const xr_intrinsic_call *call, xr_op op)
{
    xr_value result = call->arguments[0][0];
    for (uint32_t i = 1; i < call->size; i++) {
        result = xr_emit2(call->builder, op, result, call->arguments[0][i]);
    }
    return result;
}

/* A vector is a row on the left and a column on the right. */
static void emit_mul(const xr_intrinsic_call *call)
{
    const xr_type *left = call->node->children[0]->type, *right = call->node->children[1]->type;
    const xr_value *a = call->arguments[0], *b = call->arguments[1];
    if (left->kind == XR_TYPE_SCALAR || right->kind == XR_TYPE_SCALAR) {
        for (uint32_t i = 0; i < call->node->type->size; i++) {
            call->result[i] = MUL(a[i % left->size], b[i % right->size]);
        }
        return;
    }
    size_t columns = right->kind == XR_TYPE_MATRIX ? right->columns : 1, rows = right->size / columns;
    size_t inner = left->columns < rows ? left->columns : rows;
    for (uint32_t i = 0; i < call->node->type->size; i++) {
        call->result[i] =
            sum_products(call, a + i / columns * left->columns, b + i % columns, columns, inner);
    }
}

static void emit_transpose(const xr_intrinsic_call *call)
{
    const xr_type *type = call->node->children[0]->type;
    for (uint32_t i = 0; i < call->size; i++) {
        call->result[i] = call->arguments[0][i % type->rows * type->columns + i / type->rows];
    }
}

/* Of the rows from `row` down and the columns in the set, expanded along the first of those rows. */
static xr_value minor_determinant(const xr_intrinsic_call *call, uint32_t row, unsigned columns)
{
    uint32_t side = call->node->children[0]->type->rows, terms = 0;
    xr_value sum = 0;
    for (uint32_t column = 0; column < side; column++) {
        if (columns & (1u << column)) {
            xr_value term = call->arguments[0][row * side + column];
            if (row + 1 < side) {
                term = MUL(term, minor_determinant(call, row + 1, columns & ~(1u << column)));
            }
            sum = terms == 0 ? term : terms % 2 ? SUB(sum, term) : ADD(sum, term);
            terms++;
        }
    }
    return sum;
}

/* lit(n.l, n.h, power) gives the ambient, diffuse and specular factors, and 1. */
static void emit_lit(const xr_intrinsic_call *call)
{
    xr_value diffuse = call->arguments[0][0], specular = call->arguments[1][0], zero = XR_ZERO;
    xr_value is_dark = OP2(OR, LESS(diffuse, zero), LESS(specular, zero));
    call->result[0] = call->result[3] = NUMBER(1);
    call->result[1] = OP2(MAX, diffuse, zero);
    call->result[2] = SELECT(is_dark, zero, OP2(POW, specular, call->arguments[2][0]));
}

/* For a light's falloff: (_, d^2, d^2, _) and (_, 1/d, _, 1/d) give (1, d, d^2, 1/d). */
static void emit_dst(const xr_intrinsic_call *call)
{
    call->result[0] = NUMBER(1);
    call->result[1] = MUL(call->arguments[0][1], call->arguments[1][1]);
    call->result[2] = call->arguments[0][2];
    call->result[3] = call->arguments[1][3];
}

/* Swaps red and blue, and scales to bytes. The factor is 255 + 1/512, so that truncation does not take a
 * number that was made from a byte to the byte below. */
static void emit_color_to_bytes(const xr_intrinsic_call *call)
{
    static const uint8_t order[] = {2, 1, 0, 3};
    for (size_t i = 0; i < XR_COUNT(order); i++) {
        call->result[i] = OP1(FLOAT_TO_INT, MUL(call->arguments[0][order[i]], NUMBER(255.001953f)));
    }
}

/* A name, the letters of its result and its parameters (check/call.c), and then either a formula for each
 * component, where x holds that component of every argument, or a function for the whole result. */
#define INTRINSICS(EACH, WHOLE)                                                                              \
    WHOLE(D3DCOLORtoUBYTE4, 'i', "4", emit_color_to_bytes)                                                   \
    EACH(all, 'b', "B", reduce(call, XR_OP_AND))                                                             \
    EACH(any, 'b', "B", reduce(call, XR_OP_OR))                                                              \
    WHOLE(cross, '3', "33", emit_cross)                                                                      \
    EACH(determinant, 'f', "Q", minor_determinant(call, 0, ~0u))                                             \
    EACH(distance, 'f', "VV", distance(call))                                                                \
    EACH(dot, 'n', "DD", dot(call, 0, 1))                                                                    \
    WHOLE(dst, '4', "44", emit_dst)                                                                          \
    WHOLE(faceforward, 'F', "VVV", emit_faceforward)                                                         \
    EACH(length, 'f', "V", length(call))                                                                     \
    WHOLE(lit, '4', "sss", emit_lit)                                                                         \
    WHOLE(mul, 'P', "PP", emit_mul)                                                                          \
    WHOLE(normalize, 'F', "V", emit_normalize)                                                               \
    WHOLE(reflect, 'F', "VV", emit_reflect)                                                                  \
    WHOLE(refract, 'F', "VVf", emit_refract)                                                                 \
    WHOLE(transpose, 'T', "M", emit_transpose)                                                               \
    EACH(abs, 'N', "N", IS_FLOAT ? OP1(ABS, x[0]) : SELECT(LESS(x[0], XR_ZERO), SUB(XR_ZERO, x[0]), x[0]))   \
    EACH(acos, 'F', "F", OP2(ATAN2, other_leg(call, x[0]), x[0]))                                            \
    EACH(asfloat, 'F', "C", x[0])                                                                            \
    EACH(asin, 'F', "F", OP2(ATAN2, x[0], other_leg(call, x[0])))                                            \
    EACH(asint, 'I', "C", IS_FLOAT ? OP1(FLOAT_BITS, x[0]) : x[0])                                           \
    EACH(asuint, 'U', "C", IS_FLOAT ? OP1(FLOAT_BITS, x[0]) : x[0])                                          \
    EACH(atan, 'F', "F", OP2(ATAN2, x[0], NUMBER(1)))                                                        \
    EACH(atan2, 'F', "FF", OP2(ATAN2, x[0], x[1]))                                                           \
    EACH(ceil, 'F', "F", OP1(CEIL, x[0]))                                                                    \
    EACH(clamp, 'N', "NNN", emit_clamp(call, x))                                                             \
    EACH(clip, 'v', "F", emit_clip(call, x))                                                                 \
    EACH(cos, 'F', "F", OP1(COS, x[0]))                                                                      \
    EACH(cosh, 'F', "F", MUL(ADD(exponential(call, x[0]), exponential(call, OP1(NEG, x[0]))), NUMBER(0.5f))) \
    EACH(countbits, 'U', "U", count_bits(call, x[0]))                                                        \
    EACH(ddx, 'F', "F", derivative(call, XR_OP_DDX, x[0]))                                                   \
    EACH(ddx_coarse, 'F', "F", derivative(call, XR_OP_DDX, x[0]))                                            \
    EACH(ddx_fine, 'F', "F", derivative(call, XR_OP_DDX, x[0]))                                              \
    EACH(ddy, 'F', "F", derivative(call, XR_OP_DDY, x[0]))                                                   \
    EACH(ddy_coarse, 'F', "F", derivative(call, XR_OP_DDY, x[0]))                                            \
    EACH(ddy_fine, 'F', "F", derivative(call, XR_OP_DDY, x[0]))                                              \
    EACH(degrees, 'F', "F", MUL(x[0], NUMBER(DEGREES_PER_RADIAN)))                                           \
    EACH(exp, 'F', "F", exponential(call, x[0]))                                                             \
    EACH(exp2, 'F', "F", OP1(EXP2, x[0]))                                                                    \
    EACH(f16tof32, 'F', "U", emit_f16tof32(call, x))                                                         \
    EACH(f32tof16, 'U', "F", emit_f32tof16(call, x))                                                         \
    EACH(firstbithigh, 'W', "W", emit_firstbithigh(call, x))                                                 \
    EACH(firstbitlow, 'U', "U", emit_firstbitlow(call, x))                                                   \
    EACH(floor, 'F', "F", OP1(FLOOR, x[0]))                                                                  \
    EACH(fma, 'F', "FFF", ADD(MUL(x[0], x[1]), x[2]))                                                        \
    EACH(fmod, 'F', "FF", BINARY('%', x[0], x[1]))                                                           \
    EACH(frac, 'F', "F", SUB(x[0], OP1(FLOOR, x[0])))                                                        \
    EACH(frexp, 'F', "FO", emit_frexp(call, x))                                                              \
    EACH(fwidth, 'F', "F",                                                                                   \
         ADD(OP1(ABS, derivative(call, XR_OP_DDX, x[0])), OP1(ABS, derivative(call, XR_OP_DDY, x[0]))))      \
    EACH(isfinite, 'B', "F", LESS(OP1(ABS, x[0]), NUMBER(INFINITY)))                                         \
    EACH(isinf, 'B', "F", OP2(EQUAL, OP1(ABS, x[0]), NUMBER(INFINITY)))                                      \
    EACH(isnan, 'B', "F", OP2(NOT_EQUAL, x[0], x[0]))                                                        \
    EACH(ldexp, 'F', "FF", MUL(x[0], OP1(EXP2, x[1])))                                                       \
    EACH(lerp, 'F', "FFF", ADD(x[0], MUL(x[2], SUB(x[1], x[0]))))                                            \
    EACH(log, 'F', "F", MUL(OP1(LOG2, x[0]), NUMBER(LN_2)))                                                  \
    EACH(log10, 'F', "F", MUL(OP1(LOG2, x[0]), NUMBER(LOG10_2)))                                             \
    EACH(log2, 'F', "F", OP1(LOG2, x[0]))                                                                    \
    EACH(mad, 'N', "NNN", ADD(MUL(x[0], x[1]), x[2]))                                                        \
    EACH(max, 'N', "NN", MAXIMUM(x[0], x[1]))                                                                \
    EACH(min, 'N', "NN", MINIMUM(x[0], x[1]))                                                                \
    EACH(modf, 'F', "FO", emit_modf(call, x))                                                                \
    EACH(pow, 'F', "FF", emit_pow(call, x))                                                                  \
    EACH(radians, 'F', "F", MUL(x[0], NUMBER(RADIANS_PER_DEGREE)))                                           \
    EACH(rcp, 'F', "F", DIV(NUMBER(1), x[0]))                                                                \
    EACH(reversebits, 'U', "U", emit_reversebits(call, x))                                                   \
    EACH(round, 'F', "F", OP1(ROUND, x[0]))                                                                  \
    EACH(rsqrt, 'F', "F", OP1(RSQRT, x[0]))                                                                  \
    EACH(saturate, 'F', "F", OP1(SATURATE, x[0]))                                                            \
    EACH(sign, 'I', "N", OP2(INT_SUB, LESS(x[0], XR_ZERO), LESS(XR_ZERO, x[0]))) /* A true mask is -1. */    \
    EACH(sin, 'F', "F", OP1(SIN, x[0]))                                                                      \
    EACH(sincos, 'v', "FOO", emit_sincos(call, x))                                                           \
    EACH(sinh, 'F', "F", MUL(SUB(exponential(call, x[0]), exponential(call, OP1(NEG, x[0]))), NUMBER(0.5f))) \
    EACH(smoothstep, 'F', "FFF", emit_smoothstep(call, x))                                                   \
    EACH(sqrt, 'F', "F", OP1(SQRT, x[0]))                                                                    \
    EACH(step, 'F', "FF", SELECT(OP2(LESS_EQUAL, x[0], x[1]), NUMBER(1), XR_ZERO))                           \
    EACH(tan, 'F', "F", DIV(OP1(SIN, x[0]), OP1(COS, x[0])))                                                 \
    EACH(tanh, 'F', "F", SUB(NUMBER(1), DIV(NUMBER(2), ADD(exponential(call, ADD(x[0], x[0])), NUMBER(1))))) \
    EACH(trunc, 'F', "F", OP1(TRUNC, x[0]))

/* The list is expanded twice: into a function for each formula, and into the rows of the table. */
#define DEFINE_FORMULA(name, result, parameters, formula)                         \
    static xr_value each_##name(const xr_intrinsic_call *call, const xr_value *x) \
    {                                                                             \
        (void)call;                                                               \
        (void)x;                                                                  \
        return formula;                                                           \
    }
#define NO_FORMULA(name, result, parameters, function)
#define EACH_ROW(name, result, parameters, formula) {#name, result, parameters, each_##name, NULL},
#define WHOLE_ROW(name, result, parameters, function) {#name, result, parameters, NULL, function},

INTRINSICS(DEFINE_FORMULA, NO_FORMULA)

const xr_intrinsic xr_intrinsics[] = {INTRINSICS(EACH_ROW, WHOLE_ROW){0}};

xr_value *xr_lower_intrinsic(xr_lowering *lowering, const xr_node *node)
{
    const xr_type *first = node->children[0]->type;
    const uint32_t size = node->type->size ? node->type->size : first->size; /* clip and sincos are void. */
    xr_intrinsic_call call = {lowering,      lowering->builder, node,
                              first->scalar, first->size,       .result = xr_lower_allocate(lowering, size)};
    for (size_t i = 0; i < node->count; i++) {
        call.arguments[i] = xr_node_writes(node, i) ? xr_lower_allocate(lowering, first->size)
                                                    : xr_lower_expression(lowering, node->children[i]);
    }
    if (node->intrinsic->whole) {
        node->intrinsic->whole(&call);
    }
    for (; node->intrinsic->each && call.component < size; call.component++) {
        xr_value x[XR_MAX_INTRINSIC_ARGUMENTS] = {0};
        for (size_t i = 0; i < node->count; i++) {
            x[i] = call.arguments[i][call.component];
        }
        call.result[call.component] = node->intrinsic->each(&call, x);
    }
    for (size_t i = 0; i < node->count; i++) {
        if (xr_node_writes(node, i)) {
            xr_reference target = xr_lower_reference(lowering, node->children[i]);
            xr_reference_write(lowering, &target, call.arguments[i], first);
        }
    }
    return call.result;
}
