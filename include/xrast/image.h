/* Reading PNG, JPEG and TGA, writing PNG, and comparing pictures. See docs/images.md. */
#ifndef XRAST_IMAGE_H
#define XRAST_IMAGE_H

#include <xrast/diagnostics.h>

XRAST_BEGIN_DECLS

typedef struct xrast_image xrast_image;

/* The content decides the format, not the name. 16-bit samples give their high byte, and colour profiles are
 * ignored. */
XRAST_API xrast_image *xrast_image_load(const char *path, xrast_diagnostics *diagnostics);

/* The same from memory. Diagnostics give `name` as the file. */
XRAST_API xrast_image *xrast_image_decode(const char *name, const void *bytes, size_t size,
                                          xrast_diagnostics *diagnostics);
XRAST_API void xrast_image_destroy(xrast_image *image);

XRAST_API int32_t xrast_image_width(const xrast_image *image);
XRAST_API int32_t xrast_image_height(const xrast_image *image);

/* Whether the file has an alpha channel or transparent colours. If not, every alpha is 255. */
XRAST_API bool xrast_image_has_alpha(const xrast_image *image);

/* width * height pixels of R, G, B, A, with no gap between rows. */
XRAST_API const uint8_t *xrast_image_pixels(const xrast_image *image);

typedef enum xrast_png_format {
    XRAST_PNG_RGBA,
    XRAST_PNG_RGB_FROM_RGBA, /* Four bytes a pixel in memory; the file leaves out the fourth. */
    XRAST_PNG_RGB,
    XRAST_PNG_GREY,
} xrast_png_format;

typedef struct xrast_png_desc {
    int32_t width, height; /* From 1 to XRAST_MAX_SIDE. */
    xrast_png_format format;
    uint32_t threads;   /* 0 uses the cores that this process may use. The file never depends on it. */
    const void *pixels; /* One byte a channel, with no gap between rows. */
} xrast_png_desc;

/* RGBA of size 0 x 0, on every core. */
XRAST_API xrast_png_desc xrast_png_desc_default(void);

/* The file's bytes, which the caller frees. */
XRAST_API uint8_t *xrast_png_encode(const xrast_png_desc *desc, size_t *size, xrast_diagnostics *diagnostics);

/* Encodes, then writes as xrast_file_write does. */
XRAST_API bool xrast_png_write(const char *path, const xrast_png_desc *desc, xrast_diagnostics *diagnostics);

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
     * by 4 to 7, and so on. */
    size_t *histogram;
} xrast_comparison_desc;

typedef struct xrast_difference {
    size_t pixel_count;       /* How many pixels differ. */
    xrast_rect bounds;        /* Around them; all zeros if there are none. */
    int32_t first_x, first_y; /* The first of them in row order. */
    uint32_t largest;         /* The most that any channel is off, whatever the tolerance. */
} xrast_difference;

/* Exact, with alpha, of size 0 x 0. */
XRAST_API xrast_comparison_desc xrast_comparison_desc_default(void);
XRAST_API xrast_difference xrast_compare_pixels(const xrast_comparison_desc *desc);

XRAST_END_DECLS

#endif
