/* Writes as JSON what the playground's controls need to know about a scene: its cameras, its objects and its
 * passes, each with the place in the user's files that an edit must change. page/outline.mjs reads it. */
#include "tools/replay/replay.h"
#include "web/engine.h"

/* An object of "file" and "offset" in bytes, or null for nowhere. */
static void put_place(xr_json_writer *json, const char *key, xr_place place)
{
    if (!place.source) {
        xr_json_put_null(json, key);
        return;
    }
    xr_json_begin_object(json, key);
    xr_json_put_string(json, "file", place.source->path);
    xr_json_put_integer(json, "offset", place.offset);
    xr_json_end_object(json);
}

static void put_vector(xr_json_writer *json, const char *key, xr_vec3 vector)
{
    xr_json_put_doubles(json, key, (const double[]){vector.x, vector.y, vector.z}, 3);
}

/* Cameras and objects. */

/* An orthographic size of 0 means a perspective camera. */
static void put_camera(xr_json_writer *json, const xr_camera *camera, const xr_pose *pose)
{
    const xr_mat4 *to_world = xr_pose_matrix(pose, &camera->node);
    const xr_transform *rest = &camera->given->node.rest;
    xr_json_begin_object(json, NULL);
    xr_json_put_boolean(json, "drawsPicture", !camera->render_texture);
    xr_json_put_boolean(json, "isAnimated", camera->node.motion);
    put_vector(json, "position", xr_mat4_column(to_world, 3));
    put_vector(json, "forward", xr_mat4_column(to_world, 2));
    if (rest->orientation == XR_ORIENTATION_LOOK_AT) {
        put_vector(json, "lookAt", rest->parts[XR_TRANSFORM_LOOK_AT]);
    }
    xr_json_put_double(json, "fov", camera->lens.fov);
    xr_json_put_double(json, "orthographicSize",
                       camera->lens.orthographic ? camera->lens.orthographic_size : 0);
    xr_json_put_double(json, "near", camera->lens.near_plane);
    xr_json_put_double(json, "far", camera->lens.far_plane);
    xr_json_end_object(json);
}

/* An object is free to be dragged if its position in the file is where it is in the world: it has no parent
 * and no keyframes. */
static void put_object(xr_json_writer *json, const xr_object *object, const xr_pose *pose)
{
    const xr_object_desc *given = object->given;
    xr_json_begin_object(json, NULL);
    xr_json_put_string(json, "name", object->name);
    xr_json_put_boolean(json, "isFree", !given->parent && !given->node.tracks);
    put_vector(json, "position", given->node.rest.parts[XR_TRANSFORM_POSITION]);
    if (object->geometry) {
        const xr_bounds bounds = object->geometry->bounds;
        xr_json_put_string(json, "mesh", given->model->name.text);
        xr_json_put_boolean(json, "isModel", given->model->kind == XR_MODEL_FILE);
        const xr_mat4 *to_world = xr_pose_matrix(pose, &object->node);
        put_vector(json, "center", xr_affine_point(to_world, xr_bounds_center(bounds)));
        put_vector(json, "size", xr_affine_direction(to_world, xr_vec3_subtract(bounds.max, bounds.min)));
    }
    xr_json_end_object(json);
}

/* Passes. */

/* The draws that share one pass of one material in one render pass. */
typedef XR_LIST(const xr_command *) pass_group;

/* The render state as the draw had it, in the words that explain uses. */
static void put_values(xr_json_writer *json, const xrast_history_step *told)
{
    xr_json_begin_object(json, "values");
    for (size_t i = 0; i < told->setting_count; i++) {
        xr_json_put_string(json, told->settings[i].name, told->settings[i].value);
    }
    xr_json_end_object(json);
}

/* Each field of the state that some command sets, with the properties that it may take its value from. */
static void put_fields(xr_json_writer *json, const xr_pass_state *state)
{
    xr_json_begin_array(json, "fields");
    for (size_t field = 0; field < XR_STATE_FIELD_COUNT; field++) {
        const xr_setting *setting = &state->settings[field];
        if (setting->place.source) {
            xr_json_begin_object(json, NULL);
            xr_json_put_string(json, "command", xr_state_field_name((xr_state_field)field));
            put_place(json, "place", setting->place);
            xr_json_begin_array(json, "properties");
            for (const xr_property_reference *each = setting->property; each; each = each->otherwise) {
                xr_json_put_string(json, NULL, each->name);
            }
            xr_json_end_array(json);
            xr_json_end_object(json);
        }
    }
    xr_json_end_array(json);
}

