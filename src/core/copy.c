/* Copying a target's pixels into a texture. Threads take bands of rows, and hand the texture a run of texels
 * at a time in its own format. */
#include "core/wide/wide.h"

enum { BAND_ROWS = 16, RUN_TEXELS = 64 };

typedef struct copying {
    const xrast_target *target;
    int32_t left, top;
    xrast_texture *texture;
    atomic_int next_row;
} copying;

typedef union texel_run {
    float depths[RUN_TEXELS];
    uint8_t bytes[RUN_TEXELS][4];
    uint16_t halves[RUN_TEXELS][4];
} texel_run;

/* A mean of depths would be a surface that is not there. Unity's pipelines take the farthest sample. */
static void read_depths(const xrast_target *target, int32_t x, int32_t y, int32_t count, texel_run *run)
{
    const uint32_t steps = xr_depth_layouts[target->desc.depth].steps, bits = xr_depth_bits(target);
    for (int32_t i = 0; i < count; i++) {
        const uint32_t *words = target->depth + xr_address_of(target, x + i, y).word;
        uint32_t farthest = words[0] & bits;
        for (size_t sample = 1; sample < target->desc.samples; sample++) {
            const uint32_t depth = words[sample * XR_TILE_PIXELS] & bits;
            farthest = xrast_depth_is_nearer(&target->desc, farthest, depth) ? depth : farthest;
        }
        run->depths[i] = steps ? (float)farthest / (float)steps : xr_float_of(farthest);
    }
}

/* For a target or a texture of halves, or both. */
static void convert_colors(const copying *job, int32_t x, int32_t y, int32_t count, texel_run *run)
{
    const xrast_color_format from = job->target->desc.color;
    const xrast_texel_format to = job->texture->desc.format;
    const xrast_target_desc bytes = {.color = to == XRAST_TEXEL_SRGB8_A8 ? XRAST_COLOR_SRGB8_A8
                                                                         : XRAST_COLOR_RGBA8};
    for (int32_t i = 0; i < count; i++) {
        xrast_pixel pixel;
        xr_load_pixel(job->target, x + i, y, &pixel);
        float color[4];
        for (int channel = 0; channel < 4; channel++) {
            color[channel] = xr_channel_value(from, &pixel, channel);
            if (from != XRAST_COLOR_RGBA16F) {
                pixel.half[channel] = xr_half_nearest(color[channel]);
            }
        }
        if (to == XRAST_TEXEL_RGBA16F) {
            memcpy(run->halves[i], pixel.half, sizeof pixel.half);
        } else {
            xr_encode_color(&bytes, color, &pixel);
            memcpy(run->bytes[i], pixel.color, sizeof pixel.color);
        }
    }
}

/* Bytes go to bytes as they are, straight from the picture. Depths and halves are converted on the way. */
static void copy_row(const copying *job, int32_t y)
{
    const xrast_texture_desc *desc = &job->texture->desc;
    const bool has_halves =
        desc->format == XRAST_TEXEL_RGBA16F || job->target->desc.color == XRAST_COLOR_RGBA16F;
    if (desc->format != XRAST_TEXEL_FLOAT && !has_halves) {
        xr_texture_put(job->texture, 0, 0, (xrast_rect){0, y, desc->width, 1},
                       xr_color_at(job->target, job->left, job->top + y));
        return;
    }
    for (int32_t first = 0; first < desc->width; first += RUN_TEXELS) {
        const int32_t count = xr_min_int(RUN_TEXELS, desc->width - first);
        texel_run run;
        if (desc->format == XRAST_TEXEL_FLOAT) {
            read_depths(job->target, job->left + first, job->top + y, count, &run);
        } else {
            convert_colors(job, job->left + first, job->top + y, count, &run);
        }
        xr_texture_put(job->texture, 0, 0, (xrast_rect){first, y, count, 1}, &run);
    }
}

static void copy_bands(void *data, uint32_t worker)
{
    (void)worker;
    copying *job = data;
    const int32_t height = job->texture->desc.height;
    for (int32_t first; (first = atomic_fetch_add(&job->next_row, BAND_ROWS)) < height;) {
        for (int32_t y = first; y < xr_min_int(first + BAND_ROWS, height); y++) {
            copy_row(job, y);
        }
    }
}

void xr_copy_to_texture(xr_queue *queue, const xrast_target *target, int32_t x, int32_t y,
                        xrast_texture *texture)
{
    copying job = {target, x, y, texture, 0};
    if (queue) {
        xr_queue_share(queue, copy_bands, &job);
    } else {
        copy_bands(&job, 0);
    }
    xr_texture_complete(texture, 0);
}
