/* Making a target, and the public ways to read and write its buffers. */
#include "core/target.h"

#include <math.h>
#include <xrast/png.h>

#include "base/float_mode.h"
#include "base/memory.h"
#include "base/task.h"
#include "core/context.h"

xrast_target_desc xrast_target_desc_default(void)
{
    return (xrast_target_desc){.samples = 1};
}

static bool is_valid(const xrast_target_desc *desc, xrast_diagnostics *diagnostics)
{
    if (desc->width < 1 || desc->width > XRAST_MAX_SIDE || desc->height < 1 ||
        desc->height > XRAST_MAX_SIDE) {
        return XR_REFUSE(diagnostics, "bad-size", "a target cannot be %dx%d: each side is from 1 to %d",
                         desc->width, desc->height, XRAST_MAX_SIDE);
    }
    if (desc->samples > XRAST_MAX_SAMPLES || desc->samples & (desc->samples - 1)) {
        return XR_REFUSE(diagnostics, "bad-argument", "a target can have 1, 2, 4 or 8 samples, not %u",
                         desc->samples);
    }
    if (!xrast_color_format_name(desc->color) || !xrast_depth_format_name(desc->depth)) {
        return XR_REFUSE(diagnostics, "bad-argument", "the target's %s format is out of range",
                         xrast_color_format_name(desc->color) ? "depth" : "colour");
    }
    return true;
}

static void report_too_large(const xrast_target_desc *desc, uint64_t size, xrast_diagnostics *diagnostics)
{
    const bool is_past_limit = size > XRAST_MAX_TARGET_BYTES;
    xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, is_past_limit ? "bad-size" : "out-of-memory",
              "a target of %dx%d with %u sample%s of %s and %s needs %u MiB, %s", desc->width, desc->height,
              desc->samples, desc->samples > 1 ? "s" : "", xrast_color_format_name(desc->color),
              xrast_depth_format_name(desc->depth), (uint32_t)((size + 0xFFFFF) >> 20),
              is_past_limit ? "and the limit is 4096 MiB: use a smaller size or fewer samples"
                            : "and memory ran out");
}

/* One block holds the planes of depth and stencil, those of colour, a flag for each stamp, and the picture. A
 * block of zeros comes from calloc, which leaves fresh pages untouched until a thread draws on them. */
static xrast_target *allocate(const xrast_target_desc *desc, bool zeroed, xrast_diagnostics *diagnostics)
{
    const int32_t across = (desc->width + XR_TILE_SIDE - 1) / XR_TILE_SIDE;
    const int32_t down = (desc->height + XR_TILE_SIDE - 1) / XR_TILE_SIDE;
    const uint32_t color_words = xr_color_layouts[desc->color].words;
    const uint32_t depth_planes = xr_depth_layouts[desc->depth].words;
    /* One sample of bytes needs no planes: the picture is then the colour buffer. */
    const uint32_t color_planes = color_words * desc->samples > 1 ? color_words : 0;
    const uint64_t stamps = (uint64_t)(across * down) * XR_TILE_STAMPS;
    const uint64_t plane_words = stamps * XR_STAMP_PIXELS * desc->samples;
    const uint64_t picture_size = color_words ? 4 * (uint64_t)desc->width * (uint64_t)desc->height : 0;
    const uint64_t size = 4 * plane_words * (depth_planes + color_planes) + stamps + picture_size;

    const bool fits = size <= XRAST_MAX_TARGET_BYTES && (size_t)size == size;
    uint32_t *words = fits ? (zeroed ? xr_aligned_calloc : xr_aligned_alloc)((size_t)size) : NULL;
    xrast_target *target = words ? xr_malloc(sizeof *target) : NULL;
    if (!target) {
        xr_aligned_free(words);
        report_too_large(desc, size, diagnostics);
        return NULL;
    }
    *target = (xrast_target){.desc = *desc,
                             .tiles_across = across,
                             .tiles_down = down,
                             .size = (size_t)size,
                             .depth = words,
                             .stencil = words + (depth_planes - 1) * plane_words};
    for (uint32_t i = 0; i < color_planes; i++) {
        target->colors[i] = words + (depth_planes + i) * plane_words;
    }
    target->is_split = (bool *)(words + (depth_planes + color_planes) * plane_words);
    target->picture = picture_size ? (uint8_t *)(target->is_split + stamps) : NULL;
    return target;
}

xrast_target *xrast_target_create_from(const xrast_target_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!xr_require(desc, "description", diagnostics) || !is_valid(desc, diagnostics)) {
        return NULL;
    }
    xrast_target_desc complete = *desc;
    complete.samples = desc->samples ? desc->samples : 1;
    xrast_target *target = allocate(&complete, true, diagnostics);
    const uint32_t far = xrast_depth_far(desc); /* Under reversed Z it is 0, and the planes are ready. */
    const size_t planes =
        target && far ? (size_t)(target->tiles_across * target->tiles_down) * complete.samples : 0;
    for (size_t plane = 0; plane < planes; plane++) {
        /* Any compiler turns a loop of fixed length into vectors. */
        for (size_t i = 0; i < XR_TILE_PIXELS; i++) {
            target->depth[plane * XR_TILE_PIXELS + i] = far;
        }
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
        xr_require(target, "target", diagnostics) ? allocate(&target->desc, false, diagnostics) : NULL;
    if (clone) {
        memcpy(clone->depth, target->depth, target->size);
    }
    return clone;
}

