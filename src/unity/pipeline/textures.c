/* Textures: from files, from stock, from the engine, and those that a frame fills. Each image is decoded once
 * for all the values that use it alike. */
#include <math.h>
#include <string.h>

#include "base/os.h"
#include "base/path.h"
#include "core/adopt.h"
#include "core/color.h"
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
    xr_assets *assets;
} image_job;

static xr_texels *new_texels(xr_task *task, const char *name)
{
    xr_texels *texels = XR_NEW(task, xr_texels);
    texels->name = name;
    texels->texel_size = (xr_scene_value){.scope = XR_SCOPE_TEXELS, .count = 4, .texels = texels};
    return texels;
}

/* Several files of one size become one tall image, with the first at the top. */
static xr_image stack_images(xr_task *task, const image_job *job)
{
    xr_image stack = xr_image_read(task, job->paths.items[0], job->place, &job->assets->pixel_allowance);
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
        const xr_image image =
            xr_image_read(&scratch, job->paths.items[i], job->place, &job->assets->pixel_allowance);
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

typedef struct importing {
    const image_job *job;
    xr_image image;
} importing;

static void read_imported(xr_task *task, void *data)
{
    importing *step = data;
    step->image = stack_images(task, step->job);
}

/* An editor's texture that cannot be read does not stop the scene: its property's default stands in. */
static xr_image import_image(xr_task *task, const image_job *job)
{
    importing step = {.job = job};
    xrast_diagnostics *said = xr_make_diagnostics(task);
    const xrast_diagnostic *failure = xr_task_try(task, said, read_imported, &step);
    if (!failure) {
        return xr_import_image(task, step.image, job->import);
    }
    if (xrast_diagnostics_find(said, "limit-exceeded")) {
        xr_diagnostics_append(task->diagnostics, said);
        xr_abandon(task);
    }
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, xr_place_in_file(task, job->paths.items[0]),
              "missing-asset", "materials are drawn without this texture: %s", failure->message);
    return xr_import_image(task, xr_stock_texture_paint(task, job->stand_in),
                           &(xr_image_import){.cube = job->import->cube});
}

static xr_image decode(xr_task *task, const image_job *job)
{
    if (job->stock || job->import) {
        return job->stock ? xr_stock_texture_paint(task, job->stock) : import_image(task, job);
    }
    return job->of_model ? xr_model_texture_decode(task, job->of_model, &job->assets->pixel_allowance)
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
    const xrast_texture_desc desc = {image.width,  image.height / job->layers,
                                     job->layers,  job->srgb ? XRAST_TEXEL_SRGB8_A8 : XRAST_TEXEL_RGBA8,
                                     job->mipmaps, .texels = image.pixels};
    const xrast_texture *texture = xr_adopt_texture(task, xrast_texture_create(&desc, task->diagnostics));
    *bytes = (uint64_t)image.width * (uint64_t)image.height * BYTES_PER_TEXEL;
    xr_arena_destroy(scratch.arena);
    return texture;
}

/* A model's own image may lie inside the model, so no file would tell the cache whether it has changed.
 * Any other is kept under all that decides its texels: its layout, its import settings and its files. */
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
    job->texels->texture =
        xr_cache_get(task, job->of_model ? NULL : job->assets->cache, key.items, make_image, job);
}

/* Within one scene, requests with the same key share their texels. This also adds each file to the
 * allowance of pixels: once, however often and by whatever path it is used. */
static const char *image_key(xr_loader *loader, const image_job *job, const char *name)
{
    xr_task *keeper = loader->keeper;
    xr_text key = {0};
    xr_text_format(keeper, &key, "%d %d %d %d %d %s", job->of_model != NULL, job->import != NULL, job->layers,
                   job->mipmaps, job->srgb, job->paths.count ? "" : name);
    for (size_t i = 0; i < job->paths.count; i++) {
        const char *identity = xr_path_resolve(keeper, job->paths.items[i]);
        if (xr_map_add_name(keeper, &loader->assets->image_files, identity)) {
            loader->assets->pixel_allowance.file_bytes += xr_os_status(job->paths.items[i]).size;
        }
        xr_text_format(keeper, &key, "\n%s", identity);
    }
    return key.items;
}

