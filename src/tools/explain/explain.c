/* Traces one pixel, and keeps each event in the public form. */
#include "tools/explain/explain.h"

#include <math.h>
#include <string.h>
#include <xrast/recording.h>

#include "base/text.h"
#include "core/adopt.h"

enum { MOST_LEVELS = 3 }; /* of textures that were drawn from textures */

/* One pixel of a target, as it is before some command. */
typedef struct question {
    const xr_render_texture *target;
    int32_t x, y;
    const xr_command *until; /* NULL for the end */
    int level;               /* How many reads led to it. */
} question;

typedef struct explainer {
    xr_task *task; /* The history's. The replay's is for what is needed only meanwhile. */
    xr_replay *replay;
    question asked;
    xrast_history *history;
    struct step {
        const xrast_history_step *step; /* NULL until it is needed */
        const char *heading;
    } * steps; /* for each action */
    xr_verdict verdicts[XRAST_MAX_SAMPLES];
} explainer;

/* Gathering. */

/* Few of a frame's commands reach any one pixel, so a command is put into words only when it is first met. */
static struct step step_of(const explainer *self, const xr_action *action)
{
    struct step *entry = &self->steps[action - self->replay->actions];
    if (!entry->step) {
        entry->step = xr_command_explain(self->task, self->replay->frame, action->command);
        entry->heading = xr_command_heading(self->task, self->replay->frame, action->command);
    }
    return *entry;
}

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

/* Adds an entry for each of the sample's events, and returns what the sample holds at the end. `next` carries
 * the buffers and their writers from one event to the next. A clear reaches every sample, so the caller has
 * it listed for only one. */
static xr_final_sample gather_sample(const explainer *self, const xr_history *sample, bool lists_clears)
{
    xrast_history_event next = {.distance_after = INFINITY};
    for (const xr_event *event = sample->events; event < sample->end; event++) {
        const struct step step = step_of(self, event->by);
        const xrast_pixel before = next.fragment.after;
        if (event->is_clear) {
            next.fragment = (xrast_fragment_event){
                .x = sample->x, .y = sample->y, .before = before, .after = cleared(before, event)};
        } else {
            next.fragment = event->details->fragment;
            next.fragment.triangle =
                xr_copy(self->task, next.fragment.triangle, sizeof *next.fragment.triangle);
        }
        next.step = step.step;
        next.distance = xr_eye_distance(event->by, sample->x, sample->y, event->depth);
        next.distance_before = next.distance_after;
        next.distance_after = event->writes & XRAST_BUFFER_DEPTH ? next.distance : next.distance_before;
        if (!event->is_clear || lists_clears) {
            XR_PUSH(self->task, self->history->entries,
                    (xr_history_entry){next, step.heading, event->by, event->details});
        }
        next.color_writer = event->writes & XRAST_BUFFER_COLOR ? next.step : next.color_writer;
        next.depth_writer = event->writes & XRAST_BUFFER_DEPTH ? next.step : next.depth_writer;
        next.stencil_writer = event->writes & XRAST_BUFFER_STENCIL ? next.step : next.stencil_writer;
    }
    return (xr_final_sample){next.fragment.after, next.distance_after};
}

static int by_order(const void *first, const void *second)
{
    const xr_history_entry *a = first;
    const xr_history_entry *b = second;
    return a->by != b->by ? XR_ORDER(a->by, b->by) : XR_ORDER(a->details, b->details);
}

/* A depth texture holds the last surface to write depth, whatever the colour shows. */
static const char *depth_clause(const explainer *self, const xr_history *sample)
{
    const xr_event *writer = xr_last_writer(sample, sample->end, XRAST_BUFFER_DEPTH);
    if (!writer || writer->is_clear) {
        return "holds the far depth of a clear";
    }
    const xrast_scene_draw *draw = &step_of(self, writer->by).step->draw;
    return xr_format(self->task, "holds the depth of \"%s\" (draw %zu), at distance %s", draw->object,
                     draw->number, xr_number_text(self->task, xr_distance_before(sample, sample->end), 5));
}

