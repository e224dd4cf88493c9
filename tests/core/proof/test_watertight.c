/* Triangles that tile a polygon touch each of its pixels exactly once. */
#include <math.h>

#include "support/canvas.h"
#include "support/random.h"

const char suite_name[] = "watertight";

/* In 256ths of a pixel, with y down. */
typedef struct point {
    int64_t x, y;
    float w;
} point;

typedef struct face {
    point corners[3]; /* clockwise */
} face;

typedef struct tiling {
    xr_task *task;
    dice from;
    int32_t width, height;
    point outline[4]; /* convex and clockwise */
    XR_LIST(face) faces;
} tiling;

/* Positive if c is on the right of the way from a to b. */
static int64_t turn(point a, point b, point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The top-left rule, put another way: the centre is a hair to the right, and far less than that down. */
static bool outline_holds(const tiling *mesh, int32_t x, int32_t y)
{
    for (int i = 0; i < 4; i++) {
        const point a = mesh->outline[i];
        const point b = mesh->outline[(i + 1) % 4];
        const int64_t at_centre = turn(a, b, (point){256 * x + 128, 256 * y + 128, 1});
        if ((at_centre ? at_centre : a.y != b.y ? a.y - b.y : b.x - a.x) < 0) {
            return false;
        }
    }
    return true;
}

static point roll_point(tiling *mesh, int64_t x, int64_t y)
{
    const int64_t grid = one_in(&mesh->from, 2) ? 128 : 1;
    return (point){x / grid * grid, y / grid * grid, roll_float(&mesh->from, 0.2F, 9)};
}

/* The corners' distance from the middle is between these, in viewports. */
static tiling roll_outline(xr_task *task, int seed, float nearest, float farthest)
{
    tiling mesh = {.task = task, .from = {(uint64_t)seed}};
    mesh.width = roll_int(&mesh.from, 9, 150);
    mesh.height = roll_int(&mesh.from, 9, 90);
    const float start = one_in(&mesh.from, 2) ? (float)M_PI_4 : roll_float(&mesh.from, 0, 2);
    const float reach = nearest * powf(farthest / nearest, roll_float(&mesh.from, 0, 1));
    for (int i = 0; i < 4; i++) {
        const float angle = start + (float)i * (float)M_PI_2;
        mesh.outline[i] = roll_point(&mesh, llroundf(256 * (float)mesh.width * (0.5F + reach * cosf(angle))),
                                     llroundf(256 * (float)mesh.height * (0.5F + reach * sinf(angle))));
    }
    XR_PUSH(task, mesh.faces, (face){{mesh.outline[0], mesh.outline[1], mesh.outline[2]}});
    XR_PUSH(task, mesh.faces, (face){{mesh.outline[2], mesh.outline[3], mesh.outline[0]}});
    return mesh;
}

/* Splits the face that holds the point, or both faces if it is on an edge. */
static void insert(tiling *mesh, point inner)
{
    for (size_t i = mesh->faces.count; i-- > 0;) {
        const face old = mesh->faces.items[i];
        int64_t turns[3];
        for (int k = 0; k < 3; k++) {
            turns[k] = turn(old.corners[k], old.corners[(k + 1) % 3], inner);
        }
        if (turns[0] < 0 || turns[1] < 0 || turns[2] < 0 || !turns[0] + !turns[1] + !turns[2] > 1) {
            continue;
        }
        mesh->faces.items[i] = mesh->faces.items[--mesh->faces.count];
        for (int k = 0; k < 3; k++) {
            if (turns[k]) {
                XR_PUSH(mesh->task, mesh->faces, (face){{old.corners[k], old.corners[(k + 1) % 3], inner}});
            }
        }
    }
}

/* Points come in swarms about pixel centres, from a few 256ths of a pixel wide to the whole viewport. */
static void tessellate(tiling *mesh)
{
    for (int swarm = 0; swarm < 12; swarm++) {
        const int32_t x = 256 * roll_int(&mesh->from, 0, mesh->width) + 128;
        const int32_t y = 256 * roll_int(&mesh->from, 0, mesh->height) + 128;
        const int32_t reach = 1 << roll_int(&mesh->from, 1, 15);
        for (int i = 0; i < 16; i++) {
            const int32_t offset[] = {roll_int(&mesh->from, -reach, reach),
                                      roll_int(&mesh->from, -reach, reach)};
            insert(mesh, roll_point(mesh, x + offset[0], y + offset[1]));
        }
    }
}

/* z / w is `tilt` times x / w, so that a tilt over 1 takes the mesh through the near and far planes. */
static canvas prepare(const tiling *mesh, int backend, float tilt)
{
    canvas on = canvas_create(mesh->task, backend, mesh->width, mesh->height);
    float *positions = XR_NEW_ARRAY(mesh->task, float, 12 * mesh->faces.count);
    for (size_t i = 0; i < 3 * mesh->faces.count; i++) {
        const point corner = mesh->faces.items[i / 3].corners[(i + i / 3) % 3];
        positions[4 * i] = (float)(((double)corner.x / 128 / mesh->width - 1) * corner.w);
        positions[4 * i + 1] = (float)((1 - (double)corner.y / 128 / mesh->height) * corner.w);
        positions[4 * i + 2] = tilt * positions[4 * i];
        positions[4 * i + 3] = corner.w;
    }
    on.draw.mesh = rig_triangles(mesh->task, positions, mesh->faces.count);
    count_in_stencil(&on);
    return on;
}

/* A cut corner is rounded, the more so the longer its edge, and then snapped. A pixel within this distance of
 * the near or far plane may go either way. */
static double cut_error(const tiling *mesh)
{
    double farthest = 0;
    for (size_t i = 0; i < 3 * mesh->faces.count; i++) {
        const point corner = mesh->faces.items[i / 3].corners[i % 3];
        farthest = fmax(farthest, fabs((double)corner.x) / 256);
    }
    return 0x1p-8 + farthest * 0x1p-18;
}

static void assert_touched_once(const tiling *mesh, const canvas *on, float tilt)
{
    const double margin = cut_error(mesh);
    draw_now(on);
    for (int32_t y = 0; y < mesh->height; y++) {
        for (int32_t x = 0; x < mesh->width; x++) {
            const double beyond_plane =
                fabs(x + 0.5 - mesh->width / 2.0) - mesh->width / 2.0 / fmax(tilt, 0.1);
            const int count = xrast_target_pixel(on->target, x, y).stencil;
            const int wanted = outline_holds(mesh, x, y) && beyond_plane < 0;
            expect(count == wanted || (fabs(beyond_plane) < margin && tilt > 0 && count <= 1),
                   "%s: pixel (%d, %d) of %dx%d was touched %d times, not %d", on->backend, x, y, mesh->width,
                   mesh->height, count, wanted);
        }
    }
}

TASK_TEST(slivers_and_dust_touch_each_pixel_once)
{
    tiling mesh = roll_outline(task, _i, 0.3F, 3);
    tessellate(&mesh);
    for (int backend = 0; xrast_backend_name((size_t)backend); backend++) {
        const canvas on = prepare(&mesh, backend, 0);
        assert_touched_once(&mesh, &on, 0);
    }
}

/* Snapping a cut corner can turn a sliver over, here as on a GPU. It then lies under two faces that are the
 * right way up, so a face that is turned over counts as minus one. */
TASK_TEST(huge_and_clipped_slivers_add_up_to_one)
{
    tiling mesh = roll_outline(task, _i, 2, 4000);
    tessellate(&mesh);
    const float tilt = _i % 2 ? 0 : roll_float(&mesh.from, 1, 3);
    for (int backend = 0; xrast_backend_name((size_t)backend); backend++) {
        canvas on = prepare(&mesh, backend, tilt);
        on.draw.state.stencil.back.pass = XRAST_STENCIL_DECR_WRAP;
        assert_touched_once(&mesh, &on, tilt);
    }
}

/* Spokes run from a point of the viewport to a circle around it, which may be far beyond the guard band. */
TASK_TEST(a_huge_and_clipped_fan_touches_each_pixel_once)
{
    tiling mesh = roll_outline(task, _i, 1, 2);
    const int32_t x = roll_int(&mesh.from, 0, 256 * mesh.width);
    const point hub = roll_point(&mesh, x, roll_int(&mesh.from, 0, 256 * mesh.height));
    const int32_t count = roll_int(&mesh.from, 5, 40);
    const double radius = ldexp(256, roll_int(&mesh.from, 9, 20));
    point rim[40];
    for (int32_t i = 0; i < count; i++) {
        const double angle = (i + (double)roll_float(&mesh.from, 0, 0.5F)) * 2 * M_PI / count;
        rim[i] = roll_point(&mesh, llround(radius * cos(angle)), llround(radius * sin(angle)));
    }
    mesh.faces.count = 0;
    for (int32_t i = 0; i < count; i++) {
        XR_PUSH(task, mesh.faces, (face){{hub, rim[i], rim[(i + 1) % count]}});
    }
    for (int i = 0; i < 4; i++) {
        mesh.outline[i] = (point){i == 1 || i == 2 ? 256 * mesh.width : 0, i >= 2 ? 256 * mesh.height : 0, 1};
    }
    const float tilt = _i % 2 ? 0 : roll_float(&mesh.from, 1, 3);
    for (int backend = 0; xrast_backend_name((size_t)backend); backend++) {
        const canvas on = prepare(&mesh, backend, tilt);
        assert_touched_once(&mesh, &on, tilt);
    }
}

void add_tests(TCase *tests)
{
    add_seeded_test(tests, slivers_and_dust_touch_each_pixel_once, 40);
    add_seeded_test(tests, huge_and_clipped_slivers_add_up_to_one, 40);
    add_seeded_test(tests, a_huge_and_clipped_fan_touches_each_pixel_once, 40);
}
