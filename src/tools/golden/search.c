/* Finds the scenes to test, their names among the goldens, and the goldens that have no scene. */
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/map.h"
#include "base/path.h"
#include "tools/golden/run.h"

#define SCENE_EXTENSION ".json"

typedef XR_LIST(const char *) paths;

const char *xr_path_in(xr_task *task, const char *folder, const char *name)
{
    return xr_format(task, "%s%s%s", folder, *name && *xr_path_name(folder) ? "/" : "", name);
}

/* Listing. */

typedef struct walk {
    xr_task *task;
    const char *root;
    xr_map visited;       /* the folders' devices and inodes, since links may lead in circles */
    paths folders, files; /* relative to the root */
} walk;

static bool is_new_folder(walk *state, const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0) {
        return false;
    }
    const uint64_t identity[2] = {status.st_dev, status.st_ino};
    if (xr_map_get(&state->visited, identity, sizeof identity)) {
        return false;
    }
    void *key = xr_copy(state->task, identity, sizeof identity);
    xr_map_put(state->task, &state->visited, key, sizeof identity, key);
    return true;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void close_folder(void *listing)
{
    closedir(listing);
}

/* Sorted, and without hidden entries. */
static paths list_folder(xr_task *task, const char *path)
{
    xr_task scratch = xr_task_scratch(task);
    DIR *listing = opendir(path);
    if (!listing) {
        xr_fail(task, XR_NOWHERE, "cannot-read", "cannot list the folder '%s': %s", path, strerror(errno));
    }
    xr_defer(&scratch, close_folder, listing);
    paths names = {0};
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (entry->d_name[0] != '.') {
            XR_PUSH(task, names, xr_string_copy(task, entry->d_name));
        }
    }
    xr_arena_destroy(scratch.arena);
    if (names.count > 1) {
        qsort(names.items, names.count, sizeof *names.items, by_text);
    }
    return names;
}

/* The files under the root, except those under either of the other folders, which may be NULL. */
static paths list_files(xr_task *task, const char *root, const char *without, const char *also_without)
{
    walk state = {.task = task, .root = root};
    is_new_folder(&state, root);
    is_new_folder(&state, without);
    is_new_folder(&state, also_without);
    XR_PUSH(task, state.folders, "");
    for (size_t next = 0; next < state.folders.count; next++) {
        const char *folder = state.folders.items[next];
        const paths names = list_folder(task, xr_path_in(task, root, folder));
        for (size_t i = 0; i < names.count; i++) {
            const char *relative = xr_path_in(task, folder, names.items[i]);
            const char *path = xr_path_in(task, root, relative);
            if (!is_folder(path)) {
                XR_PUSH(task, state.files, relative);
            } else if (is_new_folder(&state, path)) {
                XR_PUSH(task, state.folders, relative);
            }
        }
    }
    return state.files;
}

/* The names of the tests that have goldens. A folder within that holds another's drawings is left out. */
static paths list_goldens(xr_task *task, const char *golden)
{
    paths names = {0};
    if (!golden || !is_folder(golden)) {
        return names;
    }
    const bool foreign = xr_golden_settings_read(task, golden).drawn_by != NULL;
    const paths files = list_files(task, golden, NULL, NULL);
    for (size_t i = 0; i < files.count; i++) {
        const char *name = xr_path_folder(task, files.items[i]);
        if (strcmp(xr_path_name(files.items[i]), "color.png") == 0 && strcmp(name, ".") != 0 &&
            (foreign || !xr_golden_settings_read(task, xr_path_in(task, golden, name)).drawn_by)) {
            XR_PUSH(task, names, name);
        }
    }
    return names;
}

/* Names. */

/* A scene loses its extension; a shader or a mesh keeps it. */
static const char *test_name(xr_task *task, const char *relative)
{
    const bool cut = xr_path_has_extension(relative, SCENE_EXTENSION) && *xr_path_name(relative) != '.';
    return xr_string_slice(task, relative, strlen(relative) - (cut ? strlen(SCENE_EXTENSION) : 0));
}

static bool has_scene(xr_task *task, const char *root, const char *name)
{
    const char *path = xr_path_in(task, root, name);
    return access(xr_format(task, "%s" SCENE_EXTENSION, path), F_OK) == 0 ||
           (access(path, F_OK) == 0 && !is_folder(path));
}

static size_t count_scenes(xr_task *task, const char *root, const paths *goldens)
{
    xr_task scratch = xr_task_scratch(task);
    size_t count = 0;
    for (size_t i = 0; i < goldens->count; i++) {
        count += has_scene(&scratch, root, goldens->items[i]);
    }
    xr_arena_destroy(scratch.arena);
    return count;
}

