/* The commands' JSON from C. tests/cli checks its content through the program. */
#include <stdlib.h>
#include <xrast/summary.h>

#include "support/command.h"
#include "support/suite.h"

static void assert_json_has(char *json, const char *key, double value)
{
    ck_assert_ptr_nonnull(json);
    ck_assert_double_eq(number_after_key(json, key), value);
    free(json);
}

/* Without zero_stops, a last draw of 0 also means all of them. */
START_TEST(a_program_gets_the_json_with_every_digit)
{
    xrast_scene *scene = xrast_scene_load("tests/cli/square.json", NULL, NULL);
    xrast_context *context = xrast_context_create(NULL, NULL);
    xrast_target *target = xrast_target_create(8, 4, NULL);
    xrast_stats *stats = xrast_stats_create(NULL);
    const xrast_render_desc render = {.last_draw = _i ? 0 : XRAST_ALL_DRAWS, .stats = true};
    ck_assert(xrast_scene_render(scene, context, target, &render, NULL) &&
              xrast_stats_add(stats, scene, &render, NULL));
    const xrast_render_summary summary = {scene, context, .frame_count = 1, .fps = 30000 / 1001.0,
                                          .stats = stats};
    assert_json_has(xrast_render_json(&summary, NULL), "fps", 30000 / 1001.0);
    assert_json_has(xrast_render_json(&summary, NULL), "fragments", 32);

    xrast_bench_result result;
    ck_assert(
        xrast_scene_bench(scene, context, target, &(xrast_bench_desc){&render, .frames = 2}, &result, NULL));
    assert_json_has(xrast_bench_json(&result, NULL), "median_ms", result.median_ms);
    ck_assert_uint_eq(result.draws, 2); /* The square, by each camera. */
    assert_json_has(xrast_info_json(NULL), "arithmetic_version", XRAST_ARITHMETIC_VERSION);
    xrast_stats_destroy(stats);
    xrast_context_destroy(context);
    xrast_target_destroy(target);
    xrast_scene_destroy(scene);
}
END_TEST

START_TEST(the_null_of_a_failed_call_is_an_error)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_bench_result result;
    const xrast_image_comparison comparison = xrast_compare_images(&(xrast_image_comparison_desc){0});
    ck_assert(!comparison.passed && !xrast_comparison_json(&comparison, diagnostics));
    ck_assert(!xrast_stats_add(NULL, NULL, NULL, diagnostics) && !xrast_stats_text(NULL, diagnostics));
    ck_assert(!xrast_render_json(&(xrast_render_summary){0}, diagnostics));
    ck_assert(!xrast_scene_bench(NULL, NULL, NULL, NULL, &result, diagnostics));
    ck_assert_ptr_nonnull(xrast_diagnostics_find(diagnostics, "null-argument"));
    xrast_diagnostics_destroy(diagnostics);
}
END_TEST

const char suite_name[] = "summary";

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_program_gets_the_json_with_every_digit, 0, 2);
    tcase_add_test(tests, the_null_of_a_failed_call_is_an_error);
}
