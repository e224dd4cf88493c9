/* Textures from files and from stock. Each image is decoded once for all the values that use it alike. */
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"
#include "unity/pipeline/stock_textures.h"

enum { MAX_LAYERS = 2048, MAX_STACKED_TEXELS = 1 << 26 };

/* Where texels come from: a stock texture, an image inside a model, or files that are stacked top down. */
typedef struct image_job {
    const xr_stock_texture *stock;
    const xr_model_texture *embedded;
    xr_strings paths;
    int32_t layers; /* To cut the stack into. */
    bool mipmaps, srgb;
    xr_place place;
    xr_texels *texels;
    xr_pixel_allowance *allowance;
} image_job;

static void release_texture(void *texture)
{
    xrast_texture_destroy(texture);
}

xrast_texture *xr_make_texture(xr_task *task, const xrast_texture_desc *desc)
{
    xrast_texture *texture = xrast_texture_create(desc, task->diagnostics);
    if (!texture) {
        xr_abandon(task);
    }
    xr_defer(task, release_texture, texture);
    return texture;
}

xr_texels *xr_texels_create(xr_task *task, const char *name)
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

static xr_image decode(xr_task *task, const image_job *job)
{
    if (job->stock) {
        return (xr_image){job->stock->side, job->stock->side, true, xr_stock_texture_paint(task, job->stock)};
    }
    return job->embedded ? xr_image_decode(task, job->embedded->path, job->embedded->bytes,
                                           job->embedded->size, job->allowance)
                         : stack_images(task, job);
}

static void load_image(xr_task *task, void *data)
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
    job->texels->texture = xr_make_texture(task, &desc);
    xr_arena_destroy(scratch.arena);
}

/* A file adds to the allowance once, however often it is used. */
static const char *count_file(xr_loader *loader, const char *path)
{
    const char *identity = xr_file_identity(loader->task, path);
    struct stat status;
    if (!xr_map_get_name(&loader->image_files, identity) && stat(path, &status) == 0) {
        xr_map_put_name(loader->task, &loader->image_files, identity, loader);
        loader->pixel_allowance.file_bytes += (uint64_t)status.st_size;
    }
    return identity;
}

static const char *image_key(xr_loader *loader, const image_job *job, const char *name)
{
    xr_task *task = loader->task;
    xr_text key = {0};
    xr_text_format(task, &key, "%d %d %d %s", job->layers, job->mipmaps, job->srgb,
                   job->paths.count ? "" : name);
    for (size_t i = 0; i < job->paths.count; i++) {
        xr_text_format(task, &key, "\n%s", count_file(loader, job->paths.items[i]));
    }
    return key.items;
}

static xr_texels *request_image(xr_loader *loader, image_job job, const char *name)
{
    xr_task *task = loader->task;
    const char *key = image_key(loader, &job, name);
    job.texels = xr_map_get_name(&loader->images, key);
    if (job.texels) {
        return job.texels;
    }
    job.allowance = &loader->pixel_allowance;
    job.texels = xr_texels_create(task, xr_string_copy(task, name));
    xr_map_put_name(task, &loader->images, key, job.texels);
    if (job.stock && !job.stock->paint) {
        load_image(task, &job);
    } else {
        xr_jobs_add(task, &loader->jobs, load_image, xr_copy(task, &job, sizeof job));
    }
    return job.texels;
}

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

xr_scene_value *xr_texture_value(xr_task *task, xr_texels *texels, xrast_sampler sampler)
{
    return tiled_value(task, texels, sampler, (const double[]){1, 1}, (const double[]){0, 0});
}

xr_scene_value *xr_stock_texture_value(xr_loader *loader, const char *name)
{
    const xr_stock_texture *stock = xr_stock_texture_find(name);
    stock = stock ? stock : xr_stock_texture_find("gray");
    xr_scene_value *value = xr_map_get_name(&loader->images, stock->name);
    if (!value) {
        const image_job job = {
            .stock = stock, .layers = 1, .mipmaps = true, .srgb = loader->scene->linear && stock->is_color};
        value =
            xr_texture_value(loader->task, request_image(loader, job, stock->name), xrast_sampler_default());
        xr_map_put_name(loader->task, &loader->images, stock->name, value);
    }
    return value;
}

static void count_embedded(xr_loader *loader, const xr_model_texture *texture)
{
    if (!xr_map_get(&loader->image_files, &texture->bytes, sizeof texture->bytes)) {
        xr_map_put(loader->task, &loader->image_files, &texture->bytes, sizeof texture->bytes, loader);
        loader->pixel_allowance.file_bytes += texture->size;
    }
}

