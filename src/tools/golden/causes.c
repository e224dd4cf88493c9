/* Finds why a picture changed. It pairs the entries of two records, lists what differs within each pair and
 * what has no partner, and weighs each difference by the changed pixels that it could account for. */
#include "tools/golden/causes.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "tools/replay/words.h"

typedef const xr_record_entry entry;

typedef struct difference {
    xrast_test_cause cause;
    const char *subject, *change; /* The message is made of these, and of `origin`. */
    const char *origin;
    double weight;        /* In changed pixels. Below 1, it may bear on them but is not seen to. */
    size_t order, others; /* `others` counts the further draws with the same change. */
} difference;

typedef struct inquiry {
    xr_task *task;
    const xr_evidence *evidence;
    entry **partners;     /* For each entry of the frame, the golden's; or NULL. */
    bool *taken;          /* For each entry of the golden. */
    const uint32_t *sums; /* The changed pixels above and to the left of each corner of a pixel. */
    double lit, timed, through_textures; /* The changed pixels written by draws that read each of these. */
    size_t last_reader;                  /* The last such draw that samples what others drew. */
    bool has_cameras;                    /* more than one */
    bool camera_moved;
    XR_LIST(difference *) differences;
    xr_map by_change;
} inquiry;

/* Pairing. Names need not be unique, and passes come and go, so it tries the surest keys first. */

/* The part of a value that is compared. */
static const char *essence(const char *value)
{
    const char *bracket = strrchr(value, '[');
    return bracket && strlen(bracket) == strlen("[00000000]") && bracket[strlen(bracket) - 1] == ']' ? bracket
                                                                                                     : value;
}

static void add_facts(xr_task *task, xr_text *key, const xr_facts *facts)
{
    for (size_t i = 0; i < facts->count; i++) {
        const xr_fact *fact = &facts->items[i];
        if ((!fact->usual || strcmp(fact->usual, fact->value) != 0) && strcmp(fact->name, "area") != 0) {
            xr_text_add(task, key, fact->name);
            xr_text_add(task, key, essence(fact->value));
        }
    }
}

/* A draw's label without its pass. */
static const char *object_of(xr_task *task, entry *draw)
{
    const char *end = draw->label + strlen(draw->label);
    for (const char *at = draw->label; (at = strstr(at, " pass ")); at++) {
        end = at;
    }
    return xr_string_slice(task, draw->label, (size_t)(end - draw->label));
}

typedef enum pairing {
    SAME_IN_ALL,
    SAME_PASS_NAME,
    SAME_PROGRAM,
    SAME_LABEL,
    SAME_BUT_FOR_ITS_NAME,
    SAME_LABEL_IN_ANY_CAMERA,
    PAIRING_COUNT,
} pairing;

/* NULL if the entry takes no part in this round. */
static const char *pairing_key(xr_task *task, entry *each, pairing round)
{
    const char *camera = each->kind == XR_ENTRY_DRAW ? each->camera : "";
    const char *sign = xr_record_value(each, round == SAME_PASS_NAME ? "pass name" : "the program");
    xr_text key = {0};
    xr_text_format(task, &key, "%d\n", (int)each->kind);
    switch (round) {
    case SAME_IN_ALL: xr_text_format(task, &key, "%s\n%s\n", camera, object_of(task, each)); break;
    case SAME_BUT_FOR_ITS_NAME: break;
    case SAME_PASS_NAME:
    case SAME_PROGRAM:
        return sign && *sign ? xr_format(task, "%s\n%s\n%s", camera, object_of(task, each), essence(sign))
                             : NULL;
    case SAME_LABEL: return xr_format(task, "%s%s\n%s", key.items, camera, each->label);
    default: return each->kind == XR_ENTRY_DRAW ? each->label : key.items;
    }
    add_facts(task, &key, &each->own);
    add_facts(task, &key, &each->shading);
    return key.items;
}

typedef struct waiting {
    XR_LIST(size_t) indices;
    size_t next;
} waiting;

