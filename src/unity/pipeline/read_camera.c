/* Cameras, with their targets, replacement shaders, redraws and effects. */
#include <math.h>

#include "base/text.h"
#include "base/trig.h"
#include "unity/pipeline/loader.h"

static xr_items camera_list(const xr_loader *loader)
{
    return xr_read_list(loader->task, loader->scene->json, "cameras");
}

static const xr_json *target_name(xr_task *task, const xr_json *target)
{
    const bool has_options = xr_json_is(target, XR_JSON_OBJECT);
    const xr_json *name =
        has_options ? xr_json_require(task, xr_check_keys(task, target, XR_KEYS_TARGET), "name") : target;
    return xr_json_expect(task, name, has_options ? "name" : "target", XR_JSON_STRING);
}

static void read_target(xr_loader *loader, const xr_json *target)
{
    xr_task *task = loader->task;
    const char *name = target_name(task, target)->string;
    const xr_render_texture *known = xr_map_get_name(&loader->render_textures.map, name);
    const xrast_rect usual = xr_render_texture_area(loader->scene, known);
    const xrast_rect area = {
        .width = (int32_t)xr_json_get_integer(task, target, "width", 1, XRAST_MAX_SIDE, usual.width),
        .height = (int32_t)xr_json_get_integer(task, target, "height", 1, XRAST_MAX_SIDE, usual.height),
    };
    if (!known) {
        xr_catalog_add(task, &loader->render_textures, name,
                       xr_render_texture_create(loader, name, area, xr_json_place(target)));
    } else if (area.width != usual.width || area.height != usual.height) {
        xr_fail(task, xr_json_place(target), "conflicting-keys", "an earlier camera makes \"%s\" %dx%d", name,
                usual.width, usual.height);
    }
}

void xr_read_targets(xr_loader *loader)
{
    const xr_items cameras = camera_list(loader);
    xr_spend(loader, XR_BUDGET_CAMERAS, cameras.count,
             xr_json_place(xr_json_get(loader->scene->json, "cameras")));
    for (size_t i = 0; i < cameras.count; i++) {
        const xr_json *target =
            xr_json_get(xr_check_keys(loader->task, &cameras.items[i], XR_KEYS_CAMERA), "target");
        if (target) {
            read_target(loader, target);
        }
    }
}

static void read_lens(xr_task *task, const xr_json *json, xr_camera *camera)
{
    camera->orthographic = xr_json_get(json, "orthographic_size") != NULL;
    camera->orthographic_size = xr_read_positive(task, json, "orthographic_size", 5);
    camera->fov = xr_read_positive(task, json, "fov", 60);
    if (camera->fov >= 180) {
        xr_fail(task, xr_json_place(xr_json_get(json, "fov")), "out-of-range",
                "\"fov\" is in degrees, and must be below 180");
    }
    camera->near_plane = camera->orthographic ? xr_json_get_number(task, json, "near", 0.3)
                                              : xr_read_positive(task, json, "near", 0.3);
    camera->far_plane = xr_json_get_number(task, json, "far", 1000);
    if (camera->near_plane >= camera->far_plane) {
        const xr_json *far_plane = xr_json_get(json, "far");
        xr_fail(task, xr_json_place(far_plane ? far_plane : xr_json_get(json, "near")), "near-beyond-far",
                "\"near\" (0.3 by default) must be less than \"far\" (1000 by default)");
    }
}

static xrast_rect read_viewport(xr_task *task, const xr_json *json, xrast_rect whole)
{
    double box[] = {0, 0, 1, 1};
    xr_json_get_numbers(task, json, "viewport", box, XR_COUNT(box));
    const double left = rint(box[0] * whole.width);
    const double right = rint((box[0] + box[2]) * whole.width);
    const double bottom = rint(box[1] * whole.height);
    const double top = rint((box[1] + box[3]) * whole.height);
    const double reach = fmax(fmax(fabs(left), fabs(bottom)), fmax(right - left, top - bottom));
    if (box[2] < 0 || box[3] < 0 || !(reach <= XRAST_MAX_SIDE) || left > whole.width ||
        bottom > whole.height) {
        xr_fail(
            task, xr_json_place(xr_json_get(json, "viewport")), "out-of-range",
            "\"viewport\" is x, y, width and height as fractions of the picture, such as [0.5, 0, 0.5, 1]");
    }
    return (xrast_rect){(int32_t)left, whole.height - (int32_t)top, (int32_t)(right - left),
                        (int32_t)(top - bottom)};
}

