/* Bytecode: each form of each step gives what evaluate.c does, and each shortcut is taken where it should be
 * and changes no byte. */
#include "base/text.h"
#include "core/program/bytecode.h"
#include "core/simd/scalar.h"
#include "support/lanes.h"
#include "support/random.h"

const char suite_name[] = "bytecode";

enum { SIDE = 24, PIXELS = SIDE * SIDE };

static const xr_stage_code *fragment_code(const canvas *on)
{
    const xr_constant_input attributes[XR_VERTEX_INPUT_COUNT] = {{0}};
    const xr_specialised draw = xr_specialise(on->task, &(xr_specialiser){0}, on->bindings->program,
                                              &on->bindings->values, attributes, true);
    return &draw.code->fragment;
}

static size_t count_steps(const canvas *on, uint32_t op)
{
    const xr_stage_code *code = fragment_code(on);
    size_t count = 0;
    for (size_t i = 0; i < code->steps.count; i++) {
        count += code->steps.items[i].opcode / XR_FORMS == op;
    }
    return count;
}

typedef enum operand_place { IN_REGISTER, IN_ACCUMULATOR, IN_CONSTANT, PLACE_COUNT } operand_place;

static const char *const operand_names[] = {"a", "b", "c"};

/* An operand that the step before has made is found in the accumulator. */
static xr_value emit_operand(xr_builder *builder, xr_value sampled, size_t k, operand_place place)
{
    if (place == IN_CONSTANT) {
        return xr_uniform(builder, xr_declare_numbers(builder, "known", 1, 3, 1, XR_NOWHERE), (uint32_t)k);
    }
    return place == IN_REGISTER ? sampled
                                : xr_emit1(builder, XR_OP_NOT, xr_emit1(builder, XR_OP_NOT, sampled));
}

static xr_value emit_operation(xr_builder *builder, uint32_t op, const xr_value in[3])
{
    switch (op) {
    case XR_OP_SELECT: return xr_select(builder, in[0], in[1], in[2]);
    case XR_OP_ADD_SQUARE:
        return xr_emit2(builder, XR_OP_ADD, in[0], xr_emit2(builder, XR_OP_MUL, in[1], in[1]));
    case XR_OP_ADD_PRODUCT:
        return xr_emit2(builder, XR_OP_ADD, in[0], xr_emit2(builder, XR_OP_MUL, in[1], in[2]));
    default: return xr_emit2(builder, (xr_op)op, in[0], in[1]);
    }
}

static uint32_t evaluate_operation(uint32_t op, uint32_t a, uint32_t b, uint32_t c)
{
    if (op == XR_OP_ADD_SQUARE || op == XR_OP_ADD_PRODUCT) {
        return xr_evaluate(XR_OP_ADD, a, xr_evaluate(XR_OP_MUL, b, op == XR_OP_ADD_SQUARE ? b : c, 0), 0);
    }
    return xr_evaluate((xr_op)op, a, b, c);
}

static void check_form(canvas *on, dice *from, uint32_t op, const operand_place places[3])
{
    xr_builder *builder = rig_fragment_builder(on->task);
    xr_value in[3];
    for (size_t k = 0; k < 3; k++) {
        in[k] = lane_operand(builder, operand_names[k]);
    }
    uint32_t operands[3][PIXELS];
    float known[3];
    for (size_t k = 0; k < 3; k++) {
        in[k] = emit_operand(builder, in[k], k, places[k]);
        for (size_t i = 0; i < PIXELS; i++) {
            const uint32_t bits =
                op == XR_OP_SELECT && k == 0 ? 0U - one_in(from, 2) : xr_bits_of(roll_float(from, 0.5F, 3));
            operands[k][i] = i && places[k] == IN_CONSTANT ? operands[k][0] : bits;
        }
        known[k] = xr_float_of(operands[k][0]);
    }
    output_word(builder, emit_operation(builder, op, in));
    use_bindings(on, rig_bindings(on->task, xr_builder_finish(builder)));
    for (size_t k = 0; k < 3; k++) {
        set_operands(on, operand_names[k], operands[k]);
    }
    xrast_bindings_set(on->bindings, "known", known, 3);
    draw_now(on);
    for (size_t i = 0; i < PIXELS; i++) {
        expect(lane_result(on, i) == evaluate_operation(op, operands[0][i], operands[1][i], operands[2][i]),
               "%s: operation %u is wrong with its operands in places %d, %d and %d", on->backend, op,
               places[0], places[1], places[2]);
    }
}

