/* Unity's six primitives, with its sizes, vertex counts and UV layouts, and a figure for previews. */
#include <math.h>

#include "assets/model/reader.h"
#include "base/trig.h"

enum { ROUND_SIDES = 20, BALL_CELLS = 8, PLANE_CELLS = 10, LIMB_SIDES = 16, LIMB_END_BANDS = 4 };

static const double RADIUS = 0.5;

typedef struct surface {
    xr_task *task;
    XR_LIST(float) positions, normals, uvs;
    XR_LIST(uint32_t) indices;
} surface;

static uint32_t next_vertex(const surface *s)
{
    return (uint32_t)(s->uvs.count / 2);
}

static void add_vertex(surface *s, xr_vec3 position, xr_vec3 normal, double u, double v)
{
    XR_RESERVE(s->task, s->positions, s->positions.count + 3);
    XR_RESERVE(s->task, s->normals, s->normals.count + 3);
    xr_vec3_store(s->positions.items + s->positions.count, position);
    xr_vec3_store(s->normals.items + s->normals.count, normal);
    s->positions.count += 3;
    s->normals.count += 3;
    XR_PUSH(s->task, s->uvs, (float)u);
    XR_PUSH(s->task, s->uvs, (float)v);
}

static bool coincide(const surface *s, uint32_t a, uint32_t b)
{
    const float *first = s->positions.items + 3 * a, *second = s->positions.items + 3 * b;
    return first[0] == second[0] && first[1] == second[1] && first[2] == second[2];
}

/* Leaves out those that a pole pinches to a line. */
static void add_triangle(surface *s, uint32_t a, uint32_t b, uint32_t c)
{
    if (!coincide(s, a, b) && !coincide(s, b, c) && !coincide(s, c, a)) {
        XR_PUSH(s->task, s->indices, a);
        XR_PUSH(s->task, s->indices, b);
        XR_PUSH(s->task, s->indices, c);
    }
}

/* Joins the latest vertices, which came in rows of rising u, one row above another. */
static void join_grid(surface *s, uint32_t columns, uint32_t rows)
{
    const uint32_t first = next_vertex(s) - (columns + 1) * (rows + 1);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t column = 0; column < columns; column++) {
            const uint32_t below = first + row * (columns + 1) + column;
            const uint32_t above = below + columns + 1;
            add_triangle(s, below, above, above + 1);
            add_triangle(s, below, above + 1, below + 1);
        }
    }
}

/* A square of unit cells, `distance` from the origin along its normal. Unity's space is left-handed, so the
 * side from which u runs right and v up is the one that v cross u points to. */
static void add_square(surface *s, xr_vec3 u_axis, xr_vec3 v_axis, uint32_t cells, double distance)
{
    const xr_vec3 normal = xr_vec3_cross(v_axis, u_axis);
    for (uint32_t row = 0; row <= cells; row++) {
        for (uint32_t column = 0; column <= cells; column++) {
            const xr_vec3 in_plane = xr_vec3_add(xr_vec3_scale(u_axis, column - cells / 2.0),
                                                 xr_vec3_scale(v_axis, row - cells / 2.0));
            add_vertex(s, xr_vec3_add(in_plane, xr_vec3_scale(normal, distance)), normal,
                       (double)column / cells, (double)row / cells);
        }
    }
    join_grid(s, cells, cells);
}

/* A face of a cube: the directions in which u and v rise. */
static const struct cube_face {
    xr_vec3 u, v;
} CUBE_FACES[] = {{{-1, 0, 0}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, -1, 0}},
                  {{-1, 0, 0}, {0, 0, 1}}, {{0, 0, -1}, {0, 1, 0}},  {{0, 0, 1}, {0, 1, 0}}};

/* The sphere is a cube of 8 x 8 cells a face, blown up round. The capsule is the same, pulled apart at its
 * equator. */

typedef struct ball_face {
    struct cube_face axes;
    bool is_capsule;
} ball_face;

typedef struct ball_point {
    xr_vec3 position, normal;
    uint32_t vertex; /* The first that was made of it, from 1; otherwise 0. */
} ball_point;

/* By the outline in Unity's own pictures, the vertices between the axes lie a little inside the true sphere.
 */
