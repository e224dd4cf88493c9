/* xrast compare, and its account for people. */
#include <inttypes.h>
#include <xrast/summary.h>

#include "cli/session.h"
#include "tools/output/dump.h"

enum { LONGEST_BAR = 40 };

XR_DEFINE_ADOPT(adopt_image, xrast_image, xrast_image_destroy)

/* What one of the two pictures has at the first pixel that differs. */
static const char *first_difference(xr_task *task, const xrast_image_comparison *result, xr_image picture)
{
    const size_t at =
        (size_t)result->difference.first_y * (size_t)picture.width + (size_t)result->difference.first_x;
    picture.has_alpha = result->alpha;
    return result->desc.depth ? xr_depth_text(task, xr_plane_depth(&picture, at), false)
                              : xr_color_text(task, picture.pixels + 4 * at, result->alpha ? 4 : 3);
}

/* Bin 0 counts the pixels that are equal, and is left out. Each further bin is twice as wide as the last.
 * Bars are rounded up, so that one pixel shows. */
static void print_histogram(const xrast_image_comparison *result, FILE *stream)
{
    size_t fullest = 1;
    for (size_t bin = 1; bin < XRAST_HISTOGRAM_SIZE; bin++) {
        fullest = result->histogram[bin] > fullest ? result->histogram[bin] : fullest;
    }
    fprintf(stream, "histogram:\n%18s %9s\n", "off by", "pixels");
    for (size_t bin = 1;
         bin < XRAST_HISTOGRAM_SIZE && xrast_histogram_least(bin) <= result->difference.largest; bin++) {
        char range[32] = "1";
        if (bin > 1) {
            snprintf(range, sizeof range, "%" PRIu32 "-%" PRIu32, xrast_histogram_least(bin),
                     xrast_histogram_least(bin + 1) - 1);
        }
        const int bar = (int)(((uint64_t)result->histogram[bin] * LONGEST_BAR + fullest - 1) / fullest);
        fprintf(stream, "%18s %9zu%.*s\n", range, result->histogram[bin], bar ? bar + 1 : 0,
                " ########################################");
    }
}

static void print_text(xr_task *task, const xrast_image_comparison *result, FILE *stream)
{
    const xrast_difference *difference = &result->difference;
    const char *verdict = !result->passed ? "different" : difference->largest ? "within limits" : "identical";
    fprintf(stream, "%s: %zu of %zu pixels differ\n", verdict, difference->pixel_count,
            xr_picture_area(&result->desc.a->content));
    fprintf(stream, "limits:             tolerance %" PRIu32 ", max pixels %zu, on %s\n",
            result->desc.tolerance, result->desc.max_pixels,
            result->desc.depth ? (result->alpha ? "the bits of a float depth" : "24-bit depth")
            : result->alpha    ? "RGBA"
                               : "RGB");
    if (difference->largest > 0) {
        fprintf(stream, "largest difference: %" PRIu32 "\n", difference->largest);
    }
    if (difference->pixel_count > 0) {
        const xrast_rect box = difference->bounds;
        fprintf(stream, "bounding box:       %dx%d, from (%d, %d) to (%d, %d)\n", box.width, box.height,
                box.x, box.y, box.x + box.width - 1, box.y + box.height - 1);
        fprintf(stream, "first:              at (%d, %d), %s against %s\n", difference->first_x,
                difference->first_y, first_difference(task, result, result->desc.a->content),
                first_difference(task, result, result->desc.b->content));
    }
    if (difference->largest > 0) {
        print_histogram(result, stream);
    }
}

/* If the diff goes to standard output, the text must keep out of its way. */
static void print_result(xr_task *task, const cli_arguments *arguments, const xrast_image_comparison *result)
{
    FILE *stream = xr_is_standard_output(arguments->diff) ? stderr : stdout;
    const xr_image *a = &result->desc.a->content, *b = &result->desc.b->content;
    if (arguments->json) {
        cli_print_made(task, xrast_comparison_json(result, task->diagnostics), stream);
    } else if (result->same_size) {
        print_text(task, result, stream);
    } else {
        fprintf(stream, "different: the sizes are %dx%d and %dx%d%s\n", a->width, a->height, b->width,
                b->height, arguments->diff ? ", so there is no picture of the differences" : "");
    }
}