/* The goldens may mirror a folder above this one: the one in which most of them have a scene. Gives the path
 * from there, so that part of a suite can be tested against the goldens of the whole. */
static const char *place_among_goldens(xr_task *task, const char *folder, const paths *goldens)
{
    char real[PATH_MAX];
    const char *place = "";
    if (!realpath(folder, real)) {
        return place;
    }
    size_t most = count_scenes(task, real, goldens);
    for (size_t end = strlen(real); end-- > 1 && most < goldens->count;) {
        const size_t count =
            real[end] == '/' ? count_scenes(task, xr_string_slice(task, real, end), goldens) : 0;
        if (count > most) {
            most = count;
            place = xr_string_copy(task, real + end + 1);
        }
    }
    return place;
}

/* Choosing. */

static bool passes_filters(const xrast_test_desc *desc, const char *relative, const char *name)
{
    for (size_t i = 0; i < desc->filter_count; i++) {
        const char *filter = desc->filters[i];
        if (strstr(relative, filter) || fnmatch(filter, relative, 0) == 0 || fnmatch(filter, name, 0) == 0 ||
            fnmatch(filter, xr_path_name(relative), 0) == 0 || fnmatch(filter, xr_path_name(name), 0) == 0) {
            return true;
        }
    }
    return desc->filter_count == 0;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const xr_test *)a)->result.name, ((const xr_test *)b)->result.name);
}

static void sort_tests(xr_task *task, xrast_test_run *run)
{
    qsort(run->tests.items, run->tests.count, sizeof *run->tests.items, by_name);
    for (const xr_test *test = run->tests.items + 1; test < run->tests.items + run->tests.count; test++) {
        if (by_name(test - 1, test) == 0) {
            xr_fail(task, XR_NOWHERE, "duplicate-name", "'%s' and '%s' would share their goldens; rename one",
                    test[-1].result.scene, test->result.scene);
        }
    }
}

typedef struct search {
    xr_task *task;
    xrast_test_run *run;
    paths goldens;
    const char *place; /* of the folder searched, among the goldens */
    xr_map names;      /* of every scene, whatever the filters */
} search;

static void add_scene(search *state, const char *path, const char *relative, bool found)
{
    xr_task *task = state->task;
    relative = xr_path_in(task, state->place, relative);
    const char *name = test_name(task, relative);
    xr_map_put_name(task, &state->names, name, state);
    if (passes_filters(&state->run->desc, relative, name)) {
        XR_PUSH(task, state->run->tests,
                (xr_test){state->run, {.name = name, .scene = xr_string_copy(task, path)}, .found = found});
    }
}

static void add_orphans(search *state, const char *folder)
{
    xr_task *task = state->task;
    const char *prefix = *state->place ? xr_format(task, "%s/", state->place) : "";
    for (size_t i = 0; i < state->goldens.count; i++) {
        const char *name = state->goldens.items[i];
        if (strncmp(name, prefix, strlen(prefix)) == 0 && !xr_map_get_name(&state->names, name) &&
            !has_scene(task, folder, name + strlen(prefix))) {
            XR_PUSH(task, state->run->orphans, xr_path_in(task, state->run->desc.golden, name));
        }
    }
}

static void add_folder(search *state, const char *folder)
{
    xr_task *task = state->task;
    const paths files = list_files(task, folder, state->run->desc.golden, state->run->desc.failures);
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.items[i];
        if (xr_path_has_extension(file, SCENE_EXTENSION) &&
            strcmp(xr_path_name(file), XR_GOLDEN_SETTINGS_FILE) != 0) {
            add_scene(state, xr_path_in(task, folder, file), file, true);
        }
    }
    add_orphans(state, folder);
}

void xr_search_scenes(xr_task *task, xrast_test_run *run, const char *path)
{
    if (access(path, F_OK) != 0) {
        xr_fail(task, XR_NOWHERE, "cannot-read", "cannot read '%s': %s", path, strerror(errno));
    }
    search state = {task, run, .goldens = list_goldens(task, run->desc.golden)};
    state.place =
        place_among_goldens(task, is_folder(path) ? path : xr_path_folder(task, path), &state.goldens);
    if (is_folder(path)) {
        add_folder(&state, path);
    } else {
        add_scene(&state, path, xr_path_name(path), false);
    }
    if (run->tests.count == 0) {
        xr_fail(task, XR_NOWHERE, "no-scenes",
                state.names.count ? "no scene in '%s' matches the filter"
                                  : "there is no scene (.json) in '%s'",
                path);
    }
    sort_tests(task, run);
}
