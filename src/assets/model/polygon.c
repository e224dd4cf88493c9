/* Polygons: splitting them into triangles, and finding the edges across which they are smooth.
 *
 * Triangles come by ear clipping: cut off a convex corner whose triangle holds no other corner, until none is
 * left. Smooth fans come by union-find over the corners at each position. */
#include <math.h>

#include "assets/model/reader.h"
#include "base/trig.h"

/* The allowance for ear clipping, in steps. Each tests one corner against one ear. */
enum { FREE_STEPS = 400000000, STEPS_PER_CORNER = 16 };

/* Rounded coordinates bend a straight edge a little; a fan may fold over by this share of the whole area. */
static const double FOLD_TOLERANCE = 1e-5;

typedef struct xr_polygon_corner {
    double x, y;
    uint32_t previous, next;
    bool convex;
} corner;

static xr_vec3 fan_normal(const xr_vec3 *positions, const uint32_t *corners, uint32_t i)
{
    return xr_triangle_normal(positions[corners[0]], positions[corners[i]], positions[corners[i + 1]]);
}

/* The sum over a fan of triangles. That is right for a concave polygon too, where the triangles that lie
 * outside it face the other way and cancel. */
xr_vec3 xr_polygon_normal(const xr_vec3 *positions, const uint32_t *corners, uint32_t count)
{
    xr_vec3 sum = {0, 0, 0};
    for (uint32_t i = 1; i + 1 < count; i++) {
        sum = xr_vec3_add(sum, fan_normal(positions, corners, i));
    }
    return sum;
}

