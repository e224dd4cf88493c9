/* Gathers components under their GameObjects, and those under their parents.
 *
 * Unity saves a GameObject and each of its components as separate objects, in any order. A component names
 * its owner in m_GameObject, and a Transform names its parent's Transform in m_Father. The lists that lead
 * the other way, m_Component and m_Children, are not read: a prefab's lack whatever an instance adds to
 * it. */
#include "unity/project/reader.h"

#define URP_LIGHT_SCRIPT "474bcb49853aa07438625e644c072ee6"

static xr_game_object *owner_of(const xr_unity_reader *reader, const xr_expanded_object *object)
{
    return object ? reader->owners[object - reader->expanded.items] : NULL;
}

xr_game_object *xr_linked_game_object(const xr_unity_reader *reader, const xr_expanded_object *owner,
                                      const xr_yaml *reference)
{
    return owner_of(reader, xr_linked(owner, reference));
}

/* Components. */

/* A disabled component counts as absent. Of all scripts, only URP's settings for a camera are kept. */
static void attach(xr_task *task, xr_game_object *object, const xr_expanded_object *component)
{
    const xr_expanded_object *if_enabled =
        xr_yaml_flag(task, &component->fields, "m_Enabled", true) ? component : NULL;
    switch (component->class_id) {
    case XR_CLASS_TRANSFORM:
    case XR_CLASS_RECT_TRANSFORM: object->transform = component; break;
    case XR_CLASS_MESH_FILTER: object->filter = component; break;
    case XR_CLASS_MESH_RENDERER:
    case XR_CLASS_SKINNED_RENDERER: object->renderer = if_enabled ? if_enabled : object->renderer; break;
    case XR_CLASS_CAMERA: object->camera = if_enabled; break;
    case XR_CLASS_SKYBOX: object->skybox = if_enabled; break;
    case XR_CLASS_REFLECTION_PROBE: object->probe = if_enabled; break;
    case XR_CLASS_LIGHT: object->light = if_enabled; break;
    default:
        object->camera_data =
            xr_is_script(&component->fields, XR_URP_CAMERA_SCRIPT) ? component : object->camera_data;
        break;
    }
}

static void gather_components(xr_unity_reader *reader)
{
    const xr_expanded_objects all = reader->expanded;
    for (size_t i = 0; i < all.count; i++) {
        if (all.items[i].class_id == XR_CLASS_GAME_OBJECT) {
            reader->owners[i] = XR_NEW(&reader->scratch, xr_game_object);
            reader->owners[i]->self = &all.items[i];
        }
    }
    for (size_t i = 0; i < all.count; i++) {
        const xr_expanded_object *each = &all.items[i];
        const xr_expanded_object *owner = xr_linked(each, xr_yaml_get(&each->fields, "m_GameObject"));
        if (each->class_id > XR_CLASS_GAME_OBJECT && owner && owner->class_id == XR_CLASS_GAME_OBJECT) {
            reader->owners[i] = owner_of(reader, owner);
            attach(&reader->task, reader->owners[i], each);
        }
    }
}

/* Transforms. */

static xr_transform read_transform(xr_task *task, const xr_yaml *fields)
{
    xr_transform local = {.orientation = XR_ORIENTATION_QUATERNION};
    double q[] = {0, 0, 0, 1};
    local.parts[XR_TRANSFORM_POSITION] = xr_yaml_vec3(task, fields, "m_LocalPosition", (xr_vec3){0, 0, 0});
    xr_yaml_numbers(task, fields, "m_LocalRotation", "xyzw", q);
    local.quaternion = xr_quat_normalize((xr_quat){q[0], q[1], q[2], q[3]});
    local.parts[XR_TRANSFORM_SCALE] = xr_yaml_vec3(task, fields, "m_LocalScale", (xr_vec3){1, 1, 1});
    return local;
}

/* A RectTransform saves its x and y as the offset of its pivot from its anchors, which are fractions of the
 * parent's rectangle. Its size is that between the anchors, plus m_SizeDelta. The offset starts from the
 * point that divides the anchors as the pivot divides the rectangle, and a position counts from the parent's
 * pivot. */
