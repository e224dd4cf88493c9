/* Making a scene from a description, from the top: its files, its objects, its edits, and then its plan. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "scene/builder.h"
#include "unity/pipeline/loader.h"
#include "unity/project/project.h"

enum { LAST_FRAME = 1000000000 };

typedef struct request {
    const char *path;
    const char *text; /* NULL to read the file */
    size_t size;
    xrast_scene_desc options;
    xrast_scene *scene;
    const xrast_scene *original; /* of a variant */
} request;

/* In the options, 0 leaves a setting to the scene. */
static void check_options(xr_task *task, const xrast_scene_desc *options)
{
    const int32_t side =
        options->width < 0 || options->width > XRAST_MAX_SIDE ? options->width : options->height;
    if (side < 0 || side > XRAST_MAX_SIDE) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "a side of the picture must be from 1 to %d, not %d",
                XRAST_MAX_SIDE, side);
    }
    if (options->samples > XRAST_MAX_SAMPLES || options->samples & (options->samples - 1)) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "a pixel has 1, 2, 4 or 8 samples, not %u",
                options->samples);
    }
    if ((unsigned)options->graphics_api > XRAST_GRAPHICS_DIRECT3D) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "there is no graphics API %d", (int)options->graphics_api);
    }
}

/* The scene's info has its size and its samples already. */
static void choose_formats(xrast_scene *scene, xrast_graphics_api asked)
{
    xrast_scene_info *info = &scene->info;
    info->graphics_api = asked ? asked : info->graphics_api;
    xr_buffers_desc picture = scene->given->picture;
    picture.width = info->width;
    picture.height = info->height;
    picture.samples = info->target.samples;
    info->target = xr_target_desc_from(scene, &picture);
}

static void take_settings(xrast_scene *scene, const xrast_scene_desc *options)
{
    const xr_description *given = scene->given;
    scene->place = given->place;
    scene->description = given->summary;
    scene->linear = given->linear;
    scene->info = (xrast_scene_info){
        .width = options->width ? options->width : given->picture.width,
        .height = options->height ? options->height : given->picture.height,
        .time = given->time,
        .fps = given->fps,
        .first_frame = given->first_frame,
        .last_frame = given->last_frame,
        .camera_count = given->cameras.count,
        .object_count = given->objects.count,
        .graphics_api = given->direct3d ? XRAST_GRAPHICS_DIRECT3D : XRAST_GRAPHICS_OPENGL,
        .target.samples = options->samples ? options->samples : given->picture.samples,
    };
    choose_formats(scene, options->graphics_api);
}

/* Unless the scene names its frames, they are enough to play its motion once. */
static void count_frames(const xr_loader *loader)
{
    xrast_scene_info *info = &loader->scene->info;
    if (!loader->scene->given->has_frames && loader->duration > 0) {
        const double count = rint((loader->duration - info->time) * info->fps);
        info->last_frame = (int32_t)fmin(fmax(count - 1, 0), LAST_FRAME);
    }
}

static xr_assets *create_assets(xr_task *task, const xr_description *given, const xrast_scene_desc *options)
{
    xr_assets *assets = XR_NEW(task, xr_assets);
    assets->arena = task->arena;
    assets->threads = options->threads < XRAST_MAX_THREADS ? options->threads : XRAST_MAX_THREADS;
    assets->cache = options->cache;
    assets->place = assets->pixel_allowance.place = given->place;
    for (size_t i = 0; i < given->render_textures.count; i++) {
        xr_render_texture_desc *texture = given->render_textures.items[i];
        xr_map_put_name(task, &assets->render_textures, texture->name, texture);
    }
    return assets;
}

/* All that names a file comes first, so that the files can be read together. */
static void load_contents(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    const xr_description *given = scene->given;
    xr_set_properties(loader, NULL, &given->globals);
    xr_load_materials(loader);
    xr_request_models(loader);
    xr_read_files(loader);
    xr_note_model_files(loader->assets, loader->options);
    xr_load_objects(loader);
    xr_load_cameras(loader);
    /* Every shader has been read by now, a camera's replacement too. Lights depend on the pipeline. */
    const bool by_shaders = given->pipeline == XR_PIPELINE_CHOICE_BY_SHADERS;
    const bool urp = by_shaders ? loader->wants_urp : given->pipeline == XR_PIPELINE_CHOICE_URP;
    scene->pipeline = urp ? XR_PIPELINE_URP : XR_PIPELINE_BUILT_IN;
    xr_load_lights(loader);
    xr_load_ambient(loader);
    count_frames(loader);
}

