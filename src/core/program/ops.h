/* The operations of a program. Each works on one 32-bit scalar for each lane (a vertex or a fragment): a
 * float, an integer, or a mask, which is all ones for true and 0 for false. docs/arithmetic.md defines each
 * result. */
#ifndef XR_CORE_PROGRAM_OPS_H
#define XR_CORE_PROGRAM_OPS_H

#include <xrast/base.h>

/* X(name, operands): operations whose result depends on the same lane's operands alone. */
#define XR_PURE_OPS(X)                                                                   \
    X(ADD, 2)                                                                            \
    X(SUB, 2)                                                                            \
    X(MUL, 2)                                                                            \
    X(DIV, 2)                                                                            \
    X(MIN, 2) /* MIN and MAX of a NaN and a number give the number. */                   \
    X(MAX, 2)                                                                            \
    X(NEG, 1)                                                                            \
    X(ABS, 1)                                                                            \
    X(SATURATE, 1)                                                                       \
    X(SQRT, 1)                                                                           \
    X(RSQRT, 1) /* 1 / sqrt(a); normalize(v) is v * RSQRT(dot(v, v)). */                 \
    X(FLOOR, 1)                                                                          \
    X(CEIL, 1)                                                                           \
    X(TRUNC, 1)                                                                          \
    X(ROUND, 1) /* ties to even */                                                       \
    X(SIN, 1)                                                                            \
    X(COS, 1)                                                                            \
    X(EXP2, 1)                                                                           \
    X(LOG2, 1)                                                                           \
    X(POW, 2)   /* NaN for a < 0 */                                                      \
    X(ATAN2, 2) /* of y, x */                                                            \
    X(LESS, 2)                                                                           \
    X(LESS_EQUAL, 2)                                                                     \
    X(EQUAL, 2)                                                                          \
    X(NOT_EQUAL, 2)                                                                      \
    X(INT_ADD, 2)                                                                        \
    X(INT_SUB, 2)                                                                        \
    X(INT_MUL, 2)                                                                        \
    X(INT_DIV, 2) /* Division and remainder by zero give all ones. */                    \
    X(INT_MOD, 2)                                                                        \
    X(UINT_DIV, 2)                                                                       \
    X(UINT_MOD, 2)                                                                       \
    X(INT_LESS, 2)                                                                       \
    X(UINT_LESS, 2)                                                                      \
    X(INT_EQUAL, 2)                                                                      \
    X(SHIFT_LEFT, 2) /* Shifts take the low five bits of the count. */                   \
    X(INT_SHIFT_RIGHT, 2)                                                                \
    X(UINT_SHIFT_RIGHT, 2)                                                               \
    X(AND, 2)                                                                            \
    X(OR, 2)                                                                             \
    X(XOR, 2)                                                                            \
    X(NOT, 1)                                                                            \
    X(SELECT, 3)       /* mask ? b : c */                                                \
    X(FLOAT_TO_INT, 1) /* Conversions to integers truncate and saturate; NaN gives 0. */ \
    X(FLOAT_TO_UINT, 1)                                                                  \
    X(INT_TO_FLOAT, 1)                                                                   \
    X(UINT_TO_FLOAT, 1)                                                                  \
    X(FLOAT_BITS, 1) /* The only way to read a float as an integer: every NaN gives 0x7FC00000. */

/* Operations that read or change something else. The builder's own functions make all but the derivatives. */
#define XR_OTHER_OPS(X)                                                                   \
    X(DDX, 1)                                                                             \
    X(DDY, 1)                                                                             \
    X(CONSTANT, 0)     /* detail: the bits */                                             \
    X(UNIFORM, 0)      /* detail: the slot */                                             \
    X(INPUT, 0)        /* detail: which; see stage.h */                                   \
    X(LANE_IN_USE, 0)  /* false in the lanes that pad a batch */                          \
    X(TEXTURE_SIZE, 0) /* detail: xr_texture_access, with the measure */                  \
    X(TEXTURE_LOD, 4)  /* du/dx, dv/dx, du/dy, dv/dy; detail: xr_texture_access */        \
    X(SAMPLE, 4)       /* u, v, level or bias, layer; detail: xr_texture_access */        \
    X(CHANNEL, 1)      /* of a SAMPLE; detail: 0 to 3 */                                  \
    X(CELL, 1)         /* a variable that loops can change, with its first value */       \
    X(LOAD, 1)         /* cell */                                                         \
    X(STORE, 2)        /* cell, value */                                                  \
    X(LOOP, 1)         /* cell: jumps past its END_LOOP if no lane of it is true */       \
    X(END_LOOP, 0)     /* jumps back to its LOOP */                                       \
    X(ARGUMENT, 1)     /* for the CALL; detail: its number */                             \
    X(CALL, 0)         /* of a shader in C; detail: whether this is the fragment stage */ \
    X(RESULT, 1)       /* of the CALL; detail: its number */

#define XR_QUIET_NAN 0x7FC00000U

typedef enum xr_op {
#define XR_ENUMERATE(name, operands) XR_OP_##name,
    XR_PURE_OPS(XR_ENUMERATE) XR_OTHER_OPS(XR_ENUMERATE)
#undef XR_ENUMERATE
} xr_op;

static inline bool xr_is_pure(xr_op op)
{
    return op < XR_OP_DDX;
}

/* Whether an instruction matters even if no other reads it. */
static inline bool xr_has_effect(xr_op op)
{
    return op == XR_OP_STORE || op == XR_OP_LOOP || op == XR_OP_END_LOOP || op == XR_OP_ARGUMENT;
}

uint32_t xr_operand_count(xr_op op);

/* What a pure operation gives for one lane: the rules that machine.inc must match. Operands and the result
 * are bits, and operands that the operation lacks are ignored. */
uint32_t xr_evaluate(xr_op op, uint32_t a, uint32_t b, uint32_t c);

#endif
