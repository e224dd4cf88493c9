/* Finds the project around a file, and its assets by guid or by name.
 *
 * Only the .meta files know the guids, so the start of each is read. The downloaded packages are many and are
 * seldom needed, so they are only read when the project's own folders lack a guid. */
#include <string.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/json.h"
#include "base/pool.h"
#include "unity/project/reader.h"

enum { GUID_LENGTH = 32, LONGEST_HEAD = 1024, FILES_PER_BATCH = 1024, MAX_ENTRIES = 1 << 21 };
/* The groups of folders, in the order in which they are indexed. */
enum { OWN_GROUP, DOWNLOADED_GROUP, GROUP_COUNT };

/* The project's root. */

typedef enum root_kind { ROOT_PROJECT, ROOT_PACKAGE, ROOT_LOOSE } root_kind;

static bool has(xr_task *task, const char *folder, const char *name)
{
    return xr_file_exists(xr_path_join(task, folder, name));
}

/* Whether the folder is the top of a project; `child` is the entry of it that leads to the file. Copies of a
 * project often lack ProjectSettings, so that is not required of a file in the usual folders. A folder named
 * Assets that has a .meta is inside a project, and not its top. */
static bool is_root(xr_task *task, const char *folder, const char *child)
{
    if (strcmp(child, "Assets") == 0 || strcmp(child, "Packages") == 0 || strcmp(child, "Library") == 0) {
        return has(task, folder, "Assets") && !has(task, folder, "Assets.meta");
    }
    return has(task, folder, "Assets") && has(task, folder, "ProjectSettings");
}

/* Without a project, the root is the file's package, or else the first folder that Unity gave no .meta. */
static const char *find_root(xr_task *task, const char *file, root_kind *kind)
{
    const char *package = NULL;
    const char *loose = NULL;
    for (const char *child = file; *xr_path_name(child); child = xr_path_folder(task, child)) {
        const char *folder = xr_path_folder(task, child);
        if (is_root(task, folder, xr_path_name(child))) {
            *kind = ROOT_PROJECT;
            return folder;
        }
        if (!package && has(task, folder, "package.json.meta")) {
            package = folder;
        }
        if (!loose && !xr_file_exists(xr_format(task, "%s.meta", folder))) {
            loose = folder;
        }
    }
    *kind = package ? ROOT_PACKAGE : ROOT_LOOSE;
    return package ? package : loose ? loose : xr_path_folder(task, file);
}

/* From the working folder if it is inside that, so that messages are short and the same on every machine. */
static const char *shown_path(xr_task *task, const char *resolved)
{
    const char *inside = xr_path_within(xr_path_resolve(task, "."), resolved);
    return inside ? inside : resolved;
}

/* The manifest names a package that lies elsewhere on the disk as "file:PATH". */
static void add_local_packages(xr_unity_reader *reader, void *data)
{
    static const char prefix[] = "file:";
    enum { MAX_MANIFEST = 1 << 20 };
    xr_unity_project *project = data;
    xr_task *task = &reader->scratch;
    const char *path = xr_path_join(task, project->root, "Packages/manifest.json");
    const xr_json *manifest = xr_json_parse(task, xr_source_read_text(task, path, MAX_MANIFEST, XR_NOWHERE));
    const xr_json *packages = xr_json_get_typed(task, manifest, "dependencies", XR_JSON_OBJECT);
    for (size_t i = 0; packages && i < packages->count; i++) {
        const char *source = xr_json_string(task, xr_json_value_at(packages, i), "dependencies");
        const char *folder =
            xr_starts_with(source, prefix) ? xr_path_beside(task, path, source + strlen(prefix)) : NULL;
        if (folder && has(task, folder, "package.json")) {
            XR_PUSH(task, project->own_folders, folder);
        }
    }
}

static bool is_hidden_folder(const char *path)
{
    return path[strlen(path) - 1] == '~';
}

/* Lists the folders of OWN_GROUP. Unity ignores a folder whose name ends in "~", such as "Samples~", but a
 * file inside one needs its neighbours. So any such folder above the file is added. */
static void add_own_folders(xr_unity_reader *reader, xr_unity_project *project, const char *root,
                            root_kind kind, const char *file)
{
    xr_task *task = &reader->scratch;
    if (kind == ROOT_PROJECT) {
        XR_PUSH(task, project->own_folders, xr_path_join(task, project->root, "Assets"));
        XR_PUSH(task, project->own_folders, xr_path_join(task, project->root, "Packages"));
        /* Without a manifest that can be read there are no such packages, and their assets will be missed. */
        xr_unity_try(reader, add_local_packages, project);
    } else {
        XR_PUSH(task, project->own_folders, *project->root ? project->root : ".");
    }
    for (const char *folder = xr_path_folder(task, file); strlen(folder) > strlen(root);
         folder = xr_path_folder(task, folder)) {
        if (is_hidden_folder(folder)) {
            XR_PUSH(task, project->own_folders, shown_path(task, folder));
        }
    }
}

xr_unity_project *xr_project_around(xr_unity_reader *reader, const char *path)
{
    xr_task *task = &reader->scratch;
    const char *file =
        xr_path_join(task, xr_path_resolve(task, xr_path_folder(task, path)), xr_path_name(path));
    root_kind kind;
    const char *root = find_root(task, file, &kind);
    xr_unity_project *project = xr_map_get_name(&reader->projects, root);
    if (!project) {
        project = XR_NEW(task, xr_unity_project);
        *project = (xr_unity_project){.root = shown_path(task, root), .is_loose = kind == ROOT_LOOSE};
        add_own_folders(reader, project, root, kind, file);
        xr_map_put_name(task, &reader->projects, root, project);
    }
    return project;
}

