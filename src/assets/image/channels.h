/* Samples of any depth, and the colour models that PSD and TIFF share. */
#ifndef XR_ASSETS_IMAGE_CHANNELS_H
#define XR_ASSETS_IMAGE_CHANNELS_H

#include "assets/image/reader.h"
#include "base/bytes.h"

/* From a row of samples of 1, 2, 4, 8 or 16 bits, with the highest bits first. */
static inline uint32_t xr_sample_at(const uint8_t *row, size_t index, uint32_t depth)
{
    if (depth == 16) {
        return xr_load_big16(row + 2 * index);
    }
    const size_t bit = index * depth;
    return (uint32_t)row[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1);
}

typedef enum xr_color_model { XR_MODEL_GREY, XR_MODEL_INDEXED, XR_MODEL_RGB, XR_MODEL_CMYK } xr_color_model;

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

/* Decodes PackBits, the run-length code of both formats, until the output is full. */
void xr_unpack_bits(const xr_image_reader *reader, const uint8_t *packed, size_t packed_size, uint8_t *output,
                    size_t size);

#endif
