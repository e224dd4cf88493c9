/* Finds the inputs to test, the golden of each, and the goldens that have no input.
 *
 * No run may compare with or replace the golden of another input. A golden's name is its input's path from
 * the top of the suite, but a run may start at any folder, so each golden also records where its input is.
 * For those that do not, the top of the suite is worked out from the inputs that exist. */
#include <string.h>
#include <xrast/preview.h>

#include "base/path.h"
#include "tools/golden/run.h"

typedef struct stored_golden {
    const char *name;
    const char *owner; /* As locate_input gives it. NULL if none is recorded, or that file is gone. */
    bool claimed;      /* The search has found an input for it, whether or not that is tested. */
} stored_golden;

typedef XR_LIST(stored_golden *) golden_list;

typedef struct suite {
    xrast_test_run *run;
    const char *root; /* The folder of goldens, or NULL. */
    golden_list goldens;
    xr_map by_id;       /* of the golden's folder, since some file systems ignore letter case */
    xr_map by_owner;    /* to a list of them */
    xr_map last_names;  /* in lower case */
    const char *prefix; /* The path from the top of the suite to the folder that is searched. */
    xr_file_status root_status, failures_status; /* The folders that hold no inputs. */
    size_t found;                                /* inputs, whatever the filters */
} suite;

/* Paths. */

/* A located path as the user would type it in the working folder. */
static const char *path_from_here(xr_task *task, const char *located)
{
    return xr_path_between(task, xr_path_resolve(task, "."), located);
}

/* One spelling for all the paths to an input. A link to a file is an input of its own, since the paths in it
 * count from where the link is. */
static const char *locate_input(xr_task *task, const char *path)
{
    if (xr_os_link_status(path).kind != XR_FILE_LINK) {
        return xr_path_resolve(task, path);
    }
    return xr_path_in(task, xr_path_resolve(task, xr_path_folder(task, path)), xr_path_name(path));
}

/* A JSON scene loses its extension; any other input keeps it. */
static const char *golden_name(xr_task *task, const char *relative)
{
    const bool drops_extension =
        xr_path_has_extension(relative, XR_SCENE_EXTENSION) && *xr_path_name(relative) != '.';
    return xr_string_slice(task, relative,
                           strlen(relative) - (drops_extension ? strlen(XR_SCENE_EXTENSION) : 0));
}

/* The file that a golden of this name would have as its input in a suite at `top`, or NULL. */
static const char *find_input(xr_task *task, const char *top, const char *name)
{
    static const char *const endings[] = {XR_SCENE_EXTENSION, "", ".JSON"};
    for (size_t i = 0; i < XR_COUNT(endings); i++) {
        const char *path = xr_format(task, "%s%s", xr_path_in(task, top, name), endings[i]);
        if (xr_os_status(path).kind == XR_FILE_REGULAR) {
            return path;
        }
    }
    return NULL;
}

/* Owners. Only the folder is recorded, so that an input and its golden can be renamed together. */

const char *xr_owner_line(xr_task *task, const char *golden_folder, const char *input)
{
    return xr_path_between(task, xr_path_resolve(task, golden_folder),
                           xr_path_resolve(task, xr_path_folder(task, input)));
}

static const char *recorded_owner(xr_task *task, const char *golden_folder)
{
    const char *way = xr_stored_line(task, golden_folder, XR_OWNER_FILE);
    if (!way || !*way) {
        return NULL;
    }
    const char *from = xr_path_resolve(task, golden_folder);
    const char *input = find_input(task, xr_path_is_absolute(way) ? way : xr_path_in(task, from, way),
                                   xr_path_name(golden_folder));
    return input ? locate_input(task, input) : NULL;
}

const char *xr_owner_from_here(xr_task *task, const char *golden_folder)
{
    const char *owner = recorded_owner(task, golden_folder);
    return owner ? path_from_here(task, owner) : NULL;
}

