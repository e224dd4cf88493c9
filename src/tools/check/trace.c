/* Records what the reference back end does, and hands it out a pixel at a time. A frame with more fragments
 * than fit is drawn again for each band of rows. */
#include <math.h>
#include <string.h>

#include "tools/check/study.h"
#include "tools/explain/verdict.h"

enum {
    MOST_RECORDS = 1 << 22, /* 32 bytes each, with their place in the order */
    LEAST_SLACK = 2,        /* A float near 1 is good to one depth step, and several roundings lead to it. */
    SUBPIXELS = 256,        /* A corner snaps to this fraction of a pixel, and tilts its triangle. */
};

typedef struct record {
    uint32_t pixel; /* within the band */
    uint32_t step, depth, triangle, slack;
    uint8_t color[3], stencil;
    unsigned outcome : 3, writes : 3;
    bool front_facing : 1, stencil_passes : 1, depth_passes : 1, replaces : 1;
} record;

struct xr_tracer {
    xr_task *task;
    xr_study *study;
    int32_t top, rows; /* the band */
    uint32_t slack;    /* of the triangle in hand */
    bool holds_all;    /* The records are those of the whole target. */
    XR_LIST(record) records;
    XR_LIST(uint32_t) ends;  /* For each pixel, where its part of `order` ends. */
    XR_LIST(uint32_t) order; /* of the records, by pixel */
    XR_LIST(xr_event) events;
};

/* Recording. */

static uint32_t band_pixels(const xr_tracer *tracer)
{
    return (uint32_t)tracer->rows * (uint32_t)tracer->study->area.width;
}

static void halve_band(xr_tracer *tracer)
{
    tracer->rows /= 2;
    size_t kept = 0;
    for (size_t i = 0; i < tracer->records.count; i++) {
        if (tracer->records.items[i].pixel < band_pixels(tracer)) {
            tracer->records.items[kept++] = tracer->records.items[i];
        }
    }
    tracer->records.count = kept;
}

static void add_record(xr_tracer *tracer, int32_t x, int32_t y, record news)
{
    const xr_replay *replay = tracer->study->replay;
    if (tracer->records.count >= MOST_RECORDS && tracer->rows > 1) {
        halve_band(tracer);
    }
    if (y >= tracer->top && y < tracer->top + tracer->rows) {
        news.pixel = (uint32_t)((y - tracer->top) * tracer->study->area.width + x);
        news.step = (uint32_t)(replay->step - replay->steps);
        XR_PUSH(tracer->task, tracer->records, news);
    }
}

static void note_clear(void *user, const xr_replay *replay, xrast_rect area, const xrast_pixel *value)
{
    xr_tracer *tracer = user;
    if (replay->step->render_texture != tracer->study->render_texture) {
        return;
    }
    const uint32_t buffers = replay->step->clear.buffers;
    const record clear = {.depth = value->depth,
                          .color = {value->color[0], value->color[1], value->color[2]},
                          .stencil = value->stencil,
                          .writes = buffers & XRAST_BUFFER_ALL,
                          .replaces = buffers & XRAST_BUFFER_COLOR};
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        for (int32_t x = area.x; x < area.x + area.width; x++) {
            add_record(tracer, x, y, clear);
        }
    }
}

static void note_triangle(void *user, const xr_replay *replay, const xrast_triangle_event *triangle)
{
    (void)replay;
    double x[2];
    double y[2];
    double z[2];
    for (int i = 0; i < 2; i++) {
        x[i] = (double)triangle->x[i + 1] - triangle->x[0];
        y[i] = (double)triangle->y[i + 1] - triangle->y[0];
        z[i] = (double)triangle->z[i + 1] - triangle->z[0];
    }
    const double slope =
        (fabs(z[0] * y[1] - z[1] * y[0]) + fabs(z[1] * x[0] - z[0] * x[1])) / fabs(x[0] * y[1] - x[1] * y[0]);
    ((xr_tracer *)user)->slack = LEAST_SLACK + (uint32_t)(fmin(slope / SUBPIXELS / 2, 1) * XRAST_DEPTH_MAX);
}

static bool changes_pixel(const xrast_fragment_event *fragment)
{
    const xrast_pixel *before = &fragment->before;
    const xrast_pixel *after = &fragment->after;
    return before->depth != after->depth || before->stencil != after->stencil ||
           memcmp(before->color, after->color, sizeof after->color) != 0;
}

static void note_fragment(void *user, const xr_replay *replay, const xrast_fragment_event *fragment)
{
    xr_tracer *tracer = user;
    if (replay->step->render_texture != tracer->study->render_texture) {
        return;
    }
    xr_facts *draw = &tracer->study->facts[replay->step - replay->steps];
    draw->outcomes |= 1U << fragment->outcome;
    if (fragment->outcome == XRAST_OUTCOME_CULLED) {
        return;
    }
    draw->changed_something |= changes_pixel(fragment);
    const uint32_t writes = xr_fragment_writes(&replay->state, fragment);
    const uint8_t *color = fragment->after.color;
    /* An effect replaces every pixel, but with what it makes of the picture so far. */
    const bool replaces = (writes & XRAST_BUFFER_COLOR) && xr_role_of(draw) != XRAST_ROLE_EFFECT &&
                          xr_fragment_replaces_color(&replay->state.blend, fragment);
    add_record(tracer, fragment->x, fragment->y,
               (record){.depth = fragment->depth,
                        .triangle = (uint32_t)fragment->triangle->index,
                        .slack = tracer->slack,
                        .color = {color[0], color[1], color[2]},
                        .stencil = fragment->after.stencil,
                        .outcome = fragment->outcome & 7U,
                        .writes = writes & XRAST_BUFFER_ALL,
                        .front_facing = fragment->triangle->front_facing,
                        .stencil_passes = fragment->stencil_passes,
                        .depth_passes = fragment->depth_passes,
                        .replaces = replaces});
}

