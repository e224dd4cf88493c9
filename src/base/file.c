/* Writing files safely, and listing and walking folders, over the calls of os.h. */
#include "base/file.h"

#include <errno.h>
#include <string.h>

#include "base/map.h"

bool xr_file_exists(const char *path)
{
    return xr_os_status(path).kind != XR_FILE_MISSING;
}

bool xr_is_same_file(xr_file_status a, xr_file_status b)
{
    return a.kind != XR_FILE_MISSING && a.kind == b.kind && a.id.device == b.id.device &&
           a.id.number == b.id.number;
}

char *xr_path_in(xr_task *task, const char *folder, const char *name)
{
    const size_t length = strlen(folder);
    return xr_format(task, "%s%s%s", folder,
                     length && *name && !xr_is_separator(folder[length - 1]) ? "/" : "", name);
}

/* Writing. */

/* Flushing brings a failure out now, while it can still be reported with the right cause. */
static int write_output(const void *bytes, size_t size)
{
    return (size == 0 || fwrite(bytes, size, 1, stdout) == 1) && fflush(stdout) == 0 ? 0 : errno;
}

/* "/dev/stdout" goes through the stream too. If the output is redirected to a file, replacing that file by
 * its name would leave the shell holding the old one. */
bool xr_write_file(const char *path, const void *bytes, size_t size, xrast_diagnostics *diagnostics)
{
    const bool to_output = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    const int error = to_output ? write_output(bytes, size) : xr_os_write(path, bytes, size);
    if (error) {
        if (to_output) {
            clearerr(stdout); /* So that the failure is not reported again when the program ends. */
        }
        xr_report(diagnostics, XRAST_SEVERITY_ERROR, XR_NOWHERE, "cannot-write", "cannot write '%s': %s",
                  to_output ? "standard output" : path,
                  error == ENOENT ? "its folder does not exist" : strerror(error));
    }
    return !error;
}

/* Makes each prefix of the path in turn. A prefix may be a drive or a server, which cannot be made, so a
 * failure counts only if the whole is no folder afterwards. The first cause is kept, not the ENOENT that
 * follows from it. */
static int make_folders(const char *path)
{
    char part[XR_MAX_PATH];
    const size_t length = strlen(path);
    int error = length >= sizeof part ? ENAMETOOLONG : 0;
    for (size_t end = 1; end <= length && length < sizeof part; end++) {
        if (xr_is_separator(path[end]) || end == length) {
            snprintf(part, sizeof part, "%.*s", (int)end, path);
            const int result = xr_os_make_folder(part);
            error = error && error != EEXIST && result == ENOENT ? error : result;
        }
    }
    return xr_os_status(path).kind == XR_FILE_FOLDER ? 0 : error && error != EEXIST ? error : ENOTDIR;
}

bool xr_make_folder(const char *path, xrast_diagnostics *diagnostics)
{
    const int error = make_folders(path);
    return !error ||
           XR_REFUSE(diagnostics, "cannot-write", "cannot make the folder '%s': %s", path, strerror(error));
}

/* Tests the whole path, and then each shorter one down to the folder. */
void xr_refuse_links_under(xr_task *task, const char *folder, const char *name)
{
    char *path = xr_path_in(task, folder, name);
    for (char *end = path + strlen(path), *start = end - strlen(name); end > start; end--) {
        if (!*end || xr_is_separator(*end)) {
            *end = '\0';
            const xr_file_kind kind = xr_os_link_status(path).kind;
            if (kind == XR_FILE_LINK || kind == XR_FILE_OTHER) {
                xr_fail(task, XR_NOWHERE, "output-is-link",
                        "'%s' is %s, and xrast does not write through one that you did not name; remove it",
                        path, kind == XR_FILE_LINK ? "a link" : "a device or a pipe");
            }
        }
    }
}

/* Cuts the last name off a path, unless that would cut into its first `kept` bytes. */
static bool cut_last_name(char *path, size_t kept)
{
    char *end = path + strlen(path);
    while (end > path + kept && !xr_is_separator(*end)) {
        end--;
    }
    *end = '\0';
    return end > path + kept;
}

