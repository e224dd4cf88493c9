/* Reads what lies beside the pictures in a folder of goldens. */
#include "tools/golden/store.h"

#include <string.h>

#include "base/json.h"
#include "base/os.h"
#include "base/path.h"
#include "base/text.h"

enum { MAX_STORED_SIZE = 256 << 20, MAX_SETTINGS_SIZE = 1 << 20, MAX_LIMITS = 32 };

const char *xr_path_in(xr_task *task, const char *folder, const char *name)
{
    return xr_format(task, "%s%s%s", folder, *name && *xr_path_name(folder) ? "/" : "", name);
}

/* Build systems make trees of links, but keep the files' names. */
static bool leads_to_other_name(xr_task *task, const char *path)
{
    return xr_os_link_status(path).kind == XR_FILE_LINK &&
           strcmp(xr_path_name(xr_path_resolve(task, path)), xr_path_name(path)) != 0;
}

char *xr_stored_text(xr_task *task, const char *folder, const char *file)
{
    const char *path = xr_path_in(task, folder, file);
    const xr_file_status status = xr_os_status(path);
    if (status.kind != XR_FILE_REGULAR || status.size > MAX_STORED_SIZE || leads_to_other_name(task, path)) {
        return NULL;
    }
    char *text = xr_alloc(task, (size_t)status.size + 1, 1), *end = text;
    if (xr_os_read(path, text, (size_t)status.size) != 0) {
        return NULL;
    }
    for (const char *at = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0); *at; at++) {
        if (at[0] != '\r' || at[1] != '\n') {
            *end++ = (char)(*at == '\r' ? '\n' : *at);
        }
    }
    *end = '\0';
    return text;
}

const char *xr_stored_line(xr_task *task, const char *folder, const char *file)
{
    char *text = xr_stored_text(task, folder, file);
    if (text) {
        text[strcspn(text, "\n")] = '\0';
    }
    return text;
}

/* Settings. */

typedef enum key { KEY_DRAWN_BY, KEY_SIZE, KEY_LIMITS, KEY_COUNT } key;

static const char *const keys[KEY_COUNT] = {"drawn_by", "size", "limits"};

static void take_keys(xr_task *task, const char *folder, const xr_json *values[KEY_COUNT])
{
    const char *path = xr_path_in(task, folder, XR_SETTINGS_FILE);
    if (!xr_file_exists(path)) {
        return;
    }
    if (!xr_path_has_extension(xr_path_resolve(task, path), ".json")) {
        xr_fail(task, XR_NOWHERE, "cannot-read", "'%s' is a link to a file that is not a .json", path);
    }
    const xr_json *file = xr_json_parse(task, xr_source_read_text(task, path, MAX_SETTINGS_SIZE, XR_NOWHERE));
    xr_json_check_keys(task, file, "the settings of goldens", keys, KEY_COUNT);
    for (key each = 0; each < KEY_COUNT; each++) {
        values[each] = xr_json_get(file, keys[each]) ? xr_json_get(file, keys[each]) : values[each];
    }
}

static xr_limit read_limit(xr_task *task, const xr_json *json)
{
    static const char *const known[] = {"buffer", "tolerance", "max_pixels"};
    xr_json_check_keys(task, json, "a limit", known, XR_COUNT(known));
    const xr_plane plane = (xr_plane)xr_json_choice(task, xr_json_require(task, json, "buffer"), "buffer",
                                                    xr_plane_names, XR_PLANE_COUNT);
    const int64_t most = plane == XR_PLANE_DEPTH  ? INT32_MAX
                         : plane == XR_PLANE_HALF ? UINT16_MAX
                                                  : UINT8_MAX;
    const int64_t tolerance = xr_json_get_integer(task, json, "tolerance", 0, most, 0);
    const int64_t max_pixels = xr_json_get_integer(task, json, "max_pixels", 0, INT32_MAX, 0);
    return (xr_limit){plane, (uint32_t)tolerance, (size_t)max_pixels};
}

static void read_limits(xr_task *task, const xr_json *json, xr_golden_settings *settings)
{
    if (xr_json_expect(task, json, "limits", XR_JSON_ARRAY)->count > MAX_LIMITS) {
        xr_fail(task, xr_json_place(json), "out-of-range", "\"limits\" may list at most %d", MAX_LIMITS);
    }
    for (size_t i = 0; i < json->count; i++) {
        XR_PUSH(task, settings->limits, read_limit(task, &json->items[i]));
    }
    settings->limits_file = json->source->path;
}

static void read_size(xr_task *task, const xr_json *json, xr_golden_settings *settings)
{
    xr_json_numbers(task, json, "size", (double[2]){0}, 2, 2);
    settings->width = (int32_t)xr_json_integer(task, &json->items[0], "size", 1, XRAST_MAX_SIDE);
    settings->height = (int32_t)xr_json_integer(task, &json->items[1], "size", 1, XRAST_MAX_SIDE);
}

xr_golden_settings xr_golden_settings_read(xr_task *task, const char *root, const char *name)
{
    const xr_json *values[KEY_COUNT] = {NULL};
    take_keys(task, root, values);
    for (size_t end = 1; end <= strlen(name); end++) {
        if (!name[end] || xr_is_separator(name[end])) {
            take_keys(task, xr_path_in(task, root, xr_string_slice(task, name, end)), values);
        }
    }
    xr_golden_settings settings = {0};
    if (values[KEY_DRAWN_BY]) {
        settings.drawn_by = xr_json_string(task, values[KEY_DRAWN_BY], "drawn_by");
    }
    if (values[KEY_SIZE]) {
        read_size(task, values[KEY_SIZE], &settings);
    }
    if (values[KEY_LIMITS]) {
        read_limits(task, values[KEY_LIMITS], &settings);
    }
    return settings;
}
