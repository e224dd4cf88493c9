/* Changes from outside the file:
 *
 *     override := GLOBAL "=" value | NAME "." (PROPERTY | "queue" | [PASS "."] state) "=" value
 *     state    := COMMAND | "Stencil." FIELD */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"

#define ORIGIN "--set"
#define EVERY "*"
#define REPLACEMENT "replacement"

typedef struct xr_override {
    const xr_source *source;
    const char *name; /* NULL for a global */
    const char *member, *text;
    XR_LIST(xr_material *) materials;

    /* What must turn out to have an effect. */
    const xr_state_edit *edit;
    XR_LIST(const xr_scene_value *) values;
    bool known; /* The property is listed, or had a value already. */
} override;

static xr_place place_at(const override *change, size_t offset)
{
    return (xr_place){change->source, (uint32_t)offset};
}

static xr_place value_place(const override *change)
{
    return place_at(change, (size_t)(change->text - change->source->text));
}

static xr_place member_place(const override *change)
{
    return place_at(change, change->name ? strlen(change->name) + 1 : 0);
}

/* Numbers with commas between them, as a number or a list. NULL if the text is anything else. */
static const xr_json *parse_numbers(xr_task *task, const char *text, xr_json model)
{
    XR_LIST(xr_json) numbers = {0};
    model.type = XR_JSON_NUMBER;
    for (const char *at = text;; at++) {
        at += strspn(at, " ");
        const size_t length = xr_parse_number(at, &model.number);
        at += length + strspn(at + length, " ");
        if (length == 0 || !isfinite(model.number) || (*at && *at != ',')) {
            return NULL;
        }
        XR_PUSH(task, numbers, model);
        if (!*at) {
            break;
        }
    }
    model.type = XR_JSON_ARRAY;
    model.items = numbers.items;
    model.count = (uint16_t)numbers.count;
    return numbers.count == 1 ? numbers.items : xr_copy(task, &model, sizeof model);
}

/* JSON, or its shorter forms: a list without brackets, a string without quotes. */
static const xr_json *parse_value(xr_task *task, const override *change)
{
    const char *text = change->text;
    if (strspn(text, "[{\"") || strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        return xr_json_parse(task, xr_source_from_text(task, ORIGIN, text, strlen(text)));
    }
    const xr_json word = {.string = text,
                          .source = change->source,
                          .offset = value_place(change).offset,
                          .type = XR_JSON_STRING,
                          .count = (uint16_t)strlen(text)};
    const xr_json *numbers = parse_numbers(task, text, word);
    return numbers ? numbers : xr_copy(task, &word, sizeof word);
}

static void find_materials(xr_loader *loader, override *change)
{
    const bool every = strcmp(change->name, EVERY) == 0;
    for (size_t i = 0; i < loader->material_list.count; i++) {
        xr_material *material = loader->material_list.items[i];
        if (every || strcmp(material->name, change->name) == 0) {
            XR_PUSH(loader->task, change->materials, material);
        }
    }
}

/* Objects get materials of their own, so that others which shared them stay as they were. */
static void find_objects(xr_loader *loader, override *change)
{
    for (size_t i = 0; i < loader->scene->parts.count; i++) {
        xr_part *part = &loader->scene->parts.items[i];
        if (strcmp(part->object->name, change->name) == 0) {
            part->material = xr_material_derive(loader, part->material, place_at(change, 0));
            XR_PUSH(loader->task, change->materials, part->material);
        }
    }
}

static _Noreturn void fail_unknown_name(xr_loader *loader, const override *change)
{
    xr_strings known = {0};
    for (size_t i = 0; i < loader->material_list.count; i++) {
        XR_PUSH(loader->task, known, loader->material_list.items[i]->name);
    }
    for (size_t i = 0; i < loader->objects.names.count; i++) {
        XR_PUSH(loader->task, known, loader->objects.names.items[i]);
    }
    XR_PUSH(loader->task, known, REPLACEMENT);
    xr_fail(loader->task, place_at(change, 0), "override-unmatched",
            "the scene draws no material or object named \"%s\"%s", change->name,
            xr_suggestion(loader->task, change->name, known.items, known.count));
}

/* A name may itself hold dots, so the longest that matches counts. */
static void find_target(xr_loader *loader, override *change, const char *left)
{
    for (size_t length = strlen(left); length-- > 0;) {
        if (left[length] != '.') {
            continue;
        }
        change->name = xr_string_slice(loader->task, left, length);
        change->member = left + length + 1;
        find_materials(loader, change);
        if (change->materials.count == 0) {
            find_objects(loader, change);
        }
        if (change->materials.count > 0 || strcmp(change->name, REPLACEMENT) == 0) {
            return;
        }
    }
    fail_unknown_name(loader, change);
}

static const char *const state_commands[] = {"ZTest",   "ZWrite",    "ZClip",  "Cull",        "Blend",
                                             "BlendOp", "ColorMask", "Offset", "AlphaToMask", "Stencil"};

static bool is_state_command(const char *word)
{
    for (size_t i = 0; i < XR_COUNT(state_commands); i++) {
        if (xr_equal_ignoring_case(word, state_commands[i])) {
            return true;
        }
    }
    return false;
}

/* Cuts off the word before the first dot, and steps past it. */
static const char *take_word(xr_task *task, const char **text)
{
    const size_t length = strcspn(*text, ".");
    const char *word = xr_string_slice(task, *text, length);
    *text += length + ((*text)[length] == '.');
    return word;
}

