/* Runs bytecode on a batch of lanes, with the results that evaluate.c gives one at a time. Each step is a
 * loop over the batch, so choosing it is paid once for all the lanes. Include it after choosing an
 * instruction set. */
#ifndef XR_CORE_WIDE_KERNELS_MACHINE_INC
#define XR_CORE_WIDE_KERNELS_MACHINE_INC

#include "core/program/bytecode.h"
#include "core/simd/scalar.h"
#include "core/wide/kernels/sample.inc"

_Static_assert((int)XR_BATCH_LANES == (int)SAMPLE_LANES, "a batch is sampled at once");

typedef struct machine {
    uint32_t *registers;
    const uint32_t *constants;
    const xr_texture_binding *textures;
    uint32_t lanes; /* Those in use. Steps run a little further, over whatever is there. */
} machine;

/* Stores at `out` what follows, which is a vector for the lanes from `at` on. */
#define COMPUTE_LANES(lanes, out, at, ...)                                      \
    for (size_t block = 0, end = (lanes); block < end; block += BLOCK_LANES) {  \
        f32v results[BLOCK];                                                    \
        EACH_OF (BLOCK, of_block) {                                             \
            __attribute__((unused)) const size_t at = block + of_block * LANES; \
            results[of_block] = (f32v)(__VA_ARGS__);                            \
        }                                                                       \
        store_block((out) + block, results);                                    \
    }

XR_INLINE uint32_t constant_bits(const machine *m, xr_operand operand)
{
    return m->constants[operand - XR_CONSTANT_OPERAND];
}

/* An operand, with `is_constant` fixed where this is inlined. */
typedef struct operand_source {
    f32v constant;
    const uint32_t *words;
    bool is_constant;
} operand_source;

XR_INLINE operand_source source_of(const machine *m, xr_operand operand, bool is_constant)
{
    return is_constant ? (operand_source){(f32v)u_splat(constant_bits(m, operand)), NULL, true}
                       : (operand_source){f_splat(0), m->registers + operand, false};
}

XR_INLINE f32v read_source(operand_source from, size_t at)
{
    return from.is_constant ? from.constant : f_load(from.words + at);
}

typedef enum addend_kind { NO_ADDEND, REGISTER_ADDEND, CONSTANT_ADDEND } addend_kind;

XR_INLINE f32v products_at(const operand_source *factors, size_t terms, size_t at)
{
    f32v sum = read_source(factors[0], at) * read_source(factors[1], at);
    XR_UNROLL
    for (size_t term = 1; term < terms; term++) {
        sum += read_source(factors[2 * term], at) * read_source(factors[2 * term + 1], at);
    }
    return sum;
}

XR_INLINE void sum_products(const machine *m, const xr_batch_step *step, size_t terms, bool constant_factors,
                            addend_kind kind)
{
    operand_source factors[2 * XR_MAX_TERMS];
    XR_UNROLL
    for (size_t term = 0; term < terms; term++) {
        factors[2 * term] = source_of(m, step->in[2 * term], false);
        factors[2 * term + 1] = source_of(m, step->in[2 * term + 1], constant_factors);
    }
    const operand_source addend =
        source_of(m, kind == NO_ADDEND ? 0 : step->in[XR_ADDEND], kind == CONSTANT_ADDEND);
    uint32_t *out = m->registers + step->out[0];
    COMPUTE_LANES(m->lanes, out, at,
                  kind == NO_ADDEND ? products_at(factors, terms, at)
                                    : products_at(factors, terms, at) + read_source(addend, at))
}

XR_INLINE void sum_products_by_addend(const machine *m, const xr_batch_step *step, size_t terms,
                                      bool constant_factors)
{
    if (step->in[XR_ADDEND] == XR_NO_OPERAND) {
        sum_products(m, step, terms, constant_factors, NO_ADDEND);
    } else if (xr_is_register(step->in[XR_ADDEND])) {
        sum_products(m, step, terms, constant_factors, REGISTER_ADDEND);
    } else {
        sum_products(m, step, terms, constant_factors, CONSTANT_ADDEND);
    }
}

