/* Loading a scene, from the top. */
#include <math.h>
#include <stdlib.h>

#include "unity/pipeline/loader.h"

enum { SCENE_VERSION = 1, MAX_SCENE_SIZE = 256 << 20, LAST_FRAME = 1000000000 };

typedef struct request {
    const char *path;
    const char *text; /* NULL to read the file */
    size_t size;
    xrast_scene_desc desc;
    xrast_scene *scene;
} request;

static void check_version(xr_task *task, const xr_json *root)
{
    const int64_t version = xr_json_get_integer(task, root, "version", 1, INT32_MAX, SCENE_VERSION);
    if (version != SCENE_VERSION) {
        xr_fail(task, xr_json_place(xr_json_get(root, "version")), "unknown-version",
                "the scene is of version %d, and xrast " XRAST_VERSION " reads version %d", (int)version,
                SCENE_VERSION);
    }
}

static int32_t chosen_side(xr_task *task, int32_t asked, int32_t own)
{
    if (asked < 0 || asked > XRAST_MAX_SIDE) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "a side of the picture must be from 1 to %d, not %d",
                XRAST_MAX_SIDE, asked);
    }
    return asked ? asked : own;
}

static void read_settings(xr_loader *loader)
{
    xr_task *task = loader->task;
    xrast_scene *scene = loader->scene;
    const xr_json *root = scene->json;
    xr_json_get_string(task, root, "$schema", NULL);
    scene->place = xr_json_place(root);
    scene->description = xr_json_get_string(task, root, "description", NULL);
    loader->file_width = (int32_t)xr_json_get_integer(task, root, "width", 1, XRAST_MAX_SIDE, 960);
    loader->file_height = (int32_t)xr_json_get_integer(task, root, "height", 1, XRAST_MAX_SIDE, 540);
    scene->info.width = chosen_side(task, loader->desc->width, loader->file_width);
    scene->info.height = chosen_side(task, loader->desc->height, loader->file_height);
    scene->info.time = xr_json_get_number(task, root, "time", 0);
    scene->info.fps = xr_read_positive(task, root, "fps", 30);
    scene->linear = xr_read_word(task, root, XR_WORDS_COLOR_SPACE, false);
    xr_read_strings(task, root, "keywords", &loader->keywords);
    const xr_json *sky = xr_check_keys(task, xr_json_get(root, "sky"), XR_KEYS_SKY);
    for (size_t i = 0; sky && i < sky->count; i++) {
        xr_read_color(task, xr_json_value_at(sky, i), xr_json_key_at(sky, i)->string, (double[4]){0});
    }
}

static void read_frames(xr_loader *loader)
{
    xrast_scene_info *info = &loader->scene->info;
    const xr_json *frames = xr_json_get(loader->scene->json, "frames");
    if (frames) {
        xr_json_numbers(loader->task, frames, "frames", (double[2]){0}, 2, 2);
        info->first_frame =
            (int32_t)xr_json_integer(loader->task, &frames->items[0], "frames", 0, LAST_FRAME);
        info->last_frame = (int32_t)xr_json_integer(loader->task, &frames->items[1], "frames",
                                                    info->first_frame, LAST_FRAME);
    } else if (loader->duration > 0) {
        const double count = rint((loader->duration - info->time) * info->fps);
        info->last_frame = (int32_t)fmin(fmax(count - 1, 0), LAST_FRAME);
    }
}

static void run_jobs(xr_loader *loader)
{
    const uint32_t threads = loader->desc->threads;
    xr_jobs_run(loader->task, &loader->jobs, threads < XRAST_MAX_THREADS ? threads : XRAST_MAX_THREADS);
}

/* All that names a file comes first, so that the files can be read together. */
static void read_assets(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    scene->shaders = xr_shader_library_create(loader->task);
    for (size_t i = 0; i < loader->desc->include_folder_count; i++) {
        xr_shader_library_add_include_folder(loader->task, scene->shaders, loader->desc->include_folders[i]);
    }
    xr_read_targets(loader);
    xr_check_keyframes(loader, scene->json, XR_KEYS_SCENE_KEYFRAME);
    xr_read_values(loader, scene->json, "globals", NULL);
    xr_read_materials(loader);
    xr_read_meshes(loader);
    xr_request_object_models(loader);
    run_jobs(loader);
    xr_note_model_files(loader);
}