static void read_orbit(xr_loader *loader, const xr_json *json, xr_camera *camera)
{
    xr_task *task = loader->task;
    const xr_json *orbit = xr_check_keys(task, xr_json_get(json, "orbit"), XR_KEYS_ORBIT);
    if (!orbit) {
        return;
    }
    const xr_json *seconds = xr_json_require(task, orbit, "seconds");
    if (xr_json_number(task, seconds, "seconds") == 0) {
        xr_fail(task, xr_json_place(seconds), "out-of-range", "an orbit cannot take 0 seconds");
    }
    double center[] = {0, 0, 0};
    xr_json_get_numbers(task, json, "look_at", center, XR_COUNT(center));
    xr_json_get_numbers(task, orbit, "center", center, XR_COUNT(center));
    xr_motion *motion = xr_node_motion(task, &camera->node);
    motion->orbit_seconds = seconds->number;
    motion->orbit_center = (xr_vec3){center[0], center[1], center[2]};
    loader->duration = fmax(loader->duration, fabs(seconds->number));
}

xr_render_pass *xr_render_pass_add(xr_loader *loader, xr_camera *camera, xrast_draw_role role,
                                   xr_pass_event event)
{
    const xr_render_pass render_pass = {.role = role,
                                        .event = event,
                                        .layers = XR_ALL_LAYERS,
                                        .first_queue = INT32_MIN,
                                        .last_queue = INT32_MAX};
    XR_PUSH(loader->task, camera->render_passes, xr_copy(loader->task, &render_pass, sizeof render_pass));
    return camera->render_passes.items[camera->render_passes.count - 1];
}

static void read_main_render_pass(xr_loader *loader, xr_camera *camera)
{
    xr_task *task = loader->task;
    xr_render_pass *render_pass = xr_render_pass_add(loader, camera, XRAST_ROLE_OBJECT, XR_EVENT_MAIN);
    render_pass->layers = xr_read_layers(loader, camera->json);
    render_pass->json = xr_check_keys(task, xr_json_get(camera->json, "replacement"), XR_KEYS_REPLACEMENT);
    if (render_pass->json) {
        render_pass->place = xr_json_place(render_pass->json);
        render_pass->replacement = xr_read_shader(loader, xr_json_require(task, render_pass->json, "shader"));
        render_pass->tag = xr_json_get_string(task, render_pass->json, "tag", "");
        xr_read_state(task, render_pass->json, &render_pass->edits);
    }
}

static void read_redraw(xr_loader *loader, const xr_json *json, xr_camera *camera)
{
    static const xr_pass_event moments[] = {XR_EVENT_AFTER_CLEAR, XR_EVENT_AFTER_OPAQUE, XR_EVENT_AFTER_SKY,
                                            XR_EVENT_AFTER_TRANSPARENT};
    enum { AFTER_OPAQUE = 1 };
    enum { ALL_QUEUES, OPAQUE_QUEUES, TRANSPARENT_QUEUES };
    xr_task *task = loader->task;
    xr_check_keys(task, json, XR_KEYS_REDRAW);
    xr_render_pass *render_pass = xr_render_pass_add(
        loader, camera, XRAST_ROLE_REDRAW, moments[xr_read_word(task, json, XR_WORDS_AFTER, AFTER_OPAQUE)]);
    render_pass->json = json;
    render_pass->place = xr_json_place(json);
    render_pass->layers = xr_read_layers(loader, json);
    const size_t queues = xr_read_word(task, json, XR_WORDS_QUEUES, ALL_QUEUES);
    render_pass->first_queue = queues == TRANSPARENT_QUEUES ? XR_LAST_OPAQUE_QUEUE + 1 : INT32_MIN;
    render_pass->last_queue = queues == OPAQUE_QUEUES ? XR_LAST_OPAQUE_QUEUE : INT32_MAX;
    const xr_json *material = xr_json_get(json, "material");
    render_pass->material = material ? xr_read_material_use(loader, material, "redraw") : NULL;
    xr_read_state(task, json, &render_pass->edits);
}

static void read_render_passes(xr_loader *loader, xr_camera *camera)
{
    const xr_items redraws = xr_one_or_more(xr_json_get(camera->json, "redraw"));
    const xr_items effects = xr_one_or_more(xr_json_get(camera->json, "effects"));
    xr_spend(loader, XR_BUDGET_CAMERAS, redraws.count + effects.count, xr_json_place(camera->json));
    read_main_render_pass(loader, camera);
    for (size_t i = 0; i < redraws.count; i++) {
        read_redraw(loader, &redraws.items[i], camera);
    }
    for (size_t i = 0; i < effects.count; i++) {
        xr_render_pass_add(loader, camera, XRAST_ROLE_EFFECT, XR_EVENT_EFFECT)->material =
            xr_read_material_use(loader, &effects.items[i], "effect");
    }
}

static bool is_first_on_target(const xr_camera *camera)
{
    for (const xr_camera *earlier = camera - camera->index; earlier < camera; earlier++) {
        if (earlier->render_texture == camera->render_texture) {
            return false;
        }
    }
    return true;
}

