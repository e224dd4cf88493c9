/* A hash table from byte strings to pointers. All zeros is empty. */
#ifndef XR_BASE_MAP_H
#define XR_BASE_MAP_H

#include "base/task.h"

typedef struct xr_map {
    struct xr_map_entry *entries;
    size_t count, capacity;
} xr_map;

/* NULL if the key is absent. */
void *xr_map_get(const xr_map *map, const void *key, size_t key_size);

/* Replaces any earlier value. The key is borrowed, not copied. */
void xr_map_put(xr_task *task, xr_map *map, const void *key, size_t key_size, void *value);

/* These three copy the key. A slot is `size` bytes under it, which are all zeros when first asked for. Adding
 * treats the map as a set, and returns whether the key is new. */
void xr_map_put_copy(xr_task *task, xr_map *map, const void *key, size_t key_size, void *value);
void *xr_map_slot(xr_task *task, xr_map *map, const void *key, size_t key_size, size_t size);
bool xr_map_add(xr_task *task, xr_map *map, const void *key, size_t key_size);

/* The same for 0-terminated keys. */
void *xr_map_get_name(const xr_map *map, const char *name);
void xr_map_put_name(xr_task *task, xr_map *map, const char *name, void *value);
void *xr_map_slot_name(xr_task *task, xr_map *map, const char *name, size_t size);
bool xr_map_add_name(xr_task *task, xr_map *map, const char *name);

uint64_t xr_hash(const void *bytes, size_t size);

#endif
