/* Reads an FBX or OBJ file as the prefab that Unity makes of it. The prefab is written out as Unity's text
 * and read like any other, so instances, overrides and references need no second implementation.
 *
 * The work is in giving each object the id that Unity gave it, since scenes refer to a model's meshes and
 * nodes by ids that are not in the model. Older importers list them in the .meta file. Newer ones hash each
 * object's type with its name or its path, and list nothing. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "unity/project/reader.h"

#define ROOT_NAME "//RootNode"

/* An old id is its class times 100000, plus a serial number. The next two are values of normalImportMode and
 * animationType, and the three after them of materialName. */
enum { IDS_PER_CLASS = 100000, NORMALS_CALCULATED = 1, RIG_NONE = 0 };
enum { NAMED_BY_TEXTURE, NAMED_BY_MATERIAL, NAMED_BY_BOTH };

/* A GameObject of the prefab. */
typedef struct node {
    const char *name, *path;
    const struct node *parent;
    int64_t id, transform_id;
} node;

/* The ids that the .meta file has for one class and name. Objects that share both take them in turn. */
typedef struct listed_ids {
    XR_LIST(int64_t) ids;
    size_t taken;
} listed_ids;

typedef struct writer {
    xr_unity_reader *reader;
    xr_task *task;
    xr_unity_project *project;
    const char *path;
    const xr_yaml *settings;
    const xr_model *model;
    bool hashes_paths; /* Since Unity 2019.4 an id comes from the path, and no longer from the name. */
    xr_map table;      /* "CLASS NAME" -> listed_ids, from the .meta file */
    xr_map uses;       /* How often each text has been counted. */
    xr_map materials;  /* name -> the text of a reference */
    node root, *nodes;
    const xr_model **meshes; /* These and the nodes are by part. */
    xr_text text;
} writer;

/* The hash XXH64, as its specification gives it. */

static const uint64_t primes[] = {0x9E3779B185EBCA87, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9,
                                  0x85EBCA77C2B2AE63, 0x27D4EB2F165667C5};

static uint64_t rotate(uint64_t value, unsigned bits)
{
    return value << bits | value >> (64 - bits);
}

static uint64_t mix(uint64_t sum, uint64_t input)
{
    return rotate(sum + input * primes[1], 31) * primes[0];
}

static uint64_t hash_stripes(const uint8_t *bytes, size_t size)
{
    uint64_t sums[] = {primes[0] + primes[1], primes[1], 0, 0 - primes[0]};
    for (size_t i = 0; i < size / 8; i++) {
        sums[i % 4] = mix(sums[i % 4], xr_load_little64(bytes + 8 * i));
    }
    uint64_t hash = rotate(sums[0], 1) + rotate(sums[1], 7) + rotate(sums[2], 12) + rotate(sums[3], 18);
    for (size_t i = 0; i < XR_COUNT(sums); i++) {
        hash = (hash ^ mix(0, sums[i])) * primes[0] + primes[3];
    }
    return hash;
}

uint64_t xr_xxh64(const char *text)
{
    const uint8_t *bytes = (const uint8_t *)text;
    const size_t size = strlen(text);
    size_t at = size / 32 * 32;
    uint64_t hash = (at ? hash_stripes(bytes, at) : primes[4]) + size;
    for (; at + 8 <= size; at += 8) {
        hash = rotate(hash ^ mix(0, xr_load_little64(bytes + at)), 27) * primes[0] + primes[3];
    }
    for (; at + 4 <= size; at += 4) {
        hash = rotate(hash ^ xr_load_little32(bytes + at) * primes[0], 23) * primes[1] + primes[2];
    }
    for (; at < size; at++) {
        hash = rotate(hash ^ bytes[at] * primes[4], 11) * primes[0];
    }
    hash = (hash ^ hash >> 33) * primes[1];
    hash = (hash ^ hash >> 29) * primes[2];
    return hash ^ hash >> 32;
}

/* Ids. */

/* How often the text has been counted before. */
static size_t count_use(writer *w, const char *text)
{
    size_t *count = xr_map_slot_name(w->task, &w->uses, text, sizeof *count);
    return (*count)++;
}

