/* The steps of bytecode that work on the accumulator, with the results that evaluate.c gives one lane at a
 * time. The accumulator is a slice of the batch, held in the CPU's vector registers. */

/* Eight vectors leave half of AVX2's registers for the other operands. */
enum { SLICE_VECTORS = 8, SLICE_LANES = SLICE_VECTORS * LANES };

_Static_assert(XR_BATCH_LANES % SLICE_LANES == 0, "a batch is whole slices");

/* As XR_OP_FLOAT_TO_INT: it saturates, and a NaN gives 0. 2^31 - 128 is the largest float that fits. */
XR_INLINE i32v float_to_int(f32v a)
{
    const i32v within = f_to_int(f_clamp(a, f_splat(-0x1p31F), f_splat(0x1p31F - 128)));
    return i_select(f_less(a, f_splat(0x1p31F)), within, mask_lanes(f_is_number(a)) & INT32_MAX);
}

/* Vectors convert only to signed integers, so 2^31 is taken off the larger numbers and put back as a bit. */
XR_INLINE u32v float_to_uint(f32v a)
{
    const f32v within = f_clamp(a, f_splat(0), f_splat(0x1p32F - 256));
    const vmask low = f_less(within, f_splat(0x1p31F));
    const u32v bits = (u32v)f_to_int(f_select(low, within, within - 0x1p31F));
    return u_select(low, bits, bits | 0x80000000U) | (u32v)mask_lanes(f_less(f_splat(0x1p32F - 256), a));
}

/* X(name, result), of the operands a, b and c. */
#define UNARY_OPS(X)                                                                              \
    X(COPY, a)                                                                                    \
    X(SQUARE, a *a)                                                                               \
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

#define COMMUTATIVE_OPS(X)                              \
    X(ADD, a + b)                                       \
    X(MUL, (a * b))                                     \
    X(EQUAL, mask_lanes(f_equal(a, b)))                 \
    X(NOT_EQUAL, ~mask_lanes(f_equal(a, b)))            \
    X(INT_ADD, (u32v)a + (u32v)b)                       \
    X(INT_MUL, ((u32v)a) * ((u32v)b))                   \
    X(INT_EQUAL, mask_lanes(i_equal((i32v)a, (i32v)b))) \
    X(AND, ((u32v)a) & ((u32v)b))                       \
    X(OR, (u32v)a | (u32v)b)                            \
    X(XOR, (u32v)a ^ (u32v)b)

#define OTHER_BINARY_OPS(X)                                                    \
    X(SUB, a - b)                                                              \
    X(DIV, a / b)                                                              \
    X(ADD_SQUARE, a + b * b)                                                   \
    X(MIN, f_select(f_is_number(b), f_min(a, b), a))                           \
    X(MAX, f_select(f_is_number(b), f_max(a, b), a))                           \
    X(LESS, mask_lanes(f_less(a, b)))                                          \
    X(LESS_EQUAL, mask_lanes(f_less_equal(a, b)))                              \
    X(INT_SUB, (u32v)a - (u32v)b)                                              \
    X(INT_LESS, mask_lanes(i_less((i32v)a, (i32v)b)))                          \
    X(UINT_LESS, mask_lanes(i_less((i32v)a ^ INT32_MIN, (i32v)b ^ INT32_MIN))) \
    X(SHIFT_LEFT, (u32v)a << ((u32v)b & 31))                                   \
    X(INT_SHIFT_RIGHT, (i32v)a >> ((i32v)b & 31))                              \
    X(UINT_SHIFT_RIGHT, (u32v)a >> ((u32v)b & 31))

/* The registers, from a slice's first lane on, and the draw's constants. */
typedef struct slice {
    uint32_t *registers;
    const uint32_t *constants;
    size_t vectors; /* Its length, which is fixed where run_chain is inlined. */
} slice;

