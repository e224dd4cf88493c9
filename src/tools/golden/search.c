/* Finds the inputs to test, the golden of each, and the goldens that have no input. */
#include <stdlib.h>
#include <string.h>
#include <xrast/preview.h>

#include "base/file.h"
#include "base/path.h"
#include "tools/golden/run.h"

typedef struct search {
    xrast_test_run *run;
    xr_file_status golden, failures; /* The folders that hold no inputs. */
    size_t found;                    /* whatever the filters */
} search;

static bool passes_filters(xr_task *task, const xrast_test_desc *desc, const char *relative, const char *name)
{
    for (size_t i = 0; i < desc->filter_count; i++) {
        const char *filter = XR_ON_WINDOWS ? xr_path_join(task, "", desc->filters[i]) : desc->filters[i];
        if (strstr(relative, filter) || xr_matches_pattern(filter, relative) ||
            xr_matches_pattern(filter, name) || xr_matches_pattern(filter, xr_path_name(relative)) ||
            xr_matches_pattern(filter, xr_path_name(name))) {
            return true;
        }
    }
    return desc->filter_count == 0;
}

static const char *describe_conflict(xr_task *task, const xrast_test_run *run, const xr_golden *golden,
                                     const char *path)
{
    const xr_goldens *goldens = &run->goldens;
    const char *folder = xr_path_in(task, goldens->root, golden->name);
    const char *within = xr_path_within(xr_path_resolve(task, run->path), golden->owner);
    const char *advice = "Test a folder that holds both, or give another --golden folder";
    if (within) {
        const char *name = xr_golden_name(task, xr_path_in(task, goldens->place, within));
        advice = xr_format(task, "Its place in this suite is '%s'", xr_path_in(task, goldens->root, name));
    }
    return xr_format(
        task,
        "the golden '%s' belongs to '%s', not to '%s'. %s. To hand it over instead, delete '%s/" XR_OWNER_FILE
        "'",
        folder, xr_path_from_here(task, golden->owner), path, advice, folder);
}

/* The golden that has the input's name, unless it is another's; or else one that records this input. */
static xr_golden *own_golden(xr_task *task, const xr_goldens *goldens, xr_golden *named, const char *path)
{
    if (named && named->owner && strcmp(named->owner, xr_locate_input(task, path)) == 0) {
        return named;
    }
    xr_golden *recorded = goldens->by_owner.count > 0 ? xr_golden_of(task, goldens, path) : NULL;
    return recorded ? recorded : named && !named->owner ? named : NULL;
}

/* Unity projects. */

/* Whether the folder is right at the top of one. */
static bool is_in_a_project(xr_task *task, const char *folder)
{
    return xr_file_exists(xr_path_beside(task, folder, "Assets")) &&
           xr_file_exists(xr_path_beside(task, folder, "ProjectSettings"));
}

/* Unity makes these for itself, or leaves them out of the project. They hold copies of other people's scenes.
 */
static bool is_outside_the_assets(xr_task *task, const char *folder)
{
    static const char *const made[] = {"Library", "Temp", "Logs", "obj", "ProjectSettings", "UserSettings"};
    const char *name = xr_path_name(folder);
    for (size_t i = 0; i < XR_COUNT(made); i++) {
        if (xr_equal_ignoring_case(name, made[i])) {
            return is_in_a_project(task, folder);
        }
    }
    return xr_path_has_extension(name, "~");
}

/* A game keeps all sorts of data as JSON, so among its assets a file must show some sign of being a scene. */
static bool is_data_of_a_game(xr_task *task, const char *path)
{
    static const char *const signs[] = {"\"objects\"", "\"cameras\"", "\"extends\""};
    const char *folder = xr_path_folder(task, path);
    const bool lists_packages =
        strcmp(xr_path_name(folder), "Packages") == 0 && is_in_a_project(task, folder);
    if (!lists_packages && !xr_file_exists(xr_format(task, "%s.meta", path))) {
        return false;
    }
    xr_task scratch = xr_task_scratch(task);
    const char *text = xr_stored_text(&scratch, folder, xr_path_name(path));
    bool is_data = text != NULL;
    text = text ? xr_lower_case(&scratch, text) : NULL;
    for (size_t i = 0; is_data && i < XR_COUNT(signs); i++) {
        is_data = !strstr(text, signs[i]);
    }
    xr_arena_destroy(scratch.arena);
    return is_data;
}