static xr_state_edit *parse_edit(xr_task *task, const override *change)
{
    const char *rest = change->member;
    const char *pass = NULL;
    const char *command = take_word(task, &rest);
    if (*rest && !xr_equal_ignoring_case(command, "Stencil")) {
        pass = command;
        command = take_word(task, &rest);
    }
    const bool block = xr_equal_ignoring_case(command, "Stencil") && change->text[0] != '{';
    const char *commands =
        xr_format(task, "%s %s%s %s%s", command, block ? "{ " : "", rest, change->text, block ? " }" : "");
    xr_state_edit *edit = xr_parse_state_edit(task, commands, member_place(change));
    edit->pass = pass && strcmp(pass, EVERY) != 0 ? pass : NULL;
    return edit;
}

static void set_state(xr_loader *loader, override *change)
{
    xr_state_edit *edit = parse_edit(loader->task, change);
    change->edit = edit;
    for (size_t i = 0; i < change->materials.count; i++) {
        XR_PUSH(loader->task, change->materials.items[i]->edits, edit);
    }
    for (size_t i = 0; change->materials.count == 0 && i < loader->scene->cameras.count; i++) {
        xr_render_pass *render_pass = loader->scene->cameras.items[i].render_passes.items[0];
        if (render_pass->replacement) {
            XR_PUSH(loader->task, render_pass->edits, edit);
        }
    }
}

static void set_value(xr_loader *loader, override *change, const xr_json *json, xr_material *material)
{
    xr_map *values = material ? &material->values : &loader->scene->globals;
    change->known |= (material ? xr_material_value(material, change->member)
                               : xr_map_get_name(values, change->member)) != NULL;
    xr_scene_value *replaced = xr_map_get_name(values, change->member);
    if (replaced) {
        replaced->used = true; /* It is replaced, not misspelt. */
    }
    xr_scene_value *value = xr_read_value(loader, json, change->member, material);
    xr_map_put_name(loader->task, values, change->member, value);
    XR_PUSH(loader->task, change->values, value);
}

static void set_in_materials(xr_loader *loader, override *change)
{
    if (change->materials.count == 0) {
        xr_fail(
            loader->task, member_place(change), "override-unmatched",
            "a replacement has only its render state to set: its queues and properties are the objects' own");
    }
    const xr_json *json = parse_value(loader->task, change);
    const bool is_queue = xr_equal_ignoring_case(change->member, "queue");
    for (size_t i = 0; i < change->materials.count; i++) {
        if (is_queue) {
            xr_read_queue(loader->task, json, change->materials.items[i]);
            change->known = true;
        } else {
            set_value(loader, change, json, change->materials.items[i]);
        }
    }
}

static override apply(xr_loader *loader, const char *text)
{
    enum { LONGEST = UINT16_MAX };
    xr_task *task = loader->task;
    override change = {.source = xr_source_from_text(task, ORIGIN, text, strlen(text))};
    const char *equals = strchr(change.source->text, '=');
    if (!equals || equals == change.source->text || !equals[1] || change.source->size > LONGEST) {
        xr_fail(task, place_at(&change, 0), "bad-override",
                "write TARGET=VALUE, such as hero._Color=#ff8000, hero.queue=2001, hero.0.ZTest=Greater or "
                "_Global=1");
    }
    change.text = equals + 1;
    change.member = xr_string_slice(task, change.source->text, (size_t)(equals - change.source->text));
    if (!strchr(change.member, '.')) {
        set_value(loader, &change, parse_value(task, &change), NULL);
        return change;
    }
    find_target(loader, &change, change.member);
    (strchr(change.member, '.') || is_state_command(change.member) ? set_state : set_in_materials)(loader,
                                                                                                   &change);
    return change;
}

void xr_apply_overrides(xr_loader *loader)
{
    for (size_t i = 0; i < loader->desc->override_count; i++) {
        const override change = apply(loader, loader->desc->overrides[i]);
        XR_PUSH(loader->task, loader->overrides, change);
    }
}

static const char *suggest_member(xr_task *task, const override *change)
{
    xr_strings known = {0};
    for (size_t i = 0; i < XR_COUNT(state_commands); i++) {
        XR_PUSH(task, known, state_commands[i]);
    }
    XR_PUSH(task, known, "queue");
    const xr_shader *shader = change->materials.items[0]->shader;
    for (size_t i = 0; i < shader->properties.count; i++) {
        XR_PUSH(task, known, shader->properties.items[i].name);
    }
    return xr_suggestion(task, change->member, known.items, known.count);
}

static void check(xr_task *task, const override *change)
{
    bool used = change->known || (change->edit && change->edit->used);
    for (size_t i = 0; i < change->values.count; i++) {
        used |= change->values.items[i]->used;
    }
    if (used) {
        return;
    }
    const xr_place place = member_place(change);
    if (change->edit && change->edit->pass) {
        xr_fail(task, place, "override-unmatched", "\"%s\" draws no pass \"%s\"; passes count from 0",
                change->name, change->edit->pass);
    }
    if (change->edit) {
        xr_fail(task, place, "override-unmatched", "no camera draws with \"%s\"", change->name);
    }
    if (change->name) {
        xr_fail(task, place, "override-unmatched", "\"%s\" has no property \"%s\", and no shader reads one%s",
                change->name, change->member, suggest_member(task, change));
    }
    xr_fail(task, place, "override-unmatched",
            "no shader reads a global \"%s\"; a material's own property comes first, and is set by NAME.%s "
            "or *.%s",
            change->member, change->member, change->member);
}

void xr_check_overrides(xr_loader *loader)
{
    for (size_t i = 0; i < loader->overrides.count; i++) {
        check(loader->task, &loader->overrides.items[i]);
    }
}
