/* A font of 5 by 7 dots, the boxes that it is painted with, and the legends that are made of both. */
#include <string.h>

#include "base/text.h"
#include "tools/view/view.h"

enum { GLYPH_WIDTH = 5 };

/* Each word is a row of dots, from the top. The seventh stands on the baseline, and any later ones are the
 * descender. Rows that are left out are blank. */
static const char *const glyphs[128] = {
    [' '] = "",
    ['!'] = "..#.. ..#.. ..#.. ..#.. ..#.. ..... ..#..",
    ['"'] = ".#.#. .#.#. .#.#.",
    ['#'] = ".#.#. .#.#. ##### .#.#. ##### .#.#. .#.#.",
    ['$'] = "..#.. .#### #.#.. .###. ..#.# ####. ..#..",
    ['%'] = "##... ##..# ...#. ..#.. .#... #..## ...##",
    ['&'] = ".##.. #..#. #.#.. .#... #.#.# #..#. .##.#",
    ['\''] = "..#.. ..#.. ..#..",
    ['('] = "...#. ..#.. .#... .#... .#... ..#.. ...#.",
    [')'] = ".#... ..#.. ...#. ...#. ...#. ..#.. .#...",
    ['*'] = "..... ..#.. #.#.# .###. #.#.# ..#..",
    ['+'] = "..... ..#.. ..#.. ##### ..#.. ..#..",
    [','] = "..... ..... ..... ..... ..... .##.. ..#.. .#...",
    ['-'] = "..... ..... ..... .####",
    ['.'] = "..... ..... ..... ..... ..... .##.. .##..",
    ['/'] = "....# ....# ...#. ..#.. .#... #.... #....",
    ['0'] = ".###. #...# #..## #.#.# ##..# #...# .###.",
    ['1'] = "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.",
    ['2'] = ".###. #...# ....# ...#. ..#.. .#... #####",
    ['3'] = ".###. #...# ....# ..##. ....# #...# .###.",
    ['4'] = "...#. ..##. .#.#. #..#. ##### ...#. ...#.",
    ['5'] = "##### #.... ####. ....# ....# #...# .###.",
    ['6'] = "..##. .#... #.... ####. #...# #...# .###.",
    ['7'] = "##### ....# ...#. ..#.. ..#.. ..#.. ..#..",
    ['8'] = ".###. #...# #...# .###. #...# #...# .###.",
    ['9'] = ".###. #...# #...# .#### ....# ...#. .##..",
    [':'] = "..... .##.. .##.. ..... .##.. .##..",
    [';'] = "..... .##.. .##.. ..... .##.. ..#.. .#...",
    ['<'] = "...#. ..#.. .#... #.... .#... ..#.. ...#.",
    ['='] = "..... ..... ##### ..... #####",
    ['>'] = ".#... ..#.. ...#. ....# ...#. ..#.. .#...",
    ['?'] = ".###. #...# ....# ...#. ..#.. ..... ..#..",
    ['@'] = ".###. #...# #.### #.#.# #.### #.... .###.",
    ['A'] = "..#.. .#.#. #...# #...# ##### #...# #...#",
    ['B'] = "####. #...# #...# ####. #...# #...# ####.",
    ['C'] = ".###. #...# #.... #.... #.... #...# .###.",
    ['D'] = "####. #...# #...# #...# #...# #...# ####.",
    ['E'] = "##### #.... #.... ####. #.... #.... #####",
    ['F'] = "##### #.... #.... ####. #.... #.... #....",
    ['G'] = ".###. #...# #.... #..## #...# #...# .####",
    ['H'] = "#...# #...# #...# ##### #...# #...# #...#",
    ['I'] = ".###. ..#.. ..#.. ..#.. ..#.. ..#.. .###.",
    ['J'] = "....# ....# ....# ....# ....# #...# .###.",
    ['K'] = "#...# #..#. #.#.. ##... #.#.. #..#. #...#",
    ['L'] = "#.... #.... #.... #.... #.... #.... #####",
    ['M'] = "#...# ##.## #.#.# #.#.# #...# #...# #...#",
    ['N'] = "#...# ##..# #.#.# #..## #...# #...# #...#",
    ['O'] = ".###. #...# #...# #...# #...# #...# .###.",
    ['P'] = "####. #...# #...# ####. #.... #.... #....",
    ['Q'] = ".###. #...# #...# #...# #.#.# #..#. .##.#",
    ['R'] = "####. #...# #...# ####. #.#.. #..#. #...#",
    ['S'] = ".###. #...# #.... .###. ....# #...# .###.",
    ['T'] = "##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#..",
    ['U'] = "#...# #...# #...# #...# #...# #...# .###.",
    ['V'] = "#...# #...# #...# #...# .#.#. .#.#. ..#..",
    ['W'] = "#...# #...# #...# #.#.# #.#.# ##.## #...#",
    ['X'] = "#...# #...# .#.#. ..#.. .#.#. #...# #...#",
    ['Y'] = "#...# #...# .#.#. ..#.. ..#.. ..#.. ..#..",
    ['Z'] = "##### ....# ...#. ..#.. .#... #.... #####",
    ['['] = ".###. .#... .#... .#... .#... .#... .###.",
    ['\\'] = "#.... #.... .#... ..#.. ...#. ....# ....#",
    [']'] = ".###. ...#. ...#. ...#. ...#. ...#. .###.",
    ['^'] = "..#.. .#.#. #...#",
    ['_'] = "..... ..... ..... ..... ..... ..... ..... #####",
    ['`'] = ".#... ..#..",
    ['a'] = "..... ..... .###. ....# .#### #...# .####",
    ['b'] = "#.... #.... ####. #...# #...# #...# ####.",
    ['c'] = "..... ..... .#### #.... #.... #.... .####",
    ['d'] = "....# ....# .#### #...# #...# #...# .####",
    ['e'] = "..... ..... .###. #...# ##### #.... .###.",
    ['f'] = "..### .#... ####. .#... .#... .#... .#...",
    ['g'] = "..... ..... .#### #...# #...# #...# .#### ....# .###.",
    ['h'] = "#.... #.... ####. #...# #...# #...# #...#",
    ['i'] = "..#.. ..... .##.. ..#.. ..#.. ..#.. .###.",
    ['j'] = "...#. ..... ..##. ...#. ...#. ...#. ...#. #..#. .##..",
    ['k'] = "#.... #.... #..#. #.#.. ###.. #..#. #...#",
    ['l'] = ".##.. ..#.. ..#.. ..#.. ..#.. ..#.. .###.",
    ['m'] = "..... ..... ##.#. #.#.# #.#.# #.#.# #.#.#",
    ['n'] = "..... ..... ####. #...# #...# #...# #...#",
    ['o'] = "..... ..... .###. #...# #...# #...# .###.",
    ['p'] = "..... ..... ####. #...# #...# #...# ####. #.... #....",
    ['q'] = "..... ..... .#### #...# #...# #...# .#### ....# ....#",
    ['r'] = "..... ..... #.##. ##..# #.... #.... #....",
    ['s'] = "..... ..... .#### #.... .###. ....# ####.",
    ['t'] = ".#... .#... ####. .#... .#... .#... ..###",
    ['u'] = "..... ..... #...# #...# #...# #...# .####",
    ['v'] = "..... ..... #...# #...# #...# .#.#. ..#..",
    ['w'] = "..... ..... #...# #...# #.#.# #.#.# .#.#.",
    ['x'] = "..... ..... #...# .#.#. ..#.. .#.#. #...#",
    ['y'] = "..... ..... #...# #...# #...# #...# .#### ....# .###.",
    ['z'] = "..... ..... ##### ...#. ..#.. .#... #####",
    ['{'] = "...## ..#.. ..#.. .#... ..#.. ..#.. ...##",
    ['|'] = "..#.. ..#.. ..#.. ..#.. ..#.. ..#.. ..#..",
    ['}'] = "##... ..#.. ..#.. ...#. ..#.. ..#.. ##...",
    ['~'] = "..... ..... .#... #.#.# ...#.",
};

