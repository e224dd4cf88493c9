/* The public calls: lists the tests, runs them side by side, and gathers what they found. */
#include "tools/golden/run.h"

#include <string.h>

#include "base/jobs.h"
#include "base/path.h"
#include "base/pool.h"

typedef struct request {
    const xrast_test_desc *desc;
    const char *path; /* or the target's name */
    const xrast_target *target;
    xrast_test_run *run;
} request;

xrast_test_desc xrast_test_desc_default(void)
{
    return (xrast_test_desc){.scene = xrast_scene_desc_default(),
                             .context = xrast_context_desc_default(),
                             .last_draw = XRAST_ALL_DRAWS};
}

const char *xrast_test_status_name(xrast_test_status status)
{
    static const char *const names[] = {"skipped", "passed", "updated", "failed", "error"};
    return (size_t)status < XR_COUNT(names) ? names[status] : NULL;
}

static const char *failures_beside(xr_task *task, const char *golden)
{
    while (!*xr_path_name(golden) && strcmp(golden, "/") != 0) {
        golden = xr_path_folder(task, golden);
    }
    const char *name = xr_path_name(golden);
    return name[strspn(name, ".")] ? xr_format(task, "%s-failures", golden) : "xrast-failures";
}

static void take_desc(xr_task *task, const request *asked)
{
    xrast_test_desc *desc = &asked->run->desc;
    *desc = asked->desc ? *asked->desc : xrast_test_desc_default();
    if (desc->golden ? !*desc->golden : desc->update || asked->target) {
        xr_fail(task, XR_NOWHERE, "no-goldens", "name the folder of goldens, as in --golden golden");
    }
    if (desc->golden && !desc->failures) {
        desc->failures = failures_beside(task, desc->golden);
    }
}

static void run_tests(xr_task *task, xrast_test_run *run)
{
    uint32_t threads = run->desc.context.threads ? run->desc.context.threads : xr_core_count();
    threads = threads < XRAST_MAX_THREADS ? threads : XRAST_MAX_THREADS;
    run->threads = threads > run->tests.count ? threads / (uint32_t)run->tests.count : 1;
    xr_jobs jobs = {0};
    for (xr_test *test = run->tests.items; test < run->tests.items + run->tests.count; test++) {
        if (run->desc.golden) {
            xr_test_forget_failure(task, test);
        }
        xr_jobs_add(task, &jobs, xr_test_carry_out, test);
    }
    xr_jobs_run(task, &jobs, threads);
    for (const xr_test *test = run->tests.items; test < run->tests.items + run->tests.count; test++) {
        for (size_t i = 0; i < xrast_diagnostics_count(test->diagnostics); i++) {
            xrast_diagnostics_add(task->diagnostics, xrast_diagnostics_get(test->diagnostics, i));
        }
    }
}

static void make_run(xr_task *task, void *data)
{
    request *asked = data;
    xrast_test_run *run = asked->run = XR_NEW(task, xrast_test_run);
    run->arena = task->arena;
    take_desc(task, asked);
    if (asked->target) {
        XR_PUSH(task, run->tests,
                (xr_test){run, {.name = xr_string_copy(task, asked->path)}, .target = asked->target});
    } else {
        xr_search_scenes(task, run, asked->path);
    }
    run_tests(task, run);
    if (xrast_test_run_status(run) == XRAST_TEST_SKIPPED) {
        xr_fail(task, XR_NOWHERE, "no-scenes",
                run->desc.golden
                    ? "there is no scene in '%s'"
                    : "'%s' has no scene with an \"expect\"; to compare pictures, add --golden DIR",
                asked->path);
    }
    if (run->desc.golden) {
        xr_run_write_page(task, run);
    }
    xr_run_write_reports(task, run);
}

static xrast_test_run *start(request asked, xrast_diagnostics *diagnostics)
{
    xr_arena *arena = xr_arena_create(diagnostics);
    const bool done = xr_task_run(arena, diagnostics, make_run, &asked);
    xr_arena_destroy(done ? NULL : arena);
    return done ? asked.run : NULL;
}

xrast_test_run *xrast_test_scenes(const char *path, const xrast_test_desc *desc,
                                  xrast_diagnostics *diagnostics)
{
    return start((request){.desc = desc, .path = path}, diagnostics);
}

xrast_test_run *xrast_test_target(const xrast_target *target, const char *name, const xrast_test_desc *desc,
                                  xrast_diagnostics *diagnostics)
{
    return start((request){.desc = desc, .path = name, .target = target}, diagnostics);
}

void xrast_test_run_destroy(xrast_test_run *run)
{
    xr_arena_destroy(run ? run->arena : NULL);
}

xrast_test_status xrast_test_run_status(const xrast_test_run *run)
{
    xrast_test_status worst = XRAST_TEST_SKIPPED;
    for (size_t i = 0; i < run->tests.count; i++) {
        worst = run->tests.items[i].result.status > worst ? run->tests.items[i].result.status : worst;
    }
    return worst;
}

const xrast_test_result *xrast_test_run_result(const xrast_test_run *run, size_t index)
{
    return index < run->tests.count ? &run->tests.items[index].result : NULL;
}

const char *xrast_test_run_orphan(const xrast_test_run *run, size_t index)
{
    return index < run->orphans.count ? run->orphans.items[index] : NULL;
}

const char *xrast_test_run_page(const xrast_test_run *run)
{
    return run->page;
}

const char *xrast_test_report(const xrast_test_run *run, xrast_report_format format)
{
    return (size_t)format < XR_COUNT(run->reports) ? run->reports[format] : NULL;
}
