/* Changes to a scene: edits, such as those of --set, and the public calls that move things and set
 * properties. Each finds what its name stands for. An edit is afterwards checked to have had an effect. */
#include <string.h>

#include "scene/builder.h"
#include "unity/pipeline/loader.h"

#define EVERY "*"
#define REPLACEMENT "replacement"

typedef XR_LIST(xr_material *) material_list;

/* All that has one name. */
typedef struct namesakes {
    material_list materials;
    material_list own_copies; /* of materials, by the objects */
    XR_LIST(xr_object *) objects;
    XR_LIST(xr_part *) parts;
} namesakes;

typedef struct xr_applied_edit {
    const xr_edit_desc *given;
    const char *name, *pass;
    xr_task *task; /* Holds the list. */
    material_list materials;
    xr_usage *usage;
    bool existed; /* The property is listed, or had a value already. */
} applied_edit;

/* Names. */

static namesakes *enter_name(xr_loader *loader, const char *name)
{
    return xr_map_slot_name(loader->task, &loader->scene->named, name, sizeof(namesakes));
}

static void enter_material(xr_loader *loader, xr_material *material)
{
    namesakes *entry = enter_name(loader, material->name);
    XR_PUSH(loader->task, entry->materials, material);
    if (material->owner) {
        entry = enter_name(loader, material->owner->name);
        XR_PUSH(loader->task, entry->own_copies, material);
    }
}

/* NULL if nothing has the name. */
static const namesakes *look_up(xr_loader *loader, const char *name)
{
    xrast_scene *scene = loader->scene;
    if (!scene->is_named) {
        scene->named = (xr_map){0};
        for (size_t i = 0; i < scene->materials.count; i++) {
            enter_material(loader, scene->materials.items[i]);
        }
        for (size_t i = 0; i < scene->objects.count; i++) {
            namesakes *entry = enter_name(loader, scene->objects.items[i].name);
            XR_PUSH(loader->task, entry->objects, &scene->objects.items[i]);
        }
        for (size_t i = 0; i < scene->parts.count; i++) {
            namesakes *entry = enter_name(loader, scene->parts.items[i].object->name);
            XR_PUSH(loader->task, entry->parts, &scene->parts.items[i]);
        }
        scene->is_named = true;
    }
    return xr_map_get_name(&scene->named, name);
}

/* An object gets materials of its own, so that others which shared them stay as they were. */
static xr_material *own_material(xr_loader *loader, xr_part *part)
{
    if (part->material->owner != part->object) {
        part->material = xr_material_derive(loader, part->material, part->object);
        loader->scene->plan_is_stale = true;
        enter_material(loader, part->material);
    }
    return part->material;
}

static void add_materials(xr_loader *loader, applied_edit *edit, const namesakes *found)
{
    for (size_t i = 0; i < found->materials.count; i++) {
        XR_PUSH(edit->task, edit->materials, found->materials.items[i]);
    }
    /* An object's own properties also reach the materials of redraws, so a change to one must too. */
    for (size_t i = 0; edit->given->kind == XR_EDIT_PROPERTY && i < found->own_copies.count; i++) {
        xr_material *copy = found->own_copies.items[i];
        if (xr_values_find(&copy->values, edit->given->property.name.text)) {
            XR_PUSH(edit->task, edit->materials, copy);
        }
    }
    /* A material that is written in place has its object's name, and was found above. */
    for (size_t i = 0; i < found->parts.count; i++) {
        xr_part *part = found->parts.items[i];
        if (strcmp(part->material->name, edit->name) != 0) {
            xr_material *material = own_material(loader, part);
            XR_PUSH(edit->task, edit->materials, material);
        }
    }
}

/* Returns whether the name stands for anything. */
static bool find_materials(xr_loader *loader, applied_edit *edit, const char *name)
{
    const xrast_scene *scene = loader->scene;
    const namesakes *found = look_up(loader, name);
    edit->name = name;
    if (strcmp(name, EVERY) == 0) {
        for (size_t i = 0; i < scene->materials.count; i++) {
            XR_PUSH(edit->task, edit->materials, scene->materials.items[i]);
        }
    } else if (found) {
        add_materials(loader, edit, found);
    }
    return edit->materials.count > 0 || strcmp(name, REPLACEMENT) == 0;
}

