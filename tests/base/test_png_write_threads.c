/* The PNG writer: what it writes comes back, is small, and does not depend on the threads. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/task.h"
#include "base/zlib/checksum.h"
#include "base/zlib/huffman.h"
#include "support/faults.h"
#include "support/images.h"
#include "support/scratch.h"
#include "support/suite.h"

/* Stock stb_image_write, to compare sizes with. */
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

const char suite_name[] = "writing PNG";

typedef enum picture { FLAT, GRADIENT, TILES, TILE_MAP, NOISE, GRAIN, RAMPS, RINGS, PICTURES } picture;

static const size_t pixel_sizes[] = {
    [XRAST_PNG_RGBA] = 4, [XRAST_PNG_RGB_FROM_RGBA] = 4, [XRAST_PNG_RGB] = 3, [XRAST_PNG_GREY] = 1};

static uint32_t noise_at(uint32_t x, uint32_t y, uint32_t channel)
{
    uint32_t seed = (y * 20000 + x) * 4 + channel;
    return next_image_random(&seed);
}

static uint32_t level_at(picture kind, uint32_t x, uint32_t y, uint32_t channel)
{
    switch (kind) {
    case FLAT: return 60 * channel + 9;
    case GRADIENT: return (x * channel + y) / 3;
    case TILES: return noise_at(x % 20, y % 12, channel);
    case TILE_MAP: return noise_at(x % 8 + 8 * (noise_at(x / 8, y / 8, 0) % 8), y % 8, channel);
    case NOISE: return noise_at(x, y, channel);
    case GRAIN: return x / 4 + noise_at(x, y, channel) % 5;
    case RAMPS: return noise_at(0, y, channel) + x * (noise_at(1, y, channel) % 4);
    default: return (x * x + y * y) / (200 + 90 * channel);
    }
}

static xrast_png_desc paint(picture kind, xrast_png_format format, uint32_t width, uint32_t height)
{
    uint32_t channels = (uint32_t)pixel_sizes[format];
    uint8_t *pixels = malloc((size_t)width * height * channels);
    for (uint32_t i = 0; i < width * height * channels; i++) {
        pixels[i] = (uint8_t)level_at(kind, i / channels % width, i / channels / width, i % channels);
    }
    xrast_png_desc desc = xrast_png_desc_default();
    desc.width = (int32_t)width;
    desc.height = (int32_t)height;
    desc.format = format;
    desc.pixels = pixels;
    return desc;
}

static void release(xrast_png_desc desc)
{
    free((void *)desc.pixels);
}

static void assert_holds(const xrast_image *image, const xrast_png_desc *desc)
{
    ck_assert_int_eq(xrast_image_width(image), desc->width);
    ck_assert_int_eq(xrast_image_height(image), desc->height);
    ck_assert(xrast_image_has_alpha(image) == (desc->format == XRAST_PNG_RGBA));
    const uint8_t *source = desc->pixels;
    const uint8_t *decoded = xrast_image_pixels(image);
    size_t pixel_size = pixel_sizes[desc->format];
    for (size_t i = 0; i < 4 * (size_t)desc->width * (size_t)desc->height; i++) {
        bool opaque = i % 4 == 3 && desc->format != XRAST_PNG_RGBA;
        if (decoded[i] != (opaque ? 255 : source[i / 4 * pixel_size + i % 4 % pixel_size])) {
            ck_abort_msg("byte %zu is wrong", i);
        }
    }
}

/* Returns the size of the file. */
static size_t assert_round_trip(const xrast_png_desc *desc)
{
    size_t size;
    uint8_t *file = xrast_png_encode(desc, &size, NULL);
    xrast_image *image = assert_image_decodes(file, size);
    assert_holds(image, desc);
    xrast_image_destroy(image);
    free(file);
    return size;
}

