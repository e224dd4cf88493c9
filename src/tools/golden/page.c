/* The page of a run's failures. It shows the pictures that lie beside it. */
#include <string.h>
#include <unistd.h>

#include "base/source.h"
#include "tools/golden/run.h"

extern const xrast_memory_file xr_golden_files[];

static void add_picture(xr_task *task, xr_text *page, const xr_test *test, const char *role, xr_plane plane)
{
    xr_text_format(task, page, "<img class=\"%s\" alt=\"%s %s\" src=\"./", role, role, xr_plane_names[plane]);
    for (const char *at = xr_failure_picture(task, test, role, plane); *at; at++) {
        const bool plain = (*at >= '-' && *at <= '9') || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z');
        xr_text_format(task, page, plain ? "%c" : "%%%02X", (uint8_t)*at);
    }
    xr_text_add(task, page, "\">");
}

static void add_plane(xr_task *task, xr_text *page, const xr_test *test, xr_plane plane)
{
    xr_text_format(task, page, "<h3>%s</h3>\n<div class=\"pair %s\"><figure><div class=\"wipe\">",
                   xr_plane_names[plane], xr_plane_names[plane]);
    add_picture(task, page, test, "actual", plane);
    add_picture(task, page, test, "golden", plane);
    xr_text_add(task, page,
                "</div><input type=\"range\" aria-label=\"Slider between before and after\">"
                "<figcaption><span>before (golden)</span><span>after "
                "(actual)</span></figcaption></figure>\n<figure>");
    add_picture(task, page, test, "diff", plane);
    xr_text_add(task, page,
                "<figcaption>red: differs; yellow: off within the tolerance</figcaption></figure></div>\n");
}

static void add_test(xr_task *task, xr_text *page, const xr_test *test)
{
    xr_text_add(task, page, "<section><h2>");
    xr_text_add_markup(task, page, test->result.name);
    xr_text_add(task, page, "</h2>\n<pre>");
    xr_text_add_markup(task, page, test->result.details);
    xr_text_add(task, page, "</pre>\n");
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (test->shown[plane]) {
            add_plane(task, page, test, plane);
        }
    }
    xr_text_add(task, page, "</section>\n");
}

static void write_page(xr_task *task, void *data)
{
    xrast_test_run *run = data;
    const char *path = xr_path_in(task, run->desc.failures, XR_FAILURE_PAGE);
    xr_text page = {0};
    xr_text_add(task, &page, xr_memory_file_find(xr_golden_files, XR_FAILURE_PAGE)->bytes);
    for (size_t i = 0; i < run->tests.count; i++) {
        if (run->tests.items[i].result.status >= XRAST_TEST_FAILED) {
            add_test(task, &page, &run->tests.items[i]);
        }
    }
    if (xrast_file_write(path, page.items, page.count, task->diagnostics)) {
        run->page = path;
    }
}

void xr_run_write_page(xr_task *task, xrast_test_run *run)
{
    for (const xr_test *test = run->tests.items; test < run->tests.items + run->tests.count; test++) {
        if (test->shown[XR_PLANE_COLOR] || test->shown[XR_PLANE_DEPTH] || test->shown[XR_PLANE_STENCIL]) {
            xr_try_to_show(task, write_page, run);
            return;
        }
    }
    if (unlink(xr_path_in(task, run->desc.failures, XR_FAILURE_PAGE)) == 0) {
        rmdir(run->desc.failures);
    }
}
