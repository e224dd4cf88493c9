/* Textures: from files, from stock, and those that a frame fills. Each image is decoded once for all
 * the values that use it alike. */
#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "base/text.h"
#include "core/adopt.h"
#include "unity/pipeline/cache.h"
#include "unity/pipeline/cube.h"
#include "unity/pipeline/loader.h"
#include "unity/project/project.h"

enum { MAX_STACKED_TEXELS = 1 << 26, BYTES_PER_TEXEL = 11 /* with its smaller levels */ };

/* A Unity project often has dozens of large, plain textures, whose files are small. */
enum { PROJECT_PIXELS = 1 << 27 };

/* Where texels come from: a stock texture, a model's image, or files that are stacked top down. */
typedef struct image_job {
    const xr_stock_texture *stock;
    const xr_model_texture *of_model;
    xr_strings paths;
    const xr_image_import *import;    /* For the file of an editor's material, which may fail to be read. */
    const xr_stock_texture *stand_in; /* If it does. */
    int32_t layers;                   /* To cut the stack into. */
    bool mipmaps, srgb;
    xr_place place;
    xr_texels *texels;
    xr_pixel_allowance *allowance;
    xrast_scene_cache *cache;
} image_job;

static const xrast_texture *make_texture(xr_task *task, const xrast_texture_desc *desc)
{
    return xr_adopt_texture(task, xrast_texture_create(desc, task->diagnostics));
}

static xr_texels *new_texels(xr_task *task, const char *name)
{
    xr_texels *texels = XR_NEW(task, xr_texels);
    texels->name = name;
    texels->texel_size = (xr_scene_value){.scope = XR_SCOPE_TEXELS, .count = 4, .texels = texels};
    return texels;
}

static xr_image stack_images(xr_task *task, const image_job *job)
{
    xr_image stack = xr_image_read(task, job->paths.items[0], job->place, job->allowance);
    const size_t size = (size_t)stack.width * (size_t)stack.height * 4;
    if (job->paths.count == 1) {
        return stack;
    }
    if (size / 4 > MAX_STACKED_TEXELS / job->paths.count) {
        xr_fail(task, job->place, "limit-exceeded", "these images have more than %d pixels together",
                MAX_STACKED_TEXELS);
    }
    uint8_t *pixels = memcpy(xr_alloc(task, job->paths.count, size), stack.pixels, size);
    for (size_t i = 1; i < job->paths.count; i++) {
        xr_task scratch = xr_task_scratch(task);
        const xr_image image = xr_image_read(&scratch, job->paths.items[i], job->place, job->allowance);
        if (image.width != stack.width || image.height != stack.height) {
            xr_fail(task, job->place, "texture-layers",
                    "the images of one texture must be of one size: %s is %dx%d, and %s is %dx%d",
                    job->paths.items[0], stack.width, stack.height, job->paths.items[i], image.width,
                    image.height);
        }
        memcpy(pixels + i * size, image.pixels, size);
        xr_arena_destroy(scratch.arena);
    }
    stack.pixels = pixels;
    stack.height *= (int32_t)job->paths.count;
    return stack;
}

static xr_image paint(xr_task *task, const xr_stock_texture *stock)
{
    return (xr_image){stock->side, stock->side, true, xr_stock_texture_paint(task, stock)};
}

typedef struct importing {
    const image_job *job;
    xr_image image;
} importing;

static void read_imported(xr_task *task, void *data)
{
    importing *step = data;
    step->image = stack_images(task, step->job);
}

static xr_image import_image(xr_task *task, const image_job *job)
{
    importing step = {.job = job};
    xrast_diagnostics *found = xr_make_diagnostics(task);
    if (xr_task_run(task->arena, found, read_imported, &step)) {
        return xr_import_image(task, step.image, job->import);
    }
    if (xrast_diagnostics_find(found, "out-of-memory") || xrast_diagnostics_find(found, "limit-exceeded")) {
        xr_diagnostics_append(task->diagnostics, found);
        xr_abandon(task);
    }
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING,
              (xr_place){xr_source_from_binary(task, job->paths.items[0], "", 0), 0}, "missing-asset",
              "materials are drawn without this texture: %s",
              xrast_diagnostics_get(found, xrast_diagnostics_count(found) - 1)->message);
    return xr_import_image(task, paint(task, job->stand_in), &(xr_image_import){.cube = job->import->cube});
}

