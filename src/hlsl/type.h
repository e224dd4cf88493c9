/* Types. A value of any type is a flat run of components: a matrix row by row, a struct member by member. */
#ifndef XR_HLSL_TYPE_H
#define XR_HLSL_TYPE_H

#include "hlsl/unit.h"

/* In order of rank: an operator converts its operands to the later. */
typedef enum xr_scalar {
    XR_SCALAR_BOOL,
    XR_SCALAR_INT,
    XR_SCALAR_UINT,
    /* These four are all 32-bit floats, and differ only in the choice of overloads. */
    XR_SCALAR_LITERAL, /* A number such as 0.5, which takes on the precision of whatever it meets. */
    XR_SCALAR_HALF,
    XR_SCALAR_FLOAT,
    XR_SCALAR_DOUBLE,
    XR_SCALAR_HANDLE, /* Stands for a texture or a sampler. */
} xr_scalar;

typedef enum xr_type_kind {
    XR_TYPE_SCALAR,
    XR_TYPE_VECTOR,
    XR_TYPE_MATRIX,
    XR_TYPE_ARRAY,
    XR_TYPE_STRUCT,
    XR_TYPE_SAMPLER,       /* sampler2D: a texture with its own sampler */
    XR_TYPE_TEXTURE,       /* Texture2D */
    XR_TYPE_SAMPLER_STATE, /* SamplerState */
    XR_TYPE_VOID,
    XR_TYPE_UNSUPPORTED, /* May be declared, but not used. */
} xr_type_kind;

typedef struct xr_type xr_type;

/* What a member, a variable and a function's result have in common. */
typedef struct xr_declaration {
    const xr_token *name;
    const xr_type *type;
    const xr_token *semantic; /* or NULL */
    unsigned modifiers;       /* xr_modifier */
} xr_declaration;

typedef struct xr_member {
    xr_declaration declaration;
    uint32_t offset;
} xr_member;

typedef XR_LIST(xr_member) xr_members;

struct xr_type {
    xr_type_kind kind;
    const char *name;
    uint32_t size; /* in components */
    uint32_t depth;
    xr_scalar scalar;
    uint32_t rows, columns; /* A vector is one row. */
    const xr_type *element; /* Of an array; or a texture's texel, where NULL means float4. */
    uint32_t length;        /* Of an array: 0 until its initializer gives it. */
    xr_members members;
    XR_LIST(struct xr_function *) methods;
    const uint8_t *leaves;      /* Of a struct: each component's xr_scalar. */
    xrast_uniform_kind texture; /* XRAST_UNIFORM_NUMBERS for "sampler", which serves as any kind. */
};

const xr_type *xr_type_scalar(xr_hlsl_unit *unit, xr_scalar scalar);

/* A size of one gives a scalar, as a swizzle of one letter does. Only a written type such as float1 is a
 * vector of one. */
const xr_type *xr_type_vector(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t size);
const xr_type *xr_type_written_vector(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t size);
const xr_type *xr_type_matrix(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t rows, uint32_t columns);
const xr_type *xr_type_with_scalar(xr_hlsl_unit *unit, const xr_type *shape, xr_scalar scalar);
const xr_type *xr_type_array(xr_hlsl_unit *unit, const xr_type *element, uint32_t length, const xr_token *at);

/* Sets the members' offsets. */
xr_type *xr_type_struct(xr_hlsl_unit *unit, const char *name, xr_members members, const xr_token *at);
const xr_type *xr_type_void(void);

/* The type that the language gives this name, or NULL. */
const xr_type *xr_type_predefined(xr_hlsl_unit *unit, xr_name *name);

typedef struct xr_literal {
    xr_scalar scalar;
    double value;
} xr_literal;

xr_literal xr_literal_read(xr_hlsl_unit *unit, const xr_token *number);

/* NULL if the struct has no member of that name. */
const xr_member *xr_type_member(const xr_type *type, const xr_name *name);

xr_scalar xr_type_leaf(const xr_type *type, uint32_t component);
bool xr_type_equal(const xr_type *a, const xr_type *b);

/* Equal but for the precision of floats. */
bool xr_type_alike(const xr_type *a, const xr_type *b);

static inline const xr_type *xr_type_innermost(const xr_type *type)
{
    return type->kind == XR_TYPE_ARRAY ? xr_type_innermost(type->element) : type;
}

static inline bool xr_type_is_numeric(const xr_type *type)
{
    return type->kind <= XR_TYPE_MATRIX;
}

/* FXC takes a SamplerState for a "sampler", and shaders do read one with tex2D. */
static inline bool xr_type_is_sampler(const xr_type *type)
{
    return type->kind == XR_TYPE_SAMPLER || type->kind == XR_TYPE_SAMPLER_STATE;
}

static inline bool xr_scalar_is_float(xr_scalar scalar)
{
    return scalar >= XR_SCALAR_LITERAL && scalar <= XR_SCALAR_DOUBLE;
}

#endif