static void add_golden(xr_task *task, suite *state, const char *name)
{
    const char *folder = xr_path_in(task, state->root, name);
    const xr_file_id id = xr_os_status(folder).id;
    stored_golden *golden = XR_NEW(task, stored_golden);
    *golden = (stored_golden){.name = name, .owner = recorded_owner(task, folder)};
    XR_PUSH(task, state->goldens, golden);
    XR_PUSH(task, state->run->goldens, name);
    xr_map_put_copy(task, &state->by_id, &id, sizeof id, golden);
    xr_map_put_name(task, &state->last_names, xr_lower_case(task, xr_path_name(name)), golden);
    if (golden->owner) {
        golden_list *owned = xr_map_slot_name(task, &state->by_owner, golden->owner, sizeof *owned);
        XR_PUSH(task, *owned, golden);
    }
}

/* A golden is a folder with any of the pictures in it. The files of one folder are visited together. */
static xr_walk_step note_golden(xr_task *task, const xr_walk_entry *entry, void *user)
{
    suite *state = user;
    const char *file = xr_path_name(entry->relative);
    if (file != entry->relative && xr_index_of(file, XR_WORDS(xr_plane_files)) < XR_PLANE_COUNT) {
        const char *name = xr_path_folder(task, entry->relative);
        if (state->goldens.count == 0 ||
            strcmp(name, state->goldens.items[state->goldens.count - 1]->name) != 0) {
            add_golden(task, state, name);
        }
    }
    return XR_WALK_ON;
}

static stored_golden *golden_named(xr_task *task, const suite *state, const char *name)
{
    const xr_file_status status =
        state->root ? xr_os_status(xr_path_in(task, state->root, name)) : (xr_file_status){0};
    return status.kind == XR_FILE_FOLDER ? xr_map_get(&state->by_id, &status.id, sizeof status.id) : NULL;
}

static bool ends_with_name(xr_task *task, const char *path, const char *name)
{
    const char *whole = xr_format(task, "/%s", golden_name(task, path));
    return xr_path_has_extension(whole, xr_format(task, "/%s", name));
}

/* A golden that records this input as its own, or NULL. One whose name is no part of the input's path belongs
 * to a second set, such as golden/small. */
static stored_golden *golden_of(xr_task *task, const suite *state, const char *path)
{
    const char *located = locate_input(task, path);
    const golden_list *owned = xr_map_get_name(&state->by_owner, located);
    for (size_t i = 0; owned && i < owned->count; i++) {
        if (ends_with_name(task, located, owned->items[i]->name) ||
            ends_with_name(task, path, owned->items[i]->name)) {
            return owned->items[i];
        }
    }
    return NULL;
}

/* The top of the suite. */

/* How many goldens would have their input, if the suite started at `top`. */
static size_t count_inputs(xr_task *task, const suite *state, const char *top)
{
    xr_task scratch = xr_task_scratch(task);
    size_t count = 0;
    for (size_t i = 0; i < state->goldens.count; i++) {
        const stored_golden *golden = state->goldens.items[i];
        const char *input = find_input(&scratch, top, golden->name);
        count += input && (!golden->owner || strcmp(golden->owner, locate_input(&scratch, input)) == 0);
    }
    xr_arena_destroy(scratch.arena);
    return count;
}

/* Two tops that fit equally well do no harm, unless some golden that records no owner has an input under
 * each. */
static void refuse_two_owners(xr_task *task, const suite *state, const char *top, const char *other_top)
{
    for (size_t i = 0; i < state->goldens.count; i++) {
        const stored_golden *golden = state->goldens.items[i];
        const char *input = golden->owner ? NULL : find_input(task, top, golden->name);
        const char *other = input ? find_input(task, other_top, golden->name) : NULL;
        if (other) {
            const char *folder = xr_path_in(task, state->root, golden->name);
            xr_fail(task, XR_NOWHERE, "ambiguous-golden",
                    "the golden '%s' could belong to '%s' or to '%s', and does not record which. For the "
                    "first, write the line '%s' into '%s/" XR_OWNER_FILE "'; for the second, '%s'",
                    folder, path_from_here(task, input), path_from_here(task, other),
                    xr_owner_line(task, folder, input), folder, xr_owner_line(task, folder, other));
        }
    }
}

