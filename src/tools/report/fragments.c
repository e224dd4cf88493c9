/* Packs the picture's fragments into a table, with a row for each fragment and columns of 32-bit numbers. The
 * rows come pixel by pixel. Neighbouring pixels mostly have the same history, so a pixel's nth row is stored
 * as its difference from the nth row of the pixel before, which is mostly zeros and compresses well. Each
 * column is deflated by itself, CHUNK rows at a time. embedded/frame.js reads them back. */
#include "tools/report/fragments.h"

#include <string.h>

#include "base/bytes.h"
#include "base/map.h"
#include "base/zlib/deflate.h"
#include "core/color.h"
#include "tools/explain/explain.h"
#include "tools/view/palette.h"

/* A browser keeps 32 bytes for each fragment, or 48 with half floats. */
enum { MOST_FRAGMENTS = 1 << 23, MOST_SAMPLES = 1 << 22, MOST_COMMANDS = 1 << 16, CHUNK = 1 << 18 };

/* Four bytes take one column, and four halves that one and another OPERANDS further on. */
enum { COMMAND, TRIANGLE, DEPTH, FLAGS, SOURCE, COLOR, SOURCE_FACTOR, DESTINATION_FACTOR, BYTE_COLUMNS };
enum { OPERANDS = BYTE_COLUMNS - SOURCE, HALF_COLUMNS = BYTE_COLUMNS + OPERANDS };

typedef struct row {
    uint32_t columns[HALF_COLUMNS];
    uint32_t depth_step; /* From the last pixel's depth. Depth is a plane, so this too is much the same. */
    const void *order;   /* among the fragments of all the samples */
} row;

typedef XR_LIST(row) rows;

typedef struct packer {
    xr_json_writer *json;
    xr_replay *replay;
    xrast_target_desc format;
    size_t column_count, fragment_count, pixel_count;
    uint32_t *counts, *verdicts; /* for each pixel */
    float *distances;            /* for each pixel: the last that a draw wrote */
    rows last;                   /* of the last pixel that had any */
    XR_LIST(uint32_t) chunk[HALF_COLUMNS];
    xr_map sentence_by_verdicts; /* to its entry in `verdicts` */
    xr_text sentences;
} packer;

/* Packing. */

static const char *base64(xr_task *task, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    enum { PADDING = 64 };
    char *text = XR_NEW_ARRAY(task, char, (size + 2) / 3 * 4 + 1);
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        for (size_t k = 0; k < 3; k++) {
            group = group << 8 | (i + k < size ? bytes[i + k] : 0U);
        }
        for (size_t k = 0; k < 4; k++) {
            text[i / 3 * 4 + k] = digits[i + k <= size ? group >> (18 - 6 * k) & 63 : PADDING];
        }
    }
    return text;
}

/* Base64 of a zlib stream. */
static void put_bytes(const packer *pack, const char *key, const void *bytes, size_t size)
{
    xr_task scratch = xr_task_scratch(pack->replay->task);
    const uint8_t *stream = xr_deflate_bytes(&scratch, bytes, size, &size);
    xr_json_put_string(pack->json, key, base64(&scratch, stream, size));
    xr_arena_destroy(scratch.arena);
}

/* All the lowest bytes come first, and the highest last. The high bytes are mostly zero, and so make long
 * runs. */
static void put_numbers(const packer *pack, const char *key, const uint32_t *numbers, size_t count)
{
    xr_task scratch = xr_task_scratch(pack->replay->task);
    uint8_t *planes = XR_NEW_ARRAY(&scratch, uint8_t, 4 * count);
    for (size_t plane = 0; plane < 4; plane++) {
        for (size_t i = 0; i < count; i++) {
            planes[plane * count + i] = (uint8_t)(numbers[i] >> 8 * plane);
        }
    }
    put_bytes(pack, key, planes, 4 * count);
    xr_arena_destroy(scratch.arena);
}

static void end_chunk(packer *pack)
{
    if (pack->chunk[0].count > 0) {
        xr_json_begin_array(pack->json, NULL);
        for (size_t column = 0; column < pack->column_count; column++) {
            put_numbers(pack, NULL, pack->chunk[column].items, pack->chunk[column].count);
            pack->chunk[column].count = 0;
        }
        xr_json_end_array(pack->json);
    }
}

/* Each byte wraps by itself, so that a change in one channel or field borrows nothing from the next. */
static uint32_t subtract_bytes(uint32_t a, uint32_t b)
{
    uint32_t left = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        left |= (((a >> shift) - (b >> shift)) & 0xFFU) << shift;
    }
    return left;
}

/* Across a triangle, depth changes by nearly the same step from pixel to pixel. So its column holds the
 * change in that step. */