static double ball_radius(xr_vec3 normal)
{
    return fmax(fabs(normal.x), fmax(fabs(normal.y), fabs(normal.z))) == 1 ? RADIUS : 0.9982 * RADIUS;
}

/* Cells span equal angles, so a point's place on the cube is the tangent of its angle. A side of the capsule
 * has its middle row twice, once for each end. */
static ball_point point_on_ball(const ball_face *face, int column, int row)
{
    const bool is_split = face->is_capsule && face->axes.v.y != 0;
    const bool is_past_middle = row > BALL_CELLS / 2;
    const double across = xr_tan_degrees(90.0 * column / BALL_CELLS - 45);
    const double up = xr_tan_degrees(90.0 * (row - (is_split && is_past_middle)) / BALL_CELLS - 45);
    const xr_vec3 middle = xr_vec3_cross(face->axes.v, face->axes.u);
    const xr_vec3 normal =
        xr_vec3_normalize(xr_vec3_add(middle, xr_vec3_add(xr_vec3_scale(face->axes.u, across),
                                                          xr_vec3_scale(face->axes.v, up))),
                          middle);
    const double end = is_split ? (is_past_middle ? face->axes.v.y : -face->axes.v.y) : middle.y;
    return (ball_point){xr_vec3_add(xr_vec3_scale(normal, ball_radius(normal)),
                                    (xr_vec3){0, face->is_capsule ? end / 2 : 0, 0}),
                        normal, 0};
}

/* The turns from the seam, which is at +x on the capsule and at -x on the sphere. */
static double turns_around(const ball_face *face, xr_vec3 direction)
{
    const double turns = xr_atan2(direction.z, direction.x) / (2 * XR_PI) + (face->is_capsule ? 0 : 0.5);
    return turns - floor(turns);
}

/* v follows the height on the capsule, and the latitude on the sphere. */
static uint32_t add_ball_vertex(surface *s, const ball_face *face, ball_point *point, double u)
{
    add_vertex(s, point->position, point->normal, u,
               face->is_capsule ? (point->position.y + 1) / 2 : 0.5 + xr_asin(point->normal.y) / XR_PI);
    point->vertex = point->vertex ? point->vertex : next_vertex(s);
    return next_vertex(s) - 1;
}

/* The seam and the poles lie where z is 0, and only there may a point need several vertices. On the seam u is
 * 0 or 1, whichever is on the side of the triangle's middle. A pole takes the middle's own u. */
static uint32_t ball_vertex(surface *s, const ball_face *face, ball_point *point, xr_vec3 middle)
{
    const xr_vec3 normal = point->normal;
    if (normal.z != 0) {
        return point->vertex ? point->vertex - 1
                             : add_ball_vertex(s, face, point, turns_around(face, normal));
    }
    const double own = turns_around(face, normal.x == 0 ? middle : normal);
    const double u = own + rint(turns_around(face, middle) - own);
    for (uint32_t i = point->vertex; i > 0 && i <= next_vertex(s); i++) {
        if (s->uvs.items[2 * (i - 1)] == (float)u && coincide(s, i - 1, point->vertex - 1)) {
            return i - 1;
        }
    }
    return add_ball_vertex(s, face, point, u);
}

static void add_ball_triangle(surface *s, const ball_face *face, ball_point *a, ball_point *b, ball_point *c)
{
    ball_point *const corners[] = {a, b, c};
    const xr_vec3 middle = xr_vec3_add(a->normal, xr_vec3_add(b->normal, c->normal));
    for (size_t i = 0; i < XR_COUNT(corners); i++) {
        const uint32_t vertex = ball_vertex(s, face, corners[i], middle);
        XR_PUSH(s->task, s->indices, vertex);
    }
}

/* Diagonals all lean one way, except on the sphere's top, where they fan out from the pole. That gives
 * Unity's 515 and 550 vertices. */
static void add_ball_face(surface *s, const ball_face *face)
{
    const int rows = BALL_CELLS + (face->is_capsule && face->axes.v.y != 0);
    const bool fans_out = !face->is_capsule && xr_vec3_cross(face->axes.v, face->axes.u).y > 0;
    ball_point grid[BALL_CELLS + 2][BALL_CELLS + 1];
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= BALL_CELLS; column++) {
            grid[row][column] = point_on_ball(face, column, row);
        }
    }
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < BALL_CELLS; column++) {
            ball_point *const corners[] = {&grid[row][column], &grid[row + 1][column],
                                           &grid[row + 1][column + 1], &grid[row][column + 1]};
            const size_t first = fans_out && (column < BALL_CELLS / 2) != (row < BALL_CELLS / 2);
            add_ball_triangle(s, face, corners[first], corners[first + 1], corners[first + 2]);
            add_ball_triangle(s, face, corners[first], corners[first + 2], corners[(first + 3) % 4]);
        }
    }
}

