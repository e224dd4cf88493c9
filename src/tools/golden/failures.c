/* The folder of failures. Each failed test leaves its pictures and an account of itself there, until it next
 * runs. The page is made from all that are there, so a run over part of a suite keeps the rest. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/json_writer.h"
#include "base/path.h"
#include "tools/golden/run.h"

#define PAGE_FILE "failures.html"

enum { MAX_FAILURE_SIZE = 16 << 20 };

extern const xr_memory_file xr_golden_files[];

static const char *const roles[] = {"golden", "actual", "diff"};

/* Files. */

const char *xr_failures_folder(xr_task *task, const xrast_test_run *run)
{
    return xr_path_in(task, run->failures_parent, run->failures_name);
}

static const char *picture_name(xr_task *task, const char *test, const char *role, xr_plane plane)
{
    return xr_format(task, "%s/%s-%s", test, role, xr_plane_files[plane]);
}

static void put_file(xr_task *task, const xrast_test_run *run, const char *name, xr_file_bytes content)
{
    xr_guard_check(task, run->guard, xr_path_in(task, xr_failures_folder(task, run), name));
    xr_write_under(task, run->failures_parent, xr_path_in(task, run->failures_name, name), content.bytes,
                   content.size);
}

static void remove_file(xr_task *task, const xrast_test_run *run, const char *name)
{
    const char *path = xr_path_in(task, xr_failures_folder(task, run), name);
    if (xr_file_exists(path)) {
        xr_guard_check(task, run->guard, path);
        xr_remove_under(task, run->failures_parent, xr_path_in(task, run->failures_name, name));
    }
}

static bool try_with_warnings(xr_task *task, void (*body)(xr_task *task, void *data), void *data)
{
    xrast_diagnostics *errors = xr_make_diagnostics(task);
    const bool done = xr_task_run(xr_task_scratch(task).arena, errors, body, data);
    for (size_t i = 0; i < xrast_diagnostics_count(errors); i++) {
        xrast_diagnostic entry = *xrast_diagnostics_get(errors, i);
        entry.severity = XRAST_SEVERITY_WARNING;
        xrast_diagnostics_add(task->diagnostics, &entry);
    }
    return done;
}

/* One test's files. */

typedef struct failure {
    const xrast_test_run *run;
    const char *name;
    const xr_test *test;
    const xr_plane_change *change;
} failure;

static bool is_kept(xr_task *task, const xrast_test_run *run, const char *name)
{
    return xr_file_exists(xr_path_in(task, xr_failures_folder(task, run), name));
}

bool xr_failure_is_kept(xr_task *task, const xr_test *test)
{
    return is_kept(task, test->run, test->result.name);
}

static void remove_files(xr_task *task, void *data)
{
    const failure *old = data;
    remove_file(task, old->run, xr_path_in(task, old->name, XR_FAILURE_FILE));
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        for (size_t role = 0; role < XR_COUNT(roles); role++) {
            remove_file(task, old->run, picture_name(task, old->name, roles[role], plane));
        }
    }
}

void xr_failure_forget(xr_task *task, const xrast_test_run *run, const char *name)
{
    if (is_kept(task, run, name)) {
        try_with_warnings(task, remove_files, &(failure){.run = run, .name = name});
    }
}

static void write_pictures(xr_task *task, void *data)
{
    const failure *failed = data;
    const xr_plane_change *change = failed->change;
    const xr_image *pictures[XR_COUNT(roles)] = {&change->golden, &change->actual, &change->diff};
    for (size_t role = 0; role < XR_COUNT(roles) && pictures[role]->pixels; role++) {
        const xr_plane layout = pictures[role] == &change->diff ? XR_PLANE_COLOR : change->plane;
        put_file(task, failed->run, picture_name(task, failed->name, roles[role], change->plane),
                 xr_plane_encode(task, pictures[role], layout, failed->test->threads));
    }
}

void xr_failure_keep_pictures(xr_task *task, xr_test *test, const xr_plane_change *change)
{
    test->shown[change->plane] =
        try_with_warnings(task, write_pictures, &(failure){test->run, test->result.name, test, change}) &&
        change->diff.pixels;
}

static void write_result(xr_task *task, void *data)
{
    const xr_test *test = data;
    xr_json_writer json = {.task = task};
    xr_json_begin_object(&json, NULL);
    xr_json_put_string(&json, "details", test->result.details);
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        xr_json_put_boolean(&json, xr_plane_names[plane], test->shown[plane]);
    }
    xr_json_end_object(&json);
    put_file(task, test->run, xr_path_in(task, test->result.name, XR_FAILURE_FILE),
             (xr_file_bytes){json.text.items, json.text.count});
}

void xr_failure_keep_result(xr_task *task, xr_test *test)
{
    try_with_warnings(task, write_result, test);
}

/* The page. What it reads back is data, and is never taken as markup. */

