/* The arithmetic of a program, in plain C. docs/arithmetic.md gives the same rules in words. */
#include "core/program/evaluate.h"

#include <math.h>

#include "core/simd/functions.h"
#include "core/simd/scalar.h"

static uint32_t mask_of(bool condition)
{
    return condition ? UINT32_MAX : 0;
}

static float arithmetic(xr_op op, float a, float b)
{
    switch (op) {
    case XR_OP_ADD: return a + b;
    case XR_OP_SUB: return a - b;
    case XR_OP_MUL: return a * b;
    case XR_OP_DIV: return a / b;
    case XR_OP_MIN: return a < b || isnan(b) ? a : b;
    case XR_OP_MAX: return a > b || isnan(b) ? a : b;
    case XR_OP_NEG: return -a;
    case XR_OP_ABS: return fabsf(a);
    case XR_OP_SATURATE: return xr_clamp(a, 0, 1);
    case XR_OP_SQRT: return sqrtf(a);
    case XR_OP_RSQRT: return 1 / sqrtf(a);
    case XR_OP_FLOOR: return floorf(a);
    case XR_OP_CEIL: return ceilf(a);
    case XR_OP_TRUNC: return truncf(a);
    case XR_OP_ROUND: return rintf(a);
    case XR_OP_SIN: return f_sin(f_splat(a))[0];
    case XR_OP_COS: return f_cos(f_splat(a))[0];
    case XR_OP_EXP2: return f_exp2(f_splat(a))[0];
    case XR_OP_LOG2: return f_log2(f_splat(a))[0];
    case XR_OP_POW: return f_pow(f_splat(a), f_splat(b))[0];
    default: return f_atan2(f_splat(a), f_splat(b))[0];
    }
}

static int64_t truncate_within(float number, int64_t low, int64_t high)
{
    if (isnan(number)) {
        return 0;
    }
    return number <= (float)low ? low : number >= (float)high ? high : (int64_t)number;
}

uint32_t xr_evaluate(xr_op op, uint32_t a, uint32_t b, uint32_t c)
{
    const float x = xr_float_of(a);
    const float y = xr_float_of(b);
    /* In 64 bits, the least integer divided by -1 does not overflow. */
    const int64_t i = (int32_t)a;
    const int64_t j = (int32_t)b;
    switch (op) {
    case XR_OP_LESS: return mask_of(x < y);
    case XR_OP_LESS_EQUAL: return mask_of(x <= y);
    case XR_OP_EQUAL: return mask_of(x == y);
    case XR_OP_NOT_EQUAL: return mask_of(x != y);
    case XR_OP_INT_ADD: return a + b;
    case XR_OP_INT_SUB: return a - b;
    case XR_OP_INT_MUL: return a * b;
    case XR_OP_INT_DIV: return j ? (uint32_t)(i / j) : UINT32_MAX;
    case XR_OP_INT_MOD: return j ? (uint32_t)(i % j) : UINT32_MAX;
    case XR_OP_UINT_DIV: return b ? a / b : UINT32_MAX;
    case XR_OP_UINT_MOD: return b ? a % b : UINT32_MAX;
    case XR_OP_INT_LESS: return mask_of(i < j);
    case XR_OP_UINT_LESS: return mask_of(a < b);
    case XR_OP_INT_EQUAL: return mask_of(a == b);
    case XR_OP_SHIFT_LEFT: return a << (b & 31);
    case XR_OP_INT_SHIFT_RIGHT: return (uint32_t)(i >> (b & 31));
    case XR_OP_UINT_SHIFT_RIGHT: return a >> (b & 31);
    case XR_OP_AND: return a & b;
    case XR_OP_OR: return a | b;
    case XR_OP_XOR: return a ^ b;
    case XR_OP_NOT: return ~a;
    case XR_OP_SELECT: return (a & b) | (~a & c);
    case XR_OP_FLOAT_TO_INT: return (uint32_t)truncate_within(x, INT32_MIN, INT32_MAX);
    case XR_OP_FLOAT_TO_UINT: return (uint32_t)truncate_within(x, 0, UINT32_MAX);
    case XR_OP_INT_TO_FLOAT: return xr_bits_of((float)(int32_t)a);
    case XR_OP_UINT_TO_FLOAT: return xr_bits_of((float)a);
    case XR_OP_FLOAT_BITS: return isnan(x) ? XR_QUIET_NAN : a;
    default: return xr_bits_of(arithmetic(op, x, y));
    }
}
