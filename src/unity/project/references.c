/* Follows references from one file to the objects of another, and remembers what they led to. */
#include <inttypes.h>

#include "base/os.h"
#include "unity/project/reader.h"

xr_unity_file *xr_unity_open(xr_unity_reader *reader, xr_unity_project *project, const char *path,
                             xr_place wanted_at)
{
    static const char *const other_models[] = {".blend", ".gltf", ".glb", ".dae", ".3ds",
                                               ".dxf",   ".max",  ".ma",  ".mb",  ".c4d",
                                               ".skp",   ".spm",  ".st",  ".abc", ".vrm"};
    if (xr_path_has_any_extension(path, other_models, XR_COUNT(other_models))) {
        xr_fail(&reader->task, wanted_at, XR_MISSING_ASSET,
                "of a project's models only FBX and OBJ files are read, so export '%s' as one of those",
                path);
    }
    const char *identity = xr_path_resolve(&reader->scratch, path);
    xr_unity_file *file = xr_map_get_name(&reader->files, identity);
    if (!file) {
        file = xr_path_has_extension(path, ".fbx") || xr_path_has_extension(path, ".obj")
                   ? xr_unity_model_file(reader, project, path, wanted_at)
                   : xr_unity_file_parse(reader, project, xr_unity_source(reader, path, wanted_at));
        xr_map_put_name(&reader->scratch, &reader->files, identity, file);
    }
    return file;
}

xr_unity_file *xr_referring_file(const xr_unity_reader *reader, xr_file_reference reference)
{
    return xr_map_get(&reader->files_by_source, &reference.place.source, sizeof reference.place.source);
}

const char *xr_reference_key(xr_unity_reader *reader, const char *kind, xr_file_reference reference)
{
    const xr_unity_file *own = xr_referring_file(reader, reference);
    const char *file = reference.guid  ? reference.guid
                       : !reference.id ? ""
                       : own->guid     ? own->guid
                                       : own->source->path;
    return xr_format(&reader->scratch, "%s %" PRId64 " %s %s", kind, reference.id, file,
                     own ? own->project->root : "");
}

typedef struct loading {
    xr_asset_loader *load;
    xr_file_reference reference;
    xr_loaded result;
} loading;

static void run_loader(xr_unity_reader *reader, void *data)
{
    loading *job = data;
    job->result.asset = job->load(reader, job->reference);
}

xr_loaded xr_load_once(xr_unity_reader *reader, const char *kind, xr_file_reference reference,
                       xr_asset_loader *load)
{
    if (!reference.id) {
        return (xr_loaded){0};
    }
    const char *key = xr_reference_key(reader, kind, reference);
    const xr_loaded *earlier = xr_map_get_name(&reader->loaded, key);
    if (earlier) {
        return *earlier;
    }
    loading job = {load, reference, {0}};
    job.result.cause = xr_unity_try(reader, run_loader, &job);
    xr_map_put_name(&reader->scratch, &reader->loaded, key,
                    xr_copy(&reader->scratch, &job.result, sizeof job.result));
    job.result.is_new = true;
    return job.result;
}

void *xr_require_loaded(xr_unity_reader *reader, const char *kind, xr_file_reference reference,
                        xr_asset_loader *load)
{
    const xr_loaded loaded = xr_load_once(reader, kind, reference, load);
    if (!loaded.asset) {
        xr_fail(&reader->task, reference.place, XR_MISSING_ASSET, "%s", loaded.cause);
    }
    return loaded.asset;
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

static void *load_file(xr_unity_reader *reader, xr_file_reference reference)
{
    xr_unity_file *file = xr_unity_open(reader, xr_referring_file(reader, reference)->project,
                                        xr_referenced_path(reader, reference), reference.place);
    file->guid = reference.guid;
    return file;
}

xr_unity_file *xr_referenced_file(xr_unity_reader *reader, xr_file_reference reference)
{
    if (!reference.guid) {
        return xr_referring_file(reader, reference);
    }
    /* With one id for all its objects, a file that cannot be read is not tried for each of them. */
    reference.id = xr_is_built_in(reference) ? reference.id : XR_PREFAB_ID;
    return xr_require_loaded(reader, "file", reference, load_file);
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

const xr_yaml *xr_referenced_fields(xr_unity_reader *reader, xr_file_reference reference, xr_class class_id)
{
    return xr_object_fields(reader, xr_referenced_object(reader, reference, class_id));
}
