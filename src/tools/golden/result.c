/* What tests find: noting it while they run, and the public calls that read it afterwards. */
#include <stdarg.h>
#include <stdio.h>

#include "tools/golden/run.h"

void xr_test_note(xr_test *test, xrast_test_status status, const char *format, ...)
{
    char line[3 * XR_MAX_PATH];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    xr_make_printable(line);
    test->result.status = status > test->result.status ? status : test->result.status;
    xr_text_format(test->keeper, &test->details, "%s\n", line);
}

const char *xr_test_take_details(xr_task *task, xr_test *test)
{
    const char *details = xr_string_copy(task, test->details.items);
    test->details.count = 0;
    test->details.items[0] = '\0';
    return details;
}

const char *xr_test_folder(xr_task *task, const xr_test *test)
{
    return xr_path_in(task, test->run->desc.golden, test->result.name);
}

const char *xrast_test_status_name(xrast_test_status status)
{
    static const char *const names[] = {"skipped", "passed", "updated", "failed", "error"};
    return (size_t)status < XR_COUNT(names) ? names[status] : NULL;
}

xrast_test_status xrast_test_run_status(const xrast_test_run *run)
{
    xrast_test_status worst = run ? XRAST_TEST_SKIPPED : XRAST_TEST_ERROR;
    for (size_t i = 0; run && i < run->tests.count; i++) {
        worst = run->tests.items[i].result.status > worst ? run->tests.items[i].result.status : worst;
    }
    return worst;
}

const xrast_test_result *xrast_test_run_result(const xrast_test_run *run, size_t index)
{
    return run && index < run->tests.count ? &run->tests.items[index].result : NULL;
}

const char *xrast_test_run_orphan(const xrast_test_run *run, size_t index)
{
    return run && index < run->orphans.count ? run->orphans.items[index].path : NULL;
}

const char *xrast_test_run_page(const xrast_test_run *run)
{
    return run ? run->page : NULL;
}

const char *xrast_test_report(const xrast_test_run *run, xrast_report_format format)
{
    return (size_t)format >= XR_COUNT(run->reports) ? NULL : run ? run->reports[format] : "";
}
