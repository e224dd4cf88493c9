/* Lowering runs the tree symbolically. `slots` holds the value that each component of each variable has on
 * the path being followed, and `active` is the mask of the lanes that take that path. An assignment just
 * replaces a slot; where paths meet, the slots that differ become selects. So a constant stays constant
 * inside a branch, and loops unroll there too. Every call is inlined. */
#ifndef XR_HLSL_LOWER_LOWER_H
#define XR_HLSL_LOWER_LOWER_H

#include "hlsl/tree.h"

/* A point that paths jump to: the end of a loop, of a turn, or of a function. */
typedef struct xr_junction {
    size_t count;    /* The slots that exist there. */
    xr_value *slots; /* What has arrived so far, from the first slot that can change; or NULL. */
    xr_value mask;
    size_t arrivals;
} xr_junction;

/* A handle is a constant: 0 for nothing, or one more than the number of one of these. */
typedef struct xr_resource {
    const char *name;
    xr_place place;
} xr_resource;

typedef struct xr_lowering {
    xr_hlsl_unit *unit;
    xr_builder *builder;
    bool is_fragment;
    xr_value active;
    /* Globals that are never written; the discard mask; the other globals; the locals of each open call. */
    XR_LIST(xr_value) slots;
    size_t discard_slot, first_local_slot, result_slot;
    xr_junction *on_break, *on_continue, *on_return;
    XR_LIST(xr_resource) resources;
    uint32_t depth, choices; /* of the nodes being lowered, and of the ?: among them */
    const xr_token *token;   /* Where we are, for the limits. */
} xr_lowering;

/* value.c */

/* Storage that is all XR_ZERO, and counts as work. */
xr_value *xr_lower_allocate(xr_lowering *lowering, size_t count);
xr_value *xr_lower_copy(xr_lowering *lowering, const xr_value *values, size_t count);
xr_value xr_lower_cast(xr_builder *builder, xr_value value, xr_scalar from, xr_scalar to);

xr_value *xr_lower_convert(xr_lowering *lowering, xr_value *values, const xr_type *from, const xr_type *to);
xr_value xr_lower_binary(xr_builder *builder, uint8_t operation, xr_scalar scalar, xr_value a, xr_value b);

/* One of the places that a reference may mean, and the lanes in which it does. */
typedef struct xr_location {
    xr_value mask;
    size_t start;
    const uint32_t *offsets; /* Of each component from the start; NULL if they follow each other. */
} xr_location;

/* Part of a variable, or of a value that has been worked out. A variable index gives several locations. An
 * index that is out of range reads as zero, and writes nothing. */
typedef struct xr_reference {
    const xr_type *type;
    xr_value *values; /* NULL for the slots. */
    xr_location *locations;
    size_t location_count;
    const xr_type *held_as; /* The type of what is stored, if an out argument was cast to another scalar. */
} xr_reference;

xr_reference xr_lower_reference(xr_lowering *lowering, const xr_node *node);
xr_value *xr_reference_read(xr_lowering *lowering, const xr_reference *reference);

/* Converts the values from that type. */
void xr_reference_write(xr_lowering *lowering, const xr_reference *reference, xr_value *values,
                        const xr_type *type);

/* expression.c */

/* The components, in storage that the caller may change. */
xr_value *xr_lower_expression(xr_lowering *lowering, const xr_node *node);

/* Inlines the function. Each argument has its parameter's type, and ends with the parameter's last value. */
xr_value *xr_lower_invoke(xr_lowering *lowering, const xr_token *call, xr_function *function,
                          xr_value *const *arguments);
void xr_lower_require_fragment(xr_lowering *lowering, const xr_token *token, const char *advice);

/* Works out an int while the program is still being parsed. False if it is no constant expression. */
bool xr_fold_integer(xr_hlsl_unit *unit, const xr_node *node, int32_t *number);

/* intrinsic.c */

xr_value *xr_lower_intrinsic(xr_lowering *lowering, const xr_node *node);

/* statement.c */

/* Appends the variable's slots: zeros if there are no values. */
void xr_slots_add(xr_lowering *lowering, xr_variable *variable, const xr_value *values);

xr_junction xr_junction_open(const xr_lowering *lowering);

/* Joins what has arrived to the present path. */
void xr_junction_close(xr_lowering *lowering, xr_junction *junction);

/* Accepts NULL. */
void xr_lower_statement(xr_lowering *lowering, const xr_node *node);

/* texture.c */

xr_value *xr_lower_sample(xr_lowering *lowering, const xr_node *node);
xr_value *xr_lower_measure(xr_lowering *lowering, const xr_node *node);

/* global.c */

/* Starts a stage: gives slots and first values to the globals that the last xr_function_walk reached. */
void xr_lower_globals(xr_lowering *lowering);
xr_value *xr_lower_uniform(xr_lowering *lowering, const xr_declaration *declaration);

/* Tells the program of every uniform in the user's text, whether a stage reaches it or not. */
void xr_lower_uniform_names(xr_lowering *lowering);

#endif
