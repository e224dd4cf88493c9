/* Finds why a picture changed. It pairs the entries of two records, lists what differs within each pair and
 * what has no partner, and weighs each difference by the changed pixels that it could account for. */
#include "tools/golden/causes.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "tools/replay/words.h"

enum { MOST_PIECES_NAMED = 3 };

typedef const xr_record_entry entry;

typedef struct difference {
    xrast_test_cause cause;
    const char *subject, *change; /* The message is made of these, and of `origin`. */
    const char *origin;
    double weight;
    size_t order, others; /* `others` counts the further draws with the same change. */
} difference;

typedef struct inquiry {
    xr_task *task;
    const xr_evidence *evidence;
    xr_pairs pairs;
    xr_weights *weights;
    xr_map compared; /* The changes between two lists of facts, by their addresses, since draws share them. */
    bool has_cameras; /* more than one */
    bool camera_moved;
    bool settings_changed; /* of the whole scene, such as its fog or its shadows */
    XR_LIST(difference *) differences;
    xr_map by_change;
    xr_map reasons; /* Why objects are not drawn, for the first `cameras_asked` cameras. */
    size_t cameras_asked;
} inquiry;

/* Differences. */

static const char *subject_of(const inquiry *state, entry *each)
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
static const char *named_pass(const inquiry *state, entry *draw)
{
    const char *name = xr_fact_value(&draw->own, "pass name");
    xr_record_entry named = *draw;
    named.label = name && *name ? xr_format(state->task, "%s \"%s\"", draw->label, name) : draw->label;
    return subject_of(state, &named);
}

/* One edit to a material or an object changes many draws alike. The one that bears most speaks for them all.
 */
static void add_difference(inquiry *state, entry *each, difference found, const char *key)
{
    xr_task *task = state->task;
    found.subject = found.subject ? found.subject : subject_of(state, each);
    found.cause.draw = each->command ? each->command->number : 0;
    if (each->kind == XR_ENTRY_DRAW || each->kind == XR_ENTRY_PARENT) {
        const char *quoted = xr_entry_object(task, each), *end = strrchr(quoted, '"');
        found.cause.object =
            end && end > quoted ? xr_string_slice(task, quoted + 1, (size_t)(end - quoted - 1)) : quoted;
    }
    difference *same = xr_map_get_name(&state->by_change, key);
    if (!same) {
        found.order = state->differences.count;
        same = xr_copy(task, &found, sizeof found);
        XR_PUSH(task, state->differences, same);
        xr_map_put_name(task, &state->by_change, key, same);
        return;
    }
    found.order = same->order;
    found.others = same->others +=
        found.weight >= 1 && same->weight >= 1 && strcmp(found.subject, same->subject) != 0;
    *same = found.weight > same->weight ? found : *same;
}

static const char *without_hash(xr_task *task, const char *value)
{
    return xr_value_essence(value) > value
               ? xr_string_slice(task, value, (size_t)(xr_value_essence(value) - value - 1))
               : value;
}

static const char *describe_change(xr_task *task, const char *name, const char *was, const char *is)
{
    was = without_hash(task, was);
    is = without_hash(task, is);
    return strcmp(was, is) == 0 ? xr_format(task, "%s, %s, has changed", name, is)
                                : xr_format(task,
                                            strcmp(name, XR_KEYWORDS_FACT) == 0 ? "%s were %s and are %s"
                                                                                : "%s was %s and is %s",
                                            name, was, is);
}

/* A stencil setting has one name while both faces agree, and two when they do not. */
static const char *former_value(xr_task *task, const xr_facts *was, const xr_fact *fact)
{
    const char *value = xr_fact_value(was, fact->name);
    if (value || strncmp(fact->name, "Stencil ", strlen("Stencil ")) != 0) {
        return value ? value : fact->usual;
    }
    const char *front = xr_fact_value(was, xr_format(task, "%sFront", fact->name));
    const char *back = xr_fact_value(was, xr_format(task, "%sBack", fact->name));
    if (front && back) {
        return xr_format(task, "%s in front and %s behind", front, back);
    }
    const char *face = strstr(fact->name, "Front") ? strstr(fact->name, "Front") : strstr(fact->name, "Back");
    value = face ? xr_fact_value(was, xr_string_slice(task, fact->name, (size_t)(face - fact->name))) : NULL;
    return value ? value : !face ? fact->usual : strstr(fact->name, "Comp") ? "Always" : "Keep";
}

