#include "tools/report/record.h"

#include <string.h>

#include "tools/explain/verdict.h"
#include "tools/report/pack.h"
#include "tools/view/palette.h"

/* A browser keeps 32 bytes for each fragment. */
enum { MOST_FRAGMENTS = 1 << 23, MOST_PIXELS = 1 << 22, MOST_STEPS = 1 << 16, CHUNK = 1 << 18 };

/* embedded/recording.js has the same order, and the meaning of the flags. */
enum { PIXEL, TRIANGLE, DEPTH, FLAGS, SOURCE, COLOR, SOURCE_FACTOR, DESTINATION_FACTOR, COLUMN_COUNT };

typedef struct recorder {
    xr_task *task;
    xr_text *json;
    uint32_t total;
    XR_LIST(uint32_t) columns[COLUMN_COUNT]; /* of the chunk in hand */
    xr_step_record *steps;
    xr_verdict *verdicts;     /* for each pixel */
    XR_LIST(float) distances; /* that were written */
} recorder;

static _Noreturn void refuse(xr_task *task, const char *what, int limit, const char *option)
{
    xr_fail(task, XR_NOWHERE, "too-large", "a report holds at most %d %s; use %s", limit, what, option);
}

static void end_chunk(recorder *notes)
{
    const size_t count = notes->columns[0].count;
    for (int column = 0; count > 0 && column < COLUMN_COUNT; column++) {
        const xr_guess guess = column == PIXEL   ? XR_GUESS_QUAD
                               : column == DEPTH ? XR_GUESS_SLOPE
                                                 : XR_GUESS_BYTES;
        xr_text_add(notes->task, notes->json, column > 0 ? "," : notes->total > count ? ",\n[" : "[");
        xr_pack(notes->task, notes->json, notes->columns[column].items, count, guess);
        xr_text_add(notes->task, notes->json, column == COLUMN_COUNT - 1 ? "]" : "");
        notes->columns[column].count = 0;
    }
}

static uint32_t word_of(const uint8_t bytes[4])
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static uint32_t pixel_index(const xr_replay *replay, int32_t x, int32_t y)
{
    return (uint32_t)(y * replay->scene->info.width + x);
}

/* What means nothing stays zero, which takes no room. */
static void fill_row(const xr_replay *replay, const xrast_fragment_event *fragment,
                     uint32_t row[COLUMN_COUNT])
{
    const uint32_t writes = xr_fragment_writes(&replay->state, fragment);
    row[PIXEL] = pixel_index(replay, fragment->x, fragment->y);
    row[TRIANGLE] = (uint32_t)fragment->triangle->index;
    row[FLAGS] = fragment->outcome | (uint32_t)fragment->triangle->front_facing << 3;
    if (fragment->outcome == XRAST_OUTCOME_CULLED || fragment->outcome == XRAST_OUTCOME_DISCARDED) {
        return;
    }
    row[DEPTH] = fragment->depth;
    row[FLAGS] |= (uint32_t)fragment->stencil_passes << 4 | (uint32_t)fragment->depth_passes << 5 |
                  writes << 8 | (uint32_t)fragment->stencil_op << 11 |
                  (uint32_t)fragment->after.stencil << 16;
    if (writes & XRAST_BUFFER_COLOR) {
        row[SOURCE] = word_of(fragment->source);
        row[COLOR] = word_of(fragment->after.color) ^ row[SOURCE];
        row[SOURCE_FACTOR] = word_of(fragment->source_factor);
        row[DESTINATION_FACTOR] = word_of(fragment->destination_factor);
    }
}

static void note_fragment(void *user, const xr_replay *replay, const xrast_fragment_event *fragment)
{
    recorder *notes = user;
    if (++notes->total > MOST_FRAGMENTS) {
        refuse(notes->task, "fragments", MOST_FRAGMENTS, "a smaller --size, or --until");
    }
    uint32_t row[COLUMN_COUNT] = {0};
    fill_row(replay, fragment, row);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        XR_PUSH(replay->task, notes->columns[column], row[column]);
    }
    if (notes->columns[0].count == CHUNK) {
        end_chunk(notes);
    }
    if (xr_fragment_writes(&replay->state, fragment) & XRAST_BUFFER_DEPTH) {
        XR_PUSH(replay->task, notes->distances, (float)xr_written_distance(replay->step, fragment->depth));
    }
    xr_verdict_add_fragment(&notes->verdicts[row[PIXEL]], replay, fragment);
}