xr_scene_value *xr_model_texture_value(xr_loader *loader, const xr_model_texture *texture, xr_place place)
{
    image_job job = {.layers = 1, .mipmaps = texture->mipmaps, .srgb = loader->scene->linear, .place = place};
    if (texture->bytes) {
        job.embedded = texture;
        count_embedded(loader, texture);
    } else {
        XR_PUSH(loader->task, job.paths, texture->path);
        xr_note_file(loader, texture->path);
    }
    return tiled_value(loader->task, request_image(loader, job, texture->path), texture->sampler,
                       texture->scale, texture->offset);
}

bool xr_is_texture_name(const xr_loader *loader, const char *name)
{
    return xr_map_get_name(&loader->render_textures.map, name) || xr_stock_texture_find(name);
}

static bool holds_color(const xr_property *property, const xr_stock_texture *stock)
{
    const bool normal_map = property && (xr_property_attribute(property, "Normal") ||
                                         xr_equal_ignoring_case(property->texture, "bump"));
    return stock ? stock->is_color : !normal_map;
}

static const char *find_image(xr_loader *loader, const xr_json *file)
{
    const char *name = xr_json_path(loader->task, file, "file");
    if (!strchr(name, '.')) {
        xr_strings known = {0};
        for (size_t i = 0; i < xr_stock_texture_count + loader->render_textures.names.count; i++) {
            XR_PUSH(loader->task, known,
                    i < xr_stock_texture_count
                        ? xr_stock_textures[i].name
                        : loader->render_textures.names.items[i - xr_stock_texture_count]);
        }
        xr_fail(loader->task, xr_json_place(file), "unknown-texture",
                "\"%s\" is no stock texture, camera's target or image file%s", name,
                xr_suggestion(loader->task, name, known.items, known.count));
    }
    return xr_find_file(loader, file, "texture");
}

static xr_texels *read_image(xr_loader *loader, const xr_json *file, const xr_json *options,
                             const xr_property *property)
{
    xr_task *task = loader->task;
    const xr_items files = xr_one_or_more(file);
    if (files.count == 0 || files.count > MAX_LAYERS) {
        xr_fail(task, xr_json_place(file), "texture-layers", "\"file\" must list from 1 to %d images",
                MAX_LAYERS);
    }
    image_job job = {.place = xr_json_place(file)};
    job.stock = xr_json_is(file, XR_JSON_STRING) ? xr_stock_texture_find(file->string) : NULL;
    for (size_t i = 0; !job.stock && i < files.count; i++) {
        XR_PUSH(task, job.paths, find_image(loader, &files.items[i]));
    }
    job.layers = (int32_t)xr_json_get_integer(task, options, "layers", 1, MAX_LAYERS, (int64_t)files.count);
    job.mipmaps = xr_json_get_boolean(task, options, "mipmaps", true);
    job.srgb =
        xr_json_get_boolean(task, options, "srgb", holds_color(property, job.stock)) && loader->scene->linear;
    return request_image(loader, job, job.stock ? job.stock->name : files.items->string);
}

xr_scene_value *xr_read_texture(xr_loader *loader, const xr_json *json, const char *name,
                                const xr_property *property)
{
    xr_task *task = loader->task;
    const xr_json *options =
        xr_json_is(json, XR_JSON_OBJECT) ? xr_check_keys(task, json, XR_KEYS_TEXTURE) : NULL;
    if (!options && (!xr_json_is(json, XR_JSON_STRING) || json->string[0] == '#')) {
        xr_fail(
            task, xr_json_place(json), "value-type",
            "\"%s\" is a texture: give a path, a stock name such as \"white\", or an object with \"file\"",
            name);
    }
    const xr_json *file = options ? xr_json_require(task, options, "file") : json;
    const bool drawn =
        xr_json_is(file, XR_JSON_STRING) && xr_map_get_name(&loader->render_textures.map, file->string);
    xr_texels *texels = drawn ? xr_capture(loader, file->string)->texture->texels
                              : read_image(loader, file, options, property);
    const xrast_sampler sampler = {
        (xrast_filter)xr_read_word(task, options, XR_WORDS_FILTER, XRAST_FILTER_BILINEAR),
        (xrast_wrap)xr_read_word(task, options, XR_WORDS_WRAP, drawn ? XRAST_WRAP_CLAMP : XRAST_WRAP_REPEAT),
    };
    double scale[] = {1, 1};
    double offset[] = {0, 0};
    xr_json_get_numbers(task, options, "scale", scale, 2);
    xr_json_get_numbers(task, options, "offset", offset, 2);
    return tiled_value(task, texels, sampler, scale, offset);
}