/* A stock texture is painted at once. A file is queued, so that all can be decoded side by side. */
static xr_texels *request_image(xr_loader *loader, image_job job, const char *name)
{
    xr_task *keeper = loader->keeper;
    const char *key = image_key(loader, &job, name);
    job.texels = xr_map_get_name(&loader->assets->images, key);
    /* An earlier call may have failed to read it. */
    if (job.texels && (job.texels->texture || xr_map_get_name(&loader->queued_images, key))) {
        return job.texels;
    }
    job.assets = loader->assets;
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
    const xr_texture_use use = {texels, sampler, *xr_numbers_value(task, tiling, XR_COUNT(tiling))};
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

static const xrast_texture *stock_texture(xr_loader *loader, const char *name)
{
    return xr_stock_texture_value(loader, name)->texture->texels->texture;
}

/* Until its first copy it holds what means "nothing here": the far plane, a flat normal, or black for a
 * camera's target. Any other is grey, as an unset texture is in Unity. */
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
    if (!texture->bytes) {
        XR_PUSH(loader->keeper, job.paths, texture->path);
        xr_note_file(loader->options, texture->path);
    } else if (xr_map_add(loader->keeper, &loader->assets->image_files, &texture->bytes,
                          sizeof texture->bytes)) {
        loader->assets->pixel_allowance.file_bytes += texture->size;
    }
    return tiled_value(loader->task, request_image(loader, job, texture->path), texture->sampler,
                       texture->scale, texture->offset);
}

/* Textures of the description. */

/* A normal map is told by its attribute, or by its default. */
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
    xr_strings names = {0};
    for (size_t i = 0; i < xr_stock_texture_count; i++) {
        XR_PUSH(task, names, xr_stock_textures[i].name);
    }
    for (size_t i = 0; i < given->render_textures.count; i++) {
        XR_PUSH(task, names, given->render_textures.items[i]->name);
    }
    xr_fail(task, name.place, "unknown-texture",
            "\"%s\" is no stock texture, camera's target or image file%s", name.text,
            xr_did_you_mean(task, name.text, names.items, names.count, sizeof *names.items));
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

/* The textures that Unity's engine supplies by name: the shapes of lights, reflections, and a pattern for
 * dithering. */

/* A point light's strength by the square of the distance, as a share of its range. It is 1 / (1 + 25 u),
 * which alone would never reach 0, so it also fades out from 0.8 of the range, where 1 - u is 0.36. */
static xrast_texture_desc paint_falloff(xr_task *task)
{
    enum { WIDTH = 1024 };
    float *strengths = XR_NEW_ARRAY(task, float, WIDTH);
    for (int i = 0; i < WIDTH; i++) {
        const double u = (i + 0.5) / WIDTH;
        strengths[i] = (float)(fmin(1, (1 - u) / 0.36) / (1 + 25 * u));
    }
    return (xrast_texture_desc){WIDTH, 1, 1, XRAST_TEXEL_FLOAT, .texels = strengths};
}

/* The round spot of a spot light. */
static xrast_texture_desc paint_spot(xr_task *task)
{
    enum { SIDE = 64 };
    uint8_t *bytes = xr_alloc(task, (size_t)SIDE * SIDE, 4);
    for (size_t y = 0; y < SIDE; y++) {
        for (size_t x = 0; x < SIDE; x++) {
            const xr_vec3 offset = {2.0 * (double)x / (SIDE - 1) - 1, 2.0 * (double)y / (SIDE - 1) - 1, 0};
            const double inside =
                fmin(fmax((1 - xr_vec3_dot(offset, offset)) / (1 - XR_SPOT_CORE * XR_SPOT_CORE), 0), 1);
            memset(bytes + 4 * (y * SIDE + x), (int)rint(255 * inside * inside), 4);
        }
    }
    return (xrast_texture_desc){SIDE, SIDE, 1, XRAST_TEXEL_RGBA8, .texels = bytes};
}

/* Sixteen slices of Bayer's 4 x 4 pattern, from empty to full. A see-through surface casts its shadow through
 * one. */
