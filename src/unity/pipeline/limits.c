/* The limits on what a scene may add up to, and the finding of the files that it names. */
#include <inttypes.h>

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
    /* A large picture needs textures of its own size for depth, shadows and effects, so this limit grows
     * with it. */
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

void xr_note_file(const xrast_scene_desc *options, const char *path)
{
    if (options && options->file_read) {
        options->file_read(options->user, path);
    }
}

const char *xr_find_file(xr_loader *loader, xr_placed_text name, const char *kind)
{
    const char *path =
        xr_path_beside(loader->keeper, name.place.source ? name.place.source->path : "", name.text);
    const char *found = xr_path_find(loader->keeper, &loader->assets->listings, path);
    xr_note_file(loader->options, found ? found : path);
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
