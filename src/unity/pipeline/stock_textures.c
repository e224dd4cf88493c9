/* The textures that a scene can name without a file. */
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"

enum { SIDE = 256, CELL = 32, CELLS = SIDE / CELL, BRICKS_SIDE = 64 };

static bool is_dark_cell(int32_t x, int32_t y)
{
    return (x / CELL + y / CELL) % 2;
}

static void paint_checker(int32_t x, int32_t y, uint8_t rgba[4])
{
    memset(rgba, is_dark_cell(x, y) ? 96 : 224, 3);
    rgba[3] = 255;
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
    rgba[3] = 255;
}

/* Two bricks across and four courses up, each of its own shade. */
static void paint_bricks(int32_t x, int32_t y, uint8_t rgba[4])
{
    enum { WIDTH = BRICKS_SIDE / 2, HEIGHT = BRICKS_SIDE / 4, MORTAR = 2 };
    static const uint8_t clay[4][2][3] = {{{122, 62, 50}, {104, 52, 44}},
                                          {{112, 56, 48}, {130, 70, 54}},
                                          {{100, 50, 44}, {118, 62, 48}},
                                          {{126, 66, 52}, {108, 56, 46}}};
    static const uint8_t mortar[3] = {64, 54, 56};
    const int32_t course = y / HEIGHT;
    const int32_t along = (x + course % 2 * WIDTH / 2) % BRICKS_SIDE;
    memcpy(rgba, along % WIDTH < MORTAR || y % HEIGHT < MORTAR ? mortar : clay[course][along / WIDTH], 3);
    rgba[3] = 255;
}

const xr_stock_texture xr_stock_textures[] = {
    {"white", 1, true, {255, 255, 255, 255}, NULL},
    {"black", 1, true, {0, 0, 0, 0}, NULL},
    {"gray", 1, true, {128, 128, 128, 128}, NULL},
    {"grey", 1, true, {128, 128, 128, 128}, NULL},
    {"linearGray", 1, false, {128, 128, 128, 128}, NULL},
    {"linearGrey", 1, false, {128, 128, 128, 128}, NULL},
    {"red", 1, true, {255, 0, 0, 0}, NULL},
    {"bump", 1, false, {128, 128, 255, 255}, NULL},
    {"checker", SIDE, true, {0}, paint_checker},
    {"pattern", SIDE, true, {0}, paint_pattern},
    {"bricks", BRICKS_SIDE, true, {0}, paint_bricks},
};

const size_t xr_stock_texture_count = XR_COUNT(xr_stock_textures);

const xr_stock_texture *xr_stock_texture_find(const char *name)
{
    for (size_t i = 0; i < xr_stock_texture_count; i++) {
        if (xr_equal_ignoring_case(name, xr_stock_textures[i].name)) {
            return &xr_stock_textures[i];
        }
    }
    return NULL;
}

uint8_t *xr_stock_texture_paint(xr_task *task, const xr_stock_texture *stock)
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
    return texels;
}
