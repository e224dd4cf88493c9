/* Cameras, in the order that Unity draws them, with what URP's renderers add; and the picture's format.
 *
 * Under URP, the pipeline's asset lists renderers, and each camera uses one of them. A renderer has layer
 * masks, may override the stencil state, and lists features. A Render Objects feature draws some layers again
 * with another material or state, which is what a description calls a redraw. */
#include <math.h>
#include <string.h>

#include "unity/project/reader.h"

/* A feature is told by the guid of its script, so URP's package need not be there. */
#define RENDER_OBJECTS_SCRIPT "6b3d386ba5cd94485973aee1479b272e"

/* Unity's RenderPassEvent. */
enum { AFTER_OPAQUES = 300, AFTER_SKYBOX = 400, AFTER_TRANSPARENTS = 500 };

enum { MAX_FEATURES = 256, OVERRIDES_MATERIAL = 1, OVERRIDES_SHADER = 2, PRIMING_FORCED = 2 };

typedef struct reading {
    xr_file_reference renderer;
    xr_camera_desc *camera;
} reading;

/* URP's render state, as ShaderLab commands. The words are in the order of Unity's enums. */

/* CompareFunction has Disabled at 0 and Always at 8. Both pass everything, and the mask makes them one. */
static const char *comparison(xr_task *task, const xr_yaml *fields, const char *key)
{
    static const char *const words[] = {"Always", "Never",   "Less",     "Equal",
                                        "LEqual", "Greater", "NotEqual", "GEqual"};
    return words[xr_yaml_integer(task, fields, key, 0) & 7];
}

static const char *operation(xr_task *task, const xr_yaml *fields, const char *key)
{
    static const char *const words[] = {"Keep",    "Zero",   "Replace",  "IncrSat",
                                        "DecrSat", "Invert", "IncrWrap", "DecrWrap"};
    return words[xr_yaml_integer(task, fields, key, 0) & 7];
}

static void add_stencil(xr_task *task, xr_text *commands, const xr_yaml *stencil)
{
    if (xr_yaml_flag(task, stencil, "overrideStencilState", false)) {
        xr_text_format(
            task, commands, "Stencil { Ref %d ReadMask 255 WriteMask 255 Comp %s Pass %s Fail %s ZFail %s }",
            (int)(xr_yaml_integer(task, stencil, "stencilReference", 0) & UINT8_MAX),
            comparison(task, stencil, "stencilCompareFunction"), operation(task, stencil, "passOperation"),
            operation(task, stencil, "failOperation"), operation(task, stencil, "zFailOperation"));
    }
}

static xr_placed_text read_state(xr_task *task, const xr_yaml *options)
{
    xr_text commands = {0};
    const bool overrides_depth = xr_yaml_flag(task, options, "overrideDepthState", false);
    if (overrides_depth) {
        xr_text_format(task, &commands, "ZTest %s ZWrite %s ",
                       comparison(task, options, "depthCompareFunction"),
                       xr_yaml_flag(task, options, "enableWrite", true) ? "On" : "Off");
    }
    add_stencil(task, &commands, xr_yaml_get(options, "stencilSettings"));
    return (xr_placed_text){
        commands.items, xr_yaml_place(options, overrides_depth ? "depthCompareFunction" : "stencilSettings")};
}

/* URP's Render Objects features, as redraws. */

static int64_t event_of(xr_task *task, const xr_yaml *feature)
{
    return xr_yaml_integer(task, feature, "settings.Event", AFTER_OPAQUES);
}

/* The material that the feature draws with in place of the objects' own. A stand-in lacks the passes of the
 * material that it replaces, so it draws its first. An index of -1 asks for all the passes. */