/* Main.json beside Main.unity is where a user adds what that scene lacks, such as a silenced warning. */
static const char *json_twin(xr_task *task, const char *path)
{
    const char *twin =
        xr_format(task, "%.*s" XR_SCENE_EXTENSION, (int)(strlen(path) - strlen(XR_UNITY_EXTENSION)), path);
    const char *text = xr_stored_text(task, xr_path_folder(task, twin), xr_path_name(twin));
    return text && strstr(text, "\"extends\"") && strstr(text, xr_path_name(path)) ? twin : NULL;
}

/* The search. */

/* It takes every scene, and other inputs only if they have a golden. */
static bool is_wanted(xr_task *task, const char *path, const xr_golden *golden)
{
    if (xr_path_has_extension(path, XR_SCENE_EXTENSION)) {
        return golden || !is_data_of_a_game(task, path);
    }
    return xr_path_has_extension(path, XR_UNITY_EXTENSION) ||
           (golden && (golden->owner || xrast_has_preview(path)));
}

static void add_input(xr_task *task, search *state, const char *path, const char *relative, bool found)
{
    xrast_test_run *run = state->run;
    relative = xr_path_in(task, run->goldens.place, relative);
    const char *name = xr_golden_name(task, relative);
    xr_golden *named = xr_golden_named(task, &run->goldens, name);
    xr_golden *golden = own_golden(task, &run->goldens, named, path);
    if (found && !is_wanted(task, path, golden)) {
        return;
    }
    xr_test test = {
        run,
        {.name = golden && golden != named ? golden->name : name, .scene = xr_string_copy(task, path)},
        .may_be_no_scene = found && !golden && xr_path_has_extension(path, XR_SCENE_EXTENSION)};
    if (found && !golden && xr_path_has_extension(path, XR_UNITY_EXTENSION)) {
        test.replaced_by = json_twin(task, path);
    }
    if (golden || named) {
        (golden ? golden : named)->claimed = true;
        test.conflict = golden ? NULL : describe_conflict(task, run, named, path);
    }
    state->found++;
    if (passes_filters(task, &run->desc, relative, test.result.name)) {
        XR_PUSH(task, run->tests, test);
    }
}

static bool may_be_input(xr_task *task, const xr_goldens *goldens, const char *file)
{
    return xr_path_has_extension(file, XR_SCENE_EXTENSION)
               ? strcmp(file, XR_SETTINGS_FILE) != 0 && strcmp(file, XR_FAILURE_FILE) != 0
               : xr_path_has_extension(file, XR_UNITY_EXTENSION) ||
                     xr_map_get_name(&goldens->last_names, xr_lower_case(task, file)) != NULL;
}

static xr_walk_step visit(xr_task *task, const xr_walk_entry *entry, void *user)
{
    search *state = user;
    if (entry->status.kind != XR_FILE_FOLDER &&
        may_be_input(task, &state->run->goldens, xr_path_name(entry->relative))) {
        add_input(task, state, entry->path, entry->relative, true);
    }
    const bool is_ours =
        xr_is_same_file(entry->status, state->golden) || xr_is_same_file(entry->status, state->failures);
    return is_ours || (entry->status.kind == XR_FILE_FOLDER && is_outside_the_assets(task, entry->path))
               ? XR_WALK_PASS_OVER
               : XR_WALK_ON;
}

