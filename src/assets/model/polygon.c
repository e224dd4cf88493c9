/* Ear clipping: cut off a convex corner whose triangle holds no other corner, until none is left. */
#include "assets/model/polygon.h"

#include <math.h>

#include "assets/model/reader.h"

/* A step tests one corner against one ear. */
enum { FREE_STEPS = 400000000, STEPS_PER_CORNER = 16 };

/* Rounded coordinates bend a straight edge a little; a fan may fold over by this share of the whole area. */
static const double FOLD_TOLERANCE = 1e-5;

typedef struct xr_polygon_corner {
    double x, y;
    uint32_t previous, next;
    bool convex;
} corner;

static xr_vec3 fan_normal(const xr_vec3 *points, uint32_t i)
{
    return xr_triangle_normal(points[0], points[i], points[i + 1]);
}

static xr_vec3 polygon_normal(const xr_vec3 *points, uint32_t count)
{
    xr_vec3 sum = {0, 0, 0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        sum = xr_vec3_add(sum, fan_normal(points, i));
    }
    return sum;
}

static bool fan_folds(const xr_vec3 *points, uint32_t count, xr_vec3 normal)
{
    double folded = 0;
    for (uint32_t i = 1; i + 1 < count; i++) {
        const double facing = xr_vec3_dot(fan_normal(points, i), normal);
        folded -= facing < 0 ? facing : 0;
    }
    return folded > FOLD_TOLERANCE * xr_vec3_dot(normal, normal);
}

/* Drops the axis nearest the normal, so that the polygon runs anticlockwise and straight edges stay straight.
 */
static corner flatten(xr_vec3 point, xr_vec3 normal)
{
    if (fabs(normal.x) > fabs(normal.y) && fabs(normal.x) > fabs(normal.z)) {
        return (corner){.x = point.y, .y = normal.x > 0 ? point.z : -point.z};
    }
    if (fabs(normal.y) > fabs(normal.z)) {
        return (corner){.x = point.z, .y = normal.y > 0 ? point.x : -point.x};
    }
    return (corner){.x = point.x, .y = normal.z > 0 ? point.y : -point.y};
}

static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static void update_convexity(corner *corners, uint32_t i)
{
    corners[i].convex = turn(&corners[corners[i].previous], &corners[i], &corners[corners[i].next]) > 0;
}

static void link_corners(xr_triangulator *t, const xr_vec3 *points, uint32_t count, xr_vec3 normal)
{
    corner *corners = XR_RESERVE(t->task, t->corners, count);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = flatten(points[i], normal);
        corners[i].previous = (i + count - 1) % count;
        corners[i].next = (i + 1) % count;
    }
    t->blockers.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        update_convexity(corners, i);
        if (!corners[i].convex) {
            XR_PUSH(t->task, t->blockers, i);
        }
    }
}

static bool coincide(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

/* A bridge to a hole repeats its two ends, and those copies are not in the way. */
static bool is_inside(const corner *point, const corner *a, const corner *b, const corner *c)
{
    return turn(c, a, point) >= 0 && turn(a, b, point) >= 0 && turn(b, c, point) >= 0 &&
           !coincide(point, a) && !coincide(point, b) && !coincide(point, c);
}

/* If any corner is inside the ear, so is one that is not convex: only those need testing. */
static bool is_ear(xr_triangulator *t, const corner *tip)
{
    const corner *corners = t->corners.items;
    t->steps++;
    for (size_t i = t->blockers.count; tip->convex && i-- > 0;) {
        const corner *blocker = &corners[t->blockers.items[i]];
        t->steps++;
        if (blocker->convex) {
            t->blockers.items[i] = t->blockers.items[--t->blockers.count];
        } else if (is_inside(blocker, &corners[tip->previous], tip, &corners[tip->next])) {
            return false;
        }
    }
    return tip->convex;
}

static void cut_off(corner *corners, uint32_t tip, uint32_t *triangle)
{
    const uint32_t previous = corners[tip].previous;
    const uint32_t next = corners[tip].next;
    triangle[0] = previous;
    triangle[1] = tip;
    triangle[2] = next;
    corners[previous].next = next;
    corners[next].previous = previous;
    corners[tip].convex = true;
    update_convexity(corners, previous);
    update_convexity(corners, next);
}

static bool clip_ears(xr_triangulator *t, uint32_t count, uint32_t *triangles)
{
    corner *corners = t->corners.items;
    uint32_t tip = 1;
    for (uint32_t left = count, misses = 0; left >= 3; tip = corners[tip].next) {
        if (t->steps > FREE_STEPS + STEPS_PER_CORNER * t->corners_seen) {
            return false;
        }
        /* A polygon that crosses itself may have no ear; then any corner will do. */
        if (is_ear(t, &corners[tip]) || ++misses > left) {
            cut_off(corners, tip, triangles + 3 * (count - left));
            left--;
            misses = 0;
            tip = corners[tip].next; /* Skipping a corner avoids a fan of slivers. */
        }
    }
    return true;
}

bool xr_triangulate(xr_triangulator *triangulator, const xr_vec3 *points, uint32_t count, uint32_t *triangles)
{
    triangulator->corners_seen += count;
    if (count > 3) {
        const xr_vec3 normal = polygon_normal(points, count);
        if (fan_folds(points, count, normal)) {
            link_corners(triangulator, points, count, normal);
            return clip_ears(triangulator, count, triangles);
        }
    }
    for (uint32_t i = 1; i + 1 < count; i++, triangles += 3) {
        triangles[0] = 0;
        triangles[1] = i;
        triangles[2] = i + 1;
    }
    return true;
}
