/* Loads a preview, from the top. A shader's preview compiles up to three scenes: the probe, a small one to
 * review if the size that was asked for does not suit that, and the one that is returned. They share one
 * shader library, so each program is compiled once. */
#include "tools/preview/preview.h"

#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "unity/project/project.h"

/* A review needs enough pixels to see an outline, and very many only cost time. Outside these bounds it gets
 * a small scene of its own. */
enum { MIN_REVIEW_SIDE = 32, MAX_REVIEW_PIXELS = 1 << 20, SMALL_WIDTH = 160, SMALL_HEIGHT = 90 };

typedef struct loading {
    const char *path;
    xrast_preview_desc wanted;
    xrast_scene_desc options;
    char **text;
    xr_shader_library *shaders;
    xrast_scene *scene; /* The one compiled last. */
} loading;

xrast_preview_desc xrast_preview_desc_default(void)
{
    return (xrast_preview_desc){0};
}

bool xrast_has_preview(const char *path)
{
    return path && (xr_path_has_extension(path, ".shader") || xr_path_has_extension(path, ".mat") ||
                    xr_path_has_extension(path, ".prefab") || xr_is_model_path(path));
}

/* The user's files. */

/* Done here, so that the error is about the user's file and not about the preview. The scene outlives the
 * caller's string, so this returns a copy. */
static const char *require_file(xr_task *task, const loading *job, const char *path)
{
    const char *found = xr_path_find(task, NULL, path);
    if (job->options.file_read) {
        job->options.file_read(job->options.user, found ? found : path);
    }
    if (!found) {
        xr_fail(task, XR_NOWHERE, "file-not-found", "there is no file '%s'", path);
    }
    return xr_string_copy(task, found);
}

/* Loads a .shader, or the shader of a .mat. A NULL path gives an absent one. */
static xr_preview_shader read_shader(xr_task *task, const loading *job, const xr_preview *preview,
                                     const char *path)
{
    if (!path) {
        return (xr_preview_shader){0};
    }
    path = require_file(task, job, path);
    if (xr_path_has_extension(path, ".mat")) {
        /* A material has its own textures, so none of them gets a test picture. */
        const xr_placed_text name = xr_preview_material_shader(task, preview, path);
        return (xr_preview_shader){path,
                                   .shader = xr_path_has_extension(name.text, ".shader")
                                                 ? xr_shader_load(task, job->shaders, name.text, name.place)
                                                 : xr_shader_load_stock(task, job->shaders, name.text)};
    }
    const xr_shader *shader = xr_shader_load(task, job->shaders, path, XR_NOWHERE);
    return (xr_preview_shader){path, shader, xr_preview_main_texture(shader, NULL)};
}

/* A name with a dot is a file, and any other must be a primitive. */
static const char *require_mesh(xr_task *task, const loading *job, const char *mesh)
{
    if (strchr(mesh, '.')) {
        return require_file(task, job, mesh);
    }
    xr_text names = {0};
    for (size_t i = 0; i < XR_PRIMITIVE_COUNT; i++) {
        if (xr_equal_ignoring_case(mesh, xr_primitive_names[i])) {
            return xr_primitive_names[i];
        }
        xr_text_format(task, &names, "%s%s", i ? ", " : "", xr_primitive_names[i]);
    }
    xr_fail(task, XR_NOWHERE, "unknown-mesh", "'%s' is neither a model's file nor a primitive (%s)%s", mesh,
            names.items, xr_did_you_mean(task, mesh, xr_primitive_names, XR_PRIMITIVE_COUNT, sizeof mesh));
}

/* Scenes. */

/* The probe gets --set too, since that can change the queue and the state that the preview is fitted to. */
static const xr_description *describe(xr_task *task, const loading *job, const xr_preview *preview)
{
    xr_description *description = xr_preview_describe(task, preview);
    xr_description_set(task, description, job->options.overrides, job->options.override_count);
    return description;
}

/* Destroys the scene before it, so nothing may point into that one any more. */
static xrast_scene *compile(xr_task *task, loading *job, const xr_description *description, bool is_small)
{
    xrast_scene_desc options = job->options;
    options.width = is_small ? SMALL_WIDTH : options.width;
    options.height = is_small ? SMALL_HEIGHT : options.height;
    xrast_scene_destroy(job->scene);
    job->scene = xr_scene_compile(description, &options, job->shaders, task->diagnostics);
    xr_abandon_unless(task, job->scene != NULL);
    return job->scene;
}

