/* The folders around a shader: its Unity project, and the packages that its includes may name. */
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "unity/shaderlab/library.h"

const char *xr_library_find_file(xr_task *task, xr_shader_library *library, const char *folder,
                                 const char *name)
{
    xr_task lasting = xr_library_task(task, library);
    const char *path = xr_path_find(&lasting, &library->listings, xr_path_join(&lasting, folder, name));
    return path && xr_os_status(path).kind != XR_FILE_FOLDER ? path : NULL;
}

const char *xr_folder_above(xr_task *task, const char *path)
{
    return path && *xr_path_name(path) ? xr_path_folder(task, path) : NULL;
}

const char *xr_project_of(xr_task *task, const char *file)
{
    const char *folder = xr_path_resolve(task, xr_path_folder(task, file));
    for (; folder; folder = xr_folder_above(task, folder)) {
        if (strcmp(xr_path_name(folder), "Assets") == 0 || strcmp(xr_path_name(folder), "Packages") == 0) {
            return xr_path_folder(task, folder);
        }
    }
    return NULL;
}

static bool is_package(xr_task *task, const char *folder)
{
    return xr_os_status(xr_path_join(task, folder, "package.json")).kind == XR_FILE_REGULAR;
}

const char *xr_package_of(xr_task *task, const char *file)
{
    const char *folder = xr_path_resolve(task, xr_path_folder(task, file));
    while (folder && !is_package(task, folder)) {
        folder = xr_folder_above(task, folder);
    }
    return folder;
}

typedef struct name_query {
    xr_name_reader *read;
    const char *path, *name;
} name_query;

static void answer(xr_task *task, void *data)
{
    name_query *query = data;
    query->name = query->read(task, xr_source_read_text(task, query->path, XR_MAX_SHADER_BYTES, XR_NOWHERE));
}

const char *xr_name_in_file(xr_task *task, const char *path, xr_name_reader *read)
{
    name_query query = {read, path, NULL};
    xr_task scratch = xr_task_scratch(task);
    xrast_diagnostics *errors = xr_make_diagnostics(&scratch);
    xr_task_run(scratch.arena, errors, answer, &query);
    if (xrast_diagnostics_find(errors, "out-of-memory")) {
        xr_fail_out_of_memory(task);
    }
    const char *name = query.name ? xr_string_copy(task, query.name) : NULL;
    xr_arena_destroy(scratch.arena);
    return name;
}

static const char *read_package_name(xr_task *task, const xr_source *manifest)
{
    return xr_json_get_string(task, xr_json_parse(task, manifest), "name", NULL);
}

typedef struct package_search {
    const char *name, *found;
    size_t seen;
} package_search;

static bool holds_package(xr_task *task, const char *folder, const char *name)
{
    const char *own =
        is_package(task, folder)
            ? xr_name_in_file(task, xr_path_join(task, folder, "package.json"), read_package_name)
            : NULL;
    return own && xr_equal_ignoring_case(own, name);
}

/* Looks two levels down, which reaches Packages/NAME and Assets/NAME from a project's root. */
static xr_walk_step visit_folder(xr_task *task, const xr_walk_entry *entry, void *user)
{
    package_search *search = user;
    if (entry->status.kind == XR_FILE_FOLDER && holds_package(task, entry->path, search->name)) {
        search->found = entry->path;
    }
    if (search->found || ++search->seen > XR_MAX_SEARCHED_ENTRIES) {
        return XR_WALK_STOP;
    }
    return strchr(entry->relative, '/') ? XR_WALK_PASS_OVER : XR_WALK_ON;
}

/* A repository keeps its packages side by side, or beside the project that tries them out. */
static const char *find_nearby(xr_task *task, const char *package, const char *project, const char *name)
{
    const char *parent = xr_folder_above(task, package);
    const char *const roots[] = {project, parent, xr_folder_above(task, parent),
                                 xr_folder_above(task, project)};
    package_search search = {.name = name};
    for (size_t i = 0; i < XR_COUNT(roots) && !search.found; i++) {
        if (roots[i]) {
            xr_walk_folder(task, roots[i], (xr_walk){visit_folder, &search, .lenient = true});
        }
    }
    return search.found;
}

/* Unity keeps a downloaded package as Library/PackageCache/NAME@VERSION. */
static const char *find_downloaded(xr_task *task, const char *file, const char *name)
{
    const char *folder = xr_path_resolve(task, xr_path_folder(task, file));
    for (; folder; folder = xr_folder_above(task, folder)) {
        const char *cache = xr_path_join(task, folder, "Library/PackageCache");
        xr_strings names = {0};
        xr_list_folder(task, cache, &names);
        for (size_t i = 0; i < names.count; i++) {
            if (xr_starts_with(names.items[i], name) && names.items[i][strlen(name)] == '@') {
                return xr_path_join(task, cache, names.items[i]);
            }
        }
    }
    return NULL;
}

static const char *find_package(xr_task *task, const char *file, const char *name)
{
    const char *own = xr_package_of(task, file);
    const char *folder = own && holds_package(task, own, name) ? own : find_downloaded(task, file, name);
    if (folder || xr_starts_with(name, XR_PIPELINE_PACKAGE_PREFIX)) {
        return folder;
    }
    /* A package that was renamed or forked still includes itself by its old name. */
    folder = find_nearby(task, own, xr_project_of(task, file), name);
    return folder ? folder : own;
}

const char *xr_library_find_package(xr_task *task, xr_shader_library *library, const char *file,
                                    const char *name)
{
    const char *key = xr_format(task, "%s\n%s", xr_path_folder(task, file), name);
    const char *folder = xr_map_get_name(&library->packages, key);
    if (!folder) {
        xr_task lasting = xr_library_task(task, library);
        const char *found = find_package(task, file, name);
        char *kept = xr_string_copy(&lasting, found ? found : "");
        xr_map_put_name(&lasting, &library->packages, xr_string_copy(&lasting, key), kept);
        folder = kept;
    }
    return *folder ? folder : NULL;
}
