/* MTL files: for each material, its colour, its texture and its opacity. */
#include "assets/model/obj/mtl.h"

#include <string.h>

#include "assets/model/obj/lines.h"
#include "base/text.h"

enum { MAX_LIBRARY_BYTES = 32 << 20 };

typedef struct definition {
    xr_model_material material;
    xr_model_texture texture; /* Its path is as written: only the textures in use are looked for. */
    bool has_dissolve;
} definition;

static bool word_is(const xr_lines *lines, const char *word)
{
    return strcmp(lines->word, word) == 0;
}

static void skip_word(xr_lines *lines)
{
    xr_lines_has_more(lines);
    xr_lines_read_word(lines);
}

static void read_color(xr_lines *lines, double *color)
{
    xr_lines ahead = *lines;
    skip_word(&ahead);
    if (word_is(&ahead, "spectral") || word_is(&ahead, "xyz")) {
        xr_report(lines->task->diagnostics, XRAST_SEVERITY_WARNING, lines->statement, "unsupported-feature",
                  "%s colours are not supported, so this one is ignored; give red, green and blue",
                  ahead.word);
    } else if (xr_lines_read_numbers(lines, color, 1, 3) < 3) {
        color[1] = color[2] = color[0];
    }
}

static double read_fraction(xr_lines *lines)
{
    xr_lines ahead = *lines;
    skip_word(&ahead);
    if (word_is(&ahead, "-halo")) {
        lines->next = ahead.next;
    }
    double value;
    xr_lines_read_numbers(lines, &value, 1, 1);
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

/* Keeps the first two of up to three. */
static void read_uvw(xr_lines *lines, double *uv)
{
    double w;
    if (xr_lines_accept_number(lines, &uv[0]) && xr_lines_accept_number(lines, &uv[1])) {
        xr_lines_accept_number(lines, &w);
    }
}

/* False, having read nothing, if what comes next is the file's name. */
static bool accept_option(xr_lines *lines, xr_model_texture *texture)
{
    static const char *const WITH_ONE_VALUE[] = {"-blendu", "-blendv",  "-bm",     "-boost", "-cc",
                                                 "-clamp",  "-imfchan", "-texres", "-type",  "-colorspace"};
    const char *start = lines->next;
    double ignored[2];
    skip_word(lines);
    if (word_is(lines, "-s") || word_is(lines, "-o") || word_is(lines, "-t") || word_is(lines, "-mm")) {
        read_uvw(lines, word_is(lines, "-s")   ? texture->scale
                        : word_is(lines, "-o") ? texture->offset
                                               : ignored);
        return true;
    }
    for (size_t i = 0; i < XR_COUNT(WITH_ONE_VALUE); i++) {
        if (word_is(lines, WITH_ONE_VALUE[i])) {
            const bool is_clamp = word_is(lines, "-clamp");
            skip_word(lines);
            if (is_clamp && word_is(lines, "on")) {
                texture->sampler.wrap = XRAST_WRAP_CLAMP;
            }
            return true;
        }
    }
    lines->next = start;
    return false;
}

static xr_model_texture read_texture(xr_lines *lines)
{
    xr_model_texture texture = xr_model_texture_default(lines->statement);
    while (accept_option(lines, &texture)) {
    }
    texture.path = xr_lines_read_name(lines);
    return texture;
}

/* Statements for what is never drawn, such as highlights and bump maps, are passed over. */
static void read_property(xr_lines *lines, definition *current)
{
    if (word_is(lines, "kd")) {
        read_color(lines, current->material.color);
    } else if (word_is(lines, "d")) {
        current->material.color[3] = read_fraction(lines);
        current->has_dissolve = true;
    } else if (word_is(lines, "tr") && !current->has_dissolve) {
        current->material.color[3] = 1 - read_fraction(lines);
    } else if (word_is(lines, "map_kd")) {
        current->texture = read_texture(lines);
    }
}

void xr_mtl_parse(xr_task *task, xr_mtl_library *library, const xr_source *source)
{
    xr_lines lines = xr_lines_of(task, source);
    definition *current = NULL;
    for (size_t count = library->definitions.count; xr_lines_next_statement(&lines);) {
        if (word_is(&lines, "newmtl")) {
            xr_model_check_limit(task, lines.statement, ++count, XR_MODEL_MAX_MATERIALS, "materials");
            current = XR_NEW(task, definition);
            current->material = xr_model_material_default(xr_lines_read_name(&lines));
            xr_map_put_name(task, &library->definitions, current->material.name, current);
        } else if (current) {
            read_property(&lines, current);
        }
    }
}

static void load_file(xr_mtl_library *library, const char *name, xr_place place)
{
    xr_task *task = library->files->task;
    xr_model_check_limit(task, place, library->names_tried.count + 1, XR_MODEL_MAX_FILES, "files");
    xr_map_put_name(task, &library->names_tried, name, library);
    const char *path = xr_model_find_file(library->files, XR_ROLE_MTL, place, name);
    library->incomplete = library->incomplete || !path;
    if (path && !xr_map_get_name(&library->paths_read, path)) {
        xr_map_put_name(task, &library->paths_read, path, library);
        const xr_source *source = xr_source_read_text(task, path, MAX_LIBRARY_BYTES, place);
        library->bytes_read += source->size;
        xr_model_check_limit(task, place, library->bytes_read, MAX_LIBRARY_BYTES, "bytes in its MTL files");
        XR_PUSH(task, library->files->paths->read, path);
        xr_mtl_parse(task, library, source);
    }
}

void xr_mtl_load(xr_mtl_library *library, const char *names, xr_place place)
{
    if (xr_map_get_name(&library->names_tried, names)) {
        return;
    }
    /* A name may hold spaces, so one ends only where a space follows ".mtl". */
    const char *start = names;
    for (const char *at = names; *start; at++) {
        const bool ends = !*at || (*at == ' ' && at - start >= 4 && memcmp(at - 4, ".mtl", 4) == 0);
        if (!ends) {
            continue;
        }
        const char *name = xr_string_slice(library->files->task, start, (size_t)(at - start));
        if (!xr_map_get_name(&library->names_tried, name)) {
            load_file(library, name, place);
        }
        start = at + strspn(at, " ");
        at = start;
    }
}

/* NULL if none is named, or it is missing. */
static const xr_model_texture *find_texture(xr_model_files *files, xr_model_texture texture, double color[3])
{
    if (!texture.path || !*texture.path) {
        return NULL;
    }
    /* Maya writes black where a texture takes the colour's place. */
    if (color[0] == 0 && color[1] == 0 && color[2] == 0) {
        color[0] = color[1] = color[2] = 1;
    }
    texture.path = xr_model_find_file(files, XR_ROLE_TEXTURE, texture.place, texture.path);
    return texture.path ? xr_copy(files->task, &texture, sizeof texture) : NULL;
}

xr_model_material *xr_mtl_material(xr_task *task, const xr_mtl_library *library, const char *name,
                                   xr_place used_at)
{
    const definition *found = xr_map_get_name(&library->definitions, name);
    xr_model_material material =
        found ? found->material : xr_model_material_default(xr_string_copy(task, name));
    if (found) {
        material.texture_name = found->texture.path;
        material.texture = find_texture(library->files, found->texture, material.color);
    }
    /* Blender writes these two names for faces that have no material. */
    const bool is_unnamed = !*name || strcmp(name, "None") == 0 || strcmp(name, "(null)") == 0;
    if (!found && !is_unnamed && library->paths_read.count && !library->incomplete) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, used_at, "missing-material",
                  "no MTL file defines '%s', so it is plain white", name);
    }
    material.alpha_mode = material.color[3] < 1 ? XR_ALPHA_BLEND : XR_ALPHA_OPAQUE;
    return xr_copy(task, &material, sizeof material);
}