static void note_clear(void *user, const xr_replay *replay, xrast_rect area, const xrast_pixel *value)
{
    const recorder *notes = user;
    xr_step_record *step = &notes->steps[replay->step - replay->steps];
    step->area = area;
    memcpy(step->color, value->color, sizeof step->color);
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        for (int32_t x = area.x; x < area.x + area.width; x++) {
            xr_verdict_add_clear(&notes->verdicts[pixel_index(replay, x, y)], replay);
        }
    }
}

static void note_step_end(void *user, const xr_replay *replay)
{
    const recorder *notes = user;
    notes->steps[replay->step - replay->steps].end = notes->total;
}

/* Each sentence once, and for each pixel the index of its own. */
static void add_verdicts(const recorder *notes, xr_task *scratch, size_t pixels)
{
    uint32_t *indices = XR_NEW_ARRAY(scratch, uint32_t, pixels);
    xr_map first_with_verdict = {0};
    xr_map first_with_sentence = {0};
    uint32_t sentences = 0;
    xr_text_add(notes->task, notes->json, "\"sentences\":[");
    for (size_t i = 0; i < pixels; i++) {
        const xr_verdict *verdict = &notes->verdicts[i];
        uint32_t *known = xr_map_get(&first_with_verdict, verdict, sizeof *verdict);
        if (!known) {
            const char *sentence = xr_verdict_sentence(scratch, verdict);
            known = xr_map_get_name(&first_with_sentence, sentence);
            if (!known) {
                known = &indices[i];
                *known = sentences++;
                xr_map_put_name(scratch, &first_with_sentence, sentence, known);
                xr_text_add(notes->task, notes->json, *known ? ",\n" : "");
                xr_text_add_json_string(notes->task, notes->json, sentence);
            }
            xr_map_put(scratch, &first_with_verdict, verdict, sizeof *verdict, known);
        }
        indices[i] = *known;
    }
    xr_text_add(notes->task, notes->json, "],\n\"verdicts\":");
    xr_pack(notes->task, notes->json, indices, pixels, XR_GUESS_BYTES);
    xr_text_add(notes->task, notes->json, ",\n");
}

static void add_knots(const recorder *notes, xr_task *scratch)
{
    const xr_depth_scale scale = xr_depth_scale_fit(scratch, notes->distances.items, notes->distances.count);
    xr_text_add(notes->task, notes->json, "\"knots\":[");
    for (size_t i = 0; i < scale.count; i++) {
        xr_text_add(notes->task, notes->json, i ? "," : "");
        xr_text_add_number(notes->task, notes->json, scale.knots[i], 9);
    }
    xr_text_add(notes->task, notes->json, "],\n");
}

const xr_step_record *xr_record_frame(xr_task *task, xr_text *json, xr_replay *replay)
{
    const size_t pixels = (size_t)replay->scene->info.width * (size_t)replay->scene->info.height;
    if (pixels > MOST_PIXELS) {
        refuse(task, "pixels", MOST_PIXELS, "a smaller --size");
    }
    if (replay->step_count > MOST_STEPS) {
        refuse(task, "draws and clears", MOST_STEPS, "--until");
    }
    recorder notes = {task, json, .steps = XR_NEW_ARRAY(replay->task, xr_step_record, replay->step_count),
                      .verdicts = XR_NEW_ARRAY(replay->task, xr_verdict, pixels)};
    xr_text_add(task, json, "\"chunks\":[");
    xr_replay_run(
        replay, &(xr_listener){
                    .user = &notes, .after = note_step_end, .clear = note_clear, .fragment = note_fragment});
    end_chunk(&notes);
    xr_text_add(task, json, "],\n");
    add_verdicts(&notes, replay->task, pixels);
    add_knots(&notes, replay->task);
    return notes.steps;
}
