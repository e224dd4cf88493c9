/* Making a target, and the public ways to read and write its buffers. */
#include "core/target.h"

#include <xrast/png.h>

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/task.h"
#include "core/color.h"

xrast_target_desc xrast_target_desc_default(void)
{
    return (xrast_target_desc){.samples = 1};
}

static bool is_valid(const xrast_target_desc *desc, xrast_diagnostics *diagnostics)
{
    if (desc->width < 1 || desc->width > XRAST_MAX_SIDE || desc->height < 1 ||
        desc->height > XRAST_MAX_SIDE) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-size",
                  "a target cannot be %dx%d: each side is from 1 to %d", desc->width, desc->height,
                  XRAST_MAX_SIDE);
    } else if (desc->samples > XRAST_MAX_SAMPLES || desc->samples & (desc->samples - 1)) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument",
                  "a target can have 1, 2, 4 or 8 samples, not %u", desc->samples);
    } else if (!xrast_color_format_name(desc->color) || !xrast_depth_format_name(desc->depth)) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument",
                  "the target's %s format is out of range",
                  xrast_color_format_name(desc->color) ? "depth" : "colour");
    } else {
        return true;
    }
    return false;
}

static int32_t tiles_over(int32_t side)
{
    return (side + XR_TILE_SIDE - 1) / XR_TILE_SIDE;
}

/* How many of each thing a target holds. */
typedef struct sizes {
    uint64_t stamps, plane_words, picture_bytes, total_bytes;
    uint32_t depth_planes, color_planes;
} sizes;

static sizes sizes_of(const xrast_target_desc *desc)
{
    const uint32_t color_words = xr_color_layouts[desc->color].words;
    sizes of = {.stamps = (uint64_t)(tiles_over(desc->width) * tiles_over(desc->height)) * XR_TILE_STAMPS,
                .picture_bytes = color_words ? 4 * (uint64_t)desc->width * (uint64_t)desc->height : 0,
                .depth_planes = xr_depth_layouts[desc->depth].words,
                .color_planes = color_words * desc->samples > 1 ? color_words : 0};
    of.plane_words = of.stamps * XR_STAMP_PIXELS * desc->samples;
    of.total_bytes = 4 * of.plane_words * (of.depth_planes + of.color_planes) + of.stamps + of.picture_bytes;
    return of;
}

static void report_too_large(const xrast_target_desc *desc, bool is_past_limit,
                             xrast_diagnostics *diagnostics)
{
    xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, is_past_limit ? "bad-size" : "out-of-memory",
              "a target of %dx%d with %u sample%s of %s and %s needs %u MiB, %s", desc->width, desc->height,
              desc->samples, desc->samples > 1 ? "s" : "", xrast_color_format_name(desc->color),
              xrast_depth_format_name(desc->depth), (uint32_t)((sizes_of(desc).total_bytes + 0xFFFFF) >> 20),
              is_past_limit ? "and the limit is 4096 MiB: use a smaller size or fewer samples"
                            : "and memory ran out");
}

/* The buffers are zeros. Fresh pages are left for the threads that draw to touch first. */
static xrast_target *allocate(const xrast_target_desc *desc, xrast_diagnostics *diagnostics)
{
    const sizes of = sizes_of(desc);
    const bool is_past_limit = of.total_bytes > XRAST_MAX_TARGET_BYTES;
    const bool fits = !is_past_limit && (size_t)of.total_bytes == of.total_bytes;
    uint32_t *words = fits ? xr_aligned_calloc((size_t)of.total_bytes) : NULL;
    xrast_target *target = words ? xr_malloc(sizeof *target) : NULL;
    if (!target) {
        xr_aligned_free(words);
        report_too_large(desc, is_past_limit, diagnostics);
        return NULL;
    }
    *target = (xrast_target){.desc = *desc,
                             .tiles_across = tiles_over(desc->width),
                             .tiles_down = tiles_over(desc->height),
                             .size = (size_t)of.total_bytes,
                             .depth = words,
                             .stencil = words + (of.depth_planes - 1) * of.plane_words};
    for (uint32_t i = 0; i < of.color_planes; i++) {
        target->colors[i] = words + (of.depth_planes + i) * of.plane_words;
    }
    target->is_split = (bool *)(words + (of.depth_planes + of.color_planes) * of.plane_words);
    target->picture = of.picture_bytes ? (uint8_t *)(target->is_split + of.stamps) : NULL;
    return target;
}

/* The loop of fixed length is one that any compiler turns into vectors. */
static void start_far(xrast_target *target)
{
    const uint32_t far = xrast_depth_far(&target->desc);
    const size_t count = far ? (size_t)sizes_of(&target->desc).plane_words : 0;
    for (uint32_t *tile = target->depth; tile < target->depth + count; tile += XR_TILE_PIXELS) {
        for (size_t i = 0; i < XR_TILE_PIXELS; i++) {
            tile[i] = far;
        }
    }
}

