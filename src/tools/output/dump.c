/* The one place that knows how a buffer is laid out in a PNG. */
#include "tools/output/dump.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "core/color.h"

const char *const xr_plane_names[XR_PLANE_COUNT] = {"color", "color-half", "depth", "stencil"};
const char *const xr_plane_files[XR_PLANE_COUNT] = {"color.png", "color-half.png", "depth.png",
                                                    "stencil.png"};

bool xr_has_plane(const xrast_target *target, xr_plane plane)
{
    return plane != XR_PLANE_HALF || xrast_target_describe(target).color == XRAST_COLOR_RGBA16F;
}

/* Goldens keep this text, so it must not be reworded. sRGB bytes are laid out as any others are. */
const char *xr_format_text(xr_task *task, const xrast_target_desc *format)
{
    const char *color = format->color == XRAST_COLOR_RGBA16F ? "half-float"
                        : format->color == XRAST_COLOR_NONE  ? "no"
                                                             : "8-bit";
    const char *depth = format->depth == XRAST_DEPTH_16                ? "16-bit"
                        : format->depth == XRAST_DEPTH_FLOAT_STENCIL_8 ? "float"
                                                                       : "24-bit";
    return xr_format(task, "%u sample%s, %s colour, %s%s depth", format->samples > 1 ? format->samples : 1,
                     format->samples > 1 ? "s" : "", color, format->reversed_z ? "reversed " : "", depth);
}

/* From a target to pictures. */

/* In place: each number becomes a pixel, high byte first. A whole number has 24 bits, which leave alpha at
 * 255. */
static void read_depth(const xrast_target *target, const xr_image *picture)
{
    uint32_t *depths = (void *)picture->pixels;
    xrast_target_read_depth(target, depths);
    for (size_t i = 0, area = xr_picture_area(picture); i < area; i++) {
        const uint32_t bits = picture->has_alpha ? depths[i] : depths[i] << 8 | UINT8_MAX;
        const uint8_t pixel[4] = {(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8),
                                  (uint8_t)bits};
        memcpy(&depths[i], pixel, sizeof pixel);
    }
}

/* Fills the picture of halves, or that of colour with the halves clamped to bytes. Those are the numbers as
 * they are stored, even where a screen would show them encoded as sRGB. */
