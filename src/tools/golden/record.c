/* Puts a frame into words: the facts of its scene, its cameras and its draws, whose shadings record_shading.c
 * adds. What xrast itself supplies, such as a primitive or a stock texture, is only named, so that a new
 * release is not taken for an edit. Goldens keep these words, so none may be changed or shared with the
 * readers of scenes. */
#include "tools/golden/record.h"

#include <math.h>

#include "base/path.h"
#include "base/text.h"
#include "tools/output/dump.h"
#include "tools/replay/replay.h"
#include "unity/pipeline/loader.h"

typedef struct recorder {
    xr_task *task;
    const xr_frame *frame;
    xr_pose pose;
    const xrast_draw_stats *stats; /* or NULL */
    xr_record record;
    const char *camera; /* The label of the latest. */
    size_t *parents;    /* For each of the scene's objects, its entry as a parent; or 0. */
    xr_map cache; /* What draws share: of a mesh, a texture, a program or a shading, by their addresses. */
} recorder;

/* Values. */

/* At most four. They are narrowed, since shaders see only floats and the further digits would be noise. */
static const char *doubles_text(xr_task *task, const double *numbers, size_t count)
{
    float narrowed[4];
    for (size_t i = 0; i < count; i++) {
        narrowed[i] = (float)numbers[i];
    }
    return xr_floats_text(task, narrowed, count);
}

static const char *number_text(xr_task *task, double number)
{
    return doubles_text(task, &number, 1);
}

static const char *vector_text(xr_task *task, xr_vec3 vector)
{
    return doubles_text(task, (double[]){vector.x, vector.y, vector.z}, 3);
}

static const char *color_text(xr_task *task, const xr_color_desc *color)
{
    const double *rgba = color->rgba;
    return xr_channels_text(task, (float[]){(float)rgba[0], (float)rgba[1], (float)rgba[2], (float)rgba[3]},
                            4);
}

/* Rounded, so that a change of scale is not also one of rotation. */
static const char *direction_text(xr_task *task, xr_vec3 vector)
{
    const xr_vec3 v = xr_vec3_normalize(vector, vector);
    return vector_text(task,
                       (xr_vec3){round(v.x * 1e5) / 1e5, round(v.y * 1e5) / 1e5, round(v.z * 1e5) / 1e5});
}

/* Takes the matrix apart again. Its first three columns are the object's axes in the world, and their lengths
 * are its scale; if it mirrors, x gets the sign. A rotation is given by two of the axes, since angles would
 * need functions that differ between C libraries. */
static void add_transform(xr_fact_writer to, const xr_mat4 *matrix, xr_place place)
{
    const xr_vec3 right = xr_mat4_column(matrix, 0), up = xr_mat4_column(matrix, 1),
                  forward = xr_mat4_column(matrix, 2);
    const double mirror = xr_affine_determinant(matrix) < 0 ? -1 : 1;
    const xr_vec3 scale = {mirror * xr_vec3_length(right), xr_vec3_length(up), xr_vec3_length(forward)};
    const char *rotation = xr_format(to.task, "forward %s, up %s", direction_text(to.task, forward),
                                     direction_text(to.task, up));
    xr_add_fact(to, "position", vector_text(to.task, xr_mat4_column(matrix, 3)), "(0, 0, 0)", place);
    xr_add_fact(to, "rotation", rotation, "forward (0, 0, 1), up (0, 1, 0)", place);
    xr_add_fact(to, "scale", vector_text(to.task, scale), "(1, 1, 1)", place);
}

/* The scene. */

