/* Where an #include looks. */
#include <string.h>
#include <sys/stat.h>

#include "base/path.h"
#include "base/text.h"
#include "unity/shaderlab/library.h"

#define PIPELINE_PACKAGES "Packages/com.unity.render-pipelines."
#define EFFECTS_PACKAGE "Packages/com.unity.postprocessing/"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *file_in(xr_task *task, const char *folder, const char *name)
{
    struct stat status;
    const char *path = xr_path_find(task, NULL, xr_path_join(task, folder, name));
    return path && stat(path, &status) == 0 && !S_ISDIR(status.st_mode) ? path : NULL;
}

/* Unity keeps a downloaded package as Library/PackageCache/NAME@VERSION. */
static const char *in_package_cache(xr_task *task, const char *project, const char *package, const char *file)
{
    const char *cache = xr_path_join(task, project, "Library/PackageCache");
    const xr_folder_names folders = xr_folder_list(task, cache);
    for (size_t i = 0; i < folders.count; i++) {
        if (starts_with(folders.items[i], package) && folders.items[i][strlen(package)] == '@') {
            return file_in(task, xr_path_join(task, cache, folders.items[i]), file);
        }
    }
    return NULL;
}

/* "Packages/NAME/FILE" when `folder` is the package itself, under any name, or a project that fetched it. */
static const char *in_package(xr_task *task, const char *folder, const char *name)
{
    static const char packages[] = "Packages/";
    const char *package = starts_with(name, packages) ? name + sizeof packages - 1 : "";
    const char *file = strchr(package, '/');
    if (!file) {
        return NULL;
    }
    const char *own = file_in(task, folder, "package.json") ? file_in(task, folder, file + 1) : NULL;
    return own ? own
               : in_package_cache(task, folder, xr_string_slice(task, package, (size_t)(file - package)),
                                  file + 1);
}

/* Any folder above the shader may be its project's root. */
static const char *in_project(xr_task *task, const xr_shader *shader, const char *name)
{
    name += *name == '/';
    const char *top = xr_string_slice(task, name, strcspn(name, "/"));
    if (!xr_equal_ignoring_case(top, "Assets") && !xr_equal_ignoring_case(top, "Packages")) {
        return NULL;
    }
    const char *path = NULL;
    const char *folder = xr_real_path(task, xr_path_folder(task, shader->source->path));
    while (folder && !path) {
        path = file_in(task, folder, name);
        path = path ? path : in_package(task, folder, name);
        folder = strcmp(folder, "/") == 0 ? NULL : xr_path_folder(task, folder);
    }
    return path;
}

static const char *on_disk(xr_task *task, const xr_shader *shader, const char *name,
                           const xr_source *includer)
{
    const xr_shader_library *library = shader->library;
    const char *path = file_in(task, xr_path_folder(task, includer->path), name);
    if (!path && includer != shader->source) {
        path = file_in(task, xr_path_folder(task, shader->source->path), name);
    }
    path = path ? path : in_project(task, shader, name);
    for (size_t i = 0; !path && i < library->include_folders.count; i++) {
        path = file_in(task, library->include_folders.items[i], name);
    }
    return path;
}

static const xr_source *built_in(xr_task *task, xr_shader_library *library, const char *folder,
                                 const char *name)
{
    for (; starts_with(name, "../"); name += strlen("../")) {
        folder = xr_path_folder(task, folder);
    }
    return xr_library_read_built_in(task, library, xr_path_join(task, folder, name));
}

/* URP was once called the Lightweight Render Pipeline. */
static const char *modern_name(xr_task *task, const char *name)
{
    static const char old_package[] = PIPELINE_PACKAGES "lightweight/";
    return starts_with(name, old_package)
               ? xr_format(task, PIPELINE_PACKAGES "universal/%s", name + strlen(old_package))
               : name;
}

