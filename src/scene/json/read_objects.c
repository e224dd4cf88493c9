/* What is drawn: meshes, materials and objects, new ones and changes to those of an imported scene.
 *
 * In a scene that extends one of Unity's, an entry with the name of an imported material or object changes
 * that one and adds nothing. Unity's names need not be unique, so it changes all that have the name. */
#include <string.h>

#include "base/path.h"
#include "scene/json/reader.h"

enum { MAX_IMPORTED_VISITS = 1 << 26 };

/* Each entry that changes an imported scene goes through that scene's list, so the product of the two lengths
 * needs a limit. */
static void count_visits(xr_scene_builder *builder, size_t count, const xr_json *entry)
{
    builder->imported.visits += count;
    if (builder->imported.visits > MAX_IMPORTED_VISITS) {
        xr_fail(builder->task, xr_json_place(entry), "limit-exceeded",
                "the changes to the imported scene go through more than %d objects, materials and properties",
                MAX_IMPORTED_VISITS);
    }
}

/* Meshes. An attribute is a list with a row for each vertex, or one flat list of numbers. */

typedef struct attribute_key {
    const char *key;
    xrast_attribute attribute;
    uint32_t least, most; /* components in a row */
    uint32_t flat;        /* components when the numbers are in one flat list */
} attribute_key;

/* The positions come first, since they give the count that the others must have. */
static const attribute_key attribute_keys[] = {
    {"positions", XRAST_ATTRIBUTE_POSITION, 3, 3, 3}, {"normals", XRAST_ATTRIBUTE_NORMAL, 3, 3, 3},
    {"tangents", XRAST_ATTRIBUTE_TANGENT, 3, 4, 4},   {"colors", XRAST_ATTRIBUTE_COLOR, 3, 4, 4},
    {"uvs", XRAST_ATTRIBUTE_TEXCOORD0, 2, 4, 2},      {"uvs2", XRAST_ATTRIBUTE_TEXCOORD1, 2, 4, 2},
    {"uvs3", XRAST_ATTRIBUTE_TEXCOORD2, 2, 4, 2},     {"uvs4", XRAST_ATTRIBUTE_TEXCOORD3, 2, 4, 2},
    {"uvs5", XRAST_ATTRIBUTE_TEXCOORD4, 2, 4, 2},     {"uvs6", XRAST_ATTRIBUTE_TEXCOORD5, 2, 4, 2},
    {"uvs7", XRAST_ATTRIBUTE_TEXCOORD6, 2, 4, 2},     {"uvs8", XRAST_ATTRIBUTE_TEXCOORD7, 2, 4, 2},
};

/* This and the next return the count of vertices. */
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
        /* A short row is filled up as a GPU fills a vertex attribute. */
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
    /* The list has an item for each vertex or, if it is flat, four. */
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
    mesh.topology = (xrast_topology)xr_json_get_word(task, json, "topology", XRAST_TOPOLOGY_TRIANGLES);
    check_whole_shapes(task, &mesh, indices ? "indices" : "positions",
                       xr_json_place(indices ? indices : positions));
    return mesh;
}

static void read_meshes(xr_scene_builder *builder, const xr_json *root)
{
    const xr_json *meshes = xr_json_get_typed(builder->task, root, "meshes", XR_JSON_OBJECT);
    for (size_t i = 0; meshes && i < meshes->count; i++) {
        const xr_placed_text name = xr_json_text(builder->task, xr_json_key_at(meshes, i), "name");
        xr_describe_new_model(builder, XR_MODEL_INLINE, name)->mesh =
            read_mesh(builder->task, xr_json_value_at(meshes, i));
    }
}

/* Materials. */

