/* Finds why a picture changed. evidence.c has paired the entries of the golden's record, which is called
 * `was` here, with those of the frame's, called `is`. This file lists the facts that differ within each pair,
 * the draws that have changed places, and the entries that have no partner. It then ranks those differences
 * by the changed pixels that each could account for. */
#include "tools/golden/causes.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "tools/replay/replay.h"

enum { MOST_PIECES_NAMED = 3 };

typedef const xr_record_entry entry;

typedef struct difference {
    xrast_test_cause cause;
    const char *subject, *change; /* The message is made of these, and of `origin`. */
    const char *origin;
    double weight;
    size_t order;  /* in which it was found, to break ties */
    size_t others; /* The further draws with the same change. */
} difference;

typedef struct search {
    xr_task *task;
    xr_evidence *evidence;
    xr_map compared; /* The changes between two lists of facts, by their addresses, since draws share them. */
    bool has_cameras; /* more than one */
    bool camera_moved;
    bool settings_changed; /* of the whole scene, such as its fog or its shadows */
    XR_LIST(difference *) differences;
    xr_map by_change;
    xr_map reasons; /* Why objects are not drawn, for the first `cameras_asked` cameras. */
    size_t cameras_asked;
} search;

/* Differences. */

static const char *subject_of(const search *state, entry *each)
{
    switch (each->kind) {
    case XR_ENTRY_SCENE: return "the scene";
    case XR_ENTRY_CAMERA: return xr_format(state->task, "camera %s", each->label);
    case XR_ENTRY_DRAW:
        return state->has_cameras ? xr_format(state->task, "%s in camera %s", each->label, each->camera)
                                  : each->label;
    default: return each->label;
    }
}

/* Where passes have come, gone or moved, their numbers alone would mislead. */
static const char *named_pass(const search *state, entry *draw)
{
    const char *name = xr_fact_value(&draw->own, "pass name");
    xr_record_entry named = *draw;
    named.label = name && *name ? xr_format(state->task, "%s \"%s\"", draw->label, name) : draw->label;
    return subject_of(state, &named);
}

/* One edit to a material or an object changes many draws alike. Their differences have one key, and are
 * merged: the heaviest stands for all, and counts the others. */
static void add_difference(search *state, entry *each, difference found, const char *key)
{
    xr_task *task = state->task;
    found.subject = found.subject ? found.subject : subject_of(state, each);
    found.cause.draw = each->command ? each->command->number : 0;
    if (each->kind == XR_ENTRY_DRAW || each->kind == XR_ENTRY_PARENT) {
        /* The object's bare name is what its label has between quotes. */
        const char *quoted = xr_entry_object(task, each), *end = strrchr(quoted, '"');
        found.cause.object =
            end && end > quoted ? xr_string_slice(task, quoted + 1, (size_t)(end - quoted - 1)) : quoted;
    }
    difference *same = xr_map_slot_name(task, &state->by_change, key, sizeof *same);
    if (!same->change) {
        found.order = state->differences.count;
        *same = found;
        XR_PUSH(task, state->differences, same);
        return;
    }
    same->others += found.weight >= 1 && same->weight >= 1 && strcmp(found.subject, same->subject) != 0;
    if (found.weight > same->weight) {
        found.order = same->order;
        found.others = same->others;
        *same = found;
    }
}

static const char *without_hash(xr_task *task, const char *value)
{
    return xr_compared_part(value) > value
               ? xr_string_slice(task, value, (size_t)(xr_compared_part(value) - value - 1))
               : value;
}

/* Two values that differ only in their hashes, as after an edit to a model file, would read the same, so they
 * get other words. */
static const char *describe_change(xr_task *task, const char *name, const char *was, const char *is)
{
    was = without_hash(task, was);
    is = without_hash(task, is);
    if (strcmp(was, is) == 0) {
        return xr_format(task, "%s, %s, has changed", name, is);
    }
    return xr_format(task,
                     strcmp(name, XR_KEYWORDS_FACT) == 0 ? "%s were %s and are %s" : "%s was %s and is %s",
                     name, was, is);
}

/* A fact such as "light 2's type" or "_MainTex's sampler" has an owner. If the golden has no fact of that
 * owner, the light or the texture is new, and did not have the usual value before. */
