#include "base/path.h"

#include <dirent.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

const char *xr_path_name(const char *path)
{
    const char *separator = strrchr(path, '/');
    return separator ? separator + 1 : path;
}

char *xr_path_folder(xr_task *task, const char *file)
{
    const size_t length = (size_t)(xr_path_name(file) - file);
    return length ? xr_string_slice(task, file, length > 1 ? length - 1 : 1) : xr_string_copy(task, ".");
}

char *xr_path_join(xr_task *task, const char *folder, const char *name)
{
    const bool stands_alone = *name == '/' || !*folder || strcmp(folder, ".") == 0;
    const char *separator = stands_alone || !*xr_path_name(folder) ? "" : "/";
    char *path = xr_format(task, "%s%s%s", stands_alone ? "" : folder, separator, name);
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

/* Overwrites the name with the folder's spelling of it, if the folder has exactly one. */
static bool take_case_from(const char *folder, char *name)
{
    DIR *listing = opendir(folder);
    size_t matches = 0;
    if (!listing) {
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (xr_equal_ignoring_case(entry->d_name, name)) {
            memcpy(name, entry->d_name, strlen(name) + 1);
            matches++;
        }
    }
    closedir(listing);
    return matches == 1;
}

const char *xr_path_find(xr_task *task, const char *path)
{
    if (access(path, F_OK) == 0) {
        return path;
    }
    if (strlen(path) >= PATH_MAX) {
        return NULL;
    }
    char *found = xr_string_copy(task, path);
    for (char *name = found + strspn(found, "/"); *name; name += strspn(name, "/")) {
        char *end = name + strcspn(name, "/");
        const char separator = *end;
        *end = '\0';
        if (access(found, F_OK) != 0 && !take_case_from(xr_path_folder(task, found), name)) {
            return NULL;
        }
        *end = separator;
        name = end;
    }
    return access(found, F_OK) == 0 ? found : NULL;
}