static void add_shadow(xr_fact_writer to, const xr_light_desc *light)
{
    xr_task *task = to.task;
    if (light->shadows == XR_SHADOWS_OFF) {
        xr_add_fact(to, "the shadow", "off", "off", light->place);
        return;
    }
    const char *map = light->shadow_resolution_scale > 0
                          ? xr_format(task, "a map of %s times the picture",
                                      number_text(task, light->shadow_resolution_scale))
                          : xr_format(task, "%d texels", light->shadow_resolution);
    xr_text text = {0};
    xr_text_format(task, &text, "%s, of strength %s, to %s, with bias %s, on %s",
                   light->shadows == XR_SHADOWS_SOFT ? "soft" : "hard",
                   number_text(task, light->shadow_strength), number_text(task, light->shadow_distance),
                   doubles_text(task, (double[]){light->shadow_bias, light->shadow_normal_bias}, 2), map);
    if (light->shadow_cascades > 1) {
        xr_text_format(task, &text, ", in %d cascades", light->shadow_cascades);
        if (light->shadow_splits[0] > 0) {
            xr_text_format(task, &text, " split at %s",
                           doubles_text(task, light->shadow_splits, (size_t)light->shadow_cascades - 1));
        }
    }
    xr_add_fact(to, "the shadow", text.items, "off", light->place);
}

/* A light has only the facts that its type uses. The main light is light 0. */
static void add_light(const recorder *writer, xr_fact_writer to, size_t index)
{
    static const char *const types[] = {"directional", "point", "spot"};
    xr_task *task = writer->task;
    const xr_light *light = &writer->frame->scene->lights.items[index];
    const xr_light_desc *given = light->given;
    const xr_mat4 *to_world = xr_pose_matrix(&writer->pose, &light->node);
    const xr_place place = given->place;
    const char *name = xr_format(task, "light %zu's", index);
    xr_add_fact(to, xr_format(task, "%s type", name), types[light->type], types[XR_LIGHT_DIRECTIONAL], place);
    xr_add_fact(to, xr_format(task, "%s color", name), color_text(task, &given->color), "#ffffff", place);
    xr_add_fact(to, xr_format(task, "%s intensity", name), number_text(task, given->intensity), "1", place);
    if (light->type != XR_LIGHT_DIRECTIONAL) {
        xr_add_fact(to, xr_format(task, "%s position", name), vector_text(task, xr_mat4_column(to_world, 3)),
                    NULL, place);
        xr_add_fact(to, xr_format(task, "%s range", name), number_text(task, light->range), NULL, place);
    }
    if (light->type != XR_LIGHT_POINT) {
        xr_add_fact(to, xr_format(task, "%s direction", name),
                    direction_text(task, xr_mat4_column(to_world, 2)), NULL, place);
    }
    if (light->type == XR_LIGHT_SPOT) {
        xr_add_fact(to, xr_format(task, "%s angle", name), number_text(task, given->spot_angle), NULL, place);
    }
    if (index == 0) { /* Only the main light casts one. */
        to.reach = XR_REACH_ALL;
        add_shadow(to, given);
    }
}

static const char *ambient_text(xr_task *task, const xr_description *given)
{
    switch (given->ambient_mode) {
    case XR_AMBIENT_SKY:
        return xr_format(task, "the sky times %s", number_text(task, given->ambient_intensity));
    case XR_AMBIENT_GRADIENT:
        return xr_format(task, "%s over %s over %s", color_text(task, &given->ambient),
                         color_text(task, &given->ambient_horizon), color_text(task, &given->ambient_bottom));
    default: return color_text(task, &given->ambient);
    }
}

static const char *fog_text(xr_task *task, const xr_fog_desc *fog)
{
    const char *color = color_text(task, &fog->color);
    switch (fog->mode) {
    case XR_FOG_OFF: return "off";
    case XR_FOG_LINEAR:
        return xr_format(task, "linear %s from %s to %s", color, number_text(task, fog->start),
                         number_text(task, fog->end));
    default:
        return xr_format(task, "%s %s of density %s", fog->mode == XR_FOG_EXP ? "exp" : "exp2", color,
                         number_text(task, fog->density));
    }
}

