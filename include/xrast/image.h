/* Reading image files, and comparing pictures. docs/models.md lists the formats, and png.h writes one. */
#ifndef XRAST_IMAGE_H
#define XRAST_IMAGE_H

#include <xrast/png.h>

XRAST_BEGIN_DECLS

typedef struct xrast_image xrast_image;

/* The content decides the format, not the name. 16-bit samples give their high byte, and colour profiles are
 * ignored. */
XRAST_API xrast_image *xrast_image_load(const char *path, xrast_diagnostics *diagnostics);

/* The same from memory. Diagnostics give `name` as the file. */
XRAST_API xrast_image *xrast_image_decode(const char *name, const void *bytes, size_t size,
                                          xrast_diagnostics *diagnostics);
XRAST_API void xrast_image_destroy(xrast_image *image);

/* For a NULL image, these four give zeros. */
XRAST_API int32_t xrast_image_width(const xrast_image *image);
XRAST_API int32_t xrast_image_height(const xrast_image *image);

/* Whether the file has an alpha channel or transparent colours. If not, every alpha is 255. */
XRAST_API bool xrast_image_has_alpha(const xrast_image *image);

/* width * height pixels of R, G, B, A, with no gap between rows. */
XRAST_API const uint8_t *xrast_image_pixels(const xrast_image *image);

#define XRAST_HISTOGRAM_SIZE 25

typedef struct xrast_comparison_desc {
    int32_t width, height;
    const uint8_t *expected, *actual; /* width * height pixels of R, G, B, A each */
    bool alpha;                       /* Whether alpha counts. */
    bool depth;                       /* R, G and B are one number of 24 bits, and alpha does not count. */
    uint32_t tolerance;               /* A pixel differs if a channel is further off than this. */
    /* Optional outputs for each pixel. The mask gets one byte: 255 if the pixel differs, else 0. The picture
     * gets opaque RGBA: red if it differs, yellow if it is off within the tolerance, else a dim grey copy. */
    uint8_t *mask, *picture;
    /* If not NULL, XRAST_HISTOGRAM_SIZE counts to add to: of the pixels that are off by 0, by 1, by 2 or 3,
     * by 4 to 7, and so on. The last count also takes all that are off by more. */
    size_t *histogram;
    bool float_depth; /* With `depth`: R, G, B and A are the 32 bits of a float, whose last bit is a step. */
    /* The channels are half floats, whose last bit is a step. Each picture holds width * height pixels of
     * their high bytes, and after them as many of their low bytes. */
    bool halves;
} xrast_comparison_desc;

typedef struct xrast_difference {
    size_t pixel_count;       /* How many pixels differ. */
    xrast_rect bounds;        /* Around them; all zeros if there are none. */
    int32_t first_x, first_y; /* The first of them in row order. */
    uint32_t largest;         /* The most that any channel is off, whatever the tolerance. */
} xrast_difference;

/* Exact, with alpha, of size 0 x 0. */
XRAST_API xrast_comparison_desc xrast_comparison_desc_default(void);

/* A picture that is NULL, as after a failed load, matches nothing: SIZE_MAX pixels differ. */
XRAST_API xrast_difference xrast_compare_pixels(const xrast_comparison_desc *desc);

XRAST_END_DECLS

#endif