xr_image xr_paint_new(xr_task *task, int32_t width, int32_t height)
{
    const xr_image image = {width, height, false, xr_alloc(task, (size_t)width * (size_t)height, 4)};
    xr_paint_box(&image, (xrast_rect){0, 0, width, height}, XR_PAPER);
    return image;
}

void xr_paint_pixel(const xr_image *image, int32_t x, int32_t y, xr_rgb color)
{
    if (x >= 0 && y >= 0 && x < image->width && y < image->height) {
        const uint8_t bytes[4] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, UINT8_MAX};
        memcpy(image->pixels + 4 * ((size_t)y * (size_t)image->width + (size_t)x), bytes, sizeof bytes);
    }
}

void xr_paint_box(const xr_image *image, xrast_rect box, xr_rgb color)
{
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            xr_paint_pixel(image, x, y, color);
        }
    }
}

/* The count of characters is capped so that the product cannot overflow. */
static int32_t text_width(const xr_pen *pen, const char *text)
{
    const size_t count = xr_utf8_count(text, strlen(text));
    return (int32_t)(count < XRAST_MAX_SIDE ? count : XRAST_MAX_SIDE) * XR_LETTER_WIDTH * pen->scale;
}

static void paint_glyph(const xr_pen *pen, int32_t x, int32_t y, uint32_t code)
{
    const char *glyph = code < XR_COUNT(glyphs) && glyphs[code] ? glyphs[code] : glyphs['?'];
    for (int32_t i = 0; glyph[i]; i++) {
        if (glyph[i] == '#') {
            const xrast_rect dot = {x + i % (GLYPH_WIDTH + 1) * pen->scale,
                                    y + i / (GLYPH_WIDTH + 1) * pen->scale, pen->scale, pen->scale};
            xr_paint_box(pen->image, dot, pen->color);
        }
    }
}