static bool has_new_owner(const xr_facts *was, const char *name)
{
    const size_t length = strcspn(name, "'");
    bool is_new = name[length] != '\0';
    for (size_t i = 0; is_new && i < was->count; i++) {
        const char *other = was->items[i].name;
        is_new = strcspn(other, "'") != length || strncmp(other, name, length) != 0;
    }
    return is_new;
}

/* What the golden had for a fact, or NULL if that cannot be told. A stencil setting has one name while both
 * faces agree, as in "Stencil Comp", and two when they do not: "Stencil CompFront" and "Stencil CompBack". */
static const char *former_value(xr_task *task, const xr_facts *was, const xr_fact *fact)
{
    const char *value = xr_fact_value(was, fact->name);
    if (value || !xr_starts_with(fact->name, "Stencil ")) {
        return value ? value : has_new_owner(was, fact->name) ? NULL : fact->usual;
    }
    const char *front = xr_fact_value(was, xr_format(task, "%sFront", fact->name));
    const char *back = xr_fact_value(was, xr_format(task, "%sBack", fact->name));
    if (front && back) {
        return xr_format(task, "%s in front and %s behind", front, back);
    }
    const char *face = strstr(fact->name, "Front") ? strstr(fact->name, "Front") : strstr(fact->name, "Back");
    if (!face) {
        return fact->usual;
    }
    value = xr_fact_value(was, xr_string_slice(task, fact->name, (size_t)(face - fact->name)));
    return value ? value : strstr(fact->name, "Comp") ? "Always" : "Keep";
}

/* The list ends with "and more" once it is full. */
static void add_name(xr_task *task, xr_text *names, size_t *count, const char *name)
{
    if (++*count <= MOST_PIECES_NAMED + 1) {
        xr_text_format(task, names, "%s%s", *count > 1 ? ", " : "",
                       *count > MOST_PIECES_NAMED ? "and more" : name);
    }
}

/* The functions, macros and files whose text differs, or NULL. The first one's place becomes the difference's
 * origin. */
static const char *edited_pieces(xr_task *task, const xr_facts *was, const xr_facts *is, difference *found)
{
    xr_text names = {0};
    size_t count = 0;
    const char *origin = NULL;
    for (size_t i = 0; i < is->count; i++) {
        const xr_fact *piece = &is->items[i];
        const char *before = xr_fact_value(was, piece->name);
        if (!before || strcmp(before, piece->value) != 0) {
            origin = origin ? origin : piece->origin;
            add_name(task, &names, &count, piece->name);
        }
    }
    for (size_t i = 0; i < was->count; i++) {
        const xr_fact *piece = &was->items[i];
        if (!xr_fact_value(is, piece->name)) {
            add_name(task, &names, &count, piece->name);
        }
    }
    found->origin = origin ? origin : found->origin;
    return names.items;
}

static bool is_same_in_shadings(entry *was, entry *is, const char *name, const char *usual)
{
    const char *before = xr_fact_value(&was->shading, name);
    return strcmp(xr_compared_part(before ? before : usual),
                  xr_compared_part(xr_fact_value(&is->shading, name))) == 0;
}

/* A program of one name is blamed on its author only if its text has changed too. Otherwise other keywords
 * have been turned on, which is a fact of its own, or else xrast's includes or its compiler are not what they
 * were. */
static void add_program_change(search *state, entry *was, entry *is, difference found)
{
    const char *pieces = edited_pieces(state->task, &was->source, &is->source, &found);
    if (pieces) {
        found.change = xr_format(state->task, "the program has changed in %s", pieces);
        add_difference(state, is, found,
                       xr_format(state->task, "%s %s", found.change, found.origin ? found.origin : ""));
    } else if (is_same_in_shadings(was, is, XR_KEYWORDS_FACT, "none")) {
        found.change = "its source is the same, but xrast compiles it differently, as another release may";
        found.cause.what = "xrast";
        found.origin = NULL;
        found.weight = found.weight / (found.weight + 1); /* Below 1, so that any edit comes first. */
        add_difference(state, is, found, found.change);
    }
}

/* A parent that only has a new name is the same one. Keywords that leave the program as it was do nothing,
 * and the keywords and values that the engine sets follow from the scene's settings. */
