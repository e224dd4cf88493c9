/* Puts prefab instances in place. A scene does not hold an instance's objects, but only a reference to the
 * prefab and a list of overrides. Each of those names an object of the prefab, a path in its fields, and a
 * value. A prefab may hold instances itself, and a variant is a prefab whose root is an instance.
 *
 * A file is expanded once, into one array: its own objects, then a copy of the array of each prefab that it
 * instantiates. A reference within the file is stored as the distance between two objects, which copying does
 * not change. The copies share their fields with the prefab, until an override changes a path in them. */
#include <string.h>

#include "unity/project/reader.h"

enum { MAX_NESTING = 32, MAX_LIST_LENGTH = 1 << 16 };

typedef struct xr_expanded_file {
    xr_expanded_objects objects;
    xr_map by_id;
    bool has_nested_ids; /* Those of the instances' objects are only added to the map when one is wanted. */
    bool is_open;        /* It is being made, so meeting it again is a cycle. */
    size_t depth;        /* How many prefabs it was inside when it was first met. */
    size_t nesting;      /* How many levels of prefabs are inside it. */
} xr_expanded_file;

/* A PrefabInstance, or in files from before Unity 2018.3 a Prefab. */
typedef struct placement {
    xr_unity_object *object;
    const xr_yaml *fields;
    xr_expanded_file *prefab;
    xr_expanded_object *copies; /* of the prefab's objects, in the expansion that holds the instance */
} placement;

typedef XR_LIST(placement) placements;

static xr_expanded_file *expand(xr_unity_reader *reader, xr_unity_file *file, size_t depth,
                                xr_place wanted_at);

/* Fields that were renamed in Unity 2018.3. */
static xr_file_reference renamed_reference(xr_unity_reader *reader, const xr_yaml *fields, const char *name,
                                           const char *old_name)
{
    return xr_reference_at(reader, fields, xr_yaml_get(fields, name) ? name : old_name);
}

/* The id of the prefab instance that an object belongs to, or 0. */
static int64_t instance_id(xr_unity_reader *reader, const xr_yaml *fields)
{
    return renamed_reference(reader, fields, "m_PrefabInstance", "m_PrefabInternal").id;
}

/* Ids. */

/* The first object with an id keeps it. The map borrows the id, so that must not move. */
static void add_id(xr_unity_reader *reader, xr_expanded_file *expansion, const int64_t *id,
                   xr_expanded_object *object)
{
    if (!xr_map_get(&expansion->by_id, id, sizeof *id)) {
        xr_map_put(&reader->scratch, &expansion->by_id, id, sizeof *id, object);
    }
}

/* The object that a file's users know by that id, or NULL. Most overrides name the file's own objects, so the
 * ids of its nested instances are only indexed when one is not found among those. */
static xr_expanded_object *find(xr_unity_reader *reader, xr_expanded_file *expansion, int64_t id)
{
    xr_expanded_object *object = id ? xr_map_get(&expansion->by_id, &id, sizeof id) : NULL;
    if (object || !id || expansion->has_nested_ids) {
        return object;
    }
    expansion->has_nested_ids = true;
    for (size_t i = 0; i < expansion->objects.count; i++) {
        add_id(reader, expansion, &expansion->objects.items[i].id, &expansion->objects.items[i]);
    }
    return xr_map_get(&expansion->by_id, &id, sizeof id);
}

/* The copy of the prefab's object that the reference names, or NULL: an override may outlive its target. */
static xr_expanded_object *find_copy(xr_unity_reader *reader, const placement *placed, int64_t id)
{
    const xr_expanded_object *original = find(reader, placed->prefab, id);
    return original ? placed->copies + (original - placed->prefab->objects.items) : NULL;
}

/* Links. */

static bool is_reference(const xr_yaml *node)
{
    return node->kind == XR_YAML_MAP && node->count > 0 && strcmp(node->items[0].key, "fileID") == 0;
}

/* Turns each reference within the file, under the node, into a link from the owner. */
static void link_references(xr_unity_reader *reader, xr_expanded_file *expansion,
                            const xr_expanded_object *owner, xr_yaml *node)
{
    if (!is_reference(node)) {
        for (size_t i = 0; i < node->count; i++) {
            link_references(reader, expansion, owner, &node->items[i]);
        }
        return;
    }
    const xr_file_reference reference = xr_reference_at(reader, node, "");
    const xr_expanded_object *target =
        reference.guid ? NULL : xr_map_get(&expansion->by_id, &reference.id, sizeof reference.id);
    node->is_linked = target && reference.id;
    node->link = target ? (int32_t)(target - owner) : 0;
}

