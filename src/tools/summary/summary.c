/* The work of three small commands, and their JSON: bench, compare and info. */
#include <xrast/summary.h>

#include "base/bytes.h"
#include "base/json_writer.h"
#include "base/os.h"
#include "tools/output/dump.h"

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
        .median_ms = 1000 * (seconds.items[(count - 1) / 2] + seconds.items[count / 2]) / 2,
        .min_ms = 1000 * seconds.items[0],
        .max_ms = 1000 * seconds.items[count - 1],
        .serial_share = 1 - parallel / total,
        .frames = count,
        .cameras = info.camera_count,
        .draws = xr_smaller_size(xrast_scene_draw_count(bench->scene),
                                 bench->desc.render ? bench->desc.render->last_draw : XRAST_ALL_DRAWS),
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
