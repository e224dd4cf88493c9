/* Builds a frame: moves the scene to one time, then lists each camera's clears, draws and copies in Unity's
 * order. */
#include "unity/pipeline/frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/color.h"
#include "unity/pipeline/builtins.h"

/* In the order in which its members decide. */
typedef struct sort_key {
    int64_t rank; /* From its highest bits down: whether it is transparent, its sorting order, its queue. */
    int64_t depth;
    uint32_t item;
    float distance; /* Only carried along, for the draws. */
} sort_key;

/* xr_queue_parse takes no queue much beyond a million, either way. */
enum { QUEUE_SPAN = 1 << 24 };

typedef struct builder {
    xr_task *task, *scratch;
    const xrast_scene *scene;
    xr_frame *frame;
    const xr_pose *pose;
    const xrast_state *animated_states; /* in the order of the scene's animated shadings */
    XR_LIST(sort_key) keys;

    /* For the camera whose turn it is. */
    const xr_view *view;
    xr_map grabbed; /* The names of the GrabPasses that have made their one copy. */
} builder;

/* Views. */

/* A view that lasts, with its uniforms. */
static const xr_view *keep_view(const builder *build, xr_view view, const xr_render_pass *render_pass)
{
    view.render_pass = render_pass;
    view.uniforms = xr_view_uniforms(build->task, build->scene, build->pose, &view);
    return xr_copy(build->task, &view, sizeof view);
}

/* The light's view of the whole map, which holds one view for each cascade. */
static const xr_view *shadow_view(const builder *build, const xr_view *camera)
{
    const uint32_t count = (uint32_t)build->scene->lights.items->given->shadow_cascades;
    xr_view *cascades = XR_NEW_ARRAY(build->task, xr_view, count);
    for (uint32_t i = 0; i < count; i++) {
        cascades[i] = xr_cascade_view(build->scene, build->pose, camera, i);
        cascades[i].uniforms = xr_view_uniforms(build->task, build->scene, build->pose, &cascades[i]);
    }
    xr_view *whole = xr_copy(build->task, &cascades[count - 1], sizeof *whole);
    whole->area = xr_render_texture_area(build->scene, whole->target);
    whole->cascades = cascades;
    whole->cascade_count = count;
    return whole;
}

static const xr_view *camera_view(const builder *build, const xr_camera *camera)
{
    xr_view view = xr_camera_view(build->scene, build->pose, camera);
    view.shadow_view = camera->casters ? shadow_view(build, &view) : NULL;
    return keep_view(build, view, NULL);
}

/* The camera's view, turned to the whole of a target. */
static xr_view *view_onto(const builder *build, const xr_render_texture *target)
{
    xr_view *view = xr_copy(build->task, build->view, sizeof *view);
    view->target = target;
    view->area = xr_render_texture_area(build->scene, target);
    return view;
}

/* Most render passes share the camera's uniforms, so that programs need not be given them again. */
static const xr_view *render_pass_view(const builder *build, const xr_render_pass *render_pass)
{
    if (render_pass->role == XRAST_ROLE_SHADOW) {
        return build->view->shadow_view;
    }
    if (render_pass->role == XRAST_ROLE_SKY && build->scene->given->sky_material) {
        return keep_view(build, xr_sky_view(build->scene, *build->view), render_pass);
    }
    if (render_pass->role == XRAST_ROLE_EFFECT) {
        return keep_view(build, *build->view, render_pass);
    }
    xr_view *view = render_pass->target ? view_onto(build, render_pass->target)
                                        : xr_copy(build->task, build->view, sizeof *view);
    view->render_pass = render_pass;
    return view;
}

/* Commands. */

/* A background is sRGB, and a linear scene clears with its linear value. In bytes, that is the one which is
 * stored as the very byte that was asked for. */
static float clear_channel(const xrast_scene *scene, xrast_color_format format, double value, bool is_alpha)
{
    if (format == XRAST_COLOR_SRGB8_A8) {
        return (is_alpha ? xr_srgb_decode_alpha : xr_srgb_decode)(xr_float_to_byte((float)value));
    }
    return (float)(scene->linear && format == XRAST_COLOR_RGBA16F && !is_alpha ? xr_decode_color(value)
                                                                               : value);
}

static void add_clear(const builder *build, const xr_view *view, uint32_t buffers, const double color[4])
{
    xrast_clear_desc clear = xrast_clear_desc_default();
    clear.buffers = buffers;
    clear.area = view->area;
    const xrast_color_format format = xr_target_desc_of(build->scene, view->target)->color;
    clear.srgb = format == XRAST_COLOR_SRGB8_A8;
    for (size_t i = 0; i < XR_COUNT(clear.color); i++) {
        clear.color[i] = clear_channel(build->scene, format, color[i], i == 3);
    }
    XR_PUSH(build->task, build->frame->commands,
            (xr_command){XR_COMMAND_CLEAR, 0, view, .clear = xr_copy(build->task, &clear, sizeof clear)});
}