static void add_scene(recorder *writer)
{
    xr_task *task = writer->task;
    const xr_frame *frame = writer->frame;
    const xrast_scene *scene = frame->scene;
    const xrast_target_desc usual = xrast_target_desc_default();
    xr_record_entry entry = {XR_ENTRY_SCENE, .label = ""};
    xr_fact_writer to = {task, &entry.own, XR_REACH_ALL};
    xr_add_fact(to, "size", xr_format(task, "%dx%d", frame->picture.width, frame->picture.height), NULL,
                XR_NOWHERE);
    xr_add_fact(to, "graphics_api", xr_is_direct3d(scene) ? "direct3d" : "opengl", "opengl", XR_NOWHERE);
    xr_add_fact(to, "the format", xr_format_text(task, &frame->picture), xr_format_text(task, &usual),
                XR_NOWHERE);
    xr_add_fact(to, "color_space", scene->linear ? "linear" : "gamma", "gamma", XR_NOWHERE);
    xr_add_fact(to, "pipeline", scene->pipeline == XR_PIPELINE_URP ? "urp" : "built-in", "built-in",
                XR_NOWHERE);
    xr_add_fact(to, "fog", fog_text(task, &scene->given->fog), "off", scene->given->fog.color.place);
    to.reach = XR_REACH_TIME;
    xr_add_fact(to, "time", number_text(task, frame->time), "0", XR_NOWHERE);
    to.reach = XR_REACH_LIGHTING;
    xr_add_fact(to, "ambient", ambient_text(task, scene->given), NULL, scene->given->ambient.place);
    xr_add_fact(to, "the number of lights", xr_format(task, "%zu", scene->lights.count), "1", XR_NOWHERE);
    for (size_t i = 0; i < scene->lights.count; i++) {
        add_light(writer, to, i);
    }
    XR_PUSH(task, writer->record, entry);
}

/* Cameras. */

static void add_lens(xr_fact_writer to, const xr_camera *camera)
{
    xr_task *task = to.task;
    const xr_lens *lens = &camera->lens;
    const xr_camera_desc *given = camera->given;
    const char *projection = lens->orthographic ? xr_format(task, "orthographic_size %s",
                                                            number_text(task, lens->orthographic_size))
                                                : xr_format(task, "fov %s", number_text(task, lens->fov));
    const char *plane = given->is_oblique
                            ? xr_format(task, "through %s towards %s", vector_text(task, given->clip_point),
                                        direction_text(task, given->clip_normal))
                            : "none";
    xr_add_fact(to, "projection", projection, NULL,
                given->places.fov.source ? given->places.fov : camera->place);
    xr_add_fact(to, "near", number_text(task, lens->near_plane), NULL, given->places.near_plane);
    xr_add_fact(to, "far", number_text(task, lens->far_plane), NULL, given->places.far_plane);
    xr_add_fact(to, "clip_plane", plane, "none", given->places.clip_plane);
    xr_add_fact(to, "viewport", doubles_text(task, given->viewport, 4), "(0, 0, 1, 1)",
                given->places.viewport);
}

static void add_camera(recorder *writer, const xr_camera *camera)
{
    static const char *const clears[] = {"color", "depth", "none", "sky"};
    static const char *const depth_modes[] = {"auto", "prepass", "copy", "none"};
    const xr_camera_desc *given = camera->given;
    xr_record_entry entry = {XR_ENTRY_CAMERA,
                             .label = writer->camera = xr_record_camera_label(writer->task, camera)};
    xr_fact_writer to = {writer->task, &entry.own, XR_REACH_ALL};
    add_transform(to, xr_pose_matrix(&writer->pose, &camera->node), camera->place);
    add_lens(to, camera);
    xr_add_fact(to, "depth_priming", given->depth_priming ? "true" : "false", "false",
                given->places.depth_priming);
    xr_add_fact(to, "depth_texture", depth_modes[given->depth_mode], "auto", given->places.depth_mode);
    xr_add_fact(to, "wireframe", given->wireframe ? "true" : "false", "false", camera->place);
    xr_add_fact(to, "replacement",
                camera->replacement ? xr_format(to.task, "\"%s\"", camera->replacement->name) : "none",
                "none", camera->replacement ? given->replacement.place : camera->place);
    xr_add_fact(to, "clear", clears[camera->clear], NULL, given->places.clear);
    if (camera->render_texture) {
        const xrast_target_desc *format = &camera->render_texture->desc;
        xr_add_fact(
            to, "its texture",
            xr_format(to.task, "%dx%d, %s", format->width, format->height, xr_format_text(to.task, format)),
            NULL, given->places.target);
    }
    if (camera->clear == XR_CLEAR_COLOR) {
        to.reach = XR_REACH_CLEAR;
        xr_add_fact(to, "background", color_text(to.task, &given->background), NULL, given->background.place);
    }
    XR_PUSH(to.task, writer->record, entry);
}

