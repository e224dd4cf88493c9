/* Finds the mesh that an object names, reads each once, and picks its animation. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"

enum { MOST_UNEARNED_MIB = 256 };

static xr_model_asset *new_asset(xr_loader *loader, const xr_json *name)
{
    xr_model_asset *asset = XR_NEW(loader->task, xr_model_asset);
    asset->name = name ? name->string : "screen";
    asset->place = xr_json_place(name);
    XR_PUSH(loader->task, loader->model_list, asset);
    return asset;
}

static const xr_model *model_of_mesh(xr_task *task, const xrast_mesh_desc *mesh)
{
    static const xr_model_material plain = {.name = "", .color = {1, 1, 1, 1}};
    const xr_submesh submesh = {*mesh, xr_mesh_bounds(mesh), &plain};
    xr_model *model = XR_NEW(task, xr_model);
    model->submeshes = xr_copy(task, &submesh, sizeof submesh);
    model->submesh_count = 1;
    model->bounds = submesh.bounds;
    return model;
}

void xr_read_meshes(xr_loader *loader)
{
    const xr_json *meshes = xr_json_get_typed(loader->task, loader->scene->json, "meshes", XR_JSON_OBJECT);
    xr_task scratch = xr_task_scratch(loader->task);
    for (size_t i = 0; meshes && i < meshes->count; i++) {
        xr_model_asset *asset = new_asset(loader, xr_json_key_at(meshes, i));
        const xrast_mesh_desc mesh = xr_read_mesh(&scratch, xr_json_value_at(meshes, i));
        asset->model = model_of_mesh(&scratch, &mesh);
        asset->verbatim = true;
        asset->arena = i == 0 ? scratch.arena : NULL; /* They share it, and go together. */
        xr_catalog_add(loader->task, &loader->meshes, asset->name, asset);
    }
}

static void load_model(xr_task *task, void *data)
{
    xr_model_asset *asset = data;
    asset->model = xr_model_load(task, asset->path, asset->place);
    const uint64_t unearned = asset->model->unearned_bytes;
    if (atomic_fetch_add(&asset->loader->unearned_bytes, unearned) + unearned > MOST_UNEARNED_MIB << 20) {
        xr_fail(task, xr_json_place(asset->loader->scene->json), "limit-exceeded",
                "together the models unpack to %d MiB more than files of their size may", MOST_UNEARNED_MIB);
    }
}

static xr_model_asset *request_file(xr_loader *loader, const xr_json *name)
{
    const char *path = xr_find_file(loader, name, "mesh");
    const char *identity = xr_file_identity(loader->task, path);
    xr_model_asset *asset = xr_map_get_name(&loader->models, identity);
    if (!asset) {
        asset = new_asset(loader, name);
        asset->path = path;
        asset->loader = loader;
        asset->arena = xr_jobs_add(loader->task, &loader->jobs, load_model, asset);
        xr_map_put_name(loader->task, &loader->models, identity, asset);
    }
    return asset;
}

static xr_model_asset *make_primitive(xr_loader *loader, const xr_json *name)
{
    xr_model_asset *asset = new_asset(loader, name);
    asset->model = xr_model_primitive(loader->task, name->string);
    if (!asset->model) {
        xr_strings known = loader->meshes.names;
        for (size_t i = 0; i < XR_PRIMITIVE_COUNT; i++) {
            XR_PUSH(loader->task, known, xr_primitive_names[i]);
        }
        xr_fail(loader->task, asset->place, "unknown-mesh",
                "\"%s\" is no key of \"meshes\", primitive or mesh file%s", name->string,
                xr_suggestion(loader->task, name->string, known.items, known.count));
    }
    return asset;
}

xr_model_asset *xr_request_model(xr_loader *loader, const xr_json *name)
{
    xr_model_asset *asset = xr_map_get_name(&loader->meshes.map, xr_json_string(loader->task, name, "mesh"));
    if (!asset) {
        asset = strchr(name->string, '.') ? request_file(loader, name) : make_primitive(loader, name);
        xr_catalog_add(loader->task, &loader->meshes, name->string, asset);
    }
    return asset;
}

void xr_note_model_files(const xr_loader *loader)
{
    for (size_t i = 0; i < loader->model_list.count; i++) {
        const xr_model *model = loader->model_list.items[i]->model;
        for (size_t file = 0; file < model->file_count; file++) {
            xr_note_file(loader, model->files[file]);
        }
    }
}