static _Noreturn void fail_unknown_name(xr_loader *loader, const applied_edit *edit)
{
    xr_task *task = edit->task;
    const xrast_scene *scene = loader->scene;
    xr_strings names = {0};
    for (size_t i = 0; i < scene->materials.count; i++) {
        XR_PUSH(task, names, scene->materials.items[i]->name);
    }
    for (size_t i = 0; i < scene->parts.count; i++) {
        XR_PUSH(task, names, scene->parts.items[i].object->name);
    }
    XR_PUSH(task, names, REPLACEMENT);
    xr_fail(task, edit->given->target.place, "override-unmatched",
            "the scene draws no material or object named \"%s\"%s", edit->name,
            xr_did_you_mean(task, edit->name, names.items, names.count, sizeof *names.items));
}

/* A name may itself hold dots, so it is tried whole before its end is taken for a pass. */
static void find_target(xr_loader *loader, applied_edit *edit)
{
    const xr_edit_desc *given = edit->given;
    if (find_materials(loader, edit, given->target.text)) {
        return;
    }
    if (given->kind != XR_EDIT_STATE || !given->owner || !find_materials(loader, edit, given->owner)) {
        fail_unknown_name(loader, edit);
    }
    edit->pass = given->pass.text;
}

/* Applying. */

/* The part of the argument after its target, at which an error points. */
static xr_place member_place(const applied_edit *edit)
{
    const xr_edit_desc *given = edit->given;
    return given->kind == XR_EDIT_QUEUE   ? given->queue.place
           : given->kind != XR_EDIT_STATE ? given->property.name.place
           : edit->pass                   ? given->pass.place
                                          : given->state.place;
}

/* Edits form a list from the latest back. No entry ever changes, so a variant of the scene can add to the
 * original's list without disturbing it. */
static void lay_over(xr_task *task, const xr_state_edit **edits, xr_state_edit edit)
{
    edit.earlier = *edits;
    *edits = xr_copy(task, &edit, sizeof edit);
}

/* An edit that found no materials named the replacement, and goes to every camera's. */
static void set_state(xr_loader *loader, applied_edit *edit)
{
    xr_task *task = loader->task;
    edit->usage = XR_NEW(task, xr_usage);
    const xr_state_edit state = {edit->pass, xr_parse_state(task, edit->given->state), edit->usage, NULL};
    for (size_t i = 0; i < edit->materials.count; i++) {
        lay_over(task, &edit->materials.items[i]->edits, state);
    }
    for (size_t i = 0; edit->materials.count == 0 && i < loader->scene->cameras.count; i++) {
        lay_over(task, &loader->scene->cameras.items[i].replacement_edits, state);
    }
}

static void set_in_materials(xr_loader *loader, applied_edit *edit)
{
    const xr_edit_desc *given = edit->given;
    if (edit->materials.count == 0) {
        xr_fail(
            loader->task, member_place(edit), "override-unmatched",
            "a replacement has only its render state to set: its queues and properties are the objects' own");
    }
    edit->existed = given->kind == XR_EDIT_QUEUE;
    edit->usage = edit->existed ? NULL : xr_usage_create(loader, &given->property, edit->materials.items[0]);
    for (size_t i = 0; i < edit->materials.count; i++) {
        xr_material *material = edit->materials.items[i];
        if (given->kind == XR_EDIT_QUEUE) {
            xr_material_set_queue(loader->task, material, &given->queue);
        } else {
            edit->existed |= xr_material_value(material, given->property.name.text) != NULL;
            xr_set_property(loader, material, &given->property, edit->usage);
        }
    }
}

void xr_apply_edits(xr_loader *loader, const xr_description *description)
{
    for (size_t i = 0; i < description->edits.count; i++) {
        const xr_edit_desc *given = &description->edits.items[i];
        applied_edit edit = {.given = given, .task = loader->task};
        if (given->kind == XR_EDIT_GLOBAL) {
            edit.existed = xr_values_find(&loader->scene->globals, given->property.name.text) != NULL;
            edit.usage = xr_usage_create(loader, &given->property, NULL);
            xr_set_property(loader, NULL, &given->property, edit.usage);
        } else {
            find_target(loader, &edit);
            (given->kind == XR_EDIT_STATE ? set_state : set_in_materials)(loader, &edit);
        }
        XR_PUSH(loader->task, loader->edits, edit);
    }
}

/* Checking. */

static const char *suggest_member(const xr_loader *loader, const applied_edit *edit)
{
    const char *name = edit->given->property.name.text;
    const char *names[XR_STATE_COMMAND_COUNT + 1] = {"queue"};
    memcpy(names + 1, xr_state_commands, sizeof xr_state_commands);
    const char *property = xr_suggest_property(loader, name, edit->materials.items[0]->shader);
    return *property ? property : xr_did_you_mean(loader->task, name, names, XR_COUNT(names), sizeof *names);
}

