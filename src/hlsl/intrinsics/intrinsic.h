/* The intrinsic functions, other than those of textures: one table gives their types and their code. */
#ifndef XR_HLSL_INTRINSICS_INTRINSIC_H
#define XR_HLSL_INTRINSICS_INTRINSIC_H

#include "core/program/builder.h"
#include "hlsl/tree.h"

/* The letters that describe a parameter or a result. Capitals take the shape common to all such arguments.
 * The digits 2 to 4 are float vectors. */
enum {
    XR_FORM_FLOATS = 'F',
    XR_FORM_VECTOR = 'V',  /* Floats, but no matrix. */
    XR_FORM_NUMBERS = 'N', /* Integers stay integers. */
    XR_FORM_NUMBER_VECTOR = 'D',
    XR_FORM_WHOLE = 'W', /* Floats become uints. */
    XR_FORM_INTS = 'I',
    XR_FORM_UINTS = 'U',
    XR_FORM_BOOLS = 'B',
    XR_FORM_OUT = 'O',
    XR_FORM_FLOAT = 'f',
    XR_FORM_SCALAR = 's', /* A float, which no vector is cut down to. */
    XR_FORM_NUMBER = 'n',
    XR_FORM_BOOL = 'b',
    XR_FORM_INT4 = 'i',
    XR_FORM_VOID = 'v',
    XR_FORM_TRANSPOSED = 'T',
    XR_FORM_MATRIX = 'M',  /* Numbers, but no vector. */
    XR_FORM_SQUARE = 'Q',  /* Floats: the upper left of a matrix. */
    XR_FORM_PRODUCT = 'P', /* mul's own rules */
};

enum { XR_MAX_INTRINSIC_ARGUMENTS = 3 };

/* A call that is being lowered. */
typedef struct xr_intrinsic_call {
    struct xr_lowering *lowering;
    xr_builder *builder;
    const xr_node *node;
    xr_scalar scalar; /* These two describe the first argument. */
    uint32_t size;
    xr_value *arguments[XR_MAX_INTRINSIC_ARGUMENTS]; /* The intrinsic fills those that are out. */
    xr_value *result;
} xr_intrinsic_call;

/* Either `whole` does the work, or it is done for each component: by `each`, or else by `op`. */
typedef struct xr_intrinsic {
    const char *name;
    char result;
    char parameters[XR_MAX_INTRINSIC_ARGUMENTS + 1];
    xr_op op;
    xr_value (*each)(const xr_intrinsic_call *call, xr_value *x);
    void (*whole)(const xr_intrinsic_call *call);
} xr_intrinsic;

extern const xr_intrinsic xr_component_intrinsics[], xr_vector_intrinsics[]; /* Each ends with a NULL name. */

#endif
