/* Where an #include looks: on disk, and then among the built-in files. */
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "unity/shaderlab/library.h"

#define PIPELINE_PACKAGES "Packages/" XR_PIPELINE_PACKAGE_PREFIX
#define EFFECTS_PACKAGE "Packages/com.unity.postprocessing/"

/* One #include being answered. */
typedef struct lookup {
    xr_task *task;
    xr_shader_library *library;
    const xr_source *shader, *includer;
    const char *name;
    xr_place place;
    xr_strings tried; /* If none is there, whoever watches the inputs should wait for these. */
} lookup;

static const char *file_in(lookup *wanted, const char *folder, const char *name)
{
    XR_PUSH(wanted->task, wanted->tried, xr_path_join(wanted->task, folder, name));
    return xr_library_find_file(wanted->task, wanted->library, folder, name);
}

static const char *file_beside(lookup *wanted, const xr_source *neighbour, const char *name)
{
    return file_in(wanted, xr_path_folder(wanted->task, neighbour->path), name);
}

/* Takes "NAME/FILE". */
static const char *in_package(lookup *wanted, const char *name)
{
    const char *file = strchr(name, '/');
    const char *folder =
        file ? xr_library_find_package(wanted->task, wanted->library, wanted->shader->path,
                                       xr_string_slice(wanted->task, name, (size_t)(file - name)))
             : NULL;
    return folder ? file_in(wanted, folder, file + 1) : NULL;
}

/* For "Assets/..." and "Packages/...". Any folder above the shader may be its project's root. */
static const char *in_project(lookup *wanted)
{
    xr_task *task = wanted->task;
    const char *name = wanted->name + (*wanted->name == '/');
    const char *top = xr_string_slice(task, name, strcspn(name, "/"));
    const bool names_package = xr_equal_ignoring_case(top, "Packages") && name[strlen(top)];
    if (!names_package && !xr_equal_ignoring_case(top, "Assets")) {
        return NULL;
    }
    const char *path = NULL;
    const char *folder = xr_path_resolve(task, xr_path_folder(task, wanted->shader->path));
    for (; folder && !path; folder = xr_folder_above(task, folder)) {
        path = file_in(wanted, folder, name);
    }
    return path || !names_package ? path : in_package(wanted, name + strlen(top) + 1);
}

static const char *on_disk(lookup *wanted)
{
    const char *path = file_beside(wanted, wanted->includer, wanted->name);
    if (!path && wanted->includer != wanted->shader) {
        path = file_beside(wanted, wanted->shader, wanted->name);
    }
    path = path ? path : in_project(wanted);
    for (size_t i = 0; !path && i < wanted->library->include_folders.count; i++) {
        path = file_in(wanted, wanted->library->include_folders.items[i], wanted->name);
    }
    return path;
}

/* For a shader that was taken out of its project, with the file but without its folders. */
static const char *moved_beside_shader(lookup *wanted)
{
    const char *path = file_beside(wanted, wanted->shader, xr_path_name(wanted->name));
    if (!path || strcmp(xr_path_name(path), xr_path_name(wanted->includer->path)) == 0) {
        return NULL;
    }
    xr_report(wanted->task->diagnostics, XRAST_SEVERITY_NOTE, wanted->place, "include-moved",
              "there is no '%.200s', so the %.200s beside the shader is used", wanted->name,
              xr_path_name(path));
    return path;
}

static xr_hlsl_include read_users_file(const lookup *wanted, const char *path)
{
    return (xr_hlsl_include){xr_library_read(wanted->task, wanted->library, path, wanted->place), false};
}

static const xr_source *built_in(const lookup *wanted, const char *folder, const char *name)
{
    for (; xr_starts_with(name, "../"); name += strlen("../")) {
        folder = xr_path_folder(wanted->task, folder);
    }
    return xr_library_read_built_in(wanted->task, wanted->library, xr_path_join(wanted->task, folder, name));
}

