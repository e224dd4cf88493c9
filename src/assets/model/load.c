/* Picks the reader for a model, and says what to do about the formats that have none. */
#include <string.h>

#include "assets/model/reader.h"
#include "base/path.h"
#include "base/text.h"

#define FROM_BLENDER "in Blender, import it, then choose File > Export > glTF 2.0"

static const struct refused_format {
    const char *extension, *name, *advice;
} REFUSED[] = {
    {".fbx", "FBX", FROM_BLENDER "; in Unity, use the glTFast package's export"},
    {".blend", "Blender", "in Blender, choose File > Export > glTF 2.0"},
    {".max", "3ds Max", "in 3ds Max, choose File > Export"},
    {".ma", "Maya", "in Maya, choose File > Export All, with the type OBJexport"},
    {".mb", "Maya", "in Maya, choose File > Export All, with the type OBJexport"},
    {".c4d", "Cinema 4D", "in Cinema 4D, choose File > Export"},
    {".prefab", "Unity prefab", "in Unity, use the glTFast package's export"},
    {".dae", "COLLADA", FROM_BLENDER},
    {".3ds", "3DS", FROM_BLENDER},
    {".stl", "STL", FROM_BLENDER},
    {".ply", "PLY", FROM_BLENDER},
    {".abc", "Alembic", FROM_BLENDER},
    {".usd", "USD", FROM_BLENDER},
    {".usda", "USD", FROM_BLENDER},
    {".usdc", "USD", FROM_BLENDER},
    {".usdz", "USD", FROM_BLENDER},
};

static const struct refused_format *find_refused(const char *path)
{
    for (size_t i = 0; i < XR_COUNT(REFUSED); i++) {
        if (xr_path_has_extension(path, REFUSED[i].extension)) {
            return &REFUSED[i];
        }
    }
    return NULL;
}

static bool is_readable_path(const char *path)
{
    return xr_path_has_extension(path, ".obj") || xr_path_has_extension(path, ".gltf") ||
           xr_path_has_extension(path, ".glb");
}

bool xr_is_model_path(const char *path)
{
    return is_readable_path(path) || find_refused(path);
}

static void check_extension(xr_task *task, const char *path, xr_place place)
{
    const struct refused_format *refused = find_refused(path);
    if (refused) {
        xr_fail(task, place, "unsupported-format",
                "cannot read '%s': %s files are not supported; export it as glTF (.glb) or OBJ: %s", path,
                refused->name, refused->advice);
    }
    if (!is_readable_path(path)) {
        xr_fail(task, place, "unsupported-format",
                "cannot read '%s': a model's name ends in .obj, .gltf or .glb", path);
    }
}

/* What people get in place of a model when a download or a checkout goes wrong. */
static void refuse_impostors(xr_task *task, const xr_source *source)
{
    static const struct {
        const char *start, *message;
    } IMPOSTORS[] = {
        {"version https://git-lfs", "a Git LFS pointer; run 'git lfs pull' to fetch the model"},
        {"<", "a web page or XML; download the raw model file"},
        {"PK\3\4", "a zip archive; unpack it"},
        {"\x1F\x8B", "compressed with gzip; unpack it"},
        {"Kaydara FBX", "FBX under another name; " FROM_BLENDER},
    };
    const char *text = source->text + strspn(source->text, " \r\n");
    for (size_t i = 0; i < XR_COUNT(IMPOSTORS); i++) {
        if (strncmp(text, IMPOSTORS[i].start, strlen(IMPOSTORS[i].start)) == 0) {
            xr_fail(task, (xr_place){source, 0}, "unsupported-format", "this file is %s",
                    IMPOSTORS[i].message);
        }
    }
}

static const xr_model *read_source(xr_task *task, const xr_source *source, xr_model_paths *paths,
                                   const xr_model_import *import)
{
    const xr_place start = {source, 0};
    check_extension(task, source->path, start);
    refuse_impostors(task, source);
    xr_model_files files = {
        .task = task, .model = xr_string_copy(task, source->path), .paths = paths, .import = *import};
    XR_PUSH(task, paths->read, files.model);
    xr_model model = xr_path_has_extension(source->path, ".obj") ? xr_obj_read(task, source, &files)
                                                                 : xr_gltf_read(task, source, &files);
    if (model.submesh_count == 0) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, start, "empty-model",
                  "the model has no triangles, lines or points, so nothing of it is drawn");
    }
    return xr_copy(task, &model, sizeof model);
}

const xr_model *xr_model_from_source(xr_task *task, const xr_source *source)
{
    return read_source(task, source, &(xr_model_paths){0}, &XR_MODEL_IMPORT_DEFAULT);
}

const xr_model *xr_model_read(xr_task *task, const char *path, xr_place wanted_at, xr_model_paths *paths)
{
    return xr_model_read_with(task, path, wanted_at, paths, &XR_MODEL_IMPORT_DEFAULT);
}

const xr_model *xr_model_read_with(xr_task *task, const char *path, xr_place wanted_at, xr_model_paths *paths,
                                   const xr_model_import *import)
{
    check_extension(task, path, wanted_at);
    /* Messages quote the file's lines, which must not be those of whatever a stranger's link leads to. */
    if (!is_readable_path(xr_path_resolve(task, path))) {
        xr_fail(task, wanted_at, "unsupported-format", "'%s' is a link to a file that is not a model", path);
    }
    /* A glTF model keeps pointing into its file, for images; an OBJ model does not. */
    xr_task scratch = xr_task_scratch(task);
    xr_task *owner = xr_path_has_extension(path, ".obj") ? &scratch : task;
    const xr_source *source = xr_path_has_extension(path, ".glb")
                                  ? xr_source_read_binary(owner, path, XR_MODEL_MAX_BYTES, wanted_at)
                                  : xr_source_read_text(owner, path, XR_MODEL_MAX_BYTES, wanted_at);
    const xr_model *model = read_source(task, source, paths ? paths : &(xr_model_paths){0}, import);
    xr_arena_destroy(scratch.arena);
    return model;
}
