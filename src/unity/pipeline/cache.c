/* Keeps models and textures for later scenes. Nothing is ever dropped, so a scene may borrow without
 * counting. Two threads that want the same thing at once both make it, and the first to finish has its copy
 * kept. */
#include "unity/pipeline/cache.h"

#include <inttypes.h>

#include "base/map.h"
#include "base/os.h"
#include "base/path.h"

enum { MOST_BYTES = 128 << 20 };

struct xrast_scene_cache {
    xr_arena *arena;
    xr_monitor *monitor; /* for all that follows, and for the arena */
    xr_map entries;
    uint64_t bytes;
};

typedef struct entry {
    xr_arena *arena; /* It holds the value and this entry. */
    const char *key;
    const void *value;
    uint64_t bytes;
} entry;

XR_DEFINE_ADOPT(adopt_monitor, xr_monitor, xr_monitor_destroy)

static void create(xr_task *task, void *result)
{
    xr_monitor *monitor = xr_monitor_create();
    if (!monitor) {
        xr_fail_out_of_memory(task);
    }
    const xrast_scene_cache cache = {task->arena, .monitor = adopt_monitor(task, monitor)};
    *(xrast_scene_cache **)result = xr_copy(task, &cache, sizeof cache);
}

xrast_scene_cache *xrast_scene_cache_create(xrast_diagnostics *diagnostics)
{
    xr_arena *arena = xr_arena_create(diagnostics);
    xrast_scene_cache *cache = NULL;
    if (!xr_task_run(arena, diagnostics, create, &cache)) {
        xr_arena_destroy(arena);
    }
    return cache;
}

void xrast_scene_cache_destroy(xrast_scene_cache *cache)
{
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

/* The task's own record of an entry's arena, which it gives up if the cache takes that. */
static void release_held(void *held)
{
    xr_arena_destroy(*(xr_arena **)held);
}

static void make_entry(xr_task *task, void *data)
{
    request *asked = data;
    entry *made = asked->made = XR_NEW(task, entry);
    *made = (entry){task->arena, .key = xr_string_copy(task, asked->key)};
    made->value = asked->make(task, asked->data, &made->bytes);
}

/* If memory runs out here, the entry is left as it was. */
static void take_entry(xr_task *task, void *data)
{
    const request *asked = data;
    xr_arena **held = XR_NEW(task, xr_arena *);
    xr_defer(task, release_held, held);
    xr_map_put_name(task, &asked->cache->entries, asked->made->key, asked->made);
    asked->cache->bytes += asked->made->bytes;
    *held = asked->made->arena;
}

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
    request asked = {cache, key, make, .data = data};
    xrast_diagnostics *messages = xr_make_diagnostics(task);
    xr_arena **held = XR_NEW(task, xr_arena *);
    xr_defer(task, release_held, held);
    const bool made = xr_task_run(*held = xr_arena_create(messages), messages, make_entry, &asked);
    xr_diagnostics_append(task->diagnostics, messages);
    if (!made) {
        xr_abandon(task);
    }
    xr_monitor_lock(cache->monitor);
    if (xrast_diagnostics_count(messages) == 0 && cache->bytes + asked.made->bytes <= MOST_BYTES &&
        !xr_map_get_name(&cache->entries, key) && xr_task_run(cache->arena, NULL, take_entry, &asked)) {
        *held = NULL;
    }
    xr_monitor_unlock(cache->monitor);
    return asked.made->value;
}
