/* Ties goldens to inputs, so that no run compares with or replaces the golden of another. */
#include "tools/golden/owners.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "tools/golden/store.h"

typedef XR_LIST(xr_golden *) golden_list;

/* Paths. */

/* Between resolved paths. On another drive there is no way but the whole path. */
static const char *way_between(xr_task *task, const char *folder, const char *path)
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

const char *xr_path_from_here(xr_task *task, const char *located)
{
    return way_between(task, xr_path_resolve(task, "."), located);
}

const char *xr_locate_input(xr_task *task, const char *path)
{
    if (xr_os_link_status(path).kind != XR_FILE_LINK) {
        return xr_path_resolve(task, path);
    }
    return xr_path_in(task, xr_path_resolve(task, xr_path_folder(task, path)), xr_path_name(path));
}

const char *xr_golden_name(xr_task *task, const char *relative)
{
    const bool cut = xr_path_has_extension(relative, XR_SCENE_EXTENSION) && *xr_path_name(relative) != '.';
    return xr_string_slice(task, relative, strlen(relative) - (cut ? strlen(XR_SCENE_EXTENSION) : 0));
}

/* The file that a golden of this name would have as its input in a suite at `top`, or NULL. */
static const char *find_input(xr_task *task, const char *top, const char *name)
{
    static const char *const endings[] = {XR_SCENE_EXTENSION, "", ".JSON"};
    for (size_t i = 0; i < XR_COUNT(endings); i++) {
        const char *path = xr_format(task, "%s%s", xr_path_in(task, top, name), endings[i]);
        if (xr_os_status(path).kind == XR_FILE_REGULAR) {
            return path;
        }
    }
    return NULL;
}

/* Owners. Only the folder is recorded, so that an input and its golden can be renamed together. */

const char *xr_owner_line(xr_task *task, const char *golden_folder, const char *input)
{
    return way_between(task, xr_path_resolve(task, golden_folder),
                       xr_path_resolve(task, xr_path_folder(task, input)));
}

const char *xr_recorded_owner(xr_task *task, const char *golden_folder)
{
    const char *way = xr_stored_line(task, golden_folder, XR_OWNER_FILE);
    if (!way || !*way) {
        return NULL;
    }
    const char *from = xr_path_resolve(task, golden_folder);
    const char *input = find_input(task, xr_path_is_absolute(way) ? way : xr_path_in(task, from, way),
                                   xr_path_name(golden_folder));
    return input ? xr_locate_input(task, input) : NULL;
}

static bool is_picture(const char *file)
{
    for (xr_plane plane = 0; plane < XR_PLANE_COUNT; plane++) {
        if (strcmp(file, xr_plane_files[plane]) == 0) {
            return true;
        }
    }
    return false;
}

static void add_golden(xr_task *task, xr_goldens *goldens, const char *name)
{
    const char *folder = xr_path_in(task, goldens->root, name);
    const xr_file_id id = xr_os_status(folder).id;
    xr_golden *golden = XR_NEW(task, xr_golden);
    *golden = (xr_golden){.name = name, .owner = xr_recorded_owner(task, folder)};
    XR_PUSH(task, goldens->list, golden);
    xr_map_put(task, &goldens->by_id, xr_copy(task, &id, sizeof id), sizeof id, golden);
    xr_map_put_name(task, &goldens->last_names, xr_lower_case(task, xr_path_name(name)), golden);
    if (golden->owner) {
        golden_list *owned = xr_map_get_name(&goldens->by_owner, golden->owner);
        owned = owned ? owned : XR_NEW(task, golden_list);
        XR_PUSH(task, *owned, golden);
        xr_map_put_name(task, &goldens->by_owner, golden->owner, owned);
    }
}

/* A golden is a folder with any of the pictures in it. The files of one folder are visited together. */
static xr_walk_step note_golden(xr_task *task, const xr_walk_entry *entry, void *user)
{
    xr_goldens *goldens = user;
    const char *file = xr_path_name(entry->relative);
    if (file != entry->relative && is_picture(file)) {
        const char *name = xr_path_folder(task, entry->relative);
        if (goldens->list.count == 0 ||
            strcmp(name, goldens->list.items[goldens->list.count - 1]->name) != 0) {
            add_golden(task, goldens, name);
        }
    }
    return XR_WALK_ON;
}