static void add_ball(surface *s, bool is_capsule)
{
    for (size_t i = 0; i < XR_COUNT(CUBE_FACES); i++) {
        add_ball_face(s, &(const ball_face){CUBE_FACES[i], is_capsule});
    }
}

/* Half of the cylinder's side, from `start` degrees (+x toward +z), as u goes from 0 to 1. */
static void add_half_tube(surface *s, double start)
{
    enum { SIDES = ROUND_SIDES / 2 };
    for (int v = 0; v <= 1; v++) {
        for (int side = 0; side <= SIDES; side++) {
            const double angle = start + 180.0 * side / SIDES;
            const xr_vec3 normal = {xr_cos_degrees(angle), 0, xr_sin_degrees(angle)};
            add_vertex(s, (xr_vec3){RADIUS * normal.x, 2 * v - 1, RADIUS * normal.z}, normal,
                       (double)side / SIDES, v);
        }
    }
    join_grid(s, SIDES, 1);
}

/* The top (y = 1) or bottom (y = -1) of the cylinder, as a fan. The two go round in opposite directions, so
 * that both face outward. */
static void add_disc(surface *s, double y)
{
    const uint32_t centre = next_vertex(s);
    const xr_vec3 normal = {0, y, 0};
    add_vertex(s, normal, normal, 0.5, 0.5);
    for (uint32_t side = 0; side <= ROUND_SIDES; side++) {
        const double angle = -y * 360 * side / ROUND_SIDES;
        const xr_vec3 point = {RADIUS * xr_cos_degrees(angle), y, RADIUS * xr_sin_degrees(angle)};
        add_vertex(s, point, normal, 0.5 + point.x, 0.5 + y * point.z);
    }
    for (uint32_t side = 0; side < ROUND_SIDES; side++) {
        add_triangle(s, centre, centre + 1 + side, centre + 2 + side);
    }
}

/* Two balls and the cone that joins them, then made wider or narrower. */
typedef struct limb {
    xr_vec3 from, to;
    double from_radius, to_radius, width;
} limb;

/* A ring of one of the balls. `turn` points z along the limb. The whole figure is mapped from the front. */
static void add_limb_ring(surface *s, const xr_mat4 *turn, xr_vec3 centre, xr_vec3 radii, double latitude)
{
    const double across = xr_cos_degrees(latitude);
    const double along = xr_sin_degrees(latitude);
    for (int side = 0; side <= LIMB_SIDES; side++) {
        const double angle = 360.0 * side / LIMB_SIDES;
        const xr_vec3 out = xr_affine_direction(
            turn, (xr_vec3){across * xr_sin_degrees(angle), across * xr_cos_degrees(angle), along});
        const xr_vec3 point =
            xr_vec3_add(centre, (xr_vec3){out.x * radii.x, out.y * radii.y, out.z * radii.z});
        /* Stretching a surface along an axis shrinks its normals along that axis. */
        const xr_vec3 normal = {out.x / radii.x, out.y / radii.y, out.z / radii.z};
        add_vertex(s, point, xr_vec3_normalize(normal, out), (1 + point.x) / 2, (1 + point.y) / 2);
    }
}

/* `side` is 1, or -1 for the mirror image. The cone touches both balls at the latitude `slope`. */
static void add_limb(surface *s, const limb *part, double side)
{
    const xr_vec3 from = {side * part->from.x, part->from.y, part->from.z};
    const xr_vec3 to = {side * part->to.x, part->to.y, part->to.z};
    const xr_vec3 axis = xr_vec3_subtract(to, from);
    const xr_mat4 turn = xr_mat4_look(axis);
    const xr_vec3 stretch = {part->width, 1, 1};
    const double slope = xr_asin((part->from_radius - part->to_radius) / xr_vec3_length(axis)) * 180 / XR_PI;
    for (int i = 0; i <= LIMB_END_BANDS; i++) {
        add_limb_ring(s, &turn, from, xr_vec3_scale(stretch, part->from_radius),
                      -90 + (90 + slope) * i / LIMB_END_BANDS);
    }
    for (int i = LIMB_END_BANDS; i >= 0; i--) {
        add_limb_ring(s, &turn, to, xr_vec3_scale(stretch, part->to_radius),
                      90 - (90 - slope) * i / LIMB_END_BANDS);
    }
    join_grid(s, LIMB_SIDES, 2 * LIMB_END_BANDS + 1);
}

