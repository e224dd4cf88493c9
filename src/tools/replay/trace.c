/* Traces a frame in rounds. A round takes the next few bands, has each drawn on a thread while an observer
 * records its fragments, and then has each handed out a pixel at a time.
 *
 * A band's records have a fixed room, so the observer never allocates and cannot fail. If they do not fit,
 * the round is drawn again with smaller bands. */
#include "tools/replay/trace.h"

#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/pool.h"
#include "core/adopt.h"
#include "core/clip.h"
#include "core/program/stage.h"

enum {
    ROUND_BYTES = 128 << 20, /* for the records of all the bands of a round */
    MOST_BANDS = 64,
    MOST_BAND_BYTES = 16 << 20,  /* unless its records have details, which are ten times as large */
    LEAST_BAND_PIXELS = 1 << 14, /* A smaller band is not worth a thread. */
    USUAL_RECORDS = 3,           /* for each sample, as a first guess */
    MOST_PENDING = 4096,         /* commands that wait with their own copy of their uniforms */
    STRIP = 4, /* Bands may be drawn at once only if they share no strip of this many rows. */
};

/* A fragment at one sample, in few bytes. */
typedef struct record {
    uint32_t previous; /* 1 + the index of the record before it at that sample, or 0 */
    uint32_t action, depth;
    float slack;
    uint8_t color[4], source[4];
    uint8_t stencil, outcome, writes;
    bool front_facing : 1, stencil_passes : 1, depth_passes : 1, replaces : 1, changes : 1;
} record;

/* A clear is recorded once for a band. */
typedef struct clear_record {
    uint32_t action;
    xrast_rect area;
    xrast_pixel value;
} clear_record;

/* A rectangle of the target that one thread draws, with a context of its own that has one thread. Each
 * sample's records form a list that runs backwards, from `last` through `previous`. */
typedef struct band {
    const struct tracer *tracer;
    xrast_context *context;
    xrast_rect area;
    uint32_t *last; /* for each sample, as record.previous */
    record *records;
    xr_event_details *details;
    size_t count; /* It passes the tracer's room if they did not fit. */
    clear_record *clears;
    size_t clear_count;

    uint32_t action; /* in progress */
    float slack;     /* of the triangle in hand */
    void *state;     /* The visitor's. */
} band;

/* A command that every band of the round has yet to run. The runner cannot be shared between threads, so a
 * draw is described once, with its own copy of the bindings. */
typedef struct pending {
    uint32_t action;
    xrast_draw_desc draw;
} pending;

typedef struct tracer {
    xr_task *task;
    xr_replay *replay;
    xr_trace_desc desc;
    size_t count, clear_count; /* of the commands */
    size_t last_copy;          /* 1 + its index. The commands before it must really be drawn. */
    bool has_textures;         /* A round has made all those copies, and they hold for the rest. */
    xrast_target_desc format;
    xrast_target *target; /* The bands share it. */
    uint32_t threads;

    xr_task memory;        /* of the bands */
    size_t room, pixels;   /* for each band: its records, and its pixels that the mask leaves in */
    size_t *watched_above; /* for each row of the area and one more: those pixels in the rows above it */
    band bands[MOST_BANDS];
    size_t band_count, most_bands;
    XR_LIST(pending) pending;
} tracer;

/* Observing. */

static void note_clear(void *user, xrast_rect area, uint32_t buffers, const xrast_pixel *value)
{
    (void)buffers;
    band *rows = user;
    rows->clears[rows->clear_count++] = (clear_record){rows->action, area, *value};
}

/* How far rounding alone can move a depth. A float is allowed 2^-22 of the largest corner, which is two to
 * four of its last bits. At 16 bits only the final rounding matters, which is half a step. At 24 bits a step
 * is as fine as a float near 1, so the roundings on the way add up to about two. */
static double least_slack(const xrast_target_desc *format, const float z[3])
{
    if (format->depth == XRAST_DEPTH_FLOAT_STENCIL_8) {
        return 0x1p-22 * fmaxf(z[0], fmaxf(z[1], z[2]));
    }
    return format->depth == XRAST_DEPTH_16 ? 0.51 / UINT16_MAX : 2.01 / XRAST_DEPTH_MAX;
}

