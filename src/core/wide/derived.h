/* What follows from a draw's state: the numbers that the kernels use, and the choice of their loops. */
#ifndef XR_CORE_WIDE_DERIVED_H
#define XR_CORE_WIDE_DERIVED_H

#include "core/command.h"

/* Any compare function: it passes if (int32_t)(value + shift) < limit. For depth the value is incoming -
 * stored, and for stencil the stored word with only the bits that are read. */
typedef struct xr_comparison {
    uint32_t shift;
    int32_t limit;
} xr_comparison;

/* Only stencil can be written where a fragment fails. */
typedef enum xr_buffer_use { XR_UNUSED, XR_TESTED, XR_WRITTEN, XR_WRITTEN_ON_FAILURE } xr_buffer_use;

/* Any stencil operation, on the top byte of a word: xor, add with wrapping, then add and subtract without. */
typedef struct xr_derived_op {
    uint32_t flipped, wrapped, raised, lowered;
} xr_derived_op;

typedef struct xr_derived_face {
    xr_comparison comparison;
    xr_derived_op fail, depth_fail, pass;
} xr_derived_face;

typedef struct xr_derived_tests {
    xr_buffer_use depth, stencil;
    float depth_steps; /* 0 for float depth */
    xr_comparison depth_comparison;
    xr_derived_face faces[2];         /* back, front */
    uint32_t read_bits, written_bits; /* of the stencil, in its word */
    /* A fragment that fails the depth test has no effect, and would fail after any other of the draw too. */
    bool failure_is_final;
} xr_derived_tests;

typedef enum xr_blend_kind {
    XR_BLEND_REPLACE,
    XR_BLEND_SUM,      /* One One */
    XR_BLEND_MIX,      /* as the next, with two factors that add up to one */
    XR_BLEND_BY_ALPHA, /* constants, SrcAlpha and OneMinusSrcAlpha, added */
    XR_BLEND_ANY_SUM,  /* any factors, added */
    XR_BLEND_ANY,      /* any factors and equations */
    XR_BLEND_HALVES,   /* all blending on sRGB and half-float targets */
} xr_blend_kind;

/* From here on, a word has a byte for each channel. A factor is the operand that its masks choose, if any,
 * with the bits of `flip` inverted: 255 makes One or one minus the operand, and other bytes a constant. */
typedef struct xr_derived_factor {
    uint32_t source, destination, source_alpha, destination_alpha, saturated_alpha;
    uint32_t flip;
} xr_derived_factor;

/* Channels that are not written get Zero One. */
typedef struct xr_derived_blend {
    xr_blend_kind kind;
    uint32_t written[2]; /* the bits of each word of colour */
    xr_derived_factor source, destination;
    uint32_t equations[XRAST_BLEND_MAX + 1];
} xr_derived_blend;

xr_derived_tests xr_derive_tests(const xr_draw *draw);
xr_derived_blend xr_derive_blend(const xr_draw *draw);

#endif
