/* What the commands render, bench, compare and info report, as text and as JSON. */
#include <inttypes.h>
#include <string.h>
#include <xrast/summary.h>

#include "base/bytes.h"
#include "base/json_writer.h"
#include "base/os.h"
#include "tools/output/dump.h"

/* How many of the last frame's draws were made, if it was rendered with this desc. A last_draw of 0 means all
 * of them, unless zero_stops is set. */
static size_t draws_made(const xrast_scene *scene, const xrast_render_desc *desc)
{
    const bool stops = desc && (desc->last_draw > 0 || desc->zero_stops);
    return xr_smaller_size(xrast_scene_draw_count(scene), stops ? desc->last_draw : XRAST_ALL_DRAWS);
}

/* Statistics: for each camera and pass, the draws, triangles and fragments. */

typedef struct counts {
    uint64_t draws;
    xrast_draw_stats work;
} counts;

/* One pass of one shader, as one camera draws it. */
typedef struct row {
    xrast_scene_draw first; /* The earliest of its draws, which gives the row its names. */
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

/* 0 if the two draws belong in one row. Materials and objects do not set rows apart. */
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

/* Brings the draws of each row together, the earliest first. */
static int by_pass(const void *a, const void *b)
{
    const xrast_scene_draw *left = &((const row *)a)->first;
    const xrast_scene_draw *right = &((const row *)b)->first;
    const int order = compare_passes(left, right);
    return order != 0 ? order : XR_ORDER(left->number, right->number);
}

/* The order in which rows are shown. Over a sequence of frames two rows can have the same first number, and
 * then their passes decide. */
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
    const xrast_render_desc *desc;
} addition;

/* Each draw is added as a row of its own. Merging after every frame keeps a long sequence from growing the
 * list. */
static void add_frame(xr_task *task, void *data)
{
    const addition *added = data;
    for (size_t number = 1; number <= draws_made(added->scene, added->desc); number++) {
        const xrast_scene_draw draw = xrast_scene_get_draw(added->scene, number);
        XR_PUSH(task, added->stats->rows, (row){.first = draw, .sum = {.draws = 1, .work = draw.stats}});
    }
    merge_rows(added->stats);
}