static void read_override(xr_unity_reader *reader, const xr_yaml *options, const char *name,
                          xr_redraw_desc *redraw)
{
    xr_task *task = &reader->task;
    const int64_t mode = xr_yaml_integer(task, options, "overrideMode", OVERRIDES_MATERIAL);
    const xr_file_reference material = xr_reference_at(reader, options, "overrideMaterial");
    const int64_t pass = xr_yaml_integer(task, options, "overrideMaterialPassIndex", 0);
    if (mode == OVERRIDES_MATERIAL && material.id) {
        redraw->material = xr_unity_material(reader, material, name);
        if (pass > 0 && !redraw->material->is_stand_in) {
            redraw->pass = xr_keep_text(reader, options, "overrideMaterialPassIndex", "0");
        }
    }
    if (redraw->material && pass < 0) {
        xr_omit(reader, XR_OMIT_FEATURES, xr_format(&reader->scratch, "all but the first pass of %s", name));
    }
    if ((mode == OVERRIDES_SHADER && xr_reference_at(reader, options, "overrideShader").id) ||
        xr_yaml_flag(task, options, "cameraSettings.overrideCamera", false)) {
        xr_omit(reader, XR_OMIT_FEATURES,
                xr_format(&reader->scratch, "the shader or camera override of %s", name));
    }
}

static xr_redraw_desc read_redraw(xr_unity_reader *reader, const xr_yaml *feature)
{
    xr_task *task = &reader->task;
    const xr_yaml *options = xr_yaml_get(feature, "settings");
    const xr_yaml *filter = xr_yaml_get(options, "filterSettings");
    const int64_t event = event_of(task, feature);
    xr_redraw_desc redraw = {.place = xr_yaml_place(feature, "m_Name"),
                             .event = event < AFTER_OPAQUES        ? XR_REDRAW_AFTER_CLEAR
                                      : event < AFTER_SKYBOX       ? XR_REDRAW_AFTER_OPAQUE
                                      : event < AFTER_TRANSPARENTS ? XR_REDRAW_AFTER_SKY
                                                                   : XR_REDRAW_AFTER_TRANSPARENT,
                             .queues = xr_yaml_flag(task, filter, "RenderQueueType", false)
                                           ? XR_QUEUES_TRANSPARENT
                                           : XR_QUEUES_OPAQUE,
                             .layers = xr_layer_mask(reader, xr_yaml_get(filter, "LayerMask")),
                             .within_camera_layers = true,
                             .state = read_state(task, options)};
    const xr_yaml_items modes = xr_yaml_list(filter, "PassNames");
    xr_unity_spend(reader, XR_SPEND_VALUES, modes.count, redraw.place);
    for (size_t i = 0; i < modes.count; i++) {
        XR_PUSH(task, redraw.light_modes, xr_keep_text(reader, &modes.items[i], "", ""));
    }
    read_override(reader, options, xr_yaml_text(feature, "m_Name", "Render Objects"), &redraw);
    return redraw;
}

/* URP runs them in order of their events, and otherwise as they are listed. */
static void read_features(xr_unity_reader *reader, const xr_yaml *renderer, xr_camera_desc *camera)
{
    xr_task *task = &reader->task;
    const xr_yaml_items listed = xr_yaml_list(renderer, "m_RendererFeatures");
    if (listed.count > MAX_FEATURES) {
        xr_fail(task, listed.items->place, "limit-exceeded", "a renderer has more than %d features",
                MAX_FEATURES);
    }
    const xr_yaml *ordered[MAX_FEATURES];
    size_t count = 0;
    for (size_t i = 0; i < listed.count; i++) {
        const xr_file_reference reference = xr_reference_at(reader, &listed.items[i], "");
        const xr_yaml *feature =
            reference.id ? xr_referenced_fields(reader, reference, XR_CLASS_SCRIPT) : NULL;
        if (!feature || !xr_yaml_flag(task, feature, "m_Active", true)) {
            continue;
        }
        if (!xr_is_script(feature, RENDER_OBJECTS_SCRIPT)) {
            xr_omit(reader, XR_OMIT_FEATURES, xr_yaml_text(feature, "m_Name", NULL));
            continue;
        }
        /* An insertion sort, which keeps the order of equal events. */
        size_t at = count++;
        for (; at > 0 && event_of(task, ordered[at - 1]) > event_of(task, feature); at--) {
            ordered[at] = ordered[at - 1];
        }
        ordered[at] = feature;
    }
    for (size_t i = 0; i < count; i++) {
        XR_PUSH(task, camera->redraws, read_redraw(reader, ordered[i]));
    }
}

