/* The meshes that a scene file writes out. An attribute is a list with a row for each vertex, or one flat
 * list of numbers. */
#include "scene/json/reader.h"

typedef struct attribute_key {
    const char *key;
    xrast_attribute attribute;
    uint32_t least, most; /* components in a row */
    uint32_t flat;        /* components when the numbers are in one flat list */
} attribute_key;

static const attribute_key attribute_keys[] = {
    {"positions", XRAST_ATTRIBUTE_POSITION, 3, 3, 3}, {"normals", XRAST_ATTRIBUTE_NORMAL, 3, 3, 3},
    {"tangents", XRAST_ATTRIBUTE_TANGENT, 3, 4, 4},   {"colors", XRAST_ATTRIBUTE_COLOR, 3, 4, 4},
    {"uvs", XRAST_ATTRIBUTE_TEXCOORD0, 2, 4, 2},      {"uvs2", XRAST_ATTRIBUTE_TEXCOORD1, 2, 4, 2},
    {"uvs3", XRAST_ATTRIBUTE_TEXCOORD2, 2, 4, 2},     {"uvs4", XRAST_ATTRIBUTE_TEXCOORD3, 2, 4, 2},
    {"uvs5", XRAST_ATTRIBUTE_TEXCOORD4, 2, 4, 2},     {"uvs6", XRAST_ATTRIBUTE_TEXCOORD5, 2, 4, 2},
    {"uvs7", XRAST_ATTRIBUTE_TEXCOORD6, 2, 4, 2},     {"uvs8", XRAST_ATTRIBUTE_TEXCOORD7, 2, 4, 2},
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
    *data = (xrast_attribute_data){.values = values, .components = key->flat};
    return list->count / key->flat;
}

static size_t read_rows(xr_task *task, const xr_json *list, const attribute_key *key,
                        xrast_attribute_data *data)
{
    float *values = XR_NEW_ARRAY(task, float, (size_t)list->count * key->most);
    for (size_t i = 0; i < list->count; i++) {
        double row[] = {0, 0, 0, 1};
        if (key->attribute == XRAST_ATTRIBUTE_COLOR) {
            xr_json_color(task, &list->items[i], key->key, row);
        } else {
            xr_json_numbers(task, &list->items[i], key->key, row, key->least, key->most);
        }
        for (size_t component = 0; component < key->most; component++) {
            values[i * key->most + component] = (float)row[component];
        }
    }
    *data = (xrast_attribute_data){.values = values, .components = key->most};
    return list->count;
}

/* Vertex colours often carry other data, so they are only taken for bytes if all of them are whole numbers.
 */
static void check_vertex_colors(xr_task *task, const xr_json *list, const float *values, size_t count)
{
    for (size_t i = 0; i < 4 * count; i++) {
        if (i % 4 != 3 && !xr_is_byte(values[i])) {
            return;
        }
    }
    const size_t stride = list->count == count ? 1 : 4;
    for (size_t i = 0; i < count; i++, values += 4) {
        xr_check_color(task, (const double[]){values[0], values[1], values[2], values[3]}, "colors",
                       xr_json_place(&list->items[i * stride]));
    }
}

static void read_attribute(xr_task *task, const xr_json *list, const attribute_key *key,
                           xrast_mesh_desc *mesh)
{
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
    if (key->attribute == XRAST_ATTRIBUTE_COLOR) {
        check_vertex_colors(task, list, data->values, count);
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

static void check_whole_shapes(xr_task *task, const xrast_mesh_desc *mesh, const char *key, xr_place place)
{
    const size_t count = mesh->index_count;
    if (mesh->topology == XRAST_TOPOLOGY_TRIANGLES && count % 3) {
        xr_fail(task, place, "mesh-count", "each triangle needs three %s, and there are %zu", key, count);
    }
    if ((mesh->topology == XRAST_TOPOLOGY_LINES && count % 2) ||
        (mesh->topology == XRAST_TOPOLOGY_LINE_STRIP && count == 1)) {
        xr_fail(task, place, "mesh-count", "each line needs two %s, and the mesh has %zu", key, count);
    }
}

static xrast_mesh_desc read_mesh(xr_task *task, const xr_json *json)
{
    xrast_mesh_desc mesh = {0};
    const xr_json *positions = xr_json_require(task, xr_check_keys(task, json, "a mesh"), "positions");
    for (const attribute_key *key = attribute_keys; key < attribute_keys + XR_COUNT(attribute_keys); key++) {
        const xr_json *list = xr_json_get_typed(task, json, key->key, XR_JSON_ARRAY);
        if (list) {
            read_attribute(task, list, key, &mesh);
        }
    }
    const xr_json *indices = xr_json_get_typed(task, json, "indices", XR_JSON_ARRAY);
    mesh.indices = indices ? read_indices(task, indices, mesh.vertex_count) : NULL;
    mesh.index_count = indices ? indices->count : mesh.vertex_count;
    mesh.topology = (xrast_topology)xr_json_get_word(task, json, "topology", XRAST_TOPOLOGY_TRIANGLES);
    check_whole_shapes(task, &mesh, indices ? "indices" : "positions",
                       xr_json_place(indices ? indices : positions));
    return mesh;
}

void xr_json_add_meshes(xr_scene_builder *builder, const xr_json *root)
{
    const xr_json *meshes = xr_json_get_typed(builder->task, root, "meshes", XR_JSON_OBJECT);
    for (size_t i = 0; meshes && i < meshes->count; i++) {
        const xr_placed_text name = xr_json_text(builder->task, xr_json_key_at(meshes, i), "name");
        xr_describe_new_model(builder, XR_MODEL_INLINE, name)->mesh =
            read_mesh(builder->task, xr_json_value_at(meshes, i));
    }
}
