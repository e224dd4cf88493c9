/* The inputs and outputs of an entry function, however they are written: as parameters, as members of
 * structs, or as the result. */
#ifndef XR_HLSL_PORT_H
#define XR_HLSL_PORT_H

#include "hlsl/lower/lower.h"

/* A scalar or a vector. A matrix or an array is a port for each row or element, with rising indices. */
typedef struct xr_port {
    const xr_declaration *declaration; /* The member or parameter; or the function, for its result. */
    const xr_token *token;             /* Its semantic, or failing that its name. */
    const char *semantic;              /* In capitals and without its index. "" if it has none. */
    uint32_t index;
    const xr_type *type;
    unsigned modifiers;
    xr_value *values; /* Among the arguments or the result. */
} xr_port;

typedef XR_LIST(xr_port) xr_ports;

typedef struct xr_entry_point {
    xr_function *function;
    xr_value **arguments, *result;
    xr_ports inputs, outputs;
} xr_entry_point;

/* Finds the function and its ports, and makes room for their values. */
xr_entry_point xr_entry_find(xr_lowering *lowering, xr_hlsl_word name, const char *stage);

/* Starts the stage: gives the globals their first values, and sets each argument to zero or to its uniform.
 */
void xr_entry_begin(xr_lowering *lowering, const xr_entry_point *entry);

/* Once the inputs are filled in: fills in the outputs. */
void xr_entry_run(xr_lowering *lowering, const xr_entry_point *entry);

/* "TEXCOORD1" for texcoord1. */
char *xr_semantic_in_capitals(xr_task *task, const xr_token *semantic);

#endif
