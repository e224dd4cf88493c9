/* Light from all sides: one colour, a gradient, or the sky. Shaders get it as spherical harmonics, and get
 * what they reflect as a cube map. Like Unity's baked lighting, it is worked out once, when the scene is
 * loaded. */
#include <math.h>
#include <string.h>

#include "base/trig.h"
#include "core/adopt.h"
#include "core/color.h"
#include "core/texture/texture.h"
#include "unity/pipeline/loader.h"

/* A cube is held as half floats: face after face, each from its top row, four to a texel. */
enum { CUBE_SIDE = 128, FACE_HALVES = 4 * CUBE_SIDE * CUBE_SIDE };

/* Shaders take mip level 0 for a mirror, and ROUGHEST_LEVEL for a roughness of 1. Before COARSE_LEVEL, plain
 * mip levels are blurred enough. */
enum { COARSE_LEVEL = 3, ROUGHEST_LEVEL = 6, LAST_LEVEL = 7, COARSE_SIDE = CUBE_SIDE >> COARSE_LEVEL };

/* A texel of the coarse level: the mean of 8 x 8. Sums over all directions go over these. */
typedef struct patch {
    xr_vec3 direction;
    double solid_angle, color[3];
} patch;

enum { PATCHES = XR_CUBE_FACES * COARSE_SIDE * COARSE_SIDE };

/* Harmonics. */

/* The built-in pipeline keeps them linear, and in a gamma project its includes encode their sum by the curve
 * that is undone here. */
static double as_harmonic(const xrast_scene *scene, double channel)
{
    const bool encoded_later = !scene->linear && scene->pipeline != XR_PIPELINE_URP;
    return encoded_later ? xr_pow(fmax(channel + 0.055, 0) / 1.055, 2.4) : channel;
}

/* Adds light from one direction, `amount` being its radiance times its solid angle. A surface gets that
 * times max(0, cosine) / pi, whose first three bands of harmonics have the weights 1, 2/3 and 1/4. With c
 * for the cosine between the ray and the normal, the three bands add up to
 *
 *     (1/4 + c/2 + 5/16 (3 c^2 - 1) / 2) / pi
 *
 * and `terms` is that, multiplied out by the components of the normal. */
static void add_ray(double factors[9], xr_vec3 d, double amount)
{
    const double zz = 5.0 / 64 * (3 * d.z * d.z - 1);
    const double terms[] = {d.x / 2,
                            d.y / 2,
                            d.z / 2,
                            0.25 - zz,
                            15.0 / 16 * d.x * d.y,
                            15.0 / 16 * d.y * d.z,
                            3 * zz,
                            15.0 / 16 * d.z * d.x,
                            15.0 / 64 * (d.x * d.x - d.y * d.y)};
    for (size_t i = 0; i < XR_COUNT(terms); i++) {
        factors[i] += terms[i] * amount / XR_PI;
    }
}

/* A gradient is the horizon's colour all round, plus a ray from above and one from below. Each is scaled so
 * that a surface which faces it gets just its colour. */
void xr_load_ambient(xr_loader *loader)
{
    /* At c = 1 the sum in add_ray is 17 / (16 pi), which this undoes. */
    const double ray = 16 * XR_PI / 17;
    xrast_scene *scene = loader->scene;
    const xr_description *given = scene->given;
    const xr_color_desc *colors[] = {&given->ambient, &given->ambient_horizon, &given->ambient_bottom};
    for (size_t i = 0; i < 3; i++) {
        double bands[3];
        for (size_t band = 0; band < 3; band++) {
            const double channel = colors[given->ambient_mode == XR_AMBIENT_GRADIENT ? band : 0]->rgba[i];
            scene->ambient[band][i] = scene->linear ? xr_decode_color(channel) : channel;
            bands[band] = as_harmonic(scene, scene->ambient[band][i]);
        }
        double *factors = scene->environment.harmonics[i];
        factors[3] = bands[1]; /* the constant term */

        add_ray(factors, (xr_vec3){0, 1, 0}, ray * (bands[0] - bands[1]));
        add_ray(factors, (xr_vec3){0, -1, 0}, ray * (bands[2] - bands[1]));
        /* The horizon's colour counts for half of the sphere. */
        scene->environment.average[i] =
            (scene->ambient[0][i] + scene->ambient[2][i]) / 4 + scene->ambient[1][i] / 2;
    }
}