/* Accepts NULL for no copy. */
static void add_copy(const builder *build, const xr_view *view, const xr_texture_copy *copy)
{
    if (copy) {
        XR_PUSH(build->task, build->frame->commands, (xr_command){XR_COMMAND_COPY, 0, view, .copy = copy});
    }
}

/* A named GrabPass copies once for each camera, and an unnamed one every time. */
static void add_grab(builder *build, const xr_shading *shading)
{
    const char *name = shading->grab->name;
    if (xr_map_add_name(build->scratch, &build->grabbed, name) || !shading->pass->grab_texture) {
        add_copy(build, build->view, xr_map_get_name(&build->view->camera->grabs, name));
    }
}

/* An object that is culled by its bounds also takes no light whose range ends before them. */
static bool may_reach(const builder *build, const xr_light *light, const xr_object *object)
{
    if (light->type == XR_LIGHT_DIRECTIONAL || !object->given || !object->given->is_culled) {
        return true;
    }
    return xr_distance_to_bounds(xr_mat4_position(xr_pose_matrix(build->pose, &light->node)),
                                 xr_world_bounds(build->pose, object)) < light->range;
}

/* Draws one pass: for each light that it takes, each submesh of the part. */
static void add_draws(const builder *build, const xr_view *view, xr_draw_command draw)
{
    const xr_part *part = draw.item->part;
    xrast_mesh *const *meshes = xr_pose_geometry(build->pose, part->object->geometry)->meshes;
    xr_frame *frame = build->frame;
    for (draw.light = 0; draw.light < build->scene->lights.count; draw.light++) {
        const bool lit = xr_shading_takes_light(build->scene, draw.shading, draw.light) &&
                         may_reach(build, &build->scene->lights.items[draw.light], part->object);
        for (uint32_t i = 0; lit && i < part->mesh_count; i++) {
            draw.mesh = meshes[part->first_mesh + i];
            XR_PUSH(build->task, frame->draws, (uint32_t)frame->commands.count);
            XR_PUSH(build->task, frame->commands,
                    (xr_command){XR_COMMAND_DRAW, (uint32_t)frame->draws.count, view, .draw = draw});
        }
    }
}

static void add_item(builder *build, const xr_view *view, const sort_key *key)
{
    const xr_draw_item *item = &view->render_pass->items.items[key->item];
    const xr_mat4 *to_world = xr_pose_matrix(build->pose, &item->part->object->node);
    const float *own = view->render_pass->role <= XRAST_ROLE_REDRAW
                           ? xr_object_lights(build->task, build->frame, build->pose, item->part->object)
                           : NULL;
    for (size_t i = 0; i < item->passes->shading_count; i++) {
        const xr_shading *shading = &item->passes->shadings[i];
        const xrast_state *state =
            shading->animated ? &build->animated_states[shading->animated - 1] : &shading->state;
        if (shading->grab) {
            add_grab(build, shading);
        } else {
            add_draws(build, view,
                      (xr_draw_command){NULL, state, to_world, item, shading, key->distance, 0,
                                        own ? own : build->frame->uniforms});
        }
    }
}

/* Sorting: by sorting order, then by queue, then by distance, then as in the file. */

/* Opaque queues go near to far, and transparent ones far to near. No sorting order brings a transparent
 * queue before an opaque one. Distances that agree to about 11 digits tie, and NaN is farthest. Near to
 * far lets the depth test reject hidden pixels early, and far to near is what blending needs. */
static sort_key key_of(const xr_draw_item *item, uint32_t index, double distance)
{
    /* The bits of a double that is not negative rise with it. Rounding keeps a value such as 5 away from the
     * edge between two keys. */
    enum { DROPPED_BITS = 15 };
    const double magnitude = isnan(distance) ? INFINITY : distance;
    int64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits = (bits + (1 << (DROPPED_BITS - 1))) >> DROPPED_BITS;
    const xr_object_desc *given = item->part->object->given;
    const int64_t transparent = item->passes->queue > XR_LAST_OPAQUE_QUEUE;
    /* A sorting order has 32 bits, so this step puts every transparent item beyond every opaque one. */
    const int64_t order = (transparent << 32) + (given ? given->sorting_order : 0);
    return (sort_key){order * QUEUE_SPAN + item->passes->queue, transparent ? -bits : bits, index,
                      (float)distance};
}