TASK_TEST(an_operand_may_be_in_any_place)
{
    canvas on = canvas_create(task, _i, SIDE, SIDE);
    dice from = {1};
    for (uint32_t op = 0; op <= XR_OP_ADD_PRODUCT; op++) {
        const bool takes_three = op == XR_OP_SELECT || op == XR_OP_ADD_PRODUCT;
        const bool takes_two = op < XR_OP_DDX ? xr_operand_count((xr_op)op) == 2 : op == XR_OP_ADD_SQUARE;
        const int forms = PLACE_COUNT * PLACE_COUNT * (takes_three ? PLACE_COUNT : takes_two);
        for (int form = 0; form < forms; form++) {
            const operand_place places[] = {(operand_place)(form % PLACE_COUNT),
                                            (operand_place)(form / PLACE_COUNT % PLACE_COUNT),
                                            (operand_place)(form / PLACE_COUNT / PLACE_COUNT)};
            check_form(&on, &from, op, places);
        }
    }
}

/* The statements may read `v`, which varies, and `u`, which does not. They leave their result in `x`. */
static void use_statements(canvas *on, const char *statements)
{
    use_hlsl(on,
             xr_format(on->task,
                       PLAIN_VERTEX "float4 u; sampler2D picture;\n"
                                    "#define COSTLY(x) sin(3 * sin(3 * sin(3 * (x))))\n"
                                    "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                                    "    float4 v = sin(p.xyxy * float4(0.1, 0.2, 0.3, 0.4)), w = cos(v);\n"
                                    "    float x = 0;\n"
                                    "    %s\n"
                                    "    return (asuint(x) >> uint4(0, 8, 16, 24) & 255) / 255.0;\n"
                                    "}\n",
                       statements));
    xrast_bindings_set(on->bindings, "u", (const float[]){0.3F, -1.7F, 2.9F, 0.11F}, 4);
    const uint8_t texels[] = {10, 20, 30, 40, 200, 150, 100, 50};
    xrast_bindings_set_texture(
        on->bindings, "picture",
        rig_texture(on->task, &(xrast_texture_desc){2, 1, 1, XRAST_TEXEL_RGBA8, false, texels}),
        xrast_sampler_default());
}

