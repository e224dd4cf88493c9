/* What scenes that are loaded with one xrast_scene_cache share. */
#ifndef XR_UNITY_PIPELINE_CACHE_H
#define XR_UNITY_PIPELINE_CACHE_H

#include <xrast/scene.h>

#include "base/text.h"

/* Makes something that never changes afterwards in the task's arena, and says roughly how large it is. */
typedef const void *xr_cache_maker(xr_task *task, void *data, uint64_t *bytes);

/* Adds to a key what tells this file, as it is now, from any other. */
void xr_cache_key_add_file(xr_task *task, xr_text *key, const char *path);

/* What the cache has under the key, or else what `make` gives. That is kept unless making it gave a message,
 * which every scene must get for itself, or the cache is full or NULL; then it belongs to the task. */
const void *xr_cache_get(xr_task *task, xrast_scene_cache *cache, const char *key, xr_cache_maker *make,
                         void *data);

#endif