/* A triangle of the fan that faces the other way lies outside the polygon. */
static bool fan_folds(const xr_vec3 *positions, const uint32_t *corners, uint32_t count, xr_vec3 normal)
{
    double folded = 0;
    for (uint32_t i = 1; i + 1 < count; i++) {
        const double facing = xr_vec3_dot(fan_normal(positions, corners, i), normal);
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

/* Positive if the way from a through b to c turns left. */
static double turn(const corner *a, const corner *b, const corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static void update_convexity(corner *corners, uint32_t i)
{
    corners[i].convex = turn(&corners[corners[i].previous], &corners[i], &corners[corners[i].next]) > 0;
}

/* The corners form a ring. Those that are not convex are the blockers, which may lie inside an ear. */
static void link_corners(xr_triangulator *t, const xr_vec3 *positions, const uint32_t *at, uint32_t count,
                         xr_vec3 normal)
{
    corner *corners = XR_RESERVE(t->task, t->corners, count);
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = flatten(positions[at[i]], normal);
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

/* An ear is a convex corner whose triangle holds no other corner. If any is inside, so is one that is not
 * convex, so only the blockers need testing. Those that have since become convex are dropped on the way. */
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

/* Clipping an ear can make its neighbours convex. The tip is marked convex so that it leaves the blockers. */
static void clip_ear(corner *corners, uint32_t tip, uint32_t *triangle)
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

/* Goes round the ring, and clips each ear that it meets. `misses` counts the corners since the last one. */
static void clip_ears(xr_triangulator *t, xr_place place, uint32_t count, uint32_t *triangles)
{
    corner *corners = t->corners.items;
    uint32_t tip = 1;
    for (uint32_t left = count, misses = 0; left >= 3; tip = corners[tip].next) {
        if (t->steps > FREE_STEPS + STEPS_PER_CORNER * t->corners_seen) {
            xr_fail(
                t->task, place, "limit-exceeded",
                "concave faces with this many corners take too long to split; export the model as triangles");
        }
        /* A polygon that crosses itself may have no ear; then any corner will do. */
        if (is_ear(t, &corners[tip]) || ++misses > left) {
            clip_ear(corners, tip, triangles + 3 * (count - left));
            left--;
            misses = 0;
            tip = corners[tip].next; /* Skipping a corner avoids a fan of slivers. */
        }
    }
}

/* The plain fan is kept wherever it stays inside, so that a convex polygon is always split the same way. */
const uint32_t *xr_triangulate(xr_triangulator *triangulator, xr_place place, const xr_vec3 *positions,
                               const uint32_t *corners, uint32_t count)
{
    uint32_t *triangles = XR_RESERVE(triangulator->task, triangulator->triangles, 3 * (size_t)count);
    triangulator->corners_seen += count;
    if (count > 3) {
        const xr_vec3 normal = xr_polygon_normal(positions, corners, count);
        if (fan_folds(positions, corners, count, normal)) {
            link_corners(triangulator, positions, corners, count, normal);
            clip_ears(triangulator, place, count, triangles);
            return triangles;
        }
    }
    for (uint32_t i = 0; i + 2 < count; i++) {
        triangles[3 * i] = 0;
        triangles[3 * i + 1] = i + 1;
        triangles[3 * i + 2] = i + 2;
    }
    return triangles;
}

/* Taken off the angle's cosine, so that a hexagonal prism at 60 degrees does not depend on how its file was
 * rounded. */
static const double COSINE_MARGIN = 0.001;

/* Corners count from 1 here, so that 0 is none. */
typedef struct fan_corner {
    uint32_t face;
    uint32_t neighbours[2];    /* The positions at the far ends of its two edges. */
    uint32_t next_at_position; /* The next corner at the same position. */
    uint32_t parent;           /* An earlier corner of its fan, or itself. */
} fan_corner;

typedef struct fan_finder {
    const xr_polygons *polygons;
    double least_cosine;
    fan_corner *corners;
    xr_vec3 *normals;   /* by face */
    uint32_t *first;    /* By position: its first corner. */
    uint32_t *edge_end; /* By position: the latest corner found to have an edge that ends there. */
} fan_finder;

/* Faces come last first, so that each position lists its corners in order. */
static void link_face(fan_finder *finder, uint32_t face, uint32_t start)
{
    const uint32_t *at = finder->polygons->corners + start;
    const uint32_t size = finder->polygons->sizes[face];
    for (uint32_t i = size; i-- > 0;) {
        const uint32_t before = at[i ? i - 1 : size - 1], after = at[i + 1 < size ? i + 1 : 0];
        const uint32_t number = start + i + 1;
        finder->corners[number] = (fan_corner){face, {before, after}, finder->first[at[i]], number};
        finder->first[at[i]] = number;
    }
    finder->normals[face] =
        xr_vec3_normalize(xr_polygon_normal(finder->polygons->positions, at, size), (xr_vec3){0, 0, 0});
}

/* Halves the path as it climbs, so that later climbs are short. */
static uint32_t fan_root(fan_corner *corners, uint32_t number)
{
    while (corners[number].parent != number) {
        corners[number].parent = corners[corners[number].parent].parent;
        number = corners[number].parent;
    }
    return number;
}

/* Two corners at one position share an edge if they have a neighbour in common. */
static void join_across_edge(fan_finder *finder, uint32_t position, uint32_t number, uint32_t neighbour)
{
    fan_corner *corners = finder->corners;
    const xr_vec3 normal = finder->normals[corners[number].face];
    if (xr_vec3_dot(normal, normal) == 0) {
        return; /* A face with no area must not come between two that have some. */
    }
    const uint32_t other = finder->edge_end[neighbour];
    finder->edge_end[neighbour] = number;
    if (other && finder->polygons->corners[other - 1] == position &&
        xr_vec3_dot(normal, finder->normals[corners[other].face]) >= finder->least_cosine) {
        const uint32_t a = fan_root(corners, number), b = fan_root(corners, other);
        corners[a > b ? a : b].parent = a > b ? b : a;
    }
}

/* At each position, every corner offers its two edges, and joins the last corner that had the same edge. */
const uint32_t *xr_smooth_fans(xr_task *task, const xr_polygons *polygons, double degrees)
{
    fan_finder finder = {polygons,
                         xr_cos_degrees(degrees) - COSINE_MARGIN,
                         XR_NEW_ARRAY(task, fan_corner, polygons->corner_count + 1),
                         XR_NEW_ARRAY(task, xr_vec3, polygons->face_count),
                         XR_NEW_ARRAY(task, uint32_t, polygons->position_count),
                         XR_NEW_ARRAY(task, uint32_t, polygons->position_count)};
    for (size_t face = polygons->face_count, start = polygons->corner_count; face-- > 0;) {
        start -= polygons->sizes[face];
        link_face(&finder, (uint32_t)face, (uint32_t)start);
    }
    for (uint32_t position = 0; position < polygons->position_count; position++) {
        for (uint32_t at = finder.first[position]; at; at = finder.corners[at].next_at_position) {
            join_across_edge(&finder, position, at, finder.corners[at].neighbours[0]);
            join_across_edge(&finder, position, at, finder.corners[at].neighbours[1]);
        }
    }
    uint32_t *fans = XR_NEW_ARRAY(task, uint32_t, polygons->corner_count);
    for (uint32_t i = 0; i < polygons->corner_count; i++) {
        const uint32_t root = fan_root(finder.corners, i + 1);
        fans[i] = root == finder.first[polygons->corners[i]] ? 0 : root;
    }
    return fans;
}
