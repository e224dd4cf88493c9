/* Coarsens a cube map, and blurs it for rough reflections. */
#include "unity/pipeline/cube.h"

#include <math.h>

#include "core/adopt.h"
#include "core/color.h"
#include "core/texture/texture.h"

/* Shaders take level 0 for a mirror, and ROUGHEST_LEVEL for a roughness of 1. Before COARSE_LEVEL, which has
 * a texel for each patch, plain mip levels are blurred enough. */
enum { COARSE_LEVEL = 3, ROUGHEST_LEVEL = 6, LAST_LEVEL = 7, COARSE_SIDE = XR_CUBE_SIDE >> COARSE_LEVEL };

xr_mat4 xr_cube_face(size_t face)
{
    static const xr_vec3 turns[XR_CUBE_FACES] = {{0, 90, 0}, {0, -90, 0}, {-90, 0, 0},
                                                 {90, 0, 0}, {0, 0, 0},   {0, 180, 0}};
    return xr_mat4_from_euler(turns[face]);
}

/* Through the point of a face that is `across` and `down` from its top left corner, each from 0 to 1. */
static xr_vec3 through_face(const xr_mat4 *turn, double across, double down)
{
    return xr_affine_direction(turn, (xr_vec3){2 * across - 1, 1 - 2 * down, 1});
}

/* A texel at p on a face one unit away covers its area over |p|^3 of solid angle. */
static xr_patch gather_patch(const xr_mat4 *turn, const uint16_t *face, int x, int y)
{
    enum { STEP = 1 << COARSE_LEVEL };
    const xr_vec3 point = through_face(turn, (x + 0.5) / COARSE_SIDE, (y + 0.5) / COARSE_SIDE);
    const double nearness = 1 / xr_vec3_length(point);
    xr_patch sum = {xr_vec3_scale(point, nearness),
                    4.0 / (COARSE_SIDE * COARSE_SIDE) * nearness * nearness * nearness,
                    {0}};
    for (int row = y * STEP; row < (y + 1) * STEP; row++) {
        const uint16_t *texel = face + (ptrdiff_t)4 * (row * XR_CUBE_SIDE + x * STEP);
        for (int i = 0; i < STEP; i++, texel += 4) {
            for (size_t channel = 0; channel < 3; channel++) {
                const double seen = xrast_half_to_float(texel[channel]);
                sum.color[channel] += isfinite(seen) ? seen / (STEP * STEP) : 0;
            }
        }
    }
    return sum;
}

const xr_patch *xr_cube_patches(xr_task *task, const uint16_t *halves)
{
    xr_patch *patches = XR_NEW_ARRAY(task, xr_patch, XR_CUBE_PATCHES);
    xr_patch *next = patches;
    for (size_t face = 0; face < XR_CUBE_FACES; face++) {
        const xr_mat4 turn = xr_cube_face(face);
        for (int y = 0; y < COARSE_SIDE; y++) {
            for (int x = 0; x < COARSE_SIDE; x++) {
                *next++ = gather_patch(&turn, halves + face * XR_FACE_HALVES, x, y);
            }
        }
    }
    return patches;
}

/* Reflections. */

/* What a rough surface reflects along the ray when it is seen head on: each patch is weighed by its cosine
 * and by the GGX distribution of the half-way vector. `alpha` is the square of the roughness. */
static void reflect_patches(const xr_patch *patches, xr_vec3 ray, double alpha, uint16_t texel[4])
{
    const double least_cosine = fmax(1 - 16 * alpha * alpha, 0);
    double sum[3] = {0};
    double total = 0;
    for (const xr_patch *each = patches; each < patches + XR_CUBE_PATCHES; each++) {
        const double cosine = xr_vec3_dot(ray, each->direction);
        if (cosine > least_cosine) {
            const double spread = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
            const double weight = each->solid_angle * cosine / (spread * spread);
            for (size_t i = 0; i < 3; i++) {
                sum[i] += weight * each->color[i];
            }
            total += weight;
        }
    }
    for (size_t i = 0; i < 4; i++) {
        texel[i] = xr_half_nearest(i < 3 ? (float)(sum[i] / total) : 1);
    }
}

/* Shaders find the level as r (1.7 - 0.7 r) of the roughest, which is solved here for r. Filtering does not
 * cross from face to face, so the outer texels are worked out on the cube's very edges, where neighbours
 * agree. */
static void blur_level(xrast_texture *cube, const xr_patch *patches, int32_t level)
{
    const double share = fmin((double)level / ROUGHEST_LEVEL, 1);
    const double roughness = (1.7 - sqrt(1.7 * 1.7 - 2.8 * share)) / 1.4;
    const int side = XR_CUBE_SIDE >> level;
    uint16_t texels[COARSE_SIDE * COARSE_SIDE][4];
    for (int32_t face = 0; face < XR_CUBE_FACES; face++) {
        const xr_mat4 turn = xr_cube_face((size_t)face);
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                const xr_vec3 ray = side > 1 ? through_face(&turn, x / (side - 1.0), y / (side - 1.0))
                                             : through_face(&turn, 0.5, 0.5);
                reflect_patches(patches, xr_vec3_normalize(ray, ray), roughness * roughness,
                                texels[y * side + x]);
            }
        }
        xr_texture_put_level(cube, face, level, texels);
    }
}

const xrast_texture *xr_cube_reflections(xr_task *task, const uint16_t *halves)
{
    const xrast_texture_desc desc = {XR_CUBE_SIDE,        XR_CUBE_SIDE, XR_CUBE_FACES,
                                     XRAST_TEXEL_RGBA16F, true,         .texels = halves};
    xrast_texture *cube = xr_adopt_texture(task, xrast_texture_create(&desc, task->diagnostics));
    xr_task scratch = xr_task_scratch(task);
    const xr_patch *patches = xr_cube_patches(&scratch, halves);
    for (int32_t level = COARSE_LEVEL; level <= LAST_LEVEL; level++) {
        blur_level(cube, patches, level);
    }
    xr_arena_destroy(scratch.arena);
    return cube;
}
