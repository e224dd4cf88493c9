/* A mesh written out in the scene file. */
#include <string.h>

#include "unity/pipeline/loader.h"

typedef struct attribute_key {
    const char *key;
    xrast_attribute attribute;
    uint32_t least, most; /* components */
    uint32_t flat;        /* components when the numbers are in one flat list */
} attribute_key;

static const attribute_key attribute_keys[] = {
    {"positions", XRAST_ATTRIBUTE_POSITION, 3, 3, 3}, {"normals", XRAST_ATTRIBUTE_NORMAL, 3, 3, 3},
    {"tangents", XRAST_ATTRIBUTE_TANGENT, 3, 4, 4},   {"colors", XRAST_ATTRIBUTE_COLOR, 3, 4, 4},
    {"uvs", XRAST_ATTRIBUTE_TEXCOORD0, 2, 4, 2},      {"uvs2", XRAST_ATTRIBUTE_TEXCOORD1, 2, 4, 2},
};

static size_t read_flat(xr_task *task, const xr_json *list, const attribute_key *key,
                        xrast_attribute_data *data)
{
    if (list->count % key->flat) {
        xr_fail(task, xr_json_place(list), "mesh-count",
                "a flat list of \"%s\" needs %u numbers for each vertex, and this has %u in all", key->key,
                key->flat, (unsigned)list->count);
    }
    float *values = XR_NEW_ARRAY(task, float, list->count);
    for (size_t i = 0; i < list->count; i++) {
        values[i] = (float)xr_json_number(task, &list->items[i], key->key);
    }
    *data = (xrast_attribute_data){values, key->flat};
    return list->count / key->flat;
}

static size_t read_rows(xr_task *task, const xr_json *list, const attribute_key *key,
                        xrast_attribute_data *data)
{
    float *values = XR_NEW_ARRAY(task, float, (size_t)list->count * key->most);
    for (size_t i = 0; i < list->count; i++) {
        double row[] = {0, 0, 0, 1};
        if (key->attribute == XRAST_ATTRIBUTE_COLOR) {
            xr_read_color(task, &list->items[i], key->key, row);
        } else {
            xr_json_numbers(task, &list->items[i], key->key, row, key->least, key->most);
        }
        for (size_t component = 0; component < key->most; component++) {
            values[i * key->most + component] = (float)row[component];
        }
    }
    *data = (xrast_attribute_data){values, key->most};
    return list->count;
}

static void read_attribute(xr_task *task, const xr_json *json, const attribute_key *key,
                           xrast_mesh_desc *mesh)
{
    const xr_json *list = xr_json_get_typed(task, json, key->key, XR_JSON_ARRAY);
    if (!list) {
        return;
    }
    xrast_attribute_data *data = &mesh->attributes[key->attribute];
    const bool flat = list->count > 0 && xr_json_is(list->items, XR_JSON_NUMBER);
    const size_t count = flat ? read_flat(task, list, key, data) : read_rows(task, list, key, data);
    if (key->attribute == XRAST_ATTRIBUTE_POSITION) {
        mesh->vertex_count = count;
    } else if (count != mesh->vertex_count) {
        xr_fail(task, xr_json_place(list), "mesh-count",
                "the mesh has %zu \"%s\" and %zu \"positions\"; they must be equal", count, key->key,
                mesh->vertex_count);
    }
}

static const uint32_t *read_indices(xr_task *task, const xr_json *list, size_t vertex_count)
{
    uint32_t *indices = XR_NEW_ARRAY(task, uint32_t, list->count);
    for (size_t i = 0; i < list->count; i++) {
        indices[i] = (uint32_t)xr_json_integer(task, &list->items[i], "indices", 0, UINT32_MAX);
        if (indices[i] >= vertex_count) {
            xr_fail(task, xr_json_place(&list->items[i]), "mesh-index",
                    "index %u is past the end of the %zu positions, which count from 0", indices[i],
                    vertex_count);
        }
    }
    return indices;
}

xrast_mesh_desc xr_read_mesh(xr_task *task, const xr_json *json)
{
    xrast_mesh_desc mesh = {0};
    const xr_json *positions = xr_json_require(task, xr_check_keys(task, json, XR_KEYS_MESH), "positions");
    for (size_t i = 0; i < XR_COUNT(attribute_keys); i++) {
        read_attribute(task, json, &attribute_keys[i], &mesh);
    }
    const xr_json *indices = xr_json_get_typed(task, json, "indices", XR_JSON_ARRAY);
    mesh.indices = indices ? read_indices(task, indices, mesh.vertex_count) : NULL;
    const size_t corners = indices ? indices->count : mesh.vertex_count;
    if (corners % 3) {
        xr_fail(task, xr_json_place(indices ? indices : positions), "mesh-count",
                "each triangle needs three %s, and there are %zu", indices ? "indices" : "positions",
                corners);
    }
    mesh.triangle_count = corners / 3;
    return mesh;
}