static void add_row(packer *pack, row *next, const row *guess)
{
    next->depth_step = next->columns[DEPTH] - guess->columns[DEPTH];
    /* The sign goes to the lowest bit, so that a small negative number has no high bytes. */
    const uint32_t bend = next->depth_step - guess->depth_step;
    for (size_t column = 0; column < pack->column_count; column++) {
        XR_PUSH(pack->replay->task, pack->chunk[column],
                column == DEPTH ? bend << 1 ^ (0U - (bend >> 31))
                                : subtract_bytes(next->columns[column], guess->columns[column]));
    }
    if (pack->chunk[0].count == CHUNK) {
        end_chunk(pack);
    }
}

/* A band's rows, on its own thread. */

typedef struct band {
    const packer *pack;
    xr_task *task;
    rows fragments;
    XR_LIST(xr_verdict) verdicts; /* for each sample */
} band;

static void set_operand(const band *at, row *to, size_t column, const uint8_t bytes[4],
                        const uint16_t halves[4])
{
    if (at->pack->column_count == HALF_COLUMNS) {
        to->columns[column] = halves[0] | (uint32_t)halves[1] << 16;
        to->columns[column + OPERANDS] = halves[2] | (uint32_t)halves[3] << 16;
    } else {
        to->columns[column] = xr_load_little32(bytes);
    }
}

/* On a half-float target, the numbers that were blended are halves already. */
static void set_blended(const band *at, row *to, size_t column, const uint8_t bytes[4],
                        const float numbers[4])
{
    uint16_t halves[4] = {0};
    for (int i = 0; i < 4 && at->pack->column_count == HALF_COLUMNS; i++) {
        halves[i] = xr_half_toward_zero(numbers[i]);
    }
    set_operand(at, to, column, bytes, halves);
}

/* The bits of FLAGS, from the lowest: the outcome (3), front facing, the stencil test passes, the depth test
 * passes, the corners (2), the buffers written (3), the stencil operation (3), masked, one spare, the stencil
 * afterwards (8) and the sample. What means nothing stays zero, which takes no room; and so does an unblended
 * colour, since it is stored as its XOR with the source. */
static row row_of(const band *at, const xr_event *event)
{
    const xrast_fragment_event *fragment = &event->details->fragment;
    const xrast_triangle_event *triangle = fragment->triangle;
    row result = {{(uint32_t)(event->by - at->pack->replay->actions), (uint32_t)triangle->index},
                  .order = event->details};
    result.columns[FLAGS] = event->outcome | (uint32_t)event->front_facing << 3 |
                            triangle->corner_count << 6 | (uint32_t)fragment->masked << 14 |
                            fragment->sample << 24;
    if (!xr_is_tested(event)) {
        return result;
    }
    result.columns[DEPTH] = fragment->depth;
    result.columns[FLAGS] |= (uint32_t)event->stencil_passes << 4 | (uint32_t)event->depth_passes << 5 |
                             (uint32_t)event->writes << 8 | (uint32_t)fragment->stencil_op << 11 |
                             (uint32_t)event->stencil << 16;
    if (event->writes & XRAST_BUFFER_COLOR) {
        set_blended(at, &result, SOURCE, fragment->source, fragment->blend.source);
        set_blended(at, &result, SOURCE_FACTOR, fragment->source_factor, fragment->blend.source_factor);
        set_blended(at, &result, DESTINATION_FACTOR, fragment->destination_factor,
                    fragment->blend.destination_factor);
        set_operand(at, &result, COLOR, fragment->after.color, fragment->after.half);
        result.columns[COLOR] ^= result.columns[SOURCE];
        result.columns[COLOR + OPERANDS] ^= result.columns[SOURCE + OPERANDS];
    }
    return result;
}

static void *begin_band(void *user, xr_task *task)
{
    band *at = XR_NEW(task, band);
    *at = (band){.pack = user, .task = task};
    return at;
}

static int by_order(const void *first, const void *second)
{
    return XR_ORDER(((const row *)first)->order, ((const row *)second)->order);
}

static void note_pixel(void *state, const xr_traced_pixel *pixel)
{
    band *at = state;
    const xr_history *samples = pixel->samples;
    const size_t first = at->fragments.count;
    for (const xr_history *sample = samples; sample < samples + pixel->count; sample++) {
        XR_PUSH(at->task, at->verdicts, xr_verdict_of(sample));
        for (const xr_event *event = sample->events; event < sample->end; event++) {
            if (!event->is_clear) {
                XR_PUSH(at->task, at->fragments, row_of(at, event));
            }
        }
    }
    at->pack->counts[pixel->index] = (uint32_t)(at->fragments.count - first);
    /* The rows were gathered sample by sample, and the page wants them in the order in which they
     * happened. */
    if (pixel->count > 1 && at->fragments.count > first) {
        qsort(at->fragments.items + first, at->fragments.count - first, sizeof(row), by_order);
    }
    /* The ramp serves every step, so a depth counts even if a later camera clears it. */
    const xr_event *end = samples->end;
    while (end > samples->events && (end[-1].is_clear || !(end[-1].writes & XRAST_BUFFER_DEPTH))) {
        end--;
    }
    at->pack->distances[pixel->index] = (float)xr_distance_before(samples, end);
}

