/* What the readers of the model formats share. */
#ifndef XR_ASSETS_MODEL_READER_H
#define XR_ASSETS_MODEL_READER_H

#include "assets/model/model.h"
#include "base/map.h"

/* For a model, and for all the files that it names, images apart. */
enum { XR_MODEL_MAX_BYTES = 256 << 20, XR_MODEL_MAX_FILES = 4096 };

/* The other files of the model that is being read, and how it is to be read. */
typedef struct xr_model_files {
    xr_task *task;
    const char *model;  /* Its path. */
    const char *folder; /* Its resolved folder and a separator, once that has been needed. */
    xr_model_paths *paths;
    xr_map listings; /* For xr_path_find. */
    size_t warnings;
    xr_model_import import;
    bool may_draw_skeleton; /* Of a file with no mesh, unless import settings were given. */
} xr_model_files;

xr_model xr_obj_read(xr_task *task, const xr_source *source, xr_model_files *files);
xr_model xr_gltf_read(xr_task *task, const xr_source *source, xr_model_files *files);
xr_model xr_fbx_read(xr_task *task, const xr_source *source, xr_model_files *files);

/* Works out the bounds of the submeshes, and of the whole. */
xr_model xr_model_of(xr_submesh *submeshes, size_t count);

xr_model_material xr_model_material_default(const char *name);
xr_model_texture xr_model_texture_default(xr_place place);

typedef enum xr_file_role { XR_ROLE_BUFFER, XR_ROLE_MTL, XR_ROLE_TEXTURE } xr_file_role;

/* The file that `name`, at `place`, stands for. If there is none that the model may read, a buffer is an
 * error; the others give a warning and NULL. */
const char *xr_model_find_file(xr_model_files *files, xr_file_role role, xr_place place, const char *name);

/* Takes either alphabet, and skips blanks and padding. `bytes` needs room for 3/4 of the length, plus 3.
 * False if there is any other character. */
bool xr_decode_base64(const char *text, size_t length, uint8_t *bytes, size_t *size);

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

/* Fails if `count` is over `limit`. `things` is plural. */
void xr_model_check_limit(xr_task *task, xr_place place, size_t count, size_t limit, const char *things);

/* Points out of the front, and is as long as twice the area. */
static inline xr_vec3 xr_triangle_normal(xr_vec3 a, xr_vec3 b, xr_vec3 c)
{
    return xr_vec3_cross(xr_vec3_subtract(b, a), xr_vec3_subtract(c, a));
}

/* For a vertex whose faces have no area. */
#define XR_DEFAULT_NORMAL ((xr_vec3){0, 0, 1})

#endif
