/* Traces one pixel, and keeps each event in the public form. */
#include "tools/explain/explain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/recording.h>

#include "base/text.h"
#include "core/adopt.h"
#include "tools/explain/shadow.h"
#include "tools/explain/verdict.h"
#include "tools/replay/words.h"

enum { MOST_LEVELS = 3 }; /* of textures that were drawn from textures */

/* One event, and where it comes among those of all the samples. */
typedef struct ordered_event {
    const xr_action *by;
    const void *order; /* within its draw */
    const xr_action *color_writer, *depth_writer, *stencil_writer;
    xrast_history_event told; /* without its steps */
} ordered_event;

/* What the trace's own thread leaves. */
typedef struct gathered {
    xr_task *task;
    XR_LIST(ordered_event) events;
    xr_verdict verdicts[XRAST_MAX_SAMPLES];
    xr_final_sample samples[XRAST_MAX_SAMPLES];
} gathered;

typedef struct explainer {
    xr_task *task;
    xr_replay *replay;
    xrast_history *history;
    xrast_history_step **steps; /* for each action; NULL until it is needed */
    xr_verdict verdicts[XRAST_MAX_SAMPLES];
} explainer;

/* Gathering. */

static xrast_pixel cleared(xrast_pixel pixel, const xr_event *clear)
{
    if (clear->writes & XRAST_BUFFER_COLOR) {
        memcpy(pixel.color, clear->cleared_to->color, sizeof pixel.color);
        memcpy(pixel.half, clear->cleared_to->half, sizeof pixel.half);
    }
    pixel.depth = clear->writes & XRAST_BUFFER_DEPTH ? clear->cleared_to->depth : pixel.depth;
    pixel.stencil = clear->writes & XRAST_BUFFER_STENCIL ? clear->cleared_to->stencil : pixel.stencil;
    return pixel;
}

/* A clear is listed once, as the sample that the buffers show met it. */
static void gather_sample(gathered *found, const xr_history *history, bool lists_clears, xr_final_sample *now)
{
    ordered_event next = {0};
    *now = (xr_final_sample){.distance = INFINITY};
    for (const xr_event *event = history->events; event < history->end; event++) {
        const double distance = xr_eye_distance(event->by, history->x, history->y, event->depth);
        const xrast_fragment_event clear = {.x = history->x,
                                            .y = history->y,
                                            .before = now->value,
                                            .after =
                                                event->is_clear ? cleared(now->value, event) : now->value};
        next.by = event->by;
        next.order = event->details;
        next.told = (xrast_history_event){.fragment = event->is_clear ? clear : event->details->fragment,
                                          .distance = distance,
                                          .distance_before = now->distance,
                                          .distance_after =
                                              event->writes & XRAST_BUFFER_DEPTH ? distance : now->distance};
        if (!event->is_clear || lists_clears) {
            XR_PUSH(found->task, found->events, next);
        }
        *now = (xr_final_sample){next.told.fragment.after, next.told.distance_after};
        next.color_writer = event->writes & XRAST_BUFFER_COLOR ? event->by : next.color_writer;
        next.depth_writer = event->writes & XRAST_BUFFER_DEPTH ? event->by : next.depth_writer;
        next.stencil_writer = event->writes & XRAST_BUFFER_STENCIL ? event->by : next.stencil_writer;
    }
}

static void *begin_pixel(void *user, xr_task *task)
{
    (void)user;
    gathered *found = XR_NEW(task, gathered);
    found->task = task;
    return found;
}

static int by_order(const void *first, const void *second)
{
    const ordered_event *a = first;
    const ordered_event *b = second;
    return a->by != b->by ? (a->by > b->by) - (a->by < b->by) : (a->order > b->order) - (a->order < b->order);
}

static void gather_pixel(void *state, const xr_history *samples, uint32_t count)
{
    gathered *found = state;
    for (uint32_t i = 0; i < count; i++) {
        gather_sample(found, &samples[i], i == xrast_shown_sample(count), &found->samples[i]);
        found->verdicts[i] = xr_verdict_of(&samples[i]);
    }
    if (found->events.count > 0) {
        qsort(found->events.items, found->events.count, sizeof *found->events.items, by_order);
    }
}

/* Keeping. */

static const xrast_history_step *step_of(const explainer *notes, const xr_action *action)
{
    if (!action) {
        return NULL;
    }
    xrast_history_step **step = &notes->steps[action - notes->replay->actions];
    *step = *step ? *step : xr_command_explain(notes->task, notes->replay->frame, action->command);
    return *step;
}

static void keep_event(const explainer *notes, const ordered_event *from, const char *heading)
{
    xrast_history_event event = from->told;
    event.step = step_of(notes, from->by);
    event.color_writer = step_of(notes, from->color_writer);
    event.depth_writer = step_of(notes, from->depth_writer);
    event.stencil_writer = step_of(notes, from->stencil_writer);
    if (event.fragment.triangle) {
        event.fragment.triangle =
            xr_copy(notes->task, event.fragment.triangle, sizeof *event.fragment.triangle);
    }
    XR_PUSH(notes->task, notes->history->entries, (xr_history_entry){event, heading});
}

