/* A glTF document as a whole: its version, extensions, references and allowance. */
#include "assets/model/gltf/gltf.h"

#include <string.h>

#include "base/text.h"

enum { FREE_BYTES = 64 << 20, BYTES_PER_BYTE_READ = 200, MAX_BYTES_SPENT = 512 << 20 };

const xr_json *xr_gltf_list(const xr_gltf *gltf, const xr_json *object, const char *key)
{
    static const xr_json EMPTY = {.type = XR_JSON_ARRAY};
    const xr_json *list = xr_json_get_typed(gltf->task, object, key, XR_JSON_ARRAY);
    return list ? list : &EMPTY;
}

size_t xr_gltf_count(const xr_gltf *gltf, const char *list)
{
    return xr_gltf_list(gltf, gltf->root, list)->count;
}

const xr_json *xr_gltf_at(const xr_gltf *gltf, const char *list, size_t index)
{
    const xr_json *item = &xr_json_get(gltf->root, list)->items[index];
    if (item->type != XR_JSON_OBJECT) {
        XR_GLTF_FAIL(gltf, item, "\"%s\" must hold objects, but this is %s", list,
                     xr_json_type_name(item->type));
    }
    return item;
}

size_t xr_gltf_index(const xr_gltf *gltf, const char *list, const xr_json *reference)
{
    const size_t count = xr_gltf_count(gltf, list);
    const double number = reference->type == XR_JSON_NUMBER ? reference->number : -1;
    if (number < 0 || number >= (double)count || number != (double)(size_t)number) {
        xr_fail(gltf->task, xr_json_place(reference), "bad-index",
                "this must be an index, from 0, into \"%s\", whose length is %zu", list, count);
    }
    return (size_t)number;
}

const xr_json *xr_gltf_follow(const xr_gltf *gltf, const char *list, const xr_json *reference)
{
    return xr_gltf_at(gltf, list, xr_gltf_index(gltf, list, reference));
}

const xr_json *xr_gltf_extension(const xr_json *object, const char *name)
{
    return xr_json_get(xr_json_get(object, "extensions"), name);
}

/* No two values start at the same offset, so that serves as the key. */
void *xr_gltf_recall(const xr_gltf *gltf, const xr_json *value)
{
    return xr_map_get(&gltf->made, &value->offset, sizeof value->offset);
}

void *xr_gltf_remember(xr_gltf *gltf, const xr_json *value, const void *made, size_t size)
{
    enum { ENTRY_BYTES = 128 };
    xr_gltf_spend(gltf, value, size + ENTRY_BYTES);
    void *copy = xr_copy(gltf->task, made, size);
    xr_map_put(gltf->task, &gltf->made, &value->offset, sizeof value->offset, copy);
    return copy;
}

void xr_gltf_spend(xr_gltf *gltf, const xr_json *cause, uint64_t bytes)
{
    const uint64_t earned = FREE_BYTES + BYTES_PER_BYTE_READ * gltf->bytes_read;
    const uint64_t allowance = earned < MAX_BYTES_SPENT ? earned : MAX_BYTES_SPENT;
    gltf->bytes_spent += bytes;
    if (gltf->bytes_spent > allowance) {
        xr_fail(gltf->task, xr_json_place(cause), "limit-exceeded",
                "the model unpacks to more than %u MiB, the limit for files of its size",
                (unsigned)(allowance >> 20));
    }
}

void xr_gltf_report_once(xr_gltf *gltf, xrast_severity severity, const xr_json *cause, const char *id,
                         const char *message)
{
    if (!xr_map_get_name(&gltf->messages, message)) {
        xr_map_put_name(gltf->task, &gltf->messages, message, gltf);
        xr_report(gltf->task->diagnostics, severity, xr_json_place(cause), id, "%s", message);
    }
}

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
    xr_gltf gltf = {.task = task, .files = files, .bytes_read = source->size};
    xr_gltf_open(&gltf, source);
    check_version(&gltf);
    check_extensions(&gltf);
    xr_gltf_read_scene(&gltf);
    const xr_clip *clips = xr_gltf_read_clips(&gltf);
    xr_model model = xr_rig_bake(task, &gltf.rig, NULL, 0);
    model.clips = clips;
    model.clip_count = xr_gltf_count(&gltf, "animations");
    const uint64_t earned = BYTES_PER_BYTE_READ * gltf.bytes_read;
    model.unearned_bytes = gltf.bytes_spent > earned ? gltf.bytes_spent - earned : 0;
    model.rig = xr_copy(task, &gltf.rig, sizeof gltf.rig);
    return model;
}
