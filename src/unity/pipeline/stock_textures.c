/* The textures that a scene can name without a file. */
#include <math.h>
#include <string.h>

#include "unity/pipeline/loader.h"

enum { SIDE = 256, CELL = 32, CELLS = SIDE / CELL, SMALL_SIDE = 64 };

static bool is_dark_cell(int32_t x, int32_t y)
{
    return (x / CELL + y / CELL) % 2;
}

static void paint_checker(int32_t x, int32_t y, uint8_t rgba[4])
{
    memset(rgba, is_dark_cell(x, y) ? 96 : 224, 3);
}

/* Like Unity's Default-Checker: two faint cells each way. */
static void paint_faint_checker(int32_t x, int32_t y, uint8_t rgba[4])
{
    memset(rgba, (2 * x / SMALL_SIDE + 2 * y / SMALL_SIDE) % 2 ? 245 : 255, 3);
}

/* Like Unity's Default-Particle: a round spot that fades out in colour and in alpha. */
static void paint_particle(int32_t x, int32_t y, uint8_t rgba[4])
{
    const xr_vec3 offset = {(2.0 * x + 1) / SMALL_SIDE - 1, (2.0 * y + 1) / SMALL_SIDE - 1, 0};
    const double inside = fmax(1 - xr_vec3_dot(offset, offset), 0);
    memset(rgba, (int)rint(255 * inside * inside * inside), 4);
}

/* Cells that grow redder along u and greener along v, each with a white arrow that points to +v. */
static void paint_pattern(int32_t x, int32_t y, uint8_t rgba[4])
{
    const int32_t column = x / CELL;
    const int32_t row = CELLS - 1 - y / CELL;
    const int32_t color[3] = {87 + 24 * column, 87 + 24 * row, 255 - 12 * (column + row)};
    const int32_t across = 2 * (x % CELL) + 1 - CELL;
    const int32_t below_tip = y % CELL - CELL / 3;
    const bool arrow = below_tip < CELL / 3 && across <= below_tip && -across <= below_tip;
    for (int channel = 0; channel < 3; channel++) {
        rgba[channel] = (uint8_t)(arrow ? 255 : is_dark_cell(x, y) ? color[channel] * 5 / 8 : color[channel]);
    }
}

/* Two bricks across and four courses up, each of its own shade. */
static void paint_bricks(int32_t x, int32_t y, uint8_t rgba[4])
{
    enum { WIDTH = SMALL_SIDE / 2, HEIGHT = SMALL_SIDE / 4, MORTAR = 2 };
    static const uint8_t clay[4][2][3] = {{{122, 62, 50}, {104, 52, 44}},
                                          {{112, 56, 48}, {130, 70, 54}},
                                          {{100, 50, 44}, {118, 62, 48}},
                                          {{126, 66, 52}, {108, 56, 46}}};
    static const uint8_t mortar[3] = {64, 54, 56};
    const int32_t course = y / HEIGHT;
    const int32_t along = (x + course % 2 * WIDTH / 2) % SMALL_SIDE;
    memcpy(rgba, along % WIDTH < MORTAR || y % HEIGHT < MORTAR ? mortar : clay[course][along / WIDTH], 3);
}

/* A ring around a cross, on nothing: soft edges, holes and a clear border, as a sprite has. */
static void paint_sprite(int32_t x, int32_t y, uint8_t rgba[4])
{
    enum { OUTER = 112, INNER = 72, BAR = 18 };
    const double across = x + 0.5 - SIDE / 2.0;
    const double down = y + 0.5 - SIDE / 2.0;
    const double radius = sqrt(across * across + down * down);
    /* How many texels inside the shape the point is. With such distances, max joins two shapes and min
     * keeps what they share. */
    const double inside = fmin(OUTER - radius, fmax(radius - INNER, BAR - fmin(fabs(across), fabs(down))));
    paint_pattern(x, y, rgba);
    rgba[3] = (uint8_t)rint(255 * fmin(fmax(inside / 2 + 0.5, 0), 1));
    if (rgba[3] == 0) {
        memset(rgba, 0, 3); /* Additive and premultiplied shaders would show the colour. */
    }
}