static void keep_pixel(void *user, void *state)
{
    explainer *notes = user;
    const gathered *found = state;
    const char *heading = NULL;
    for (size_t i = 0; i < found->events.count; i++) {
        const ordered_event *event = &found->events.items[i];
        if (i == 0 || event[-1].by != event->by) {
            heading = xr_command_heading(notes->task, notes->replay->frame, event->by->command);
        }
        keep_event(notes, event, heading);
    }
    memcpy(notes->history->samples, found->samples, sizeof found->samples);
    memcpy(notes->verdicts, found->verdicts, sizeof found->verdicts);
}

/* The rasterizer itself resolves the samples, in a target of one pixel. */
static xrast_pixel resolve(xr_task *scratch, const xrast_history *history)
{
    xrast_target_desc format = history->format;
    format.width = format.height = 1;
    xrast_target *target = xr_adopt_target(scratch, xrast_target_create_from(&format, scratch->diagnostics));
    for (uint32_t sample = 0; sample < format.samples; sample++) {
        xrast_target_set_sample(target, 0, 0, sample, history->samples[sample].value);
    }
    return xrast_target_pixel(target, 0, 0);
}

/* One pixel of a target, as it is before some command. */
typedef struct question {
    const xr_render_texture *target;
    int32_t x, y;
    const xr_command *until; /* NULL for the end */
    int level;               /* How many reads led to it. */
} question;

static xrast_history *explain_pixel(xr_task *task, xr_replay *replay, question asked);

/* A depth texture holds the last surface to write depth, whatever the colour shows. */
static const char *depth_subject(const explainer *notes, const xrast_history *history)
{
    const xrast_history_step *writer = NULL;
    for (size_t i = 0; i < history->entries.count; i++) {
        const xrast_history_event *event = &history->entries.items[i].event;
        const bool wrote = event->step->cleared
                               ? event->step->cleared & XRAST_BUFFER_DEPTH
                               : event->fragment.outcome == XRAST_OUTCOME_WRITTEN &&
                                     event->step->state.depth.write &&
                                     event->fragment.sample == xrast_shown_sample(history->format.samples);
        writer = wrote ? event->step : writer;
    }
    if (!writer || writer->cleared) {
        return "holds the far depth of a clear";
    }
    return xr_format(notes->task, "holds the depth of \"%s\" (draw %zu), at distance %s", writer->draw.object,
                     writer->draw.number,
                     xr_number_text(notes->task,
                                    history->samples[xrast_shown_sample(history->format.samples)].distance,
                                    5));
}

/* The last of the draw's fragments to be written, or NULL. */
static const xrast_history_event *last_written(const explainer *notes, const xr_action *draw)
{
    const xrast_history_step *step = step_of(notes, draw);
    for (size_t i = notes->history->entries.count; i-- > 0;) {
        const xrast_history_event *event = &notes->history->entries.items[i].event;
        if (event->step == step && !step->cleared && event->fragment.outcome == XRAST_OUTCOME_WRITTEN) {
            return event;
        }
    }
    return NULL;
}

static xrast_history_read follow_read(const explainer *notes, question asked,
                                      const xrast_history_event *reader, const struct xr_read *read)
{
    const xr_command *copy = read->copy;
    const xrast_history_read followed = {
        reader->step,
        xr_string_copy(notes->task, xr_short_name(notes->replay->task, copy->copy->capture->name)), read->x,
        read->y,
        explain_pixel(notes->task, notes->replay,
                      (question){copy->view->target, read->x, read->y, copy, asked.level + 1})};
    XR_PUSH(notes->task, notes->history->reads, followed);
    return followed;
}

/* An effect that reads its own pixel of the picture so far reads what has been listed already. Every lit
 * surface reads the shadows, which are worth a word only where they fall. */
static bool is_worth_following(const struct xr_read *read, question asked)
{
    const char *name = read->copy->copy->capture->name;
    return strcmp(name, XR_SHADOW_MAP) != 0 && strcmp(name, XR_SCREEN_SHADOWS) != 0 &&
           (strcmp(name, XR_EFFECT_TEXTURE) != 0 || read->x != asked.x || read->y != asked.y);
}

