/* What `xrast render`, `bench`, `compare` and `info` work out, and the JSON that they print. docs/commands.md
 * lists its keys. The caller frees each text that these calls return. */
#ifndef XRAST_SUMMARY_H
#define XRAST_SUMMARY_H

#include <xrast/image.h>
#include <xrast/scene.h>

XRAST_BEGIN_DECLS

/* Draws, triangles and fragments for each camera and pass, summed over frames. They borrow the scene's names.
 */
typedef struct xrast_stats xrast_stats;

XRAST_API xrast_stats *xrast_stats_create(xrast_diagnostics *diagnostics);
XRAST_API void xrast_stats_destroy(xrast_stats *stats);

/* Adds the frame that the scene rendered last. `desc` is the one that it was given, with `stats` set. */
XRAST_API bool xrast_stats_add(xrast_stats *stats, const xrast_scene *scene, const xrast_render_desc *desc,
                               xrast_diagnostics *diagnostics);

/* The table of `render --stats`. */
XRAST_API char *xrast_stats_text(const xrast_stats *stats, xrast_diagnostics *diagnostics);

typedef struct xrast_render_summary {
    const xrast_scene *scene;
    const xrast_context *context;
    int32_t first_frame;
    int64_t frame_count;
    double fps;
    const xrast_stats *stats; /* or NULL */
} xrast_render_summary;

XRAST_API char *xrast_render_json(const xrast_render_summary *summary, xrast_diagnostics *diagnostics);

#define XRAST_MAX_BENCH_FRAMES 1000000

/* All zeros, like a NULL desc, times the scene as it is for one second. */
typedef struct xrast_bench_desc {
    const xrast_render_desc *render;
    size_t frames;  /* If not 0, exactly this many are timed. */
    double seconds; /* Otherwise it goes on for this long, and for at least 3 frames. */
} xrast_bench_desc;

typedef struct xrast_bench_result {
    double median_ms, min_ms, max_ms;
    double serial_share; /* The part of the time that more threads cannot shorten, from 0 to 1. */
    size_t frames, cameras, draws;
    int32_t width, height;
    xrast_context_desc context;
} xrast_bench_result;

/* Draws one frame to warm up, then times xrast_scene_render. */
XRAST_API bool xrast_scene_bench(xrast_scene *scene, xrast_context *context, xrast_target *target,
                                 const xrast_bench_desc *desc, xrast_bench_result *result,
                                 xrast_diagnostics *diagnostics);
XRAST_API char *xrast_bench_json(const xrast_bench_result *result, xrast_diagnostics *diagnostics);

/* With only the images set, it is exact. */
typedef struct xrast_image_comparison_desc {
    const xrast_image *a, *b;
    const char *a_name, *b_name; /* for the JSON */
    bool depth;                  /* Both are the depth.png of a dump. */
    uint32_t tolerance;
    size_t max_pixels;
    uint8_t *picture; /* As in xrast_comparison_desc. */
} xrast_image_comparison_desc;

typedef struct xrast_image_comparison {
    xrast_image_comparison_desc desc;
    bool passed, same_size;
    bool alpha; /* Whether it counted, which it does if both images have it. In a depth it is a float's last
                   byte. */
    xrast_difference difference;
    size_t histogram[XRAST_HISTOGRAM_SIZE];
} xrast_image_comparison;

/* Images of different sizes, or a NULL one, do not pass. */
XRAST_API xrast_image_comparison xrast_compare_images(const xrast_image_comparison_desc *desc);
XRAST_API char *xrast_comparison_json(const xrast_image_comparison *comparison,
                                      xrast_diagnostics *diagnostics);

/* The least difference that an entry of a histogram counts. */
XRAST_API uint32_t xrast_histogram_least(size_t entry);

/* The versions, the back ends that run on this CPU, and the defaults. */
XRAST_API char *xrast_info_text(xrast_diagnostics *diagnostics);
XRAST_API char *xrast_info_json(xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