void xr_write_under(xr_task *task, const char *folder, const char *name, const void *bytes, size_t size)
{
    xr_refuse_links_under(task, folder, name);
    char *parent = xr_path_in(task, folder, name);
    cut_last_name(parent, strlen(folder));
    if ((*parent && !xr_make_folder(parent, task->diagnostics)) ||
        !xr_write_file(xr_path_in(task, folder, name), bytes, size, task->diagnostics)) {
        xr_abandon(task);
    }
}

void xr_remove_under(xr_task *task, const char *folder, const char *name)
{
    xr_refuse_links_under(task, folder, name);
    char *path = xr_path_in(task, folder, name);
    const int error = xr_os_remove(path);
    if (error && error != ENOENT && error != ENOTDIR) {
        xr_fail(task, XR_NOWHERE, "cannot-write", "cannot remove '%s': %s", path, strerror(error));
    }
    /* Only an empty folder can be removed, so this stops at the first that still holds something. */
    while (!error && cut_last_name(path, strlen(folder)) && xr_os_remove(path) == 0) {
    }
}

/* Folders. */

XR_DEFINE_ADOPT(adopt_folder, xr_os_folder, xr_os_folder_close)

/* The open folder belongs to a scratch arena, so that it is closed even if copying a name fails. */
int xr_list_folder(xr_task *task, const char *path, xr_strings *names)
{
    *names = (xr_strings){0};
    xr_task scratch = xr_task_scratch(task);
    xr_os_folder *folder = xr_os_folder_open(path);
    const int error = folder ? 0 : errno;
    if (error == ENOMEM) {
        xr_fail_out_of_memory(task);
    }
    if (folder) {
        adopt_folder(&scratch, folder);
        for (const char *name; (name = xr_os_folder_next(folder));) {
            XR_PUSH(task, *names, xr_string_copy(task, name));
        }
    }
    xr_arena_destroy(scratch.arena);
    xr_sort_strings(names);
    return error;
}

static xr_walk_entry walk_entry(xr_task *task, const char *root, const char *folder, const char *name)
{
    xr_walk_entry entry = {.relative = xr_path_in(task, folder, name)};
    entry.path = xr_path_in(task, root, entry.relative);
    entry.status = xr_os_link_status(entry.path);
    entry.is_link = entry.status.kind == XR_FILE_LINK;
    if (entry.is_link) {
        entry.status = xr_os_status(entry.path);
    }
    return entry;
}

/* `folders` is the queue of those still to be listed. They are told apart by their ids and not by their
 * paths, since links give one folder many paths. */
void xr_walk_folder(xr_task *task, const char *root, xr_walk walk)
{
    xr_map visited = {0};
    xr_strings folders = {0}, names;
    const xr_file_id root_id = xr_os_status(root).id;
    xr_map_add(task, &visited, &root_id, sizeof root_id);
    XR_PUSH(task, folders, "");
    for (size_t next = 0; next < folders.count; next++) {
        const char *folder = folders.items[next], *path = xr_path_in(task, root, folder);
        const int error = xr_list_folder(task, path, &names);
        if (error && !walk.lenient) {
            xr_fail(task, XR_NOWHERE, "cannot-read", "cannot list the folder '%s': %s", path,
                    strerror(error));
        }
        for (size_t i = 0; i < names.count; i++) {
            if (names.items[i][0] == '.') {
                continue;
            }
            const xr_walk_entry entry = walk_entry(task, root, folder, names.items[i]);
            const xr_walk_step step = walk.visit(task, &entry, walk.user);
            if (step == XR_WALK_STOP) {
                return;
            }
            if (step == XR_WALK_ON && entry.status.kind == XR_FILE_FOLDER &&
                xr_map_add(task, &visited, &entry.status.id, sizeof entry.status.id)) {
                XR_PUSH(task, folders, entry.relative);
            }
        }
    }
}