XR_INLINE void sum_products_by_terms(const machine *m, const xr_batch_step *step, bool constant_factors)
{
    switch (step->detail) {
    case 1: sum_products_by_addend(m, step, 1, constant_factors); break;
    case 2: sum_products_by_addend(m, step, 2, constant_factors); break;
    case 3: sum_products_by_addend(m, step, 3, constant_factors); break;
    default: sum_products_by_addend(m, step, 4, constant_factors); break;
    }
}

XR_INLINE i32v float_to_int(f32v a)
{
    const i32v within = f_to_int(f_clamp(a, f_splat(-0x1p31F), f_splat(0x1p31F - 128)));
    return i_select(f_less(a, f_splat(0x1p31F)), within, mask_lanes(f_is_number(a)) & INT32_MAX);
}

XR_INLINE u32v float_to_uint(f32v a)
{
    const f32v within = f_clamp(a, f_splat(0), f_splat(0x1p32F - 256));
    const vmask low = f_less(within, f_splat(0x1p31F));
    const u32v bits = (u32v)f_to_int(f_select(low, within, within - 0x1p31F));
    return u_select(low, bits, bits | 0x80000000U) | (u32v)mask_lanes(f_less(f_splat(0x1p32F - 256), a));
}

/* X(name, result), of the operands a and b. The first list is what xr_takes_constants names. */
#define CONSTANT_OR_NOT_OPS(X)                       \
    X(ADD, a + b)                                    \
    X(SUB, a - b)                                    \
    X(DIV, a / b)                                    \
    X(MIN, f_select(f_is_number(b), f_min(a, b), a)) \
    X(MAX, f_select(f_is_number(b), f_max(a, b), a)) \
    X(LESS, mask_lanes(f_less(a, b)))                \
    X(LESS_EQUAL, mask_lanes(f_less_equal(a, b)))

#define BINARY_OPS(X)                                                          \
    X(ATAN2, f_atan2(a, b))                                                    \
    X(EQUAL, mask_lanes(f_equal(a, b)))                                        \
    X(NOT_EQUAL, ~mask_lanes(f_equal(a, b)))                                   \
    X(INT_ADD, (u32v)a + (u32v)b)                                              \
    X(INT_SUB, (u32v)a - (u32v)b)                                              \
    X(INT_MUL, (u32v)a *(u32v)b)                                               \
    X(INT_LESS, mask_lanes(i_less((i32v)a, (i32v)b)))                          \
    X(UINT_LESS, mask_lanes(i_less((i32v)a ^ INT32_MIN, (i32v)b ^ INT32_MIN))) \
    X(INT_EQUAL, mask_lanes(i_equal((i32v)a, (i32v)b)))                        \
    X(SHIFT_LEFT, (u32v)a << ((u32v)b & 31))                                   \
    X(INT_SHIFT_RIGHT, (i32v)a >> ((i32v)b & 31))                              \
    X(UINT_SHIFT_RIGHT, (u32v)a >> ((u32v)b & 31))                             \
    X(AND, (u32v)a &(u32v)b)                                                   \
    X(OR, (u32v)a | (u32v)b)                                                   \
    X(XOR, (u32v)a ^ (u32v)b)

