/* What the reader tells its caller: failures that do not stop the scene, limits, and what was left out. */
#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "unity/project/reader.h"

enum { MOST_NAMES = 4 };

/* Attempts. */

typedef struct attempt {
    xr_unity_reader *reader;
    void (*step)(xr_unity_reader *reader, void *data);
    void *data;
} attempt;

static void run_step(xr_task *task, void *data)
{
    const attempt *tried = data;
    xr_unity_reader *reader = tried->reader;
    reader->task = *task;
    reader->scratch = (xr_task){reader->scratch.arena, task->diagnostics, task->escape};
    tried->step(reader, tried->data);
}

static bool stops_scene(const xrast_diagnostic *error)
{
    return strcmp(error->id, "out-of-memory") == 0 || strcmp(error->id, "limit-exceeded") == 0 ||
           strcmp(error->id, "prefab-cycle") == 0;
}

static const char *describe_error(xr_task *task, const xrast_diagnostic *error)
{
    if (!error->file || strcmp(error->id, XR_MISSING_ASSET) == 0) {
        return xr_string_copy(task, error->message);
    }
    return error->line ? xr_format(task, "%s:%" PRIu32 ": %s", error->file, error->line, error->message)
                       : xr_format(task, "%s: %s", error->file, error->message);
}

const char *xr_unity_try(xr_unity_reader *reader, void (*step)(xr_unity_reader *reader, void *data),
                         void *data)
{
    const xr_task task = reader->task;
    const xr_task scratch = reader->scratch;
    xrast_diagnostics *found = xr_make_diagnostics(&reader->scratch);
    const bool done = xr_task_run(task.arena, found, run_step, &(attempt){reader, step, data});
    reader->task = task;
    reader->scratch = scratch;
    const char *cause = NULL;
    for (size_t i = 0; i < xrast_diagnostics_count(found); i++) {
        const xrast_diagnostic *entry = xrast_diagnostics_get(found, i);
        /* A project's OBJ files often come without their MTL files, and Unity says nothing. */
        if (strcmp(entry->id, "missing-mtl") == 0) {
            continue;
        }
        if (entry->severity != XRAST_SEVERITY_ERROR) {
            xrast_diagnostics_add(task.diagnostics, entry);
        } else if (stops_scene(entry)) {
            xrast_diagnostics_add(task.diagnostics, entry);
            xr_abandon(&reader->task);
        } else if (!cause) {
            cause = describe_error(&reader->scratch, entry);
        }
    }
    return done ? NULL : cause;
}

void xr_unity_spend(xr_unity_reader *reader, xr_unity_budget budget, uint64_t amount, xr_place place)
{
    static const struct {
        uint64_t limit;
        const char *what;
    } budgets[] = {
        [XR_SPEND_OBJECTS] = {1 << 21, "objects and components, counting those of each prefab instance"},
        [XR_SPEND_VALUES] = {1 << 24,
                             "values in overrides, lists and names, counting those of each prefab instance"},
        [XR_SPEND_VERTICES] = {1 << 25, "vertices and indices in inline and skinned meshes"},
    };
    reader->spent[budget] += amount;
    if (reader->spent[budget] > budgets[budget].limit) {
        xr_fail(&reader->task, place, "limit-exceeded", "the scene has more than %" PRIu64 " %s",
                budgets[budget].limit, budgets[budget].what);
    }
}

const char *xr_spend_text(xr_unity_reader *reader, const char *text, xr_place place)
{
    xr_unity_spend(reader, XR_SPEND_VALUES, strlen(text) / sizeof(uint64_t), place);
    return text;
}

bool xr_is_first_time(xr_unity_reader *reader, const char *text)
{
    if (xr_map_get_name(&reader->made, text)) {
        return false;
    }
    xr_map_put_name(&reader->scratch, &reader->made, text, reader);
    return true;
}

void xr_unity_note_file(const xr_unity_reader *reader, const char *path)
{
    if (reader->options.file_read) {
        reader->options.file_read(reader->options.user, path);
    }
}

/* What is left out. */

