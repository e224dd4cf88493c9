#include "tools/golden/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

enum { MAX_FILE_SIZE = 1 << 20, MAX_LIMITS = 32 };

typedef enum key { KEY_DRAWN_BY, KEY_SIZE, KEY_LIMITS, KEY_COUNT } key;

static const char *const keys[KEY_COUNT] = {"drawn_by", "size", "limits"};

/* The real path of the folder or, if it is missing, of its nearest ancestor. */
static const char *nearest_real_folder(xr_task *task, const char *folder)
{
    char *real = xr_alloc(task, PATH_MAX, 1);
    while (!realpath(folder, real)) {
        const char *parent = xr_path_folder(task, folder);
        if (strcmp(parent, folder) == 0) {
            return "/";
        }
        folder = parent;
    }
    return real;
}

static void take_new_keys(xr_task *task, const char *folder, const xr_json *values[KEY_COUNT])
{
    const char *path = xr_path_join(task, folder, XR_GOLDEN_SETTINGS_FILE);
    if (access(path, F_OK) != 0) {
        return;
    }
    const xr_json *file = xr_json_parse(task, xr_source_read_text(task, path, MAX_FILE_SIZE, XR_NOWHERE));
    xr_json_check_keys(task, file, "the settings of goldens", keys, KEY_COUNT);
    for (key each = 0; each < KEY_COUNT; each++) {
        values[each] = values[each] ? values[each] : xr_json_get(file, keys[each]);
    }
}

static xr_limit read_limit(xr_task *task, const xr_json *json)
{
    static const char *const known[] = {"buffer", "tolerance", "max_pixels"};
    xr_json_check_keys(task, json, "a limit", known, XR_COUNT(known));
    const xr_plane plane = (xr_plane)xr_json_choice(task, xr_json_require(task, json, "buffer"), "buffer",
                                                    xr_plane_names, XR_PLANE_COUNT);
    const int64_t most = plane == XR_PLANE_DEPTH ? XRAST_DEPTH_MAX : UINT8_MAX;
    const int64_t tolerance = xr_json_get_integer(task, json, "tolerance", 0, most, 0);
    const int64_t max_pixels = xr_json_get_integer(task, json, "max_pixels", 0, INT32_MAX, 0);
    return (xr_limit){plane, (uint32_t)tolerance, (size_t)max_pixels};
}

static void read_limits(xr_task *task, const xr_json *json, xr_golden_settings *settings)
{
    const size_t count = json ? xr_json_expect(task, json, "limits", XR_JSON_ARRAY)->count : 0;
    if (count > MAX_LIMITS) {
        xr_fail(task, xr_json_place(json), "out-of-range", "\"limits\" may list at most %d", MAX_LIMITS);
    }
    bool limited[XR_PLANE_COUNT] = {false};
    for (size_t i = 0; i < count; i++) {
        const xr_limit limit = read_limit(task, &json->items[i]);
        XR_PUSH(task, settings->limits, limit);
        limited[limit.plane] = true;
    }
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (!limited[plane]) {
            XR_PUSH(task, settings->limits, (xr_limit){.plane = plane});
        }
    }
}

static void read_size(xr_task *task, const xr_json *json, xr_golden_settings *settings)
{
    xr_json_numbers(task, json, "size", (double[2]){0}, 2, 2);
    settings->width = (int32_t)xr_json_integer(task, &json->items[0], "size", 1, XRAST_MAX_SIDE);
    settings->height = (int32_t)xr_json_integer(task, &json->items[1], "size", 1, XRAST_MAX_SIDE);
}

xr_golden_settings xr_golden_settings_read(xr_task *task, const char *folder)
{
    const xr_json *values[KEY_COUNT] = {NULL};
    for (const char *each = nearest_real_folder(task, folder);; each = xr_path_folder(task, each)) {
        take_new_keys(task, each, values);
        if (strcmp(each, "/") == 0) {
            break;
        }
    }
    xr_golden_settings settings = {0};
    if (values[KEY_DRAWN_BY]) {
        settings.drawn_by = xr_json_string(task, values[KEY_DRAWN_BY], "drawn_by");
    }
    if (values[KEY_SIZE]) {
        read_size(task, values[KEY_SIZE], &settings);
    }
    read_limits(task, values[KEY_LIMITS], &settings);
    return settings;
}
