/* A renderer of URP: its layer masks, its stencil override, and its Render Objects features as redraws. */
#include <string.h>

#include "base/text.h"
#include "unity/project/reader.h"

#define RENDER_OBJECTS_SCRIPT "6b3d386ba5cd94485973aee1479b272e"

/* Unity's RenderPassEvent. */
enum { AFTER_OPAQUES = 300, AFTER_SKYBOX = 400, AFTER_TRANSPARENTS = 500 };

enum { MAX_FEATURES = 256, OVERRIDES_MATERIAL = 1, OVERRIDES_SHADER = 2, PRIMING_FORCED = 2 };

typedef struct reading {
    const xr_unity_settings *settings;
    xr_file_reference renderer;
    xr_camera_desc *camera;
} reading;

/* Render state, as ShaderLab commands. */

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

/* Features. */

static int64_t event_of(xr_task *task, const xr_yaml *feature)
{
    return xr_yaml_integer(task, feature, "settings.Event", AFTER_OPAQUES);
}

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

static xr_redraw_desc read_redraw(xr_unity_reader *reader, const reading *job, const xr_yaml *feature)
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
                             .layers = xr_layer_mask(reader, job->settings, xr_yaml_get(filter, "LayerMask")),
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
static void read_features(xr_unity_reader *reader, const reading *job, const xr_yaml *renderer)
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
            reference.id ? xr_object_fields(reader, xr_referenced_object(reader, reference, XR_CLASS_SCRIPT))
                         : NULL;
        if (!feature || !xr_yaml_flag(task, feature, "m_Active", true)) {
            continue;
        }
        if (strcmp(xr_yaml_text(feature, "m_Script.guid", ""), RENDER_OBJECTS_SCRIPT) != 0) {
            xr_omit(reader, XR_OMIT_FEATURES, xr_yaml_text(feature, "m_Name", NULL));
            continue;
        }
        size_t at = count++;
        for (; at > 0 && event_of(task, ordered[at - 1]) > event_of(task, feature); at--) {
            ordered[at] = ordered[at - 1];
        }
        ordered[at] = feature;
    }
    for (size_t i = 0; i < count; i++) {
        const xr_redraw_desc redraw = read_redraw(reader, job, ordered[i]);
        XR_PUSH(task, job->camera->redraws, redraw);
    }
}

/* Renderers. */

static void read_renderer(xr_unity_reader *reader, void *data)
{
    const reading *job = data;
    xr_task *task = &reader->task;
    xr_camera_desc *camera = job->camera;
    const xr_yaml *renderer =
        xr_object_fields(reader, xr_referenced_object(reader, job->renderer, XR_CLASS_SCRIPT));
    xr_text commands = {0};
    add_stencil(task, &commands, xr_yaml_get(renderer, "m_DefaultStencilState"));
    camera->state = (xr_placed_text){commands.items, xr_yaml_place(renderer, "m_DefaultStencilState")};
    camera->opaque_layers = xr_layer_mask(reader, job->settings, xr_yaml_get(renderer, "m_OpaqueLayerMask"));
    camera->transparent_layers =
        xr_layer_mask(reader, job->settings, xr_yaml_get(renderer, "m_TransparentLayerMask"));
    if (xr_yaml_integer(task, renderer, "m_DepthPrimingMode", 0) == PRIMING_FORCED) {
        camera->depth_priming = true;
        camera->places.depth_priming = xr_yaml_place(renderer, "m_DepthPrimingMode");
    }
    if (xr_yaml_integer(task, renderer, "m_RenderingMode", 0) == 1) {
        xr_omit(reader, XR_OMIT_DEFERRED, NULL);
    }
    read_features(reader, job, renderer);
}

void xr_use_urp_renderer(xr_unity_reader *reader, const xr_unity_settings *settings, int64_t index,
                         xr_camera_desc *camera)
{
    const xr_yaml_items renderers = xr_yaml_list(settings->urp, "m_RendererDataList");
    uint64_t chosen = (uint64_t)index;
    if (chosen >= renderers.count || !xr_reference_at(reader, &renderers.items[chosen], "").id) {
        chosen = (uint64_t)xr_yaml_integer(&reader->task, settings->urp, "m_DefaultRendererIndex", 0);
    }
    reading job = {settings,
                   xr_reference_at(reader,
                                   chosen < renderers.count ? &renderers.items[chosen]
                                                            : xr_yaml_get(settings->urp, "m_RendererData"),
                                   ""),
                   camera};
    const char *cause = job.renderer.id ? xr_unity_try(reader, read_renderer, &job) : NULL;
    if (cause) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING, job.renderer.place, XR_MISSING_ASSET,
                  "the picture does without the features of this renderer: %s", cause);
    }
}