static bool reaches_a_camera(const xr_loader *loader, const applied_edit *edit)
{
    bool seen = edit->materials.count == 0;
    for (size_t i = 0; i < edit->materials.count; i++) {
        seen |= loader->material_plans[edit->materials.items[i]->index].seen;
    }
    return seen;
}

/* An edit had an effect if a camera sees its material, and it either replaced a value or was read.
 * Otherwise it is most likely a typing mistake, and the picture would silently be the unedited one. */
static void check_edit(const xr_loader *loader, const applied_edit *edit)
{
    xr_task *task = loader->task;
    const bool seen = reaches_a_camera(loader, edit);
    if (seen && (edit->existed || edit->usage->read)) {
        return;
    }
    const xr_place place = member_place(edit);
    const char *member = edit->given->property.name.text;
    if (seen && edit->pass) {
        xr_fail(task, place, "override-unmatched", "\"%s\" draws no pass \"%s\"; passes count from 0",
                edit->name, edit->pass);
    }
    if (!seen || edit->given->kind == XR_EDIT_STATE) {
        xr_fail(task, place, "override-unmatched", "no camera draws with \"%s\"", edit->name);
    }
    if (edit->name) {
        xr_fail(task, place, "override-unmatched", "\"%s\" has no property \"%s\", and no shader reads one%s",
                edit->name, member, suggest_member(loader, edit));
    }
    xr_fail(task, place, "override-unmatched",
            "no shader reads a global \"%s\"; a material's own property comes first, and is set by NAME.%s "
            "or *.%s",
            member, member, member);
}

void xr_check_edits(const xr_loader *loader)
{
    for (size_t i = 0; i < loader->edits.count; i++) {
        check_edit(loader, &loader->edits.items[i]);
    }
}

/* The public calls. A move, or new numbers for a uniform, only overwrites what the next frame will read.
 * Anything more marks the plan as stale, and the next frame makes it again. */

typedef struct request {
    xrast_scene *scene;
    const char *name;
    size_t index;
    bool is_light; /* Otherwise the index is a camera's. */
    const xrast_transform *transform;
    const xrast_property *property;
} request;

static void move_object(xr_task *task, void *data)
{
    const request *asked = data;
    xrast_scene *scene = asked->scene;
    const xr_transform transform = xr_transform_from_public(task, asked->transform, XR_NOWHERE);
    xr_task lasting = xr_task_in(task, scene->arena);
    const namesakes *found = look_up(&(xr_loader){&lasting, .scene = scene}, asked->name);
    if (!found || found->objects.count == 0) {
        xr_fail(task, XR_NOWHERE, "unknown-object", "the scene has no object named \"%s\"%s", asked->name,
                xr_did_you_mean(task, asked->name, &scene->objects.items->name, scene->objects.count,
                                sizeof(xr_object)));
    }
    for (size_t i = 0; i < found->objects.count; i++) {
        xr_node_move(&found->objects.items[i]->node, &transform);
    }
}

/* Neither is scaled. */
static void move_camera_or_light(xr_task *task, void *data)
{
    const request *asked = data;
    const xrast_scene *scene = asked->scene;
    const size_t index = asked->index;
    const size_t count = asked->is_light ? scene->lights.count : scene->cameras.count;
    if (index >= count) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "there is no %s %zu: the scene has %zu, which count from 0",
                asked->is_light ? "light" : "camera", index, count);
    }
    xr_transform transform = xr_transform_from_public(task, asked->transform, XR_NOWHERE);
    transform.parts[XR_TRANSFORM_SCALE] = (xr_vec3){1, 1, 1};
    xr_node_move(asked->is_light ? &scene->lights.items[index].node : &scene->cameras.items[index].node,
                 &transform);
}

static bool move(request asked, xrast_diagnostics *diagnostics)
{
    return xr_require(asked.scene, "scene", diagnostics) &&
           xr_require(asked.transform, "transform", diagnostics) &&
           xr_task_run_once(diagnostics, asked.name ? move_object : move_camera_or_light, &asked);
}

bool xrast_scene_move_object(xrast_scene *scene, const char *name, const xrast_transform *transform,
                             xrast_diagnostics *diagnostics)
{
    return xr_require(name, "name", diagnostics) &&
           move((request){scene, name, .transform = transform}, diagnostics);
}

