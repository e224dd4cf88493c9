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

/* The same for 0-terminated keys. */
void *xr_map_get_name(const xr_map *map, const char *name);
void xr_map_put_name(xr_task *task, xr_map *map, const char *name, void *value);

uint64_t xr_hash(const void *bytes, size_t size);

#endif
