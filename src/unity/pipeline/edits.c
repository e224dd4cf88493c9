/* Edits, such as those of --set: finds what each names, applies it, and afterwards checks that it had an
 * effect. */
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"

#define EVERY "*"
#define REPLACEMENT "replacement"

/* All that has one name. */
typedef struct namesakes {
    xr_indices materials, objects, parts;
    xr_indices own_copies; /* of materials, by the objects */
} namesakes;

typedef struct xr_applied_edit {
    const xr_edit_desc *given;
    const char *name, *pass;
    xr_task *task; /* Holds the list. */
    xr_materials materials;
    xr_usage *usage;
    bool known; /* The property is listed, or had a value already. */
} applied_edit;

/* Names. */

static namesakes *enter_name(xr_loader *loader, const char *name)
{
    namesakes *entry = xr_map_get_name(&loader->scene->named, name);
    if (!entry) {
        entry = XR_NEW(loader->task, namesakes);
        xr_map_put_name(loader->task, &loader->scene->named, name, entry);
    }
    return entry;
}

static void enter_material(xr_loader *loader, const xr_material *material)
{
    namesakes *entry = enter_name(loader, material->name);
    XR_PUSH(loader->task, entry->materials, material->index);
    if (material->owner) {
        entry = enter_name(loader, material->owner->name);
        XR_PUSH(loader->task, entry->own_copies, material->index);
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
            XR_PUSH(loader->task, entry->objects, i);
        }
        for (size_t i = 0; i < scene->parts.count; i++) {
            namesakes *entry = enter_name(loader, scene->parts.items[i].object->name);
            XR_PUSH(loader->task, entry->parts, i);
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
    const xrast_scene *scene = loader->scene;
    for (size_t i = 0; i < found->materials.count; i++) {
        XR_PUSH(edit->task, edit->materials, scene->materials.items[found->materials.items[i]]);
    }
    /* An object's own properties also reach the materials of redraws, so a change to one must too. */
    for (size_t i = 0; edit->given->kind == XR_EDIT_PROPERTY && i < found->own_copies.count; i++) {
        xr_material *copy = scene->materials.items[found->own_copies.items[i]];
        if (xr_values_find(&copy->values, edit->given->property.name.text)) {
            XR_PUSH(edit->task, edit->materials, copy);
        }
    }
    /* A material that is written in place has its object's name, and was found above. */
    for (size_t i = 0; i < found->parts.count; i++) {
        xr_part *part = &scene->parts.items[found->parts.items[i]];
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
    xr_strings known = {0};
    for (size_t i = 0; i < scene->materials.count; i++) {
        XR_PUSH(task, known, scene->materials.items[i]->name);
    }
    for (size_t i = 0; i < scene->parts.count; i++) {
        XR_PUSH(task, known, scene->parts.items[i].object->name);
    }
    XR_PUSH(task, known, REPLACEMENT);
    xr_fail(task, edit->given->target.place, "override-unmatched",
            "the scene draws no material or object named \"%s\"%s", edit->name,
            xr_did_you_mean(task, edit->name, known.items, known.count, sizeof *known.items));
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

xr_indices xr_objects_named(xr_loader *loader, const char *name)
{
    const namesakes *found = look_up(loader, name);
    if (!found || found->objects.count == 0) {
        const xrast_scene *scene = loader->scene;
        xr_fail(loader->task, XR_NOWHERE, "unknown-object", "the scene has no object named \"%s\"%s", name,
                xr_did_you_mean(loader->task, name, &scene->objects.items->name, scene->objects.count,
                                sizeof(xr_object)));
    }
    return found->objects;
}

xr_materials xr_materials_named(xr_loader *loader, xr_task *task, const char *owner, const char *property)
{
    const xr_edit_desc given = {XR_EDIT_PROPERTY, .property.name.text = property};
    applied_edit edit = {.given = &given, .task = task};
    if (!find_materials(loader, &edit, owner) || edit.materials.count == 0) {
        fail_unknown_name(loader, &edit);
    }
    return edit.materials;
}

/* Applying. */

static xr_place member_place(const applied_edit *edit)
{
    const xr_edit_desc *given = edit->given;
    return given->kind == XR_EDIT_QUEUE   ? given->queue.place
           : given->kind != XR_EDIT_STATE ? given->property.name.place
           : edit->pass                   ? given->pass.place
                                          : given->state.place;
}

static void lay_over(xr_task *task, const xr_state_edit **edits, xr_state_edit edit)
{
    edit.earlier = *edits;
    *edits = xr_copy(task, &edit, sizeof edit);
}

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
    edit->known = given->kind == XR_EDIT_QUEUE;
    edit->usage = edit->known ? NULL : xr_usage_create(loader, &given->property, edit->materials.items[0]);
    for (size_t i = 0; i < edit->materials.count; i++) {
        xr_material *material = edit->materials.items[i];
        if (given->kind == XR_EDIT_QUEUE) {
            xr_material_set_queue(loader->task, material, &given->queue);
        } else {
            edit->known |= xr_material_value(material, given->property.name.text) != NULL;
            xr_set_property(loader, material, &given->property, edit->usage);
        }
    }
}

void xr_apply_edit(xr_loader *loader, const xr_edit_desc *given)
{
    applied_edit edit = {.given = given, .task = loader->task};
    if (given->kind == XR_EDIT_GLOBAL) {
        edit.known = xr_values_find(&loader->scene->globals, given->property.name.text) != NULL;
        edit.usage = xr_usage_create(loader, &given->property, NULL);
        xr_set_property(loader, NULL, &given->property, edit.usage);
    } else {
        find_target(loader, &edit);
        (given->kind == XR_EDIT_STATE ? set_state : set_in_materials)(loader, &edit);
    }
    XR_PUSH(loader->task, loader->edits, edit);
}

/* Checking. */

static const char *suggest_member(const xr_loader *loader, const applied_edit *edit)
{
    const char *name = edit->given->property.name.text;
    const char *known[XR_STATE_COMMAND_COUNT + 1] = {"queue"};
    memcpy(known + 1, xr_state_commands, sizeof xr_state_commands);
    const char *property = xr_suggest_property(loader, name, edit->materials.items[0]->shader);
    return *property ? property : xr_did_you_mean(loader->task, name, known, XR_COUNT(known), sizeof *known);
}

static bool reaches_a_camera(const xr_loader *loader, const applied_edit *edit)
{
    bool seen = edit->materials.count == 0;
    for (size_t i = 0; i < edit->materials.count; i++) {
        seen |= loader->material_plans[edit->materials.items[i]->index].seen;
    }
    return seen;
}

static void check_edit(const xr_loader *loader, const applied_edit *edit)
{
    xr_task *task = loader->task;
    const bool seen = reaches_a_camera(loader, edit);
    if (seen && (edit->known || edit->usage->read)) {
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
