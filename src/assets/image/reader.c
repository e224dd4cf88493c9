/* What the readers of every format share: failures, bounds and limits, and the way from their channels to
 * RGBA. */
#include "assets/image/reader.h"

#include <inttypes.h>
#include <string.h>

/* So that a small file cannot demand huge memory, one with more pixels than this must be large to match. */
#define PIXELS_FOR_ANY_FILE ((size_t)8192 * 8192)
#define PIXELS_FOR_EACH_BYTE 16

/* The same for all the images that share an allowance. These become textures, which take several times the
 * memory of an image. */
#define SHARED_PIXELS_FOR_ANY_FILES ((size_t)8192 * 4096)
#define SHARED_PIXELS_FOR_EACH_BYTE 64

void xr_image_fail_damaged(const xr_image_reader *reader, const char *reason)
{
    xr_fail(reader->task, reader->place, "bad-image", "this %s file is damaged: %s", reader->format, reason);
}

void xr_image_fail_unsupported(const xr_image_reader *reader, const char *reason)
{
    xr_fail(reader->task, reader->place, "unsupported-image",
            "xrast cannot read this %s file, as %s; save it again as an ordinary PNG", reader->format,
            reason);
}

/* Written so that no sum can overflow, whatever numbers the file gives. */
const uint8_t *xr_image_at(const xr_image_reader *reader, size_t offset, size_t size)
{
    xr_image_require(reader, offset <= reader->size && size <= reader->size - offset, reader->if_short);
    return reader->bytes + offset;
}

const uint8_t *xr_image_take(xr_image_reader *reader, size_t size)
{
    const uint8_t *bytes = xr_image_at(reader, reader->offset, size);
    reader->offset += size;
    return bytes;
}

xr_image_reader xr_image_section(xr_image_reader *reader, size_t size)
{
    xr_image_reader section = *reader;
    section.bytes = xr_image_take(reader, size);
    section.size = size;
    section.offset = 0;
    return section;
}

/* Adding before testing means that two threads cannot both take the last of the allowance. */
static void charge(xr_task *task, xr_pixel_allowance *allowance, size_t pixels)
{
    const uint64_t limit = SHARED_PIXELS_FOR_ANY_FILES + SHARED_PIXELS_FOR_EACH_BYTE * allowance->file_bytes +
                           allowance->granted;
    if (atomic_fetch_add(&allowance->spent, pixels) + pixels > limit) {
        xr_fail(task, allowance->place, "limit-exceeded",
                "the textures have more than %" PRIu64
                " pixels together, the limit for files of their size; scale the plainest down",
                limit);
    }
}

xr_image xr_image_of_size(const xr_image_reader *reader, uint32_t width, uint32_t height)
{
    xr_image_require(reader, width > 0 && height > 0, "its width or height is 0");
    if (width > XRAST_MAX_SIDE || height > XRAST_MAX_SIDE) {
        xr_fail(reader->task, reader->place, "image-too-large",
                "this image is %" PRIu32 "x%" PRIu32 ", and no side may be longer than %d; scale it down",
                width, height, XRAST_MAX_SIDE);
    }
    size_t pixels = (size_t)width * height;
    if (pixels > PIXELS_FOR_ANY_FILE && pixels / PIXELS_FOR_EACH_BYTE > reader->size) {
        xr_fail(reader->task, reader->place, "image-too-large",
                "this image is %" PRIu32 "x%" PRIu32
                ", and a file of only %zu bytes may hold no more than %zu "
                "pixels; scale it down",
                width, height, reader->size, PIXELS_FOR_ANY_FILE);
    }
    if (reader->allowance) {
        charge(reader->task, reader->allowance, pixels);
    }
    return (xr_image){.width = (int32_t)width, .height = (int32_t)height};
}