const xr_expanded_object *xr_linked(const xr_expanded_object *owner, const xr_yaml *reference)
{
    return reference && reference->is_linked && owner[reference->link].class_id ? &owner[reference->link]
                                                                                : NULL;
}

/* Overrides. */

/* Copy on write: gives the collection `count` items that are its own. New ones are empty. What lies under
 * items that were shared is still shared. */
static void own_items(xr_unity_reader *reader, xr_yaml *node, xr_yaml_kind kind, size_t count, xr_place place)
{
    const size_t had = node->kind == kind ? node->count : 0;
    if (!node->owns_items || node->kind != kind || count > had) {
        xr_unity_spend(reader, XR_SPEND_VALUES, count, place);
        xr_yaml *items = XR_NEW_ARRAY(&reader->scratch, xr_yaml, count);
        for (size_t i = 0; i < count; i++) {
            items[i] = i < had ? node->items[i] : (xr_yaml){.key = "", .text = "", .place = place};
            items[i].owns_items = items[i].owns_items && node->owns_items;
        }
        node->items = items;
    }
    node->kind = kind & 3;
    node->count = count & (2 * MAX_LIST_LENGTH - 1);
    node->owns_items = true;
}

/* NULL if the map is too long to be searched. */
static xr_yaml *own_member(xr_unity_reader *reader, xr_yaml *map, const char *key, xr_place place)
{
    const size_t count = map->kind == XR_YAML_MAP ? map->count : 0;
    if (count >= XR_YAML_MAX_FIELDS) {
        return NULL;
    }
    const xr_yaml *found = *key ? xr_yaml_get(map, key) : NULL;
    const size_t index = found ? (size_t)(found - map->items) : count;
    own_items(reader, map, XR_YAML_MAP, found ? count : count + 1, place);
    map->items[index].key = key;
    return &map->items[index];
}

static size_t checked_length(xr_unity_reader *reader, int64_t length, xr_place place)
{
    if (length < 0 || length > MAX_LIST_LENGTH) {
        xr_fail(&reader->task, place, "limit-exceeded", "an override's list must have from 0 to %d items",
                MAX_LIST_LENGTH);
    }
    return (size_t)length;
}

/* NULL for an item past the list's end, which is left from when the list was longer. */
static xr_yaml *own_item(xr_unity_reader *reader, xr_yaml *list, const char *digits, xr_place place)
{
    int64_t index;
    if (list->kind != XR_YAML_LIST || !xr_parse_int64(digits, &index) || index < 0 || index >= list->count) {
        return NULL;
    }
    own_items(reader, list, XR_YAML_LIST, checked_length(reader, list->count, place), place);
    return &list->items[index];
}

/* As in Unity's inspector, a list grows by repeating its last item. */
static void resize(xr_unity_reader *reader, xr_yaml *list, const xr_yaml *size)
{
    const size_t had = list->kind == XR_YAML_LIST ? list->count : 0;
    const size_t count =
        checked_length(reader, xr_yaml_integer(&reader->task, size, "", (int64_t)had), size->place);
    own_items(reader, list, XR_YAML_LIST, count, size->place);
    for (size_t i = had; had > 0 && i < count; i++) {
        /* The repeats share what is under the item, so none of them may change that in place. */
        list->items[had - 1].owns_items = false;
        list->items[i] = list->items[had - 1];
    }
}

/* Follows an override's path, making each collection on the way this copy's own, and puts the value at its
 * end. An example is "m_Materials.Array.data[0]".
 *
 *     path := (KEY | "Array.data[" INDEX "]") "." ... ["." "Array.size"] */
static void set_field(xr_unity_reader *reader, xr_yaml *node, const char *path, const xr_yaml *value)
{
    static const char item[] = "Array.data[";
    while (node && *path) {
        if (strcmp(path, "Array.size") == 0) {
            resize(reader, node, value);
            return;
        }
        const bool is_item = xr_starts_with(path, item);
        path += is_item ? strlen(item) : 0;
        const size_t length = strcspn(path, ".");
        node = is_item
                   ? own_item(reader, node, path, value->place)
                   : own_member(reader, node, xr_string_slice(&reader->scratch, path, length), value->place);
        path += length + (path[length] == '.');
    }
    if (node) {
        const char *key = node->key;
        *node = *value;
        node->key = key;
    }
}

