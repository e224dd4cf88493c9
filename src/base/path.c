/* Taking paths apart, joining them, and finding the files that they mean. */
#include "base/path.h"

#include <string.h>

#include "base/file.h"
#include "base/text.h"

static size_t skip_name(const char *path, size_t at)
{
    while (path[at] && !xr_is_separator(path[at])) {
        at++;
    }
    return at;
}

/* The length of "/", or on Windows of "C:/" or "//server/share/". */
static size_t root_length(const char *path)
{
    size_t length = 0;
    if (XR_ON_WINDOWS && xr_is_letter(path[0]) && path[1] == ':') {
        length = 2;
    } else if (XR_ON_WINDOWS && xr_is_separator(path[0]) && xr_is_separator(path[1])) {
        length = skip_name(path, 2);
        length = path[length] ? skip_name(path, length + 1) : length;
    }
    return length + xr_is_separator(path[length]);
}

bool xr_path_is_absolute(const char *path)
{
    return root_length(path) > 0;
}

const char *xr_path_name(const char *path)
{
    const char *start = path + root_length(path), *name = path + strlen(path);
    while (name > start && !xr_is_separator(name[-1])) {
        name--;
    }
    return name;
}

/* The separator before the name is dropped, unless it belongs to the root. */
char *xr_path_folder(xr_task *task, const char *file)
{
    const size_t length = (size_t)(xr_path_name(file) - file);
    return length ? xr_string_slice(task, file, length - (length > root_length(file)))
                  : xr_string_copy(task, ".");
}

/* Only the name's backslashes become slashes. It comes from a file that may have been written on Windows,
 * while the folder is a real one, whose own name may hold a backslash. */
char *xr_path_join(xr_task *task, const char *folder, const char *name)
{
    const bool stands_alone = xr_path_is_absolute(name) || !*folder || strcmp(folder, ".") == 0;
    char *path = stands_alone ? xr_string_copy(task, name)
                              : xr_format(task, "%s%s%s", folder,
                                          xr_is_separator(folder[strlen(folder) - 1]) ? "" : "/", name);
    for (char *at = path + strlen(path) - strlen(name); (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return path;
}

char *xr_path_beside(xr_task *task, const char *file, const char *name)
{
    return xr_path_join(task, xr_path_folder(task, file), name);
}

bool xr_path_has_extension(const char *path, const char *extension)
{
    const size_t length = strlen(path);
    return length >= strlen(extension) &&
           xr_equal_ignoring_case(path + length - strlen(extension), extension);
}

bool xr_path_has_any_extension(const char *path, const char *const *extensions, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (xr_path_has_extension(path, extensions[i])) {
            return true;
        }
    }
    return false;
}

void xr_refuse_escapes(xr_task *task, const char *path, xr_place place)
{
    if (strpbrk(path, "\b\f\n\r\t")) {
        xr_fail(task, place, "backslash-in-path",
                "a backslash in this path reads as an escape, such as \\t or \\n: write / or \\\\ between "
                "folders");
    }
}

/* Follows one name from a resolved folder, whether or not they exist. */
static char *step_into(xr_task *task, char *folder, const char *name)
{
    char real[XR_MAX_PATH];
    if (!*name || strcmp(name, ".") == 0) {
        return folder;
    }
    if (strcmp(name, "..") == 0) {
        return xr_path_folder(task, folder);
    }
    char *path = xr_path_in(task, folder, name);
    return xr_os_real_path(path, real) == 0 ? xr_string_copy(task, real) : path;
}

/* The system resolves only a path that exists. Any other is followed a name at a time, from its root or from
 * the working folder, so that links in the part that does exist are still resolved. */
char *xr_path_resolve(xr_task *task, const char *path)
{
    char real[XR_MAX_PATH];
    if (xr_os_real_path(path, real) == 0) {
        return xr_string_copy(task, real);
    }
    size_t at = root_length(path);
    if (strlen(path) >= XR_MAX_PATH ||
        xr_os_real_path(at ? xr_string_slice(task, path, at) : ".", real) != 0) {
        return xr_string_copy(task, path);
    }
    char *resolved = xr_string_copy(task, real);
    for (size_t end; path[at]; at = end + (path[end] != '\0')) {
        end = skip_name(path, at);
        resolved = step_into(task, resolved, xr_string_slice(task, path + at, end - at));
    }
    return resolved;
}

/* The shared text must end at a separator, since "/a/bc" is not inside "/a/b". Only a root ends in one. */
const char *xr_path_within(const char *folder, const char *path)
{
    const size_t length = strlen(folder);
    if (length == 0 || strncmp(folder, path, length) != 0) {
        return NULL;
    }
    const char *rest = path + length;
    return *rest == '/' ? rest + 1 : !*rest || folder[length - 1] == '/' ? rest : NULL;
}

/* Climbs from the folder, with a ".." for each step, until it holds the path. */
const char *xr_path_between(xr_task *task, const char *folder, const char *path)
{
    const char *up = "";
    for (; !xr_path_within(folder, path); folder = xr_path_folder(task, folder)) {
        if (!*xr_path_name(folder) || strcmp(folder, xr_path_folder(task, folder)) == 0) {
            return path;
        }
        up = xr_path_in(task, up, "..");
    }
    const char *way = xr_path_in(task, up, xr_path_within(folder, path));
    return *way ? way : ".";
}

/* The names in a folder, by their lower case. Where two share that, it gives "". The listing is remembered
 * under the folder's id, so it serves every path that leads there. */
static const xr_map *spellings_in(xr_task *task, xr_map *listings, const char *folder)
{
    const xr_file_id id = xr_os_status(folder).id;
    xr_map *spellings = xr_map_get(listings, &id, sizeof id);
    if (!spellings) {
        xr_strings names;
        xr_list_folder(task, folder, &names);
        spellings = XR_NEW(task, xr_map);
        for (size_t i = 0; i < names.count; i++) {
            const char *key = xr_lower_case(task, names.items[i]);
            xr_map_put_name(task, spellings, key,
                            (void *)(xr_map_get_name(spellings, key) ? "" : names.items[i]));
        }
        xr_map_put_copy(task, listings, &id, sizeof id, spellings);
    }
    return spellings;
}

/* Goes down the path, and corrects the spelling of each name that is not there as written. */
const char *xr_path_find(xr_task *task, xr_map *listings, const char *path)
{
    xr_map own = {0};
    if (xr_file_exists(path)) {
        return path;
    }
    if (strlen(path) >= XR_MAX_PATH) {
        return NULL;
    }
    char *found = xr_string_copy(task, path);
    for (size_t at = root_length(path), end; path[at]; at = end + (path[end] != '\0')) {
        end = skip_name(path, at);
        found[end] = '\0';
        if (!xr_file_exists(found)) {
            const xr_map *spellings =
                spellings_in(task, listings ? listings : &own, xr_path_folder(task, found));
            const char *name = xr_map_get_name(spellings, xr_lower_case(task, found + at));
            if (!name || !*name) {
                return NULL;
            }
            memcpy(found + at, name, end - at);
        }
        found[end] = path[end];
    }
    return xr_file_exists(found) ? found : NULL;
}
