/* The parts of the glTF reader, which turns a file into a rig. Only what the scene uses is read. */
#ifndef XR_ASSETS_MODEL_GLTF_GLTF_H
#define XR_ASSETS_MODEL_GLTF_GLTF_H

#include "assets/model/rig.h"
#include "base/json.h"

typedef struct xr_bytes {
    const uint8_t *data;
    size_t size;
} xr_bytes;

typedef struct xr_gltf {
    xr_task *task;
    const xr_json *root;
    xr_bytes binary_chunk;
    xr_model_reader *reader;
    xr_map made; /* From a JSON value to what was made of it, so that nothing is made twice. */
    xr_map files_by_path, messages;
    xr_rig rig;
} xr_gltf;

typedef enum xr_gltf_numbers { XR_AS_FLOATS, XR_AS_INTEGERS } xr_gltf_numbers;

/* An accessor's elements, tightly packed. */
typedef struct xr_gltf_array {
    union {
        float *floats;
        uint32_t *integers;
    };
    size_t count;
    uint32_t components;
    xr_gltf_numbers as;
    bool never_falls; /* Only set once it has been checked as the times of a clip. */
} xr_gltf_array;

/* document.c */

/* Parses the JSON of a .gltf or .glb file, and finds the latter's binary chunk. */
void xr_gltf_open(xr_gltf *gltf);

/* The length of a list at the top level, such as "nodes", and its object at `index`. */
size_t xr_gltf_count(const xr_gltf *gltf, const char *list);
const xr_json *xr_gltf_at(const xr_gltf *gltf, const char *list, size_t index);

/* The number, or the object, that a reference to such a list stands for. A NULL one has no object. */
size_t xr_gltf_index(const xr_gltf *gltf, const char *list, const xr_json *reference);
const xr_json *xr_gltf_follow(const xr_gltf *gltf, const char *list, const xr_json *reference);

/* A member that is a list, or an empty one if it is absent. */
const xr_json *xr_gltf_list(const xr_gltf *gltf, const xr_json *object, const char *key);
const xr_json *xr_gltf_extension(const xr_json *object, const char *name);

/* What has been made of a value, or NULL. Remembering keeps a copy, and returns that. */
void *xr_gltf_recall(const xr_gltf *gltf, const xr_json *value);
void *xr_gltf_remember(xr_gltf *gltf, const xr_json *value, const void *made, size_t size);

static inline void xr_gltf_spend(xr_gltf *gltf, const xr_json *cause, uint64_t bytes)
{
    xr_model_spend(gltf->reader, xr_json_place(cause), bytes);
}

/* Says each message at its first cause only. */
void xr_gltf_report_once(xr_gltf *gltf, xrast_severity severity, const xr_json *cause, const char *id,
                         const char *message);

#define XR_GLTF_FAIL(gltf, value, ...) xr_fail((gltf)->task, xr_json_place(value), "bad-gltf", __VA_ARGS__)

/* The content of a data URI; no bytes for any other. */
xr_bytes xr_gltf_embedded_bytes(xr_gltf *gltf, const xr_json *uri);

/* The file name in a URI that is not a data URI. One that needs a network is refused. */
const char *xr_gltf_file_name(xr_gltf *gltf, const xr_json *uri);

/* The "bufferView" that an object must have. */
xr_bytes xr_gltf_view_bytes(xr_gltf *gltf, const xr_json *owner);

/* The accessor that a reference stands for. This fails unless the elements have `least` to `most` components.
 */
xr_gltf_array *xr_gltf_accessor(xr_gltf *gltf, const xr_json *reference, xr_gltf_numbers as, uint32_t least,
                                uint32_t most);

/* material.c: the primitive's, or the default one. */
const xr_model_material *xr_gltf_material(xr_gltf *gltf, const xr_json *primitive);

/* primitive.c: NULL if it has nothing to draw. */
const xr_rig_primitive *xr_gltf_primitive(xr_gltf *gltf, const xr_json *primitive);

/* animation.c: after the nodes, adds the rig's clips. */
void xr_gltf_read_clips(xr_gltf *gltf);

#endif