static void read_scene(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    check_version(loader->task, scene->json);
    xr_check_keys(loader->task, scene->json, XR_KEYS_SCENE);
    xr_read_silences(loader);
    read_settings(loader);
    read_assets(loader);
    xr_read_objects(loader);
    xr_read_cameras(loader);
    scene->pipeline = (xr_pipeline)xr_read_word(loader->task, scene->json, XR_WORDS_PIPELINE,
                                                loader->wants_urp ? XR_PIPELINE_URP : XR_PIPELINE_BUILT_IN);
    xr_read_lights(loader);
    read_frames(loader);
    xr_read_expectations(loader);
}

static void load(xr_task *task, void *data)
{
    request *asked = data;
    xrast_scene *scene = asked->scene;
    xr_loader loader = {.task = task, .scene = scene, .desc = &asked->desc};
    if (!asked->text) {
        xr_note_file(&loader, asked->path);
    }
    scene->json =
        xr_json_parse(task, asked->text ? xr_source_from_text(task, asked->path, asked->text, asked->size)
                                        : xr_source_read_text(task, asked->path, MAX_SCENE_SIZE, XR_NOWHERE));
    loader.pixel_allowance.place = xr_json_place(scene->json);
    read_scene(&loader);
    xr_apply_overrides(&loader);
    xr_plan_cameras(&loader);
    xr_check_overrides(&loader);
    xr_warn_of_misspelt_properties(&loader);
    run_jobs(&loader);
    xr_finish_geometries(&loader);
}

static void note_shader_files(const request *asked)
{
    const xr_shader_library *shaders = asked->scene->shaders;
    const char *path;
    for (size_t i = 0; shaders && asked->desc.file_read && (path = xr_shader_library_file(shaders, i)); i++) {
        asked->desc.file_read(asked->desc.user, path);
    }
}

static void pass_on_unsilenced(const xrast_scene *scene, const xrast_diagnostics *found,
                               xrast_diagnostics *diagnostics)
{
    for (size_t i = 0; i < xrast_diagnostics_count(found); i++) {
        const xrast_diagnostic *entry = xrast_diagnostics_get(found, i);
        if (entry->severity == XRAST_SEVERITY_ERROR || !xr_scene_silences(scene, entry->id)) {
            xrast_diagnostics_add(diagnostics, entry);
        }
    }
}

static xrast_scene *load_request(request asked, const xrast_scene_desc *desc, xrast_diagnostics *diagnostics)
{
    xrast_scene *scene = asked.scene = calloc(1, sizeof *scene);
    xrast_diagnostics *found = xrast_diagnostics_create();
    bool loaded = false;
    asked.desc = desc ? *desc : xrast_scene_desc_default();
    if (scene && found) {
        scene->arena = xr_arena_create(found);
        loaded = xr_task_run(scene->arena, found, load, &asked);
        note_shader_files(&asked);
        pass_on_unsilenced(scene, found, diagnostics);
    } else {
        xr_report_out_of_memory(diagnostics);
    }
    xrast_diagnostics_destroy(found);
    if (!loaded) {
        xrast_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

xrast_scene_desc xrast_scene_desc_default(void)
{
    return (xrast_scene_desc){0};
}

xrast_scene *xrast_scene_load(const char *path, const xrast_scene_desc *desc, xrast_diagnostics *diagnostics)
{
    return load_request((request){.path = path}, desc, diagnostics);
}

xrast_scene *xrast_scene_load_text(const char *path, const char *text, size_t size,
                                   const xrast_scene_desc *desc, xrast_diagnostics *diagnostics)
{
    return load_request((request){.path = path, .text = text ? text : "", .size = size}, desc, diagnostics);
}

void xrast_scene_destroy(xrast_scene *scene)
{
    if (scene) {
        xr_arena_destroy(scene->frame_arena);
        xr_arena_destroy(scene->arena);
        free(scene);
    }
}

xrast_scene_info xrast_scene_describe(const xrast_scene *scene)
{
    return scene->info;
}
