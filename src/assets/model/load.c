/* Picks the reader for a model, and says what to do about the formats that have none. */
#include <string.h>

#include "assets/model/reader.h"
#include "base/path.h"

#define FROM_BLENDER "in Blender, import it, then choose File > Export > glTF 2.0"

/* An OBJ file with no normals is often a scan or an organic shape, so only nearly square edges are hard. */
static const struct format {
    const char *extension;
    const char *name, *advice; /* For a format that has no reader. */
    xr_model *(*read)(xr_model_reader *reader);
    bool may_be_binary;
    bool keeps_source;      /* The model points into its file, for images. */
    double smoothing_angle; /* Where no import settings give one. */
} FORMATS[] = {
    {".obj", .read = xr_obj_read, .smoothing_angle = 80},
    {".gltf", .read = xr_gltf_read, .keeps_source = true},
    {".glb", .read = xr_gltf_read, .may_be_binary = true, .keeps_source = true},
    {".fbx", .read = xr_fbx_read, .may_be_binary = true, .keeps_source = true, .smoothing_angle = 60},
    {".blend", "Blender", .advice = "in Blender, choose File > Export > glTF 2.0"},
    {".max", "3ds Max", .advice = "in 3ds Max, choose File > Export"},
    {".ma", "Maya", .advice = "in Maya, choose File > Export All, with the type OBJexport"},
    {".mb", "Maya", .advice = "in Maya, choose File > Export All, with the type OBJexport"},
    {".c4d", "Cinema 4D", .advice = "in Cinema 4D, choose File > Export"},
    {".dae", "COLLADA", .advice = FROM_BLENDER},
    {".3ds", "3DS", .advice = FROM_BLENDER},
    {".stl", "STL", .advice = FROM_BLENDER},
    {".ply", "PLY", .advice = FROM_BLENDER},
    {".abc", "Alembic", .advice = FROM_BLENDER},
    {".usd", "USD", .advice = FROM_BLENDER},
    {".usda", "USD", .advice = FROM_BLENDER},
    {".usdc", "USD", .advice = FROM_BLENDER},
    {".usdz", "USD", .advice = FROM_BLENDER},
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

bool xr_is_model_path(const char *path)
{
    return find_format(path) != NULL;
}

static const struct format *require_format(xr_task *task, const char *path, xr_place place)
{
    const struct format *format = find_format(path);
    if (!format) {
        xr_fail(task, place, "unsupported-format",
                "cannot read '%s': a model's name ends in .obj, .gltf, .glb or .fbx", path);
    }
    if (!format->read) {
        xr_fail(task, place, "unsupported-format",
                "cannot read '%s': %s files are not supported; export it as glTF (.glb), FBX or OBJ: %s",
                path, format->name, format->advice);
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
        if (xr_starts_with(text, IMPOSTORS[i].start)) {
            xr_fail(task, (xr_place){source, 0}, "unsupported-format", "this file is %s",
                    IMPOSTORS[i].message);
        }
    }
    if (xr_starts_with(text, "Kaydara FBX") && !xr_path_has_extension(source->path, ".fbx")) {
        xr_fail(task, (xr_place){source, 0}, "unsupported-format", "this file is FBX; end its name in .fbx");
    }
}

const xr_model *xr_model_parse(xr_task *task, const xr_source *source, xr_model_paths *paths,
                               const xr_model_import *import)
{
    const xr_place start = {source, 0};
    const struct format *format = require_format(task, source->path, start);
    refuse_impostors(task, source);
    xr_model_import defaults = XR_MODEL_IMPORT_DEFAULT;
    defaults.smoothing_angle = format->smoothing_angle;
    xr_model_reader reader = {task,
                              source,
                              import ? *import : defaults,
                              .may_draw_skeleton = !import,
                              .paths = paths ? paths : XR_NEW(task, xr_model_paths),
                              .bytes_read = source->size};
    XR_PUSH(task, reader.paths->read, xr_string_copy(task, source->path));
    xr_model *model = format->read(&reader);
    /* Each model has some allowance free, which a scene of many could add up. So the scene is told how
     * much. */
    const uint64_t earned = XR_BYTES_PER_BYTE_READ * reader.bytes_read;
    model->unearned_bytes = reader.bytes_spent > earned ? reader.bytes_spent - earned : 0;
    if (model->submesh_count == 0) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, start, "empty-model",
                  "the model has %s, so nothing of it is drawn",
                  model->clip_count ? "animation but no mesh" : "no triangles, lines or points");
    }
    return model;
}

const xr_model *xr_model_read(xr_task *task, const char *path, xr_place wanted_at, xr_model_paths *paths,
                              const xr_model_import *import)
{
    const struct format *format = require_format(task, path, wanted_at);
    /* Messages quote the file's lines, which must not be those of whatever a stranger's link leads to. */
    const struct format *target = find_format(xr_path_resolve(task, path));
    if (!target || !target->read) {
        xr_fail(task, wanted_at, "unsupported-format", "'%s' is a link to a file that is not a model", path);
    }
    /* The file is freed after reading, unless the model points into it. */
    xr_task scratch = xr_task_scratch(task);
    xr_task *owner = format->keeps_source ? task : &scratch;
    const xr_source *source = format->may_be_binary
                                  ? xr_source_read_binary(owner, path, XR_MODEL_MAX_BYTES, wanted_at)
                                  : xr_source_read_text(owner, path, XR_MODEL_MAX_BYTES, wanted_at);
    const xr_model *model = xr_model_parse(task, source, paths, import);
    xr_arena_destroy(scratch.arena);
    return model;
}