/* Entries with one key are paired in the order in which they come. */
static void pair_entries(inquiry *state, pairing round)
{
    xr_task scratch = xr_task_scratch(state->task);
    const xr_record *was = &state->evidence->was, *is = &state->evidence->is;
    xr_map by_key = {0};
    for (size_t i = 0; i < was->count; i++) {
        const char *key = state->taken[i] ? NULL : pairing_key(&scratch, &was->items[i], round);
        if (key) {
            waiting *queue =
                xr_map_get_name(&by_key, key) ? xr_map_get_name(&by_key, key) : XR_NEW(&scratch, waiting);
            XR_PUSH(&scratch, queue->indices, i);
            xr_map_put_name(&scratch, &by_key, key, queue);
        }
    }
    for (size_t i = 0; i < is->count; i++) {
        const char *key = state->partners[i] ? NULL : pairing_key(&scratch, &is->items[i], round);
        waiting *queue = key ? xr_map_get_name(&by_key, key) : NULL;
        if (queue && queue->next < queue->indices.count) {
            const size_t partner = queue->indices.items[queue->next++];
            state->partners[i] = &was->items[partner];
            state->taken[partner] = true;
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* Weights. */

static const uint32_t *sum_changed(xr_task *task, const xr_evidence *evidence)
{
    const size_t width = (size_t)evidence->frame->picture.width,
                 height = (size_t)evidence->frame->picture.height;
    uint32_t *sums = XR_NEW_ARRAY(task, uint32_t, (width + 1) * (height + 1));
    for (size_t y = 0; y < height; y++) {
        uint32_t in_row = 0;
        for (size_t x = 0; x < width; x++) {
            in_row += evidence->changed[y * width + x] != 0;
            sums[(y + 1) * (width + 1) + x + 1] = sums[y * (width + 1) + x + 1] + in_row;
        }
    }
    return sums;
}

/* Where a draw of the golden was is known only roughly, so these count for half. */
static double changed_where_it_was(inquiry *state, entry *draw)
{
    const xr_frame *frame = state->evidence->frame;
    const xrast_rect area = xr_record_area(draw);
    if (area.width > 0 && xr_record_value(draw, "target")) {
        return state->through_textures / 2;
    }
    if (area.x + area.width > frame->picture.width || area.y + area.height > frame->picture.height) {
        return 0;
    }
    state->sums = state->sums ? state->sums : sum_changed(state->task, state->evidence);
    const uint32_t *top = state->sums + (size_t)area.y * (size_t)(frame->picture.width + 1) + area.x;
    const uint32_t *bottom = top + (size_t)area.height * (size_t)(frame->picture.width + 1);
    return (bottom[area.width] - bottom[0] - top[area.width] + top[0]) / 2.0;
}

/* Outcomes may have been counted on a sample. */
static double scaled(const inquiry *state, size_t pixels)
{
    const xr_evidence *evidence = state->evidence;
    return (double)pixels * (double)evidence->changed_count /
           (double)(evidence->outcomes.examined + !evidence->outcomes.examined);
}

static double pixels_with(const inquiry *state, const xr_command *draw, xrast_outcome outcome)
{
    return scaled(state, state->evidence->outcomes.pixels[draw->number - 1][outcome]);
}

/* A draw also bears on the pixels of a later one that samples what it drew, though less surely. */
static double weigh_draw(const inquiry *state, const xr_command *draw, xr_reach reach)
{
    double pixels = pixels_with(state, draw, XRAST_OUTCOME_WRITTEN);
    if (reach != XR_REACH_COLOR) {
        pixels += pixels_with(state, draw, XRAST_OUTCOME_DEPTH_FAIL) +
                  pixels_with(state, draw, XRAST_OUTCOME_STENCIL_FAIL) +
                  pixels_with(state, draw, XRAST_OUTCOME_DISCARDED);
    }
    if (reach == XR_REACH_CULLING || reach == XR_REACH_SHAPE) {
        pixels += pixels_with(state, draw, XRAST_OUTCOME_CULLED);
    }
    const double indirect =
        draw->number < state->last_reader
            ? state->through_textures / (draw->view->target ? 2 : (double)state->evidence->changed_count + 1)
            : 0;
    return pixels > indirect ? pixels : indirect;
}

/* A draw that left no trace before matters only where it leaves one now. */
static xr_reach reach_of_newcomer(const xr_command *draw)
{
    return xr_marks_where_it_fails(draw) ? XR_REACH_TESTS : XR_REACH_COLOR;
}

/* What changes the whole frame is put before the changes to draws that follow from it. */
static double weigh(inquiry *state, entry *was, entry *is, xr_reach reach)
{
    const xr_evidence *evidence = state->evidence;
    const xrast_scene *scene = evidence->frame->scene;
    const double all = (double)evidence->changed_count + 1;
    if (!evidence->changed) {
        return is->kind == XR_ENTRY_SCENE && reach == XR_REACH_ALL;
    }
    const bool moves =
        scene->moving_nodes.count + scene->animated_values.count + scene->animated_geometries.count > 0;
    switch (reach) {
    case XR_REACH_ALL: return is->kind == XR_ENTRY_SCENE ? 4 * all : 2 * all;
    case XR_REACH_TIME: return moves || state->timed > 0 ? 3 * all : 0;
    case XR_REACH_LIGHTING: return state->lit < all ? state->lit : all;
    case XR_REACH_CLEAR: return scaled(state, evidence->outcomes.unreached) + 0.5;
    default: break;
    }
    const xrast_rect from = xr_record_area(was), to = xr_record_area(is);
    const double now =
        weigh_draw(state, is->command, from.width > 0 ? reach : reach_of_newcomer(is->command));
    const double before = reach == XR_REACH_SHAPE ? changed_where_it_was(state, was) : 0;
    /* One whose bounds have stayed, and that reaches no changed pixel, can have left some only through its
     * shader. */
    return now == 0 && memcmp(&from, &to, sizeof from) == 0 ? before / all : now > before ? now : before;
}

static void note_what_is_read(inquiry *state, const xr_command *draw)
{
    const xr_shading *shading = draw->draw.shading;
    const double written =
        pixels_with(state, draw, XRAST_OUTCOME_WRITTEN) + pixels_with(state, draw, XRAST_OUTCOME_DISCARDED);
    bool lit = false, timed = false, samples = false;
    for (size_t i = 0; written > 0 && i < xrast_program_uniform_count(shading->program); i++) {
        const xr_scene_value *value = shading->values[i];
        const bool is_time = strstr(xrast_program_uniform(shading->program, i)->name, "Time") != NULL;
        timed |= is_time;
        lit |= value && !is_time && (value->scope == XR_SCOPE_LIGHT || value->scope == XR_SCOPE_FRAME);
        samples |= value && value->kind == XR_VALUE_TEXTURE && value->texture->texels->filled;
    }
    state->lit += lit ? written : 0;
    state->timed += timed ? written : 0;
    state->through_textures =
        samples && written > state->through_textures ? written : state->through_textures;
    state->last_reader = samples ? draw->number : state->last_reader;
}

/* Differences. */

static const char *subject_of(const inquiry *state, entry *each)
{
    if (each->kind != XR_ENTRY_DRAW) {
        return each->kind == XR_ENTRY_SCENE ? "the scene" : xr_format(state->task, "camera %s", each->label);
    }
    return state->has_cameras ? xr_format(state->task, "%s in camera %s", each->label, each->camera)
                              : each->label;
}

/* One edit to a material or an object changes many draws alike. The one that bears most speaks for them all.
 */
static void add_difference(inquiry *state, entry *each, difference found, const char *key)
{
    xr_task *task = state->task;
    found.subject = found.subject ? found.subject : subject_of(state, each);
    found.cause.draw = each->command ? each->command->number : 0;
    if (each->kind == XR_ENTRY_DRAW) {
        const char *quoted = object_of(task, each), *end = strrchr(quoted, '"');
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
    return essence(value) > value ? xr_string_slice(task, value, (size_t)(essence(value) - value - 1))
                                  : value;
}

static const char *describe_change(xr_task *task, const char *name, const char *was, const char *is)
{
    was = without_hash(task, was);
    is = without_hash(task, is);
    return strcmp(was, is) == 0 ? xr_format(task, "%s, %s, has changed", name, is)
                                : xr_format(task, "%s was %s and is %s", name, was, is);
}

/* A stencil setting has one name while both faces agree, and two when they do not. */
static const char *former_value(xr_task *task, entry *was, const xr_fact *fact)
{
    const char *value = xr_record_value(was, fact->name);
    if (value || strncmp(fact->name, "Stencil ", strlen("Stencil ")) != 0) {
        return value ? value : fact->usual;
    }
    const char *front = xr_record_value(was, xr_format(task, "%sFront", fact->name));
    const char *back = xr_record_value(was, xr_format(task, "%sBack", fact->name));
    if (front && back) {
        return xr_format(task, "%s in front and %s behind", front, back);
    }
    const char *face = strstr(fact->name, "Front") ? strstr(fact->name, "Front") : strstr(fact->name, "Back");
    value =
        face ? xr_record_value(was, xr_string_slice(task, fact->name, (size_t)(face - fact->name))) : NULL;
    return value ? value : !face ? fact->usual : strstr(fact->name, "Comp") ? "Always" : "Keep";
}

/* A uniform that only one of the two reads follows from a change of program, and is not listed. */
static bool compare_facts(inquiry *state, entry *was, entry *is, const xr_facts *facts)
{
    xr_task *task = state->task;
    bool reorders = false;
    for (size_t i = 0; i < facts->count; i++) {
        const xr_fact *fact = &facts->items[i];
        const char *before = fact->reach == XR_REACH_NOTHING ? NULL : former_value(task, was, fact);
        if (before && strcmp(essence(before), essence(fact->value)) != 0) {
            const bool of_object = is->kind == XR_ENTRY_DRAW && facts == &is->own;
            const difference found = {{.what = fact->name, .was = before, .is = fact->value},
                                      .subject = of_object ? object_of(task, is) : NULL,
                                      .change = describe_change(task, fact->name, before, fact->value),
                                      .origin = fact->origin,
                                      .weight = weigh(state, was, is, fact->reach)};
            add_difference(state, is, found,
                           xr_format(task, "%d %s %s %s", (int)is->kind, found.change, essence(fact->value),
                                     fact->origin ? fact->origin : ""));
            reorders |= facts == &is->own || strcmp(fact->name, "Queue") == 0;
        }
    }
    return reorders;
}

/* If the object has other draws in the other frame, only this pass has come or gone. */
static void add_unpaired(inquiry *state, entry *each, bool is_new, const xr_map *others_objects)
{
    xr_task *task = state->task;
    const bool is_draw = each->kind == XR_ENTRY_DRAW;
    const bool whole = is_draw && !xr_map_get_name(others_objects, object_of(task, each));
    difference found = {{.what = is_draw ? "draw" : "camera",
                         .was = is_new ? "absent" : "drawn",
                         .is = is_new ? "drawn" : "absent"},
                        .subject = whole ? object_of(task, each) : subject_of(state, each),
                        .change = is_new ? "it is new" : "it is gone"};
    if (state->evidence->changed) {
        found.weight = !is_draw ? 2.0 * (double)state->evidence->changed_count
                       : is_new ? weigh_draw(state, each->command, reach_of_newcomer(each->command))
                                : changed_where_it_was(state, each);
    }
    if (each->command) {
        const xr_place place =
            whole ? each->command->draw.item->part->object->place : each->command->draw.shading->pass->place;
        found.origin = place.source ? xr_place_label(task, place) : NULL;
    }
    add_difference(state, each, found, xr_format(task, "%s %s", found.subject, found.change));
}

static xr_map objects_in(xr_task *task, const xr_record *record)
{
    xr_map objects = {0};
    for (size_t i = 0; i < record->count; i++) {
        xr_map_put_name(task, &objects, object_of(task, &record->items[i]), &record->items[i]);
    }
    return objects;
}

static void add_all_unpaired(inquiry *state)
{
    const xr_record *was = &state->evidence->was, *is = &state->evidence->is;
    const xr_map old_objects = objects_in(state->task, was), new_objects = objects_in(state->task, is);
    for (size_t i = 0; i < is->count; i++) {
        if (!state->partners[i] && is->items[i].kind != XR_ENTRY_SCENE) {
            add_unpaired(state, &is->items[i], true, &old_objects);
        }
    }
    for (size_t i = 0; i < was->count; i++) {
        if (!state->taken[i] &&
            (was->items[i].kind == XR_ENTRY_DRAW || was->items[i].kind == XR_ENTRY_CAMERA)) {
            add_unpaired(state, &was->items[i], false, &new_objects);
        }
    }
}

static void add_swap(inquiry *state, entry *first, entry *second)
{
    const double a = weigh_draw(state, first->command, XR_REACH_TESTS),
                 b = weigh_draw(state, second->command, XR_REACH_TESTS);
    const char *other = subject_of(state, second);
    const difference found = {
        {.what = "order",
         .was = xr_format(state->task, "after %s", other),
         .is = xr_format(state->task, "before %s", other)},
        .change = xr_format(state->task, "it was drawn after %s and is drawn before it", other),
        .weight = a < b ? a : b};
    add_difference(state, first, found, xr_format(state->task, "%s %s", first->label, found.change));
}

/* A draw's place in the order is a cause only if nothing that decides it has changed: not its queue, not
 * where it is, and not the camera. So draws that others merely moved past are never listed. */
static void compare_pairs(inquiry *state)
{
    const xr_record *record = &state->evidence->is;
    size_t previous = 0; /* The last such draw that reaches a changed pixel. The entry at 0 is the scene. */
    for (size_t i = 0; i < record->count; i++) {
        entry *was = state->partners[i], *is = &record->items[i];
        const bool moved = was && compare_facts(state, was, is, &is->own);
        const bool requeued = was && compare_facts(state, was, is, &is->shading);
        state->camera_moved |= moved && is->kind == XR_ENTRY_CAMERA;
        if (was && is->command && !moved && !requeued && !state->camera_moved && state->evidence->changed &&
            weigh_draw(state, is->command, XR_REACH_TESTS) >= 1) {
            if (previous && state->partners[previous] > was) {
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
    inquiry state = {task, evidence, XR_NEW_ARRAY(task, entry *, evidence->is.count),
                     .taken = XR_NEW_ARRAY(task, bool, evidence->was.count)};
    state.has_cameras = evidence->frame->scene->info.camera_count > 1;
    for (size_t i = 0; evidence->changed && i < evidence->is.count; i++) {
        if (evidence->is.items[i].command) {
            note_what_is_read(&state, evidence->is.items[i].command);
        }
    }
    for (pairing round = 0; round < PAIRING_COUNT; round++) {
        pair_entries(&state, round);
    }
    compare_pairs(&state);
    add_all_unpaired(&state);
    return rank(&state);
}
