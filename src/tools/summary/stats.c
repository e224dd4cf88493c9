/* What render reports: its frames and, for each camera and pass, the draws, triangles and fragments. */
#include <inttypes.h>
#include <string.h>
#include <xrast/summary.h>

#include "base/json_writer.h"

typedef struct counts {
    uint64_t draws;
    xrast_draw_stats work;
} counts;

/* One pass of one shader, as one camera draws it. */
typedef struct row {
    xrast_scene_draw first;
    counts sum;
} row;

struct xrast_stats {
    xr_arena *arena;
    XR_LIST(row) rows;
};

static void add_counts(counts *sum, const counts *more)
{
    sum->draws += more->draws;
    sum->work.triangles += more->work.triangles;
    sum->work.fragments += more->work.fragments;
    sum->work.fragments_written += more->work.fragments_written;
}

static counts sum_rows(const row *rows, size_t count)
{
    counts sum = {0};
    for (size_t i = 0; i < count; i++) {
        add_counts(&sum, &rows[i].sum);
    }
    return sum;
}

static int compare_passes(const xrast_scene_draw *a, const xrast_scene_draw *b)
{
    const int orders[] = {XR_ORDER(a->camera, b->camera), XR_ORDER(a->role, b->role),
                          strcmp(a->shader, b->shader), XR_ORDER(a->pass, b->pass),
                          strcmp(a->pass_name, b->pass_name)};
    for (size_t i = 0; i < XR_COUNT(orders); i++) {
        if (orders[i] != 0) {
            return orders[i];
        }
    }
    return 0;
}

static int by_pass(const void *a, const void *b)
{
    const xrast_scene_draw *left = &((const row *)a)->first;
    const xrast_scene_draw *right = &((const row *)b)->first;
    const int order = compare_passes(left, right);
    return order != 0 ? order : XR_ORDER(left->number, right->number);
}

static int by_first_draw(const void *a, const void *b)
{
    const xrast_scene_draw *left = &((const row *)a)->first;
    const xrast_scene_draw *right = &((const row *)b)->first;
    const int order = left->camera != right->camera ? XR_ORDER(left->camera, right->camera)
                                                    : XR_ORDER(left->number, right->number);
    return order != 0 ? order : compare_passes(left, right);
}

/* Leaves one row for each camera and pass, which keeps the earliest of their draws as its first. */
static void merge_rows(xrast_stats *stats)
{
    XR_SORT(stats->rows, by_pass);
    size_t kept = 0;
    for (size_t i = 0; i < stats->rows.count; i++) {
        if (kept > 0 &&
            compare_passes(&stats->rows.items[kept - 1].first, &stats->rows.items[i].first) == 0) {
            add_counts(&stats->rows.items[kept - 1].sum, &stats->rows.items[i].sum);
        } else {
            stats->rows.items[kept++] = stats->rows.items[i];
        }
    }
    stats->rows.count = kept;
    XR_SORT(stats->rows, by_first_draw);
}

static void *create(xr_task *task, void *unused)
{
    (void)unused;
    return xr_copy(task, &(xrast_stats){.arena = task->arena}, sizeof(xrast_stats));
}

xrast_stats *xrast_stats_create(xrast_diagnostics *diagnostics)
{
    return xr_task_make(diagnostics, create, NULL);
}

void xrast_stats_destroy(xrast_stats *stats)
{
    xr_arena_destroy(stats ? stats->arena : NULL);
}

typedef struct addition {
    xrast_stats *stats;
    const xrast_scene *scene;
    size_t last_draw;
} addition;

static void add_frame(xr_task *task, void *data)
{
    const addition *added = data;
    for (size_t number = 1; number <= xrast_scene_draw_count(added->scene) && number <= added->last_draw;
         number++) {
        const xrast_scene_draw draw = xrast_scene_get_draw(added->scene, number);
        XR_PUSH(task, added->stats->rows, (row){.first = draw, .sum = {.draws = 1, .work = draw.stats}});
    }
    merge_rows(added->stats);
}

bool xrast_stats_add(xrast_stats *stats, const xrast_scene *scene, const xrast_render_desc *desc,
                     xrast_diagnostics *diagnostics)
{
    addition added = {stats, scene, desc ? desc->last_draw : XRAST_ALL_DRAWS};
    return xr_require(stats, "stats", diagnostics) && xr_require(scene, "scene", diagnostics) &&
           xr_task_run(stats->arena, diagnostics, add_frame, &added);
}

/* How many rows, from this one on, belong to its camera. */
static size_t camera_row_count(const xrast_stats *stats, size_t start)
{
    size_t end = start;
    while (end < stats->rows.count &&
           stats->rows.items[end].first.camera == stats->rows.items[start].first.camera) {
        end++;
    }
    return end - start;
}

/* As a table. */

static void add_line(xr_task *task, xr_text *text, counts sum, const char *label)
{
    xr_text_format(task, text, "%6" PRIu64 " %11" PRIu64 " %11" PRIu64 " %11" PRIu64 "  %s\n", sum.draws,
                   sum.work.triangles, sum.work.fragments, sum.work.fragments_written,
                   xr_printable(task, label));
}