/* URP's renderers. */

static void read_renderer(xr_unity_reader *reader, void *data)
{
    const reading *job = data;
    xr_task *task = &reader->task;
    xr_camera_desc *camera = job->camera;
    const xr_yaml *renderer = xr_referenced_fields(reader, job->renderer, XR_CLASS_SCRIPT);
    xr_text commands = {0};
    add_stencil(task, &commands, xr_yaml_get(renderer, "m_DefaultStencilState"));
    camera->state = (xr_placed_text){commands.items, xr_yaml_place(renderer, "m_DefaultStencilState")};
    camera->opaque_layers = xr_layer_mask(reader, xr_yaml_get(renderer, "m_OpaqueLayerMask"));
    camera->transparent_layers = xr_layer_mask(reader, xr_yaml_get(renderer, "m_TransparentLayerMask"));
    if (xr_yaml_integer(task, renderer, "m_DepthPrimingMode", 0) == PRIMING_FORCED) {
        camera->depth_priming = true;
        camera->places.depth_priming = xr_yaml_place(renderer, "m_DepthPrimingMode");
    }
    if (xr_yaml_integer(task, renderer, "m_RenderingMode", 0) == 1) {
        xr_omit(reader, XR_OMIT_DEFERRED, NULL);
    }
    read_features(reader, renderer, camera);
}

/* Gives the camera the features of a renderer of the pipeline; -1 is the default one. Early URP has just one,
 * in "m_RendererData". */
static void use_renderer(xr_unity_reader *reader, int64_t index, xr_camera_desc *camera)
{
    const xr_yaml_items renderers = xr_yaml_list(reader->settings->urp, "m_RendererDataList");
    uint64_t chosen = (uint64_t)index;
    if (chosen >= renderers.count || !xr_reference_at(reader, &renderers.items[chosen], "").id) {
        chosen = (uint64_t)xr_yaml_integer(&reader->task, reader->settings->urp, "m_DefaultRendererIndex", 0);
    }
    const xr_yaml *renderer = chosen < renderers.count ? &renderers.items[chosen]
                                                       : xr_yaml_get(reader->settings->urp, "m_RendererData");
    reading job = {xr_reference_at(reader, renderer, ""), camera};
    const char *cause = job.renderer.id ? xr_unity_try(reader, read_renderer, &job) : NULL;
    if (cause) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING, job.renderer.place, XR_MISSING_ASSET,
                  "the picture does without the features of this renderer: %s", cause);
    }
}

/* One camera. */

/* Unity's RenderingPath. */
enum { PATH_LEGACY_DEFERRED = 2, PATH_DEFERRED = 3 };

static const xr_yaml *urp_data(const xr_unity_reader *reader, const xr_game_object *object)
{
    return reader->settings->urp && object->camera_data ? &object->camera_data->fields : NULL;
}

static void read_lens(xr_task *task, const xr_yaml *fields, xr_camera_desc *camera)
{
    camera->orthographic = xr_yaml_flag(task, fields, "orthographic", false);
    camera->orthographic_size = xr_yaml_number(task, fields, "orthographic size", camera->orthographic_size);
    camera->fov = xr_yaml_clamped(task, fields, "field of view", 1e-5, 179, camera->fov);
    camera->near_plane = xr_yaml_number(task, fields, "near clip plane", camera->near_plane);
    camera->far_plane = xr_yaml_number(task, fields, "far clip plane", camera->far_plane);
    camera->places.fov = xr_yaml_place(fields, "field of view");
    camera->places.near_plane = xr_yaml_place(fields, "near clip plane");
    camera->places.far_plane = xr_yaml_place(fields, "far clip plane");
}