START_TEST(small_pictures_come_back)
{
    uint32_t seed = (uint32_t)_i;
    for (uint32_t i = 0; i < 40; i++) {
        uint32_t width = 1 + next_image_random(&seed) % (2 + i);
        xrast_png_desc desc =
            paint((picture)_i, (xrast_png_format)(i % 4), width, 1 + next_image_random(&seed) % (2 + i));
        assert_round_trip(&desc);
        release(desc);
    }
}
END_TEST

static const uint32_t extreme_sizes[][2] = {{XRAST_MAX_SIDE, 5}, {1, XRAST_MAX_SIDE}, {1000, 700}};

START_TEST(long_and_large_pictures_come_back)
{
    xrast_png_desc desc = paint(RINGS, XRAST_PNG_RGB_FROM_RGBA, extreme_sizes[_i][0], extreme_sizes[_i][1]);
    desc.threads = 64;
    assert_round_trip(&desc);
    release(desc);
}
END_TEST

static void count_bytes(void *total, void *bytes, int size)
{
    (void)bytes;
    *(size_t *)total += (size_t)size;
}

START_TEST(files_are_within_a_tenth_of_stock_stb)
{
    static const uint32_t sides[] = {1, 7, 64, 330};
    for (size_t i = 0; i < XR_COUNT(sides); i++) {
        xrast_png_desc desc = paint((picture)_i, XRAST_PNG_RGB, sides[i], sides[i]);
        size_t stock = 0;
        stbi_write_png_to_func(count_bytes, &stock, desc.width, desc.height, 3, desc.pixels, 0);
        size_t size = assert_round_trip(&desc);
        ck_assert_uint_le(size, stock + stock / 10);
        release(desc);
    }
}
END_TEST

/* Large enough to be judged by samples. In the second round, those see only a flat sky. */
START_TEST(large_files_are_within_a_tenth_of_stock_stb)
{
    enum { WIDTH = 640, HEIGHT = 620 };
    xrast_png_desc desc = paint((picture)_i, XRAST_PNG_RGB, WIDTH, HEIGHT);
    for (int round = 0; round < 2; round++) {
        size_t stock = 0;
        stbi_write_png_to_func(count_bytes, &stock, WIDTH, HEIGHT, 3, desc.pixels, 0);
        ck_assert_uint_le(assert_round_trip(&desc), stock + stock / 10);
        memset((void *)desc.pixels, 90, (size_t)3 * WIDTH * HEIGHT / 2);
    }
    release(desc);
}
END_TEST

typedef struct encoding {
    xrast_png_desc desc;
    uint8_t *file;
    size_t size;
    pthread_t thread;
} encoding;

static void *encode(void *data)
{
    encoding *job = data;
    job->file = xrast_png_encode(&job->desc, &job->size, NULL);
    return NULL;
}

static const struct {
    picture kind;
    uint32_t checksum;
} pinned[] = {{TILE_MAP, 2112483928}, {GRAIN, 2539396100}};

/* The pinned checksums only detect change: they hold every compiler and CPU to the same bytes. */
START_TEST(bytes_depend_on_neither_threads_nor_machine)
{
    xrast_png_desc desc = paint(pinned[_i].kind, XRAST_PNG_RGB_FROM_RGBA, 640, 300);
    encoding jobs[3];
    for (uint32_t i = 0; i < XR_COUNT(jobs); i++) {
        desc.threads = 1 + i;
        jobs[i].desc = desc;
        ck_assert_int_eq(pthread_create(&jobs[i].thread, NULL, encode, &jobs[i]), 0);
    }
    for (size_t i = 0; i < XR_COUNT(jobs); i++) {
        pthread_join(jobs[i].thread, NULL);
        ck_assert_uint_eq(xr_adler32(jobs[i].file, jobs[i].size), pinned[_i].checksum);
        free(jobs[i].file);
    }
    release(desc);
}
END_TEST

