/* Starts a run: lists the tests, carries them out side by side, and hands on each result as it comes. */
#include "tools/golden/run.h"

#include <string.h>

#include "base/path.h"
#include "base/pool.h"

XR_DEFINE_ADOPT(adopt_cache, xrast_scene_cache, xrast_scene_cache_destroy)

typedef struct request {
    const xrast_test_desc *desc;
    const char *path; /* or the target's name */
    const xrast_target *target;
} request;

xrast_test_desc xrast_test_desc_default(void)
{
    return (xrast_test_desc){.scene = xrast_scene_desc_default(),
                             .context = xrast_context_desc_default(),
                             .last_draw = XRAST_ALL_DRAWS};
}

/* GOLDEN-failures, or for a folder with no name of its own, such as ".", xrast-failures. */
static void name_failures(xr_task *task, xrast_test_run *run)
{
    const char *golden = run->desc.golden;
    while (!*xr_path_name(golden) && strcmp(golden, xr_path_folder(task, golden)) != 0) {
        golden = xr_path_folder(task, golden);
    }
    const char *name = xr_path_name(golden);
    const bool has_name = name[strspn(name, ".")] != '\0';
    run->failures_parent = run->desc.failures
                               ? run->desc.failures
                               : xr_string_slice(task, golden, has_name ? (size_t)(name - golden) : 0);
    run->failures_name = run->desc.failures ? "" : xr_format(task, "%s-failures", has_name ? name : "xrast");
    run->failures = xr_path_in(task, run->failures_parent, run->failures_name);
}

static xrast_test_run *create_run(xr_task *task, const request *asked)
{
    xrast_test_run *run = XR_NEW(task, xrast_test_run);
    *run = (xrast_test_run){task->arena,
                            asked->desc ? *asked->desc : xrast_test_desc_default(),
                            asked->path,
                            .guard = xr_guard_create(task),
                            .monitor = xr_make_monitor(task),
                            .diagnostics = task->diagnostics};
    const uint32_t threads = run->desc.context.threads ? run->desc.context.threads : xr_core_count();
    run->desc.context.threads = threads < XRAST_MAX_THREADS ? threads : XRAST_MAX_THREADS;
    if (run->desc.golden ? !*run->desc.golden : run->desc.update || asked->target) {
        xr_fail(task, XR_NOWHERE, "no-goldens", "name the folder of goldens, as in --golden golden");
    }
    if (run->desc.golden) {
        name_failures(task, run);
    }
    return run;
}

static void for_each_test(xr_task *task, xrast_test_run *run, void (*body)(xr_task *task, void *data))
{
    const uint32_t threads = run->desc.context.threads;
    xr_jobs jobs = {0};
    for (xr_test *test = run->tests.items; test < run->tests.items + run->tests.count; test++) {
        /* Threads that would have no test of their own are shared out. */
        test->threads = threads > run->tests.count ? threads / (uint32_t)run->tests.count : 1;
        xr_jobs_add(task, &jobs, body, test);
    }
    xr_jobs_run(task, &jobs, threads);
}

/* Any scene may read a file that another test would replace or remove. So if the run may do either, it first
 * learns the inputs of all. Then it removes what earlier runs left of these tests' failures. */
static void prepare_to_write(xr_task *task, xrast_test_run *run)
{
    bool replaces = run->desc.update && run->goldens.count > 0;
    for (size_t i = 0; !replaces && i < run->tests.count; i++) {
        replaces = xr_failure_is_kept(task, run, run->tests.items[i].result.name);
    }
    if (replaces) {
        for_each_test(task, run, xr_test_learn_inputs);
        for (size_t i = 0; i < run->tests.count; i++) {
            xr_failure_forget(task, run, run->tests.items[i].result.name);
        }
    }
}

static void tell_progress(const xrast_test_run *run, const char *text)
{
    if (run->desc.progress) {
        run->desc.progress(run->desc.user, &(xrast_test_progress){run->done, run->tests.count, text});
    }
}

/* Results are handed on in the order of their names. One that is ready early is kept, and the test that fills
 * the gap before it hands it on. */
