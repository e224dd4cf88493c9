/* Models: reads each file once, picks its animation, and makes its meshes. */
#include <math.h>
#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "unity/pipeline/loader.h"

enum { MOST_UNEARNED_MIB = 256, BYTES_PER_FILE_BYTE = 4 /* as a guess at a model's memory */ };

static xr_model_asset *new_asset(xr_loader *loader, xr_placed_text name)
{
    xr_model_asset *asset = XR_NEW(loader->keeper, xr_model_asset);
    *asset = (xr_model_asset){name.text, .place = name.place, .assets = loader->assets};
    XR_PUSH(loader->keeper, loader->assets->model_list, asset);
    return asset;
}

/* The cache keeps a copy of the asset, for its model and its paths. */
static const void *read_model(xr_task *task, void *data, uint64_t *bytes)
{
    xr_model_asset *asset = data;
    asset->model = xr_model_read(task, asset->path, asset->place, &asset->paths, NULL);
    *bytes = asset->model->unearned_bytes;
    for (size_t i = 0; i < asset->paths.read.count; i++) {
        *bytes += BYTES_PER_FILE_BYTE * xr_os_status(asset->paths.read.items[i]).size;
    }
    return xr_copy(task, asset, sizeof *asset);
}

/* A model may unpack to far more than its file's size. Each reader bounds that excess, and this bounds its
 * sum. */
static void load_model(xr_task *task, void *data)
{
    xr_model_asset *asset = data;
    xr_text key = {0};
    xr_cache_key_add_file(task, &key, asset->path);
    const xr_model_asset *read = xr_cache_get(task, asset->assets->cache, key.items, read_model, asset);
    asset->model = read->model;
    asset->paths = read->paths;
    const uint64_t unearned = asset->model->unearned_bytes;
    if (atomic_fetch_add(&asset->assets->unearned_bytes, unearned) + unearned > MOST_UNEARNED_MIB << 20) {
        xr_fail(task, asset->assets->place, "limit-exceeded",
                "together the models unpack to %d MiB more than files of their size may", MOST_UNEARNED_MIB);
    }
}

/* Files are told apart by their resolved paths, so one that is named in two ways is still read once. */
static xr_model_asset *request_file(xr_loader *loader, xr_placed_text name)
{
    const char *path = xr_find_file(loader, name, "mesh");
    const char *identity = xr_path_resolve(loader->keeper, path);
    xr_model_asset *asset = xr_map_get_name(&loader->assets->models, identity);
    if (!asset) {
        asset = new_asset(loader, name);
        asset->path = path;
        asset->arena = xr_jobs_add(loader->keeper, &loader->jobs, load_model, asset);
        xr_map_put_name(loader->keeper, &loader->assets->models, identity, asset);
    }
    return asset;
}

static const void *make_primitive(xr_task *task, void *asset, uint64_t *bytes)
{
    *bytes = 0; /* There are only a few. */
    return xr_model_primitive(task, ((const xr_model_asset *)asset)->name);
}

static xr_model_asset *request_model(xr_loader *loader, const xr_model_desc *given)
{
    if (given->kind == XR_MODEL_FILE) {
        return request_file(loader, given->name);
    }
    xr_model_asset *asset = new_asset(loader, given->name);
    if (given->kind == XR_MODEL_INLINE) {
        const xr_submesh only = {.desc = given->mesh, .material = &xr_plain_material};
        asset->model = xr_model_of(loader->keeper, xr_copy(loader->keeper, &only, sizeof only), 1);
        asset->verbatim = true;
    } else if (given->kind == XR_MODEL_PRIMITIVE) {
        asset->model =
            xr_cache_get(loader->keeper, loader->assets->cache, asset->name, make_primitive, asset);
    } else {
        asset->model = given->model;
    }
    return asset;
}

void xr_request_models(xr_loader *loader)
{
    const xr_description *given = loader->scene->given;
    loader->models = XR_NEW_ARRAY(loader->task, xr_model_asset *, given->models.count);
    for (size_t i = 0; i < given->models.count; i++) {
        loader->models[i] = request_model(loader, given->models.items[i]);
    }
}

void xr_note_model_files(const xr_assets *assets, const xrast_scene_desc *options)
{
    for (size_t i = 0; assets && i < assets->model_list.count; i++) {
        xr_model_paths *paths = &assets->model_list.items[i]->paths;
        for (size_t file = 0; file < paths->read.count; file++) {
            xr_note_file(options, paths->read.items[file]);
        }
        for (size_t file = 0; file < paths->missing.count; file++) {
            xr_note_file(options, paths->missing.items[file]);
        }
        *paths = (xr_model_paths){0};
    }
}

/* Animation. */