static void read_halves(xr_task *task, const xrast_target *target, const xr_image *picture, xr_plane plane)
{
    xr_task scratch = xr_task_scratch(task);
    const size_t count = 4 * (size_t)picture->width * (size_t)xr_plane_height(picture, plane);
    uint16_t *halves = (void *)xr_alloc_large(&scratch, count * sizeof *halves);
    xrast_target_read_half(target, halves);
    for (size_t i = 0; i < count; i++) {
        if (plane == XR_PLANE_HALF) {
            picture->pixels[i] = (uint8_t)(halves[i] >> 8);
            picture->pixels[count + i] = (uint8_t)halves[i];
        } else {
            picture->pixels[i] = (uint8_t)xr_float_to_byte(xrast_half_to_float(halves[i]));
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* The bytes are read into the start of the picture and spread out in place. Working from the end overwrites
 * none before it is read. */
static void read_stencil(const xrast_target *target, const xr_image *picture)
{
    xrast_target_read_stencil(target, picture->pixels);
    for (size_t i = xr_picture_area(picture); i-- > 0;) {
        const uint8_t value = picture->pixels[i];
        memcpy(picture->pixels + 4 * i, (uint8_t[4]){value, value, value, 255}, 4);
    }
}

xr_image xr_plane_picture(xr_task *task, const xrast_target *target, xr_plane plane)
{
    const xrast_target_desc format = xrast_target_describe(target);
    if (plane == XR_PLANE_HALF && 2 * format.height > XRAST_MAX_SIDE) {
        xr_fail(
            task, XR_NOWHERE, "too-large",
            "%s is twice as high as the frame, so a frame of half floats may be at most %d high to be saved",
            xr_plane_files[plane], XRAST_MAX_SIDE / 2);
    }
    xr_image picture = {format.width, plane == XR_PLANE_HALF ? 2 * format.height : format.height,
                        .has_alpha = plane == XR_PLANE_DEPTH ? format.depth == XRAST_DEPTH_FLOAT_STENCIL_8
                                                             : plane != XR_PLANE_STENCIL};
    /* The target's own bytes are what a screen shows, which will not do where those are encoded from halves.
     */
    const bool from_halves = plane == XR_PLANE_HALF || (plane == XR_PLANE_COLOR && format.shows_srgb &&
                                                        xr_has_plane(target, XR_PLANE_HALF));
    if (plane == XR_PLANE_COLOR && !from_halves) {
        /* A target without colour gives transparent black. */
        picture.pixels = xrast_target_color(target) ? (uint8_t *)xrast_target_color(target)
                                                    : xr_alloc(task, xr_picture_area(&picture), 4);
        return picture;
    }
    picture.pixels = xr_alloc_large(task, 4 * xr_picture_area(&picture));
    if (from_halves) {
        read_halves(task, target, &picture, plane);
    } else {
        (plane == XR_PLANE_DEPTH ? read_depth : read_stencil)(target, &picture);
    }
    return picture;
}

xr_file_bytes xr_plane_encode(xr_task *task, const xr_image *picture, xr_plane plane, uint32_t threads,
                              bool quick)
{
    xrast_png_desc png = {
        picture->width, picture->height, picture->has_alpha ? XRAST_PNG_RGBA : XRAST_PNG_RGB_FROM_RGBA,
        threads,        picture->pixels, quick};
    if (plane == XR_PLANE_STENCIL) {
        uint8_t *grey = xr_alloc(task, xr_picture_area(picture), 1);
        for (size_t i = 0; i < xr_picture_area(picture); i++) {
            grey[i] = picture->pixels[4 * i];
        }
        png.format = XRAST_PNG_GREY;
        png.pixels = grey;
    }
    size_t size = 0;
    const void *bytes = xr_adopt(task, free, xrast_png_encode(&png, &size, task->diagnostics));
    return (xr_file_bytes){bytes, size};
}

/* Reading pictures. */

xrast_comparison_desc xr_plane_comparison(const xr_image *golden, const xr_image *actual, xr_plane plane)
{
    return (xrast_comparison_desc){actual->width,
                                   xr_plane_height(actual, plane),
                                   golden->pixels,
                                   actual->pixels,
                                   .alpha = actual->has_alpha,
                                   .depth = plane == XR_PLANE_DEPTH,
                                   .float_depth = plane == XR_PLANE_DEPTH && actual->has_alpha,
                                   .halves = plane == XR_PLANE_HALF};
}

bool xr_holds_float_depth(const xr_image *depth)
{
    for (size_t i = 0; depth->has_alpha && i < xr_picture_area(depth); i++) {
        if (depth->pixels[4 * i + 3] != UINT8_MAX) {
            return true;
        }
    }
    return false;
}

/* The low byte lies half a picture after the high one. With four bytes a pixel, that is twice the area. */
uint16_t xr_plane_half(const xr_image *picture, size_t pixel, size_t channel)
{
    const uint8_t *high = picture->pixels + 4 * pixel + channel;
    return (uint16_t)(*high << 8 | high[2 * xr_picture_area(picture)]);
}

const char *xr_depth_text(xr_task *task, uint32_t depth, bool is_float)
{
    if (!is_float) {
        return xr_format(task, "%" PRIu32, depth);
    }
    float number;
    memcpy(&number, &depth, sizeof number);
    xr_text text = {0};
    xr_text_add_float(task, &text, number);
    return text.items;
}

const char *xr_color_text(xr_task *task, const uint8_t *bytes, size_t count)
{
    return count == 3 ? xr_format(task, "(%d, %d, %d)", bytes[0], bytes[1], bytes[2])
                      : xr_format(task, "(%d, %d, %d, %d)", bytes[0], bytes[1], bytes[2], bytes[3]);
}

const char *xr_halves_text(xr_task *task, const uint16_t *halves, size_t count)
{
    xr_text text = {0};
    for (size_t i = 0; i < count; i++) {
        xr_text_add(task, &text, i == 0 ? "(" : ", ");
        xr_text_add_number(task, &text, xrast_half_to_float(halves[i]), 5);
    }
    return xr_format(task, "%s)", text.items);
}

const char *xr_plane_value(xr_task *task, const xr_image *picture, xr_plane plane, int32_t x, int32_t y)
{
    const size_t at = (size_t)y * (size_t)picture->width + (size_t)x;
    const uint8_t *pixel = picture->pixels + 4 * at;
    uint16_t halves[4];
    for (size_t i = 0; plane == XR_PLANE_HALF && i < XR_COUNT(halves); i++) {
        halves[i] = xr_plane_half(picture, at, i);
    }
    switch (plane) {
    case XR_PLANE_COLOR: return xr_color_text(task, pixel, 4);
    case XR_PLANE_HALF: return xr_halves_text(task, halves, XR_COUNT(halves));
    case XR_PLANE_DEPTH: return xr_depth_text(task, xr_plane_depth(picture, at), picture->has_alpha);
    default: return xr_format(task, "%d", pixel[0]);
    }
}