static void test_and_announce(xr_task *task, void *data)
{
    xr_test *test = data;
    xrast_test_run *run = test->run;
    xr_test_carry_out(task, test);
    const char *announcement = xr_test_announcement(task, test, run->desc.progress_format);
    xr_monitor_lock(run->monitor);
    test->announcement = announcement;
    run->done++;
    if (test != &run->tests.items[run->announced]) {
        tell_progress(run, "");
    }
    for (; run->announced < run->tests.count && run->tests.items[run->announced].announcement;
         run->announced++) {
        xr_diagnostics_append(run->diagnostics, run->tests.items[run->announced].diagnostics);
        tell_progress(run, run->tests.items[run->announced].announcement);
    }
    xr_monitor_unlock(run->monitor);
}

/* The announcements so far are the start of the report. */
static void announce_the_rest(const xrast_test_run *run)
{
    const char *report = xrast_test_report(run, run->desc.progress_format);
    for (size_t i = 0; report && i < run->tests.count; i++) {
        report += strlen(run->tests.items[i].announcement);
    }
    tell_progress(run, report ? report : "");
}

static void add_golden_files(xr_task *task, const xrast_test_run *run, const char *name)
{
    const char *folder = xr_path_in(task, run->desc.golden, name);
    xr_strings files;
    xr_list_folder(task, folder, &files);
    for (size_t i = 0; i < files.count; i++) {
        xr_guard_add_input(run->guard, xr_path_in(task, folder, files.items[i]));
    }
}

/* Tells the caller's file_read of every file that the run read or wrote in the goldens, so that the caller's
 * own outputs can keep off them. */
static void tell_of_files(xr_task *task, const xrast_test_run *run)
{
    for (size_t i = 0; i < run->goldens.count; i++) {
        add_golden_files(task, run, run->goldens.items[i]);
    }
    for (size_t i = 0; run->desc.update && i < run->tests.count; i++) {
        add_golden_files(task, run, run->tests.items[i].result.name);
    }
    xr_guard_require_complete(task, run->guard);
    for (size_t i = 0; i < run->guard->inputs.count; i++) {
        run->desc.scene.file_read(run->desc.scene.user, run->guard->inputs.items[i]->path);
    }
}

/* A target is a suite of one test, whose frame is already drawn. */
static void *make_run(xr_task *task, void *data)
{
    const request *asked = data;
    xrast_test_run *run = create_run(task, asked);
    if (asked->target) {
        XR_PUSH(task, run->tests,
                (xr_test){run, {.name = xr_string_copy(task, asked->path)}, .target = asked->target});
    } else {
        xr_search_scenes(task, run);
    }
    xr_task scratch = xr_task_scratch(task); /* for what the tests share */
    run->workspaces = xr_workspaces_create(&scratch, &run->desc.context);
    if (!run->desc.scene.cache && run->tests.count > 1) {
        run->desc.scene.cache = adopt_cache(&scratch, xrast_scene_cache_create(task->diagnostics));
    }
    if (run->desc.golden) {
        prepare_to_write(task, run);
    }
    for_each_test(task, run, test_and_announce);
    xr_arena_destroy(scratch.arena);
    /* One shard of a small suite may well have nothing to do. */
    if (xrast_test_run_status(run) == XRAST_TEST_SKIPPED && run->desc.shard_count < 2) {
        xr_fail(task, XR_NOWHERE, "no-scenes",
                run->desc.golden
                    ? "there is no scene in '%s'"
                    : "'%s' has no scene with an \"expect\"; to compare pictures, add --golden DIR",
                asked->path);
    }
    if (run->desc.golden) {
        xr_failures_write_page(task, run);
    }
    if (run->desc.scene.file_read) {
        tell_of_files(task, run);
    }
    xr_run_write_reports(task, run);
    announce_the_rest(run);
    return run;
}

xrast_test_run *xrast_test_scenes(const char *path, const xrast_test_desc *desc,
                                  xrast_diagnostics *diagnostics)
{
    return xr_require(path, "path", diagnostics)
               ? xr_task_make(diagnostics, make_run, &(request){.desc = desc, .path = path})
               : NULL;
}

xrast_test_run *xrast_test_target(const xrast_target *target, const char *name, const xrast_test_desc *desc,
                                  xrast_diagnostics *diagnostics)
{
    const bool given = xr_require(target, "target", diagnostics) && xr_require(name, "name", diagnostics);
    return given ? xr_task_make(diagnostics, make_run, &(request){desc, name, target}) : NULL;
}

void xrast_test_run_destroy(xrast_test_run *run)
{
    xr_arena_destroy(run ? run->arena : NULL);
}
