/* From a file's channels to RGBA. */
#include "assets/image/channels.h"

#include <string.h>

uint32_t xr_color_channel_count(xr_color_model model)
{
    return model == XR_MODEL_CMYK ? 4 : model == XR_MODEL_RGB ? 3 : 1;
}

static void store_color(const xr_channels *channels, uint32_t channel, uint8_t level, uint8_t *pixel)
{
    if (channels->model == XR_MODEL_GREY) {
        memset(pixel, level, 3);
    } else if (channel < 3) {
        pixel[channel] = level;
    } else {
        /* With no colour profile, each ink simply takes away its share of the light. */
        for (size_t i = 0; i < 3; i++) {
            pixel[i] = (uint8_t)((pixel[i] * level + 127) / 255);
        }
    }
}

void xr_store_channel(const xr_channels *channels, uint32_t channel, const uint8_t *row, size_t first,
                      size_t step, size_t count, uint8_t *pixels)
{
    const uint32_t alpha = xr_color_channel_count(channels->model);
    const uint32_t depth = channels->depth;
    const uint32_t stretch = depth < 8 ? 255 / ((1U << depth) - 1) : 1;
    for (size_t x = 0; x < count && channel <= alpha; x++, pixels += 4) {
        const uint32_t sample = xr_sample_at(row, first + x * step, depth);
        const uint8_t level = (uint8_t)(depth == 16 ? sample >> 8 : sample * stretch);
        if (channel == alpha) {
            pixels[3] = level;
        } else if (channels->model == XR_MODEL_INDEXED) {
            memcpy(pixels, channels->palette[sample & 255], 3);
            pixels[3] = sample + 1 == channels->transparent_index ? 0 : 255;
        } else {
            store_color(channels, channel, channels->inverted ? (uint8_t)~level : level, pixels);
        }
    }
}

/* stored = colour * alpha + matte * (1 - alpha) */
void xr_remove_matte(xr_image image, int matte)
{
    uint8_t *pixel = image.pixels;
    for (size_t left = (size_t)image.width * (size_t)image.height; left > 0; left--, pixel += 4) {
        const int alpha = pixel[3];
        for (size_t i = 0; i < 3 && alpha > 0 && alpha < 255; i++) {
            const int level = (255 * pixel[i] - matte * (255 - alpha) + alpha / 2) / alpha;
            pixel[i] = (uint8_t)(level < 0 ? 0 : level > 255 ? 255 : level);
        }
    }
}

/* A byte n below 128 is followed by n + 1 bytes as they are, and one above by a byte to repeat 257 - n times.
 */
void xr_unpack_bits(const xr_image_reader *reader, const uint8_t *packed, size_t packed_size, uint8_t *output,
                    size_t size)
{
    xr_image_reader runs = *reader;
    runs.bytes = packed;
    runs.size = packed_size;
    for (size_t offset = 0, done = 0; done < size;) {
        const size_t code = *xr_image_take(&runs, &offset, 1);
        const size_t count = xr_smaller_size(code < 128   ? code + 1
                                             : code > 128 ? 257 - code
                                                          : 0,
                                             size - done);
        if (code < 128) {
            memcpy(output + done, xr_image_take(&runs, &offset, count), count);
        } else if (code > 128) {
            memset(output + done, *xr_image_take(&runs, &offset, 1), count);
        }
        done += count;
    }
}
