/* Light from all sides: one colour, a gradient, or the sky. Shaders get it as spherical harmonics, and get
 * what they reflect as a cube map. Like Unity's baked lighting, it is worked out once, when the scene is
 * loaded. */
#include <math.h>
#include <string.h>

#include "base/trig.h"
#include "core/adopt.h"
#include "core/color.h"
#include "core/texture/texture.h"
#include "unity/pipeline/builtins.h"
#include "unity/pipeline/loader.h"

/* Shaders take level 0 of the cube map for a mirror, and ROUGHEST_LEVEL for a roughness of 1. Plain mip
 * levels are blurred enough before COARSE_LEVEL. */
enum {
    FACE_SIDE = 128,
    FACE_TEXELS = FACE_SIDE * FACE_SIDE,
    COARSE_LEVEL = 3,
    ROUGHEST_LEVEL = 6,
    LAST_LEVEL = 7
};
enum { COARSE_SIDE = FACE_SIDE >> COARSE_LEVEL, PATCHES = XR_CUBE_FACES * COARSE_SIDE * COARSE_SIDE };
enum { CONSTANT_TERM = 3 };

/* One texel of the coarse level. */
typedef struct patch {
    xr_vec3 direction;
    double solid_angle, color[3];
} patch;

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
    loader->lights_by_sky = given->ambient_mode == XR_AMBIENT_SKY || given->sky_material;
}

/* The sky's light. */

/* The sun's disc is left out, since the main light stands for it. */
const xr_render_pass *xr_plan_sky_light(xr_loader *loader)
{
    xr_render_pass *sky = XR_NEW(loader->task, xr_render_pass);
    *sky = (xr_render_pass){XRAST_ROLE_SKY, XR_EVENT_SKY, .keyword = "_SUNDISK_NONE"};
    xr_plan_sky(loader, sky);
    return sky;
}

/* Draws one face of the cube. The runner's frame has no commands of its own. */
static void draw_face(xr_task *task, xr_runner *runner, const xr_frame *frame, const xr_pose *pose,
                      xr_view view)
{
    const xr_render_pass *sky = view.render_pass;
    const xrast_clear_desc clear = xrast_clear_desc_default();
    XR_LIST(xr_command) commands = {0};
    view.uniforms = xr_view_uniforms(task, frame->scene, pose, &view);
    XR_PUSH(task, commands, (xr_command){XR_COMMAND_CLEAR, 0, &view, .clear = &clear});
    for (const xr_draw_item *item = sky->items.items; item < sky->items.items + sky->items.count; item++) {
        const xr_object *object = item->part->object;
        for (size_t i = 0; i < item->passes->shading_count; i++) {
            const xr_shading *shading = &item->passes->shadings[i];
            const xr_draw_command draw = {object->geometry->meshes[item->part->first_mesh], &shading->state,
                                          &object->node.to_parent, item, .shading = shading};
            if (shading->program && xr_shading_takes_light(frame->scene, shading, 0)) {
                XR_PUSH(task, commands, (xr_command){XR_COMMAND_DRAW, 0, &view, .draw = draw});
            }
        }
    }
    xr_runner_run(task, runner, commands.items, commands.count, NULL);
}

/* The faces of a cube map, as four half floats a texel. */
static const uint16_t *draw_cube(xr_task *task, const xrast_scene *scene, const xr_render_pass *sky)
{
    const xr_pose pose = xr_scene_pose(task, scene, scene->info.time);
    xr_frame_resources programs = scene->resources;
    programs.render_textures.count = programs.textures.count = 0;
    const xr_frame frame = {.picture = {FACE_SIDE, FACE_SIDE, XRAST_COLOR_RGBA16F,
                                        XRAST_DEPTH_FLOAT_STENCIL_8, .reversed_z = xr_is_direct3d(scene)},
                            .resources = &programs,
                            .scene = scene,
                            .animated_numbers = pose.numbers,
                            .uniforms = xr_frame_uniforms(task, scene, &pose),
                            .light_uniforms = xr_light_uniforms(task, scene, &pose)};
    xrast_target *target = xr_adopt_target(task, xrast_target_create_from(&frame.picture, task->diagnostics));
    xrast_context *context =
        xr_adopt_context(task, xrast_context_create(&(xrast_context_desc){NULL, 1}, task->diagnostics));
    xr_runner *runner = xr_runner_create(task, &frame, context, target);
    uint16_t *halves = XR_NEW_ARRAY(task, uint16_t, (size_t)XR_CUBE_FACES * FACE_TEXELS * 4);
    for (size_t face = 0; face < XR_CUBE_FACES; face++) {
        const xr_view view = {
            NULL,           {0, 0, FACE_SIDE, FACE_SIDE},  scene->cameras.items, .render_pass = sky,
            .lens.fov = 90, .to_world = xr_cube_face(face)};
        draw_face(task, runner, &frame, &pose, xr_sky_view(scene, view));
        xrast_target_read_half(target, halves + face * FACE_TEXELS * 4);
    }
    return halves;
}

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
        const uint16_t *texel = face + (ptrdiff_t)4 * (row * FACE_SIDE + x * STEP);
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
                *next++ = gather_patch(&turn, halves + face * FACE_TEXELS * 4, x, y);
            }
        }
    }
    return patches;
}