void xr_paint_text(const xr_pen *pen, int32_t x, int32_t y, int32_t right, const char *text)
{
    const int32_t advance = XR_LETTER_WIDTH * pen->scale;
    const bool is_too_long = x + text_width(pen, text) > right;
    for (; *text && x + advance <= right; x += advance) {
        uint32_t code;
        const size_t length = xr_utf8_decode(text, &code);
        paint_glyph(pen, x, y, is_too_long && x + 3 * advance > right ? '.' : length ? code : '?');
        text += length ? length : 1;
    }
}

/* Legends: a title, and under it swatches in two rows or a ramp with its ticks. */

/* In units of the pen's scale. */
enum {
    MARGIN = 5,
    ROWS = 2,
    SWATCH = 9,
    LABEL_START = SWATCH + 3,
    GAP = 9,
    LONGEST_LABEL = 24 * XR_LETTER_WIDTH
};

typedef struct layout {
    xr_task *task;
    xr_pen pen;
    int32_t left, right; /* inside the margins */
    int32_t x, y, rows_left;
} layout;

xr_legend xr_depth_legend(const xr_depth_scale *scale, bool has_cameras)
{
    return (xr_legend){has_cameras ? "Depth, as distance from the eye" : "Depth, from 0 (near) to 1 (far)",
                       .ramp = scale};
}

xr_legend xr_stencil_legend(xr_task *task, const bool present[256], xrast_depth_format format)
{
    xr_legend legend = {.title = format == XRAST_DEPTH_16 ? "There is no stencil buffer" : "Stencil value"};
    for (unsigned value = 0; value <= UINT8_MAX; value++) {
        if (present[value]) {
            XR_PUSH(task, legend.swatches,
                    (xr_swatch){xr_stencil_color((uint8_t)value), xr_format(task, "%u", value)});
        }
    }
    return legend;
}

/* The lettering doubles at a width of 640, and grows again with every 800 pixels after that. */
static int32_t scale_for(int32_t width)
{
    return 1 + (width + 160) / 800;
}

int32_t xr_legend_height(int32_t width)
{
    return (2 * MARGIN + (1 + ROWS) * XR_LINE_HEIGHT - 2) * scale_for(width);
}

static int32_t swatch_width(const layout *at, const char *label)
{
    const int32_t text = text_width(&at->pen, label);
    const int32_t longest = LONGEST_LABEL * at->pen.scale;
    return LABEL_START * at->pen.scale + (text < longest ? text : longest);
}