void xrast_target_destroy(xrast_target *target)
{
    if (target) {
        if (target->holder) {
            target->holder->target = NULL;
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
        return XR_REFUSE(diagnostics, "bad-argument",
                         target->holder ? "commands still wait for the target: call xrast_finish first"
                                        : "a depth-only target has no picture to write");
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

/* These calls are made for each pixel. So they set the floating-point mode only where there is arithmetic: to
 * turn halves into bytes, or to resolve. */

xrast_pixel xrast_target_sample(const xrast_target *target, int32_t x, int32_t y, uint32_t sample)
{
    xrast_pixel value = {0};
    if (holds(target, x, y, sample) && target->colors[1]) {
        const xr_float_mode callers = xr_float_mode_enter();
        xr_load_sample(target, x, y, sample, &value);
        xr_float_mode_leave(&callers);
    } else if (holds(target, x, y, sample)) {
        xr_load_sample(target, x, y, sample, &value);
    }
    return value;
}

xrast_pixel xrast_target_pixel(const xrast_target *target, int32_t x, int32_t y)
{
    xrast_pixel pixel = {0};
    if (holds(target, x, y, 0) && target->colors[1]) {
        const xr_float_mode callers = xr_float_mode_enter();
        xr_load_pixel(target, x, y, &pixel);
        xr_float_mode_leave(&callers);
    } else if (holds(target, x, y, 0)) {
        xr_load_pixel(target, x, y, &pixel);
    }
    return pixel;
}

/* Clamps a float to between 0 and 1 by its bits. Those above an infinity's are NaNs and negative numbers. */
static uint32_t clamp_float_depth(uint32_t bits)
{
    return bits <= xr_bits_of(1) ? bits : bits <= xr_bits_of(INFINITY) ? xr_bits_of(1) : 0;
}

/* Sets some buffers of the samples from `first` up to `end`, with values that the formats can hold. */
static void store_samples(xrast_target *target, int32_t x, int32_t y, uint32_t first, uint32_t end,
                          uint32_t buffers, xrast_pixel value)
{
    const xr_depth_layout *layout = &xr_depth_layouts[target->desc.depth];
    value.depth = layout->steps ? value.depth & layout->steps : clamp_float_depth(value.depth);
    value.stencil = layout->has_stencil ? value.stencil : 0;
    for (uint32_t sample = first; sample < end; sample++) {
        xr_store_sample(target, x, y, sample, buffers, &value);
    }
}

static void store_and_resolve(xrast_target *target, int32_t x, int32_t y, uint32_t first, uint32_t end,
                              xrast_pixel value)
{
    store_samples(target, x, y, first, end, XRAST_BUFFER_ALL, value);
    if (target->colors[0]) {
        const xr_float_mode callers = xr_float_mode_enter();
        xr_resolve_pixel(target, x, y);
        xr_float_mode_leave(&callers);
    }
}

void xrast_target_set_sample(xrast_target *target, int32_t x, int32_t y, uint32_t sample, xrast_pixel value)
{
    if (holds(target, x, y, sample)) {
        store_and_resolve(target, x, y, sample, sample + 1, value);
    }
}

void xrast_target_set_pixel(xrast_target *target, int32_t x, int32_t y, xrast_pixel pixel)
{
    if (holds(target, x, y, 0)) {
        store_and_resolve(target, x, y, 0, target->desc.samples, pixel);
    }
}

/* The words of the shown sample for a row of a tile, from (left, y) on. Returns how many are in use. */
static size_t read_tile_row(const xrast_target *target, const uint32_t *planes, int32_t left, int32_t y,
                            uint32_t row[XR_TILE_SIDE])
{
    const size_t shown = (size_t)xrast_shown_sample(target->desc.samples) * XR_TILE_PIXELS;
    const uint32_t *first = planes + shown + xr_address_of(target, left, y).word;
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
    const xr_float_mode callers = xr_float_mode_enter();
    for (int32_t y = 0; y < xrast_target_height(target) && rgba; y++) {
        for (int32_t x = 0; x < target->desc.width; x++) {
            xrast_pixel pixel;
            xr_load_pixel(target, x, y, &pixel);
            memcpy(rgba, pixel.half, sizeof pixel.half);
            rgba += 4;
        }
    }
    xr_float_mode_leave(&callers);
}

void xrast_target_write_color(xrast_target *target, const uint8_t *rgba)
{
    const xrast_color_format shown =
        xrast_target_describe(target).shows_srgb ? XRAST_COLOR_SRGB8_A8 : XRAST_COLOR_RGBA8;
    const xr_float_mode callers = xr_float_mode_enter();
    for (int32_t y = 0; y < xrast_target_height(target) && rgba; y++) {
        for (int32_t x = 0; x < target->desc.width; x++) {
            xrast_pixel pixel = {0};
            for (int channel = 0; channel < 4; channel++, rgba++) {
                pixel.color[channel] = *rgba;
                pixel.half[channel] =
                    target->colors[1] ? xr_half_nearest(xr_channel_value(shown, &pixel, channel)) : 0;
            }
            store_samples(target, x, y, 0, target->desc.samples, XRAST_BUFFER_COLOR, pixel);
            xr_resolve_pixel(target, x, y);
        }
    }
    xr_float_mode_leave(&callers);
}

void xrast_target_write_depth(xrast_target *target, const uint32_t *depth)
{
    for (int32_t y = 0; y < xrast_target_height(target) && depth; y++) {
        for (int32_t x = 0; x < target->desc.width; x++) {
            store_samples(target, x, y, 0, target->desc.samples, XRAST_BUFFER_DEPTH,
                          (xrast_pixel){.depth = *depth++});
        }
    }
}

void xrast_target_write_stencil(xrast_target *target, const uint8_t *stencil)
{
    for (int32_t y = 0; y < xrast_target_height(target) && stencil; y++) {
        for (int32_t x = 0; x < target->desc.width; x++) {
            store_samples(target, x, y, 0, target->desc.samples, XRAST_BUFFER_STENCIL,
                          (xrast_pixel){.stencil = *stencil++});
        }
    }
}