bool xrast_scene_move_camera(xrast_scene *scene, size_t index, const xrast_transform *transform,
                             xrast_diagnostics *diagnostics)
{
    return move((request){scene, .index = index, .transform = transform}, diagnostics);
}

bool xrast_scene_move_light(xrast_scene *scene, size_t index, const xrast_transform *transform,
                            xrast_diagnostics *diagnostics)
{
    return move((request){scene, .index = index, .is_light = true, .transform = transform}, diagnostics);
}

/* Among the owners of a property, NULL stands for the globals. A name is accepted if an owner has a value
 * for it, or if any program or render state has asked for it. */
static void check_name(xr_loader *loader, material_list owners, const char *name)
{
    const xrast_scene *scene = loader->scene;
    for (size_t i = 0; i < owners.count; i++) {
        if (owners.items[i] ? xr_material_value(owners.items[i], name)
                            : xr_values_find(&scene->globals, name)) {
            return;
        }
    }
    if (!xr_map_get_name(&scene->assets->names_read, name)) {
        xr_fail(loader->task, XR_NOWHERE, "unknown-property",
                "no shader of the scene lists or reads \"%s\"%s", name,
                xr_suggest_property(loader, name, owners.items[0] ? owners.items[0]->shader : NULL));
    }
}

/* Makes every value, and reads any texture, before it installs one. */
static void add_values(xr_task *task, xr_loader *loader, material_list owners, const xrast_property *property)
{
    const xr_property_desc given = xr_property_from_public(loader->task, property, XR_NOWHERE);
    xr_usage *usage = XR_NEW(loader->task, xr_usage);
    usage->given = xr_copy(loader->task, &given, sizeof given);
    xr_scene_value **values = XR_NEW_ARRAY(task, xr_scene_value *, owners.count);
    for (size_t i = 0; i < owners.count; i++) {
        values[i] = xr_make_value(loader, owners.items[i], usage->given, usage);
    }
    xr_read_files(loader);
    loader->scene->plan_is_stale = true;
    for (size_t i = 0; i < owners.count; i++) {
        xr_map_put_name(loader->task, xr_own_values(loader->scene, owners.items[i]), given.name.text,
                        values[i]);
    }
}

/* Changes numbers that the owner has of its own in place, which the plan follows unless its choices depend on
 * them. False if it has none that fit. */
static bool overwrite(xr_task *task, xrast_scene *scene, xr_material *owner, const xr_property_desc *given)
{
    const xr_scene_value *own = xr_map_get_name(xr_own_values(scene, owner), given->name.text);
    const xr_value_form form = given->value.form;
    if ((form != XR_FORM_NUMBER && form != XR_FORM_LIST && form != XR_FORM_COLOR) || !own || !own->usage ||
        own->kind != XR_VALUE_NUMBERS || own->scope != XR_SCOPE_SCENE || own->rows) {
        return false;
    }
    const xr_scene_value *made = xr_make_value(&(xr_loader){task, .scene = scene}, owner, given, own->usage);
    if (made->count != own->count) {
        return false;
    }
    memcpy(own->numbers, made->numbers, made->count * sizeof *made->numbers);
    scene->plan_is_stale |= own->usage->decides;
    return true;
}

static void set_property(xr_task *task, void *data)
{
    const request *asked = data;
    xrast_scene *scene = asked->scene;
    xr_task lasting = xr_task_in(task, scene->arena);
    xr_loader loader = {&lasting, &lasting, scene, .assets = scene->assets};
    const xr_edit_desc given = {XR_EDIT_PROPERTY,
                                .property = xr_property_from_public(task, asked->property, XR_NOWHERE)};
    applied_edit edit = {.given = &given, .task = task};
    if (!asked->name) {
        XR_PUSH(task, edit.materials, NULL);
    } else if (!find_materials(&loader, &edit, asked->name) || edit.materials.count == 0) {
        fail_unknown_name(&loader, &edit);
    }
    check_name(&loader, edit.materials, given.property.name.text);
    for (size_t i = 0; i < edit.materials.count; i++) {
        if (!overwrite(task, scene, edit.materials.items[i], &given.property)) {
            add_values(task, &loader, edit.materials, asked->property);
            return;
        }
    }
}

bool xrast_scene_set_property(xrast_scene *scene, const char *owner, const xrast_property *property,
                              xrast_diagnostics *diagnostics)
{
    return xr_require(scene, "scene", diagnostics) && xr_require(property, "property", diagnostics) &&
           xr_task_run_once(diagnostics, set_property, &(request){scene, owner, .property = property});
}
