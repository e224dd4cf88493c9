#include <inttypes.h>
#include <stdlib.h>
#include <xrast/image.h>

#include "cli/frame_output.h"
#include "cli/json.h"
#include "cli/messages.h"

enum { LONGEST_BAR = 40 };

typedef struct comparison {
    const cli_arguments *arguments;
    xrast_image *a, *b;
    bool same_size, alpha, passed;
    xrast_difference difference;
    size_t histogram[XRAST_HISTOGRAM_SIZE];
} comparison;

static size_t pixel_count(const xrast_image *image)
{
    return (size_t)xrast_image_width(image) * (size_t)xrast_image_height(image);
}

static const uint8_t *first_difference(const comparison *result, const xrast_image *image)
{
    const size_t row = (size_t)result->difference.first_y * (size_t)xrast_image_width(image);
    return xrast_image_pixels(image) + 4 * (row + (size_t)result->difference.first_x);
}

/* The differences that an entry of the histogram counts. */
static uint32_t bin_least(size_t bin)
{
    return (1U << bin) / 2;
}

static uint32_t bin_most(size_t bin)
{
    return (1U << bin) - 1;
}

static void print_size_json(cli_json *json, const char *key, const char *path, const xrast_image *image)
{
    cli_json_begin_object(json, key);
    cli_json_string(json, "file", path);
    cli_json_integer(json, "width", xrast_image_width(image));
    cli_json_integer(json, "height", xrast_image_height(image));
    cli_json_end_object(json);
}

static void print_histogram_json(cli_json *json, const comparison *result)
{
    cli_json_begin_array(json, "histogram");
    for (size_t bin = 0; bin < XRAST_HISTOGRAM_SIZE && bin_least(bin) <= result->difference.largest; bin++) {
        cli_json_begin_object(json, NULL);
        cli_json_integer(json, "from", bin_least(bin));
        cli_json_integer(json, "to", bin_most(bin));
        cli_json_integer(json, "pixels", (int64_t)result->histogram[bin]);
        cli_json_end_object(json);
    }
    cli_json_end_array(json);
}

static void print_json(const comparison *result, cli_json *json)
{
    const cli_arguments *arguments = result->arguments;
    cli_json_begin_object(json, NULL);
    cli_json_boolean(json, "passed", result->passed);
    print_size_json(json, "a", arguments->operands.items[0], result->a);
    print_size_json(json, "b", arguments->operands.items[1], result->b);
    cli_json_boolean(json, "same_size", result->same_size);
    cli_json_boolean(json, "alpha", result->alpha);
    cli_json_integer(json, "tolerance", arguments->tolerance.value);
    cli_json_integer(json, "max_pixels", arguments->max_pixels.value);
    if (result->same_size) {
        cli_json_integer(json, "differing_pixels", (int64_t)result->difference.pixel_count);
        cli_json_integer(json, "largest_difference", result->difference.largest);
        cli_json_rect(json, "bounds", result->difference.bounds);
        print_histogram_json(json, result);
    }
    cli_json_end_object(json);
}

