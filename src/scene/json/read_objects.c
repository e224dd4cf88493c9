/* What is drawn: the meshes that a scene file writes out, its materials and its objects. */
#include "base/text.h"
#include "scene/json/reader.h"

/* Meshes. */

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
    const xr_json *positions = xr_json_require(task, xr_check_keys(task, json, XR_KEYS_MESH), "positions");
    for (const attribute_key *key = attribute_keys; key < attribute_keys + XR_COUNT(attribute_keys); key++) {
        const xr_json *list = xr_json_get_typed(task, json, key->key, XR_JSON_ARRAY);
        if (list) {
            read_attribute(task, list, key, &mesh);
        }
    }
    const xr_json *indices = xr_json_get_typed(task, json, "indices", XR_JSON_ARRAY);
    mesh.indices = indices ? read_indices(task, indices, mesh.vertex_count) : NULL;
    mesh.index_count = indices ? indices->count : mesh.vertex_count;
    mesh.topology = (xrast_topology)xr_read_word(task, json, XR_WORDS_TOPOLOGY, XRAST_TOPOLOGY_TRIANGLES);
    check_whole_shapes(task, &mesh, indices ? "indices" : "positions",
                       xr_json_place(indices ? indices : positions));
    return mesh;
}

void xr_json_add_meshes(xr_scene_builder *builder, const xr_json *root)
{
    const xr_json *meshes = xr_json_get_typed(builder->task, root, "meshes", XR_JSON_OBJECT);
    for (size_t i = 0; meshes && i < meshes->count; i++) {
        const xrast_mesh_desc mesh = read_mesh(builder->task, xr_json_value_at(meshes, i));
        xr_describe_mesh(builder, xr_json_text(builder->task, xr_json_key_at(meshes, i), "name"), &mesh);
    }
}

/* Materials. */

static void read_tags(xr_task *task, const xr_json *json, xr_material_desc *material)
{
    const xr_json *tags = xr_json_get_typed(task, json, "tags", XR_JSON_OBJECT);
    for (size_t i = 0; tags && i < tags->count; i++) {
        const xr_placed_text name = xr_json_text(task, xr_json_key_at(tags, i), "tags");
        XR_PUSH(task, material->tags,
                (xr_tag_desc){name, xr_json_text(task, xr_json_value_at(tags, i), name.text).text});
        if (xr_equal_ignoring_case(name.text, "Queue")) {
            xr_fail(task, name.place, "queue-in-tags",
                    "a material sets its queue with \"queue\", not with a tag");
        }
    }
}

static void read_passes(xr_task *task, const xr_json *json, xr_material_desc *material)
{
    const xr_json_items passes = xr_json_list(task, json, "passes");
    material->has_passes = xr_json_get(json, "passes") != NULL;
    for (size_t i = 0; i < passes.count; i++) {
        XR_PUSH(task, material->passes, xr_json_pass(task, &passes.items[i], "passes"));
    }
}

static const xr_material_desc *read_material(xr_scene_builder *builder, const xr_json *json, const char *name,
                                             bool in_place)
{
    xr_task *task = builder->task;
    xr_check_keys(task, json, XR_KEYS_MATERIAL);
    xr_material_desc *material = xr_describe_material(builder, name, in_place, xr_json_place(json));
    if (xr_json_get(json, "shader")) {
        material->shader = xr_require_path(task, xr_json_get_text(task, json, "shader"));
    }
    material->queue = xr_json_queue(task, xr_json_get(json, "queue"));
    read_tags(task, json, material);
    read_passes(task, json, material);
    material->keywords = xr_json_get_texts(task, json, "keywords");
    material->state = xr_json_get_text(task, json, "state");
    xr_json_check_keyframes(builder, json, XR_KEYS_MATERIAL_KEYFRAME);
    material->properties = xr_json_properties(task, json, "properties");
    return material;
}

void xr_json_add_materials(xr_scene_builder *builder, const xr_json *root)
{
    const xr_json *materials = xr_json_get_typed(builder->task, root, "materials", XR_JSON_OBJECT);
    for (size_t i = 0; materials && i < materials->count; i++) {
        const char *name = xr_string_copy(builder->task, xr_json_key_at(materials, i)->string);
        read_material(builder, xr_json_value_at(materials, i), name, false);
    }
}

const xr_material_desc *xr_json_material(xr_scene_builder *builder, const xr_json *value, const char *owner)
{
    if (xr_json_is(value, XR_JSON_OBJECT)) {
        return read_material(builder, value, owner, true);
    }
    const xr_placed_text name = {xr_json_string(builder->task, value, "material"), xr_json_place(value)};
    return xr_describe_find(builder, &builder->materials, name, "material");
}

static xr_material_uses new_uses(xr_task *task, size_t count)
{
    return (xr_material_uses){count ? XR_NEW_ARRAY(task, xr_material_use, count) : NULL, count, count};
}

