/* Finds why a picture changed. It pairs the entries of two records, lists what differs within each pair and
 * what has no partner, and weighs each difference by the changed pixels that it could account for. */
#include "tools/golden/causes.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "tools/golden/pairing.h"
#include "tools/replay/words.h"

enum { MOST_PIECES_NAMED = 3 };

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
    xr_pairs pairs;
    double *carried; /* For each entry of the frame that is a parent, the changed pixels that its descendants
                        account for. */
    const uint32_t *sums; /* The changed pixels above and to the left of each corner of a pixel. */
    double lit, timed, through_textures; /* The changed pixels written by draws that read each of these. */
    size_t last_reader;                  /* The last such draw that samples what others drew. */
    bool has_cameras;                    /* more than one */
    bool camera_moved;
    bool settings_changed; /* of the whole scene, such as its fog or its shadows */
    XR_LIST(difference *) differences;
    xr_map by_change;
    xr_map reasons; /* Why objects are not drawn, for the first `cameras_asked` cameras. */
    size_t cameras_asked;
} inquiry;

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

static bool draws_into_texture(entry *draw)
{
    return draw->command ? draw->command->view->target != NULL : xr_fact_value(&draw->own, "target") != NULL;
}

/* Where a draw of the golden was is known only roughly, so these count for half. */
static double changed_where_it_was(inquiry *state, entry *draw)
{
    const xr_frame *frame = state->evidence->frame;
    const xrast_rect area = xr_record_area(draw);
    if (area.width > 0 && draws_into_texture(draw)) {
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
    case XR_REACH_LIGHTING: return state->lit < all ? state->lit + (state->lit > 0) : all;
    case XR_REACH_CLEAR: return scaled(state, evidence->outcomes.unreached) + 0.5;
    default: break;
    }
    if (is->kind == XR_ENTRY_PARENT) {
        return state->carried[is - evidence->is.items];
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

/* Descendants come after their parents, so from the end. A parent is put before any one of them. */
static void weigh_parents(inquiry *state)
{
    const xr_record *record = &state->evidence->is;
    for (size_t i = record->count; i-- > 0;) {
        entry *is = &record->items[i], *was = state->pairs.partners[i];
        if (is->parent) {
            const double weight = !is->command ? state->carried[i]
                                  : was        ? weigh(state, was, is, XR_REACH_SHAPE)
                                               : weigh_draw(state, is->command, XR_REACH_COLOR);
            state->carried[is->parent] += weight + (weight >= 1);
        }
    }
}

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
    for (const xr_fact *piece = is->items; piece < is->items + is->count; piece++) {
        const char *before = xr_fact_value(was, piece->name);
        if (!before || strcmp(before, piece->value) != 0) {
            origin = origin ? origin : piece->origin;
            add_name(task, &names, &count, piece->name);
        }
    }
    for (const xr_fact *piece = was->items; piece < was->items + was->count; piece++) {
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

/* A uniform that only one of the two reads follows from a change of program, and is not listed. Returns
 * whether what has changed may put the draw elsewhere in the order. */
static bool compare_facts(inquiry *state, entry *was, entry *is, bool own)
{
    xr_task *task = state->task;
    const xr_facts *facts = own ? &is->own : &is->shading;
    bool reorders = false;
    for (const xr_fact *fact = facts->items; fact < facts->items + facts->count; fact++) {
        const char *before = fact->reach == XR_REACH_NOTHING
                                 ? NULL
                                 : former_value(task, own ? &was->own : &was->shading, fact);
        if (!before || strcmp(xr_value_essence(before), xr_value_essence(fact->value)) == 0 ||
            is_harmless(state, was, is, fact, before)) {
            continue;
        }
        const difference found = {{.what = fact->name, .was = before, .is = fact->value},
                                  .subject = own && is->command ? xr_entry_object(task, is) : NULL,
                                  .change = describe_change(task, fact->name, before, fact->value),
                                  .origin = fact->origin,
                                  .weight = weigh(state, was, is, fact->reach)};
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
    for (const xr_object *object = scene->objects.items; object < scene->objects.items + scene->objects.count;
         object++) {
        if (object->geometry && !(object->given->layer & camera->given->layers)) {
            xr_map_put_name(
                task, reasons,
                key_in_camera(task, label, xr_record_object_label(task, object, XRAST_ROLE_OBJECT)),
                (void *)placed_reason(task, "its layer is not among the camera's", object->place));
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
    if (state->evidence->changed) {
        found.weight = is_new ? weigh_draw(state, draw->command, reach_of_newcomer(draw->command))
                              : changed_where_it_was(state, draw);
    }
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
    const bool follows = state->settings_changed && draws_into_texture(each);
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
    const double a = weigh_draw(state, first->command, XR_REACH_TESTS),
                 b = weigh_draw(state, second->command, XR_REACH_TESTS);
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
        if (was && is->command && !moved && !requeued && !state->camera_moved && state->evidence->changed &&
            weigh_draw(state, is->command, XR_REACH_TESTS) >= 1) {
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
                     .carried = XR_NEW_ARRAY(task, double, evidence->is.count)};
    state.has_cameras = evidence->frame->scene->info.camera_count > 1;
    for (size_t i = 0; evidence->changed && i < evidence->is.count; i++) {
        if (evidence->is.items[i].command) {
            note_what_is_read(&state, evidence->is.items[i].command);
        }
    }
    if (evidence->changed) {
        weigh_parents(&state);
    }
    compare_pairs(&state);
    add_all_unpaired(&state);
    return rank(&state);
}