/* A corner snaps by up to half a subpixel, which moves the depth by that much of its slope across the screen.
 * The slope is |dz/dx| + |dz/dy| of the triangle's plane, by Cramer's rule. */
static void note_triangle(void *user, const xrast_triangle_event *triangle)
{
    band *rows = user;
    double x[2];
    double y[2];
    double z[2];
    for (int i = 0; i < 2; i++) {
        x[i] = (double)triangle->x[i + 1] - triangle->x[0];
        y[i] = (double)triangle->y[i + 1] - triangle->y[0];
        z[i] = (double)triangle->z[i + 1] - triangle->z[0];
    }
    const double area = fabs(x[0] * y[1] - x[1] * y[0]);
    const double slope =
        area > 0 ? (fabs(z[0] * y[1] - z[1] * y[0]) + fabs(z[1] * x[0] - z[0] * x[1])) / area : 0;
    rows->slack =
        (float)(least_slack(&rows->tracer->format, triangle->z) + fmin(slope / XR_SUBPIXELS / 2, 1));
}

/* A fragment that fails a test writes neither colour nor depth, but its Fail or ZFail operation still
 * runs. */
static uint8_t buffers_written(const xr_action *draw, const xrast_fragment_event *fragment)
{
    const bool passed = fragment->outcome == XRAST_OUTCOME_WRITTEN;
    const bool marks = draw->writes_stencil && fragment->outcome <= XRAST_OUTCOME_DEPTH_FAIL &&
                       fragment->stencil_op != XRAST_STENCIL_KEEP;
    return (uint8_t)((passed && draw->state.blend.write_mask ? XRAST_BUFFER_COLOR : 0) |
                     (passed && draw->state.depth.write ? XRAST_BUFFER_DEPTH : 0) |
                     (marks ? XRAST_BUFFER_STENCIL : 0));
}

static bool reads_destination(xrast_blend_factor factor)
{
    return factor == XRAST_FACTOR_DST_COLOR || factor == XRAST_FACTOR_ONE_MINUS_DST_COLOR ||
           factor == XRAST_FACTOR_DST_ALPHA || factor == XRAST_FACTOR_ONE_MINUS_DST_ALPHA ||
           factor == XRAST_FACTOR_SRC_ALPHA_SATURATE;
}

/* Whether the old red, green and blue have no say in the new ones. That goes by this fragment's factors, so
 * an ordinary blend at an alpha of 1 replaces too. Min and Max ignore the factors, and always use the old
 * colour. */
static bool replaces_color(const xrast_blend_state *blend, const xrast_fragment_event *fragment)
{
    const uint8_t *kept = fragment->destination_factor;
    return fragment->outcome == XRAST_OUTCOME_WRITTEN && (kept[0] | kept[1] | kept[2]) == 0 &&
           (blend->write_mask | XRAST_CHANNEL_A) == XRAST_CHANNEL_ALL && blend->color.op < XRAST_BLEND_MIN &&
           !reads_destination(blend->color.source);
}

static uint32_t *last_at(const band *rows, int32_t x, int32_t y)
{
    const size_t pixel = (size_t)(y - rows->area.y) * (size_t)rows->area.width + (size_t)(x - rows->area.x);
    return rows->last + pixel * rows->tracer->format.samples;
}