static void add_picture(xr_task *task, xr_text *page, const char *name, const char *role, xr_plane plane)
{
    xr_text_format(task, page, "<img class=\"%s\" alt=\"%s %s\" src=\"./", role, role, xr_plane_names[plane]);
    for (const char *at = picture_name(task, name, role, plane); *at; at++) {
        const bool plain = (*at >= '-' && *at <= '9') || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z');
        xr_text_format(task, page, plain ? "%c" : "%%%02X", (uint8_t)*at);
    }
    xr_text_add(task, page, "\">");
}

static void add_plane(xr_task *task, xr_text *page, const char *name, xr_plane plane)
{
    xr_text_format(task, page, "<h3>%s</h3>\n<div class=\"pair %s\"><figure><div class=\"wipe\">",
                   xr_plane_names[plane], xr_plane_names[plane]);
    add_picture(task, page, name, "actual", plane);
    add_picture(task, page, name, "golden", plane);
    xr_text_add(task, page,
                "</div><input type=\"range\" aria-label=\"Slider between before and after\">"
                "<figcaption><span>before (golden)</span><span>after "
                "(actual)</span></figcaption></figure>\n<figure>");
    add_picture(task, page, name, "diff", plane);
    xr_text_add(task, page,
                "<figcaption>red: differs; yellow: off within the tolerance</figcaption></figure></div>\n");
}

static void add_failure(xr_task *task, xr_text *page, const char *name, const xr_json *kept)
{
    xr_text_add(task, page, "<section><h2>");
    xr_text_add_markup(task, page, name);
    xr_text_add(task, page, "</h2>\n<pre>");
    xr_text_add_markup(task, page, xr_json_get_string(task, kept, "details", ""));
    xr_text_add(task, page, "</pre>\n");
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (xr_json_get_boolean(task, kept, xr_plane_names[plane], false)) {
            add_plane(task, page, name, plane);
        }
    }
    xr_text_add(task, page, "</section>\n");
}

static xr_walk_step note_kept(xr_task *task, const xr_walk_entry *entry, void *names)
{
    const char *file = xr_path_name(entry->relative);
    if (file != entry->relative && strcmp(file, XR_FAILURE_FILE) == 0 && !entry->is_link) {
        XR_PUSH(task, *(xr_file_names *)names, xr_path_folder(task, entry->relative));
    }
    return entry->is_link ? XR_WALK_PASS_OVER : XR_WALK_ON;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* A failure of an earlier run stands while its golden and its input are both still there. */
static xr_file_names standing_failures(xr_task *task, const xrast_test_run *run)
{
    xr_map tested = {0}, gone = {0};
    for (size_t i = 0; i < run->tests.count; i++) {
        xr_map_put_name(task, &tested, run->tests.items[i].result.name, &tested);
    }
    for (size_t i = 0; i < run->orphans.count; i++) {
        xr_map_put_name(task, &gone, run->orphans.items[i].name, run->orphans.items[i].owner ? NULL : &gone);
    }
    xr_file_names kept = {0}, standing = {0};
    xr_walk_folder(task, xr_failures_folder(task, run), (xr_walk){note_kept, &kept, .lenient = true});
    for (size_t i = 0; i < kept.count; i++) {
        const char *name = kept.items[i];
        if (xr_map_get_name(&tested, name) ||
            (!xr_map_get_name(&gone, name) && xr_file_exists(xr_path_in(task, run->desc.golden, name)))) {
            XR_PUSH(task, standing, name);
        } else {
            xr_failure_forget(task, run, name);
        }
    }
    return standing;
}

typedef struct page_job {
    const xrast_test_run *run;
    bool written;
} page_job;

static void write_page(xr_task *task, void *data)
{
    page_job *job = data;
    const xr_file_names names = standing_failures(task, job->run);
    if (names.count == 0) {
        remove_file(task, job->run, PAGE_FILE);
        return;
    }
    qsort(names.items, names.count, sizeof *names.items, by_bytes);
    xr_text page = {0};
    xr_text_add(task, &page, xr_memory_file_find(xr_golden_files, PAGE_FILE)->bytes);
    for (size_t i = 0; i < names.count; i++) {
        const char *folder = xr_path_in(task, xr_failures_folder(task, job->run), names.items[i]);
        add_failure(task, &page, names.items[i],
                    xr_json_parse(task, xr_source_read_text(task, xr_path_in(task, folder, XR_FAILURE_FILE),
                                                            MAX_FAILURE_SIZE, XR_NOWHERE)));
    }
    put_file(task, job->run, PAGE_FILE, (xr_file_bytes){page.items, page.count});
    job->written = true;
}

void xr_failures_write_page(xr_task *task, xrast_test_run *run)
{
    page_job job = {.run = run};
    if (is_kept(task, run, "") && try_with_warnings(task, write_page, &job) && job.written &&
        xrast_test_run_status(run) >= XRAST_TEST_FAILED) {
        run->page = xr_path_in(task, xr_failures_folder(task, run), PAGE_FILE);
    }
}
