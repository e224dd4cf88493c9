/* The intrinsics that work on each component by itself. */
#include <math.h>
#include <string.h>

#include "hlsl/intrinsics/formula.h"

#define LOG2_E 1.44269504f
#define LN_2 0.693147181f
#define LOG10_2 0.301029996f
#define DEGREES_PER_RADIAN 57.2957795f
#define RADIANS_PER_DEGREE 0.0174532925f

enum { MAX_MULTIPLIED_POWER = 16, FRACTION_BITS = 23 };

/* x holds a component of each argument. */
#define FORMULA(name, expression)                                           \
    static xr_value emit_##name(const xr_intrinsic_call *call, xr_value *x) \
    {                                                                       \
        return expression;                                                  \
    }

#define IS_FLOAT xr_scalar_is_float(call->scalar)
#define MINIMUM(a, b) (IS_FLOAT ? OP2(MIN, a, b) : SELECT(LESS(a, b), a, b))
#define MAXIMUM(a, b) (IS_FLOAT ? OP2(MAX, a, b) : SELECT(LESS(a, b), b, a))

static xr_value exponential(const xr_intrinsic_call *call, xr_value x)
{
    return OP1(EXP2, MUL(x, NUMBER(LOG2_E)));
}

/* sqrt(1 - x*x), in a form that stays accurate near 1. */
static xr_value other_leg(const xr_intrinsic_call *call, xr_value x)
{
    return OP1(SQRT, MUL(SUB(NUMBER(1), x), ADD(NUMBER(1), x)));
}

static xr_value derivative(const xr_intrinsic_call *call, xr_op op, xr_value x)
{
    xr_lower_require_fragment(call->lowering, call->node->token, "");
    return xr_emit1(call->builder, op, x);
}

FORMULA(same, ((void)call, x[0])) /* NOLINT(readability-non-const-parameter): others write to x. */
FORMULA(abs, IS_FLOAT ? OP1(ABS, x[0]) : SELECT(LESS(x[0], BITS(0)), SUB(BITS(0), x[0]), x[0]))
FORMULA(min, MINIMUM(x[0], x[1]))
FORMULA(max, MAXIMUM(x[0], x[1]))
FORMULA(mad, ADD(MUL(x[0], x[1]), x[2]))
FORMULA(sign, OP2(INT_SUB, LESS(x[0], BITS(0)), LESS(BITS(0), x[0]))) /* A true mask is -1. */
FORMULA(lerp, ADD(x[0], MUL(x[2], SUB(x[1], x[0]))))
FORMULA(step, SELECT(OP2(LESS_EQUAL, x[0], x[1]), NUMBER(1), NUMBER(0)))
FORMULA(frac, SUB(x[0], OP1(FLOOR, x[0])))
FORMULA(fmod, BINARY('%', x[0], x[1]))
FORMULA(rcp, DIV(NUMBER(1), x[0]))
FORMULA(degrees, MUL(x[0], NUMBER(DEGREES_PER_RADIAN)))
FORMULA(radians, MUL(x[0], NUMBER(RADIANS_PER_DEGREE)))
FORMULA(exp, exponential(call, x[0]))
FORMULA(log, MUL(OP1(LOG2, x[0]), NUMBER(LN_2)))
FORMULA(log10, MUL(OP1(LOG2, x[0]), NUMBER(LOG10_2)))
FORMULA(ldexp, MUL(x[0], OP1(EXP2, x[1])))
FORMULA(tan, DIV(OP1(SIN, x[0]), OP1(COS, x[0])))
FORMULA(asin, OP2(ATAN2, x[0], other_leg(call, x[0])))
FORMULA(acos, OP2(ATAN2, other_leg(call, x[0]), x[0]))
FORMULA(atan, OP2(ATAN2, x[0], NUMBER(1)))
FORMULA(sinh, MUL(SUB(exponential(call, x[0]), exponential(call, OP1(NEG, x[0]))), NUMBER(0.5f)))
FORMULA(cosh, MUL(ADD(exponential(call, x[0]), exponential(call, OP1(NEG, x[0]))), NUMBER(0.5f)))
FORMULA(tanh, SUB(NUMBER(1), DIV(NUMBER(2), ADD(exponential(call, ADD(x[0], x[0])), NUMBER(1)))))
FORMULA(isnan, OP2(NOT_EQUAL, x[0], x[0]))
FORMULA(isinf, OP2(EQUAL, OP1(ABS, x[0]), NUMBER(INFINITY)))
FORMULA(isfinite, LESS(OP1(ABS, x[0]), NUMBER(INFINITY)))
FORMULA(ddx, derivative(call, XR_OP_DDX, x[0]))
FORMULA(ddy, derivative(call, XR_OP_DDY, x[0]))
FORMULA(fwidth, ADD(OP1(ABS, emit_ddx(call, x)), OP1(ABS, emit_ddy(call, x))))