/* Objects. A transform is recorded as it was given, relative to any parent, so that moving a group is one
 * change. */

/* NULL also for an object with keyframes, whose transform is recorded as it is in the world. */
static const xr_object *parent_of(const recorder *writer, const xr_object *object)
{
    const bool follows = object->given && object->given->parent && !object->given->node.tracks;
    return follows ? &writer->frame->scene->objects.items[object->given->parent->index] : NULL;
}

/* Its parent has an entry already. */
static void add_placement(const recorder *writer, xr_record_entry *entry, const xr_object *object,
                          const xr_mat4 *to_world)
{
    const xr_object *parent = parent_of(writer, object);
    const xr_fact_writer to = {writer->task, &entry->own, XR_REACH_SHAPE};
    entry->parent = parent ? writer->parents[parent->given->index] : 0;
    xr_add_fact(to, XR_PARENT_FACT, parent ? writer->record.items[entry->parent].label : "none", "none",
                object->place);
    add_transform(to, parent ? &object->node.to_parent : to_world, object->place);
}

/* Gives an entry to each that lacks one, from the root down. */
static void add_ancestors(recorder *writer, const xr_object *object)
{
    XR_LIST(const xr_object *) missing = {0};
    while ((object = parent_of(writer, object)) && !writer->parents[object->given->index]) {
        XR_PUSH(writer->task, missing, object);
    }
    while (missing.count > 0) {
        object = missing.items[--missing.count];
        xr_record_entry entry = {XR_ENTRY_PARENT,
                                 .label = xr_record_object_label(writer->task, object, XRAST_ROLE_OBJECT)};
        add_placement(writer, &entry, object, xr_pose_matrix(&writer->pose, &object->node));
        writer->parents[object->given->index] = writer->record.count;
        XR_PUSH(writer->task, writer->record, entry);
    }
}

/* Draws. */

/* The position runs from 0 to 1 across a span of pixels. */
static int32_t pixel_between(double position, int32_t first, int32_t size)
{
    return first + (int32_t)(fmax(0, fmin(1, position)) * size);
}

/* Around the corners of the object's bounds. If one is behind the eye, it is the whole viewport. */
static xrast_rect projected_bounds(const xr_command *draw)
{
    const xr_view *view = draw->view;
    const xr_bounds bounds = draw->draw.item->part->object->geometry->bounds;
    const xr_mat4 to_eye = xr_mat4_multiply(&view->to_view, draw->draw.to_world);
    const xr_mat4 to_clip = xr_mat4_multiply(&view->projection, &to_eye);
    double left = INFINITY, right = -INFINITY, top = INFINITY, bottom = -INFINITY;
    /* Dividing by w gives x and y from -1 to 1 with y up, which become fractions of the viewport with y down.
     * The sky and an effect always fill it, whatever their mesh. */
    for (int corner = 0; corner < 8; corner++) {
        const xr_vec3 point = xr_bounds_corner(bounds, corner);
        const double *row = to_clip.m[3], w = row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
        if (!(w > 0) || view->render_pass->role == XRAST_ROLE_SKY ||
            view->render_pass->role == XRAST_ROLE_EFFECT) {
            return view->area;
        }
        const xr_vec3 clip = xr_affine_point(&to_clip, point);
        left = fmin(left, 0.5 + 0.5 * clip.x / w);
        right = fmax(right, 0.5 + 0.5 * clip.x / w);
        top = fmin(top, 0.5 - 0.5 * clip.y / w);
        bottom = fmax(bottom, 0.5 - 0.5 * clip.y / w);
    }
    const xrast_rect area = view->area;
    const int32_t x = pixel_between(left, area.x, area.width), y = pixel_between(top, area.y, area.height);
    return (xrast_rect){x, y, pixel_between(right + 0.5 / area.width, area.x, area.width) - x,
                        pixel_between(bottom + 0.5 / area.height, area.y, area.height) - y};
}

