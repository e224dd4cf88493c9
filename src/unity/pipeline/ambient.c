/* Light from all sides: one colour, a gradient, or the sky. Shaders get it as spherical harmonics, and get
 * what they reflect as a cube map. Like Unity's baked lighting, it is worked out once, when the scene is
 * loaded. */
#include <math.h>
#include <string.h>

#include "base/trig.h"
#include "core/adopt.h"
#include "unity/pipeline/builtins.h"
#include "unity/pipeline/loader.h"

/* Shaders pick a mip level for roughness as if the map were twice this size and blurred. Plain mip levels of
 * half the size come nearest to that. */
enum { FACE_SIDE = 64, FACE_TEXELS = FACE_SIDE * FACE_SIDE, CONSTANT_TERM = 3 };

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

/* A texel at p on a face one unit away covers its area over |p|^3 of solid angle. */
static void gather_face(const xrast_scene *scene, size_t face, const uint16_t *halves, xr_environment *sum)
{
    const double side = 2.0 / FACE_SIDE;
    const xr_mat4 turn = xr_cube_face(face);
    for (int y = 0; y < FACE_SIDE; y++) {
        for (int x = 0; x < FACE_SIDE; x++, halves += 4) {
            const xr_vec3 point = {(x + 0.5) * side - 1, 1 - (y + 0.5) * side, 1};
            const double nearness = 1 / xr_vec3_length(point);
            const double angle = side * side * nearness * nearness * nearness;
            const xr_vec3 direction = xr_affine_direction(&turn, xr_vec3_scale(point, nearness));
            for (size_t i = 0; i < 3; i++) {
                const double seen = xrast_half_to_float(halves[i]);
                const double channel = isfinite(seen) ? seen : 0;
                add_ray(sum->harmonics[i], direction,
                        angle * as_harmonic(scene, channel) * scene->given->ambient_intensity);
                sum->average[i] += angle * channel / (4 * XR_PI);
            }
        }
    }
}

void xr_bake_sky_light(xr_loader *loader, const xr_render_pass *sky)
{
    xrast_scene *scene = loader->scene;
    xr_task scratch = xr_task_scratch(loader->task);
    const uint16_t *halves = draw_cube(&scratch, scene, sky);
    xr_environment sum = {0};
    for (size_t face = 0; face < XR_CUBE_FACES; face++) {
        gather_face(scene, face, halves + face * FACE_TEXELS * 4, &sum);
    }
    if (scene->given->ambient_mode != XR_AMBIENT_SKY) {
        memcpy(sum.harmonics, scene->environment.harmonics, sizeof sum.harmonics);
    }
    scene->environment = sum;
    const xrast_texture_desc cube = {FACE_SIDE,           FACE_SIDE, XR_CUBE_FACES,
                                     XRAST_TEXEL_RGBA16F, true,      .texels = halves};
    xr_texels *reflected = xr_ambient_texture(loader)->texture->texels;
    reflected->texture = xr_adopt_texture(loader->keeper, xrast_texture_create(&cube, scratch.diagnostics));
    xr_arena_destroy(scratch.arena);
}