/* The bands in turn. */

static _Noreturn void refuse(const packer *pack, const char *what, int limit, const char *option)
{
    xr_fail(pack->replay->task, XR_NOWHERE, "too-large", "a report holds at most %d %s; use %s", limit, what,
            option);
}

/* Each different sentence is stored once, as a line of `sentences`, and a pixel holds the index of its
 * line. */
static void add_verdict(packer *pack, xr_task *scratch, const xr_verdict *samples)
{
    xr_task *task = pack->replay->task;
    const size_t size = pack->format.samples * sizeof *samples;
    uint32_t *entry = &pack->verdicts[pack->pixel_count];
    const uint32_t *earlier = xr_map_get(&pack->sentence_by_verdicts, samples, size);
    *entry = earlier ? *earlier : (uint32_t)pack->sentence_by_verdicts.count;
    if (!earlier) {
        const char *sentence =
            xr_verdict_sentence(scratch, pack->replay->frame, samples, pack->format.samples);
        xr_text_format(task, &pack->sentences, "%s.\n", xr_printable(scratch, sentence));
        xr_map_put_copy(task, &pack->sentence_by_verdicts, samples, size, entry);
    }
}

static void add_pixel(packer *pack, row *fragments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_row(pack, &fragments[i], i < pack->last.count ? &pack->last.items[i] : &(const row){0});
    }
    if (count > 0) {
        memcpy(XR_RESERVE(pack->replay->task, pack->last, count), fragments, count * sizeof *fragments);
        pack->last.count = count;
    }
}

static void end_band(void *user, void *state)
{
    packer *pack = user;
    const band *at = state;
    pack->fragment_count += at->fragments.count;
    if (pack->fragment_count > MOST_FRAGMENTS) {
        refuse(pack, "fragments", MOST_FRAGMENTS,
               pack->format.samples > 1 ? "a smaller --size, fewer --samples, or --until"
                                        : "a smaller --size, or --until");
    }
    xr_task scratch = xr_task_scratch(pack->replay->task);
    for (size_t i = 0, next = 0; i < at->verdicts.count; i += pack->format.samples) {
        add_verdict(pack, &scratch, &at->verdicts.items[i]);
        const size_t count = pack->counts[pack->pixel_count++];
        add_pixel(pack, count ? &at->fragments.items[next] : NULL, count);
        next += count;
    }
    xr_arena_destroy(scratch.arena);
}

void xr_put_fragments(xr_json_writer *json, xr_replay *replay)
{
    xr_task *task = replay->task;
    packer pack = {json, replay, .format = xr_replay_format(replay, NULL)};
    const size_t pixels = (size_t)pack.format.width * (size_t)pack.format.height;
    if (pixels * pack.format.samples > MOST_SAMPLES) {
        refuse(&pack, pack.format.samples > 1 ? "samples" : "pixels", MOST_SAMPLES, "a smaller --size");
    }
    if (replay->count > MOST_COMMANDS) {
        refuse(&pack, "draws and clears", MOST_COMMANDS, "--until");
    }
    pack.column_count = pack.format.color == XRAST_COLOR_RGBA16F ? HALF_COLUMNS : BYTE_COLUMNS;
    pack.counts = XR_NEW_ARRAY(task, uint32_t, pixels);
    pack.verdicts = XR_NEW_ARRAY(task, uint32_t, pixels);
    pack.distances = XR_NEW_ARRAY(task, float, pixels);

    xr_json_begin_array(json, "chunks");
    xr_trace(replay, &(xr_trace_desc){.culled = true,
                                      .details = true,
                                      .user = &pack,
                                      .begin = begin_band,
                                      .visit = note_pixel,
                                      .end = end_band});
    end_chunk(&pack);
    xr_json_end_array(json);
    xr_json_put_integer(json, "fragmentCount", (int64_t)pack.fragment_count);
    put_numbers(&pack, "counts", pack.counts, pixels);
    put_numbers(&pack, "verdicts", pack.verdicts, pixels);
    put_bytes(&pack, "sentences", pack.sentences.items, pack.sentences.count);
    const xr_depth_scale scale = xr_depth_scale_fit(task, pack.distances, pixels);
    xr_json_put_doubles(json, "knots", scale.knots, scale.count);
}
