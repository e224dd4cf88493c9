/* Following the references of a glTF document. */
#include "assets/model/gltf/gltf.h"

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

void xr_gltf_report_once(xr_gltf *gltf, xrast_severity severity, const xr_json *cause, const char *id,
                         const char *message)
{
    if (!xr_map_get_name(&gltf->messages, message)) {
        xr_map_put_name(gltf->task, &gltf->messages, message, gltf);
        xr_report(gltf->task->diagnostics, severity, xr_json_place(cause), id, "%s", message);
    }
}