/* Of any earlier plan, nothing may be left that points into it. */
static void forget_plan(xrast_scene *scene)
{
    scene->plan_arena = NULL;
    scene->plan_is_stale = true;
    scene->resources = (xr_frame_resources){0};
    memset(&scene->animated_shadings, 0, sizeof scene->animated_shadings);
    scene->runner = NULL;
    scene->own_target = NULL;
    scene->frame = NULL;
    for (size_t i = 0; i < scene->cameras.count; i++) {
        xr_camera *camera = &scene->cameras.items[i];
        memset(&camera->render_passes, 0, sizeof camera->render_passes);
        camera->depth_copy = camera->opaque_copy = NULL;
        camera->casters = NULL;
        camera->grabs = (xr_map){0};
    }
}

/* Only the first plan draws the surroundings. That needs the meshes and textures, which in turn wait for all
 * planning, as it may ask for tangents or for further files. */
static void plan(xr_loader *loader, bool is_first)
{
    xrast_scene *scene = loader->scene;
    xr_task *task = loader->task;
    xr_task planning = xr_task_scratch(task);
    /* A plan has an arena of its own, so that planning again frees the old one whole. */
    scene->plan_arena = planning.arena;
    loader->task = &planning;
    xr_plan_cameras(loader);
    const xr_frame_resources of_frames = scene->resources;
    xr_camera *const *probes = is_first ? xr_plan_surroundings(loader) : NULL;
    scene->resources.capture_count = (uint32_t)loader->assets->captures.count;
    loader->task = task;
    xr_check_edits(loader);
    xr_read_files(loader);
    xr_finish_geometries(loader);
    if (is_first) {
        xr_bake_surroundings(loader, probes);
    }
    /* Frames need none of the targets that were planned for that. */
    scene->resources.render_textures.count = of_frames.render_textures.count;
    scene->resources.textures.count = of_frames.textures.count;
    scene->plan_is_stale = false;
}

/* Reads the description first, unless the scene has one already. Edits come between loading and planning:
 * they name what was loaded, and may change which passes and variants are planned. */
static void compile(xr_task *task, void *data)
{
    const request *asked = data;
    const xrast_scene_desc *options = &asked->options;
    xrast_scene *scene = asked->scene;
    if (!scene->shaders) {
        scene->shaders =
            xr_shader_library_create(task, options->include_folders, options->include_folder_count);
    }
    if (!scene->given) {
        xr_description *description = XR_NEW(task, xr_description);
        scene->given = description;
        xr_read_scene(task, description, asked->path, asked->text, asked->size, options, scene->shaders);
        xr_description_set(task, description, options->overrides, options->override_count);
    }
    check_options(task, options);
    take_settings(scene, options);
    scene->assets = create_assets(task, scene->given, options);
    xr_loader loader = {task, task, scene, scene->assets, options, .duration = scene->given->duration};
    load_contents(&loader);
    xr_apply_edits(&loader, scene->given);
    plan(&loader, true);
    xr_warn_of_unread(&loader);
}

/* Planning again. */

static void plan_again(xr_task *task, void *data)
{
    xrast_scene *scene = data;
    xr_task keeper = xr_task_in(task, scene->assets->arena);
    xr_arena_destroy(scene->plan_arena);
    forget_plan(scene);
    plan(&(xr_loader){task, &keeper, scene, .assets = scene->assets}, false);
}

/* Gives a variant its own copy of all that edits and planning write to. Its values are laid over the
 * original's. */
static void detach(xr_task *task, xrast_scene *scene, const xrast_scene *original)
{
    scene->is_named = false;
    scene->globals = (xr_values){.under = &original->globals};
    XR_COPY_LIST(task, scene->cameras);
    XR_COPY_LIST(task, scene->parts);
    xr_material **materials = XR_COPY_LIST(task, scene->materials);
    for (size_t i = 0; i < scene->materials.count; i++) {
        const xr_material *from = materials[i];
        materials[i] = xr_copy(task, from, sizeof *from);
        materials[i]->values = (xr_values){.under = &from->values};
        /* A base comes before its copies in the list, so it has been replaced already. */
        materials[i]->base = from->base ? materials[from->base->index] : NULL;
    }
    for (size_t i = 0; i < scene->parts.count; i++) {
        scene->parts.items[i].material = materials[scene->parts.items[i].material->index];
    }
    forget_plan(scene);
}

static void vary(xr_task *task, void *data)
{
    const request *asked = data;
    xrast_scene *scene = asked->scene;
    xr_task keeper = xr_task_in(task, scene->assets->arena);
    xr_loader loader = {task, &keeper, scene, .assets = scene->assets};
    detach(task, scene, asked->original);
    choose_formats(scene, asked->options.graphics_api);
    xr_description *changes = XR_NEW(task, xr_description);
    xr_description_set(task, changes, asked->options.overrides, asked->options.override_count);
    xr_apply_edits(&loader, changes);
    plan(&loader, false);
}

