#include "tools/preview/preview.h"

#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"

/* What diagnostics call the text. It is in the working folder, so paths appear as the user gave them. */
#define PREVIEW_PATH "<preview>"

/* A review needs enough pixels to see an outline, and any more only cost time. */
enum { REVIEW_WIDTH = 160, REVIEW_HEIGHT = 90, MIN_REVIEW_SIDE = 64, MAX_REVIEW_SIDE = 256 };

typedef struct loading {
    const char *path;
    xrast_preview_desc wanted;
    xrast_scene_desc desc;
    bool wants_text;
    xrast_diagnostics *trial; /* What the last attempt reported. Only the last one's is passed on. */
    xr_shader_library *shaders;
    xrast_scene *scene;
    const char *text;
} loading;

xrast_preview_desc xrast_preview_desc_default(void)
{
    return (xrast_preview_desc){0};
}

bool xrast_has_preview(const char *path)
{
    return xr_path_has_extension(path, ".shader") || xr_is_model_path(path);
}

/* Done here, so that the error is about the user's file and not about a line of the preview. */
static void require_file(xr_task *task, const loading *job, const char *path)
{
    if (job->desc.file_read) {
        job->desc.file_read(job->desc.user, path);
    }
    if (!xr_path_find(task, NULL, path)) {
        xr_fail(task, XR_NOWHERE, "file-not-found", "there is no file '%s'", path);
    }
}

static xr_preview_shader read_shader(xr_task *task, const loading *job, const char *path)
{
    if (!path) {
        return (xr_preview_shader){0};
    }
    require_file(task, job, path);
    const xr_shader *shader = xr_shader_load(task, job->shaders, xr_path_find(task, NULL, path), XR_NOWHERE);
    return (xr_preview_shader){path, xr_preview_main_texture(shader, NULL)};
}

static void pass_on_trial(xr_task *task, const loading *job)
{
    for (size_t i = 0; i < xrast_diagnostics_count(job->trial); i++) {
        xrast_diagnostics_add(task->diagnostics, xrast_diagnostics_get(job->trial, i));
    }
}

static void load(xr_task *task, loading *job, const char *text, const xrast_scene_desc *desc)
{
    xrast_scene_destroy(job->scene);
    xrast_diagnostics_clear(job->trial);
    job->scene = xrast_scene_load_text(PREVIEW_PATH, text, strlen(text), desc, job->trial);
    if (!job->scene) {
        pass_on_trial(task, job);
        xr_abandon(task);
    }
}

static bool suits_review(int32_t side)
{
    return side >= MIN_REVIEW_SIDE && side <= MAX_REVIEW_SIDE;
}

static void load_shader_preview(xr_task *task, loading *job, xr_preview *preview)
{
    job->shaders = xr_shader_library_create(task);
    preview->subject = read_shader(task, job, job->path);
    preview->wall = read_shader(task, job, job->wanted.wall);
    preview->mask = read_shader(task, job, job->wanted.mask);
    preview->replacement = read_shader(task, job, job->wanted.replacement);

    xrast_scene_desc small = job->desc;
    const bool is_small = suits_review(small.width) && suits_review(small.height);
    if (!is_small) {
        small.width = REVIEW_WIDTH;
        small.height = REVIEW_HEIGHT;
    }
    const char *plain = xr_preview_text(task, preview, NULL);
    load(task, job, plain, &small);
    xr_preview_arrange(task, preview, job->scene);
    const char *arranged = xr_preview_text(task, preview, NULL);
    if (strcmp(arranged, plain) != 0) {
        load(task, job, arranged, &small);
    }
    xr_preview_review(task, preview, job->scene);
    if (!is_small) {
        load(task, job, arranged, &job->desc);
    }
}

static void load_mesh_preview(xr_task *task, loading *job, xr_preview *preview)
{
    if (job->wanted.wall || job->wanted.mask || job->wanted.replacement) {
        xr_fail(task, XR_NOWHERE, "bad-usage",
                "only the preview of a .shader has a wall, a mask or a replacement, and '%s' is a mesh",
                job->path);
    }
    require_file(task, job, job->path);
    preview->mesh = job->path;
    load(task, job, xr_preview_text(task, preview, NULL), &job->desc);
}

static void load_preview(xr_task *task, void *data)
{
    loading *job = data;
    xr_preview preview = {.width = job->desc.width,
                          .height = job->desc.height,
                          .time = job->wanted.time,
                          .replacement_tag = job->wanted.replacement_tag,
                          .wall_queue = XR_PREVIEW_WALL_QUEUE,
                          .floor_queue = XR_PREVIEW_FLOOR_QUEUE};
    (xr_is_model_path(job->path) ? load_mesh_preview : load_shader_preview)(task, job, &preview);
    pass_on_trial(task, job);
    job->text = job->wants_text ? xr_preview_text(task, &preview, job->wanted.scene_path) : NULL;
}

xrast_scene *xrast_preview_load(const char *path, const xrast_preview_desc *preview,
                                const xrast_scene_desc *desc, char **text, xrast_diagnostics *diagnostics)
{
    loading job = {.path = path,
                   .wanted = preview ? *preview : xrast_preview_desc_default(),
                   .desc = desc ? *desc : xrast_scene_desc_default(),
                   .wants_text = text != NULL,
                   .trial = xrast_diagnostics_create()};
    xr_arena *arena = job.trial ? xr_arena_create(diagnostics) : NULL;
    bool loaded = xr_task_run(arena, diagnostics, load_preview, &job);
    if (!job.trial || (loaded && text && !(*text = strdup(job.text)))) {
        xr_report_out_of_memory(diagnostics);
        loaded = false;
    }
    xr_arena_destroy(arena);
    xrast_diagnostics_destroy(job.trial);
    if (!loaded) {
        xrast_scene_destroy(job.scene);
        return NULL;
    }
    return job.scene;
}
