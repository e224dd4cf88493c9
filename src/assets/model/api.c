/* The public model: one from model.h, with its textures decoded and its submeshes made into meshes. */
#include <xrast/model.h>

#include "assets/model/model.h"
#include "base/map.h"
#include "base/os.h"
#include "core/adopt.h"

#define NONE SIZE_MAX

/* One pose of one part. It has an arena of its own, so that a playing clip does not pile them up. */
typedef struct shown_pose {
    size_t part, clip; /* or NONE */
    double seconds;
    const char *part_name; /* If not NULL while it is made, this chooses the part. */
    const xrast_model *model;
    xr_arena *arena;
    xrast_submesh *submeshes;
    xr_bounds bounds;
} shown_pose;

/* `content` is the model as it was read, and never changes. `shown` is what its submeshes are now. */
struct xrast_model {
    xr_arena *arena; /* holds it */
    const xr_model *content;
    xrast_model_material *materials; /* by submesh */
    shown_pose shown;
};

typedef struct texture_cache {
    xr_map by_path;
    xr_pixel_allowance allowance;
    const xrast_texture *white;
} texture_cache;

static xrast_texture *make_texture(xr_task *task, xr_image image, bool mipmaps)
{
    const xrast_texture_desc desc = {
        .width = image.width, .height = image.height, .mipmaps = mipmaps, .texels = image.pixels};
    return xr_adopt_texture(task, xrast_texture_create(&desc, task->diagnostics));
}

/* Materials that name one image share its texture, unless they differ on mipmaps. The texture has its own
 * copy of the pixels, so the decoded image goes at once. */
static const xrast_texture *find_texture(xr_task *task, texture_cache *cache, const xr_model_texture *named)
{
    const char *key = xr_format(task, "%d%s", named->mipmaps, named->path);
    xrast_texture *texture = xr_map_get_name(&cache->by_path, key);
    if (!texture) {
        xr_task scratch = xr_task_scratch(task);
        cache->allowance.file_bytes += named->bytes ? named->size : xr_os_status(named->path).size;
        texture =
            make_texture(task, xr_model_texture_decode(&scratch, named, &cache->allowance), named->mipmaps);
        xr_map_put_name(task, &cache->by_path, key, texture);
        xr_arena_destroy(scratch.arena);
    }
    return texture;
}

static xrast_model_material make_material(xr_task *task, texture_cache *cache, const xr_model_material *from)
{
    const xr_model_texture plain = {.sampler = xrast_sampler_default(), .scale = {1, 1}};
    const xr_model_texture *map = from->texture ? from->texture : &plain;
    return (xrast_model_material){
        .name = from->name,
        .color = {(float)from->color[0], (float)from->color[1], (float)from->color[2], (float)from->color[3]},
        .texture = from->texture ? find_texture(task, cache, from->texture) : cache->white,
        .sampler = map->sampler,
        .uv_set = (xrast_attribute)(XRAST_ATTRIBUTE_TEXCOORD0 + map->uv_set),
        .uv_transform = {{(float)map->scale[0], (float)map->shear[0], (float)map->offset[0]},
                         {(float)map->shear[1], (float)map->scale[1], (float)map->offset[1]}},
        .alpha_mode = from->alpha_mode,
        .alpha_cutoff = (float)from->alpha_cutoff,
        .double_sided = from->double_sided};
}

static void *make_pose(xr_task *task, void *data)
{
    shown_pose *made = data;
    made->arena = task->arena;
    const xr_model *posed = xr_model_pose(task, made->model->content, made->clip, made->seconds, false);
    made->part = made->part_name ? xr_model_find_part(task, posed, made->part_name, XR_NOWHERE) : made->part;
    const xr_model *shown = made->part == NONE ? posed : xr_model_part(task, posed, made->part);
    made->bounds = shown->bounds;
    made->submeshes = XR_NEW_ARRAY(task, xrast_submesh, shown->submesh_count);
    for (size_t i = 0; i < shown->submesh_count; i++) {
        const xrast_mesh_desc desc = xr_mesh_with_tangents(task, &shown->submeshes[i].desc);
        made->submeshes[i] = (xrast_submesh){xr_adopt_mesh(task, xrast_mesh_create(&desc, task->diagnostics)),
                                             desc, made->model->materials[i]};
    }
    return made;
}

