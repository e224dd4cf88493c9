/* What the readers of each format share. */
#ifndef XR_ASSETS_IMAGE_READER_H
#define XR_ASSETS_IMAGE_READER_H

#include "assets/image/image.h"
#include "assets/inflate.h"

typedef struct xr_image_reader {
    xr_task *task;    /* for the pixels */
    xr_task *scratch; /* for all else */
    xr_place place;
    const char *format;
    const uint8_t *bytes;
    size_t size;
    xr_pixel_allowance *allowance; /* or NULL */
} xr_image_reader;

/* Each gives the reason as a clause: "its palette is missing". */
_Noreturn void xr_image_fail_damaged(const xr_image_reader *reader, const char *reason);
_Noreturn void xr_image_fail_unsupported(const xr_image_reader *reader, const char *reason);
_Noreturn void xr_image_fail_truncated(const xr_image_reader *reader);

static inline xr_inflate_origin xr_image_origin(const xr_image_reader *reader)
{
    return (xr_inflate_origin){reader->place, "bad-image", reader->format};
}

/* The `size` bytes at *offset, which moves past them. Fails if the file ends first. */
const uint8_t *xr_image_take(const xr_image_reader *reader, size_t *offset, size_t size);

/* An image with no pixels yet, if its size is within the limits. */
xr_image xr_image_of_size(const xr_image_reader *reader, uint32_t width, uint32_t height);

/* The same with pixels of opaque black. */
xr_image xr_image_blank(const xr_image_reader *reader, uint32_t width, uint32_t height);

xr_image xr_png_read(const xr_image_reader *reader);
xr_image xr_jpeg_read(const xr_image_reader *reader);
xr_image xr_tga_read(const xr_image_reader *reader);
xr_image xr_bmp_read(const xr_image_reader *reader);
xr_image xr_psd_read(const xr_image_reader *reader);
xr_image xr_tiff_read(const xr_image_reader *reader);

/* Turns the picture over, left for right and top for bottom. */
void xr_image_flip(xr_image image, bool across, bool down);

/* TGA has no signature: this says whether the header makes sense as one. */
bool xr_tga_is_plausible(const xr_image_reader *reader);

#endif