xrast_target *xrast_target_create_from(const xrast_target_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!xr_require(desc, "description", diagnostics) || !is_valid(desc, diagnostics)) {
        return NULL;
    }
    xrast_target_desc complete = *desc;
    complete.samples = desc->samples ? desc->samples : 1;
    xrast_target *target = allocate(&complete, diagnostics);
    if (target) {
        start_far(target);
    }
    return target;
}

xrast_target *xrast_target_create(int32_t width, int32_t height, xrast_diagnostics *diagnostics)
{
    return xrast_target_create_from(&(xrast_target_desc){.width = width, .height = height}, diagnostics);
}

xrast_target *xrast_target_clone(const xrast_target *target, xrast_diagnostics *diagnostics)
{
    xrast_target *clone =
        xr_require(target, "target", diagnostics) ? allocate(&target->desc, diagnostics) : NULL;
    if (clone) {
        memcpy(clone->depth, target->depth, target->size);
    }
    return clone;
}

void xrast_target_destroy(xrast_target *target)
{
    if (target) {
        if (target->holder) {
            *target->holder = NULL;
        }
        xr_aligned_free(target->depth);
        xr_free(target);
    }
}

/* From here on, the NULL of a failed call acts as a target of no pixels. */

xrast_target_desc xrast_target_describe(const xrast_target *target)
{
    return target ? target->desc : xrast_target_desc_default();
}

int32_t xrast_target_width(const xrast_target *target)
{
    return target ? target->desc.width : 0;
}

int32_t xrast_target_height(const xrast_target *target)
{
    return target ? target->desc.height : 0;
}

bool xrast_target_is_unfinished(const xrast_target *target)
{
    return target && target->holder;
}

const uint8_t *xrast_target_color(const xrast_target *target)
{
    return target ? target->picture : NULL;
}

bool xrast_target_write_png(const xrast_target *target, const char *path, xrast_diagnostics *diagnostics)
{
    if (!xr_require(target, "target", diagnostics)) {
        return false;
    }
    if (target->holder || !target->picture) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-argument",
                  target->holder ? "commands still wait for the target: call xrast_finish first"
                                 : "a depth-only target has no picture to write");
        return false;
    }
    xrast_png_desc png = xrast_png_desc_default();
    png.width = target->desc.width;
    png.height = target->desc.height;
    png.format = XRAST_PNG_RGB_FROM_RGBA;
    png.pixels = target->picture;
    return xrast_png_write(path, &png, diagnostics);
}

static bool holds(const xrast_target *target, int32_t x, int32_t y, uint32_t sample)
{
    return target && x >= 0 && x < target->desc.width && y >= 0 && y < target->desc.height &&
           sample < target->desc.samples;
}

xrast_pixel xrast_target_sample(const xrast_target *target, int32_t x, int32_t y, uint32_t sample)
{
    xrast_pixel value = {0};
    if (holds(target, x, y, sample)) {
        xr_load_sample(target, x, y, sample, &value);
    }
    return value;
}

xrast_pixel xrast_target_pixel(const xrast_target *target, int32_t x, int32_t y)
{
    xrast_pixel pixel =
        xrast_target_sample(target, x, y, xrast_shown_sample(xrast_target_describe(target).samples));
    if (holds(target, x, y, 0) && target->desc.samples > 1 && target->picture) {
        if (target->colors[1]) {
            xr_mean_color(target, xr_address_of(target, x, y), &pixel);
        }
        memcpy(pixel.color, xr_color_at(target, x, y), sizeof pixel.color);
    }
    return pixel;
}

/* Sets some buffers of the samples from `first` up to `end`, with values that the formats can hold. */
static void set_samples(xrast_target *target, int32_t x, int32_t y, uint32_t first, uint32_t end,
                        uint32_t buffers, xrast_pixel value)
{
    const xr_depth_layout *layout = &xr_depth_layouts[target->desc.depth];
    value.depth = layout->steps ? value.depth & layout->steps
                                : xrast_depth_from_number(&target->desc, xr_float_of(value.depth));
    value.stencil = layout->has_stencil ? value.stencil : 0;
    for (uint32_t sample = first; sample < end; sample++) {
        xr_store_sample(target, x, y, sample, buffers, &value);
    }
    xr_resolve_pixel(target, x, y);
}

void xrast_target_set_sample(xrast_target *target, int32_t x, int32_t y, uint32_t sample, xrast_pixel value)
{
    if (holds(target, x, y, sample)) {
        const fenv_t callers = xr_float_mode_enter();
        set_samples(target, x, y, sample, sample + 1, XRAST_BUFFER_ALL, value);
        xr_float_mode_leave(&callers);
    }
}

