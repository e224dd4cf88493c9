/* Follows references from one file to the objects of another. */
#include <inttypes.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "unity/project/reader.h"

/* A file that was asked for, so that one which cannot be read is not tried for each of its objects. */
typedef struct opening {
    xr_unity_project *project;
    const char *path;
    xr_place wanted_at;
    xr_unity_file *file;
    const char *failure;
} opening;

static bool has_any_extension(const char *path, const char *const *extensions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (xr_path_has_extension(path, extensions[i])) {
            return true;
        }
    }
    return false;
}

static xr_unity_file *read_file(xr_unity_reader *reader, xr_unity_project *project, const char *path,
                                xr_place wanted_at)
{
    static const char *const other_models[] = {".blend", ".gltf", ".glb", ".dae", ".3ds",
                                               ".dxf",   ".max",  ".ma",  ".mb",  ".c4d",
                                               ".skp",   ".spm",  ".st",  ".abc", ".vrm"};
    if (xr_path_has_extension(path, ".fbx") || xr_path_has_extension(path, ".obj")) {
        return xr_unity_model_file(reader, project, path, wanted_at);
    }
    if (has_any_extension(path, other_models, XR_COUNT(other_models))) {
        xr_fail(&reader->task, wanted_at, XR_MISSING_ASSET,
                "of a project's models only FBX and OBJ files are read, so export '%s' as one of those",
                path);
    }
    return xr_unity_file_parse(reader, project, xr_unity_source(reader, path, wanted_at));
}

static opening *opening_of(xr_unity_reader *reader, xr_unity_project *project, const char *path,
                           xr_place wanted_at)
{
    xr_task *task = &reader->scratch;
    opening *known = xr_map_get_name(&reader->files, path);
    if (!known) {
        const char *identity = xr_path_resolve(task, path);
        known = xr_map_get_name(&reader->files, identity);
        if (!known) {
            known = xr_copy(task, &(opening){project, path, wanted_at, NULL, NULL}, sizeof *known);
            xr_map_put_name(task, &reader->files, identity, known);
        }
        xr_map_put_name(task, &reader->files, xr_string_copy(task, path), known);
    }
    return known;
}

xr_unity_file *xr_unity_open(xr_unity_reader *reader, xr_unity_project *project, const char *path,
                             xr_place wanted_at)
{
    opening *known = opening_of(reader, project, path, wanted_at);
    if (!known->file) {
        known->file = read_file(reader, project, path, wanted_at);
    }
    return known->file;
}

xr_unity_file *xr_referring_file(const xr_unity_reader *reader, xr_file_reference reference)
{
    return xr_map_get(&reader->files_by_source, &reference.place.source, sizeof reference.place.source);
}

const char *xr_referenced_path(xr_unity_reader *reader, xr_file_reference reference)
{
    const xr_unity_file *own = xr_referring_file(reader, reference);
    if (!reference.guid) {
        return own->source->path;
    }
    if (xr_is_built_in(reference)) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET,
                "xrast does not have Unity's built-in asset %" PRId64, reference.id);
    }
    const xr_asset *asset = xr_asset_by_guid(reader, own->project, reference.guid);
    if (!asset) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET,
                "no .meta file in the project or its packages has the guid %s", reference.guid);
    }
    if (xr_os_status(asset->path).kind != XR_FILE_REGULAR) {
        xr_unity_note_file(reader, asset->path);
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET,
                "there is no file '%s' beside its .meta file", asset->path);
    }
    return asset->path;
}

static void open_step(xr_unity_reader *reader, void *data)
{
    opening *wanted = data;
    wanted->file = read_file(reader, wanted->project, wanted->path, wanted->wanted_at);
}

xr_unity_file *xr_referenced_file(xr_unity_reader *reader, xr_file_reference reference)
{
    xr_unity_file *own = xr_referring_file(reader, reference);
    if (!reference.guid) {
        return own;
    }
    opening *wanted =
        opening_of(reader, own->project, xr_referenced_path(reader, reference), reference.place);
    if (!wanted->file && !wanted->failure) {
        wanted->failure = xr_unity_try(reader, open_step, wanted);
    }
    if (!wanted->file) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET, "%s", wanted->failure);
    }
    wanted->file->guid = reference.guid;
    return wanted->file;
}

xr_unity_object *xr_referenced_object(xr_unity_reader *reader, xr_file_reference reference, xr_class class_id)
{
    if (!reference.id) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET, "its slot is empty");
    }
    const xr_unity_file *file = xr_referenced_file(reader, reference);
    xr_unity_object *object = xr_file_object(file, reference.id);
    if (!object || object->class_id != (int32_t)class_id) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET,
                "'%s' has no such object with the id %" PRId64, file->source->path, reference.id);
    }
    return object;
}

const char *xr_reference_key(xr_unity_reader *reader, xr_file_reference reference)
{
    const xr_unity_file *own = xr_referring_file(reader, reference);
    const char *file = reference.guid  ? reference.guid
                       : !reference.id ? ""
                       : own->guid     ? own->guid
                                       : own->source->path;
    return xr_format(&reader->scratch, "%" PRId64 " %s %s", reference.id, file,
                     own ? own->project->root : "");
}