/* Tags that are given replace all those of a saved material. */
static void read_tags(xr_task *task, const xr_json *json, xr_material_desc *material)
{
    const xr_json *tags = xr_json_get_typed(task, json, "tags", XR_JSON_OBJECT);
    material->tags.count = tags ? 0 : material->tags.count;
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

/* Lays the keys over what the material has. */
static void change_material(xr_scene_builder *builder, const xr_json *json, xr_material_desc *material)
{
    xr_task *task = builder->task;
    if (xr_json_get(json, "shader")) {
        material->shader = xr_require_path(task, xr_json_get_text(task, json, "shader"));
    }
    const xr_json *queue = xr_json_get(json, "queue");
    if (xr_json_is(queue, XR_JSON_STRING)) {
        material->queue = (xr_queue_desc){xr_string_copy(task, queue->string), -1, xr_json_place(queue)};
    } else if (queue) {
        const int64_t number = xr_json_integer(task, queue, "queue", -1, XR_LAST_QUEUE);
        material->queue = (xr_queue_desc){NULL, (int32_t)number, xr_json_place(queue)};
    }
    read_tags(task, json, material);
    const xr_json_items passes = xr_json_list(task, json, "passes");
    material->has_passes = xr_json_get(json, "passes") != NULL;
    for (size_t i = 0; i < passes.count; i++) {
        XR_PUSH(task, material->passes, xr_json_pass(task, &passes.items[i], "passes"));
    }
    if (xr_json_get(json, "keywords")) {
        material->keywords = xr_json_get_texts(task, json, "keywords");
        material->has_saved_keywords = false;
    }
    material->state = xr_json_get_text(task, json, "state");
    xr_json_check_keyframes(builder, json, XR_KEYS_MATERIAL_KEYFRAME);
    const xr_property_descs added = xr_json_properties(task, json, "properties");
    /* Only a saved material has properties already. Ours go after those, since the later of two counts. */
    if (material->properties.count == 0) {
        material->properties = added;
        return;
    }
    count_visits(builder, 16 * added.count, json); /* Copying one costs about as much as 16 visits. */
    for (size_t i = 0; i < added.count; i++) {
        XR_PUSH(task, material->properties, added.items[i]);
    }
}

/* The path of a .mat file is short for an object that extends it. */
static xr_material_desc *read_material(xr_scene_builder *builder, const xr_json *json, const char *name,
                                       bool in_place)
{
    xr_task *task = builder->task;
    const bool is_path = xr_json_is(json, XR_JSON_STRING) && xr_path_has_extension(json->string, ".mat");
    const xr_json *saved =
        is_path ? json : xr_json_get(xr_check_keys(task, json, XR_KEYS_MATERIAL), "extends");
    xr_material_desc *material = xr_describe_material(builder, name, in_place, xr_json_place(json));
    if (saved) {
        xr_describe_saved_material(builder, xr_json_text(task, saved, "extends"), material);
    }
    if (!is_path) {
        change_material(builder, json, material);
    }
    return material;
}

/* False if the imported scene has no material of that name. */
static bool change_imported_materials(xr_scene_builder *builder, const xr_json *json, const char *name)
{
    const xr_material_desc *first = xr_map_get_name(&builder->materials.map, name);
    if (!first || first->index >= builder->imported.materials) {
        return false;
    }
    if (xr_json_get(xr_check_keys(builder->task, json, XR_KEYS_MATERIAL), "extends")) {
        xr_fail(builder->task, xr_json_key_place(json, "extends"), "conflicting-keys",
                "the imported scene has a material named \"%s\"; give this one another name", name);
    }
    count_visits(builder, builder->imported.materials, json);
    for (size_t i = first->index; i < builder->imported.materials; i++) {
        if (strcmp(builder->description->materials.items[i]->name, name) == 0) {
            change_material(builder, json, builder->description->materials.items[i]);
        }
    }
    return true;
}

static void read_materials(xr_scene_builder *builder, const xr_json *root)
{
    const xr_json *materials = xr_json_get_typed(builder->task, root, "materials", XR_JSON_OBJECT);
    for (size_t i = 0; materials && i < materials->count; i++) {
        const char *name = xr_string_copy(builder->task, xr_json_key_at(materials, i)->string);
        if (!change_imported_materials(builder, xr_json_value_at(materials, i), name)) {
            read_material(builder, xr_json_value_at(materials, i), name, false);
        }
    }
}

const xr_material_desc *xr_json_material(xr_scene_builder *builder, const xr_json *value, const char *owner)
{
    xr_task *task = builder->task;
    if (xr_json_is(value, XR_JSON_OBJECT)) {
        return read_material(builder, value, owner, true);
    }
    const xr_placed_text name = {xr_json_string(task, value, "material"), xr_json_place(value)};
    /* A .mat file is read once. The material has the name of the file, but is found again by its path. */
    if (xr_path_has_extension(name.text, ".mat") && !xr_map_get_name(&builder->materials.map, name.text)) {
        const char *file = xr_path_name(name.text);
        xr_material_desc *saved =
            read_material(builder, value, xr_string_slice(task, file, strlen(file) - strlen(".mat")), true);
        xr_map_put_name(task, &builder->materials.map, xr_string_copy(task, name.text), saved);
    }
    return xr_describe_find(builder, &builder->materials, name, "material");
}

xr_material_uses xr_json_materials(xr_scene_builder *builder, const xr_json *one_or_more, const char *owner)
{
    const xr_json_items list = xr_json_one_or_more(one_or_more);
    const xr_material_uses uses = xr_material_uses_create(builder->task, list.count);
    for (size_t i = 0; i < uses.count; i++) {
        uses.items[i].material = xr_json_material(builder, &list.items[i], owner);
    }
    return uses;
}

/* Objects. */

/* "materials" is a list for the submeshes in turn, or an object whose keys are the model's own names for
 * them. */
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
    const xr_material_uses uses = xr_material_uses_create(builder->task, many->count);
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
    object->casting = (xr_casting)xr_json_get_switch(task, json, "cast_shadows", XR_CASTING_ON,
                                                     XR_CASTING_OFF, object->casting);
    object->ignores_shadows = !xr_json_get_boolean(task, json, "receive_shadows", true);
}