void xrast_target_set_pixel(xrast_target *target, int32_t x, int32_t y, xrast_pixel pixel)
{
    if (holds(target, x, y, 0)) {
        set_samples(target, x, y, 0, target->desc.samples, XRAST_BUFFER_ALL, pixel);
    }
}

static size_t shown_plane(const xrast_target *target)
{
    return (size_t)xrast_shown_sample(xrast_target_describe(target).samples) * XR_TILE_PIXELS;
}

/* The words of the shown sample for a row of a tile, from (left, y) on. Returns how many are on the target.
 */
static size_t read_tile_row(const xrast_target *target, const uint32_t *planes, int32_t left, int32_t y,
                            uint32_t row[XR_TILE_SIDE])
{
    const uint32_t *first = planes + shown_plane(target) + xr_address_of(target, left, y).word;
    for (size_t stamp = 0; stamp < XR_STAMPS_ACROSS; stamp++) {
        /* Two pixels of a quad, and two of the next. */
        memcpy(row + stamp * XR_STAMP_SIDE, first + stamp * XR_STAMP_PIXELS, 2 * sizeof *row);
        memcpy(row + stamp * XR_STAMP_SIDE + 2, first + stamp * XR_STAMP_PIXELS + 4, 2 * sizeof *row);
    }
    return (size_t)xr_min_int(XR_TILE_SIDE, target->desc.width - left);
}

void xrast_target_read_depth(const xrast_target *target, uint32_t *depth)
{
    for (int32_t y = 0; y < xrast_target_height(target) && depth; y++) {
        const uint32_t bits = xr_depth_bits(target);
        for (int32_t left = 0; left < target->desc.width; left += XR_TILE_SIDE) {
            uint32_t row[XR_TILE_SIDE];
            const size_t count = read_tile_row(target, target->depth, left, y, row);
            for (size_t x = 0; x < XR_TILE_SIDE; x++) {
                row[x] &= bits;
            }
            memcpy(depth, row, count * sizeof *row);
            depth += count;
        }
    }
}

void xrast_target_read_stencil(const xrast_target *target, uint8_t *stencil)
{
    for (int32_t y = 0; y < xrast_target_height(target) && stencil; y++) {
        for (int32_t left = 0; left < target->desc.width; left += XR_TILE_SIDE) {
            uint32_t row[XR_TILE_SIDE];
            uint8_t bytes[XR_TILE_SIDE];
            const size_t count = read_tile_row(target, target->stencil, left, y, row);
            for (size_t x = 0; x < XR_TILE_SIDE; x++) {
                bytes[x] = (uint8_t)(row[x] >> XR_STENCIL_SHIFT);
            }
            memcpy(stencil, bytes, count);
            stencil += count;
        }
    }
}

void xrast_target_read_half(const xrast_target *target, uint16_t *rgba)
{
    for (int32_t y = 0; y < xrast_target_height(target) && rgba; y++) {
        for (int32_t x = 0; x < target->desc.width; x++) {
            const xrast_pixel pixel = xrast_target_pixel(target, x, y);
            memcpy(rgba, pixel.half, sizeof pixel.half);
            rgba += 4;
        }
    }
}

void xrast_target_write_color(xrast_target *target, const uint8_t *rgba)
{
    const xrast_color_format shown =
        xrast_target_describe(target).shows_srgb ? XRAST_COLOR_SRGB8_A8 : XRAST_COLOR_RGBA8;
    const fenv_t callers = xr_float_mode_enter();
    for (int32_t y = 0; y < xrast_target_height(target) && rgba; y++) {
        for (int32_t x = 0; x < target->desc.width; x++) {
            xrast_pixel pixel = {0};
            for (int channel = 0; channel < 4; channel++, rgba++) {
                pixel.color[channel] = *rgba;
                pixel.half[channel] =
                    target->colors[1] ? xr_half_nearest(xr_channel_value(shown, &pixel, channel)) : 0;
            }
            set_samples(target, x, y, 0, target->desc.samples, XRAST_BUFFER_COLOR, pixel);
        }
    }
    xr_float_mode_leave(&callers);
}

void xrast_target_write_depth(xrast_target *target, const uint32_t *depth)
{
    for (int32_t y = 0; y < xrast_target_height(target) && depth; y++) {
        for (int32_t x = 0; x < target->desc.width; x++) {
            set_samples(target, x, y, 0, target->desc.samples, XRAST_BUFFER_DEPTH,
                        (xrast_pixel){.depth = *depth++});
        }
    }
}

void xrast_target_write_stencil(xrast_target *target, const uint8_t *stencil)
{
    for (int32_t y = 0; y < xrast_target_height(target) && stencil; y++) {
        for (int32_t x = 0; x < target->desc.width; x++) {
            set_samples(target, x, y, 0, target->desc.samples, XRAST_BUFFER_STENCIL,
                        (xrast_pixel){.stencil = *stencil++});
        }
    }
}