bool xrast_stats_add(xrast_stats *stats, const xrast_scene *scene, const xrast_render_desc *desc,
                     xrast_diagnostics *diagnostics)
{
    addition added = {stats, scene, desc};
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

/* The table is plain text. It borrows only the JSON writer's buffer, so that xr_json_for_caller can hand it
 * out. */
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

/* Timing frames. */

enum { MIN_BENCH_FRAMES = 3 };

typedef struct benchmark {
    xrast_scene *scene;
    xrast_context *context;
    xrast_target *target;
    xrast_bench_desc desc;
    xrast_bench_result *result;
} benchmark;

static int compare_times(const void *a, const void *b)
{
    return XR_ORDER(*(const double *)a, *(const double *)b);
}

/* A number of frames is taken exactly. Otherwise the frames go on for the time that was asked for, which is
 * one second by default. */
static bool wants_more(const xrast_bench_desc *desc, size_t frames, double seconds)
{
    const bool wanted = desc->frames
                            ? frames < desc->frames
                            : frames < MIN_BENCH_FRAMES || seconds < (desc->seconds > 0 ? desc->seconds : 1);
    return wanted && frames < XRAST_MAX_BENCH_FRAMES;
}

static double time_frame(xr_task *task, const benchmark *bench)
{
    const double start = xr_os_seconds();
    xr_abandon_unless(task, xrast_scene_render(bench->scene, bench->context, bench->target,
                                               bench->desc.render, task->diagnostics));
    return xr_os_seconds() - start;
}

static void time_frames(xr_task *task, void *data)
{
    const benchmark *bench = data;
    time_frame(task, bench); /* The first frame also pays for the pages of the buffers. */
    const double parallel_before = xrast_context_parallel_seconds(bench->context);
    XR_LIST(double) seconds = {0};
    double total = 0;
    do {
        XR_PUSH(task, seconds, time_frame(task, bench));
        total += seconds.items[seconds.count - 1];
    } while (wants_more(&bench->desc, seconds.count, total));
    const double parallel = xrast_context_parallel_seconds(bench->context) - parallel_before;
    const xrast_scene_info info = xrast_scene_describe(bench->scene);
    const size_t count = seconds.count;
    XR_SORT(seconds, compare_times);
    *bench->result = (xrast_bench_result){
        /* For an odd count, the two indices are the same. */
        .median_ms = 1000 * (seconds.items[(count - 1) / 2] + seconds.items[count / 2]) / 2,
        .min_ms = 1000 * seconds.items[0],
        .max_ms = 1000 * seconds.items[count - 1],
        /* The share of the time that was spent outside the stages which all threads share. */
        .serial_share = 1 - parallel / total,
        .frames = count,
        .cameras = info.camera_count,
        .draws = draws_made(bench->scene, bench->desc.render),
        .width = info.width,
        .height = info.height,
        .context = xrast_context_describe(bench->context)};
}

bool xrast_scene_bench(xrast_scene *scene, xrast_context *context, xrast_target *target,
                       const xrast_bench_desc *desc, xrast_bench_result *result,
                       xrast_diagnostics *diagnostics)
{
    benchmark bench = {scene, context, target, desc ? *desc : (xrast_bench_desc){0}, result};
    return xr_require(scene, "scene", diagnostics) && xr_require(context, "context", diagnostics) &&
           xr_require(target, "target", diagnostics) && xr_require(result, "result", diagnostics) &&
           xr_task_run_once(diagnostics, time_frames, &bench);
}

static void write_bench(xr_json_writer *json, const void *subject)
{
    const xrast_bench_result *result = subject;
    xr_json_begin_object(json, NULL);
    xr_json_put_double(json, "median_ms", result->median_ms);
    xr_json_put_double(json, "min_ms", result->min_ms);
    xr_json_put_double(json, "max_ms", result->max_ms);
    xr_json_put_integer(json, "frames", (int64_t)result->frames);
    xr_json_put_double(json, "serial_share", result->serial_share);
    xr_json_put_integer(json, "cameras", (int64_t)result->cameras);
    xr_json_put_integer(json, "draws", (int64_t)result->draws);
    xr_json_put_integer(json, "width", result->width);
    xr_json_put_integer(json, "height", result->height);
    xr_json_put_string(json, "backend", result->context.backend);
    xr_json_put_integer(json, "threads", result->context.threads);
    xr_json_end_object(json);
}

char *xrast_bench_json(const xrast_bench_result *result, xrast_diagnostics *diagnostics)
{
    return xr_require(result, "result", diagnostics) ? xr_json_for_caller(write_bench, result, diagnostics)
                                                     : NULL;
}

/* Comparing images. */

xrast_image_comparison xrast_compare_images(const xrast_image_comparison_desc *desc)
{
    xrast_image_comparison result = {.desc = desc ? *desc : (xrast_image_comparison_desc){0}};
    const xrast_image *a = result.desc.a, *b = result.desc.b;
    if (!a || !b) {
        return result;
    }
    result.same_size =
        xrast_image_width(a) == xrast_image_width(b) && xrast_image_height(a) == xrast_image_height(b);
    result.alpha = xrast_image_has_alpha(a) && xrast_image_has_alpha(b);
    /* A depth image of 24 bits or fewer has its value in red, green and blue. Only float depth needs alpha
     * too. */
    if (desc->depth) {
        result.alpha =
            result.alpha && (xr_holds_float_depth(&a->content) || xr_holds_float_depth(&b->content));
    }
    if (result.same_size) {
        result.difference =
            xrast_compare_pixels(&(xrast_comparison_desc){.width = xrast_image_width(a),
                                                          .height = xrast_image_height(a),
                                                          .expected = xrast_image_pixels(a),
                                                          .actual = xrast_image_pixels(b),
                                                          .alpha = result.alpha,
                                                          .depth = desc->depth,
                                                          .float_depth = desc->depth && result.alpha,
                                                          .tolerance = desc->tolerance,
                                                          .picture = desc->picture,
                                                          .histogram = result.histogram});
        result.passed = result.difference.pixel_count <= desc->max_pixels;
    }
    return result;
}

/* Entry 0 counts equal pixels, and each later one the differences from a power of two up to the next. */
uint32_t xrast_histogram_least(size_t entry)
{
    return entry > 0 && entry <= 32 ? UINT32_C(1) << (entry - 1) : 0;
}

static void write_image(xr_json_writer *json, const char *key, const char *path, const xrast_image *image)
{
    xr_json_begin_object(json, key);
    xr_json_put_string(json, "file", path);
    xr_json_put_integer(json, "width", xrast_image_width(image));
    xr_json_put_integer(json, "height", xrast_image_height(image));
    xr_json_end_object(json);
}

static void write_histogram(xr_json_writer *json, const xrast_image_comparison *result)
{
    xr_json_begin_array(json, "histogram");
    for (size_t bin = 0;
         bin < XRAST_HISTOGRAM_SIZE && xrast_histogram_least(bin) <= result->difference.largest; bin++) {
        xr_json_begin_object(json, NULL);
        xr_json_put_integer(json, "from", xrast_histogram_least(bin));
        xr_json_put_integer(json, "to", xrast_histogram_least(bin + 1) - 1);
        xr_json_put_integer(json, "pixels", (int64_t)result->histogram[bin]);
        xr_json_end_object(json);
    }
    xr_json_end_array(json);
}

static void write_comparison(xr_json_writer *json, const void *subject)
{
    const xrast_image_comparison *result = subject;
    xr_json_begin_object(json, NULL);
    xr_json_put_boolean(json, "passed", result->passed);
    write_image(json, "a", result->desc.a_name, result->desc.a);
    write_image(json, "b", result->desc.b_name, result->desc.b);
    xr_json_put_boolean(json, "same_size", result->same_size);
    xr_json_put_boolean(json, "alpha", result->alpha);
    xr_json_put_integer(json, "tolerance", result->desc.tolerance);
    xr_json_put_integer(json, "max_pixels", (int64_t)result->desc.max_pixels);
    if (result->same_size) {
        xr_json_put_integer(json, "differing_pixels", (int64_t)result->difference.pixel_count);
        xr_json_put_integer(json, "largest_difference", result->difference.largest);
        xr_json_put_rect(json, "bounds", result->difference.bounds);
        write_histogram(json, result);
    }
    xr_json_end_object(json);
}

char *xrast_comparison_json(const xrast_image_comparison *comparison, xrast_diagnostics *diagnostics)
{
    return xr_require(comparison, "comparison", diagnostics) &&
                   xr_require(comparison->desc.a, "a", diagnostics) &&
                   xr_require(comparison->desc.b, "b", diagnostics)
               ? xr_json_for_caller(write_comparison, comparison, diagnostics)
               : NULL;
}

/* The library and the machine. */

static uint32_t default_threads(void)
{
    const uint32_t cores = xr_core_count();
    return cores < XRAST_MAX_THREADS ? cores : XRAST_MAX_THREADS;
}

static void write_info(xr_json_writer *json, const void *subject)
{
    (void)subject;
    xr_json_begin_object(json, NULL);
    xr_json_put_string(json, "version", xrast_version());
    xr_json_put_integer(json, "arithmetic_version", XRAST_ARITHMETIC_VERSION);
    xr_json_begin_array(json, "backends");
    for (size_t i = 0; xrast_backend_name(i); i++) {
        xr_json_put_string(json, NULL, xrast_backend_name(i));
    }
    xr_json_end_array(json);
    xr_json_put_string(json, "backend", xrast_backend_default());
    xr_json_put_integer(json, "threads", default_threads());
    xr_json_end_object(json);
}

static void write_info_text(xr_json_writer *out, const void *subject)
{
    (void)subject;
    xr_text_format(out->task, &out->text, "version     %s\narithmetic  version %d\nback ends  ",
                   xrast_version(), XRAST_ARITHMETIC_VERSION);
    for (size_t i = 0; xrast_backend_name(i); i++) {
        xr_text_format(out->task, &out->text, " %s", xrast_backend_name(i));
    }
    xr_text_format(out->task, &out->text, "\ndefault     %s\nthreads     %u\n", xrast_backend_default(),
                   default_threads());
}

char *xrast_info_text(xrast_diagnostics *diagnostics)
{
    return xr_json_for_caller(write_info_text, NULL, diagnostics);
}

char *xrast_info_json(xrast_diagnostics *diagnostics)
{
    return xr_json_for_caller(write_info, NULL, diagnostics);
}
