/* The checked program and its types. Every expression has a type, and every name and call is resolved. */
#ifndef XR_HLSL_TREE_H
#define XR_HLSL_TREE_H

#include "core/program/builder.h"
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

/* A value of any type is a flat run of components: a matrix row by row, a struct member by member. */
typedef struct xr_type xr_type;

/* What a member, a variable and a function's result have in common. */
typedef struct xr_declaration {
    const xr_token *name;
    const xr_type *type;
    const xr_token *semantic; /* or NULL */
    unsigned modifiers;       /* xr_modifier */
    uint32_t offset;          /* Of a member, in components. */
} xr_declaration;

typedef XR_LIST(xr_declaration) xr_members;
typedef XR_LIST(struct xr_function *) xr_functions;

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
    xr_functions methods;
    const xr_type *base;        /* Of a struct: the one that it inherits from, or NULL. */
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
const xr_declaration *xr_type_member(const xr_type *type, const xr_name *name);

/* The scalar of one component, of any type. */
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

static inline bool xr_type_lacks_length(const xr_type *type)
{
    return type->kind == XR_TYPE_ARRAY && !type->length;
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

typedef struct xr_node xr_node;
typedef XR_LIST(xr_node *) xr_nodes;

typedef enum xr_storage {
    XR_STORAGE_LOCAL,
    XR_STORAGE_STATIC,
    XR_STORAGE_UNIFORM,
} xr_storage;

typedef struct xr_variable {
    xr_declaration declaration;
    xr_storage storage;
    xr_node *initializer; /* A static's, a constant's, or a parameter's default. */
    bool is_written;
    uint32_t walk;    /* The last walk that met it. */
    xr_value *folded; /* Its values in the unit's folder, once a constant expression has used it. */
    /* While it is being lowered: */
    bool is_live;
    uint32_t slot;
} xr_variable;

typedef XR_LIST(xr_variable *) xr_variables;

typedef struct xr_function {
    xr_declaration declaration; /* The type and the semantic are the result's. */
    xr_variables parameters;    /* A method's first is its object, which is inout if the body changes it. */
    bool is_method;
    const xr_token *opening; /* The '{' of its body, or NULL for a prototype. */
    xr_node *body;           /* NULL until it is parsed. */
    const xr_token *refused; /* Its first use of something unsupported. Such a body is never parsed. */
    const char *refused_name;
    /* The end of a body that returns nothing. FXC minds only if it is called. */
    const xr_token *missing_return;
    uint32_t walk; /* The last walk that met it. */
    bool is_being_inlined;
} xr_function;

/* Each kind's children follow it. */
typedef enum xr_node_kind {
    XR_NODE_CONSTANT,
    XR_NODE_VARIABLE,
    XR_NODE_MEMBER,    /* struct */
    XR_NODE_SWIZZLE,   /* scalar, vector or matrix */
    XR_NODE_INDEX,     /* array, vector or matrix; index */
    XR_NODE_VIEW,      /* value: a cast that is assigned to, and so means some of its components */
    XR_NODE_CONVERT,   /* value */
    XR_NODE_CONSTRUCT, /* pieces... */
    XR_NODE_UNARY,     /* operand */
    XR_NODE_BINARY,    /* left; right, of the same type */
    XR_NODE_ASSIGN,    /* target; value. With an operation, the value's type is the one it is done in. */
    XR_NODE_CHOICE,    /* condition; if true; if false */
    XR_NODE_COMMA,     /* first; second */
    XR_NODE_CALL,      /* arguments..., defaults included */
    XR_NODE_INTRINSIC, /* arguments... */
    XR_NODE_SAMPLE,    /* see xr_sample_operand */
    XR_NODE_MEASURE,   /* texture; mip level or NULL; targets... With no targets, its value is the size. */
    XR_NODE_NOTE,      /* __note or __unsupported: its strings follow its token */
    /* Statements. An expression is one too. */
    XR_NODE_BLOCK,  /* statements... */
    XR_NODE_IF,     /* condition; then; else or NULL */
    XR_NODE_LOOP,   /* body; step or NULL; condition or NULL. Its token is "for", "while" or "do". */
    XR_NODE_SWITCH, /* selector; statements and cases... */
    XR_NODE_CASE,   /* label, or NULL for the default */
    XR_NODE_BREAK,
    XR_NODE_CONTINUE,
    XR_NODE_RETURN, /* value or NULL */
    XR_NODE_DISCARD,
} xr_node_kind;

/* The children of an XR_NODE_SAMPLE. Those that a form lacks are NULL. */
typedef enum xr_sample_operand {
    XR_SAMPLE_TEXTURE,
    XR_SAMPLE_STATE,
    XR_SAMPLE_COORDINATES,
    XR_SAMPLE_LEVEL,
    XR_SAMPLE_DDX,
    XR_SAMPLE_DDY,
    XR_SAMPLE_REFERENCE,
    XR_SAMPLE_OFFSET,
    XR_SAMPLE_OPERAND_COUNT = XR_SAMPLE_OFFSET + 4, /* A gather may have an offset for each texel. */
} xr_sample_operand;

typedef enum xr_sample_style {
    XR_STYLE_PLAIN,
    XR_STYLE_PROJECTED,
    XR_STYLE_FIND_LEVEL,
    XR_STYLE_FIND_UNCLAMPED_LEVEL,
    XR_STYLE_BIAS,
    XR_STYLE_LEVEL,
    XR_STYLE_GRADIENTS,
    XR_STYLE_LOAD,
    XR_STYLE_GATHER,
} xr_sample_style;

/* One of the ways to read a texture: a tex* function, or a method. */
typedef struct xr_sample_form {
    const char *name;
    const char *operands; /* A letter for each argument; see check/texture.c. */
    xr_sample_style style;
    uint32_t channel;           /* The one that is gathered. */
    xrast_uniform_kind texture; /* The rest is filled in for each call. */
    uint32_t coordinates, axes; /* An array's layer is a coordinate, but no axis. */
} xr_sample_form;

static inline bool xr_form_finds_level(const xr_sample_form *form)
{
    return form->style == XR_STYLE_FIND_LEVEL || form->style == XR_STYLE_FIND_UNCLAMPED_LEVEL;
}

enum { XR_MAX_SWIZZLE = 4, XR_MAX_INTRINSIC_ARGUMENTS = 3, XR_FORM_OUT = 'O' };

struct xr_intrinsic_call;

/* An intrinsic function, other than those of textures. A letter gives the type of its result, and of each
 * parameter; see check/call.c. Either `each` gives a component of the result, or `whole` gives them all. */
typedef struct xr_intrinsic {
    const char *name;
    char result;
    char parameters[XR_MAX_INTRINSIC_ARGUMENTS + 1];
    xr_value (*each)(const struct xr_intrinsic_call *call, const xr_value *x);
    void (*whole)(const struct xr_intrinsic_call *call);
} xr_intrinsic;

extern const xr_intrinsic xr_intrinsics[]; /* It ends with a NULL name. */

struct xr_node {
    xr_node_kind kind;
    const xr_token *token;
    const xr_type *type;
    xr_node **children;
    size_t count;
    uint32_t depth;
    uint8_t operation; /* xr_token_kind */
    union {
        double number;
        xr_variable *variable;
        const xr_declaration *member;
        uint8_t swizzle[XR_MAX_SWIZZLE];
        bool is_postfix;
        xr_function *function;
        const xr_intrinsic *intrinsic;
        const xr_sample_form *form;
        const xr_variables *locals; /* Those that a block declares. */
    };
};

/* Copies the node, and its list of children, to the arena. One that is given no type is void. */
xr_node *xr_node_create(xr_hlsl_unit *unit, xr_node node);

/* Takes the fields in order: the kind, the token, any type, and the rest by name. */
#define XR_NEW_NODE(unit, ...) xr_node_create(unit, (xr_node){__VA_ARGS__})
#define XR_CHILDREN(...) \
    .children = (xr_node *[]){__VA_ARGS__}, .count = XR_COUNT(((xr_node *[]){__VA_ARGS__}))

/* Whether the node stores to that child: as an assignment's target, or as an out argument. */
bool xr_node_writes(const xr_node *node, size_t child);

/* Whether the node is part of its first child: a member, a swizzle, an element or a view. */
static inline bool xr_node_is_part(const xr_node *node)
{
    return node->kind >= XR_NODE_MEMBER && node->kind <= XR_NODE_VIEW;
}

typedef void xr_visitor(const xr_node *node, void *context);

/* Visits the node and all below it. Accepts NULL. */
void xr_node_walk(xr_hlsl_unit *unit, const xr_node *node, xr_visitor *visit, void *context);

static inline bool xr_parameter_is_out(const xr_declaration *parameter)
{
    return parameter->modifiers & XR_MODIFIER_OUT;
}

static inline bool xr_parameter_is_in(const xr_declaration *parameter)
{
    return (parameter->modifiers & XR_MODIFIER_IN) || !xr_parameter_is_out(parameter);
}

#endif