/* Unity clips it to the screen. False if nothing is left. */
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

static void read_clear(xr_unity_reader *reader, const xr_yaml *fields, xr_camera_desc *camera)
{
    const int64_t flags = xr_yaml_integer(&reader->task, fields, "m_ClearFlags", XR_UNITY_CLEAR_SKY);
    const bool has_sky = reader->builder->description->sky_material != NULL;
    /* A base camera of URP always clears depth. */
    camera->clear = flags == XR_UNITY_CLEAR_SKY && has_sky                             ? XR_CLEAR_SKY
                    : flags == XR_UNITY_CLEAR_NOTHING && !reader->settings->urp        ? XR_CLEAR_NONE
                    : flags == XR_UNITY_CLEAR_DEPTH || flags == XR_UNITY_CLEAR_NOTHING ? XR_CLEAR_DEPTH
                                                                                       : XR_CLEAR_COLOR;
    camera->places.clear = xr_yaml_place(fields, "m_ClearFlags");
    camera->background.place = xr_yaml_place(fields, "m_BackGroundColor");
    xr_yaml_numbers(&reader->task, fields, "m_BackGroundColor", "rgba", camera->background.rgba);
}

static xr_camera_desc *add_camera(xr_unity_reader *reader, const xr_game_object *object)
{
    xr_task *task = &reader->task;
    const xr_yaml *fields = &object->camera->fields;
    xr_camera_desc *camera =
        xr_describe_camera(reader->builder, xr_string_copy(task, object->name), fields->place);
    camera->node.rest = xr_world_pose(object);
    camera->layers = xr_layer_mask(reader, xr_yaml_get(fields, "m_CullingMask"));
    read_lens(task, fields, camera);
    read_clear(reader, fields, camera);
    if (reader->settings->urp) {
        use_renderer(reader, xr_yaml_integer(task, urp_data(reader, object), "m_RendererIndex", -1), camera);
    }
    return camera;
}

/* URP draws an overlay camera only as part of a base camera's stack, into what that one draws. */
static void add_stack(xr_unity_reader *reader, const xr_game_object *object, const xr_camera_desc *base)
{
    const xr_yaml_items stack = xr_yaml_list(urp_data(reader, object), "m_Cameras");
    xr_unity_spend(reader, XR_SPEND_VALUES, stack.count, base->place);
    for (size_t i = 0; i < stack.count; i++) {
        const xr_game_object *overlay = xr_linked_game_object(reader, object->camera_data, &stack.items[i]);
        if (overlay && overlay->is_active && overlay->camera) {
            xr_camera_desc *camera = add_camera(reader, overlay);
            const bool clears = xr_yaml_flag(&reader->task, urp_data(reader, overlay), "m_ClearDepth", true);
            camera->clear = clears ? XR_CLEAR_DEPTH : XR_CLEAR_NONE;
            camera->target = base->target;
            camera->depth_priming = false;
            memcpy(camera->viewport, base->viewport, sizeof camera->viewport);
        }
    }
}

/* The first camera on the screen decides it, within what the project allows. Deferred shading has no MSAA. */
static void read_format(xr_unity_reader *reader, const xr_yaml *camera)
{
    xr_task *task = &reader->task;
    xr_buffers_desc *picture = &reader->builder->description->picture;
    const int64_t path = reader->settings->urp ? 0 : xr_yaml_integer(task, camera, "m_RenderingPath", 0);
    const bool is_deferred = path == PATH_LEGACY_DEFERRED || path == PATH_DEFERRED;
    const xr_yaml *samples = reader->settings->urp ? xr_yaml_get(reader->settings->urp, "m_MSAA")
                                                   : xr_yaml_get(reader->settings->quality, "antiAliasing");
    const int64_t count = xr_yaml_integer(task, samples, "", 1);
    if (is_deferred) {
        xr_omit(reader, XR_OMIT_DEFERRED, NULL);
    } else if (count > 1 && xr_yaml_flag(task, camera, "m_AllowMSAA", true)) {
        picture->samples = count >= 8 ? 8 : count >= 4 ? 4 : 2;
        picture->samples_place = samples->place;
    }
    picture->hdr = xr_yaml_flag(task, camera, "m_HDR", false) &&
                   xr_yaml_flag(task, reader->settings->urp, "m_SupportsHDR", true);
}

