/* From coefficients to pixels, in integers: the inverse cosine transform, upsampling, and colour. */
#include <string.h>

#include "assets/image/jpeg/jpeg.h"

/* The transform works in fixed point, and its cosines have BASIS_BITS of fraction. */
enum {
    SIDE = XR_JPEG_SIDE,
    BASIS_BITS = 13,
    KEPT_BITS = 2, /* of fraction, between the two passes */
    GAIN_BITS = 3, /* The two passes multiply by 8. */
    /* No real picture comes near this, and eight products of it fit 32 bits. */
    LARGEST_TERM = 16383,
    COLOR_BITS = 16,
    MID_LEVEL = 128,
};

/* basis[u][x] = 2^13 * sqrt(2) * cos((2x + 1) * u * pi / 16), but 2^13 where u is 0. */
static const int16_t basis[SIDE][SIDE] = {
    {8192, 8192, 8192, 8192, 8192, 8192, 8192, 8192},
    {11363, 9633, 6436, 2260, -2260, -6436, -9633, -11363},
    {10703, 4433, -4433, -10703, -10703, -4433, 4433, 10703},
    {9633, -2260, -11363, -6436, 6436, 11363, 2260, -9633},
    {8192, -8192, -8192, 8192, 8192, -8192, -8192, 8192},
    {6436, -11363, 2260, 9633, -9633, -2260, 11363, -6436},
    {4433, -10703, 10703, -4433, -4433, 10703, -10703, 4433},
    {2260, -6436, 9633, -11363, 11363, -9633, 6436, -2260},
};

/* 8 * vertical frequency + horizontal frequency, for each coefficient in the file's order. */
static const uint8_t zigzag[XR_JPEG_BLOCK] = {0,  1,  8,  16, 9,  2,  3,  10, 17, 24, 32, 25, 18, 11, 4,  5,
                                              12, 19, 26, 33, 40, 48, 41, 34, 27, 20, 13, 6,  7,  14, 21, 28,
                                              35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51,
                                              58, 59, 52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63};

static inline int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : value;
}

static inline int32_t round_off(int32_t value, int bits)
{
    return (value + (1 << (bits - 1))) >> bits;
}

static inline uint8_t to_level(int32_t value)
{
    return (uint8_t)clamp(value, 0, UINT8_MAX);
}

/* Adds one cosine to eight samples: a term of the inverse transform. */
static inline void add_wave(int32_t sums[SIDE], size_t frequency, int32_t amplitude)
{
    int16_t term = (int16_t)clamp(amplitude, -LARGEST_TERM, LARGEST_TERM);
    for (size_t i = 0; i < SIDE; i++) {
        sums[i] += term * basis[frequency][i];
    }
}

/* A block is a sum of 64 patterns, each a cosine across times a cosine down, and its coefficients times their
 * quantizers are the amplitudes. The sum is taken down the columns, and then along the rows. Most
 * coefficients are 0, and cost nothing. */
static void transform_block(const int16_t *block, const uint16_t *quantizer, uint8_t *samples, size_t stride)
{
    int32_t columns[SIDE][SIDE] = {{0}};
    size_t used_columns = 0;
    for (size_t i = 0; i < XR_JPEG_BLOCK; i++) {
        if (block[i] != 0) {
            size_t column = zigzag[i] % SIDE;
            add_wave(columns[column], zigzag[i] / SIDE, block[i] * quantizer[i]);
            used_columns = column < used_columns ? used_columns : column + 1;
        }
    }
    for (size_t y = 0; y < SIDE; y++) {
        int32_t row[SIDE] = {0};
        for (size_t column = 0; column < used_columns; column++) {
            add_wave(row, column, round_off(columns[column][y], BASIS_BITS - KEPT_BITS));
        }
        for (size_t x = 0; x < SIDE; x++) {
            samples[y * stride + x] =
                to_level(MID_LEVEL + round_off(row[x], BASIS_BITS + KEPT_BITS + GAIN_BITS));
        }
    }
}

static void transform_component(const xr_jpeg_component *component)
{
    size_t stride = SIDE * component->blocks_x;
    const int16_t *block = component->coefficients;
    for (size_t y = 0; y < component->blocks_y; y++) {
        for (size_t x = 0; x < component->blocks_x; x++, block += XR_JPEG_BLOCK) {
            transform_block(block, component->quantizer, component->samples + SIDE * (y * stride + x),
                            stride);
        }
    }
}

static const uint8_t *sample_row(const xr_jpeg_component *component, size_t y)
{
    return component->samples + y * SIDE * component->blocks_x;
}

/* Of the two half-resolution samples around a pixel, the further. */
static inline size_t further_sample(size_t pixel, size_t samples)
{
    return pixel % 2 ? xr_smaller_size(pixel / 2 + 1, samples - 1) : pixel / 2 - (pixel > 0);
}

/* The nearer sample weighs 3 and the further 1, on each halved axis. Ties round up and down by turns, so that
 * rounding does not shift the colour. */
