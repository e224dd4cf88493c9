/* The files in ProjectSettings: colour space, quality level, render pipeline and the names of layers. A
 * package has none of them, and then the shaders choose the pipeline.
 *
 * Each is read in an attempt of its own, so one that is damaged or binary costs only its own settings. */
#include "base/file.h"
#include "unity/project/reader.h"

/* The fields of the file's one object, as far as the key if there is one. NULL if there is no such file. */
static const xr_yaml *read_file(xr_unity_reader *reader, xr_unity_project *project, const char *name,
                                const char *last_key)
{
    xr_task *task = &reader->scratch;
    const char *path = xr_path_join(task, project->root, xr_format(task, "ProjectSettings/%s.asset", name));
    if (!xr_file_exists(path)) {
        return NULL;
    }
    const xr_unity_file *file = xr_unity_open(reader, project, path, XR_NOWHERE);
    if (file->objects.count == 0) {
        return NULL;
    }
    const xr_yaml fields = xr_object_head(reader, file->objects.items, last_key);
    return xr_copy(task, &fields, sizeof fields);
}

static void read_color_space(xr_unity_reader *reader, void *data)
{
    static const char key[] = "m_ActiveColorSpace";
    xr_unity_project *project = data;
    project->settings->linear =
        xr_yaml_integer(&reader->task, read_file(reader, project, "ProjectSettings", key), key, 0) == 1;
}

static void read_graphics(xr_unity_reader *reader, void *data)
{
    xr_unity_project *project = data;
    const xr_yaml *fields = read_file(reader, project, "GraphicsSettings", NULL);
    project->settings->pipeline = fields ? XR_PIPELINE_CHOICE_BUILT_IN : XR_PIPELINE_CHOICE_BY_SHADERS;
    project->settings->linear_intensity =
        xr_yaml_flag(&reader->task, fields, "m_LightsUseLinearIntensity", false);
    project->settings->pipeline_asset = xr_yaml_get(fields, "m_CustomRenderPipeline");
}

/* A quality level's pipeline comes before the project's. */
static void read_quality(xr_unity_reader *reader, void *data)
{
    xr_unity_project *project = data;
    const xr_yaml *fields = read_file(reader, project, "QualitySettings", NULL);
    const xr_yaml_items levels = xr_yaml_list(fields, "m_QualitySettings");
    const uint64_t current = (uint64_t)xr_yaml_integer(&reader->task, fields, "m_CurrentQuality", 0);
    project->settings->quality =
        levels.count ? &levels.items[current < levels.count ? current : levels.count - 1] : NULL;
    if (xr_reference_at(reader, project->settings->quality, "customRenderPipeline").id) {
        project->settings->pipeline_asset = xr_yaml_get(project->settings->quality, "customRenderPipeline");
    }
}

/* The asset's script is in a package that may be absent, so URP's is told by a field that only it has. */
static void read_pipeline(xr_unity_reader *reader, void *data)
{
    xr_unity_project *project = data;
    const xr_file_reference reference = xr_reference_at(reader, project->settings->pipeline_asset, "");
    if (!reference.id) {
        return;
    }
    project->settings->pipeline = XR_PIPELINE_CHOICE_BY_SHADERS;
    const xr_yaml *fields = xr_referenced_fields(reader, reference, XR_CLASS_SCRIPT);
    if (!xr_yaml_get(fields, "m_MSAA")) {
        xr_fail(&reader->task, fields->place, "unsupported-pipeline",
                "this is not URP's asset; HDRP and custom pipelines are not supported");
    }
    project->settings->pipeline = XR_PIPELINE_CHOICE_URP;
    project->settings->urp = fields;
}

/* Of two layers with one name, the second counts as unnamed. */
static void read_layers(xr_unity_reader *reader, void *data)
{
    xr_unity_project *project = data;
    const xr_yaml_items names = xr_yaml_list(read_file(reader, project, "TagManager", "layers"), "layers");
    xr_map seen = {0};
    for (size_t i = 0; i < names.count && i < XR_UNITY_LAYERS; i++) {
        const char *name = i ? xr_yaml_text(&names.items[i], "", NULL) : XR_DEFAULT_LAYER;
        if (name && xr_map_add_name(&reader->scratch, &seen, name)) {
            project->settings->layers[i] = xr_string_copy(&reader->task, name);
        }
    }
}

const xr_unity_settings *xr_project_settings(xr_unity_reader *reader, xr_unity_project *project)
{
    static const struct {
        void (*read)(xr_unity_reader *reader, void *data);
        const char *what;
    } steps[] = {{read_color_space, "colour space"},
                 {read_graphics, "graphics settings"},
                 {read_quality, "quality settings"},
                 {read_pipeline, "render pipeline"},
                 {read_layers, "names of layers"}};
    if (project->settings) {
        return project->settings;
    }
    project->settings = XR_NEW(&reader->scratch, xr_unity_settings);
    *project->settings =
        (xr_unity_settings){.pipeline = XR_PIPELINE_CHOICE_BY_SHADERS, .layers = {XR_DEFAULT_LAYER}};
    xr_text lost = {0};
    const char *first_cause = NULL;
    for (size_t i = 0; i < XR_COUNT(steps); i++) {
        const char *cause = xr_unity_try(reader, steps[i].read, project);
        if (cause) {
            xr_text_format(&reader->scratch, &lost, "%s%s", first_cause ? ", " : "", steps[i].what);
            first_cause = first_cause ? first_cause : cause;
        }
    }
    if (first_cause) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING, reader->place, XR_MISSING_ASSET,
                  "the picture does without the project's %s: %s", lost.items, first_cause);
    }
    return project->settings;
}

/* Layers. */

const char *xr_layer_name(xr_unity_reader *reader, int64_t layer)
{
    const size_t index = layer >= 0 && layer < XR_UNITY_LAYERS ? (size_t)layer : 0;
    const char *name = reader->settings->layers[index];
    return name ? name : xr_format(&reader->task, "Layer %zu", index);
}

/* Unity numbers its 32 layers, and a description gives each name a bit as it first meets it, so a mask is
 * translated by name. It often has the bits of unnamed layers that no object is on. Those are not added. */
uint64_t xr_layer_mask(xr_unity_reader *reader, const xr_yaml *mask)
{
    const uint32_t bits = (uint32_t)xr_yaml_integer(&reader->task, mask, "m_Bits", UINT32_MAX);
    uint64_t layers = bits == UINT32_MAX ? XR_ALL_LAYERS : 0;
    for (int32_t i = 0; bits != UINT32_MAX && i < XR_UNITY_LAYERS; i++) {
        const char *name = bits >> i & 1 ? xr_layer_name(reader, i) : NULL;
        if (name && (reader->settings->layers[i] || xr_map_get_name(&reader->builder->layers.map, name))) {
            layers |= xr_describe_layer(reader->builder, name, mask->place);
        }
    }
    return layers;
}
