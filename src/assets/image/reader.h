/* What the readers of each format share. */
#ifndef XR_ASSETS_IMAGE_READER_H
#define XR_ASSETS_IMAGE_READER_H

#include "assets/image/image.h"
#include "assets/inflate.h"
#include "base/bytes.h"

/* An image file, or a section of one. */
typedef struct xr_image_reader {
    xr_task *task;    /* for the pixels */
    xr_task *scratch; /* for all else */
    xr_place place;
    const char *format;
    const uint8_t *bytes;
    size_t size, offset;
    const char *if_short;          /* The reason to give if it ends too soon. */
    xr_pixel_allowance *allowance; /* or NULL */
} xr_image_reader;

/* Each gives the reason as a clause: "its palette is missing". */
_Noreturn void xr_image_fail_damaged(const xr_image_reader *reader, const char *reason);
_Noreturn void xr_image_fail_unsupported(const xr_image_reader *reader, const char *reason);

static inline void xr_image_require(const xr_image_reader *reader, bool is_sound, const char *reason)
{
    if (!is_sound) {
        xr_image_fail_damaged(reader, reason);
    }
}

static inline xr_inflate_origin xr_image_origin(const xr_image_reader *reader)
{
    return (xr_inflate_origin){reader->place, "bad-image", reader->format};
}

/* `size` bytes: those at an offset; the next, which are moved past; and the next as a reader of their own.
 * Each fails if the reader ends first. */
const uint8_t *xr_image_at(const xr_image_reader *reader, size_t offset, size_t size);
const uint8_t *xr_image_take(xr_image_reader *reader, size_t size);
xr_image_reader xr_image_section(xr_image_reader *reader, size_t size);

/* An image with no pixels yet, if its size is within the limits. */
xr_image xr_image_of_size(const xr_image_reader *reader, uint32_t width, uint32_t height);

/* The same with pixels of opaque black. */
xr_image xr_image_blank(const xr_image_reader *reader, uint32_t width, uint32_t height);

/* Turns the picture over, left for right and top for bottom. */
void xr_image_flip(xr_image image, bool across, bool down);

/* For pixels whose spare bits are alpha in some files, and simply zero in others. Unless it has alpha
 * already, or may have and some is not 0, this makes the image opaque. */
void xr_image_settle_alpha(xr_image *image, bool may_have_alpha);

xr_image xr_png_read(xr_image_reader *reader);
xr_image xr_jpeg_read(xr_image_reader *reader);
xr_image xr_tga_read(xr_image_reader *reader);
xr_image xr_bmp_read(xr_image_reader *reader);
xr_image xr_psd_read(xr_image_reader *reader);
xr_image xr_tiff_read(xr_image_reader *reader);

/* TGA has no signature: this says whether the header makes sense as one. */
bool xr_tga_is_plausible(const xr_image_reader *reader);

/* Samples of any depth, and the colour models that BMP, PSD and TIFF share. */

/* From a row of samples of 1, 2, 4, 8 or 16 bits, with the highest bits first. */
static inline uint32_t xr_sample_at(const uint8_t *row, size_t index, uint32_t depth)
{
    if (depth == 16) {
        return xr_load_big16(row + 2 * index);
    }
    const size_t bit = index * depth;
    return (uint32_t)row[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1);
}

typedef enum xr_color_model { XR_IMAGE_GREY, XR_IMAGE_INDEXED, XR_IMAGE_RGB, XR_IMAGE_CMYK } xr_color_model;

/* The colour's channels come first. The next is alpha, and any further ones are ignored. */
typedef struct xr_channels {
    xr_color_model model;
    uint32_t depth;
    bool inverted; /* A larger sample of the colour is darker. */
    uint8_t palette[256][3];
    uint32_t transparent_index; /* From 1; 0 for none. */
} xr_channels;

uint32_t xr_color_channel_count(xr_color_model model);

/* Stores one channel of `count` pixels, from every `step`th sample of the row, starting at `first`. Black ink
 * must come after the other three. */
void xr_store_channel(const xr_channels *channels, uint32_t channel, const uint8_t *row, size_t first,
                      size_t step, size_t count, uint8_t *pixels);

/* Recovers colours that were blended by their alpha with this level of grey. */
void xr_remove_matte(xr_image image, int matte);

/* Decodes PackBits, the run-length code of PSD and TIFF, until the output is full. */
void xr_unpack_bits(xr_image_reader packed, uint8_t *output, size_t size);

#endif
