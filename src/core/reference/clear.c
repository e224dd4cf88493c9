#include "core/reference/reference.h"

static void clear_pixel(xrast_target *target, const xr_clear *clear, int32_t x, int32_t y)
{
    xrast_pixel pixel = xrast_target_pixel(target, x, y);
    if (clear->buffers & XRAST_BUFFER_COLOR) {
        memcpy(pixel.color, clear->value.color, sizeof pixel.color);
    }
    if (clear->buffers & XRAST_BUFFER_DEPTH) {
        pixel.depth = clear->value.depth;
    }
    if (clear->buffers & XRAST_BUFFER_STENCIL) {
        pixel.stencil = clear->value.stencil;
    }
    xrast_target_set_pixel(target, x, y, pixel);
}

void xr_reference_clear(xrast_target *target, const xr_clear *clear, const xrast_observer *observer)
{
    const xr_pixel_box seen = xr_box_overlap(clear->area, xr_box_on(target, observer->area));
    const xr_pixel_box area = observer->only_area ? seen : clear->area;
    for (int32_t y = area.top; y < area.bottom; y++) {
        for (int32_t x = area.left; x < area.right; x++) {
            clear_pixel(target, clear, x, y);
        }
    }
    if (observer->clear && !xr_box_is_empty(seen)) {
        const xrast_rect rect = {seen.left, seen.top, seen.right - seen.left, seen.bottom - seen.top};
        observer->clear(observer->user, rect, clear->buffers, &clear->value);
    }
}