/* Left to themselves, compilers add the two parts of the address again in every instruction. */
XR_INLINE uint32_t *register_at(slice lanes, xr_operand operand)
{
    uint32_t *words = lanes.registers + operand;
    __asm__("" : "+r"(words));
    return words;
}

/* An operand beside the accumulator, with `is_constant` fixed where this is inlined. */
typedef struct operand_source {
    const uint32_t *words;
    uint32_t constant;
    bool is_constant;
} operand_source;

XR_INLINE operand_source source_of(slice lanes, xr_operand operand, bool is_constant, bool is_used)
{
    if (is_used && !is_constant) {
        return (operand_source){register_at(lanes, operand), 0, false};
    }
    return (operand_source){NULL, is_used ? lanes.constants[operand - XR_CONSTANT_OPERAND] : 0, true};
}

XR_INLINE f32v read_source(operand_source from, size_t vector)
{
    return from.is_constant ? (f32v)u_splat(from.constant) : f_load(from.words + vector * LANES);
}

XR_INLINE void load_accumulator(f32v accumulator[SLICE_VECTORS], slice lanes, operand_source from)
{
    EACH_OF (lanes.vectors, k) {
        accumulator[k] = read_source(from, k);
    }
}

XR_INLINE void store_accumulator(const f32v accumulator[SLICE_VECTORS], slice lanes, xr_operand place)
{
    uint32_t *to = register_at(lanes, place);
    EACH_OF (lanes.vectors, k) {
        f_store(to + k * LANES, accumulator[k]);
    }
}

/* Defines apply_NAME, for which `accumulated` says whether a, b or c is the accumulator. */
#define DEFINE_OPERATION(name, result)                                                              \
    XR_INLINE void apply_##name(f32v accumulator[SLICE_VECTORS], slice lanes, size_t accumulated,   \
                                operand_source first, operand_source second)                        \
    {                                                                                               \
        EACH_OF (lanes.vectors, k) {                                                                \
            const f32v own = accumulator[k], x = read_source(first, k), y = read_source(second, k); \
            const f32v a = accumulated == 0 ? own : x;                                              \
            const f32v b = accumulated == 0 ? x : accumulated == 1 ? own : y;                       \
            const f32v c = accumulated == 2 ? own : y;                                              \
            (void)b, (void)c;                                                                       \
            accumulator[k] = (f32v)(result);                                                        \
        }                                                                                           \
    }

UNARY_OPS(DEFINE_OPERATION)
COMMUTATIVE_OPS(DEFINE_OPERATION)
OTHER_BINARY_OPS(DEFINE_OPERATION)
DEFINE_OPERATION(ADD_PRODUCT, a + b * c)
DEFINE_OPERATION(SELECT, select_by_lanes((i32v)a, (i32v)b, (i32v)c))

/* Runs a step and its followers, and returns the last of them. */
XR_INLINE const xr_batch_step *sum_products(f32v accumulator[SLICE_VECTORS], slice lanes,
                                            const xr_batch_step *step, xr_bytecode_op op, size_t followers)
{
    const bool squares = op == XR_OP_SUM_OF_SQUARES, constants = op == XR_OP_DOT_CONSTANTS;
    const operand_source factor = source_of(lanes, step->in[0], constants, !squares);
    EACH_OF (lanes.vectors, k) {
        accumulator[k] *= squares ? accumulator[k] : read_source(factor, k);
    }
    EACH_OF (followers, term) {
        step++;
        const operand_source x = source_of(lanes, step->in[0], false, true);
        const operand_source y = squares ? x : source_of(lanes, step->in[1], constants, true);
        EACH_OF (lanes.vectors, k) {
            accumulator[k] += read_source(x, k) * read_source(y, k);
        }
    }
    return step;
}

/* A case of run_chain's switch. `first` and `second` say whether those operands are constants. */
#define FORM(name, operands, accumulated, first, second)                                                    \
    case XR_OPCODE(XR_OP_##name, accumulated, first, second):                                               \
        apply_##name(accumulator, lanes, accumulated, source_of(lanes, step->in[0], first, (operands) > 1), \
                     source_of(lanes, step->in[1], second, (operands) > 2));                                \
        break;