static void add_name(xr_task *task, xr_text *names, size_t *count, const char *name)
{
    if (++*count <= MOST_PIECES_NAMED + 1) {
        xr_text_format(task, names, "%s%s", *count > 1 ? ", " : "",
                       *count > MOST_PIECES_NAMED ? "and more" : name);
    }
}

/* The functions, macros and files whose text differs, or NULL. The difference takes the place of the first.
 */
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
    return strcmp(xr_value_essence(before ? before : usual),
                  xr_value_essence(xr_fact_value(&is->shading, name))) == 0;
}

/* A program of one name is blamed on its author only if its text has changed too. Otherwise other keywords
 * have been turned on, which is a fact of its own, or else xrast's includes or its compiler are not what they
 * were. */
static void add_program_change(inquiry *state, entry *was, entry *is, difference found)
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
        found.weight = found.weight / (found.weight + 1);
        add_difference(state, is, found, found.change);
    }
}

/* A parent that only has a new name is the same one. Keywords that leave the program as it was do nothing,
 * and the keywords and values that the engine sets follow from the scene's settings. */
static bool is_harmless(const inquiry *state, entry *was, entry *is, const xr_fact *fact, const char *before)
{
    if (strcmp(fact->name, XR_PARENT_FACT) == 0) {
        return is->parent && state->pairs.partners[is->parent] &&
               strcmp(state->pairs.partners[is->parent]->label, before) == 0;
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
static const changed_facts *changes_between(inquiry *state, const xr_facts *was, const xr_facts *is)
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
        if (before && strcmp(xr_value_essence(before), xr_value_essence(fact->value)) != 0) {
            XR_PUSH(task, *changes, (changed_fact){fact, before});
        }
    }
    xr_map_put(task, &state->compared, xr_copy(task, key, sizeof key), sizeof key, changes);
    return changes;
}