#define UNARY_OPS(X)                                                                              \
    X(COPY, a)                                                                                    \
    X(NEG, -a)                                                                                    \
    X(ABS, f_abs(a))                                                                              \
    X(SATURATE, f_saturate(a))                                                                    \
    X(SQRT, f_sqrt(a))                                                                            \
    X(RSQRT, 1.0F / f_sqrt(a))                                                                    \
    X(FLOOR, f_floor(a))                                                                          \
    X(CEIL, -f_floor(-a))                                                                         \
    X(TRUNC, f_flip_sign(f_floor(f_abs(a)), (u32v)a))                                             \
    X(ROUND, f_round(a))                                                                          \
    X(NOT, ~(u32v)a)                                                                              \
    X(FLOAT_TO_INT, float_to_int(a))                                                              \
    X(FLOAT_TO_UINT, float_to_uint(a))                                                            \
    X(INT_TO_FLOAT, i_to_float((i32v)a))                                                          \
    X(UINT_TO_FLOAT, i_to_float((i32v)((u32v)a >> 16)) * 65536.0F + i_to_float((i32v)a & 0xFFFF)) \
    X(FLOAT_BITS, u_select(f_is_number(a), (u32v)a, u_splat(XR_QUIET_NAN)))                       \
    X(DDX, QUAD_SHUFFLE(a, a, 1, 1, 3, 3) - QUAD_SHUFFLE(a, a, 0, 0, 2, 2))                       \
    X(DDY, QUAD_SHUFFLE(a, a, 0, 1, 0, 1) - QUAD_SHUFFLE(a, a, 2, 3, 2, 3))