static xr_value emit_clamp(const xr_intrinsic_call *call, xr_value *x)
{
    xr_value raised = MAXIMUM(x[0], x[1]);
    return MINIMUM(raised, x[2]);
}

static xr_value emit_smoothstep(const xr_intrinsic_call *call, xr_value *x)
{
    xr_value t = OP1(SATURATE, DIV(SUB(x[2], x[0]), SUB(x[1], x[0])));
    return MUL(MUL(t, t), SUB(NUMBER(3), MUL(NUMBER(2), t)));
}

static xr_value whole_power(const xr_intrinsic_call *call, xr_value base, uint32_t exponent)
{
    if (exponent <= 1) {
        return exponent ? base : NUMBER(1);
    }
    xr_value root = whole_power(call, base, exponent / 2), square = MUL(root, root);
    return exponent % 2 ? MUL(square, base) : square;
}

static xr_value emit_pow(const xr_intrinsic_call *call, xr_value *x)
{
    uint32_t bits;
    float exponent = -1;
    if (xr_is_constant(call->builder, x[1], &bits)) {
        memcpy(&exponent, &bits, sizeof exponent);
    }
    bool is_small = exponent >= 0 && exponent <= MAX_MULTIPLIED_POWER && exponent == floorf(exponent);
    return is_small ? whole_power(call, x[0], (uint32_t)exponent) : OP2(POW, x[0], x[1]);
}

static xr_value emit_sincos(const xr_intrinsic_call *call, xr_value *x)
{
    x[1] = OP1(SIN, x[0]);
    x[2] = OP1(COS, x[0]);
    return x[0];
}

static xr_value emit_modf(const xr_intrinsic_call *call, xr_value *x)
{
    x[1] = OP1(TRUNC, x[0]);
    return SUB(x[0], x[1]);
}

static xr_value emit_clip(const xr_intrinsic_call *call, xr_value *x)
{
    xr_lower_require_fragment(call->lowering, call->node->token, "");
    xr_value *discarded = &call->lowering->slots.items[call->lowering->discard_slot];
    *discarded = OP2(OR, *discarded, LESS(x[0], NUMBER(0)));
    return x[0];
}

/* The biased exponent of a float's bits. */
static xr_value exponent_field(const xr_intrinsic_call *call, xr_value bits)
{
    return OP2(AND, OP2(UINT_SHIFT_RIGHT, bits, BITS(FRACTION_BITS)), BITS(0xFF));
}

static xr_value emit_frexp(const xr_intrinsic_call *call, xr_value *x)
{
    xr_value bits = OP1(FLOAT_BITS, x[0]), field = exponent_field(call, bits);
    xr_value is_zero = OP2(INT_EQUAL, field, BITS(0));
    x[1] = SELECT(is_zero, NUMBER(0), SUB(OP1(INT_TO_FLOAT, field), NUMBER(126)));
    return SELECT(is_zero, NUMBER(0), OP2(OR, OP2(AND, bits, BITS(0x807FFFFF)), NUMBER(0.5f)));
}

/* Halves, quarters and so on of a word: the low field of each pair. */
static const uint32_t field_masks[] = {0x55555555, 0x33333333, 0x0F0F0F0F, 0x00FF00FF, 0x0000FFFF};

