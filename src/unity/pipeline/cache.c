/* Keeps models and textures for later scenes. Nothing is ever dropped, so a scene may borrow without
 * counting. Two threads that want the same thing at once both make it, and the first to finish has its copy
 * kept. */
#include <inttypes.h>

#include "base/path.h"
#include "unity/pipeline/loader.h"

enum { MOST_BYTES = 128 << 20 };

typedef struct entry {
    xr_arena *arena; /* Holds the value and this entry. */
    const char *key;
    const void *value;
    uint64_t bytes;
    const struct entry *older;
} entry;

struct xrast_scene_cache {
    xr_arena *arena;
    xr_monitor *monitor; /* for all that follows, and for the arena */
    xr_map entries;
    const entry *newest;
    uint64_t bytes;
};

static void *create(xr_task *task, void *data)
{
    (void)data;
    const xrast_scene_cache cache = {task->arena, .monitor = xr_make_monitor(task)};
    return xr_copy(task, &cache, sizeof cache);
}

xrast_scene_cache *xrast_scene_cache_create(xrast_diagnostics *diagnostics)
{
    return xr_task_make(diagnostics, create, NULL);
}

void xrast_scene_cache_destroy(xrast_scene_cache *cache)
{
    while (cache && cache->newest) {
        const entry *dropped = cache->newest;
        cache->newest = dropped->older;
        xr_arena_destroy(dropped->arena);
    }
    xr_arena_destroy(cache ? cache->arena : NULL);
}

/* The folder counts as well as the file, since a model finds its other files from where its link is. */
void xr_cache_key_add_file(xr_task *task, xr_text *key, const char *path)
{
    const xr_file_status file = xr_os_status(path);
    xr_text_format(task, key, "\n%s/%s\n%" PRIu64 " %" PRIu64 " %" PRId64,
                   xr_path_resolve(task, xr_path_folder(task, path)), xr_path_name(path), file.id.number,
                   file.size, file.changed);
}

typedef struct request {
    xrast_scene_cache *cache;
    const char *key;
    xr_cache_maker *make;
    void *data;
    entry *made;
} request;

static void make_entry(xr_task *task, void *data)
{
    request *asked = data;
    entry *made = asked->made = XR_NEW(task, entry);
    *made = (entry){task->arena, .key = xr_string_copy(task, asked->key)};
    made->value = asked->make(task, asked->data, &made->bytes);
}

/* If memory runs out here, the cache is left as it was. */
static void keep_entry(xr_task *task, void *data)
{
    const request *asked = data;
    xr_map_put_name(task, &asked->cache->entries, asked->made->key, asked->made);
    asked->made->older = asked->cache->newest;
    asked->cache->newest = asked->made;
    asked->cache->bytes += asked->made->bytes;
}

XR_DEFINE_ADOPT(adopt_arena, xr_arena, xr_arena_destroy)

const void *xr_cache_get(xr_task *task, xrast_scene_cache *cache, const char *key, xr_cache_maker *make,
                         void *data)
{
    if (!cache) {
        return make(task, data, &(uint64_t){0});
    }
    xr_monitor_lock(cache->monitor);
    const entry *found = xr_map_get_name(&cache->entries, key);
    xr_monitor_unlock(cache->monitor);
    if (found) {
        return found->value;
    }
    /* It is made outside the lock, so that threads can read files side by side, and in an arena of its
     * own, which then goes either to the cache or to the task. */
    request asked = {cache, key, make, .data = data};
    xrast_diagnostics *messages = xr_make_diagnostics(task);
    xr_arena *arena = xr_arena_create(messages);
    const bool made = xr_task_run(arena, messages, make_entry, &asked);
    xr_diagnostics_append(task->diagnostics, messages);
    xr_monitor_lock(cache->monitor);
    const bool kept =
        made && xrast_diagnostics_count(messages) == 0 && cache->bytes + asked.made->bytes <= MOST_BYTES &&
        !xr_map_get_name(&cache->entries, key) && xr_task_run(cache->arena, NULL, keep_entry, &asked);
    xr_monitor_unlock(cache->monitor);
    if (!kept) {
        adopt_arena(task, arena); /* Even after a failure, it lists the files that a model looked for. */
    }
    xr_abandon_unless(task, made);
    return asked.made->value;
}