static void list_id(writer *w, int64_t class_id, int64_t id, const char *name)
{
    const char *key = xr_format(w->task, "%" PRId64 " %s", class_id, name);
    listed_ids *listed = xr_map_slot_name(w->task, &w->table, key, sizeof *listed);
    XR_PUSH(w->task, listed->ids, id);
}

/* The older table maps an id, which holds the class, to a name. The newer has {CLASS: ID} and the name. */
static void read_tables(writer *w)
{
    const xr_yaml_items old = xr_yaml_list(w->settings, "fileIDToRecycleName");
    const xr_yaml_items pairs = xr_yaml_list(w->settings, "internalIDToNameTable");
    int64_t number;
    for (size_t i = 0; i < old.count; i++) {
        if (old.items[i].key && xr_parse_int64(old.items[i].key, &number)) {
            list_id(w, number / IDS_PER_CLASS, number, xr_yaml_text(&old.items[i], "", ""));
        }
    }
    for (size_t i = 0; i < pairs.count; i++) {
        const xr_yaml *first = xr_yaml_list(&pairs.items[i], "first").items;
        if (first && first->key && xr_parse_int64(first->key, &number)) {
            list_id(w, number, xr_yaml_integer(w->task, first, "", 0),
                    xr_yaml_text(&pairs.items[i], "second", ""));
        }
    }
}

/* The table's next id for the class and name, or else the hash of a key such as
 * "Type:Transform->//RootNode/root/Arm/Transform0", which ends in how often it was used before. `path` is
 * NULL for an asset. */
static int64_t make_id(writer *w, xr_class class_id, const char *type, const char *name, const char *path)
{
    listed_ids *listed = xr_map_get_name(&w->table, xr_format(w->task, "%d %s", (int)class_id, name));
    if (listed && listed->taken < listed->ids.count) {
        return listed->ids.items[listed->taken++];
    }
    const bool by_path = path && w->hashes_paths;
    const bool is_component = by_path && class_id != XR_CLASS_GAME_OBJECT;
    const char *key = xr_format(w->task, "Type:%s->%s%s%s", type, by_path ? path : name,
                                is_component ? "/" : "", is_component ? type : "");
    const uint64_t hash = xr_xxh64(xr_format(w->task, "%s%zu", key, count_use(w, key)));
    return hash > INT64_MAX ? -(int64_t)~hash - 1 : (int64_t)hash; /* the same bits, signed */
}

/* Writing. */

static XR_PRINTF(2, 3) void put(writer *w, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    xr_text_vformat(w->task, &w->text, format, arguments);
    va_end(arguments);
}

/* A component's name is empty. JSON's quoting is also YAML's. */
static void start_object(writer *w, xr_class class_id, const char *type, int64_t id, const char *name)
{
    put(w, "--- !u!%d &%" PRId64 "\n%s:\n  m_Name: ", (int)class_id, id, type);
    xr_text_add_json_string(w->task, &w->text, name);
    put(w, "\n");
}

static void start_component(writer *w, xr_class class_id, const char *type, const node *owner)
{
    const int64_t id = class_id == XR_CLASS_TRANSFORM ? owner->transform_id
                                                      : make_id(w, class_id, type, owner->name, owner->path);
    start_object(w, class_id, type, id, "");
    put(w, "  m_GameObject: {fileID: %" PRId64 "}\n", owner->id);
}

/* Nine digits are enough to give any float back exactly. */
static void put_numbers(writer *w, const char *key, const char *letters, const double *numbers)
{
    put(w, "  %s: {", key);
    for (size_t i = 0; letters[i]; i++) {
        put(w, "%s%c: ", i ? ", " : "", letters[i]);
        xr_text_add_number(w->task, &w->text, isfinite(numbers[i]) ? numbers[i] : 0, 9);
    }
    put(w, "}\n");
}

/* Materials. */

/* A name from a model may have either kind of separator. Joining makes them all "/". */
static const char *file_name(xr_task *task, const char *path)
{
    return xr_path_name(xr_path_join(task, "", path));
}

static const char *stem(xr_task *task, const char *path)
{
    const char *name = file_name(task, path);
    const char *dot = strrchr(name, '.');
    return dot ? xr_string_slice(task, name, (size_t)(dot - name)) : name;
}

/* Unity gives a material a name that a file could have. */
static const char *material_name(xr_task *task, const char *written)
{
    char *name = xr_string_copy(task, *written ? written : "No Name");
    for (char *at = name; (at = strpbrk(at, "/\\:*?\"<>|")) != NULL;) {
        *at = '_';
    }
    return name;
}

