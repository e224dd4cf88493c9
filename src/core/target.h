/* The formats of a target, and how it lies in memory.
 *
 * The picture is in row order. All else is in the order that the wide path visits it: 64x64 tiles, each with
 * a plane of 32-bit words for each sample, of 4x4 stamps, of 2x2 quads, each in row order within the larger.
 * So the 16 words of a stamp are these pixels:
 *
 *      0  1  4  5
 *      2  3  6  7
 *      8  9 12 13
 *     10 11 14 15
 *
 * - Stencil is the top byte of a word. Depth is the rest of that word, unless it is a float.
 * - With one sample of bytes, the picture is the colour buffer. Otherwise colour has planes too, which are
 *   resolved into the picture whenever they change. A word holds four bytes or two halves, red lowest.
 * - Most stamps lie inside a triangle, and each of their pixels has one colour in all its samples. Only the
 *   first sample's is stored, until an edge splits the stamp. */
#ifndef XR_CORE_TARGET_H
#define XR_CORE_TARGET_H

#include "core/color.h"

/* format.c */

typedef struct xr_color_layout {
    const char *name;
    uint32_t words; /* of 32 bits, for each sample */
} xr_color_layout;

typedef struct xr_depth_layout {
    const char *name;
    uint32_t steps;    /* from 0 to 1; 0 if it is a float */
    uint32_t words;    /* for depth and stencil together */
    float offset_unit; /* for a float, in proportion to its leading bit */
    bool has_stencil;
} xr_depth_layout;

extern const xr_color_layout xr_color_layouts[];
extern const xr_depth_layout xr_depth_layouts[];

/* xrast_depth_to_number and xrast_depth_from_number, for loops that already run in the default floating-point
 * mode. Setting that mode costs far more than the conversion. */
double xr_depth_number(const xrast_target_desc *desc, uint32_t depth);
uint32_t xr_stored_depth(const xrast_target_desc *desc, float number);

/* What one of `offset_units` adds to a triangle whose largest depth is given. */
float xr_offset_unit(xrast_depth_format format, float largest_depth);

/* Alpha to coverage turns alpha into a level from 0 to 4 for each sample. A sample is kept from its threshold
 * up, and those differ across each quad of pixels, which dithers the result. */
uint32_t xr_alpha_level(const xrast_target_desc *format, float alpha);
uint32_t xr_alpha_threshold(uint32_t samples, uint32_t sample, int32_t x, int32_t y);

enum {
    XR_TILE_SHIFT = 6,
    XR_TILE_SIDE = 1 << XR_TILE_SHIFT,
    XR_TILE_PIXELS = XR_TILE_SIDE * XR_TILE_SIDE,
    XR_STAMP_SIDE = 4,
    XR_STAMP_PIXELS = XR_STAMP_SIDE * XR_STAMP_SIDE,
    XR_STAMPS_ACROSS = XR_TILE_SIDE / XR_STAMP_SIDE,
    XR_TILE_STAMPS = XR_STAMPS_ACROSS * XR_STAMPS_ACROSS,
    XR_STENCIL_SHIFT = 24,
};

struct xrast_target {
    xrast_target_desc desc;
    int32_t tiles_across, tiles_down;
    size_t size; /* of the one allocation, which starts at `depth` */
    uint32_t *depth;
    uint32_t *stencil;            /* The same as `depth`, unless that is a float. */
    uint32_t *colors[2];          /* NULL where the format has no such word, or the picture serves. */
    bool *is_split;               /* for each stamp */
    uint8_t *picture;             /* NULL if there is no colour. */
    struct xrast_context *holder; /* The context whose commands wait for the target, if any. */
};

/* Where the pixel (x, y) of a tile is within a plane. */
static inline int32_t xr_place_in_tile(int32_t x, int32_t y)
{
    const int32_t stamp = y / XR_STAMP_SIDE * XR_STAMPS_ACROSS + x / XR_STAMP_SIDE;
    return stamp * XR_STAMP_PIXELS + (y & 2) * 4 + (x & 2) * 2 + (y & 1) * 2 + (x & 1);
}

/* A pixel's word in the planes of its first sample, and its stamp. The next sample is XR_TILE_PIXELS on. */
typedef struct xr_address {
    size_t word, stamp;
} xr_address;

static inline xr_address xr_address_of(const xrast_target *target, int32_t x, int32_t y)
{
    const size_t tile =
        (size_t)(y >> XR_TILE_SHIFT) * (size_t)target->tiles_across + (size_t)(x >> XR_TILE_SHIFT);
    const size_t place = (size_t)xr_place_in_tile(x & (XR_TILE_SIDE - 1), y & (XR_TILE_SIDE - 1));
    return (xr_address){tile * target->desc.samples * XR_TILE_PIXELS + place,
                        tile * XR_TILE_STAMPS + place / XR_STAMP_PIXELS};
}

static inline uint8_t *xr_color_at(const xrast_target *target, int32_t x, int32_t y)
{
    return target->picture + 4 * ((size_t)y * (size_t)target->desc.width + (size_t)x);
}

/* The bits of a word of `depth` that are depth. */
static inline uint32_t xr_depth_bits(const xrast_target *target)
{
    return target->depth == target->stencil ? XRAST_DEPTH_MAX : UINT32_MAX;
}

/* samples.c. These expect the default floating-point mode. */

/* A sample that is on the target. Storing takes a set of xrast_buffer bits; after storing a pixel's samples,
 * resolve it. */
void xr_load_sample(const xrast_target *target, int32_t x, int32_t y, uint32_t sample, xrast_pixel *value);
void xr_store_sample(xrast_target *target, int32_t x, int32_t y, uint32_t sample, uint32_t buffers,
                     const xrast_pixel *value);
void xr_resolve_pixel(xrast_target *target, int32_t x, int32_t y);

/* As xrast_target_pixel, for a pixel that is on the target. */
void xr_load_pixel(const xrast_target *target, int32_t x, int32_t y, xrast_pixel *pixel);

/* For a target with planes of colour: sets the colour of `pixel` to the mean of its samples. */
void xr_mean_color(const xrast_target *target, xr_address at, xrast_pixel *pixel);

/* Gives each sample of the stamp its own copy of the colours. */
void xr_split_stamp(xrast_target *target, xr_address at);

/* Sets the colour of `pixel` to what a format stores for these numbers. */
void xr_encode_color(const xrast_target_desc *format, const float color[4], xrast_pixel *pixel);

/* The reverse, for one channel. */
float xr_channel_value(xrast_color_format format, const xrast_pixel *pixel, int channel);

/* A word of a plane of colour. */
static inline uint32_t xr_color_word(xrast_color_format format, const xrast_pixel *pixel, size_t word)
{
    const uint8_t *bytes = pixel->color;
    return format == XRAST_COLOR_RGBA16F
               ? pixel->half[2 * word] | (uint32_t)pixel->half[2 * word + 1] << 16
               : bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

#endif