/* The reference is written in the file that holds the instance, so it is linked by that file's ids. */
static void set_reference(xr_unity_reader *reader, xr_expanded_file *expansion, xr_expanded_object *owner,
                          const char *path, const xr_yaml *reference)
{
    xr_yaml linked = *reference;
    link_references(reader, expansion, owner, &linked);
    set_field(reader, &owner->fields, path, &linked);
}

/* Whether the path leads into the data of a script, which was not read. */
static bool is_scripts_own(xr_task *task, const xr_expanded_object *target, const char *path)
{
    return target->class_id == XR_CLASS_SCRIPT &&
           !xr_yaml_get(&target->fields, xr_string_slice(task, path, strcspn(path, ".")));
}

/* An override has both a value and a reference, and the one that it does not use is empty. Unity's files do
 * not always have a list's size before its items, so one call applies the sizes and a second all the rest. */
static void apply_overrides(xr_unity_reader *reader, xr_expanded_file *expansion, const placement *placed,
                            bool sizes)
{
    const xr_yaml_items overrides = xr_yaml_list(placed->fields, "m_Modification.m_Modifications");
    for (size_t i = 0; i < overrides.count; i++) {
        const xr_yaml *each = &overrides.items[i];
        const char *path = xr_yaml_text(each, "propertyPath", NULL);
        if (!path || (strstr(path, ".Array.size") != NULL) != sizes) {
            continue;
        }
        xr_expanded_object *target =
            find_copy(reader, placed, xr_yaml_integer(&reader->task, each, "target.fileID", 0));
        const xr_yaml *value = xr_yaml_get(each, "value");
        const xr_yaml *reference = xr_yaml_get(each, "objectReference");
        if (!target || is_scripts_own(&reader->scratch, target, path)) {
            continue;
        }
        if (reference && is_reference(reference) && xr_reference_at(reader, reference, "").id) {
            set_reference(reader, expansion, target, path, reference);
        } else if (value && value->kind == XR_YAML_SCALAR) {
            set_field(reader, &target->fields, path, value);
        }
    }
}

/* Links are distances, so a removed object must keep its slot in the array. It only loses its class. */
static void remove_listed(xr_unity_reader *reader, const placement *placed, const char *path)
{
    const xr_yaml_items removed = xr_yaml_list(placed->fields, path);
    for (size_t i = 0; i < removed.count; i++) {
        xr_expanded_object *target =
            find_copy(reader, placed, xr_reference_at(reader, &removed.items[i], "").id);
        if (target) {
            target->class_id = 0;
        }
    }
}

/* Gives the instance's root the parent that the file chose for it. */
static void hang_root(xr_unity_reader *reader, xr_expanded_file *expansion, const placement *placed)
{
    const xr_yaml *parent = xr_yaml_get(placed->fields, "m_Modification.m_TransformParent");
    for (size_t i = 0; parent && is_reference(parent) && i < placed->prefab->objects.count; i++) {
        xr_expanded_object *each = &placed->copies[i];
        const bool is_transform =
            each->class_id == XR_CLASS_TRANSFORM || each->class_id == XR_CLASS_RECT_TRANSFORM;
        if (is_transform && !xr_reference_at(reader, &each->fields, "m_Father").id) {
            set_reference(reader, expansion, each, "m_Father", parent);
        }
    }
}

/* The file's own objects. */

/* The classes that are drawn, or that place or light what is. */
static bool is_read_whole(int32_t class_id)
{
    return class_id == XR_CLASS_GAME_OBJECT || class_id == XR_CLASS_TRANSFORM ||
           class_id == XR_CLASS_RECT_TRANSFORM || class_id == XR_CLASS_MESH_FILTER ||
           class_id == XR_CLASS_MESH_RENDERER || class_id == XR_CLASS_SKINNED_RENDERER ||
           class_id == XR_CLASS_LOD_GROUP || class_id == XR_CLASS_CAMERA || class_id == XR_CLASS_SKYBOX ||
           class_id == XR_CLASS_LIGHT || class_id == XR_CLASS_REFLECTION_PROBE ||
           class_id == XR_CLASS_RENDER_SETTINGS || class_id == XR_CLASS_LIGHTMAP_SETTINGS;
}

/* Of what is left out, the note only needs the owner, whether it is enabled, and which script it is. Unity
 * saves those first, in that order. A ParticleSystem has only the first of them, and thousands of lines after
 * it. */
