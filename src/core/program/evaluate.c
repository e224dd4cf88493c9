/* What an instruction means, for both back ends: the arithmetic of each operation in plain C, which texture
 * it reads, and the error for a loop that does not end. docs/arithmetic.md gives the same rules in words. */
#include <math.h>

#include "core/program/stage.h"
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
    /* The C library's results differ between systems, so these take one lane of our own functions. */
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

_Static_assert(sizeof(xr_texture_access) == sizeof(uint32_t), "an access fits an instruction's detail");

uint32_t xr_operand_count(xr_op op)
{
#define OPERANDS(name, operands) operands,
    static const uint8_t counts[] = {XR_PURE_OPS(OPERANDS) XR_OTHER_OPS(OPERANDS)};
#undef OPERANDS
    return counts[op];
}

uint32_t xr_access_pack(xr_texture_access access)
{
    uint32_t detail;
    memcpy(&detail, &access, sizeof detail);
    return detail;
}

xr_texture_access xr_access_unpack(uint32_t detail)
{
    xr_texture_access access;
    memcpy(&access, &detail, sizeof access);
    return access;
}

xr_texture_binding xr_access_binding(uint32_t detail, const xr_texture_binding *textures)
{
    const xr_texture_access access = xr_access_unpack(detail);
    xr_texture_binding binding = textures[access.slot];
    if (access.sampler) {
        binding.sampler.filter = (xrast_filter)((access.sampler - 1) / XR_WRAP_COUNT);
        binding.sampler.wrap = (xrast_wrap)((access.sampler - 1) % XR_WRAP_COUNT);
    }
    /* Whatever the sampler says, 32-bit floats are not filtered, and a face of a cube does not wrap. */
    if (binding.texture->desc.format == XRAST_TEXEL_FLOAT) {
        binding.sampler.filter = XRAST_FILTER_POINT;
    }
    if (binding.is_cube) {
        binding.sampler.wrap = XRAST_WRAP_CLAMP;
    }
    return binding;
}

float xr_measure_texture(uint32_t detail, const xr_texture_binding *textures)
{
    const xr_texture_binding binding = xr_access_binding(detail, textures);
    switch ((xr_texture_measure)xr_access_unpack(detail).measure) {
    case XR_TEXTURE_WIDTH: return (float)binding.texture->desc.width;
    case XR_TEXTURE_HEIGHT: return (float)binding.texture->desc.height;
    case XR_TEXTURE_LAYERS: return (float)binding.texture->desc.layers;
    case XR_TEXTURE_LEVELS: return (float)binding.texture->level_count;
    case XR_TEXTURE_FILTER: return (float)binding.sampler.filter;
    case XR_TEXTURE_WRAP: break;
    }
    return (float)xr_wrap_u(binding.sampler.wrap);
}

void xr_report_overrun(const xrast_program *program, uint32_t overrun, xrast_diagnostics *diagnostics)
{
    xr_report(diagnostics, XRAST_SEVERITY_ERROR, program->loops.items[overrun - 1], "loop-limit",
              "this loop did not end: the limit is %d turns of all loops together for one vertex or pixel, "
              "and a turn of a long loop counts as several",
              XR_MAX_LOOP_TURNS);
}