static void interpolate_row(const xr_jpeg_component *component, size_t y, bool half_x, bool half_y,
                            uint8_t *row, size_t width)
{
    const uint8_t *nearer = sample_row(component, half_y ? y / 2 : y);
    const uint8_t *further = sample_row(component, half_y ? further_sample(y, component->height) : y);
    for (size_t x = 0; x < width; x++) {
        size_t near_x = half_x ? x / 2 : x;
        size_t far_x = half_x ? further_sample(x, component->width) : x;
        int sum = 9 * nearer[near_x] + 3 * (further[near_x] + nearer[far_x]) + further[far_x];
        bool ties_up = half_x && half_y ? x % 2 == 0 : (half_x ? x : y) % 2 == 1;
        row[x] = (uint8_t)((sum + 7 + ties_up) / 16);
    }
}

/* A component's row at full resolution, in `spare` if need be. As in libjpeg, samples are interpolated where
 * they are halved and more than two wide, and otherwise repeated. */
static const uint8_t *full_row(const xr_jpeg *file, const xr_jpeg_component *component, size_t y,
                               uint8_t *spare)
{
    size_t width = (size_t)file->image.width;
    bool whole_x = component->sampling_x == file->max_sampling_x;
    bool whole_y = component->sampling_y == file->max_sampling_y;
    bool half_x = 2 * component->sampling_x == file->max_sampling_x && component->width > 2;
    bool half_y = 2 * component->sampling_y == file->max_sampling_y;
    const uint8_t *samples = sample_row(component, y * component->sampling_y / file->max_sampling_y);
    if (whole_x && !half_y) {
        return samples;
    }
    if ((whole_x || half_x) && (whole_y || half_y)) {
        interpolate_row(component, y, half_x, half_y, spare, width);
    } else {
        for (size_t x = 0; x < width; x++) {
            spare[x] = samples[(uint32_t)(x * component->sampling_x) / (uint32_t)file->max_sampling_x];
        }
    }
    return spare;
}

#define FIXED(factor) ((int32_t)((factor) * (1 << COLOR_BITS) + 0.5))

/* JFIF's equations, in fixed point. `blue` and `red` are the two chroma components, less MID_LEVEL. */
static inline void convert_ycbcr(int32_t luma, int32_t blue, int32_t red, uint8_t *pixel)
{
    pixel[0] = to_level(luma + round_off(FIXED(1.402) * red, COLOR_BITS));
    pixel[1] = to_level(luma + round_off(-FIXED(0.34414) * blue - FIXED(0.71414) * red, COLOR_BITS));
    pixel[2] = to_level(luma + round_off(FIXED(1.772) * blue, COLOR_BITS));
    pixel[3] = 255;
}

/* Adobe stores inks inverted, so that 255 is none; but YCCK's first three come out as amounts of ink. */
static void convert_inks(uint8_t *pixels, const uint8_t *inverted_black, size_t width, bool inverted)
{
    for (size_t x = 0; x < width; x++, pixels += 4) {
        for (size_t i = 0; i < 3; i++) {
            pixels[i] = (uint8_t)(((inverted ? pixels[i] : 255 - pixels[i]) * inverted_black[x] + 127) / 255);
        }
    }
}

/* Whether the first three components are luma and chroma. JFIF's always are, and Adobe's segment says. With
 * neither, libjpeg goes by the components' names. */
static bool is_ycbcr(const xr_jpeg *file)
{
    const xr_jpeg_component *components = file->components;
    if (file->component_count != 3) {
        return file->component_count == 4 && file->adobe_transformed;
    }
    const bool named_rgb = components[0].id == 'R' && components[1].id == 'G' && components[2].id == 'B';
    return file->has_jfif || (file->has_adobe ? file->adobe_transformed : !named_rgb);
}

static void convert_row(bool ycbcr, const uint8_t *const rows[], size_t width, uint8_t *pixels)
{
    const uint8_t *first = rows[0], *second = rows[1], *third = rows[2];
    for (size_t x = 0; ycbcr && x < width; x++) {
        convert_ycbcr(first[x], second[x] - MID_LEVEL, third[x] - MID_LEVEL, pixels + 4 * x);
    }
    for (size_t x = 0; !ycbcr && x < width; x++) {
        memcpy(pixels + 4 * x, (const uint8_t[]){first[x], second[x], third[x], 255}, 4);
    }
}

void xr_jpeg_make_pixels(xr_jpeg *file)
{
    size_t width = (size_t)file->image.width;
    size_t height = (size_t)file->image.height;
    file->image.pixels = xr_alloc_large(file->reader->task, 4 * width * height);
    uint8_t *spare = xr_alloc(file->reader->scratch, file->component_count, width);
    for (size_t i = 0; i < file->component_count; i++) {
        transform_component(&file->components[i]);
    }
    const bool ycbcr = is_ycbcr(file);
    for (size_t y = 0; y < height; y++) {
        /* Grey is three copies of the first component. */
        const uint8_t *rows[XR_JPEG_MAX_COMPONENTS];
        for (size_t i = 0; i < XR_JPEG_MAX_COMPONENTS; i++) {
            bool is_own = i == 0 || i < file->component_count;
            rows[i] = is_own ? full_row(file, &file->components[i], y, spare + i * width) : rows[0];
        }
        uint8_t *pixels = file->image.pixels + 4 * width * y;
        convert_row(ycbcr, rows, width, pixels);
        if (file->component_count == 4) {
            convert_inks(pixels, rows[3], width, !ycbcr);
        }
    }
}
