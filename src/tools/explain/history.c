#include "tools/explain/history.h"

#include "tools/explain/verdict.h"
#include "tools/replay/steps.h"

typedef struct recorder {
    xrast_scene *scene;
    xrast_render_desc desc;
    int32_t x, y;
    xrast_history *history;
    xrast_history_step **told; /* by the index of the step; NULL until it is needed */
    xr_verdict verdict;
} recorder;

static const xrast_history_step *told_step(recorder *notes, const xr_replay *replay, const xr_step *step)
{
    if (!step) {
        return NULL;
    }
    xrast_history_step **told = &notes->told[step - replay->steps];
    *told = *told ? *told : xr_step_explain(replay->task, replay->scene, step);
    return *told;
}

/* `writes` are the buffers that the event wrote. */
static void add_event(recorder *notes, const xr_replay *replay, xrast_fragment_event fragment,
                      uint32_t writes)
{
    const xr_writers writers = xr_replay_writers(replay, notes->x, notes->y);
    const xr_step *depth_writer_after = writes & XRAST_BUFFER_DEPTH ? replay->step : writers.depth;
    const xrast_history_event event = {
        .step = told_step(notes, replay, replay->step),
        .fragment = fragment,
        .color_writer = told_step(notes, replay, writers.color),
        .depth_writer = told_step(notes, replay, writers.depth),
        .stencil_writer = told_step(notes, replay, writers.stencil),
        .distance = xr_written_distance(replay->step, fragment.depth),
        .distance_before = xr_written_distance(writers.depth, fragment.before.depth),
        .distance_after = xr_written_distance(depth_writer_after, fragment.after.depth),
    };
    XR_PUSH(replay->task, notes->history->entries, (xr_history_entry){event, replay->step});
    notes->history->final = fragment.after;
}

static void note_clear(void *user, const xr_replay *replay, xrast_rect area, const xrast_pixel *value)
{
    (void)value;
    recorder *notes = user;
    const xrast_fragment_event change = {.x = area.x,
                                         .y = area.y,
                                         .before = notes->history->final,
                                         .after = xrast_target_pixel(replay->picture, area.x, area.y)};
    add_event(notes, replay, change, replay->step->clear.buffers);
    xr_verdict_add_clear(&notes->verdict, replay);
}

static void note_fragment(void *user, const xr_replay *replay, const xrast_fragment_event *fragment)
{
    recorder *notes = user;
    xrast_fragment_event kept = *fragment;
    kept.triangle = xr_copy(replay->task, fragment->triangle, sizeof *fragment->triangle);
    add_event(notes, replay, kept, xr_fragment_writes(&replay->state, fragment));
    xr_verdict_add_fragment(&notes->verdict, replay, fragment);
}

static void check_pixel(xr_task *task, const recorder *notes)
{
    const xrast_scene_info *info = &notes->scene->info;
    if (notes->x < 0 || notes->y < 0 || notes->x >= info->width || notes->y >= info->height) {
        xr_fail(task, XR_NOWHERE, "out-of-range",
                "pixel (%d, %d) is outside the picture, which runs from (0, 0) to (%d, %d)", notes->x,
                notes->y, info->width - 1, info->height - 1);
    }
}

static void record(xr_task *task, void *data)
{
    recorder *notes = data;
    check_pixel(task, notes);
    xrast_history *history = notes->history = XR_NEW(task, xrast_history);
    *history = (xrast_history){task->arena, notes->x, notes->y, .final.depth = XRAST_DEPTH_MAX};
    xr_replay *replay = xr_replay_create(task, notes->scene, notes->desc.time);
    xr_replay_stop_after(replay, notes->desc.last_draw);
    notes->told = XR_NEW_ARRAY(task, xrast_history_step *, replay->step_count);
    xr_replay_run(replay, &(xr_listener){.area = {notes->x, notes->y, 1, 1},
                                         .user = notes,
                                         .clear = note_clear,
                                         .fragment = note_fragment});
    history->final = xrast_target_pixel(replay->picture, notes->x, notes->y);
    history->summary = xr_verdict_sentence(task, &notes->verdict);
    history->text = xr_history_write_text(task, history, replay);
}

xrast_history *xrast_explain(xrast_scene *scene, int32_t x, int32_t y, const xrast_render_desc *desc,
                             xrast_diagnostics *diagnostics)
{
    recorder notes = {scene, desc ? *desc : xrast_render_desc_default(scene), .x = x, .y = y};
    xr_arena *arena = xr_arena_create(diagnostics);
    if (!xr_task_run(arena, diagnostics, record, &notes)) {
        xr_arena_destroy(arena);
        return NULL;
    }
    return notes.history;
}

void xrast_history_destroy(xrast_history *history)
{
    xr_arena_destroy(history ? history->arena : NULL);
}

const xrast_history_event *xrast_history_get(const xrast_history *history, size_t index)
{
    return index < history->entries.count ? &history->entries.items[index].event : NULL;
}

xrast_pixel xrast_history_final(const xrast_history *history)
{
    return history->final;
}

const char *xrast_history_summary(const xrast_history *history)
{
    return history->summary;
}

const char *xrast_history_text(const xrast_history *history)
{
    return history->text;
}