static xr_image decode(xr_task *task, const image_job *job)
{
    if (job->stock || job->import) {
        return job->stock ? paint(task, job->stock) : import_image(task, job);
    }
    return job->of_model ? xr_model_texture_decode(task, job->of_model, job->allowance)
                         : stack_images(task, job);
}

static const void *make_image(xr_task *task, void *data, uint64_t *bytes)
{
    const image_job *job = data;
    xr_task scratch = xr_task_scratch(task);
    const xr_image image = decode(&scratch, job);
    if (image.height % job->layers) {
        xr_fail(task, job->place, "texture-layers",
                "an image %d pixels high cannot be cut into %d equal layers", image.height, job->layers);
    }
    xrast_texture_desc desc = xrast_texture_desc_default();
    desc.width = image.width;
    desc.height = image.height / job->layers;
    desc.layers = job->layers;
    desc.format = job->srgb ? XRAST_TEXEL_SRGB8_A8 : XRAST_TEXEL_RGBA8;
    desc.mipmaps = job->mipmaps;
    desc.texels = image.pixels;
    const xrast_texture *texture = make_texture(task, &desc);
    *bytes = (uint64_t)image.width * (uint64_t)image.height * BYTES_PER_TEXEL;
    xr_arena_destroy(scratch.arena);
    return texture;
}

static void load_image(xr_task *task, void *data)
{
    image_job *job = data;
    const uint8_t *import = (const uint8_t *)job->import;
    xr_text key = {0};
    xr_text_format(task, &key, "%d %d %d %s ", job->layers, job->mipmaps, job->srgb,
                   job->stock ? job->stock->name : "");
    for (size_t i = 0; import && i < sizeof *job->import; i++) {
        xr_text_format(task, &key, "%02x", import[i]);
    }
    for (size_t i = 0; i < job->paths.count; i++) {
        xr_cache_key_add_file(task, &key, job->paths.items[i]);
    }
    job->texels->texture = xr_cache_get(task, job->of_model ? NULL : job->cache, key.items, make_image, job);
}

/* A file adds to the allowance once, however often it is used. Returns one spelling for all its paths. */
static const char *count_file(xr_loader *loader, const char *path)
{
    xr_assets *assets = loader->assets;
    const char *identity = xr_path_resolve(loader->keeper, path);
    if (!xr_map_get_name(&assets->image_files, identity)) {
        xr_map_put_name(loader->keeper, &assets->image_files, identity, assets);
        assets->pixel_allowance.file_bytes += xr_os_status(path).size;
    }
    return identity;
}

static void count_embedded(xr_loader *loader, const xr_model_texture *texture)
{
    xr_assets *assets = loader->assets;
    const void *bytes = texture->bytes;
    if (!xr_map_get(&assets->image_files, &bytes, sizeof bytes)) {
        xr_map_put(loader->keeper, &assets->image_files, xr_copy(loader->keeper, &bytes, sizeof bytes),
                   sizeof bytes, assets);
        assets->pixel_allowance.file_bytes += texture->size;
    }
}

static const char *image_key(xr_loader *loader, const image_job *job, const char *name)
{
    xr_text key = {0};
    xr_text_format(loader->keeper, &key, "%d %d %d %d %d %s", job->of_model != NULL, job->import != NULL,
                   job->layers, job->mipmaps, job->srgb, job->paths.count ? "" : name);
    for (size_t i = 0; i < job->paths.count; i++) {
        xr_text_format(loader->keeper, &key, "\n%s", count_file(loader, job->paths.items[i]));
    }
    return key.items;
}

