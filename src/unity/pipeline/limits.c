/* The limits on what a scene may add up to, and the finding of the files that it names. */
#include <inttypes.h>
#include <string.h>

#include "base/path.h"
#include "unity/pipeline/loader.h"

enum { OFFSCREEN_PIXELS_PER_PICTURE_PIXEL = 8 };

static const struct {
    uint64_t limit;
    const char *what;
} budgets[XR_BUDGET_COUNT] = {
    [XR_BUDGET_PARTS] = {1 << 21, "uses of a material by an object"},
    [XR_BUDGET_MATERIALS] = {1 << 18, "materials, counting each object's own copies"},
    [XR_BUDGET_NUMBERS] = {1 << 23, "numbers in properties and their keyframes"},
    [XR_BUDGET_VISITS] = {1 << 23, "pairs of an object's material and a camera or redraw"},
    [XR_BUDGET_SHADINGS] = {1 << 20, "pairs of a material and a pass"},
    [XR_BUDGET_UNIFORMS] = {1 << 25, "uniforms, keywords and states, over all materials and passes"},
    [XR_BUDGET_DRAWS] = {1 << 22, "draws in a frame"},
    [XR_BUDGET_POSED_VERTICES] = {1 << 23, "animated vertices and nodes"},
    [XR_BUDGET_OFFSCREEN_PIXELS] = {1 << 25, "pixels in cameras' textures, counting each sample"},
};

void xr_spend(xr_loader *loader, xr_budget budget, uint64_t amount, xr_place place)
{
    uint64_t limit = budgets[budget].limit;
    if (budget == XR_BUDGET_OFFSCREEN_PIXELS) {
        const xrast_scene_info *info = &loader->scene->info;
        limit += (uint64_t)info->width * (uint64_t)info->height * OFFSCREEN_PIXELS_PER_PICTURE_PIXEL;
    }
    loader->spent[budget] += amount;
    if (loader->spent[budget] > limit) {
        xr_fail(loader->task, place.source ? place : loader->scene->place, "limit-exceeded",
                "the scene has more than %" PRIu64 " %s", limit, budgets[budget].what);
    }
}

void xr_note_file(const xr_loader *loader, const char *path)
{
    if (loader->options->file_read) {
        loader->options->file_read(loader->options->user, path);
    }
}

const char *xr_find_file(xr_loader *loader, xr_placed_text name, const char *kind)
{
    const char *path =
        xr_path_beside(loader->keeper, name.place.source ? name.place.source->path : "", name.text);
    const char *found = xr_path_find(loader->keeper, &loader->assets->listings, path);
    xr_note_file(loader, found ? found : path);
    if (!found) {
        xr_fail(loader->task, name.place, "cannot-read", "cannot find the %s \"%s\": there is no file %s",
                kind, name.text, path);
    }
    return found;
}

void xr_read_files(xr_loader *loader)
{
    xr_jobs_run(loader->keeper, &loader->jobs, loader->assets->threads);
}

typedef struct attempt {
    xr_loader *loader;
    void (*step)(xr_loader *loader, void *data);
    void *data;
    xr_task keeper;
} attempt;

static void run_step(xr_task *task, void *data)
{
    attempt *job = data;
    job->keeper = (xr_task){job->loader->keeper->arena, task->diagnostics, task->escape};
    job->loader->task = task;
    job->loader->keeper = &job->keeper;
    job->step(job->loader, job->data);
}

/* Nearly every saved material would bring these notes. */
static bool is_routine(const xrast_diagnostic *said)
{
    return said->severity == XRAST_SEVERITY_NOTE &&
           (strncmp(said->id, "stand-in-", strlen("stand-in-")) == 0 ||
            strcmp(said->id, "pass-skipped") == 0);
}

const xrast_diagnostic *xr_loader_attempt(xr_loader *loader, void (*step)(xr_loader *loader, void *data),
                                          void *data)
{
    xr_task *task = loader->task;
    xr_task *keeper = loader->keeper;
    xrast_diagnostics *said = xr_make_diagnostics(task);
    const bool succeeded = xr_task_run(task->arena, said, run_step, &(attempt){loader, step, .data = data});
    loader->task = task;
    loader->keeper = keeper;
    if (!succeeded && !xrast_diagnostics_find(said, "out-of-memory") &&
        !xrast_diagnostics_find(said, "limit-exceeded")) {
        return xrast_diagnostics_get(said, xrast_diagnostics_count(said) - 1);
    }
    for (size_t i = 0; i < xrast_diagnostics_count(said); i++) {
        if (!is_routine(xrast_diagnostics_get(said, i))) {
            xrast_diagnostics_add(task->diagnostics, xrast_diagnostics_get(said, i));
        }
    }
    if (!succeeded) {
        xr_abandon(task);
    }
    return NULL;
}