xr_golden *xr_golden_named(xr_task *task, const xr_goldens *goldens, const char *name)
{
    const xr_file_status status =
        goldens->root ? xr_os_status(xr_path_in(task, goldens->root, name)) : (xr_file_status){0};
    return status.kind == XR_FILE_FOLDER ? xr_map_get(&goldens->by_id, &status.id, sizeof status.id) : NULL;
}

static bool ends_with_name(xr_task *task, const char *path, const char *name)
{
    const char *whole = xr_format(task, "/%s", xr_golden_name(task, path));
    return xr_path_has_extension(whole, xr_format(task, "/%s", name));
}

/* A golden whose name is no part of the input's path belongs to a second set, such as golden/small. */
xr_golden *xr_golden_of(xr_task *task, const xr_goldens *goldens, const char *path)
{
    const char *located = xr_locate_input(task, path);
    const golden_list *owned = xr_map_get_name(&goldens->by_owner, located);
    for (size_t i = 0; owned && i < owned->count; i++) {
        if (ends_with_name(task, located, owned->items[i]->name) ||
            ends_with_name(task, path, owned->items[i]->name)) {
            return owned->items[i];
        }
    }
    return NULL;
}

/* The top of the suite. */

static size_t count_inputs(xr_task *task, const xr_goldens *goldens, const char *top)
{
    xr_task scratch = xr_task_scratch(task);
    size_t count = 0;
    for (size_t i = 0; i < goldens->list.count; i++) {
        const xr_golden *golden = goldens->list.items[i];
        const char *input = find_input(&scratch, top, golden->name);
        count += input && (!golden->owner || strcmp(golden->owner, xr_locate_input(&scratch, input)) == 0);
    }
    xr_arena_destroy(scratch.arena);
    return count;
}

static void refuse_two_owners(xr_task *task, const xr_goldens *goldens, const char *top,
                              const char *other_top)
{
    for (size_t i = 0; i < goldens->list.count; i++) {
        const xr_golden *golden = goldens->list.items[i];
        const char *input = golden->owner ? NULL : find_input(task, top, golden->name);
        const char *other = input ? find_input(task, other_top, golden->name) : NULL;
        if (other) {
            const char *folder = xr_path_in(task, goldens->root, golden->name);
            xr_fail(task, XR_NOWHERE, "ambiguous-golden",
                    "the golden '%s' could belong to '%s' or to '%s', and does not record which. For the "
                    "first, write the line '%s' into '%s/" XR_OWNER_FILE "'; for the second, '%s'",
                    folder, xr_path_from_here(task, input), xr_path_from_here(task, other),
                    xr_owner_line(task, folder, input), folder, xr_owner_line(task, folder, other));
        }
    }
}

/* The top is the folder itself or one above it: that in which the most goldens have their input. A folder
 * above the one that holds both the goldens and the inputs is another project's, and only wins outright. */
static void place_folder(xr_task *task, xr_goldens *goldens, const char *folder)
{
    const char *root = xr_path_resolve(task, goldens->root), *top = folder, *rival = NULL;
    size_t most = count_inputs(task, goldens, top);
    for (const char *below = folder, *above; strcmp(above = xr_path_folder(task, below), below) != 0;
         below = above) {
        const bool in_project = !xr_path_within(below, root);
        const size_t count =
            in_project || most < goldens->list.count ? count_inputs(task, goldens, above) : 0;
        if (count > most) {
            most = count;
            top = above;
            rival = NULL;
        } else if (count == most && count > 0 && in_project && !rival) {
            rival = above;
        }
    }
    if (rival) {
        refuse_two_owners(task, goldens, top, rival);
    }
    goldens->place = xr_path_within(top, folder) ? xr_path_within(top, folder) : "";
    goldens->placed = most > 0;
}

xr_goldens xr_goldens_read(xr_task *task, const char *root, const char *folder)
{
    xr_goldens goldens = {.root = root, .place = ""};
    if (root && xr_os_status(root).kind == XR_FILE_FOLDER) {
        xr_walk_folder(task, root, (xr_walk){.visit = note_golden, .user = &goldens});
        place_folder(task, &goldens, xr_path_resolve(task, folder));
    }
    return goldens;
}