xr_material_uses xr_json_materials(xr_scene_builder *builder, const xr_json *one_or_more, const char *owner)
{
    const xr_json_items list = xr_json_one_or_more(one_or_more);
    const xr_material_uses uses = new_uses(builder->task, list.count);
    for (size_t i = 0; i < uses.count; i++) {
        uses.items[i].material = xr_json_material(builder, &list.items[i], owner);
    }
    return uses;
}

/* Objects. */

static xr_material_uses read_object_materials(xr_scene_builder *builder, const xr_json *json,
                                              const char *owner)
{
    const xr_json *one = xr_json_get(json, "material");
    const xr_json *many = xr_json_get(json, "materials");
    if (one && many) {
        xr_fail(builder->task, xr_json_place(many), "conflicting-keys",
                "give \"material\" or \"materials\", not both");
    }
    if (!many || !xr_json_is(many, XR_JSON_OBJECT)) {
        return xr_json_materials(builder, one ? one : many, owner);
    }
    const xr_material_uses uses = new_uses(builder->task, many->count);
    for (size_t i = 0; i < uses.count; i++) {
        uses.items[i].submesh = xr_json_text(builder->task, xr_json_key_at(many, i), "materials");
        uses.items[i].material = xr_json_material(builder, xr_json_value_at(many, i), owner);
    }
    return uses;
}

/* true or false, a clip's name or index, or an object of options. */
static const xr_animation_desc *read_animation(xr_task *task, const xr_json *json)
{
    const bool is_switch = xr_json_is(json, XR_JSON_BOOLEAN);
    const xr_json *options =
        xr_json_is(json, XR_JSON_OBJECT) ? xr_check_keys(task, json, XR_KEYS_ANIMATION) : NULL;
    const xr_json *clip = options || is_switch ? xr_json_get(options, "clip") : json;
    xr_animation_desc animation = {.place = xr_json_place(json), .plays = !is_switch || json->boolean};
    if (xr_json_is(clip, XR_JSON_STRING)) {
        animation.clip = xr_json_text(task, clip, "clip");
    } else if (clip) {
        animation.clip.place = xr_json_place(clip);
        animation.clip_index = (size_t)xr_json_integer(task, clip, "clip", 0, INT32_MAX);
    }
    animation.speed = xr_json_get_number(task, options, "speed", 1);
    animation.start = xr_json_get_number(task, options, "start", 0);
    animation.loop = xr_json_get_boolean(task, options, "loop", true);
    return xr_copy(task, &animation, sizeof animation);
}

static void read_appearance(xr_scene_builder *builder, const xr_json *json, xr_object_desc *object)
{
    xr_task *task = builder->task;
    const xr_json *animation = xr_json_get(json, "animation");
    object->animation = animation ? read_animation(task, animation) : NULL;
    object->materials = read_object_materials(builder, json, object->name);
    object->overlays = xr_json_materials(builder, xr_json_get(json, "overlay"), object->name);
    object->properties = xr_json_properties(task, json, "properties");
    object->fit = xr_json_get_positive(task, json, "fit", 0);
    object->casting = (xr_casting)xr_read_switch(task, json, XR_WORDS_CASTING, XR_CASTING_ON, XR_CASTING_OFF,
                                                 object->casting);
    object->ignores_shadows = !xr_json_get_boolean(task, json, "receive_shadows", true);
}

static void check_group(xr_task *task, const xr_json *json)
{
    static const char *const keys[] = {"material",  "materials", "overlay",      "properties",
                                       "animation", "fit",       "cast_shadows", "receive_shadows"};
    for (size_t i = 0; i < XR_COUNT(keys); i++) {
        if (xr_json_get(json, keys[i])) {
            xr_fail(task, xr_json_place(json), "missing-key", "an object with \"%s\" needs a \"mesh\"",
                    keys[i]);
        }
    }
}

static void read_object(xr_scene_builder *builder, const xr_json *json)
{
    xr_task *task = builder->task;
    const xr_placed_text mesh = xr_json_get_text(task, xr_check_keys(task, json, XR_KEYS_OBJECT), "mesh");
    const xr_model_desc *model = mesh.text ? xr_describe_model(builder, mesh) : NULL;
    const char *name = xr_json_get_text(task, json, "name").text;
    const char *layer = xr_json_get_text(task, json, "layer").text;
    xr_object_desc *object = xr_describe_object(builder, model, name, layer, xr_json_place(json));
    xr_json_check_keyframes(builder, json, XR_KEYS_OBJECT_KEYFRAME);
    if (model) {
        read_appearance(builder, json, object);
    } else {
        check_group(task, json);
    }
    xr_json_node(builder, json, &object->node);
    if (xr_json_get(json, "parent")) {
        xr_describe_parent(builder, object, xr_json_get_text(task, json, "parent"));
    }
}

void xr_json_add_objects(xr_scene_builder *builder, const xr_json *root)
{
    const xr_json_items objects = xr_json_list(builder->task, root, "objects");
    for (size_t i = 0; i < objects.count; i++) {
        read_object(builder, &objects.items[i]);
    }
}
