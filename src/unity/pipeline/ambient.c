/* Light from all sides: one colour, a gradient, or the sky. Shaders get it as spherical harmonics, and get
 * what they reflect as a cube map. Like Unity's baked lighting, it is worked out once, when the scene is
 * loaded. */
#include <math.h>
#include <string.h>

#include "base/trig.h"
#include "core/adopt.h"
#include "core/color.h"
#include "unity/pipeline/cube.h"
#include "unity/pipeline/frame.h"
#include "unity/pipeline/loader.h"

enum { CONSTANT_TERM = 3 };

/* Harmonics. */

/* The built-in pipeline keeps them linear, and in a gamma project its includes encode their sum by the curve
 * that is undone here. */
static double as_harmonic(const xrast_scene *scene, double channel)
{
    const bool encoded_later = !scene->linear && scene->pipeline != XR_PIPELINE_URP;
    return encoded_later ? xr_pow(fmax(channel + 0.055, 0) / 1.055, 2.4) : channel;
}

/* Adds light from one direction, `amount` being its radiance times its solid angle. A surface gets that times
 * max(0, cosine) / pi, whose first three bands of harmonics have the weights 1, 2/3 and 1/4. */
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
        factors[CONSTANT_TERM] = bands[1];
        add_ray(factors, (xr_vec3){0, 1, 0}, ray * (bands[0] - bands[1]));
        add_ray(factors, (xr_vec3){0, -1, 0}, ray * (bands[2] - bands[1]));
        scene->environment.average[i] =
            (scene->ambient[0][i] + scene->ambient[2][i]) / 4 + scene->ambient[1][i] / 2;
    }
}

static void light_from_patches(xrast_scene *scene, const xr_patch *patches)
{
    xr_environment sum = {0};
    for (const xr_patch *each = patches; each < patches + XR_CUBE_PATCHES; each++) {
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

static xr_camera *plan_probe(xr_loader *loader, const xr_probe_desc *probe)
{
    const xr_description *given = loader->scene->given;
    const bool has_sky = given->ambient_mode == XR_AMBIENT_SKY || given->sky_material;
    xr_camera_desc *desc = XR_NEW(loader->task, xr_camera_desc);
    *desc = (xr_camera_desc){.name = "reflection probe",
                             .place = probe->place,
                             .background = given->ambient,
                             .layers = probe->layers,
                             .opaque_layers = XR_ALL_LAYERS,
                             .transparent_layers = XR_ALL_LAYERS};
    xr_camera *camera = XR_NEW(loader->task, xr_camera);
    *camera = (xr_camera){.given = desc,
                          .name = desc->name,
                          .place = desc->place,
                          .lens = {false, 90, 0, probe->near_plane, probe->far_plane},
                          .clear = has_sky ? XR_CLEAR_SKY : XR_CLEAR_COLOR};
    xr_plan_probe_camera(loader, camera, XR_CUBE_SIDE);
    return camera;
}

void xr_plan_surroundings(xr_loader *loader)
{
    static const xr_probe_desc sky = {.near_plane = 1, .far_plane = 2};
    const xr_description *given = loader->scene->given;
    loader->frame_resources = loader->scene->resources;
    loader->sky_camera =
        given->ambient_mode == XR_AMBIENT_SKY || given->sky_material ? plan_probe(loader, &sky) : NULL;
    loader->probe_cameras = XR_NEW_ARRAY(loader->task, xr_camera *, given->probes.count);
    for (size_t i = 0; i < given->probes.count; i++) {
        loader->probe_cameras[i] = plan_probe(loader, &given->probes.items[i]);
    }
}

/* The six faces that the camera sees from that point. */
static uint16_t *draw_cube(xr_task *task, const xr_loader *loader, xr_camera *camera, xr_vec3 position,
                           uint32_t thread_count)
{
    const xrast_context_desc threads = {NULL, thread_count};
    xrast_context *context = xr_adopt_context(task, xrast_context_create(&threads, task->diagnostics));
    uint16_t *halves = XR_NEW_ARRAY(task, uint16_t, (size_t)XR_CUBE_FACES * XR_FACE_HALVES);
    xr_runner *runner = NULL;
    for (size_t face = 0; face < XR_CUBE_FACES; face++) {
        const xr_mat4 turn = xr_cube_face(face);
        camera->node.to_parent = xr_mat4_trs(position, &turn, (xr_vec3){1, 1, 1});
        const xr_frame *frame = xr_frame_of_camera(task, loader->scene, camera);
        runner = runner ? runner : xr_runner_create(task, frame, context, NULL);
        xr_runner_reuse(runner, frame, context, NULL);
        xr_runner_run(task, runner, frame->commands.items, frame->commands.count, NULL);
        xrast_target_read_half(xr_runner_target(runner, camera->render_texture),
                               halves + face * XR_FACE_HALVES);
    }
    return halves;
}

static const xrast_texture *reflections_of(const xr_loader *loader, uint16_t *halves, double intensity)
{
    const double scale = loader->scene->linear ? xr_decode_color(intensity) : intensity;
    for (size_t i = 0; intensity != 1 && i < (size_t)XR_CUBE_FACES * XR_FACE_HALVES; i++) {
        halves[i] = i % 4 < 3 ? xr_half_nearest((float)(scale * xrast_half_to_float(halves[i]))) : halves[i];
    }
    return xr_cube_reflections(loader->keeper, halves);
}

static void bake_sky(xr_loader *loader)
{
    xr_task scratch = xr_task_scratch(loader->task);
    uint16_t *halves = draw_cube(&scratch, loader, loader->sky_camera, (xr_vec3){0}, 1);
    light_from_patches(loader->scene, xr_cube_patches(&scratch, halves));
    xr_ambient_texture(loader)->texture->texels->texture =
        reflections_of(loader, halves, loader->scene->given->reflection_intensity);
    xr_arena_destroy(scratch.arena);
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
static void bake_probes(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    const xr_description *given = scene->given;
    const xrast_texture **cubes = XR_NEW_ARRAY(loader->task, const xrast_texture *, given->probes.count);
    for (size_t i = 0; i < given->probes.count; i++) {
        xr_task scratch = xr_task_scratch(loader->task);
        const xr_probe_desc *probe = &given->probes.items[i];
        cubes[i] = reflections_of(
            loader,
            draw_cube(&scratch, loader, loader->probe_cameras[i], probe->position, loader->assets->threads),
            probe->intensity);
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

void xr_bake_surroundings(xr_loader *loader)
{
    xr_frame_resources *resources = &loader->scene->resources;
    if (loader->sky_camera) {
        bake_sky(loader);
    }
    if (loader->scene->given->probes.count > 0) {
        bake_probes(loader);
    }
    /* Frames need none of the targets that were planned for this. */
    resources->render_textures.count = loader->frame_resources.render_textures.count;
    resources->textures.count = loader->frame_resources.textures.count;
}
