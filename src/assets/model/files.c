/* The files that a model names: where they are looked for, and which of them it may read.
 *
 * A model is often a stranger's, and what it reads ends up in a picture. So its files must lie in its own
 * folder, whatever dots or links lead to them. Exporters also put images and materials in folders of those
 * names beside the model's, which are allowed too. */
#include <string.h>

#include "assets/model/reader.h"
#include "base/path.h"
#include "base/text.h"

enum { MOST_WARNINGS = 32 };

static const struct {
    const char *noun, *id, *consequence;
} ROLES[] = {
    [XR_ROLE_BUFFER] = {"buffer", "cannot-read", ""},
    [XR_ROLE_MTL] = {"MTL file", "missing-mtl", ", so its materials are plain white"},
    [XR_ROLE_TEXTURE] = {"texture", "missing-texture", ", so its material has a plain colour"},
};

/* What remains of `path` after the folders that it shares with `folder`, which ends in a separator. */
static const char *after_shared_folders(const char *path, const char *folder)
{
    const char *rest = path;
    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++) {
        rest = path[i] == '/' ? path + i + 1 : rest;
    }
    return rest;
}

static bool may_read(xr_model_files *files, xr_file_role role, const char *path)
{
    xr_task *task = files->task;
    if (!files->folder) {
        files->folder = xr_path_join(task, xr_path_resolve(task, xr_path_folder(task, files->model)), "");
    }
    const char *real = xr_path_resolve(task, path);
    const char *rest = after_shared_folders(real, files->folder);
    /* Hidden files, such as .env and .git/config, hold secrets and never models. */
    if (rest[0] == '.' || strstr(rest, "/.")) {
        return false;
    }
    const char *top = xr_string_slice(task, rest, strcspn(rest, "/"));
    const bool is_art_folder =
        xr_equal_ignoring_case(top, "textures") || xr_equal_ignoring_case(top, "materials");
    return (size_t)(rest - real) == strlen(files->folder) || (role != XR_ROLE_BUFFER && is_art_folder);
}

static void report_not_found(xr_model_files *files, xr_file_role role, xr_place place, const char *name,
                             bool is_outside)
{
    xr_task *task = files->task;
    const char *id = is_outside ? "outside-folder" : ROLES[role].id;
    const char *message = xr_format(task,
                                    is_outside ? "the %s '%s' is hidden or outside the model's folder, and "
                                                 "is not read%s; copy it beside the model"
                                               : "cannot find the %s '%s'%s; put it beside the model",
                                    ROLES[role].noun, name, ROLES[role].consequence);
    if (role == XR_ROLE_BUFFER) {
        xr_fail(task, place, id, "%s", message);
    }
    if (files->warnings++ < MOST_WARNINGS) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, place, id, "%s", message);
    }
}

/* Models often hold paths from their author's machine, so the file's bare name is tried too. */
const char *xr_model_find_file(xr_model_files *files, xr_file_role role, xr_place place, const char *name)
{
    xr_task *task = files->task;
    if (role == XR_ROLE_TEXTURE && files->import.names_textures_only) {
        return NULL;
    }
    const char *as_given = xr_path_beside(task, place.source->path, name);
    const char *last = xr_path_name(as_given);
    const char *const candidates[] = {
        as_given, xr_path_beside(task, place.source->path, last),
        xr_path_beside(task, place.source->path, xr_path_join(task, "textures", last)),
        xr_path_beside(task, place.source->path, xr_path_join(task, "../textures", last))};
    bool is_outside = false;
    for (size_t i = 0; *last && i < (role == XR_ROLE_TEXTURE ? XR_COUNT(candidates) : 2); i++) {
        const char *found = xr_path_find(task, &files->listings, candidates[i]);
        if (found && may_read(files, role, found)) {
            return found;
        }
        is_outside = is_outside || found;
        if (!found) {
            XR_PUSH(task, files->paths->missing, candidates[i]);
        }
    }
    report_not_found(files, role, place, name, is_outside);
    return NULL;
}

typedef struct decoding {
    const xr_model_texture *texture;
    xr_pixel_allowance *allowance;
    xr_image image;
} decoding;

static void decode(xr_task *task, void *data)
{
    decoding *job = data;
    const xr_model_texture *texture = job->texture;
    job->image = texture->bytes
                     ? xr_image_decode(task, texture->path, texture->bytes, texture->size, job->allowance)
                     : xr_image_read(task, texture->path, texture->place, job->allowance);
}

xr_image xr_model_texture_decode(xr_task *task, const xr_model_texture *texture,
                                 xr_pixel_allowance *allowance)
{
    decoding job = {.texture = texture, .allowance = allowance};
    xrast_diagnostics *reasons = xr_make_diagnostics(task);
    if (xr_task_run(task->arena, reasons, decode, &job)) {
        return job.image;
    }
    const xrast_diagnostic *reason = xrast_diagnostics_get(reasons, xrast_diagnostics_count(reasons) - 1);
    /* These two are no fault of this image's. */
    if (strcmp(reason->id, "out-of-memory") == 0 || strcmp(reason->id, "limit-exceeded") == 0) {
        xrast_diagnostics_add(task->diagnostics, reason);
        xr_abandon(task);
    }
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, texture->place, "unreadable-texture",
              "cannot use the texture '%s'%s: %s", texture->path, ROLES[XR_ROLE_TEXTURE].consequence,
              reason->message);
    return (xr_image){.width = 1, .height = 1, .pixels = xr_copy(task, "\xFF\xFF\xFF\xFF", 4)};
}