xr_image xr_image_blank(const xr_image_reader *reader, uint32_t width, uint32_t height)
{
    xr_image image = xr_image_of_size(reader, width, height);
    image.pixels = xr_alloc_large(reader->task, 4 * (size_t)width * height);
    for (size_t i = 0; i < (size_t)width * height; i++) {
        memcpy(image.pixels + 4 * i, (const uint8_t[]){0, 0, 0, 255}, 4);
    }
    return image;
}

static void swap_pixels(uint8_t *a, uint8_t *b, size_t count)
{
    for (size_t i = 0; i < 4 * count; i += 4) {
        uint8_t kept[4];
        memcpy(kept, a + i, 4);
        memcpy(a + i, b + i, 4);
        memcpy(b + i, kept, 4);
    }
}

void xr_image_flip(xr_image image, bool across, bool down)
{
    size_t width = (size_t)image.width;
    size_t height = (size_t)image.height;
    uint8_t *pixels = image.pixels;
    for (size_t y = 0; down && y < height / 2; y++) {
        swap_pixels(pixels + 4 * width * y, pixels + 4 * width * (height - 1 - y), width);
    }
    for (size_t y = 0; across && y < height; y++) {
        for (size_t x = 0; x < width / 2; x++) {
            swap_pixels(pixels + 4 * (width * y + x), pixels + 4 * (width * y + width - 1 - x), 1);
        }
    }
}

void xr_image_settle_alpha(xr_image *image, bool may_have_alpha)
{
    const size_t size = 4 * (size_t)image->width * (size_t)image->height;
    uint8_t *pixels = image->pixels;
    bool has_alpha = image->has_alpha;
    for (size_t i = 3; may_have_alpha && !has_alpha && i < size; i += 4) {
        has_alpha = pixels[i] != 0;
    }
    for (size_t i = 3; !has_alpha && i < size; i += 4) {
        pixels[i] = 255;
    }
    image->has_alpha = has_alpha;
}

uint32_t xr_color_channel_count(xr_color_model model)
{
    return model == XR_IMAGE_CMYK ? 4 : model == XR_IMAGE_RGB ? 3 : 1;
}

/* For CMYK the level is the light that an ink lets through, so cyan, magenta and yellow are stored as red,
 * green and blue. */
static void store_color(const xr_channels *channels, uint32_t channel, uint8_t level, uint8_t *pixel)
{
    if (channels->model == XR_IMAGE_GREY) {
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
    /* A small sample is stretched over the range of a byte, and one of 16 bits gives its high byte. */
    const uint32_t stretch = depth < 8 ? 255 / ((1U << depth) - 1) : 1;
    for (size_t x = 0; x < count && channel <= alpha; x++, pixels += 4) {
        const uint32_t sample = xr_sample_at(row, first + x * step, depth);
        const uint8_t level = (uint8_t)(depth == 16 ? sample >> 8 : sample * stretch);
        if (channel == alpha) {
            pixels[3] = level;
        } else if (channels->model == XR_IMAGE_INDEXED) {
            memcpy(pixels, channels->palette[sample & 255], 3);
            pixels[3] = sample + 1 == channels->transparent_index ? 0 : 255;
        } else {
            store_color(channels, channel, channels->inverted ? (uint8_t)~level : level, pixels);
        }
    }
}

/* Solves stored = colour * alpha + matte * (1 - alpha) for the colour. With an alpha of 0 it is lost. */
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
 * 128 itself does nothing. */
void xr_unpack_bits(xr_image_reader packed, uint8_t *output, size_t size)
{
    for (size_t done = 0; done < size;) {
        const size_t code = *xr_image_take(&packed, 1);
        const size_t count = xr_smaller_size(code < 128 ? code + 1 : 257 - code, size - done);
        if (code < 128) {
            memcpy(output + done, xr_image_take(&packed, count), count);
        } else if (code > 128) {
            memset(output + done, *xr_image_take(&packed, 1), count);
        }
        done += code == 128 ? 0 : count;
    }
}