static const xr_asset *find_asset(writer *w, const char *name)
{
    return xr_asset_by_name(w->reader, w->project, name, w->path);
}

/* Those that the importer's Materials tab replaces with .mat files. */
static void read_remapped_materials(writer *w)
{
    const xr_yaml_items remapped = xr_yaml_list(w->settings, "externalObjects");
    for (size_t i = 0; i < remapped.count; i++) {
        const xr_yaml *each = &remapped.items[i];
        const xr_file_reference to = xr_reference_at(w->reader, each, "second");
        if (to.id && to.guid && strstr(xr_yaml_text(each, "first.type", ""), "Material")) {
            xr_text text = {0};
            xr_text_format(w->task, &text, "{fileID: %" PRId64 ", guid: ", to.id);
            xr_text_add_json_string(w->task, &text, to.guid);
            xr_text_add(w->task, &text, "}");
            xr_map_put_name(w->task, &w->materials,
                            material_name(w->task, xr_yaml_text(each, "first.name", "")), text.items);
        }
    }
}

/* The .mat file that older importers make, and then find by its name. NULL if there is none. */
static const char *external_material(writer *w, const xr_model_material *material, const char *name)
{
    const int64_t naming = xr_yaml_integer(w->task, w->settings, "materials.materialName", NAMED_BY_TEXTURE);
    if (naming == NAMED_BY_TEXTURE && material->texture_name) {
        const char *texture = stem(w->task, material->texture_name);
        name = find_asset(w, xr_format(w->task, "%s.mat", texture)) ? texture : name;
    } else if (naming == NAMED_BY_BOTH) {
        name = xr_format(w->task, "%s-%s", stem(w->task, w->path), name);
    }
    const xr_asset *found = find_asset(w, xr_format(w->task, "%s.mat", name));
    /* Every .mat file's material has this id, as every image's texture has 2800000. */
    return found ? xr_format(w->task, "{fileID: 2100000, guid: %s}", found->guid) : NULL;
}

/* Unity makes it from the model's colour and texture. It has no shader here, and gets the pipeline's own. */
static const char *embedded_material(writer *w, const xr_model_material *material, const char *name)
{
    const int64_t id = make_id(w, XR_CLASS_MATERIAL, "Material", name, NULL);
    const xr_asset *texture =
        material->texture_name ? find_asset(w, file_name(w->task, material->texture_name)) : NULL;
    start_object(w, XR_CLASS_MATERIAL, "Material", id, name);
    put(w, "  m_SavedProperties:\n    m_Colors:\n");
    put_numbers(w, "  - _Color", "rgba", material->color);
    put_numbers(w, "  - _BaseColor", "rgba", material->color);
    if (texture) {
        const char *value = xr_format(w->task, "{m_Texture: {fileID: 2800000, guid: %s}}", texture->guid);
        put(w, "    m_TexEnvs:\n    - _MainTex: %s\n    - _BaseMap: %s\n", value, value);
    }
    return xr_format(w->task, "{fileID: %" PRId64 "}", id);
}

/* The text of a reference to the material. A remapping comes first; then a .mat file that is found by name,
 * unless materialLocation says that materials are embedded; then one that is made from the model. */
static const char *material_reference(writer *w, const xr_model_material *material)
{
    const xr_yaml *options = xr_yaml_get(w->settings, "materials");
    if (!xr_yaml_flag(w->task, options, "importMaterials", true) ||
        !xr_yaml_flag(w->task, options, "materialImportMode", true)) {
        return "{fileID: 10303, guid: 0000000000000000f000000000000000}"; /* Default-Material */
    }
    const char *name = material_name(w->task, xr_spend_text(w->reader, material->name, w->reader->place));
    const char *reference = xr_map_get_name(&w->materials, name);
    if (!reference) {
        reference = xr_yaml_flag(w->task, options, "materialLocation", false)
                        ? NULL
                        : external_material(w, material, name);
        reference = reference ? reference : embedded_material(w, material, name);
        xr_map_put_name(w->task, &w->materials, name, (void *)reference);
    }
    return reference;
}

/* Objects. */

