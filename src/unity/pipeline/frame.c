/* Lists the steps of a frame. */
#include "unity/pipeline/frame.h"

#include <math.h>

#include "unity/pipeline/pose.h"
#include "unity/pipeline/sort.h"

typedef struct builder {
    xr_task *task;
    const xrast_scene *scene;
    xr_frame *frame;
    const xr_camera *camera;
} builder;

static void add_clear(const builder *build, const xr_camera *camera, const xr_render_texture *render_texture,
                      uint32_t buffers, const float color[4])
{
    XR_PUSH(build->task, build->frame->steps,
            (xr_step){XR_STEP_CLEAR, 0, camera, render_texture, .clear = {buffers, color}});
}

/* Accepts NULL. */
static void add_copy(const builder *build, const xr_texture_copy *texture_copy)
{
    if (texture_copy) {
        const xr_render_texture *from =
            texture_copy->render_texture ? texture_copy->render_texture : build->camera->render_texture;
        XR_PUSH(build->task, build->frame->steps,
                (xr_step){XR_STEP_COPY, 0, build->camera, from, .texture_copy = texture_copy});
    }
}

/* A named GrabPass copies once for each camera, and an unnamed one every time. */
static void add_grab(const builder *build, const xr_shading *shading)
{
    xr_texture_copy *texture_copy = xr_map_get_name(&build->camera->grabs, shading->grab->name);
    if (!shading->pass->grab_texture || texture_copy->last_frame != build->frame->serial) {
        texture_copy->last_frame = build->frame->serial;
        add_copy(build, texture_copy);
    }
}

bool xr_shading_takes_light(const xrast_scene *scene, const xr_shading *shading, size_t light)
{
    if (shading->pass->light_mode != XR_LIGHT_MODE_FORWARD_ADD) {
        return light == 0;
    }
    return light > 0 && scene->lights.items[light].type == shading->light_type;
}

/* The step lacks only its number, light and mesh. */
static void add_draws(const builder *build, xr_step step)
{
    const xr_part *part = step.draw.entry->part;
    xr_frame *frame = build->frame;
    for (step.draw.light = 0; step.draw.light < build->scene->lights.count; step.draw.light++) {
        if (!xr_shading_takes_light(build->scene, step.draw.shading, step.draw.light)) {
            continue;
        }
        for (step.draw.mesh = part->first_mesh; step.draw.mesh < part->first_mesh + part->mesh_count;
             step.draw.mesh++) {
            XR_PUSH(build->task, frame->draws, (uint32_t)frame->steps.count);
            step.number = (uint32_t)frame->draws.count;
            XR_PUSH(build->task, frame->steps, step);
        }
    }
}

static void add_entry(const builder *build, const xr_render_pass *render_pass, const xr_sort_key *key)
{
    const xr_draw_item *entry = &render_pass->entries.items[key->entry];
    const xr_render_texture *render_texture = render_pass->event == XR_EVENT_DEPTH
                                                  ? render_pass->texture_copy->render_texture
                                                  : build->camera->render_texture;
    for (size_t i = 0; i < entry->look->shading_count; i++) {
        const xr_shading *shading = &entry->look->shadings[i];
        if (shading->grab) {
            add_grab(build, shading);
        } else {
            add_draws(build, (xr_step){XR_STEP_DRAW, 0, build->camera, render_texture,
                                       .draw = {render_pass, entry, shading, key->distance, 0, 0}});
        }
    }
}

static double distance_to(const xr_object *object, xr_vec3 eye)
{
    const xr_vec3 center =
        xr_affine_point(&object->node.to_world, xr_bounds_center(object->geometry->bounds));
    const xr_vec3 offset = xr_vec3_subtract(center, eye);
    return sqrt(xr_vec3_dot(offset, offset));
}

static void add_queues(const builder *build, const xr_render_pass *render_pass, int32_t first_queue,
                       int32_t last_queue)
{
    XR_RESERVE(build->task, build->frame->keys, 2 * render_pass->entries.count);
    xr_sort_key *keys = build->frame->keys.items;
    const xr_vec3 eye = xr_node_position(&build->camera->node);
    size_t count = 0;
    for (size_t i = 0; i < render_pass->entries.count; i++) {
        const xr_draw_item *entry = &render_pass->entries.items[i];
        const int32_t queue = entry->look->queue;
        if (entry->look->shading_count > 0 && queue >= first_queue && queue <= last_queue) {
            keys[count++] = xr_sort_key_make(queue, distance_to(entry->part->object, eye), i);
        }
    }
    keys = xr_sort(keys, keys + count, count);
    for (size_t i = 0; i < count; i++) {
        add_entry(build, render_pass, &keys[i]);
    }
}