bool xr_marks_where_it_fails(const xr_command *draw)
{
    const xrast_stencil_state *stencil = &draw->draw.state->stencil;
    return stencil->front.fail != XRAST_STENCIL_KEEP || stencil->front.depth_fail != XRAST_STENCIL_KEEP ||
           stencil->back.fail != XRAST_STENCIL_KEEP || stencil->back.depth_fail != XRAST_STENCIL_KEEP;
}

/* A primitive has no hash, since its vertices are xrast's own. */
static const char *mesh_text(recorder *writer, const xr_command *draw)
{
    const xr_object *object = draw->draw.item->part->object;
    const char *name =
        xr_short_name(writer->task, xr_path_name(object->geometry->name ? object->geometry->name : ""));
    if (!object->given || object->given->model->kind == XR_MODEL_PRIMITIVE) {
        return name;
    }
    uint32_t *digest =
        xr_map_slot(writer->task, &writer->cache, &draw->draw.mesh, sizeof(void *), sizeof *digest);
    *digest = *digest ? *digest : xr_mesh_digest(draw->draw.mesh);
    return xr_hashed_text(writer->task, name, *digest);
}

/* An object is drawn alike into each cascade of a shadow map, so the first of those draws stands for all. */
static bool is_further_cascade(recorder *writer, const xr_command *draw)
{
    const uintptr_t key[] = {(uintptr_t)draw->draw.item, (uintptr_t)draw->draw.shading,
                             (uintptr_t)draw->draw.mesh};
    return draw->view->light && !xr_map_add(writer->task, &writer->cache, key, sizeof key);
}

/* A draw's area is where it may have changed pixels, which is all that a later run knows of a draw that is
 * gone. It is empty if the statistics show that the draw changed none. */
static void add_draw(recorder *writer, const xr_command *draw)
{
    xr_task *task = writer->task;
    const xrast_scene_draw names = xr_draw_names(task, writer->frame, draw);
    const xr_object *object = draw->draw.item->part->object;
    const bool left_no_trace = writer->stats && writer->stats[draw->number - 1].fragments_written == 0 &&
                               !xr_marks_where_it_fails(draw);
    const xrast_rect area = draw->view->light ? draw->view->area
                            : left_no_trace   ? (xrast_rect){0}
                                              : projected_bounds(draw);
    add_ancestors(writer, object);
    xr_record_entry entry = {
        XR_ENTRY_DRAW,
        xr_format(task, "%s pass %zu", xr_record_object_label(task, object, names.role), names.pass),
        writer->camera, .command = draw};
    xr_record_shading(task, writer->frame, &writer->cache, &entry);
    xr_fact_writer to = {task, &entry.own, XR_REACH_SHAPE};
    xr_add_fact(to, "the mesh", mesh_text(writer, draw), NULL, object->place);
    add_placement(writer, &entry, object, draw->draw.to_world);
    xr_add_fact(to, "target", names.texture ? names.texture : "the picture", "the picture", XR_NOWHERE);
    to.reach = XR_REACH_NOTHING;
    xr_add_fact(to, "pass name", names.pass_name, "", XR_NOWHERE);
    xr_add_fact(to, "area", xr_format(task, "%d %d %d %d", area.x, area.y, area.width, area.height), NULL,
                XR_NOWHERE);
    XR_PUSH(task, writer->record, entry);
}

xr_record xr_record_of_frame(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc)
{
    recorder writer = {task,
                       frame,
                       xr_pose_nodes(task, frame->scene, frame->time),
                       desc->stats ? frame->scene->stats : NULL,
                       .camera = "",
                       .parents = XR_NEW_ARRAY(task, size_t, frame->scene->objects.count)};
    const xr_camera *next = frame->scene->cameras.items;
    add_scene(&writer);
    for (size_t i = 0, count = xr_frame_commands_until(task, frame, desc); i < count; i++) {
        const xr_command *command = &frame->commands.items[i];
        /* Each camera comes before its first command, even if those before it have none. */
        while (command->view->camera && next <= command->view->camera) {
            add_camera(&writer, next++);
        }
        if (command->kind == XR_COMMAND_DRAW && !is_further_cascade(&writer, command)) {
            add_draw(&writer, command);
        }
    }
    while (next < frame->scene->cameras.items + frame->scene->cameras.count) {
        add_camera(&writer, next++);
    }
    return writer.record;
}