static void note_fragment(void *user, const xrast_fragment_event *fragment)
{
    band *rows = user;
    const tracer *trace = rows->tracer;
    const size_t index = rows->count++;
    if (index >= trace->room) {
        return;
    }
    const xr_action *draw = &trace->replay->actions[rows->action];
    uint32_t *last = last_at(rows, fragment->x, fragment->y) + fragment->sample;
    record *kept = &rows->records[index]; /* Filled in place: a copy would stall on its narrow fields. */
    kept->previous = *last;
    kept->action = rows->action;
    kept->depth = fragment->depth;
    kept->slack = rows->slack;
    memcpy(kept->color, fragment->after.color, sizeof kept->color);
    memcpy(kept->source, fragment->source, sizeof kept->source);
    kept->stencil = fragment->after.stencil;
    kept->outcome = (uint8_t)fragment->outcome;
    kept->writes = buffers_written(draw, fragment);
    kept->front_facing = fragment->triangle->front_facing;
    kept->stencil_passes = fragment->stencil_passes;
    kept->depth_passes = fragment->depth_passes;
    kept->replaces = replaces_color(&draw->state.blend, fragment);
    kept->changes = kept->writes && !xr_same_pixel(&fragment->before, &fragment->after);
    *last = (uint32_t)rows->count;
    if (rows->details) {
        rows->details[index] = (xr_event_details){*fragment, *fragment->triangle};
        rows->details[index].fragment.triangle = &rows->details[index].triangle;
    }
}

/* Drawing a round. */

static void draw_band(xr_task *task, void *data)
{
    band *rows = data;
    const tracer *trace = rows->tracer;
    const xrast_observer observer = {.area = rows->area,
                                     .only_area = true,
                                     .user = rows,
                                     .clear = note_clear,
                                     .triangle = note_triangle,
                                     .fragment = note_fragment,
                                     .skip_culled = !trace->desc.culled,
                                     .mask = trace->desc.mask};
    xr_abandon_unless(task, xrast_observe(rows->context, &observer, task->diagnostics));
    for (size_t i = 0; i < trace->pending.count && rows->count <= trace->room; i++) {
        const pending *next = &trace->pending.items[i];
        const xr_command *command = &trace->replay->commands[rows->action = next->action];
        xr_abandon_unless(task,
                          xr_is_draw(command)
                              ? xrast_draw(rows->context, trace->target, &next->draw, task->diagnostics)
                              : xrast_clear(rows->context, trace->target, command->clear, task->diagnostics));
    }
}

static void run_on_bands(tracer *trace, xr_task *task, void (*body)(xr_task *task, void *data),
                         uint32_t threads)
{
    xr_jobs jobs = {0};
    for (size_t i = 0; i < trace->band_count; i++) {
        xr_jobs_add(task, &jobs, body, &trace->bands[i]);
    }
    xr_jobs_run(task, &jobs, threads);
}

/* xrast_observe lets threads share a target only in bands that start on a strip. Others must take turns. */
static bool bands_share_a_strip(const tracer *trace)
{
    for (size_t i = 1; i < trace->band_count; i++) {
        if (trace->bands[i].area.y % STRIP != 0 || trace->bands[i].area.x != trace->desc.area.x) {
            return true;
        }
    }
    return false;
}

/* Takes the commands from `first` up to the next copy, and returns where it stopped. Later draws may sample
 * what a copy takes, so until the last one the whole frame is also drawn at full speed. */
static size_t gather_pending(tracer *trace, xr_task *scratch, size_t first)
{
    xr_replay *replay = trace->replay;
    trace->pending.count = 0;
    size_t i = first;
    for (; i < trace->count && trace->pending.count < MOST_PENDING; i++) {
        const xr_command *command = &replay->commands[i];
        if (command->kind == XR_COMMAND_COPY && trace->pending.count > 0) {
            break;
        }
        if (command->kind != XR_COMMAND_COPY && command->view->target == trace->desc.target) {
            pending next = {.action = (uint32_t)i};
            if (xr_is_draw(command)) {
                next.draw = xr_runner_describe(replay->runner, command);
                next.draw.bindings = xr_bindings_copy(scratch, next.draw.bindings);
            }
            XR_PUSH(trace->task, trace->pending, next);
        }
        if (!trace->has_textures && i < trace->last_copy) {
            xr_replay_submit(replay, command);
            trace->has_textures = replay->copies_once && i + 1 == trace->last_copy;
        } else if (command->kind == XR_COMMAND_COPY) {
            xr_runner_recall(replay->runner, command);
        }
    }
    return i;
}