/* As high as the capsule, and facing -z. */
static void add_figure(surface *s)
{
    static const limb LIMBS[] = {
        {{0, 0.77, -0.02}, {0, 0.85, 0}, 0.125, 0.15, 0.95},            /* head */
        {{0, 0.55, 0.01}, {0, 0.7, 0.01}, 0.07, 0.06, 1},               /* neck */
        {{0, 0.13, 0}, {0, 0.43, 0}, 0.125, 0.17, 1.5},                 /* chest */
        {{0, -0.05, 0}, {0, 0.02, 0}, 0.14, 0.135, 1.55},               /* hips */
        {{0.28, 0.49, 0}, {0.43, 0.2, 0.02}, 0.092, 0.06, 1},           /* upper arm */
        {{0.44, 0.18, 0.02}, {0.55, -0.04, -0.07}, 0.076, 0.048, 1},    /* forearm */
        {{0.57, -0.09, -0.09}, {0.59, -0.15, -0.1}, 0.062, 0.055, 0.9}, /* hand */
        {{0.12, -0.12, 0}, {0.17, -0.48, -0.02}, 0.115, 0.076, 1},      /* thigh */
        {{0.17, -0.54, -0.01}, {0.2, -0.87, 0.03}, 0.092, 0.056, 1},    /* shin */
        {{0.2, -0.93, 0.03}, {0.24, -0.945, -0.14}, 0.07, 0.055, 1.15}, /* foot */
    };
    for (const limb *part = LIMBS; part < LIMBS + XR_COUNT(LIMBS); part++) {
        add_limb(s, part, 1);
        if (part->from.x != 0) {
            add_limb(s, part, -1);
        }
    }
}

enum { CUBE, SPHERE, CAPSULE, CYLINDER, PLANE, QUAD, FIGURE };

const char *const xr_primitive_names[XR_PRIMITIVE_COUNT] = {"cube",  "sphere", "capsule", "cylinder",
                                                            "plane", "quad",   "figure"};

const xr_model *xr_model_primitive(xr_task *task, const char *name)
{
    surface s = {.task = task};
    switch (xr_index_of_ignoring_case(name, XR_WORDS(xr_primitive_names))) {
    case CUBE:
        for (size_t i = 0; i < XR_COUNT(CUBE_FACES); i++) {
            add_square(&s, CUBE_FACES[i].u, CUBE_FACES[i].v, 1, 0.5);
        }
        break;
    case SPHERE: add_ball(&s, false); break;
    case CAPSULE: add_ball(&s, true); break;
    case CYLINDER:
        add_half_tube(&s, 0);
        add_half_tube(&s, 180);
        add_disc(&s, 1);
        add_disc(&s, -1);
        break;
    case PLANE: add_square(&s, (xr_vec3){-1, 0, 0}, (xr_vec3){0, 0, -1}, PLANE_CELLS, 0); break;
    case QUAD: add_square(&s, (xr_vec3){1, 0, 0}, (xr_vec3){0, 1, 0}, 1, 0); break;
    case FIGURE: add_figure(&s); break;
    default: return NULL;
    }
    const xrast_mesh_desc desc = {.vertex_count = next_vertex(&s),
                                  .attributes = {[XRAST_ATTRIBUTE_POSITION] = {s.positions.items, 3},
                                                 [XRAST_ATTRIBUTE_NORMAL] = {s.normals.items, 3},
                                                 [XRAST_ATTRIBUTE_TEXCOORD0] = {s.uvs.items, 2}},
                                  .triangle_count = s.indices.count / 3,
                                  .indices = s.indices.items};
    return xr_model_of(
        task, xr_copy(task, &(xr_submesh){desc, .material = &xr_plain_material}, sizeof(xr_submesh)), 1);
}