static xr_value count_bits(const xr_intrinsic_call *call, xr_value bits)
{
    for (uint32_t i = 0; i < XR_COUNT(field_masks); i++) {
        xr_value mask = BITS(field_masks[i]), high = OP2(UINT_SHIFT_RIGHT, bits, BITS(1u << i));
        bits = OP2(INT_ADD, OP2(AND, bits, mask), OP2(AND, high, mask));
    }
    return bits;
}

FORMULA(countbits, count_bits(call, x[0]))

/* NOLINTNEXTLINE(readability-non-const-parameter): others of its type write to x. */
static xr_value emit_reversebits(const xr_intrinsic_call *call, xr_value *x)
{
    xr_value bits = x[0];
    for (uint32_t i = 0; i < XR_COUNT(field_masks); i++) {
        xr_value mask = BITS(field_masks[i]), width = BITS(1u << i);
        bits = OP2(OR, OP2(SHIFT_LEFT, OP2(AND, bits, mask), width),
                   OP2(AND, OP2(UINT_SHIFT_RIGHT, bits, width), mask));
    }
    return bits;
}

static xr_value emit_firstbitlow(const xr_intrinsic_call *call, xr_value *x)
{
    xr_value below = OP2(AND, OP1(NOT, x[0]), SUB(x[0], BITS(1)));
    return OP2(OR, count_bits(call, below), OP2(INT_EQUAL, x[0], BITS(0)));
}

/* Of a negative int, the highest 0. */
static xr_value emit_firstbithigh(const xr_intrinsic_call *call, xr_value *x)
{
    xr_value bits = OP2(XOR, x[0], LESS(x[0], BITS(0)));
    for (uint32_t width = 1; width < 32; width *= 2) {
        bits = OP2(OR, bits, OP2(UINT_SHIFT_RIGHT, bits, BITS(width)));
    }
    return OP2(INT_SUB, count_bits(call, bits), BITS(1));
}

enum { HALF_SHIFT = 13, HALF_SIGN = 0x8000, HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00 };

static xr_value emit_f16tof32(const xr_intrinsic_call *call, xr_value *x)
{
    xr_value magnitude = OP2(AND, x[0], BITS(HALF_SIGN - 1));
    xr_value normal = OP2(INT_ADD, OP2(SHIFT_LEFT, magnitude, BITS(HALF_SHIFT)), BITS(112u << FRACTION_BITS));
    xr_value tiny = OP2(MUL, OP1(UINT_TO_FLOAT, magnitude), NUMBER(0x1p-24f));
    xr_value finite = SELECT(LESS(magnitude, BITS(0x400)), tiny, normal);
    xr_value value = SELECT(LESS(magnitude, BITS(HALF_INFINITY)), finite, OP2(OR, normal, NUMBER(INFINITY)));
    return OP2(OR, value, OP2(SHIFT_LEFT, OP2(AND, x[0], BITS(HALF_SIGN)), BITS(16)));
}

/* Rounds towards zero, as Direct3D does. */
static xr_value emit_f32tof16(const xr_intrinsic_call *call, xr_value *x)
{
    xr_value magnitude = OP2(MIN, OP1(ABS, x[0]), NUMBER(65504));
    xr_value rebased = OP2(INT_SUB, OP1(FLOAT_BITS, magnitude), BITS(112u << FRACTION_BITS));
    xr_value half =
        SELECT(LESS(magnitude, NUMBER(0x1p-14f)), OP1(FLOAT_TO_UINT, MUL(magnitude, NUMBER(0x1p24f))),
               OP2(UINT_SHIFT_RIGHT, rebased, BITS(HALF_SHIFT)));
    half = SELECT(emit_isfinite(call, x), half,
                  SELECT(emit_isnan(call, x), BITS(HALF_NAN), BITS(HALF_INFINITY)));
    return OP2(OR, half, OP2(AND, OP2(UINT_SHIFT_RIGHT, OP1(FLOAT_BITS, x[0]), BITS(16)), BITS(HALF_SIGN)));
}