static xr_yaml fields_of(xr_unity_reader *reader, const xr_unity_object *object)
{
    if (is_read_whole(object->class_id)) {
        return xr_object_head(reader, object, NULL);
    }
    const char *last_key = object->class_id == XR_CLASS_SCRIPT            ? "m_Script"
                           : object->class_id == XR_CLASS_PARTICLE_SYSTEM ? "m_GameObject"
                                                                          : "m_Enabled";
    const xr_yaml head = xr_object_head(reader, object, last_key);
    return xr_is_script(&head, XR_URP_CAMERA_SCRIPT) ? xr_object_head(reader, object, NULL) : head;
}

/* Some old scenes hold whole copies of a prefab's objects, which must not be made a second time. Returns the
 * ids of those instances. */
static xr_map add_own_objects(xr_unity_reader *reader, const xr_unity_file *file, xr_expanded_file *expansion)
{
    xr_map copied = {0};
    for (size_t i = 0; i < file->objects.count; i++) {
        const xr_unity_object *object = &file->objects.items[i];
        if (object->is_stripped ||
            (!is_read_whole(object->class_id) && xr_class_omission(object->class_id) == XR_OMIT_NOTHING)) {
            continue;
        }
        const xr_expanded_object own = {object->id, object->class_id, fields_of(reader, object)};
        xr_unity_spend(reader, XR_SPEND_OBJECTS, 1, own.fields.place);
        XR_PUSH(&reader->scratch, expansion->objects, own);
        const int64_t owner = object->class_id == XR_CLASS_GAME_OBJECT ? instance_id(reader, &own.fields) : 0;
        if (owner) {
            xr_map_add(&reader->scratch, &copied, &owner, sizeof owner);
        }
    }
    return copied;
}

/* Instances. */

static void *load_prefab(xr_unity_reader *reader, xr_file_reference reference)
{
    const size_t depth = xr_referring_file(reader, reference)->expansion->depth + 1;
    return expand(reader, xr_referenced_file(reader, reference), depth, reference.place);
}

/* The name that the first override of one gives, for a message; or NULL. */
static const char *instance_name(const xr_yaml *fields)
{
    const xr_yaml_items overrides = xr_yaml_list(fields, "m_Modification.m_Modifications");
    for (size_t i = 0; i < overrides.count; i++) {
        if (strcmp(xr_yaml_text(&overrides.items[i], "propertyPath", ""), "m_Name") == 0) {
            return xr_yaml_text(&overrides.items[i], "value", NULL);
        }
    }
    return NULL;
}

/* NULL, with a warning for its first instance, if it cannot be read. */
static xr_expanded_file *find_prefab(xr_unity_reader *reader, const xr_yaml *fields, xr_file_reference source)
{
    source.id = XR_PREFAB_ID;
    const xr_loaded prefab = xr_load_once(reader, "prefab", source, load_prefab);
    if (prefab.cause && prefab.is_new) {
        const char *name = instance_name(fields);
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING, source.place, XR_MISSING_ASSET,
                  "the instances of this prefab or model%s are left out: %s",
                  name ? xr_format(&reader->scratch, ", such as \"%s\",", name) : "", prefab.cause);
    }
    return prefab.asset;
}

static _Noreturn void fail_nesting(xr_unity_reader *reader, xr_place place)
{
    xr_fail(&reader->task, place, "limit-exceeded", "prefabs are nested more than %d deep", MAX_NESTING);
}

/* Expands each prefab that the file has an instance of, and makes room for all the copies. */
static placements find_placements(xr_unity_reader *reader, xr_unity_file *file, const xr_map *copied)
{
    xr_expanded_file *expansion = file->expansion;
    placements found = {0};
    size_t total = expansion->objects.count;
    for (size_t i = 0; i < file->objects.count; i++) {
        xr_unity_object *object = &file->objects.items[i];
        if (object->class_id != XR_CLASS_PREFAB_INSTANCE || object->is_stripped ||
            xr_map_get(copied, &object->id, sizeof object->id)) {
            continue;
        }
        const xr_yaml *fields = xr_object_fields(reader, object);
        const xr_file_reference source =
            renamed_reference(reader, fields, "m_SourcePrefab", "m_ParentPrefab");
        xr_expanded_file *prefab = source.guid ? find_prefab(reader, fields, source) : NULL;
        if (!prefab) {
            continue;
        }
        xr_unity_spend(reader, XR_SPEND_OBJECTS, prefab->objects.count, source.place);
        XR_PUSH(&reader->scratch, found, (placement){object, fields, prefab, NULL});
        total += prefab->objects.count;
        /* A prefab that was expanded earlier is not entered again, so the depth of the recursion alone would
         * not show how deep the nesting is. */
        expansion->nesting = prefab->nesting < expansion->nesting ? expansion->nesting : prefab->nesting + 1;
        if (expansion->nesting > MAX_NESTING) {
            fail_nesting(reader, source.place);
        }
    }
    XR_RESERVE(&reader->scratch, expansion->objects, total);
    return found;
}

