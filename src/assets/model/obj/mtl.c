/* MTL files: for each material, its colour, its texture and its opacity. */
#include "assets/model/obj/obj.h"

enum { MAX_LIBRARY_BYTES = 32 << 20 };

typedef struct mtl_entry {
    xr_model_material material;
    xr_model_texture texture; /* Its path is as written: only the textures in use are looked for. */
    bool has_dissolve;
} mtl_entry;

/* Kd r [g b]. One number alone is a grey. */
static void read_color(xr_lines *lines, double *color)
{
    xr_lines ahead = *lines;
    xr_lines_read_word(&ahead);
    if (xr_lines_word_is(&ahead, "spectral") || xr_lines_word_is(&ahead, "xyz")) {
        xr_report(lines->task->diagnostics, XRAST_SEVERITY_WARNING, lines->statement, "unsupported-feature",
                  "%s colours are not supported, so this one is ignored; give red, green and blue",
                  ahead.word);
    } else if (xr_lines_read_numbers(lines, color, 1, 3) < 3) {
        color[1] = color[2] = color[0];
    }
}

/* d [-halo] factor */
static double read_fraction(xr_lines *lines)
{
    xr_lines ahead = *lines;
    xr_lines_read_word(&ahead);
    if (xr_lines_word_is(&ahead, "-halo")) {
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

/* Options come before a texture's file name. -s and -o are its scale and offset; all but those and -clamp are
 * read only to get past them. False, having read nothing, if what comes next is the name. */
static bool accept_option(xr_lines *lines, xr_model_texture *texture)
{
    static const char *const WITH_ONE_VALUE[] = {"-blendu", "-blendv",  "-bm",     "-boost", "-cc",
                                                 "-clamp",  "-imfchan", "-texres", "-type",  "-colorspace"};
    const char *start = lines->next;
    xr_lines_read_word(lines);
    if (xr_lines_word_is(lines, "-s") || xr_lines_word_is(lines, "-o")) {
        read_uvw(lines, xr_lines_word_is(lines, "-s") ? texture->scale : texture->offset);
    } else if (xr_lines_word_is(lines, "-t") || xr_lines_word_is(lines, "-mm")) {
        read_uvw(lines, (double[2]){0});
    } else if (xr_index_of(lines->word, XR_WORDS(WITH_ONE_VALUE)) < XR_COUNT(WITH_ONE_VALUE)) {
        const bool is_clamp = xr_lines_word_is(lines, "-clamp");
        xr_lines_read_word(lines);
        if (is_clamp && xr_lines_word_is(lines, "on")) {
            texture->sampler.wrap = XRAST_WRAP_CLAMP;
        }
    } else {
        lines->next = start;
        return false;
    }
    return true;
}

/* `d` is the opacity, and counts for more than `Tr`, its opposite. Statements for what is never drawn, such
 * as highlights and bump maps, are passed over. */
static void read_property(xr_lines *lines, mtl_entry *current)
{
    if (xr_lines_word_is(lines, "kd")) {
        read_color(lines, current->material.color);
    } else if (xr_lines_word_is(lines, "d")) {
        current->material.color[3] = read_fraction(lines);
        current->has_dissolve = true;
    } else if (xr_lines_word_is(lines, "tr") && !current->has_dissolve) {
        current->material.color[3] = 1 - read_fraction(lines);
    } else if (xr_lines_word_is(lines, "map_kd")) {
        current->texture = xr_model_texture_default(lines->statement);
        while (accept_option(lines, &current->texture)) {
        }
        current->texture.path = xr_lines_read_name(lines);
    }
}

/* Each `newmtl` starts a material, and the lines after it describe it. Of two with one name, the later
 * wins. */
void xr_mtl_parse(xr_mtl_library *library, const xr_source *source)
{
    xr_task *task = library->reader->task;
    xr_lines lines = {task, source, .next = source->text};
    mtl_entry *current = NULL;
    for (size_t count = library->definitions.count; xr_lines_next_statement(&lines);) {
        if (xr_lines_word_is(&lines, "newmtl")) {
            xr_model_check_limit(task, lines.statement, ++count, XR_MODEL_MAX_MATERIALS, "materials");
            current = XR_NEW(task, mtl_entry);
            current->material = xr_plain_material;
            current->material.name = xr_lines_read_name(&lines);
            xr_map_put_name(task, &library->definitions, current->material.name, current);
        } else if (current) {
            read_property(&lines, current);
        }
    }
}

/* Two names may lead to one file, which is read only once. */
static void load_file(xr_mtl_library *library, const char *name, xr_place place)
{
    xr_task *task = library->reader->task;
    if (!xr_map_add_name(task, &library->names_tried, name)) {
        return;
    }
    xr_model_check_limit(task, place, library->names_tried.count, XR_MODEL_MAX_FILES, "files");
    const char *path = xr_model_find_file(library->reader, XR_ROLE_MTL, place, name);
    library->incomplete = library->incomplete || !path;
    if (path && xr_map_add_name(task, &library->paths_read, path)) {
        const xr_source *source = xr_source_read_text(task, path, MAX_LIBRARY_BYTES, place);
        library->bytes_read += source->size;
        xr_model_check_limit(task, place, library->bytes_read, MAX_LIBRARY_BYTES, "bytes in its MTL files");
        XR_PUSH(task, library->reader->paths->read, path);
        xr_mtl_parse(library, source);
    }
}

/* A name may hold spaces, so one ends only where a blank follows ".mtl". */
static bool ends_file_name(const char *at)
{
    return (*at == ' ' || *at == '\t') &&
           xr_equal_ignoring_case((char[]){at[-4], at[-3], at[-2], at[-1], 0}, ".mtl");
}

void xr_mtl_load(xr_mtl_library *library, const char *names, xr_place place)
{
    const char *start = names;
    for (const char *at = names; *start; at++) {
        if (!*at || (at - start >= 4 && ends_file_name(at))) {
            load_file(library, xr_string_slice(library->reader->task, start, (size_t)(at - start)), place);
            start = at = at + strspn(at, " \t");
        }
    }
}

xr_model_material *xr_mtl_material(const xr_mtl_library *library, const char *name, xr_place used_at)
{
    xr_task *task = library->reader->task;
    const mtl_entry *found = xr_map_get_name(&library->definitions, name);
    /* Blender writes these two names for faces that have no material. */
    const bool is_unnamed = !*name || strcmp(name, "None") == 0 || strcmp(name, "(null)") == 0;
    if (!found && !is_unnamed && library->paths_read.count && !library->incomplete) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, used_at, "missing-material",
                  "no MTL file defines '%s', so it is plain white", name);
    }
    /* A copy, since the caller changes it. */
    mtl_entry *own = xr_copy(task, found ? found : &(mtl_entry){.material = xr_plain_material}, sizeof *own);
    xr_model_material *material = &own->material;
    material->name = xr_string_copy(task, name);
    material->alpha_mode = material->color[3] < 1 ? XRAST_ALPHA_BLEND : XRAST_ALPHA_OPAQUE;
    material->texture_name = own->texture.path;
    if (material->texture_name && *material->texture_name) {
        /* Maya writes black where a texture takes the colour's place. */
        if (material->color[0] == 0 && material->color[1] == 0 && material->color[2] == 0) {
            material->color[0] = material->color[1] = material->color[2] = 1;
        }
        own->texture.path =
            xr_model_find_file(library->reader, XR_ROLE_TEXTURE, own->texture.place, material->texture_name);
        material->texture = own->texture.path ? &own->texture : NULL;
    }
    return material;
}