/* Unity's packages have hundreds of files, and most only matter with an engine behind them. */
static const char *stand_in_name(const char *name)
{
    static const char *const folders[][2] = {
        {PIPELINE_PACKAGES "core/", PIPELINE_PACKAGES "core/ShaderLibrary/Common.hlsl"},
        {PIPELINE_PACKAGES "universal/", PIPELINE_PACKAGES "universal/ShaderLibrary/Core.hlsl"},
        {"Packages/com.unity.shadergraph/ShaderGraphLibrary/",
         PIPELINE_PACKAGES "universal/ShaderLibrary/ShaderGraphFunctions.hlsl"},
        {EFFECTS_PACKAGE, EFFECTS_PACKAGE "PostProcessing/Shaders/StdLib.hlsl"},
    };
    for (size_t i = 0; i < XR_COUNT(folders); i++) {
        if (starts_with(name, folders[i][0])) {
            return folders[i][1];
        }
    }
    return NULL;
}

static const xr_source *stand_in(xr_task *task, xr_shader_library *library, const char *name, xr_place place)
{
    const char *file = stand_in_name(name);
    if (!file) {
        return NULL;
    }
    xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, place, "stand-in-include",
              "%.200s is not built in, so %s stands in for it", xr_path_name(name), xr_path_name(file));
    return built_in(task, library, "include", file);
}

/* People edit the Standard shader by putting a copy of one of its files beside theirs, which Unity's other
 * files then include in place of their own. */
static bool may_be_overridden(const char *name)
{
    return starts_with(name, "UnityStandard");
}

static xr_hlsl_include search(xr_task *task, const xr_shader *shader, const char *name,
                              const xr_source *includer, xr_place place)
{
    xr_shader_library *library = shader->library;
    name = modern_name(task, name);
    const xr_source *ours = built_in(task, library, "include", name);
    if (starts_with(includer->path, XR_BUILT_IN_FOLDER)) {
        const char *copy =
            may_be_overridden(name) ? file_in(task, xr_path_folder(task, shader->source->path), name) : NULL;
        if (copy) {
            return (xr_hlsl_include){xr_library_read(task, library, copy, place), false};
        }
        const char *folder = xr_path_folder(task, includer->path + strlen(XR_BUILT_IN_FOLDER));
        const xr_source *beside = built_in(task, library, folder, name);
        return (xr_hlsl_include){beside ? beside : ours, true};
    }
    /* A project holds Unity's own pipeline packages, which need an engine behind them. */
    const bool is_pipeline_file = starts_with(name, PIPELINE_PACKAGES);
    const char *path = ours && is_pipeline_file ? NULL : on_disk(task, shader, name, includer);
    if (path) {
        return (xr_hlsl_include){xr_library_read(task, library, path, place), false};
    }
    /* The shader has been taken out of its project: with the file, or else without its copy of Unity's. */
    path = ours || is_pipeline_file
               ? NULL
               : file_in(task, xr_path_folder(task, shader->source->path), xr_path_name(name));
    if (path && strcmp(xr_path_name(path), xr_path_name(includer->path)) != 0) {
        xr_report(task->diagnostics, XRAST_SEVERITY_NOTE, place, "include-moved",
                  "there is no '%.200s', so the %.200s beside the shader is used", name, xr_path_name(path));
        return (xr_hlsl_include){xr_library_read(task, library, path, place), false};
    }
    ours = ours ? ours : built_in(task, library, "include", xr_path_name(name));
    ours = ours ? ours : stand_in(task, library, name, place);
    if (!ours) {
        xr_library_list_file(task, library, xr_path_beside(task, includer->path, name));
    }
    return (xr_hlsl_include){ours, true};
}

xr_hlsl_include xr_shader_find_include(xr_task *task, const xr_shader *shader, const char *name,
                                       const xr_source *includer, xr_place place)
{
    xr_shader_library *library = shader->library;
    const bool is_same_for_all = starts_with(includer->path, XR_BUILT_IN_FOLDER) && !may_be_overridden(name);
    const char *asker = is_same_for_all ? "" : shader->source->path;
    const char *key = xr_format(task, "%s\n%s\n%s", asker, includer->path, name);
    const xr_hlsl_include *known = xr_map_get_name(&library->includes, key);
    if (known) {
        return *known;
    }
    xr_task scratch = xr_task_scratch(task);
    const xr_hlsl_include found = search(&scratch, shader, xr_path_join(task, ".", name), includer, place);
    xr_arena_destroy(scratch.arena);
    xr_task lasting = xr_library_task(task, library);
    xr_map_put_name(&lasting, &library->includes, xr_string_copy(&lasting, key),
                    xr_copy(&lasting, &found, sizeof found));
    return found;
}