static xr_texels *request_image(xr_loader *loader, image_job job, const char *name)
{
    xr_task *keeper = loader->keeper;
    const char *key = image_key(loader, &job, name);
    job.texels = xr_map_get_name(&loader->assets->images, key);
    /* An earlier call may have failed to read it. */
    if (job.texels && (job.texels->texture || xr_map_get_name(&loader->queued_images, key))) {
        return job.texels;
    }
    job.allowance = &loader->assets->pixel_allowance;
    job.cache = loader->assets->cache;
    job.texels = new_texels(keeper, xr_string_copy(keeper, name));
    if (job.stock) {
        load_image(keeper, &job);
    } else {
        xr_map_put_name(keeper, &loader->queued_images, key, job.texels);
        xr_jobs_add(keeper, &loader->jobs, load_image, xr_copy(keeper, &job, sizeof job));
    }
    xr_map_put_name(keeper, &loader->assets->images, key, job.texels);
    return job.texels;
}

/* Values. */

static xr_scene_value *tiled_value(xr_task *task, xr_texels *texels, xrast_sampler sampler,
                                   const double scale[2], const double offset[2])
{
    const double tiling[] = {scale[0], scale[1], offset[0], offset[1]};
    const xr_texture_use use = {texels, sampler, xr_numbers_value(task, tiling, XR_COUNT(tiling))};
    xr_scene_value *value = XR_NEW(task, xr_scene_value);
    value->kind = XR_VALUE_TEXTURE;
    value->texture = xr_copy(task, &use, sizeof use);
    return value;
}

/* A value without tiling, which the map keeps under the texels' name. */
static xr_scene_value *keep_value(xr_loader *loader, xr_map *map, xr_texels *texels, xrast_sampler sampler)
{
    xr_scene_value *value =
        tiled_value(loader->keeper, texels, sampler, (const double[]){1, 1}, (const double[]){0, 0});
    xr_map_put_name(loader->keeper, map, texels->name, value);
    return value;
}

xr_scene_value *xr_stock_texture_value(xr_loader *loader, const char *name)
{
    const xr_stock_texture *stock = xr_stock_texture_find(name);
    stock = stock ? stock : xr_stock_texture_find("gray");
    xr_scene_value *value = xr_map_get_name(&loader->assets->images, stock->name);
    const image_job job = {
        .stock = stock, .layers = 1, .mipmaps = true, .srgb = loader->scene->linear && stock->is_color};
    return value ? value
                 : keep_value(loader, &loader->assets->images, request_image(loader, job, stock->name),
                              xrast_sampler_default());
}

xr_scene_value *xr_made_texture_value(xr_loader *loader, const char *name,
                                      xrast_texture_desc (*draw)(xr_task *task, const xrast_scene *scene),
                                      xrast_sampler sampler)
{
    xr_scene_value *value = xr_map_get_name(&loader->assets->images, name);
    if (value) {
        return value;
    }
    xr_task scratch = xr_task_scratch(loader->task);
    const xrast_texture_desc desc = draw(&scratch, loader->scene);
    xr_texels *texels = new_texels(loader->keeper, name);
    texels->texture = make_texture(loader->keeper, &desc);
    xr_arena_destroy(scratch.arena);
    return keep_value(loader, &loader->assets->images, texels, sampler);
}

static const xrast_texture *stock_texture(xr_loader *loader, const char *name)
{
    return xr_stock_texture_value(loader, name)->texture->texels->texture;
}

xr_scene_value *xr_capture(xr_loader *loader, const char *name)
{
    xr_assets *assets = loader->assets;
    xr_scene_value *value = xr_map_get_name(&assets->captures, name);
    if (value) {
        return value;
    }
    const xr_render_texture_desc *drawn = xr_map_get_name(&assets->render_textures, name);
    const bool depth = drawn ? drawn->buffers.depth_only
                             : strcmp(name, XR_DEPTH_TEXTURE) == 0 || strcmp(name, XR_SHADOW_MAP) == 0;
    const bool normals = strcmp(name, XR_DEPTH_NORMALS_TEXTURE) == 0 || strcmp(name, XR_NORMALS_TEXTURE) == 0;
    xr_texels *texels = new_texels(loader->keeper, xr_string_copy(loader->keeper, name));
    texels->capture = (uint32_t)assets->captures.count + 1;
    texels->texture = stock_texture(loader, depth ? "white" : normals ? "bump" : drawn ? "black" : "gray");
    texels->reversed_blank = depth ? stock_texture(loader, "black") : NULL;
    const xrast_filter filter = depth || normals ? XRAST_FILTER_POINT : XRAST_FILTER_BILINEAR;
    return keep_value(loader, &assets->captures, texels, (xrast_sampler){filter, XRAST_WRAP_CLAMP});
}