static const char *pass_label(xr_task *task, const xrast_scene_draw *draw)
{
    const char *role =
        draw->role == XRAST_ROLE_OBJECT ? "" : xr_format(task, " (%s)", xrast_draw_role_name(draw->role));
    return xr_format(task, "  %s, pass %zu%s%s%s, from draw %zu", draw->shader, draw->pass,
                     *draw->pass_name ? " " : "", draw->pass_name, role, draw->number);
}

static void write_table(xr_json_writer *out, const void *subject)
{
    const xrast_stats *stats = subject;
    xr_text_add(out->task, &out->text, " draws   triangles   fragments     written\n");
    for (size_t start = 0, count = 0; start < stats->rows.count; start += count) {
        const row *rows = &stats->rows.items[start];
        count = camera_row_count(stats, start);
        add_line(out->task, &out->text, sum_rows(rows, count), rows->first.camera_name);
        for (size_t i = 0; i < count; i++) {
            add_line(out->task, &out->text, rows[i].sum, pass_label(out->task, &rows[i].first));
        }
    }
    add_line(out->task, &out->text, sum_rows(stats->rows.items, stats->rows.count), "total");
}

char *xrast_stats_text(const xrast_stats *stats, xrast_diagnostics *diagnostics)
{
    return xr_require(stats, "stats", diagnostics) ? xr_json_for_caller(write_table, stats, diagnostics)
                                                   : NULL;
}

/* As JSON. */

static void write_counts(xr_json_writer *json, counts sum)
{
    xr_json_put_integer(json, "draws", (int64_t)sum.draws);
    xr_json_put_integer(json, "triangles", (int64_t)sum.work.triangles);
    xr_json_put_integer(json, "fragments", (int64_t)sum.work.fragments);
    xr_json_put_integer(json, "fragments_written", (int64_t)sum.work.fragments_written);
}

static void write_pass(xr_json_writer *json, const row *pass)
{
    xr_json_begin_object(json, NULL);
    xr_json_put_string(json, "shader", pass->first.shader);
    xr_json_put_integer(json, "pass", (int64_t)pass->first.pass);
    xr_json_put_string(json, "pass_name", pass->first.pass_name);
    xr_json_put_string(json, "role", xrast_draw_role_name(pass->first.role));
    xr_json_put_integer(json, "first_draw", (int64_t)pass->first.number);
    write_counts(json, pass->sum);
    xr_json_end_object(json);
}

static void write_camera(xr_json_writer *json, const row *rows, size_t count)
{
    xr_json_begin_object(json, NULL);
    xr_json_put_integer(json, "camera", (int64_t)rows->first.camera);
    xr_json_put_string(json, "name", rows->first.camera_name);
    write_counts(json, sum_rows(rows, count));
    xr_json_begin_array(json, "passes");
    for (size_t i = 0; i < count; i++) {
        write_pass(json, &rows[i]);
    }
    xr_json_end_array(json);
    xr_json_end_object(json);
}

static void write_stats(xr_json_writer *json, const xrast_stats *stats)
{
    xr_json_begin_object(json, "stats");
    write_counts(json, sum_rows(stats->rows.items, stats->rows.count));
    xr_json_begin_array(json, "cameras");
    for (size_t start = 0, count = 0; start < stats->rows.count; start += count) {
        count = camera_row_count(stats, start);
        write_camera(json, &stats->rows.items[start], count);
    }
    xr_json_end_array(json);
    xr_json_end_object(json);
}

static void write_summary(xr_json_writer *json, const void *subject)
{
    const xrast_render_summary *summary = subject;
    const xrast_scene_info info = xrast_scene_describe(summary->scene);
    const xrast_context_desc context = xrast_context_describe(summary->context);
    xr_json_begin_object(json, NULL);
    xr_json_put_integer(json, "width", info.width);
    xr_json_put_integer(json, "height", info.height);
    xr_json_put_integer(json, "samples", info.target.samples);
    xr_json_put_string(json, "color_format", xrast_color_format_name(info.target.color));
    xr_json_put_string(json, "depth_format", xrast_depth_format_name(info.target.depth));
    xr_json_put_string(json, "graphics_api",
                       info.graphics_api == XRAST_GRAPHICS_DIRECT3D ? "direct3d" : "opengl");
    xr_json_put_integer(json, "first_frame", summary->first_frame);
    xr_json_put_integer(json, "frames", summary->frame_count);
    xr_json_put_double(json, "fps", summary->fps);
    xr_json_put_string(json, "backend", context.backend);
    xr_json_put_integer(json, "threads", context.threads);
    if (summary->stats) {
        write_stats(json, summary->stats);
    }
    xr_json_end_object(json);
}

char *xrast_render_json(const xrast_render_summary *summary, xrast_diagnostics *diagnostics)
{
    return xr_require(summary, "summary", diagnostics) && xr_require(summary->scene, "scene", diagnostics) &&
                   xr_require(summary->context, "context", diagnostics)
               ? xr_json_for_caller(write_summary, summary, diagnostics)
               : NULL;
}