static bool is_harmless(const search *state, entry *was, entry *is, const xr_fact *fact, const char *before)
{
    if (strcmp(fact->name, XR_PARENT_FACT) == 0) {
        return is->parent && state->evidence->partners[is->parent] &&
               strcmp(state->evidence->partners[is->parent]->label, before) == 0;
    }
    if (state->settings_changed && is->command && !fact->origin) {
        return true;
    }
    return strcmp(fact->name, XR_KEYWORDS_FACT) == 0 &&
           (state->settings_changed || is_same_in_shadings(was, is, XR_PROGRAM_FACT, ""));
}

typedef struct changed_fact {
    const xr_fact *fact;
    const char *before;
} changed_fact;

typedef XR_LIST(changed_fact) changed_facts;

/* A uniform that only one of the two reads follows from a change of program, and is not listed. */
static const changed_facts *changes_between(search *state, const xr_facts *was, const xr_facts *is)
{
    xr_task *task = state->task;
    const void *key[] = {was->items, is->items};
    changed_facts *changes = xr_map_get(&state->compared, key, sizeof key);
    if (changes) {
        return changes;
    }
    changes = XR_NEW(task, changed_facts);
    for (size_t i = 0; i < is->count; i++) {
        const xr_fact *fact = &is->items[i];
        const char *before = fact->reach == XR_REACH_NOTHING ? NULL : former_value(task, was, fact);
        if (before && strcmp(xr_compared_part(before), xr_compared_part(fact->value)) != 0) {
            XR_PUSH(task, *changes, (changed_fact){fact, before});
        }
    }
    xr_map_put_copy(task, &state->compared, key, sizeof key, changes);
    return changes;
}

/* Compares their own facts, or else those of their shadings. Returns whether what has changed may put the
 * draw elsewhere in the order. */
static bool compare_facts(search *state, entry *was, entry *is, bool own)
{
    xr_task *task = state->task;
    const changed_facts *changes = own ? changes_between(state, &was->own, &is->own)
                                       : changes_between(state, &was->shading, &is->shading);
    bool reorders = false;
    for (size_t i = 0; i < changes->count; i++) {
        const xr_fact *fact = changes->items[i].fact;
        const char *before = changes->items[i].before;
        if (is_harmless(state, was, is, fact, before)) {
            continue;
        }
        const difference found = {{.what = fact->name, .was = before, .is = fact->value},
                                  .subject = own && is->command ? xr_entry_object(task, is) : NULL,
                                  .change = describe_change(task, fact->name, before, fact->value),
                                  .origin = fact->origin,
                                  .weight = xr_weigh_change(state->evidence, was, is, fact->reach)};
        const bool is_program = strcmp(fact->name, XR_PROGRAM_FACT) == 0;
        if (is_program && strcmp(without_hash(task, before), without_hash(task, fact->value)) == 0) {
            add_program_change(state, was, is, found);
            continue;
        }
        add_difference(state, is, found,
                       xr_format(task, "%s %s %s", found.change, xr_compared_part(fact->value),
                                 fact->origin ? fact->origin : ""));
        if (is_program) {
            return true; /* All else comes with the other shader. */
        }
        state->settings_changed |= is->kind == XR_ENTRY_SCENE && fact->reach == XR_REACH_ALL;
        reorders |= own || strcmp(fact->name, "Queue") == 0;
    }
    return reorders;
}

/* What has come or gone. */

static const char *key_in_camera(xr_task *task, const char *camera, const char *object)
{
    return xr_format(task, "%s\n%s", camera, object);
}

/* Each object that it draws, by its label alone and by key_in_camera. */
static xr_map objects_in(xr_task *task, const xr_record *record)
{
    xr_map objects = {0};
    for (entry *each = record->items; each < record->items + record->count; each++) {
        if (each->kind == XR_ENTRY_DRAW) {
            xr_map_add_name(task, &objects, xr_entry_object(task, each));
            xr_map_add_name(task, &objects, key_in_camera(task, each->camera, xr_entry_object(task, each)));
        }
    }
    return objects;
}

/* A NULL reason means that nothing keeps the object from being drawn. */
static void add_reason(search *state, const xr_camera *camera, const xr_object *object, xrast_draw_role role,
                       const char *reason, xr_place place)
{
    xr_task *task = state->task;
    const char *where = reason && place.source ? xr_format(task, " (%s)", xr_place_label(task, place)) : "";
    xr_map_put_name(
        task, &state->reasons,
        key_in_camera(task, xr_record_camera_label(task, camera), xr_record_object_label(task, object, role)),
        reason ? xr_format(task, "it is no longer drawn, since %s%s", reason, where) : NULL);
}

