/* Every exact operation of a program on every pair of edge values, against a model written from
 * docs/arithmetic.md. The model works in doubles, which round to the same floats. */
#include <math.h>

#include "core/program/stage.h"
#include "core/simd/scalar.h"
#include "support/lanes.h"
#include "support/random.h"

const char suite_name[] = "every operation";

enum { PAIRS = EDGE_COUNT * EDGE_COUNT, NEITHER = 2 };

#define NAME(op, operands) #op,
static const char *const op_names[] = {XR_PURE_OPS(NAME)};

static uint32_t number(double value)
{
    return isnan(value) ? 0x7FC00000 : xr_bits_of((float)value);
}

static uint32_t truth(bool value)
{
    return 0U - value;
}

static int64_t as_signed(uint32_t bits)
{
    return (int64_t)bits - (bits >> 31 ? INT64_C(1) << 32 : 0);
}

static uint32_t whole(double value, double least, double most)
{
    return isnan(value) ? 0 : (uint32_t)(int64_t)fmin(fmax(trunc(value), least), most);
}

static uint32_t modelled(xr_op op, uint32_t a, uint32_t b)
{
    const double x = xr_float_of(a);
    const double y = xr_float_of(b);
    const int64_t i = as_signed(a);
    const int64_t j = as_signed(b);
    const double power = ldexp(1, (int)(b % 32));
    switch (op) {
    case XR_OP_ADD: return number(x + y);
    case XR_OP_SUB: return number(x - y);
    case XR_OP_MUL: return number(x * y);
    case XR_OP_DIV: return number(x / y);
    case XR_OP_MIN: return number(x == y || isnan(x) ? y : isnan(y) ? x : fmin(x, y));
    case XR_OP_MAX: return number(x == y || isnan(x) ? y : isnan(y) ? x : fmax(x, y));
    case XR_OP_NEG: return number(x * -1);
    case XR_OP_ABS: return number(copysign(x, 1));
    case XR_OP_SATURATE: return number(x >= 1 ? 1 : x > 0 ? x : 0);
    case XR_OP_SQRT: return number(sqrt(x));
    case XR_OP_RSQRT: return number(1.0 / (float)sqrt(x));
    case XR_OP_FLOOR: return number(floor(x));
    case XR_OP_CEIL: return number(-floor(-x));
    case XR_OP_TRUNC: return number(copysign(floor(fabs(x)), x));
    case XR_OP_ROUND: return number(isinf(x) ? x : copysign(x - remainder(x, 1), x));
    case XR_OP_LESS: return truth(isless(x, y));
    case XR_OP_LESS_EQUAL: return truth(islessequal(x, y));
    case XR_OP_EQUAL: return truth(islessequal(x, y) && islessequal(y, x));
    case XR_OP_NOT_EQUAL: return truth(isunordered(x, y) || islessgreater(x, y));
    case XR_OP_INT_ADD: return (uint32_t)(i + j);
    case XR_OP_INT_SUB: return (uint32_t)(i - j);
    case XR_OP_INT_MUL: return (uint32_t)(i * j);
    case XR_OP_INT_DIV: return b ? (uint32_t)(int64_t)((double)i / (double)j) : UINT32_MAX;
    case XR_OP_INT_MOD: return b ? (uint32_t)(int64_t)fmod((double)i, (double)j) : UINT32_MAX;
    case XR_OP_UINT_DIV: return b ? (uint32_t)((double)a / b) : UINT32_MAX;
    case XR_OP_UINT_MOD: return b ? (uint32_t)fmod(a, b) : UINT32_MAX;
    case XR_OP_INT_LESS: return truth(i - j < 0);
    case XR_OP_UINT_LESS: return truth((int64_t)a - b < 0);
    case XR_OP_INT_EQUAL: return truth(i == j);
    case XR_OP_SHIFT_LEFT: return a * (uint32_t)power;
    case XR_OP_INT_SHIFT_RIGHT: return (uint32_t)(int64_t)floor((double)i / power);
    case XR_OP_UINT_SHIFT_RIGHT: return (uint32_t)(a / power);
    case XR_OP_AND: return ~(~a | ~b);
    case XR_OP_OR: return ~(~a & ~b);
    case XR_OP_XOR: return (a | b) - (a & b);
    case XR_OP_NOT: return UINT32_MAX - a;
    case XR_OP_FLOAT_TO_INT: return whole(x, INT32_MIN, INT32_MAX);
    case XR_OP_FLOAT_TO_UINT: return whole(x, 0, UINT32_MAX);
    case XR_OP_INT_TO_FLOAT: return number((double)i);
    case XR_OP_UINT_TO_FLOAT: return number(a);
    default: return number(x);
    }
}

/* `known` says which operand is the same for the whole draw. */
static uint32_t expected(xr_op op, const uint32_t in[2], int known)
{
    if (known != NEITHER && xr_float_of(in[known]) == 0) {
        if (op == XR_OP_MUL) {
            return 0;
        }
        if (op == XR_OP_ADD || (op == XR_OP_SUB && known == 1)) {
            return number(xr_float_of(in[1 - known]));
        }
    }
    return modelled(op, in[0], in[1]);
}

/* test_functions.c has the polynomials. */
static bool is_modelled(xr_op op)
{
    return (op < XR_OP_SIN || op > XR_OP_ATAN2) && op != XR_OP_SELECT;
}

static xr_value emit_bits(xr_builder *builder, xr_op op, const xr_value in[2])
{
    const xr_value result =
        xr_operand_count(op) == 1 ? xr_emit1(builder, op, in[0]) : xr_emit2(builder, op, in[0], in[1]);
    return op < XR_OP_SIN ? xr_emit1(builder, XR_OP_FLOAT_BITS, result) : result;
}