/* Returns the most records that a band had. */
static size_t draw_round(tracer *trace)
{
    size_t most = 0;
    xr_runner_rewind(trace->replay->runner);
    for (size_t next = 0; next < trace->count && most <= trace->room;) {
        xr_task scratch = xr_task_scratch(trace->task);
        next = gather_pending(trace, &scratch, next);
        run_on_bands(trace, &scratch, draw_band, bands_share_a_strip(trace) ? 1 : trace->threads);
        xr_arena_destroy(scratch.arena);
        for (size_t i = 0; i < trace->band_count; i++) {
            most = xr_larger_size(most, trace->bands[i].count);
        }
    }
    xr_replay_finish(trace->replay);
    return most;
}

/* Handing out. */

static void unpack_clear(const tracer *trace, const clear_record *clear, xr_event *event)
{
    const xr_action *action = &trace->replay->actions[clear->action];
    const uint32_t buffers = action->command->clear->buffers;
    const uint8_t *color = clear->value.color;
    *event = (xr_event){.by = action,
                        .cleared_to = &clear->value,
                        .depth = xr_depth_from_near(&trace->format, clear->value.depth),
                        .color = {color[0], color[1], color[2]},
                        .stencil = clear->value.stencil,
                        .writes = buffers & XRAST_BUFFER_ALL,
                        .is_clear = true,
                        .replaces = buffers & XRAST_BUFFER_COLOR};
}

static void unpack_fragment(const band *rows, uint32_t index, xr_event *event)
{
    const record *from = &rows->records[index];
    event->by = &rows->tracer->replay->actions[from->action];
    event->details = rows->details ? &rows->details[index] : NULL;
    event->depth = xr_depth_from_near(&rows->tracer->format, from->depth);
    event->slack = from->slack;
    event->stencil = from->stencil;
    event->outcome = from->outcome;
    event->writes = from->writes;
    event->is_clear = false;
    event->front_facing = from->front_facing;
    event->stencil_passes = from->stencil_passes;
    event->depth_passes = from->depth_passes;
    event->replaces = from->replaces;
    event->changes = from->changes;
    memcpy(event->color, from->color, sizeof event->color);
    memcpy(event->source, from->source, sizeof event->source);
}

/* Fills in what each event met, from what those before it left. Returns the history's base. */
static const xr_event *link_events(xr_event *events, const xr_event *end)
{
    static const xr_event start = {.is_clear = true, .depth = 1, .writes = XRAST_BUFFER_ALL};
    const xr_event *base = events;
    const xr_event *last = &start;
    for (xr_event *event = events; event < end; last = event++) {
        const xr_event *writer = last->is_clear ? NULL : last;
        event->stored_depth = last->writes & XRAST_BUFFER_DEPTH ? last->depth : last->stored_depth;
        event->depth_writer = last->writes & XRAST_BUFFER_DEPTH ? writer : last->depth_writer;
        event->stored_stencil = last->writes & XRAST_BUFFER_STENCIL ? last->stencil : last->stored_stencil;
        event->stencil_writer = last->writes & XRAST_BUFFER_STENCIL ? writer : last->stencil_writer;
        memcpy(event->color_before, last->color, sizeof last->color);
        const bool goes_on = event > events && last->by == event->by;
        memcpy(event->color_under, goes_on ? last->color_under : last->color, sizeof last->color);
        if (!(event->writes & XRAST_BUFFER_COLOR)) {
            memcpy(event->color, last->color, sizeof last->color);
        }
        base = event->replaces && !event->by->is_effect ? event : base;
    }
    return base;
}

/* Merges a sample's records with the clears, from the last to the first, into the room before `end`. */
static xr_history unpack_sample(const band *rows, int32_t x, int32_t y, uint32_t last, xr_event *end)
{
    xr_event *event = end;
    for (size_t clears = rows->clear_count; last > 0 || clears > 0;) {
        if (clears == 0 || (last > 0 && rows->records[last - 1].action > rows->clears[clears - 1].action)) {
            unpack_fragment(rows, last - 1, --event);
            last = rows->records[last - 1].previous;
        } else if (xr_rect_holds(rows->clears[--clears].area, x, y)) {
            unpack_clear(rows->tracer, &rows->clears[clears], --event);
        }
    }
    return (xr_history){x, y, event, end, link_events(event, end)};
}