const xr_intrinsic xr_component_intrinsics[] = {
    {"abs", 'N', "N", .each = emit_abs},
    {"acos", 'F', "F", .each = emit_acos},
    {"asfloat", 'F', "F", .each = emit_same},
    {"asfloat", 'F', "U", .each = emit_same},
    {"asin", 'F', "F", .each = emit_asin},
    {"asint", 'I', "F", .op = XR_OP_FLOAT_BITS},
    {"asint", 'I', "I", .each = emit_same},
    {"asuint", 'U', "F", .op = XR_OP_FLOAT_BITS},
    {"asuint", 'U', "U", .each = emit_same},
    {"atan", 'F', "F", .each = emit_atan},
    {"atan2", 'F', "FF", .op = XR_OP_ATAN2},
    {"ceil", 'F', "F", .op = XR_OP_CEIL},
    {"clamp", 'N', "NNN", .each = emit_clamp},
    {"clip", 'v', "F", .each = emit_clip},
    {"cos", 'F', "F", .op = XR_OP_COS},
    {"cosh", 'F', "F", .each = emit_cosh},
    {"countbits", 'U', "U", .each = emit_countbits},
    {"ddx", 'F', "F", .each = emit_ddx},
    {"ddx_coarse", 'F', "F", .each = emit_ddx},
    {"ddx_fine", 'F', "F", .each = emit_ddx},
    {"ddy", 'F', "F", .each = emit_ddy},
    {"ddy_coarse", 'F', "F", .each = emit_ddy},
    {"ddy_fine", 'F', "F", .each = emit_ddy},
    {"degrees", 'F', "F", .each = emit_degrees},
    {"exp", 'F', "F", .each = emit_exp},
    {"exp2", 'F', "F", .op = XR_OP_EXP2},
    {"f16tof32", 'F', "U", .each = emit_f16tof32},
    {"f32tof16", 'U', "F", .each = emit_f32tof16},
    {"firstbithigh", 'W', "W", .each = emit_firstbithigh},
    {"firstbitlow", 'U', "U", .each = emit_firstbitlow},
    {"floor", 'F', "F", .op = XR_OP_FLOOR},
    {"fma", 'F', "FFF", .each = emit_mad},
    {"fmod", 'F', "FF", .each = emit_fmod},
    {"frac", 'F', "F", .each = emit_frac},
    {"frexp", 'F', "FO", .each = emit_frexp},
    {"fwidth", 'F', "F", .each = emit_fwidth},
    {"isfinite", 'B', "F", .each = emit_isfinite},
    {"isinf", 'B', "F", .each = emit_isinf},
    {"isnan", 'B', "F", .each = emit_isnan},
    {"ldexp", 'F', "FF", .each = emit_ldexp},
    {"lerp", 'F', "FFF", .each = emit_lerp},
    {"log", 'F', "F", .each = emit_log},
    {"log10", 'F', "F", .each = emit_log10},
    {"log2", 'F', "F", .op = XR_OP_LOG2},
    {"mad", 'N', "NNN", .each = emit_mad},
    {"max", 'N', "NN", .each = emit_max},
    {"min", 'N', "NN", .each = emit_min},
    {"modf", 'F', "FO", .each = emit_modf},
    {"pow", 'F', "FF", .each = emit_pow},
    {"radians", 'F', "F", .each = emit_radians},
    {"rcp", 'F', "F", .each = emit_rcp},
    {"reversebits", 'U', "U", .each = emit_reversebits},
    {"round", 'F', "F", .op = XR_OP_ROUND},
    {"rsqrt", 'F', "F", .op = XR_OP_RSQRT},
    {"saturate", 'F', "F", .op = XR_OP_SATURATE},
    {"sign", 'I', "N", .each = emit_sign},
    {"sin", 'F', "F", .op = XR_OP_SIN},
    {"sincos", 'v', "FOO", .each = emit_sincos},
    {"sinh", 'F', "F", .each = emit_sinh},
    {"smoothstep", 'F', "FFF", .each = emit_smoothstep},
    {"sqrt", 'F', "F", .op = XR_OP_SQRT},
    {"step", 'F', "FF", .each = emit_step},
    {"tan", 'F', "F", .each = emit_tan},
    {"tanh", 'F', "F", .each = emit_tanh},
    {"trunc", 'F', "F", .op = XR_OP_TRUNC},
    {0},
};