static void use_operation(canvas *on, xr_op op, int known)
{
    xr_builder *builder = rig_fragment_builder(on->task);
    xr_value in[2];
    for (int k = 0; k < 2; k++) {
        in[k] = k == known ? xr_uniform(builder, xr_declare_numbers(builder, "known", 1, 1, 1, XR_NOWHERE), 0)
                           : lane_operand(builder, k ? "b" : "a");
    }
    output_word(builder, emit_bits(builder, op, in));
    use_bindings(on, rig_bindings(on->task, xr_builder_finish(builder)));
}

/* The known operand goes by the row, and each row is a draw. */
static void check_operation(canvas *on, xr_op op, int known)
{
    uint32_t operands[2][PAIRS];
    for (int i = 0; i < PAIRS; i++) {
        operands[known != 0][i] = edge_bits[i / EDGE_COUNT];
        operands[known == 0][i] = edge_bits[i % EDGE_COUNT];
    }
    use_operation(on, op, known);
    set_operands(on, "a", operands[0]);
    set_operands(on, "b", operands[1]);
    for (int32_t row = 0; row < EDGE_COUNT; row++) {
        xrast_bindings_set(on->bindings, "known", &(float){xr_float_of(edge_bits[row])}, 1);
        on->draw.viewport = (xrast_rect){0, row, EDGE_COUNT, 1};
        queue_draw(on);
    }
    finish(on);
    for (size_t i = 0; i < PAIRS; i++) {
        const uint32_t in[] = {operands[0][i], operands[1][i]};
        expect(lane_result(on, i) == expected(op, in, known),
               "%s: %s of %#x and %#x, with %s known, is %#x, not %#x", on->backend, op_names[op], in[0],
               in[1],
               known == NEITHER ? "neither"
               : known          ? "b"
                                : "a",
               lane_result(on, i), expected(op, in, known));
    }
}

TASK_TEST(each_operation_on_each_pair)
{
    canvas on = canvas_create(task, _i, EDGE_COUNT, EDGE_COUNT);
    for (xr_op op = 0; xr_is_pure(op); op++) {
        for (int known = xr_operand_count(op) == 1 ? NEITHER : 0; known <= NEITHER && is_modelled(op);
             known++) {
            check_operation(&on, op, known);
        }
    }
}

TASK_TEST(constants_fold_to_the_same)
{
    xr_builder *builder = rig_fragment_builder(task);
    for (xr_op op = 0; xr_is_pure(op); op++) {
        for (int i = 0; i < PAIRS && is_modelled(op); i++) {
            const uint32_t a = edge_bits[i / EDGE_COUNT];
            const uint32_t b = edge_bits[i % EDGE_COUNT];
            const xr_value in[] = {xr_constant_bits(builder, a), xr_constant_bits(builder, b)};
            uint32_t folded;
            expect(xr_is_constant(builder, emit_bits(builder, op, in), &folded) &&
                       folded == modelled(op, a, b),
                   "%s of %#x and %#x does not fold to %#x", op_names[op], a, b, modelled(op, a, b));
        }
    }
}

static float one_product_at_a_time(float x, float y)
{
    return (float)((float)((double)x * y) - 1.0);
}

static float left_to_right(float x, float y)
{
    return (float)((float)((double)x + y) - (double)x);
}

static float from_the_first(float x, float y)
{
    return (float)(x + (double)(float)(0.3F * (double)(float)((double)y - x)));
}

static float by_the_reciprocal(float x, float y)
{
    const float square = (float)((double)(float)((double)x * x) + (float)((double)y * y));
    return (float)((double)x * (float)(1.0 / (float)sqrt((double)square)));
}

static float by_division(float x, float y)
{
    (void)y;
    return (float)(x / 3.0);
}

TASK_TEST(formulas_round_each_step_in_order)
{
    static const struct {
        const char *expression;
        float (*model)(float x, float y);
    } formulas[] = {
        {"x * y - 1", one_product_at_a_time},
        {"mad(x, y, -1)", one_product_at_a_time},
        {"dot(float3(x, y, -x), 1)", left_to_right},
        {"mul(float3x3(1, 1, -1, 0, 0, 0, 0, 0, 0), float3(x, y, x)).x", left_to_right},
        {"x + y - x", left_to_right},
        {"lerp(x, y, 0.3)", from_the_first},
        {"normalize(float2(x, y)).x", by_the_reciprocal},
        {"x / 3", by_division},
    };
    canvas on = canvas_create(task, _i, 16, 16);
    dice from = {1};
    float operands[2][256];
    for (int i = 0; i < 2 * 256; i++) {
        operands[i % 2][i / 2] = roll_float(&from, 0.1F, 3);
    }
    for (size_t i = 0; i < XR_COUNT(formulas); i++) {
        use_expression(&on, formulas[i].expression);
        set_operands(&on, "xs", operands[0]);
        set_operands(&on, "ys", operands[1]);
        draw_now(&on);
        for (size_t lane = 0; lane < 256; lane++) {
            const float wanted = formulas[i].model(operands[0][lane], operands[1][lane]);
            const float result = xr_float_of(lane_result(&on, lane));
            expect(result == wanted, "%s: %s of %a and %a is %a, not %a", on.backend, formulas[i].expression,
                   operands[0][lane], operands[1][lane], result, wanted);
        }
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, each_operation_on_each_pair);
    tcase_add_test(tests, constants_fold_to_the_same);
    add_backend_test(tests, formulas_round_each_step_in_order);
}
