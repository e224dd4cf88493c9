/* Writes a preview as a scene file, laid out for a person to edit. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "tools/preview/preview.h"

/* The digits that give back the same double. */
enum { EXACT_DIGITS = 17 };

typedef struct writer {
    xr_task *task;
    const xr_preview *preview;
    const char *scene_path;
    xr_text text;
} writer;

static void add(writer *w, const char *string)
{
    xr_text_add(w->task, &w->text, string);
}

static void add_quoted(writer *w, const char *before, const char *string)
{
    add(w, before);
    xr_text_add_json_string(w->task, &w->text, string);
}

/* Absolute, without links, and ending in a separator. NULL if the folder does not exist. */
static const char *real_folder_of(xr_task *task, const char *file)
{
    char resolved[PATH_MAX];
    if (!realpath(xr_path_folder(task, file), resolved)) {
        return NULL;
    }
    return xr_format(task, "%s%s", resolved, strcmp(resolved, "/") == 0 ? "" : "/");
}

static const char *path_from_scene(const writer *w, const char *path)
{
    const char *from = w->scene_path ? real_folder_of(w->task, w->scene_path) : NULL;
    const char *to = from ? real_folder_of(w->task, path) : NULL;
    if (!to) {
        return path;
    }
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    xr_text relative = {0};
    for (const char *rest = from + shared; (rest = strchr(rest, '/')); rest++) {
        xr_text_add(w->task, &relative, "../");
    }
    xr_text_format(w->task, &relative, "%s%s", to + shared, xr_path_name(path));
    return relative.items;
}

static void add_heading(writer *w)
{
    const xr_preview *preview = w->preview;
    add(w, "{\n  \"version\": 1,\n");
    if (preview->width > 0) {
        xr_text_format(w->task, &w->text, "  \"width\": %d,\n", preview->width);
    }
    if (preview->height > 0) {
        xr_text_format(w->task, &w->text, "  \"height\": %d,\n", preview->height);
    }
    add(w, "  \"time\": ");
    xr_text_add_number(w->task, &w->text, preview->time, EXACT_DIGITS);
    add(w, ",\n  \"ambient\": [0.32, 0.33, 0.38],\n"
           "  \"light\": {\"rotation\": [42, -32, 0], \"intensity\": 0.8},\n");
}

static void add_cameras(writer *w)
{
    static const char view[] = "    {\"position\": [0, 2.8, -5.6], \"look_at\": [0, 1, 0], \"fov\": 26, "
                               "\"near\": 0.5, \"far\": 50, ";
    const xr_preview *preview = w->preview;
    add(w, "  \"cameras\": [\n");
    add(w, view);
    add(w, "\"background\": \"#1b2030\"");
    add(w, preview->depth_prepass ? ", \"depth_texture\": \"prepass\"" : "");
    add(w, preview->as_effect ? ", \"effects\": [\"subject\"]}" : "}");
    if (preview->replacement.path) {
        add(w, ",\n");
        add(w, view);
        add_quoted(w, "\"clear\": \"none\",\n     \"replacement\": {\"shader\": ",
                   path_from_scene(w, preview->replacement.path));
        add_quoted(w, ", \"tag\": ", preview->replacement_tag ? preview->replacement_tag : "");
        add(w, "}}");
    }
    add(w, "\n  ],\n");
}

/* `texture` is JSON, or NULL for none. */
static void add_users_material(writer *w, const char *name, const xr_preview_shader *shader,
                               const char *texture)
{
    add_quoted(w, "    ", name);
    add_quoted(w, ": {\"shader\": ", path_from_scene(w, shader->path));
    add(w, ", \"properties\": {");
    if (shader->main_texture && texture) {
        add_quoted(w, "", shader->main_texture);
        xr_text_format(w->task, &w->text, ": %s", texture);
    }
    add(w, "}},\n");
}

static void add_lit_material(writer *w, const char *name, int32_t queue, const char *state,
                             const char *properties)
{
    xr_text_format(w->task, &w->text, "    \"%s\": {\"shader\": \"lit\", \"queue\": %d, ", name, queue);
    if (state) {
        xr_text_format(w->task, &w->text, "\"state\": \"%s\", ", state);
    }
    xr_text_format(w->task, &w->text, "\"properties\": {%s}}", properties);
}

#define PATTERN "\"pattern\""
#define BRICKS "{\"file\": \"bricks\", \"scale\": [3, 4]}"

static void add_materials(writer *w)
{
    const xr_preview *preview = w->preview;
    add(w, "  \"materials\": {\n");
    add_users_material(w, "subject", &preview->subject, preview->as_effect ? NULL : PATTERN);
    if (preview->as_effect) {
        add_lit_material(w, "plain", XR_PREVIEW_WALL_QUEUE, NULL, "\"_MainTex\": " PATTERN);
        add(w, ",\n");
    }
    if (preview->mask.path) {
        add_users_material(w, "mask", &preview->mask, NULL);
    }
    if (preview->wall.path) {
        add_users_material(w, "wall", &preview->wall, BRICKS);
    } else {
        add_lit_material(w, "wall", preview->wall_queue, preview->wall_state, "\"_MainTex\": " BRICKS);
        add(w, ",\n");
    }
    add_lit_material(w, "floor", preview->floor_queue, preview->floor_state,
                     "\"_Color\": \"#666e80\", \"_MainTex\": {\"file\": \"checker\", \"scale\": [8, 8]}");
    add(w, "\n  },\n");
}

/* The wall's edge is in the middle of the picture. Nothing touches anything else, so that no pixel depends on
 * which of two surfaces came first. */
static void add_objects(writer *w)
{
    const xr_preview *preview = w->preview;
    add(w, "  \"objects\": [\n"
           "    {\"name\": \"floor\", \"mesh\": \"quad\", \"material\": \"floor\", \"position\": [0, -0.005, "
           "12], "
           "\"rotation\": [90, 0, 0], \"scale\": 40},\n"
           "    {\"name\": \"wall\", \"mesh\": \"cube\", \"material\": \"wall\", \"position\": [-0.9, 1.15, "
           "-0.7], "
           "\"scale\": [1.8, 2.3, 0.12]},\n");
    if (preview->mask.path) {
        add(w, "    {\"name\": \"mask\", \"mesh\": \"sphere\", \"material\": \"mask\", "
               "\"position\": [0, 1.55, -1], \"scale\": [1.1, 1.1, 0.1]},\n");
    }
    xr_text_format(w->task, &w->text,
                   "    {\"name\": \"" XR_PREVIEW_FIGURE "\", \"mesh\": \"figure\", \"material\": \"%s\", "
                   "\"position\": [0, %s, 0], \"rotation\": [0, -12, 0]}\n  ]\n",
                   preview->as_effect ? "plain" : "subject", preview->figure_sunk ? "0.7" : "1");
}

/* With no camera, a scene frames its objects. Models face +z, so this one is turned to show its front. */
static void add_mesh(writer *w)
{
    add_quoted(w, "  \"objects\": [\n    {\"name\": \"" XR_PREVIEW_FIGURE "\", \"mesh\": ",
               path_from_scene(w, w->preview->mesh));
    add(w, ", \"fit\": 2, \"rotation\": [0, 180, 0]}\n  ]\n");
}

char *xr_preview_text(xr_task *task, const xr_preview *preview, const char *scene_path)
{
    writer w = {.task = task, .preview = preview, .scene_path = scene_path};
    add_heading(&w);
    if (preview->mesh) {
        add_mesh(&w);
    } else {
        add_cameras(&w);
        add_materials(&w);
        add_objects(&w);
    }
    add(&w, "}\n");
    return w.text.items;
}
