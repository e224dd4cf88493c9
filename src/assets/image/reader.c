/* The bounds, limits and failures that the readers of every format share. */
#include "assets/image/reader.h"

#include <inttypes.h>
#include <string.h>

/* So that a small file cannot demand huge memory, one with more pixels than this must be large to match. */
#define PIXELS_FOR_ANY_FILE ((size_t)8192 * 8192)
#define PIXELS_FOR_EACH_BYTE 16

/* A texture takes several times the memory of its image. */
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

void xr_image_fail_truncated(const xr_image_reader *reader)
{
    xr_image_fail_damaged(reader, "it is cut short");
}

const uint8_t *xr_image_take(const xr_image_reader *reader, size_t *offset, size_t size)
{
    if (*offset > reader->size || size > reader->size - *offset) {
        xr_image_fail_truncated(reader);
    }
    *offset += size;
    return reader->bytes + *offset - size;
}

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
    if (width == 0 || height == 0) {
        xr_image_fail_damaged(reader, "its width or height is 0");
    }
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
