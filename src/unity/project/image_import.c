/* What Unity's texture importer does to an image: alpha from grey, scaling, normal maps from heights, and
 * cube maps from one picture. */
#include <math.h>
#include <string.h>

#include "base/trig.h"
#include "unity/project/project.h"

enum { FACES = 6 };

static uint8_t *pixel(xr_image image, int32_t x, int32_t y)
{
    return image.pixels + 4 * ((size_t)y * (size_t)image.width + (size_t)x);
}

static xr_image new_image(xr_task *task, int32_t width, int32_t height)
{
    return (xr_image){width, height, true, xr_alloc_large(task, 4 * (size_t)width * (size_t)height)};
}

static uint8_t grey_of(const uint8_t *rgb)
{
    return (uint8_t)((rgb[0] + rgb[1] + rgb[2]) / 3);
}

static void set_alpha(xr_image image, xr_alpha_source source)
{
    const uint8_t *end = pixel(image, 0, image.height);
    for (uint8_t *at = image.pixels; source != XR_ALPHA_FROM_FILE && at < end; at += 4) {
        at[3] = source == XR_ALPHA_FROM_GREY ? grey_of(at) : UINT8_MAX;
    }
}

/* Scaling. */

/* Scales the rows with a tent filter, and writes each as a column, so that two calls scale both ways. A
 * source pixel's weight falls from 256 at the new pixel's centre to 0 at `radius` from it. Dividing by the
 * total keeps the edges right, where a part of the tent is outside the image. */
static xr_image scale_and_transpose(xr_task *task, xr_image image, int32_t width)
{
    const xr_image result = new_image(task, image.height, width);
    const double step = (double)image.width / width;
    const double radius = fmax(step, 1); /* When it shrinks, the tent widens to take in every pixel. */
    uint32_t *weights = XR_NEW_ARRAY(task, uint32_t, 2 * (size_t)radius + 3);
    for (int32_t x = 0; x < width; x++) {
        const double center = (x + 0.5) * step - 0.5;
        const int32_t first = (int32_t)fmax(ceil(center - radius), 0);
        const int32_t count = (int32_t)fmin(floor(center + radius), image.width - 1) - first + 1;
        uint32_t total = 0;
        for (int32_t i = 0; i < count; i++) {
            weights[i] = (uint32_t)(256 * fmax(1 - fabs(first + i - center) / radius, 0));
            total += weights[i];
        }
        for (int32_t y = 0; total > 0 && y < image.height; y++) {
            const uint8_t *from = pixel(image, first, y);
            uint32_t sums[4] = {0};
            for (int32_t i = 0; i < 4 * count; i++) {
                sums[i % 4] += weights[i / 4] * from[i];
            }
            for (size_t channel = 0; channel < 4; channel++) {
                pixel(result, y, x)[channel] = (uint8_t)((sums[channel] + total / 2) / total);
            }
        }
    }
    return result;
}

/* The nearest to a side that is midway between two, such as 96, is the larger. */
static int32_t scaled_side(int32_t side, xr_power_of_two power)
{
    if (power == XR_POWER_NONE) {
        return side;
    }
    int32_t smaller = 1;
    while (2 * smaller <= side) {
        smaller *= 2;
    }
    const bool goes_up =
        power == XR_POWER_NEAREST ? 2 * side >= 3 * smaller : power == XR_POWER_LARGER && side > smaller;
    return goes_up ? 2 * smaller : smaller;
}

/* The power of two comes first. The limit then shrinks both sides in proportion. */
static xr_image fit(xr_task *task, xr_image image, xr_power_of_two power, int32_t max_side)
{
    int32_t width = scaled_side(image.width, power);
    int32_t height = scaled_side(image.height, power);
    const int32_t longest = width > height ? width : height;
    if (max_side > 0 && longest > max_side) {
        width = (int32_t)fmax(rint((double)width * max_side / longest), 1);
        height = (int32_t)fmax(rint((double)height * max_side / longest), 1);
    }
    const bool is_kept = width == image.width && height == image.height;
    return is_kept ? image : scale_and_transpose(task, scale_and_transpose(task, image, width), height);
}

/* Normal maps. */

/* From 0 to 1. The image wraps round, so that a tiling texture has no seam. */
static double height_at(xr_image image, int32_t x, int32_t y)
{
    return grey_of(pixel(image, (x + image.width) % image.width, (y + image.height) % image.height)) /
           (double)UINT8_MAX;
}

/* White stands above black by `bumpiness` times the image's mean side. The normal of a height field is
 * (-dh/dx, -dh/dy, 1), with y up. Each slope is taken between the two neighbours, which are two pixels apart.
 * A component from -1 to 1 is stored as a byte from 0 to 255. */
