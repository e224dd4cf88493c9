/* Unity's six primitives, with its sizes and UV layouts, and a figure for previews. */
#include "assets/model/reader.h"
#include "base/text.h"
#include "base/trig.h"

enum { ROUND_SIDES = 20, SPHERE_BANDS = 20, CAPSULE_SIDES = 24, CAPSULE_END_BANDS = 8, PLANE_CELLS = 10 };

enum { LIMB_SIDES = 16, LIMB_END_BANDS = 4 };

static const double RADIUS = 0.5;

typedef struct shape {
    xr_task *task;
    XR_LIST(float) positions, normals, uvs;
    XR_LIST(uint32_t) indices;
} shape;

/* A circle about the y axis. Its normals rise `latitude` degrees, and its radius shrinks as on a sphere. */
typedef struct ring {
    double latitude, y, v;
} ring;

static uint32_t next_vertex(const shape *s)
{
    return (uint32_t)(s->uvs.count / 2);
}

static void add_vertex(shape *s, xr_vec3 position, xr_vec3 normal, double u, double v)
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

static bool coincide(const shape *s, uint32_t a, uint32_t b)
{
    const float *positions = s->positions.items;
    return xr_vec3_length(
               xr_vec3_subtract(xr_vec3_load(positions + 3 * a), xr_vec3_load(positions + 3 * b))) == 0;
}

/* Leaves out those that a pole pinches to a line. */
static void add_triangle(shape *s, uint32_t a, uint32_t b, uint32_t c)
{
    if (!coincide(s, a, b) && !coincide(s, b, c) && !coincide(s, c, a)) {
        XR_PUSH(s->task, s->indices, a);
        XR_PUSH(s->task, s->indices, b);
        XR_PUSH(s->task, s->indices, c);
    }
}

/* Joins the latest vertices, which came in rows of rising u, one row above another. */
static void join_grid(shape *s, uint32_t columns, uint32_t rows)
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

/* A square of unit cells, `distance` from the origin along its normal. */
static void add_square(shape *s, xr_vec3 u_axis, xr_vec3 v_axis, uint32_t cells, double distance)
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

/* Sweeps the rings, lowest first, from `start` degrees (+x toward +z) through `sweep`, as u goes from 0 to 1.
 */
static void add_lathed(shape *s, const ring *rings, uint32_t ring_count, uint32_t sides, double start,
                       double sweep)
{
    for (const ring *r = rings; r < rings + ring_count; r++) {
        const double across = xr_cos_degrees(r->latitude);
        for (uint32_t side = 0; side <= sides; side++) {
            const double angle = start + sweep * side / sides;
            const xr_vec3 normal = {across * xr_cos_degrees(angle), xr_sin_degrees(r->latitude),
                                    across * xr_sin_degrees(angle)};
            add_vertex(s, (xr_vec3){RADIUS * normal.x, r->y, RADIUS * normal.z}, normal, (double)side / sides,
                       r->v);
        }
    }
    join_grid(s, sides, ring_count - 1);
}

/* The top (y = 1) or bottom (y = -1) of the cylinder. */
static void add_disc(shape *s, double y)
{
    const uint32_t centre = next_vertex(s);
    const xr_vec3 normal = {0, y, 0};
    add_vertex(s, normal, normal, 0.5, 0.5);
    for (uint32_t side = 0; side < ROUND_SIDES; side++) {
        const double angle = -y * 360 * side / ROUND_SIDES;
        const xr_vec3 point = {RADIUS * xr_cos_degrees(angle), y, RADIUS * xr_sin_degrees(angle)};
        add_vertex(s, point, normal, 0.5 + point.x, 0.5 + y * point.z);
    }
    for (uint32_t side = 0; side < ROUND_SIDES; side++) {
        add_triangle(s, centre, centre + 1 + side, centre + 1 + (side + 1) % ROUND_SIDES);
    }
}

static void build_cube(shape *s)
{
    static const struct {
        xr_vec3 u, v;
    } FACES[] = {{{-1, 0, 0}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, -1, 0}},
                 {{-1, 0, 0}, {0, 0, 1}}, {{0, 0, -1}, {0, 1, 0}},  {{0, 0, 1}, {0, 1, 0}}};
    for (size_t i = 0; i < XR_COUNT(FACES); i++) {
        add_square(s, FACES[i].u, FACES[i].v, 1, 0.5);
    }
}

static void build_sphere(shape *s)
{
    const double seam = -162;
    ring rings[SPHERE_BANDS + 1];
    for (int i = 0; i <= SPHERE_BANDS; i++) {
        const double latitude = 180.0 * i / SPHERE_BANDS - 90;
        rings[i] = (ring){latitude, RADIUS * xr_sin_degrees(latitude), (double)i / SPHERE_BANDS};
    }
    add_lathed(s, rings, XR_COUNT(rings), ROUND_SIDES, seam, 360);
}