/* A folder of another renderer's images among xrast's own goldens is a set of its own. */
static bool is_in_foreign_set(xr_task *task, const char *root, const char *name)
{
    return xr_golden_settings_read(task, root, name).drawn_by &&
           !xr_golden_settings_read(task, root, "").drawn_by;
}

/* The goldens of the rest of a suite are no concern of a run over part of it. */
static void add_orphans(xr_task *task, xrast_test_run *run)
{
    const xr_goldens *goldens = &run->goldens;
    for (size_t i = 0; i < goldens->list.count; i++) {
        const xr_golden *golden = goldens->list.items[i];
        const char *rest = *goldens->place ? xr_path_within(goldens->place, golden->name) : golden->name;
        if (!golden->claimed && rest && *rest && !is_in_foreign_set(task, goldens->root, golden->name)) {
            XR_PUSH(task, run->orphans,
                    (xr_orphan){xr_path_in(task, goldens->root, golden->name), golden->name,
                                golden->owner ? xr_path_from_here(task, golden->owner) : NULL});
        }
    }
}

static int by_name(const void *first, const void *second)
{
    const xr_test *a = first, *b = second;
    const int order = strcmp(a->result.name, b->result.name);
    return order != 0 ? order : strcmp(a->result.scene, b->result.scene);
}

static void sort_tests(xr_task *task, xrast_test_run *run)
{
    qsort(run->tests.items, run->tests.count, sizeof *run->tests.items, by_name);
    for (const xr_test *test = run->tests.items + 1; test < run->tests.items + run->tests.count; test++) {
        if (strcmp(test[-1].result.name, test->result.name) == 0 && !test[-1].conflict && !test->conflict) {
            xr_fail(task, XR_NOWHERE, "duplicate-name", "'%s' and '%s' would share their goldens; rename one",
                    test[-1].result.scene, test->result.scene);
        }
    }
}

/* Every shard searches the whole suite, so all agree on the names and on the orphans. */
static void keep_shard(xr_task *task, xrast_test_run *run)
{
    const uint32_t shard = run->desc.shard, count = run->desc.shard_count;
    if (shard < 1 || shard > count) {
        xr_fail(task, XR_NOWHERE, "bad-value", "there is no shard %u of %u; they count from 1", shard, count);
    }
    size_t kept = 0;
    for (size_t i = shard - 1; i < run->tests.count; i += count) {
        run->tests.items[kept++] = run->tests.items[i];
    }
    run->tests.count = kept;
}

static void search_folder(xr_task *task, search *state)
{
    xrast_test_run *run = state->run;
    if (run->desc.golden) {
        state->golden = xr_os_status(run->desc.golden);
        state->failures = xr_os_status(xr_failures_folder(task, run));
    }
    xr_walk_folder(task, run->path, (xr_walk){.visit = visit, .user = state});
    add_orphans(task, run);
}

void xr_search_scenes(xr_task *task, xrast_test_run *run)
{
    const xr_file_status status = xr_os_status(run->path);
    if (status.kind == XR_FILE_MISSING) {
        xr_fail(task, XR_NOWHERE, "cannot-read", "cannot read '%s': %s", run->path, strerror(status.error));
    }
    search state = {.run = run};
    run->goldens = xr_goldens_read(
        task, run->desc.golden, status.kind == XR_FILE_FOLDER ? run->path : xr_path_folder(task, run->path));
    if (status.kind == XR_FILE_FOLDER) {
        search_folder(task, &state);
    } else {
        /* The name as the disk spells it, which on Windows and macOS need not be as it was typed. */
        add_input(task, &state, run->path, xr_path_name(xr_locate_input(task, run->path)), false);
    }
    if (run->tests.count == 0) {
        xr_fail(task, XR_NOWHERE, "no-scenes",
                state.found ? "no scene in '%s' matches the filter"
                            : "there is no scene (.json or .unity) in '%s'",
                run->path);
    }
    sort_tests(task, run);
    if (run->desc.shard_count > 0) {
        keep_shard(task, run);
    }
}