static size_t find_clip(xr_task *task, const xr_model_asset *asset, const xr_animation_desc *given)
{
    const xr_model *model = asset->model;
    if (model->clip_count == 0) {
        xr_fail(task, given->place, "unknown-clip", "%s has no animation clips", asset->name);
    }
    if (!given->clip.text && given->clip_index >= model->clip_count) {
        xr_fail(task, given->clip.place, "out-of-range", "\"clip\" must be from 0 to %zu",
                model->clip_count - 1);
    }
    for (size_t i = 0; i < model->clip_count; i++) {
        if (given->clip.text ? strcmp(model->clips[i].name, given->clip.text) == 0 : i == given->clip_index) {
            return i;
        }
    }
    xr_text names = {0};
    for (size_t i = 0; i < model->clip_count; i++) {
        xr_text_format(task, &names, "%s\"%s\"", i ? ", " : "", model->clips[i].name);
    }
    xr_fail(task, given->clip.place, "unknown-clip", "%s has no clip named \"%s\"; it has %s", asset->name,
            given->clip.text, names.items);
}

/* Fills in how the geometry plays: by default, the model's first clip. */
static void choose_animation(xr_task *task, const xr_model_asset *asset, const xr_animation_desc *given,
                             xr_geometry *geometry)
{
    geometry->animated = given ? given->plays : asset->model->clip_count > 0;
    if (geometry->animated) {
        geometry->clip = given ? find_clip(task, asset, given) : 0;
        geometry->speed = given ? given->speed : 1;
        geometry->start = given ? given->start : 0;
        geometry->loop = !given || given->loop;
    }
}

/* Each frame poses the model afresh, so that must stay in memory. */
static void keep_animated(xr_loader *loader, xr_model_asset *asset, xr_geometry *geometry, xr_place place)
{
    xr_spend(loader, XR_BUDGET_POSED_VERTICES, xr_model_pose_cost(asset->model, geometry->clip), place);
    asset->arena = NULL;
    if (geometry->speed != 0) {
        loader->duration =
            fmax(loader->duration, asset->model->clips[geometry->clip].duration / fabs(geometry->speed));
    }
    XR_PUSH(loader->task, loader->scene->animated_geometries, geometry);
    geometry->animated = (uint32_t)loader->scene->animated_geometries.count;
}

/* Geometries. */

/* Objects that show one model with the same animation share a geometry. */
xr_geometry *xr_load_geometry(xr_loader *loader, xr_model_asset *asset, const xr_animation_desc *animation)
{
    xr_task *keeper = loader->keeper;
    xr_geometry wanted;
    memset(&wanted, 0, sizeof wanted); /* Its bytes are the key. */
    wanted.model = asset->model;
    choose_animation(loader->task, asset, animation, &wanted);
    xr_geometry *geometry = xr_map_get(&loader->assets->geometries, &wanted, sizeof wanted);
    if (geometry) {
        return geometry;
    }
    geometry = xr_copy(keeper, &wanted, sizeof wanted);
    xr_map_put_copy(keeper, &loader->assets->geometries, &wanted, sizeof wanted, geometry);
    geometry->name = asset->name;
    geometry->mesh_count = asset->model->submesh_count;
    geometry->bounds = asset->model->bounds;
    geometry->asset = asset;
    if (geometry->animated) {
        keep_animated(loader, asset, geometry, animation ? animation->place : asset->place);
    } else {
        XR_PUSH(keeper, loader->assets->still_geometries, geometry);
    }
    return geometry;
}

/* A later plan may be the first to need tangents. Only then is a file read a second time. */
static void make_meshes(xr_loader *loader, xr_geometry *geometry)
{
    const xr_model_asset *asset = geometry->asset;
    xr_task scratch = xr_task_scratch(loader->task);
    xr_geometry made = *geometry; /* A failure leaves the old meshes. */
    made.model = asset->model
                     ? asset->model
                     : xr_model_read(&scratch, asset->path, asset->place, &(xr_model_paths){0}, NULL);
    if (made.model->submesh_count != made.mesh_count) {
        xr_fail(loader->task, asset->place, "cannot-read", "%s has changed since the scene was loaded",
                asset->path);
    }
    xr_geometry_pose(loader->keeper, &made, 0);
    xr_arena_destroy(scratch.arena);
    made.model = NULL;
    made.has_tangents = made.tangents;
    *geometry = made;
}

void xr_finish_geometries(xr_loader *loader)
{
    xr_assets *assets = loader->assets;
    for (size_t i = 0; i < assets->still_geometries.count; i++) {
        xr_geometry *still = assets->still_geometries.items[i];
        if (!still->meshes || still->has_tangents != still->tangents) {
            make_meshes(loader, still);
        }
    }
    for (size_t i = 0; i < assets->model_list.count; i++) {
        xr_model_asset *asset = assets->model_list.items[i];
        asset->model = asset->arena ? NULL : asset->model;
        xr_arena_destroy(asset->arena);
        asset->arena = NULL;
    }
}
