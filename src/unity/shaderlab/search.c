/* Finding a shader by the name that it declares, for Fallback and UsePass. */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "unity/shaderlab/lexer.h"
#include "unity/shaderlab/library.h"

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

static const char *read_shader_name(xr_task *task, const xr_source *source)
{
    xr_lab_lexer lexer = xr_lab_start(task, source);
    xr_lab_expect(&lexer, "Shader");
    return lexer.token.text;
}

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
                           ? xr_name_in_file(task, entry->path, read_shader_name)
                           : NULL;
    if (name && !xr_map_get_name(index->paths_by_name, name)) {
        xr_map_put_name(index->lasting, index->paths_by_name, xr_string_copy(index->lasting, name),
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
        xr_task lasting = xr_library_task(task, library);
        xr_task scratch = xr_task_scratch(task);
        paths = XR_NEW(&lasting, xr_map);
        indexer index = {.lasting = &lasting, .reach = reach, .paths_by_name = paths};
        xr_walk_folder(&scratch, folder, (xr_walk){add_to_index, &index, .lenient = true});
        xr_arena_destroy(scratch.arena);
        xr_map_put_name(&lasting, &library->searched_folders, xr_string_copy(&lasting, key), paths);
    }
    return xr_map_get_name(paths, name);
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
    const char *file = user->source->path;
    const char *path = look_in(task, library, xr_path_folder(task, file), REACH_FOLDER, name);
    path = path ? path : look_in(task, library, xr_package_of(task, file), REACH_PACKAGE, name);
    path = path ? path : look_in(task, library, xr_project_of(task, file), REACH_PROJECT, name);
    return path ? xr_shader_load(task, library, path, place) : NULL;
}
