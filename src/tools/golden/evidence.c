/* What the search for causes has to go on: which entries of the two records stand for the same thing, and how
 * far each bears on the changed pixels. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "tools/golden/causes.h"

typedef const xr_record_entry entry;

/* Pairing. Names need not be unique, and passes come and go, so entries are paired in rounds, by the surest
 * keys first. */

typedef enum pairing {
    SAME_IN_ALL,  /* but perhaps the number of its pass */
    SAME_SHADING, /* This and the next two find a pass of one object whose number may have changed. */
    SAME_PASS_NAME,
    SAME_PROGRAM,
    SAME_LABEL,            /* The same object and number of pass, however else it has changed. */
    SAME_BUT_FOR_ITS_NAME, /* It has been renamed. */
    SAME_LABEL_IN_ANY_CAMERA,
    PAIRING_COUNT,
} pairing;

/* The area is left out, since it follows the camera. */
static const char *facts_key(xr_task *task, const xr_facts *facts)
{
    xr_text key = {0};
    for (const xr_fact *fact = facts->items; fact && fact < facts->items + facts->count; fact++) {
        if (xr_fact_is_unusual(fact) && strcmp(fact->name, "area") != 0) {
            xr_text_add(task, &key, fact->name);
            xr_text_add(task, &key, xr_compared_part(fact->value));
        }
    }
    return key.items ? key.items : "";
}

/* A shading may have hundreds of facts and thousands of draws, so a key has only its hash, which is worked
 * out once. */
static const char *shading_key(xr_task *task, xr_map *shadings, const xr_facts *facts)
{
    const char **key = xr_map_slot(task, shadings, &facts->items, sizeof(void *), sizeof *key);
    if (!*key) {
        const char *whole = facts_key(task, facts);
        *key = xr_format(task, "%" PRIx64, xr_hash(whole, strlen(whole)));
    }
    return *key;
}

/* A draw's camera and object, and one further detail. NULL for an entry that is no draw, or lacks that. */
static const char *draw_key(xr_task *task, entry *each, const char *detail)
{
    const bool has_detail = each->kind == XR_ENTRY_DRAW && detail && *detail;
    return has_detail ? xr_format(task, "%s\n%s\n%s", each->camera, xr_entry_object(task, each),
                                  xr_compared_part(detail))
                      : NULL;
}

/* NULL if the entry takes no part in this round. */
static const char *pairing_key(xr_task *task, xr_map *shadings, entry *each, pairing round)
{
    const int kind = (int)each->kind;
    const char *camera = kind == XR_ENTRY_DRAW ? each->camera : "",
               *shading = shading_key(task, shadings, &each->shading);
    switch (round) {
    case SAME_IN_ALL:
        return xr_format(task, "%d\n%s\n%s\n%s%s", kind, camera, xr_entry_object(task, each),
                         facts_key(task, &each->own), shading);
    case SAME_SHADING: return draw_key(task, each, shading);
    case SAME_PASS_NAME: return draw_key(task, each, xr_fact_value(&each->own, "pass name"));
    case SAME_PROGRAM: return draw_key(task, each, xr_fact_value(&each->shading, XR_PROGRAM_FACT));
    case SAME_LABEL: return xr_format(task, "%d\n%s\n%s", kind, camera, each->label);
    case SAME_BUT_FOR_ITS_NAME:
        return xr_format(task, "%d\n%s%s", kind, facts_key(task, &each->own), shading);
    default: /* Cameras that are still left are paired by their order alone. */
        return kind == XR_ENTRY_PARENT
                   ? NULL
                   : xr_format(task, "%d\n%s", kind, kind == XR_ENTRY_DRAW ? each->label : "");
    }
}

typedef struct queue {
    XR_LIST(size_t) indices;
    size_t next;
} queue;

