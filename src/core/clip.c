#include "core/clip.h"

#include <math.h>

typedef enum plane { NEAR, FAR, LEFT, RIGHT, BOTTOM, TOP, PLANE_COUNT } plane;

/* Zero and above is inside. */
static float distance_to(plane which, const xr_draw *draw, const float position[4])
{
    const float w = position[3];
    switch (which) {
    case NEAR: return draw->state.depth.clip ? w + position[2] : w - XR_EYE_PLANE_W;
    case FAR: return draw->state.depth.clip ? w - position[2] : 0;
    case LEFT: return draw->window.guard * w + position[0];
    case RIGHT: return draw->window.guard * w - position[0];
    case BOTTOM: return draw->window.guard * w + position[1];
    default: return draw->window.guard * w - position[1];
    }
}

/* Always from the inside outward, so that both triangles on an edge get the same bits. */
static const xr_clip_vertex *intersect(xr_polygon *polygon, const xr_clip_vertex *inside,
                                       float inside_distance, const xr_clip_vertex *outside,
                                       float outside_distance)
{
    xr_clip_vertex *cut = &polygon->vertices[polygon->vertex_count++];
    const float t = inside_distance / (inside_distance - outside_distance);
    for (int i = 0; i < 4; i++) {
        cut->position[i] = inside->position[i] + t * (outside->position[i] - inside->position[i]);
    }
    for (uint32_t i = 0; i < polygon->varying_count; i++) {
        const float along = inside->varyings[i] + t * (outside->varyings[i] - inside->varyings[i]);
        cut->varyings[i] = polygon->flat[i] ? inside->varyings[i] : along;
    }
    return cut;
}

static void clip_to(plane which, xr_polygon *polygon)
{
    const xr_clip_vertex *kept[2 * XR_MAX_CORNERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const xr_clip_vertex *from = polygon->corners[i];
        const xr_clip_vertex *to = polygon->corners[i + 1 < polygon->corner_count ? i + 1 : 0];
        const float from_distance = distance_to(which, polygon->draw, from->position);
        const float to_distance = distance_to(which, polygon->draw, to->position);
        const bool from_inside = from_distance >= 0;
        if (from_inside) {
            kept[count++] = from;
        }
        if (from_inside != (to_distance >= 0) && polygon->vertex_count < XR_MAX_CLIP_VERTICES) {
            kept[count++] = from_inside ? intersect(polygon, from, from_distance, to, to_distance)
                                        : intersect(polygon, to, to_distance, from, from_distance);
        }
    }
    polygon->corner_count = count < XR_MAX_CORNERS ? count : XR_MAX_CORNERS;
    memcpy(polygon->corners, kept, polygon->corner_count * sizeof *kept);
}

static bool is_finite(const float position[4])
{
    return isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]) && isfinite(position[3]);
}

/* The clamp catches only what rounding has left beyond the guard band. */
static int32_t snap(float projected, float guard, float scale, float centre)
{
    return (int32_t)rintf((xr_clamp(projected, -guard, guard) * scale + centre) * XR_SUBPIXELS);
}

static xr_window_vertex project(const xr_window *window, const float position[4])
{
    const float inverse_w = 1 / position[3];
    return (xr_window_vertex){
        .x = snap(position[0] * inverse_w, window->guard, window->scale_x, window->centre_x),
        .y = snap(position[1] * inverse_w, window->guard, window->scale_y, window->centre_y),
        .z = (position[2] * inverse_w) * 0.5F + 0.5F,
        .inverse_w = inverse_w,
    };
}

static void spread_flat_varyings(xr_polygon *polygon)
{
    for (uint32_t i = 0; i < polygon->varying_count; i++) {
        if (polygon->flat[i]) {
            polygon->vertices[1].varyings[i] = polygon->vertices[2].varyings[i] =
                polygon->vertices[0].varyings[i];
        }
    }
}

void xr_clip_and_project(xr_polygon *polygon)
{
    polygon->vertex_count = polygon->corner_count = 3;
    for (int i = 0; i < 3; i++) {
        polygon->corners[i] = &polygon->vertices[i];
        if (!is_finite(polygon->vertices[i].position)) {
            polygon->corner_count = 0;
        }
    }
    spread_flat_varyings(polygon);
    for (plane which = NEAR; which < PLANE_COUNT; which++) {
        clip_to(which, polygon);
    }
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const float *position = polygon->corners[i]->position;
        if (!is_finite(position) || position[3] < XR_SMALLEST_W) {
            polygon->corner_count = 0;
            return;
        }
        polygon->projected[i] = project(&polygon->draw->window, position);
    }
}
