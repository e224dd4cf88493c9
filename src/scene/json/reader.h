/* What the files of the JSON reader share. They check the form of the document, and hand its contents to the
 * builder. The tree is freed when reading ends, so they copy every string that they keep. */
#ifndef XR_SCENE_JSON_READER_H
#define XR_SCENE_JSON_READER_H

#include "scene/builder.h"

/* keys.c. docs/scene.schema.json repeats its tables, and a test holds the two equal. */

typedef struct xr_names {
    const char *title; /* What has the keys, such as "a camera"; or the key that takes the words. */
    const char *const *names;
    size_t count;
} xr_names;

/* The kinds of object in a scene file. */
typedef enum xr_key_set {
    XR_KEYS_MATERIAL,
    XR_KEYS_MATERIAL_KEYFRAME,
    XR_KEYS_OBJECT,
    XR_KEYS_OBJECT_KEYFRAME,
    XR_KEYS_SCENE,
    XR_KEYS_SCENE_KEYFRAME,
    XR_KEYS_SKY,
    XR_KEYS_AMBIENT,
    XR_KEYS_FOG,
    XR_KEYS_MAIN_LIGHT,
    XR_KEYS_LIGHT,
    XR_KEYS_MESH,
    XR_KEYS_TEXTURE,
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

enum { XR_KEY_SET_COUNT = XR_KEYS_COUNT_RANGE + 1 };

extern const xr_names xr_key_sets[XR_KEY_SET_COUNT];
extern const xr_names xr_word_sets[]; /* It ends with an entry that has no title. */

/* Fails unless the value is an object with only the keys of that set. Accepts NULL, and returns the value. */
const xr_json *xr_check_keys(xr_task *task, const xr_json *object, xr_key_set set);

/* The index of a string among the words that the key takes, which is the value of their enum. The key must
 * be a title in xr_word_sets. */
size_t xr_json_word(xr_task *task, const xr_json *word, const char *key);
size_t xr_json_get_word(xr_task *task, const xr_json *object, const char *key, size_t fallback);

/* The same, where true and false stand for two of the words. */
size_t xr_json_get_switch(xr_task *task, const xr_json *object, const char *key, size_t on, size_t off,
                          size_t fallback);

/* The items of a list. */
typedef struct xr_json_items {
    const xr_json *items;
    size_t count;
} xr_json_items;

/* read_values.c. Where a function takes a key, the key may be absent, and so may the object. */

/* Something that may be one item or a list of them, as a list. NULL gives none. */
xr_json_items xr_json_one_or_more(const xr_json *value);
xr_json_items xr_json_list(xr_task *task, const xr_json *object, const char *key);

/* A copy of the string, with its place. NULL gives no text. */
xr_placed_text xr_json_text(xr_task *task, const xr_json *value, const char *name);
xr_placed_text xr_json_get_text(xr_task *task, const xr_json *object, const char *key);
xr_placed_texts xr_json_get_texts(xr_task *task, const xr_json *object, const char *key);
xr_place xr_json_key_place(const xr_json *object, const char *key);
double xr_json_get_positive(xr_task *task, const xr_json *object, const char *key, double fallback);
xr_vec3 xr_json_get_vec3(xr_task *task, const xr_json *object, const char *key, xr_vec3 fallback);

/* Three or four numbers, "#rrggbb" or "#rrggbbaa". */
void xr_json_color(xr_task *task, const xr_json *value, const char *name, double rgba[4]);
void xr_json_get_color(xr_task *task, const xr_json *object, const char *key, xr_color_desc *color);

/* A pass's name, or its index in decimal. */
xr_placed_text xr_json_pass(xr_task *task, const xr_json *value, const char *name);
xr_value_desc xr_json_value(xr_task *task, const xr_json *value, const char *name);

/* Fails unless the object's keyframes have the keys of that set and are in order. It comes before the next
 * two. */
void xr_json_check_keyframes(xr_scene_builder *builder, const xr_json *object, xr_key_set set);

/* The values under `key`, in the object and in its keyframes. */
xr_property_descs xr_json_properties(xr_task *task, const xr_json *object, const char *key);

/* Lays the object's transform and keyframes over the node's defaults. */
void xr_json_node(xr_scene_builder *builder, const xr_json *object, xr_node_desc *node);

/* read_objects.c */

/* With the materials and the meshes that they name. */
void xr_json_add_objects(xr_scene_builder *builder, const xr_json *root);

/* The name of a material, the path of a .mat file, or one written in place, which is then called `owner`. */
const xr_material_desc *xr_json_material(xr_scene_builder *builder, const xr_json *value, const char *owner);
xr_material_uses xr_json_materials(xr_scene_builder *builder, const xr_json *one_or_more, const char *owner);

/* read_cameras.c */

/* Lays the size and the format that the object gives over the defaults. */
void xr_json_buffers(xr_task *task, const xr_json *object, xr_buffers_desc *buffers);

void xr_json_add_cameras(xr_scene_builder *builder, const xr_json *root);

#endif