bool xr_class_omission(int32_t class_id, xr_omission *omission)
{
    switch (class_id) {
    case XR_CLASS_SCRIPT: *omission = XR_OMIT_SCRIPTS; return true;
    case 131: /* GUITexture */
    case 132: /* GUIText */
    case 223: /* Canvas */ *omission = XR_OMIT_UI; return true;
    case 26:  /* ParticleRenderer */
    case 198: /* ParticleSystem */
    case 2083052967: /* VisualEffect */ *omission = XR_OMIT_PARTICLES; return true;
    case 218: /* Terrain */ *omission = XR_OMIT_TERRAIN; return true;
    case 95:  /* Animator */
    case 111: /* Animation */
    case 320: /* PlayableDirector */ *omission = XR_OMIT_ANIMATION; return true;
    case 212: /* SpriteRenderer */
    case 227: /* BillboardRenderer */
    case 483693784: /* TilemapRenderer */ *omission = XR_OMIT_SPRITES; return true;
    case 96: /* TrailRenderer */
    case 120: /* LineRenderer */ *omission = XR_OMIT_LINES; return true;
    case 102: /* TextMesh */ *omission = XR_OMIT_TEXT; return true;
    case 119: /* Projector */ *omission = XR_OMIT_PROJECTORS; return true;
    default: return false;
    }
}

void xr_omit(xr_unity_reader *reader, xr_omission omission, const char *name)
{
    struct xr_omitted *omitted = &reader->omitted[omission];
    omitted->any = true;
    if (name && !xr_map_get_name(&omitted->objects.map, xr_spend_text(reader, name, reader->place))) {
        xr_map_put_name(&reader->scratch, &omitted->objects.map, name, omitted);
        XR_PUSH(&reader->scratch, omitted->objects.names, name);
    }
}

static void add_names(xr_task *task, xr_text *text, const xr_name_table *table)
{
    const size_t count = table->names.count;
    const size_t shown = count > MOST_NAMES ? MOST_NAMES - 1 : count;
    for (size_t i = 0; i < shown; i++) {
        xr_text_format(task, text, "%s\"%s\"", i ? ", " : " (", table->names.items[i]);
    }
    if (shown < count) {
        xr_text_format(task, text, " and %zu more", count - shown);
    }
    xr_text_add(task, text, count ? ")" : "");
}

void xr_note_omissions(xr_unity_reader *reader)
{
    static const char *const titles[XR_OMISSION_COUNT] = {
        [XR_OMIT_SCRIPTS] = "scripts",
        [XR_OMIT_UI] = "UI",
        [XR_OMIT_PARTICLES] = "particles",
        [XR_OMIT_TERRAIN] = "terrain",
        [XR_OMIT_BAKED_LIGHT] = "baked light",
        [XR_OMIT_ANIMATION] = "animation",
        [XR_OMIT_SPRITES] = "sprites",
        [XR_OMIT_LINES] = "lines and trails",
        [XR_OMIT_TEXT] = "text meshes",
        [XR_OMIT_PROJECTORS] = "projectors",
        [XR_OMIT_PROBES] = "baked reflection probes",
        [XR_OMIT_LIGHTS] = "area lights and lights past the limit",
        [XR_OMIT_LIGHT_MASKS] = "culling masks of lights",
        [XR_OMIT_LIGHT_COOKIES] = "cookies of lights",
        [XR_OMIT_FURTHER_SHADOWS] = "shadows of all but the main light",
        [XR_OMIT_DEFERRED] = "deferred shading, drawn as forward",
        [XR_OMIT_FEATURES] = "renderer features",
        [XR_OMIT_PREFAB_VIEWS] = "a prefab's cameras and lights",
    };
    xr_text text = {0};
    for (size_t i = 0; i < XR_OMISSION_COUNT; i++) {
        if (reader->omitted[i].any) {
            xr_text_format(&reader->scratch, &text, "%s%s", text.count ? "; " : "", titles[i]);
            add_names(&reader->scratch, &text, &reader->omitted[i].objects);
        }
    }
    if (text.count) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_NOTE, reader->place, "left-out",
                  "the picture leaves out %s", text.items);
    }
}
