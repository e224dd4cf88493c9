/* A glTF document as a whole: its version and extensions, then its scene and clips. */
#include <string.h>

#include "assets/model/gltf/gltf.h"
#include "base/text.h"

static void check_version(const xr_gltf *gltf)
{
    const xr_json *asset = xr_json_get(gltf->root, "asset");
    if (!asset) {
        XR_GLTF_FAIL(gltf, gltf->root, "this JSON is not glTF: it has no \"asset\"");
    }
    const xr_json *least = xr_json_get(asset, "minVersion");
    const xr_json *version = least ? least : xr_json_require(gltf->task, asset, "version");
    const char *text = xr_json_string(gltf->task, version, "version");
    if (least ? strcmp(text, "2.0") != 0 : strncmp(text, "2.", 2) != 0) {
        xr_fail(gltf->task, xr_json_place(version), "unsupported-format",
                "glTF %s is not supported; export the model as glTF 2.0", text);
    }
}

static bool is_supported(const char *extension)
{
    /* A model's lights are never used, and its materials' variants never chosen. */
    static const char *const SUPPORTED[] = {"EXT_mesh_gpu_instancing",
                                            "KHR_lights_punctual",
                                            "KHR_materials_emissive_strength",
                                            "KHR_materials_pbrSpecularGlossiness",
                                            "KHR_materials_unlit",
                                            "KHR_materials_variants",
                                            "KHR_mesh_quantization",
                                            "KHR_node_visibility",
                                            "KHR_texture_transform"};
    for (size_t i = 0; i < XR_COUNT(SUPPORTED); i++) {
        if (strcmp(extension, SUPPORTED[i]) == 0) {
            return true;
        }
    }
    return false;
}

static void check_extensions(const xr_gltf *gltf)
{
    const xr_json *required = xr_gltf_list(gltf, gltf->root, "extensionsRequired");
    xr_text lacking = {0};
    for (size_t i = 0; i < required->count; i++) {
        const char *name = xr_json_string(gltf->task, &required->items[i], "extensionsRequired");
        if (!is_supported(name)) {
            xr_text_format(gltf->task, &lacking, "%s%s", lacking.items ? ", " : "", name);
        }
    }
    if (lacking.items) {
        xr_fail(gltf->task, xr_json_place(required), "unsupported-extension",
                "the model requires %s, which xrast lacks; export it again with no compression or "
                "extensions, and with PNG or JPEG textures",
                lacking.items);
    }
}

xr_model xr_gltf_read(xr_task *task, const xr_source *source, xr_model_files *files)
{
    xr_gltf gltf = {.task = task,
                    .files = files,
                    .builder = {.task = task, .bytes_read = source->size, .rig.v_runs_down = true}};
    xr_gltf_open(&gltf, source);
    check_version(&gltf);
    check_extensions(&gltf);
    xr_gltf_read_scene(&gltf);
    const xr_clip *clips = xr_gltf_read_clips(&gltf);
    /* glTF multiplies a material's colour by that of any vertices that have one. */
    for (size_t i = 0; i < gltf.builder.rig.submeshes.count; i++) {
        const xr_rig_submesh *submesh = &gltf.builder.rig.submeshes.items[i];
        submesh->material->vertex_colors =
            submesh->has_attribute[XRAST_ATTRIBUTE_COLOR] ? XR_COLORS_LINEAR : XR_COLORS_UNUSED;
    }
    return xr_rig_finish(&gltf.builder, clips, xr_gltf_count(&gltf, "animations"));
}
