/* Finding a shader by the name that it declares, for Fallback and UsePass. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "unity/shaderlab/bounds.h"
#include "unity/shaderlab/lexer.h"
#include "unity/shaderlab/library.h"

static void close_folder(void *listing)
{
    closedir(listing);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

xr_folder_names xr_folder_list(xr_task *task, const char *folder)
{
    xr_folder_names names = {0};
    xr_task scratch = xr_task_scratch(task);
    DIR *listing = opendir(folder);
    if (listing) {
        xr_defer(&scratch, close_folder, listing);
        for (const struct dirent *entry;
             names.count < XR_MAX_SEARCHED_ENTRIES && (entry = readdir(listing));) {
            if (entry->d_name[0] != '.') {
                XR_PUSH(task, names, xr_string_copy(task, entry->d_name));
            }
        }
    }
    xr_arena_destroy(scratch.arena);
    if (names.count) {
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    }
    return names;
}

const char *xr_unity_project_of(xr_task *task, const char *file)
{
    const char *folder = xr_real_path(task, xr_path_folder(task, file));
    while (folder && strcmp(folder, "/") != 0) {
        const char *name = xr_path_name(folder);
        folder = xr_path_folder(task, folder);
        if (strcmp(name, "Assets") == 0 || strcmp(name, "Packages") == 0) {
            return folder;
        }
    }
    return NULL;
}

typedef struct name_query {
    const char *path, *name;
} name_query;

static void read_name(xr_task *task, void *data)
{
    name_query *query = data;
    xr_lab_lexer lexer =
        xr_lab_start(task, xr_source_read_text(task, query->path, XR_MAX_SHADER_BYTES, XR_NOWHERE));
    xr_lab_expect(&lexer, "Shader");
    query->name = lexer.token.text;
}

/* A broken file nearby is no concern of the shader being drawn, so its errors are dropped. */
static void add_to_index(xr_task *task, xr_map *index, const char *path)
{
    name_query query = {path, NULL};
    xr_task scratch = xr_task_scratch(task);
    xrast_diagnostics *errors = xrast_diagnostics_create();
    const bool was_read = errors && xr_task_run(scratch.arena, errors, read_name, &query);
    const bool out_of_memory = !errors || xrast_diagnostics_find(errors, "out-of-memory");
    xrast_diagnostics_destroy(errors);
    if (out_of_memory) {
        xr_report_out_of_memory(task->diagnostics);
        xr_abandon(task);
    }
    if (was_read && !xr_map_get_name(index, query.name)) {
        xr_map_put_name(task, index, xr_string_copy(task, query.name), xr_string_copy(task, path));
    }
    xr_arena_destroy(scratch.arena);
}

/* Breadth first, and not through links, so that the search ends. */
static xr_map *index_folders(xr_task *lasting, xr_folder_names folders, bool descends, xr_task *scratch)
{
    xr_map *index = XR_NEW(lasting, xr_map);
    size_t seen = 0;
    for (size_t folder = 0; folder < folders.count && seen < XR_MAX_SEARCHED_ENTRIES; folder++) {
        const xr_folder_names names = xr_folder_list(scratch, folders.items[folder]);
        for (size_t i = 0; i < names.count; i++, seen++) {
            const char *path = xr_path_join(scratch, folders.items[folder], names.items[i]);
            struct stat status;
            if (xr_path_has_extension(path, ".shader")) {
                add_to_index(lasting, index, path);
            } else if (descends && lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
                XR_PUSH(scratch, folders, path);
            }
        }
    }
    return index;
}

/* The path of the shader of that name in a folder, or in the whole of a project. */
static const char *look_in(xr_task *task, xr_shader_library *library, const char *folder, bool is_project,
                           const char *name)
{
    const char *key = xr_format(task, "%d%s", is_project, folder);
    xr_map *index = xr_map_get_name(&library->searched_folders, key);
    if (!index) {
        xr_task lasting = xr_library_task(task, library);
        xr_task scratch = xr_task_scratch(task);
        xr_folder_names folders = {0};
        XR_PUSH(&scratch, folders, is_project ? xr_path_join(&scratch, folder, "Assets") : folder);
        if (is_project) {
            XR_PUSH(&scratch, folders, xr_path_join(&scratch, folder, "Packages"));
        }
        index = index_folders(&lasting, folders, is_project, &scratch);
        xr_arena_destroy(scratch.arena);
        xr_map_put_name(&lasting, &library->searched_folders, xr_string_copy(&lasting, key), index);
    }
    return xr_map_get_name(index, name);
}

const xr_shader *xr_shader_find(xr_task *task, const xr_shader *user, const char *name, xr_place place)
{
    xr_shader_library *library = user->library;
    const xr_shader *shader = xr_shader_load_stock(task, library, name);
    if (!shader) {
        shader = strcmp(name, user->name) == 0 ? user : xr_map_get_name(&library->shaders_by_name, name);
    }
    if (shader) {
        return shader;
    }
    const char *path = look_in(task, library, xr_path_folder(task, user->source->path), false, name);
    const char *project = path ? NULL : xr_unity_project_of(task, user->source->path);
    path = project ? look_in(task, library, project, true, name) : path;
    return path ? xr_shader_load(task, library, path, place) : NULL;
}