static const struct {
    const char *statements;
    uint32_t op;
    size_t count; /* of steps with that operation */
} shortcuts[] = {
    {"x = dot(v.xy, w.zw);", XR_OP_DOT, 1},
    {"x = dot(v.xyz, w.wzy);", XR_OP_DOT, 1},
    {"x = dot(v, w) + v.x * w.y;", XR_OP_DOT, 1},
    {"x = dot(u.xy, v.xy);", XR_OP_DOT_CONSTANTS, 1},
    {"x = dot(v.xyz, u.xyz);", XR_OP_DOT_CONSTANTS, 1},
    {"x = dot(u, v);", XR_OP_DOT_CONSTANTS, 1},
    {"x = length(v.xy);", XR_OP_SUM_OF_SQUARES, 1},
    {"x = length(v.xyz);", XR_OP_SUM_OF_SQUARES, 1},
    {"x = length(v);", XR_OP_SUM_OF_SQUARES, 1},
    {"x = dot(v.xyz, w.xyz) / dot(v.xy, w.xy);", XR_OP_DOT, 1},
    {"for (int i = 0; i < p.x; i++) x += sin(x + v.y);", XR_OP_SLICED_LOOP, 1},
    {"for (int i = 0; i < p.y; i++) x += tex2Dlod(picture, x + v).r;", XR_OP_SLICED_LOOP, 0},
    {"for (int i = 0; i < v.x * 3; i++) { x += tex2Dlod(picture, x + v).r; while (x < p.y) x += 5; }",
     XR_OP_SLICED_LOOP, 1},
    {"if (p.y < 3) x = v.x * v.y;", XR_OP_IF, 0},
    {"if (p.y < 3) x = COSTLY(v.x);", XR_OP_IF, 1},
    {"x = p.y < 3 ? v.y : COSTLY(v.x);", XR_OP_IF_NOT, 1},
    {"if (p.y < 3) x = COSTLY(v.x); else x = COSTLY(v.y);", XR_OP_IF_NOT, 1},
    {"if (p.y < 3) return 0; x = COSTLY(v.x);", XR_OP_IF_NOT, 1},
    {"if (p.y < 3) x = ddy(COSTLY(v.y)) + tex2D(picture, v.xy).g;", XR_OP_IF, 1},
    {"x = COSTLY(v.x); x = x + (p.y < 3 ? x : 0);", XR_OP_IF, 0},
    {"if (p.y < 3) x = 2 * COSTLY(v.x); x += COSTLY(v.x);", XR_OP_IF, 0},
    {"float y = v.x + v.y; if (p.y < 3) x = COSTLY(y); x += y;", XR_OP_IF, 1},
    {"if (p.y < 15) { x = COSTLY(v.x); if (p.y < 3) x = COSTLY(x); }", XR_OP_IF, 2},
    {"bool a = p.y < 15, b = p.x < 3; if (a) { if (b) x = COSTLY(v.x); }", XR_OP_IF, 2},
    {"for (int i = 0; i < p.x; i++) if (i > p.y) x += COSTLY(x + v.x);", XR_OP_IF, 1},
};

static void assert_same_as_reference(const canvas *on, const char *what)
{
    canvas reference = canvas_create(on->task, 0, on->width, on->height);
    use_bindings(&reference, on->bindings);
    draw_now(&reference);
    const char *difference = first_difference(on->task, on->target, reference.target);
    ck_assert_msg(!difference, "%s: `%s`: %s", on->backend, what, difference);
}

TASK_TEST(each_shortcut_is_taken_and_changes_nothing)
{
    canvas on = canvas_create(task, _i, SIDE, SIDE);
    for (size_t i = 0; i < XR_COUNT(shortcuts); i++) {
        use_statements(&on, shortcuts[i].statements);
        const size_t count = count_steps(&on, shortcuts[i].op);
        ck_assert_msg(count == shortcuts[i].count, "`%s` has %zu such steps", shortcuts[i].statements, count);
        draw_now(&on);
        assert_same_as_reference(&on, shortcuts[i].statements);
    }
}

/* Each row is a draw. Zero and one make bytecode of their own, which the next row must not inherit. */
TASK_TEST(a_later_draw_notices_a_uniform_that_changes_the_bytecode)
{
    static const float factors[] = {0, 0.5F, 0.25F, 0, 0.5F, 1, 0.25F, -0.0F, 1, 0};
    canvas on = canvas_create(task, _i, 1, XR_COUNT(factors));
    use_hlsl(&on, PLAIN_VERTEX "float factor;\n"
                               "float4 frag(float4 p : SV_Position) : SV_Target {\n"
                               "    return p.x * 1.6 * (factor * factor / max(factor, 0.1));\n"
                               "}\n");
    for (int32_t row = 0; row < on.height; row++) {
        set_numbers(&on, "factor", &factors[row], 1);
        on.draw.viewport = (xrast_rect){0, row, 1, 1};
        queue_draw(&on);
    }
    finish(&on);
    for (int32_t row = 0; row < on.height; row++) {
        const int level = (int)(204 * factors[row]);
        assert_color(&on, 0, row, level, level, level, level);
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, an_operand_may_be_in_any_place);
    add_backend_test(tests, each_shortcut_is_taken_and_changes_nothing);
    add_backend_test(tests, a_later_draw_notices_a_uniform_that_changes_the_bytecode);
}
