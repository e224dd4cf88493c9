/* Decoding and damaging image files, for tests. */
#include "support/images.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DAMAGED_COPIES = 300, MOST_PIXELS_TO_WRITE = 1 << 16 };

uint32_t next_image_random(uint32_t *seed)
{
    *seed = (uint32_t)(*seed * UINT64_C(1664525) + 1013904223);
    uint32_t mixed = (uint32_t)((*seed ^ *seed >> 15) * UINT64_C(0x2C1B3C6D));
    return mixed ^ mixed >> 16;
}

xrast_image *decode_exact_copy(const void *bytes, size_t size, xrast_diagnostics *diagnostics)
{
    uint8_t *copy = size > 0 ? memcpy(malloc(size), bytes, size) : NULL;
    xrast_image *image = xrast_image_decode("picture", copy, size, diagnostics);
    free(copy);
    return image;
}

xrast_image *assert_image_decodes(const void *bytes, size_t size)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_image *image = decode_exact_copy(bytes, size, diagnostics);
    if (!image) {
        ck_abort_msg("%s", xrast_diagnostics_get(diagnostics, 0)->message);
    }
    xrast_diagnostics_destroy(diagnostics);
    return image;
}

void assert_image_refused(const void *bytes, size_t size, const char *id, const char *part)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    ck_assert_msg(!decode_exact_copy(bytes, size, diagnostics), "accepted, rather than: %s", part);
    const xrast_diagnostic *error = xrast_diagnostics_get(diagnostics, 0);
    ck_assert_msg(strstr(error->message, part), "'%s' lacks '%s'", error->message, part);
    ck_assert_str_eq(error->id, id);
    ck_assert_str_eq(error->file, "picture");
    xrast_diagnostics_destroy(diagnostics);
}

void assert_survives_damage(const uint8_t *bytes, size_t size, size_t optional_tail)
{
    for (size_t length = 0; length + optional_tail < size; length++) {
        if (decode_exact_copy(bytes, length, NULL)) {
            ck_abort_msg("accepted %zu bytes of %zu", length, size);
        }
    }
    uint32_t seed = 1;
    uint8_t *copy = malloc(size);
    for (int i = 0; i < DAMAGED_COPIES; i++) {
        memcpy(copy, bytes, size);
        for (int flips = 1 + i % 3; flips > 0; flips--) {
            size_t bit = next_image_random(&seed) % (8 * size);
            copy[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        check_image_input(copy, size);
    }
    free(copy);
}

size_t read_image_file(const char *path, uint8_t *bytes, size_t capacity)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    size_t size = fread(bytes, 1, capacity, file);
    fclose(file);
    ck_assert_uint_lt(size, capacity);
    return size;
}

static bool survives_writing(const xrast_image *image)
{
    xrast_png_desc desc = xrast_png_desc_default();
    desc.width = xrast_image_width(image);
    desc.height = xrast_image_height(image);
    desc.pixels = xrast_image_pixels(image);
    desc.format = xrast_image_has_alpha(image) ? XRAST_PNG_RGBA : XRAST_PNG_RGB_FROM_RGBA;
    desc.threads = 1;
    size_t pixels = (size_t)desc.width * (size_t)desc.height;
    if (pixels > MOST_PIXELS_TO_WRITE) {
        return true;
    }
    size_t size;
    uint8_t *file = xrast_png_encode(&desc, &size, NULL);
    xrast_image *again = xrast_image_decode("again", file, size, NULL);
    bool same = again && memcmp(xrast_image_pixels(again), desc.pixels, 4 * pixels) == 0;
    xrast_image_destroy(again);
    free(file);
    return same;
}

void check_image_input(const uint8_t *bytes, size_t size)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_image *image = decode_exact_copy(bytes, size, diagnostics);
    if (image ? !survives_writing(image) : xrast_diagnostics_count(diagnostics) != 1) {
        abort();
    }
    xrast_image_destroy(image);
    xrast_diagnostics_destroy(diagnostics);
}

uint32_t plain_crc32(const uint8_t *bytes, size_t size)
{
    uint32_t crc = UINT32_MAX;
    for (size_t bit = 0; bit < 8 * size; bit++) {
        crc = (crc ^ (uint32_t)bytes[bit / 8] >> bit % 8) & 1 ? crc >> 1 ^ 0xEDB88320 : crc >> 1;
    }
    return ~crc;
}

void put_big32(uint8_t *bytes, size_t value)
{
    for (size_t i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}