/* NULL if it draws nothing. */
static const xr_camera_desc *add_base_camera(xr_unity_reader *reader, const xr_game_object *object)
{
    const xr_yaml *fields = &object->camera->fields;
    const xr_file_reference reference = xr_reference_at(reader, fields, "m_TargetTexture");
    const xr_loaded target = xr_load_once(reader, "target", reference, xr_load_unity_render_texture);
    if (target.cause) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING, reference.place, XR_MISSING_ASSET,
                  "the camera \"%s\" is left out, for want of its render texture: %s", object->name,
                  target.cause);
    }
    double viewport[4];
    if (target.cause || !read_viewport(&reader->task, fields, viewport)) {
        return NULL;
    }
    xr_camera_desc *camera = add_camera(reader, object);
    memcpy(camera->viewport, viewport, sizeof viewport);
    camera->target = target.asset;
    camera->places.target = target.asset ? reference.place : XR_NOWHERE;
    camera->places.viewport = xr_yaml_place(fields, "m_NormalizedViewPortRect");
    add_stack(reader, object, camera);
    return camera;
}

typedef struct ranked {
    const xr_game_object *object;
    double depth;
    bool is_offscreen;
    size_t index;
} ranked;

/* Those with a render texture come before those on the screen. Then a lower Camera.depth comes first, and the
 * order of the hierarchy settles a tie. */
static int by_depth(const void *left, const void *right)
{
    const ranked *a = left;
    const ranked *b = right;
    const int order = a->is_offscreen != b->is_offscreen ? XR_ORDER(b->is_offscreen, a->is_offscreen)
                                                         : XR_ORDER(a->depth, b->depth);
    return order ? order : XR_ORDER(a->index, b->index);
}

void xr_add_unity_cameras(xr_unity_reader *reader)
{
    xr_task *task = &reader->scratch;
    XR_LIST(ranked) all = {0};
    for (size_t i = 0; i < reader->active.count; i++) {
        const xr_game_object *object = reader->active.items[i];
        const xr_yaml *fields = object->camera ? &object->camera->fields : NULL;
        const bool is_offscreen = xr_reference_at(reader, fields, "m_TargetTexture").id != 0;
        /* An overlay camera is drawn by its base camera, and one for another display not at all. */
        if (fields && !xr_yaml_flag(task, urp_data(reader, object), "m_CameraType", false) &&
            (is_offscreen || !xr_yaml_flag(task, fields, "m_TargetDisplay", false))) {
            XR_PUSH(task, all, (ranked){object, xr_yaml_number(task, fields, "m_Depth", 0), is_offscreen, i});
        }
    }
    XR_SORT(all, by_depth);
    const xr_yaml *first_on_screen = NULL;
    for (size_t i = 0; i < all.count; i++) {
        const xr_camera_desc *camera = add_base_camera(reader, all.items[i].object);
        if (camera && !camera->target && !first_on_screen) {
            first_on_screen = &all.items[i].object->camera->fields;
        }
    }
    read_format(reader, first_on_screen);
    if (reader->settings->urp) {
        /* A camera that is added later gets the default renderer, as one made by a script would. */
        use_renderer(reader, -1, &reader->builder->default_camera);
        reader->builder->default_camera.places.depth_priming = XR_NOWHERE;
    }
}