/* An object without a mesh is a group, and these keys would do nothing for it. */
static void refuse_appearance(xr_task *task, const xr_json *group)
{
    static const char *const keys[] = {"animation", "fit",        "material",     "materials",
                                       "overlay",   "properties", "cast_shadows", "receive_shadows"};
    for (size_t i = 0; i < XR_COUNT(keys); i++) {
        if (xr_json_get(group, keys[i])) {
            xr_fail(task, xr_json_place(group), "missing-key", "an object with \"%s\" needs a \"mesh\"",
                    keys[i]);
        }
    }
}

/* Its transform, its keyframes and its parent. Several entries may change one imported object. */
static void read_place(xr_scene_builder *builder, const xr_json *json, xr_object_desc *object)
{
    xr_json_node(builder, json, &object->node);
    const xr_placed_text parent = xr_json_get_text(builder->task, json, "parent");
    if (parent.text && object->parent_name.text) {
        XR_PUSH(builder->task, builder->replaced_parents, object->parent_name);
    }
    object->parent_name = parent.text ? parent : object->parent_name;
}

/* Imported objects. */

/* Only what the entry gives takes the place of what Unity saved. */
static void lay_appearance(const xr_json *json, const xr_object_desc *given, xr_object_desc *object)
{
    object->layer = given->layer ? given->layer : object->layer;
    if (object->model) {
        object->materials = given->materials.count ? given->materials : object->materials;
        object->overlays = given->overlays.count ? given->overlays : object->overlays;
        object->properties = given->properties.count ? given->properties : object->properties;
        object->casting = xr_json_get(json, "cast_shadows") ? given->casting : object->casting;
        object->ignores_shadows =
            xr_json_get(json, "receive_shadows") ? given->ignores_shadows : object->ignores_shadows;
    }
}

/* Applies an entry to an imported object or to a prefab's root. The transform and the parent are the root's
 * alone, and the appearance goes to all that is under it too. */
