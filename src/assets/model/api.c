/* The public model: one from model.h, with its textures decoded and its submeshes made into meshes. */
#include <xrast/model.h>

#include "assets/model/model.h"
#include "base/map.h"
#include "base/os.h"
#include "base/text.h"
#include "core/adopt.h"

#define NONE SIZE_MAX

_Static_assert((int)XRAST_ALPHA_CUTOUT == XR_ALPHA_CUTOUT && (int)XRAST_ALPHA_BLEND == XR_ALPHA_BLEND,
               "the modes agree");

/* One pose of one part. It has an arena of its own, so that a playing clip does not pile them up. */
typedef struct shape {
    size_t part, clip; /* or NONE */
    double seconds;
    xr_arena *arena;
    xrast_submesh *submeshes;
    xr_bounds bounds;
} shape;

struct xrast_model {
    xr_arena *arena; /* holds it */
    const xr_model *content;
    xrast_model_material *materials; /* by submesh */
    shape shown;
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
        .alpha_mode = (xrast_alpha_mode)from->alpha_mode,
        .alpha_cutoff = (float)from->alpha_cutoff,
        .double_sided = from->double_sided};
}

typedef struct shaping {
    const xrast_model *model;
    const char *part_name; /* If not NULL, it chooses the part. */
    shape wanted;
} shaping;

static void make_shape(xr_task *task, void *data)
{
    shaping *job = data;
    shape *made = &job->wanted;
    const xr_model *posed = xr_model_pose(task, job->model->content, made->clip, made->seconds, false);
    made->part = job->part_name ? xr_model_find_part(task, posed, job->part_name, XR_NOWHERE) : made->part;
    const xr_model *shown = made->part == NONE ? posed : xr_model_part(task, posed, made->part);
    made->bounds = shown->bounds;
    made->submeshes = XR_NEW_ARRAY(task, xrast_submesh, shown->submesh_count);
    for (size_t i = 0; i < shown->submesh_count; i++) {
        const xrast_mesh_desc desc = xr_mesh_with_tangents(task, &shown->submeshes[i].desc);
        made->submeshes[i] = (xrast_submesh){xr_adopt_mesh(task, xrast_mesh_create(&desc, task->diagnostics)),
                                             desc, job->model->materials[i]};
    }
}

static bool reshape(xrast_model *model, shape wanted, const char *part_name, xrast_diagnostics *diagnostics)
{
    shaping job = {model, part_name, wanted};
    job.wanted.arena = xr_arena_create(diagnostics);
    if (!xr_task_run(job.wanted.arena, diagnostics, make_shape, &job)) {
        xr_arena_destroy(job.wanted.arena);
        return false;
    }
    xr_arena_destroy(model->shown.arena);
    model->shown = job.wanted;
    return true;
}

typedef struct loading {
    const char *name;
    bool is_primitive;
    xrast_model *model;
} loading;

static void load_task(xr_task *task, void *data)
{
    loading *job = data;
    const xr_model *content = job->is_primitive ? xr_model_primitive(task, job->name)
                                                : xr_model_read(task, job->name, XR_NOWHERE, NULL);
    if (!content) {
        xr_fail(task, XR_NOWHERE, "unknown-mesh", "there is no primitive named '%s'%s", job->name,
                xr_did_you_mean(task, job->name, xr_primitive_names, XR_PRIMITIVE_COUNT,
                                sizeof *xr_primitive_names));
    }
    xrast_model *model = job->model = XR_NEW(task, xrast_model);
    *model = (xrast_model){
        task->arena, content, XR_NEW_ARRAY(task, xrast_model_material, content->submesh_count), {0}};
    texture_cache cache = {
        .white = make_texture(task, (xr_image){1, 1, false, (uint8_t[]){255, 255, 255, 255}}, false)};
    for (size_t i = 0; i < content->submesh_count; i++) {
        model->materials[i] = make_material(task, &cache, content->submeshes[i].material);
    }
    if (!reshape(model, (shape){.part = NONE, .clip = NONE}, NULL, task->diagnostics)) {
        xr_abandon(task);
    }
}

static xrast_model *load(loading job, xrast_diagnostics *diagnostics)
{
    xr_arena *arena = xr_arena_create(diagnostics);
    if (!xr_task_run(arena, diagnostics, load_task, &job)) {
        xr_arena_destroy(arena);
        return NULL;
    }
    return job.model;
}

xrast_model *xrast_model_load(const char *path, xrast_diagnostics *diagnostics)
{
    return xr_require(path, "path", diagnostics) ? load((loading){.name = path}, diagnostics) : NULL;
}

xrast_model *xrast_model_primitive(const char *name, xrast_diagnostics *diagnostics)
{
    return xr_require(name, "name", diagnostics)
               ? load((loading){.name = name, .is_primitive = true}, diagnostics)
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
    return xr_require(model, "model", diagnostics) &&
           reshape(model, (shape){.part = NONE, .clip = model->shown.clip, .seconds = model->shown.seconds},
                   name, diagnostics);
}

bool xrast_model_pose(xrast_model *model, size_t clip, double seconds, xrast_diagnostics *diagnostics)
{
    if (!xr_require(model, "model", diagnostics)) {
        return false;
    }
    if (clip >= model->content->clip_count) {
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "unknown-clip",
                  "there is no clip %zu: the model has %zu, counted from 0", clip,
                  model->content->clip_count);
        return false;
    }
    return reshape(model, (shape){.part = model->shown.part, .clip = clip, .seconds = seconds}, NULL,
                   diagnostics);
}
