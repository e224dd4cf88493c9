/* The intrinsics that mix components. */
#include "hlsl/intrinsics/formula.h"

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

static void emit_dot(const xr_intrinsic_call *call)
{
    call->result[0] = dot(call, 0, 1);
}

static void emit_length(const xr_intrinsic_call *call)
{
    call->result[0] = call->size == 1 ? OP1(ABS, call->arguments[0][0]) : OP1(SQRT, dot(call, 0, 0));
}

static void emit_distance(const xr_intrinsic_call *call)
{
    for (uint32_t i = 0; i < call->size; i++) {
        call->arguments[0][i] = SUB(call->arguments[0][i], call->arguments[1][i]);
    }
    emit_length(call);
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

static void emit_reflect(const xr_intrinsic_call *call)
{
    xr_value twice = MUL(NUMBER(2), dot(call, 1, 0));
    for (uint32_t i = 0; i < call->size; i++) {
        call->result[i] = SUB(call->arguments[0][i], MUL(twice, call->arguments[1][i]));
    }
}

static void emit_refract(const xr_intrinsic_call *call)
{
    xr_value cosine = dot(call, 1, 0), ratio = call->arguments[2][0];
    xr_value k = SUB(NUMBER(1), MUL(MUL(ratio, ratio), SUB(NUMBER(1), MUL(cosine, cosine))));
    xr_value along_normal = ADD(MUL(ratio, cosine), OP1(SQRT, k)), is_reflected = LESS(k, NUMBER(0));
    for (uint32_t i = 0; i < call->size; i++) {
        xr_value bent = SUB(MUL(ratio, call->arguments[0][i]), MUL(along_normal, call->arguments[1][i]));
        call->result[i] = SELECT(is_reflected, NUMBER(0), bent);
    }
}

static void emit_faceforward(const xr_intrinsic_call *call)
{
    xr_value faces = LESS(dot(call, 1, 2), NUMBER(0));
    for (uint32_t i = 0; i < call->size; i++) {
        call->result[i] = SELECT(faces, call->arguments[0][i], OP1(NEG, call->arguments[0][i]));
    }
}

static void reduce(const xr_intrinsic_call *call, xr_op op)
{
    call->result[0] = call->arguments[0][0];
    for (uint32_t i = 1; i < call->size; i++) {
        call->result[0] = xr_emit2(call->builder, op, call->result[0], call->arguments[0][i]);
    }
}

static void emit_all(const xr_intrinsic_call *call)
{
    reduce(call, XR_OP_AND);
}

static void emit_any(const xr_intrinsic_call *call)
{
    reduce(call, XR_OP_OR);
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

static void emit_determinant(const xr_intrinsic_call *call)
{
    call->result[0] = minor_determinant(call, 0, ~0u);
}

static void emit_lit(const xr_intrinsic_call *call)
{
    xr_value diffuse = call->arguments[0][0], specular = call->arguments[1][0], zero = NUMBER(0);
    xr_value is_dark = OP2(OR, LESS(diffuse, zero), LESS(specular, zero));
    call->result[0] = call->result[3] = NUMBER(1);
    call->result[1] = OP2(MAX, diffuse, zero);
    call->result[2] = SELECT(is_dark, zero, OP2(POW, specular, call->arguments[2][0]));
}

static void emit_dst(const xr_intrinsic_call *call)
{
    call->result[0] = NUMBER(1);
    call->result[1] = MUL(call->arguments[0][1], call->arguments[1][1]);
    call->result[2] = call->arguments[0][2];
    call->result[3] = call->arguments[1][3];
}

static void emit_color_to_bytes(const xr_intrinsic_call *call)
{
    static const uint8_t order[] = {2, 1, 0, 3};
    for (size_t i = 0; i < XR_COUNT(order); i++) {
        call->result[i] = OP1(FLOAT_TO_INT, MUL(call->arguments[0][order[i]], NUMBER(255.001953f)));
    }
}

const xr_intrinsic xr_vector_intrinsics[] = {
    {"D3DCOLORtoUBYTE4", 'i', "4", .whole = emit_color_to_bytes},
    {"all", 'b', "B", .whole = emit_all},
    {"any", 'b', "B", .whole = emit_any},
    {"cross", '3', "33", .whole = emit_cross},
    {"determinant", 'f', "Q", .whole = emit_determinant},
    {"distance", 'f', "VV", .whole = emit_distance},
    {"dot", 'n', "DD", .whole = emit_dot},
    {"dst", '4', "44", .whole = emit_dst},
    {"faceforward", 'F', "VVV", .whole = emit_faceforward},
    {"length", 'f', "V", .whole = emit_length},
    {"lit", '4', "sss", .whole = emit_lit},
    {"mul", 'P', "PP", .whole = emit_mul},
    {"normalize", 'F', "V", .whole = emit_normalize},
    {"reflect", 'F', "VV", .whole = emit_reflect},
    {"refract", 'F', "VVf", .whole = emit_refract},
    {"transpose", 'T', "M", .whole = emit_transpose},
    {0},
};