#define DEFINE_UNARY(name, result)                                          \
    XR_INLINE f32v result_of_##name(f32v a)                                 \
    {                                                                       \
        return (f32v)(result);                                              \
    }                                                                       \
    static void run_##name(const machine *m, const xr_batch_step *step)     \
    {                                                                       \
        const uint32_t *in = m->registers + step->in[0];                    \
        uint32_t *out = m->registers + step->out[0];                        \
        COMPUTE_LANES(m->lanes, out, at, result_of_##name(f_load(in + at))) \
    }

#define DEFINE_FORMS(name, result)                                                                          \
    XR_INLINE f32v result_of_##name(f32v a, f32v b)                                                         \
    {                                                                                                       \
        return (f32v)(result);                                                                              \
    }                                                                                                       \
    XR_INLINE void run_form_of_##name(const machine *m, const xr_batch_step *step, bool constant_a,         \
                                      bool constant_b)                                                      \
    {                                                                                                       \
        const operand_source first = source_of(m, step->in[0], constant_a);                                 \
        const operand_source second = source_of(m, step->in[1], constant_b);                                \
        uint32_t *out = m->registers + step->out[0];                                                        \
        COMPUTE_LANES(m->lanes, out, at, result_of_##name(read_source(first, at), read_source(second, at))) \
    }

#define DEFINE_BINARY(name, result)                                     \
    DEFINE_FORMS(name, result)                                          \
    static void run_##name(const machine *m, const xr_batch_step *step) \
    {                                                                   \
        run_form_of_##name(m, step, false, false);                      \
    }

#define DEFINE_CONSTANT_OR_NOT(name, result)                            \
    DEFINE_FORMS(name, result)                                          \
    static void run_##name(const machine *m, const xr_batch_step *step) \
    {                                                                   \
        if (!xr_is_register(step->in[1])) {                             \
            run_form_of_##name(m, step, false, true);                   \
        } else if (xr_is_register(step->in[0])) {                       \
            run_form_of_##name(m, step, false, false);                  \
        } else {                                                        \
            run_form_of_##name(m, step, true, false);                   \
        }                                                               \
    }

UNARY_OPS(DEFINE_UNARY)
BINARY_OPS(DEFINE_BINARY)
CONSTANT_OR_NOT_OPS(DEFINE_CONSTANT_OR_NOT)

XR_INLINE void apply_to_blocks(const machine *m, const uint32_t *in, uint32_t *out, xr_op function)
{
    for (size_t at = 0, end = m->lanes; at < end; at += BLOCK_LANES) {
        f32v values[BLOCK];
        load_block(in + at, values);
        switch (function) {
        case XR_OP_EXP2: powers_of_two(values, BLOCK); break;
        case XR_OP_LOG2: logarithms(values, BLOCK); break;
        default: sines_of_reduced(values, BLOCK); break;
        }
        store_block(out + at, values);
    }
}

/* Short loops, one after the other, overlap their turns better than a long one. */
static void run_sine(const machine *m, const xr_batch_step *step)
{
    const uint32_t *in = m->registers + step->in[0];
    uint32_t *out = m->registers + step->out[0];
    if (step->op == XR_OP_COS) {
        COMPUTE_LANES(m->lanes, out, at, reduced_angle(f_load(in + at), true))
    } else {
        COMPUTE_LANES(m->lanes, out, at, reduced_angle(f_load(in + at), false))
    }
    apply_to_blocks(m, out, out, XR_OP_SIN);
}

static void run_exp2(const machine *m, const xr_batch_step *step)
{
    apply_to_blocks(m, m->registers + step->in[0], m->registers + step->out[0], XR_OP_EXP2);
}

static void run_log2(const machine *m, const xr_batch_step *step)
{
    apply_to_blocks(m, m->registers + step->in[0], m->registers + step->out[0], XR_OP_LOG2);
}

static void run_pow(const machine *m, const xr_batch_step *step)
{
    const uint32_t *x = m->registers + step->in[0], *y = m->registers + step->in[1];
    _Alignas(u32v) uint32_t exponents[XR_BATCH_LANES];
    apply_to_blocks(m, x, exponents, XR_OP_LOG2);
    COMPUTE_LANES(m->lanes, exponents, at,
                  power_exponent(f_load(x + at), f_load(y + at), f_load(exponents + at)))
    apply_to_blocks(m, exponents, m->registers + step->out[0], XR_OP_EXP2);
}

static void run_products(const machine *m, const xr_batch_step *step)
{
    if (xr_is_register(step->in[1])) {
        sum_products_by_terms(m, step, false);
    } else {
        sum_products_by_terms(m, step, true);
    }
}

static void run_normalize(const machine *m, const xr_batch_step *step)
{
    const xr_batch_step own = *step;
    for (uint32_t *words = m->registers, *end = words + m->lanes; words < end; words += LANES) {
        const f32v parts[] = {f_load(words + own.in[0]), f_load(words + own.in[1]),
                              f_load(words + own.in[2])};
        const f32v scale = 1.0F / f_sqrt(parts[0] * parts[0] + parts[1] * parts[1] + parts[2] * parts[2]);
        f_store(words + own.out[3], scale);
        EACH_OF (3, k) {
            f_store(words + own.out[k], parts[k] * scale);
        }
    }
}

static void run_broadcast(const machine *m, const xr_batch_step *step)
{
    const u32v constant = u_splat(constant_bits(m, step->in[0]));
    uint32_t *out = m->registers + step->out[0];
    COMPUTE_LANES(m->lanes, out, at, constant)
}

static void run_select(const machine *m, const xr_batch_step *step)
{
    const uint32_t *masks = m->registers + step->in[0];
    const uint32_t *if_true = m->registers + step->in[1];
    const uint32_t *if_false = m->registers + step->in[2];
    uint32_t *out = m->registers + step->out[0];
    COMPUTE_LANES(m->lanes, out, at,
                  (u_load(masks + at) & u_load(if_true + at)) | (~u_load(masks + at) & u_load(if_false + at)))
}

/* No instruction set divides integers in vectors. */
static void run_division(const machine *m, const xr_batch_step *step)
{
    uint32_t *words = m->registers;
    for (size_t at = 0; at < m->lanes; at++) {
        words[step->out[0] + at] =
            xr_evaluate((xr_op)step->op, words[step->in[0] + at], words[step->in[1] + at], 0);
    }
}

XR_INLINE vmask lanes_before(size_t end, size_t at)
{
    return i_less(LANE_NUMBERS + (int32_t)at, i_splat((int32_t)end));
}

static void run_lane_in_use(const machine *m, const xr_batch_step *step)
{
    for (size_t at = 0; at < m->lanes; at += LANES) {
        i_store(m->registers + step->out[0] + at, mask_lanes(lanes_before(m->lanes, at)));
    }
}

static void run_texture_lod(const machine *m, const xr_batch_step *step)
{
    const xrast_texture *texture = m->textures[xr_access_unpack(step->detail).slot].texture;
    for (size_t at = 0; at < m->lanes; at += LANES) {
        const uint32_t *words = m->registers + at;
        f_store(m->registers + step->out[0] + at,
                lod_of(texture, f_load(words + step->in[0]), f_load(words + step->in[1]),
                       f_load(words + step->in[2]), f_load(words + step->in[3])));
    }
}

XR_INLINE lane_numbers numbers_of(const machine *m, xr_operand operand)
{
    return xr_is_register(operand) ? (lane_numbers){m->registers + operand, 0}
                                   : (lane_numbers){NULL, xr_float_of(constant_bits(m, operand))};
}

static void run_sample(const machine *m, const xr_batch_step *step)
{
    sample_request request = {
        .binding = xr_access_binding(step->detail, m->textures),
        .automatic = xr_access_unpack(step->detail).automatic,
        .lanes = m->lanes,
        .u = m->registers + step->in[0],
        .v = m->registers + step->in[1],
        .level = numbers_of(m, step->in[2]),
        .layer = numbers_of(m, step->in[3]),
    };
    for (size_t channel = 0; channel < 4; channel++) {
        request.channels[channel] =
            xr_is_register(step->out[channel]) ? m->registers + step->out[channel] : NULL;
    }
    sample_batch(&request);
}

static bool any_lane_is_set(const machine *m, xr_operand masks)
{
    i32v any = i_splat(0);
    for (size_t at = 0; at < m->lanes; at += LANES) {
        any |= i_load(m->registers + masks + at);
    }
    return sign_bits(any) != 0;
}

static void (*const step_runners[])(const machine *m, const xr_batch_step *step) = {
#define LIST_RUNNER(name, result) [XR_OP_##name] = run_##name,
    UNARY_OPS(LIST_RUNNER) BINARY_OPS(LIST_RUNNER)
        CONSTANT_OR_NOT_OPS(LIST_RUNNER)[XR_OP_PRODUCTS] = run_products,
    [XR_OP_SIN] = run_sine,
    [XR_OP_COS] = run_sine,
    [XR_OP_EXP2] = run_exp2,
    [XR_OP_LOG2] = run_log2,
    [XR_OP_POW] = run_pow,
    [XR_OP_NORMALIZE] = run_normalize,
    [XR_OP_BROADCAST] = run_broadcast,
    [XR_OP_SELECT] = run_select,
    [XR_OP_INT_DIV] = run_division,
    [XR_OP_INT_MOD] = run_division,
    [XR_OP_UINT_DIV] = run_division,
    [XR_OP_UINT_MOD] = run_division,
    [XR_OP_LANE_IN_USE] = run_lane_in_use,
    [XR_OP_TEXTURE_LOD] = run_texture_lod,
    [XR_OP_SAMPLE] = run_sample,
};

static void run_code(const machine *m, const xr_stage_code *code)
{
    for (size_t next = 0; next < code->steps.count;) {
        const xr_batch_step *step = &code->steps.items[next++];
        if (step->op == XR_OP_CALL) {
            xr_call_shader(&(xr_call){code->caller, step->detail, m->constants, m->textures,
                                      m->registers + code->call_words, XR_BATCH_LANES, m->lanes});
        } else if (step->op != XR_OP_LOOP && step->op != XR_OP_END_LOOP) {
            step_runners[step->op](m, step);
        } else if (step->op == XR_OP_END_LOOP || !any_lane_is_set(m, step->in[0])) {
            next = step->detail;
        }
    }
}

#endif
