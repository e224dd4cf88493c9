/* Small readers and book-keeping that every part of loading uses. */
#include "unity/pipeline/loader.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/text.h"

enum { MAX_PASS_INDEX = 65535, OFFSCREEN_PIXELS_PER_PICTURE_PIXEL = 8 };

static const struct {
    uint64_t limit;
    const char *what;
} budgets[XR_BUDGET_COUNT] = {
    [XR_BUDGET_OBJECTS] = {1 << 20, "objects"},
    [XR_BUDGET_PARTS] = {1 << 21, "uses of a material by an object"},
    [XR_BUDGET_MATERIALS] = {1 << 18, "materials, counting each object's own copies"},
    [XR_BUDGET_NUMBERS] = {1 << 23, "numbers in properties and their keyframes"},
    [XR_BUDGET_CAMERAS] = {1024, "cameras, redraws and effects"},
    [XR_BUDGET_LIGHTS] = {256, "lights"},
    [XR_BUDGET_LAYERS] = {64, "layers"},
    [XR_BUDGET_SILENCES] = {256, "silenced ids"},
    [XR_BUDGET_VISITS] = {1 << 23, "pairs of an object's material and a camera or redraw"},
    [XR_BUDGET_SHADINGS] = {1 << 20, "pairs of a material and a pass"},
    [XR_BUDGET_UNIFORMS] = {1 << 25, "uniforms, keywords and states, over all materials and passes"},
    [XR_BUDGET_DRAWS] = {1 << 22, "draws in a frame"},
    [XR_BUDGET_POSED_VERTICES] = {1 << 23, "animated vertices and nodes"},
    [XR_BUDGET_OFFSCREEN_PIXELS] = {1 << 25, "pixels in cameras' textures"},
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
        xr_fail(loader->task, place.source ? place : xr_json_place(loader->scene->json), "limit-exceeded",
                "the scene has more than %" PRIu64 " %s", limit, budgets[budget].what);
    }
}

void xr_catalog_add(xr_task *task, xr_catalog *catalog, const char *name, void *item)
{
    if (!xr_map_get_name(&catalog->map, name)) {
        xr_map_put_name(task, &catalog->map, name, item);
        XR_PUSH(task, catalog->names, name);
    }
}

const char *xr_suggestion(xr_task *task, const char *word, const char *const *names, size_t count)
{
    const char *nearest = xr_nearest_word(word, names, count, sizeof *names);
    return nearest ? xr_format(task, "; did you mean \"%s\"?", nearest) : "";
}

void *xr_catalog_require(xr_task *task, const xr_catalog *catalog, const xr_json *name, const char *kind)
{
    void *item = xr_map_get_name(&catalog->map, xr_json_string(task, name, kind));
    if (!item) {
        xr_fail(task, xr_json_place(name), xr_format(task, "unknown-%s", kind),
                "the scene has no %s named \"%s\"%s", kind, name->string,
                xr_suggestion(task, name->string, catalog->names.items, catalog->names.count));
    }
    return item;
}

void xr_note_file(const xr_loader *loader, const char *path)
{
    if (loader->desc->file_read) {
        loader->desc->file_read(loader->desc->user, path);
    }
}

const char *xr_find_file(xr_loader *loader, const xr_json *name, const char *kind)
{
    const char *path =
        xr_path_beside(loader->task, name->source->path, xr_json_path(loader->task, name, kind));
    const char *found = xr_path_find(loader->task, NULL, path);
    xr_note_file(loader, found ? found : path);
    if (!found) {
        xr_fail(loader->task, xr_json_place(name), "cannot-read",
                "cannot find the %s \"%s\": there is no file %s", kind, name->string, path);
    }
    return found;
}

const char *xr_file_identity(xr_task *task, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? xr_string_copy(task, resolved) : path;
}

xr_items xr_one_or_more(const xr_json *value)
{
    return xr_json_is(value, XR_JSON_ARRAY) ? (xr_items){value->items, value->count}
                                            : (xr_items){value, value != NULL};
}

xr_items xr_read_list(xr_task *task, const xr_json *object, const char *key)
{
    return xr_one_or_more(xr_json_get_typed(task, object, key, XR_JSON_ARRAY));
}

void xr_read_strings(xr_task *task, const xr_json *object, const char *key, xr_strings *strings)
{
    const xr_items list = xr_read_list(task, object, key);
    for (size_t i = 0; i < list.count; i++) {
        XR_PUSH(task, *strings, xr_json_string(task, &list.items[i], key));
    }
}

double xr_read_positive(xr_task *task, const xr_json *object, const char *key, double fallback)
{
    const xr_json *json = xr_json_get_typed(task, object, key, XR_JSON_NUMBER);
    if (json && json->number <= 0) {
        xr_fail(task, xr_json_place(json), "out-of-range", "\"%s\" must be above 0", key);
    }
    return json ? json->number : fallback;
}

static void read_hex_color(xr_task *task, const xr_json *value, const char *name, double rgba[4])
{
    const char *text = value->string;
    const size_t digits = *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || text[digits + 1]) {
        xr_fail(task, xr_json_place(value), "bad-color",
                "\"%s\" must be a colour: \"#rrggbb\", \"#rrggbbaa\", or three or four numbers from 0 to 1",
                name);
    }
    for (size_t i = 0; i < digits / 2; i++) {
        const char pair[] = {text[1 + 2 * i], text[2 + 2 * i], '\0'};
        rgba[i] = (double)strtol(pair, NULL, 16) / 255;
    }
}

void xr_read_color(xr_task *task, const xr_json *value, const char *name, double rgba[4])
{
    if (!value) {
        return;
    }
    rgba[3] = 1;
    if (xr_json_is(value, XR_JSON_STRING)) {
        read_hex_color(task, value, name, rgba);
    } else {
        xr_json_numbers(task, value, name, rgba, 3, 4);
    }
}

const char *xr_read_pass_name(xr_task *task, const xr_json *value, const char *name)
{
    return xr_json_is(value, XR_JSON_STRING)
               ? value->string
               : xr_format(task, "%d", (int)xr_json_integer(task, value, name, 0, MAX_PASS_INDEX));
}
