/* Weighs differences by what became of each draw at the changed pixels, and by where a draw used to be. */
#include "tools/golden/weights.h"

#include <string.h>

typedef const xr_record_entry entry;

struct xr_weights {
    xr_task *task;
    const xr_evidence *evidence;
    double *carried;      /* For each entry of the frame that is a parent, the weight of its descendants. */
    const uint32_t *sums; /* The changed pixels above and to the left of each corner of a pixel. */
    double lit, timed, through_textures; /* The changed pixels written by draws that read each of these. */
    size_t last_reader;                  /* The last such draw that samples what others drew. */
};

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
static double changed_where_it_was(xr_weights *state, entry *draw)
{
    const xr_frame *frame = state->evidence->frame;
    const xrast_rect area = xr_record_area(draw);
    if (area.width > 0 && xr_draws_into_texture(draw)) {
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
static double scaled(const xr_weights *state, size_t pixels)
{
    const xr_evidence *evidence = state->evidence;
    return (double)pixels * (double)evidence->changed_count /
           (double)(evidence->outcomes.examined + !evidence->outcomes.examined);
}

static double pixels_with(const xr_weights *state, const xr_command *draw, xrast_outcome outcome)
{
    return scaled(state, state->evidence->outcomes.pixels[draw->number - 1][outcome]);
}

/* A draw also bears on the pixels of a later one that samples what it drew, though less surely. */
static double weigh_draw(const xr_weights *state, const xr_command *draw, xr_reach reach)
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
double xr_weigh_change(xr_weights *state, const xr_record_entry *was, const xr_record_entry *is,
                       xr_reach reach)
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

static void note_what_is_read(xr_weights *state, const xr_command *draw)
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
static void weigh_parents(xr_weights *state, const xr_pairs *pairs)
{
    const xr_record *record = &state->evidence->is;
    for (size_t i = record->count; i-- > 0;) {
        entry *is = &record->items[i], *was = pairs->partners[i];
        if (is->parent) {
            const double weight = !is->command ? state->carried[i]
                                  : was        ? xr_weigh_change(state, was, is, XR_REACH_SHAPE)
                                               : weigh_draw(state, is->command, XR_REACH_COLOR);
            state->carried[is->parent] += weight + (weight >= 1);
        }
    }
}

xr_weights *xr_weights_create(xr_task *task, const xr_evidence *evidence, const xr_pairs *pairs)
{
    xr_weights *state = XR_NEW(task, xr_weights);
    *state = (xr_weights){task, evidence, .carried = XR_NEW_ARRAY(task, double, evidence->is.count)};
    if (!evidence->changed) {
        return state;
    }
    for (size_t i = 0; i < evidence->is.count; i++) {
        if (evidence->is.items[i].command) {
            note_what_is_read(state, evidence->is.items[i].command);
        }
    }
    weigh_parents(state, pairs);
    return state;
}

double xr_weigh_unpaired(xr_weights *state, const xr_record_entry *draw)
{
    if (!state->evidence->changed) {
        return 0;
    }
    return draw->command ? weigh_draw(state, draw->command, reach_of_newcomer(draw->command))
                         : changed_where_it_was(state, draw);
}

double xr_weigh_order(const xr_weights *state, const xr_command *draw)
{
    return state->evidence->changed ? weigh_draw(state, draw, XR_REACH_TESTS) : 0;
}
