/* What tests find: noting it while they run, the public calls that read it afterwards, and the reports as
 * text for people, as TAP, as JUnit XML and as JSON. */
#include <string.h>

#include "base/json_writer.h"
#include "tools/golden/run.h"

void xr_test_note(xr_test *test, const char *format, ...)
{
    char line[3 * XR_MAX_PATH];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    xr_make_printable(line);
    xr_text_format(test->keeper, &test->details, "%s\n", line);
}

const char *xr_test_take_details(xr_task *task, xr_test *test)
{
    const char *details = xr_string_copy(task, test->details.items);
    test->details.count = 0;
    test->details.items[0] = '\0';
    return details;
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

/* Reports. */

enum { STATUS_COUNT = XRAST_TEST_ERROR + 1 };

typedef struct writer {
    xr_task *task;
    const xrast_test_run *run;
    size_t counts[STATUS_COUNT];
    xr_text text;
} writer;

static void add_line(writer *out, const char *prefix, const char *users_text)
{
    xr_text_format(out->task, &out->text, "%s%s\n", prefix, xr_printable(out->task, users_text));
}

static void add_indented(writer *out, const char *prefix, const char *lines)
{
    for (const char *end; (end = strchr(lines, '\n')); lines = end + 1) {
        xr_text_format(out->task, &out->text, "%s%.*s\n", prefix, (int)(end - lines), lines);
    }
}

/* What follows the tests' own results: the orphans, and where the page is. */
static void add_leftovers(writer *out, const char *prefix)
{
    for (size_t i = 0; i < out->run->orphans.count; i++) {
        const xr_orphan *orphan = &out->run->orphans.items[i];
        add_line(out, prefix,
                 orphan->owner ? xr_format(out->task, "orphan  %s was not tested; it was made from %s",
                                           orphan->path, orphan->owner)
                               : xr_format(out->task,
                                           "orphan  %s has no scene; delete it if the scene is gone for good",
                                           orphan->path));
    }
    if (out->run->page) {
        add_line(out, prefix, xr_format(out->task, "see the changes in %s", out->run->page));
    }
}

/* The details of an error are left out, since its diagnostics are printed already. */
static void add_text_result(writer *out, const xr_test *test)
{
    static const char *const labels[STATUS_COUNT] = {"skipped ", "ok      ", "updated ", "FAILED  ",
                                                     "ERROR   "};
    add_line(out, labels[test->result.status], test->result.name);
    add_indented(out, "        ", test->result.status == XRAST_TEST_ERROR ? "" : test->result.details);
}

static void write_text(writer *out)
{
    for (size_t i = 0; i < out->run->tests.count; i++) {
        add_text_result(out, &out->run->tests.items[i]);
    }
    add_leftovers(out, "");
    xr_text_format(out->task, &out->text, "%zu passed", out->counts[XRAST_TEST_PASSED]);
    for (xrast_test_status status = 0; status < (xrast_test_status)STATUS_COUNT; status++) {
        if (status != XRAST_TEST_PASSED && out->counts[status] > 0) {
            xr_text_format(out->task, &out->text, ", %zu %s", out->counts[status],
                           status == XRAST_TEST_ERROR ? "with errors" : xrast_test_status_name(status));
        }
    }
    xr_text_add(out->task, &out->text, "\n");
}

/* A bare # would start a directive, and could turn a failure into a "TODO". */
static const char *tap_description(xr_task *task, const char *name)
{
    xr_text escaped = {0};
    xr_text_add(task, &escaped, "");
    for (; *name; name++) {
        xr_text_format(task, &escaped, "%s%c", *name == '#' || *name == '\\' ? "\\" : "", *name);
    }
    return escaped.items;
}

static void add_tap_plan(writer *out)
{
    xr_text_format(out->task, &out->text, "TAP version 13\n1..%zu\n", out->run->tests.count);
}

/* The plan goes with the first result, so that the announcements of the tests add up to the start of the
 * report. */
static void add_tap_result(writer *out, const xr_test *test)
{
    const xrast_test_result *result = &test->result;
    const size_t index = (size_t)(test - out->run->tests.items);
    if (index == 0) {
        add_tap_plan(out);
    }
    add_line(out, result->status >= XRAST_TEST_FAILED ? "not ok " : "ok ",
             xr_format(out->task, "%zu - %s%s", index + 1, tap_description(out->task, result->name),
                       result->status == XRAST_TEST_SKIPPED ? " # SKIP" : ""));
    add_indented(out, "# ", result->details);
}

static void write_tap(writer *out)
{
    if (out->run->tests.count == 0) {
        add_tap_plan(out);
    }
    for (size_t i = 0; i < out->run->tests.count; i++) {
        add_tap_result(out, &out->run->tests.items[i]);
    }
    add_leftovers(out, "# ");
}

static void write_junit_case(writer *out, const xrast_test_result *result)
{
    static const char *const elements[STATUS_COUNT] = {
        [XRAST_TEST_SKIPPED] = "skipped", [XRAST_TEST_FAILED] = "failure", [XRAST_TEST_ERROR] = "error"};
    const char *element = elements[result->status];
    xr_task *task = out->task;
    const char *file = result->scene ? xr_format(task, " file=\"%s\"", xr_markup(task, result->scene)) : "";
    xr_text_format(task, &out->text, "    <testcase classname=\"xrast\" name=\"%s\"%s%s>\n",
                   xr_markup(task, result->name), file, element ? "" : "/");
    if (element) {
        const char *first_line = xr_string_slice(task, result->details, strcspn(result->details, "\n"));
        xr_text_format(task, &out->text, "      <%s message=\"%s\">%s</%s>\n    </testcase>\n", element,
                       xr_markup(task, first_line), xr_markup(task, result->details), element);
    }
}

static void write_junit(writer *out)
{
    const char *totals =
        xr_format(out->task, "name=\"xrast\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
                  out->run->tests.count, out->counts[XRAST_TEST_FAILED], out->counts[XRAST_TEST_ERROR]);
    xr_text_format(
        out->task, &out->text,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n  <testsuite %s skipped=\"%zu\">\n",
        totals, totals, out->counts[XRAST_TEST_SKIPPED]);
    for (size_t i = 0; i < out->run->tests.count; i++) {
        write_junit_case(out, &out->run->tests.items[i].result);
    }
    xr_text_add(out->task, &out->text, "  </testsuite>\n</testsuites>\n");
}

static void put_changes(xr_json_writer *json, const xrast_test_result *result)
{
    xr_json_begin_array(json, "changes");
    for (size_t i = 0; i < result->change_count; i++) {
        const xrast_difference *difference = &result->changes[i].difference;
        xr_json_begin_object(json, NULL);
        xr_json_put_string(json, "buffer", result->changes[i].buffer);
        xr_json_put_integer(json, "differing_pixels", (int64_t)difference->pixel_count);
        xr_json_put_integer(json, "largest_difference", difference->largest);
        xr_json_put_rect(json, "bounds", difference->bounds);
        xr_json_end_object(json);
    }
    xr_json_end_array(json);
}

static void put_suspect(xr_json_writer *json, const xrast_test_suspect *suspect)
{
    xr_json_begin_object(json, NULL);
    xr_json_put_integer(json, "draw", (int64_t)suspect->draw);
    xr_json_put_string(json, "object", suspect->object);
    xr_json_put_integer(json, "pass", (int64_t)suspect->pass);
    for (xrast_outcome outcome = 0; outcome <= XRAST_OUTCOME_CULLED; outcome++) {
        xr_json_put_integer(json, xrast_outcome_name(outcome), (int64_t)suspect->pixels[outcome]);
    }
    xr_json_end_object(json);
}

static void put_causes(xr_json_writer *json, const xrast_test_result *result)
{
    xr_json_begin_array(json, "causes");
    for (size_t i = 0; i < result->cause_count; i++) {
        const xrast_test_cause *cause = &result->causes[i];
        xr_json_begin_object(json, NULL);
        xr_json_put_string(json, "message", cause->message);
        xr_json_put_string(json, "object", cause->object);
        xr_json_put_integer(json, "draw", (int64_t)cause->draw);
        xr_json_put_string(json, "what", cause->what);
        xr_json_put_string(json, "was", cause->was);
        xr_json_put_string(json, "is", cause->is);
        xr_json_put_string(json, "origin", cause->origin);
        xr_json_end_object(json);
    }
    xr_json_end_array(json);
}

static void put_result(xr_json_writer *json, const xrast_test_result *result)
{
    xr_json_begin_object(json, NULL);
    xr_json_put_string(json, "name", result->name);
    xr_json_put_string(json, "scene", result->scene);
    xr_json_put_string(json, "status", xrast_test_status_name(result->status));
    xr_json_put_string(json, "details", result->details);
    put_causes(json, result);
    xr_json_put_string(json, "accept", result->accept);
    put_changes(json, result);
    xr_json_begin_array(json, "draws");
    for (size_t i = 0; i < result->suspect_count; i++) {
        put_suspect(json, &result->suspects[i]);
    }
    xr_json_end_array(json);
    xr_json_end_object(json);
}

static void write_json(writer *out)
{
    const xrast_test_run *run = out->run;
    xr_json_writer *json = &(xr_json_writer){.task = out->task};
    xr_json_begin_object(json, NULL);
    xr_json_put_boolean(json, "passed", xrast_test_run_status(run) < XRAST_TEST_FAILED);
    xr_json_put_integer(json, "arithmetic_version", XRAST_ARITHMETIC_VERSION);
    xr_json_begin_array(json, "tests");
    for (size_t i = 0; xrast_test_run_result(run, i); i++) {
        put_result(json, xrast_test_run_result(run, i));
    }
    xr_json_end_array(json);
    xr_json_begin_array(json, "orphans");
    for (size_t i = 0; xrast_test_run_orphan(run, i); i++) {
        xr_json_put_string(json, NULL, xrast_test_run_orphan(run, i));
    }
    xr_json_end_array(json);
    xr_json_put_string(json, "page", xrast_test_run_page(run));
    xr_json_end_object(json);
    out->text = json->text;
}

const char *xr_test_announcement(xr_task *task, const xr_test *test, xrast_report_format format)
{
    writer out = {.task = task, .run = test->run};
    if (format == XRAST_REPORT_TEXT || format == XRAST_REPORT_TAP) {
        (format == XRAST_REPORT_TEXT ? add_text_result : add_tap_result)(&out, test);
    }
    return out.text.items ? out.text.items : "";
}

void xr_run_write_reports(xr_task *task, xrast_test_run *run)
{
    static void (*const formats[XR_COUNT(run->reports)])(writer *) = {[XRAST_REPORT_TEXT] = write_text,
                                                                      [XRAST_REPORT_TAP] = write_tap,
                                                                      [XRAST_REPORT_JUNIT] = write_junit,
                                                                      [XRAST_REPORT_JSON] = write_json};
    writer out = {.task = task, .run = run};
    for (size_t i = 0; i < run->tests.count; i++) {
        out.counts[run->tests.items[i].result.status]++;
    }
    for (size_t format = 0; format < XR_COUNT(formats); format++) {
        out.text = (xr_text){0};
        formats[format](&out);
        run->reports[format] = out.text.items;
    }
}
