/* The ways to read a texture: the tex* functions, and the methods of texture objects. */
#ifndef XR_HLSL_TEXTURE_H
#define XR_HLSL_TEXTURE_H

#include "hlsl/tree.h"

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

typedef struct xr_sample_form {
    const char *name;
    const char *operands; /* A letter for each argument; see check_texture.c. */
    xr_sample_style style;
    uint32_t channel;           /* The one that is gathered. */
    xrast_uniform_kind texture; /* The rest is filled in for each call. */
    uint32_t coordinates;       /* An array's layer counts as one. */
} xr_sample_form;

static inline bool xr_form_finds_level(const xr_sample_form *form)
{
    return form->style == XR_STYLE_FIND_LEVEL || form->style == XR_STYLE_FIND_UNCLAMPED_LEVEL;
}

/* NULL if the name is no tex* function. */
xr_node *xr_check_texture_call(xr_hlsl_unit *unit, const xr_token *name, const xr_nodes *arguments);
xr_node *xr_check_texture_method(xr_hlsl_unit *unit, const xr_token *name, xr_node *object,
                                 const xr_nodes *arguments);
xr_node *xr_check_texture_length(xr_hlsl_unit *unit, const xr_token *name, xr_node *object);
xr_node *xr_check_texel_index(xr_hlsl_unit *unit, const xr_token *bracket, xr_node *object, xr_node *index);

#endif
