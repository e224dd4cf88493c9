/* The checked program: every expression has its type, and every name and overload is resolved. */
#ifndef XR_HLSL_TREE_H
#define XR_HLSL_TREE_H

#include "hlsl/type.h"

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
    uint32_t *folded; /* Its values in the unit's folder, once a constant expression has used it. */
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
    const xr_token
        *missing_return; /* The end of a body that returns nothing. FXC minds only if it is called. */
    uint32_t walk;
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
    uint32_t coordinates;       /* An array's layer counts as one. */
} xr_sample_form;

static inline bool xr_form_finds_level(const xr_sample_form *form)
{
    return form->style == XR_STYLE_FIND_LEVEL || form->style == XR_STYLE_FIND_UNCLAMPED_LEVEL;
}

enum { XR_MAX_SWIZZLE = 4 };

struct xr_node {
    xr_node_kind kind;
    uint16_t depth;
    uint8_t operation; /* xr_token_kind */
    const xr_type *type;
    const xr_token *token;
    xr_node **children;
    size_t count;
    double number; /* of a constant */
    union {
        xr_variable *variable;
        const xr_member *member;
        uint8_t swizzle[XR_MAX_SWIZZLE];
        bool is_postfix;
        xr_function *function;
        const struct xr_intrinsic *intrinsic;
        const xr_sample_form *form;
        const xr_variables *locals; /* Those that a block declares, or NULL. */
    };
};

/* Copies the list of children. */
xr_node *xr_node_create(xr_hlsl_unit *unit, xr_node_kind kind, const xr_type *type, const xr_token *token,
                        xr_node *const *children, size_t count);

#define XR_CHILDREN(...) (xr_node *[]){__VA_ARGS__}, sizeof((xr_node *[]){__VA_ARGS__}) / sizeof(xr_node *)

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