/* Cube maps. */

/* Through the point of a face that is `across` and `down` from its top left corner, each from 0 to 1. */
static xr_vec3 through_face(const xr_mat4 *turn, double across, double down)
{
    return xr_affine_direction(turn, (xr_vec3){2 * across - 1, 1 - 2 * down, 1});
}

/* A texel at p on a face one unit away covers its area over |p|^3 of solid angle. */
static patch gather_patch(const xr_mat4 *turn, const uint16_t *face, int x, int y)
{
    enum { STEP = 1 << COARSE_LEVEL };
    const xr_vec3 point = through_face(turn, (x + 0.5) / COARSE_SIDE, (y + 0.5) / COARSE_SIDE);
    const double nearness = 1 / xr_vec3_length(point);
    patch sum = {xr_vec3_scale(point, nearness),
                 4.0 / (COARSE_SIDE * COARSE_SIDE) * nearness * nearness * nearness,
                 {0}};
    for (int row = y * STEP; row < (y + 1) * STEP; row++) {
        const uint16_t *texel = face + (ptrdiff_t)4 * (row * CUBE_SIDE + x * STEP);
        for (int i = 0; i < STEP; i++, texel += 4) {
            for (size_t channel = 0; channel < 3; channel++) {
                const double seen = xrast_half_to_float(texel[channel]);
                sum.color[channel] += isfinite(seen) ? seen / (STEP * STEP) : 0;
            }
        }
    }
    return sum;
}

static const patch *gather_patches(xr_task *task, const uint16_t *halves)
{
    patch *patches = XR_NEW_ARRAY(task, patch, PATCHES);
    patch *next = patches;
    for (size_t face = 0; face < XR_CUBE_FACES; face++) {
        const xr_mat4 turn = xr_cube_face(face);
        for (int y = 0; y < COARSE_SIDE; y++) {
            for (int x = 0; x < COARSE_SIDE; x++) {
                *next++ = gather_patch(&turn, halves + face * FACE_HALVES, x, y);
            }
        }
    }
    return patches;
}

/* What a rough surface reflects along the ray when it is seen head on: each patch is weighed by its cosine
 * and by the GGX distribution of the half-way vector. `alpha` is the square of the roughness. */