static void print_pixel(const comparison *result, const uint8_t *pixel, FILE *stream)
{
    if (result->arguments->as_depth) {
        fprintf(stream, "%d", pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
    } else if (result->alpha) {
        fprintf(stream, "(%d, %d, %d, %d)", pixel[0], pixel[1], pixel[2], pixel[3]);
    } else {
        fprintf(stream, "(%d, %d, %d)", pixel[0], pixel[1], pixel[2]);
    }
}

static void print_places(const comparison *result, FILE *stream)
{
    const xrast_difference *difference = &result->difference;
    const xrast_rect box = difference->bounds;
    fprintf(stream, "bounding box:       %dx%d, from (%d, %d) to (%d, %d)\n", box.width, box.height, box.x,
            box.y, box.x + box.width - 1, box.y + box.height - 1);
    fprintf(stream, "first:              at (%d, %d), ", difference->first_x, difference->first_y);
    print_pixel(result, first_difference(result, result->a), stream);
    fputs(" against ", stream);
    print_pixel(result, first_difference(result, result->b), stream);
    fputc('\n', stream);
}

static void print_histogram(const comparison *result, FILE *stream)
{
    size_t fullest = 1;
    for (size_t bin = 1; bin < XRAST_HISTOGRAM_SIZE; bin++) {
        fullest = result->histogram[bin] > fullest ? result->histogram[bin] : fullest;
    }
    fprintf(stream, "histogram:\n%18s %9s\n", "off by", "pixels");
    for (size_t bin = 1; bin < XRAST_HISTOGRAM_SIZE && bin_least(bin) <= result->difference.largest; bin++) {
        char range[32] = "1";
        if (bin > 1) {
            snprintf(range, sizeof range, "%" PRIu32 "-%" PRIu32, bin_least(bin), bin_most(bin));
        }
        const int bar = (int)(((uint64_t)result->histogram[bin] * LONGEST_BAR + fullest - 1) / fullest);
        fprintf(stream, "%18s %9zu%.*s\n", range, result->histogram[bin], bar ? bar + 1 : 0,
                " ########################################");
    }
}

static void print_text(const comparison *result, FILE *stream)
{
    const cli_arguments *arguments = result->arguments;
    const xrast_difference *difference = &result->difference;
    const char *verdict = !result->passed ? "different" : difference->largest ? "within limits" : "identical";
    fprintf(stream, "%s: %zu of %zu pixels differ\n", verdict, difference->pixel_count,
            pixel_count(result->a));
    fprintf(stream, "limits:             tolerance %" PRIu32 ", max pixels %" PRIu32 ", on %s\n",
            arguments->tolerance.value, arguments->max_pixels.value,
            arguments->as_depth ? "24-bit depth"
            : result->alpha     ? "RGBA"
                                : "RGB");
    if (difference->largest > 0) {
        fprintf(stream, "largest difference: %" PRIu32 "\n", difference->largest);
        if (difference->pixel_count > 0) {
            print_places(result, stream);
        }
        print_histogram(result, stream);
    }
}

static void print_result(const comparison *result, xrast_diagnostics *diagnostics)
{
    FILE *stream = cli_is_stdout(result->arguments->diff) ? stderr : stdout;
    if (result->arguments->json) {
        print_json(result, &(cli_json){.stream = stream, .diagnostics = diagnostics});
    } else if (result->same_size) {
        print_text(result, stream);
    } else {
        fprintf(stream, "different: the sizes are %dx%d and %dx%d%s\n", xrast_image_width(result->a),
                xrast_image_height(result->a), xrast_image_width(result->b), xrast_image_height(result->b),
                result->arguments->diff ? ", so there is no picture of the differences" : "");
    }
}

static bool write_diff(const char *path, const xrast_comparison_desc *desc, xrast_diagnostics *diagnostics)
{
    xrast_png_desc png = xrast_png_desc_default();
    png.width = desc->width;
    png.height = desc->height;
    png.format = XRAST_PNG_RGB_FROM_RGBA;
    png.pixels = desc->picture;
    return xrast_png_write(path, &png, diagnostics);
}

static bool compare(comparison *result, xrast_diagnostics *diagnostics)
{
    const cli_arguments *arguments = result->arguments;
    xrast_comparison_desc desc = xrast_comparison_desc_default();
    desc.width = xrast_image_width(result->a);
    desc.height = xrast_image_height(result->a);
    desc.expected = xrast_image_pixels(result->a);
    desc.actual = xrast_image_pixels(result->b);
    desc.alpha = result->alpha;
    desc.depth = arguments->as_depth;
    desc.tolerance = arguments->tolerance.value;
    desc.histogram = result->histogram;
    if (arguments->diff && !(desc.picture = malloc(4 * pixel_count(result->a)))) {
        return cli_fail_out_of_memory(diagnostics);
    }
    result->difference = xrast_compare_pixels(&desc);
    result->passed = result->difference.pixel_count <= arguments->max_pixels.value;
    const bool done = !arguments->diff || write_diff(arguments->diff, &desc, diagnostics);
    free(desc.picture);
    return done;
}

static bool check_usage(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    if (!arguments->as_depth && arguments->tolerance.value > UINT8_MAX) {
        return cli_fail(diagnostics, "bad-value",
                        "--tolerance takes levels from 0 to 255, unless with --depth");
    }
    cli_inputs inputs = {0};
    cli_inputs_add(&inputs, arguments->operands.items[0]);
    cli_inputs_add(&inputs, arguments->operands.items[1]);
    const bool allowed = !arguments->diff || (cli_inputs_protect(&inputs, arguments->diff, diagnostics) &&
                                              cli_check_picture_path(arguments->diff, diagnostics));
    cli_inputs_release(&inputs);
    return allowed;
}

static cli_status run_compare(const cli_arguments *arguments, xrast_diagnostics *diagnostics)
{
    comparison result = {.arguments = arguments};
    bool done = check_usage(arguments, diagnostics) &&
                (result.a = xrast_image_load(arguments->operands.items[0], diagnostics)) &&
                (result.b = xrast_image_load(arguments->operands.items[1], diagnostics));
    if (done) {
        result.same_size = xrast_image_width(result.a) == xrast_image_width(result.b) &&
                           xrast_image_height(result.a) == xrast_image_height(result.b);
        result.alpha =
            !arguments->as_depth && xrast_image_has_alpha(result.a) && xrast_image_has_alpha(result.b);
        done = !result.same_size || compare(&result, diagnostics);
    }
    if (done) {
        print_result(&result, diagnostics);
    }
    xrast_image_destroy(result.a);
    xrast_image_destroy(result.b);
    return !done ? CLI_BAD_INPUT : result.passed ? CLI_DONE : CLI_FAILED;
}

static const cli_option options[] = {
    {"--tolerance", NULL, "LEVELS", &cli_integer_type, CLI_FIELD(tolerance),
     "A pixel differs only if a channel is further off than this. The default is 0."},
    {"--max-pixels", NULL, "N", &cli_integer_type, CLI_FIELD(max_pixels),
     "Let this many pixels differ. The default is 0."},
    {"--depth", NULL, NULL, NULL, CLI_FIELD(as_depth),
     "Read both as depth.png files: a pixel is one number of 24 bits."},
    {"--diff", NULL, "FILE", &cli_text_type, CLI_FIELD(diff),
     "Write a PNG that is red where pixels differ, and yellow where they are off within the tolerance."},
};

static const cli_option_group group = {"Comparing", options, CLI_COUNT(options)};

const cli_command cli_compare_command = {
    .name = "compare",
    .operands = "A.png B.png",
    .min_operands = 2,
    .max_operands = 2,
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
