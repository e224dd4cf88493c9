/* What the reader tells its caller: failures that do not stop the scene, limits, and what was left out.
 *
 * One bad asset should not cost the whole picture. So each is read as an attempt: a nested task with its own
 * diagnostics, whose error becomes the end of a warning. Warnings from inside it are passed on as they
 * are. */
#include <inttypes.h>
#include <string.h>

#include "unity/project/reader.h"

enum { MOST_NAMES = 4 };

/* Attempts. */

typedef struct attempt {
    xr_unity_reader *reader;
    void (*step)(xr_unity_reader *reader, void *data);
    void *data;
} attempt;

void xr_unity_use_task(xr_unity_reader *reader, const xr_task *task)
{
    reader->task = *task;
    reader->scratch = xr_task_in(task, reader->scratch.arena);
}

static void run_step(xr_task *task, void *data)
{
    const attempt *tried = data;
    xr_unity_use_task(tried->reader, task);
    tried->step(tried->reader, tried->data);
}

/* Going on after these would defeat the limit, or draw a part of something that has no end. */
static bool stops_scene(const xrast_diagnostic *error)
{
    return strcmp(error->id, "out-of-memory") == 0 || strcmp(error->id, "limit-exceeded") == 0 ||
           strcmp(error->id, "prefab-cycle") == 0;
}

/* The place of a missing asset is the reference, which the caller's warning will point at anyway. */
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
    xrast_diagnostics *found = xr_make_diagnostics(&reader->scratch);
    const bool done = xr_task_run(task.arena, found, run_step, &(attempt){reader, step, data});
    xr_unity_use_task(reader, &task);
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

/* Eight bytes count as one value. */
const char *xr_spend_text(xr_unity_reader *reader, const char *text, xr_place place)
{
    xr_unity_spend(reader, XR_SPEND_VALUES, strlen(text) / sizeof(uint64_t), place);
    return text;
}

void xr_unity_note_file(const xr_unity_reader *reader, const char *path)
{
    if (reader->options.file_read) {
        reader->options.file_read(reader->options.user, path);
    }
}

/* What is left out. */

/* In the order of the note, with the classes of component that each stands for. */
static const struct {
    const char *title;
    int32_t classes[3];
} omissions[XR_OMISSION_COUNT] = {
    [XR_OMIT_SCRIPTS] = {"scripts", {XR_CLASS_SCRIPT}},
    [XR_OMIT_UI] = {"UI", {131, 132, 223}}, /* GUITexture, GUIText, Canvas */
    [XR_OMIT_PARTICLES] = {"particles",
                           {26, XR_CLASS_PARTICLE_SYSTEM, 2083052967}}, /* ParticleRenderer, VisualEffect */
    [XR_OMIT_TERRAIN] = {"terrain", {218}},
    [XR_OMIT_BAKED_LIGHT] = {.title = "baked light"},
    [XR_OMIT_ANIMATION] = {"animation", {95, 111, 320}},    /* Animator, Animation, PlayableDirector */
    [XR_OMIT_SPRITES] = {"sprites", {212, 227, 483693784}}, /* and billboards and tilemaps */
    [XR_OMIT_LINES] = {"lines and trails", {120, 96}},
    [XR_OMIT_TEXT] = {"text meshes", {102}},
    [XR_OMIT_PROJECTORS] = {"projectors", {119}},
    [XR_OMIT_PROBES] = {.title = "baked reflection probes"},
    [XR_OMIT_LIGHTS] = {.title = "area lights and lights past the limit"},
    [XR_OMIT_LIGHT_MASKS] = {.title = "culling masks of lights"},
    [XR_OMIT_LIGHT_COOKIES] = {.title = "cookies of lights"},
    [XR_OMIT_FURTHER_SHADOWS] = {.title = "shadows of all but the main light"},
    [XR_OMIT_FURTHER_SKIES] = {.title = "further skyboxes"},
    [XR_OMIT_DEFERRED] = {.title = "deferred shading, drawn as forward"},
    [XR_OMIT_FEATURES] = {.title = "renderer features"},
    [XR_OMIT_PREFAB_VIEWS] = {.title = "a prefab's cameras and lights"},
};

/* 0 pads the table, and is also a removed object's class. */
xr_omission xr_class_omission(int32_t class_id)
{
    for (size_t i = 0; class_id != 0 && i < XR_OMISSION_COUNT; i++) {
        const int32_t *classes = omissions[i].classes;
        if (class_id == classes[0] || class_id == classes[1] || class_id == classes[2]) {
            return (xr_omission)i;
        }
    }
    return XR_OMIT_NOTHING;
}

void xr_omit(xr_unity_reader *reader, xr_omission omission, const char *name)
{
    struct xr_omitted *omitted = &reader->omitted[omission];
    omitted->any = true;
    if (name) {
        xr_name_table_add(&reader->scratch, &omitted->objects, xr_spend_text(reader, name, reader->place),
                          omitted);
    }
}

/* Adds ("A", "B", "C" and 2 more). It never says "and 1 more", since the name itself is as short. */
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
    xr_text text = {0};
    for (size_t i = 0; i < XR_OMISSION_COUNT; i++) {
        if (reader->omitted[i].any) {
            xr_text_format(&reader->scratch, &text, "%s%s", text.count ? "; " : "", omissions[i].title);
            add_names(&reader->scratch, &text, &reader->omitted[i].objects);
        }
    }
    if (text.count) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_NOTE, reader->place, "left-out",
                  "the picture leaves out %s", text.items);
    }
}