static size_t count_records(const band *rows, const uint32_t *last)
{
    size_t count = 0;
    for (uint32_t sample = 0; sample < rows->tracer->format.samples; sample++) {
        for (uint32_t next = last[sample]; next > 0; next = rows->records[next - 1].previous) {
            count++;
        }
    }
    return count;
}

/* The events exist for one pixel at a time: its records are unpacked into a buffer that the next pixel uses
 * again. */
static void visit_band(xr_task *task, void *data)
{
    band *rows = data;
    const xr_trace_desc *desc = &rows->tracer->desc;
    XR_LIST(xr_event) events = {0};
    xr_traced_pixel pixel = {.count = rows->tracer->format.samples};
    pixel.shown = &pixel.samples[xrast_shown_sample(pixel.count)];
    rows->state = desc->begin ? desc->begin(desc->user, task) : desc->user;
    for (int32_t y = rows->area.y; y < rows->area.y + rows->area.height; y++) {
        for (int32_t x = rows->area.x; x < rows->area.x + rows->area.width; x++) {
            const size_t index = (size_t)y * (size_t)rows->tracer->format.width + (size_t)x;
            if (desc->mask && !desc->mask[index]) {
                continue;
            }
            const uint32_t *last = last_at(rows, x, y);
            const size_t fragments = count_records(rows, last);
            if (fragments == 0 && desc->drawn_only) {
                continue;
            }
            const size_t most = fragments + pixel.count * rows->clear_count;
            xr_event *end =
                (most < events.capacity ? events.items : XR_RESERVE(task, events, most + 1)) + most;
            for (uint32_t i = 0; i < pixel.count; i++) {
                pixel.samples[i] = unpack_sample(rows, x, y, last[i], end);
                end -= pixel.samples[i].end - pixel.samples[i].events;
            }
            pixel.x = x;
            pixel.y = y;
            pixel.index = index;
            desc->visit(rows->state, &pixel);
        }
    }
}

/* Serial visits and `end` run on this thread in the order of the bands, which is row order. */
static void hand_out(tracer *trace)
{
    xr_task scratch = xr_task_scratch(trace->task);
    if (!trace->desc.is_serial) {
        run_on_bands(trace, &scratch, visit_band, trace->threads);
    }
    for (band *rows = trace->bands; rows < trace->bands + trace->band_count; rows++) {
        if (trace->desc.is_serial) {
            visit_band(&scratch, rows);
        } else if (trace->desc.end) {
            trace->desc.end(trace->desc.user, rows->state);
        }
    }
    xr_arena_destroy(scratch.arena);
}

/* Choosing the bands. */

/* Shrinks the area to what the mask leaves in, and counts those pixels. */
static void measure_area(tracer *trace)
{
    const xrast_rect area = trace->desc.area;
    xrast_rect bounds = trace->desc.mask ? (xrast_rect){0} : area;
    size_t *above = XR_NEW_ARRAY(trace->task, size_t, (size_t)area.height + 1);
    for (int32_t row = 0; row < area.height; row++) {
        int32_t left = area.x, right = area.x + area.width;
        size_t count = (size_t)area.width;
        if (trace->desc.mask) {
            const uint8_t *mask = trace->desc.mask + (size_t)(area.y + row) * (size_t)trace->format.width;
            count = 0;
            for (int32_t x = left; x < right; x++) {
                count += mask[x] != 0;
            }
            for (; count > 0 && !(mask[left] && mask[right - 1]); left += !mask[left]) {
                right -= !mask[right - 1];
            }
            bounds =
                count > 0 ? xr_rect_union(bounds, (xrast_rect){left, area.y + row, right - left, 1}) : bounds;
        }
        above[row + 1] = above[row] + count;
    }
    trace->desc.area = bounds;
    trace->watched_above = above + (bounds.width ? bounds.y - area.y : 0);
}

