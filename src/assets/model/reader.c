/* What the readers share: defaults, limits, base64, and the other files that a model names. */
#include <string.h>

#include "assets/model/reader.h"
#include "base/path.h"

/* A model may spend FREE_BYTES whatever its size, and never more than MAX_BYTES_SPENT. Only its first
 * MOST_WARNINGS missing files are reported. */
enum { FREE_BYTES = 64 << 20, MAX_BYTES_SPENT = 512 << 20, MOST_WARNINGS = 32 };

const xr_model_material xr_plain_material = {.name = "", .color = {1, 1, 1, 1}, .alpha_cutoff = 0.5};

xr_model_texture xr_model_texture_default(xr_place place)
{
    return (xr_model_texture){.place = place,
                              .sampler = {XRAST_FILTER_BILINEAR, XRAST_WRAP_REPEAT},
                              .mipmaps = true,
                              .scale = {1, 1}};
}

void xr_model_check_limit(xr_task *task, xr_place place, size_t count, size_t limit, const char *things)
{
    if (count > limit) {
        xr_fail(task, place, "limit-exceeded", "the model is over the limit of %zu %s", limit, things);
    }
}

void xr_model_spend(xr_model_reader *reader, xr_place cause, uint64_t bytes)
{
    const uint64_t earned = FREE_BYTES + XR_BYTES_PER_BYTE_READ * reader->bytes_read;
    const uint64_t allowance = earned < MAX_BYTES_SPENT ? earned : MAX_BYTES_SPENT;
    reader->bytes_spent += bytes;
    if (reader->bytes_spent > allowance) {
        xr_fail(reader->task, cause, "limit-exceeded",
                "the model unpacks to more than %u MiB, the limit for files of its size",
                (unsigned)(allowance >> 20));
    }
}

/* The standard alphabet ends in "+/", and the one for URLs in "-_". -1 for a character of neither. */
static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z') {
        return c - 'A';
    }
    if (c >= 'a' && c <= 'z') {
        return c - 'a' + 26;
    }
    if (c >= '0' && c <= '9') {
        return c - '0' + 52;
    }
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

/* Each digit is six bits, and a byte goes out whenever eight have come in. */
bool xr_decode_base64(xr_task *task, const char *text, size_t length, xr_text *bytes)
{
    uint32_t bits = 0;
    int bit_count = 0;
    char *next = XR_RESERVE(task, *bytes, bytes->count + length / 4 * 3 + 3) + bytes->count;
    for (size_t i = 0; i < length; i++) {
        const int digit = base64_digit(text[i]);
        if (digit < 0 && !strchr("= \r\n", text[i])) {
            return false;
        }
        if (digit >= 0) {
            bits = (bits & 0xFFU) << 6 | (uint32_t)digit;
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            *next++ = (char)(bits >> bit_count);
        }
    }
    bytes->count = (size_t)(next - bytes->items);
    return true;
}

/* Files. A model is often a stranger's, and what it reads ends up in a picture. So its files must lie in its
 * own folder, whatever dots or links lead to them. Exporters also put images and materials in folders of
 * those names beside the model's, which are allowed too. */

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

/* The file may be under the model's folder. A texture or MTL file may also be under an art folder that is
 * beside that one, or beside one of its parents. */
static bool may_read(xr_model_reader *reader, xr_file_role role, const char *path)
{
    xr_task *task = reader->task;
    if (!reader->folder) {
        reader->folder =
            xr_path_join(task, xr_path_resolve(task, xr_path_folder(task, reader->source->path)), "");
    }
    const char *real = xr_path_resolve(task, path);
    const char *rest = after_shared_folders(real, reader->folder);
    /* Hidden files, such as .env and .git/config, hold secrets and never models. */
    if (rest[0] == '.' || strstr(rest, "/.")) {
        return false;
    }
    const char *top = xr_string_slice(task, rest, strcspn(rest, "/"));
    const bool is_art_folder =
        xr_equal_ignoring_case(top, "textures") || xr_equal_ignoring_case(top, "materials");
    return (size_t)(rest - real) == strlen(reader->folder) || (role != XR_ROLE_BUFFER && is_art_folder);
}

static void report_not_found(xr_model_reader *reader, xr_file_role role, xr_place place, const char *name,
                             bool is_outside)
{
    xr_task *task = reader->task;
    const char *id = is_outside ? "outside-folder" : ROLES[role].id;
    const char *message = xr_format(task,
                                    is_outside ? "the %s '%s' is hidden or outside the model's folder, and "
                                                 "is not read%s; copy it beside the model"
                                               : "cannot find the %s '%s'%s; put it beside the model",
                                    ROLES[role].noun, name, ROLES[role].consequence);
    if (role == XR_ROLE_BUFFER) {
        xr_fail(task, place, id, "%s", message);
    }
    if (reader->warnings++ < MOST_WARNINGS) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, place, id, "%s", message);
    }
}

/* Models often hold paths from their author's machine, so the file's bare name is tried too. */
const char *xr_model_find_file(xr_model_reader *reader, xr_file_role role, xr_place place, const char *name)
{
    xr_task *task = reader->task;
    if (role == XR_ROLE_TEXTURE && reader->import.names_textures_only) {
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
        const char *found = xr_path_find(task, &reader->listings, candidates[i]);
        if (found && may_read(reader, role, found)) {
            return found;
        }
        is_outside = is_outside || found;
        /* Those who watch the model's files need to know where one may yet appear. */
        if (!found) {
            XR_PUSH(task, reader->paths->missing, candidates[i]);
        }
    }
    report_not_found(reader, role, place, name, is_outside);
    return NULL;
}

typedef struct texture_job {
    const xr_model_texture *texture;
    xr_pixel_allowance *allowance;
    xr_image image;
} texture_job;

static void decode(xr_task *task, void *data)
{
    texture_job *job = data;
    const xr_model_texture *texture = job->texture;
    job->image = texture->bytes
                     ? xr_image_decode(task, texture->path, texture->bytes, texture->size, job->allowance)
                     : xr_image_read(task, texture->path, texture->place, job->allowance);
}

xr_image xr_model_texture_decode(xr_task *task, const xr_model_texture *texture,
                                 xr_pixel_allowance *allowance)
{
    texture_job job = {.texture = texture, .allowance = allowance};
    const xrast_diagnostic *reason = xr_task_try(task, xr_make_diagnostics(task), decode, &job);
    if (!reason) {
        return job.image;
    }
    /* The limit on all the textures together is no fault of this one, so it stays an error. */
    if (strcmp(reason->id, "limit-exceeded") == 0) {
        xrast_diagnostics_add(task->diagnostics, reason);
        xr_abandon(task);
    }
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, texture->place, "unreadable-texture",
              "cannot use the texture '%s'%s: %s", texture->path, ROLES[XR_ROLE_TEXTURE].consequence,
              reason->message);
    return (xr_image){.width = 1, .height = 1, .pixels = xr_copy(task, "\xFF\xFF\xFF\xFF", 4)};
}
