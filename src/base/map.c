/* Open addressing with linear probing, in a table that is at most three quarters full. */
#include "base/map.h"

#include <string.h>

typedef struct xr_map_entry {
    const void *key; /* NULL in a free slot */
    size_t key_size;
    /* Kept so that growing need not hash again, and so that most unequal keys need no memcmp. */
    uint64_t hash;
    void *value;
} entry;

/* Fibonacci hashing: the multiplier is 2^64 over the golden ratio. The shift brings its good high bits down.
 */
static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

/* Takes eight bytes at a time. It starts from the size, so that runs of zeros of different lengths differ.
 * The result depends on the CPU's byte order: it is for tables, never for output. */
uint64_t xr_hash(const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    uint64_t hash = size;
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size > 0; size--) {
        word = word << 8 | *at++;
    }
    return mix(mix(hash, word), 0);
}

/* The key's entry, or the free one where it would go. The capacity is a power of two. */
static entry *entry_for(const xr_map *map, const void *key, size_t key_size, uint64_t hash)
{
    for (size_t i = (size_t)hash;; i++) {
        entry *slot = &map->entries[i & (map->capacity - 1)];
        if (!slot->key ||
            (slot->hash == hash && slot->key_size == key_size && memcmp(slot->key, key, key_size) == 0)) {
            return slot;
        }
    }
}

void *xr_map_get(const xr_map *map, const void *key, size_t key_size)
{
    return map->count ? entry_for(map, key, key_size, xr_hash(key, key_size))->value : NULL;
}

/* The old table stays in the arena. Each is twice the last, so all the old ones together are smaller than the
 * newest. */
static void grow(xr_task *task, xr_map *map)
{
    xr_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 8};
    grown.entries = XR_NEW_ARRAY(task, entry, grown.capacity);
    for (size_t i = 0; i < map->capacity; i++) {
        const entry *old = &map->entries[i];
        if (old->key) {
            *entry_for(&grown, old->key, old->key_size, old->hash) = *old;
        }
    }
    *map = grown;
}

void xr_map_put(xr_task *task, xr_map *map, const void *key, size_t key_size, void *value)
{
    if (map->count >= map->capacity / 4 * 3) {
        grow(task, map);
    }
    const uint64_t hash = xr_hash(key, key_size);
    entry *slot = entry_for(map, key, key_size, hash);
    map->count += !slot->key;
    *slot = (entry){key, key_size, hash, value};
}

void xr_map_put_copy(xr_task *task, xr_map *map, const void *key, size_t key_size, void *value)
{
    xr_map_put(task, map, xr_copy(task, key, key_size), key_size, value);
}

void *xr_map_slot(xr_task *task, xr_map *map, const void *key, size_t key_size, size_t size)
{
    void *slot = xr_map_get(map, key, key_size);
    if (!slot) {
        slot = xr_alloc(task, 1, size);
        xr_map_put_copy(task, map, key, key_size, slot);
    }
    return slot;
}

/* A slot of one byte is just a value that is not NULL. */
bool xr_map_add(xr_task *task, xr_map *map, const void *key, size_t key_size)
{
    const size_t count = map->count;
    xr_map_slot(task, map, key, key_size, 1);
    return map->count > count;
}

void *xr_map_get_name(const xr_map *map, const char *name)
{
    return xr_map_get(map, name, strlen(name));
}

void xr_map_put_name(xr_task *task, xr_map *map, const char *name, void *value)
{
    xr_map_put(task, map, name, strlen(name), value);
}

void *xr_map_slot_name(xr_task *task, xr_map *map, const char *name, size_t size)
{
    return xr_map_slot(task, map, name, strlen(name), size);
}

bool xr_map_add_name(xr_task *task, xr_map *map, const char *name)
{
    return xr_map_add(task, map, name, strlen(name));
}