/* The calls. */

/* Runs the body in the scene's arena, and passes on what it says unless the scene silences that. */
static bool run_in_scene(xrast_scene *scene, void (*body)(xr_task *task, void *data), void *data,
                         xrast_diagnostics *diagnostics)
{
    xrast_diagnostics *said = xr_allocated(xrast_diagnostics_create(), diagnostics);
    const bool done = said && xr_task_run(scene->arena, said, body, data);
    for (size_t i = 0; i < xrast_diagnostics_count(said); i++) {
        const xrast_diagnostic *entry = xrast_diagnostics_get(said, i);
        if (entry->severity == XRAST_SEVERITY_ERROR || !xr_scene_silences(scene, entry->id)) {
            xrast_diagnostics_add(diagnostics, entry);
        }
    }
    xrast_diagnostics_destroy(said);
    return done;
}

/* The scene starts as `first`, and the body completes it. Whoever watches files hears of them even if that
 * fails. */
static xrast_scene *make_scene(xrast_scene first, request asked, void (*body)(xr_task *task, void *data),
                               xrast_diagnostics *diagnostics)
{
    xrast_scene *scene = asked.scene = xr_allocated(xr_malloc(sizeof *scene), diagnostics);
    if (!scene) {
        return NULL;
    }
    *scene = first;
    scene->given_arena = scene->frame_arena = NULL;
    scene->arena = xr_arena_create(diagnostics);
    const bool made = run_in_scene(scene, body, &asked, diagnostics);
    const char *path;
    for (size_t i = 0; scene->shaders && (path = xr_shader_library_file(scene->shaders, i)); i++) {
        xr_note_file(&asked.options, path);
    }
    if (!made) {
        xr_note_model_files(scene->assets, &asked.options);
        xrast_scene_destroy(scene);
    }
    return made ? scene : NULL;
}

bool xr_scene_plan_again(xrast_scene *scene, xrast_diagnostics *diagnostics)
{
    return run_in_scene(scene, plan_again, scene, diagnostics);
}

xrast_scene *xr_scene_variant(const xrast_scene *original, const char *const *edits, size_t count,
                              xrast_graphics_api graphics_api, xrast_diagnostics *diagnostics)
{
    const request asked = {
        .options = {.overrides = edits, .override_count = count, .graphics_api = graphics_api},
        .original = original};
    return make_scene(*original, asked, vary, diagnostics);
}

xrast_scene_desc xrast_scene_desc_default(void)
{
    return (xrast_scene_desc){0};
}

static xrast_scene_desc or_default(const xrast_scene_desc *desc)
{
    return desc ? *desc : xrast_scene_desc_default();
}

xrast_scene *xr_scene_compile(const xr_description *description, const xrast_scene_desc *options,
                              xr_shader_library *shaders, xrast_diagnostics *diagnostics)
{
    return make_scene((xrast_scene){.given = description, .shaders = shaders},
                      (request){.options = or_default(options)}, compile, diagnostics);
}

xrast_scene *xrast_scene_load(const char *path, const xrast_scene_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!xr_require(path, "path", diagnostics)) {
        return NULL;
    }
    return make_scene((xrast_scene){0}, (request){path, .options = or_default(desc)}, compile, diagnostics);
}

xrast_scene *xrast_scene_load_text(const char *path, const char *text, size_t size,
                                   const xrast_scene_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!xr_require(path, "path", diagnostics)) {
        return NULL;
    }
    return make_scene((xrast_scene){0}, (request){path, text ? text : "", size, .options = or_default(desc)},
                      compile, diagnostics);
}

xrast_scene *xrast_scene_build(xrast_builder *builder, const xrast_scene_desc *desc,
                               xrast_diagnostics *diagnostics)
{
    const xrast_scene_desc options = or_default(desc);
    xr_arena *arena = NULL;
    const xr_description *description =
        xr_public_builder_take(builder, options.overrides, options.override_count, &arena, diagnostics);
    xrast_scene *scene = description ? xr_scene_compile(description, &options, NULL, diagnostics) : NULL;
    if (scene) {
        scene->given_arena = arena;
    } else {
        xr_arena_destroy(arena);
    }
    return scene;
}

void xrast_scene_destroy(xrast_scene *scene)
{
    if (scene) {
        xr_arena_destroy(scene->frame_arena);
        xr_arena_destroy(scene->arena);
        xr_arena_destroy(scene->given_arena);
        xr_free(scene);
    }
}

xrast_scene_info xrast_scene_describe(const xrast_scene *scene)
{
    return scene ? scene->info : (xrast_scene_info){0};
}