static void add_event(const builder *build, xr_pass_event event)
{
    static const float facing_and_far[] = {0.5F, 0.5F, 1, 1};
    const xr_camera *camera = build->camera;
    for (size_t i = 0; i < camera->render_passes.count; i++) {
        const xr_render_pass *render_pass = camera->render_passes.items[i];
        if (render_pass->event != event) {
            continue;
        }
        if (event == XR_EVENT_DEPTH) {
            add_clear(build, camera, render_pass->texture_copy->render_texture, XRAST_BUFFER_ALL,
                      facing_and_far);
        } else {
            add_copy(build, render_pass->texture_copy);
        }
        add_queues(build, render_pass, INT32_MIN, INT32_MAX);
        add_copy(build, event == XR_EVENT_DEPTH ? render_pass->texture_copy : NULL);
    }
}

static void add_camera(const builder *build)
{
    const xr_camera *camera = build->camera;
    const xr_render_pass *objects = camera->render_passes.items[0];
    if (camera->clear != XR_CLEAR_NONE) {
        const uint32_t buffers =
            camera->clear == XR_CLEAR_COLOR ? XRAST_BUFFER_ALL : XRAST_BUFFER_DEPTH | XRAST_BUFFER_STENCIL;
        add_clear(build, camera, camera->render_texture, buffers, camera->background);
    }
    add_event(build, XR_EVENT_DEPTH);
    add_event(build, XR_EVENT_AFTER_CLEAR);
    add_queues(build, objects, INT32_MIN, XR_LAST_OPAQUE_QUEUE);
    add_event(build, XR_EVENT_AFTER_OPAQUE);
    add_event(build, XR_EVENT_SKY);
    add_copy(build, camera->depth_copy);
    add_copy(build, camera->opaque_copy);
    add_event(build, XR_EVENT_AFTER_SKY);
    add_queues(build, objects, XR_LAST_OPAQUE_QUEUE + 1, INT32_MAX);
    add_event(build, XR_EVENT_AFTER_TRANSPARENT);
    add_event(build, XR_EVENT_EFFECT);
    add_copy(build, camera->target_copy);
}

static bool clears_everything(const xrast_scene *scene, const xr_camera *camera)
{
    const xrast_rect whole = xr_render_texture_area(scene, camera->render_texture);
    const xrast_rect area = camera->viewport;
    return camera->clear == XR_CLEAR_COLOR && area.x <= 0 && area.y <= 0 &&
           area.x + area.width >= whole.width && area.y + area.height >= whole.height;
}

/* Nothing that a target held before may reach this frame, even one that stops early. */
static void add_resets(const builder *build)
{
    static const float transparent[4] = {0};
    const xrast_scene *scene = build->scene;
    const xr_camera *first = scene->cameras.items;
    if (first->render_texture || !clears_everything(scene, first)) {
        add_clear(build, NULL, NULL, XRAST_BUFFER_ALL, transparent);
    }
    for (const xr_camera *camera = first; camera < first + scene->cameras.count; camera++) {
        if (camera->render_texture && camera->first_on_target && !clears_everything(scene, camera)) {
            add_clear(build, NULL, camera->render_texture, XRAST_BUFFER_ALL, transparent);
        }
    }
}

const xr_frame *xr_frame_build(xr_task *task, xrast_scene *scene, double time)
{
    xr_frame *frame = scene->frame;
    frame->time = time;
    frame->serial++;
    frame->steps.count = frame->draws.count = frame->stats.count = 0;
    builder build = {&(xr_task){scene->arena, task->diagnostics, task->escape}, scene, frame, NULL};
    xr_scene_pose(build.task, scene, time);
    add_resets(&build);
    for (size_t i = 0; i < scene->cameras.count; i++) {
        build.camera = &scene->cameras.items[i];
        if (!xr_camera_is_blind(build.camera)) {
            add_camera(&build);
        }
    }
    return frame;
}