#define SUM(name, followers)                                                    \
    case XR_JOINED_OPCODE(XR_OP_##name, followers):                             \
        step = sum_products(accumulator, lanes, step, XR_OP_##name, followers); \
        break;

/* Every form that registers.c makes. */
#define UNARY_FORMS(name, result) FORM(name, 1, 0, 0, 0)
#define COMMUTATIVE_FORMS(name) FORM(name, 2, 0, 0, 0) FORM(name, 2, 0, 1, 0)
#define BINARY_FORMS(name, result) COMMUTATIVE_FORMS(name) FORM(name, 2, 1, 0, 0) FORM(name, 2, 1, 1, 0)
#define TERNARY_FORMS(name, accumulated, first_is_constant) \
    FORM(name, 3, accumulated, first_is_constant, 0) FORM(name, 3, accumulated, first_is_constant, 1)

/* clang-format off */
#define ALL_FORMS                        \
    UNARY_OPS(UNARY_FORMS)               \
    XR_COMMUTATIVE_OPS(COMMUTATIVE_FORMS) \
    OTHER_BINARY_OPS(BINARY_FORMS)       \
    TERNARY_FORMS(ADD_PRODUCT, 0, 0) TERNARY_FORMS(ADD_PRODUCT, 1, 0) TERNARY_FORMS(ADD_PRODUCT, 1, 1) \
    TERNARY_FORMS(SELECT, 0, 0) TERNARY_FORMS(SELECT, 0, 1) TERNARY_FORMS(SELECT, 1, 0) TERNARY_FORMS(SELECT, 2, 0)

#define ALL_SUMS                                                       \
    SUM(DOT, 1) SUM(DOT, 2) SUM(DOT, 3)                                  \
    SUM(DOT_CONSTANTS, 1) SUM(DOT_CONSTANTS, 2) SUM(DOT_CONSTANTS, 3)    \
    SUM(SUM_OF_SQUARES, 1) SUM(SUM_OF_SQUARES, 2) SUM(SUM_OF_SQUARES, 3)
/* clang-format on */

/* Runs steps up to the first that does not use the accumulator, and returns that. The inner loop lasts while
 * results stay in the accumulator. Only after one is stored can a step need a load, so only the outer loop
 * tests for that. */
XR_INLINE const xr_batch_step *run_chain(slice lanes, const xr_batch_step *step)
{
    f32v accumulator[SLICE_VECTORS] = {0};
    for (;; step++) {
        if (step->load != XR_NO_OPERAND) {
            load_accumulator(accumulator, lanes, source_of(lanes, step->load, false, true));
        }
        for (;; step++) {
            switch (step->opcode) {
                ALL_FORMS
                ALL_SUMS
            case XR_OPCODE(XR_OP_BROADCAST, 0, 0, 0):
                load_accumulator(accumulator, lanes, source_of(lanes, step->in[0], true, true));
                break;
            default: return step;
            }
            if (step->out[0] != XR_NO_OPERAND) {
                break;
            }
        }
        store_accumulator(accumulator, lanes, step->out[0]);
    }
}

/* Runs a chain on `lane_count` lanes, and a few more. A small draw often needs only half a slice. */
static const xr_batch_step *run_chain_in_slices(uint32_t *registers, const uint32_t *constants,
                                                size_t lane_count, const xr_batch_step *first)
{
    const xr_batch_step *next = first;
    size_t at = 0;
    for (; at + SLICE_LANES / 2 < lane_count; at += SLICE_LANES) {
        next = run_chain((slice){registers + at, constants, SLICE_VECTORS}, first);
    }
    return at < lane_count ? run_chain((slice){registers + at, constants, SLICE_VECTORS / 2}, first) : next;
}
