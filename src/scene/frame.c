/* Lists the steps of a frame. */
#include "scene/frame.h"

#include <math.h>

#include "scene/pose.h"
#include "scene/sort.h"

typedef struct builder {
    xr_task *task;
    const xrast_scene *scene;
    xr_frame *frame;
    const xr_camera *camera;
} builder;

static void add_clear(const builder *build, const xr_camera *camera, const xr_canvas *canvas,
                      uint32_t buffers, const float color[4])
{
    XR_PUSH(build->task, build->frame->steps,
            (xr_step){XR_STEP_CLEAR, 0, camera, canvas, .clear = {buffers, color}});
}

/* Accepts NULL. */
static void add_copy(const builder *build, const xr_snapshot *snapshot)
{
    if (snapshot) {
        const xr_canvas *from = snapshot->canvas ? snapshot->canvas : build->camera->canvas;
        XR_PUSH(build->task, build->frame->steps,
                (xr_step){XR_STEP_COPY, 0, build->camera, from, .snapshot = snapshot});
    }
}

/* A named GrabPass copies once for each camera, and an unnamed one every time. */
static void add_grab(const builder *build, const xr_shading *shading)
{
    xr_snapshot *snapshot = xr_map_get_name(&build->camera->grabs, shading->grab->name);
    if (!shading->pass->grab_texture || snapshot->last_frame != build->frame->serial) {
        snapshot->last_frame = build->frame->serial;
        add_copy(build, snapshot);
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

static void add_entry(const builder *build, const xr_sweep *sweep, const xr_sort_key *key)
{
    const xr_entry *entry = &sweep->entries.items[key->entry];
    const xr_canvas *canvas =
        sweep->moment == XR_MOMENT_DEPTH ? sweep->snapshot->canvas : build->camera->canvas;
    for (size_t i = 0; i < entry->look->shading_count; i++) {
        const xr_shading *shading = &entry->look->shadings[i];
        if (shading->grab) {
            add_grab(build, shading);
        } else {
            add_draws(build, (xr_step){XR_STEP_DRAW, 0, build->camera, canvas,
                                       .draw = {sweep, entry, shading, key->distance, 0, 0}});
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

static void add_queues(const builder *build, const xr_sweep *sweep, int32_t first_queue, int32_t last_queue)
{
    XR_RESERVE(build->task, build->frame->keys, 2 * sweep->entries.count);
    xr_sort_key *keys = build->frame->keys.items;
    const xr_vec3 eye = xr_node_position(&build->camera->node);
    size_t count = 0;
    for (size_t i = 0; i < sweep->entries.count; i++) {
        const xr_entry *entry = &sweep->entries.items[i];
        const int32_t queue = entry->look->queue;
        if (entry->look->shading_count > 0 && queue >= first_queue && queue <= last_queue) {
            keys[count++] = xr_sort_key_make(queue, distance_to(entry->part->object, eye), i);
        }
    }
    keys = xr_sort(keys, keys + count, count);
    for (size_t i = 0; i < count; i++) {
        add_entry(build, sweep, &keys[i]);
    }
}

static void add_moment(const builder *build, xr_moment moment)
{
    static const float facing_and_far[] = {0.5F, 0.5F, 1, 1};
    const xr_camera *camera = build->camera;
    for (size_t i = 0; i < camera->sweeps.count; i++) {
        const xr_sweep *sweep = camera->sweeps.items[i];
        if (sweep->moment != moment) {
            continue;
        }
        if (moment == XR_MOMENT_DEPTH) {
            add_clear(build, camera, sweep->snapshot->canvas, XRAST_BUFFER_ALL, facing_and_far);
        } else {
            add_copy(build, sweep->snapshot);
        }
        add_queues(build, sweep, INT32_MIN, INT32_MAX);
        add_copy(build, moment == XR_MOMENT_DEPTH ? sweep->snapshot : NULL);
    }
}

static void add_camera(const builder *build)
{
    const xr_camera *camera = build->camera;
    const xr_sweep *objects = camera->sweeps.items[0];
    if (camera->clear != XR_CLEAR_NONE) {
        const uint32_t buffers =
            camera->clear == XR_CLEAR_COLOR ? XRAST_BUFFER_ALL : XRAST_BUFFER_DEPTH | XRAST_BUFFER_STENCIL;
        add_clear(build, camera, camera->canvas, buffers, camera->background);
    }
    add_moment(build, XR_MOMENT_DEPTH);
    add_moment(build, XR_MOMENT_AFTER_CLEAR);
    add_queues(build, objects, INT32_MIN, XR_LAST_OPAQUE_QUEUE);
    add_moment(build, XR_MOMENT_AFTER_OPAQUE);
    add_moment(build, XR_MOMENT_SKY);
    add_copy(build, camera->depth_copy);
    add_copy(build, camera->opaque_copy);
    add_moment(build, XR_MOMENT_AFTER_SKY);
    add_queues(build, objects, XR_LAST_OPAQUE_QUEUE + 1, INT32_MAX);
    add_moment(build, XR_MOMENT_AFTER_TRANSPARENT);
    add_moment(build, XR_MOMENT_EFFECT);
    add_copy(build, camera->canvas_copy);
}

static bool clears_everything(const xrast_scene *scene, const xr_camera *camera)
{
    const xrast_rect whole = xr_canvas_area(scene, camera->canvas);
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
    if (first->canvas || !clears_everything(scene, first)) {
        add_clear(build, NULL, NULL, XRAST_BUFFER_ALL, transparent);
    }
    for (const xr_camera *camera = first; camera < first + scene->cameras.count; camera++) {
        if (camera->canvas && camera->first_on_target && !clears_everything(scene, camera)) {
            add_clear(build, NULL, camera->canvas, XRAST_BUFFER_ALL, transparent);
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
