/* Render state: what happens to a triangle and to each of its fragments. A plain value; copy it freely. */
#ifndef XRAST_STATE_H
#define XRAST_STATE_H

#include <xrast/base.h>

XRAST_BEGIN_DECLS

/* Reads "incoming OP stored". For depth, less is nearer, also under reversed Z. Bit 0 passes less, bit 1
 * equal and bit 2 greater. */
typedef enum xrast_compare {
    XRAST_COMPARE_NEVER,
    XRAST_COMPARE_LESS,
    XRAST_COMPARE_EQUAL,
    XRAST_COMPARE_LEQUAL,
    XRAST_COMPARE_GREATER,
    XRAST_COMPARE_NOT_EQUAL,
    XRAST_COMPARE_GEQUAL,
    XRAST_COMPARE_ALWAYS,
} xrast_compare;

typedef enum xrast_stencil_op {
    XRAST_STENCIL_KEEP,
    XRAST_STENCIL_ZERO,
    XRAST_STENCIL_REPLACE,
    XRAST_STENCIL_INCR_SAT,
    XRAST_STENCIL_DECR_SAT,
    XRAST_STENCIL_INVERT,
    XRAST_STENCIL_INCR_WRAP,
    XRAST_STENCIL_DECR_WRAP,
} xrast_stencil_op;

typedef enum xrast_blend_factor {
    XRAST_FACTOR_ZERO,
    XRAST_FACTOR_ONE,
    XRAST_FACTOR_DST_COLOR,
    XRAST_FACTOR_SRC_COLOR,
    XRAST_FACTOR_ONE_MINUS_DST_COLOR,
    XRAST_FACTOR_SRC_ALPHA,
    XRAST_FACTOR_ONE_MINUS_SRC_COLOR,
    XRAST_FACTOR_DST_ALPHA,
    XRAST_FACTOR_ONE_MINUS_DST_ALPHA,
    XRAST_FACTOR_SRC_ALPHA_SATURATE,
    XRAST_FACTOR_ONE_MINUS_SRC_ALPHA,
    XRAST_FACTOR_CONSTANT_COLOR, /* These four read xrast_blend_state's `constant`. */
    XRAST_FACTOR_ONE_MINUS_CONSTANT_COLOR,
    XRAST_FACTOR_CONSTANT_ALPHA,
    XRAST_FACTOR_ONE_MINUS_CONSTANT_ALPHA,
} xrast_blend_factor;

typedef enum xrast_blend_op {
    XRAST_BLEND_ADD,
    XRAST_BLEND_SUB,     /* source - destination */
    XRAST_BLEND_REV_SUB, /* destination - source */
    XRAST_BLEND_MIN,     /* Min and max ignore the factors. */
    XRAST_BLEND_MAX,
} xrast_blend_op;

/* The side that is thrown away. */
typedef enum xrast_cull {
    XRAST_CULL_OFF,
    XRAST_CULL_FRONT,
    XRAST_CULL_BACK,
} xrast_cull;

/* The order in which a triangle's corners go round on the screen. */
typedef enum xrast_winding {
    XRAST_CLOCKWISE,
    XRAST_COUNTERCLOCKWISE,
} xrast_winding;

typedef enum xrast_fill {
    XRAST_FILL_SOLID,
    XRAST_FILL_WIREFRAME, /* A triangle is clipped and culled as usual, and its edges are drawn as lines. */
} xrast_fill;

typedef enum xrast_channel {
    XRAST_CHANNEL_R = 1,
    XRAST_CHANNEL_G = 2,
    XRAST_CHANNEL_B = 4,
    XRAST_CHANNEL_A = 8,
    XRAST_CHANNEL_ALL = 15,
} xrast_channel;

typedef struct xrast_depth_state {
    xrast_compare compare;
    bool write;
    bool clip; /* False clamps depth to the near and far planes instead of clipping there. */
    float offset_factor, offset_units;
} xrast_depth_state;

typedef struct xrast_stencil_face {
    xrast_compare compare; /* (reference & read_mask) OP (stored & read_mask) */
    xrast_stencil_op fail, depth_fail, pass;
} xrast_stencil_face;

typedef struct xrast_stencil_state {
    uint8_t reference, read_mask, write_mask;
    xrast_stencil_face front, back;
} xrast_stencil_state;

/* (incoming * source) op (stored * destination). One, Zero, Add is no blending. */
typedef struct xrast_blend_equation {
    xrast_blend_factor source, destination;
    xrast_blend_op op;
} xrast_blend_equation;

typedef struct xrast_blend_state {
    xrast_blend_equation color, alpha;
    uint8_t write_mask; /* xrast_channel bits */
    bool srgb;          /* Treats an XRAST_COLOR_RGBA8 target as XRAST_COLOR_SRGB8_A8 for this draw. */
    float constant[4];
} xrast_blend_state;

typedef struct xrast_state {
    xrast_cull cull;
    bool mirrored; /* Swaps front and back, as a transform that mirrors must. */
    xrast_depth_state depth;
    xrast_stencil_state stencil;
    xrast_blend_state blend;
    xrast_winding front_face;
    xrast_fill fill;
    /* The shader's alpha decides how many samples of the pixel are kept. With one sample, a fragment whose
     * alpha is below one half is discarded. */
    bool alpha_to_coverage;
    bool flip_y; /* Clip space's y points down the screen. Winding is still judged on the screen. */
    /* Set by xrast_state_default. Without it, a `stencil` that is left out takes its default, and then so do
     * `depth` and `blend` if they are left out too. So a state of all zeros draws, with nothing culled. */
    bool from_default;
} xrast_state;

/* Solid and clockwise; cull back; depth LEqual, written and clipped; stencil Always and Keep; no blending;
 * all channels. */
XRAST_API xrast_state xrast_state_default(void);

/* The customary names, such as "GEqual", "IncrSat" and "OneMinusSrcAlpha". NULL for a value out of range. */
XRAST_API const char *xrast_compare_name(xrast_compare compare);
XRAST_API const char *xrast_stencil_op_name(xrast_stencil_op op);
XRAST_API const char *xrast_blend_factor_name(xrast_blend_factor factor);
XRAST_API const char *xrast_blend_op_name(xrast_blend_op op);
XRAST_API const char *xrast_cull_name(xrast_cull cull);

XRAST_END_DECLS

#endif