static void gather_pixel(void *state, const xr_traced_pixel *pixel)
{
    explainer *self = state;
    xrast_history *history = self->history;
    for (uint32_t i = 0; i < pixel->count; i++) {
        history->samples[i] = gather_sample(self, &pixel->samples[i], &pixel->samples[i] == pixel->shown);
        self->verdicts[i] = xr_verdict_of(&pixel->samples[i]);
    }
    XR_SORT(history->entries, by_order);
    history->depth_clause = depth_clause(self, pixel->shown);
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

/* Following reads. */

static xrast_history *explain_pixel(xr_task *task, xr_replay *replay, question asked);

/* The last of the draw's fragments to be written, or NULL. */
static const xrast_history_event *last_written(const xrast_history *history, const xr_action *draw)
{
    for (size_t i = history->entries.count; i-- > 0;) {
        const xr_history_entry *entry = &history->entries.items[i];
        if (entry->by == draw && entry->event.fragment.outcome == XRAST_OUTCOME_WRITTEN) {
            return &entry->event;
        }
    }
    return NULL;
}

static xrast_history_read follow_read(const explainer *self, const xrast_history_event *reader,
                                      xr_texel_read read)
{
    const char *name = xr_short_name(self->replay->task, read.copy->copy->capture->name);
    const question next = {read.copy->view->target, read.x, read.y, read.copy, self->asked.level + 1};
    const xrast_history_read followed = {reader->step, xr_string_copy(self->task, name), read.x, read.y,
                                         explain_pixel(self->task, self->replay, next)};
    XR_PUSH(self->task, self->history->reads, followed);
    return followed;
}

/* An effect that reads its own pixel of the picture so far reads what has been listed already. Every lit
 * surface reads the shadows, which are worth a word only where they fall. */
static bool is_worth_following(xr_texel_read read, question asked)
{
    const char *name = read.copy->copy->capture->name;
    return strcmp(name, XR_SHADOW_MAP) != 0 && strcmp(name, XR_SCREEN_SHADOWS) != 0 &&
           (strcmp(name, XR_EFFECT_TEXTURE) != 0 || read.x != asked.x || read.y != asked.y);
}

/* Adds the histories of what a scene's draw read, and a clause for each to the sentence. */
static void follow_reads(const explainer *self, const xr_action *draw, xr_text *sentence)
{
    xr_replay *replay = self->replay;
    const xrast_history_event *event = draw && draw->shading ? last_written(self->history, draw) : NULL;
    if (!event) {
        return;
    }
    const char *reader = xr_command_name(replay->task, replay->frame, draw->command);
    const xr_texel_reads reads = xr_find_reads(replay, draw, &event->fragment);
    for (size_t i = 0; i < reads.count; i++) {
        if (is_worth_following(reads.items[i], self->asked)) {
            const xrast_history_read read = follow_read(self, event, reads.items[i]);
            const bool is_depth =
                strcmp(read.texture, XR_DEPTH_TEXTURE) == 0 || read.history->format.color == XRAST_COLOR_NONE;
            xr_text_format(replay->task, sentence, "; %s read the texture \"%s\" at (%d, %d), which %s",
                           reader, read.texture, read.x, read.y,
                           is_depth ? read.history->depth_clause : read.history->color_clause);
        }
    }
    xr_texel_read texel = {0};
    const char *shadow = xr_find_shadow(replay, draw, event, &texel);
    if (shadow) {
        follow_read(self, event, texel);
        xr_text_format(replay->task, sentence, "; %s %s", reader, shadow);
    }
}

/* Writes the last sentence. Texture reads are followed only for the draws that can be seen at the pixel: the
 * one that gave its colour, the last to blend over that, and the last effect. */
static void sum_up(const explainer *self)
{
    xr_task *scratch = self->replay->task;
    const xr_frame *frame = self->replay->frame;
    xrast_history *history = self->history;
    const xr_verdict *shown = &self->verdicts[xrast_shown_sample(history->format.samples)];
    const xr_action *readers[] = {shown->base, shown->top == shown->base ? NULL : shown->top, shown->effect};
    xr_text sentence = {0};
    xr_text_add(scratch, &sentence,
                xr_verdict_sentence(scratch, frame, self->verdicts, history->format.samples));
    for (size_t i = 0; i < XR_COUNT(readers) && self->asked.level < MOST_LEVELS; i++) {
        follow_reads(self, readers[i], &sentence);
    }
    history->color_clause = xr_format(self->task, "shows %s", xr_verdict_subject(scratch, frame, shown));
    history->summary =
        history->format.color == XRAST_COLOR_NONE
            ? xr_format(self->task, "The pixel %s.", xr_printable(scratch, history->depth_clause))
            : xr_format(self->task, "%s.", xr_printable(scratch, sentence.items));
}

/* This calls itself, through sum_up, for each texel whose read is followed. */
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
    explainer self = {task, replay, asked, history,
                      .steps = XR_NEW_ARRAY(replay->task, struct step, replay->count)};
    const xrast_rect pixel = {asked.x, asked.y, 1, 1};
    xr_trace(replay,
             &(xr_trace_desc){asked.target, pixel, .until = asked.until, .culled = true, .details = true,
                              .user = &self, .visit = gather_pixel, .is_serial = true});
    history->final = resolve(replay->task, history);
    sum_up(&self);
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
    if (!xr_require(recording, "recording", diagnostics)) {
        return NULL;
    }
    return xr_run_tool((xr_subject){.frame = &recording->frame}, explain, &(question){.x = x, .y = y},
                       diagnostics);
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
