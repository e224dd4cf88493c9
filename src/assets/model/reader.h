/* What the readers of the model formats share. */
#ifndef XR_ASSETS_MODEL_READER_H
#define XR_ASSETS_MODEL_READER_H

#include "assets/model/model.h"
#include "base/map.h"

/* For a model, and for all the files that it names, images apart. */
enum { XR_MODEL_MAX_BYTES = 256 << 20, XR_MODEL_MAX_FILES = 4096 };

/* The reading of one model. */
typedef struct xr_model_reader {
    xr_task *task;
    const xr_source *source;
    xr_model_import import;
    bool may_draw_skeleton; /* For an FBX file with no mesh. A Unity project shows nothing there. */
    xr_model_paths *paths;
    const char *folder; /* The model's resolved folder and a separator, once that has been needed. */
    xr_map listings;    /* For xr_path_find. */
    size_t warnings;
    uint64_t bytes_read, bytes_spent; /* See xr_model_spend. */
} xr_model_reader;

xr_model *xr_obj_read(xr_model_reader *reader);
xr_model *xr_gltf_read(xr_model_reader *reader);
xr_model *xr_fbx_read(xr_model_reader *reader);

/* reader.c */

xr_model_texture xr_model_texture_default(xr_place place);

/* Fails if `count` is over `limit`. `things` is plural. */
void xr_model_check_limit(xr_task *task, xr_place place, size_t count, size_t limit, const char *things);

/* References let a few bytes ask for much. Whatever one causes to be stored or gone through is counted here
 * first, against an allowance that grows with the size of the files. */
enum { XR_BYTES_PER_BYTE_READ = 200 };
void xr_model_spend(xr_model_reader *reader, xr_place cause, uint64_t bytes);

typedef enum xr_file_role { XR_ROLE_BUFFER, XR_ROLE_MTL, XR_ROLE_TEXTURE } xr_file_role;

/* The file that `name`, at `place`, stands for. If there is none that the model may read, a buffer is an
 * error; the others give a warning and NULL. */
const char *xr_model_find_file(xr_model_reader *reader, xr_file_role role, xr_place place, const char *name);

/* Takes either alphabet, and skips blanks and padding. Adds to `bytes`, and is false if there is any other
 * character. */
bool xr_decode_base64(xr_task *task, const char *text, size_t length, xr_text *bytes);

/* mesh.c */

/* The items, each of `size` bytes, that the indices pick. */
void *xr_gather(xr_task *task, const void *items, size_t size, const uint32_t *indices, size_t count);

static inline size_t xr_mesh_index_count(const xrast_mesh_desc *desc)
{
    return desc->topology == XRAST_TOPOLOGY_TRIANGLES ? 3 * desc->triangle_count : desc->index_count;
}

/* Set the topology first. */
static inline void xr_mesh_set_indices(xrast_mesh_desc *desc, const uint32_t *indices, size_t count)
{
    const bool has_triangles = desc->topology == XRAST_TOPOLOGY_TRIANGLES;
    desc->indices = indices;
    desc->triangle_count = has_triangles ? count / 3 : 0;
    desc->index_count = has_triangles ? 0 : count;
}

/* Points out of the front, and is as long as twice the area. */
static inline xr_vec3 xr_triangle_normal(xr_vec3 a, xr_vec3 b, xr_vec3 c)
{
    return xr_vec3_cross(xr_vec3_subtract(b, a), xr_vec3_subtract(c, a));
}

/* For a vertex whose faces have no area. */
#define XR_DEFAULT_NORMAL ((xr_vec3){0, 0, 1})

/* polygon.c */

/* Serves all the polygons of one model. Set the task and leave the rest zero. */
typedef struct xr_triangulator {
    xr_task *task;
    XR_LIST(struct xr_polygon_corner) corners;
    XR_LIST(uint32_t) blockers, triangles;
    uint64_t corners_seen, steps;
} xr_triangulator;

/* Gives count - 2 triples of corner numbers, wound as the polygon is, which last until the next call: the fan
 * from corner 0 wherever that stays inside, as it does for any convex polygon. A concave one takes time as
 * the square of its corners, so the model has an allowance, and past that this fails at `place`. */
const uint32_t *xr_triangulate(xr_triangulator *triangulator, xr_place place, const xr_vec3 *positions,
                               const uint32_t *corners, uint32_t count);

/* Points out of the front, and is as long as twice the area. The corners are indices of the positions. */
xr_vec3 xr_polygon_normal(const xr_vec3 *positions, const uint32_t *corners, uint32_t count);

typedef struct xr_polygons {
    const xr_vec3 *positions;
    const uint32_t *corners; /* The position of each, face after face. */
    const uint32_t *sizes;   /* How many corners each face has. */
    size_t position_count, corner_count, face_count;
} xr_polygons;

/* Groups the corners at each position into fans, which share a normal: the faces of a fan are joined by edges
 * that bend by `degrees` or less. Gives a number for each corner, the same for those of one
 * fan, and 0 for the first fan at each position. */
const uint32_t *xr_smooth_fans(xr_task *task, const xr_polygons *polygons, double degrees);

#endif