static void reflect_patches(const patch *patches, xr_vec3 ray, double alpha, uint16_t texel[4])
{
    /* Patches far outside the lobe add next to nothing, and are skipped. */
    const double least_cosine = fmax(1 - 16 * alpha * alpha, 0);
    double sum[3] = {0};
    double total = 0;
    for (const patch *each = patches; each < patches + PATCHES; each++) {
        const double cosine = xr_vec3_dot(ray, each->direction);
        if (cosine > least_cosine) {
            /* (1 + cosine) / 2 is the squared cosine between the ray and the half-way vector. The
             * distribution's constant factors cancel in the division by the total. */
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
static void blur_level(xrast_texture *cube, const patch *patches, int32_t level)
{
    const double share = fmin((double)level / ROUGHEST_LEVEL, 1);
    const double roughness = (1.7 - sqrt(1.7 * 1.7 - 2.8 * share)) / 1.4;
    const int side = CUBE_SIDE >> level;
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

/* Each mip level is for a rougher surface than the last. The intensity is applied to `halves` itself. */
static const xrast_texture *make_reflections(const xr_loader *loader, xr_task *scratch, uint16_t *halves,
                                             double intensity)
{
    const double scale = loader->scene->linear ? xr_decode_color(intensity) : intensity;
    for (size_t i = 0; intensity != 1 && i < (size_t)XR_CUBE_FACES * FACE_HALVES; i++) {
        halves[i] = i % 4 < 3 ? xr_half_nearest((float)(scale * xrast_half_to_float(halves[i]))) : halves[i];
    }
    const xrast_texture_desc desc = {CUBE_SIDE,           CUBE_SIDE, XR_CUBE_FACES,
                                     XRAST_TEXEL_RGBA16F, true,      .texels = halves};
    xrast_texture *cube = xr_adopt_texture(loader->keeper, xrast_texture_create(&desc, scratch->diagnostics));
    const patch *patches = gather_patches(scratch, halves);
    for (int32_t level = COARSE_LEVEL; level <= LAST_LEVEL; level++) {
        blur_level(cube, patches, level);
    }
    return cube;
}

/* The sky always gives the colour that is reflected, but the harmonics only if the scene asks for its light.
 */
static void light_from_patches(xrast_scene *scene, const patch *patches)
{
    xr_environment sum = {0};
    for (const patch *each = patches; each < patches + PATCHES; each++) {
        for (size_t i = 0; i < 3; i++) {
            add_ray(sum.harmonics[i], each->direction,
                    each->solid_angle * as_harmonic(scene, each->color[i]) * scene->given->ambient_intensity);
            sum.average[i] += each->solid_angle *
                              (scene->linear ? each->color[i] : xr_srgb_to_linear(each->color[i])) /
                              (4 * XR_PI);
        }
    }
    for (size_t i = 0; !scene->linear && i < 3; i++) {
        sum.average[i] = xr_linear_to_srgb(sum.average[i]);
    }
    if (scene->given->ambient_mode != XR_AMBIENT_SKY) {
        memcpy(sum.harmonics, scene->environment.harmonics, sizeof sum.harmonics);
    }
    scene->environment = sum;
}

/* Drawing the surroundings. The sky is drawn as a probe that sees no objects. */

static xr_camera *plan_probe(xr_loader *loader, const xr_probe_desc *probe, xr_clear_mode clear)
{
    const xr_camera_desc desc = {.name = "reflection probe",
                                 .place = probe->place,
                                 .fov = 90,
                                 .near_plane = probe->near_plane,
                                 .far_plane = probe->far_plane,
                                 .clear = clear,
                                 .background = loader->scene->given->ambient,
                                 .layers = probe->layers,
                                 .opaque_layers = XR_ALL_LAYERS,
                                 .transparent_layers = XR_ALL_LAYERS};
    return xr_plan_probe_camera(loader, xr_copy(loader->task, &desc, sizeof desc), CUBE_SIDE);
}

xr_camera *const *xr_plan_surroundings(xr_loader *loader)
{
    static const xr_probe_desc sky = {.near_plane = 1, .far_plane = 2};
    const xr_description *given = loader->scene->given;
    const bool has_sky = given->ambient_mode == XR_AMBIENT_SKY || given->sky_material;
    xr_camera **cameras = XR_NEW_ARRAY(loader->task, xr_camera *, 1 + given->probes.count);
    cameras[0] = has_sky ? plan_probe(loader, &sky, XR_CLEAR_SKY) : NULL;
    for (size_t i = 0; i < given->probes.count; i++) {
        cameras[1 + i] = plan_probe(loader, &given->probes.items[i], has_sky ? XR_CLEAR_SKY : XR_CLEAR_COLOR);
    }
    return cameras;
}

/* The six faces that the camera sees from that point. The six frames come from one plan, so they share a
 * runner and its target. */
static uint16_t *draw_cube(xr_task *task, const xr_loader *loader, xr_camera *camera, xr_vec3 position,
                           uint32_t thread_count)
{
    const xrast_context_desc threads = {NULL, thread_count};
    xrast_context *context = xr_adopt_context(task, xrast_context_create(&threads, task->diagnostics));
    uint16_t *halves = XR_NEW_ARRAY(task, uint16_t, (size_t)XR_CUBE_FACES * FACE_HALVES);
    xr_runner *runner = NULL;
    for (size_t face = 0; face < XR_CUBE_FACES; face++) {
        const xr_mat4 turn = xr_cube_face(face);
        camera->node.to_parent = xr_mat4_trs(position, &turn, (xr_vec3){1, 1, 1});
        const xr_frame *frame = xr_frame_of_cameras(task, loader->scene, loader->scene->info.time, camera, 1);
        runner = runner ? runner : xr_runner_create(task, frame, context, NULL);
        xr_runner_reuse(runner, frame, context, NULL);
        xr_runner_run(task, runner, frame->commands.items, frame->commands.count, NULL);
        xrast_target_read_half(xr_runner_target(runner, camera->render_texture), halves + face * FACE_HALVES);
    }
    return halves;
}

static double box_volume(const xr_probe_desc *probe)
{
    const xr_vec3 sides = xr_vec3_subtract(probe->box_max, probe->box_min);
    return sides.x * sides.y * sides.z;
}

/* Of those whose box holds the middle of the bounds, the most important, and then the smallest; or NULL. */
static const xr_probe_desc *probe_for(const xr_description *given, xr_bounds bounds)
{
    const xr_probe_desc *best = NULL;
    for (const xr_probe_desc *each = given->probes.items; each < given->probes.items + given->probes.count;
         each++) {
        const bool is_better =
            !best || (each->importance != best->importance ? each->importance > best->importance
                                                           : box_volume(each) < box_volume(best));
        if (is_better &&
            xr_distance_to_bounds(xr_bounds_center(bounds), (xr_bounds){each->box_min, each->box_max}) == 0) {
            best = each;
        }
    }
    return best;
}

/* In every probe's picture, objects still reflect the sky. */
static void bake_probes(xr_loader *loader, xr_camera *const *cameras)
{
    xrast_scene *scene = loader->scene;
    const xr_description *given = scene->given;
    const xrast_texture **cubes = XR_NEW_ARRAY(loader->task, const xrast_texture *, given->probes.count);
    for (size_t i = 0; i < given->probes.count; i++) {
        xr_task scratch = xr_task_scratch(loader->task);
        const xr_probe_desc *probe = &given->probes.items[i];
        uint16_t *halves = draw_cube(&scratch, loader, cameras[i], probe->position, loader->assets->threads);
        cubes[i] = make_reflections(loader, &scratch, halves, probe->intensity);
        xr_arena_destroy(scratch.arena);
    }
    xr_task scratch = xr_task_scratch(loader->task);
    const xr_pose pose = xr_scene_pose(&scratch, scene, scene->info.time);
    for (size_t i = 0; i < scene->objects.count; i++) {
        xr_object *object = &scene->objects.items[i];
        const xr_probe_desc *probe =
            object->geometry ? probe_for(given, xr_world_bounds(&pose, object)) : NULL;
        object->reflections = probe ? cubes[probe - given->probes.items] : NULL;
    }
    xr_arena_destroy(scratch.arena);
}

void xr_bake_surroundings(xr_loader *loader, xr_camera *const *cameras)
{
    if (cameras[0]) {
        xr_task scratch = xr_task_scratch(loader->task);
        uint16_t *halves = draw_cube(&scratch, loader, cameras[0], (xr_vec3){0}, 1);
        light_from_patches(loader->scene, gather_patches(&scratch, halves));
        xr_ambient_texture(loader)->texture->texels->texture =
            make_reflections(loader, &scratch, halves, loader->scene->given->reflection_intensity);
        xr_arena_destroy(scratch.arena);
    }
    if (loader->scene->given->probes.count > 0) {
        bake_probes(loader, cameras + 1);
    }
}
