/* A shader library's sources: each file is read once, and listed for whoever watches them. */
#include "unity/shaderlab/library.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"

extern const xr_memory_file xr_shaderlab_files[];

xr_shader_library *xr_shader_library_create(xr_task *task, const char *const *include_folders, size_t count)
{
    xr_shader_library *library = XR_NEW(task, xr_shader_library);
    library->arena = task->arena;
    for (size_t i = 0; i < count; i++) {
        XR_PUSH(task, library->include_folders, xr_string_copy(task, include_folders[i]));
    }
    return library;
}

xr_task xr_library_task(const xr_task *task, const xr_shader_library *library)
{
    xr_task lasting = *task;
    lasting.arena = library->arena;
    return lasting;
}

void xr_library_spend(xr_task *task, xr_shader_library *library, size_t work, xr_place place)
{
    library->excess_work += work > XR_USUAL_PROGRAM_WORK ? work - XR_USUAL_PROGRAM_WORK : 0;
    if (library->excess_work > XR_MAX_EXCESS_WORK) {
        xr_fail(task, place, "shader-too-large",
                "there are too many passes and variants as large as this one");
    }
}

void xr_library_list_file(xr_task *task, xr_shader_library *library, const char *path)
{
    if (!xr_map_get_name(&library->listed_files, path)) {
        xr_task lasting = xr_library_task(task, library);
        char *copy = xr_string_copy(&lasting, path);
        XR_PUSH(&lasting, library->files, copy);
        xr_map_put_name(&lasting, &library->listed_files, copy, copy);
    }
}

const char *xr_shader_library_file(const xr_shader_library *library, size_t index)
{
    return index < library->files.count ? library->files.items[index] : NULL;
}

static const xr_source *keep_source(xr_task *lasting, xr_shader_library *library, const char *key,
                                    const xr_source *source)
{
    xr_map_put_name(lasting, &library->sources, xr_string_copy(lasting, key), (void *)source);
    return source;
}

const xr_source *xr_library_read(xr_task *task, xr_shader_library *library, const char *path,
                                 xr_place wanted_at)
{
    const char *key = xr_path_resolve(task, path);
    const xr_source *source = xr_map_get_name(&library->sources, key);
    if (source) {
        return source;
    }
    xr_task lasting = xr_library_task(task, library);
    xr_library_list_file(task, library, path);
    xr_hlsl_require_source_file(task, path, wanted_at);
    return keep_source(&lasting, library, key,
                       xr_source_read_text(&lasting, path, XR_MAX_SHADER_BYTES, wanted_at));
}

const xr_source *xr_library_read_built_in(xr_task *task, xr_shader_library *library, const char *name)
{
    const xr_memory_file *file = xr_shaderlab_files;
    const size_t length = strlen(name);
    while (file->name && (strlen(file->name) != length || !xr_equal_ignoring_case(file->name, name))) {
        file++;
    }
    if (!file->name) {
        return NULL;
    }
    const char *path = xr_format(task, XR_BUILT_IN_FOLDER "%s", file->name);
    const xr_source *source = xr_map_get_name(&library->sources, path);
    if (source) {
        return source;
    }
    xr_task lasting = xr_library_task(task, library);
    return keep_source(&lasting, library, path, xr_source_from_text(&lasting, path, file->bytes, file->size));
}