/* From the pixel of the area with that index: whole strips if any fit, else whole rows, else part of one. */
static xrast_rect band_from(const tracer *trace, size_t first)
{
    const xrast_rect area = trace->desc.area;
    const int32_t x = (int32_t)(first % (size_t)area.width);
    const int32_t top = (int32_t)(first / (size_t)area.width);
    /* `last` has `room` entries and needs one for each sample of the rectangle, masked or not. */
    const size_t most_rows = trace->room / trace->format.samples / (size_t)area.width;
    int32_t bottom = top;
    while (x == 0 && bottom < area.height && (size_t)(bottom - top) < most_rows &&
           trace->watched_above[bottom + 1] - trace->watched_above[top] <= trace->pixels) {
        bottom++;
    }
    if (bottom == top) {
        const int32_t width =
            (int32_t)trace->pixels < area.width - x ? (int32_t)trace->pixels : area.width - x;
        return (xrast_rect){area.x + x, area.y + top, width, 1};
    }
    if (bottom < area.height && bottom - (area.y + bottom) % STRIP > top) {
        bottom -= (area.y + bottom) % STRIP;
    }
    return (xrast_rect){area.x, area.y + top, area.width, bottom - top};
}

static void give_room(tracer *trace, band *rows)
{
    xr_task *memory = &trace->memory;
    rows->clears = XR_NEW_ARRAY(memory, clear_record, trace->clear_count);
    rows->last = (void *)xr_alloc_large(memory, trace->room * sizeof *rows->last);
    rows->records = (void *)xr_alloc_large(memory, trace->room * sizeof *rows->records);
    rows->details =
        trace->desc.details ? (void *)xr_alloc_large(memory, trace->room * sizeof *rows->details) : NULL;
}

/* Frees the storage of all the bands. Each gets its new room when it is next chosen. */
static void set_room(tracer *trace, size_t room)
{
    xr_arena_destroy(trace->memory.arena);
    trace->memory = xr_task_scratch(trace->task);
    trace->room = room;
    for (size_t i = 0; i < trace->most_bands; i++) {
        trace->bands[i].records = NULL;
    }
}

/* Returns the index of the pixel after them. */
static size_t choose_bands(tracer *trace, size_t first)
{
    const xrast_context_desc alone = {xrast_context_describe(trace->replay->context).backend, 1};
    for (trace->band_count = 0;
         trace->band_count < trace->most_bands && first < xr_rect_pixels(trace->desc.area);) {
        band *rows = &trace->bands[trace->band_count++];
        rows->tracer = trace;
        if (!rows->context) {
            rows->context =
                xr_adopt_context(trace->task, xrast_context_create(&alone, trace->task->diagnostics));
        }
        if (!rows->records) {
            give_room(trace, rows);
        }
        rows->area = band_from(trace, first);
        rows->count = rows->clear_count = 0;
        memset(rows->last, 0, xr_rect_pixels(rows->area) * trace->format.samples * sizeof *rows->last);
        first += xr_rect_pixels(rows->area);
    }
    return first;
}

/* A band starts with a guess at how many pixels its room will hold. After a round that fits with much to
 * spare it takes twice as many; after one that does not fit, it gets more room or else fewer pixels. */
