/* Cameras, in the order that Unity draws them, and the format of the picture. */
#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "unity/project/reader.h"

enum { CLEAR_SKY = 1, CLEAR_DEPTH = 3, CLEAR_NOTHING = 4, PATH_LEGACY_DEFERRED = 2, PATH_DEFERRED = 3 };

typedef struct ranked {
    const xr_game_object *object;
    double depth;
    bool is_offscreen;
    size_t index;
} ranked;

static const xr_yaml *urp_data(const xr_hierarchy *hierarchy, const xr_game_object *object)
{
    return hierarchy->settings->urp && object->camera_data ? &object->camera_data->fields : NULL;
}

/* One camera. */

static void read_lens(xr_task *task, const xr_yaml *fields, xr_camera_desc *camera)
{
    camera->orthographic = xr_yaml_flag(task, fields, "orthographic", false);
    camera->orthographic_size = xr_yaml_number(task, fields, "orthographic size", camera->orthographic_size);
    camera->fov = fmin(fmax(xr_yaml_number(task, fields, "field of view", camera->fov), 1e-5), 179);
    camera->near_plane = xr_yaml_number(task, fields, "near clip plane", camera->near_plane);
    camera->far_plane = xr_yaml_number(task, fields, "far clip plane", camera->far_plane);
    camera->places.fov = xr_yaml_place(fields, "field of view");
    camera->places.near_plane = xr_yaml_place(fields, "near clip plane");
    camera->places.far_plane = xr_yaml_place(fields, "far clip plane");
}

/* Unity cuts it to the screen. False if nothing is left. */
static bool read_viewport(xr_task *task, const xr_yaml *fields, double viewport[4])
{
    static const char *const keys[][2] = {{"x", "width"}, {"y", "height"}};
    const xr_yaml *rect = xr_yaml_get(fields, "m_NormalizedViewPortRect");
    for (size_t axis = 0; axis < 2; axis++) {
        const double start = xr_yaml_number(task, rect, keys[axis][0], 0);
        viewport[axis] = fmax(start, 0);
        viewport[axis + 2] = fmin(start + xr_yaml_number(task, rect, keys[axis][1], 1), 1) - viewport[axis];
    }
    return viewport[2] > 0 && viewport[3] > 0;
}

static void read_clear(xr_unity_reader *reader, const xr_hierarchy *hierarchy, const xr_yaml *fields,
                       xr_camera_desc *camera)
{
    const int64_t flags = xr_yaml_integer(&reader->task, fields, "m_ClearFlags", CLEAR_SKY);
    const bool has_sky = reader->builder->description->sky_material != NULL;
    /* A base camera of URP always clears depth. */
    camera->clear = flags == CLEAR_SKY && has_sky                         ? XR_CLEAR_SKY
                    : flags == CLEAR_NOTHING && !hierarchy->settings->urp ? XR_CLEAR_NONE
                    : flags == CLEAR_DEPTH || flags == CLEAR_NOTHING      ? XR_CLEAR_DEPTH
                                                                          : XR_CLEAR_COLOR;
    camera->places.clear = xr_yaml_place(fields, "m_ClearFlags");
    camera->background.place = xr_yaml_place(fields, "m_BackGroundColor");
    xr_yaml_numbers(&reader->task, fields, "m_BackGroundColor", "rgba", camera->background.rgba);
}

static xr_camera_desc *add_camera(xr_unity_reader *reader, const xr_hierarchy *hierarchy,
                                  const xr_game_object *object)
{
    xr_task *task = &reader->task;
    const xr_yaml *fields = &object->camera->fields;
    xr_camera_desc *camera =
        xr_describe_camera(reader->builder, xr_string_copy(task, object->name), fields->place);
    camera->node.rest = xr_world_pose(object);
    camera->layers = xr_layer_mask(reader, hierarchy->settings, xr_yaml_get(fields, "m_CullingMask"));
    read_lens(task, fields, camera);
    read_clear(reader, hierarchy, fields, camera);
    if (hierarchy->settings->urp) {
        xr_use_urp_renderer(reader, hierarchy->settings,
                            xr_yaml_integer(task, urp_data(hierarchy, object), "m_RendererIndex", -1),
                            camera);
    }
    return camera;
}

/* URP draws an overlay camera only as part of a base camera's stack, into what that one draws. */
static void add_stack(xr_unity_reader *reader, const xr_hierarchy *hierarchy, const xr_game_object *object,
                      const xr_camera_desc *base)
{
    const xr_yaml_items stack = xr_yaml_list(urp_data(hierarchy, object), "m_Cameras");
    xr_unity_spend(reader, XR_SPEND_VALUES, stack.count, base->place);
    for (size_t i = 0; i < stack.count; i++) {
        const xr_game_object *overlay = xr_hierarchy_find(hierarchy, object->camera_data, &stack.items[i]);
        if (overlay && overlay->is_active && overlay->camera) {
            xr_camera_desc *camera = add_camera(reader, hierarchy, overlay);
            const bool clears =
                xr_yaml_flag(&reader->task, urp_data(hierarchy, overlay), "m_ClearDepth", true);
            camera->clear = clears ? XR_CLEAR_DEPTH : XR_CLEAR_NONE;
            camera->target = base->target;
            camera->depth_priming = false;
            for (size_t each = 0; each < XR_COUNT(camera->viewport); each++) {
                camera->viewport[each] = base->viewport[each];
            }
        }
    }
}