static void read_output(xr_loader *loader, const xr_json *json, xr_camera *camera)
{
    xr_task *task = loader->task;
    const xr_json *target = xr_json_get(json, "target");
    camera->render_texture =
        target ? xr_map_get_name(&loader->render_textures.map, target_name(task, target)->string) : NULL;
    const xrast_rect whole = xr_render_texture_area(loader->scene, camera->render_texture);
    if (camera->render_texture) {
        camera->target_copy =
            xr_texture_copy_create(loader, camera->render_texture->name, whole, xr_json_place(target));
    }
    camera->viewport = read_viewport(task, json, whole);
    camera->first_on_target = is_first_on_target(camera);
    camera->clear = (xr_clear_mode)xr_read_word(task, json, XR_WORDS_CLEAR,
                                                camera->first_on_target ? XR_CLEAR_COLOR : XR_CLEAR_NONE);
    camera->depth_mode = (xr_depth_mode)xr_read_word(task, json, XR_WORDS_DEPTH_TEXTURE, XR_DEPTH_AUTO);
    double background[] = {0, 0, 0, 1};
    xr_read_color(task, xr_json_get(json, "background"), "background", background);
    for (size_t i = 0; i < XR_COUNT(background); i++) {
        camera->background[i] = (float)background[i];
    }
}

/* `json` is NULL for the default camera. */
static void read_camera(xr_loader *loader, const xr_json *json, size_t index)
{
    xr_task *task = loader->task;
    xr_camera *camera = &loader->scene->cameras.items[index];
    camera->index = index;
    camera->json = json;
    camera->place = xr_json_place(json);
    camera->name = xr_json_get_string(task, json, "name", xr_format(task, "camera %zu", index));
    xr_catalog_add(task, &loader->cameras, camera->name, camera);
    xr_check_keyframes(loader, json, XR_KEYS_POSE_KEYFRAME);
    xr_read_node(loader, json, xr_transform_default(), NULL, &camera->node);
    read_orbit(loader, json, camera);
    xr_keep_if_moving(loader, &camera->node);
    read_lens(task, json, camera);
    read_output(loader, json, camera);
    read_render_passes(loader, camera);
}

/* Of all that is drawn, at the scene's own time; all zeros if nothing is. */
static xr_bounds world_bounds(xrast_scene *scene)
{
    xr_bounds all = {0};
    for (size_t i = 0; i < scene->parts.count; i++) {
        const xr_object *object = scene->parts.items[i].object;
        const xr_bounds box = object->geometry->bounds;
        for (int corner = 0; corner < 8; corner++) {
            const xr_vec3 local = {corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                                   corner & 4 ? box.max.z : box.min.z};
            const xr_vec3 point = xr_affine_point(&object->node.to_world, local);
            all = i == 0 && corner == 0 ? (xr_bounds){point, point}
                                        : xr_bounds_union(all, (xr_bounds){point, point});
        }
    }
    return all;
}

/* Looks from the front and a little above, from where the sphere around the objects fills the view. */
static void frame_objects(xrast_scene *scene, xr_camera *camera)
{
    const xr_bounds bounds = world_bounds(scene);
    const double half_diagonal = xr_vec3_length(xr_vec3_subtract(bounds.max, bounds.min)) / 2;
    const double radius = half_diagonal > 0 && isfinite(half_diagonal) ? half_diagonal : 1;
    camera->fov = 40;
    const double slope =
        xr_tan_degrees(camera->fov / 2) * fmin(1, (double)scene->info.width / scene->info.height);
    const double distance = radius * sqrt(1 + slope * slope) / slope;
    const xr_mat4 rotation = xr_mat4_from_euler((xr_vec3){15, -15, 0});
    const xr_vec3 back = xr_affine_direction(&rotation, (xr_vec3){0, 0, -distance});
    camera->node.to_world =
        xr_mat4_trs(xr_vec3_add(xr_bounds_center(bounds), back), &rotation, (xr_vec3){1, 1, 1});
    camera->near_plane = distance / 16;
    camera->far_plane = distance * 16;
}

void xr_read_cameras(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    const xr_items cameras = camera_list(loader);
    const xr_json *json = xr_json_get(scene->json, "cameras");
    if (json && cameras.count == 0) {
        xr_fail(loader->task, xr_json_place(json), "no-cameras",
                "\"cameras\" is empty: add one, or leave the key out for a camera that frames the objects");
    }
    scene->cameras.count = scene->info.camera_count = json ? cameras.count : 1;
    XR_RESERVE(loader->task, scene->cameras, scene->cameras.count);
    for (size_t i = 0; i < scene->cameras.count; i++) {
        read_camera(loader, json ? &cameras.items[i] : NULL, i);
    }
    const xr_pose pose = xr_pose_nodes(loader->task, scene, scene->info.time);
    for (size_t i = 0; i < scene->moving_nodes.count; i++) {
        scene->moving_nodes.items[i]->to_world = pose.matrices[i];
    }
    if (!json) {
        frame_objects(scene, scene->cameras.items);
    }
}