/* The index. */

typedef struct meta_file {
    const char *path;
    size_t size;
    char guid[GUID_LENGTH + 1]; /* Empty if it has none. */
} meta_file;

typedef struct listing {
    XR_LIST(meta_file) files;
    size_t entries;
    bool is_loose;
} listing;

/* Lists the .meta files. They are opened afterwards, on many threads. */
static xr_walk_step visit(xr_task *task, const xr_walk_entry *entry, void *user)
{
    listing *found = user;
    if (++found->entries > MAX_ENTRIES) {
        xr_fail(task, XR_NOWHERE, "limit-exceeded", "the project has more than %d files, such as '%s'",
                MAX_ENTRIES, entry->path);
    }
    if (entry->status.kind == XR_FILE_REGULAR && xr_path_has_extension(entry->path, ".meta")) {
        const uint64_t size = entry->status.size;
        XR_PUSH(task, found->files,
                (meta_file){entry->path, size < LONGEST_HEAD ? (size_t)size : LONGEST_HEAD, ""});
    }
    /* A loose file may lie in a home folder. There, only Unity's own folders are searched to any depth. */
    const bool is_foreign = found->is_loose && entry->status.kind == XR_FILE_FOLDER &&
                            strchr(entry->relative, '/') &&
                            !xr_file_exists(xr_format(task, "%s.meta", entry->path));
    return is_foreign || is_hidden_folder(entry->path) ? XR_WALK_PASS_OVER : XR_WALK_ON;
}

/* The guid is on the second line, so a search of the file's start does instead of parsing it. */
static void read_guid(meta_file *file)
{
    static const char key[] = "guid:";
    char head[LONGEST_HEAD + 1] = {0};
    const char *at = xr_os_read(file->path, head, file->size) == 0 ? strstr(head, key) : NULL;
    if (at) {
        at += strlen(key);
        at += strspn(at, " \t'\"");
        if (strspn(at, "0123456789abcdefABCDEF") == GUID_LENGTH) {
            memcpy(file->guid, at, GUID_LENGTH);
        }
    }
}

/* This runs on a worker, outside any task, so it must neither allocate nor fail. */
static bool read_batch(void *data, size_t batch, uint32_t worker)
{
    (void)worker;
    const listing *found = data;
    for (size_t i = batch * FILES_PER_BATCH;
         i < xr_smaller_size((batch + 1) * FILES_PER_BATCH, found->files.count); i++) {
        read_guid(&found->files.items[i]);
    }
    return true;
}

/* Of two with one guid the first counts, unless it is a .meta whose asset has gone. Names are indexed too,
 * since that is how a model finds its textures and materials. */
static void add_asset(xr_task *task, xr_unity_project *project, const meta_file *file)
{
    xr_asset *asset = XR_NEW(task, xr_asset);
    asset->path = xr_string_slice(task, file->path, strlen(file->path) - strlen(".meta"));
    asset->guid = xr_lower_case(task, file->guid);
    const xr_asset *earlier = xr_map_get_name(&project->by_guid, asset->guid);
    if (!earlier || xr_os_status(earlier->path).kind != XR_FILE_REGULAR) {
        const char *name = xr_lower_case(task, xr_path_name(asset->path));
        asset->namesake = xr_map_get_name(&project->by_name, name);
        xr_map_put_name(task, &project->by_guid, asset->guid, asset);
        xr_map_put_name(task, &project->by_name, name, asset);
    }
}

static void index_next_group(xr_unity_reader *reader, xr_unity_project *project)
{
    xr_task *task = &reader->scratch;
    listing found = {.is_loose = project->is_loose};
    const xr_walk walk = {visit, &found, .lenient = true};
    if (project->indexed_groups++ == DOWNLOADED_GROUP) {
        xr_walk_folder(task, xr_path_join(task, project->root, "Library/PackageCache"), walk);
    } else {
        for (size_t i = 0; i < project->own_folders.count; i++) {
            xr_walk_folder(task, project->own_folders.items[i], walk);
        }
    }
    xr_parallel_for(reader->options.threads, xr_divide_up(found.files.count, FILES_PER_BATCH), read_batch,
                    &found);
    for (size_t i = 0; i < found.files.count; i++) {
        if (*found.files.items[i].guid) {
            add_asset(task, project, &found.files.items[i]);
        }
    }
}

const xr_asset *xr_asset_by_guid(xr_unity_reader *reader, xr_unity_project *project, const char *guid)
{
    const xr_asset *asset;
    while (!(asset = xr_map_get_name(&project->by_guid, guid)) && project->indexed_groups < GROUP_COUNT) {
        index_next_group(reader, project);
    }
    return asset;
}

static size_t shared_length(const char *a, const char *b)
{
    size_t length = 0;
    while (a[length] && a[length] == b[length]) {
        length++;
    }
    return length;
}

/* The nearest file is the one whose path has the longest start in common with `path`. The chain runs from the
 * last indexed to the first, so the first wins a tie. */
const xr_asset *xr_asset_by_name(xr_unity_reader *reader, xr_unity_project *project, const char *name,
                                 const char *path)
{
    if (project->indexed_groups == OWN_GROUP) {
        index_next_group(reader, project);
    }
    const xr_asset *best = NULL;
    for (const xr_asset *each = xr_map_get_name(&project->by_name, xr_lower_case(&reader->scratch, name));
         each; each = each->namesake) {
        xr_unity_spend(reader, XR_SPEND_VALUES, 1, XR_NOWHERE);
        best = !best || shared_length(each->path, path) >= shared_length(best->path, path) ? each : best;
    }
    return best;
}