/* The top is the folder itself or one above it: that in which the most goldens have their input. The project
 * is the lowest folder that holds both the goldens and the searched folder. Within it, a tie is a doubt to be
 * checked. A folder above it is another project's, and must have more inputs to win. */
static void find_top(xr_task *task, suite *state, const char *folder)
{
    const char *root = xr_path_resolve(task, state->root), *top = folder, *rival = NULL;
    size_t most = count_inputs(task, state, top);
    for (const char *below = folder, *above; strcmp(above = xr_path_folder(task, below), below) != 0;
         below = above) {
        const bool in_project = !xr_path_within(below, root);
        /* Outside the project, there is no need to count once every golden has its input. */
        const size_t count = in_project || most < state->goldens.count ? count_inputs(task, state, above) : 0;
        if (count > most) {
            most = count;
            top = above;
            rival = NULL;
        } else if (count == most && count > 0 && in_project && !rival) {
            rival = above;
        }
    }
    if (rival) {
        refuse_two_owners(task, state, top, rival);
    }
    state->prefix = xr_path_within(top, folder) ? xr_path_within(top, folder) : "";
    state->run->top_is_known = most > 0;
}

/* The inputs. */

/* On Windows a filter may be typed with backslashes, which joining turns into "/". */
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

/* If the owner is among the inputs that are searched, the golden has only been put in the wrong place, and
 * the advice names the right one. */
static const char *describe_conflict(xr_task *task, const suite *state, const stored_golden *golden,
                                     const char *path)
{
    const char *folder = xr_path_in(task, state->root, golden->name);
    const char *within = xr_path_within(xr_path_resolve(task, state->run->path), golden->owner);
    const char *advice = "Test a folder that holds both, or give another --golden folder";
    if (within) {
        const char *name = golden_name(task, xr_path_in(task, state->prefix, within));
        advice = xr_format(task, "Its place in this suite is '%s'", xr_path_in(task, state->root, name));
    }
    return xr_format(
        task,
        "the golden '%s' belongs to '%s', not to '%s'. %s. To hand it over instead, delete '%s/" XR_OWNER_FILE
        "'",
        folder, path_from_here(task, golden->owner), path, advice, folder);
}

/* The golden that has the input's name, unless it is another's; or else one that records this input. */
static stored_golden *own_golden(xr_task *task, const suite *state, stored_golden *named, const char *path)
{
    if (named && named->owner && strcmp(named->owner, locate_input(task, path)) == 0) {
        return named;
    }
    stored_golden *recorded = state->by_owner.count > 0 ? golden_of(task, state, path) : NULL;
    return recorded ? recorded : named && !named->owner ? named : NULL;
}

/* Unity projects. */

/* Whether the folder lies beside Assets and ProjectSettings, and so at the top of a Unity project. */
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
    return xr_index_of_ignoring_case(name, XR_WORDS(made)) < XR_COUNT(made)
               ? is_in_a_project(task, folder)
               : xr_path_has_extension(name, "~");
}

/* A game keeps all sorts of data as JSON, so among its assets a file must show some sign of being a scene. An
 * asset is known by the .meta file that Unity puts beside it. */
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
static bool is_wanted(xr_task *task, const char *path, const stored_golden *golden)
{
    if (xr_path_has_extension(path, XR_SCENE_EXTENSION)) {
        return golden || !is_data_of_a_game(task, path);
    }
    return xr_path_has_extension(path, XR_UNITY_EXTENSION) ||
           (golden && (golden->owner || xrast_has_preview(path)));
}