/* The picture's format. */

static void read_format(xr_unity_reader *reader, const xr_unity_settings *settings, const xr_yaml *camera)
{
    xr_task *task = &reader->task;
    xr_buffers_desc *picture = &reader->builder->description->picture;
    const int64_t path = settings->urp ? 0 : xr_yaml_integer(task, camera, "m_RenderingPath", 0);
    const bool is_deferred = path == PATH_LEGACY_DEFERRED || path == PATH_DEFERRED;
    const xr_yaml *samples =
        settings->urp ? xr_yaml_get(settings->urp, "m_MSAA") : xr_yaml_get(settings->quality, "antiAliasing");
    const int64_t count = xr_yaml_integer(task, samples, "", 1);
    if (is_deferred) {
        xr_omit(reader, XR_OMIT_DEFERRED, NULL);
    } else if (count > 1 && xr_yaml_flag(task, camera, "m_AllowMSAA", true)) {
        picture->samples = count >= 8 ? 8 : count >= 4 ? 4 : 2;
        picture->samples_place = samples->place;
    }
    picture->hdr = xr_yaml_flag(task, camera, "m_HDR", false) &&
                   xr_yaml_flag(task, settings->urp, "m_SupportsHDR", true);
}

/* All of them. */

typedef struct target_reading {
    xr_file_reference reference;
    const xr_render_texture_desc *texture;
} target_reading;

static void find_target(xr_unity_reader *reader, void *data)
{
    target_reading *job = data;
    job->texture = xr_unity_render_texture(reader, job->reference);
}

/* NULL if it draws nothing. */
static const xr_camera_desc *add_base_camera(xr_unity_reader *reader, const xr_hierarchy *hierarchy,
                                             const xr_game_object *object)
{
    const xr_yaml *fields = &object->camera->fields;
    target_reading target = {xr_reference_at(reader, fields, "m_TargetTexture"), NULL};
    const char *cause = target.reference.id ? xr_unity_try(reader, find_target, &target) : NULL;
    if (cause) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING, target.reference.place, XR_MISSING_ASSET,
                  "the camera \"%s\" is left out, for want of its render texture: %s", object->name, cause);
    }
    if (cause || !read_viewport(&reader->task, fields, (double[4]){0})) {
        return NULL;
    }
    xr_camera_desc *camera = add_camera(reader, hierarchy, object);
    read_viewport(&reader->task, fields, camera->viewport);
    camera->target = target.texture;
    camera->places.target = target.texture ? target.reference.place : XR_NOWHERE;
    camera->places.viewport = xr_yaml_place(fields, "m_NormalizedViewPortRect");
    add_stack(reader, hierarchy, object, camera);
    return camera;
}

/* Those with a render texture come before those on the screen. */
static int by_depth(const void *left, const void *right)
{
    const ranked *a = left;
    const ranked *b = right;
    return a->is_offscreen != b->is_offscreen ? (a->is_offscreen ? -1 : 1)
           : a->depth != b->depth             ? (a->depth < b->depth ? -1 : 1)
                                              : (a->index > b->index) - (a->index < b->index);
}

void xr_add_unity_cameras(xr_unity_reader *reader, const xr_hierarchy *hierarchy)
{
    xr_task *task = &reader->scratch;
    XR_LIST(ranked) all = {0};
    for (size_t i = 0; i < hierarchy->order.count; i++) {
        const xr_game_object *object = hierarchy->order.items[i];
        const xr_yaml *fields = object->camera ? &object->camera->fields : NULL;
        const bool is_offscreen = xr_reference_at(reader, fields, "m_TargetTexture").id != 0;
        if (fields && !xr_yaml_flag(task, urp_data(hierarchy, object), "m_CameraType", false) &&
            (is_offscreen || !xr_yaml_flag(task, fields, "m_TargetDisplay", false))) {
            XR_PUSH(task, all, (ranked){object, xr_yaml_number(task, fields, "m_Depth", 0), is_offscreen, i});
        }
    }
    if (all.count > 1) {
        qsort(all.items, all.count, sizeof *all.items, by_depth);
    }
    const xr_yaml *first_on_screen = NULL;
    for (size_t i = 0; i < all.count; i++) {
        const xr_camera_desc *camera = add_base_camera(reader, hierarchy, all.items[i].object);
        if (camera && !camera->target && !first_on_screen) {
            first_on_screen = &all.items[i].object->camera->fields;
        }
    }
    read_format(reader, hierarchy->settings, first_on_screen);
}
