/* The keys and words of a scene file. docs/scene.schema.json repeats them, and a test holds the two equal. */
#ifndef XR_SCENE_JSON_KEYS_H
#define XR_SCENE_JSON_KEYS_H

#include "base/json.h"

typedef enum xr_key_set {
    XR_KEYS_SCENE,
    XR_KEYS_SCENE_KEYFRAME,
    XR_KEYS_SKY,
    XR_KEYS_AMBIENT,
    XR_KEYS_FOG,
    XR_KEYS_MAIN_LIGHT,
    XR_KEYS_LIGHT,
    XR_KEYS_MESH,
    XR_KEYS_TEXTURE,
    XR_KEYS_MATERIAL,
    XR_KEYS_MATERIAL_KEYFRAME,
    XR_KEYS_OBJECT,
    XR_KEYS_OBJECT_KEYFRAME,
    XR_KEYS_ANIMATION,
    XR_KEYS_CAMERA,
    XR_KEYS_POSE_KEYFRAME,
    XR_KEYS_ORBIT,
    XR_KEYS_CLIP_PLANE,
    XR_KEYS_TARGET,
    XR_KEYS_REPLACEMENT,
    XR_KEYS_REDRAW,
    XR_KEYS_PIXEL_EXPECTATION,
    XR_KEYS_WRITTEN_EXPECTATION,
    XR_KEYS_COUNT_RANGE,
} xr_key_set;

/* Each is named after its key. Its words are in the order of the enum that they stand for. */
typedef enum xr_word_set {
    XR_WORDS_COLOR_SPACE,
    XR_WORDS_PIPELINE,
    XR_WORDS_GRAPHICS_API,
    XR_WORDS_FOG,
    XR_WORDS_TYPE,
    XR_WORDS_SHADOWS,
    XR_WORDS_CASTING,
    XR_WORDS_TOPOLOGY,
    XR_WORDS_FILTER,
    XR_WORDS_WRAP,
    XR_WORDS_EASE,
    XR_WORDS_CLEAR,
    XR_WORDS_DEPTH_TEXTURE,
    XR_WORDS_AFTER,
    XR_WORDS_QUEUES,
} xr_word_set;

enum { XR_KEY_SET_COUNT = XR_KEYS_COUNT_RANGE + 1, XR_WORD_SET_COUNT = XR_WORDS_QUEUES + 1 };

typedef struct xr_names {
    const char
        *title; /* What a set of keys describes, such as "a camera"; or the key that takes the words. */
    const char *const *names;
    size_t count;
} xr_names;

extern const xr_names xr_key_sets[XR_KEY_SET_COUNT];
extern const xr_names xr_word_sets[XR_WORD_SET_COUNT];

/* Fails unless the value is an object with those keys only. Accepts NULL, and returns its argument. */
const xr_json *xr_check_keys(xr_task *task, const xr_json *object, xr_key_set keys);

/* The index of a string among the set's words. */
size_t xr_word_index(xr_task *task, const xr_json *word, xr_word_set words);

/* The index of the object's word under the set's key, or the fallback if it has none. */
size_t xr_read_word(xr_task *task, const xr_json *object, xr_word_set words, size_t fallback);

/* The same, where true and false stand for two of the words. */
size_t xr_read_switch(xr_task *task, const xr_json *object, xr_word_set words, size_t on, size_t off,
                      size_t fallback);

/* Whether a JSON file was meant as a scene: it has one of the keys that only scenes have, perhaps misspelt.
 */
bool xr_json_resembles_scene(xr_task *task, const xr_json *root);

#endif