static void put_swatch(layout *at, xr_swatch swatch)
{
    const int32_t scale = at->pen.scale;
    const int32_t right = at->x + swatch_width(at, swatch.label);
    const xrast_rect frame = {at->x, at->y - scale, SWATCH * scale, SWATCH * scale};
    xr_paint_box(at->pen.image, frame, XR_FAINT_INK);
    xr_paint_box(at->pen.image, (xrast_rect){frame.x + 1, frame.y + 1, frame.width - 2, frame.height - 2},
                 swatch.color);
    xr_paint_text(&at->pen, at->x + LABEL_START * scale, at->y, right, swatch.label);
    at->x = right + GAP * scale;
}

/* On the last row, each swatch but the final one leaves room for "+N more" after it. */
static void put_swatches(layout *at, const xr_legend *legend)
{
    const size_t count = legend->swatches.count;
    for (size_t i = 0; i < count; i++) {
        const int32_t width = swatch_width(at, legend->swatches.items[i].label);
        if (at->rows_left > 1 && at->x + width > at->right) {
            at->rows_left--;
            at->x = at->left;
            at->y += XR_LINE_HEIGHT * at->pen.scale;
        }
        const char *rest = xr_format(at->task, "+%zu more", count - i);
        const int32_t reserve = i + 1 < count ? GAP * at->pen.scale + text_width(&at->pen, rest) : 0;
        if (at->rows_left == 1 && at->x + width + reserve > at->right) {
            xr_paint_text(&at->pen, at->x, at->y, at->right, rest);
            return;
        }
        put_swatch(at, legend->swatches.items[i]);
    }
}

/* `halves` of the label lie left of the tick: none for the first, both for the last, and one for the others.
 */
static void put_tick(const layout *at, int32_t x, int32_t halves, double distance)
{
    const int32_t scale = at->pen.scale;
    const char *label = xr_number_text(at->task, distance, 4);
    const xrast_rect tick = {x - (halves == 2 ? scale : 0), at->y + (SWATCH - 1) * scale, scale, 2 * scale};
    xr_paint_box(at->pen.image, tick, XR_INK);
    xr_paint_text(&at->pen, x - text_width(&at->pen, label) * halves / 2, at->y + XR_LINE_HEIGHT * scale,
                  at->right, label);
}

/* The ramp takes the row but for the swatch "far" at its right. Its knots stand at even steps, whatever their
 * distances. A frame without depth has only the swatch. */
static void put_ramp(layout *at, const xr_depth_scale *ramp)
{
    const int32_t scale = at->pen.scale;
    const xr_swatch far = {XR_NOTHING, "far"};
    const int32_t width = ramp->count ? at->right - at->left - swatch_width(at, far.label) - GAP * scale : 0;
    const int32_t last = (int32_t)ramp->count - 1;
    for (int32_t x = 0; x < width; x++) {
        xr_paint_box(at->pen.image, (xrast_rect){at->left + x, at->y - scale, 1, SWATCH * scale},
                     xr_ramp_color(last ? (double)x / (width - 1) : 0));
    }
    for (int32_t knot = 0; knot <= last; knot++) {
        const int32_t halves = knot == 0 ? 0 : 1 + (knot == last);
        put_tick(at, at->left + (knot ? width * knot / last : 0), halves, ramp->knots[knot]);
    }
    at->x += width ? width + GAP * scale : 0;
    put_swatch(at, far);
}

void xr_legend_paint(xr_task *task, const xr_legend *legend, const xr_image *image, int32_t left, int32_t top,
                     int32_t width)
{
    const int32_t scale = scale_for(width);
    const int32_t margin = MARGIN * scale;
    layout at = {task, {image, scale, XR_INK}, left + margin, left + width - margin, .rows_left = ROWS};
    at.x = at.left;
    at.y = top + margin + XR_LINE_HEIGHT * scale;
    xr_paint_text(&(xr_pen){image, scale, XR_FAINT_INK}, at.left, top + margin, at.right, legend->title);
    if (legend->ramp) {
        put_ramp(&at, legend->ramp);
    } else {
        put_swatches(&at, legend);
    }
}