static int compare_keys(const void *first, const void *second)
{
    const sort_key *a = first;
    const sort_key *b = second;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    return (a->depth != b->depth ? a->depth < b->depth : a->item < b->item) ? -1 : 1;
}

/* An object is sorted as a whole, by the centre of its bounds, however far its triangles reach. */
static double distance_to(const builder *build, const xr_object *object, xr_vec3 eye)
{
    const xr_vec3 center = xr_bounds_center(xr_pose_geometry(build->pose, object->geometry)->bounds);
    const xr_vec3 offset =
        xr_vec3_subtract(xr_affine_point(xr_pose_matrix(build->pose, &object->node), center), eye);
    return sqrt(xr_vec3_dot(offset, offset));
}

/* The sky and the screen are not the description's, and are never culled. */
static bool may_show(const builder *build, const xr_half_space planes[XR_VIEW_PLANES],
                     const xr_object *object)
{
    return !object->given || !object->given->is_culled ||
           xr_planes_may_hold(planes, xr_world_bounds(build->pose, object));
}

/* Culls, sorts and draws those of the render pass's items whose queues are in the range. */
static void add_queues(builder *build, const xr_view *view, int32_t first_queue, int32_t last_queue)
{
    const xr_render_pass *render_pass = view->render_pass;
    const xr_vec3 eye = xr_mat4_position(&view->to_world);
    sort_key *keys = XR_RESERVE(build->scratch, build->keys, render_pass->items.count);
    xr_half_space planes[XR_VIEW_PLANES];
    xr_view_planes(view, planes);
    if (view->light) {
        planes[XR_NEAR_PLANE].offset = INFINITY; /* Casters before it are flattened onto it. */
    }
    size_t count = 0;
    for (uint32_t i = 0; i < render_pass->items.count; i++) {
        const xr_draw_item *item = &render_pass->items.items[i];
        const int32_t queue = item->passes->queue;
        if (item->passes->shading_count > 0 && queue >= first_queue && queue <= last_queue &&
            may_show(build, planes, item->part->object)) {
            keys[count++] = key_of(item, i, distance_to(build, item->part->object, eye));
        }
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++) {
        add_item(build, view, &keys[i]);
    }
}

/* A camera's turn. */

/* One with a target of its own makes a texture for later ones to read. An effect reads the picture so far. */
static void add_render_pass(builder *build, const xr_render_pass *render_pass)
{
    /* The first is _CameraDepthNormalsTexture's encoding of a normal toward the eye, at the far plane. */
    static const double facing_and_far[] = {0.5, 0.5, 1, 1};
    static const double no_normal[4] = {0};
    const xr_view *view = render_pass_view(build, render_pass);
    if (render_pass->target) {
        add_clear(build, view, XRAST_BUFFER_ALL,
                  render_pass->target->desc.color == XRAST_COLOR_RGBA8 ? facing_and_far : no_normal);
        for (uint32_t i = 0; i < (view->cascades ? view->cascade_count : 1); i++) {
            add_queues(build, view->cascades ? &view->cascades[i] : view, INT32_MIN, INT32_MAX);
        }
        add_copy(build, view, render_pass->copy);
    } else {
        add_copy(build, view, render_pass->copy);
        add_queues(build, view, INT32_MIN, INT32_MAX);
    }
}

static void add_event(builder *build, xr_pass_event event)
{
    const xr_camera *camera = build->view->camera;
    for (size_t i = 0; i < camera->render_passes.count; i++) {
        if (camera->render_passes.items[i]->event == event) {
            add_render_pass(build, camera->render_passes.items[i]);
        }
    }
}

/* This is the order of Unity's forward renderers. The copies of depth and colour come after the sky, so that
 * transparent shaders see it. */
static void add_camera(builder *build, const xr_camera *camera)
{
    build->view = camera_view(build, camera);
    build->grabbed = (xr_map){0};
    const xr_view *objects = render_pass_view(build, camera->render_passes.items[0]);
    if (camera->clear != XR_CLEAR_NONE) {
        /* A camera that clears to the sky keeps the old colours for now. The sky is drawn after the opaque
         * queues. */
        const uint32_t buffers =
            camera->clear == XR_CLEAR_COLOR ? XRAST_BUFFER_ALL : XRAST_BUFFER_DEPTH | XRAST_BUFFER_STENCIL;
        add_clear(build, build->view, buffers, camera->given->background.rgba);
    }
    add_event(build, XR_EVENT_DEPTH);
    add_event(build, XR_EVENT_AFTER_CLEAR);
    add_queues(build, objects, INT32_MIN, XR_LAST_OPAQUE_QUEUE);
    add_event(build, XR_EVENT_AFTER_OPAQUE);
    add_event(build, XR_EVENT_SKY);
    add_copy(build, build->view, camera->depth_copy);
    add_copy(build, build->view, camera->opaque_copy);
    add_event(build, XR_EVENT_AFTER_SKY);
    add_queues(build, objects, XR_LAST_OPAQUE_QUEUE + 1, INT32_MAX);
    add_event(build, XR_EVENT_AFTER_TRANSPARENT);
    add_event(build, XR_EVENT_EFFECT);
    add_copy(build, view_onto(build, camera->render_texture), camera->target_copy);
}