/* The old pose goes only once the new one is whole. */
static bool show(xrast_model *model, shown_pose wanted, xrast_diagnostics *diagnostics)
{
    wanted.model = model;
    if (!xr_task_make(diagnostics, make_pose, &wanted)) {
        return false;
    }
    xr_arena_destroy(model->shown.arena);
    model->shown = wanted;
    return true;
}

static xrast_model *make_model(xr_task *task, const xr_model *content)
{
    xrast_model *model = XR_NEW(task, xrast_model);
    *model = (xrast_model){
        task->arena, content, XR_NEW_ARRAY(task, xrast_model_material, content->submesh_count), {0}};
    texture_cache cache = {
        .white = make_texture(task, (xr_image){1, 1, false, (uint8_t[]){255, 255, 255, 255}}, false)};
    for (size_t i = 0; i < content->submesh_count; i++) {
        model->materials[i] = make_material(task, &cache, content->submeshes[i].material);
    }
    xr_abandon_unless(task, show(model, (shown_pose){.part = NONE, .clip = NONE}, task->diagnostics));
    return model;
}

static void *load_file(xr_task *task, void *path)
{
    return make_model(task, xr_model_read(task, path, XR_NOWHERE, NULL, NULL));
}

static void *load_primitive(xr_task *task, void *data)
{
    const char *name = data;
    const xr_model *content = xr_model_primitive(task, name);
    if (!content) {
        xr_fail(task, XR_NOWHERE, "unknown-mesh", "there is no primitive named '%s'%s", name,
                xr_did_you_mean(task, name, XR_WORDS(xr_primitive_names)));
    }
    return make_model(task, content);
}

xrast_model *xrast_model_load(const char *path, xrast_diagnostics *diagnostics)
{
    return xr_require(path, "path", diagnostics) ? xr_task_make(diagnostics, load_file, (void *)path) : NULL;
}

xrast_model *xrast_model_primitive(const char *name, xrast_diagnostics *diagnostics)
{
    return xr_require(name, "name", diagnostics) ? xr_task_make(diagnostics, load_primitive, (void *)name)
                                                 : NULL;
}

void xrast_model_destroy(xrast_model *model)
{
    if (model) {
        xr_arena_destroy(model->shown.arena);
        xr_arena_destroy(model->arena);
    }
}

size_t xrast_model_submesh_count(const xrast_model *model)
{
    return model ? model->content->submesh_count : 0;
}

const xrast_submesh *xrast_model_submesh(const xrast_model *model, size_t index)
{
    return model && index < model->content->submesh_count ? &model->shown.submeshes[index] : NULL;
}

const xrast_mesh *xrast_model_mesh(const xrast_model *model)
{
    const xrast_submesh *first = xrast_model_submesh(model, 0);
    return first ? first->mesh : NULL;
}

xrast_box xrast_model_bounds(const xrast_model *model)
{
    const xr_bounds box = model ? model->shown.bounds : (xr_bounds){0};
    return (xrast_box){{(float)box.min.x, (float)box.min.y, (float)box.min.z},
                       {(float)box.max.x, (float)box.max.y, (float)box.max.z}};
}

const char *xrast_model_part_name(const xrast_model *model, size_t index)
{
    return model && index < model->content->part_count ? model->content->parts[index].name : NULL;
}

const char *xrast_model_clip_name(const xrast_model *model, size_t index)
{
    return model && index < model->content->clip_count ? model->content->clips[index].name : NULL;
}

double xrast_model_clip_duration(const xrast_model *model, size_t index)
{
    return model && index < model->content->clip_count ? model->content->clips[index].duration : 0;
}

bool xrast_model_show_part(xrast_model *model, const char *name, xrast_diagnostics *diagnostics)
{
    if (!xr_require(model, "model", diagnostics)) {
        return false;
    }
    return show(model, (shown_pose){NONE, model->shown.clip, model->shown.seconds, .part_name = name},
                diagnostics);
}

bool xrast_model_pose(xrast_model *model, size_t clip, double seconds, xrast_diagnostics *diagnostics)
{
    if (!xr_require(model, "model", diagnostics)) {
        return false;
    }
    if (clip >= model->content->clip_count) {
        return XR_REFUSE(diagnostics, "unknown-clip",
                         "there is no clip %zu: the model has %zu, counted from 0", clip,
                         model->content->clip_count);
    }
    return show(model, (shown_pose){.part = model->shown.part, .clip = clip, .seconds = seconds},
                diagnostics);
}