/* Entries with one key are paired in the order in which they come. */
static void pair_entries(const xr_evidence *state, pairing round)
{
    xr_task scratch = xr_task_scratch(state->task);
    const xr_record *was = &state->was, *is = &state->is;
    xr_map by_key = {0}, shadings = {0};
    for (size_t i = 0; i < was->count; i++) {
        const char *key = state->taken[i] ? NULL : pairing_key(&scratch, &shadings, &was->items[i], round);
        if (key) {
            queue *waiting = xr_map_slot_name(&scratch, &by_key, key, sizeof *waiting);
            XR_PUSH(&scratch, waiting->indices, i);
        }
    }
    for (size_t i = 0; i < is->count; i++) {
        const char *key = state->partners[i] ? NULL : pairing_key(&scratch, &shadings, &is->items[i], round);
        queue *waiting = key ? xr_map_get_name(&by_key, key) : NULL;
        if (waiting && waiting->next < waiting->indices.count) {
            const size_t partner = waiting->indices.items[waiting->next++];
            state->partners[i] = &was->items[partner];
            state->taken[partner] = true;
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* Weighing, by what became of each draw at the changed pixels, and by where a draw used to be. */

/* For each corner of a pixel, the changed pixels above and to the left of it. Four of these give the count in
 * any rectangle. */
static const uint32_t *sum_changed(const xr_evidence *state)
{
    const size_t width = (size_t)state->frame->picture.width, height = (size_t)state->frame->picture.height;
    uint32_t *sums = XR_NEW_ARRAY(state->task, uint32_t, (width + 1) * (height + 1));
    for (size_t y = 0; y < height; y++) {
        uint32_t in_row = 0;
        for (size_t x = 0; x < width; x++) {
            in_row += state->changed[y * width + x] != 0;
            sums[(y + 1) * (width + 1) + x + 1] = sums[y * (width + 1) + x + 1] + in_row;
        }
    }
    return sums;
}

/* The changed pixels in the area of a draw of the golden. That is only a rectangle around it, so they count
 * for half. */
static double changed_where_it_was(xr_evidence *state, entry *draw)
{
    const xr_frame *frame = state->frame;
    const xrast_rect area = xr_record_area(draw);
    if (area.width > 0 && xr_draws_into_texture(draw)) {
        return state->through_textures / 2;
    }
    if (area.x + area.width > frame->picture.width || area.y + area.height > frame->picture.height) {
        return 0;
    }
    state->sums = state->sums ? state->sums : sum_changed(state);
    const uint32_t *top = state->sums + (size_t)area.y * (size_t)(frame->picture.width + 1) + area.x;
    const uint32_t *bottom = top + (size_t)area.height * (size_t)(frame->picture.width + 1);
    return (bottom[area.width] - bottom[0] - top[area.width] + top[0]) / 2.0;
}

/* Outcomes may have been counted on a sample. This estimates their count among all the changed pixels. */
static double scaled(const xr_evidence *state, size_t pixels)
{
    return (double)pixels * (double)state->changed_count /
           (double)xr_larger_size(state->outcomes.examined, 1);
}

static double pixels_with(const xr_evidence *state, const xr_command *draw, xrast_outcome outcome)
{
    return scaled(state, state->outcomes.pixels[draw->number - 1][outcome]);
}

/* The changed pixels at which a fact of that reach had a say. A colour matters only where the draw was
 * written, a test also where it failed, and culling or a shape also where it was culled. A draw also bears on
 * the pixels of a later one that samples what it drew, though less surely. */
static double weigh_draw(const xr_evidence *state, const xr_command *draw, xr_reach reach)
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
    /* One that drew into a texture counts for half. One in the picture can only have been copied, and stays
     * below 1. */
    const double indirect =
        draw->number < state->last_reader
            ? state->through_textures / (draw->view->target ? 2 : (double)state->changed_count + 1)
            : 0;
    return fmax(pixels, indirect);
}

/* A draw that left no trace before matters only where it leaves one now. */
static xr_reach reach_of_newcomer(const xr_command *draw)
{
    return xr_marks_where_it_fails(draw) ? XR_REACH_TESTS : XR_REACH_COLOR;
}

/* What changes the whole frame is put before the changes to draws that follow from it. No draw weighs as much
 * as `all`, so its multiples give the order: the scene, the time, a camera, and then the lights. */
double xr_weigh_change(xr_evidence *state, entry *was, entry *is, xr_reach reach)
{
    const xrast_scene *scene = state->frame->scene;
    const double all = (double)state->changed_count + 1;
    /* Pictures of different sizes or formats have no changed pixels, and only a setting of the scene can be
     * to blame. */
    if (!state->changed) {
        return is->kind == XR_ENTRY_SCENE && reach == XR_REACH_ALL;
    }
    const bool moves =
        scene->moving_nodes.count + scene->animated_values.count + scene->animated_geometries.count > 0;
    switch (reach) {
    case XR_REACH_ALL: return is->kind == XR_ENTRY_SCENE ? 4 * all : 2 * all;
    case XR_REACH_TIME: return moves || state->timed > 0 ? 3 * all : 0;
    case XR_REACH_LIGHTING: return state->lit < all ? state->lit + (state->lit > 0) : all;
    case XR_REACH_CLEAR: /* It also shows through what blends, so it always bears faintly. */
        return scaled(state, state->outcomes.unreached) + 0.5;
    default: break;
    }
    if (is->kind == XR_ENTRY_PARENT) {
        return state->carried[is - state->is.items];
    }
    const xrast_rect from = xr_record_area(was), to = xr_record_area(is);
    const double now =
        weigh_draw(state, is->command, from.width > 0 ? reach : reach_of_newcomer(is->command));
    const double before = reach == XR_REACH_SHAPE ? changed_where_it_was(state, was) : 0;
    /* One whose bounds have stayed, and that reaches no changed pixel, can have left some only through its
     * shader. */
    return now == 0 && memcmp(&from, &to, sizeof from) == 0 ? before / all : fmax(now, before);
}

/* A change to a light or to the time bears on the pixels of the draws that read it. */
static void note_what_is_read(xr_evidence *state, const xr_command *draw)
{
    const xr_shading *shading = draw->draw.shading;
    const double written =
        pixels_with(state, draw, XRAST_OUTCOME_WRITTEN) + pixels_with(state, draw, XRAST_OUTCOME_DISCARDED);
    bool lit = false, timed = false, samples = false;
    for (size_t i = 0; written > 0 && i < xrast_program_uniform_count(shading->program); i++) {
        const xr_scene_value *value = shading->values[i];
        /* Such as Unity's _Time, _SinTime and unity_DeltaTime. The frame's other values are taken for
         * lighting. */
        const bool is_time = strstr(xrast_program_uniform(shading->program, i)->name, "Time") != NULL;
        timed |= is_time;
        lit |= value && !is_time && (value->scope == XR_SCOPE_LIGHT || value->scope == XR_SCOPE_FRAME);
        samples |= value && value->kind == XR_VALUE_TEXTURE && value->texture->texels->filled;
    }
    state->lit += lit ? written : 0;
    state->timed += timed ? written : 0;
    state->through_textures = fmax(state->through_textures, samples ? written : 0);
    state->last_reader = samples ? draw->number : state->last_reader;
}

/* A parent weighs as much as its descendants together. They come after it, so the loop runs from the end.
 * Each that is seen to bear adds 1 more, which ranks the parent before even an only child. */
static void weigh_parents(xr_evidence *state)
{
    const xr_record *record = &state->is;
    for (size_t i = record->count; i-- > 0;) {
        entry *is = &record->items[i], *was = state->partners[i];
        if (is->parent) {
            const double weight = !is->command ? state->carried[i]
                                  : was        ? xr_weigh_change(state, was, is, XR_REACH_SHAPE)
                                               : weigh_draw(state, is->command, XR_REACH_COLOR);
            state->carried[is->parent] += weight + (weight >= 1);
        }
    }
}

void xr_evidence_prepare(xr_evidence *state)
{
    state->partners = XR_NEW_ARRAY(state->task, entry *, state->is.count);
    state->taken = XR_NEW_ARRAY(state->task, bool, state->was.count);
    state->carried = XR_NEW_ARRAY(state->task, double, state->is.count);
    for (pairing round = 0; round < PAIRING_COUNT; round++) {
        pair_entries(state, round);
    }
    if (!state->changed) {
        return;
    }
    for (size_t i = 0; i < state->is.count; i++) {
        if (state->is.items[i].command) {
            note_what_is_read(state, state->is.items[i].command);
        }
    }
    weigh_parents(state);
}

double xr_weigh_unpaired(xr_evidence *state, entry *draw)
{
    if (!state->changed) {
        return 0;
    }
    return draw->command ? weigh_draw(state, draw->command, reach_of_newcomer(draw->command))
                         : changed_where_it_was(state, draw);
}

double xr_weigh_order(const xr_evidence *state, const xr_command *draw)
{
    return state->changed ? weigh_draw(state, draw, XR_REACH_TESTS) : 0;
}