/* Unity's packages have hundreds of files, and most only matter with an engine behind them. */
static const xr_source *stand_in(const lookup *wanted)
{
    static const struct {
        const char *folder, *file;
    } packages[] = {
        {PIPELINE_PACKAGES "core/", PIPELINE_PACKAGES "core/ShaderLibrary/Common.hlsl"},
        {PIPELINE_PACKAGES "universal/", PIPELINE_PACKAGES "universal/ShaderLibrary/Core.hlsl"},
        {"Packages/com.unity.shadergraph/ShaderGraphLibrary/",
         PIPELINE_PACKAGES "universal/ShaderLibrary/ShaderGraphFunctions.hlsl"},
        {EFFECTS_PACKAGE, EFFECTS_PACKAGE "PostProcessing/Shaders/StdLib.hlsl"},
    };
    for (size_t i = 0; i < XR_COUNT(packages); i++) {
        if (xr_starts_with(wanted->name, packages[i].folder)) {
            xr_report(wanted->task->diagnostics, XRAST_SEVERITY_NOTE, wanted->place, "stand-in-include",
                      "%.200s is not built in, so %s stands in for it", xr_path_name(wanted->name),
                      xr_path_name(packages[i].file));
            return built_in(wanted, "include", packages[i].file);
        }
    }
    return NULL;
}

static bool is_built_in(const xr_source *source)
{
    return xr_starts_with(source->path, XR_BUILT_IN_FOLDER);
}

/* People edit the Standard shader by putting a copy of one of its files beside theirs, which Unity's other
 * files then include in place of their own. */
static bool may_be_overridden(const xr_source *shader, const char *name)
{
    return !is_built_in(shader) && xr_starts_with(name, "UnityStandard");
}

static xr_hlsl_include search_for_built_in_file(lookup *wanted)
{
    const char *copy = may_be_overridden(wanted->shader, wanted->name)
                           ? file_beside(wanted, wanted->shader, wanted->name)
                           : NULL;
    if (copy) {
        return read_users_file(wanted, copy);
    }
    const char *folder = xr_path_folder(wanted->task, wanted->includer->path + strlen(XR_BUILT_IN_FOLDER));
    const xr_source *beside = built_in(wanted, folder, wanted->name);
    return (xr_hlsl_include){beside ? beside : built_in(wanted, "include", wanted->name), true};
}

static xr_hlsl_include search_for_users_file(lookup *wanted)
{
    /* A project holds Unity's own pipeline packages, which need an engine behind them: ours come first. */
    const bool is_pipeline_file = xr_starts_with(wanted->name, PIPELINE_PACKAGES);
    const xr_source *ours = built_in(wanted, "include", wanted->name);
    const char *path = ours && is_pipeline_file ? NULL : on_disk(wanted);
    if (!path && !ours && !is_pipeline_file) {
        path = moved_beside_shader(wanted);
    }
    if (path) {
        return read_users_file(wanted, path);
    }
    ours = ours ? ours : built_in(wanted, "include", xr_path_name(wanted->name));
    ours = ours ? ours : stand_in(wanted);
    for (size_t i = 0; !ours && i < wanted->tried.count; i++) {
        xr_library_list_file(wanted->task, wanted->library, wanted->tried.items[i]);
    }
    return (xr_hlsl_include){ours, true};
}

/* With "/" between its names. URP was once called the Lightweight Render Pipeline. */
static const char *normal_name(xr_task *task, const char *written)
{
    static const char old_package[] = PIPELINE_PACKAGES "lightweight/";
    const char *name = xr_path_join(task, ".", written);
    return xr_starts_with(name, old_package)
               ? xr_format(task, PIPELINE_PACKAGES "universal/%s", name + strlen(old_package))
               : name;
}

xr_hlsl_include xr_shader_find_include(xr_task *task, const xr_shader *shader, const char *name,
                                       const xr_source *includer, xr_place place)
{
    xr_shader_library *library = shader->library;
    const bool is_same_for_all = is_built_in(includer) && !may_be_overridden(shader->source, name);
    const char *key =
        xr_format(task, "%s\n%s\n%s", is_same_for_all ? "" : shader->source->path, includer->path, name);
    const xr_hlsl_include *known = xr_map_get_name(&library->includes, key);
    if (known) {
        return *known;
    }
    xr_task scratch = xr_task_scratch(task);
    lookup wanted = {&scratch, library, shader->source, includer, normal_name(&scratch, name), place, {0}};
    const xr_hlsl_include found =
        is_built_in(includer) ? search_for_built_in_file(&wanted) : search_for_users_file(&wanted);
    xr_arena_destroy(scratch.arena);
    xr_task lasting = xr_library_task(task, library);
    xr_map_put_name(&lasting, &library->includes, xr_string_copy(&lasting, key),
                    xr_copy(&lasting, &found, sizeof found));
    return found;
}