static size_t find_clip(xr_task *task, const xr_model_asset *asset, const xr_json *clip)
{
    const xr_model *model = asset->model;
    if (!xr_json_is(clip, XR_JSON_STRING)) {
        return (size_t)xr_json_integer(task, clip, "clip", 0, (int64_t)model->clip_count - 1);
    }
    xr_text names = {0};
    for (size_t i = 0; i < model->clip_count; i++) {
        if (strcmp(model->clips[i].name, clip->string) == 0) {
            return i;
        }
    }
    for (size_t i = 0; i < model->clip_count; i++) {
        xr_text_format(task, &names, "%s\"%s\"", i ? ", " : "", model->clips[i].name);
    }
    xr_fail(task, xr_json_place(clip), "unknown-clip", "%s has no clip named \"%s\"; it has %s", asset->name,
            clip->string, names.items);
}

/* Fills in how the geometry plays: by default, the model's first clip. */
static void read_animation(xr_task *task, const xr_model_asset *asset, const xr_json *json,
                           xr_geometry *geometry)
{
    const bool is_switch = json && xr_json_is(json, XR_JSON_BOOLEAN);
    geometry->animated = is_switch ? json->boolean : json || asset->model->clip_count > 0;
    if (geometry->animated && asset->model->clip_count == 0) {
        xr_fail(task, xr_json_place(json), "unknown-clip", "%s has no animation clips", asset->name);
    }
    const xr_json *options =
        xr_json_is(json, XR_JSON_OBJECT) ? xr_check_keys(task, json, XR_KEYS_ANIMATION) : NULL;
    const xr_json *clip = options || is_switch ? xr_json_get(options, "clip") : json;
    geometry->clip = clip ? find_clip(task, asset, clip) : 0;
    geometry->speed = xr_json_get_number(task, options, "speed", 1);
    geometry->start = xr_json_get_number(task, options, "start", 0);
    geometry->loop = xr_json_get_boolean(task, options, "loop", true);
}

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

xr_geometry *xr_read_geometry(xr_loader *loader, xr_model_asset *asset, const xr_json *animation)
{
    xr_task *task = loader->task;
    xr_geometry wanted;
    memset(&wanted, 0, sizeof wanted); /* Its bytes are the key. */
    wanted.model = asset->model;
    read_animation(task, asset, animation, &wanted);
    xr_geometry *geometry = xr_map_get(&loader->geometries, &wanted, sizeof wanted);
    if (geometry) {
        return geometry;
    }
    geometry = xr_copy(task, &wanted, sizeof wanted);
    xr_map_put(task, &loader->geometries, xr_copy(task, &wanted, sizeof wanted), sizeof wanted, geometry);
    geometry->name = asset->name;
    geometry->mesh_count = asset->model->submesh_count;
    geometry->bounds = asset->model->bounds;
    geometry->verbatim = asset->verbatim;
    if (geometry->animated) {
        keep_animated(loader, asset, geometry, animation ? xr_json_place(animation) : asset->place);
    } else {
        XR_PUSH(task, loader->geometry_list, geometry);
    }
    return geometry;
}

xr_geometry *xr_screen_geometry(xr_loader *loader, bool in_clip_space)
{
    static const float corners[] = {0, 0, 0, 0, 2, 0, 2, 0, 0};
    static const float clip_corners[] = {-1, -1, 0, -1, 3, 0, 3, -1, 0};
    xrast_mesh_desc mesh = {.vertex_count = 3, .triangle_count = 1};
    mesh.attributes[XRAST_ATTRIBUTE_POSITION] =
        (xrast_attribute_data){in_clip_space ? clip_corners : corners, 3};
    mesh.attributes[XRAST_ATTRIBUTE_TEXCOORD0] = (xrast_attribute_data){corners, 3};
    xr_model_asset *asset = new_asset(loader, NULL);
    asset->model = model_of_mesh(loader->task, &mesh);
    asset->verbatim = true;
    return xr_read_geometry(loader, asset, NULL);
}

void xr_finish_geometries(xr_loader *loader)
{
    for (size_t i = 0; i < loader->geometry_list.count; i++) {
        xr_geometry_pose(loader->task, loader->geometry_list.items[i], 0);
        loader->geometry_list.items[i]->model = NULL;
    }
    for (size_t i = 0; i < loader->model_list.count; i++) {
        xr_arena_destroy(loader->model_list.items[i]->arena);
    }
}