static xrast_texture_desc paint_dither(xr_task *task)
{
    enum { SLICES = 16 };
    static const uint8_t order[] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    uint8_t *bytes = xr_alloc(task, SLICES * sizeof order, 4);
    for (size_t slice = 0; slice < SLICES; slice++) {
        for (size_t i = 0; i < sizeof order; i++) {
            memset(bytes + 4 * (slice * sizeof order + i),
                   order[i] < slice + (slice >= SLICES / 2) ? UINT8_MAX : 0, 4);
        }
    }
    return (xrast_texture_desc){4, 4, SLICES, XRAST_TEXEL_RGBA8, .texels = bytes};
}

static xr_scene_value *keep_texture(xr_loader *loader, const char *name, xrast_texture_desc desc,
                                    xrast_sampler sampler)
{
    xr_texels *texels = new_texels(loader->keeper, name);
    texels->texture =
        xr_adopt_texture(loader->keeper, xrast_texture_create(&desc, loader->task->diagnostics));
    return keep_value(loader, &loader->assets->images, texels, sampler);
}

/* The texture of that name, which is painted on first use. */
static const xr_scene_value *painted(xr_loader *loader, const char *name,
                                     xrast_texture_desc (*paint)(xr_task *task), xrast_sampler sampler)
{
    const xr_scene_value *value = xr_map_get_name(&loader->assets->images, name);
    return value ? value : keep_texture(loader, name, paint(loader->task), sampler);
}

const xr_scene_value *xr_ambient_texture(xr_loader *loader)
{
    static const char name[] = "ambient light";
    xr_scene_value *value = xr_map_get_name(&loader->assets->images, name);
    if (!value) {
        uint16_t texel[4];
        for (size_t i = 0; i < 4; i++) {
            texel[i] = xr_half_nearest(i < 3 ? (float)loader->scene->environment.average[i] : 1);
        }
        value =
            keep_texture(loader, name, (xrast_texture_desc){1, 1, 1, XRAST_TEXEL_RGBA16F, .texels = texel},
                         (xrast_sampler){XRAST_FILTER_TRILINEAR, XRAST_WRAP_CLAMP});
        value->scope = loader->scene->given->probes.count > 0 ? XR_SCOPE_OBJECT : XR_SCOPE_SCENE;
    }
    return value;
}

const xr_scene_value *xr_engine_texture(xr_loader *loader, const xr_shading *shading, const char *name)
{
    static const char *const falloffs[] = {"_LightTexture0", "_LightTextureB0"};
    static const char *const reflections[] = {"unity_SpecCube0", "unity_SpecCube1",
                                              "_GlossyEnvironmentCubeMap"};
    static const char *const unshadowed[] = {"unity_ShadowMask", XR_SCREEN_SHADOWS,
                                             "_ScreenSpaceShadowmapTexture", "_ScreenSpaceOcclusionTexture"};
    const xrast_sampler clamped = {XRAST_FILTER_BILINEAR, XRAST_WRAP_CLAMP};
    if (shading->light_type == XR_LIGHT_SPOT && strcmp(name, "_LightTexture0") == 0) {
        return painted(loader, "light spot", paint_spot, clamped);
    }
    if (shading->receives_shadows && strcmp(name, XR_SCREEN_SHADOWS) == 0) {
        return xr_capture(loader, name);
    }
    if (xr_index_of(name, XR_WORDS(falloffs)) < XR_COUNT(falloffs)) {
        return painted(loader, "light falloff", paint_falloff, clamped);
    }
    if (strcmp(name, "_DitherMaskLOD") == 0) {
        return painted(loader, "dither mask", paint_dither,
                       (xrast_sampler){XRAST_FILTER_POINT, XRAST_WRAP_REPEAT});
    }
    if (xr_index_of(name, XR_WORDS(reflections)) < XR_COUNT(reflections)) {
        return xr_ambient_texture(loader);
    }
    if (xr_index_of(name, XR_WORDS(unshadowed)) < XR_COUNT(unshadowed)) {
        return xr_stock_texture_value(loader, "white");
    }
    return xr_starts_with(name, "unity_") ? xr_stock_texture_value(loader, "gray") : xr_capture(loader, name);
}