/* How many texels a point lies inside the strokes of the letters XRAY; negative outside them. */
static double depth_in_letters(int32_t x, int32_t y)
{
    enum { HALF_STROKE = 10 };
    static const uint8_t strokes[][4] = {
        {30, 24, 102, 104},   {102, 24, 30, 104},   {156, 24, 156, 104}, {156, 24, 206, 24},
        {206, 24, 222, 44},   {222, 44, 206, 64},   {206, 64, 156, 64},  {192, 64, 224, 104},
        {28, 232, 66, 152},   {66, 152, 104, 232},  {42, 206, 90, 206},  {154, 152, 190, 196},
        {226, 152, 190, 196}, {190, 196, 190, 232},
    };
    double nearest = SIDE;
    for (size_t i = 0; i < XR_COUNT(strokes); i++) {
        const xr_vec3 along = {strokes[i][2] - strokes[i][0], strokes[i][3] - strokes[i][1], 0};
        const xr_vec3 point = {x + 0.5 - strokes[i][0], y + 0.5 - strokes[i][1], 0};
        const double t = fmin(fmax(xr_vec3_dot(point, along) / xr_vec3_dot(along, along), 0), 1);
        nearest = fmin(nearest, xr_vec3_length(xr_vec3_subtract(point, xr_vec3_scale(along, t))));
    }
    return HALF_STROKE - nearest;
}

/* A font's atlas is white, with the letters in alpha, which rises from 0 to 1 over `ramp` texels. */
static void paint_atlas(int32_t x, int32_t y, double ramp, uint8_t rgba[4])
{
    memset(rgba, 255, 3);
    rgba[3] = (uint8_t)rint(255 * fmin(fmax(depth_in_letters(x, y) / ramp + 0.5, 0), 1));
}

static void paint_letters(int32_t x, int32_t y, uint8_t rgba[4])
{
    paint_atlas(x, y, 1, rgba);
}

/* A signed distance field, as TextMesh Pro uses. */
static void paint_letter_distances(int32_t x, int32_t y, uint8_t rgba[4])
{
    paint_atlas(x, y, 20, rgba);
}

/* The plain ones have the names that a shader's Properties may give as a texture's default. */
const xr_stock_texture xr_stock_textures[] = {
    {"white", 1, true, {255, 255, 255, 255}, NULL},
    {"black", 1, true, {0, 0, 0, 0}, NULL},
    {"gray", 1, true, {128, 128, 128, 128}, NULL},
    {"grey", 1, true, {128, 128, 128, 128}, NULL},
    {"linearGray", 1, false, {128, 128, 128, 128}, NULL},
    {"linearGrey", 1, false, {128, 128, 128, 128}, NULL},
    {"red", 1, true, {255, 0, 0, 0}, NULL},
    {"bump", 1, false, {128, 128, 255, 255}, NULL},
    {"checker", SIDE, true, {0, 0, 0, 255}, paint_checker},
    {"unityChecker", SMALL_SIDE, true, {0, 0, 0, 255}, paint_faint_checker},
    {"particle", SMALL_SIDE, true, {0, 0, 0, 255}, paint_particle},
    {"pattern", SIDE, true, {0, 0, 0, 255}, paint_pattern},
    {"bricks", SMALL_SIDE, true, {0, 0, 0, 255}, paint_bricks},
    {"sprite", SIDE, true, {0, 0, 0, 255}, paint_sprite},
    {"letters", SIDE, true, {0, 0, 0, 255}, paint_letters},
    {"letterDistances", SIDE, true, {0, 0, 0, 255}, paint_letter_distances},
};

const size_t xr_stock_texture_count = XR_COUNT(xr_stock_textures);

const xr_stock_texture *xr_stock_texture_find(const char *name)
{
    const size_t index = xr_index_of_ignoring_case(name, XR_WORDS(xr_stock_textures));
    return index < xr_stock_texture_count ? &xr_stock_textures[index] : NULL;
}

xr_image xr_stock_texture_paint(xr_task *task, const xr_stock_texture *stock)
{
    uint8_t *texels = xr_alloc(task, (size_t)stock->side * (size_t)stock->side, 4);
    uint8_t *texel = texels;
    for (int32_t y = 0; y < stock->side; y++) {
        for (int32_t x = 0; x < stock->side; x++, texel += 4) {
            memcpy(texel, stock->plain, 4);
            if (stock->paint) {
                stock->paint(x, y, texel);
            }
        }
    }
    return (xr_image){stock->side, stock->side, true, texels};
}
