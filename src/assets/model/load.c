/* Picks the reader for a model, and says what to do about the formats that have none. */
#include <string.h>

#include "assets/model/reader.h"
#include "base/path.h"
#include "base/text.h"

#define FROM_BLENDER "in Blender, import it, then choose File > Export > glTF 2.0"

/* An OBJ file with no normals is often a scan or an organic shape, so only nearly square edges are hard. */
static const struct format {
    const char *extension;
    xr_model (*read)(xr_task *task, const xr_source *source, xr_model_files *files);
    bool may_be_binary;
    bool keeps_source;      /* The model points into its file, for images. */
    double smoothing_angle; /* Where no import settings give one. */
} FORMATS[] = {
    {".obj", xr_obj_read, false, false, 80},
    {".gltf", xr_gltf_read, false, true, 0},
    {".glb", xr_gltf_read, true, true, 0},
    {".fbx", xr_fbx_read, true, true, 60},
};

static const struct refused_format {
    const char *extension, *name, *advice;
} REFUSED[] = {
    {".blend", "Blender", "in Blender, choose File > Export > glTF 2.0"},
    {".max", "3ds Max", "in 3ds Max, choose File > Export"},
    {".ma", "Maya", "in Maya, choose File > Export All, with the type OBJexport"},
    {".mb", "Maya", "in Maya, choose File > Export All, with the type OBJexport"},
    {".c4d", "Cinema 4D", "in Cinema 4D, choose File > Export"},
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

static const struct format *find_format(const char *path)
{
    for (size_t i = 0; i < XR_COUNT(FORMATS); i++) {
        if (xr_path_has_extension(path, FORMATS[i].extension)) {
            return &FORMATS[i];
        }
    }
    return NULL;
}

static const struct refused_format *find_refused(const char *path)
{
    for (size_t i = 0; i < XR_COUNT(REFUSED); i++) {
        if (xr_path_has_extension(path, REFUSED[i].extension)) {
            return &REFUSED[i];
        }
    }
    return NULL;
}

bool xr_is_model_path(const char *path)
{
    return find_format(path) || find_refused(path);
}

static const struct format *require_format(xr_task *task, const char *path, xr_place place)
{
    const struct refused_format *refused = find_refused(path);
    if (refused) {
        xr_fail(task, place, "unsupported-format",
                "cannot read '%s': %s files are not supported; export it as glTF (.glb), FBX or OBJ: %s",
                path, refused->name, refused->advice);
    }
    const struct format *format = find_format(path);
    if (!format) {
        xr_fail(task, place, "unsupported-format",
                "cannot read '%s': a model's name ends in .obj, .gltf, .glb or .fbx", path);
    }
    return format;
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
    };
    const char *text = source->text + strspn(source->text, " \r\n");
    for (size_t i = 0; i < XR_COUNT(IMPOSTORS); i++) {
        if (strncmp(text, IMPOSTORS[i].start, strlen(IMPOSTORS[i].start)) == 0) {
            xr_fail(task, (xr_place){source, 0}, "unsupported-format", "this file is %s",
                    IMPOSTORS[i].message);
        }
    }
    if (strncmp(text, "Kaydara FBX", strlen("Kaydara FBX")) == 0 &&
        !xr_path_has_extension(source->path, ".fbx")) {
        xr_fail(task, (xr_place){source, 0}, "unsupported-format", "this file is FBX; end its name in .fbx");
    }
}

static const xr_model *read_source(xr_task *task, const xr_source *source, xr_model_paths *paths,
                                   const xr_model_import *import)
{
    const xr_place start = {source, 0};
    const struct format *format = require_format(task, source->path, start);
    refuse_impostors(task, source);
    xr_model_files files = {.task = task,
                            .model = xr_string_copy(task, source->path),
                            .paths = paths,
                            .import = import ? *import : XR_MODEL_IMPORT_DEFAULT};
    files.may_draw_skeleton = !import;
    files.import.smoothing_angle = import ? import->smoothing_angle : format->smoothing_angle;
    XR_PUSH(task, paths->read, files.model);
    xr_model model = format->read(task, source, &files);
    if (model.submesh_count == 0) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, start, "empty-model",
                  "the model has %s, so nothing of it is drawn",
                  model.clip_count ? "animation but no mesh" : "no triangles, lines or points");
    }
    return xr_copy(task, &model, sizeof model);
}

const xr_model *xr_model_from_source(xr_task *task, const xr_source *source)
{
    return read_source(task, source, &(xr_model_paths){0}, NULL);
}

const xr_model *xr_model_read(xr_task *task, const char *path, xr_place wanted_at, xr_model_paths *paths)
{
    return xr_model_read_with(task, path, wanted_at, paths, NULL);
}

const xr_model *xr_model_read_with(xr_task *task, const char *path, xr_place wanted_at, xr_model_paths *paths,
                                   const xr_model_import *import)
{
    const struct format *format = require_format(task, path, wanted_at);
    /* Messages quote the file's lines, which must not be those of whatever a stranger's link leads to. */
    if (!find_format(xr_path_resolve(task, path))) {
        xr_fail(task, wanted_at, "unsupported-format", "'%s' is a link to a file that is not a model", path);
    }
    xr_task scratch = xr_task_scratch(task);
    xr_task *owner = format->keeps_source ? task : &scratch;
    const xr_source *source = format->may_be_binary
                                  ? xr_source_read_binary(owner, path, XR_MODEL_MAX_BYTES, wanted_at)
                                  : xr_source_read_text(owner, path, XR_MODEL_MAX_BYTES, wanted_at);
    const xr_model *model = read_source(task, source, paths ? paths : &(xr_model_paths){0}, import);
    xr_arena_destroy(scratch.arena);
    return model;
}