/* Returns whether what has changed may put the draw elsewhere in the order. */
static bool compare_facts(inquiry *state, entry *was, entry *is, bool own)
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
                                  .weight = xr_weigh_change(state->weights, was, is, fact->reach)};
        const bool is_program = strcmp(fact->name, XR_PROGRAM_FACT) == 0;
        if (is_program && strcmp(without_hash(task, before), without_hash(task, fact->value)) == 0) {
            add_program_change(state, was, is, found);
            continue;
        }
        add_difference(state, is, found,
                       xr_format(task, "%s %s %s", found.change, xr_value_essence(fact->value),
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
    for (xr_record_entry *each = record->items; each < record->items + record->count; each++) {
        if (each->kind == XR_ENTRY_DRAW) {
            xr_map_put_name(task, &objects, xr_entry_object(task, each), each);
            xr_map_put_name(task, &objects, key_in_camera(task, each->camera, xr_entry_object(task, each)),
                            each);
        }
    }
    return objects;
}

static const char *placed_reason(xr_task *task, const char *reason, xr_place place)
{
    return xr_format(task, "it is no longer drawn, since %s%s", reason,
                     place.source ? xr_format(task, " (%s)", xr_place_label(task, place)) : "");
}

/* NULL if nothing keeps it from being drawn. */
static const char *why_left_out(xr_task *task, const xr_render_pass *render_pass, const xr_draw_item *item)
{
    const xr_place shader = item->part->material->shader->stock ? item->part->material->place
                                                                : item->part->material->shader->place;
    switch (item->passes->absence) {
    case XR_ABSENCE_NO_TAG:
        return placed_reason(task, xr_format(task, "its shader has no %s tag", render_pass->tag), shader);
    case XR_ABSENCE_TAG_UNMATCHED:
        return placed_reason(
            task, xr_format(task, "the replacement has no SubShader for its %s tag", render_pass->tag),
            shader);
    case XR_ABSENCE_TRANSPARENT:
        return placed_reason(task, "its queue is transparent", item->passes->queue_place);
    case XR_ABSENCE_NO_DEPTH_PASS: return placed_reason(task, "its shader has no pass for depth", shader);
    default:
        return item->part->object->given && item->part->object->given->is_culled
                   ? placed_reason(task, "it is out of view", item->part->object->place)
                   : NULL;
    }
}

static void add_reasons(xr_task *task, xr_map *reasons, const xrast_scene *scene, const xr_camera *camera)
{
    const char *label = xr_record_camera_label(task, camera);
    for (size_t i = 0; i < scene->objects.count; i++) {
        const xr_object *object = &scene->objects.items[i];
        if (object->geometry && !(object->given->layer & camera->given->layers)) {
            xr_map_put_name(
                task, reasons,
                key_in_camera(task, label, xr_record_object_label(task, object, XRAST_ROLE_OBJECT)),
                (void *)placed_reason(task, "its layer is not among the camera's", object->place));
        }
        if (object->geometry && object->given->casting == XR_CASTING_OFF) {
            xr_map_put_name(
                task, reasons,
                key_in_camera(task, label, xr_record_object_label(task, object, XRAST_ROLE_SHADOW)),
                (void *)placed_reason(task, "it is set to cast no shadow", object->place));
        }
    }
    for (size_t i = 0; i < camera->render_passes.count; i++) {
        const xr_render_pass *render_pass = camera->render_passes.items[i];
        for (size_t j = 0; j < render_pass->items.count; j++) {
            const xr_draw_item *item = &render_pass->items.items[j];
            xr_map_put_name(
                task, reasons,
                key_in_camera(task, label,
                              xr_record_object_label(task, item->part->object, render_pass->role)),
                (void *)why_left_out(task, render_pass, item));
        }
    }
}

/* The scene may still have the object, and know why that camera passes over it. */
static const char *why_gone(inquiry *state, const char *key)
{
    const xrast_scene *scene = state->evidence->frame->scene;
    for (; state->cameras_asked < scene->cameras.count; state->cameras_asked++) {
        add_reasons(state->task, &state->reasons, scene, &scene->cameras.items[state->cameras_asked]);
    }
    const char *reason = xr_map_get_name(&state->reasons, key);
    return reason ? reason : "it is gone";
}

/* If the object has other draws in the other frame, only this pass has come or gone. */
static void add_unpaired_draw(inquiry *state, entry *draw, const xr_map *others_objects)
{
    xr_task *task = state->task;
    const bool is_new = draw->command != NULL;
    const char *object = xr_entry_object(task, draw), *key = key_in_camera(task, draw->camera, object);
    const bool whole = !xr_map_get_name(others_objects, object);
    difference found = {
        {.what = "draw", .was = is_new ? "absent" : "drawn", .is = is_new ? "drawn" : "absent"},
        .subject = whole ? object : named_pass(state, draw),
        .change = is_new                                 ? "it is new"
                  : xr_map_get_name(others_objects, key) ? "it is gone"
                                                         : why_gone(state, key)};
    found.weight = xr_weigh_unpaired(state->weights, draw);
    if (is_new) {
        const xr_place place =
            whole ? draw->command->draw.item->part->object->place : draw->command->draw.shading->pass->place;
        found.origin = place.source ? xr_place_label(task, place) : NULL;
    }
    add_difference(state, draw, found, xr_format(task, "%s %s", found.subject, found.change));
}

static void add_unpaired(inquiry *state, entry *each, bool is_new, const xr_map *others_objects)
{
    /* Settings bring the draws into the engine's own textures with them. */
    const bool follows = state->settings_changed && xr_draws_into_texture(each);
    if (each->kind == XR_ENTRY_DRAW && !follows) {
        add_unpaired_draw(state, each, others_objects);
    } else if (each->kind == XR_ENTRY_CAMERA) {
        const difference found = {
            {.what = "camera", .was = is_new ? "absent" : "drawn", .is = is_new ? "drawn" : "absent"},
            .change = is_new ? "it is new" : "it is gone",
            .weight = 2.0 * (double)state->evidence->changed_count};
        add_difference(state, each, found, xr_format(state->task, "camera %s %s", each->label, found.change));
    }
}

static void add_all_unpaired(inquiry *state)
{
    const xr_record *was = &state->evidence->was, *is = &state->evidence->is;
    const xr_map old_objects = objects_in(state->task, was), new_objects = objects_in(state->task, is);
    for (size_t i = 0; i < is->count; i++) {
        if (!state->pairs.partners[i]) {
            add_unpaired(state, &is->items[i], true, &old_objects);
        }
    }
    for (size_t i = 0; i < was->count; i++) {
        if (!state->pairs.taken[i]) {
            add_unpaired(state, &was->items[i], false, &new_objects);
        }
    }
}

/* The order. */

static void add_swap(inquiry *state, entry *first, entry *second)
{
    const double a = xr_weigh_order(state->weights, first->command),
                 b = xr_weigh_order(state->weights, second->command);
    const char *other = named_pass(state, second);
    const difference found = {
        {.what = "order",
         .was = xr_format(state->task, "after %s", other),
         .is = xr_format(state->task, "before %s", other)},
        .subject = named_pass(state, first),
        .change = xr_format(state->task, "it was drawn after %s and is drawn before it", other),
        .weight = a < b ? a : b};
    add_difference(state, first, found, xr_format(state->task, "%s %s", first->label, found.change));
}

/* A draw's place in the order is a cause only if nothing that decides it has changed: not its queue, not
 * where it is, and not the camera. So draws that others merely moved past are never listed. */
static void compare_pairs(inquiry *state)
{
    const xr_record *record = &state->evidence->is;
    bool *have_moved = XR_NEW_ARRAY(state->task, bool, record->count);
    size_t previous = 0; /* The last such draw that reaches a changed pixel. The entry at 0 is the scene. */
    for (size_t i = 0; i < record->count; i++) {
        entry *was = state->pairs.partners[i], *is = &record->items[i];
        const bool moved = have_moved[i] =
            (was && compare_facts(state, was, is, true)) || (is->parent && have_moved[is->parent]);
        const bool requeued = was && compare_facts(state, was, is, false);
        state->camera_moved |= moved && is->kind == XR_ENTRY_CAMERA;
        if (was && is->command && !moved && !requeued && !state->camera_moved &&
            xr_weigh_order(state->weights, is->command) >= 1) {
            if (previous && state->pairs.partners[previous] > was) {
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
    return a->weight != b->weight ? (a->weight < b->weight ? 1 : -1)
                                  : (a->order > b->order) - (a->order < b->order);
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
        xr_text_format(task, &message, ", as in %zu more draw%s", found->others,
                       found->others == 1 ? "" : "s");
    }
    cause.message = message.items;
    cause.origin = found->origin;
    return cause;
}

/* A difference that bears on the changed pixels only faintly is left out if another accounts for them. If
 * none seems to bear at all, any may be to blame, since shaders can draw anywhere. */
static xr_causes rank(const inquiry *state)
{
    xr_causes causes = {0};
    difference **found = state->differences.items;
    if (state->differences.count > 0) {
        qsort(found, state->differences.count, sizeof *found, by_weight);
    }
    for (size_t i = 0; i < state->differences.count; i++) {
        if (found[i]->weight >= 1 || (found[0]->weight < 1 && state->evidence->changed)) {
            XR_PUSH(state->task, causes, word_cause(state->task, found[i]));
        }
    }
    return causes;
}

xr_causes xr_find_causes(xr_task *task, const xr_evidence *evidence)
{
    inquiry state = {task, evidence, xr_pair_entries(task, &evidence->was, &evidence->is),
                     .has_cameras = evidence->frame->scene->info.camera_count > 1};
    state.weights = xr_weights_create(task, evidence, &state.pairs);
    compare_pairs(&state);
    add_all_unpaired(&state);
    return rank(&state);
}