/* Adds the histories of what the draw read, and a clause for each to the sentence. */
static void follow_reads(const explainer *notes, question asked, const xr_action *draw, xr_text *sentence)
{
    xr_replay *replay = notes->replay;
    const xrast_history_event *event = draw ? last_written(notes, draw) : NULL;
    if (!event) {
        return;
    }
    const char *reader = xr_command_name(replay->task, replay->frame, draw->command);
    const xr_reads reads = xr_find_reads(replay, draw, event->fragment.triangle->index, asked.x, asked.y);
    for (const struct xr_read *read = reads.items; read < reads.items + reads.count; read++) {
        if (is_worth_following(read, asked)) {
            const xrast_history_read followed = follow_read(notes, asked, event, read);
            xr_text_format(replay->task, sentence, "; %s read the texture \"%s\" at (%d, %d), which %s",
                           reader, followed.texture, read->x, read->y,
                           strcmp(followed.texture, XR_DEPTH_TEXTURE) == 0
                               ? depth_subject(notes, followed.history)
                               : followed.history->shown);
        }
    }
    const xr_shadow shadow = xr_find_shadow(replay, draw, asked.x, asked.y, event->distance);
    if (shadow.clause) {
        follow_read(notes, asked, event, &shadow.texel);
        xr_text_format(replay->task, sentence, "; %s %s", reader, shadow.clause);
    }
}

static void sum_up(const explainer *notes, question asked)
{
    xr_replay *replay = notes->replay;
    xrast_history *history = notes->history;
    const xr_verdict *shown = &notes->verdicts[xrast_shown_sample(history->format.samples)];
    const xr_action *readers[] = {shown->base, shown->top == shown->base ? NULL : shown->top, shown->effect};
    xr_text sentence = {0};
    xr_text_add(replay->task, &sentence,
                xr_verdict_sentence(replay->task, replay->frame, notes->verdicts, history->format.samples));
    for (size_t i = 0; i < XR_COUNT(readers) && asked.level < MOST_LEVELS; i++) {
        follow_reads(notes, asked, readers[i], &sentence);
    }
    history->shown =
        xr_format(notes->task, "shows %s", xr_verdict_subject(replay->task, replay->frame, shown));
    history->summary = history->format.color == XRAST_COLOR_NONE
                           ? xr_format(notes->task, "The pixel %s.",
                                       xr_printable(replay->task, depth_subject(notes, history)))
                           : xr_format(notes->task, "%s.", xr_printable(replay->task, sentence.items));
}

static xrast_history *explain_pixel(xr_task *task, xr_replay *replay, question asked)
{
    xrast_history *history = XR_NEW(task, xrast_history);
    *history = (xrast_history){task->arena, asked.x, asked.y, xr_replay_format(replay, asked.target),
                               .has_cameras = replay->frame->scene};
    if (!xr_rect_holds((xrast_rect){0, 0, history->format.width, history->format.height}, asked.x, asked.y)) {
        xr_fail(task, XR_NOWHERE, "out-of-range",
                "pixel (%d, %d) is outside the picture, which runs from (0, 0) to (%d, %d)", asked.x, asked.y,
                history->format.width - 1, history->format.height - 1);
    }
    explainer notes = {task, replay, history,
                       .steps = XR_NEW_ARRAY(replay->task, xrast_history_step *, replay->count)};
    xr_trace(replay, &(xr_trace_desc){asked.target,
                                      {asked.x, asked.y, 1, 1},
                                      .until = asked.until,
                                      .culled = true,
                                      .details = true,
                                      .user = &notes,
                                      .begin = begin_pixel,
                                      .visit = gather_pixel,
                                      .end = keep_pixel});
    history->final = resolve(replay->task, history);
    sum_up(&notes, asked);
    history->text = xr_history_write_text(task, history);
    return history;
}

/* The public calls. */

static void *explain(xr_task *task, xr_replay *replay, const void *asked)
{
    return explain_pixel(task, replay, *(const question *)asked);
}

xrast_history *xrast_explain(xrast_scene *scene, int32_t x, int32_t y, const xrast_render_desc *desc,
                             xrast_diagnostics *diagnostics)
{
    return xr_run_tool((xr_subject){.scene = scene, .desc = desc}, explain, &(question){.x = x, .y = y},
                       diagnostics);
}

xrast_history *xrast_recording_explain(const xrast_recording *recording, int32_t x, int32_t y,
                                       xrast_diagnostics *diagnostics)
{
    return xr_require(recording, "recording", diagnostics)
               ? xr_run_tool((xr_subject){.recording = recording}, explain, &(question){.x = x, .y = y},
                             diagnostics)
               : NULL;
}

void xrast_history_destroy(xrast_history *history)
{
    xr_arena_destroy(history ? history->arena : NULL);
}

const xrast_history_event *xrast_history_get(const xrast_history *history, size_t index)
{
    return history && index < history->entries.count ? &history->entries.items[index].event : NULL;
}

const xrast_history_read *xrast_history_get_read(const xrast_history *history, size_t index)
{
    return history && index < history->reads.count ? &history->reads.items[index] : NULL;
}

xrast_pixel xrast_history_final(const xrast_history *history)
{
    return history ? history->final : (xrast_pixel){0};
}

const char *xrast_history_summary(const xrast_history *history)
{
    return history ? history->summary : "";
}

const char *xrast_history_text(const xrast_history *history)
{
    return history ? history->text : "";
}