static void light_from_patches(xrast_scene *scene, const patch *patches)
{
    xr_environment sum = {0};
    for (const patch *each = patches; each < patches + PATCHES; each++) {
        for (size_t i = 0; i < 3; i++) {
            add_ray(sum.harmonics[i], each->direction,
                    each->solid_angle * as_harmonic(scene, each->color[i]) * scene->given->ambient_intensity);
            sum.average[i] += each->solid_angle * each->color[i] / (4 * XR_PI);
        }
    }
    if (scene->given->ambient_mode != XR_AMBIENT_SKY) {
        memcpy(sum.harmonics, scene->environment.harmonics, sizeof sum.harmonics);
    }
    scene->environment = sum;
}

/* Reflections. */

/* What a rough surface reflects along the ray when it is seen head on: each patch is weighed by its cosine
 * and by the GGX distribution of the half-way vector. `alpha` is the square of the roughness. */
static void reflect_patches(const patch *patches, xr_vec3 ray, double alpha, uint16_t texel[4])
{
    const double least_cosine = fmax(1 - 16 * alpha * alpha, 0);
    double sum[3] = {0};
    double total = 0;
    for (const patch *each = patches; each < patches + PATCHES; each++) {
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
static void blur_level(xrast_texture *cube, const patch *patches, int32_t level)
{
    const double share = fmin((double)level / ROUGHEST_LEVEL, 1);
    const double roughness = (1.7 - sqrt(1.7 * 1.7 - 2.8 * share)) / 1.4;
    const int side = FACE_SIDE >> level;
    uint16_t texels[COARSE_SIDE * COARSE_SIDE][4];
    for (int32_t face = 0; face < XR_CUBE_FACES; face++) {
        const xr_mat4 turn = xr_cube_face((size_t)face);
        for (int y = 0; y < side; y++) {
            for (int x = 0; x < side; x++) {
                const xr_vec3 ray = side > 1 ? through_face(&turn, x / (side - 1.0), y / (side - 1.0))
                                             : xr_mat4_forward(&turn);
                reflect_patches(patches, xr_vec3_normalize(ray, ray), roughness * roughness,
                                texels[y * side + x]);
            }
        }
        xr_texture_put_level(cube, face, level, texels);
    }
}

static const xrast_texture *make_reflections(xr_task *task, const uint16_t *halves, const patch *patches)
{
    const xrast_texture_desc desc = {FACE_SIDE,           FACE_SIDE, XR_CUBE_FACES,
                                     XRAST_TEXEL_RGBA16F, true,      .texels = halves};
    xrast_texture *cube = xr_adopt_texture(task, xrast_texture_create(&desc, task->diagnostics));
    for (int32_t level = COARSE_LEVEL; level <= LAST_LEVEL; level++) {
        blur_level(cube, patches, level);
    }
    return cube;
}

void xr_bake_sky_light(xr_loader *loader, const xr_render_pass *sky)
{
    xr_task scratch = xr_task_scratch(loader->task);
    const uint16_t *halves = draw_cube(&scratch, loader->scene, sky);
    const patch *patches = gather_patches(&scratch, halves);
    light_from_patches(loader->scene, patches);
    xr_ambient_texture(loader)->texture->texels->texture = make_reflections(loader->keeper, halves, patches);
    xr_arena_destroy(scratch.arena);
}