/* Why a render pass has no draw of this item, and where that is set. NULL if nothing keeps it out. */
static const char *why_left_out(xr_task *task, const char *tag, const xr_draw_item *item, xr_place *place)
{
    const xr_material *material = item->part->material;
    const xr_object *object = item->part->object;
    *place = material->shader->stock ? material->place : material->shader->place;
    switch (item->passes->absence) {
    case XR_ABSENCE_NO_TAG: return xr_format(task, "its shader has no %s tag", tag);
    case XR_ABSENCE_TAG_UNMATCHED:
        return xr_format(task, "the replacement has no SubShader for its %s tag", tag);
    case XR_ABSENCE_NO_DEPTH_PASS: return "its shader has no pass for depth";
    case XR_ABSENCE_TRANSPARENT: *place = item->passes->queue_place; return "its queue is transparent";
    default:
        *place = object->place;
        return object->given && object->given->is_culled ? "it is out of view" : NULL;
    }
}

/* An object that is left out by its layer or casts no shadow is in no list of that render pass, so those two
 * reasons come from the scene's objects. */
static void add_reasons(search *state, const xrast_scene *scene, const xr_camera *camera)
{
    for (size_t i = 0; i < scene->objects.count; i++) {
        const xr_object *object = &scene->objects.items[i];
        if (object->geometry && !(object->given->layer & camera->given->layers)) {
            add_reason(state, camera, object, XRAST_ROLE_OBJECT, "its layer is not among the camera's",
                       object->place);
        }
        if (object->geometry && object->given->casting == XR_CASTING_OFF) {
            add_reason(state, camera, object, XRAST_ROLE_SHADOW, "it is set to cast no shadow",
                       object->place);
        }
    }
    for (size_t i = 0; i < camera->render_passes.count; i++) {
        const xr_render_pass *render_pass = camera->render_passes.items[i];
        for (size_t j = 0; j < render_pass->items.count; j++) {
            const xr_draw_item *item = &render_pass->items.items[j];
            xr_place place;
            const char *reason = why_left_out(state->task, render_pass->tag, item, &place);
            add_reason(state, camera, item->part->object, render_pass->role, reason, place);
        }
    }
}

/* The scene may still have the object, and know why that camera passes over it. */
static const char *why_gone(search *state, const char *key)
{
    const xrast_scene *scene = state->evidence->frame->scene;
    for (; state->cameras_asked < scene->cameras.count; state->cameras_asked++) {
        add_reasons(state, scene, &scene->cameras.items[state->cameras_asked]);
    }
    const char *reason = xr_map_get_name(&state->reasons, key);
    return reason ? reason : "it is gone";
}

/* `others` has the objects of the other record. If a draw's object is among them, only this pass has come or
 * gone. */
static void add_unpaired(search *state, entry *each, bool is_new, const xr_map *others)
{
    xr_task *task = state->task;
    difference found = {{.was = is_new ? "absent" : "drawn", .is = is_new ? "drawn" : "absent"},
                        .change = is_new ? "it is new" : "it is gone"};
    if (each->kind == XR_ENTRY_CAMERA) {
        found.cause.what = "camera";
        /* About as much as a change to a camera weighs. */
        found.weight = 2.0 * (double)state->evidence->changed_count;
        add_difference(state, each, found, xr_format(task, "camera %s %s", each->label, found.change));
    }
    /* Settings bring the draws into the engine's own textures with them. */
    if (each->kind != XR_ENTRY_DRAW || (state->settings_changed && xr_draws_into_texture(each))) {
        return;
    }
    const char *object = xr_entry_object(task, each), *key = key_in_camera(task, each->camera, object);
    const bool whole = !xr_map_get_name(others, object);
    found.cause.what = "draw";
    found.subject = whole ? object : named_pass(state, each);
    found.weight = xr_weigh_unpaired(state->evidence, each);
    if (is_new) {
        const xr_draw_command *draw = &each->command->draw;
        const xr_place place = whole ? draw->item->part->object->place : draw->shading->pass->place;
        found.origin = place.source ? xr_place_label(task, place) : NULL;
    } else if (!xr_map_get_name(others, key)) {
        found.change = why_gone(state, key);
    }
    add_difference(state, each, found, xr_format(task, "%s %s", found.subject, found.change));
}

