#include "core/target.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/task.h"

static size_t color_size(const xrast_target *target)
{
    return 4 * (size_t)target->width * (size_t)target->height;
}

static int32_t tiles_over(int32_t side)
{
    return (side + XR_TILE_SIDE - 1) / XR_TILE_SIDE;
}

xrast_target *xrast_target_create(int32_t width, int32_t height, xrast_diagnostics *diagnostics)
{
    if (width < 1 || width > XRAST_MAX_SIDE || height < 1 || height > XRAST_MAX_SIDE) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "bad-size",
                  "a target cannot be %dx%d: each side is from 1 to %d", width, height, XRAST_MAX_SIDE);
        return NULL;
    }
    xrast_target shape = {width, height, tiles_over(width), tiles_over(height), NULL, NULL, NULL};
    const size_t words = (size_t)shape.tiles_across * (size_t)shape.tiles_down * XR_TILE_PIXELS;
    shape.depth_stencil = xr_aligned_alloc(words * sizeof(uint32_t) + color_size(&shape));
    xrast_target *target = xr_malloc(sizeof *target);
    if (!target || !shape.depth_stencil) {
        xr_free(target);
        xr_aligned_free(shape.depth_stencil);
        xr_report_out_of_memory(diagnostics);
        return NULL;
    }
    shape.color = (uint8_t *)(shape.depth_stencil + words);
    for (size_t i = 0; i < words; i += XR_TILE_PIXELS) {
        for (size_t j = 0; j < XR_TILE_PIXELS; j++) {
            shape.depth_stencil[i + j] = XRAST_DEPTH_MAX;
        }
    }
    memset(shape.color, 0, color_size(&shape));
    *target = shape;
    return target;
}

void xrast_target_destroy(xrast_target *target)
{
    if (target) {
        if (target->holder) {
            *target->holder = NULL;
        }
        xr_aligned_free(target->depth_stencil);
        xr_free(target);
    }
}

int32_t xrast_target_width(const xrast_target *target)
{
    return target->width;
}

int32_t xrast_target_height(const xrast_target *target)
{
    return target->height;
}

bool xrast_target_is_unfinished(const xrast_target *target)
{
    return target->holder != NULL;
}

const uint8_t *xrast_target_color(const xrast_target *target)
{
    return target->color;
}

void xrast_target_write_color(xrast_target *target, const uint8_t *rgba)
{
    memmove(target->color, rgba, color_size(target));
}

void xrast_target_read_depth(const xrast_target *target, uint32_t *depth)
{
    for (int32_t y = 0; y < target->height; y++) {
        for (int32_t x = 0; x < target->width; x++) {
            *depth++ = *xr_depth_stencil_at(target, x, y) & XRAST_DEPTH_MAX;
        }
    }
}

void xrast_target_read_stencil(const xrast_target *target, uint8_t *stencil)
{
    for (int32_t y = 0; y < target->height; y++) {
        for (int32_t x = 0; x < target->width; x++) {
            *stencil++ = (uint8_t)(*xr_depth_stencil_at(target, x, y) >> XR_STENCIL_SHIFT);
        }
    }
}

void xrast_target_write_depth(xrast_target *target, const uint32_t *depth)
{
    for (int32_t y = 0; y < target->height; y++) {
        for (int32_t x = 0; x < target->width; x++) {
            uint32_t *word = xr_depth_stencil_at(target, x, y);
            *word = (*word & ~XRAST_DEPTH_MAX) | (*depth++ & XRAST_DEPTH_MAX);
        }
    }
}

void xrast_target_write_stencil(xrast_target *target, const uint8_t *stencil)
{
    for (int32_t y = 0; y < target->height; y++) {
        for (int32_t x = 0; x < target->width; x++) {
            uint32_t *word = xr_depth_stencil_at(target, x, y);
            *word = (*word & XRAST_DEPTH_MAX) | (uint32_t)*stencil++ << XR_STENCIL_SHIFT;
        }
    }
}

static bool holds(const xrast_target *target, int32_t x, int32_t y)
{
    return x >= 0 && x < target->width && y >= 0 && y < target->height;
}

xrast_pixel xrast_target_pixel(const xrast_target *target, int32_t x, int32_t y)
{
    xrast_pixel pixel = {0};
    if (holds(target, x, y)) {
        const uint32_t word = *xr_depth_stencil_at(target, x, y);
        memcpy(pixel.color, xr_color_at(target, x, y), sizeof pixel.color);
        pixel.depth = word & XRAST_DEPTH_MAX;
        pixel.stencil = (uint8_t)(word >> XR_STENCIL_SHIFT);
    }
    return pixel;
}

void xrast_target_set_pixel(xrast_target *target, int32_t x, int32_t y, xrast_pixel pixel)
{
    if (holds(target, x, y)) {
        memcpy(xr_color_at(target, x, y), pixel.color, sizeof pixel.color);
        *xr_depth_stencil_at(target, x, y) =
            (uint32_t)pixel.stencil << XR_STENCIL_SHIFT | (pixel.depth & XRAST_DEPTH_MAX);
    }
}