/* The diff's path is checked before the pictures are read, so that a slip such as --diff A.png costs nothing.
 */
static void check_usage(xr_task *task, const cli_arguments *arguments, xr_guard *guard)
{
    if (!arguments->as_depth && arguments->tolerance.value > UINT8_MAX) {
        xr_fail(task, XR_NOWHERE, "bad-value", "--tolerance takes levels from 0 to 255, unless with --depth");
    }
    if (arguments->diff) {
        xr_guard_add_input(guard, arguments->operands.items[0]);
        xr_guard_add_input(guard, arguments->operands.items[1]);
        xr_guard_check(task, guard, arguments->diff);
        cli_check_picture_path(task, arguments->diff, ".png");
    }
}

static cli_status run_compare(xr_task *task, const cli_arguments *arguments)
{
    xr_guard *guard = xr_guard_create(task);
    check_usage(task, arguments, guard);
    xrast_image_comparison_desc desc = {.a_name = arguments->operands.items[0],
                                        .b_name = arguments->operands.items[1],
                                        .depth = arguments->as_depth,
                                        .tolerance = arguments->tolerance.value,
                                        .max_pixels = arguments->max_pixels.value};
    desc.a = adopt_image(task, xrast_image_load(desc.a_name, task->diagnostics));
    desc.b = adopt_image(task, xrast_image_load(desc.b_name, task->diagnostics));
    xr_image diff = {.width = xrast_image_width(desc.a), .height = xrast_image_height(desc.a)};
    desc.picture = diff.pixels = arguments->diff ? xr_alloc(task, xr_picture_area(&diff), 4) : NULL;
    const xrast_image_comparison result = xrast_compare_images(&desc);
    if (arguments->diff && result.same_size) {
        const xr_file_bytes file = xr_plane_encode(task, &diff, XR_PLANE_COLOR, 0, false);
        xr_guard_write(task, guard, arguments->diff, file.bytes, file.size);
    }
    print_result(task, arguments, &result);
    return result.passed ? CLI_DONE : CLI_FAILED;
}

static const cli_option options[] = {
    {"--tolerance", NULL, "LEVELS", CLI_INTEGER, CLI_FIELD(tolerance),
     "A pixel differs only if a channel is further off than this. The default is 0."},
    {"--max-pixels", NULL, "N", CLI_INTEGER, CLI_FIELD(max_pixels),
     "Let this many pixels differ. The default is 0."},
    {"--depth", NULL, NULL, CLI_FLAG, CLI_FIELD(as_depth),
     "Read both as depth.png files: a pixel is one number, of 24 bits or the 32 of a float."},
    {"--diff", NULL, "FILE", CLI_TEXT, CLI_FIELD(diff),
     "Write a PNG that is red where pixels differ, and yellow where they are off within the tolerance."},
};

static const cli_option_group group = {"Comparing", options, XR_COUNT(options)};

const cli_command cli_compare_command = {
    .name = "compare",
    .operands = "A.png B.png",
    .summary = "Compare two pictures, pixel by pixel",
    .description =
        "Compares 8-bit pixels, not the bytes of the files, and exits with status 1 if they or the "
        "sizes differ. Alpha counts only if both files have it, 16-bit samples give their high byte, "
        "and colour profiles are ignored.",
    .groups = {&group, &cli_json_options},
    .examples = {{"Are they the same?", "xrast compare before.png after.png"},
                 {"Where do they differ?", "xrast compare before.png after.png --diff diff.png"},
                 {"Allow for a GPU's rounding",
                  "xrast compare gpu.png frame.png --tolerance 1 --max-pixels 40"}},
    .run = run_compare,
};
