/* From clip space to the screen. Dividing by w would turn what is behind the eye upside down, so a primitive
 * is first clipped to the volume that the camera sees. Then its corners are divided, scaled to the viewport
 * and snapped to a grid, on which coverage can be decided exactly in integers. */
#include "core/clip.h"

#include <math.h>

typedef enum plane { NEAR_PLANE, FAR_PLANE, LEFT_PLANE, RIGHT_PLANE, BOTTOM_PLANE, TOP_PLANE } plane;

/* The camera sees the points with -w <= x, y, z <= w, or under reversed Z with 0 <= z <= w. Each of those six
 * inequalities is a plane, and the difference of its two sides serves as a distance: zero and above is
 * inside.
 *
 * The four sides are not the viewport's but a guard band's, far outside it. Pixels beyond the viewport are
 * simply not visited, so few primitives need clipping. */
static float distance_to(plane which, const xr_draw *draw, const float position[4])
{
    const float x = position[0], y = position[1], z = position[2], w = position[3];
    const bool reversed = draw->format.reversed_z;
    if (which <= FAR_PLANE && !draw->state.depth.clip) {
        return which == NEAR_PLANE ? w - XR_EYE_PLANE_W : 0;
    }
    switch (which) {
    case NEAR_PLANE: return reversed ? w - z : w + z;
    case FAR_PLANE: return reversed ? z : w - z;
    case LEFT_PLANE: return draw->window.guard * w + x;
    case RIGHT_PLANE: return draw->window.guard * w - x;
    case BOTTOM_PLANE: return draw->window.guard * w + y;
    case TOP_PLANE: return draw->window.guard * w - y;
    }
    return 0;
}

/* Distance is linear along an edge, so the edge meets the plane at t = dIn / (dIn - dOut). Going always from
 * the inside outward gives both triangles on the edge the same bits, and so leaves no crack between them. */
static const xr_clip_vertex *intersect(xr_polygon *polygon, const xr_clip_vertex *inside,
                                       float inside_distance, const xr_clip_vertex *outside,
                                       float outside_distance)
{
    xr_clip_vertex *added = &polygon->vertices[polygon->vertex_count++];
    const float t = inside_distance / (inside_distance - outside_distance);
    for (int i = 0; i < 4; i++) {
        added->position[i] = inside->position[i] + t * (outside->position[i] - inside->position[i]);
    }
    for (uint32_t i = 0; i < polygon->varying_count; i++) {
        const float along = inside->varyings[i] + t * (outside->varyings[i] - inside->varyings[i]);
        added->varyings[i] = polygon->flat[i] ? inside->varyings[i] : along;
    }
    return added;
}

/* Sutherland and Hodgman's way: walk round the corners, keep those inside, and add one wherever an edge
 * crosses the plane. A line has no edge back to its start. */
static void clip_to(plane which, xr_polygon *polygon, bool is_closed)
{
    const xr_clip_vertex *kept[2 * XR_MAX_CORNERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const uint32_t next = i + 1 < polygon->corner_count ? i + 1 : 0;
        const xr_clip_vertex *from = polygon->corners[i],
                             *to = polygon->corners[next || is_closed ? next : i];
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

/* To the nearest subpixel. The clamp catches only what rounding has left beyond the guard band. */
static int32_t snap(float projected, float guard, float scale, float origin)
{
    return (int32_t)rintf((xr_clamp(projected, -guard, guard) * scale + origin) * XR_SUBPIXELS);
}

/* Dividing by w, which grows with distance from the eye, makes far things small, and leaves all that the
 * camera sees between -1 and 1. That range is then stretched over the viewport:
 *
 *     x' = (x / w) * width / 2 + (left + width / 2)
 *     y' = (y / w) * -height / 2 + (top + height / 2)      since rows count downward
 *     z' = (z / w) / 2 + 1 / 2
 *
 * command.c works out those factors, and the others for reversed Z and for a depth range. 1 / w is kept,
 * because interpolation needs it. */
static xr_window_vertex project(const xr_window *window, const float position[4])
{
    const float inverse_w = 1 / position[3];
    return (xr_window_vertex){
        .x = snap(position[0] * inverse_w, window->guard, window->scale_x, window->origin_x),
        .y = snap(position[1] * inverse_w, window->guard, window->scale_y, window->origin_y),
        .z = (position[2] * inverse_w) * window->scale_z + window->origin_z,
        .inverse_w = inverse_w,
    };
}

/* A varying that is not interpolated comes from the first vertex, which clipping may take away. */
static void spread_flat_varyings(xr_polygon *polygon)
{
    for (uint32_t i = 0; i < polygon->varying_count; i++) {
        if (polygon->flat[i]) {
            polygon->vertices[1].varyings[i] = polygon->vertices[2].varyings[i] =
                polygon->vertices[0].varyings[i];
        }
    }
}

/* The volume is convex, so clipping to its planes one after another clips to the whole of it. */
void xr_clip_and_project(xr_polygon *polygon)
{
    const uint32_t given = polygon->draw->geometry->corner_count;
    polygon->vertex_count = polygon->corner_count = given;
    for (uint32_t i = 0; i < given; i++) {
        polygon->corners[i] = &polygon->vertices[i];
        if (!is_finite(polygon->vertices[i].position)) {
            polygon->corner_count = 0;
        }
    }
    spread_flat_varyings(polygon);
    for (plane which = NEAR_PLANE; which <= TOP_PLANE; which++) {
        clip_to(which, polygon, given == 3);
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

/* The shoelace formula: each edge adds twice the signed area of its triangle with the origin. */
int64_t xr_polygon_area(const xr_polygon *polygon)
{
    int64_t area = 0;
    for (uint32_t i = 0; i < polygon->corner_count; i++) {
        const xr_window_vertex from = polygon->projected[i];
        const xr_window_vertex to = polygon->projected[(i + 1) % polygon->corner_count];
        area += (int64_t)from.x * to.y - (int64_t)to.x * from.y;
    }
    return area;
}
