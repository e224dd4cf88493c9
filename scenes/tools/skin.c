/* The robot's mesh and its texture. Each part is a grid of quads with a rectangle of the texture to itself.
 */
#include "assets.h"

enum { ATLAS_SIDE = 512, GUTTER = 2, MAX_RINGS = MAX_SIDES / 2 };

static const double texels_per_metre = 176;

typedef struct patch {
    const part *part;
    int rings;
    /* Where the grid's lines are in the texture, in texels from the rectangle's corner. */
    double across[MAX_SIDES + 1], up[MAX_RINGS + 1];
    int left, bottom;
} patch;

static patch patches[MAX_PARTS];

static vec grid_point(const patch *grid, double side, double ring)
{
    return shape_point(&grid->part->form, 2 * M_PI * side / grid->part->sides,
                       M_PI * (ring / grid->rings - 0.5));
}

static patch measure(const part *measured)
{
    patch grid = {.part = measured, .rings = measured->sides / 2};
    for (int i = 0; i < measured->sides; i++) {
        const vec step =
            subtract(grid_point(&grid, i + 1, grid.rings / 2.0), grid_point(&grid, i, grid.rings / 2.0));
        grid.across[i + 1] = grid.across[i] + texels_per_metre * length(step);
    }
    for (int i = 0; i < grid.rings; i++) {
        const vec step = subtract(grid_point(&grid, 0, i + 1), grid_point(&grid, 0, i));
        grid.up[i + 1] = grid.up[i] + texels_per_metre * length(step);
    }
    return grid;
}

static int patch_width(const patch *grid)
{
    return (int)ceil(grid->across[grid->part->sides]) + 2 * GUTTER;
}

static int patch_height(const patch *grid)
{
    return (int)ceil(grid->up[grid->rings]) + 2 * GUTTER;
}

/* Drops the rectangle where it comes to lie lowest. `skyline` is the height of each column so far. */
static void place(patch *grid, int skyline[ATLAS_SIDE])
{
    const int width = patch_width(grid);
    grid->bottom = INT32_MAX;
    for (int left = 0; left + width <= ATLAS_SIDE; left++) {
        int bottom = 0;
        for (int x = left; x < left + width; x++) {
            bottom = skyline[x] > bottom ? skyline[x] : bottom;
        }
        if (bottom < grid->bottom) {
            grid->left = left;
            grid->bottom = bottom;
        }
    }
    for (int x = grid->left; x < grid->left + width; x++) {
        skyline[x] = grid->bottom + patch_height(grid);
    }
    require(skyline[grid->left] <= ATLAS_SIDE, "robot.png, which is too small for the parts");
}

static void lay_out(const robot *whole)
{
    int skyline[ATLAS_SIDE] = {0};
    for (size_t i = 0; i < whole->count; i++) {
        patches[i] = measure(&whole->parts[i]);
    }
    for (int height = ATLAS_SIDE; height > 0; height--) {
        for (size_t i = 0; i < whole->count; i++) {
            if (patch_height(&patches[i]) == height) {
                place(&patches[i], skyline);
            }
        }
    }
}

static corner grid_corner(const patch *grid, int side, int ring)
{
    return (corner){.position =
                        frame_point(grid->part->place, grid_point(grid, side % grid->part->sides, ring)),
                    .u = (grid->left + GUTTER + grid->across[side]) / ATLAS_SIDE,
                    .v = (grid->bottom + GUTTER + grid->up[ring]) / ATLAS_SIDE};
}

static void add_patch(obj_file *obj, const patch *grid)
{
    for (int ring = 0; ring < grid->rings; ring++) {
        for (int side = 0; side < grid->part->sides; side++) {
            obj_add_quad(obj, (corner[]){grid_corner(grid, side, ring), grid_corner(grid, side + 1, ring),
                                         grid_corner(grid, side + 1, ring + 1),
                                         grid_corner(grid, side, ring + 1)});
        }
    }
}

/* Which of the grid's lines a texel is at, with the fraction. */
static double line_at(const double *lines, int count, double at)
{
    int line = 0;
    while (line + 1 < count && lines[line + 1] < at) {
        line++;
    }
    return fmin(fmax(line + (at - lines[line]) / (lines[line + 1] - lines[line]), 0), count);
}

/* Darker where another part is near. */
static double openness(const part *own, vec local)
{
    const vec lifted = frame_point(own->place, scale(local, 1 + 0.012 / length(local)));
    return 0.58 + 0.42 * ramp(-0.012, 0.055, robot_distance(lifted, own, 0.06));
}

static texel paint_part(const part *painted, vec local)
{
    static const vec colors[] = {
        [SHELL] = {0.93, 0.93, 0.91}, [ACCENT] = {1, 0.56, 0.12},   [JOINT] = {0.25, 0.27, 0.33},
        [STEEL] = {0.55, 0.58, 0.65}, [GLASS] = {0.04, 0.06, 0.11}, [LAMP] = {0.45, 0.97, 1},
    };
    const double half_texel = 0.5 / texels_per_metre;
    const double into_band = fmin(local.y - painted->band[0] * painted->form.radii.y,
                                  painted->band[1] * painted->form.radii.y - local.y);
    const double band = painted->band[0] < painted->band[1] ? ramp(-half_texel, half_texel, into_band) : 0;
    const vec color = mix(colors[painted->finish], colors[ACCENT], band);
    /* The shaders light a texel as far as its alpha says; the rest of it glows. */
    return painted->finish == LAMP ? (texel){color, 0} : (texel){scale(color, openness(painted, local)), 1};
}

static texel paint(double u, double v)
{
    for (const patch *grid = patches; grid < patches + the_robot()->count; grid++) {
        const double x = u * ATLAS_SIDE - grid->left;
        const double y = v * ATLAS_SIDE - grid->bottom;
        if (x >= 0 && x < patch_width(grid) && y >= 0 && y < patch_height(grid)) {
            return paint_part(grid->part,
                              grid_point(grid, line_at(grid->across, grid->part->sides, x - GUTTER),
                                         line_at(grid->up, grid->rings, y - GUTTER)));
        }
    }
    return (texel){{0.7, 0.7, 0.7}, 1};
}

void write_robot(void)
{
    lay_out(the_robot());
    obj_file *obj = obj_open("robot.obj");
    obj_smooth_all(obj);
    for (size_t i = 0; i < the_robot()->count; i++) {
        add_patch(obj, &patches[i]);
    }
    obj_close(obj);
    write_texture("robot.png", ATLAS_SIDE, RGBA, paint);
}
