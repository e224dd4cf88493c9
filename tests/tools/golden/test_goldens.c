/* The project's scenes against golden/: xrast's own images exactly, and a real GPU's within their limits. */
#include <xrast/check.h>

#include "support/suite.h"
#include "support/thin.h"

static void assert_passes(const xrast_test_desc *desc, size_t least_count)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    xrast_test_run *run = xrast_test_scenes("scenes", desc, diagnostics);
    ck_assert_xrast_ok(run && xrast_test_run_status(run) != XRAST_TEST_ERROR, diagnostics);
    if (xrast_test_run_status(run) != XRAST_TEST_PASSED || xrast_test_run_orphan(run, 0)) {
        fputs(xrast_test_report(run, XRAST_REPORT_TEXT), stderr);
        ck_abort_msg("if the change is meant: build/xrast test scenes --golden golden --update");
    }
    ck_assert_ptr_nonnull(xrast_test_run_result(run, least_count - 1));
    xrast_test_run_destroy(run);
    xrast_diagnostics_destroy(diagnostics);
}

/* The reference back end takes twenty times as long, so it gets the whole set only in CI. */
START_TEST(every_scene_matches_its_goldens)
{
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = "golden";
    desc.context.backend = xrast_backend_name((size_t)_i);
    desc.failures = BUILD_FOLDER "/golden-failures";
    desc.filters = (const char *[]){"clip-space/"};
    desc.filter_count = _i == 0 || (thinning() > 1 && xrast_backend_name((size_t)_i + 1));
    assert_passes(&desc, desc.filter_count ? 15 : 60);
}
END_TEST

START_TEST(the_gpu_agrees)
{
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = "golden/gpu";
    desc.failures = BUILD_FOLDER "/gpu-failures";
    desc.filters = (const char *[]){"clip-space/*", "xray/*"};
    desc.filter_count = 2;
    assert_passes(&desc, 19);
}
END_TEST

/* xrast 0.1.0 made the goldens in this folder. They are never to be updated. */
START_TEST(the_goldens_of_the_first_release_open)
{
    xrast_test_desc desc = xrast_test_desc_default();
    desc.golden = "tests/tools/golden/xrast-0.1/golden";
    desc.failures = BUILD_FOLDER "/old-failures";
    xrast_test_run *run = xrast_test_scenes("tests/tools/golden/xrast-0.1/scenes", &desc, NULL);
    ck_assert_int_eq(xrast_test_run_status(run), XRAST_TEST_FAILED);
    ck_assert_ptr_null(xrast_test_run_orphan(run, 0));
    ck_assert_str_eq(xrast_test_run_result(run, 0)->name, "flat");
    ck_assert_int_eq(xrast_test_run_result(run, 0)->status, XRAST_TEST_PASSED);
    ck_assert_str_eq(xrast_test_run_result(run, 2)->name, "tint.shader");
    const xrast_test_result *result = NULL;
    for (size_t i = 0; (result = xrast_test_run_result(run, i)); i++) {
        ck_assert_int_eq(result->status == XRAST_TEST_FAILED,
                         strstr(result->details, "arithmetic version 1") != NULL);
    }
    xrast_test_run_destroy(run);
}
END_TEST

const char suite_name[] = "golden/goldens";

void add_tests(TCase *tests)
{
    int backends = 0;
    while (xrast_backend_name((size_t)backends)) {
        backends++;
    }
    tcase_add_loop_test(tests, every_scene_matches_its_goldens, 0, backends);
    tcase_add_test(tests, the_gpu_agrees);
    tcase_add_test(tests, the_goldens_of_the_first_release_open);
}