/* The part's Mesh, and the components that draw it. As in Unity, bones or blend shapes make it skinned. */
static void put_renderer(writer *w, size_t index)
{
    const node *owner = &w->nodes[index];
    const xr_named_part *part = &w->model->parts[index];
    const xr_model *mesh = w->meshes[index] = xr_model_part_mesh(&w->reader->task, w->model, index, NULL);
    /* An embedded material is written as it is met, so this must come before the renderer starts. */
    xr_text materials = {0};
    xr_text_add(w->task, &materials, "");
    for (size_t i = 0; i < mesh->submesh_count; i++) {
        xr_text_format(w->task, &materials, "  - %s\n", material_reference(w, mesh->submeshes[i].material));
    }
    const char *name = owner->parent ? owner->name : part->name;
    const int64_t id = make_id(w, XR_CLASS_MESH, "Mesh", name, NULL);
    start_object(w, XR_CLASS_MESH, "Mesh", id, name);
    /* This field is our own. renderers.c takes the vertices from the model's part of that index. */
    put(w, "  part: %zu\n", index);

    const bool has_rig = xr_yaml_integer(w->task, w->settings, "animationType", -1) != RIG_NONE;
    const bool has_shapes =
        part->blend_shape_count > 0 && xr_yaml_flag(w->task, w->settings, "meshes.importBlendShapes", true);
    const bool is_skinned = (part->bone_count > 0 && has_rig) || has_shapes;
    const bool is_hidden =
        part->hidden && xr_yaml_flag(w->task, w->settings, "meshes.importVisibility", false);
    if (!is_skinned) {
        start_component(w, XR_CLASS_MESH_FILTER, "MeshFilter", owner);
        put(w, "  m_Mesh: {fileID: %" PRId64 "}\n", id);
    }
    start_component(w, is_skinned ? XR_CLASS_SKINNED_RENDERER : XR_CLASS_MESH_RENDERER,
                    is_skinned ? "SkinnedMeshRenderer" : "MeshRenderer", owner);
    put(w, "  m_Enabled: %d\n  m_Mesh: {fileID: %" PRId64 "}\n  m_Materials:\n%s  m_Bones:\n", !is_hidden, id,
        materials.items);
    for (size_t i = 0; i < part->bone_count; i++) {
        put(w, "  - {fileID: %" PRId64 "}\n", w->nodes[part->bones[i]].transform_id);
    }
}

static void put_game_object(writer *w, const node *object, const char *name, xr_part_pose pose)
{
    start_object(w, XR_CLASS_GAME_OBJECT, "GameObject", object->id, name);
    start_component(w, XR_CLASS_TRANSFORM, "Transform", object);
    put_numbers(w, "m_LocalPosition", "xyz",
                (const double[]){pose.position.x, pose.position.y, pose.position.z});
    put_numbers(w, "m_LocalRotation", "xyzw",
                (const double[]){pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w});
    put_numbers(w, "m_LocalScale", "xyz", (const double[]){pose.scale.x, pose.scale.y, pose.scale.z});
    put(w, "  m_Father: {fileID: %" PRId64 "}\n", object->parent ? object->parent->transform_id : 0);
}

static node make_node(writer *w, const node *parent, const char *name, const char *path)
{
    xr_spend_text(w->reader, path, w->reader->place);
    const int64_t id = make_id(w, XR_CLASS_GAME_OBJECT, "GameObject", name, path);
    return (node){name, path, parent, id, make_id(w, XR_CLASS_TRANSFORM, "Transform", name, path)};
}

/* Siblings with one name become "B", "B 1" and "B 2". */
static node make_child(writer *w, const node *parent, const char *name)
{
    const size_t earlier = count_use(w, xr_format(w->task, "%s/%s", parent->path, name));
    name = earlier ? xr_format(w->task, "%s %zu", name, earlier) : name;
    return make_node(w, parent, name, xr_format(w->task, "%s/%s", parent->path, name));
}

/* An FBX file's only top node becomes the root itself. XR_NO_PARENT if there is no such node. */
static uint32_t part_at_root(const writer *w)
{
    uint32_t top = XR_NO_PARENT;
    size_t count = 0;
    for (uint32_t i = 0; i < w->model->part_count; i++) {
        top = w->model->parts[i].parent == XR_NO_PARENT ? i : top;
        count += w->model->parts[i].parent == XR_NO_PARENT;
    }
    const bool is_kept = xr_path_has_extension(w->path, ".obj") ||
                         xr_yaml_flag(w->task, w->settings, "meshes.preserveHierarchy", false);
    return count == 1 && !is_kept ? top : XR_NO_PARENT;
}

