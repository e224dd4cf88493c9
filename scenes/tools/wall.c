/* A broken brick wall, with a few bricks lying before it. It stands where the x-ray scenes want it. */
#include <string.h>

#include "assets.h"

/* A character is half a brick. */
static const char plan[][23] = {
    "   ####               ", /**/
    "  ########            ", /**/
    " ##########           ", /**/
    "  ############        ", /**/
    " ##############       ", /**/
    "################      ", /**/
    " ################     ", /**/
    "##################    ", /**/
    " ################     ", /**/
    "##################    ", /**/
    " ##################   ", /**/
    "####################  ", /**/
    " #################### ", /**/
    "######################", /**/
};

enum { COURSES = COUNT(plan), COLUMNS = sizeof plan[0] - 1, TEXTURE_COLUMNS = 12, TEXTURE_COURSES = 16 };

static const vec cell = {0.15, 0.125, 0.15};
static const vec wall_corner = {-1.9, 0, -0.55};

/* x, z, and the turn in degrees. */
static const double loose_bricks[][3] = {{1.7, -0.2, -38}, {1.45, 0.75, 14}, {-1.3, -0.85, 24}};

double random_of(int a, int b)
{
    uint32_t bits = (uint32_t)a * 0x9E3779B1U + (uint32_t)b * 0x85EBCA77U + 0x27D4EB2FU;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
    bits = (bits ^ bits >> 12) * 0x297A2D39U;
    return (bits >> 8) / 16777216.0;
}

double noise(double u, double v, int cells)
{
    const int x = (int)(u * cells);
    const int y = (int)(v * cells);
    double sum = 0;
    for (int i = 0; i < 2; i++) {
        for (int j = 0; j < 2; j++) {
            const double weight = ramp(1 - i, i, u * cells - x) * ramp(1 - j, j, v * cells - y);
            sum += weight * random_of((x + i) % cells + cells, (y + j) % cells);
        }
    }
    return sum;
}

static bool is_filled(int column, int course)
{
    return column >= 0 && column < COLUMNS && course >= 0 && course < COURSES &&
           plan[COURSES - 1 - course][column] == '#';
}

/* One face of a box of cells. It shows the texture's cells from (column, course) on. */
static void add_face(obj_file *obj, frame box, vec size, vec normal, int column, int course)
{
    const vec right = normal.y != 0 ? (vec){1, 0, 0} : (vec){-normal.z, 0, normal.x};
    const vec up = normal.y != 0 ? (vec){0, 0, normal.y} : (vec){0, 1, 0};
    const double columns = fabs(dot(right, size)) / cell.x;
    corner corners[4];
    for (int i = 0; i < 4; i++) {
        const int x = i / 2;
        const int y = i == 1 || i == 2;
        const vec unit = add(normal, add(scale(right, 2 * x - 1), scale(up, 2 * y - 1)));
        const vec local = {unit.x * size.x / 2, unit.y * size.y / 2, unit.z * size.z / 2};
        /* Seen from behind, the bricks run the other way. */
        const double along = columns * (normal.z > 0 ? 1 - x : x);
        corners[i] = (corner){frame_point(box, local), (column + along) / TEXTURE_COLUMNS,
                              (double)(course + y) / TEXTURE_COURSES, frame_direction(box, normal)};
    }
    obj_add_quad(obj, corners);
}

static const vec normals[] = {{0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}};

static frame cell_frame(int column, int course)
{
    const vec centre = {(column + 0.5) * cell.x, (course + 0.5) * cell.y, 0.5 * cell.z};
    return frame_child(world_frame, add(wall_corner, centre), (vec){0, 0, 0});
}

static frame loose_frame(size_t index)
{
    const double *brick = loose_bricks[index];
    return frame_child(world_frame, (vec){brick[0], cell.y / 2, brick[1]}, (vec){0, brick[2], 0});
}

static vec brick_size(void)
{
    return (vec){2 * cell.x, cell.y, cell.z};
}

static void add_cell(obj_file *obj, int column, int course)
{
    for (const vec *normal = normals; normal < normals + COUNT(normals); normal++) {
        const bool covered = normal->z == 0 && is_filled(column + (int)normal->x, course + (int)normal->y);
        if (!covered && course + normal->y >= 0) {
            add_face(obj, cell_frame(column, course), cell, *normal, column, course);
        }
    }
}

static double box_distance(vec local, vec size)
{
    const vec out = {fabs(local.x) - size.x / 2, fabs(local.y) - size.y / 2, fabs(local.z) - size.z / 2};
    return length((vec){fmax(out.x, 0), fmax(out.y, 0), fmax(out.z, 0)}) +
           fmin(fmax(out.x, fmax(out.y, out.z)), 0);
}

double wall_distance(vec point)
{
    double nearest = INFINITY;
    for (int course = 0; course < COURSES; course++) {
        const char *row = plan[COURSES - 1 - course];
        const double first = (double)strspn(row, " ");
        const double count = (double)strspn(row + (size_t)first, "#");
        const vec centre = {(first + count / 2) * cell.x, (course + 0.5) * cell.y, 0.5 * cell.z};
        const vec local = subtract(point, add(wall_corner, centre));
        nearest = fmin(nearest, box_distance(local, (vec){count * cell.x, cell.y, cell.z}));
    }
    for (size_t i = 0; i < COUNT(loose_bricks); i++) {
        nearest = fmin(nearest, box_distance(frame_local(loose_frame(i), point), brick_size()));
    }
    return nearest;
}

/* The bevels are painted as lit from above and from the right. */
static texel paint_bricks(double u, double v)
{
    const int course = (int)(v * TEXTURE_COURSES);
    const double bricks = (u * TEXTURE_COLUMNS + course % 2) / 2;
    const int brick = (int)bricks % (TEXTURE_COLUMNS / 2);
    const double x = (bricks - floor(bricks) - 0.5) * 2 * cell.x;
    const double y = (v * TEXTURE_COURSES - course - 0.5) * cell.y;
    const double from_side = cell.x - fabs(x);
    const double from_top = cell.y / 2 - fabs(y);
    const double inset = fmin(from_side, from_top) + 0.004 * (noise(u, v, 72) - 0.5);
    const double slope = from_side < from_top ? copysign(0.6, x) : copysign(1, y);

    const vec clay = mix((vec){0.56, 0.25, 0.19}, (vec){0.72, 0.39, 0.27}, random_of(brick, course));
    const double mottle = 0.12 * noise(u, v, 28) + 0.08 * noise(u, v, 128);
    const double light =
        0.76 + 0.2 * random_of(course, brick + 9) + mottle + 0.2 * slope * ramp(0.02, 0.008, inset);
    /* Few shades, for a small file. */
    const vec face = scale(clay, round(light * 40) / 40);
    return (texel){mix((vec){0.27, 0.22, 0.22}, face, round(4 * ramp(0.003, 0.009, inset)) / 4), 1};
}

void write_wall(void)
{
    obj_file *obj = obj_open("wall.obj");
    for (int course = 0; course < COURSES; course++) {
        for (int column = 0; column < COLUMNS; column++) {
            if (is_filled(column, course)) {
                add_cell(obj, column, course);
            }
        }
    }
    for (size_t i = 0; i < COUNT(loose_bricks); i++) {
        for (size_t face = 0; normals[face].y >= 0; face++) {
            add_face(obj, loose_frame(i), brick_size(), normals[face], 2 * (int)i, 2 * (int)face);
        }
    }
    obj_close(obj);
    write_texture("bricks.png", 512, RGB, paint_bricks);
}
