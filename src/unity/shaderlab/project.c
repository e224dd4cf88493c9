/* Searches the folders around a shader: for the packages that its includes name, and for the shaders that its
 * Fallback and UsePass name. */
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "unity/shaderlab/lexer.h"
#include "unity/shaderlab/library.h"

const char *xr_folder_above(xr_task *task, const char *path)
{
    return path && *xr_path_name(path) ? xr_path_folder(task, path) : NULL;
}

/* The folder above the "Assets" or "Packages" that holds the file; or NULL. */
static const char *project_of(xr_task *task, const char *file)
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

/* The nearest folder with a package.json; or NULL. */
static const char *package_of(xr_task *task, const char *file)
{
    const char *folder = xr_path_resolve(task, xr_path_folder(task, file));
    while (folder && !is_package(task, folder)) {
        folder = xr_folder_above(task, folder);
    }
    return folder;
}

typedef struct name_query {
    const char *path, *name;
} name_query;

/* Of a shader, only the first two tokens are looked at, so the rest of it need not parse. */
static void read_name(xr_task *task, void *data)
{
    name_query *query = data;
    const xr_source *source = xr_source_read_text(task, query->path, XR_MAX_SHADER_BYTES, XR_NOWHERE);
    if (xr_path_has_extension(query->path, ".json")) {
        query->name = xr_json_get_string(task, xr_json_parse(task, source), "name", NULL);
    } else {
        xr_lab_lexer lexer = xr_lab_start(task, source);
        xr_lab_expect(&lexer, "Shader");
        query->name = lexer.token.text;
    }
}

/* The name that a package.json or a shader declares, or NULL. A broken file nearby is no concern of the
 * shader being drawn, so its errors are dropped. */
static const char *name_in_file(xr_task *task, const char *path)
{
    name_query query = {path, NULL};
    xr_task scratch = xr_task_scratch(task);
    xr_task_try(&scratch, xr_make_diagnostics(&scratch), read_name, &query);
    const char *name = query.name ? xr_string_copy(task, query.name) : NULL;
    xr_arena_destroy(scratch.arena);
    return name;
}

/* Packages by name. */

typedef struct package_search {
    const char *name, *found;
    size_t seen;
} package_search;

static bool holds_package(xr_task *task, const char *folder, const char *name)
{
    const char *own =
        is_package(task, folder) ? name_in_file(task, xr_path_join(task, folder, "package.json")) : NULL;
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

/* The shader's own package, then a downloaded one, then any nearby. Unity's pipeline packages are never
 * guessed at. */
static const char *find_package(xr_task *task, const char *file, const char *name)
{
    const char *own = package_of(task, file);
    const char *folder = own && holds_package(task, own, name) ? own : find_downloaded(task, file, name);
    if (folder || xr_starts_with(name, XR_PIPELINE_PACKAGE_PREFIX)) {
        return folder;
    }
    /* A package that was renamed or forked still includes itself by its old name. */
    folder = find_nearby(task, own, project_of(task, file), name);
    return folder ? folder : own;
}

const char *xr_library_find_package(xr_task *task, xr_shader_library *library, const char *file,
                                    const char *name)
{
    const char *key = xr_format(task, "%s\n%s", xr_path_folder(task, file), name);
    char *folder = xr_map_get_name(&library->packages, key);
    if (!folder) {
        xr_task lasting = xr_task_in(task, library->arena);
        const char *found = find_package(task, file, name);
        folder = xr_string_copy(&lasting, found ? found : "");
        xr_map_put_copy(&lasting, &library->packages, key, strlen(key), folder);
    }
    return *folder ? folder : NULL;
}

/* Shaders by name. */

/* How much of a folder is searched. */
typedef enum search_reach {
    REACH_FOLDER,
    REACH_PACKAGE, /* all that is under it */
    REACH_PROJECT, /* all that is under its Assets and Packages */
} search_reach;

typedef struct indexer {
    xr_task *lasting;
    search_reach reach;
    xr_map *paths_by_name;
    size_t seen;
} indexer;

/* Links are not followed, and of a project's root only the two folders that hold sources are. */
static bool enters(search_reach reach, const xr_walk_entry *entry)
{
    if (reach == REACH_PROJECT && !strchr(entry->relative, '/')) {
        return strcmp(entry->relative, "Assets") == 0 || strcmp(entry->relative, "Packages") == 0;
    }
    return reach != REACH_FOLDER && !entry->is_link;
}

static xr_walk_step add_to_index(xr_task *task, const xr_walk_entry *entry, void *user)
{
    indexer *index = user;
    const char *name = entry->status.kind == XR_FILE_REGULAR && xr_path_has_extension(entry->path, ".shader")
                           ? name_in_file(task, entry->path)
                           : NULL;
    if (name && !xr_map_get_name(index->paths_by_name, name)) {
        xr_map_put_copy(index->lasting, index->paths_by_name, name, strlen(name),
                        xr_string_copy(index->lasting, entry->path));
    }
    if (++index->seen >= XR_MAX_SEARCHED_ENTRIES) {
        return XR_WALK_STOP;
    }
    return enters(index->reach, entry) ? XR_WALK_ON : XR_WALK_PASS_OVER;
}

/* The path of the shader of that name, or NULL. The folder may be NULL too. Each is indexed once. */
static const char *look_in(xr_task *task, xr_shader_library *library, const char *folder, search_reach reach,
                           const char *name)
{
    if (!folder) {
        return NULL;
    }
    const char *key = xr_format(task, "%d%s", (int)reach, folder);
    xr_map *paths = xr_map_get_name(&library->searched_folders, key);
    if (!paths) {
        xr_task lasting = xr_task_in(task, library->arena);
        xr_task scratch = xr_task_scratch(task);
        paths = XR_NEW(&lasting, xr_map);
        indexer index = {.lasting = &lasting, .reach = reach, .paths_by_name = paths};
        xr_walk_folder(&scratch, folder, (xr_walk){add_to_index, &index, .lenient = true});
        xr_arena_destroy(scratch.arena);
        xr_map_put_copy(&lasting, &library->searched_folders, key, strlen(key), paths);
    }
    return xr_map_get_name(paths, name);
}

/* The nearest place comes first. Unity knows a shader by the name that it declares, which has nothing to
 * do with the name of its file, so each .shader has to be opened. */
const char *xr_library_find_shader(xr_task *task, xr_shader_library *library, const char *file,
                                   const char *name)
{
    const char *path = look_in(task, library, xr_path_folder(task, file), REACH_FOLDER, name);
    path = path ? path : look_in(task, library, package_of(task, file), REACH_PACKAGE, name);
    return path ? path : look_in(task, library, project_of(task, file), REACH_PROJECT, name);
}