/* A node's path needs its parent's, and a part may come before its parent. So each climbs to the first
 * ancestor that has a node, and then makes those on the way down. */
static void make_nodes(writer *w, uint32_t root_part)
{
    const xr_named_part *parts = w->model->parts;
    XR_LIST(uint32_t) climbed = {0};
    w->root = make_node(w, NULL, ROOT_NAME, ROOT_NAME "/root");
    w->nodes = XR_NEW_ARRAY(w->task, node, w->model->part_count);
    if (root_part != XR_NO_PARENT) {
        w->nodes[root_part] = w->root;
    }
    for (uint32_t i = 0; i < w->model->part_count; i++) {
        for (uint32_t part = i; part != XR_NO_PARENT && !w->nodes[part].name; part = parts[part].parent) {
            XR_PUSH(w->task, climbed, part);
        }
        while (climbed.count > 0) {
            const uint32_t part = climbed.items[--climbed.count];
            w->nodes[part] =
                make_child(w, parts[part].parent == XR_NO_PARENT ? &w->root : &w->nodes[parts[part].parent],
                           parts[part].name);
        }
    }
}

static void put_prefab(writer *w)
{
    const xr_named_part *parts = w->model->parts;
    const uint32_t root_part = part_at_root(w);
    make_nodes(w, root_part);
    w->meshes = XR_NEW_ARRAY(w->task, const xr_model *, w->model->part_count);
    put_game_object(w, &w->root, stem(w->task, w->path),
                    root_part == XR_NO_PARENT ? XR_POSE_IDENTITY : parts[root_part].pose);
    for (uint32_t i = 0; i < w->model->part_count; i++) {
        if (i != root_part) {
            put_game_object(w, &w->nodes[i], w->nodes[i].name, parts[i].pose);
        }
        if (parts[i].has_mesh) {
            put_renderer(w, i);
        }
    }
}

/* The model. */

/* With the settings of the importer's Model tab. */
static void read_model(writer *w, xr_place wanted_at)
{
    xr_task *task = w->task;
    const xr_yaml *meshes = xr_yaml_get(w->settings, "meshes");
    const xr_yaml *normals = xr_yaml_get(w->settings, "tangentSpace");
    xr_model_import import = XR_MODEL_IMPORT_DEFAULT;
    import.scale = xr_yaml_number(task, meshes, "globalScale", import.scale);
    import.use_file_scale = xr_yaml_flag(task, meshes, "useFileScale", !meshes);
    import.swap_uvs = xr_yaml_flag(task, meshes, "swapUVChannels", false);
    import.calculate_normals = xr_yaml_integer(task, normals, "normalImportMode", 0) == NORMALS_CALCULATED;
    import.smoothing_angle = xr_yaml_number(task, normals, "normalSmoothAngle", import.smoothing_angle);
    import.names_textures_only = import.groups_only = true;
    xr_model_paths paths = {0};
    xr_unity_note_file(w->reader, w->path);
    w->model = xr_model_read(&w->reader->task, w->path, wanted_at, &paths, &import);
    for (size_t i = 0; i < paths.read.count; i++) {
        xr_unity_note_file(w->reader, paths.read.items[i]);
    }
}

xr_unity_file *xr_unity_model_file(xr_unity_reader *reader, xr_unity_project *project, const char *path,
                                   xr_place wanted_at)
{
    writer w = {reader, &reader->scratch, project, path, .settings = xr_import_settings_of(reader, path)};
    read_model(&w, wanted_at);
    w.hashes_paths = xr_yaml_integer(w.task, w.settings, "meshes.fileIdsGeneration", 1) == 2;
    read_tables(&w);
    read_remapped_materials(&w);
    put_prefab(&w);

    /* Messages name the model, but no line of this text. */
    xr_source *source = xr_copy(
        &reader->task, xr_source_from_text(&reader->task, path, w.text.items, w.text.count), sizeof *source);
    source->binary = true;
    xr_unity_file *file = xr_unity_file_parse(reader, project, source);
    file->model = w.model;
    file->meshes = w.meshes;
    return file;
}