static void read_inputs(xr_task *task, loading *job, xr_preview *preview)
{
    const xrast_preview_desc *wanted = &job->wanted;
    preview->subject = read_shader(task, job, preview, job->path);
    preview->wall = read_shader(task, job, preview, wanted->wall);
    preview->mask = read_shader(task, job, preview, wanted->mask);
    if (wanted->replacement && xr_path_has_extension(wanted->replacement, ".mat")) {
        xr_fail(task, XR_NOWHERE, "bad-usage", "a replacement is a .shader, and '%s' is a material",
                wanted->replacement);
    }
    preview->replacement = read_shader(task, job, preview, wanted->replacement);
    preview->replacement_tag = wanted->replacement_tag ? wanted->replacement_tag : "";
    preview->mesh = wanted->mesh ? require_mesh(task, job, wanted->mesh) : NULL;
}

static void load_shader_preview(xr_task *task, loading *job, xr_preview *preview)
{
    read_inputs(task, job, preview);
    /* The shape is still XR_SHAPE_PROBE here. */
    xr_preview_arrange(task, preview, compile(task, job, describe(task, job, preview), true));
    const xr_description *description = describe(task, job, preview);
    const xr_buffers_desc *picture = &description->picture;
    const bool is_small = picture->width < MIN_REVIEW_SIDE || picture->height < MIN_REVIEW_SIDE ||
                          (int64_t)picture->width * picture->height > MAX_REVIEW_PIXELS;
    xr_preview_review(task, preview, compile(task, job, description, is_small), job->options.threads);
    if (is_small) {
        compile(task, job, description, false);
    }
}

static void load_mesh_preview(xr_task *task, loading *job, xr_preview *preview)
{
    if (job->wanted.wall || job->wanted.mask || job->wanted.replacement || job->wanted.mesh) {
        xr_fail(task, XR_NOWHERE, "bad-usage",
                "only the preview of a .shader or a .mat takes a wall, a mask, a replacement or a mesh, and "
                "'%s' is a %s",
                job->path, xr_is_model_path(job->path) ? "mesh" : "prefab");
    }
    *(xr_is_model_path(job->path) ? &preview->mesh : &preview->prefab) = require_file(task, job, job->path);
    preview->shape = XR_SHAPE_FIGURE;
    compile(task, job, describe(task, job, preview), false);
}

static void load_preview(xr_task *task, void *data)
{
    loading *job = data;
    xr_preview preview = {.width = job->options.width,
                          .height = job->options.height,
                          .time = job->wanted.time,
                          .shape = XR_SHAPE_PROBE,
                          .wall_queue = XR_PREVIEW_WALL_QUEUE,
                          .floor_queue = XR_PREVIEW_FLOOR_QUEUE};
    const bool is_model = xr_is_model_path(job->path);
    /* Unity's files are shown as its editor on Windows would show them. */
    const xrast_graphics_api api = job->options.graphics_api;
    preview.direct3d = api == XRAST_GRAPHICS_DIRECT3D || (api == XRAST_GRAPHICS_DEFAULT && !is_model);
    job->shaders =
        xr_shader_library_create(task, job->options.include_folders, job->options.include_folder_count);
    preview.importer = xr_unity_importer(task, &job->options, job->shaders);
    if (is_model || xr_path_has_extension(job->path, ".prefab")) {
        load_mesh_preview(task, job, &preview);
    } else {
        load_shader_preview(task, job, &preview);
    }
    xr_unity_importer_finish(preview.importer);
    if (job->text) {
        const char *json = xr_preview_json(task, &preview, job->scene, job->wanted.scene_path);
        *job->text = xr_allocated(xr_copy_for_caller(json, strlen(json)), task->diagnostics);
        xr_abandon_unless(task, *job->text != NULL);
    }
}

xrast_scene *xrast_preview_load(const char *path, const xrast_preview_desc *preview,
                                const xrast_scene_desc *desc, char **text, xrast_diagnostics *diagnostics)
{
    if (!xr_require(path, "path", diagnostics)) {
        return NULL;
    }
    loading job = {.path = path,
                   .wanted = preview ? *preview : xrast_preview_desc_default(),
                   .options = desc ? *desc : xrast_scene_desc_default(),
                   .text = text};
    xr_arena *arena = xr_arena_create(diagnostics);
    if (!xr_task_run(arena, diagnostics, load_preview, &job)) {
        xrast_scene_destroy(job.scene);
        xr_arena_destroy(arena);
        return NULL;
    }
    /* The scene points into its description and its shaders, so it takes over their arena. */
    job.scene->given_arena = arena;
    return job.scene;
}