/* `found` is false for an input that the user named, which is tested whatever it is. */
static void add_input(xr_task *task, suite *state, const char *path, const char *relative, bool found)
{
    xrast_test_run *run = state->run;
    relative = xr_path_in(task, state->prefix, relative);
    const char *name = golden_name(task, relative);
    /* `named` is the golden that has this input's name, and `golden` the one that belongs to it. If there is
     * only the first, another input owns it. */
    stored_golden *named = golden_named(task, state, name);
    stored_golden *golden = own_golden(task, state, named, path);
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
        test.conflict = golden ? NULL : describe_conflict(task, state, named, path);
    }
    state->found++;
    if (passes_filters(task, &run->desc, relative, test.result.name)) {
        XR_PUSH(task, run->tests, test);
    }
}

/* A quick test by the name alone, before anything is asked of the disk. */
static bool may_be_input(xr_task *task, const suite *state, const char *file)
{
    return xr_path_has_extension(file, XR_SCENE_EXTENSION)
               ? strcmp(file, XR_SETTINGS_FILE) != 0 && strcmp(file, XR_FAILURE_FILE) != 0
               : xr_path_has_extension(file, XR_UNITY_EXTENSION) ||
                     xr_map_get_name(&state->last_names, xr_lower_case(task, file)) != NULL;
}

static xr_walk_step visit(xr_task *task, const xr_walk_entry *entry, void *user)
{
    suite *state = user;
    if (entry->status.kind != XR_FILE_FOLDER && may_be_input(task, state, xr_path_name(entry->relative))) {
        add_input(task, state, entry->path, entry->relative, true);
    }
    const bool is_ours = xr_is_same_file(entry->status, state->root_status) ||
                         xr_is_same_file(entry->status, state->failures_status);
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
static void add_orphans(xr_task *task, const suite *state)
{
    for (size_t i = 0; i < state->goldens.count; i++) {
        const stored_golden *golden = state->goldens.items[i];
        const char *rest = *state->prefix ? xr_path_within(state->prefix, golden->name) : golden->name;
        if (!golden->claimed && rest && *rest && !is_in_foreign_set(task, state->root, golden->name)) {
            XR_PUSH(task, state->run->orphans,
                    (xr_orphan){xr_path_in(task, state->root, golden->name), golden->name,
                                golden->owner ? path_from_here(task, golden->owner) : NULL});
        }
    }
}

static int by_name(const void *first, const void *second)
{
    const xr_test *a = first, *b = second;
    const int order = strcmp(a->result.name, b->result.name);
    return order != 0 ? order : strcmp(a->result.scene, b->result.scene);
}

/* Two inputs can have one name, as a.json and a.JSON do where letter case counts. */
static void sort_tests(xr_task *task, xrast_test_run *run)
{
    XR_SORT(run->tests, by_name);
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

void xr_search_scenes(xr_task *task, xrast_test_run *run)
{
    const xr_file_status status = xr_os_status(run->path);
    if (status.kind == XR_FILE_MISSING) {
        xr_fail(task, XR_NOWHERE, "cannot-read", "cannot read '%s': %s", run->path, strerror(status.error));
    }
    const bool is_folder = status.kind == XR_FILE_FOLDER;
    suite state = {run, run->desc.golden, .prefix = ""};
    if (state.root) {
        state.root_status = xr_os_status(state.root);
        state.failures_status = xr_os_status(run->failures);
    }
    if (state.root_status.kind == XR_FILE_FOLDER) {
        xr_walk_folder(task, state.root, (xr_walk){.visit = note_golden, .user = &state});
        find_top(task, &state,
                 xr_path_resolve(task, is_folder ? run->path : xr_path_folder(task, run->path)));
    }
    if (is_folder) {
        xr_walk_folder(task, run->path, (xr_walk){.visit = visit, .user = &state});
        add_orphans(task, &state);
    } else {
        /* The name as the disk spells it, which on Windows and macOS need not be as it was typed. */
        add_input(task, &state, run->path, xr_path_name(locate_input(task, run->path)), false);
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
