/* How a texture lies in memory, and how it is filled and sampled.
 *
 * Rows count from the bottom, and a texel is R | G << 8 | B << 16 | A << 24. Each level is a grid of pairs:
 * the pair at (x, y) holds that texel and the one above it, so that one 128-bit load gets the four that a
 * bilinear sample needs. The grid runs from x = -1 to width and from y = -1 to height - 1; texels beyond the
 * edges repeat the opposite side, and the other wrap modes give them no weight.
 *
 * A texel of halves takes two words: R | G << 16 in its layer, and B | A << 16 in a second set of layers that
 * follows the first. */
#ifndef XR_CORE_TEXTURE_TEXTURE_H
#define XR_CORE_TEXTURE_TEXTURE_H

#include <stdatomic.h>
#include <xrast/texture.h>

enum { XR_MAX_LEVELS = 15, XR_MAX_LAYERS = 2048 };

enum { XR_WRAP_COUNT = XRAST_WRAP_MIRROR_CLAMP + 1 };

/* The mode of one axis: repeat, clamp or mirror. A mode's number is u + 3 * ((v - u) mod 3). */
static inline xrast_wrap xr_wrap_u(xrast_wrap wrap)
{
    return (xrast_wrap)((uint32_t)wrap % 3);
}

static inline xrast_wrap xr_wrap_v(xrast_wrap wrap)
{
    return (xrast_wrap)(((uint32_t)wrap + (uint32_t)wrap / 3) % 3);
}

typedef struct xr_texel_pair {
    uint32_t texel, above;
} xr_texel_pair;

/* Four words, which the wide path loads together. */
typedef struct xr_level {
    float width, height;
    int32_t stride;
    int32_t origin; /* The pair at (0, 0) of the first layer. */
} xr_level;

struct xrast_texture {
    xrast_texture_desc desc;
    int32_t level_count;
    int32_t layer_stride;
    xr_level levels[XR_MAX_LEVELS];
    const xr_texel_pair *pairs;
    atomic_size_t *users; /* How many clones share the pairs. It starts their block of memory. */
};

static inline int32_t xr_texel_words(const xrast_texture *texture)
{
    return texture->desc.format == XRAST_TEXEL_RGBA16F ? 2 : 1;
}

/* From a texel's pair to the one that holds its blue and alpha halves. */
static inline size_t xr_second_word_offset(const xrast_texture *texture)
{
    return (size_t)texture->layer_stride * (size_t)texture->desc.layers;
}

typedef struct xr_texture_binding {
    const xrast_texture *texture;
    xrast_sampler sampler;
    bool is_cube; /* Its faces are clamped, whatever the sampler says. */
} xr_texture_binding;

/* What a shader reads where no texture is bound. */
extern const xrast_texture xr_grey_texture;

/* Call this before changing a texture, so that its clones keep their texels. */
bool xr_texture_unshare(xrast_texture *texture, xrast_diagnostics *diagnostics);

/* Replaces an area of one level, whose rows count from the top, with texels in the form of
 * xrast_texture_desc's. Threads may each put different texels at once. */
void xr_texture_put(xrast_texture *texture, int32_t layer, int32_t level, xrast_rect area,
                    const void *texels);

/* After the largest level has been put, makes the borders and the smaller levels. */
void xr_texture_complete(xrast_texture *texture, int32_t layer);

/* Replaces one whole level of a complete layer, and leaves the others as they are. */
void xr_texture_put_level(xrast_texture *texture, int32_t layer, int32_t level, const void *texels);

/* sample.c: sampling one lane at a time, which the kernels must match. */

/* About how many texels a pixel spans, for these changes in texels from one pixel to the next. */
float xr_texel_span(float du_dx, float dv_dx, float du_dy, float dv_dy);

/* The mip level, in steps of 1/256 and not yet clamped, for these changes of (u, v) from one pixel to the
 * next. */
float xr_texture_lod(const xrast_texture *texture, float du_dx, float dv_dx, float du_dy, float dv_dy);

void xr_texture_sample(const xr_texture_binding *binding, float u, float v, float lod, float layer,
                       float color[4]);

#endif