static void anchor(xr_task *task, xr_game_object *object)
{
    static const xr_game_object no_parent = {0};
    const xr_game_object *parent = object->parent ? object->parent : &no_parent;
    const xr_yaml *fields = &object->transform->fields;
    double least[2] = {0};
    double most[2] = {0};
    double at[2] = {0};
    xr_yaml_numbers(task, fields, "m_AnchorMin", "xy", least);
    xr_yaml_numbers(task, fields, "m_AnchorMax", "xy", most);
    xr_yaml_numbers(task, fields, "m_AnchoredPosition", "xy", at);
    xr_yaml_numbers(task, fields, "m_SizeDelta", "xy", object->rect_size);
    xr_yaml_numbers(task, fields, "m_Pivot", "xy", object->pivot);
    for (size_t axis = 0; axis < 2; axis++) {
        const double span = most[axis] - least[axis];
        object->rect_size[axis] += span * parent->rect_size[axis];
        at[axis] +=
            (least[axis] + span * object->pivot[axis] - parent->pivot[axis]) * parent->rect_size[axis];
    }
    object->local.parts[XR_TRANSFORM_POSITION].x = at[0];
    object->local.parts[XR_TRANSFORM_POSITION].y = at[1];
}

/* Its parent must come first. Inactive objects are placed too, since they may be bones. */
static void place(xr_unity_reader *reader, xr_game_object *object, bool is_prefab)
{
    const xr_game_object *parent = object->parent;
    const xr_yaml *fields = &object->self->fields;
    object->name = xr_spend_text(reader, xr_yaml_text(fields, "m_Name", "GameObject"), fields->place);
    object->is_active = parent ? parent->is_active : true;
    object->is_active &= (is_prefab && !parent) || xr_yaml_flag(&reader->task, fields, "m_IsActive", true);
    object->local = read_transform(&reader->task, &object->transform->fields);
    if (object->transform->class_id == XR_CLASS_RECT_TRANSFORM) {
        anchor(&reader->task, object);
    }
    object->to_world = xr_transform_matrix(&object->local);
    /* The rotation is kept apart from the matrix, which a parent's uneven scale would skew. */
    object->world_rotation = object->local.quaternion;
    if (parent) {
        object->to_world = xr_affine_multiply(&parent->to_world, &object->to_world);
        object->world_rotation = xr_quat_multiply(parent->world_rotation, object->world_rotation);
    }
}

xr_transform xr_world_pose(const xr_game_object *object)
{
    xr_transform pose = xr_transform_default();
    pose.parts[XR_TRANSFORM_POSITION] = xr_affine_point(&object->to_world, (xr_vec3){0, 0, 0});
    pose.quaternion = xr_quat_normalize(object->world_rotation);
    pose.orientation = XR_ORIENTATION_QUATERNION;
    return pose;
}

/* The tree. */

/* Lists the roots under `top`. What hangs from a missing or removed object goes under `lost`. It goes
 * backwards, so that siblings end up in the order of the file. Returns how many objects it linked. */
static size_t link_parents(xr_unity_reader *reader, xr_game_object *top, xr_game_object *lost)
{
    size_t count = 0;
    for (size_t i = reader->expanded.count; i-- > 0;) {
        xr_game_object *object = reader->owners[i];
        if (object && object->self == &reader->expanded.items[i] && object->transform) {
            const xr_yaml *father = xr_yaml_get(&object->transform->fields, "m_Father");
            object->parent = xr_linked_game_object(reader, object->transform, father);
            xr_game_object *holder = object->parent && object->parent->transform ? object->parent
                                     : xr_reference_at(reader, father, "").id    ? lost
                                                                                 : top;
            object->next_sibling = holder->first_child;
            holder->first_child = object;
            count++;
        }
    }
    return count;
}

/* The one after it, parents first, as Unity's Hierarchy window lists them. */
static xr_game_object *next_in_tree(xr_game_object *object)
{
    if (object->first_child) {
        return object->first_child;
    }
    while (object && !object->next_sibling) {
        object = object->parent;
    }
    return object ? object->next_sibling : NULL;
}

