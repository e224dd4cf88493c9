/* Textures, and the samplers that say how to read them. */
#ifndef XRAST_TEXTURE_H
#define XRAST_TEXTURE_H

#include <xrast/diagnostics.h>

XRAST_BEGIN_DECLS

/* The most texels in all the layers of one texture. */
#define XRAST_MAX_TEXELS ((size_t)XRAST_MAX_SIDE * XRAST_MAX_SIDE)

typedef enum xrast_texel_format {
    XRAST_TEXEL_RGBA8,
    XRAST_TEXEL_SRGB8_A8, /* Decoded to linear before filtering. */
    XRAST_TEXEL_FLOAT,    /* One float, read as (value, 0, 0, 1). Never filtered or mipmapped. */
    XRAST_TEXEL_RGBA16F,  /* Four half floats, each a uint16_t. */
} xrast_texel_format;

typedef enum xrast_filter {
    XRAST_FILTER_POINT,
    XRAST_FILTER_BILINEAR,
    XRAST_FILTER_TRILINEAR,
} xrast_filter;

/* What lies beyond a texture's edges. The first three serve both axes; the others name u's mode, then v's.
 * The slices of a 3D texture wrap as u does. */
typedef enum xrast_wrap {
    XRAST_WRAP_REPEAT,
    XRAST_WRAP_CLAMP,
    XRAST_WRAP_MIRROR,
    XRAST_WRAP_REPEAT_CLAMP,
    XRAST_WRAP_CLAMP_MIRROR,
    XRAST_WRAP_MIRROR_REPEAT,
    XRAST_WRAP_REPEAT_MIRROR,
    XRAST_WRAP_CLAMP_REPEAT,
    XRAST_WRAP_MIRROR_CLAMP,
} xrast_wrap;

typedef struct xrast_sampler {
    xrast_filter filter;
    xrast_wrap wrap;
} xrast_sampler;

typedef struct xrast_texture_desc {
    int32_t width, height;
    /* The slices of a 3D texture or an array, or a cube's faces in the order +X, -X, +Y, -Y, +Z, -Z.
     * A shader that asks for a layer past the last gets the last. 0 means 1. */
    int32_t layers;
    xrast_texel_format format;
    bool mipmaps;
    /* Layer after layer, each from its top row, which is v = 1. NULL gives zeros. */
    const void *texels;
} xrast_texture_desc;

typedef struct xrast_texture xrast_texture;
struct xrast_context;

/* Bilinear, repeat. */
XRAST_API xrast_sampler xrast_sampler_default(void);

/* The mode that wraps across as `u` does, and up as `v` does. */
XRAST_API xrast_wrap xrast_wrap_axes(xrast_wrap u, xrast_wrap v);

/* One layer of RGBA8 with mipmaps, of size 0 x 0. */
XRAST_API xrast_texture_desc xrast_texture_desc_default(void);

/* Copies the texels. */
XRAST_API xrast_texture *xrast_texture_create(const xrast_texture_desc *desc, xrast_diagnostics *diagnostics);
XRAST_API void xrast_texture_destroy(xrast_texture *texture);

/* Replaces an area of one layer, and makes that layer's mipmaps again. An area of all zeros is the whole
 * layer. The texels are copied, and have no gap between rows. The context's waiting commands are run first,
 * so draws that have been given see the old texels. */
XRAST_API bool xrast_texture_update(struct xrast_context *context, xrast_texture *texture, int32_t layer,
                                    xrast_rect area, const void *texels, xrast_diagnostics *diagnostics);

/* Another texture with the same texels, which later changes to either do not share. Nothing is copied until
 * then. */
XRAST_API xrast_texture *xrast_texture_clone(const xrast_texture *texture, xrast_diagnostics *diagnostics);

/* What the texture was made with, less the texels. All zeros for NULL. */
XRAST_API xrast_texture_desc xrast_texture_describe(const xrast_texture *texture);

XRAST_END_DECLS

#endif
