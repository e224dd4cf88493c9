/* A shader library's sources: where an #include looks, on disk and then among the built-in files. Each file
 * is read once, and listed for whoever watches them. */
#include "unity/shaderlab/library.h"

#include <string.h>

#include "base/os.h"
#include "base/path.h"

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

void xr_library_spend(xr_task *task, xr_shader_library *library, size_t work, xr_place place)
{
    library->excess_work += work > XR_USUAL_PROGRAM_WORK ? work - XR_USUAL_PROGRAM_WORK : 0;
    if (library->excess_work > XR_MAX_EXCESS_WORK) {
        xr_fail(task, place, "shader-too-large",
                "there are too many passes and variants as large as this one");
    }
}

/* Adds to what xr_shader_library_file lists. */
static void list_file(xr_task *task, xr_shader_library *library, const char *path)
{
    xr_task lasting = xr_task_in(task, library->arena);
    if (xr_map_add_name(&lasting, &library->listed_files, path)) {
        XR_PUSH(&lasting, library->files, xr_string_copy(&lasting, path));
    }
}

const char *xr_shader_library_file(const xr_shader_library *library, size_t index)
{
    return index < library->files.count ? library->files.items[index] : NULL;
}

const xr_source *xr_library_read(xr_task *task, xr_shader_library *library, const char *path,
                                 xr_place wanted_at)
{
    const char *key = xr_path_resolve(task, path);
    const xr_source *source = xr_map_get_name(&library->sources, key);
    if (!source) {
        xr_task lasting = xr_task_in(task, library->arena);
        list_file(task, library, path);
        xr_hlsl_require_source_file(task, path, wanted_at);
        source = xr_source_read_text(&lasting, path, XR_MAX_SHADER_BYTES, wanted_at);
        xr_map_put_copy(&lasting, &library->sources, key, strlen(key), (void *)source);
    }
    return source;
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
    if (!source) {
        xr_task lasting = xr_task_in(task, library->arena);
        source = xr_source_from_text(&lasting, path, file->bytes, file->size);
        xr_map_put_name(&lasting, &library->sources, source->path, (void *)source);
    }
    return source;
}

/* Includes. */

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

/* In any letter case; NULL if it is not there. */
static const char *file_in(lookup *wanted, const char *folder, const char *name)
{
    xr_task lasting = xr_task_in(wanted->task, wanted->library->arena);
    const char *path = xr_path_join(&lasting, folder, name);
    XR_PUSH(wanted->task, wanted->tried, path);
    path = xr_path_find(&lasting, &wanted->library->listings, path);
    return path && xr_os_status(path).kind != XR_FILE_FOLDER ? path : NULL;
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

/* Beside the includer, beside the shader, in its project, and last in the folders that the user gave. */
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

/* NULL if that folder of the embedded files has none of the name. */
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

/* For an #include in one of xrast's own files, which otherwise never looks on disk. */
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

/* The user's own files come before the built-in ones. The last resorts are a built-in file of the same
 * name, and then a stand-in. If even those fail, the source is NULL, and the compiler reports the
 * #include. */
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
        list_file(wanted->task, wanted->library, wanted->tried.items[i]);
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

/* Answers are kept, since the compiler asks at every #include of every variant. */
xr_hlsl_include xr_shader_find_include(xr_task *task, const xr_shader *shader, const char *name,
                                       const xr_source *includer, xr_place place)
{
    xr_shader_library *library = shader->library;
    /* The answer depends on the shader too, as its folder and project are searched. Between two built-in
     * files it mostly does not, and then all shaders share it. */
    const bool is_same_for_all = is_built_in(includer) && !may_be_overridden(shader->source, name);
    const char *key =
        xr_format(task, "%s\n%s\n%s", is_same_for_all ? "" : shader->source->path, includer->path, name);
    const xr_hlsl_include *earlier = xr_map_get_name(&library->includes, key);
    if (earlier) {
        return *earlier;
    }
    xr_task scratch = xr_task_scratch(task);
    lookup wanted = {&scratch, library, shader->source, includer, normal_name(&scratch, name), place, {0}};
    const xr_hlsl_include found =
        is_built_in(includer) ? search_for_built_in_file(&wanted) : search_for_users_file(&wanted);
    xr_arena_destroy(scratch.arena);
    xr_task lasting = xr_task_in(task, library->arena);
    xr_map_put_copy(&lasting, &library->includes, key, strlen(key), xr_copy(&lasting, &found, sizeof found));
    return found;
}