/* An object in a circle hangs from no root, so it was never placed and has no name. */
static _Noreturn void fail_cycle(xr_unity_reader *reader)
{
    const xr_game_object *object = NULL;
    for (size_t i = 0; !object || object->name || !object->transform; i++) {
        object = reader->owners[i];
    }
    xr_fail(&reader->task, xr_yaml_place(&object->transform->fields, "m_Father"), "parent-cycle",
            "the parents of \"%s\" go round in a circle", xr_yaml_text(&object->self->fields, "m_Name", ""));
}

/* Places every object, and lists the active ones. The lost ones are never drawn, but they are walked too, so
 * that any object which is left over must be in a circle of parents. */
static void order_objects(xr_unity_reader *reader, bool is_prefab)
{
    xr_game_object top = {0};
    xr_game_object lost = {0};
    size_t unseen = link_parents(reader, &top, &lost);
    for (xr_game_object *object = top.first_child; object; object = next_in_tree(object), unseen--) {
        place(reader, object, is_prefab);
        if (object->is_active) {
            XR_PUSH(&reader->scratch, reader->active, object);
        }
    }
    for (xr_game_object *object = lost.first_child; object; object = next_in_tree(object), unseen--) {
        place(reader, object, false);
        object->is_active = false;
    }
    if (unseen > 0) {
        fail_cycle(reader);
    }
}

/* What is not drawn. */

/* Only the finest level of detail is drawn. A renderer may be in several levels, so that one comes last. */
static void hide_lesser_lods(xr_unity_reader *reader, const xr_expanded_object *group)
{
    const xr_yaml_items levels = xr_yaml_list(&group->fields, "m_LODs");
    for (size_t level = levels.count; level-- > 0;) {
        const xr_yaml_items renderers = xr_yaml_list(&levels.items[level], "renderers");
        xr_unity_spend(reader, XR_SPEND_VALUES, 1 + renderers.count, group->fields.place);
        for (size_t i = 0; i < renderers.count; i++) {
            xr_game_object *object =
                xr_linked_game_object(reader, group, xr_yaml_get(&renderers.items[i], "renderer"));
            if (object) {
                object->is_lesser_lod = level > 0;
            }
        }
    }
}

/* The scripts of a RectTransform are UI, and those that URP adds only hold settings. */
static void note_component(xr_unity_reader *reader, const xr_game_object *object,
                           const xr_expanded_object *component)
{
    const xr_omission omission = xr_class_omission(component->class_id);
    if (omission == XR_OMIT_NOTHING || xr_is_script(&component->fields, XR_URP_CAMERA_SCRIPT) ||
        xr_is_script(&component->fields, URP_LIGHT_SCRIPT)) {
        return;
    }
    const bool is_ui = omission == XR_OMIT_SCRIPTS && object->transform->class_id == XR_CLASS_RECT_TRANSFORM;
    xr_omit(reader, is_ui ? XR_OMIT_UI : omission, object->name);
}

void xr_read_hierarchy(xr_unity_reader *reader, xr_unity_file *file, bool is_prefab)
{
    reader->settings = xr_project_settings(reader, file->project);
    reader->active.count = 0;
    reader->expanded = xr_expand(reader, file);
    /* A JSON scene may place one prefab many times, and each costs as much as an instance. */
    if (is_prefab) {
        xr_unity_spend(reader, XR_SPEND_OBJECTS, reader->expanded.count, (xr_place){file->source, 0});
    }
    reader->owners = XR_NEW_ARRAY(&reader->scratch, xr_game_object *, reader->expanded.count);
    gather_components(reader);
    order_objects(reader, is_prefab);
    for (size_t i = 0; i < reader->expanded.count; i++) {
        const xr_expanded_object *each = &reader->expanded.items[i];
        const xr_game_object *object = reader->owners[i];
        if (!object || !object->is_active || !xr_yaml_flag(&reader->task, &each->fields, "m_Enabled", true)) {
            continue;
        }
        if (each->class_id == XR_CLASS_LOD_GROUP) {
            hide_lesser_lods(reader, each);
        }
        note_component(reader, object, each);
    }
}