static void change_tree(xr_scene_builder *builder, const xr_json *json, xr_object_desc *root)
{
    xr_task *task = builder->task;
    const xr_description *description = builder->description;
    const xr_placed_text layer = xr_json_get_text(task, json, "layer");
    xr_object_desc given = {.name = root->name,
                            .layer = layer.text ? xr_describe_layer(builder, layer.text, layer.place) : 0};
    read_appearance(builder, json, &given);
    if (given.animation || given.fit > 0 || (given.materials.count && given.materials.items->submesh.text)) {
        xr_fail(task, xr_json_place(json), "conflicting-keys",
                "an object from Unity cannot have \"animation\", \"fit\", or \"materials\" by name");
    }
    root->node.tracks = NULL;
    read_place(builder, json, root);
    for (size_t i = root->index; i < description->objects.count; i++) {
        xr_object_desc *each = description->objects.items[i];
        /* Imported objects are listed depth first, so the tree ends at the first whose parent is outside
         * it. */
        if (each != root && (!each->parent || each->parent->index < root->index)) {
            break;
        }
        count_visits(builder, 1, json);
        lay_appearance(json, &given, each);
    }
}

/* An entry without a mesh changes the imported objects of its name. False if there are none, so that it is a
 * new group. A group that is nobody's parent can only be a misspelling, and fails. */
static bool change_imported_objects(xr_scene_builder *builder, const xr_json *json, xr_placed_text name,
                                    const xr_map *parents)
{
    const size_t count = name.text ? builder->imported.objects : 0;
    if (count > 0 && !xr_map_get_name(parents, name.text)) {
        xr_describe_find(builder, &builder->objects, name, "object");
    }
    const xr_object_desc *first = count ? xr_map_get_name(&builder->objects.map, name.text) : NULL;
    if (!first || first->index >= count) {
        return false;
    }
    count_visits(builder, count, json);
    for (size_t i = first->index; i < count; i++) {
        if (strcmp(builder->description->objects.items[i]->name, name.text) == 0) {
            change_tree(builder, json, builder->description->objects.items[i]);
        }
    }
    return true;
}

/* Any object. */

static void read_object(xr_scene_builder *builder, const xr_json *json, const xr_map *parents)
{
    xr_task *task = builder->task;
    const xr_placed_text mesh = xr_json_get_text(task, xr_check_keys(task, json, XR_KEYS_OBJECT), "mesh");
    const xr_placed_text prefab = xr_json_get_text(task, json, "prefab");
    const xr_placed_text name = xr_json_get_text(task, json, "name");
    xr_json_check_keyframes(builder, json, XR_KEYS_OBJECT_KEYFRAME);
    if (mesh.text && (prefab.text || xr_path_has_extension(mesh.text, ".prefab"))) {
        xr_fail(task, mesh.place, "conflicting-keys",
                "a prefab goes in \"prefab\", and takes the place of \"mesh\"");
    }
    if (prefab.text) {
        change_tree(builder, json, xr_describe_prefab(builder, prefab, name.text));
        return;
    }
    if (!mesh.text && change_imported_objects(builder, json, name, parents)) {
        return;
    }
    const xr_model_desc *model = mesh.text ? xr_describe_model(builder, mesh) : NULL;
    const char *layer = xr_json_get_text(task, json, "layer").text;
    xr_object_desc *object = xr_describe_object(builder, model, name.text, layer, xr_json_place(json));
    if (model) {
        read_appearance(builder, json, object);
    } else {
        refuse_appearance(task, json);
    }
    read_place(builder, json, object);
}

void xr_json_add_objects(xr_scene_builder *builder, const xr_json *root)
{
    read_materials(builder, root);
    read_meshes(builder, root);
    const xr_json_items objects = xr_json_list(builder->task, root, "objects");
    xr_task scratch = xr_task_scratch(builder->task);
    xr_map parents = {0}; /* The set of names that are given as "parent". */
    for (size_t i = 0; builder->imported.objects > 0 && i < objects.count; i++) {
        xr_map_add_name(&scratch, &parents, xr_json_get_string(&scratch, &objects.items[i], "parent", ""));
    }
    for (size_t i = 0; i < objects.count; i++) {
        read_object(builder, &objects.items[i], &parents);
    }
    xr_arena_destroy(scratch.arena);
}