/* Outside the file, an object of an instance goes by the exclusive or of its own id and the instance's,
 * without the sign bit. That is Unity's rule, and overrides of nested prefabs name their targets by it. */
static void copy_prefab(xr_expanded_file *expansion, placement *placed)
{
    placed->copies = expansion->objects.items + expansion->objects.count;
    for (size_t i = 0; i < placed->prefab->objects.count; i++) {
        xr_expanded_object copy = placed->prefab->objects.items[i];
        copy.id = (copy.id ^ placed->object->id) & INT64_MAX;
        copy.fields.owns_items = false;
        expansion->objects.items[expansion->objects.count++] = copy;
    }
}

/* To refer to an object of an instance, a file has a stripped object with an id of its own. This gives that
 * id to the copy. */
static void name_stripped(xr_unity_reader *reader, xr_unity_file *file, const placements *all)
{
    xr_map by_id = {0};
    for (size_t i = 0; i < all->count; i++) {
        xr_map_put(&reader->scratch, &by_id, &all->items[i].object->id, sizeof(int64_t), &all->items[i]);
    }
    for (size_t i = 0; i < file->objects.count; i++) {
        xr_unity_object *object = &file->objects.items[i];
        const xr_yaml *fields = object->is_stripped ? xr_object_fields(reader, object) : NULL;
        const int64_t owner = instance_id(reader, fields);
        const placement *placed = fields ? xr_map_get(&by_id, &owner, sizeof owner) : NULL;
        const int64_t source =
            renamed_reference(reader, fields, "m_CorrespondingSourceObject", "m_PrefabParentObject").id;
        xr_expanded_object *copy = placed ? find_copy(reader, placed, source) : NULL;
        if (copy) {
            copy->id = object->id;
            add_id(reader, file->expansion, &object->id, copy);
        }
    }
}

/* References can be linked only when all the copies have their ids, and overrides may hold references. */
static void fill(xr_unity_reader *reader, xr_unity_file *file)
{
    xr_expanded_file *expansion = file->expansion;
    const xr_map copied = add_own_objects(reader, file, expansion);
    const size_t own_count = expansion->objects.count;
    const placements all = find_placements(reader, file, &copied);
    for (size_t i = 0; i < own_count; i++) {
        add_id(reader, expansion, &expansion->objects.items[i].id, &expansion->objects.items[i]);
    }
    for (size_t i = 0; i < all.count; i++) {
        copy_prefab(expansion, &all.items[i]);
    }
    name_stripped(reader, file, &all);
    for (size_t i = 0; i < own_count; i++) {
        link_references(reader, expansion, &expansion->objects.items[i], &expansion->objects.items[i].fields);
    }
    for (const placement *placed = all.items; all.count && placed < all.items + all.count; placed++) {
        hang_root(reader, expansion, placed);
        apply_overrides(reader, expansion, placed, true);
        apply_overrides(reader, expansion, placed, false);
        remove_listed(reader, placed, "m_Modification.m_RemovedComponents");
        remove_listed(reader, placed, "m_Modification.m_RemovedGameObjects");
    }
}

static xr_expanded_file *expand(xr_unity_reader *reader, xr_unity_file *file, size_t depth,
                                xr_place wanted_at)
{
    if (file->expansion && file->expansion->is_open) {
        xr_fail(&reader->task, wanted_at, "prefab-cycle", "'%s' contains an instance of itself",
                file->source->path);
    }
    if (depth > MAX_NESTING) {
        fail_nesting(reader, wanted_at);
    }
    if (!file->expansion) {
        file->expansion = XR_NEW(&reader->scratch, xr_expanded_file);
        *file->expansion = (xr_expanded_file){.is_open = true, .depth = depth};
        fill(reader, file);
        file->expansion->is_open = false;
    }
    return file->expansion;
}

xr_expanded_objects xr_expand(xr_unity_reader *reader, xr_unity_file *file)
{
    /* Nothing is being expanded now, so one that is open has failed before. Doing it again gives its error.
     */
    if (file->expansion && file->expansion->is_open) {
        file->expansion = NULL;
    }
    return expand(reader, file, 0, XR_NOWHERE)->objects;
}