static xr_image normals_of_heights(xr_task *task, xr_image image, double bumpiness)
{
    const xr_image result = new_image(task, image.width, image.height);
    const double rise = bumpiness * (image.width + image.height) / 4;
    for (int32_t y = 0; y < image.height; y++) {
        for (int32_t x = 0; x < image.width; x++) {
            const xr_vec3 slope = {rise * (height_at(image, x - 1, y) - height_at(image, x + 1, y)),
                                   rise * (height_at(image, x, y + 1) - height_at(image, x, y - 1)), 1};
            const xr_vec3 normal = xr_vec3_scale(xr_vec3_normalize(slope, (xr_vec3){0, 0, 1}), 127.5);
            const uint8_t bytes[] = {(uint8_t)(normal.x + 128), (uint8_t)(normal.y + 128),
                                     (uint8_t)(normal.z + 128), UINT8_MAX};
            memcpy(pixel(result, x, y), bytes, sizeof bytes);
        }
    }
    return result;
}

/* Cube maps. */

typedef struct layout {
    int32_t columns, rows;
    int8_t cells[FACES][2]; /* The column and the row of each face. */
} layout;

/* A row, a column, a cross on its side and an upright cross. The faces are +x, -x, +y, -y, +z and -z. */
static const layout layouts[] = {
    {6, 1, {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}},
    {1, 6, {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}},
    {4, 3, {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}},
    {3, 4, {{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3}}},
};

/* NULL unless the image has the shape of a strip or a cross. */
static const layout *layout_of(xr_image image)
{
    for (const layout *each = layouts; each < layouts + XR_COUNT(layouts); each++) {
        if (image.width >= each->columns && image.width / each->columns == image.height / each->rows) {
            return each;
        }
    }
    return NULL;
}

/* The foot of an upright cross is upside down. */
static const uint8_t *texel_of_layout(xr_image image, const layout *cells, int32_t face, int32_t x, int32_t y)
{
    const int32_t side = image.width / cells->columns;
    const bool is_turned = cells->rows == 4 && face == FACES - 1;
    return pixel(image, cells->cells[face][0] * side + (is_turned ? side - 1 - x : x),
                 cells->cells[face][1] * side + (is_turned ? side - 1 - y : y));
}

/* The pixel that is seen through a point of a face, where `right` and `down` run from -1 to 1. A wide image
 * is a panorama whose middle is toward +z, with longitude across and latitude down. Any other is the picture
 * of a mirrored ball. */
static const uint8_t *texel_toward(xr_image image, int32_t face, double right, double down)
{
    const xr_vec3 directions[] = {{1, -down, -right}, {-1, -down, right}, {right, 1, down},
                                  {right, -1, -down}, {right, -down, 1},  {-right, -down, -1}};
    const xr_vec3 to = xr_vec3_normalize(directions[face], (xr_vec3){0, 0, 1});
    /* A ball that is seen along +z reflects that direction where its normal is halfway to -z. */
    const xr_vec3 normal = xr_vec3_normalize((xr_vec3){to.x, to.y, to.z - 1}, (xr_vec3){1, 0, 0});
    const bool is_panorama = 2 * image.width > 3 * image.height;
    const double u = is_panorama ? 0.5 + xr_atan2(to.x, to.z) / (2 * XR_PI) : 0.5 + normal.x / 2;
    const double v = is_panorama ? xr_acos(to.y) / XR_PI : 0.5 - normal.y / 2;
    return pixel(image, (int32_t)fmin(fmax(u, 0) * image.width, image.width - 1),
                 (int32_t)fmin(fmax(v, 0) * image.height, image.height - 1));
}

/* Each face is scaled on its own, so that the filter does not mix it with the next in the result. */
static xr_image make_cube(xr_task *task, xr_image image, int32_t max_side)
{
    const layout *cells = layout_of(image);
    const int32_t side =
        cells ? image.width / cells->columns : scaled_side(image.height / 2, XR_POWER_NEAREST);
    const xr_image face = new_image(task, side, side);
    xr_image cube = {0};
    for (int32_t index = 0; index < FACES; index++) {
        for (int32_t y = 0; y < side; y++) {
            for (int32_t x = 0; x < side; x++) {
                memcpy(pixel(face, x, y),
                       cells ? texel_of_layout(image, cells, index, x, y)
                             : texel_toward(image, index, (2.0 * x + 1) / side - 1, (2.0 * y + 1) / side - 1),
                       4);
            }
        }
        const xr_image fitted = fit(task, face, XR_POWER_NONE, max_side);
        cube = index == 0 ? new_image(task, fitted.width, FACES * fitted.height) : cube;
        memcpy(pixel(cube, 0, index * fitted.height), fitted.pixels,
               4 * (size_t)fitted.width * (size_t)fitted.height);
    }
    return cube;
}

xr_image xr_import_image(xr_task *task, xr_image image, const xr_image_import *import)
{
    set_alpha(image, import->alpha);
    if (import->cube) {
        return make_cube(task, image, import->max_side);
    }
    image = fit(task, image, import->power_of_two, import->max_side);
    return import->bumpiness > 0 ? normals_of_heights(task, image, import->bumpiness) : image;
}