static void sort_by_pixel(xr_tracer *tracer)
{
    const uint32_t pixels = band_pixels(tracer);
    XR_RESERVE(tracer->task, tracer->ends, pixels + 1);
    XR_RESERVE(tracer->task, tracer->order, tracer->records.count);
    uint32_t *next = memset(tracer->ends.items, 0, (pixels + 1) * sizeof *next);
    for (size_t i = 0; i < tracer->records.count; i++) {
        next[tracer->records.items[i].pixel + 1]++;
    }
    for (uint32_t pixel = 1; pixel < pixels; pixel++) {
        next[pixel] += next[pixel - 1];
    }
    for (size_t i = 0; i < tracer->records.count; i++) {
        tracer->order.items[next[tracer->records.items[i].pixel]++] = (uint32_t)i;
    }
}

static void record_band(xr_tracer *tracer)
{
    const xr_study *study = tracer->study;
    const xrast_rect band = {0, tracer->top, study->area.width, tracer->rows};
    tracer->records.count = 0;
    xr_replay_run(study->replay,
                  &(xr_listener){.area = study->render_texture ? (xrast_rect){0, 0, 1, 1} : band,
                                 .render_textures = study->render_texture != NULL,
                                 .user = tracer,
                                 .clear = note_clear,
                                 .triangle = note_triangle,
                                 .fragment = note_fragment});
    sort_by_pixel(tracer);
    tracer->holds_all = tracer->rows == study->area.height;
}

/* Handing out. */

/* `buffers` is an event whose "before" fields hold the pixel so far. */
static void unpack(const xr_study *study, const record *from, xr_event *buffers, xr_event *event)
{
    if (buffers->by != &study->facts[from->step]) {
        buffers->by = &study->facts[from->step];
        memcpy(buffers->color_under, buffers->color_before, sizeof buffers->color_under);
    }
    *event = *buffers;
    event->is_clear = event->by->step->kind == XR_STEP_CLEAR;
    event->depth = from->depth;
    event->triangle = from->triangle;
    event->slack = from->slack;
    event->stencil = from->stencil;
    event->outcome = from->outcome;
    event->writes = from->writes;
    event->front_facing = from->front_facing;
    event->stencil_passes = from->stencil_passes;
    event->depth_passes = from->depth_passes;
    event->replaces = from->replaces;
    if (from->writes & XRAST_BUFFER_COLOR) {
        memcpy(buffers->color_before, from->color, sizeof from->color);
    }
    if (from->writes & XRAST_BUFFER_DEPTH) {
        buffers->stored_depth = from->depth;
        buffers->depth_writer = event->is_clear ? NULL : event;
    }
    if (from->writes & XRAST_BUFFER_STENCIL) {
        buffers->stored_stencil = from->stencil;
        buffers->stencil_writer = event->is_clear ? NULL : event;
    }
    memcpy(event->color, buffers->color_before, sizeof event->color);
}

static xr_pixel_trace trace_of(xr_tracer *tracer, uint32_t pixel)
{
    const uint32_t first = pixel ? tracer->ends.items[pixel - 1] : 0;
    const uint32_t count = tracer->ends.items[pixel] - first;
    const uint32_t width = (uint32_t)tracer->study->area.width;
    xr_event *events = XR_RESERVE(tracer->task, tracer->events, count);
    xr_pixel_trace trace = {(int32_t)(pixel % width), tracer->top + (int32_t)(pixel / width), events,
                            events + count, events};
    xr_event buffers = {.stored_depth = XRAST_DEPTH_MAX};
    for (uint32_t i = 0; i < count; i++) {
        unpack(tracer->study, &tracer->records.items[tracer->order.items[first + i]], &buffers, &events[i]);
        trace.base = events[i].replaces ? &events[i] : trace.base;
    }
    return trace;
}

xr_tracer *xr_tracer_create(xr_task *memory, xr_study *study)
{
    const int32_t rows = MOST_RECORDS / study->area.width;
    xr_tracer *tracer = XR_NEW(memory, xr_tracer);
    *tracer = (xr_tracer){memory, study, .rows = rows};
    return tracer;
}

void xr_trace(xr_tracer *tracer, void (*visit)(xr_study *study, const xr_pixel_trace *pixel))
{
    const int32_t height = tracer->study->area.height;
    int32_t usual_rows = tracer->rows;
    for (tracer->top = 0; tracer->top < height; tracer->top += tracer->rows) {
        const int32_t rows = usual_rows < height - tracer->top ? usual_rows : height - tracer->top;
        tracer->rows = rows;
        if (!tracer->holds_all) {
            record_band(tracer);
        }
        usual_rows = tracer->rows < rows ? tracer->rows : usual_rows;
        for (uint32_t pixel = 0; pixel < band_pixels(tracer); pixel++) {
            const xr_pixel_trace trace = trace_of(tracer, pixel);
            visit(tracer->study, &trace);
        }
    }
    tracer->rows = usual_rows;
}