/* The whole frame. */

static bool clears_everything(const xrast_scene *scene, const xr_camera *camera)
{
    const xrast_rect whole = xr_render_texture_area(scene, camera->render_texture);
    const xrast_rect area = camera->viewport;
    return camera->clear == XR_CLEAR_COLOR && area.x <= 0 && area.y <= 0 &&
           area.x + area.width >= whole.width && area.y + area.height >= whole.height;
}

/* Nothing that a target held before may reach this frame, even one that stops early. */
static void add_resets(builder *build)
{
    static const double transparent[4] = {0};
    static const xr_view no_camera = {0};
    const xrast_scene *scene = build->scene;
    const xr_camera *first = scene->cameras.items;
    build->view = &no_camera;
    if (first->render_texture || !clears_everything(scene, first)) {
        add_clear(build, view_onto(build, NULL), XRAST_BUFFER_ALL, transparent);
    }
    for (const xr_camera *camera = first; camera < first + scene->cameras.count; camera++) {
        if (camera->render_texture && camera->first_on_target && !clears_everything(scene, camera)) {
            add_clear(build, view_onto(build, camera->render_texture), XRAST_BUFFER_ALL, transparent);
        }
    }
}

const xr_frame *xr_frame_of_cameras(xr_task *task, const xrast_scene *scene, double time,
                                    const xr_camera *cameras, size_t count)
{
    const xr_pose pose = xr_scene_pose(task, scene, time);
    xr_frame *frame = XR_NEW(task, xr_frame);
    *frame = (xr_frame){scene->info.target,
                        .resources = &scene->resources,
                        .scene = scene,
                        .time = time,
                        .animated_numbers = pose.numbers,
                        .uniforms = xr_frame_uniforms(task, scene, &pose),
                        .light_uniforms = xr_light_uniforms(task, scene, &pose)};
    /* Most of the commands are draws; the list grows for the rest. */
    XR_RESERVE(task, frame->commands, scene->draw_count + 2 * scene->cameras.count + 16);
    XR_RESERVE(task, frame->draws, scene->draw_count);
    xrast_state *states = XR_NEW_ARRAY(task, xrast_state, scene->animated_shadings.count);
    for (size_t i = 0; i < scene->animated_shadings.count; i++) {
        states[i] = xr_shading_state(task, scene, scene->animated_shadings.items[i], &pose);
    }
    xr_task scratch = xr_task_scratch(task);
    builder build = {task, &scratch, scene, frame, &pose, .animated_states = states};
    if (!cameras->is_probe) {
        add_resets(&build);
    }
    for (size_t i = 0; i < count; i++) {
        if (!xr_camera_is_blind(&cameras[i])) {
            add_camera(&build, &cameras[i]);
        }
    }
    xr_arena_destroy(scratch.arena);
    return frame;
}

/* Questions about a frame. */

/* Stopping at draw 0 still runs the clears that come before the first. */
size_t xr_frame_commands_until(xr_task *task, const xr_frame *frame, const xrast_render_desc *desc)
{
    const size_t last = desc->last_draw;
    if (last == XRAST_ALL_DRAWS || (last == 0 && (!desc->zero_stops || frame->draws.count == 0))) {
        return frame->commands.count;
    }
    if (last > frame->draws.count) {
        xr_fail(task, XR_NOWHERE, "no-such-draw", "there is no draw %zu: the frame has %zu", last,
                frame->draws.count);
    }
    return last ? frame->draws.items[last - 1] + 1 : frame->draws.items[0];
}

xrast_scene_draw xr_command_describe(const xr_command *command)
{
    const xr_shading *shading = command->draw.shading;
    const xr_view *view = command->view;
    const xr_shader *replacement = view->render_pass->replacement;
    return (xrast_scene_draw){
        .number = command->number,
        .role = view->render_pass->role,
        .camera = view->camera->index,
        .camera_name = view->camera->name,
        .object = command->draw.item->part->object->name,
        .material = shading->material->name,
        .shader = (replacement ? replacement : shading->material->shader)->name,
        .pass = shading->pass_index,
        .pass_name = shading->pass->name ? shading->pass->name : "",
        .queue = command->draw.item->passes->queue,
        .texture = view->target ? view->target->name : NULL,
    };
}