xr_scene_value *xr_model_texture_value(xr_loader *loader, const xr_model_texture *texture)
{
    image_job job = {
        .of_model = texture, .layers = 1, .mipmaps = texture->mipmaps, .srgb = loader->scene->linear};
    if (texture->bytes) {
        count_embedded(loader, texture);
    } else {
        XR_PUSH(loader->keeper, job.paths, texture->path);
        xr_note_file(loader, texture->path);
    }
    return tiled_value(loader->task, request_image(loader, job, texture->path), texture->sampler,
                       texture->scale, texture->offset);
}

/* Textures of the description. */

static bool holds_color(const xr_property *property, const xr_stock_texture *stock)
{
    const bool normal_map = property && (xr_property_attribute(property, "Normal") ||
                                         xr_equal_ignoring_case(property->texture, "bump"));
    return stock ? stock->is_color : !normal_map;
}

static const char *find_image(xr_loader *loader, xr_placed_text name)
{
    xr_task *task = loader->task;
    const xr_description *given = loader->scene->given;
    if (strchr(name.text, '.')) {
        return xr_find_file(loader, name, "texture");
    }
    xr_strings known = {0};
    for (size_t i = 0; i < xr_stock_texture_count; i++) {
        XR_PUSH(task, known, xr_stock_textures[i].name);
    }
    for (size_t i = 0; i < given->render_textures.count; i++) {
        XR_PUSH(task, known, given->render_textures.items[i]->name);
    }
    xr_fail(task, name.place, "unknown-texture",
            "\"%s\" is no stock texture, camera's target or image file%s", name.text,
            xr_did_you_mean(task, name.text, known.items, known.count, sizeof *known.items));
}

static xr_texels *given_image(xr_loader *loader, const xr_texture_desc *given, const xr_property *property)
{
    const xr_placed_text *first = given->files.items;
    image_job job = {.layers = given->layers, .mipmaps = given->mipmaps, .place = first->place};
    job.stock = given->files.count == 1 ? xr_stock_texture_find(first->text) : NULL;
    for (size_t i = 0; !job.stock && i < given->files.count; i++) {
        XR_PUSH(loader->keeper, job.paths, find_image(loader, first[i]));
    }
    if (given->import) {
        const xr_stock_texture *usual = property ? xr_stock_texture_find(property->texture) : NULL;
        loader->assets->pixel_allowance.granted = PROJECT_PIXELS;
        job.import = given->import;
        job.stand_in = usual ? usual : xr_stock_texture_find("gray");
        job.layers = given->import->cube ? XR_CUBE_FACES : 1;
    }
    job.srgb = loader->scene->linear && (given->has_srgb ? given->srgb : holds_color(property, job.stock));
    return request_image(loader, job, job.stock ? job.stock->name : first->text);
}

static xrast_sampler sampler_of(const xr_texture_desc *given, xrast_wrap usual)
{
    return (xrast_sampler){given->filter,
                           given->has_wrap ? xrast_wrap_axes(given->wrap_u, given->wrap_v) : usual};
}

xr_scene_value *xr_load_texture(xr_loader *loader, const xr_texture_desc *given, const xr_property *property)
{
    if (given->made) {
        xr_texels *made =
            new_texels(loader->task, given->files.count ? given->files.items->text : "the program's texture");
        made->texture = given->made;
        return tiled_value(loader->task, made, sampler_of(given, XRAST_WRAP_REPEAT), given->scale,
                           given->offset);
    }
    const char *name = given->files.items->text;
    const bool drawn = given->files.count == 1 && xr_map_get_name(&loader->assets->render_textures, name);
    xr_texels *texels =
        drawn ? xr_capture(loader, name)->texture->texels : given_image(loader, given, property);
    const xrast_sampler sampler = sampler_of(given, drawn ? XRAST_WRAP_CLAMP : XRAST_WRAP_REPEAT);
    return tiled_value(loader->task, texels, sampler, given->scale, given->offset);
}