START_TEST(checksums_match_their_definitions)
{
    static uint8_t bytes[150000];
    xr_crc_table table;
    xr_crc_table_fill(&table);
    ck_assert_uint_eq(xr_crc32(&table, (const uint8_t *)"123456789", 9), 0xCBF43926);
    uint32_t low = 1;
    uint32_t high = 0;
    for (uint32_t size = 1; size <= sizeof bytes; size++) {
        bytes[size - 1] = (uint8_t)(size < 70000 ? 255 : noise_at(size, 0, 0));
        low = (low + bytes[size - 1]) % 65521;
        high = (high + low) % 65521;
        if (size % 9973 == 0 || size == 65536 || size < 20) {
            ck_assert_uint_eq(xr_adler32(bytes, size), high << 16 | low);
            ck_assert_uint_eq(xr_crc32(&table, bytes, size % 500), plain_crc32(bytes, size % 500));
        }
    }
}
END_TEST

/* Fibonacci counts give the deepest tree. */
START_TEST(codes_are_complete_and_short_enough)
{
    uint32_t counts[XR_DISTANCE_SYMBOLS] = {1, 1};
    for (size_t i = 2; i < XR_COUNT(counts); i++) {
        counts[i] = counts[i - 1] + counts[i - 2];
    }
    uint8_t lengths[XR_DISTANCE_SYMBOLS];
    xr_huffman_lengths(counts, XR_COUNT(counts), XR_LONGEST_CODE, lengths);
    uint32_t patterns = 0;
    for (size_t i = 0; i < XR_COUNT(counts); i++) {
        ck_assert(lengths[i] >= 1 && lengths[i] <= XR_LONGEST_CODE);
        patterns += 1U << (XR_LONGEST_CODE - lengths[i]);
    }
    ck_assert_uint_eq(patterns, 1U << XR_LONGEST_CODE);
}
END_TEST

START_TEST(a_bad_description_is_refused)
{
    static const xrast_png_desc bad[] = {{0, 1, XRAST_PNG_GREY, 0, "", false},
                                         {1, -1, XRAST_PNG_GREY, 0, "", false},
                                         {XRAST_MAX_SIDE + 1, 1, XRAST_PNG_GREY, 0, "", false},
                                         {1, 1, XRAST_PNG_GREY, 0, NULL, false},
                                         {1, 1, (xrast_png_format)9, 0, "", false}};
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    for (size_t i = 0; i < XR_COUNT(bad); i++) {
        xrast_diagnostics_clear(diagnostics);
        ck_assert(!xrast_png_write("out.png", &bad[i], diagnostics));
        ck_assert_ptr_nonnull(xrast_diagnostics_find(diagnostics, "bad-argument"));
    }
    ck_assert_uint_eq(count_folder_entries("."), 0);
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

static bool attempt_write(void *desc, xrast_diagnostics *diagnostics)
{
    return xrast_png_write("out.png", desc, diagnostics);
}

START_TEST(writes_a_file_or_runs_out_of_memory_cleanly)
{
    xrast_png_desc desc = paint(FLAT, XRAST_PNG_RGBA, _i ? 730 : 9, _i ? 730 : 5);
    desc.threads = 2;
    ck_assert_uint_gt(fail_each_allocation(attempt_write, &desc), 4);
    xrast_image *image = xrast_image_load("out.png", NULL);
    assert_holds(image, &desc);
    xrast_image_destroy(image);
    release(desc);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_scratch_folder, leave_scratch_folder);
    tcase_add_loop_test(tests, small_pictures_come_back, 0, PICTURES);
    tcase_add_loop_test(tests, long_and_large_pictures_come_back, 0, XR_COUNT(extreme_sizes));
    tcase_add_loop_test(tests, files_are_within_a_tenth_of_stock_stb, 0, PICTURES);
    tcase_add_loop_test(tests, large_files_are_within_a_tenth_of_stock_stb, 0, PICTURES);
    tcase_add_loop_test(tests, bytes_depend_on_neither_threads_nor_machine, 0, XR_COUNT(pinned));
    tcase_add_test(tests, checksums_match_their_definitions);
    tcase_add_test(tests, codes_are_complete_and_short_enough);
    tcase_add_test(tests, a_bad_description_is_refused);
    tcase_add_loop_test(tests, writes_a_file_or_runs_out_of_memory_cleanly, 0, 2);
}
