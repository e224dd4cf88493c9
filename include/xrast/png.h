/* Writing PNG files. Unlike the rest of image.h, this is in libxrast-core.a. */
#ifndef XRAST_PNG_H
#define XRAST_PNG_H

#include <xrast/diagnostics.h>

XRAST_BEGIN_DECLS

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
    bool quick; /* Spend little time on compression. A flat picture may come out a few times as large. */
} xrast_png_desc;

/* RGBA of size 0 x 0, on every core. */
XRAST_API xrast_png_desc xrast_png_desc_default(void);

/* The file's bytes, which the caller frees. */
XRAST_API uint8_t *xrast_png_encode(const xrast_png_desc *desc, size_t *size, xrast_diagnostics *diagnostics);

/* Writes the file whole or not at all: a failure keeps an existing one. */
XRAST_API bool xrast_png_write(const char *path, const xrast_png_desc *desc, xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