static void build_capsule(shape *s)
{
    ring rings[2 * (CAPSULE_END_BANDS + 1)];
    for (int i = 0; i <= CAPSULE_END_BANDS; i++) {
        const double latitude = 90.0 * i / CAPSULE_END_BANDS;
        const double y = 0.5 + RADIUS * xr_sin_degrees(latitude);
        rings[CAPSULE_END_BANDS - i] = (ring){-latitude, -y, (1 - y) / 2};
        rings[CAPSULE_END_BANDS + 1 + i] = (ring){latitude, y, (1 + y) / 2};
    }
    add_lathed(s, rings, XR_COUNT(rings), CAPSULE_SIDES, 0, 360);
}

static void build_cylinder(shape *s)
{
    static const ring RINGS[] = {{0, -1, 0}, {0, 1, 1}};
    add_lathed(s, RINGS, XR_COUNT(RINGS), ROUND_SIDES / 2, 0, 180);
    add_lathed(s, RINGS, XR_COUNT(RINGS), ROUND_SIDES / 2, 180, 180);
    add_disc(s, 1);
    add_disc(s, -1);
}

static void build_plane(shape *s)
{
    add_square(s, (xr_vec3){-1, 0, 0}, (xr_vec3){0, 0, -1}, PLANE_CELLS, 0);
}

static void build_quad(shape *s)
{
    add_square(s, (xr_vec3){1, 0, 0}, (xr_vec3){0, 1, 0}, 1, 0);
}

/* Two balls and the cone that joins them, then made wider or narrower. */
typedef struct limb {
    xr_vec3 from, to;
    double from_radius, to_radius, width;
} limb;

/* A ring of one of the balls. `turn` points z along the limb. The whole figure is mapped from the front. */
static void add_limb_ring(shape *s, const xr_mat4 *turn, xr_vec3 centre, xr_vec3 radii, double latitude)
{
    const double across = xr_cos_degrees(latitude);
    const double along = xr_sin_degrees(latitude);
    for (int side = 0; side <= LIMB_SIDES; side++) {
        const double angle = 360.0 * side / LIMB_SIDES;
        const xr_vec3 out = xr_affine_direction(
            turn, (xr_vec3){across * xr_sin_degrees(angle), across * xr_cos_degrees(angle), along});
        const xr_vec3 point =
            xr_vec3_add(centre, (xr_vec3){out.x * radii.x, out.y * radii.y, out.z * radii.z});
        const xr_vec3 normal = {out.x / radii.x, out.y / radii.y, out.z / radii.z};
        add_vertex(s, point, xr_vec3_normalize(normal, out), (1 + point.x) / 2, (1 + point.y) / 2);
    }
}

/* `side` is 1, or -1 for the mirror image. */
static void add_limb(shape *s, const limb *part, double side)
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
static void build_figure(shape *s)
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

static const xr_model *build_model(xr_task *task, void (*build)(shape *s))
{
    shape s = {.task = task};
    build(&s);
    const xr_model_material material = xr_model_material_default("");
    xr_submesh *submesh = XR_NEW(task, xr_submesh);
    submesh->material = xr_copy(task, &material, sizeof material);
    submesh->desc = (xrast_mesh_desc){.vertex_count = next_vertex(&s),
                                      .attributes = {[XRAST_ATTRIBUTE_POSITION] = {s.positions.items, 3},
                                                     [XRAST_ATTRIBUTE_NORMAL] = {s.normals.items, 3},
                                                     [XRAST_ATTRIBUTE_TEXCOORD0] = {s.uvs.items, 2}},
                                      .triangle_count = s.indices.count / 3,
                                      .indices = s.indices.items};
    const xr_model model = xr_model_of(submesh, 1);
    return xr_copy(task, &model, sizeof model);
}

const char *const xr_primitive_names[XR_PRIMITIVE_COUNT] = {"cube",  "sphere", "capsule", "cylinder",
                                                            "plane", "quad",   "figure"};

const xr_model *xr_model_primitive(xr_task *task, const char *name)
{
    static void (*const BUILDERS[XR_PRIMITIVE_COUNT])(shape * s) = {
        build_cube, build_sphere, build_capsule, build_cylinder, build_plane, build_quad, build_figure};
    for (size_t i = 0; i < XR_PRIMITIVE_COUNT; i++) {
        if (xr_equal_ignoring_case(name, xr_primitive_names[i])) {
            return build_model(task, BUILDERS[i]);
        }
    }
    return NULL;
}