static void add_all_unpaired(search *state)
{
    const xr_record *was = &state->evidence->was, *is = &state->evidence->is;
    const xr_map old_objects = objects_in(state->task, was), new_objects = objects_in(state->task, is);
    for (size_t i = 0; i < is->count; i++) {
        if (!state->evidence->partners[i]) {
            add_unpaired(state, &is->items[i], true, &old_objects);
        }
    }
    for (size_t i = 0; i < was->count; i++) {
        if (!state->evidence->taken[i]) {
            add_unpaired(state, &was->items[i], false, &new_objects);
        }
    }
}

/* The order. */

/* Two draws have changed places. A pass that is drawn once for each light is left out, since its draws cannot
 * be told apart, and may have been paired crosswise. */
static void add_swap(search *state, entry *first, entry *second)
{
    const xr_draw_command *a = &first->command->draw, *b = &second->command->draw;
    if (a->item->part == b->item->part && a->shading->pass == b->shading->pass &&
        first->command->view == second->command->view) {
        return;
    }
    const char *other = named_pass(state, second);
    const difference found = {
        {.what = "order",
         .was = xr_format(state->task, "after %s", other),
         .is = xr_format(state->task, "before %s", other)},
        .subject = named_pass(state, first),
        .change = xr_format(state->task, "it was drawn after %s and is drawn before it", other),
        .weight = fmin(xr_weigh_order(state->evidence, first->command),
                       xr_weigh_order(state->evidence, second->command))};
    add_difference(state, first, found, xr_format(state->task, "%s %s", first->label, found.change));
}

/* A draw's place in the order is a cause only if nothing that decides it has changed: not its queue, not
 * where it is, and not the camera. So draws that others merely moved past are never listed. */
static void compare_pairs(search *state)
{
    const xr_record *record = &state->evidence->is;
    bool *have_moved = XR_NEW_ARRAY(state->task, bool, record->count);
    size_t previous = 0; /* The last such draw that reaches a changed pixel. The entry at 0 is the scene. */
    for (size_t i = 0; i < record->count; i++) {
        entry *was = state->evidence->partners[i], *is = &record->items[i];
        const bool moved = have_moved[i] =
            (was && compare_facts(state, was, is, true)) || (is->parent && have_moved[is->parent]);
        const bool requeued = was && compare_facts(state, was, is, false);
        state->camera_moved |= moved && is->kind == XR_ENTRY_CAMERA;
        if (was && is->command && !moved && !requeued && !state->camera_moved &&
            xr_weigh_order(state->evidence, is->command) >= 1) {
            /* Partners point into the golden's record, so their addresses give its order. */
            if (previous && state->evidence->partners[previous] > was) {
                add_swap(state, &record->items[previous], is);
            }
            previous = i;
        }
    }
}

/* Ranking. */

static int by_weight(const void *first, const void *second)
{
    const difference *a = *(const difference *const *)first, *b = *(const difference *const *)second;
    return a->weight != b->weight ? XR_ORDER(b->weight, a->weight) : XR_ORDER(a->order, b->order);
}

static xrast_test_cause word_cause(xr_task *task, const difference *found)
{
    xrast_test_cause cause = found->cause;
    xr_text message = {0};
    xr_text_format(task, &message, "%s: %s", found->subject, found->change);
    if (found->origin) {
        xr_text_format(task, &message, " (%s)", found->origin);
    }
    if (found->others > 0) {
        xr_text_format(task, &message, ", as in %zu more draw%s", found->others, xr_plural(found->others));
    }
    cause.message = message.items;
    cause.origin = found->origin;
    return cause;
}

/* A difference that bears on the changed pixels only faintly is left out if another accounts for them. If
 * none seems to bear at all, any may be to blame, since shaders can draw anywhere. */
xr_causes xr_find_causes(xr_evidence *evidence)
{
    search state = {evidence->task, evidence, .has_cameras = evidence->frame->scene->info.camera_count > 1};
    xr_evidence_prepare(evidence);
    compare_pairs(&state);
    add_all_unpaired(&state);
    xr_causes causes = {0};
    difference **found = state.differences.items;
    XR_SORT(state.differences, by_weight);
    for (size_t i = 0; i < state.differences.count; i++) {
        if (found[i]->weight >= 1 || (found[0]->weight < 1 && evidence->changed)) {
            XR_PUSH(state.task, causes, word_cause(state.task, found[i]));
        }
    }
    return causes;
}