static void trace_rounds(tracer *trace)
{
    const size_t total = xr_rect_pixels(trace->desc.area);
    const size_t samples = trace->format.samples;
    const size_t record_size =
        sizeof(uint32_t) + sizeof(record) + (trace->desc.details ? sizeof(xr_event_details) : 0);
    const size_t most_bytes = trace->desc.details ? ROUND_BYTES / 2 : MOST_BAND_BYTES;
    const size_t most_room = xr_smaller_size(ROUND_BYTES / trace->most_bands, most_bytes) / record_size;
    /* A small area starts with room for 16 fragments at each sample, so that one pixel does not cost
     * megabytes. */
    set_room(trace, xr_smaller_size(most_room, 16 * samples * (total + 64)));
    const size_t watched = trace->watched_above[trace->desc.area.height];
    const size_t share = watched / trace->threads + STRIP * (size_t)trace->desc.area.width;
    const size_t guess = xr_larger_size(trace->desc.usual_fragments, USUAL_RECORDS);
    trace->pixels =
        xr_smaller_size(xr_larger_size(share, LEAST_BAND_PIXELS), trace->room / samples / guess + 1);
    for (size_t first = 0; first < total;) {
        const size_t next = choose_bands(trace, first);
        const size_t most = draw_round(trace);
        if (most <= trace->room) {
            hand_out(trace);
            first = next;
            trace->pixels =
                xr_smaller_size(trace->pixels * (4 * most < trace->room ? 2 : 1), trace->room / samples);
        } else if (trace->room < most_room) {
            set_room(trace, xr_smaller_size(most_room, 8 * trace->room));
        } else if (trace->pixels > 1) {
            trace->pixels = (xr_smaller_size(trace->pixels, watched) + 2) / 3;
        } else {
            set_room(trace, 2 * trace->room); /* One pixel's history must be whole. */
        }
    }
}

void xr_trace(xr_replay *replay, const xr_trace_desc *desc)
{
    xr_task scratch = xr_task_scratch(replay->task);
    tracer *trace = XR_NEW(&scratch, tracer);
    *trace = (tracer){&scratch, replay, *desc, .format = xr_replay_format(replay, desc->target)};
    if (desc->area.width == 0) {
        trace->desc.area = (xrast_rect){0, 0, trace->format.width, trace->format.height};
    }
    trace->count = desc->until ? (size_t)(desc->until - replay->commands) : replay->count;
    for (size_t i = 0; i < trace->count; i++) {
        trace->clear_count += replay->commands[i].kind == XR_COMMAND_CLEAR;
        trace->last_copy = replay->commands[i].kind == XR_COMMAND_COPY ? i + 1 : trace->last_copy;
    }
    /* Up to the last copy the runner draws the whole frame into its own targets, so the bands then need
     * another. */
    trace->target =
        trace->last_copy > 0
            ? xr_adopt_target(&scratch, xrast_target_create_from(&trace->format, scratch.diagnostics))
            : xr_runner_target(replay->runner, desc->target);
    trace->threads = xrast_context_describe(replay->context).threads;
    trace->most_bands = xr_smaller_size(trace->threads > 1 ? 2 * (size_t)trace->threads : 1, MOST_BANDS);
    measure_area(trace);
    trace_rounds(trace);
    xr_arena_destroy(scratch.arena);
}

/* Reading histories. */

static void note_depth(void *state, const xr_traced_pixel *pixel)
{
    const xr_depth_map *map = state;
    const xr_event *writer = xr_last_writer(pixel->shown, pixel->shown->end, XRAST_BUFFER_DEPTH);
    map->writers[pixel->index] = writer ? (uint32_t)(writer->by - map->actions) : 0;
    map->distances[pixel->index] = (float)xr_distance_before(pixel->shown, pixel->shown->end);
}

xr_depth_map xr_trace_depths(xr_task *task, xr_replay *replay, xr_trace_desc desc)
{
    const xrast_target_desc format = xr_replay_format(replay, desc.target);
    const size_t pixels = (size_t)format.width * (size_t)format.height;
    xr_depth_map map = {replay->actions, XR_NEW_ARRAY(task, uint32_t, pixels),
                        XR_NEW_ARRAY(task, float, pixels)};
    desc.user = &map;
    desc.visit = note_depth;
    xr_trace(replay, &desc);
    return map;
}

const xr_event *xr_last_writer(const xr_history *history, const xr_event *end, xrast_buffer buffer)
{
    while (end > history->events) {
        if ((--end)->writes & buffer) {
            return end;
        }
    }
    return NULL;
}

double xr_distance_before(const xr_history *history, const xr_event *end)
{
    const xr_event *writer = xr_last_writer(history, end, XRAST_BUFFER_DEPTH);
    return writer ? xr_eye_distance(writer->by, history->x, history->y, writer->depth) : INFINITY;
}