/* An object's own copy of a material is written where the material is. */
static xr_place place_of_material(const xr_material *material)
{
    const xr_material_desc *given = material->base ? material->base->given : material->given;
    return given ? given->place : XR_NOWHERE;
}

/* Where the page may write each kind of edit. A stock shader has no place, since it is no file of the user's.
 * Under a replacement, or a redraw's material, the queue still comes from the object's own material. */
static void put_places(xr_json_writer *json, const xr_command *draw)
{
    const xr_shading *shading = draw->draw.shading;
    const xr_draw_item *item = draw->draw.item;
    const xr_subshader *subshader = item->passes->technique->subshader;
    const bool is_own = subshader->shader == item->part->material->shader && !subshader->shader->stock;
    xr_json_begin_object(json, "places");
    put_place(json, "material", place_of_material(shading->material));
    put_place(json, "objectMaterial", place_of_material(item->part->material));
    put_place(json, "renderPass", draw->view->render_pass->place);
    put_place(json, "pass", shading->pass->shader->stock ? XR_NOWHERE : shading->pass->place);
    put_place(json, "subshader", is_own ? subshader->place : XR_NOWHERE);
    put_place(json, "queue", item->passes->queue_place);
    xr_json_end_object(json);
}

static void put_pass(xr_json_writer *json, const xr_frame *frame, const pass_group *group)
{
    const xr_command *first = group->items[0];
    const xrast_scene_draw names = xr_command_describe(first);
    xr_json_begin_object(json, NULL);
    xr_json_put_string(json, "role", xrast_draw_role_name(names.role));
    xr_json_put_boolean(json, "isReplacement", first->view->render_pass->replacement);
    xr_json_put_integer(json, "camera", (int64_t)names.camera);
    xr_json_put_string(json, "material", names.material);
    xr_json_put_string(json, "shader", names.shader);
    xr_json_put_integer(json, "index", (int64_t)names.pass);
    xr_json_put_string(json, "name", names.pass_name);
    xr_json_begin_array(json, "draws");
    for (size_t i = 0; i < group->count; i++) {
        const xr_command *draw = group->items[i];
        xr_json_begin_object(json, NULL);
        xr_json_put_integer(json, "number", draw->number);
        xr_json_put_integer(json, "object", (int64_t)draw->draw.item->part->object->given->index);
        xr_json_end_object(json);
    }
    xr_json_end_array(json);
    put_values(json, xr_command_explain(json->task, frame, first));
    put_fields(json, first->draw.shading->settings);
    put_places(json, first);
    xr_json_end_object(json);
}

/* The pipeline fixes the state of its other draws, such as those into a depth texture. */
static bool has_own_state(const xr_command *draw)
{
    const xrast_draw_role role = draw->view->render_pass->role;
    return role == XRAST_ROLE_OBJECT || role == XRAST_ROLE_REDRAW;
}

/* The groups come in the order of their first draws. */
static void put_passes(xr_json_writer *json, const xr_frame *frame)
{
    xr_task *task = json->task;
    XR_LIST(pass_group *) groups = {0};
    xr_map by_key = {0};
    for (size_t i = 0; i < frame->draws.count; i++) {
        const xr_command *draw = xr_frame_draw(frame, i + 1);
        if (!has_own_state(draw)) {
            continue;
        }
        const xr_shading *shading = draw->draw.shading;
        const void *const key[] = {shading->pass, shading->material, draw->view->render_pass};
        pass_group *group = xr_map_slot(task, &by_key, key, sizeof key, sizeof *group);
        if (group->count == 0) {
            XR_PUSH(task, groups, group);
        }
        XR_PUSH(task, *group, draw);
    }
    xr_json_begin_array(json, "passes");
    for (size_t i = 0; i < groups.count; i++) {
        put_pass(json, frame, groups.items[i]);
    }
    xr_json_end_array(json);
}

void xr_put_outline(xr_json_writer *json, const xr_frame *frame)
{
    const xrast_scene *scene = frame->scene;
    const xr_pose pose = xr_pose_nodes(json->task, scene, frame->time);
    xr_json_begin_object(json, NULL);
    xr_json_put_boolean(json, "isUrp", scene->pipeline == XR_PIPELINE_URP);
    xr_json_put_string(json, "description", scene->description);
    xr_json_begin_array(json, "cameras");
    for (size_t i = 0; i < scene->cameras.count; i++) {
        put_camera(json, &scene->cameras.items[i], &pose);
    }
    xr_json_end_array(json);
    xr_json_begin_array(json, "objects");
    for (size_t i = 0; i < scene->given->objects.count; i++) {
        put_object(json, &scene->objects.items[i], &pose);
    }
    xr_json_end_array(json);
    put_passes(json, frame);
    xr_json_end_object(json);
}
